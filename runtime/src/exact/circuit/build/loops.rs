//! Loops, each followed in the cheapest way that its laps allow.

use std::rc::Rc;

use enfilade_compiler::flow::regions::{Each, Exit, Extreme, Manner, Piece, Step};
use enfilade_compiler::program::{LocalId, Variable};
use enfilade_values::{NONE, Type, Word};

use super::Builder;
use super::list_ops::WRITTEN_OUT;
use super::lists::{Form, List, Run};
use super::paths::Leaving;
use super::value::Value;
use crate::exact::circuit::terms::Term;
use crate::exact::circuit::work::Work;
use crate::exact::circuit::{Found, GiveUp, Guess};

impl<'c> Builder<'_, '_, 'c> {
    /// A loop that is not over a list is followed while it is known whether it goes on, or while it may be using up a
    /// list of rolls.
    pub(super) fn open_loop(&mut self, [lap, step]: &'c [Step; 2]) -> Found<()> {
        let lists = self
            .variables
            .values()
            .filter_map(|it| if let Value::List(list) = it { Some(list.clone()) } else { None });
        let sizes = Vec::from_iter(lists)
            .into_iter()
            .map(|list| self.size(&list).map(|size| self.bounds(size).1));
        let longest = sizes.collect::<Found<Vec<_>>>()?.into_iter().max();
        let laps = |builder: &mut Self| {
            for done in 0..WRITTEN_OUT {
                builder.until(Exit::Continue, |builder| builder.step(lap))?;
                match (builder.is_reached, longest) {
                    (Term::ZERO, _) => return Ok(Value::NOTHING),
                    (Term::ONE, _) => {}
                    (_, Some(longest)) if !builder.approach.wrong.contains(&Guess::LapsAreSafe) => {
                        builder.approach.has_another = true;
                        if builder.approach.is_the_other {
                            break;
                        } else if done >= longest {
                            return builder.fail();
                        }
                    }
                    _ => break,
                }
                builder.step(step)?;
            }
            Err(GiveUp::CannotFollow)
        };
        self.until(Exit::Break, laps).map(drop)
    }

    pub(super) fn each(&mut self, each: &'c Each) -> Found<()> {
        let list = match &each.list {
            Some(list) => self.step(list).and_then(|list| self.as_list(&list, Form::Items))?,
            None => {
                let ends = [self.step(&each.first)?, self.step(&each.last)?];
                let ends = self.words_of(&ends)?;
                let runs = self.numbers(self.small(ends[0])?, self.small(ends[1])?)?;
                self.tidy(Form::Items, runs, Vec::new())?
            }
        };
        let builds_lists = match &each.manner {
            Manner::Gathers(locals) => return self.gather(each, locals, list),
            Manner::Seeks(extreme) => return self.seek(each, extreme, list),
            Manner::Searches { is_a_test: true } => return self.test(each, list),
            Manner::Searches { is_a_test: false } => {
                return self.lap_by_lap(each, list.in_order()?);
            }
            Manner::Draws(bag, face, locals) => {
                if self
                    .attempt(|builder| builder.gather_cards(each, *bag, face, locals, &list))?
                    .is_some()
                {
                    return Ok(());
                }
                true
            }
            Manner::InTurn { builds_lists } => *builds_lists,
        };
        // A loop that never looks at its item takes them in any order.
        let list = match &each.piece {
            Some(piece) if !piece.inputs.contains(&each.item) => {
                let size = self.size(&list)?;
                let laps = (1..)
                    .zip(self.each_time(size)?)
                    .map(|(lap, times)| Run { item: Value::known(lap), times });
                self.tidy(Form::Items, laps.collect(), Vec::new())?
            }
            _ => list,
        };
        if let Some(piece) = &each.piece
            && self.leaves_to_bytecode(piece, builds_lists)
            && self.attempt(|builder| builder.run_laps(each, piece, &list))?.is_some()
        {
            return Ok(());
        }
        let runs = self.one_at_a_time(&list)?;
        self.lap_by_lap(each, &runs)
    }

    /// Runs `code` with the item of a `run`, as [`Self::supposing`] does.
    pub(super) fn for_run<T>(
        &mut self,
        each: &Each,
        run: &Run,
        code: impl FnOnce(&mut Self) -> Found<T>,
    ) -> Found<(T, Term)> {
        self.variables.insert(Variable::Local(each.item), run.item.clone());
        let comes = self.terms().is_positive(run.times);
        let is_safe =
            run.item.word().is_some() && !self.approach.wrong.contains(&Guess::LapsAreSafe);
        self.supposing(comes, is_safe, code)
    }

    /// Follows one lap for each run that comes at all.
    fn lap_by_lap(&mut self, each: &'c Each, runs: &[Run]) -> Found<()> {
        let laps = |builder: &mut Self| {
            for run in runs {
                builder.variables.insert(Variable::Local(each.item), run.item.clone());
                let comes = builder.terms().is_positive(run.times);
                let lap = |it: &mut Self| {
                    it.until(Exit::Continue, |it| it.step(&each.lap)).map(|_| Value::NOTHING)
                };
                builder.fork(comes, lap, |_| Ok(Value::NOTHING))?;
                if builder.has_left() {
                    break;
                }
            }
            Ok(Value::NOTHING)
        };
        self.until(Exit::Break, laps).map(drop)
    }

    /// Bytecode takes each lap as one step, but must be given whole lists. Where a lap changes a list, either way may be
    /// the better by far.
    fn leaves_to_bytecode(&mut self, piece: &Piece, builds_lists: bool) -> bool {
        let is_held = |local: &LocalId| self.get(Variable::Local(*local)).is_held();
        let is_usual = !builds_lists && !piece.inputs.iter().any(is_held);
        if piece.outputs.iter().any(|(_, ty)| matches!(ty, Type::List(_))) && !builds_lists {
            self.approach.has_another = true;
            return is_usual != self.approach.is_the_other;
        }
        is_usual
    }

    /// Leaves the laps to bytecode, which hands its variables from each run to the next.
    fn run_laps(&mut self, each: &Each, piece: &Piece, list: &List) -> Found<()> {
        let ports = self.ports(piece)?;
        let item = ports.inputs.iter().position(|&input| input == Variable::Local(each.item));
        let mut values = self.get_all(&ports.inputs);
        item.iter().for_each(|&at| values[at] = Value::NOTHING);
        let place = |output| ports.inputs.iter().position(|input| input == output);
        let carried: Vec<usize> =
            ports.outputs.iter().map(place).collect::<Option<_>>().ok_or(GiveUp::CannotFollow)?;
        let mut inputs = self.words_of(&values)?;
        let mut words =
            Vec::from_iter([Term::ZERO; 2].into_iter().chain(carried.iter().map(|&at| inputs[at])));
        let guard = self.guard();
        let routine = &self.host.context.code.routines[ports.call.routine];
        let changing = if routine.changes_globals { carried.len() } else { piece.outputs.len() };
        for run in list.in_order()? {
            if let Some(at) = item {
                inputs[at] = self.word_of(&run.item)?;
            }
            let all = [&[run.times], &words[..2], &inputs].concat();
            let given = self.work(
                Work::Laps(ports.call, carried.clone()),
                guard,
                &all,
                ports.bounds.clone(),
                true,
            );
            words[..2 + changing].copy_from_slice(&given[..2 + changing]);
            carried.iter().zip(&words[2..]).for_each(|(&at, &word)| inputs[at] = word);
            self.spend(200)?;
        }
        let last = |builder: &mut Self| {
            builder.until(Exit::Continue, |it| Ok(it.go_on_from(piece, &ports, &words)))
        };
        self.until(Exit::Break, last).map(drop)
    }

    /// A loop that leaves in one way, whichever item makes it do so.
    fn test(&mut self, each: &'c Each, list: Rc<List>) -> Found<()> {
        let list = self.in_any_order(list, Some(&each.item_type))?;
        let (before, earlier) = (self.variables.clone(), self.leavings.len());
        let mut counts = Vec::new();
        let mut way_out = None;
        for run in &list.runs {
            let (leaving, _) = self.for_run(each, run, |builder| {
                builder.until(Exit::Continue, |builder| builder.step(&each.lap))?;
                let mut leavings = builder.leavings.split_off(earlier);
                let when =
                    builder.terms().greatest(leavings.iter().map(|it| it.when).chain([Term::ZERO]));
                Ok(leavings.pop().map(|leaving| Leaving { when, ..leaving }))
            })?;
            self.variables.clone_from(&before);
            self.spend(20 * before.len())?;
            counts
                .extend(leaving.as_ref().map(|it| self.circuit.terms.multiply(it.when, run.times)));
            way_out = leaving.or(way_out);
        }
        let Some(way_out) = way_out else { return Ok(()) };
        let count = self.total(counts)?;
        let leaves = self.terms().is_positive(count);
        let leave = |builder: &mut Self| {
            builder.variables = way_out.variables;
            builder.leave(way_out.exit, Term::ONE, way_out.value);
            Ok(Value::NOTHING)
        };
        self.until(Exit::Break, |builder| builder.fork(leaves, leave, |_| Ok(Value::NOTHING)))
            .map(drop)
    }

    fn seek(&mut self, each: &Each, extreme: &'c Extreme, list: Rc<List>) -> Found<()> {
        let list = self.in_any_order(list, Some(&each.item_type))?;
        let mut keyed = Vec::new();
        for run in &list.runs {
            let comes = self.terms().is_positive(run.times);
            let (key, ends) = self.for_run(each, run, |builder| builder.step(&extreme.key))?;
            if ends != Term::ZERO {
                keyed.push((self.word_of(&key)?, comes, run));
            }
        }
        let size = self.size(&list)?;
        let has_any = self.terms().is_positive(size);
        let is_plain = self.types().orders_by_word(&extreme.key_type)
            && keyed.iter().all(|(key, ..)| self.circuit.terms.is_small(*key));
        let known = keyed.iter().map(|(key, _, run)| Some((key.word()?, Run::clone(run))));
        let found = if keyed.is_empty() {
            Value::known(NONE)
        } else if let Some(known) = known.collect::<Option<Vec<_>>>() {
            let types = [&extreme.key_type, &each.item_type];
            let (runs, guesses) =
                self.in_order_of_keys(known, types, extreme.is_greatest, &list.guesses)?;
            let best_first = self.tidy(Form::Items, runs, guesses)?;
            best_first.in_order()?;
            self.item(&best_first, Term::ONE)?
        } else if is_plain {
            let sign: Word = if extreme.is_greatest { 1 } else { -1 };
            let terms = &mut self.circuit.terms;
            let keys = Vec::from_iter(keyed.iter().map(|(key, ..)| terms.sum([(*key, sign)])));
            let worst = Term::known(keys.iter().map(|&key| terms.bounds(key).0).min().unwrap_or(0));
            let present = keys
                .iter()
                .zip(&keyed)
                .map(|(&key, (_, comes, _))| terms.either(*comes, key, worst));
            let present = Vec::from_iter(present);
            let best = terms.greatest(present);
            let best = terms.sum([(best, sign)]);
            self.first_with(best, &keyed, &list)?
        } else {
            return Err(GiveUp::CannotFollow);
        };
        let found = self.either(has_any, &found, &Value::known(NONE));
        self.variables.insert(Variable::Local(extreme.found), found);
        Ok(())
    }

    /// The first item whose key is the `best`, given each key and whether its run comes.
    fn first_with(
        &mut self,
        best: Term,
        keyed: &[(Term, Term, &Run)],
        list: &List,
    ) -> Found<Value> {
        if keyed.iter().all(|(key, _, run)| run.item.term() == Some(*key)) {
            return Ok(Value::Word(best));
        }
        list.in_order()?;
        let mut runs = Vec::new();
        for (key, comes, run) in keyed {
            let is_best = self.terms().equal(*key, best);
            runs.push(Run {
                item: run.item.clone(),
                times: self.terms().multiply(*comes, is_best),
            });
        }
        let best_ones = self.tidy(Form::Items, runs, Vec::new())?;
        self.item(&best_ones, Term::ONE)
    }
}

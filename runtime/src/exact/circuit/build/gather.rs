//! Loops whose laps only add to some totals and lists. A lap is followed once for each item that it could be given,
//! however many times that item comes.

use std::rc::Rc;

use enfilade_compiler::flow::regions::{Each, Exit, Gathering, Piece};
use enfilade_compiler::program::{LocalId, Variable};
use enfilade_stdlib::{ListOp, Op};
use enfilade_values::{NONE, Type, Word};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Builder;
use super::calls::Ports;
use super::lists::{Form, List, Run};
use super::value::Value;
use crate::exact::circuit::sources::{Chances, Source};
use crate::exact::circuit::terms::Term;
use crate::exact::circuit::work::{Call, Work};
use crate::exact::circuit::{Found, GiveUp, Guess};

pub type Gatherings = [(LocalId, Gathering)];

/// What one lap adds to each local, and how many such laps there are.
type Laps = Vec<(Vec<Value>, Term)>;

impl<'c> Builder<'_, '_, 'c> {
    pub(super) fn gather(
        &mut self,
        each: &'c Each,
        locals: &Gatherings,
        list: Rc<List>,
    ) -> Found<()> {
        let before = Vec::from_iter(locals.iter().map(|it| self.get(Variable::Local(it.0))));
        let guess = Guess::LoopInAnyOrder(each.span);
        let keeps_order = self.approach.wrong.contains(&guess);
        let list = if keeps_order { list } else { self.in_any_order(list, Some(&each.item_type))? };
        let mut guesses = list.guesses.clone();
        let counted = match each.piece.as_ref().filter(|_| each.rolls && !keeps_order) {
            Some(piece) => {
                self.attempt(|builder| builder.rolled_laps(each, piece, locals, &list))?
            }
            None => None,
        };
        let laps = match (counted, each.rolls) {
            (Some(laps), _) => {
                guesses.push(guess);
                laps
            }
            (None, true) => {
                let unordered = self.tidy(Form::Items, list.runs.clone(), Vec::new())?;
                let runs = self.one_at_a_time(&unordered)?;
                self.laps(each, locals, &runs)?
            }
            (None, false) => self.laps(each, locals, &list.runs)?,
        };
        self.add_laps(locals, before, &laps, &guesses)
    }

    fn empty(&mut self, locals: &Gatherings) -> Found<()> {
        for (local, gathering) in locals {
            let word = match gathering {
                Gathering::Whole | Gathering::Fraction => 0,
                Gathering::List(_) => self.heap().list(&[])?,
                Gathering::Chain(_) => NONE,
            };
            self.variables.insert(Variable::Local(*local), Value::known(word));
        }
        Ok(())
    }

    /// What the lap for `run` adds, or `None` if it faults.
    fn lap_for(
        &mut self,
        each: &'c Each,
        locals: &Gatherings,
        run: &Run,
    ) -> Found<Option<Vec<Value>>> {
        self.empty(locals)?;
        let (_, ends) =
            self.for_run(each, run, |it| it.until(Exit::Continue, |it| it.step(&each.lap)))?;
        Ok((ends != Term::ZERO)
            .then(|| locals.iter().map(|it| self.get(Variable::Local(it.0))).collect()))
    }

    fn laps(&mut self, each: &'c Each, locals: &Gatherings, runs: &[Run]) -> Found<Laps> {
        let mut laps = Vec::new();
        for run in runs {
            laps.extend(self.lap_for(each, locals, run)?.map(|added| (added, run.times)));
        }
        Ok(laps)
    }

    /// Laps that roll are a pile of dice, whose faces are what a lap can add.
    fn rolled_laps(
        &mut self,
        each: &Each,
        piece: &Piece,
        locals: &Gatherings,
        list: &List,
    ) -> Found<Laps> {
        let ports = self.ports(piece)?;
        self.empty(locals)?;
        let mut alike = IndexMap::<Rc<Chances>, Vec<Term>, FxBuildHasher>::default();
        let mut places = FxHashMap::<Vec<Word>, usize>::default();
        for run in &list.runs {
            self.variables.insert(Variable::Local(each.item), run.item.clone());
            let mut whens = IndexMap::<usize, Vec<Term>, FxBuildHasher>::default();
            for (inputs, when) in self.cases_of(&ports)? {
                let place = match places.get(&inputs) {
                    Some(&place) => place,
                    None => {
                        let entry = alike.entry(self.lap_with(ports.call, &inputs)?);
                        let place = entry.index();
                        entry.or_default();
                        *places.entry(inputs).or_insert(place)
                    }
                };
                whens.entry(place).or_default().push(when);
                self.spend(100)?;
            }
            // The commonest case is put as none of the others, which is known sooner.
            whens.sort_by(|_, a, _, b| a.len().cmp(&b.len()));
            let terms = &mut self.circuit.terms;
            let (mut others, last) = (Term::ZERO, whens.len() - 1);
            for (at, (place, whens)) in whens.into_iter().enumerate() {
                let when = if at == last { terms.not(others) } else { terms.greatest(whens) };
                others = terms.or(others, when);
                alike[place].push(terms.multiply(run.times, when));
            }
        }
        let place_of = |local| ports.outputs.iter().position(|&it| it == Variable::Local(local));
        let places =
            locals.iter().map(|it| place_of(it.0).map(|at| at + 2).ok_or(GiveUp::CannotFollow));
        let places: Vec<usize> = places.collect::<Found<_>>()?;
        let mut laps = Vec::new();
        for (chances, times) in alike {
            let mut added = Vec::new();
            for row in &chances.rows {
                let values =
                    locals.iter().zip(&places).map(|((_, gathering), &at)| match gathering {
                        Gathering::Chain(_) => {
                            self.host.apply(&Op::List(ListOp::FromChain), &[row[at]])
                        }
                        _ => Ok(row[at]),
                    });
                added.push(values.collect::<Found<Vec<Word>>>()?);
            }
            let (count, order) = (self.total(times)?, self.order_of_laps(locals, &added));
            let counts = self.dice_of(count, chances, order)?;
            for (words, times) in added.into_iter().zip(counts) {
                let values =
                    locals.iter().zip(words).map(|((_, gathering), word)| match gathering {
                        Gathering::Chain(_) => {
                            self.as_list(&Value::known(word), Form::Items).map(Value::List)
                        }
                        _ => Ok(Value::known(word)),
                    });
                laps.push((values.collect::<Found<_>>()?, times));
            }
        }
        Ok(laps)
    }

    /// Each set of words that the inputs of a lap could be, and when they are.
    fn cases_of(&mut self, ports: &Ports) -> Found<Vec<(Vec<Word>, Term)>> {
        const CASES: usize = 50;
        let mut cases = vec![(Vec::new(), Term::ONE)];
        for (&input, &is_a_number) in ports.inputs.iter().zip(&ports.are_numbers) {
            // Any word is a number, but one that never comes up need not be a value of any other type.
            let term = self.get(input).term().filter(|term| is_a_number || term.word().is_some());
            let term = term.ok_or(GiveUp::CannotFollow)?;
            let words =
                self.faces_of(term, true, 0).filter(|words| words.len() * cases.len() <= CASES);
            let words = words.ok_or(GiveUp::CannotFollow)?;
            self.approach.has_another |= words.len() > 1;
            if words.len() > 1 && self.approach.is_the_other {
                return Err(GiveUp::CannotFollow);
            }
            let terms = self.terms();
            let mut longer = Vec::new();
            for ((earlier, when), &word) in
                cases.iter().flat_map(|case| words.iter().map(move |word| (case, word)))
            {
                let is_it = terms.equal(term, Term::known(word));
                longer.push(([earlier, &[word][..]].concat(), terms.multiply(*when, is_it)));
            }
            cases = longer;
        }
        Ok(cases)
    }

    /// A lap that faults is to be followed step by step, to see whether it can come up.
    fn lap_with(&mut self, call: Call, inputs: &[Word]) -> Found<Rc<Chances>> {
        match self.host.run(&Work::Call(call), inputs) {
            Err(GiveUp::Fault) => Err(GiveUp::CannotFollow),
            Ok(chances) => self.spend(50 * chances.rows.len()).map(|()| chances),
            other => other,
        }
    }

    /// By the first thing that each adds.
    fn order_of_laps(&mut self, locals: &Gatherings, added: &[Vec<Word>]) -> Vec<f64> {
        let (ty, is_a_list) = match locals.first() {
            None => return vec![0.0; added.len()],
            Some((_, Gathering::List(ty) | Gathering::Chain(ty))) => (ty, true),
            Some((_, Gathering::Whole)) => (&Type::Int, false),
            Some((_, Gathering::Fraction)) => (&Type::Number, false),
        };
        let first = |words: &Vec<Word>| {
            if is_a_list { self.heap().get(words[0]).first().copied() } else { Some(words[0]) }
        };
        let firsts = Vec::from_iter(added.iter().map(first));
        let mut order =
            self.order_of(&Vec::from_iter(firsts.iter().flatten().copied()), Some(ty)).into_iter();
        firsts.iter().map(|first| first.and_then(|_| order.next()).unwrap_or(f64::MIN)).collect()
    }

    /// Laps that each draw a card are one hand, and a lap is followed for each face that it could draw.
    pub(super) fn gather_cards(
        &mut self,
        each: &'c Each,
        bag: Variable,
        face: &Type,
        locals: &Gatherings,
        list: &List,
    ) -> Found<()> {
        let guess = Guess::LoopInAnyOrder(each.span);
        let reads_its_item =
            each.piece.as_ref().is_none_or(|piece| piece.inputs.contains(&each.item));
        let cards = self
            .size(list)?
            .word()
            .filter(|_| !reads_its_item && !self.approach.wrong.contains(&guess));
        let cards = cards.ok_or(GiveUp::CannotFollow)? as usize;
        let deck = self.deck_to_draw(&self.get(bag), cards, face)?.ok_or(GiveUp::CannotFollow)?;
        let before = Vec::from_iter(locals.iter().map(|it| self.get(Variable::Local(it.0))));
        let globals = self.variables.clone().split_off(&Variable::Global(0));
        let whole = self.get(bag);
        let hand = self.hand(deck, cards);
        let sources = self.circuit.sources.len();
        let mut laps = Vec::new();
        for (card, times) in hand {
            self.variables.insert(bag, Value::Stacked(Some(card)));
            let added = self.lap_for(each, locals, &Run { item: Value::NOTHING, times })?;
            let is_unchanged = |(global, value): (&Variable, &Value)| {
                *global == bag || self.get(*global).is(value)
            };
            if !(self.get(bag).is(&Value::Stacked(None)) && globals.iter().all(is_unchanged)) {
                return Err(GiveUp::CannotFollow);
            }
            laps.extend(added.map(|added| (added, times)));
        }
        // Two cards alike would otherwise share one roll.
        let rolls = |source: &Source| !matches!(source, Source::Work { work, .. } if !self.host.rolls(work));
        if self.circuit.sources[sources..].iter().any(rolls) {
            return Err(GiveUp::CannotFollow);
        }
        let rest = self.rest_after_hand(&whole, deck, cards, guess);
        self.variables.insert(bag, rest);
        self.add_laps(locals, before, &laps, &[guess])
    }

    /// `guesses` are those on which the `laps` are out of their order.
    fn add_laps(
        &mut self,
        locals: &Gatherings,
        before: Vec<Value>,
        laps: &Laps,
        guesses: &[Guess],
    ) -> Found<()> {
        for (at, ((local, gathering), before)) in locals.iter().zip(before).enumerate() {
            let added =
                laps.iter().map(|(added, times)| Run { item: added[at].clone(), times: *times });
            let value = match gathering {
                Gathering::Whole => self.added_up(before, added.collect(), false)?,
                Gathering::Fraction => self.added_up(before, added.collect(), true)?,
                Gathering::List(_) => self.joined(before, Form::Items, added, guesses.to_vec())?,
                Gathering::Chain(_) => self.joined(before, Form::Chain, added, guesses.to_vec())?,
            };
            self.variables.insert(Variable::Local(*local), value);
        }
        Ok(())
    }

    fn joined(
        &mut self,
        first: Value,
        form: Form,
        more: impl Iterator<Item = Run>,
        mut guesses: Vec<Guess>,
    ) -> Found<Value> {
        let keeps_order = guesses.is_empty();
        let first = self.as_list(&first, form)?;
        let mut runs = first.runs.clone();
        guesses.extend(&first.guesses);
        for Run { item, times } in more {
            let list = self.as_list(&item, form)?;
            guesses.extend(&list.guesses);
            runs.extend(if keeps_order {
                self.repeated(&list, times)?
            } else {
                self.scaled(&list.runs, times)?
            });
        }
        self.list(form, runs, guesses)
    }
}

//! The operations on lists, done on their runs.

use std::collections::BTreeMap;
use std::rc::Rc;

use enfilade_stdlib::{ListOp, Op};
use enfilade_values::{Type, Word};

use super::Builder;
use super::lists::{Form, List, Run};
use super::value::Value;
use crate::exact::circuit::terms::Term;
use crate::exact::circuit::{Found, GiveUp, Guess};

/// The most items or laps that are written out one by one for a number that is not known.
pub const WRITTEN_OUT: Word = 2_000;

impl Builder<'_, '_, '_> {
    pub(super) fn list_op(
        &mut self,
        op: &ListOp,
        operands: &[Value],
        result: &Type,
    ) -> Found<Value> {
        if let Some(value) = self.deck_op(op, operands) {
            return Ok(value);
        }
        let form = match op {
            ListOp::FromRange(Type::Int) => return self.numbers_in(&operands[0]),
            ListOp::Link | ListOp::FromChain => Form::Chain,
            ListOp::FromRange(_) | ListOp::Stepped => return Err(GiveUp::CannotFollow),
            _ => Form::Items,
        };
        let list = self.as_list(&operands[0], form)?;
        let mut guesses = list.guesses.clone();
        let runs = match op {
            ListOp::Size => return self.size(&list).map(Value::Word),
            ListOp::Contains => return self.contains(list, &operands[1]).map(Value::Word),
            ListOp::Item => {
                let place = self.place_in(&list, &operands[1])?;
                return self.item(&list, place);
            }
            ListOp::Link => {
                let runs = list.runs.iter().cloned().chain([Run::once(operands[1].clone())]);
                return self.list(form, runs.collect(), guesses);
            }
            ListOp::FromChain => list.runs.clone(),
            ListOp::Reverse => list.runs.iter().rev().cloned().collect(),
            ListOp::Join => {
                let more = self.as_list(&operands[1], form)?;
                guesses.extend(&more.guesses);
                [&list.runs[..], &more.runs].concat()
            }
            ListOp::Repeat => {
                let times = self.amount(&operands[1])?;
                return self.repeated(&list, times).and_then(|runs| self.list(form, runs, guesses));
            }
            ListOp::Flatten => {
                let mut runs = Vec::new();
                for run in &list.runs {
                    let inner = self.as_list(&run.item, form)?;
                    guesses.extend(&inner.guesses);
                    match guesses.is_empty() {
                        true => runs.extend(self.repeated(&inner, run.times)?),
                        false => runs.extend(self.scaled(&inner.runs, run.times)?),
                    }
                }
                runs
            }
            ListOp::Take => {
                list.in_order()?;
                let most = self.amount(&operands[1])?;
                self.first(&list, most)?
            }
            ListOp::WithItem => self.with_item(&list, &operands[1], &operands[2])?,
            ListOp::Sort(ty) => {
                guesses.clear();
                self.sorted(list, ty)?
            }
            ListOp::SortByKey(ty) => {
                return self.sorted_by_key(
                    &list,
                    ty,
                    result.parts().first().unwrap_or(&Type::Never),
                );
            }
            ListOp::Without => {
                return self.without(
                    list,
                    &operands[1],
                    result.parts().first().unwrap_or(&Type::Never),
                );
            }
            _ => return Err(GiveUp::CannotFollow),
        };
        self.list(Form::Items, runs, guesses)
    }

    /// A number of items or dice, for which less than none is a fault.
    pub(super) fn amount(&mut self, value: &Value) -> Found<Term> {
        let amount = self.word_of(value).and_then(|amount| self.small(amount))?;
        let is_negative = self.terms().less(amount, Term::ZERO);
        self.fail_if(is_negative)?;
        Ok(self.terms().greatest([amount, Term::ZERO]))
    }

    fn numbers_in(&mut self, range: &Value) -> Found<Value> {
        let Some([Some(first), Some(last)]) = self.ends_of(range) else {
            return Err(GiveUp::CannotFollow);
        };
        let runs = self.numbers(first, last)?;
        self.list(Form::Items, runs, Vec::new())
    }

    pub(super) fn numbers(&mut self, first: Term, last: Term) -> Found<Vec<Run>> {
        let (low, high) = (self.bounds(first).0, self.bounds(last).1);
        let is_known = first.word().is_some() && last.word().is_some();
        let most = if is_known { enfilade_values::limits::LIST_ITEMS as Word } else { WRITTEN_OUT };
        if high.saturating_sub(low) >= most {
            return Err(GiveUp::CannotFollow);
        }
        let terms = self.terms();
        let run = |number: Word| {
            let (is_under, is_over) =
                (terms.less(Term::known(number), first), terms.less(last, Term::known(number)));
            let is_outside = terms.or(is_under, is_over);
            Run { item: Value::known(number), times: terms.not(is_outside) }
        };
        Ok((low..=high).map(run).collect())
    }

    /// For each time that something may come, up to its most, whether it does.
    pub(super) fn each_time(&mut self, times: Term) -> Found<Vec<Term>> {
        let most = self.bounds(times).1;
        if most > WRITTEN_OUT && times.word().is_none() {
            return Err(GiveUp::CannotFollow);
        }
        self.spend(10 * most.max(0) as usize)?;
        Ok((0..most).map(|earlier| self.terms().less(Term::known(earlier), times)).collect())
    }

    /// The whole of `list`, so many `times` over and in order.
    pub(super) fn repeated(&mut self, list: &List, times: Term) -> Found<Vec<Run>> {
        if list.runs.len() <= 1 || !list.guesses.is_empty() {
            return self.scaled(&list.runs, times);
        }
        let mut runs = Vec::new();
        for comes in self.each_time(times)? {
            self.spend(40 * list.runs.len())?;
            runs.extend(self.scaled(&list.runs, comes)?);
            if runs.len() > enfilade_values::limits::LIST_ITEMS {
                return Err(GiveUp::CannotFollow);
            }
        }
        Ok(runs)
    }

    fn contains(&mut self, list: Rc<List>, sought: &Value) -> Found<Term> {
        let (list, sought) = (self.in_any_order(list, None)?, self.word_of(sought)?);
        let mut counts = Vec::new();
        for run in &list.runs {
            let item = self.word_of(&run.item)?;
            let is_it = self.terms().equal(item, sought);
            counts.push(self.terms().multiply(is_it, run.times));
        }
        let count = self.total(counts)?;
        Ok(self.terms().is_positive(count))
    }

    /// A place that is not in the list is a fault.
    fn place_in(&mut self, list: &List, place: &Value) -> Found<Term> {
        list.in_order()?;
        let place = self.word_of(place)?;
        let size = self.ends(list)?.last().copied().unwrap_or(Term::ZERO);
        let terms = self.terms();
        let (is_under, is_over) = (terms.less(place, Term::ONE), terms.less(size, place));
        match terms.or(is_under, is_over) {
            Term::ONE => Err(GiveUp::Fault),
            is_outside => self.fail_if(is_outside).map(|()| place),
        }
    }

    /// A `place` that is not in the list gives one of its items.
    pub(super) fn item(&mut self, list: &List, place: Term) -> Found<Value> {
        let ends = self.ends(list)?;
        let last = ends.len().checked_sub(1).ok_or(GiveUp::CannotFollow)?;
        let lowest = self.bounds(place).0;
        let passed = ends.iter().take_while(|&&end| self.bounds(end).1 < lowest).count();
        self.spend(2 * passed)?;
        let mut choices = Vec::new();
        for (run, &end) in list.runs.iter().zip(ends).skip(passed.min(last)) {
            let is_later = self.terms().less(end, place);
            choices.push((self.terms().not(is_later), &run.item));
            if is_later == Term::ZERO {
                break;
            }
        }
        let words = choices.iter().map(|(is_here, item)| Some([*is_here, item.term()?]));
        if let Some(mut parts) = words.collect::<Option<Vec<_>>>().map(Vec::into_flattened) {
            parts.remove(parts.len() - 2);
            return Ok(Value::Word(self.terms().choice(&parts)));
        }
        let last = choices.pop().map_or(Value::NOTHING, |last| last.1.clone());
        Ok(choices
            .into_iter()
            .rfold(last, |later, (is_here, item)| self.either(is_here, item, &later)))
    }

    /// Each item of a list whose size is known.
    pub(super) fn items(&mut self, list: &List) -> Found<Vec<Value>> {
        let runs = list.in_order()?;
        let spelt_out =
            runs.iter().map(|run| Some(std::iter::repeat_n(&run.item, run.times.word()? as usize)));
        if let Some(items) = spelt_out.collect::<Option<Vec<_>>>() {
            let items = Vec::from_iter(items.into_iter().flatten().cloned());
            return self.spend(20 * items.len()).map(|()| items);
        }
        let size = self
            .size(list)?
            .word()
            .filter(|&size| size <= WRITTEN_OUT)
            .ok_or(GiveUp::CannotFollow)?;
        (1..=size).map(|place| self.item(list, Term::known(place))).collect()
    }

    /// The same list, with each item in a run of its own that comes once or not at all.
    pub(super) fn one_at_a_time(&mut self, list: &List) -> Found<Vec<Run>> {
        let runs = list.in_order()?;
        let size = self.size(list)?;
        if size.word().is_some() && runs.iter().any(|run| self.bounds(run.times).1 > 1) {
            return Ok(self.items(list)?.into_iter().map(Run::once).collect());
        }
        let most = self.bounds(size).1;
        if most <= WRITTEN_OUT
            && runs.iter().map(|run| self.bounds(run.times).1).sum::<Word>() > most
        {
            let places = (1..).zip(self.each_time(size)?);
            return places
                .map(|(place, times)| Ok(Run { item: self.item(list, Term::known(place))?, times }))
                .collect();
        }
        let mut single = Vec::new();
        for run in runs {
            single.extend(
                self.each_time(run.times)?.into_iter().map(|times| Run { times, ..run.clone() }),
            );
        }
        Ok(single)
    }

    /// The first items of the list, as many as there are up to `most`.
    pub(super) fn first(&mut self, list: &List, most: Term) -> Found<Vec<Run>> {
        let mut runs = Vec::new();
        let mut before = Term::ZERO;
        for (run, &end) in list.runs.iter().zip(self.ends(list)?) {
            let terms = self.terms();
            let times = if terms.bounds(run.times).1 <= 1 {
                let is_in_time = terms.less(before, most);
                terms.multiply(run.times, is_in_time)
            } else {
                let (with, without) = (terms.least(end, most), terms.least(before, most));
                terms.subtract(with, without)
            };
            runs.push(Run { item: run.item.clone(), times });
            before = end;
            self.spend(20)?;
        }
        Ok(runs)
    }

    fn with_item(&mut self, list: &List, place: &Value, item: &Value) -> Found<Vec<Run>> {
        let place = self.place_in(list, place)?;
        let mut runs = self.one_at_a_time(list)?;
        let mut end = Term::ZERO;
        for run in &mut runs {
            end = self.terms().add(end, run.times);
            let is_here = self.terms().equal(end, place);
            run.item = self.either(is_here, item, &run.item);
        }
        Ok(runs)
    }

    /// Runs of known items, lowest first.
    pub(super) fn sorted(&mut self, list: Rc<List>, ty: &Type) -> Found<Vec<Run>> {
        let mut runs = self.by_face(list, ty)?.runs.clone();
        let (types, heap) = (self.types(), &self.host.context.heap);
        let word = |run: &Run| run.item.word().unwrap_or(0);
        runs.sort_by(|a, b| types.compare(heap, ty, word(a), word(b)));
        Ok(runs)
    }

    fn sorted_by_key(&mut self, pairs: &List, ty: &Type, item: &Type) -> Found<Value> {
        let mut keyed = Vec::new();
        for Run { item, times } in &pairs.runs {
            let [key, item] =
                [0, 1].map(|at| self.op(&Op::Part(at), vec![item.clone()], &Type::Never));
            keyed.push((
                key?.word().ok_or(GiveUp::CannotFollow)?,
                Run { item: item?, times: *times },
            ));
        }
        let (runs, guesses) = self.in_order_of_keys(keyed, [ty, item], false, &pairs.guesses)?;
        self.list(Form::Items, runs, guesses)
    }

    /// Sorts runs of known items that are out of order on some `guesses`, and gives those that still hold.
    pub(super) fn in_order_of_keys(
        &mut self,
        mut keyed: Vec<(Word, Run)>,
        [key_type, item_type]: [&Type; 2],
        downwards: bool,
        guesses: &[Guess],
    ) -> Found<(Vec<Run>, Vec<Guess>)> {
        let (types, heap) = (self.types(), &self.host.context.heap);
        keyed.sort_by(|a, b| {
            let order = types.compare(heap, key_type, a.0, b.0);
            if downwards { order.reverse() } else { order }
        });
        let has_ties = !guesses.is_empty() && keyed.windows(2).any(|pair| pair[0].0 == pair[1].0);
        let may_blur = matches!(item_type, Type::Record(_) | Type::Tuple(_))
            && !self.approach.wrong.contains(&Guess::TiesAreAlike)
            && keyed.iter().all(|(_, run)| run.item.word().is_some());
        if !(has_ties && may_blur) {
            let runs = keyed.into_iter().map(|pair| pair.1).collect();
            return Ok((runs, if has_ties { guesses.to_vec() } else { Vec::new() }));
        }
        // Items that tie are one run, whose fields can be read only where they agree.
        let mut runs = Vec::new();
        for tied in keyed.chunk_by(|a, b| a.0 == b.0) {
            let heap = &self.host.context.heap;
            let fields = |(_, run): &(Word, Run)| heap.get(run.item.word().unwrap_or(0));
            let field = |(at, &word): (usize, &Word)| match tied
                .iter()
                .all(|other| fields(other)[at] == word)
            {
                true => Value::known(word),
                false => Value::Lost(Rc::new(GiveUp::Wrong(vec![Guess::TiesAreAlike]))),
            };
            let item = Value::Tuple(fields(&tied[0]).iter().enumerate().map(field).collect());
            runs.push(Run {
                item,
                times: self.total(tied.iter().map(|pair| pair.1.times).collect())?,
            });
        }
        Ok((runs, Vec::new()))
    }

    fn without(&mut self, list: Rc<List>, unwanted: &Value, ty: &Type) -> Found<Value> {
        let list = self.by_face(list, ty)?;
        let unwanted = self.as_list(unwanted, Form::Items).and_then(|it| self.by_face(it, ty))?;
        let mut owed = BTreeMap::<Option<Word>, Term>::new();
        for run in &unwanted.runs {
            let so_far = owed.entry(run.item.word()).or_default();
            *so_far = self.terms().add(*so_far, run.times);
        }
        let mut runs = list.runs.clone();
        for run in &mut runs {
            let Some(owed) = owed.get_mut(&run.item.word()) else { continue };
            let terms = self.terms();
            let (spare, short) =
                (terms.subtract(run.times, *owed), terms.subtract(*owed, run.times));
            [run.times, *owed] = [spare, short].map(|left| terms.greatest([left, Term::ZERO]));
        }
        self.list(Form::Items, runs, list.guesses.clone())
    }
}

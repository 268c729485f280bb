//! A list that is not yet known, as runs: each an item, and how many times it comes.

use std::cell::OnceCell;
use std::rc::Rc;

use enfilade_stdlib::Op;
use enfilade_values::dice::Pool;
use enfilade_values::{Heap, NONE, Word, limits};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Builder;
use super::value::Value;
use crate::exact::circuit::sources::Source;
use crate::exact::circuit::terms::{self, Term};
use crate::exact::circuit::work::Work;
use crate::exact::circuit::{Found, GiveUp, Guess};

/// An item, so many times over.
#[derive(Clone)]
pub struct Run {
    pub item: Value,
    pub times: Term,
}

impl Run {
    pub fn once(item: Value) -> Self {
        Self { item, times: Term::ONE }
    }

    fn is(&self, other: &Self) -> bool {
        self.times == other.times && self.item.is(&other.item)
    }
}

/// What kind of word a [`List`] stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Items,
    /// One that a loop is still making.
    Chain,
    /// Its items are known, and lowest first. Holds its die, or `None` if it was made from a list.
    Pool(Option<Word>),
}

/// A list or a pool.
pub struct List {
    pub form: Form,
    pub runs: Vec<Run>,
    /// If there are any, the runs have the right items but not in their order, which these guesses say is never used.
    pub guesses: Vec<Guess>,
    /// How many items there are up to the end of each run.
    ends: OnceCell<Vec<Term>>,
}

impl List {
    /// Its runs, for something that depends on their order.
    pub fn in_order(&self) -> Found<&[Run]> {
        if self.guesses.is_empty() {
            Ok(&self.runs)
        } else {
            Err(GiveUp::Wrong(self.guesses.clone()))
        }
    }
}

impl Builder<'_, '_, '_> {
    pub(super) fn list(&mut self, form: Form, runs: Vec<Run>, guesses: Vec<Guess>) -> Found<Value> {
        let list = self.tidy(form, runs, guesses)?;
        let is_known = |run: &Run| run.item.word().is_some() && run.times.word().is_some();
        match form == Form::Items && list.guesses.is_empty() && list.runs.iter().all(is_known) {
            true => self.word_of_list(&list).map(Value::Word),
            false => Ok(Value::List(list)),
        }
    }

    /// Joins the runs of the same item, as far as their order allows.
    pub(super) fn tidy(
        &mut self,
        form: Form,
        runs: Vec<Run>,
        mut guesses: Vec<Guess>,
    ) -> Found<Rc<List>> {
        self.spend(30 * runs.len())?;
        let mut joined: Vec<(Value, Vec<Term>)> = Vec::with_capacity(runs.len());
        let mut places = IndexMap::<Term, (), FxBuildHasher>::default();
        let mut earlier = Vec::new();
        for Run { item, times } in runs.into_iter().filter(|run| run.times != Term::ZERO) {
            let place = match item.term().filter(|_| !guesses.is_empty()) {
                Some(term) => {
                    let (at, _) = places.insert_full(term, ());
                    earlier.resize(places.len(), joined.len());
                    earlier[at]
                }
                None => {
                    joined.len() - usize::from(joined.last().is_some_and(|last| last.0.is(&item)))
                }
            };
            match joined.get_mut(place) {
                Some(same) => same.1.push(times),
                None => joined.push((item, vec![times])),
            }
        }
        let runs =
            joined.into_iter().map(|(item, times)| Ok(Run { item, times: self.total(times)? }));
        let runs: Vec<Run> = runs.collect::<Found<_>>()?;
        guesses.sort_unstable();
        guesses.dedup();
        if runs.len() <= 1 {
            guesses.clear();
        }
        let most = runs.iter().map(|run| self.bounds(run.times).1).sum::<Word>();
        let list = Rc::new(List { form, runs, guesses, ends: OnceCell::new() });
        // The bytecode knows what is too long.
        if most > limits::LIST_ITEMS as Word {
            let size = self.size(&list)?;
            if self.bounds(size).1 > limits::LIST_ITEMS as Word {
                return Err(GiveUp::CannotFollow);
            }
        }
        Ok(list)
    }

    /// The sum of some numbers of items. All the faces of a pile come to its size.
    pub(super) fn total(&mut self, counts: Vec<Term>) -> Found<Term> {
        if let [only] = counts[..] {
            return Ok(only);
        }
        let total = self.terms().sum(counts.into_iter().map(|count| (count, 1)));
        let circuit = &self.circuit;
        let is_a_sum = circuit.terms.form(total.node) == terms::Form::Sum;
        let parts = if is_a_sum { circuit.terms.parts(total.node) } else { Default::default() };
        let source = |part: &Term| circuit.leaf_at(part.node).map(|leaf| leaf.source as usize);
        let mut shorter = vec![(Term::known(total.offset), 1)];
        for same in parts.chunk_by(|a, b| source(a) == source(b) && a.offset == b.offset) {
            let whole = source(&same[0]).and_then(|source| match &circuit.sources[source] {
                Source::Dice { count, chances, .. } => Some((*count, chances.rows.len())),
                Source::Hand { deck, cards } => {
                    Some((Term::known(*cards as Word), circuit.decks[*deck].faces.len()))
                }
                _ => None,
            });
            match whole {
                Some((size, faces)) if faces == same.len() => shorter.push((size, same[0].offset)),
                _ => shorter.extend(same.iter().map(|part| (Term::of(part.node), part.offset))),
            }
        }
        let total = if is_a_sum { self.terms().sum(shorter) } else { total };
        self.small(total)
    }

    pub(super) fn small(&self, term: Term) -> Found<Term> {
        if self.circuit.terms.is_small(term) { Ok(term) } else { Err(GiveUp::CannotFollow) }
    }

    /// So many `times` as many.
    pub(super) fn scaled(&mut self, runs: &[Run], times: Term) -> Found<Vec<Run>> {
        let scaled = |run: &Run| {
            let times = self.terms().multiply(run.times, times);
            Ok(Run { item: run.item.clone(), times: self.small(times)? })
        };
        runs.iter().map(scaled).collect()
    }

    pub(super) fn size(&mut self, list: &List) -> Found<Term> {
        self.total(list.runs.iter().map(|run| run.times).collect())
    }

    /// How many items there are up to the end of each run.
    pub(super) fn ends<'l>(&mut self, list: &'l List) -> Found<&'l [Term]> {
        if list.ends.get().is_none() {
            let mut ends: Vec<Term> = Vec::new();
            for run in &list.runs {
                ends.push(
                    self.total(ends.last().copied().into_iter().chain([run.times]).collect())?,
                );
                self.spend(20)?;
            }
            list.ends.get_or_init(|| ends);
        }
        Ok(list.ends.get().map_or(&[], Vec::as_slice))
    }

    /// `value` must be of this `form`, or `none`.
    pub(super) fn as_list(&mut self, value: &Value, form: Form) -> Found<Rc<List>> {
        let term = match value {
            Value::List(list) => return Ok(list.clone()),
            Value::Deck { .. } | Value::Lost(_) => self.word_of(value)?,
            _ => value.term().ok_or(GiveUp::CannotFollow)?,
        };
        let (form, items) = match (term.word(), form) {
            (Some(NONE), Form::Chain) => (form, Vec::new()),
            (Some(word), Form::Items) if Heap::is_a_handle(word) => {
                (form, self.heap().get(word).to_vec())
            }
            (Some(word), Form::Pool(_)) if Heap::is_a_handle(word) => {
                let Pool { die, faces } = Pool::load(self.heap(), word);
                (Form::Pool(Some(die)), faces)
            }
            (None, Form::Items) if self.circuit.terms.is_a_short_choice(term) => {
                let &[condition, yes, no] = &self.circuit.terms.parts(term.node)[..] else {
                    return Err(GiveUp::CannotFollow);
                };
                let joined =
                    self.either_list(condition, form, [&Value::Word(yes), &Value::Word(no)])?;
                return self.as_list(&joined, form);
            }
            _ => return Err(GiveUp::CannotFollow),
        };
        let runs = items.chunk_by(|a, b| a == b);
        let runs = runs.map(|same| Run {
            item: Value::known(same[0]),
            times: Term::known(same.len() as Word),
        });
        self.spend(items.len())?;
        self.tidy(form, runs.collect(), Vec::new())
    }

    pub(super) fn word_of_list(&mut self, list: &List) -> Found<Term> {
        let mut inputs = Vec::new();
        for run in list.in_order()? {
            inputs.extend([self.word_of(&run.item)?, run.times]);
        }
        match list.form {
            Form::Items => self.build_word(Work::List(None), &inputs),
            Form::Chain if inputs.is_empty() => Ok(Term::known(NONE)),
            Form::Chain => Err(GiveUp::CannotFollow),
            Form::Pool(die @ Some(_)) => self.build_word(Work::List(die), &inputs),
            Form::Pool(None) => {
                let faces = self.build_word(Work::List(None), &inputs)?;
                self.build_word(Work::Op(Op::Pooled), &[faces])
            }
        }
    }

    /// The first of two `lists` if `condition` holds, and otherwise the second.
    pub(super) fn either_list(
        &mut self,
        condition: Term,
        form: Form,
        lists: [&Value; 2],
    ) -> Found<Value> {
        let (yes, no) = (self.as_list(lists[0], form)?, self.as_list(lists[1], form)?);
        if yes.form != no.form {
            return Err(GiveUp::CannotFollow);
        }
        let guesses = [&yes.guesses[..], &no.guesses].concat();
        let start = yes.runs.iter().zip(&no.runs).take_while(|(a, b)| a.is(b)).count();
        let (a, b) = (&yes.runs[start..], &no.runs[start..]);
        let end = a.iter().rev().zip(b.iter().rev()).take_while(|(a, b)| a.is(b)).count();
        let (a, b, last) = (&a[..a.len() - end], &b[..b.len() - end], &a[a.len() - end..]);
        let mut runs = yes.runs[..start].to_vec();
        let is_a_pool = matches!(form, Form::Pool(_));
        if !is_a_pool && a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.times == b.times) {
            for (a, b) in a.iter().zip(b) {
                runs.push(Run { item: self.either(condition, &a.item, &b.item), times: a.times });
            }
        } else if !is_a_pool && let Some([a, b]) = self.item_by_item([&yes, &no])? {
            let items = a.iter().zip(&b).map(|(a, b)| Run::once(self.either(condition, a, b)));
            let items = items.collect();
            return self.list(form, items, guesses);
        } else {
            runs.extend(self.interleaved(condition, a, b)?);
        }
        runs.extend_from_slice(last);
        match yes.form {
            Form::Pool(die) => self.pool_of(die, runs),
            _ => self.list(form, runs, guesses),
        }
    }

    /// Only one of the two lists is there, so their runs may be shuffled together, and those of the same item joined.
    fn interleaved(&mut self, condition: Term, yes: &[Run], mut no: &[Run]) -> Found<Vec<Run>> {
        self.spend(yes.len() * no.len())?;
        let opposite = self.terms().not(condition);
        let mut runs = Vec::new();
        for run in yes {
            let Some(same) = no.iter().position(|other| other.item.is(&run.item)) else {
                runs.extend(self.scaled(std::slice::from_ref(run), condition)?);
                continue;
            };
            runs.extend(self.scaled(&no[..same], opposite)?);
            runs.push(Run {
                times: self.terms().joined(condition, run.times, no[same].times),
                ..run.clone()
            });
            no = &no[same + 1..];
        }
        runs.extend(self.scaled(no, opposite)?);
        Ok(runs)
    }

    /// The items of two lists that are as long as each other, if one of them is known an item at a time.
    fn item_by_item(&mut self, lists: [&List; 2]) -> Found<Option<[Vec<Value>; 2]>> {
        let is_spelt_out = |list: &&List| list.runs.iter().all(|run| run.times.word().is_some());
        let are_in_order = lists.iter().all(|list| list.guesses.is_empty());
        let size = self.size(lists[0])?;
        if !(are_in_order && lists.iter().any(is_spelt_out) && size == self.size(lists[1])?) {
            return Ok(None);
        }
        Ok(Some([self.items(lists[0])?, self.items(lists[1])?]))
    }
}

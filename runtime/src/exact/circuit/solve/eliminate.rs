//! Settles the sources of a circuit one by one.
//!
//! A state is what is left of the formulas, a column for each that is being worked out. Whatever has been added to the
//! result so far is no part of it, but of the [`Spread`] that is its weight.

use std::collections::BTreeMap;
use std::rc::Rc;

use enfilade_values::number::common_multiple;
use enfilade_values::{MemoryGate, Natural, Rows, Word};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::piles::Piles;
use super::schedule::{Action, Event, Schedule};
use super::spread::Spread;
use crate::exact::circuit::sources::{Chances, Circuit, Source, SourceId};
use crate::exact::circuit::terms::{Form, Node, Substitution, Term, Terms};
use crate::exact::circuit::work::Host;
use crate::exact::circuit::{Found, GiveUp, Guess};
use crate::exact::weight::Weight;
use crate::limits;

/// A result that can vary by more than this may have wide gaps, so each of its values is a state.
const WIDEST_SPREAD: Word = 20_000;

/// The steps for one way from a state to another, besides its formulas and its weights.
const TRANSITION_STEPS: usize = 60;

/// The states after an event. Each is two words for each column, but for any at its end that are 0.
#[derive(Default)]
struct States {
    rows: Rows,
    spreads: Vec<Spread>,
}

/// One way for a source to fall.
pub struct Fall<'a> {
    /// The same for falls of this event that have the same `values`.
    pub number: usize,
    pub values: &'a [Term],
    pub ways: &'a Natural,
}

/// The columns of a state that are in use.
#[derive(Default)]
pub struct Columns {
    /// That of the inputs of each source. The result has the first.
    of_inputs: BTreeMap<SourceId, usize>,
    free: Vec<usize>,
    count: usize,
}

impl Columns {
    pub fn take(&mut self) -> usize {
        self.free.pop().unwrap_or_else(|| {
            self.count += 1;
            self.count
        })
    }

    /// It must be 0 in every state.
    pub fn give_back(&mut self, column: usize) {
        self.free.push(column);
    }
}

/// What is needed to move states on through one event.
pub struct Mover {
    terms: Terms,
    substitution: Substitution,
    pub piles: Piles,
    pub columns: Columns,
    /// The ways for all that has been settled, and every pile that has been begun, to fall.
    pub all_ways: Natural,
    piles_wanted: u64,
    is_spread: bool,
    next: States,
    /// The ways to one state and total, which are gathered while the next ways lead there too.
    pending: Option<(usize, Word, Natural)>,
    row: Vec<Term>,
    words: Vec<Word>,
    steps: usize,
    size: usize,
}

/// A circuit that is part of the way to being solved in one order.
pub struct Elimination {
    events: Vec<Event>,
    done: usize,
    states: States,
    mover: Mover,
    pub spent: u64,
    /// The ways from one state to another in the next event.
    transitions: u64,
    /// The steps for each way from a state, and for the whole, in the last event that had several ways.
    last: (u64, u64),
    /// How many such events in a row have taken twice as long as the one before.
    doublings: u32,
}

fn columns(row: &[Word]) -> impl Iterator<Item = Term> {
    row.as_chunks().0.iter().map(|&[node, offset]| Term { node: node as Node, offset })
}

impl Elimination {
    pub fn new(Schedule { terms, root, events, stocks }: Schedule) -> Self {
        let (low, high) = terms.bounds(root);
        let mut mover = Mover {
            is_spread: terms.is_small(root) && high - low <= WIDEST_SPREAD,
            terms,
            substitution: Substitution::default(),
            piles: Piles::with(stocks),
            columns: Columns::default(),
            all_ways: Natural::ONE,
            piles_wanted: 0,
            next: States::default(),
            pending: None,
            row: vec![root],
            words: Vec::new(),
            steps: 0,
            size: 0,
        };
        mover.arrive(&Spread::certain(0), &Natural::ONE);
        mover.flush(&Spread::certain(0));
        let states = std::mem::take(&mut mover.next);
        Self {
            events,
            done: 0,
            states,
            mover,
            spent: 0,
            transitions: 1,
            last: (200, 0),
            doublings: 0,
        }
    }

    /// Work that rolls is counted as one way from each state.
    fn next_transitions(&self) -> u64 {
        let Some(event) = self.events.get(self.done) else { return 0 };
        let each = match &event.action {
            Action::Roll(chances) => chances.rows.len(),
            Action::Die(_, classes) => classes.len(),
            Action::Faces(source, _) | Action::Cards(source, _) => {
                let Some(column) = self.mover.piles.column_of(*source) else { return 1 };
                let left = |row: &[Word]| row.get(2 * column + 1).map_or(0, |&left| left as u64);
                return self.states.rows.iter().map(|row| 1 + left(row)).sum();
            }
            _ => 1,
        };
        (self.states.spreads.len() * each) as u64
    }

    pub fn least_for_next_event(&self) -> u64 {
        self.transitions * TRANSITION_STEPS as u64
    }

    /// The steps of all the events that are left, if each is like the next or the last.
    pub fn likely_cost(&self) -> u64 {
        let usual = self.transitions.saturating_mul(self.last.0).max(self.last.1);
        let left = (self.events.len() - self.done) as u64;
        // Most problems level off after their first few events, and one that has not is not likely to.
        let growth = 1 << self.doublings.saturating_sub(3).min(left as u32 / 2).min(3);
        usual.saturating_mul(left * growth)
    }

    /// Work that has been done counts for a little, so that no order is followed for ever on a wrong guess.
    pub fn handicapped_cost(&self) -> u64 {
        self.likely_cost().saturating_add(self.spent / 4)
    }

    /// Settles one event, and gives the odds if there are no more. Bytecode may take the steps that are `allowed`.
    pub fn step(
        &mut self,
        host: &mut Host,
        circuit: &Circuit,
        allowed: u64,
    ) -> Found<Option<Chances>> {
        let Some(event) = self.events.get(self.done) else { return self.finish(host).map(Some) };
        let (transitions, before) = (self.transitions, host.solver.budget.spent);
        let states = std::mem::take(&mut self.states);
        let mover = &mut self.mover;
        mover.substitution.begin(event.source);
        mover.piles_wanted = event.piles_wanted;
        mover.size = 0;
        let opened = Vec::from_iter(event.opens.iter().map(|&(source, inputs)| {
            let column = mover.columns.take();
            mover.columns.of_inputs.insert(source, column);
            (column, inputs)
        }));
        let later = &self.events[self.done + 1..];
        let mut walk = Walk { states: &states, opened, host, mover };
        match &event.action {
            Action::Roll(chances) => walk.roll(chances)?,
            Action::Work(source) => walk.work(*source, &circuit.sources[*source], allowed)?,
            Action::Count(source) => walk.count(*source, &circuit.sources[*source])?,
            Action::Faces(source, ways) => walk.faces(*source, ways, later)?,
            Action::Die(source, classes) => walk.die(*source, classes)?,
            Action::LastDie(source, classes) => walk.last_die(*source, *classes)?,
            Action::Card(deck) => walk.card(*deck, circuit, later)?,
            Action::Cards(source, faces) => {
                walk.cards(*source, faces, circuit, &self.events[self.done..])?
            }
        }
        let spent = host.solver.budget.spent - before;
        if transitions > states.spreads.len() as u64 || spent > self.last.1 {
            self.doublings = if spent > 2 * self.last.1 { self.doublings + 1 } else { 0 };
            // Setting up takes most of a very short event.
            self.last = (if transitions < 4 { self.last.0 } else { spent / transitions }, spent);
        }
        self.states = std::mem::take(&mut self.mover.next);
        self.spent += spent;
        self.done += 1;
        self.transitions = self.next_transitions();
        Ok(None)
    }

    fn finish(&mut self, host: &mut Host) -> Found<Chances> {
        let mut outcomes = Vec::new();
        for (row, spread) in self.states.rows.iter().zip(&self.states.spreads) {
            host.spend(200 + 20 * spread.size())?;
            let root = columns(row).next().unwrap_or_default();
            let parts = match (root.node, self.mover.terms.form(root.node)) {
                (0, _) => vec![root],
                (node, Form::Tuple) => self.mover.terms.parts(node).to_vec(),
                _ => return Err(GiveUp::CannotFollow),
            };
            let words = |total: Word| parts.iter().map(|part| part.offset + total).collect();
            outcomes.extend(spread.iter().map(|(total, ways)| (words(total), ways)));
        }
        Ok(Chances { total: self.mover.all_ways.clone(), ..Chances::new(outcomes) })
    }
}

impl Mover {
    /// Takes a state through one `fall`, after which it has the `changed` columns.
    #[inline]
    pub fn follow(&mut self, row: &[Term], spread: &Spread, fall: Fall, changed: &[(usize, Word)]) {
        self.row.clear();
        for &term in row {
            self.row.push(self.substitution.apply(
                &mut self.terms,
                term,
                fall.number as u32,
                fall.values,
            ));
        }
        changed.iter().for_each(|&(column, word)| self.row[column] = Term::known(word));
        self.arrive(spread, fall.ways);
    }

    #[inline]
    fn arrive(&mut self, spread: &Spread, ways: &Natural) {
        let wanted = self
            .row
            .iter()
            .fold(self.piles_wanted, |wanted, &term| wanted | self.terms.piles(term));
        let more = self.piles.drop_unwanted(&mut self.row, wanted, ways);
        self.steps += TRANSITION_STEPS
            + 10 * self.row.len()
            + more.as_ref().map_or(0, |it| 50 + it.cost(ways) / 2);
        let shift = if self.is_spread { std::mem::take(&mut self.row[0].offset) } else { 0 };
        let used = self.row.iter().rposition(|&term| term != Term::ZERO).map_or(0, |last| last + 1);
        self.words.clear();
        self.words.extend(self.row[..used].iter().flat_map(|term| [term.node.into(), term.offset]));
        let state = self.next.rows.insert(&self.words);
        if state == self.next.spreads.len() {
            self.next.spreads.push(Spread::empty(&self.all_ways));
            self.steps += 100;
        }
        match &mut self.pending {
            Some((last, by, sum)) if (*last, *by) == (state, shift) => {
                *sum += more.as_ref().unwrap_or(ways)
            }
            _ => {
                self.flush(spread);
                self.pending = Some((state, shift, more.unwrap_or_else(|| ways.clone())));
            }
        }
    }

    #[inline]
    fn flush(&mut self, spread: &Spread) {
        if let Some((state, shift, ways)) = self.pending.take() {
            let sum = &mut self.next.spreads[state];
            self.size -= sum.size();
            self.steps += sum.add(spread, shift, &ways);
            self.size += sum.size();
        }
    }
}

/// One pass through the states.
pub struct Walk<'w, 'a, 'c> {
    states: &'w States,
    /// The columns that begin with this event, and what they hold.
    opened: Vec<(usize, Term)>,
    pub host: &'w mut Host<'a, 'c>,
    pub mover: &'w mut Mover,
}

impl Walk<'_, '_, '_> {
    /// Has `settle` follow each way from each state.
    pub fn each_state(
        &mut self,
        mut settle: impl FnMut(&mut Mover, &[Term], &Spread),
    ) -> Found<()> {
        let mut row = Vec::new();
        for (words, spread) in self.states.rows.iter().zip(&self.states.spreads) {
            row.clear();
            row.extend(columns(words));
            row.resize(self.mover.columns.count + 1, Term::ZERO);
            self.opened.iter().for_each(|&(column, term)| row[column] = term);
            let mover = &mut *self.mover;
            settle(mover, &row, spread);
            mover.flush(spread);
            let size = mover.size
                + mover.next.rows.size()
                + 8 * mover.next.spreads.len()
                + mover.terms.size();
            MemoryGate::hold(size);
            if size > limits::CIRCUIT_WORDS {
                return Err(GiveUp::TooLarge);
            }
            self.host.spend(std::mem::take(&mut mover.steps) + mover.terms.take_work())?;
        }
        Ok(())
    }

    /// A column that is to begin as `word` in every state.
    pub fn open(&mut self, word: Word) -> usize {
        let column = self.mover.columns.take();
        self.opened.push((column, Term::known(word)));
        column
    }

    /// What each state has in `column`.
    pub fn column(&self, column: usize) -> Vec<Term> {
        let opened = self.opened.iter().find(|opened| opened.0 == column).map(|opened| opened.1);
        let of_row = |row| opened.or_else(|| columns(row).nth(column)).unwrap_or_default();
        self.states.rows.iter().map(of_row).collect()
    }

    pub fn take_inputs(&mut self, source: SourceId) -> Found<usize> {
        self.mover.columns.of_inputs.remove(&source).ok_or(GiveUp::CannotFollow)
    }

    fn roll(&mut self, chances: &Chances) -> Found<()> {
        self.mover.all_ways *= &chances.total;
        let values = Vec::from_iter(chances.rows.iter().map(|row| known(row)));
        self.each_state(|mover, row, spread| {
            for (number, (values, ways)) in values.iter().zip(&chances.ways).enumerate() {
                mover.follow(row, spread, Fall { number, values, ways }, &[]);
            }
        })
    }

    fn work(&mut self, id: SourceId, source: &Source, allowed: u64) -> Found<()> {
        let Source::Work { work, bounds, .. } = source else { return Err(GiveUp::CannotFollow) };
        let column = self.take_inputs(id)?;
        // Work that is not done gives words that nothing reads.
        let skipped = Rc::new(Chances::certain(
            bounds.iter().map(|&(low, high)| 0.clamp(low, high)).collect(),
        ));
        let asked: IndexSet<Term, FxBuildHasher> = self.column(column).into_iter().collect();
        let before = self.host.solver.budget.spent;
        let mut all: Vec<Rc<Chances>> = Vec::new();
        for &inputs in &asked {
            let words =
                self.mover.terms.parts(inputs.node).iter().map(|part| part.word()).collect();
            let words: Vec<Word> = Option::ok_or(words, GiveUp::CannotFollow)?;
            all.push(if inputs == Term::ZERO {
                skipped.clone()
            } else {
                self.host.run(work, &words[1..])?
            });
            let spent = self.host.solver.budget.spent - before;
            let likely = spent / all.len() as u64 * asked.len() as u64;
            // Later calls find more of their answers known, so the first few say little.
            if spent > allowed / 4 && likely > allowed {
                return Err(GiveUp::Costly(likely));
            }
        }
        let common = common_multiple(all.iter().map(|chances| &chances.total));
        let mut outcomes = Rows::default();
        let mut falls: Vec<Vec<(usize, Natural)>> = Vec::new();
        for chances in &all {
            self.host.spend(chances.rows.len() * (150 + common.cost(&chances.total)))?;
            let unit = &common / &chances.total;
            falls.push(
                chances.iter().map(|(row, ways)| (outcomes.insert(row), ways * &unit)).collect(),
            );
        }
        let is_within = |row: &[Word]| {
            row.iter().zip(bounds).all(|(word, (low, high))| (low..=high).contains(&word))
        };
        if !outcomes.iter().all(is_within) {
            return Err(GiveUp::Wrong(vec![Guess::SmallResults]));
        }
        let values = Vec::from_iter(outcomes.iter().map(known));
        self.mover.all_ways *= common;
        self.each_state(|mover, row, spread| {
            for &(number, ref ways) in &falls[asked.get_index_of(&row[column]).unwrap_or(0)] {
                mover.follow(
                    row,
                    spread,
                    Fall { number, values: &values[number], ways },
                    &[(column, 0)],
                );
            }
        })?;
        self.mover.columns.give_back(column);
        Ok(())
    }
}

fn known(words: &[Word]) -> Vec<Term> {
    words.iter().map(|&word| Term::known(word)).collect()
}

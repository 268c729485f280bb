//! Rolls in a list whose order is not wanted, as how many of them show each face.
//!
//! Those counts are a source of their own, so they agree with the rolls only if nothing reads both. That is a guess,
//! which is checked once the circuit is whole.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use enfilade_grammar::Span;
use enfilade_values::{Type, Word};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Builder;
use super::lists::{List, Run};
use super::value::Value;
use crate::exact::circuit::sources::{Chances, Source, SourceId};
use crate::exact::circuit::terms::{Form, Term};
use crate::exact::circuit::{Found, GiveUp, Guess};

/// A roll with more faces than this is quicker to take on its own.
pub const COUNTED_FACES: usize = 2_000;

/// The rolls and cards that have been counted.
#[derive(Default)]
pub struct Tallies {
    /// Where each roll or card was written.
    pub places: BTreeMap<SourceId, Span>,
    /// For some rolls or cards, the source that counts them, and each face with its count.
    counted: BTreeMap<Vec<SourceId>, Counted>,
}

/// What several items must share to be counted together.
#[derive(PartialEq, Eq, Hash)]
enum Likeness {
    /// The ways for one leaf of a roll to fall, and what is added to it.
    Rolls(Rc<Chances>, u32, Word),
    Cards(usize),
}

impl Builder<'_, '_, '_> {
    /// The same items, with as many as can be known by their faces.
    pub(super) fn in_any_order(&mut self, list: Rc<List>, ty: Option<&Type>) -> Found<Rc<List>> {
        let mut alike = IndexMap::<Likeness, Vec<(SourceId, &Run)>, FxBuildHasher>::default();
        let mut runs = Vec::new();
        let mut seen = BTreeSet::new();
        for run in &list.runs {
            match self.likeness(run).filter(|found| seen.insert(found.0)) {
                Some((source, likeness)) => alike.entry(likeness).or_default().push((source, run)),
                None => runs.push(run.clone()),
            }
        }
        if seen.len() < 2 {
            return Ok(list.clone());
        }
        let mut guesses = list.guesses.clone();
        guesses
            .extend(seen.iter().map(|source| Guess::RollInAnyOrder(self.tallies.places[source])));
        for (likeness, members) in alike {
            let mut members = Vec::from_iter(members.into_iter().map(|member| member.0));
            members.sort_unstable();
            self.spend(50 * members.len())?;
            let counts = self.counts_of(members, &likeness, ty)?;
            let face = |outcome: usize, face: Word| match &likeness {
                Likeness::Rolls(chances, part, more) => {
                    chances.rows[outcome][*part as usize] + more
                }
                Likeness::Cards(_) => face,
            };
            let counts = counts.into_iter().enumerate();
            runs.extend(
                counts.map(|(at, (own, times))| Run { item: Value::known(face(at, own)), times }),
            );
        }
        self.tidy(list.form, runs, guesses)
    }

    fn likeness(&self, run: &Run) -> Option<(SourceId, Likeness)> {
        let item = run.item.term().filter(|_| run.times == Term::ONE)?;
        let leaf = self.circuit.leaf_at(item.node)?;
        let source = leaf.source as SourceId;
        if self.approach.wrong.contains(&Guess::RollInAnyOrder(*self.tallies.places.get(&source)?))
        {
            return None;
        }
        let likeness = match &self.circuit.sources[source] {
            Source::Roll(chances) if chances.rows.len() <= COUNTED_FACES => {
                Likeness::Rolls(chances.clone(), leaf.part, item.offset)
            }
            Source::Card { deck } if item.offset == 0 => Likeness::Cards(*deck),
            _ => return None,
        };
        Some((source, likeness))
    }

    fn counts_of(
        &mut self,
        members: Vec<SourceId>,
        likeness: &Likeness,
        ty: Option<&Type>,
    ) -> Found<Vec<(Word, Term)>> {
        if let Some((_, counts)) = self.tallies.counted.get(&members) {
            return Ok(counts.clone());
        }
        let source = self.circuit.sources.len();
        let counts: Vec<_> = match likeness {
            Likeness::Rolls(chances, part, _) => {
                let faces = Vec::from_iter(chances.rows.iter().map(|row| row[*part as usize]));
                let order = self.order_of(&faces, ty);
                let count = Term::known(members.len() as Word);
                faces.into_iter().zip(self.dice_of(count, chances.clone(), order)?).collect()
            }
            Likeness::Cards(deck) => self.hand(*deck, members.len()),
        };
        self.tallies.counted.insert(members, (source, counts.clone()));
        Ok(counts)
    }

    /// The same items, each of them known. Their order may be lost.
    pub(super) fn by_face(&mut self, list: Rc<List>, ty: &Type) -> Found<Rc<List>> {
        if list.runs.iter().all(|run| run.item.word().is_some()) {
            return Ok(list);
        }
        let list = self.in_any_order(list, Some(ty))?;
        let mut runs = Vec::new();
        // No more than one of the runs that stand for an item comes at all, so they keep its place.
        for run in &list.runs {
            let item = self.word_of(&run.item)?;
            for face in self
                .faces_of(item, self.types().orders_by_word(ty), 0)
                .ok_or(GiveUp::CannotFollow)?
            {
                let shows = self.terms().equal(item, Term::known(face));
                runs.push(Run {
                    item: Value::known(face),
                    times: self.terms().multiply(shows, run.times),
                });
            }
            self.spend(20)?;
        }
        self.tidy(list.form, runs, list.guesses.clone())
    }

    /// All the words that `term` could be, if there are few. If it `is_a_number`, some may be ones that it cannot.
    pub(super) fn faces_of(
        &self,
        term: Term,
        is_a_number: bool,
        depth: usize,
    ) -> Option<BTreeSet<Word>> {
        const DEEPEST: usize = 4;
        let terms = &self.circuit.terms;
        let (low, high) = terms.bounds(term);
        let leaf = self
            .circuit
            .leaf_at(term.node)
            .filter(|it| self.tallies.places.contains_key(&(it.source as usize)));
        let leaf = leaf.map(|it| (&self.circuit.sources[it.source as usize], it.part));
        let is_one_of_two =
            |parts: &[Term]| matches!(parts, [only] if terms.bounds(Term::of(only.node)) == (0, 1));
        let faces: BTreeSet<Word> = match (leaf, terms.choices(term)) {
            (Some((Source::Roll(chances), part)), _) => {
                chances.rows.iter().map(|row| row[part as usize] + term.offset).collect()
            }
            (Some((Source::Card { deck }, _)), _) => {
                self.circuit.decks[*deck].faces.iter().map(|face| face + term.offset).collect()
            }
            _ if high.saturating_sub(low) <= 1 => [low, high].into(),
            _ if terms.form(term.node) == Form::Sum && is_one_of_two(&terms.parts(term.node)) => {
                [low, high].into()
            }
            _ if is_a_number && high.saturating_sub(low) < COUNTED_FACES as Word => {
                (low..=high).collect()
            }
            (_, Some(choices)) if depth < DEEPEST => {
                let each =
                    choices.into_iter().map(|choice| self.faces_of(choice, is_a_number, depth + 1));
                each.collect::<Option<Vec<_>>>()?.into_iter().flatten().collect()
            }
            _ => return None,
        };
        (faces.len() <= COUNTED_FACES).then_some(faces)
    }

    /// Takes back the guess about each roll that the `outputs` have both counted and read in some other way.
    pub(super) fn check_tallies(&self, outputs: &[Term]) -> Found<()> {
        let (_, mut is_read) = self.circuit.needed(outputs, &self.circuit.effects);
        let mut wrong = Vec::new();
        let counted = self.tallies.counted.iter().filter(|(_, (source, _))| is_read[*source]);
        for (members, _) in Vec::from_iter(counted) {
            for &member in members {
                if std::mem::replace(&mut is_read[member], true) {
                    wrong.push(Guess::RollInAnyOrder(self.tallies.places[&member]));
                }
            }
        }
        if wrong.is_empty() { Ok(()) } else { Err(GiveUp::Wrong(wrong)) }
    }
}

/// The source that stands for some dice together, and how many of them show each face.
type Counted = (SourceId, Vec<(Word, Term)>);

//! Values of which some part is not yet known.

use std::rc::Rc;

use enfilade_stdlib::Op;
use enfilade_values::{Heap, Type, Word};

use super::Builder;
use super::lists::List;
use crate::exact::circuit::terms::Term;
use crate::exact::circuit::work::Work;
use crate::exact::circuit::{Found, GiveUp, Guess};

pub const ANY_WORD: (Word, Word) = (Word::MIN, Word::MAX);

/// What an Int from bytecode is supposed to lie within, so that it can be added up as a formula.
pub const SMALL_RESULT: (Word, Word) = (-30_000, 30_000);

/// A value while a circuit is being built.
#[derive(Clone)]
pub enum Value {
    Word(Term),
    List(Rc<List>),
    /// A tuple, a record or a range.
    Tuple(Rc<[Value]>),
    /// One of the circuit's decks, less the first cards that were drawn from it.
    Deck {
        deck: usize,
        drawn: usize,
        /// If not, some of those are still in it. To set a card aside unseen does not change the odds of the next.
        is_exact: bool,
    },
    /// A deck from which only this card may be drawn; `None` once it has been.
    Stacked(Option<Word>),
    /// Two branches left values that could not be joined. That matters only if it is read.
    Lost(Rc<GiveUp>),
}

impl Value {
    pub const NOTHING: Self = Self::known(0);

    pub const fn known(word: Word) -> Self {
        Self::Word(Term::known(word))
    }

    pub fn term(&self) -> Option<Term> {
        if let Self::Word(term) = self { Some(*term) } else { None }
    }

    pub fn word(&self) -> Option<Word> {
        self.term()?.word()
    }

    /// Whether it has a list or a deck in it that would cost much to make a word of.
    pub fn is_held(&self) -> bool {
        match self {
            Self::Word(_) => false,
            Self::Tuple(parts) => parts.iter().any(Self::is_held),
            _ => true,
        }
    }

    /// Whether it is sure to equal `other`.
    pub fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Word(a), Self::Word(b)) => a == b,
            (Self::List(a), Self::List(b)) => Rc::ptr_eq(a, b),
            (Self::Tuple(a), Self::Tuple(b)) => Rc::ptr_eq(a, b),
            (
                Self::Deck { deck, drawn, is_exact },
                Self::Deck { deck: other, drawn: more, is_exact: is_too },
            ) => (deck, drawn, is_exact) == (other, more, is_too),
            (Self::Stacked(a), Self::Stacked(b)) => a == b,
            _ => false,
        }
    }
}

/// The words of `values`, if all are known.
pub fn known_words(values: &[Value]) -> Option<Vec<Word>> {
    values.iter().map(Value::word).collect()
}

impl Builder<'_, '_, '_> {
    /// The formula for the word that a roll would have for `value`.
    pub(super) fn word_of(&mut self, value: &Value) -> Found<Term> {
        match value {
            Value::Word(term) => Ok(*term),
            Value::List(list) => self.word_of_list(list),
            Value::Tuple(parts) => {
                let parts = self.words_of(parts)?;
                self.build_word(Work::Op(Op::Build), &parts)
            }
            Value::Deck { deck, drawn, is_exact: true } => self.word_of_deck(*deck, *drawn),
            Value::Deck { .. } => Err(GiveUp::Wrong(vec![Guess::DecksAreUnseen])),
            Value::Stacked(_) => Err(GiveUp::CannotFollow),
            Value::Lost(why) => Err(GiveUp::clone(why)),
        }
    }

    pub(super) fn words_of(&mut self, values: &[Value]) -> Found<Vec<Term>> {
        values.iter().map(|value| self.word_of(value)).collect()
    }

    /// The word that `work` makes of its `inputs`, which it does not look into.
    pub(super) fn build_word(&mut self, work: Work<'static>, inputs: &[Term]) -> Found<Term> {
        Ok(match inputs.iter().map(|term| term.word()).collect::<Option<Vec<Word>>>() {
            Some(words) => Term::known(self.host.run(&work, &words)?.rows[0][0]),
            None => self.work(work, Term::ONE, inputs, vec![ANY_WORD], false)[0],
        })
    }

    /// What a word of type `ty` that bytecode gives is known or supposed to lie within.
    pub(super) fn bounds_of(&self, ty: &Type) -> (Word, Word) {
        match ty {
            Type::Bool => (0, 1),
            Type::Int | Type::Bounded(..)
                if !self.approach.wrong.contains(&Guess::SmallResults) =>
            {
                SMALL_RESULT
            }
            Type::Enum(id) if self.types().orders_by_word(ty) => {
                (0, self.types().enums[*id].cases.len().max(1) as Word - 1)
            }
            _ => ANY_WORD,
        }
    }

    /// The parts of a tuple or a record that has so many. `None` if they are not at hand, or it may be `none`.
    pub(super) fn parts_of(&mut self, value: &Value, count: usize) -> Option<Rc<[Value]>> {
        if let Value::Tuple(parts) = value {
            return (parts.len() == count).then(|| parts.clone());
        }
        let (term, heap) = (value.term()?, &self.host.context.heap);
        let terms = &mut self.circuit.terms;
        let fits = |term: &Term| {
            term.word().is_some_and(|it| Heap::is_a_handle(it) && heap.get(it).len() == count)
        };
        let is_a_choice = terms.choices(term).is_some_and(|choices| choices.iter().all(fits));
        let part = |at: usize| {
            let of = |whole: Term| Term::known(heap.get(whole.offset)[at]);
            Value::Word(if is_a_choice {
                terms.for_each_choice(term, |_, whole| of(whole))
            } else {
                of(term)
            })
        };
        (is_a_choice || fits(&term)).then(|| (0..count).map(part).collect())
    }

    /// The value that is `yes` if `condition` holds, and otherwise `no`.
    pub(super) fn either(&mut self, condition: Term, yes: &Value, no: &Value) -> Value {
        let joined = match (yes, no) {
            _ if condition == Term::ONE || yes.is(no) => return yes.clone(),
            _ if condition == Term::ZERO => return no.clone(),
            (Value::Tuple(parts), _) | (_, Value::Tuple(parts)) => {
                let both = self.parts_of(yes, parts.len()).zip(self.parts_of(no, parts.len()));
                let joined = both.map(|(a, b)| {
                    a.iter().zip(b.iter()).map(|(a, b)| self.either(condition, a, b)).collect()
                });
                joined.map(Value::Tuple).ok_or(GiveUp::CannotFollow)
            }
            (Value::Deck { .. }, _) | (_, Value::Deck { .. }) => {
                self.either_deck(yes, no).ok_or(GiveUp::CannotFollow)
            }
            (Value::List(list), _) | (_, Value::List(list)) => {
                self.either_list(condition, list.form, [yes, no])
            }
            _ => Err(GiveUp::CannotFollow),
        };
        let joined = joined.or_else(|_| {
            let (yes, no) = (self.word_of(yes)?, self.word_of(no)?);
            Ok(Value::Word(self.terms().joined(condition, yes, no)))
        });
        joined.unwrap_or_else(|why| Value::Lost(Rc::new(why)))
    }
}

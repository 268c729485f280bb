//! Drawing cards that are not put back.

use enfilade_grammar::Span;
use enfilade_stdlib::{ListOp, Op};
use enfilade_values::dice::DieStyle;
use enfilade_values::{Type, Word};

use super::Builder;
use super::lists::{Form, Run};
use super::unordered::COUNTED_FACES;
use super::value::Value;
use crate::exact::circuit::sources::{Deck, Source};
use crate::exact::circuit::terms::Term;
use crate::exact::circuit::work::Work;
use crate::exact::circuit::{Found, GiveUp, Guess};

/// What has been drawn from one deck.
#[derive(Clone)]
pub struct Drawn {
    /// The list that it began as.
    list: Word,
    size: usize,
    /// Whether each card is a record or a tuple.
    has_records: bool,
    /// Each card in turn; or for one of a hand, the guess that it is never wanted on its own.
    cards: Vec<Result<Term, Guess>>,
}

impl Builder<'_, '_, '_> {
    pub(super) fn draw(&mut self, bag: &Value, face: &Type, span: Span) -> Found<Value> {
        if let Value::Stacked(card) = bag {
            return card.map(Value::known).ok_or(GiveUp::CannotFollow);
        }
        let Some(deck) = self.deck_to_draw(bag, 1, face)? else {
            let die =
                self.op(&Op::Die(face.clone(), DieStyle::Bag), vec![bag.clone()], &Type::Never)?;
            return self.left_to(Work::Roll, &[die], face, false);
        };
        let faces = self.circuit.decks[deck].faces.iter();
        let bounds = faces
            .fold((Word::MAX, Word::MIN), |(low, high), &face| (low.min(face), high.max(face)));
        self.tallies.places.insert(self.circuit.sources.len(), span);
        let card = self.leaves(Source::Card { deck }, false, vec![bounds], None)[0];
        self.drawn[deck].cards.push(Ok(card));
        Ok(Value::Word(card))
    }

    /// The deck that `bag` is the rest of, if so many `cards` are the next to be drawn from it.
    pub(super) fn deck_to_draw(
        &mut self,
        bag: &Value,
        cards: usize,
        face: &Type,
    ) -> Found<Option<usize>> {
        let list = match *bag {
            Value::Deck { deck, drawn, .. } => {
                let Drawn { size, cards: gone, .. } = &self.drawn[deck];
                return Ok((drawn == gone.len() && drawn + cards <= *size).then_some(deck));
            }
            Value::Word(Term { node: 0, offset }) => offset,
            _ => return Ok(None),
        };
        let mut all = self.heap().get(list).to_vec();
        self.spend(20 * all.len())?;
        self.types().sort(self.heap(), face, &mut all);
        let (faces, copies): (Vec<Word>, _) =
            all.chunk_by(|a, b| a == b).map(|same| (same[0], same.len())).unzip();
        if all.len() < cards || !(2..=COUNTED_FACES).contains(&faces.len()) {
            return Ok(None);
        }
        let order = self.order_of(&faces, Some(face));
        self.circuit.decks.push(Deck { faces, copies, order });
        let has_records = matches!(face, Type::Record(_) | Type::Tuple(_));
        self.drawn.push(Drawn { list, size: all.len(), has_records, cards: Vec::new() });
        Ok(Some(self.drawn.len() - 1))
    }

    /// Each face of a deck, with how many of so many `cards` show it.
    pub(super) fn hand(&mut self, deck: usize, cards: usize) -> Vec<(Word, Term)> {
        let Deck { faces, copies, .. } = &self.circuit.decks[deck];
        let (faces, bounds) =
            (faces.clone(), copies.iter().map(|&copies| (0, copies.min(cards) as Word)).collect());
        faces
            .into_iter()
            .zip(self.leaves(Source::Hand { deck, cards }, false, bounds, Some(cards as Word)))
            .collect()
    }

    /// The rest of a deck, after a hand of so many `cards` that has been drawn on this `guess`.
    pub(super) fn rest_after_hand(
        &mut self,
        bag: &Value,
        deck: usize,
        cards: usize,
        guess: Guess,
    ) -> Value {
        let is_exact = !matches!(bag, Value::Deck { is_exact: false, .. });
        let gone = &mut self.drawn[deck].cards;
        gone.extend(std::iter::repeat_n(Err(guess), cards));
        Value::Deck { deck, drawn: gone.len(), is_exact }
    }

    /// The operations that leave the rest of a deck unseen.
    pub(super) fn deck_op(&mut self, op: &ListOp, operands: &[Value]) -> Option<Value> {
        match (op, operands) {
            (ListOp::Size, &[Value::Deck { deck, drawn, is_exact: true }]) => {
                Some(Value::known((self.drawn[deck].size - drawn) as Word))
            }
            (ListOp::Without, [Value::Stacked(Some(_)), _]) => Some(Value::Stacked(None)),
            (ListOp::Without, [bag, Value::List(gone)]) => {
                let [Run { item, times: Term::ONE }] = &gone.runs[..] else { return None };
                let card = item.term()?;
                let source = self.circuit.leaf_at(card.node)?.source;
                let Source::Card { deck } = self.circuit.sources[source as usize] else {
                    return None;
                };
                let (drawn, is_exact) = self.drawn_from(deck, bag)?;
                (self.drawn[deck].cards.get(drawn) == Some(&Ok(card))).then_some(Value::Deck {
                    deck,
                    drawn: drawn + 1,
                    is_exact,
                })
            }
            _ => None,
        }
    }

    /// How many cards `bag` lacks of the `deck`, if it is the rest of that, and whether it is exactly so.
    fn drawn_from(&self, deck: usize, bag: &Value) -> Option<(usize, bool)> {
        match *bag {
            Value::Deck { deck: own, drawn, is_exact } if own == deck => Some((drawn, is_exact)),
            _ => (bag.word() == Some(self.drawn[deck].list)).then_some((0, true)),
        }
    }

    /// One of two stages of the same deck.
    pub(super) fn either_deck(&self, yes: &Value, no: &Value) -> Option<Value> {
        let ((&Value::Deck { deck, .. }, _) | (_, &Value::Deck { deck, .. })) = (yes, no) else {
            return None;
        };
        let drawn = self.drawn_from(deck, yes)?.0.max(self.drawn_from(deck, no)?.0);
        (!self.approach.wrong.contains(&Guess::DecksAreUnseen)).then_some(Value::Deck {
            deck,
            drawn,
            is_exact: false,
        })
    }

    /// A field of a card that is a record, as a choice among those of its deck.
    pub(super) fn field_of_card(&mut self, card: Term, field: usize) -> Option<Term> {
        let Source::Card { deck } =
            self.circuit.sources[self.circuit.leaf_at(card.node)?.source as usize]
        else {
            return None;
        };
        let mut faces = self.circuit.decks[deck].faces.clone();
        if !self.drawn[deck].has_records {
            return None;
        }
        faces.sort_unstable();
        let mut parts = Vec::new();
        for face in faces {
            let is_no_later = self.terms().less(card, Term::known(face + 1));
            parts.extend([is_no_later, Term::known(self.heap().get(face)[field])]);
        }
        Some(self.terms().choice(&parts))
    }

    pub(super) fn word_of_deck(&mut self, deck: usize, drawn: usize) -> Found<Term> {
        let Drawn { list, cards, .. } = self.drawn[deck].clone();
        let gone = cards[..drawn].iter().map(|card| card.map(|card| Run::once(Value::Word(card))));
        let gone = gone.collect::<Result<_, _>>().map_err(|guess| GiveUp::Wrong(vec![guess]))?;
        let gone =
            self.tidy(Form::Items, gone, Vec::new()).and_then(|gone| self.word_of_list(&gone))?;
        self.build_word(Work::Op(Op::List(ListOp::Without)), &[Term::known(list), gone])
    }
}

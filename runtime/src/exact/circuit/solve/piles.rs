//! Dealing piles of dice and decks of cards.
//!
//! A state holds how many of a pile are left, and its ways count only those that have been dealt. Once nothing depends
//! on the rest, they may fall as they like, and the state forgets them.

use std::rc::Rc;

use enfilade_values::{Natural, Rows, Word};
use rustc_hash::FxHashMap;

use super::eliminate::{Fall, Walk};
use super::schedule::{Action, Event};
use crate::exact::circuit::sources::{Circuit, Source, SourceId};
use crate::exact::circuit::terms::{Term, pile_bit};
use crate::exact::circuit::{Found, GiveUp};
use crate::exact::pools::binomial;
use crate::exact::weight::Weight;

/// Dice that are being dealt.
struct Dice {
    source: SourceId,
    /// Of how many are left.
    column: usize,
    /// The ways for so many dice to show the faces that have not been dealt. The second is the ways for one.
    rest: Vec<Natural>,
    is_finished: bool,
}

/// A deck that is being drawn from.
struct Deck {
    deck: usize,
    /// Of the number in `stocks` of the cards that are left.
    column: usize,
    /// Each is how many are left of each face. The first is none at all.
    stocks: Rows,
    /// Each hand, with the column of how many cards it still lacks.
    hands: Vec<(SourceId, usize)>,
    /// Whether every hand has had its share of the same faces.
    is_level: bool,
    is_finished: bool,
}

/// The piles that have been begun.
pub struct Piles {
    /// For each deck of the circuit, how many it has of each face.
    whole_decks: Vec<Vec<Word>>,
    dice: Vec<Dice>,
    decks: Vec<Deck>,
    choices: Choices,
}

/// For some numbers of things, the ways to pick each number of them.
#[derive(Default)]
struct Choices(FxHashMap<usize, Rc<[Natural]>>);

impl Choices {
    /// As far as `most` are picked.
    fn of(&mut self, things: usize, most: usize) -> Rc<[Natural]> {
        let most = most.min(things);
        let known = self.0.entry(things).or_insert_with(|| [Natural::ONE].into());
        if known.len() <= most {
            let mut ways = known.to_vec();
            (ways.len()..=most)
                .for_each(|picked| ways.push(&ways[picked - 1] * (things + 1 - picked) / picked));
            *known = ways.into();
        }
        known.clone()
    }

    /// The ways to fill `hands` of these sizes from so many `cards`, which are enough.
    fn of_hands(&mut self, mut cards: usize, hands: impl Iterator<Item = usize>) -> Natural {
        hands.fold(Natural::ONE, |ways, hand| {
            cards -= hand;
            ways * &self.of(cards + hand, hand)[hand]
        })
    }
}

impl Piles {
    pub fn with(whole_decks: Vec<Vec<Word>>) -> Self {
        Self { whole_decks, dice: Vec::new(), decks: Vec::new(), choices: Choices::default() }
    }

    /// Of how many dice or cards a source has left.
    pub fn column_of(&self, source: SourceId) -> Option<usize> {
        let dice = self.dice.iter().map(|dice| (dice.source, dice.column));
        let mut all = dice.chain(self.decks.iter().flat_map(|deck| deck.hands.iter().copied()));
        all.find(|pile| pile.0 == source).map(|pile| pile.1)
    }

    /// Forgets the rest of each pile that is not `wanted`, and gives `ways` times the ways for those to fall.
    #[inline]
    pub fn drop_unwanted(
        &mut self,
        row: &mut [Term],
        wanted: u64,
        ways: &Natural,
    ) -> Option<Natural> {
        let mut all: Option<Natural> = None;
        let mut times = |more: &Natural| all = Some(all.as_ref().unwrap_or(ways) * more);
        for dice in &mut self.dice {
            let left = row[dice.column].offset as usize;
            if left > 0 && (dice.is_finished || wanted & pile_bit(dice.source as u32) == 0) {
                (dice.rest.len()..=left)
                    .for_each(|more| dice.rest.push(&dice.rest[more - 1] * &dice.rest[1]));
                times(&dice.rest[left]);
                row[dice.column] = Term::ZERO;
            }
        }
        for deck in self.decks.iter().filter(|deck| deck.is_level) {
            let stock = row[deck.column].offset as usize;
            let is_wanted = |(hand, _): &(SourceId, usize)| wanted & pile_bit(*hand as u32) != 0;
            if stock > 0 && (deck.is_finished || !deck.hands.iter().any(is_wanted)) {
                let cards = deck.stocks.get(stock).iter().sum::<Word>() as usize;
                let lacking =
                    deck.hands.iter().map(|hand| std::mem::take(&mut row[hand.1]).offset as usize);
                times(&self.choices.of_hands(cards, lacking));
                row[deck.column] = Term::ZERO;
            }
        }
        all
    }
}

impl Walk<'_, '_, '_> {
    pub fn count(&mut self, source: SourceId, dice: &Source) -> Found<()> {
        let Source::Dice { chances, .. } = dice else { return Err(GiveUp::CannotFollow) };
        let column = self.take_inputs(source)?;
        let most = self.column(column).iter().map(|count| count.offset.max(0)).max().unwrap_or(0);
        self.host.spend((most as usize * chances.total.words() / 8).pow(2))?;
        self.mover.all_ways *= chances.total.pow(most as usize);
        let rest = vec![Natural::ONE, chances.uncut()];
        self.mover.piles.dice.push(Dice { source, column, rest, is_finished: false });
        let mut unrolled = FxHashMap::<Word, Natural>::default();
        self.each_state(|mover, row, spread| {
            let count = row[column].offset.max(0);
            let ways =
                unrolled.entry(count).or_insert_with(|| chances.total.pow((most - count) as usize));
            mover.follow(row, spread, Fall { number: 0, values: &[], ways }, &[(column, count)]);
        })
    }

    fn dice(&mut self, source: SourceId) -> Found<&mut Dice> {
        self.mover
            .piles
            .dice
            .iter_mut()
            .find(|dice| dice.source == source)
            .ok_or(GiveUp::CannotFollow)
    }

    fn end_finished_piles(&mut self) {
        let (Piles { dice, decks, .. }, columns) = (&mut self.mover.piles, &mut self.mover.columns);
        dice.extract_if(.., |dice| dice.is_finished)
            .for_each(|dice| columns.give_back(dice.column));
        for deck in decks.extract_if(.., |deck| deck.is_finished) {
            deck.hands
                .iter()
                .map(|hand| hand.1)
                .chain([deck.column])
                .for_each(|it| columns.give_back(it));
        }
    }

    pub fn faces(&mut self, source: SourceId, here: &Natural, later: &[Event]) -> Found<()> {
        let dice = self.dice(source)?;
        dice.rest = vec![Natural::ONE, &dice.rest[1] - here];
        dice.is_finished = !later
            .iter()
            .any(|event| matches!(event.action, Action::Faces(own, _) if own == source));
        let (column, takes_all) = (dice.column, dice.rest[1].is_zero());
        let mut showing = FxHashMap::<Word, Vec<Natural>>::default();
        for left in self.column(column).into_iter().map(|left| left.offset) {
            if showing.contains_key(&left) {
                continue;
            }
            let dice = left as usize;
            self.host.spend((dice + 1) * (100 + dice * here.words() / 8))?;
            showing.insert(
                left,
                if takes_all { vec![here.pow(dice)] } else { binomial(dice, here, &Natural::ONE) },
            );
        }
        self.each_state(|mover, row, spread| {
            let left = row[column].offset;
            for (shown, ways) in (if takes_all { left } else { 0 }..).zip(&showing[&left]) {
                let fall = Fall { number: shown as usize, values: &[Term::known(shown)], ways };
                mover.follow(row, spread, fall, &[(column, left - shown)]);
            }
        })?;
        self.end_finished_piles();
        Ok(())
    }

    /// Each leaf stands for how many of the dice that are left show its class, and so goes down by one.
    pub fn die(&mut self, source: SourceId, classes: &[(Term, Natural)]) -> Found<()> {
        let dice = self.dice(source)?;
        let column = dice.column;
        let unread = classes.iter().fold(dice.rest[1].clone(), |rest, (_, ways)| rest - ways);
        let values = |shown: usize| {
            Vec::from_iter(
                classes
                    .iter()
                    .enumerate()
                    .map(|(class, (leaf, _))| leaf.shifted((class == shown).into())),
            )
        };
        let ways = classes.iter().map(|class| &class.1).chain([&unread]).enumerate();
        let falls = Vec::from_iter(
            ways.filter(|(_, ways)| !ways.is_zero()).map(|(at, ways)| (values(at), ways)),
        );
        let unchanged = values(classes.len());
        self.host.spend(10 * classes.len() * classes.len())?;
        self.each_state(|mover, row, spread| match row[column].offset {
            0 => mover.follow(
                row,
                spread,
                Fall { number: classes.len() + 1, values: &unchanged, ways: &Natural::ONE },
                &[],
            ),
            left => falls.iter().enumerate().for_each(|(number, (values, ways))| {
                mover.follow(row, spread, Fall { number, values, ways }, &[(column, left - 1)]);
            }),
        })
    }

    pub fn last_die(&mut self, source: SourceId, classes: usize) -> Found<()> {
        self.dice(source)?.is_finished = true;
        let values = vec![Term::ZERO; classes];
        self.each_state(|mover, row, spread| {
            mover.follow(
                row,
                spread,
                Fall { number: 0, values: &values, ways: &Natural::ONE },
                &[],
            );
        })?;
        self.end_finished_piles();
        Ok(())
    }

    /// The place among the piles of a deck, which is begun if need be.
    fn deck(&mut self, deck: usize) -> usize {
        let begun = self.mover.piles.decks.iter().position(|own| own.deck == deck);
        begun.unwrap_or_else(|| {
            let mut stocks = Rows::default();
            stocks.insert(&[]);
            let whole = stocks.insert(&self.mover.piles.whole_decks[deck]);
            let column = self.open(whole as Word);
            let decks = &mut self.mover.piles.decks;
            decks.push(Deck {
                deck,
                column,
                stocks,
                hands: Vec::new(),
                is_level: false,
                is_finished: false,
            });
            decks.len() - 1
        })
    }

    /// How many cards are left in the deck at `place`, before any hand is dealt.
    fn cards_left(&self, place: usize) -> usize {
        let deck = &self.mover.piles.decks[place];
        let stock = self.column(deck.column).first().map_or(0, |stock| stock.offset as usize);
        deck.stocks.get(stock).iter().sum::<Word>() as usize
    }

    pub fn card(&mut self, deck: usize, circuit: &Circuit, later: &[Event]) -> Found<()> {
        let place = self.deck(deck);
        self.mover.all_ways *= self.cards_left(place);
        let is_last = !later.iter().any(|event| match event.action {
            Action::Card(own) => own == deck,
            Action::Cards(hand, _) => deck_of(circuit, hand).is_some_and(|(own, _)| own == deck),
            _ => false,
        });
        let (column, faces) = (self.mover.piles.decks[place].column, &circuit.decks[deck].faces);
        self.host.spend(self.column(column).len() * faces.len() * faces.len() * 2)?;
        self.each_state(|mover, row, spread| {
            let mut stock =
                mover.piles.decks[place].stocks.get(row[column].offset as usize).to_vec();
            for (number, &face) in faces.iter().enumerate() {
                let copies = stock[number];
                if copies > 0 {
                    stock[number] -= 1;
                    let rest =
                        if is_last { 0 } else { mover.piles.decks[place].stocks.insert(&stock) };
                    stock[number] += 1;
                    let fall = Fall {
                        number,
                        values: &[Term::known(face)],
                        ways: &(copies as usize).into(),
                    };
                    mover.follow(row, spread, fall, &[(column, rest as Word)]);
                }
            }
        })?;
        let own = &mut self.mover.piles.decks[place];
        own.is_finished = is_last;
        if own.stocks.size() > crate::limits::CIRCUIT_WORDS {
            return Err(GiveUp::TooLarge);
        }
        self.end_finished_piles();
        Ok(())
    }

    /// `events` begin with this one.
    pub fn cards(
        &mut self,
        hand: SourceId,
        faces: &[usize],
        circuit: &Circuit,
        events: &[Event],
    ) -> Found<()> {
        let (deck, _) = deck_of(circuit, hand).ok_or(GiveUp::CannotFollow)?;
        let place = self.deck(deck);
        let own_events = events.iter().filter_map(|event| match &event.action {
            Action::Cards(hand, faces) => {
                deck_of(circuit, *hand).filter(|it| it.0 == deck).map(|it| (*hand, it.1, faces))
            }
            _ => None,
        });
        let own_events = Vec::from_iter(own_events);
        let sharers = own_events.iter().take_while(|event| **event.2 == *faces).count();
        if self.mover.piles.decks[place].hands.is_empty() {
            let (cards, sizes) =
                (self.cards_left(place), own_events[..sharers].iter().map(|it| it.1));
            self.mover.all_ways *= self.mover.piles.choices.of_hands(cards, sizes);
            let hands = own_events[..sharers]
                .iter()
                .map(|&(hand, size, _)| (hand, self.open(size as Word)));
            self.mover.piles.decks[place].hands = hands.collect();
        }
        let own = &mut self.mover.piles.decks[place];
        (own.is_level, own.is_finished) = (sharers == 1, own_events.len() == 1);
        let (column, is_level) = (own.column, own.is_level);
        // The hands that have had their share of these faces, this one last.
        let served =
            Vec::from_iter(own.hands[..=own.hands.len() - sharers].iter().map(|hand| hand.1));
        let lacking = served[served.len() - 1];
        let mut stock_after = FxHashMap::<(usize, Word), Word>::default();
        self.each_state(|mover, row, spread| {
            let number = row[column].offset as usize;
            let stock = mover.piles.decks[place].stocks.get(number).to_vec();
            let here: Word = faces.iter().filter_map(|&face| stock.get(face)).sum();
            let later = stock.iter().sum::<Word>() - here;
            let fewest = served.iter().map(|&hand| row[hand].offset).sum::<Word>() - later;
            let most = here.min(row[lacking].offset);
            let choices = mover.piles.choices.of(here as usize, most as usize);
            for taken in fewest.max(0)..=most {
                let left_here = if is_level { 0 } else { here - taken };
                let rest = *stock_after.entry((number, left_here)).or_insert_with(|| {
                    let mut rest = stock.clone();
                    for (at, &face) in faces.iter().enumerate().filter(|_| !stock.is_empty()) {
                        rest[face] = if at == 0 { left_here } else { 0 };
                    }
                    mover.piles.decks[place].stocks.insert(&rest) as Word
                });
                let fall = Fall {
                    number: taken as usize,
                    values: &[Term::known(taken)],
                    ways: &choices[taken as usize],
                };
                mover.follow(
                    row,
                    spread,
                    fall,
                    &[(column, rest), (lacking, row[lacking].offset - taken)],
                );
            }
        })?;
        self.end_finished_piles();
        Ok(())
    }
}

/// The deck of a hand, and its size.
fn deck_of(circuit: &Circuit, hand: SourceId) -> Option<(usize, usize)> {
    if let Source::Hand { deck, cards } = circuit.sources[hand] {
        Some((deck, cards))
    } else {
        None
    }
}

//! Decisions, as each kind of player settles them.

use enfilade_compiler::program::DecisionPart;
use enfilade_stdlib::dice::Generator;
use enfilade_stdlib::{Fallible, Range, UnitPart, Word, how_many};

use super::moves::{Move, misfit};
use super::{Battle, Pause};
use crate::code::Site;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Player {
    Human,
    /// It takes what `prefer` scores highest.
    Builtin,
    Random,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    pub side: usize,
    pub text: String,
    pub options: Vec<String>,
    /// How many options must be taken.
    pub fewest: usize,
    pub most: usize,
    /// What the built-in player would take.
    pub advice: Vec<usize>,
    /// The pieces that it is about, by their places in the scene.
    pub about: Vec<usize>,
}

#[derive(Clone, Copy)]
pub struct Offer {
    side: usize,
    options: usize,
    fewest: usize,
    most: usize,
}

impl Offer {
    fn has_one_answer(&self) -> bool {
        self.most == 0 || (self.fewest, self.options) == (1, 1)
    }

    fn objection(&self, chosen: &[usize]) -> Option<String> {
        let Self { options, fewest, most, .. } = *self;
        let mut sorted = chosen.to_vec();
        sorted.sort_unstable();
        if sorted.last().is_some_and(|&last| last >= options) {
            Some(format!("The options are numbered 1 to {options}."))
        } else if let Some(pair) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(format!("Option {} is given twice.", pair[0] + 1))
        } else if !(fewest..=most).contains(&chosen.len()) {
            Some(if fewest == most {
                format!("Choose {most} of them.")
            } else {
                format!("Choose from {fewest} to {most} of them.")
            })
        } else {
            None
        }
    }

    fn at_random(&self, whims: &mut Generator) -> Vec<usize> {
        let count = match (self.fewest, self.most) {
            // Taking none is one more option, and no likelier than the others.
            (0, 1) => usize::from(whims.below(self.options + 1) > 0),
            (fewest, most) => fewest + whims.below(most - fewest + 1),
        };
        let mut left: Vec<usize> = (0..self.options).collect();
        (0..count).map(|_| left.swap_remove(whims.below(left.len()))).collect()
    }
}

impl Battle<'_> {
    fn part(&self, site: &Site, part: DecisionPart) -> Word {
        site.operands.get(part as usize).map_or(0, |&slot| self.roller.machine.get(slot))
    }

    fn items(&self, site: &Site, part: DecisionPart) -> &[Word] {
        self.roller.context.heap.get(self.part(site, part))
    }

    fn advice(&self, site: &Site) -> Vec<usize> {
        self.items(site, DecisionPart::Advice).iter().map(|&place| place as usize - 1).collect()
    }

    pub(super) fn decide(&mut self, site: &Site) -> Fallible<Option<Pause>> {
        let (side, options) = (
            self.part(site, DecisionPart::Side) as usize,
            self.items(site, DecisionPart::Options).len(),
        );
        let (fewest, most) = how_many(
            Range::load(&self.roller.context.heap, self.part(site, DecisionPart::HowMany)),
            options,
        )?;
        let offer = Offer { side, options, fewest, most };
        self.roller.steps -= 50;
        if offer.has_one_answer() {
            self.roller.machine.resume(site, self.part(site, DecisionPart::Advice));
            return Ok(None);
        }
        let can_ask = site.operands.len() > DecisionPart::Question as usize;
        let chosen = match self.players.get(side) {
            Some(Player::Random) => offer.at_random(&mut self.record.whims),
            Some(Player::Human) if can_ask && self.record.is_spent() => {
                self.offer = Some(offer);
                return Ok(Some(Pause::Question(self.question(site, offer))));
            }
            _ => self.advice(site),
        };
        if self.record.is_spent() {
            self.record.moves.push(Move::Choice { side, options, chosen, by_hand: false });
        }
        let places: Vec<Word> = match self.record.play()? {
            (_, Move::Choice { side: by, options: among, chosen, .. })
                if (*by, *among) == (side, options) && offer.objection(chosen).is_none() =>
            {
                chosen.iter().map(|&place| place as Word + 1).collect()
            }
            (place, _) => return Err(misfit(place)),
        };
        self.offer = None;
        self.roller.machine.resume(site, self.roller.context.heap.list(&places)?);
        Ok(None)
    }

    fn question(&self, site: &Site, Offer { side, fewest, most, .. }: Offer) -> Question {
        let heap = &self.roller.context.heap;
        let about = self.items(site, DecisionPart::About).iter();
        Question {
            side,
            text: heap.text(self.part(site, DecisionPart::Question)),
            options: self
                .items(site, DecisionPart::Labels)
                .iter()
                .map(|&label| heap.text(label))
                .collect(),
            fewest,
            most,
            advice: self.advice(site),
            about: about.map(|&unit| UnitPart::Number.of(heap, unit) as usize - 1).collect(),
        }
    }

    /// Answers [`Pause::Question`] with places among its options, from zero. `Err` says what is
    /// wrong.
    pub fn choose(&mut self, places: &[usize]) -> Result<(), String> {
        let offer = self.offer.ok_or("There is nothing to choose now.")?;
        offer.objection(places).map_or(Ok(()), Err)?;
        let Offer { side, options, .. } = offer;
        self.record.moves.push(Move::Choice {
            side,
            options,
            chosen: places.to_vec(),
            by_hand: true,
        });
        self.offer = None;
        Ok(())
    }
}

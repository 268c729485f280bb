//! Decisions, as data.

use std::fmt;

use enfilade_compiler::flow::Flag;
use enfilade_compiler::program::{DecisionPart, DeclaredDecision};
use enfilade_values::{Fallible, RuntimeError, UnitPart, Word};

use super::driver::{Driver, count_move};
use super::option_value::{OptionValue, read_options};
use super::{Battle, Status};
use crate::TracedError;
use crate::asking::Parts;
use crate::code::{Site, Task};

/// Who must choose, and how many of how many options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Offer {
    /// The side that chooses, by its place among the rules' sides.
    pub side: usize,
    /// How many options there are.
    pub options: usize,
    /// The fewest options that may be taken.
    pub fewest: usize,
    /// The most options that may be taken.
    pub most: usize,
    /// Whether a point on the table may be given in place of an option, for the rules to make one of.
    pub takes_a_point: bool,
}

/// A choice that a side must make, with the meaning of each option.
#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    /// The name that the rules declare it by.
    pub name: String,
    pub offer: Offer,
    /// The units among its inputs, by their places in the scene. The first is the one that it is about.
    pub units: Vec<usize>,
    /// What a person is asked. It is empty in a playtest, as the labels are.
    pub question: String,
    pub options: Vec<DecisionOption>,
    /// The places of the options that `prefer` scores highest.
    pub advice: Vec<usize>,
    /// The places of all the options that `prefer` wants, best first. It is empty in a playtest.
    pub ranking: Vec<usize>,
}

impl Decision {
    /// The unit that the option at this `place` picks or is aimed at.
    pub fn unit_of(&self, place: usize) -> Option<usize> {
        let value = &self.options.get(place)?.value;
        value.unit().or_else(|| value.unit_besides(self.units.get(..1)?))
    }
}

/// One of the things that a decision offers.
#[derive(Clone, Debug, PartialEq)]
pub struct DecisionOption {
    /// The option in words for a person.
    pub label: String,
    pub value: OptionValue,
}

/// Why a battle did not take an answer. The battle is left as it was.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WrongAnswer {
    /// The battle is waiting for something else, or for nothing.
    NotAsked,
    /// A place is not among so many `options`.
    NoSuchOption { options: usize },
    /// The option at this `place` is given twice.
    Repeated { place: usize },
    /// Too few options are taken, or too many.
    HowMany { fewest: usize, most: usize },
    /// A point is given to a decision that has no `anywhere` line.
    OnlyListed,
    /// The rules make no option of the point.
    PointRefused,
    /// The rules met a fault, with this message, in making an option of the point.
    PointFault(String),
    /// So many faces are `wanted`, and so many were `given`.
    HowManyFaces { wanted: usize, given: usize },
    /// The die has no such face, for this reason.
    NoSuchFace(String),
}

impl fmt::Display for WrongAnswer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotAsked => write!(f, "That is not what is being asked."),
            Self::NoSuchOption { options } => write!(f, "The options are numbered 1 to {options}."),
            Self::Repeated { place } => write!(f, "Option {} is given twice.", place + 1),
            Self::HowMany { fewest, most } if fewest == most => write!(f, "Choose {most} of them."),
            Self::HowMany { fewest, most } => write!(f, "Choose from {fewest} to {most} of them."),
            Self::OnlyListed => write!(f, "Only one of the listed options can be taken here."),
            Self::PointRefused => write!(f, "The rules do not allow that point."),
            Self::PointFault(fault) => write!(f, "The rules cannot judge that point. {fault}."),
            Self::HowManyFaces { wanted: 1, given } => {
                write!(f, "This needs 1 face, and that is {given}.")
            }
            Self::HowManyFaces { wanted, given } => {
                write!(f, "This needs {wanted} faces, and that is {given}.")
            }
            Self::NoSuchFace(reason) => write!(f, "{reason}."),
        }
    }
}

impl std::error::Error for WrongAnswer {}

impl Offer {
    fn of(parts: &Parts) -> Fallible<Self> {
        let (fewest, most) = parts.how_many()?;
        let side = parts.word(DecisionPart::Side) as usize;
        let options = parts.items(DecisionPart::Options).len();
        let takes_a_point = parts.word(DecisionPart::TakesAPoint) != 0;
        Ok(Self { side, options, fewest, most, takes_a_point })
    }

    /// Whether the options at these `places`, from zero, may be taken.
    pub fn check(&self, places: &[usize]) -> Result<(), WrongAnswer> {
        let Self { options, fewest, most, .. } = *self;
        if places.iter().any(|&place| place >= options) {
            return Err(WrongAnswer::NoSuchOption { options });
        }
        if places.len() > 1 {
            let mut sorted = places.to_vec();
            sorted.sort_unstable();
            if let Some(pair) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
                return Err(WrongAnswer::Repeated { place: pair[0] });
            }
        }
        let is_allowed = (fewest..=most).contains(&places.len());
        is_allowed.then_some(()).ok_or(WrongAnswer::HowMany { fewest, most })
    }
}

impl Driver<'_> {
    pub fn decide(&mut self, site: &Site) -> Fallible<Status> {
        let Self { roller, books } = self;
        let chosen = if let Some(places) = books.answers.last() {
            books.moves = count_move(books.moves, places)?;
            let places: Vec<Word> = places.iter().map(|&place| place as Word + 1).collect();
            roller.context.heap.list(&places)?
        } else {
            roller.steps -= 50;
            let parts = Parts { site, machine: &roller.machine, heap: &roller.context.heap };
            match Offer::of(&parts)? {
                offer if !offer.takes_a_point && !parts.is_a_choice() => {
                    roller.context.heap.list(&[1][..offer.most.min(1)])?
                }
                offer => return Ok(Status::Decision(offer)),
            }
        };
        books.answers.clear();
        let parts = Parts { site, machine: &roller.machine, heap: &roller.context.heap };
        let subject = parts.items(DecisionPart::About).first().copied();
        roller.machine.resume(site, chosen);
        *self.subject() = subject.unwrap_or(0);
        Ok(Status::Running)
    }
}

impl Battle {
    fn parts(&self) -> Option<(Offer, Parts<'_>)> {
        let Status::Decision(offer) = self.status() else { return None };
        let site = self.game.code.site_at(self.run.machine.next)?;
        Some((offer, Parts { site, machine: &self.run.machine, heap: &self.run.heap }))
    }

    /// The places of the options that `prefer` scores highest, if a decision is waiting.
    pub fn advice(&self) -> Option<Vec<usize>> {
        self.parts().map(|(_, parts)| parts.places(DecisionPart::Advice))
    }

    /// The error for a player that can only follow the script, if the decision that is waiting is a real choice
    /// and has no `prefer`.
    pub fn lack_of_script(&self) -> Option<TracedError> {
        let (_, parts) = self.parts()?;
        let Task::Decide { declaration, .. } = parts.site.task else { return None };
        let DeclaredDecision { name, has_script, .. } = &self.game.decisions()[declaration];
        (!has_script && parts.is_a_choice()).then(|| {
            let message = format!("The script cannot make the decision `{name}`, which has no `prefer`");
            let help = "Give it a `prefer` line, or give this side to the player `builtin`, which needs none.";
            TracedError::new(RuntimeError::new("no-script", message).help(help)).at(&self.run.machine)
        })
    }

    /// The decision that is waiting, if one is.
    pub fn decision(&self) -> Option<Decision> {
        let (offer, parts) = self.parts()?;
        let Task::Decide { declaration, option, .. } = &parts.site.task else { return None };
        let program = &self.game.code.program;
        let heap = parts.heap;
        let values = read_options(program, heap, option, parts.items(DecisionPart::Options));
        let mut labels = parts.items(DecisionPart::Labels).iter().map(|&label| heap.text(label));
        let labelled = |value| DecisionOption { label: labels.next().unwrap_or_default(), value };
        let units = parts.items(DecisionPart::About).iter();
        Some(Decision {
            name: program.decisions[*declaration].name.clone(),
            offer,
            units: units.map(|&unit| UnitPart::Number.of(heap, unit) as usize - 1).collect(),
            question: parts.get(DecisionPart::Question).map(|it| heap.text(it)).unwrap_or_default(),
            options: values.into_iter().map(labelled).collect(),
            advice: parts.places(DecisionPart::Advice),
            ranking: parts.places(DecisionPart::Ranking),
        })
    }

    /// Whether the decisions go without their advice, questions and labels from now on, as they can
    /// where the answers are known. The assumptions that only those would have used are then not noted.
    pub fn skip_advice(&mut self, skips: bool) {
        self.run.machine.slots[Flag::SkipsAdvice.global(&self.game.code.program)] = skips.into();
    }

    /// Answers the decision that is waiting, with places among its options, from zero.
    pub fn choose(&mut self, places: Vec<usize>) -> Result<(), WrongAnswer> {
        let Status::Decision(offer) = self.status() else { return Err(WrongAnswer::NotAsked) };
        offer.check(&places)?;
        self.books.answers.push(places);
        self.books.status = Status::Running;
        Ok(())
    }
}

//! Places on the real ground, in yards east and north; and what is noted as a game is fitted to it.

use enfilade_grammar::join_words;
use indexmap::IndexMap;

/// A point or a step, in yards.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Yards(pub f64, pub f64);

impl Yards {
    /// A step of one yard, so many degrees clockwise from north.
    pub fn heading(degrees: f64) -> Self {
        let (east, north) = libm::sincos(degrees.to_radians());
        Self(east, north)
    }

    pub fn plus(self, step: Self, times: f64) -> Self {
        Self(self.0 + step.0 * times, self.1 + step.1 * times)
    }

    pub fn distance(self, other: Self) -> f64 {
        libm::hypot(other.0 - self.0, other.1 - self.1)
    }

    /// Of some points with their weights, which must not all be zero.
    pub fn mean(weighed: impl Iterator<Item = (Self, f64)>) -> Self {
        let (sum, all) = weighed.fold((Self::default(), 0.0), |(sum, all), (at, weight)| {
            (sum.plus(at, weight), all + weight)
        });
        Self::default().plus(sum, 1.0 / all)
    }

    /// The nearest point on a map of this `size`.
    pub fn within(self, size: Self) -> Self {
        Self(self.0.clamp(0.0, size.0), self.1.clamp(0.0, size.1))
    }

    pub fn is_inside(self, corners: &[Self]) -> bool {
        let sides = corners.iter().zip(corners.iter().cycle().skip(1));
        let is_crossed = |(a, b): &(&Self, &Self)| {
            (a.1 > self.1) != (b.1 > self.1)
                && self.0 < a.0 + (self.1 - a.1) / (b.1 - a.1) * (b.0 - a.0)
        };
        sides.filter(is_crossed).count() % 2 == 1
    }

    pub fn written(self) -> String {
        format!("({}yd, {}yd)", decimal(self.0), decimal(self.1))
    }
}

/// Fine enough that units which touch are not rounded into one another.
pub fn decimal(number: f64) -> String {
    ((number * 1e4).round() / 1e4 + 0.0).to_string()
}

/// What a game could not take as it was. Each is a sentence.
#[derive(Default)]
pub struct Notes {
    pub left_out: Vec<String>,
    pub guessed: Vec<String>,
}

/// Things that have been left out, by the reason.
#[derive(Default)]
pub struct Omissions(IndexMap<String, Vec<String>>);

impl Omissions {
    pub fn add(&mut self, thing: &str, reason: &str) {
        let things = self.0.entry(reason.to_owned()).or_default();
        if !things.iter().any(|other| other == thing) {
            things.push(thing.to_owned());
        }
    }

    pub fn note_in(self, notes: &mut Notes) {
        const NAMED: usize = 8;
        notes.left_out.extend(self.0.into_iter().map(|(reason, mut things)| {
            if things.len() > NAMED {
                let others = things.split_off(NAMED - 1).len();
                things.push(format!("{others} more"));
            }
            let things = join_words(things, "and");
            let mut letters = things.chars();
            let first = letters.next().into_iter().flat_map(char::to_uppercase);
            format!("{}: {reason}.", String::from_iter(first.chain(letters)))
        }));
    }
}

//! The position that a search begins from: all that its side knows, and a guess at the rest.
//!
//! The others' secrets are taken to have their defaults. That is a poor guess at orders which they have only just
//! written, so where it can, the player goes through the turn again and writes their orders itself.

use enfilade_runtime::battle::imagined::{Asked, Imagined};
use enfilade_runtime::battle::{Battle, Status};

use crate::habits::Scored;
use crate::study::Study;

/// A battle that waits for a decision, or that will once some more choices have been made.
pub struct Moment<'a> {
    /// It is left as it was. If there are `choices`, it must be between turns.
    pub battle: &'a mut Battle,
    /// Those that have been made since, with no roll among them: the side of each, and the places that it took.
    pub choices: &'a [(usize, &'a [usize])],
}

/// Goes on to the next decision, if nothing else comes first.
fn next_decision(imagined: &mut Imagined) -> Option<Asked> {
    if !matches!(imagined.status(), Status::Decision(_)) {
        imagined.advance().ok()?;
    }
    imagined.asked()
}

impl Study {
    /// Brings `imagined` to the decision, as the side that makes it supposes things to be.
    pub(crate) fn suppose(
        &self,
        imagined: &mut Imagined,
        choices: &[(usize, &[usize])],
    ) -> Option<Asked> {
        let start = (!choices.is_empty()).then(|| imagined.bookmark());
        for (_, places) in choices {
            next_decision(imagined)?;
            imagined.choose(places.to_vec()).ok()?;
        }
        let asked = next_decision(imagined)?;
        imagined.forget_secrets(asked.offer.side).ok()?;
        let has_others = choices.iter().any(|(side, _)| *side != asked.offer.side);
        let Some(start) = start.filter(|_| has_others) else { return Some(asked) };
        let (plain, known) = (imagined.bookmark(), imagined.fingerprint());
        imagined.go_back(&start);
        let guessed = self.retrace(imagined, choices, &asked).map(|()| imagined.bookmark());
        // The guess stands only if it comes to all that the side can see.
        let agrees = guessed.is_some()
            && imagined.forget_secrets(asked.offer.side).is_ok()
            && imagined.fingerprint() == known;
        imagined.go_back(guessed.as_ref().filter(|_| agrees).unwrap_or(&plain));
        Some(asked)
    }

    /// Makes the side's own choices again, and the others' by habit.
    fn retrace(
        &self,
        imagined: &mut Imagined,
        choices: &[(usize, &[usize])],
        wanted: &Asked,
    ) -> Option<()> {
        let side = wanted.offer.side;
        imagined.forget_secrets(side).ok()?;
        imagined.take_luck(0);
        let mut own = choices.iter().filter(|(chooser, _)| *chooser == side);
        let (mut board, mut scored) = (self.lessons.board(&self.survey), Scored::default());
        for _ in 0..self.size.line(imagined).patience {
            let asked = next_decision(imagined)?;
            let places = match (asked.offer.side == side).then(|| own.next()) {
                None => self.lessons.habit(&mut board, imagined, &asked, &mut scored),
                Some(Some((_, places))) => places.to_vec(),
                Some(None) => return (asked == *wanted).then_some(()),
            };
            imagined.choose(places).ok()?;
        }
        None
    }
}

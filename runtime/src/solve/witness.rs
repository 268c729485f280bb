//! Finds dice that reach a fault, so that a person can roll it again and watch.
//!
//! Merged states remember no rolls. So a few simple rolls are tried first, and if the fault is too
//! rare for those, the dice are chosen one at a time, with the engine asked after each whether the
//! fault can still be reached.

use enfilade_grammar::Tip;
use enfilade_values::dice::Generator;
use enfilade_values::{Fallible, Heap, Word};

use crate::dice::{ChosenFaces, Dice, Throw};
use crate::exact::{FaultSearch, Halt};
use crate::roll::Roller;
use crate::{Code, TracedError};

const RANDOM_TRIES: u64 = 300;
const SEARCH_TRIES: usize = 5_000;
const STEPS_FOR_EACH_TRY: u64 = 100_000;
const DICE_SHOWN: usize = 500;

/// Always the lowest face, or always the highest.
struct Loaded(bool);

impl Dice for Loaded {
    fn roll(
        &mut self,
        heap: &mut Heap,
        throw: Throw,
        count: usize,
        mut take: impl FnMut(Word),
    ) -> Fallible<()> {
        let faces = enfilade_values::dice::Die::load(heap, throw.die).faces;
        (0..count).for_each(|_| take(faces[if self.0 { faces.len() - 1 } else { 0 }]));
        Ok(())
    }
}

/// Rolls `dice`, and gives the fault with the faces that led to it, if it is one of this `kind`.
fn attempt(code: &Code, kind: &str, dice: &mut impl Dice) -> Option<(TracedError, Vec<String>)> {
    let mut roller = Roller::tracing(code);
    roller.step_limit = STEPS_FOR_EACH_TRY;
    let error = roller.run(dice).err().filter(|error| error.cause.code == kind)?;
    Some((error, roller.trace?.faces().filter(|faces| faces.len() <= DICE_SHOWN)?))
}

fn shown((error, faces): (TracedError, Vec<String>)) -> TracedError {
    if faces.is_empty() { error } else { error.again(Tip::RollFaces(faces)) }
}

/// Whether reaching this fault takes so long that it is not worth doing again.
fn is_slow(error: &TracedError) -> bool {
    ["endless-loop", "odds-too-large", "open-ended"].contains(&error.cause.code)
}

/// `error`, which rolling `dice` led to, with the faces that were rolled.
pub(crate) fn with_dice(error: TracedError, code: &Code, dice: &mut impl Dice) -> TracedError {
    let again = (!is_slow(&error)).then(|| attempt(code, error.cause.code, dice));
    again.flatten().map_or(error, shown)
}

pub fn find(code: &Code, error: TracedError) -> TracedError {
    if is_slow(&error) {
        return error;
    }
    let kind = error.cause.code;
    // Each try would solve every `chance` afresh.
    let asks_for_odds =
        code.sites.iter().any(|site| matches!(site.task, crate::code::Task::Odds { .. }));
    let tries = if asks_for_odds { 3 } else { RANDOM_TRIES };
    let loaded =
        [false, true].into_iter().filter_map(|high| attempt(code, kind, &mut Loaded(high)));
    let random = (0..tries).filter_map(|run| attempt(code, kind, &mut Generator::new(0, run)));
    let shortest = loaded.chain(random).take(4).min_by_key(|(_, faces)| faces.len());
    shortest.or_else(|| search(code, kind)).map_or(error, shown)
}

fn search(code: &Code, kind: &str) -> Option<(TracedError, Vec<String>)> {
    let mut solver = FaultSearch::new(code);
    let mut roller = Roller::new(code);
    roller.step_limit = STEPS_FOR_EACH_TRY;
    let mut pending = vec![Vec::new()];
    for _ in 0..SEARCH_TRIES {
        let places = pending.pop()?;
        let mut script = ChosenFaces::new(&places);
        let outcome = roller.run(&mut script);
        let Some(faces) = script.wanted else {
            if outcome.is_err_and(|error| error.cause.code == kind) {
                return attempt(code, kind, &mut ChosenFaces::new(&places));
            }
            continue;
        };
        match solver.halt_after(ChosenFaces::new(&places)) {
            Some(Halt::Fault(_) | Halt::ScriptEnded) if places.len() < DICE_SHOWN => {
                pending.extend(
                    (0..faces.min(SEARCH_TRIES)).map(|place| [&places[..], &[place]].concat()),
                );
            }
            Some(Halt::TooLarge) => return None,
            _ => {}
        }
    }
    None
}

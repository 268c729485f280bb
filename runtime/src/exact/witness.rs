//! Finds dice that reach a fault, so that a person can roll it again and watch.
//!
//! Merged states remember no rolls. So a few simple rolls are tried first, and if the fault is too
//! rare for those, the dice are chosen one at a time, with the engine asked after each whether the
//! fault can still be reached.

use enfilade_stdlib::dice::Generator;
use enfilade_stdlib::{Fallible, Heap, Word};

use super::{Halt, Solver};
use crate::context::Context;
use crate::dice::{Dice, Script, Throw};
use crate::roll::Roller;
use crate::{Code, Trouble, limits};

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
        let faces = enfilade_stdlib::dice::Die::load(heap, throw.die).faces;
        (0..count).for_each(|_| take(faces[if self.0 { faces.len() - 1 } else { 0 }]));
        Ok(())
    }
}

/// Rolls `dice`, and gives the fault with the faces that led to it, if it is one of this `kind`.
fn attempt(code: &Code, kind: &str, dice: &mut impl Dice) -> Option<(Trouble, Vec<String>)> {
    let mut roller = Roller::tracing(code);
    roller.step_limit = STEPS_FOR_EACH_TRY;
    let trouble = roller.run(dice).err().filter(|trouble| trouble.fault.code == kind)?;
    Some((trouble, roller.trace?.faces().filter(|faces| faces.len() <= DICE_SHOWN)?))
}

fn shown((trouble, faces): (Trouble, Vec<String>)) -> Trouble {
    if faces.is_empty() {
        trouble
    } else {
        trouble.again(format!(
            "These dice lead here, as `roll` will show: `--dice {}`",
            faces.join(",")
        ))
    }
}

/// Whether reaching this fault takes so long that it is not worth doing again.
fn is_slow(trouble: &Trouble) -> bool {
    ["endless-loop", "odds-too-large", "open-ended"].contains(&trouble.fault.code)
}

/// `trouble`, which rolling `dice` led to, with the faces that were rolled.
pub(crate) fn with_dice(trouble: Trouble, code: &Code, dice: &mut impl Dice) -> Trouble {
    let again = (!is_slow(&trouble)).then(|| attempt(code, trouble.fault.code, dice));
    again.flatten().map_or(trouble, shown)
}

pub(super) fn find(code: &Code, trouble: Trouble) -> Trouble {
    if is_slow(&trouble) {
        return trouble;
    }
    let kind = trouble.fault.code;
    // Each try would solve every `chance` afresh.
    let asks_for_odds =
        code.sites.iter().any(|site| matches!(site.task, crate::code::Task::Odds { .. }));
    let tries = if asks_for_odds { 3 } else { RANDOM_TRIES };
    let loaded =
        [false, true].into_iter().filter_map(|high| attempt(code, kind, &mut Loaded(high)));
    let random = (0..tries).filter_map(|run| attempt(code, kind, &mut Generator::new(0, run)));
    let shortest = loaded.chain(random).take(4).min_by_key(|(_, faces)| faces.len());
    shortest.or_else(|| search(code, kind)).map_or(trouble, shown)
}

fn search(code: &Code, kind: &str) -> Option<(Trouble, Vec<String>)> {
    let mut context = Context::new(code);
    let mut solver = Solver::<f64>::new(code);
    solver.budget.spent = limits::SOLVING_STEPS / 2;
    let mut roller = Roller::new(code);
    roller.step_limit = STEPS_FOR_EACH_TRY;
    let mut pending = vec![Vec::new()];
    for _ in 0..SEARCH_TRIES {
        let places = pending.pop()?;
        let mut script = Script::new(&places);
        let outcome = roller.run(&mut script);
        let Some(faces) = script.wanted else {
            if outcome.is_err_and(|trouble| trouble.fault.code == kind) {
                return attempt(code, kind, &mut Script::new(&places));
            }
            continue;
        };
        solver.script = Script::new(&places);
        match solver.entry(&mut context) {
            Err(Halt::Fault(_) | Halt::ScriptEnded) if places.len() < DICE_SHOWN => {
                pending.extend(
                    (0..faces.min(SEARCH_TRIES)).map(|place| [&places[..], &[place]].concat()),
                );
            }
            Err(Halt::TooLarge) => return None,
            _ => {}
        }
    }
    None
}

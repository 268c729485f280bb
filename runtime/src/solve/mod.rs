//! Exact odds, or else the fault that stops them, with dice that reach it.

mod witness;

pub use crate::exact::Meter;
pub(crate) use witness::with_dice;

use crate::exact::{self, Halt};
use crate::odds::Odds;
use crate::{Code, TracedError};

/// Why there are no odds.
#[derive(Debug)]
pub enum Unsolved {
    Fault(TracedError),
    /// Over the budget of states or steps.
    TooLarge,
}

/// Solves code that was made for [`Purpose::Solve`](enfilade_compiler::flow::Purpose::Solve).
pub fn solve(code: &Code, in_fractions: bool) -> Result<Odds, Unsolved> {
    solve_watched(code, in_fractions, &Meter::default())
}

pub fn solve_watched(code: &Code, in_fractions: bool, meter: &Meter) -> Result<Odds, Unsolved> {
    exact::odds(code, None, in_fractions, meter).map_err(|halt| match halt {
        Halt::Fault(error) if meter.withheld > 0 => Unsolved::Fault(error),
        Halt::Fault(error) => Unsolved::Fault(witness::find(code, error)),
        _ => Unsolved::TooLarge,
    })
}

/// Solves code that was made for [`Purpose::Best`](enfilade_compiler::flow::Purpose::Best), and whose result is a Bool
/// or an amount. `side` chooses so as to make its mean as high as it can, and the others as low.
pub fn solve_for_best(
    code: &Code,
    side: usize,
    in_fractions: bool,
    meter: &Meter,
) -> Result<Odds, Unsolved> {
    exact::odds(code, Some(side), in_fractions, meter).map_err(|halt| match halt {
        Halt::Fault(error) => Unsolved::Fault(error),
        _ => Unsolved::TooLarge,
    })
}

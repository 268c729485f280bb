//! Exact odds, or else the fault that stops them, with dice that reach it.

mod witness;

pub use crate::exact::{CIRCUIT_ORDERS, Meter};
pub(crate) use witness::with_dice;

use enfilade_grammar::Span;

use crate::exact::{self, Blame, Halt};
use crate::odds::Odds;
use crate::{Code, TracedError};

/// Why there are no odds.
#[derive(Debug)]
pub enum Unsolved {
    Fault(TracedError),
    /// Over the budget of states or steps.
    TooLarge(Cause),
}

/// What made a problem too large.
#[derive(Debug, Default)]
pub struct Cause {
    /// A roll, or the code that gives each of the values that vary most. If there are none, it was the results.
    pub places: Vec<Span>,
    /// How many different values those had come to together. `None` for a roll that is too large on its own.
    pub values: Option<usize>,
}

fn too_large(code: &Code, blame: Option<Blame>) -> Unsolved {
    let Some(Blame { addresses, values }) = blame else {
        return Unsolved::TooLarge(Cause::default());
    };
    // The library's own lines would mean nothing to the reader.
    let is_theirs = |span: &Span| span.file.0 >= code.program.library_files;
    let place = |address| code.origins_of(address).map(|origin| origin.span).find(is_theirs);
    let mut places = Vec::from_iter(addresses.into_iter().filter_map(place));
    places.sort_unstable();
    places.dedup();
    Unsolved::TooLarge(Cause { places, values })
}

/// Solves code that was made for [`Purpose::Solve`](enfilade_compiler::flow::Purpose::Solve).
pub fn solve(code: &Code, in_fractions: bool) -> Result<Odds, Unsolved> {
    solve_watched(code, in_fractions, &Meter::default())
}

pub fn solve_watched(code: &Code, in_fractions: bool, meter: &Meter) -> Result<Odds, Unsolved> {
    exact::odds(code, None, in_fractions, meter).map_err(|(halt, blame)| match halt {
        Halt::Fault(error) if meter.withheld > 0 => Unsolved::Fault(error),
        Halt::Fault(error) => Unsolved::Fault(witness::find(code, error)),
        _ => too_large(code, blame),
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
    exact::odds(code, Some(side), in_fractions, meter).map_err(|(halt, blame)| match halt {
        Halt::Fault(error) => Unsolved::Fault(error),
        _ => too_large(code, blame),
    })
}

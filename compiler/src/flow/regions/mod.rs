//! Finds the code whose exact odds should be worked out as a whole, and not a state at a time.
//!
//! A list of rolls has far too many values to carry from one roll to the next. A *region* is the least stretch of
//! code that holds the whole life of such a list, or of a pool that is read in several ways. Each becomes a function
//! of its own, with ordinary bytecode and also an [`Outline`], from which the runtime builds a circuit.
//!
//! Nothing here decides a result. A region that is missed, or that the runtime cannot follow, is only slower.

mod cut;
mod facts;
mod holding;
mod lifetimes;
mod lift;
mod loops;
mod outline;
mod outlining;

use std::collections::{BTreeMap, BTreeSet};

pub use outline::{Each, Exit, Extreme, Gathering, Manner, Outline, Piece, Step};

use crate::flow::Purpose;
use crate::program::{Function, FunctionId, Program};
use facts::Facts;

/// How the exact engine's code differs from the program as it was checked.
#[derive(Debug, Default)]
pub struct Regions {
    /// For a function that has regions, the one that the exact engine runs in its place.
    pub stand_ins: BTreeMap<FunctionId, FunctionId>,
    pub regions: BTreeMap<FunctionId, Region>,
    /// Of each region, and of each function that one may hand a list or a pool to, or get one from.
    pub outlines: BTreeMap<FunctionId, Outline>,
}

/// A function that is to be solved as a whole.
#[derive(Debug)]
pub struct Region {
    /// Whether anything can read the `var`s after it.
    pub keeps_globals: bool,
    /// The functions whose bytecode its outline may run.
    pub needs: BTreeSet<FunctionId>,
}

impl Regions {
    pub fn stand_in(&self, function: FunctionId) -> FunctionId {
        self.stand_ins.get(&function).copied().unwrap_or(function)
    }
}

/// The functions that have been made, which are numbered on from the program's own.
struct Added<'p> {
    program: &'p Program,
    functions: Vec<Function>,
}

impl Added<'_> {
    fn add(&mut self, function: Function) -> FunctionId {
        self.functions.push(function);
        self.program.functions.len() + self.functions.len() - 1
    }

    fn get(&self, function: FunctionId) -> &Function {
        let own = self.program.functions.get(function);
        own.unwrap_or_else(|| &self.functions[function - self.program.functions.len()])
    }
}

/// The regions of all that is solved exactly from `entries`, and the program with their functions. `None` if there
/// are none.
pub fn find(program: &Program, entries: &[(FunctionId, Purpose)]) -> Option<(Program, Regions)> {
    let mut facts = Facts::new(program, entries);
    let mut added = Added { program, functions: Vec::new() };
    let mut found = Regions::default();
    for function in facts.callees_first.clone() {
        cut::cut_regions(function, &mut facts, &mut added, &mut found);
    }
    if found.regions.is_empty() {
        return None;
    }
    outlining::outline_regions(&facts, &mut added, &mut found);
    let mut program = program.clone();
    program.functions.append(&mut added.functions);
    Some((program, found))
}

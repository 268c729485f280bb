//! Which functions use which, found in one walk for all the checks of the whole program.

use enfilade_values::Type;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::graph::{Components, components};
use crate::program::{Expr, Function, FunctionId, Kind, Variable};

/// The call graph of a checked program.
pub struct Calls {
    /// For each function, and without their parts, those of its expressions that call, solve, roll,
    /// decide, change the state or are in error.
    pub steps: Vec<Vec<Expr>>,
    /// The functions that can all call one another. A group comes after those that it calls.
    pub groups: Components,
    /// Those that have a [`Kind::Pure`] in them.
    pub promising_purity: Vec<FunctionId>,
}

impl Calls {
    pub fn new(functions: &[Function]) -> Self {
        let (mut steps, mut promising_purity) = (vec![Vec::new(); functions.len()], Vec::new());
        for (id, function) in functions.iter().enumerate() {
            for Expr { kind, ty, span, .. } in function.body.walk() {
                use Kind::{Call, Decide, Dice, Odds, Pure, Set};
                if matches!(kind, Call(_) | Odds(..) | Dice(..) | Decide | Set(Variable::Global(_)))
                    || *ty == Type::Error
                {
                    steps[id].push(Expr::new(kind.clone(), [], ty.clone(), *span));
                }
                promising_purity.extend(matches!(kind, Pure(_)).then_some(id));
            }
        }
        promising_purity.dedup();
        let groups =
            components(steps.len(), |caller| steps[caller].iter().filter_map(Expr::callee));
        Self { steps, groups, promising_purity }
    }

    /// `function`, and whatever it calls or solves.
    pub fn reach(&self, function: FunctionId) -> IndexSet<FunctionId, FxBuildHasher> {
        let mut found = IndexSet::from_iter([function]);
        let mut next = 0;
        while let Some(&function) = found.get_index(next) {
            found.extend(self.steps[function].iter().filter_map(Expr::used));
            next += 1;
        }
        found
    }
}

//! Finds the code whose results are worth keeping: it changes nothing, and takes some time.

use enfilade_stdlib::Op;
use rustc_hash::FxHashMap;

use super::Flag;
use crate::graph::components;
use crate::program::{Expr, FunctionId, Kind, LocalId, Note, Program, Variable};

/// Looking a result up takes about as long as one measurement. These are in measurements.
const LOOP_COST: usize = 4;
const WORTH_KEEPING: usize = 4;

/// The most words that a result may depend on.
const OPERANDS: usize = 32;

/// What some code does, with all that it calls.
#[derive(Clone, Default)]
struct Conduct {
    /// It rolls, decides, changes the state, or looks at a pool, whose faces may not be settled.
    acts: bool,
    rolls: bool,
    /// It logs, or adds up modifiers, which an account of a battle shows.
    is_heard: bool,
    cost: usize,
    /// The globals that it touches, in order; or more than [`OPERANDS`] of them.
    globals: Vec<usize>,
}

/// Which functions of a program change nothing, and what state each of them reads.
pub struct Purity<'p> {
    program: &'p Program,
    functions: FxHashMap<FunctionId, Conduct>,
}

/// All that a result depends on.
pub struct Dependencies {
    pub globals: Vec<usize>,
    pub locals: Vec<LocalId>,
}

impl<'p> Purity<'p> {
    pub fn new(program: &'p Program, entries: impl Iterator<Item = FunctionId>) -> Self {
        let mut found: indexmap::IndexSet<_, rustc_hash::FxBuildHasher> = entries.collect();
        let mut callees: Vec<Vec<usize>> = Vec::new();
        while let Some(&function) = found.get_index(callees.len()) {
            let all = program.functions[function].body.walk().filter_map(Expr::used);
            callees.push(all.map(|callee| found.insert_full(callee).0).collect());
        }
        let mut purity = Self { program, functions: FxHashMap::default() };
        for group in components(callees.len(), |caller| callees[caller].iter().copied()).iter() {
            let bodies = group.iter().flat_map(|&at| program.functions[found[at]].body.walk());
            let mut conduct = purity.conduct(bodies);
            // A rule that calls itself too deeply must fail, whatever has been worked out before.
            conduct.acts |= group.len() > 1 || callees[group[0]].contains(&group[0]);
            purity.functions.extend(group.iter().map(|&at| (found[at], conduct.clone())));
        }
        purity
    }

    fn conduct<'e>(&self, parts: impl Iterator<Item = &'e Expr>) -> Conduct {
        let mut conduct = Conduct::default();
        for part in parts {
            conduct.acts |= part.ty.mentions(&|ty| ty.is_pool());
            conduct.rolls |= matches!(part.kind, Kind::Dice(..));
            if let Some(callee) = part.used().and_then(|callee| self.functions.get(&callee)) {
                // Whatever is done inside `chance` is undone.
                conduct.acts |= callee.acts && part.callee().is_some();
                conduct.rolls |= callee.rolls && part.callee().is_some();
                conduct.is_heard |= callee.is_heard && part.callee().is_some();
                // A rule whose own results are kept costs only as much as looking one up.
                let is_kept = part.used().is_some_and(|it| self.of_function(it).is_some());
                conduct.cost = conduct.cost.saturating_add(if is_kept { 1 } else { callee.cost });
                conduct.globals.extend(&callee.globals);
            }
            match &part.kind {
                Kind::Get(Variable::Global(global)) => conduct.globals.push(*global),
                Kind::Set(Variable::Global(global)) => {
                    conduct.acts = true;
                    conduct.globals.push(*global);
                }
                Kind::Odds(..) => conduct.globals.push(Flag::AcceptsCuts.global(self.program)),
                Kind::Dice(..) | Kind::Decide | Kind::AcceptCuts(_) => conduct.acts = true,
                Kind::Note(Note::Stage(_) | Note::Objection(..)) => conduct.acts = true,
                Kind::Note(Note::Log | Note::Line(..)) => conduct.is_heard = true,
                Kind::Loop(_) => conduct.cost = conduct.cost.saturating_add(LOOP_COST),
                Kind::Op(Op::Plane(_) | Op::Chart(_)) => {
                    conduct.cost = conduct.cost.saturating_add(1)
                }
                _ => {}
            }
        }
        conduct.globals.sort_unstable();
        conduct.globals.dedup();
        conduct.globals.truncate(OPERANDS + 1);
        conduct
    }

    pub fn is_pure(&self, function: FunctionId) -> bool {
        self.functions.get(&function).is_some_and(|conduct| !conduct.acts)
    }

    /// Whether it changes nothing, and has nothing in it that an account of a battle shows.
    pub fn is_silent(&self, function: FunctionId) -> bool {
        self.functions.get(&function).is_some_and(|conduct| !conduct.acts && !conduct.is_heard)
    }

    pub fn rolls(&self, function: FunctionId) -> bool {
        self.functions.get(&function).is_some_and(|conduct| conduct.rolls)
    }

    /// The globals that the result of `function` depends on, if it is worth keeping.
    pub fn of_function(&self, function: FunctionId) -> Option<&[usize]> {
        let Conduct { acts, cost, globals, .. } = self.functions.get(&function)?;
        let parameters = &self.program.functions[function].parameters;
        let takes_pools = parameters.iter().any(|(_, it)| it.ty.mentions(&|ty| ty.is_pool()));
        let is_small = globals.len() + parameters.len() <= OPERANDS;
        (!acts && !takes_pools && is_small && *cost >= WORTH_KEEPING).then_some(globals)
    }

    /// Likewise for a [`Kind::Fold`].
    pub fn of_fold(&self, fold: &Expr, first_own: LocalId) -> Option<Dependencies> {
        let Conduct { acts, globals, .. } = self.conduct(fold.walk());
        let mut locals = Vec::new();
        for part in fold.walk() {
            match part.kind {
                Kind::Get(Variable::Local(local)) if local < first_own => locals.push(local),
                Kind::Set(Variable::Local(local)) if local < first_own => return None,
                _ => {}
            }
        }
        locals.sort_unstable();
        locals.dedup();
        (!acts && globals.len() + locals.len() <= OPERANDS)
            .then_some(Dependencies { globals, locals })
    }
}

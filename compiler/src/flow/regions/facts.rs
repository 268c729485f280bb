//! What each function that is solved exactly does, with all that it calls.

use std::collections::BTreeSet;

use enfilade_stdlib::{ListOp, Op};
use enfilade_values::Type;
use enfilade_values::dice::DieStyle;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::flow::Purpose;
use crate::graph::components;
use crate::program::{Expr, FunctionId, Kind, Program, Variable};

/// What some code does, with all that it calls.
#[derive(Clone, Copy, Default)]
pub struct Conduct {
    pub rolls: bool,
    pub changes_globals: bool,
    /// It stops for best play to choose.
    pub decides: bool,
    /// It uses a `var` of the game that is a deck or a list of rolls.
    pub uses_held_global: bool,
}

/// What is known of one function.
#[derive(Clone, Copy, Default)]
pub struct Known {
    pub conduct: Conduct,
    /// The same for functions that can call one another; `None` if it cannot come round to itself.
    pub circle: Option<usize>,
    /// Its result is a pool or a list of rolls.
    pub gives_held: bool,
    /// It has work that is worth a region, but that only a caller's region can hold the whole of.
    pub is_worth_more: bool,
}

/// What is known of the functions that are solved exactly.
pub struct Facts {
    pub callees_first: Vec<FunctionId>,
    pub functions: FxHashMap<FunctionId, Known>,
    /// The `var`s of the game that are decks or lists of rolls.
    pub held_globals: BTreeSet<usize>,
    /// The functions whose odds are asked for, and that nothing calls.
    pub questions: BTreeSet<FunctionId>,
    stops_at_decisions: bool,
}

type Functions = IndexSet<FunctionId, FxBuildHasher>;

/// All that `start` leads to, and for each of those the places among them of those that it uses.
fn reached(program: &Program, mut found: Functions) -> (Functions, Vec<Vec<usize>>) {
    let mut used: Vec<Vec<usize>> = Vec::new();
    while let Some(&function) = found.get_index(used.len()) {
        let all = program.functions[function].body.walk().filter_map(Expr::used);
        used.push(all.map(|callee| found.insert_full(callee).0).collect());
    }
    (found, used)
}

impl Facts {
    pub fn new(program: &Program, entries: &[(FunctionId, Purpose)]) -> Self {
        let exact = entries.iter().filter(|entry| entry.1.is_exact());
        let mut questions: BTreeSet<FunctionId> = exact.map(|entry| entry.0).collect();
        let mut all: Functions = entries.iter().map(|entry| entry.0).collect();
        let mut called = BTreeSet::new();
        let mut next = 0;
        while let Some(&function) = all.get_index(next) {
            for part in program.functions[function].body.walk() {
                let Some(used) = part.used() else { continue };
                all.insert(used);
                if part.callee().is_some() { &mut called } else { &mut questions }.insert(used);
            }
            next += 1;
        }
        let (solved, used) = reached(program, questions.iter().copied().collect());
        let groups = components(used.len(), |caller| used[caller].iter().copied());
        let mut facts = Self {
            callees_first: groups.iter().flatten().map(|&at| solved[at]).collect(),
            functions: FxHashMap::default(),
            held_globals: BTreeSet::new(),
            questions: &questions - &called,
            stops_at_decisions: entries.iter().any(|entry| entry.1 == Purpose::Best),
        };
        let bodies = |group: &[usize]| {
            Vec::from_iter(group.iter().map(|&at| &program.functions[solved[at]].body))
        };
        // Which `var`s are held depends on what rolls, so a second pass finds what uses them.
        for is_first_pass in [true, false] {
            for (circle, group) in groups.iter().enumerate() {
                let conduct = facts.conduct(bodies(group));
                let is_circle = group.len() > 1 || used[group[0]].contains(&group[0]);
                let known =
                    Known { conduct, circle: is_circle.then_some(circle), ..Known::default() };
                facts.functions.extend(group.iter().map(|&at| (solved[at], known)));
            }
            if is_first_pass {
                let parts = groups.iter().flat_map(bodies).flat_map(Expr::walk);
                facts.held_globals = parts.filter_map(|part| facts.global_held_by(part)).collect();
            }
            if facts.held_globals.is_empty() {
                break;
            }
        }
        facts
    }

    /// The `var` of the game that `expr` draws from, or adds a roll to.
    fn global_held_by(&self, expr: &Expr) -> Option<usize> {
        let is_held = match &expr.kind {
            Kind::Op(Op::Die(face, DieStyle::Bag)) => !matches!(face, Type::Unit(_)),
            Kind::Op(Op::List(ListOp::Join)) => self.conduct([&expr.parts[1]]).rolls,
            _ => false,
        };
        expr.parts.first().filter(|_| is_held)?.walk().find_map(|part| match part.kind {
            Kind::Get(Variable::Global(global)) if matches!(part.ty, Type::List(_)) => Some(global),
            _ => None,
        })
    }

    pub fn of(&self, function: FunctionId) -> Known {
        self.functions.get(&function).copied().unwrap_or_default()
    }

    pub fn conduct<'e>(&self, code: impl IntoIterator<Item = &'e Expr>) -> Conduct {
        let parts = code.into_iter().flat_map(Expr::walk);
        parts.fold(Conduct::default(), |all, part| all.and(self.own_conduct(part)))
    }

    /// What `expr` does once its parts have been worked out.
    pub fn own_conduct(&self, expr: &Expr) -> Conduct {
        let nothing = Conduct::default();
        let is_held = |global| self.held_globals.contains(global);
        match &expr.kind {
            Kind::Call(callee) => self.of(*callee).conduct,
            Kind::Dice(..) => Conduct { rolls: expr.rolls_dice(), ..nothing },
            Kind::Decide => Conduct { decides: self.stops_at_decisions, ..nothing },
            Kind::AcceptCuts(_) => Conduct { changes_globals: true, ..nothing },
            Kind::Get(Variable::Global(global)) => {
                Conduct { uses_held_global: is_held(global), ..nothing }
            }
            Kind::Set(Variable::Global(global)) => {
                Conduct { uses_held_global: is_held(global), changes_globals: true, ..nothing }
            }
            _ => nothing,
        }
    }
}

impl Conduct {
    pub fn and(self, other: Self) -> Self {
        Self {
            rolls: self.rolls || other.rolls,
            changes_globals: self.changes_globals || other.changes_globals,
            decides: self.decides || other.decides,
            uses_held_global: self.uses_held_global || other.uses_held_global,
        }
    }
}

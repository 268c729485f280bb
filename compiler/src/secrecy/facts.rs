//! What a function or an expression may do, with all that it calls.

use std::collections::BTreeSet;

use enfilade_grammar::with_stack_room;
use enfilade_stdlib::secrecy::Concealment;

use super::Plan;
use crate::graph::components;
use crate::program::{Expr, Function, Kind, Note, Role, Secrecy, Stage, Variable};

/// What a piece of code may do that bears on secrets.
#[derive(Clone, Default)]
pub struct Facts {
    /// It is a phase, or it makes a unit, logs, decides or changes a secret or a holder, so it is followed step by
    /// step.
    pub acts: bool,
    pub decides: bool,
    pub rolls: bool,
    pub reads_secrets: bool,
    pub holders_read: BTreeSet<usize>,
    /// It may change the table or reveal something, which everybody would see.
    pub shows: bool,
    /// It reveals something, whichever way it goes.
    pub always_reveals: bool,
    pub holders_changed: BTreeSet<usize>,
    /// It has to do with values that may be hidden units, or that they may have made a difference to.
    pub meets_hidden: bool,
    /// It reads something from which hidden units are taken out for the other sides.
    pub reads_concealed: bool,
    /// Among those things is a list of units.
    pub finds_units: bool,
}

impl Facts {
    pub fn of<'e>(parts: impl Iterator<Item = &'e Expr>, known: &[Facts], plan: &Plan) -> Self {
        let mut facts = Self::default();
        for part in parts {
            facts.meets_hidden |= plan.may_hold_hidden(&part.ty);
            match part.kind {
                Kind::Call(callee) => facts.include(&known[callee], !plan.whole.contains(&callee)),
                Kind::Odds(_, solved) => {
                    facts.include_reads(&known[solved]);
                    facts.decides |= known[solved].decides;
                }
                Kind::Decide => facts.decides = true,
                Kind::Dice(..) => facts.rolls = true,
                Kind::Get(Variable::Global(global)) => {
                    facts.holders_read.extend(plan.holders.contains_key(&global).then_some(global));
                    let concealment = plan.concealment(global);
                    facts.finds_units |=
                        matches!(concealment, Some(Concealment::Units | Concealment::Records));
                    facts.reads_concealed |= concealment.is_some()
                        || plan.hiding.as_ref().is_some_and(|it| it.unseen == global);
                }
                Kind::Set(Variable::Global(global)) if plan.holders.contains_key(&global) => {
                    facts.holders_changed.insert(global);
                }
                Kind::Set(Variable::Global(global)) => {
                    facts.shows |= global != plan.viewer && !plan.secrets.contains(&global);
                }
                Kind::Note(Note::Secrecy(Secrecy::Read(_))) => facts.reads_secrets = true,
                Kind::Note(Note::Secrecy(Secrecy::Reveal(_) | Secrecy::Show)) => {
                    (facts.acts, facts.shows) = (true, true)
                }
                Kind::Note(Note::Log | Note::Secrecy(_) | Note::Stage(Stage::TurnEnds)) => {
                    facts.acts = true;
                }
                _ => {}
            }
        }
        facts.acts |= facts.decides || !facts.holders_changed.is_empty();
        facts
    }

    fn include_reads(&mut self, callee: &Facts) {
        self.reads_secrets |= callee.reads_secrets;
        self.holders_read.extend(&callee.holders_read);
        self.meets_hidden |= callee.meets_hidden || callee.finds_units;
        self.reads_concealed |= callee.reads_concealed;
        self.finds_units |= callee.finds_units;
    }

    fn include(&mut self, callee: &Facts, is_followed: bool) {
        self.rolls |= callee.rolls;
        self.include_reads(callee);
        if is_followed {
            self.acts |= callee.acts;
            self.decides |= callee.decides;
            self.shows |= callee.shows;
            self.holders_changed.extend(&callee.holders_changed);
        }
    }

    pub fn may_gather(&self) -> bool {
        self.reads_secrets || !self.holders_read.is_empty() || self.meets_hidden
    }

    /// Whether a side may suppose any of what it reads to be other than it is.
    pub fn reads_suppositions(&self) -> bool {
        !self.holders_read.is_empty() || self.reads_concealed
    }
}

pub fn of_functions(functions: &[Function], plan: &Plan, library_files: usize) -> Vec<Facts> {
    let used: Vec<Vec<usize>> =
        functions.iter().map(|it| it.body.walk().filter_map(Expr::used).collect()).collect();
    let mut known = vec![Facts::default(); functions.len()];
    for group in components(functions.len(), |caller| used[caller].iter().copied()).iter() {
        let facts = Facts::of(group.iter().flat_map(|&id| functions[id].body.walk()), &known, plan);
        for &id in group {
            let always_reveals = facts.shows && always_reveals(&functions[id].body, &known);
            let acts =
                facts.acts || functions[id].role == Role::Phase || plan.makers.contains_key(&id);
            let meets_hidden =
                facts.meets_hidden && functions[id].body.span.file.0 >= library_files;
            known[id] = Facts { acts, always_reveals, meets_hidden, ..facts.clone() };
        }
    }
    known
}

/// Whether `expr` reveals something before it can end or leave.
pub fn always_reveals(expr: &Expr, known: &[Facts]) -> bool {
    with_stack_room(|| match expr.kind {
        Kind::Note(Note::Secrecy(Secrecy::Reveal(_) | Secrecy::Show)) => true,
        Kind::Call(callee) => known[callee].always_reveals,
        Kind::If => branches(expr).all(|branch| always_reveals(branch, known)),
        Kind::Block => {
            let first = expr.parts.iter().position(|part| always_reveals(part, known));
            first.is_some_and(|first| !Exits::of(&expr.parts[..first]).any())
        }
        _ => false,
    })
}

/// The parts of a [`Kind::If`] that are not conditions.
pub fn branches(choice: &Expr) -> impl Iterator<Item = &Expr> {
    choice.parts.chunks(2).filter_map(<[Expr]>::last)
}

/// The ways in which some code can be left early.
#[derive(Clone, Copy, Default)]
pub struct Exits {
    pub continues: bool,
    pub breaks: bool,
    pub returns: bool,
}

impl Exits {
    pub fn of<'e>(code: impl IntoIterator<Item = &'e Expr>) -> Self {
        Self::outside(code, |_| false)
    }

    /// Those that could be taken unseen. If some code would have revealed a secret before it left,
    /// everybody can tell whether it did.
    pub fn unseen<'e>(code: impl IntoIterator<Item = &'e Expr>, known: &[Facts]) -> Self {
        Self::outside(code, |part| always_reveals(part, known))
    }

    fn outside<'e>(
        code: impl IntoIterator<Item = &'e Expr>,
        is_left_out: impl Fn(&Expr) -> bool,
    ) -> Self {
        let code = code.into_iter().filter(|expr| !is_left_out(expr));
        let mut pending: Vec<_> = code.map(|expr| (expr, false)).collect();
        let mut exits = Self::default();
        while let Some((expr, is_in_a_loop)) = pending.pop() {
            exits.continues |= !is_in_a_loop && matches!(expr.kind, Kind::Continue);
            exits.breaks |= !is_in_a_loop && matches!(expr.kind, Kind::Break);
            exits.returns |= matches!(expr.kind, Kind::Return);
            let is_in_a_loop = is_in_a_loop || matches!(expr.kind, Kind::Loop(_));
            for part in &expr.parts {
                match expr.kind {
                    Kind::Block if is_left_out(part) => break,
                    Kind::If | Kind::Loop(_) if is_left_out(part) => {}
                    _ => pending.push((part, is_in_a_loop)),
                }
            }
        }
        exits
    }

    pub fn any(self) -> bool {
        self.continues || self.breaks || self.returns
    }
}

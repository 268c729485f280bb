//! Writes the outline of each region, and of the functions that it may have to look inside.

use std::collections::{BTreeMap, BTreeSet};

use enfilade_grammar::with_stack_room;
use enfilade_stdlib::Op;
use enfilade_values::{NONE, Type};

use super::facts::Facts;
use super::holding::is_collection;
use super::lifetimes::{Lifetimes, Traffic};
use super::lift::{exits, lift};
use super::loops::{Counted, counted, extreme, manner};
use super::outline::{Each, Exit, Extreme, Manner, Outline, Piece, Step};
use super::{Added, Regions};
use crate::flow::Flag;
use crate::program::{
    DecisionPart, DiceOp, Expr, Function, FunctionId, Kind, LocalId, Secrecy, Variable,
};

/// Each piece is a copy of its code, so loops that are nested deeper than this have none.
const NESTED_PIECES: usize = 6;

/// The functions that one outline uses.
#[derive(Default)]
struct Uses {
    run: BTreeSet<FunctionId>,
    looked_into: BTreeSet<FunctionId>,
}

pub fn outline_regions(facts: &Facts, added: &mut Added, found: &mut Regions) {
    let mut uses = BTreeMap::<FunctionId, Uses>::new();
    for region in Vec::from_iter(found.regions.keys().copied()) {
        let mut pending = vec![region];
        let mut seen = BTreeSet::new();
        let mut needs = BTreeSet::new();
        while let Some(id) = pending.pop() {
            if !seen.insert(id) {
                continue;
            }
            let own = uses.entry(id).or_insert_with(|| outline(id, facts, added, found));
            needs.extend(&own.run);
            pending.extend(&own.looked_into);
        }
        found.regions.entry(region).and_modify(|region| region.needs = needs);
    }
}

fn outline(id: FunctionId, facts: &Facts, added: &mut Added, found: &mut Regions) -> Uses {
    let mut function = added.get(id).clone();
    let read = function.body.walk().filter_map(Expr::local_read).collect();
    drop_unread_names(&mut function.body, &read);
    let lifetimes = Lifetimes::new(&function);
    let uses = Uses::default();
    let mut outliner = Outliner {
        function: &function,
        lifetimes,
        facts,
        added,
        found,
        uses,
        depth: 0,
        fold: None,
    };
    let mut body = outliner.step(&function.body, 0, false);
    if function.result == Type::Nothing {
        body = Step::Block(vec![body, Step::Const(0)]);
    }
    let uses = outliner.uses;
    let known = facts.of(id);
    let parameters = function.parameters.iter().filter_map(|(_, it)| it.local_read()).collect();
    let is_open = known.gives_held || known.conduct.uses_held_global;
    found
        .outlines
        .insert(id, Outline { parameters, body, is_open, is_recursive: known.circle.is_some() });
    uses
}

/// A loop names its item even if nothing reads it, and its laps would then seem to differ.
fn drop_unread_names(expr: &mut Expr, read: &BTreeSet<LocalId>) {
    if expr.local_set().is_some_and(|local| !read.contains(&local))
        && expr.parts[0].local_read().is_some()
    {
        *expr = Expr::nothing(expr.span);
    }
    expr.parts.iter_mut().for_each(|part| with_stack_room(|| drop_unread_names(part, read)));
}

struct Outliner<'a, 'p> {
    function: &'a Function,
    lifetimes: Lifetimes,
    facts: &'a Facts,
    added: &'a mut Added<'p>,
    found: &'a Regions,
    uses: Uses,
    /// How many loops are round this code.
    depth: usize,
    /// The first local of the innermost list function.
    fold: Option<LocalId>,
}

/// Whether it can be left out when its value is not wanted.
fn is_harmless(expr: &Expr) -> bool {
    expr.walk().all(|part| match &part.kind {
        Kind::Op(op) => !op.can_fail(),
        kind => matches!(kind, Kind::Const(_) | Kind::Get(_)),
    })
}

impl Outliner<'_, '_> {
    /// `is_in_a_roll` if the expression round this one has bytecode, and there is no loop in between.
    fn step(&mut self, expr: &Expr, place: usize, is_in_a_roll: bool) -> Step {
        let is_a_roll = !is_in_a_roll && place > 0 && self.is_a_roll(expr, place);
        let has_bytecode = is_a_roll || matches!(expr.kind, Kind::Loop(_) | Kind::Odds(..));
        let piece = has_bytecode.then(|| self.piece(expr, place, expr.ty.clone())).flatten();
        let step = with_stack_room(|| self.plain_step(expr, place, is_in_a_roll || is_a_roll));
        match piece {
            Some(piece) => Step::Piece(Box::new(piece), Box::new(step)),
            None => step,
        }
    }

    /// Whether `expr` makes one value of some dice, in more than one step but with no list of them.
    fn is_a_roll(&self, expr: &Expr, place: usize) -> bool {
        let gives_one_value =
            !is_collection(&expr.ty) && !matches!(expr.ty, Type::Nothing | Type::Never);
        let is_one_step = matches!(expr.kind, Kind::Call(_) | Kind::Dice(DiceOp::One, _));
        if !gives_one_value || is_one_step {
            return false;
        }
        let conduct = self.facts.conduct([expr]);
        let holds = |part: &Expr| match &part.kind {
            Kind::Const(_) | Kind::Op(Op::Die(..)) => false,
            Kind::Get(_) => is_collection(&part.ty),
            Kind::Call(callee) if self.facts.of(*callee).is_worth_more => true,
            _ => matches!(part.ty, Type::List(_)) && self.facts.conduct([part]).rolls,
        };
        conduct.rolls
            && !conduct.uses_held_global
            && !expr.walk().any(holds)
            && self.traffic(expr, place).outputs.is_empty()
    }

    fn traffic(&self, expr: &Expr, place: usize) -> Traffic {
        self.lifetimes.traffic([expr], place..self.lifetimes.end(place))
    }

    fn piece(&mut self, expr: &Expr, place: usize, result: Type) -> Option<Piece> {
        if self.depth > NESTED_PIECES {
            return None;
        }
        let traffic = self.traffic(expr, place);
        let exits = exits(expr);
        let lifted = lift(expr.clone().typed(result.clone()), &traffic)?;
        let function = self.added.add(Function { name: self.function.name.clone(), ..lifted });
        self.uses.run.insert(function);
        let conduct = self.facts.conduct([expr]);
        let draws = expr.walk().any(|part| part.bag_drawn_from().is_some());
        let returns = exits.contains(&Exit::Return);
        let mut given =
            traffic.outputs.iter().map(|it| &it.1).chain(returns.then_some(&self.function.result));
        Some(Piece {
            function,
            gives_lists: given.any(is_collection) || conduct.uses_held_global || draws,
            inputs: traffic.inputs.into_iter().map(|input| input.0).collect(),
            outputs: traffic.outputs,
            result: if returns { Type::Nothing } else { result },
            exits,
            rolls: conduct.rolls,
            span: expr.span,
        })
    }

    fn plain_step(&mut self, expr: &Expr, place: usize, is_in_a_roll: bool) -> Step {
        let placed = self.lifetimes.parts(expr, place);
        let part = |this: &mut Self, at: usize| this.step(placed[at].0, placed[at].1, is_in_a_roll);
        let parts = |this: &mut Self| Vec::from_iter((0..placed.len()).map(|at| part(this, at)));
        let span = expr.span;
        if let (Some(bag), Kind::Dice(_, face)) = (expr.bag_drawn_from(), &expr.kind) {
            let bag = Box::new(self.step(bag, place + 2, is_in_a_roll));
            return Step::Draw { bag, face: face.clone(), span };
        }
        match &expr.kind {
            Kind::Const(word) => Step::Const(*word),
            Kind::Get(variable) => Step::Get(*variable),
            Kind::Set(variable) => Step::Set(*variable, Box::new(part(self, 0))),
            Kind::Op(op) => {
                Step::Op { op: op.clone(), operands: parts(self), result: expr.ty.clone() }
            }
            Kind::Dice(op, face) => {
                Step::Dice { op: *op, face: face.clone(), operands: parts(self), span }
            }
            Kind::Call(callee) => {
                Step::Call { function: self.callee(*callee), arguments: parts(self), span }
            }
            Kind::Odds(..) => Step::Opaque,
            Kind::Block if matches!(expr.marker(), Some((Secrecy::Telling, _))) => Step::Const(0),
            Kind::Block | Kind::Least | Kind::Advising | Kind::Quiet | Kind::Pure(_) => {
                Step::Block(parts(self))
            }
            Kind::If => Step::If(parts(self)),
            Kind::Loop(_) => {
                self.depth += 1;
                let step = match counted(expr) {
                    Some(counted) => self.each(&counted, &placed, expr),
                    None => Step::Loop(Box::new(
                        [0, 1].map(|at| self.step(placed[at].0, placed[at].1, false)),
                    )),
                };
                self.depth -= 1;
                step
            }
            Kind::Fold(first_own) => {
                let outer = self.fold.replace(*first_own);
                let step = part(self, 1);
                self.fold = outer;
                step
            }
            Kind::Break => Step::Leave(Exit::Break, Box::new(Step::Const(0))),
            Kind::Continue => Step::Leave(Exit::Continue, Box::new(Step::Const(0))),
            Kind::Return if self.function.result == Type::Nothing => {
                let value = Step::Block(vec![part(self, 0), Step::Const(0)]);
                Step::Leave(Exit::Return, Box::new(value))
            }
            Kind::Return => Step::Leave(Exit::Return, Box::new(part(self, 0))),
            Kind::Fail(_) => Step::Fail,
            Kind::Note(_) => {
                let needed = (0..placed.len()).filter(|&at| !is_harmless(placed[at].0));
                Step::Block(needed.map(|at| part(self, at)).chain([Step::Const(0)]).collect())
            }
            Kind::Assumed(assumption) => Step::Assumed(*assumption),
            Kind::AcceptCuts(accepts) => {
                let flag = Variable::Global(Flag::AcceptsCuts.global(self.added.program));
                Step::Set(flag, Box::new(Step::Const((*accepts).into())))
            }
            Kind::Decide => part(self, DecisionPart::Advice as usize),
            Kind::IfAsked => Step::Const(NONE),
        }
    }

    fn callee(&mut self, written: FunctionId) -> FunctionId {
        let id = self.found.stand_in(written);
        let (function, known) = (self.added.get(id), self.facts.of(id));
        let passes_lists = is_collection(&function.result)
            || function.parameters.iter().any(|(_, it)| is_collection(&it.ty))
            || known.conduct.uses_held_global;
        let is_the_librarys = function.body.span.file.0 < self.added.program.library_files;
        if passes_lists && !is_the_librarys && !function.is_a_line {
            self.uses.looked_into.insert(id);
        }
        self.uses.run.insert(id);
        id
    }

    fn each(&mut self, counted: &Counted, placed: &[(&Expr, usize)], whole: &Expr) -> Step {
        let (lap, place) = self.lifetimes.parts(placed[0].0, placed[0].1)[2];
        let outputs = Vec::from_iter(self.traffic(lap, place).outputs.into_iter().map(|it| it.0));
        let conduct = self.facts.conduct([lap]);
        let is_pure = !conduct.rolls && !conduct.changes_globals && outputs.len() == 2;
        let sought =
            self.fold.filter(|_| is_pure).and_then(|found| Some((found, extreme(lap, found)?)));
        // Each of these is a local or a constant, which needs no place.
        let held = |this: &mut Self, expr: &Expr| match expr.kind {
            Kind::Const(_) | Kind::Get(_) => this.plain_step(expr, 0, true),
            _ => Step::Opaque,
        };
        let manner = match sought {
            Some((found, (steps, key, is_greatest))) => {
                let steps = self.lifetimes.parts(lap, place).into_iter().take(steps.len());
                let mut steps =
                    Vec::from_iter(steps.map(|(step, place)| self.step(step, place, true)));
                steps.push(held(self, key));
                let key_type = key.ty.clone();
                Manner::Seeks(Extreme { key: Step::Block(steps), key_type, is_greatest, found })
            }
            None => manner(lap, &outputs, self.facts),
        };
        let is_run = matches!(manner, Manner::InTurn { .. }) || conduct.rolls;
        Step::Each(Box::new(Each {
            list: counted.list.map(|list| held(self, list)),
            first: held(self, counted.place),
            last: held(self, counted.last),
            item: counted.item,
            item_type: counted.item_type.clone(),
            piece: is_run.then(|| self.piece(lap, place, Type::Nothing)).flatten(),
            lap: match manner {
                Manner::Seeks(_) => Step::Opaque,
                _ => self.step(lap, place, false),
            },
            manner,
            rolls: conduct.rolls,
            span: whole.span,
        }))
    }
}

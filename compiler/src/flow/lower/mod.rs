//! From typed trees to blocks of instructions.

mod purposes;
mod recall;
mod shortcuts;

use enfilade_grammar::{Span, with_stack_room};
use enfilade_stdlib::{ListOp, Memoized, Op};
use enfilade_values::Type;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::distant::Shortcut;
use super::purity::Purity;
use super::regions::Regions;
use super::{
    Action, Block, Flag, Graph, Instruction, Landmark, Operand, Origin, Purpose, Region, Register,
    Routine,
};
use crate::program::{Expr, FunctionId, Kind, LocalId, Note, Program, Role, Variable};
use purposes::keep_expected;
use recall::Sought;

const NOTHING: Operand = Operand::Const(0);

/// Without `optimise`, no result is recalled and no shortcut is taken.
pub fn lower(
    program: &Program,
    regions: &Regions,
    entries: &[(FunctionId, Purpose)],
    optimise: bool,
) -> Graph {
    let needed =
        regions.regions.values().flat_map(|region| &region.needs).chain(regions.stand_ins.values());
    let functions = entries.iter().map(|entry| entry.0).chain(needed.copied());
    let purity = optimise.then(|| Purity::new(program, functions));
    let is_a_battle = program.battle.play.is_some_and(|play| play.battle == entries[0].0);
    let mut subjects = Memoized::FIRST_ID;
    let mut wanted: IndexSet<_> = entries.iter().copied().collect();
    let mut routines = Vec::new();
    let mut origins = Vec::new();
    let mut landmarks = IndexMap::new();
    while let Some(&(function, purpose)) = wanted.get_index(routines.len()) {
        let function = if purpose.is_exact() { regions.stand_in(function) } else { function };
        let region = regions.regions.get(&function).map(|region| {
            let needs = region.needs.iter().map(|&it| (it, wanted.insert_full((it, purpose)).0));
            Region { function, needs: needs.collect() }
        });
        let routine = Routine {
            purpose,
            parameters: Vec::new(),
            pool_faces: Vec::new(),
            blocks: Vec::new(),
            gives_nothing: program.functions[function].result == Type::Nothing,
            is_a_line: program.functions[function].is_a_line,
            is_uncertain: false,
            decides: false,
            changes_globals: false,
            region,
            globals: Vec::new(),
            circle: None,
            aliases: Vec::new(),
        };
        let lowering = Lowering {
            program,
            function,
            wanted: &mut wanted,
            origins: &mut origins,
            landmarks: &mut landmarks,
            purpose,
            is_a_battle,
            routine,
            labels: Vec::new(),
            locals: FxHashMap::default(),
            loops: Vec::new(),
            purity: purity.as_ref(),
            subjects: &mut subjects,
            sought: None,
            shortcuts: Vec::new(),
        };
        routines.push(lowering.finish());
    }
    let globals = program.globals.iter().copied().chain([0; 3]).collect();
    let landmarks = keep_expected(landmarks.into_values(), &mut routines);
    Graph { routines, origins, heap: program.heap.clone(), globals, landmarks }
}

fn pool_face(expr: &Expr) -> Option<Type> {
    if let Type::Pool(face) = &expr.ty { Some((**face).clone()) } else { None }
}

/// A block that may be jumped to before it is begun.
type Label = usize;

struct Lowering<'a> {
    program: &'a Program,
    function: FunctionId,
    wanted: &'a mut IndexSet<(FunctionId, Purpose)>,
    origins: &'a mut Vec<Origin>,
    /// Each with whether a playtest is expected to come to it.
    landmarks: &'a mut IndexMap<Span, (Landmark, bool)>,
    /// The routine's own, except in a quiet part of it.
    purpose: Purpose,
    /// Whether the whole of the code is a battle, and not one roll.
    is_a_battle: bool,
    routine: Routine,
    /// The block of each label.
    labels: Vec<usize>,
    /// The register of each local, and how many places write it.
    locals: FxHashMap<LocalId, (Register, usize)>,
    /// Where `continue` and `break` go, innermost last.
    loops: Vec<[Label; 2]>,
    purity: Option<&'a Purity<'a>>,
    /// How many pieces of code have their results kept.
    subjects: &'a mut usize,
    /// The function's own result, if it is one of them.
    sought: Option<Sought>,
    /// Those of the loops that are being lowered, until their sites are come to.
    shortcuts: Vec<Shortcut>,
}

impl<'a> Lowering<'a> {
    /// `None` where every step must be taken, as it must for an umpire to read it out.
    fn purity(&self) -> Option<&'a Purity<'a>> {
        self.purity.filter(|_| self.purpose != Purpose::Explain)
    }

    fn compute(&mut self, action: Action, operands: Vec<Operand>, span: Span) -> Operand {
        let result = self.routine.new_register(None);
        self.emit(action, operands, Some(result), span);
        Operand::Register(result)
    }
    fn finish(mut self) -> Routine {
        let function = &self.program.functions[self.function];
        let parameters = || function.parameters.iter().map(|(_, parameter)| parameter);
        let writes = function.body.walk().filter(|part| matches!(part.kind, Kind::Set(_)));
        for write in parameters().chain(writes) {
            if let Kind::Get(Variable::Local(local)) | Kind::Set(Variable::Local(local)) =
                write.kind
            {
                let register = self.local(local).0;
                if let Some(face) = pool_face(write.parts.first().unwrap_or(write)) {
                    self.routine.pool_faces[register] = Some(face);
                }
                self.routine.parameters.extend(write.parts.is_empty().then_some(register));
                self.locals.entry(local).and_modify(|local| local.1 += 1);
            }
        }
        self.routine.blocks.push(Block::default());
        if function.role != Role::Unnamed {
            let operands = self
                .routine
                .parameters
                .iter()
                .map(|&register| Operand::Register(register))
                .collect();
            let types = parameters().map(|parameter| parameter.ty.clone()).collect();
            self.note(Note::Enter(self.function), types, operands, function.body.span);
        }
        self.note_subject();
        self.sought = self.seek_result(function.body.span);
        let value = self.value(&function.body);
        self.give(value, function.body.span);
        for instruction in self.routine.instructions_mut() {
            instruction.targets_mut().iter_mut().for_each(|target| *target = self.labels[*target]);
        }
        self.routine.blocks.pop();
        // A large scenario has a hundred thousand blocks, most of them tiny.
        self.routine.blocks.iter_mut().for_each(|block| block.instructions.shrink_to_fit());
        self.routine.blocks.shrink_to_fit();
        self.routine
    }

    fn local(&mut self, local: LocalId) -> (Register, usize) {
        *self.locals.entry(local).or_insert_with(|| (self.routine.new_register(None), 0))
    }

    fn label(&mut self) -> Label {
        self.labels.push(0);
        self.labels.len() - 1
    }

    /// Ends the current block by going on to `label`, and begins that.
    fn begin(&mut self, label: Label, span: Span) {
        self.leave(Action::Jump(label), Vec::new(), span);
        self.labels[label] = self.routine.blocks.len() - 1;
    }

    fn emit(
        &mut self,
        action: Action,
        operands: Vec<Operand>,
        result: Option<Register>,
        span: Span,
    ) {
        self.origins.push(Origin { span, function: self.function, inlined_at: None });
        let instruction = Instruction { action, operands, result, origin: self.origins.len() - 1 };
        let current = self.routine.blocks.len() - 1;
        self.routine.blocks[current].instructions.push(instruction);
    }

    /// Whatever follows goes in a block that nothing reaches yet.
    fn leave(&mut self, action: Action, operands: Vec<Operand>, span: Span) {
        self.emit(action, operands, None, span);
        self.routine.blocks.push(Block::default());
    }

    fn give(&mut self, value: Operand, span: Span) {
        let function = &self.program.functions[self.function];
        let value = if self.routine.gives_nothing { NOTHING } else { value };
        if function.role != Role::Unnamed {
            self.note(Note::Leave, vec![function.result.clone()], vec![value], span);
        }
        if let Some(sought) = self.sought.clone() {
            self.remember(&sought, value, span);
        }
        self.leave(Action::Return, vec![value], span);
    }

    fn value(&mut self, expr: &Expr) -> Operand {
        if let Some(shortcut) = self.shortcut_at(expr) {
            return self.value_with_shortcut(expr, &shortcut);
        }
        with_stack_room(|| match &expr.kind {
            Kind::Block if self.is_untold(expr) => NOTHING,
            Kind::Advising if matches!(self.purpose, Purpose::Explain | Purpose::Playtest) => {
                self.unless_skipped(&expr.parts[0])
            }
            Kind::Advising if self.purpose == Purpose::Best && !self.has_labels() => NOTHING,
            Kind::If => self.choice(expr),
            Kind::Quiet => self.quietly(&expr.parts[0], false),
            Kind::Advising => self.value(&expr.parts[0]),
            Kind::Decide => self.decide(expr),
            Kind::IfAsked => self.if_asked(&expr.parts[0]),
            Kind::Fold(first_own) => self.fold(expr, *first_own),

            Kind::Loop(kind) => {
                let [head, step, end] = [(); 3].map(|()| self.label());
                self.begin(head, expr.span);
                self.routine.blocks[self.labels[head]].heads_loop = Some(*kind);
                self.loops.push([step, end]);
                self.look_for_shortcut(&expr.parts[0]);
                self.value(&expr.parts[0]);
                self.loops.pop();
                self.begin(step, expr.span);
                self.value(&expr.parts[1]);
                self.leave(Action::Jump(head), Vec::new(), expr.span);
                self.begin(end, expr.span);
                NOTHING
            }
            _ => {
                let operands = expr.parts.iter().map(|part| self.value(part)).collect();
                self.operation(expr, operands)
            }
        })
    }

    /// An expression whose parts have been evaluated.
    fn operation(&mut self, expr: &Expr, mut operands: Vec<Operand>) -> Operand {
        let span = expr.span;
        let types = || expr.parts.iter().map(|part| part.ty.clone()).collect();
        let action = match &expr.kind {
            Kind::Const(word) => return Operand::Const(*word),
            Kind::Block | Kind::Pure(_) | Kind::Least => {
                return operands.pop().unwrap_or(NOTHING);
            }
            Kind::Get(Variable::Local(local)) => match self.local(*local) {
                (register, ..=1) => return Operand::Register(register),
                // It could be changed before the value read here is used.
                (register, _) => {
                    operands.push(Operand::Register(register));
                    Action::Copy
                }
            },
            Kind::Get(Variable::Global(global)) => Action::Load(*global),
            // Only the exact engine needs a list that is half made to be a value like any other.
            Kind::Op(Op::List(op)) if self.purity.is_some() && !self.purpose.is_exact() => {
                Action::Op(Op::List(match op {
                    ListOp::Link => ListOp::Push,
                    ListOp::FromChain => ListOp::FromPushed,
                    other => other.clone(),
                }))
            }
            Kind::Op(op) => Action::Op(op.clone()),
            Kind::Dice(op, face) => Action::Dice(*op, face.clone()),
            Kind::Call(function) => {
                let purpose = self.purpose_of(*function);
                Action::Call(self.wanted.insert_full((*function, purpose)).0)
            }
            Kind::Odds(statistic, function) => {
                let callee = self.wanted.insert_full((*function, Purpose::Solve)).0;
                let ty = self.program.functions[*function].result.clone();
                Action::Odds {
                    statistic: *statistic,
                    callee,
                    ty,
                    is_told: self.purpose == Purpose::Explain,
                }
            }
            statement => {
                self.statement(statement, operands, types(), span);
                return NOTHING;
            }
        };
        let result = self.routine.new_register(pool_face(expr));
        self.emit(action, operands, Some(result), span);
        Operand::Register(result)
    }

    fn statement(&mut self, kind: &Kind, operands: Vec<Operand>, types: Vec<Type>, span: Span) {
        match kind {
            Kind::Set(Variable::Local(local)) => {
                let register = self.local(*local).0;
                self.emit(Action::Copy, operands, Some(register), span);
            }
            Kind::Set(Variable::Global(global)) => {
                self.emit(Action::Store(*global), operands, None, span)
            }
            Kind::AcceptCuts(accept) => {
                let flag = Action::Store(Flag::AcceptsCuts.global(self.program));
                self.emit(flag, vec![Operand::Const((*accept).into())], None, span);
            }
            Kind::Assumed(assumption) => {
                self.emit(Action::Assumed(*assumption), operands, None, span)
            }
            Kind::Note(note) => self.note(note.clone(), types, operands, span),
            Kind::Fail(failure) => self.leave(Action::Fail(failure.clone(), types), operands, span),
            Kind::Return => self.give(operands[0], span),
            _ => {
                let [step, end] = self.loops[self.loops.len() - 1];
                self.leave(
                    Action::Jump(if matches!(kind, Kind::Break) { end } else { step }),
                    operands,
                    span,
                );
            }
        }
    }

    fn choice(&mut self, expr: &Expr) -> Operand {
        let result = (!matches!(expr.ty, Type::Nothing | Type::Never))
            .then(|| self.routine.new_register(pool_face(expr)));
        let end = self.label();
        self.branches(expr, |lowering, branch| {
            let value = lowering.value(branch);
            if result.is_some() {
                lowering.emit(Action::Copy, vec![value], result, branch.span);
            }
            lowering.leave(Action::Jump(end), Vec::new(), branch.span);
        });
        self.begin(end, expr.span);
        result.map_or(NOTHING, Operand::Register)
    }

    /// Tests each condition of an `If` in turn. `finish` lowers a branch, and must leave its block.
    fn branches(&mut self, expr: &Expr, mut finish: impl FnMut(&mut Self, &Expr)) {
        for pair in expr.parts.chunks(2) {
            let [condition, branch] = pair else { return finish(self, &pair[0]) };
            let [yes, no] = [(); 2].map(|()| self.label());
            self.test(condition, [yes, no]);
            self.begin(yes, branch.span);
            finish(self, branch);
            self.begin(no, condition.span);
        }
    }

    /// Goes to one of two labels, without ever making a Bool of an `and`, `or` or `not`.
    fn test(&mut self, expr: &Expr, [yes, no]: [Label; 2]) {
        if let Some(shortcut) = self.shortcut_at(expr) {
            return self.test_with_shortcut(expr, &shortcut, [yes, no]);
        }
        with_stack_room(|| match (&expr.kind, expr.parts.split_last()) {
            (Kind::Const(truth), _) => {
                self.leave(Action::Jump(if *truth != 0 { yes } else { no }), Vec::new(), expr.span)
            }
            (Kind::Op(Op::Not), Some((inner, _))) => self.test(inner, [no, yes]),
            (Kind::If, _) => {
                self.branches(expr, |lowering, branch| lowering.test(branch, [yes, no]))
            }
            (Kind::Block, Some((last, steps))) => {
                for step in steps {
                    self.value(step);
                }
                self.test(last, [yes, no]);
            }
            _ => {
                let truth = self.value(expr);
                self.leave(Action::Branch([yes, no]), vec![truth], expr.span);
            }
        });
    }
}

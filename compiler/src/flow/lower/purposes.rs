//! What depends on the purpose of the code: notes, landmarks and decisions.

use enfilade_grammar::Span;
use enfilade_values::{NONE, Type};

use super::Lowering;
use crate::flow::{Action, Flag, Landmark, Operand, Purpose, Routine};
use crate::program::{
    DecisionPart, Expr, Function, FunctionId, Kind, LineEffect, Note, Role, Secrecy,
};

/// Drops the landmarks that only quiet code has, such as the built-in player's own rules.
pub fn keep_expected(
    all: impl Iterator<Item = (Landmark, bool)>,
    routines: &mut [Routine],
) -> Vec<Landmark> {
    let mut kept = Vec::new();
    let places = all.map(|(landmark, is_expected)| {
        kept.extend(is_expected.then_some(landmark));
        is_expected.then(|| kept.len() - 1)
    });
    let places: Vec<Option<usize>> = places.collect();
    for block in routines.iter_mut().flat_map(|routine| &mut routine.blocks) {
        block.instructions.retain_mut(|instruction| match &mut instruction.action {
            Action::Reached(landmark) => places[*landmark].map(|place| *landmark = place).is_some(),
            _ => true,
        });
    }
    kept
}

impl Lowering<'_> {
    pub(super) fn note(
        &mut self,
        note: Note,
        types: Vec<Type>,
        operands: Vec<Operand>,
        span: Span,
    ) {
        let part = match (self.purpose, &note) {
            (_, Note::Secrecy(_)) => return,
            (Purpose::Explain, _) | (Purpose::Playtest, Note::Stage(_)) => {
                return self.emit(Action::Note(note, types), operands, None, span);
            }
            (Purpose::Roll | Purpose::Solve | Purpose::Best, _) => return,
            (_, Note::Enter(_)) => None,
            (_, Note::Row(keys, own)) => Some(keys[..*own].join(" | ")),
            (_, Note::Line(title, effect)) if *effect != LineEffect::Caps => Some(title.clone()),
            _ => return,
        };
        let owner = self.program.functions[self.function].name.clone();
        let entry = self.landmarks.entry(span);
        let landmark = entry.index();
        entry.or_insert((Landmark { span, owner, part }, false)).1 |=
            self.purpose == Purpose::Playtest;
        self.emit(Action::Reached(landmark), Vec::new(), None, span);
    }

    /// A rule that rolls for a unit says which, so that two lines of play can give that unit the same luck.
    pub(super) fn note_subject(&mut self) {
        let rolls = self.purity.is_some_and(|purity| purity.rolls(self.function));
        let mut inputs = self.program.functions[self.function].parameters.iter();
        let unit = inputs.find(|(_, input)| matches!(input.ty, Type::Unit(_)));
        if let Some((_, unit)) = unit.filter(|_| rolls && self.purpose == Purpose::Playtest) {
            let operands = vec![self.value(unit)];
            self.emit(Action::Store(Flag::Subject.global(self.program)), operands, None, unit.span);
        }
    }

    /// A call that will not be read out is made as quickly as in a roll. A battle's workings leave out each
    /// rule that has no dice or modifiers in it. And nobody is told of every row of the terrain chart that the
    /// library reads as it lists moves.
    pub(super) fn purpose_of(&self, callee: FunctionId) -> Purpose {
        let Function { role, result, body, .. } = &self.program.functions[callee];
        let is_the_librarys = body.span.file.0 < self.program.library_files;
        let is_left_out = match role {
            Role::Rule => self.is_a_battle,
            Role::Unnamed => is_the_librarys && matches!(result, Type::List(_)),
            _ => false,
        };
        let is_silent = self.purity.is_some_and(|purity| purity.is_silent(callee));
        match self.purpose {
            Purpose::Explain if is_left_out && is_silent => Purpose::Roll,
            own => own,
        }
    }

    /// Whether `block` only follows secrets for an account that this code does not give.
    pub(super) fn is_untold(&self, block: &Expr) -> bool {
        self.purpose != Purpose::Explain && matches!(block.marker(), Some((Secrecy::Telling, _)))
    }

    pub(super) fn quietly(&mut self, expr: &Expr, is_advice: bool) -> Operand {
        let outer = self.purpose;
        self.purpose = match outer {
            Purpose::Explain => Purpose::Roll,
            Purpose::Playtest if !is_advice => Purpose::Weigh,
            Purpose::Playtest => Purpose::Roll,
            quiet => quiet,
        };
        let value = self.value(expr);
        self.purpose = outer;
        value
    }

    /// `expr`, or `none` while advice is skipped.
    pub(super) fn unless_skipped(&mut self, expr: &Expr) -> Operand {
        let span = expr.span;
        let result = self.routine.new_register(None);
        let [wanted, end] = [(); 2].map(|()| self.label());
        self.emit(Action::Copy, vec![Operand::Const(NONE)], Some(result), span);
        let skips =
            self.compute(Action::Load(Flag::SkipsAdvice.global(self.program)), Vec::new(), span);
        self.leave(Action::Branch([end, wanted]), vec![skips], span);
        self.begin(wanted, span);
        let value = self.quietly(expr, true);
        self.emit(Action::Copy, vec![value], Some(result), span);
        self.begin(end, span);
        Operand::Register(result)
    }

    pub(super) fn if_asked(&mut self, expr: &Expr) -> Operand {
        match self.purpose {
            Purpose::Roll | Purpose::Solve | Purpose::Best | Purpose::Weigh => Operand::Const(NONE),
            Purpose::Playtest | Purpose::Explain => self.value(expr),
        }
    }

    pub(super) fn decide(&mut self, expr: &Expr) -> Operand {
        let needed = match self.purpose {
            Purpose::Roll | Purpose::Solve | Purpose::Weigh => {
                return self.value(&expr.parts[DecisionPart::Advice as usize]);
            }
            Purpose::Best => return self.decide_for_the_best(expr),
            Purpose::Playtest => DecisionPart::Question as usize,
            Purpose::Explain => expr.parts.len(),
        };
        let parts = expr.parts[..needed].iter().enumerate();
        let operands = parts
            .map(|(at, part)| match part.kind {
                Kind::Advising => self.value(part),
                _ => self.quietly(part, at == DecisionPart::Advice as usize),
            })
            .collect();
        let option = option_of(expr);
        let action = Action::Decide { declaration: self.function, option, inputs: Vec::new() };
        self.compute(action, operands, expr.span)
    }

    /// Whether the function is a decision that has a `label` line.
    pub(super) fn has_labels(&self) -> bool {
        let name = &self.program.functions[self.function].name;
        self.program.decisions.iter().any(|it| it.has_labels && it.name == *name)
    }

    /// Best play needs no advice. Its chart gives the inputs, and needs labels only where an option will not do as
    /// its own.
    fn decide_for_the_best(&mut self, expr: &Expr) -> Operand {
        use DecisionPart::{HowMany, Labels, Options, Side, TakesAPoint};
        let option = option_of(expr);
        let mut operands = vec![Operand::Const(NONE); expr.parts.len()];
        for part in [Side, Options, HowMany, TakesAPoint] {
            operands[part as usize] = self.value(&expr.parts[part as usize]);
        }
        if self.has_labels() || matches!(option, Type::Record(_)) {
            let labels = &expr.parts[Labels as usize];
            let is_wrapped = matches!(labels.kind, Kind::Advising);
            operands[Labels as usize] =
                self.value(if is_wrapped { &labels.parts[0] } else { labels });
        }
        // The inputs that follow secrets have no names.
        let parameters = self.program.functions[self.function].parameters.iter();
        let named = Vec::from_iter(parameters.filter(|(name, _)| !name.is_empty()));
        operands.extend(named.iter().map(|(_, input)| self.value(input)));
        let inputs =
            named.iter().map(|(name, input)| (name.clone(), input.ty.unbounded())).collect();
        self.compute(
            Action::Decide { declaration: self.function, option, inputs },
            operands,
            expr.span,
        )
    }
}

fn option_of(decision: &Expr) -> Type {
    let options = &decision.parts[DecisionPart::Options as usize].ty;
    options.parts().first().cloned().unwrap_or_default()
}

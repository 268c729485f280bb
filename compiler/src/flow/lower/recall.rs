//! Code that changes nothing first looks for its result among those that are kept.

use enfilade_grammar::Span;
use enfilade_stdlib::{ListOp, Memoized, Op, UNKNOWN};
use enfilade_values::Type;

use super::Lowering;
use crate::flow::{Action, Operand};
use crate::program::{Expr, LocalId};

/// A list shorter than this is quicker to go through again.
const LONG_LIST: i64 = 6;

/// A result that is being worked out, and what it depends on.
#[derive(Clone)]
pub struct Sought {
    subject: Memoized,
    globals: Vec<usize>,
    inputs: Vec<Operand>,
}

impl Lowering<'_> {
    /// If the result is known, `leave` is given it, and must leave the block.
    fn seek(
        &mut self,
        globals: &[usize],
        inputs: Vec<Operand>,
        span: Span,
        leave: impl FnOnce(&mut Self, Operand),
    ) -> Sought {
        let subject = Memoized { id: *self.subjects, state_words: globals.len() };
        *self.subjects += 1;
        let sought = Sought { subject, globals: globals.to_vec(), inputs };
        let operands = self.key(&sought, span);
        let known = self.compute(Action::Op(Op::Recall(subject)), operands, span);
        let is_new =
            self.compute(Action::Op(Op::Equal), vec![known, Operand::Const(UNKNOWN)], span);
        let [new, old] = [(); 2].map(|()| self.label());
        self.leave(Action::Branch([new, old]), vec![is_new], span);
        self.begin(old, span);
        leave(self, known);
        self.begin(new, span);
        sought
    }

    /// The state is read afresh each time, so that nothing need hold a copy of it in between.
    fn key(&mut self, sought: &Sought, span: Span) -> Vec<Operand> {
        let load = |&global: &usize| self.compute(Action::Load(global), Vec::new(), span);
        sought.globals.iter().map(load).chain(sought.inputs.iter().copied()).collect()
    }

    pub(super) fn remember(&mut self, sought: &Sought, value: Operand, span: Span) {
        let mut operands = self.key(sought, span);
        operands.push(value);
        self.compute(Action::Op(Op::Remember(sought.subject)), operands, span);
    }

    /// At the start of a function.
    pub(super) fn seek_result(&mut self, span: Span) -> Option<Sought> {
        let globals = self.purity()?.of_function(self.function)?;
        let inputs = self.routine.parameters.iter().map(|&it| Operand::Register(it)).collect();
        Some(self.seek(globals, inputs, span, |lowering, known| {
            lowering.leave(Action::Return, vec![known], span);
        }))
    }

    pub(super) fn fold(&mut self, fold: &Expr, first_own: LocalId) -> Operand {
        let ([list, body], span) = ([0, 1].map(|at| &fold.parts[at]), fold.span);
        let Some(needs) = self.purity().and_then(|purity| purity.of_fold(fold, first_own)) else {
            return self.value(body);
        };
        let inputs = needs.locals.iter().map(|&local| Operand::Register(self.local(local).0));
        let inputs = Vec::from_iter(inputs);
        // It would be found again only when the whole function's result is, or hardly more often.
        let is_covered = |sought: &Sought| sought.inputs.iter().all(|it| inputs.contains(it));
        if self.loops.is_empty() && self.sought.as_ref().is_some_and(is_covered) {
            return self.value(body);
        }
        let list = self.value(list);
        let size = self.compute(Action::Op(Op::List(ListOp::Size)), vec![list], span);
        let if_long = |lowering: &mut Self, then: &mut dyn FnMut(&mut Self)| {
            let operands = vec![size, Operand::Const(LONG_LIST)];
            let is_short = lowering.compute(Action::Op(Op::Less(Type::Int)), operands, span);
            let [short, long] = [(); 2].map(|()| lowering.label());
            lowering.leave(Action::Branch([short, long]), vec![is_short], span);
            lowering.begin(long, span);
            then(lowering);
            lowering.begin(short, span);
        };
        let result = self.routine.new_register(None);
        let end = self.label();
        let mut sought = None;
        let finish = |lowering: &mut Self, value| {
            lowering.emit(Action::Copy, vec![value], Some(result), span);
            lowering.leave(Action::Jump(end), Vec::new(), span);
        };
        if_long(self, &mut |lowering| {
            sought = Some(lowering.seek(&needs.globals, inputs.clone(), span, finish));
        });
        let value = self.value(body);
        if_long(self, &mut |lowering| {
            sought.iter().for_each(|sought| lowering.remember(sought, value, span));
        });
        finish(self, value);
        self.begin(end, span);
        Operand::Register(result)
    }
}

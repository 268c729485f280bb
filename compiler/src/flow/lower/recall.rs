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
pub struct Sought(Memoized, Vec<Operand>);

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
        let state = globals.iter().map(|&it| self.compute(Action::Load(it), Vec::new(), span));
        let operands: Vec<Operand> = state.chain(inputs).collect();
        let known = self.compute(Action::Op(Op::Recall(subject)), operands.clone(), span);
        let is_new =
            self.compute(Action::Op(Op::Equal), vec![known, Operand::Const(UNKNOWN)], span);
        let [new, old] = [(); 2].map(|()| self.label());
        self.leave(Action::Branch([new, old]), vec![is_new], span);
        self.begin(old, span);
        leave(self, known);
        self.begin(new, span);
        Sought(subject, operands)
    }

    pub(super) fn remember(
        &mut self,
        Sought(subject, mut operands): Sought,
        value: Operand,
        span: Span,
    ) {
        operands.push(value);
        self.compute(Action::Op(Op::Remember(subject)), operands, span);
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
        let inputs = |lowering: &mut Self| -> Vec<Operand> {
            needs.locals.iter().map(|&local| Operand::Register(lowering.local(local).0)).collect()
        };
        if_long(self, &mut |lowering| {
            let inputs = inputs(lowering);
            sought = Some(lowering.seek(&needs.globals, inputs, span, finish).0);
        });
        let value = self.value(body);
        if_long(self, &mut |lowering| {
            // The state is read afresh, so that no register is live on a path that never wrote it.
            let load = |&global: &usize| lowering.compute(Action::Load(global), Vec::new(), span);
            let state: Vec<Operand> = needs.globals.iter().map(load).collect();
            let operands = [state, inputs(lowering)].concat();
            sought
                .into_iter()
                .for_each(|it| lowering.remember(Sought(it, operands.clone()), value, span));
        });
        finish(self, value);
        self.begin(end, span);
        Operand::Register(result)
    }
}

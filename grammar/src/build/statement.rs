//! Blocks, statements and the expressions that hold blocks.

use super::{Builder, Pair, Parts, Rule};
use crate::ambiguity;
use crate::tree::{Arm, Binary, Binder, Expr, ExprKind};

impl<'a> Builder<'a> {
    pub(super) fn block(&mut self, pair: Pair<'a>) -> Expr {
        let span = self.span(&pair);
        self.deeper(1, span, |builder| {
            let mut statements: Vec<Expr> = Parts::of(pair).map(|s| builder.statement(s)).collect();
            for at in 1..statements.len() {
                let above = &statements[at - 1];
                let line = &statements[at];
                let Some(error) = ambiguity::line_begins_with_sign(builder.files, above, line)
                else {
                    continue;
                };
                statements[at] = builder.reject(error);
                // The line above was not meant to stand alone, and would be blamed for doing so.
                if !matches!(statements[at - 1].kind, ExprKind::Let { .. }) {
                    statements[at - 1].kind = ExprKind::Error;
                }
            }
            Expr { kind: ExprKind::Block(statements), span }
        })
    }

    pub(super) fn statement(&mut self, pair: Pair<'a>) -> Expr {
        let rule = pair.as_rule();
        let span = self.span(&pair);
        let mut parts = Parts::of(pair);
        let kind = match rule {
            Rule::let_ => ExprKind::Let {
                mutable: parts.optional(Rule::mutable).is_some(),
                binder: self.binder(parts.required()),
                binding: Box::new(self.binding(&mut parts)),
            },
            Rule::for_ => {
                let binder = self.binder(parts.required());
                let items = self.expr(parts.required());
                ExprKind::For(binder, Box::new(items), Box::new(self.block(parts.required())))
            }
            Rule::while_ => {
                let condition = Box::new(self.condition(parts.required()));
                ExprKind::While(condition, Box::new(self.block(parts.required())))
            }
            Rule::log => ExprKind::Log(Box::new(self.expr(parts.required()))),
            Rule::expect => ExprKind::Expect(Box::new(self.expr(parts.required()))),
            _ => {
                let target = self.expr(parts.required());
                let operator = match parts.next().map(|assign| assign.as_str()) {
                    None => return target,
                    Some("+=") => Some(Binary::Add),
                    Some("-=") => Some(Binary::Subtract),
                    Some(_) => None,
                };
                ExprKind::Assign(Box::new(target), operator, Box::new(self.expr(parts.required())))
            }
        };
        Expr { kind, span }
    }

    pub(super) fn binder(&mut self, pair: Pair<'a>) -> Binder {
        let span = self.span(&pair);
        let mut parts = Parts::of(pair);
        match parts.optional(Rule::name) {
            Some(name) => Binder::Name(self.name(name)),
            None => Binder::Tuple(parts.map(|part| self.binder(part)).collect(), span),
        }
    }

    pub(super) fn condition(&mut self, pair: Pair<'a>) -> Expr {
        if pair.as_rule() != Rule::unwrap {
            return self.expr(pair);
        }
        let span = self.span(&pair);
        let mut parts = Parts::of(pair);
        let binder = self.binder(parts.required());
        Expr { kind: ExprKind::Unwrap(binder, Box::new(self.expr(parts.required()))), span }
    }

    pub(super) fn if_chain(&mut self, pair: Pair<'a>) -> Expr {
        let span = self.span(&pair);
        let mut parts = Parts::of(pair);
        let branches: Vec<Pair> = parts.repeated(Rule::branch).collect();
        self.deeper(branches.len(), span, |builder| {
            let mut chain = parts.next().map(|block| builder.block(block));
            for branch in branches.into_iter().rev() {
                let span = builder.span(&branch).to(span);
                let mut parts = Parts::of(branch);
                let condition = Box::new(builder.condition(parts.required()));
                let then = Box::new(builder.block(parts.required()));
                chain =
                    Some(Expr { kind: ExprKind::If(condition, then, chain.map(Box::new)), span });
            }
            chain.unwrap_or(Expr { kind: ExprKind::Error, span })
        })
    }

    pub(super) fn arm(&mut self, pair: Pair<'a>) -> Arm {
        let mut parts = Parts::of(pair);
        let mut patterns = self.exprs(&mut parts);
        if let Some(error) = ambiguity::in_cell(self.files, &patterns) {
            patterns = vec![self.reject(error)];
        }
        let guard = parts.optional(Rule::guard).map(|guard| self.inner_expr(guard));
        Arm { patterns, guard, value: self.statement(parts.required()) }
    }
}

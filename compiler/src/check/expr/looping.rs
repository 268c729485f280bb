//! `for`, `while`, and the ways out of a loop or a rule.

use enfilade_grammar::tree::{self, Binder, ExprKind};
use enfilade_grammar::{Diagnostic, Span};
use enfilade_stdlib::{ListOp, Op};
use enfilade_values::number::Arithmetic;
use enfilade_values::{Edge, Type};

use crate::check::scope::Returns;
use crate::check::{Checker, Want};
use crate::program::{Expr, Kind, LoopKind};

impl Checker<'_> {
    pub(super) fn for_loop(
        &mut self,
        binder: &Binder,
        items: &tree::Expr,
        body: &tree::Expr,
    ) -> Expr {
        self.go_through(binder, items, |checker| checker.loop_body(body).0)
    }

    /// A loop that names each of `items` for its `body`.
    pub(in crate::check) fn go_through(
        &mut self,
        binder: &Binder,
        items: &tree::Expr,
        body: impl FnOnce(&mut Self) -> Expr,
    ) -> Expr {
        let items = self.value(items, &Want::Anything);
        let mut items = self.faces_of(items);
        let span = items.span;
        let help = match items.ty.clone() {
            Type::List(_) | Type::Error => None,
            Type::Range(end) if self.is_countable(&end) => None,
            Type::Int => {
                Some(format!("To do it that many times, write `1..{}`.", self.excerpt(span)))
            }
            _ => Some(
                "It can go through a list, a pool, or a range of whole numbers or cases."
                    .to_owned(),
            ),
        };
        if let Some(help) = help {
            let error = Diagnostic::error(
                "not-a-list",
                format!("`for` cannot go through {}", self.a(&items.ty)),
            );
            items = self.reject(error.at(span).help(help));
        }
        let extent = self.extent(&items);
        self.for_each(items, |checker, item| {
            checker.nested(|checker| {
                let mut naming = Vec::new();
                let ty = item.ty.clone();
                checker.bind_names(binder, item, &ty, false, &mut naming);
                if let (Binder::Name(_), Some(local)) = (binder, checker.scope.locals.last_mut()) {
                    local.extent = extent;
                }
                body(checker).after(naming)
            })
        })
    }

    /// A loop over a list or a countable range. `body` is given an expression for the item.
    pub(in crate::check) fn for_each(
        &mut self,
        items: Expr,
        body: impl FnOnce(&mut Self, Expr) -> Expr,
    ) -> Expr {
        let span = items.span;
        let item_type = items.ty.parts().first().cloned().unwrap_or(Type::Error);
        let one = || Expr::constant(1, Type::Int, span);
        let mut steps = Vec::new();
        let counter = self.scope.unnamed(Type::Int);
        let place = self.scope.get(counter, span);
        let (last, item) = match (&items.ty, &items.kind) {
            (Type::Range(_), Kind::Op(Op::Range(Edge::Included, Edge::Included)))
                if items.parts.len() == 2 =>
            {
                steps.push(Expr::set(counter, items.parts[0].clone()));
                (items.parts[1].clone(), place.clone().typed(item_type))
            }
            (Type::Range(_), _) => {
                let pair = Type::Tuple([Type::Int, Type::Int].into());
                let ends = self
                    .hold(Expr::op(Op::Extent(item_type.clone()), [items], pair, span), &mut steps);
                steps.push(Expr::set(counter, ends.clone().part(0, Type::Int)));
                (ends.part(1, Type::Int), place.clone().typed(item_type))
            }
            _ => {
                let list = self.hold(items, &mut steps);
                steps.push(Expr::set(counter, one()));
                // To count the laps is not to look at the items, which may be hidden units.
                let counted = list.clone().typed(Type::Never.list());
                let size = counted.size();
                (size, Expr::op(Op::List(ListOp::Item), [list, place.clone()], item_type, span))
            }
        };
        let last = self.hold(last, &mut steps);
        let mut lap =
            vec![Expr::test(Op::Less(Type::Int), last, place.clone()).then(Expr::statement(
                Kind::Break,
                [],
                span,
            ))];
        let item = self.hold(item, &mut lap);
        let lap = body(self, item).after(lap);
        let step = Expr::set(
            counter,
            Expr::op(Op::Whole(Arithmetic::Add), [place, one()], Type::Int, span),
        );
        Expr::statement(Kind::Loop(LoopKind::Counted), [lap, step], span).after(steps)
    }

    /// The checked body, and whether it has a `break`.
    fn loop_body(&mut self, body: &tree::Expr) -> (Expr, bool) {
        let outer = self.scope.innermost_loop.replace(false);
        let body = self.expr(body, &Want::Effect);
        (body, std::mem::replace(&mut self.scope.innermost_loop, outer) == Some(true))
    }

    pub(super) fn while_loop(
        &mut self,
        written: &tree::Expr,
        body: &tree::Expr,
        span: Span,
    ) -> Expr {
        self.nested(|checker| {
            // A `break` in the condition would leave this loop, though it reads as outside it.
            let outer = checker.scope.innermost_loop.take();
            let condition = checker.condition(written);
            checker.scope.innermost_loop = outer;
            let (body, breaks) = checker.loop_body(body);
            let lap = condition.choose(body, Expr::statement(Kind::Break, [], span));
            let whole = Expr::statement(
                Kind::Loop(LoopKind::Open),
                [lap, Expr::nothing(span)],
                span.to(written.span),
            );
            let never_ends = matches!(written.kind, ExprKind::Bool(true)) && !breaks;
            if never_ends { whole.typed(Type::Never) } else { whole }
        })
    }

    pub(super) fn leave_lap(&mut self, how: Kind, span: Span) -> Expr {
        let Some(breaks) = &mut self.scope.innermost_loop else {
            let message = format!("`{}` is not inside a loop", self.excerpt(span));
            let help = "It cannot reach one outside `x => ...`, `chance` or `mean`.".to_owned();
            let help = matches!(self.scope.returns, Returns::Nowhere).then_some(help);
            return self.reject(
                Diagnostic::error("misplaced-statement", message).at(span).maybe_help(help),
            );
        };
        *breaks |= matches!(how, Kind::Break);
        Expr::statement(how, [], span)
    }

    /// `value` is given by a rule that does not say that it gives anything.
    pub(in crate::check) fn forbid_result(&mut self, value: Expr) -> Expr {
        if matches!(value.ty, Type::Nothing | Type::Never | Type::Error) {
            return value;
        }
        let help =
            format!("Add `-> {}` after its inputs.", self.types.name(&self.summed_type(&value.ty)));
        self.reject(
            Diagnostic::error("missing-result", "The rule does not say that it gives a value")
                .at(value.span)
                .help(help),
        )
    }

    pub(super) fn return_value(&mut self, value: Option<&tree::Expr>, span: Span) -> Expr {
        let value = match (self.scope.returns.clone(), value) {
            (Returns::Nowhere, _) => {
                let error =
                    Diagnostic::error("misplaced-statement", "`return` cannot be used here").help(
                        "It belongs in a rule, outside any `x => ...`, `chance` or `mean`. Use \
                         `if` and `else`.",
                    );
                return self.reject(error.at(span));
            }
            (Returns::Declared(Type::Nothing), Some(value)) => {
                let value = self.infer(value);
                self.forbid_result(value)
            }
            (Returns::Declared(ty), Some(value)) => self.check_for(value, &ty, "The result"),
            (Returns::Declared(ty), None) => self.convert(Expr::nothing(span), &ty),
            (Returns::Gathered(_), value) => {
                value.map_or(Expr::nothing(span), |value| self.infer(value))
            }
        };
        if let Returns::Gathered(types) = &mut self.scope.returns {
            types.push(value.ty.clone());
        }
        Expr::statement(Kind::Return, [value], span)
    }
}

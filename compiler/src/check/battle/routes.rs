//! `reach` and `cheapest_path`, as a loop in which the rules price each wave of a search.

use enfilade_grammar::tree::{ExprKind, Name};
use enfilade_grammar::{Diagnostic, Span};
use enfilade_stdlib::Op;
use enfilade_stdlib::hex::HexOp;
use enfilade_stdlib::library::{Fold, LibraryRule, LibraryType, UnitFunction};
use enfilade_values::{NONE, Rational, Type};

use crate::check::expr::Argument;
use crate::check::{Checker, Want};
use crate::program::{Expr, Kind, LoopKind};

impl Checker<'_> {
    /// `given` are the arguments as they are written, each with the place of its parameter.
    pub(super) fn find_routes(
        &mut self,
        function: UnitFunction,
        name: &Name,
        given: Vec<(usize, Argument)>,
        span: Span,
    ) -> Expr {
        let is_reach = function == UnitFunction::Reach;
        let mut steps = Vec::new();
        let mut cost = None;
        let none = || Expr::constant(NONE, Type::Never, span);
        let [mut start, mut allowance, mut goal] = [(); 3].map(|()| none());
        for (place, argument) in given {
            let (value, want) = match place {
                0 => (&mut start, Want::Exactly(Type::Hex)),
                1 if is_reach => (&mut allowance, Want::Anything),
                1 => (&mut goal, Want::Exactly(Type::Hex)),
                _ => {
                    cost = Some(argument);
                    continue;
                }
            };
            let checked = self.argument(argument, &want);
            let is_number =
                matches!(want, Want::Anything) && !matches!(checked.ty, Type::Measure(_));
            let checked = if is_number { self.convert(checked, &Type::Number) } else { checked };
            *value = self.hold(checked, &mut steps);
        }
        let grid = self.call_library(LibraryRule::Grid, [], span);
        let grid = self.hold(grid, &mut steps);
        let search = self.scope.unnamed(Type::Int);
        let so_far = self.scope.get(search, span);
        let wave = so_far.clone().part(1, Type::Tuple([Type::Hex, Type::Hex].into()).list());
        let Some(cost) = cost else { return Expr::error(span) };
        let prices = self.prices(name, wave.clone(), &cost, &allowance.ty);
        let Type::List(price) = prices.ty.clone() else { return prices };

        let op = |op, parts: &[&Expr], ty| {
            Expr::op(Op::Hex(op), Vec::from_iter(parts.iter().map(|&part| part.clone())), ty, span)
        };
        steps.push(Expr::set(
            search,
            op(HexOp::BEGIN_SEARCH, &[&allowance, &goal, &start, &grid], Type::Int),
        ));
        let size = wave.size();
        let is_over = Expr::test(Op::Equal, size, Expr::constant(0, Type::Int, span));
        let next = Expr::set(
            search,
            op(HexOp::SEARCH, &[&allowance, &goal, &so_far, &prices, &grid], Type::Int),
        );
        let lap = is_over.choose(Expr::statement(Kind::Break, [], span), next);
        steps.push(Expr::statement(Kind::Loop(LoopKind::Open), [lap, Expr::nothing(span)], span));
        let unit = self.number(&self.first_unit(price.present()), Type::Number, span);
        let route = self.library_type(LibraryType::Route);
        match is_reach {
            true => op(HexOp::Routes, &[&so_far, &unit], route.list()),
            false => op(HexOp::Route, &[&so_far, &unit, &goal], route.optional()),
        }
        .after(steps)
    }

    pub(super) fn first_unit(&self, ty: &Type) -> Rational {
        let kind = if let Type::Measure(dimension) = ty { dimension.kind() } else { None };
        kind.map_or(Rational::ONE, |kind| self.types.measures[kind].units[0].grains.clone())
    }

    /// What each step of `wave` costs: of the same type as the `allowance`, if there is one.
    fn prices(&mut self, name: &Name, wave: Expr, cost: &Argument, allowance: &Type) -> Expr {
        let Some(ExprKind::Lambda(binder, body)) = cost.written().map(|written| &written.kind)
        else {
            let error = Diagnostic::error(
                "wrong-type",
                format!("`{}` needs to be told what a step costs", name.text),
            );
            return self.reject(
                error.at(cost.span).help("Write it like `(from, to) => step_cost(from, to)`."),
            );
        };
        self.fold(wave, Fold::Map, cost.span, |checker, step| {
            checker.sealed(|checker| {
                let mut naming = Vec::new();
                let ty = step.ty.clone();
                checker.bind_names(binder, step, &ty, false, &mut naming);
                let price = checker.value(body, &Want::Anything);
                let amount = match (allowance, price.ty.present()) {
                    (Type::Never, own @ Type::Measure(_)) => own.clone(),
                    (Type::Never, _) => Type::Number,
                    (allowance, _) => allowance.clone(),
                };
                checker
                    .convert(price, &amount.optional())
                    .after(naming)
                    .pure("The cost of a step")
                    .quiet()
            })
        })
    }
}

//! The library functions that go through a list. Each becomes a loop around the function that it
//! was handed, which is why that function never has to exist as a value.

use enfilade_grammar::tree::{Binary, ExprKind, Name};
use enfilade_grammar::{Diagnostic, Span};
use enfilade_stdlib::library::Fold;
use enfilade_stdlib::{ListOp, Op};
use enfilade_values::{NONE, Type};

use super::form::{Form, StandIns};
use crate::check::expr::Argument;
use crate::check::{Checker, Want};
use crate::program::{Expr, Kind};

impl Checker<'_> {
    pub(super) fn list_loop(
        &mut self,
        name: &Name,
        items: Expr,
        function: &Argument,
        form: &Form,
        want: &Want,
        span: Span,
    ) -> Expr {
        let (Some(ExprKind::Lambda(binder, body)), Form::Function(gives)) =
            (function.written().map(|f| &f.kind), form)
        else {
            let error = Diagnostic::error(
                "wrong-type",
                format!("`{}` needs something to do with each item", name.text),
            );
            return self.reject(
                error.at(function.span).help("Write it like `x => x > 3`, or `x => some_rule(x)`."),
            );
        };
        let Some(fold) = Fold::named(&name.text) else {
            unreachable!("the library declares `{}`, and a test sees that it is bound", name.text)
        };
        let want = match (fold, want) {
            (Fold::Map, Want::Exactly(Type::List(item))) => Want::Exactly(item.unbounded()),
            (Fold::Map, _) => Want::like(want.hint().and_then(|list| list.parts().first())),
            (Fold::FlatMap, _) => Want::like(want.hint()),
            _ => Want::Anything,
        };
        self.fold(items, fold, span, |checker, item| {
            checker.sealed(|checker| {
                let mut naming = Vec::new();
                let ty = item.ty.clone();
                checker.bind_names(binder, item, &ty, false, &mut naming);
                let value = checker.value(body, &want);
                let value = if fold == Fold::FlatMap { checker.listed(value) } else { value };
                let mut stand_ins = StandIns::default();
                if !checker.fits(gives, &value.ty, &mut stand_ins) {
                    return checker.unfit(name, gives, &value, &stand_ins);
                }
                checker.convert(value, &stand_ins.fill(gives).unwrap_or(Type::Error)).after(naming)
            })
        })
    }

    /// Goes through `items`, gathering what `key` makes of each into a result.
    pub(in crate::check) fn fold(
        &mut self,
        items: Expr,
        fold: Fold,
        span: Span,
        key: impl FnOnce(&mut Self, Expr) -> Expr,
    ) -> Expr {
        let item_type = items.ty.parts().first().cloned().unwrap_or(Type::Error);
        let mut key_type = Type::Error;
        let mut holding = Vec::new();
        let is_list = matches!(items.ty, Type::List(_));
        let items = if is_list { self.hold(items, &mut holding) } else { items };
        let list = is_list.then(|| items.clone());
        // What has been gathered so far, and the best key so far. Their types are known once `key`
        // is.
        let [gathered, best] = [(); 2].map(|()| self.scope.unnamed(Type::Int));
        let each = self.for_each(items, |checker, item| {
            let mut steps = Vec::new();
            let key = key(checker, item.clone());
            let is_sought = fold == Fold::MinBy && matches!(item.ty, Type::Unit(_));
            let key = checker.hold(if is_sought { key.least() } else { key }, &mut steps);
            key_type =
                if fold == Fold::Sum && key.ty == Type::Never { Type::Int } else { key.ty.clone() };
            let so_far = checker.scope.get(gathered, span);
            let link = |value: Expr| {
                let parts = [so_far.clone(), value];
                Expr::set(gathered, Expr::op(Op::List(ListOp::Link), parts, Type::Int, span))
            };
            let finish = |value: Expr| {
                Expr::statement(Kind::Break, [], span).after([Expr::set(gathered, value)])
            };
            let step = match fold {
                Fold::Sum => Expr::set(
                    gathered,
                    checker.arithmetic(Binary::Add, so_far.typed(key_type.clone()), key, span),
                ),
                Fold::Count => {
                    let one = Expr::constant(1, Type::Int, span);
                    key.then(Expr::set(
                        gathered,
                        checker.arithmetic(Binary::Add, so_far, one, span),
                    ))
                }
                Fold::Where => key.then(link(item)),
                Fold::Map | Fold::FlatMap => link(key),
                Fold::SortBy => link(Expr::op(Op::Build, [key, item], Type::Int, span)),
                Fold::Any => key.then(finish(Expr::truth(true, span))),
                Fold::Every => key.negated().then(finish(Expr::truth(false, span))),
                Fold::Find => {
                    key.then(finish(checker.convert(item, &item_type.clone().optional())))
                }
                Fold::MinBy | Fold::MaxBy => {
                    let pair = [key.clone(), checker.scope.get(best, span)];
                    let [low, high] =
                        if fold == Fold::MinBy { pair } else { [pair[1].clone(), key.clone()] };
                    let is_first = checker.scope.get(best, span).is_none();
                    let keep =
                        Expr::set(gathered, checker.convert(item, &item_type.clone().optional()));
                    let key = checker.convert(key, &key_type.clone().optional());
                    is_first
                        .or(Expr::test(Op::Less(key_type.clone()), low, high))
                        .then(keep.after([Expr::set(best, key)]))
                }
            };
            step.after(steps)
        });
        let so_far = self.scope.get(gathered, span);
        let listed =
            |item: Type| Expr::op(Op::List(ListOp::FromChain), [so_far.clone()], item.list(), span);
        let (start, result) = match fold {
            _ if key_type == Type::Error => return Expr::error(span),
            Fold::Sum => (0, so_far.typed(key_type)),
            Fold::Count => (0, so_far),
            Fold::Any | Fold::Every => ((fold == Fold::Every).into(), so_far.typed(Type::Bool)),
            Fold::Find | Fold::MinBy | Fold::MaxBy => (NONE, so_far.typed(item_type.optional())),
            Fold::Where => (NONE, listed(item_type)),
            Fold::Map => (NONE, listed(self.within_size(key_type, span))),
            Fold::FlatMap => (
                NONE,
                Expr::op(Op::List(ListOp::Flatten), [listed(key_type.clone())], key_type, span),
            ),
            Fold::SortBy => (
                NONE,
                Expr::op(
                    Op::List(ListOp::SortByKey(key_type)),
                    [listed(Type::Int)],
                    item_type.list(),
                    span,
                ),
            ),
        };
        let begin = |local, word| Expr::set(local, Expr::constant(word, Type::Int, span));
        let whole = result.after([begin(gathered, start), begin(best, NONE), each]);
        let Some(list) = list else { return whole };
        let ty = whole.ty.clone();
        Expr::new(Kind::Fold(gathered), [list, whole], ty, span).after(holding)
    }
}

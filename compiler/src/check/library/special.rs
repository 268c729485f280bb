//! The library functions that do not simply take a value: they take a type, a variable, or an
//! expression to be solved.

use enfilade_grammar::tree;
use enfilade_grammar::{Diagnostic, Span};
use enfilade_stdlib::library::{Fold, Special};
use enfilade_stdlib::{ListOp, Op};
use enfilade_values::dice::DieStyle;
use enfilade_values::{Type, Word};

use crate::check::expr::{Argument, Value};
use crate::check::{Checker, Want};
use crate::program::{DiceOp, Expr, Function, Kind, Statistic};

impl Checker<'_> {
    pub(super) fn special_call(
        &mut self,
        name: &str,
        arguments: &[Argument],
        span: Span,
    ) -> Option<Expr> {
        let function = Special::named(name)?;
        let argument = arguments.first()?;
        let written = match &argument.value {
            Value::Written(written) => *written,
            Value::Checked(value) if value.ty == Type::Error => return Some(Expr::error(span)),
            Value::Checked(_) => {
                let text = self.excerpt(argument.span);
                let error =
                    Diagnostic::error("wrong-inputs", format!("`{name}` needs its brackets"));
                return Some(self.reject(error.at(span).help(format!("Write `{name}({text})`."))));
            }
        };
        Some(match function {
            Special::All => self.all_cases(written, span),
            Special::Draw => self.draw(written, span),
            Special::Chance => self.odds(Statistic::Chance, written, span),
            Special::Mean => self.odds(Statistic::Mean, written, span),
        })
    }

    fn all_cases(&mut self, written: &tree::Expr, span: Span) -> Expr {
        let Some(id) = self.named_enum(written).filter(|&id| !self.types.enums[id].has_fields())
        else {
            let error = Diagnostic::error(
                "wrong-type",
                "`all` needs the name of an enum whose cases have no fields",
            );
            let names = self.types.enums.iter().map(|declared| declared.name.as_str());
            let guess = written
                .as_name()
                .and_then(|name| enfilade_grammar::suggest::did_you_mean(name, names));
            return self.reject(
                error
                    .at(written.span)
                    .help("To test the items of a list, use `every`.")
                    .maybe_help(guess),
            );
        };
        let cases: Vec<Word> = (0..self.types.enums[id].cases.len() as Word).collect();
        let list = self.heap.list(&cases);
        let item = &self.rules.items[self.declared.enum_items[id]];
        let members = if let tree::Body::Enum(members) = &item.body { &members[..] } else { &[] };
        let names = members.iter().map(|member| &member.name).chain([&item.name]);
        let marks: Vec<Expr> = names.filter_map(|name| self.assumed(name.span)).collect();
        self.stored(list, Type::Enum(id).list(), span).after(marks)
    }

    fn draw(&mut self, written: &tree::Expr, span: Span) -> Expr {
        let mut steps = Vec::new();
        if let Some(secret) = self.secret_named(written, &mut steps)
            && matches!(self.type_of_secret(&secret), Type::List(_))
        {
            let bag = self.read_secret(&secret, written.span);
            let bag = self.hold(bag, &mut steps);
            let (drawn, rest) = self.draw_from(bag, &mut steps, span);
            steps.push(self.write_secret(&secret, rest, span));
            return drawn.after(steps);
        }
        let bag = self.infer(written);
        if written.as_name().is_none() || !matches!(bag.ty, Type::List(_) | Type::Error) {
            let error = Diagnostic::error("wrong-type", "`draw` needs a `var` that holds a list");
            return self.reject(
                error
                    .at(written.span)
                    .help("To pick an item and leave the list as it is, write `d(...)`."),
            );
        }
        let Some((variable, _)) = self.variable(written) else { return Expr::error(span) };
        let (drawn, rest) = self.draw_from(bag, &mut steps, span);
        steps.push(Expr::statement(Kind::Set(variable), [rest], span));
        drawn.after(steps)
    }

    /// Draws every item in turn.
    pub(super) fn shuffled(&mut self, items: Expr, span: Span) -> Expr {
        let mut steps = Vec::new();
        let items = self.hold(items, &mut steps);
        let bag = self.scope.unnamed(items.ty.clone());
        steps.push(Expr::set(bag, items.clone()));
        let drawing = |checker: &mut Self, _| {
            let mut steps = Vec::new();
            let (drawn, rest) = checker.draw_from(checker.scope.get(bag, span), &mut steps, span);
            steps.push(Expr::set(bag, rest));
            drawn.after(steps)
        };
        self.fold(items, Fold::Map, span, drawing).after(steps)
    }

    /// An item at random, and the rest of the `bag`, which is read twice.
    fn draw_from(&mut self, bag: Expr, steps: &mut Vec<Expr>, span: Span) -> (Expr, Expr) {
        let (die, item) = self.die(bag.clone(), DieStyle::Bag);
        let list = bag.ty.clone();
        let drawn =
            self.hold(Expr::new(Kind::Dice(DiceOp::One, item.clone()), [die], item, span), steps);
        let gone = Expr::op(Op::Build, [drawn.clone()], list.clone(), span);
        (drawn, Expr::op(Op::List(ListOp::Without), [bag, gone], list, span))
    }

    /// The inside becomes a function of the variables that it uses, so it works on copies of them.
    fn odds(&mut self, statistic: Statistic, written: &tree::Expr, span: Span) -> Expr {
        let outside = self.scope.locals.len();
        let body = self.sealed(|checker| match statistic {
            Statistic::Chance => checker.check(written, &Type::Bool),
            Statistic::Mean => {
                let value = checker.value(written, &Want::Anything);
                let value = checker.summed(value);
                if value.ty.is_numeric() { value } else { checker.convert(value, &Type::Number) }
            }
        });
        if body.ty == Type::Error {
            return body;
        }

        let ty = if matches!(body.ty, Type::Measure(_)) { body.ty.clone() } else { Type::Number };
        let (function, arguments) = self.lift(Function::giving(body), outside, &[]);
        Expr::new(Kind::Odds(statistic, function), arguments, ty, span)
    }
}

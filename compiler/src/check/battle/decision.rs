//! A decision: its options, the built-in player's advice, and the words for a person.

use enfilade_grammar::tree::{self, ExprKind, Member, MemberBody};
use enfilade_grammar::{Diagnostic, Span};
use enfilade_stdlib::number::Rounding;
use enfilade_stdlib::{Edge, ListOp, NONE, Op, Range, Type, UnitOp, Word, in_words};
use rustc_hash::FxHashSet;

use super::kinds::clause;
use super::secrets::mark;
use crate::check::library::Fold;
use crate::check::{Checker, Want};
use crate::flatten::Item;
use crate::program::{Expr, Kind, Secrecy, Weighing};

#[derive(Clone, Copy, PartialEq)]
enum Takes {
    One,
    OneOrNone,
    Several,
}

impl Checker<'_> {
    pub(in crate::check) fn decision(
        &mut self,
        item: &Item,
        lines: &[Member],
        parameters: &[(String, Expr)],
        result: &Type,
    ) -> Expr {
        let span = item.name.span;
        let [Some(by), Some(from)] = [
            ("by", "who decides", "by regiment.side"),
            ("from", "what its options are", "from [true, false]"),
        ]
        .map(|(keyword, what, example)| {
            let found = clause(lines, keyword).map(|(_, values)| values);
            if found.is_none() {
                let error = Diagnostic::error(
                    "bad-decision",
                    format!("`{}` does not say {what}", item.name.text),
                );
                self.report(error.at(span).help(format!("Give it a line such as `{example}`.")));
            }
            found
        }) else {
            return Expr::error(span);
        };
        let mut steps: Vec<Expr> =
            lines.iter().filter_map(|line| self.assumed(line.name.span)).collect();
        let side = self.decider(&by[0], lines);
        let side = self.hold(self.weighed(Weighing::Decider, side), &mut steps);
        let restore_viewer = self.look_as(&side, &mut steps);
        let mut lets = Vec::new();
        for line in lines {
            if let MemberBody::Let(statement) = &line.body {
                lets.push(self.expr(statement, &Want::Effect));
            }
        }
        let (options, takes) = self.options(from, &result.unbounded());
        let how_many = self.how_many(lines, takes, span);
        let bearings = bearings(&lets, [&options, &how_many]);
        steps.extend(bearings.into_iter().zip(lets).map(|(on, line)| self.weighed(on, line)));
        let options = self.hold(self.weighed(Weighing::Options, options), &mut steps);
        let how_many = self.hold(self.weighed(Weighing::Options, how_many), &mut steps);

        let about = parameters
            .iter()
            .map(|(_, value)| value.clone())
            .filter(|value| matches!(value.ty, Type::Unit(_)));
        let parts = [
            self.advice(lines, &options, &how_many, takes),
            side,
            options.clone(),
            how_many,
            self.question(item, lines, parameters),
            self.labels(lines, &options),
            Expr::op(Op::Build, about.collect::<Vec<_>>(), Type::Unit(None).list(), span),
        ];
        let parts = parts.map(|part| self.weighed(Weighing::Advice, part));
        let places = self.hold(Expr::new(Kind::Decide, parts, Type::Int.list(), span), &mut steps);
        steps.extend(restore_viewer);
        let chosen = self.chosen(options, places, takes);
        self.convert_for(chosen, result, "The choice").after(steps)
    }

    /// Weighing a decision is no part of the game: it is not told, and changes nothing.
    fn weighed(&self, bears_on: Weighing, line: Expr) -> Expr {
        let note = self.has_secrets().then(|| mark(Secrecy::Weighing(bears_on), [], line.span));
        line.after(Vec::from_iter(note)).pure("A line of a decision").quiet()
    }

    /// The side must be known first, since a `let` sees only what that side can.
    fn decider(&mut self, by: &tree::Expr, lines: &[Member]) -> Expr {
        let reported = self.diagnostics.len();
        let side = self.check(by, &self.library_type("Side"));
        for error in &mut self.diagnostics[reported..] {
            let name = error.span().map(|span| self.files.slice(span));
            if error.code == "unknown-name"
                && lines.iter().any(|line| Some(line.name.text.as_str()) == name)
            {
                error.help = Some(
                    "`by` comes before every `let`, so it can use only the inputs.".to_owned(),
                );
            }
        }
        side
    }

    /// Hides the other sides' secrets, unless some side is already imagining this decision. Gives
    /// the step that undoes it.
    fn look_as(&mut self, side: &Expr, steps: &mut Vec<Expr>) -> Option<Expr> {
        if !self.has_secrets() {
            return None;
        }
        steps.push(mark(Secrecy::Asked, [side.clone()], side.span));
        let viewer = self.library_value("_viewer", side.span);
        let before = self.hold(viewer, steps);
        let look = self.set_library_value("_viewer", side.clone());
        steps.push(before.clone().is_none().then(look));
        Some(self.set_library_value("_viewer", before))
    }

    fn options(&mut self, from: &[tree::Expr], result: &Type) -> (Expr, Takes) {
        let (option, takes) = match result {
            Type::Optional(option) => (&**option, Takes::OneOrNone),
            Type::List(option) => (&**option, Takes::Several),
            option => (option, Takes::One),
        };
        let is_range =
            matches!(from[0].unbracketed().kind, ExprKind::Binary(tree::Binary::Range, ..));
        let hint = if is_range { option.clone() } else { option.clone().list() };
        let options = self.value(&from[0], &Want::Like(hint));
        let options = match from.get(1) {
            Some(step) => self.stepped(options, step),
            None => self.listed(options),
        };
        if matches!(options.ty, Type::Range(_)) {
            let error =
                Diagnostic::error("bad-decision", "This range needs a `step`").at(options.span);
            return (self.reject(error.help("Write it like `from 0deg..45deg step 5deg`.")), takes);
        }
        if takes == Takes::Several
            && !self.converts(&options.ty, result)
            && self.converts(&options.ty, &result.clone().list())
        {
            return (self.convert(options, &result.clone().list()), Takes::One);
        }
        (self.convert(options, &option.clone().list()), takes)
    }

    fn stepped(&mut self, range: Expr, step: &tree::Expr) -> Expr {
        let (span, end) = (range.span, range.ty.parts().first().cloned().unwrap_or(Type::Error));
        if range.ty == Type::Error {
            return range;
        }
        if !matches!(range.kind, Kind::Op(Op::Range(Edge::Included, Edge::Included)))
            || range.parts.len() != 2
            || !end.is_numeric()
        {
            let error = Diagnostic::error(
                "bad-decision",
                "`step` needs a range of numbers or measures, with both of its ends",
            );
            return self.reject(error.at(span).help("Write it like `from 0deg..45deg step 5deg`."));
        }
        let step = if end == Type::Int {
            self.value(step, &Want::Anything)
        } else {
            self.check(step, &end)
        };
        let is_whole = end == Type::Int && step.ty == Type::Int;
        let amount = if end == Type::Int { Type::Number } else { end };
        let values: Vec<Expr> = range
            .parts
            .into_iter()
            .chain([step])
            .map(|value| self.convert(value, &amount))
            .collect();
        let amounts = Expr::op(Op::List(ListOp::Stepped), values, amount.list(), span);
        if !is_whole {
            return amounts;
        }
        self.fold(amounts, Fold::Map, span, |_, amount| {
            Expr::op(Op::Round(Rounding::Down), [amount], Type::Int, span)
        })
    }

    fn how_many(&mut self, lines: &[Member], takes: Takes, span: Span) -> Expr {
        let (fewest, most) = match (takes, clause(lines, "choose")) {
            (Takes::Several, Some((_, values))) => {
                return self.check(&values[0], &Type::Int.range());
            }
            (_, Some((name, _))) => {
                let error = Diagnostic::error(
                    "bad-decision",
                    "`choose` is for a decision that gives several options",
                );
                return self.reject(
                    error.at(name.span).help("Make its result a list, as in `-> [Regiment]`."),
                );
            }
            (Takes::One, None) => (1, 1),
            (Takes::OneOrNone, None) => (0, 1),
            (Takes::Several, None) => (0, Word::MAX),
        };
        let range = Range::between(fewest, most).store(&mut self.heap);
        self.stored(range, Type::Int.range(), span)
    }

    /// For each option, what the `x => ...` of a line makes of it, or else what `usual` does.
    fn for_each_option(
        &mut self,
        line: Option<&tree::Expr>,
        options: &Expr,
        want: &Want,
        usual: impl FnOnce(Expr) -> Expr,
    ) -> Expr {
        let span = line.map_or(options.span, |line| line.span);
        self.fold(options.clone(), Fold::Map, span, |checker, option| {
            let Some(ExprKind::Lambda(binder, body)) = line.map(|line| &line.kind) else {
                return usual(option);
            };
            checker.sealed(|checker| {
                let (mut naming, ty) = (Vec::new(), option.ty.clone());
                checker.bind_names(binder, option, &ty, false, &mut naming);
                let value = checker.value(body, want);
                checker.summed(value).after(naming)
            })
        })
    }

    fn advice(&mut self, lines: &[Member], options: &Expr, how_many: &Expr, takes: Takes) -> Expr {
        let prefer = clause(lines, "prefer").map(|(_, values)| &values[0]);
        let scores = self.for_each_option(prefer, options, &Want::Anything, |option| {
            Expr::constant(0, Type::Int, option.span)
        });
        let (score, span) =
            (scores.ty.parts().first().cloned().unwrap_or(Type::Error), scores.span);
        if !self.is_ordered(score.present()) {
            let message = format!("A score must have an order, but this is {}", self.a(&score));
            let help =
                "Give a number, the higher the better, or `none` for an option that is not wanted.";
            return self.reject(Diagnostic::error("bad-decision", message).at(span).help(help));
        }
        let best = Expr::op(
            Op::Unit(UnitOp::Advise(score)),
            [scores, how_many.clone()],
            Type::Int.list(),
            options.span,
        );
        if takes != Takes::One {
            return best;
        }
        let one = || Expr::constant(1, Type::Int, span);
        Expr::test(Op::Equal, size(options), one())
            .choose(Expr::op(Op::Build, [one()], Type::Int.list(), span), best)
    }

    fn question(&mut self, item: &Item, lines: &[Member], parameters: &[(String, Expr)]) -> Expr {
        if let Some((_, values)) = clause(lines, "ask") {
            return self.check(&values[0], &Type::Text);
        }
        let span = item.name.span;
        let mut parts = vec![self.plain_text(
            &item.about.title.clone().unwrap_or_else(|| in_words(&item.name.text)),
            span,
        )];
        for (at, (_, value)) in parameters.iter().enumerate() {
            parts.extend([
                self.plain_text(if at == 0 { ": " } else { ", " }, span),
                value.clone().title(),
            ]);
        }
        Expr::text(parts, span)
    }

    fn labels(&mut self, lines: &[Member], options: &Expr) -> Expr {
        let label = clause(lines, "label").map(|(_, values)| &values[0]);
        let route = self.library_type("Route");
        let usual = |option: Expr| {
            if option.ty == route { option.part(0, Type::Hex) } else { option }.title()
        };
        self.for_each_option(label, options, &Want::Exactly(Type::Text), usual)
    }

    fn chosen(&mut self, options: Expr, places: Expr, takes: Takes) -> Expr {
        let (option, span) =
            (options.ty.parts().first().cloned().unwrap_or(Type::Error), places.span);
        let item = |list: Expr, place: Expr, ty: Type| {
            Expr::op(Op::List(ListOp::Item), [list, place], ty, span)
        };
        if takes == Takes::Several {
            return self.fold(places, Fold::Map, span, |_, place| item(options, place, option));
        }
        let int = |number| Expr::constant(number, Type::Int, span);
        let first = item(options, item(places.clone(), int(1), Type::Int), option.clone());
        if takes == Takes::One {
            return first;
        }
        let optional = option.optional();
        let first = self.convert(first, &optional);
        Expr::test(Op::Equal, size(&places), int(0))
            .choose(Expr::constant(NONE, optional, span), first)
    }
}

/// For each of a decision's `lets`, whether any of the lines that give its `options` uses it.
fn bearings(lets: &[Expr], options: [&Expr; 2]) -> Vec<Weighing> {
    let mut used: FxHashSet<_> =
        options.into_iter().flat_map(Expr::walk).filter_map(Expr::local_read).collect();
    let mut bearings = vec![Weighing::Advice; lets.len()];
    for (line, bearing) in lets.iter().zip(&mut bearings).rev() {
        if line.walk().filter_map(Expr::local_set).any(|it| used.contains(&it)) {
            used.extend(line.walk().filter_map(Expr::local_read));
            *bearing = Weighing::Options;
        }
    }
    bearings
}

fn size(list: &Expr) -> Expr {
    Expr::op(Op::List(ListOp::Size), [list.clone()], Type::Int, list.span)
}

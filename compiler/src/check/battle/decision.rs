//! A decision: its options, its script's advice, and the words for a person.

use enfilade_grammar::tree::{self, ExprKind, Member, MemberBody};
use enfilade_grammar::{Diagnostic, Span};
use enfilade_stdlib::library::{Fold, LibraryRule, LibraryType, LibraryValue};
use enfilade_stdlib::{ListOp, Op, UnitOp};
use enfilade_values::number::Rounding;
use enfilade_values::{Edge, NONE, Range, Type, Word, in_words};
use rustc_hash::FxHashSet;

use super::kinds::clause;
use super::secrets::mark;
use crate::check::{Checker, Want};
use crate::program::{DecisionPart, Expr, Kind, Secrecy, Weighing};
use crate::rules::Item;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Takes {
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
        let anywhere = self.anywhere(lines, &options, takes);
        let found = anywhere.as_ref().map(|line| &line.found);
        let bearings = bearings(&lets, [&options, &how_many].into_iter().chain(found));
        steps.extend(bearings.into_iter().zip(lets).map(|(on, line)| match on {
            Weighing::Advice => self.weighed(on, line).advising(),
            _ => self.weighed(on, line),
        }));
        let options = self.hold(self.weighed(Weighing::Options, options), &mut steps);
        let how_many = self.hold(self.weighed(Weighing::Options, how_many), &mut steps);

        let about = parameters
            .iter()
            .map(|(_, value)| value.clone())
            .filter(|value| matches!(value.ty, Type::Unit(_)));
        let [advice, ranking] = self.advice(lines, &options, &how_many, takes);
        let advice =
            advice.after(Vec::from_iter(self.mark_choice(item, &options, &how_many, takes)));
        let inputs = parameters.iter().map(|(_, value)| value.clone());
        let is_a_case = |ty: &Type| !ty.is_numeric() && self.types.orders_by_word(ty);
        let cases = inputs.filter(|value| is_a_case(&value.ty)).map(|it| it.typed(Type::Int));
        let cases = Expr::op(Op::Build, cases.collect::<Vec<_>>(), Type::Int.list(), span);
        let question = self.question(item, lines, parameters);
        let labelled = anywhere.as_ref().map(|line| line.labelled);
        let labels =
            self.labels(lines, &labelled.map_or(options.clone(), |it| self.scope.get(it, span)));
        let parts = [
            advice,
            side.clone(),
            options.clone(),
            how_many,
            Expr::op(Op::Build, about.collect::<Vec<_>>(), Type::Unit(None).list(), span),
            cases,
            Expr::truth(anywhere.is_some(), span),
            question,
            labels.clone().after(Vec::from_iter(labelled.map(|it| Expr::set(it, options.clone())))),
            ranking,
        ];
        let mut parts = parts.map(|part| self.weighed(Weighing::Advice, part));
        for part in [
            DecisionPart::Advice,
            DecisionPart::Question,
            DecisionPart::Labels,
            DecisionPart::Ranking,
        ] {
            parts[part as usize] = std::mem::take(&mut parts[part as usize]).advising();
        }
        let places = self.hold(Expr::new(Kind::Decide, parts, Type::Int.list(), span), &mut steps);
        let found = anywhere.map(|line| {
            let found = self.found_at_a_point(line, &places, side, labels);
            self.hold(found, &mut steps)
        });
        steps.extend(restore_viewer);
        let list = options.ty.clone();
        let mut chosen = self.chosen(options, places, takes);
        if let Some(found) = found {
            let operands = [found.clone().typed(list), Expr::constant(1, Type::Int, span)];
            let first = Expr::op(Op::List(ListOp::Item), operands, chosen.ty.clone(), span);
            chosen = found.is_none().choose(chosen, first);
        }
        self.convert_for(chosen, result, "The choice").after(steps)
    }

    /// Marks that a result rests on this decision's advice, unless there is only one answer.
    fn mark_choice(
        &self,
        item: &Item,
        options: &Expr,
        how_many: &Expr,
        takes: Takes,
    ) -> Option<Expr> {
        let span = item.name.span;
        let place = self.decisions.iter().position(|it| it.span == span)?;
        let int = |number| Expr::constant(number, Type::Int, span);
        let there_are = |number| Expr::test(Op::Equal, options.clone().size(), int(number));
        let is_forced = match takes {
            Takes::One => there_are(1),
            _ => {
                let may_decline = Expr::test(Op::Within(Type::Int), int(0), how_many.clone());
                there_are(0).or(there_are(1).and(may_decline.negated()))
            }
        };
        let mark = Kind::Assumed(self.rules.assumptions.len() + place);
        Some(is_forced.negated().then(Expr::statement(mark, [], span)))
    }

    /// Weighing a decision is no part of the game: it is not told, and changes nothing.
    pub(super) fn weighed(&self, bears_on: Weighing, line: Expr) -> Expr {
        self.marked(bears_on, line).pure("A line of a decision").quiet()
    }

    /// `line`, with the mark by which the pass that follows secrets knows it.
    pub(super) fn marked(&self, bears_on: Weighing, line: Expr) -> Expr {
        let note = self.has_secrets().then(|| mark(Secrecy::Weighing(bears_on), [], line.span));
        line.after(Vec::from_iter(note))
    }

    /// The side must be known first, since a `let` sees only what that side can.
    fn decider(&mut self, by: &tree::Expr, lines: &[Member]) -> Expr {
        let reported = self.diagnostics.len();
        let side = self.check(by, &self.library_type(LibraryType::Side));
        for error in &mut self.diagnostics[reported..] {
            let name = error.span().map(|span| self.files.slice(span));
            if error.code == "unknown-name"
                && lines.iter().any(|line| Some(line.name.text.as_str()) == name)
            {
                error.help =
                    Some("`by` comes before every `let`, so it can use only the inputs.".into());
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
        let viewer = self.library_value(LibraryValue::Viewer, side.span);
        let before = self.hold(viewer, steps);
        let look = self.set_library_value(LibraryValue::Viewer, side.clone());
        steps.push(before.clone().is_none().then(look));
        Some(self.set_library_value(LibraryValue::Viewer, before))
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
        usual: impl FnOnce(&mut Self, Expr) -> Expr,
    ) -> Expr {
        let span = line.map_or(options.span, |line| line.span);
        self.fold(options.clone(), Fold::Map, span, |checker, option| {
            let Some(ExprKind::Lambda(binder, body)) = line.map(|line| &line.kind) else {
                return usual(checker, option);
            };
            checker.sealed(|checker| {
                let (mut naming, ty) = (Vec::new(), option.ty.clone());
                checker.bind_names(binder, option, &ty, false, &mut naming);
                let value = checker.value(body, want);
                checker.summed(value).after(naming)
            })
        })
    }

    /// The places that the script takes, and then its ranking, which uses the same scores.
    fn advice(
        &mut self,
        lines: &[Member],
        options: &Expr,
        how_many: &Expr,
        takes: Takes,
    ) -> [Expr; 2] {
        let prefer = clause(lines, "prefer").map(|(_, values)| &values[0]);
        let scores = self.for_each_option(prefer, options, &Want::Anything, |_, option| {
            Expr::constant(0, Type::Int, option.span)
        });
        let (score, span) =
            (scores.ty.parts().first().cloned().unwrap_or(Type::Error), scores.span);
        // Where an option may be left, `false` could be taken to mean that it is not wanted.
        let is_yes_or_no = score == Type::Bool && takes == Takes::One;
        if !self.is_ordered(score.present()) && !is_yes_or_no {
            let message = format!("A score must have an order, but this is {}", self.a(&score));
            let help =
                "Give a number, the higher the better, or `none` for an option that is not wanted.";
            let error = Diagnostic::error("bad-decision", message).at(span).help(help);
            return [self.reject(error), Expr::error(span)];
        }
        let kept = self.scope.unnamed(scores.ty.clone());
        let any_number = Range::between(0, Word::MAX).store(&mut self.heap);
        let any_number = self.stored(any_number, Type::Int.range(), span);
        let best = |how_many: Expr| {
            let advise = Op::Unit(UnitOp::Advise(score.clone()));
            Expr::op(advise, [self.scope.get(kept, span), how_many], Type::Int.list(), options.span)
        };
        let both = [best(how_many.clone()).after([Expr::set(kept, scores)]), best(any_number)];
        if takes != Takes::One {
            return both;
        }
        let one = || Expr::constant(1, Type::Int, span);
        both.map(|places| {
            Expr::test(Op::Equal, options.clone().size(), one())
                .choose(Expr::op(Op::Build, [one()], Type::Int.list(), span), places)
        })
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
        self.for_each_option(label, options, &Want::Exactly(Type::Text), Self::usual_label)
    }

    /// A route is known by its hex, a move by what it does, and anything else by its title.
    fn usual_label(&mut self, option: Expr) -> Expr {
        if option.ty == self.library_type(LibraryType::Route) {
            return option.part(0, Type::Hex).title();
        }
        if self.is_offered(LibraryRule::Described) {
            let (described, span) = (self.library(LibraryRule::Described), option.span);
            if option.ty == self.signature(described).parameters[0].ty {
                let step = self.default_of(described, 1, vec![option.clone()], span);
                return self.call_library(LibraryRule::Described, [option, step], span);
            }
        }
        option.title()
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
        Expr::test(Op::Equal, places.clone().size(), int(0))
            .choose(Expr::constant(NONE, optional, span), first)
    }
}

/// For each of a decision's `lets`, whether any of the lines that give its `options` uses it.
fn bearings<'e>(lets: &[Expr], options: impl Iterator<Item = &'e Expr>) -> Vec<Weighing> {
    let mut used: FxHashSet<_> =
        options.flat_map(Expr::walk).filter_map(Expr::local_read).collect();
    let mut bearings = vec![Weighing::Advice; lets.len()];
    for (line, bearing) in lets.iter().zip(&mut bearings).rev() {
        if line.walk().filter_map(Expr::local_set).any(|it| used.contains(&it)) {
            used.extend(line.walk().filter_map(Expr::local_read));
            *bearing = Weighing::Options;
        }
    }
    bearings
}

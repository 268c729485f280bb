//! The lines of a `unit` that are not fields, as functions of the unit.

use enfilade_grammar::tree::{self, MemberBody};
use enfilade_grammar::{Diagnostic, Span};
use enfilade_stdlib::Op;
use enfilade_stdlib::library::{LibraryRule, LibraryType, UnitLine};
use enfilade_values::{NONE, Type, in_words};

use super::Hook;
use super::kinds::is_of_kind;
use crate::check::function::Key;
use crate::check::{Checker, Want};
use crate::program::{Expr, Function, Kind};

impl<'a> Checker<'a> {
    pub(super) fn request_unit_lines(&mut self) {
        for kind in 0..self.battle.kinds.len() {
            let requirements = self
                .requirements(kind)
                .into_iter()
                .map(|(place, _)| Hook::Requirement(kind, place));
            for hook in
                UnitLine::ALL.map(|line| Hook::Line(kind, line)).into_iter().chain(requirements)
            {
                self.request(Key::Hook(hook));
            }
        }
    }

    /// The place of each `require` among a kind's members, and its condition.
    pub(super) fn requirements(&self, kind: usize) -> Vec<(usize, Span)> {
        let members = self.battle.kinds[kind].members.iter().enumerate();
        let found = members.filter_map(|(place, member)| match &member.body {
            MemberBody::Require(parts) => Some((place, parts[0].span)),
            _ => None,
        });
        found.collect()
    }

    fn of_a_unit(
        &mut self,
        kind: Option<usize>,
        body: impl FnOnce(&mut Self, Expr) -> Expr,
    ) -> Function {
        let span = kind.map_or(Span::default(), |kind| {
            self.rules.items[self.battle.kinds[kind].item].name.span
        });
        let this = self.scope.unnamed(Type::Unit(kind));
        self.scope.this = Some(this);
        let unit = self.scope.get(this, span);
        Function {
            parameters: vec![("unit".to_owned(), unit.clone())],
            ..Function::giving(body(self, unit))
        }
    }

    fn result_of(&mut self, line: UnitLine) -> Type {
        self.signature(self.library(line)).result.clone()
    }

    pub(super) fn dispatch(&mut self, line: UnitLine) -> Function {
        let result = self.result_of(line);
        self.of_a_unit(None, |checker, unit| {
            let mut parts = checker.line_of_an_unseen(&unit, line, &result);
            let span = unit.span;
            for kind in 0..checker.battle.kinds.len() {
                parts.push(is_of_kind(unit.clone(), kind));
                parts.push(checker.call_hook(
                    Hook::Line(kind, line),
                    vec![unit.clone()],
                    result.clone(),
                    span,
                ));
            }
            parts.push(fail(checker.plain_text("This unit is of no kind", span)));
            Expr::new(Kind::If, parts, result, span)
        })
    }

    pub(super) fn unit_line(&mut self, kind: usize, line: UnitLine) -> Function {
        let result = self.result_of(line);
        self.of_a_unit(Some(kind), |checker, unit| {
            let body = match line {
                UnitLine::Size => checker.size(kind, unit.span).pure("A footprint"),
                UnitLine::Strength => checker.strength(kind, unit.span).pure("A unit's `strength`"),
                UnitLine::Status => checker.status(kind, &unit).pure("A unit's `status`"),
                UnitLine::Secrets => checker.secrets(kind, &unit),
                UnitLine::Fields => checker.open_fields(kind, &unit),
            };
            body.typed(result)
        })
    }

    /// The expressions of a kind's line, with the mark for it if it is assumed.
    fn marked_clause(&self, kind: usize, keyword: &str, marks: &mut Vec<Expr>) -> &'a [tree::Expr] {
        let Some((name, values)) = self.battle.kinds[kind].clause(keyword) else { return &[] };
        marks.extend(self.assumed(name.span));
        values
    }

    fn size(&mut self, kind: usize, span: Span) -> Expr {
        let mut marks = Vec::new();
        let length = self.library_type(LibraryType::Length);
        let footprint = self.marked_clause(kind, "footprint", &mut marks);
        let [width, depth] = [0, 1].map(|at| match footprint.get(at) {
            Some(written) => self.check(written, &length),
            None => Expr::constant(0, length.clone(), span),
        });
        let is_solid = match self.marked_clause(kind, "solid", &mut marks).first() {
            Some(written) => self.check(written, &Type::Bool),
            None => Expr::truth(!footprint.is_empty(), span),
        };
        Expr::op(Op::Build, [width, depth, is_solid], Type::Int, span).after(marks)
    }

    fn strength(&mut self, kind: usize, span: Span) -> Expr {
        let mut marks = Vec::new();
        let Some(written) = self.marked_clause(kind, "strength", &mut marks).first() else {
            return Expr::constant(NONE, Type::Number.optional(), span);
        };
        let amount = self.value(written, &Want::Anything);
        let is_men = self.is_measure(&amount.ty, LibraryType::Men);
        if amount.ty != Type::Error {
            self.battle.strengths.push((written.span, is_men));
        }
        // Men are counted in grains of one man.
        if is_men { amount } else { self.convert(amount, &Type::Number) }.after(marks)
    }

    pub(super) fn counts_men(&mut self) -> bool {
        let first =
            |men: bool| self.battle.strengths.iter().find(|line| line.1 == men).map(|line| line.0);
        let (men, number) = (first(true), first(false));
        if let Some((men, number)) = men.zip(number) {
            let error = Diagnostic::error(
                "mixed-types",
                "A side's losses are added up, so every `strength` must count the same thing",
            )
            .label(number, "this is a bare number")
            .label(men, "and this is in men");
            self.report(error.help("Give both in men, or leave one out."));
        }
        men.is_some()
    }

    fn status(&mut self, kind: usize, unit: &Expr) -> Expr {
        let mut marks = Vec::new();
        if let Some(written) = self.marked_clause(kind, "status", &mut marks).first() {
            return self.check(written, &Type::Text);
        }
        let mut parts = Vec::new();
        for (field, written) in self.battle.kinds[kind].fields.clone().into_iter().enumerate() {
            if written.is_var && !written.is_secret {
                let gap = if parts.is_empty() { "" } else { ", " };
                let name = written.field.name.text.replace('_', " ");
                parts.push(self.plain_text(&format!("{gap}{name}: "), unit.span));
                parts.push(self.true_value(unit, kind, field, unit.span).title());
            }
        }
        Expr::text(parts, unit.span)
    }

    fn secrets(&mut self, kind: usize, unit: &Expr) -> Expr {
        let mut secrets = Vec::new();
        let span = unit.span;
        for (field, written) in self.battle.kinds[kind].fields.clone().into_iter().enumerate() {
            if written.is_secret {
                let tree::Parameter { name, about, .. } = &written.field;
                let parts = [
                    self.plain_text(
                        &about.title.clone().unwrap_or_else(|| in_words(&name.text)),
                        span,
                    ),
                    self.true_value(unit, kind, field, span).title(),
                    self.is_revealed(unit, kind, field, span),
                ];
                secrets.push(Expr::op(Op::Build, parts, Type::Int, span));
            }
        }
        Expr::op(Op::Build, secrets, Type::Int, span)
    }

    fn open_fields(&mut self, kind: usize, unit: &Expr) -> Expr {
        let mut fields = Vec::new();
        let span = unit.span;
        for (field, written) in self.battle.kinds[kind].fields.clone().into_iter().enumerate() {
            if !written.is_secret {
                let value = self.true_value(unit, kind, field, span);
                let only_if = |fits: bool| match fits {
                    true => value.clone(),
                    false => Expr::constant(NONE, Type::Never.optional(), span),
                };
                let count = only_if(value.ty.unbounded() == Type::Int);
                let men = only_if(self.is_measure(&value.ty, LibraryType::Men));
                let name = self.plain_text(&written.field.name.text, span);
                fields.push(Expr::op(
                    Op::Build,
                    [name, value.title(), count, men],
                    Type::Int,
                    span,
                ));
            }
        }
        Expr::op(Op::Build, fields, Type::Int, span)
    }

    /// Gives the complaint, or `none` if the unit meets the requirement.
    pub(super) fn requirement(&mut self, kind: usize, place: usize) -> Function {
        let MemberBody::Require(parts) = &self.battle.kinds[kind].members[place].body else {
            return Function::default();
        };
        self.of_a_unit(Some(kind), |checker, unit| {
            let fine = Expr::constant(NONE, Type::Text.optional(), unit.span);
            let holds = checker.check(&parts[0], &Type::Bool);
            holds.choose(fine, checker.check(&parts[1], &Type::Text)).pure("`require`")
        })
    }

    /// It is emptied later, unless the footprint turns out to read the field.
    pub(super) fn after_change(&mut self, kind: usize) -> Function {
        self.request(Key::Hook(Hook::Line(kind, UnitLine::Size)));
        self.of_a_unit(Some(kind), |checker, unit| {
            checker.call_library(LibraryRule::Resize, [unit], Span::default())
        })
    }
}

/// Stops with `message`, which is a text.
pub fn fail(message: Expr) -> Expr {
    message.stop_with("battle-fault")
}

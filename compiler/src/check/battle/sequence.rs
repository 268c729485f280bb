//! Sequences of phases, and the declarations that a battle looks for by name.

use enfilade_grammar::tree::{self, Member, MemberBody, Repetition};
use enfilade_grammar::{Diagnostic, Span};
use enfilade_values::{NONE, Type, in_words};

use crate::check::scope::Returns;
use crate::check::{Checker, Want};
use crate::program::{Expr, Function, Kind, LocalId, LoopKind, Role, Stage};

impl Checker<'_> {
    pub(in crate::check) fn sequence(&mut self, members: &[Member], span: Span) -> Expr {
        self.scope.returns = Returns::Declared(Type::Nothing);
        self.phases(members, &[], span)
    }

    /// `repeats` are the names that the groups around these phases repeat for.
    fn phases(&mut self, members: &[Member], repeats: &[LocalId], span: Span) -> Expr {
        self.nested(|checker| {
            let mut steps = Vec::new();
            for member in members {
                steps.extend(checker.assumed(member.name.span));
                steps.push(match &member.body {
                    MemberBody::Phase(body) => checker.phase(member, body, repeats),
                    MemberBody::Group(repetition, inner) => {
                        checker.group(repetition, inner, repeats, member.name.span)
                    }
                    MemberBody::Let(statement) => checker.expr(statement, &Want::Effect),
                    _ => continue,
                });
                // Counting every unit after each unit's own phase would take quadratic time.
                let is_a_case =
                    |&it: &LocalId| matches!(checker.scope.locals[it].declared, Type::Enum(_));
                if repeats.iter().all(is_a_case) && !matches!(member.body, MemberBody::Let(_)) {
                    steps.push(Expr::stage(Stage::PhaseEnds, [], member.name.span));
                }
            }
            Expr::nothing(span).after(steps)
        })
    }

    fn phase(
        &mut self,
        Member { name, about, .. }: &Member,
        body: &tree::Expr,
        repeats: &[LocalId],
    ) -> Expr {
        let outside = self.scope.locals.len();
        let body = self.sealed(|checker| {
            checker.scope.returns = Returns::Declared(Type::Nothing);
            checker.expr(body, &Want::Effect)
        });
        let function = Function {
            name: name.text.clone(),
            title: Some(about.title.clone().unwrap_or_else(|| in_words(&name.text))),
            role: Role::Phase,
            usual: vec![None; repeats.len()],
            ..Function::giving(Expr::nothing(name.span).after([body]))
        };
        let (function, arguments) = self.lift(function, outside, repeats);
        Expr::new(Kind::Call(function), arguments, Type::Nothing, name.span)
    }

    fn group(
        &mut self,
        repetition: &Repetition,
        members: &[Member],
        repeats: &[LocalId],
        span: Span,
    ) -> Expr {
        let known = self.scope.in_sight.len();
        let inner = |checker: &mut Self| {
            let repeats = [repeats, &checker.scope.in_sight[known..]].concat();
            checker.phases(members, &repeats, span)
        };
        self.nested(|checker| match repetition {
            Repetition::For(binder, items) => checker.go_through(binder, items, inner),
            Repetition::If(test) => checker.condition(test).then(inner(checker)),
            Repetition::While(test) => {
                let lap = checker
                    .condition(test)
                    .choose(inner(checker), Expr::statement(Kind::Break, [], span));
                Expr::statement(Kind::Loop(LoopKind::Open), [lap, Expr::nothing(span)], test.span)
            }
        })
    }

    pub(super) fn play_sequence(&mut self, name: &str) -> Option<Expr> {
        let item = self.rules.own("sequence", name)?;
        let name = &self.rules.items[item].name;
        Some(self.call_item(item, name, Vec::new(), name.span))
    }

    pub(super) fn warn_of_setup_that_is_not_played(&mut self) {
        if let Some(item) = self.rules.own("rule", "setup") {
            let warning =
                Diagnostic::warning("setup-not-played", "A battle does not begin with this rule");
            let help = "If it should, write `sequence setup { phase deploy { ... } }`.";
            self.report(warning.at(self.rules.items[item].name.span).help(help));
        }
    }

    pub(super) fn victory(&mut self, result: Type, span: Span) -> Expr {
        let Some(&item) = self.rules.names.get("victory").and_then(|items| items.last()) else {
            return Expr::constant(NONE, result, span);
        };
        let name = &self.rules.items[item].name;
        let signature = self.signature(item);
        let needs_inputs =
            self.written_parameters(item).iter().any(|input| input.default.is_none());
        if self.rules.items[item].keyword != "rule"
            || needs_inputs
            || !self.converts(&signature.result, &result)
        {
            let error = Diagnostic::error(
                "bad-victory",
                "`victory` must be a rule that names the side that has won",
            );
            let help =
                "Write `rule victory() -> Side? { ... }`, and give `none` until somebody has.";
            return self.reject(error.at(name.span).help(help));
        }
        let winner = self.call_item(item, name, Vec::new(), name.span);
        self.convert(winner, &result).pure("`victory`")
    }
}

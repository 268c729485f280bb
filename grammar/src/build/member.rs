//! Members: cases, fields, units of measure and modifier lines.

use super::{Builder, Pair, Parts, Rule};
use crate::Diagnostic;
use crate::tree::{About, Action, Member, MemberBody, Name, Parameter, Place};

impl<'a> Builder<'a> {
    pub(super) fn members(&mut self, parts: Parts<'a>) -> Vec<Member> {
        parts.filter_map(|pair| self.member(pair)).collect()
    }

    fn member(&mut self, pair: Pair<'a>) -> Option<Member> {
        let (rule, span) = (pair.as_rule(), self.span(&pair));
        let mut parts = Parts::of(pair);
        let mut about = self.annotations(span.start, &mut parts);
        let action = self.action(&mut parts);
        if let Some(group) = parts.optional(Rule::first_of) {
            let name =
                Name { text: String::new(), span: crate::Span { end: span.start + 1, ..span } };
            let body = MemberBody::FirstOf(self.members(Parts::of(group)));
            return Some(Member { action, name, about, place: None, body });
        }
        let name = self.titled(&mut parts, &mut about);
        let early_place = self.place(&mut parts);
        let body = match rule {
            _ if action == Action::Remove => MemberBody::Removal,
            Rule::case | Rule::side_case => MemberBody::Case(self.parameters(&mut parts)),
            Rule::unit_size => MemberBody::Unit(self.exprs(&mut parts).pop()),
            Rule::field => MemberBody::Field(self.field(&name, &about, &mut parts)?),
            _ => self.line(&name, &mut parts)?,
        };
        if let Some(title) = parts.optional(Rule::title) {
            about.title = Some(self.quoted(title).text);
        }
        let place = early_place.or_else(|| self.place(&mut parts));
        Some(Member { action, name, about, place, body })
    }

    pub(super) fn place(&mut self, parts: &mut Parts<'a>) -> Option<Place> {
        let mut place = Parts::of(parts.optional(Rule::place)?);
        let after = place.required().as_rule() == Rule::after;
        Some(Place { after, neighbour: self.name(place.required()) })
    }

    pub(super) fn field(
        &mut self,
        name: &Name,
        about: &About,
        parts: &mut Parts<'a>,
    ) -> Option<Parameter> {
        let Some(ty) = parts.optional(Rule::type_) else {
            return self.unfinished(name, "a type", "Int");
        };
        Some(self.typed(name.clone(), about.clone(), ty, parts))
    }

    fn line(&mut self, name: &Name, parts: &mut Parts<'a>) -> Option<MemberBody> {
        if let Some(group) = parts.optional(Rule::first_of) {
            return Some(MemberBody::FirstOf(self.members(Parts::of(group))));
        }
        let Some(mut effect) = parts.optional(Rule::effect).map(Parts::of) else {
            return self.unfinished(name, "a value", "-1 if cover is fence");
        };
        let times = effect.optional(Rule::times).is_some();
        let value = self.expr(effect.required());
        let condition = effect.next().map(|guard| self.inner_expr(guard));
        Some(MemberBody::Line { times, value, condition })
    }

    fn unfinished<T>(&mut self, name: &Name, missing: &str, example: &str) -> Option<T> {
        let error =
            Diagnostic::error("unfinished-member", format!("`{}` needs {missing}", name.text));
        let help = format!("Write it like `{}: {example}`.", name.text);
        self.diagnostics.push(error.at(name.span).help(help));
        None
    }
}

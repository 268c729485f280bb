//! Members: cases, fields, units of measure and modifier lines.

use super::{Builder, Pair, Parts, Rule};
use crate::Diagnostic;
use crate::tree::{About, Action, Member, MemberBody, Name, Parameter, Place};

impl<'a> Builder<'a> {
    pub(super) fn members(&mut self, parts: Parts<'a>) -> Vec<Member> {
        let are_changes = std::mem::take(&mut self.is_amending);
        parts.filter_map(|pair| self.member(pair, are_changes)).collect()
    }

    fn member(&mut self, pair: Pair<'a>, is_change: bool) -> Option<Member> {
        let rule = pair.as_rule();
        let span = self.span(&pair);
        let by_title = self.change_by_title(&pair).filter(|_| is_change);
        let mut parts = Parts::of(pair);
        let mut about = self.annotations(span.start, &mut parts);
        let mut action = self.action(&mut parts);
        if let Some(group) = parts.optional(Rule::first_of) {
            let name =
                Name { text: String::new(), span: crate::Span { end: span.start + 1, ..span } };
            let body = MemberBody::FirstOf(self.members(Parts::of(group)));
            return Some(Member { action, name, about, place: None, body });
        }
        let mut name = self.titled(&mut parts, &mut about);
        if let Some(change) = by_title {
            (action, name) = change;
        }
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

    /// The action and the title, if `pair` begins `replace "Title"` or the like. The grammar takes
    /// that word for a name.
    pub(super) fn change_by_title(&self, pair: &Pair<'a>) -> Option<(Action, Name)> {
        let mut parts = pair.clone().into_inner().skip_while(|it| it.as_rule() == Rule::annotation);
        let word = parts.next().filter(|word| word.as_rule() == Rule::name)?;
        let action = match word.as_str() {
            "add" => Action::Add,
            "replace" => Action::Replace,
            "remove" => Action::Remove,
            "amend" => Action::Amend,
            _ => return None,
        };
        let title = parts.next().filter(|title| title.as_rule() == Rule::title)?;
        Some((action, self.quoted(title)))
    }

    /// A member's name or its title, by which a change refers to it.
    pub(super) fn name_or_title(&self, pair: Pair<'a>) -> Name {
        if pair.as_rule() == Rule::title { self.quoted(pair) } else { self.name(pair) }
    }

    pub(super) fn place(&mut self, parts: &mut Parts<'a>) -> Option<Place> {
        let mut place = Parts::of(parts.optional(Rule::place)?);
        let after = place.required().as_rule() == Rule::after;
        Some(Place { after, neighbour: self.name_or_title(place.required()) })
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
        let written = self.files.excerpt(name.span);
        let error = Diagnostic::error("unfinished-member", format!("`{written}` needs {missing}"));
        let action = if written == name.text { "" } else { "replace " };
        let help = format!("Write it like `{action}{written}: {example}`.");
        self.diagnostics.push(error.at(name.span).help(help));
        None
    }
}

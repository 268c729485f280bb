//! The members of units, decisions and sequences.

use super::{Builder, Pair, Parts, Rule};
use crate::Span;
use crate::tree::*;

impl<'a> Builder<'a> {
    pub(super) fn game_members(&mut self, parts: Parts<'a>) -> Vec<Member> {
        let are_changes = std::mem::take(&mut self.is_amending);
        parts.filter_map(|pair| self.game_member(pair, are_changes)).collect()
    }

    fn game_member(&mut self, pair: Pair<'a>, is_change: bool) -> Option<Member> {
        let rule = pair.as_rule();
        let span = self.span(&pair);
        let mut parts = Parts::of(pair);
        let mut about = self.annotations(span.start, &mut parts);
        let mut action = self.action(&mut parts);
        let pair = parts.required();
        let kind = pair.as_rule();
        let span = self.span(&pair);
        let unnamed = Name { text: String::new(), span: Span { end: span.start + 1, ..span } };
        let mut place = self.place(&mut parts);
        let by_title =
            self.change_by_title(&pair).filter(|_| is_change && action == Action::Declare);
        let title = pair.clone().into_inner().find(|part| part.as_rule() == Rule::title);
        let (mut name, mut body) = match kind {
            Rule::removed => {
                action = Action::Remove;
                (self.name_or_title(Parts::of(pair).required()), MemberBody::Removal)
            }
            Rule::unit_field | Rule::titled_field => {
                let title = by_title.as_ref().map(|(_, title)| title.clone());
                self.unit_field(Parts::of(pair), title, &mut about)?
            }
            Rule::unit_clause | Rule::decision_clause => self.clause(Parts::of(pair)),
            Rule::requirement => {
                let mut parts = Parts::of(pair);
                let name = parts.optional(Rule::label).map(|label| self.label(label));
                let condition = self.expr(parts.required());
                let message = self.text(parts.required());
                (name.unwrap_or(unnamed), MemberBody::Require(Box::new([condition, message])))
            }
            Rule::let_ => {
                let statement = self.statement(pair);
                // Each group of a sequence has its own names, so they cannot name members.
                let name = match (&statement.kind, rule) {
                    (ExprKind::Let { binder: Binder::Name(name), .. }, Rule::decision_line) => {
                        name.clone()
                    }
                    _ => unnamed,
                };
                (name, MemberBody::Let(statement))
            }
            Rule::phase => {
                let mut parts = Parts::of(pair);
                let name = self.titled(&mut parts, &mut about);
                place = place.or(self.place(&mut parts));
                (name, MemberBody::Phase(self.block(parts.required())))
            }
            Rule::titled_phase => {
                action = Action::Replace;
                let mut parts = Parts::of(pair);
                let title = self.quoted(parts.required());
                place = place.or(self.place(&mut parts));
                (title, MemberBody::Phase(self.block(parts.required())))
            }
            Rule::group => (unnamed, self.group(Parts::of(pair))),
            Rule::recruitment => self.recruitment(Parts::of(pair)),
            Rule::translation => self.translation(Parts::of(pair)),
            Rule::feature => self.feature(Parts::of(pair), &mut about),
            _ => self.force(Parts::of(pair), &mut about, &mut place),
        };
        // What was taken for the kind of unit or terrain was the action. The original has the kind.
        match (by_title, &mut body) {
            (Some(change), MemberBody::Force(force)) => {
                force.kind = Name { text: String::new(), span: change.1.span };
                (action, name) = change;
            }
            (Some(change), MemberBody::Feature(feature)) => {
                feature.terrain = Name { text: String::new(), span: change.1.span };
                (action, name) = change;
            }
            (Some(change), MemberBody::UnitField(_)) => (action, name) = change,
            (None, MemberBody::Feature(it))
                if action == Action::Replace && it.known_as.is_none() =>
            {
                name = title.map_or(name, |title| self.quoted(title));
            }
            _ => {}
        }
        Some(Member { action, name, about, place, body })
    }

    fn unit_field(
        &mut self,
        mut parts: Parts<'a>,
        replaced_title: Option<Name>,
        about: &mut About,
    ) -> Option<(Name, MemberBody)> {
        let is_secret = parts.optional(Rule::secret).is_some();
        let is_var = parts.optional(Rule::mutable).is_some();
        let name = match parts.optional(Rule::title) {
            Some(title) => self.quoted(title),
            None => self.titled(&mut parts, about),
        };
        let name = replaced_title.unwrap_or(name);
        let field = self.field(&name, about, &mut parts)?;
        Some((name, MemberBody::UnitField(UnitField { field, is_var, is_secret })))
    }

    fn clause(&mut self, mut parts: Parts<'a>) -> (Name, MemberBody) {
        let keyword = self.name(parts.required());
        let values = parts.map(|part| match part.as_rule() {
            Rule::lambda => self.lambda(part),
            Rule::step => self.inner_expr(part),
            _ => self.expr(part),
        });
        let body = MemberBody::Clause(values.collect());
        (Name { text: clause_name(&keyword.text), ..keyword }, body)
    }

    fn group(&mut self, mut parts: Parts<'a>) -> MemberBody {
        let head = parts.required();
        let rule = head.as_rule();
        let mut head = Parts::of(head);
        let repetition = match rule {
            Rule::for_each => {
                Repetition::For(self.binder(head.required()), self.expr(head.required()))
            }
            Rule::as_long_as => Repetition::While(self.condition(head.required())),
            _ => Repetition::If(self.condition(head.required())),
        };
        MemberBody::Group(Box::new(repetition), self.game_members(parts))
    }
}

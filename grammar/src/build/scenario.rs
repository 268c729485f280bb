//! The clock, the map and the orders of battle.

use super::{Builder, Pair, Parts, Rule};
use crate::tree::*;
use crate::{Diagnostic, Span};

/// The numbers in a date or an hour, which the grammar keeps short.
fn numbers<const N: usize>(text: &str) -> [u32; N] {
    let mut numbers = text.split([':', '-']).map(|digits| digits.parse().unwrap_or_default());
    [(); N].map(|()| numbers.next().unwrap_or_default())
}

impl<'a> Builder<'a> {
    pub(super) fn clock(&mut self, mut parts: Parts<'a>) -> Body {
        if let Some(count) = parts.optional(Rule::bound) {
            return Body::Clock(Box::new(Clock::Turns(self.expr(count))));
        }
        let [start, end] = self.moments(&mut parts);
        let every = self.expr(parts.required());
        let night = parts.next().map(|night| self.moments(&mut Parts::of(night)));
        Body::Clock(Box::new(Clock::Hours { start, end, every, night }))
    }

    fn moments(&self, parts: &mut Parts<'a>) -> [Moment; 2] {
        [(); 2].map(|()| self.moment(parts.required()))
    }

    fn moment(&self, pair: Pair<'a>) -> Moment {
        let span = self.span(&pair);
        let mut parts = Parts::of(pair);
        let date = parts.optional(Rule::date).map(|date| numbers(date.as_str()));
        let [hour, minute] = numbers(parts.required().as_str());
        Moment { date, hour, minute, span }
    }

    /// `14:30`, as the time since midnight.
    pub(super) fn time_of_day(&self, pair: &Pair<'a>) -> ExprKind {
        let ([hour, minute], span) = (numbers(pair.as_str()), self.span(pair));
        let top = (hour * 60 + minute).to_string();
        let minutes = ExprKind::Number(Numeral { top, bottom: "1".to_owned(), whole: true });
        let unit = Name { text: "min".to_owned(), span };
        ExprKind::Measure(Box::new(Expr { kind: minutes, span }), unit)
    }

    pub(super) fn map(&mut self, mut parts: Parts<'a>) -> Body {
        let size = match parts.optional(Rule::grid).map(Parts::of) {
            Some(mut grid) => {
                let corners = [(); 2].map(|()| self.hex(&grid.required()));
                Some(Extent::Hexes {
                    corners,
                    odd_columns_down: grid.required().as_str().starts_with("odd"),
                })
            }
            None => <[Expr; 2]>::try_from(self.exprs(&mut parts)).ok().map(Extent::Table),
        };
        Body::Map { size, features: self.game_members(parts) }
    }

    fn hex(&self, pair: &Pair<'a>) -> Expr {
        let number = Numeral { top: pair.as_str().to_owned(), bottom: "1".to_owned(), whole: true };
        Expr { kind: ExprKind::Number(number), span: self.span(pair) }
    }

    pub(super) fn feature(
        &mut self,
        mut parts: Parts<'a>,
        about: &mut About,
    ) -> (Name, MemberBody) {
        let known_as = parts.optional(Rule::known_as).map(|label| self.label(label));
        let terrain = self.titled(&mut parts, about);
        let shape = match parts.required().as_str() {
            "area" => Shape::Area,
            "line" => Shape::Line,
            "in" => Shape::In,
            "elsewhere" => Shape::Elsewhere,
            "through" => Shape::Through,
            "between" => Shape::Between,
            hand => Shape::Beside { on_the_right: hand.starts_with("right") },
        };
        let mut points = self.exprs(&mut parts);
        points.extend(parts.repeated(Rule::hex).map(|hex| self.hex(&hex)));
        while let Some(block) = parts.optional(Rule::hex_block) {
            let mut corners = Parts::of(block);
            let first = corners.required();
            points.extend([self.hex(&first), self.hex(&corners.next().unwrap_or(first))]);
        }
        let width = parts.next().map(|width| self.inner_expr(width));
        let name = Name { text: about.title.clone().unwrap_or_default(), span: terrain.span };
        let name = known_as.clone().unwrap_or(name);
        (name, MemberBody::Feature(Box::new(Feature { known_as, terrain, shape, points, width })))
    }

    pub(super) fn forces(
        &mut self,
        mut parts: Parts<'a>,
        about: &mut About,
        keyword: &Name,
    ) -> (Name, Body) {
        let side = (keyword.text == "side").then(|| self.titled(&mut parts, about));
        let name = match &side {
            Some(side) => Name { text: format!("side {}", side.text), span: side.span },
            None => Name { text: NEUTRAL_FORCES.to_owned(), span: keyword.span },
        };
        let from = parts.optional(Rule::drawn_from).map(|from| Parts::of(from).required());
        let from = from.map(|path| self.reference(path).name);
        let forces = parts.next().map(|troops| self.game_members(Parts::of(troops)));
        (name, Body::Forces { side, from, forces: forces.unwrap_or_default() })
    }

    /// A line that is empty, or only a comment, begins a paragraph.
    pub(super) fn briefing(&mut self, mut parts: Parts<'a>) -> (Name, Body) {
        let side = self.name(parts.required());
        let mut paragraphs: Vec<Vec<Expr>> = Vec::new();
        for line in parts {
            let line = self.text(Parts::of(line).required());
            let last = paragraphs.last_mut().filter(|lines| {
                let end = lines.last().map_or(line.span.start, |last| last.span.end);
                self.scan.plain[end..line.span.start].matches('\n').count() < 2
            });
            match last {
                Some(lines) => lines.push(line),
                None => paragraphs.push(vec![line]),
            }
        }
        let name = Name { text: format!("briefing {}", side.text), span: side.span };
        (name, Body::Briefing { side, paragraphs })
    }

    pub(super) fn force(
        &mut self,
        mut parts: Parts<'a>,
        about: &mut About,
        place: &mut Option<Place>,
    ) -> (Name, MemberBody) {
        let known_as = parts.optional(Rule::known_as).map(|label| self.label(label));
        let is_hidden = parts.optional(Rule::hidden).is_some();
        let kind = parts.optional(Rule::name).map(|kind| self.name(kind));
        let title = parts.optional(Rule::title).map(|title| self.quoted(title));
        let kind =
            kind.unwrap_or(Name { text: String::new(), ..title.clone().unwrap_or_default() });
        let span = title.as_ref().map_or(kind.span, |title| kind.span.to(title.span));
        about.title = title.map(|title| title.text);
        let call = parts.optional(Rule::call);
        let end = call.as_ref().map_or(span, |call| self.span(call)).end;
        let arguments = call.map(|call| self.arguments(call)).unwrap_or_default();
        let name = Name { text: about.title.clone().unwrap_or_default(), span };
        let name = known_as.clone().unwrap_or(name);
        let mut force = Force {
            known_as,
            is_hidden,
            kind,
            arguments,
            changes: Vec::new(),
            at: None,
            facing: None,
            arrives: None,
            subordinates: None,
            span,
            clauses: Some(Span { start: end, end, ..span }),
        };
        while let Some(part) = parts.optional(Rule::deployment) {
            self.deployment(Parts::of(part).required(), &mut force);
        }
        *place = self.place(&mut parts).or(place.take());
        force.subordinates = parts.next().map(|troops| self.game_members(Parts::of(troops)));
        (name, MemberBody::Force(Box::new(force)))
    }

    fn deployment(&mut self, pair: Pair<'a>, force: &mut Force) {
        let (rule, span) = (pair.as_rule(), self.span(&pair));
        let was_given = match (rule, Parts::of(pair).next()) {
            (_, None) => force.arrives.replace(Arrival::WhenCalled).is_some(),
            (Rule::standing, Some(value)) => force.at.replace(self.expr(value)).is_some(),
            (Rule::facing, Some(value)) => force.facing.replace(self.expr(value)).is_some(),
            (_, Some(value)) if value.as_rule() == Rule::moment => {
                force.arrives.replace(Arrival::At(self.moment(value))).is_some()
            }
            (_, Some(value)) => force.arrives.replace(Arrival::Turn(self.expr(value))).is_some(),
        };
        if was_given {
            let error = Diagnostic::error("syntax", "This line already says that");
            self.diagnostics.push(error.at(span).help("Keep one."));
        }
    }
}

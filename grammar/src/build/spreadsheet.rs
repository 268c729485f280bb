//! `spreadsheet`, and the lines of a `muster`.

use super::{Builder, Pair, Parts, Rule};
use crate::Diagnostic;
use crate::tree::*;

impl<'a> Builder<'a> {
    pub(super) fn recruitment(&mut self, mut parts: Parts<'a>) -> (Name, MemberBody) {
        let mut names: Vec<Name> = parts.repeated(Rule::name).map(|it| self.name(it)).collect();
        let name = names.remove(0);
        let kind = names.pop().unwrap_or_default();
        let call = parts.optional(Rule::call);
        let portion = parts.next();
        let end = portion.as_ref().or(call.as_ref()).map_or(kind.span, |last| self.span(last));
        let [mentions, bound] = [Rule::variable, Rule::binder].map(|rule| {
            let inside = call.iter().flat_map(|call| call.clone().into_inner().flatten());
            inside.filter(|it| it.as_rule() == rule).map(|it| self.name(it)).collect()
        });
        let arguments = call.map(|call| self.arguments(call)).unwrap_or_default();
        let portion = portion.map(Parts::of).map(|mut parts| Portion {
            is_ceiling: parts.required().as_rule() == Rule::up_to,
            size: parts.required().as_str().parse().unwrap_or(1),
            is_of_guns: parts.required().as_str() != "men",
        });
        let by = names.pop();
        let span = name.span.to(end);
        let line = Recruitment { by, kind, arguments, mentions, bound, portion, span };
        (name, MemberBody::Recruitment(Box::new(line)))
    }

    pub(super) fn translation(&mut self, mut parts: Parts<'a>) -> (Name, MemberBody) {
        let subject = self.name(parts.required());
        let words: Vec<Name> = parts.repeated(Rule::title).map(|it| self.quoted(it)).collect();
        let name = words[0].clone();
        let value = self.expr(parts.required());
        (name, MemberBody::Translation(Box::new(Translation { subject, words, value })))
    }

    pub(super) fn spreadsheet(&mut self, mut parts: Parts<'a>) -> (Name, Body) {
        let path = self.reference(parts.required()).name;
        let mut reading = Reading::default();
        for line in parts {
            let rule = line.as_rule();
            let mut parts = Parts::of(line);
            match rule {
                Rule::which_sheet => {
                    if let Some(earlier) = reading.sheet.replace(self.quoted(parts.required())) {
                        let error = Diagnostic::error("syntax", "Another line names a sheet too");
                        self.diagnostics.push(error.at(earlier.span).help("Keep one."));
                    }
                }
                Rule::leave_out => reading.left_out.extend(parts.map(|it| self.quoted(it))),
                Rule::synonym => {
                    reading.synonyms.push([(); 2].map(|()| self.quoted(parts.required())))
                }
                _ => reading.columns.push(self.column_choice(parts)),
            }
        }
        (Name { text: spreadsheet_name(&path.text), ..path }, Body::Spreadsheet(Box::new(reading)))
    }

    fn column_choice(&self, mut parts: Parts<'a>) -> ColumnChoice {
        let subject = self.name(parts.required());
        let run = |run: Pair<'a>| {
            let mut ends = Parts::of(run);
            let first = ends.required();
            [first.clone(), ends.next().unwrap_or(first)].map(|heading| self.quoted(heading))
        };
        let headings = parts.repeated(Rule::headings).map(run).collect();
        let default = parts.flat_map(Parts::of).last().map(|value| match value.as_rule() {
            Rule::title => self.quoted(value),
            _ => self.name(value),
        });
        ColumnChoice { subject, headings, default }
    }
}

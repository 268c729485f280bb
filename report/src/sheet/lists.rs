//! The entries that are lists: modifiers, the order of play, and the meanings of an enum's cases.

use enfilade_compiler::Item;
use enfilade_grammar::tree::{Expr, Member, MemberBody, Repetition};

use super::contents::Editor;
use super::wording::{Test, UNWORDED};
use super::{Line, Marks};

impl Editor<'_> {
    fn line(&self, item: &Item, member: &Member, depth: usize) -> Line {
        let marks = self.marker.place(member.name.span, member.about.assumed.is_some());
        Line {
            depth,
            label: self.wording.label(&member.name, &member.about),
            docs: self.wording.prose(member.about.docs.as_ref()),
            marks: marks.beyond(self.marker.declaration(item)),
            ..Line::default()
        }
    }

    fn marks_of(&self, item: &Item, code: &Expr) -> Marks {
        self.marker.code(code.span, false).beyond(self.marker.declaration(item))
    }

    pub(super) fn modifiers(
        &self,
        item: &Item,
        members: &[Member],
        cap: Option<&Expr>,
    ) -> Vec<Line> {
        let mut lines = Vec::new();
        for member in members {
            if let MemberBody::FirstOf(group) = &member.body {
                let label = "Only the first of these that applies:".to_owned();
                lines.push(Line { label, is_heading: true, ..self.line(item, member, 0) });
                lines.extend(group.iter().filter_map(|member| self.modifier(item, member, 1)));
            } else {
                lines.extend(self.modifier(item, member, 0));
            }
        }
        lines.extend(cap.map(|cap| Line {
            label: "Hold the total to".to_owned(),
            figure: self.wording.formula(item, cap).unwrap_or(UNWORDED.to_owned()),
            marks: self.marks_of(item, cap),
            ..Line::default()
        }));
        lines
    }

    /// `None` if the settings keep it from ever applying.
    fn modifier(&self, item: &Item, member: &Member, depth: usize) -> Option<Line> {
        let MemberBody::Line { times, value, condition } = &member.body else { return None };
        let mut line = self.line(item, member, depth);
        let test = condition.as_ref().map(|it| self.wording.proviso(item, it, &line.label, value));
        line.condition = match test {
            Some(Test::Never) => return None,
            Some(Test::When(words)) => Some(format!("if {}", words.text)),
            _ => None,
        };
        // The author's words are better than ours, but a figure must be the one that is executed.
        let has_figure = |words: &str| words.contains(|c: char| c.is_numeric() && c != '0');
        line.condition.take_if(|words| !line.docs.is_empty() && !has_figure(words));
        let unworded = if line.docs.is_empty() { UNWORDED } else { "" };
        line.figure = self.wording.amount(item, value, *times).unwrap_or(unworded.to_owned());
        let code = condition.iter().chain([value]).map(|code| self.marks_of(item, code));
        line.marks = code.fold(line.marks, Marks::and);
        Some(line)
    }

    pub(super) fn steps(&self, item: &Item, members: &[Member]) -> Vec<Line> {
        let mut lines = Vec::new();
        self.add_steps(item, members, 0, &mut lines);
        for (number, phase) in (1..).zip(lines.iter_mut().filter(|line| !line.is_heading)) {
            phase.figure = format!("{number}");
        }
        lines
    }

    fn add_steps(&self, item: &Item, members: &[Member], depth: usize, lines: &mut Vec<Line>) {
        for member in members {
            let line = self.line(item, member, depth);
            let (repetition, phases) = match &member.body {
                MemberBody::Group(repetition, phases) => (&**repetition, phases),
                MemberBody::Phase(_) => {
                    lines.push(line);
                    continue;
                }
                _ => continue,
            };
            let (opening, test) = match repetition {
                Repetition::For(binder, items) => {
                    ("For each", Some(Test::When(self.wording.each(item, binder, items))))
                }
                Repetition::While(test) => {
                    ("Again and again, while", self.wording.test(item, test))
                }
                Repetition::If(test) => ("Only if", self.wording.test(item, test)),
            };
            let label = match (test, repetition) {
                (Some(Test::Never), _) => continue,
                (Some(Test::Always), Repetition::If(_)) => {
                    self.add_steps(item, phases, depth, lines);
                    continue;
                }
                (Some(Test::When(words)), _) => format!("{opening} {}:", words.text),
                _ => format!("{opening} the rules call for it:"),
            };
            lines.push(Line { label, is_heading: true, ..line });
            self.add_steps(item, phases, depth + 1, lines);
        }
    }

    /// The cases that have documentation, if any has.
    pub(super) fn glossary(&self, item: &Item, cases: &[Member]) -> Option<Vec<Line>> {
        let documented = cases.iter().filter(|case| case.about.docs.is_some());
        let lines: Vec<Line> = documented.map(|case| self.line(item, case, 0)).collect();
        (!lines.is_empty()).then_some(lines)
    }
}

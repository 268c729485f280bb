//! The entries that are lists: modifiers, the order of play, and the meanings of an enum's cases.

use enfilade_compiler::Item;
use enfilade_grammar::tree::{Expr, Member, MemberBody, Repetition};

use super::contents::SheetBuilder;
use super::paraphrase::Test;
use super::{FootnoteMarks, Line};

impl SheetBuilder<'_> {
    fn line(&self, item: &Item, member: &Member, depth: usize) -> Line {
        let marks = self.marker.place(member.name.span, member.about.assumed.is_some());
        Line {
            id: member.name.text.clone(),
            depth,
            label: self.paraphraser.label(&member.name, &member.about),
            docs: self.paraphraser.prose(member.about.docs.as_ref()),
            marks: marks.beyond(self.marker.declaration(item)),
            ..Line::default()
        }
    }

    fn marks_of(&self, item: &Item, code: &Expr) -> FootnoteMarks {
        self.marker.code(code.span, false).beyond(self.marker.declaration(item))
    }

    pub(super) fn modifiers(
        &self,
        item: &Item,
        members: &[Member],
        cap: Option<&Expr>,
    ) -> Vec<Line> {
        let mut lines = Vec::new();
        for (place, member) in members.iter().enumerate() {
            if let MemberBody::FirstOf(group) = &member.body {
                let label = "Only the first of these that applies:".to_owned();
                lines.push(Line { label, is_heading: true, ..self.line(item, member, 0) });
                lines.extend(group.iter().filter_map(|member| self.modifier(item, member, 1)));
            } else if place == 0 && self.is_a_starting_figure(member) {
                let unsigned = |line: Line| Line {
                    figure: line.figure.trim_start_matches('+').to_owned(),
                    ..line
                };
                lines.extend(self.modifier(item, member, 0).map(unsigned));
            } else {
                lines.extend(self.modifier(item, member, 0));
            }
        }
        lines.extend(cap.map(|cap| Line {
            label: "Hold the total to".to_owned(),
            figure: self.paraphraser.formula(item, cap),
            marks: self.marks_of(item, cap),
            ..Line::default()
        }));
        lines
    }

    /// Whether a first line is a constant that always counts and is written with no sign. The other
    /// lines modify it, and with a `+` it would pass for a bonus.
    fn is_a_starting_figure(&self, member: &Member) -> bool {
        let MemberBody::Line { times: false, value, condition: None } = &member.body else {
            return false;
        };
        let meaning = self.source.digest.meanings.get(&value.span);
        meaning.is_some_and(|it| it.value.is_some())
            && !self.source.rules.files.slice(value.span).starts_with('+')
    }

    /// `None` if the settings keep it from ever applying.
    fn modifier(&self, item: &Item, member: &Member, depth: usize) -> Option<Line> {
        let MemberBody::Line { times, value, condition } = &member.body else { return None };
        let mut line = self.line(item, member, depth);
        if let Some(condition) = condition {
            line.condition = match self.paraphraser.test(item, condition) {
                Test::Never => return None,
                Test::Always => None,
                _ if self.paraphraser.goes_without_saying(item, condition, &line.label) => None,
                Test::When(words) => Some(format!("if {}", words.text)),
            };
        }
        line.figure = self.paraphraser.amount(item, value, *times, !line.docs.is_empty());
        let code = condition.iter().chain([value]).map(|code| self.marks_of(item, code));
        line.marks = code.fold(line.marks, FootnoteMarks::and);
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
                    ("For each", Test::When(self.paraphraser.each(item, binder, items)))
                }
                Repetition::While(test) => {
                    ("Again and again, while", self.paraphraser.test(item, test))
                }
                Repetition::If(test) => ("Only if", self.paraphraser.test(item, test)),
            };
            let label = match (test, repetition) {
                (Test::Never, _) => continue,
                (Test::Always, Repetition::If(_)) => {
                    self.add_steps(item, phases, depth, lines);
                    continue;
                }
                (Test::When(words), _) => format!("{opening} {}:", words.text),
                (Test::Always, _) => "Again and again:".to_owned(),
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

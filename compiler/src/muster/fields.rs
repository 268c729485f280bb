//! A unit's fields: the text of its line in the muster, with the troops' own values written in.

use enfilade_grammar::tree::{
    Argument, Binary, Expr, ExprKind, MemberBody, Name, Recruitment, TypeKind,
};
use enfilade_spreadsheet::{Cell, Row, Subject, key};

use super::units::Troops;
use super::vocabulary::{members_of, translations};
use super::words::Known;
use super::{Muster, quoted};

/// The names that stand for the troops' values.
pub const ROW_WORDS: [&str; 4] = ["men", "guns", "quality", "weapon"];

/// Whether `line` uses `word` with nothing to fall back on.
pub fn needs(line: &Recruitment, word: &str) -> bool {
    let parts = line.arguments.iter().map(|argument| alternatives(&argument.value).1);
    parts.flat_map(|part| mentions(line, part)).any(|name| name.text == word)
}

/// For `weapon otherwise musket`, both sides. For anything else, the whole of it comes second.
fn alternatives(value: &Expr) -> (Option<&Expr>, &Expr) {
    match &value.kind {
        ExprKind::Binary(Binary::Otherwise, first, second)
            if first.as_name().is_some_and(|name| ROW_WORDS.contains(&name)) =>
        {
            (Some(first), second)
        }
        _ => (None, value),
    }
}

fn mentions<'a>(line: &'a Recruitment, part: &'a Expr) -> impl Iterator<Item = &'a Name> {
    let is_inside = |name: &&Name| (part.span.start..part.span.end).contains(&name.span.start);
    line.mentions.iter().filter(is_inside).filter(|name| ROW_WORDS.contains(&name.text.as_str()))
}

impl<'a> Muster<'a> {
    /// A field that uses a blank is left out, so that it has its default.
    pub(super) fn fields(&mut self, line: &Recruitment, troops: Troops) -> String {
        let fields = line.arguments.iter().filter_map(|Argument { label, value }| {
            let label = &label.as_ref()?.text;
            let ty = self.type_of(&line.kind.text, label);
            let (first, second) = alternatives(value);
            let value = first
                .into_iter()
                .chain([second])
                .find_map(|it| self.filled(line, it, troops, ty))?;
            Some(format!("{label}: {value}"))
        });
        fields.collect::<Vec<_>>().join(", ")
    }

    fn filled(
        &mut self,
        line: &Recruitment,
        part: &Expr,
        troops: Troops,
        ty: &str,
    ) -> Option<String> {
        let source = self.rules.files.text(part.span.file);
        let mut done = part.span.start;
        let mut text = String::new();
        for name in mentions(line, part) {
            let value = match name.text.as_str() {
                "men" => format!("{} men", troops.men?),
                // No guns is a number like any other, except where there is something to fall back on.
                "guns" if troops.guns == 0 && !needs(line, "guns") => return None,
                "guns" => troops.guns.to_string(),
                "quality" => self.meaning(troops.quality, Subject::Quality, ty)?,
                _ => self.meaning(troops.weapon, Subject::Weapon, ty)?,
            };
            let stands_alone = name.span == part.span || value.chars().all(char::is_alphanumeric);
            text += source.get(done..name.span.start)?;
            text += &if stands_alone { value } else { format!("({value})") };
            done = name.span.end;
        }
        Some(text + source.get(done..part.span.end)?)
    }

    /// The name of a field's type, if that has one.
    fn type_of(&self, kind: &str, field: &str) -> &'a str {
        let field =
            members_of(self.rules, "unit", kind).iter().find(|member| member.name.text == field);
        let Some(MemberBody::UnitField(written)) = field.map(|member| &member.body) else {
            return "";
        };
        let ty = match &written.field.ty.kind {
            TypeKind::Optional(inner) => &inner.kind,
            other => other,
        };
        if let TypeKind::Named(name, _) = ty { &name.text } else { "" }
    }

    /// What the muster says that a word means; or else the case that it names, or for a Text the word itself.
    fn meaning(&mut self, cell: &Cell, subject: Subject, ty: &str) -> Option<String> {
        let known = self.words_for(subject, ty);
        let is_known = || known.iter().any(|(word, _)| key(word) == key(&cell.text));
        match ty {
            _ if key(&cell.text).is_empty() => None,
            "Text" if !is_known() => Some(quoted(&cell.text)),
            _ => self.look_up(cell, subject, &known),
        }
    }

    fn words_for(&self, subject: Subject, ty: &str) -> Known {
        let cases = members_of(self.rules, "enum", ty);
        // A word for a gun is no answer for a field that holds a musket.
        let fits = |value: &Expr| {
            let is_case = |name: &str| cases.iter().any(|case| case.name.text == name);
            cases.is_empty()
                || value.as_name().is_none_or(|name| is_case(name) || self.rules.has_setting(name))
        };
        let mut known = Known::new();
        for case in cases {
            let words = [&case.name.text].into_iter().chain(&case.about.title);
            let words = words.filter(|word| known.iter().all(|(other, _)| key(other) != key(word)));
            known.extend(Vec::from_iter(words.map(|word| (word.clone(), case.name.text.clone()))));
        }
        for line in translations(self.lines, &subject.to_string()).filter(|line| fits(&line.value))
        {
            let meaning = self.rules.files.slice(line.value.span);
            known.extend(line.words.iter().map(|word| (word.text.clone(), meaning.to_owned())));
        }
        known
    }

    /// While a row's arm is in doubt, a word that would suit no arm can still be asked about.
    pub(super) fn check_words_for_any_arm(&mut self, row: &Row) {
        for (subject, cell) in [(Subject::Quality, &row.quality), (Subject::Weapon, &row.weapon)] {
            let word = subject.to_string();
            let fields =
                self.arms().flat_map(|(_, line)| line.arguments.iter().map(move |it| (line, it)));
            let fields =
                fields.filter(|(line, it)| mentions(line, &it.value).any(|name| name.text == word));
            let types = fields.filter_map(|(line, it)| {
                Some(self.type_of(&line.kind.text, &it.label.as_ref()?.text))
            });
            let types: Vec<&str> = types.collect();
            if !cell.text.is_empty() && !types.is_empty() && !types.contains(&"Text") {
                let known = types.iter().flat_map(|ty| self.words_for(subject, ty)).collect();
                self.look_up(cell, subject, &known);
            }
        }
    }
}

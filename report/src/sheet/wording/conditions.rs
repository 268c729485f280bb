//! Conditions in words, less whatever the settings have already decided.

use enfilade_grammar::tree::{Binary, Expr, ExprKind, Name, Unary};
use enfilade_grammar::{join_words, with_stack_room};
use enfilade_stdlib::{Type, Value};

use super::formulas::arguments_of;
use super::{Binding, Phrase, Phraser, spaced};

pub enum Test {
    Always,
    Never,
    When(Phrase),
}

fn when(text: String) -> Option<Test> {
    Some(Test::When(Phrase::new(text, Binding::Whole)))
}

/// `None` is a test that cannot be put into words. The other may still settle the matter.
fn joined(left: Option<Test>, right: Option<Test>, needs_both: bool) -> Option<Test> {
    let (word, binding) = if needs_both { ("and", Binding::Both) } else { ("or", Binding::Either) };
    // "a and b or c" is plain only to a programmer.
    let part = |it: Phrase| if it.binding == binding { it.text } else { it.inside(Binding::Sum) };
    match (left, right, needs_both) {
        (Some(Test::Never), _, true) | (_, Some(Test::Never), true) => Some(Test::Never),
        (Some(Test::Always), _, false) | (_, Some(Test::Always), false) => Some(Test::Always),
        (Some(Test::When(left)), Some(Test::When(right)), _) => {
            Some(Test::When(Phrase::new(format!("{} {word} {}", part(left), part(right)), binding)))
        }
        (Some(Test::Always | Test::Never), other, _)
        | (other, Some(Test::Always | Test::Never), _) => other,
        _ => None,
    }
}

/// The comparison that holds when this one does not.
fn opposite(op: Binary) -> Binary {
    match op {
        Binary::Less => Binary::GreaterOrEqual,
        Binary::LessOrEqual => Binary::Greater,
        Binary::Greater => Binary::LessOrEqual,
        Binary::GreaterOrEqual => Binary::Less,
        Binary::IsNot | Binary::NotEqual => Binary::Is,
        _ => Binary::IsNot,
    }
}

/// "smoke is", but "stands are".
fn with_verb(subject: &str, [one, many]: [&str; 2]) -> String {
    let is_plural = subject.ends_with('s') && !subject.ends_with("ss") && !subject.ends_with("us");
    format!("{subject} {}", if is_plural { many } else { one })
}

/// Its words, less the endings by which "guns" differs from "gun".
fn stems(text: &str) -> Vec<String> {
    let text = text.to_lowercase();
    let stem = |word: &str| {
        ["ers", "ing", "ed", "s"]
            .iter()
            .find_map(|end| word.strip_suffix(end))
            .unwrap_or(word)
            .into()
    };
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(stem).collect()
}

impl Phraser<'_> {
    /// When `condition` is true or, if not `holds`, when it is false.
    pub(super) fn test(&self, condition: &Expr, holds: bool) -> Option<Test> {
        if let Some((_, Value::Bool(truth))) = self.constant(condition) {
            return Some(if *truth == holds { Test::Always } else { Test::Never });
        }
        let not = if holds { "" } else { "not " };
        with_stack_room(|| match &condition.kind {
            ExprKind::Bracketed(inner) => self.test(inner, holds),
            ExprKind::Unary(Unary::Not, inner) => self.test(inner, !holds),
            ExprKind::Binary(op @ (Binary::And | Binary::Or), left, right) => {
                let needs_both = (*op == Binary::And) == holds;
                joined(self.test(left, holds), self.test(right, holds), needs_both)
            }
            ExprKind::Binary(op, left, right) if op.is_comparison() && *op != Binary::IsAbout => {
                self.comparison(if holds { *op } else { opposite(*op) }, left, right)
            }
            ExprKind::Name(name) => when(format!("{not}{}", self.name(name))),
            ExprKind::Field(owner, field) => {
                when(format!("{not}{}", self.field(owner, field)?.text))
            }
            ExprKind::Call { receiver, name, arguments } => {
                self.predicate(name, &arguments_of(receiver, arguments), not)
            }
            _ => None,
        })
    }

    fn comparison(&self, op: Binary, left: &Expr, right: &Expr) -> Option<Test> {
        let subject = match self.is_the_subject(left) {
            true => "it".to_owned(),
            false => self.formula(left)?.inside(Binding::Sum),
        };
        let is = with_verb(&subject, ["is", "are"]);
        let (range, not) = match op {
            Binary::Less => ("under ", ""),
            Binary::LessOrEqual => ("up to ", ""),
            Binary::Greater => ("over ", ""),
            Binary::GreaterOrEqual => ("at least ", ""),
            Binary::IsNot | Binary::NotEqual => ("", "not "),
            _ => ("", ""),
        };
        if let Some((_, Value::None)) = self.constant(right) {
            return when(if not.is_empty() { format!("there is no {subject}") } else { subject });
        }
        let cases = self.cases_asked(if not.is_empty() { op } else { Binary::Is }, right);
        when(match cases {
            Some(cases) => format!("{is} {not}{}", join_words(cases, "or")),
            None => format!("{is} {not}{range}{}", self.formula(right)?.inside(Binding::Sum)),
        })
    }

    /// `is_mounted(enemy)` is "enemy is mounted".
    fn predicate(&self, name: &Name, values: &[&Expr], not: &str) -> Option<Test> {
        let verb = |prefix: &str, forms| Some((name.text.strip_prefix(prefix)?, forms));
        let parity = ["even", "odd"].contains(&&*name.text).then_some((&*name.text, ["is", "are"]));
        let named = verb("is_", ["is", "are"]).or(verb("has_", ["has", "have"])).or(parity);
        match (named, values) {
            (Some((state, _)), []) => when(format!("it is {not}{}", spaced(state))),
            (Some((state, forms)), [subject, rest @ ..]) => {
                let subject = match self.is_the_subject(subject) {
                    true => "it".to_owned(),
                    false => self.formula(subject)?.inside(Binding::Sum),
                };
                let (verb, state) = (with_verb(&subject, forms), spaced(state));
                when(format!("{verb} {not}{state}{}", self.given(rest)?))
            }
            (None, [list, item]) if name.text == "contains" => {
                let [list, item] = [list, item].map(|it| self.formula(it).map(|it| it.text));
                when(format!("{} is {not}among {}", item?, list?))
            }
            (None, _) if name.text == "original" => None,
            (None, _) => when(format!("{not}{}{}", spaced(&name.text), self.given(values)?)),
        }
    }

    pub(super) fn proviso(&self, condition: &Expr, label: &str, value: &Expr) -> Option<Test> {
        match &condition.unbracketed().kind {
            _ if self.constant(condition).is_some() => self.test(condition, true),
            ExprKind::Binary(Binary::And, left, right) => with_stack_room(|| {
                let part = |it| self.proviso(it, label, value).or(Some(Test::Always));
                joined(part(left), part(right), true)
            }),
            _ if self.is_said_by(condition.unbracketed(), label) => Some(Test::Always),
            ExprKind::Binary(Binary::Greater, amount, zero)
                if self.is_zero(zero) && self.is_just(value, amount) =>
            {
                Some(Test::Always)
            }
            _ => self.test(condition, true),
        }
    }

    /// Whether `label` names the state, or every case, that `condition` asks for.
    fn is_said_by(&self, condition: &Expr, label: &str) -> bool {
        let asked = match &condition.kind {
            ExprKind::Name(name) => Some(name.clone()),
            ExprKind::Field(owner, field) => owner.as_name().map(|_| field.text.clone()),
            ExprKind::Call { name, .. } => {
                ["is_", "has_"].iter().find_map(|verb| name.text.strip_prefix(verb)).map(spaced)
            }
            ExprKind::Binary(op, _, cases) => self.cases_asked(*op, cases).map(|it| it.join(" ")),
            _ => None,
        };
        let label = stems(label);
        let is_denied = ["no", "not", "without"].iter().any(|word| label.contains(&(*word).into()));
        !is_denied && asked.is_some_and(|asked| stems(&asked).iter().all(|it| label.contains(it)))
    }

    /// The cases that a comparison with `right` lets through, if it is a plain choice of them.
    fn cases_asked(&self, op: Binary, right: &Expr) -> Option<Vec<String>> {
        let range = match op {
            Binary::Is | Binary::Equal => "",
            Binary::Less => "under",
            Binary::LessOrEqual => "up to",
            Binary::Greater => "over",
            Binary::GreaterOrEqual => "at least",
            _ => return None,
        };
        match self.constant(right)? {
            (Type::Range(end), Value::Range(ends, kind)) => self.wording.cases_in(end, ends, kind),
            (ty, value) => self.wording.cases_in(ty, std::slice::from_ref(value), range),
        }
    }

    /// Whether `value` is `amount`, with or without a sign. Then it is plain that none adds nothing.
    fn is_just(&self, value: &Expr, amount: &Expr) -> bool {
        let files = &self.wording.source.rules.files;
        files.slice(value.span).trim_start_matches(['+', '-']) == files.slice(amount.span)
    }
}

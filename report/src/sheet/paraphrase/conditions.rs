//! Conditions in words, less whatever the settings have already decided.

use enfilade_grammar::tree::{Binary, Expr, ExprKind, Name, Unary};
use enfilade_grammar::{join_words, with_stack_room};
use enfilade_values::{Type, Value};

use super::{Binding, Phrase, Phraser, SEE_THE_RULES, spaced};

/// A condition as a sheet gives it: always true, never true, or in words.
pub enum Test {
    Always,
    Never,
    When(Phrase),
}

fn when(text: String) -> Option<Test> {
    Some(Test::When(Phrase::new(text, Binding::Whole)))
}

/// Stands for a test that cannot be put into words.
pub fn unworded() -> Test {
    let text = format!("a condition holds that is not printed here ({SEE_THE_RULES})");
    Test::When(Phrase::new(text, Binding::Whole))
}

/// `None` is a test that cannot be put into words. The other may still settle the matter, and if it
/// does not, the words say that there is more.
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
        (None, None, _) => None,
        (Some(known), None, _) | (None, Some(known), _) => {
            joined(Some(known), Some(unworded()), needs_both)
        }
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
pub fn with_verb(subject: &str, [one, many]: [&str; 2]) -> String {
    // The verb agrees with what comes before "of" or the like.
    const LINKS: [&str; 9] =
        ["of", "for", "from", "to", "in", "under", "within", "between", "touching"];
    let head = subject.split(' ').take_while(|word| !LINKS.contains(word)).last().unwrap_or("");
    format!("{subject} {}", if is_plural(head) { many } else { one })
}

fn is_plural(word: &str) -> bool {
    word.ends_with('s') && !word.ends_with("ss") && !word.ends_with("us")
}

/// Its words, less the endings by which "guns" differs from "gun", and less those such as "is".
fn stems(text: &str) -> Vec<String> {
    const FILLERS: [&str; 6] = ["", "it", "is", "are", "has", "have"];
    let text = text.to_lowercase();
    let stem = |word: &str| {
        ["ers", "ing", "ed", "s"]
            .iter()
            .find_map(|end| word.strip_suffix(end))
            .unwrap_or(word)
            .into()
    };
    let words = text.split(|c: char| !c.is_alphanumeric());
    words.filter(|word| !FILLERS.contains(word)).map(stem).collect()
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
            ExprKind::Block(steps) if steps.len() == 1 => self.test(&steps[0], holds),
            ExprKind::Name(name) => when(format!("{not}{}", self.name(name))),
            ExprKind::Field(owner, field) => self.state(owner, field, not),
            ExprKind::Call { receiver, name, arguments } => {
                let call = self.call(&name.text, receiver.as_deref(), arguments)?;
                self.predicate(&call, holds).map(Test::When)
            }
            _ => None,
        })
    }

    /// `target.shaken` is "target is shaken".
    fn state(&self, owner: &Expr, field: &Name, not: &str) -> Option<Test> {
        let state = spaced(&field.text);
        if self.is_the_subject(owner) {
            return when(format!("{not}{state}"));
        }
        let is_things = !state.contains(' ') && is_plural(&state);
        let (verb, denial, state) = match state.strip_prefix("has ").or(is_things.then_some(&state))
        {
            Some(thing) => (["has", "have"], not.replace("not", "no"), thing),
            None => (["is", "are"], not.to_owned(), state.strip_prefix("is ").unwrap_or(&state)),
        };
        let owner = self.formula(owner)?;
        when(match owner.binding {
            Binding::Loose => format!("({}: {state}) is {not}yes", owner.text),
            _ => format!("{} {denial}{state}", with_verb(&owner.text, verb)),
        })
    }

    /// What a sentence is about.
    pub(super) fn subject(&self, subject: &Expr) -> Option<String> {
        match self.is_the_subject(subject) {
            true => Some("it".to_owned()),
            false => self.operand(subject, Binding::Noun),
        }
    }

    fn comparison(&self, op: Binary, left: &Expr, right: &Expr) -> Option<Test> {
        let subject = self.subject(left)?;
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
            let any = if not.is_empty() { "no" } else { "some" };
            return when(match subject.strip_prefix('(') {
                Some(_) => format!("there is {any} result for {subject}"),
                None => format!("there is {any} {}", subject.trim_start_matches("the ")),
            });
        }
        // "Uphill is not flank" would read as a case.
        if self.meaning(right).is_some_and(|it| it.ty == Type::Bool && it.value.is_none()) {
            let [Test::When(one), Test::When(other)] =
                [self.test(left, true)?, self.test(right, true)?]
            else {
                return None;
            };
            let how_many = if not.is_empty() { "both or neither" } else { "just one" };
            return when(format!("({how_many} of these holds: {}; {})", one.text, other.text));
        }
        let cases = self.cases_asked(if not.is_empty() { op } else { Binary::Is }, right);
        when(match cases {
            Some(cases) => format!("{is} {not}{}", join_words(cases, "or")),
            None => format!("{is} {not}{range}{}", self.pattern(right)?),
        })
    }

    /// Whether `label` names every state and every case that `condition` asks for, and whose they are.
    pub(super) fn is_said_by(&self, condition: &Expr, label: &str) -> bool {
        let condition = condition.unbracketed();
        let asked = match (&condition.kind, self.constant(condition)) {
            (_, Some((_, truth))) => return matches!(truth, Value::Bool(true)),
            (ExprKind::Binary(Binary::And, left, right), _) => {
                return with_stack_room(|| {
                    [left, right].iter().all(|it| self.is_said_by(it, label))
                });
            }
            (ExprKind::Binary(op, subject, cases), _) => {
                let cases = self
                    .cases_asked(*op, cases)
                    .filter(|all| !all.iter().any(|it| stems(it).is_empty()));
                cases.zip(self.whose(subject)).map(|(cases, whose)| whose + " " + &cases.join(" "))
            }
            (ExprKind::Name(_) | ExprKind::Field(..) | ExprKind::Call { .. }, _) => {
                match self.test(condition, true) {
                    Some(Test::When(words)) => Some(words.text),
                    _ => None,
                }
            }
            _ => None,
        };
        let label = stems(label);
        let is_denied = ["no", "not", "without"].iter().any(|word| label.contains(&(*word).into()));
        !is_denied && asked.is_some_and(|asked| stems(&asked).iter().all(|it| label.contains(it)))
    }

    /// Whether every word of `label` is one of `condition`'s. Another word may turn the sense:
    /// "Supported by infantry" does not say that the unit's own arm is infantry.
    pub(super) fn is_all_of(&self, condition: &Expr, label: &str) -> bool {
        const SLIGHT: [&str; 6] = ["a", "an", "the", "in", "on", "and"];
        // A yes-or-no input is no more than its name, so the title is the better account of it.
        if condition.unbracketed().as_name().is_some() {
            return true;
        }
        let Some(Test::When(words)) = self.test(condition, true) else { return false };
        let subject = self.the_subject().unwrap_or_default();
        let asked = stems(&format!("{subject} {}", words.text));
        stems(label).iter().all(|word| asked.contains(word) || SLIGHT.contains(&word.as_str()))
    }

    /// What a label must say, beside a case, for a reader to know that the case is `subject`'s.
    fn whose(&self, subject: &Expr) -> Option<String> {
        let files = &self.paraphraser.source.rules.files;
        match &subject.kind {
            ExprKind::Name(name) => {
                let input = self.inputs().iter().find(|input| input.name.text == *name)?;
                let types = self.inputs().iter().map(|input| files.slice(input.ty.span));
                let is_alone = types.filter(|ty| *ty == files.slice(input.ty.span)).count() == 1;
                Some(if is_alone { String::new() } else { self.name(name) })
            }
            ExprKind::Field(owner, _) => self.subject(owner),
            ExprKind::Call { receiver: None, arguments, .. } if arguments.len() == 1 => {
                self.subject(&arguments[0].value)
            }
            _ => None,
        }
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
            (Type::Range(end), Value::Range(ends, kind)) => {
                self.paraphraser.cases_in(end, ends, kind)
            }
            (ty, value) => self.paraphraser.cases_in(ty, std::slice::from_ref(value), range),
        }
    }
}

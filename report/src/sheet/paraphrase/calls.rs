//! Calls in words: of charts, of the game's own rules, and of the library's functions.

use enfilade_compiler::Item;
use enfilade_grammar::join_words;
use enfilade_grammar::tree::{Argument, Binder, Body, Expr, ExprKind, Parameter};
use enfilade_values::{Type, Value};

use super::conditions::with_verb;
use super::{Binding, Phrase, Phraser, Test, library, spaced};

/// What the item of a list is called inside `item => ...`.
const EACH_ITEM: &str = "that one";

const PREPOSITIONS: [&str; 13] = [
    "at", "behind", "by", "from", "in", "near", "of", "on", "than", "to", "under", "with", "within",
];

/// A call, with its arguments matched to the inputs that they are for.
pub struct Call<'a> {
    name: &'a str,
    /// The game's own declaration, or `None` for one of the library's.
    own: Option<&'a Item>,
    /// In the order that the inputs are declared, each with its place there.
    given: Vec<(usize, &'a Parameter, &'a Expr)>,
}

impl Call<'_> {
    /// How many inputs are given before the first that is left to its default.
    fn leading(&self) -> usize {
        self.given.iter().enumerate().take_while(|(at, (place, ..))| at == place).count()
    }

    fn has_function(&self) -> bool {
        self.given.iter().any(|(.., value)| matches!(value.kind, ExprKind::Lambda(..)))
    }
}

fn parameters(item: &Item) -> Option<&[Parameter]> {
    match &item.body {
        Body::Rule { signature, .. }
        | Body::Table { signature: Some(signature), .. }
        | Body::Modifiers { signature: Some(signature), .. }
        | Body::Decision { signature: Some(signature), .. } => Some(&signature.parameters),
        _ => None,
    }
}

/// Whether `words` end as "in range of" does, so that something must follow.
fn takes_object(words: &str) -> bool {
    words.rsplit(' ').next().is_some_and(|last| PREPOSITIONS.contains(&last))
}

fn label_of(input: &Parameter) -> String {
    input.about.title.clone().unwrap_or_else(|| spaced(&input.name.text))
}

impl Phraser<'_> {
    /// `None` if it is neither a rule, a chart nor a decision. `original` is none of these, since
    /// the definition that it stands for is not on the sheet.
    pub(super) fn call<'a>(
        &'a self,
        name: &'a str,
        receiver: Option<&'a Expr>,
        arguments: &'a [Argument],
    ) -> Option<Call<'a>> {
        let own =
            self.paraphraser.items.get(name).copied().filter(|item| parameters(item).is_some());
        let written = receiver.map(|value| (None, value)).into_iter();
        let written = written.chain(arguments.iter().map(|it| (it.label.as_ref(), &it.value)));
        let matched = |item: &'a Item| {
            let inputs = parameters(item)?;
            let each = written.clone().enumerate().map(|(at, (label, value))| {
                let named = |input: &Parameter| label.is_some_and(|it| it.text == input.name.text);
                let place = if label.is_some() { inputs.iter().position(named)? } else { at };
                Some((place, inputs.get(place)?, value))
            });
            each.collect::<Option<Vec<_>>>()
        };
        let overloads =
            self.paraphraser.source.rules.library().filter(|item| item.name.text == name);
        let mut given = own.into_iter().chain(overloads).find_map(matched)?;
        given.sort_by_key(|(place, ..)| *place);
        Some(Call { name, own, given })
    }

    /// What `call` gives, when that is not true or false.
    pub(super) fn result_of(&self, call: &Call) -> Option<Phrase> {
        let Some(callee) = call.own else { return self.library_result(call) };
        let is_printed = callee.about.unprinted.is_none();
        let label = self.paraphraser.label(&callee.name, &callee.about);
        if is_printed && matches!(callee.body, Body::Table { .. } | Body::Modifiers { .. }) {
            let given = self.told(&call.given)?;
            let given = if given.is_empty() { given } else { format!(", for {given}") };
            return Some(Phrase::new(format!("see {label}{given}"), Binding::Loose));
        }
        // A rule is explained elsewhere on the sheet only if it has a title and documentation.
        if !is_printed || callee.about.title.is_none() || callee.about.docs.is_none() {
            self.paraphraser.has_named_unprinted.set(true);
        }
        let name = label.to_lowercase();
        let (name, others) = match &call.given[..] {
            [(0, _, object), others @ ..] if takes_object(&name) => {
                (format!("{name} {}", self.subject(object)?), others)
            }
            [(0, _, unit), others @ ..] if self.is_unit(unit) && !self.is_the_subject(unit) => {
                (format!("{name} of {}", self.subject(unit)?), others)
            }
            others => (name, others),
        };
        Some(match self.told(others)? {
            given if !given.is_empty() => Phrase::new(format!("{name} for {given}"), Binding::Noun),
            _ if others.len() < call.given.len() => Phrase::new(name, Binding::Noun),
            _ => Phrase::new(name, Binding::Whole),
        })
    }

    fn is_unit(&self, value: &Expr) -> bool {
        self.meaning(value).is_some_and(|it| matches!(it.ty.present(), Type::Unit(_)))
    }

    fn library_result(&self, call: &Call) -> Option<Phrase> {
        if let ("min" | "max", [(.., value), (.., cap)]) = (call.name, &call.given[..])
            && self.constant(cap).is_some()
        {
            let bound = if call.name == "min" { "at most" } else { "at least" };
            let [value, cap] = [value, cap].map(|it| self.operand(it, Binding::Noun));
            return Some(Phrase::new(format!("{}, {bound} {}", value?, cap?), Binding::Loose));
        }
        // `units.sum(unit => unit.stands)` is "the total stands of units".
        if let ("sum" | "map", [(.., items), (.., function)]) = (call.name, &call.given[..])
            && let ExprKind::Lambda(Binder::Name(item), body) = &function.kind
            && let ExprKind::Field(owner, field) = &body.kind
            && owner.as_name() == Some(&item.text)
        {
            let field = spaced(&field.text);
            let items = self.operand(items, Binding::Noun)?;
            let text = match call.name {
                "sum" => format!("the total {field} of {items}"),
                _ => format!("the {field} of each of {items}"),
            };
            return Some(Phrase::new(text, Binding::Noun));
        }
        let first = call.given.first().and_then(|(.., first)| self.meaning(first));
        let find = |all| library::find(all, call.name, call.leading());
        let (paraphraser, binding) = match (call.name, first.map(|it| it.ty.present())) {
            _ if call.has_function() => (find(library::LOOPS)?, Binding::Loose),
            ("count", Some(Type::List(_))) => ("the number of {0} that are {1}", Binding::Loose),
            ("size", Some(Type::Pool(_))) => ("the number of dice in {0}", Binding::Noun),
            _ => match find(library::NOUNS) {
                Some(noun) => (noun, Binding::Noun),
                None => (find(library::CLAUSES)?, Binding::Loose),
            },
        };
        self.filled(paraphraser, call, "", binding)
    }

    /// When `call` gives true or, if not `holds`, when it gives false.
    pub(super) fn predicate(&self, call: &Call, holds: bool) -> Option<Phrase> {
        let not = if holds { "" } else { "not " };
        let paraphraser = match (call.own, call.name, holds) {
            (Some(callee), ..) => return self.own_predicate(callee, call, not),
            (None, "any", true) => "for at least one of {0}, {1}",
            (None, "any", false) => "there is none of {0} where {1}",
            (None, "every", true) => "for every one of {0}, {1}",
            (None, "every", false) => "it is not true of every one of {0} that {1}",
            (None, name, _) => library::find(library::TESTS, name, call.leading())?,
        };
        let binding = if call.has_function() { Binding::Loose } else { Binding::Whole };
        self.filled(paraphraser, call, not, binding)
    }

    /// The name of a rule that gives true or false is read as English, with its first input as the
    /// subject: `is_mounted(enemy)` is "enemy is mounted".
    fn own_predicate(&self, callee: &Item, call: &Call, not: &str) -> Option<Phrase> {
        if let Body::Table { .. } = callee.body {
            let chart = self.result_of(call)?.inside(Binding::Noun);
            let answer = if not.is_empty() { "yes" } else { "no" };
            return Some(Phrase::new(format!("{chart} says {answer}"), Binding::Whole));
        }
        let name = spaced(call.name);
        let (first, rest) = name.split_once(' ').unwrap_or((&name, ""));
        let is_state =
            PREPOSITIONS.contains(&first) || first.ends_with("ed") || first.ends_with("ing");
        let (verb, state) = match first {
            "is" | "are" => (["is", "are"], rest),
            "has" | "have" => (["has", "have"], rest),
            "can" | "may" | "must" | "was" => ([first, first], rest),
            _ if is_state => (["is", "are"], name.as_str()),
            _ => {
                let label = self.paraphraser.label(&callee.name, &callee.about);
                let given = self.told(&call.given)?;
                let verb = if not.is_empty() { "holds" } else { "does not hold" };
                let given = if given.is_empty() { given } else { format!(" for {given}") };
                let text = format!("“{}” {verb}{given}", label.to_lowercase());
                return Some(Phrase::new(text, Binding::Whole));
            }
        };
        let (subject, mut others) = match &call.given[..] {
            [(0, _, subject), others @ ..] => (self.subject(subject)?, others),
            others => ("it".to_owned(), others),
        };
        let not = if verb[0] == "has" && !not.is_empty() { "no " } else { not };
        let mut text = format!("{} {not}{state}", with_verb(&subject, verb));
        if let ([(1, _, object), rest @ ..], true) = (others, takes_object(state)) {
            text = format!("{text} {}", self.operand(object, Binding::Noun)?);
            others = rest;
        }
        self.with_others(text, others, Binding::Whole)
    }

    fn filled(
        &self,
        paraphraser: &str,
        call: &Call,
        not: &str,
        binding: Binding,
    ) -> Option<Phrase> {
        let mut text = String::new();
        // Words and the names of places take turns.
        for (at, part) in paraphraser.split(['{', '}']).enumerate() {
            match part {
                _ if at % 2 == 0 => text += part,
                "not" => text += not,
                "is" => {
                    text = format!("{} {not}", with_verb(text.trim_end(), ["is", "are"]))
                        .trim_end()
                        .to_owned()
                }
                place => text += &self.argument(call.given.get(place.parse::<usize>().ok()?)?.2)?,
            }
        }
        self.with_others(text, call.given.get(library::inputs_in(paraphraser)..)?, binding)
    }

    /// `text`, and then any inputs that it had no place for.
    fn with_others(
        &self,
        text: String,
        others: &[(usize, &Parameter, &Expr)],
        binding: Binding,
    ) -> Option<Phrase> {
        Some(match self.told(others)? {
            told if told.is_empty() => Phrase::new(text, binding),
            told => Phrase::new(format!("{text}, given {told}"), Binding::Loose),
        })
    }

    fn argument(&self, value: &Expr) -> Option<String> {
        if let ExprKind::Lambda(binder, body) = &value.kind {
            // With one inside another, a reader could not tell which item is meant.
            let is_nested = self.locals.iter().any(|(_, words)| words == EACH_ITEM);
            let (Binder::Name(item), false) = (binder, is_nested) else { return None };
            let locals = [self.locals, &[(item.text.clone(), EACH_ITEM.to_owned())]].concat();
            return Phraser { locals: &locals, ..*self }.argument(body);
        }
        match self.meaning(value) {
            Some(meaning) if meaning.ty == Type::Bool && meaning.value.is_none() => {
                match self.test(value, true)? {
                    Test::When(words) => Some(words.inside(Binding::Noun)),
                    Test::Always => Some("always".to_owned()),
                    Test::Never => Some("never".to_owned()),
                }
            }
            _ => self.operand(value, Binding::Noun),
        }
    }

    /// The arguments, but for those that are only handed on under the same name.
    fn told(&self, given: &[(usize, &Parameter, &Expr)]) -> Option<String> {
        let is_handed_on = |input: &Parameter, value: &Expr| match &value.kind {
            _ if self.constant(value).is_some() => false,
            ExprKind::Name(name) if self.local(name).is_some() => false,
            ExprKind::Name(name) => *name == input.name.text || self.is_the_subject(value),
            ExprKind::Field(owner, field) => {
                self.is_the_subject(owner) && field.text == input.name.text
            }
            _ => false,
        };
        let words = |&(_, input, value): &(usize, &Parameter, &Expr)| {
            let label = label_of(input);
            let text = self.argument(value)?;
            Some(match (self.constant(value), self.meaning(value).map(|it| it.ty.present())) {
                (Some((_, Value::Bool(true))), _) => label,
                (Some((_, Value::Bool(false))), _) => format!("not {label}"),
                (_, Some(Type::Bool)) => format!("“{label}” if {text}"),
                (Some((_, Value::Case { .. })), _) if given.len() == 1 => text,
                (_, Some(Type::Unit(_))) if given.len() == 1 => text,
                _ if text.ends_with(&label) => text,
                (Some(_), _) => format!("{label} {text}"),
                _ => format!("{text} as {label}"),
            })
        };
        let told = given.iter().filter(|(_, input, value)| !is_handed_on(input, value));
        Some(join_words(told.map(words).collect::<Option<Vec<_>>>()?, "and"))
    }
}

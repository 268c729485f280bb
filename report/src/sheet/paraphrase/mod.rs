//! The rules' values and expressions, in words for a player.
//!
//! Every figure is the checker's value, and never the text that it was written with. An expression
//! is worded whole or not at all: one that is too intricate gives `None`, and the sheet then sends
//! the reader to the rules.

mod calls;
mod conditions;
mod formulas;
mod library;
mod rescaling;
mod values;

use std::collections::BTreeMap;

pub use conditions::Test;
use enfilade_compiler::Item;
use enfilade_compiler::digest::{Cell, Content, Meaning};
use enfilade_grammar::tree::{About, Binder, Body, Expr, Name};
use enfilade_values::{Type, Value};

use super::Source;
use crate::paper::Prose;

/// Stands for `none`.
pub const NOTHING: &str = "–";

/// Stands for whatever cannot be put into words.
pub const SEE_THE_RULES: &str = "see the full rules";

/// In letters. A longer amount helps a player less than its author's own documentation does.
const LONGEST_AMOUNT: usize = 60;

/// Likewise, for an amount that the player must look up anyway.
const LONGEST_UNEXPLAINED: usize = 30;

/// What puts the expressions of some rules into words for a sheet.
pub struct Paraphraser<'a> {
    source: Source<'a>,
    items: BTreeMap<&'a str, &'a Item>,
    /// Set whenever a figure is given by the name of a rule that the sheet does not explain.
    has_named_unprinted: std::cell::Cell<bool>,
}

/// The wording of the expressions in one declaration.
#[derive(Clone, Copy)]
struct Phraser<'a> {
    paraphraser: &'a Paraphraser<'a>,
    item: &'a Item,
    /// The names that `let` and `=>` have given, innermost last, each with its words.
    locals: &'a [(String, String)],
}

/// An expression in words, and how tightly it binds inside a longer one.
pub struct Phrase {
    pub text: String,
    binding: Binding,
}

/// How tightly a phrase holds together, and so whether it needs brackets inside another.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Loose,
    Either,
    Both,
    /// Such as "the distance from firer to target", which needs them only in arithmetic.
    Noun,
    Sum,
    Product,
    Whole,
}

impl Phrase {
    fn new(text: impl Into<String>, binding: Binding) -> Self {
        Self { text: text.into(), binding }
    }

    fn inside(self, outer: Binding) -> String {
        if self.binding < outer { format!("({})", self.text) } else { self.text }
    }
}

pub fn capital(text: &str) -> String {
    let mut letters = text.chars();
    let is_die = text.starts_with('d') && text[1..].starts_with(|c: char| c.is_ascii_digit());
    match letters.next() {
        Some(first) if !is_die => first.to_uppercase().chain(letters).collect(),
        _ => text.to_owned(),
    }
}

/// `first_fire` is "first fire", and `ChargeResult` is "Charge result".
pub fn spaced(name: &str) -> String {
    let mut words = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && words.ends_with(char::is_lowercase) {
            words.push(' ');
            words.extend(letter.to_lowercase());
        } else {
            words.push(if letter == '_' { ' ' } else { letter });
        }
    }
    words
}

impl<'a> Paraphraser<'a> {
    pub fn new(source: Source<'a>) -> Self {
        let items = source.rules.declarations().map(|item| (item.name.text.as_str(), item));
        Self { source, items: items.collect(), has_named_unprinted: false.into() }
    }

    fn of(&'a self, item: &'a Item) -> Phraser<'a> {
        Phraser { paraphraser: self, item, locals: &[] }
    }

    pub fn label(&self, name: &Name, about: &About) -> String {
        capital(&about.title.as_ref().map_or_else(|| spaced(&name.text), |it| self.rescaled(it)))
    }

    /// A setting's name in backticks stands for its value, so prose need not repeat a figure.
    pub fn prose(&self, docs: Option<&String>) -> Prose {
        let code = |code: &str| match (code, self.source.digest.settings.get(code)) {
            (_, Some(Meaning { ty, value: Some(value), .. })) if *ty != Type::Bool => {
                self.value(ty, value)
            }
            ("true", _) => "yes".to_owned(),
            ("false", _) => "no".to_owned(),
            _ if enfilade_grammar::is_name(code) => spaced(code),
            _ => self.rescaled(code),
        };
        Prose::read(docs.map_or("", String::as_str)).reworded(|text| self.rescaled(text), code)
    }

    pub fn cell(&self, item: &Item, cell: &Cell) -> String {
        let is_numeral = cell.text.chars().all(|c| c.is_ascii_digit() || "+-./".contains(c));
        match &cell.content {
            Content::Any => "any".to_owned(),
            Content::Pattern => spaced(&self.rescaled(&cell.text)).replace('(', " (").trim().into(),
            Content::Formula(formula) => self.formula(item, formula),
            // An author's `+2` or `0.7` reads better than the value that it comes to.
            Content::Values(values) if is_numeral && matches!(values[..], [Value::Number(_)]) => {
                values::typeset(&cell.text)
            }
            Content::Values(values) => values
                .iter()
                .map(|value| self.value(&cell.ty, value))
                .collect::<Vec<_>>()
                .join(", "),
        }
    }

    pub fn formula(&self, item: &Item, formula: &Expr) -> String {
        self.figure(item, formula, false, |words| words.text)
    }

    /// What a modifier does to the total, with its sign.
    pub fn amount(&self, item: &Item, value: &Expr, multiplies: bool, has_docs: bool) -> String {
        let signed = |amount: Phrase| match amount.binding {
            _ if multiplies => format!("×{}", amount.inside(Binding::Product)),
            Binding::Loose => amount.text,
            _ if amount.text.starts_with(['+', '−']) || amount.text == "0" => amount.text,
            _ => format!("+{}", amount.text),
        };
        match self.figure(item, value, has_docs, signed) {
            unworded if multiplies && unworded == SEE_THE_RULES => format!("× ({unworded})"),
            amount => amount,
        }
    }

    /// All of a figure in words, with a pointer to the rules for whatever the words do not settle.
    fn figure(
        &self,
        item: &Item,
        value: &Expr,
        has_docs: bool,
        set_out: impl Fn(Phrase) -> String,
    ) -> String {
        self.has_named_unprinted.set(false);
        let words = self.of(item).formula(value).map(set_out);
        let needs_rules = self.has_named_unprinted.get();
        let longest = match (needs_rules, has_docs) {
            (true, true) => 0,
            (true, false) => LONGEST_UNEXPLAINED,
            (false, true) => LONGEST_AMOUNT,
            (false, false) => usize::MAX,
        };
        match words.filter(|words| words.chars().count() <= longest) {
            None => SEE_THE_RULES.to_owned(),
            Some(words) if needs_rules => format!("{words}: {SEE_THE_RULES}"),
            Some(words) => words,
        }
    }

    pub fn test(&self, item: &Item, condition: &Expr) -> Test {
        self.of(item).test(condition, true).unwrap_or_else(conditions::unworded)
    }

    /// Whether a modifier's `label` says all of its `condition`, and nothing else.
    pub fn goes_without_saying(&self, item: &Item, condition: &Expr, label: &str) -> bool {
        let phraser = self.of(item);
        phraser.is_said_by(condition, label) && phraser.is_all_of(condition, label)
    }

    /// What follows "for each".
    pub fn each(&self, item: &Item, binder: &Binder, items: &Expr) -> Phrase {
        let name = if let Binder::Name(name) = binder { spaced(&name.text) } else { "one".into() };
        Phrase::new(format!("{name} in turn ({})", self.formula(item, items)), Binding::Loose)
    }
}

impl<'a> Phraser<'a> {
    fn meaning(&self, expr: &Expr) -> Option<&'a Meaning> {
        self.paraphraser.source.digest.meanings.get(&expr.span)
    }

    fn constant(&self, expr: &Expr) -> Option<(&'a Type, &'a Value)> {
        let meaning = self.meaning(expr)?;
        Some((&meaning.ty, meaning.value.as_ref()?))
    }

    fn local(&self, name: &str) -> Option<&'a str> {
        self.locals.iter().rfind(|(known, _)| known == name).map(|(_, words)| words.as_str())
    }

    fn inputs(&self) -> &'a [enfilade_grammar::tree::Parameter] {
        match &self.item.body {
            Body::Table { signature: Some(own), .. }
            | Body::Modifiers { signature: Some(own), .. } => &own.parameters,
            _ => &[],
        }
    }

    /// The name of the one unit that the declaration is about, which goes without saying.
    fn the_subject(&self) -> Option<&str> {
        let is_unit = |input: &&enfilade_grammar::tree::Parameter| {
            let ty = self.paraphraser.source.rules.files.slice(input.ty.span);
            ty == "Unit"
                || self.paraphraser.items.get(ty).is_some_and(|kind| kind.keyword == "unit")
        };
        let mut units = self.inputs().iter().filter(is_unit);
        units.next().filter(|_| units.next().is_none()).map(|only| only.name.text.as_str())
    }

    fn is_the_subject(&self, expr: &Expr) -> bool {
        let name = expr.as_name().filter(|name| self.local(name).is_none());
        name.is_some() && name == self.the_subject()
    }
}

//! The rules' values and expressions, in words for a player.
//!
//! Every figure is the checker's value, and never the text that it was written with. An expression
//! that is too intricate for words gives `None`, and is left to its title and documentation.

mod conditions;
mod formulas;
mod rescaling;
mod values;

use std::collections::BTreeMap;

pub use conditions::Test;
use enfilade_compiler::Item;
use enfilade_compiler::digest::{Cell, Content, Meaning};
use enfilade_grammar::tree::{About, Binder, Body, Expr, ExprKind, Name};
use enfilade_stdlib::{Type, Value};

use super::Source;
use crate::paper::Prose;

/// Stands for `none`.
pub const NOTHING: &str = "–";

/// Stands for a figure that cannot be put into words.
pub const UNWORDED: &str = "varies";

pub struct Wording<'a> {
    source: Source<'a>,
    items: BTreeMap<&'a str, &'a Item>,
}

/// The wording of the expressions in one declaration.
#[derive(Clone, Copy)]
struct Phraser<'a> {
    wording: &'a Wording<'a>,
    item: &'a Item,
}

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

impl<'a> Wording<'a> {
    pub fn new(source: Source<'a>) -> Self {
        let items = source.rules.declarations().map(|item| (item.name.text.as_str(), item));
        Self { source, items: items.collect() }
    }

    fn of(&'a self, item: &'a Item) -> Phraser<'a> {
        Phraser { wording: self, item }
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
            Content::Pattern => spaced(&self.rescaled(&cell.text)),
            Content::Formula(formula) => self.formula(item, formula).unwrap_or(UNWORDED.to_owned()),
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

    pub fn formula(&self, item: &Item, formula: &Expr) -> Option<String> {
        Some(self.of(item).formula(formula)?.text)
    }

    /// What a modifier does to the total, with its sign.
    pub fn amount(&self, item: &Item, value: &Expr, multiplies: bool) -> Option<String> {
        let amount = self.of(item).formula(value)?;
        Some(match amount.binding {
            _ if multiplies => format!("×{}", amount.inside(Binding::Product)),
            Binding::Loose => amount.text,
            _ if amount.text.starts_with(['+', '−']) || amount.text == "0" => amount.text,
            _ => format!("+{}", amount.text),
        })
    }

    pub fn test(&self, item: &Item, condition: &Expr) -> Option<Test> {
        self.of(item).test(condition, true)
    }

    /// As much of a modifier's condition as its `label` and its `value` do not already say. What
    /// cannot be put into words is left to them.
    pub fn proviso(&self, item: &Item, condition: &Expr, label: &str, value: &Expr) -> Test {
        self.of(item).proviso(condition, label, value).unwrap_or(Test::Always)
    }

    /// What follows "for each".
    pub fn each(&self, item: &Item, binder: &Binder, items: &Expr) -> Phrase {
        let name = if let Binder::Name(name) = binder { spaced(&name.text) } else { "one".into() };
        let is_known = self.of(item).constant(items).is_some();
        let text = match self.formula(item, items).filter(|_| is_known) {
            Some(items) => format!("{name} in turn ({items})"),
            None => format!("{name} in turn"),
        };
        Phrase::new(text, Binding::Loose)
    }
}

impl<'a> Phraser<'a> {
    fn meaning(&self, expr: &Expr) -> Option<&'a Meaning> {
        self.wording.source.digest.meanings.get(&expr.span)
    }

    fn constant(&self, expr: &Expr) -> Option<(&'a Type, &'a Value)> {
        let meaning = self.meaning(expr)?;
        Some((&meaning.ty, meaning.value.as_ref()?))
    }

    fn inputs(&self) -> &'a [enfilade_grammar::tree::Parameter] {
        match &self.item.body {
            Body::Table { signature: Some(own), .. }
            | Body::Modifiers { signature: Some(own), .. } => &own.parameters,
            _ => &[],
        }
    }

    /// Whether it is the one unit that the declaration is about, and so goes without saying.
    fn is_the_subject(&self, expr: &Expr) -> bool {
        let is_unit = |input: &&enfilade_grammar::tree::Parameter| {
            let ty = self.wording.source.rules.files.slice(input.ty.span);
            ty == "Unit" || self.wording.items.get(ty).is_some_and(|kind| kind.keyword == "unit")
        };
        let mut units = self.inputs().iter().filter(is_unit);
        let only = units.next().filter(|_| units.next().is_none());
        matches!((&expr.kind, only), (ExprKind::Name(name), Some(only)) if *name == only.name.text)
    }
}

//! Amounts in words: dice, arithmetic, and references to other charts.

use enfilade_grammar::tree::{Argument, Binary, Body, Die, Expr, ExprKind, Name, Unary};
use enfilade_grammar::with_stack_room;
use enfilade_stdlib::{Rational, Type, Value};

use super::{Binding, Phrase, Phraser, Test, spaced};

fn whole(text: impl Into<String>) -> Option<Phrase> {
    Some(Phrase::new(text, Binding::Whole))
}

fn loose(text: String) -> Option<Phrase> {
    Some(Phrase::new(text, Binding::Loose))
}

/// With the one that stands before the dot first.
pub fn arguments_of<'e>(receiver: &'e Option<Box<Expr>>, rest: &'e [Argument]) -> Vec<&'e Expr> {
    receiver.as_deref().into_iter().chain(rest.iter().map(|it| &it.value)).collect()
}

impl Phraser<'_> {
    pub(super) fn formula(&self, expr: &Expr) -> Option<Phrase> {
        match self.constant(expr) {
            Some((ty, value)) => whole(self.wording.value(ty, value)),
            None => with_stack_room(|| self.varying(expr)),
        }
    }

    fn operand(&self, expr: &Expr, outer: Binding) -> Option<String> {
        Some(self.formula(expr)?.inside(outer))
    }

    fn varying(&self, expr: &Expr) -> Option<Phrase> {
        let is_a_test = self.meaning(expr).is_some_and(|it| *it.ty.present() == Type::Bool);
        match &expr.kind {
            ExprKind::Name(name) => whole(self.name(name)),
            ExprKind::Bracketed(inner) => self.formula(inner),
            ExprKind::Block(steps) if steps.len() == 1 => self.formula(&steps[0]),
            ExprKind::If(test, then, otherwise) => self.choice(test, then, otherwise.as_deref()?),
            _ if is_a_test => match self.test(expr, true)? {
                Test::When(words) => loose(format!("if {}", words.text)),
                known => whole(if matches!(known, Test::Always) { "yes" } else { "no" }),
            },
            ExprKind::Dice { count, die } => self.dice(count.as_deref(), die),
            ExprKind::Measure(amount, unit) => self.measure(amount, unit),
            ExprKind::Unary(op, operand) => self.unary(*op, operand),
            ExprKind::Binary(op, left, right) => self.binary(*op, left, right),
            ExprKind::Field(owner, field) => self.field(owner, field),
            ExprKind::Call { receiver, name, arguments } => {
                self.call(name, &arguments_of(receiver, arguments), arguments)
            }
            _ => None,
        }
    }

    pub(super) fn name(&self, name: &str) -> String {
        let input = self.inputs().iter().find(|input| input.name.text == name);
        input.and_then(|input| input.about.title.clone()).unwrap_or_else(|| spaced(name))
    }

    fn choice(&self, test: &Expr, then: &Expr, otherwise: &Expr) -> Option<Phrase> {
        match self.test(test, true)? {
            Test::Always => self.formula(then),
            Test::Never => self.formula(otherwise),
            Test::When(test) => {
                let (then, otherwise) =
                    (self.operand(then, Binding::Sum)?, self.formula(otherwise)?);
                loose(format!("{then} if {}; otherwise {}", test.text, otherwise.text))
            }
        }
    }

    fn dice(&self, count: Option<&Expr>, die: &Die) -> Option<Phrase> {
        let die = match die {
            Die::Sides(sides) => format!("d{sides}"),
            Die::Faces(faces) => format!("d({})", self.formula(faces)?.text),
        };
        match count {
            None => whole(die),
            Some(count) if self.constant(count).is_some() => {
                whole(self.formula(count)?.text + &die)
            }
            Some(count) => {
                loose(format!("a {die} for each of {}", self.operand(count, Binding::Whole)?))
            }
        }
    }

    /// Under `rescale`, one of the unit that was written may be any amount of another.
    fn measure(&self, amount: &Expr, unit: &Name) -> Option<Phrase> {
        let one = self.wording.source.digest.meanings.get(&unit.span)?;
        let amount = self.operand(amount, Binding::Whole)?;
        match one.value.as_ref()? {
            Value::Measure { amount: size, unit, .. } if *size == Rational::ONE => {
                whole(format!("{amount}\u{a0}{unit}"))
            }
            size => {
                let text = format!("{amount} × {}", self.wording.value(&one.ty, size));
                Some(Phrase::new(text, Binding::Product))
            }
        }
    }

    fn unary(&self, op: Unary, operand: &Expr) -> Option<Phrase> {
        let words = match op {
            Unary::Minus | Unary::Plus => {
                let sign = if op == Unary::Minus { '−' } else { '+' };
                let text = format!("{sign}{}", self.operand(operand, Binding::Product)?);
                return Some(Phrase::new(text, Binding::Product));
            }
            Unary::UpTo => "up to",
            Unary::Under => "under",
            Unary::Over => "over",
            Unary::AtLeast => "at least",
            Unary::Exactly => "exactly",
            Unary::Not => return None,
        };
        Some(Phrase::new(format!("{words} {}", self.operand(operand, Binding::Sum)?), Binding::Sum))
    }

    fn binary(&self, op: Binary, left: &Expr, right: &Expr) -> Option<Phrase> {
        let (sign, binding, on_the_right) = match op {
            Binary::Add => ("+", Binding::Sum, Binding::Product),
            Binary::Subtract => ("−", Binding::Sum, Binding::Product),
            Binary::Multiply => ("×", Binding::Product, Binding::Whole),
            Binary::Divide => ("÷", Binding::Product, Binding::Whole),
            Binary::Range => ("to", Binding::Sum, Binding::Product),
            // A dash in a chart counts as nothing, as any player would take it to.
            Binary::Otherwise if self.is_zero(right) => return self.formula(left),
            Binary::Otherwise => {
                let [left, right] = [left, right].map(|it| self.operand(it, Binding::Sum));
                return loose(format!("{}, or failing that {}", left?, right?));
            }
            _ => return None,
        };
        let (left, right) = (self.operand(left, binding)?, self.operand(right, on_the_right)?);
        Some(Phrase::new(format!("{left} {sign} {right}"), binding))
    }

    pub(super) fn is_zero(&self, expr: &Expr) -> bool {
        self.constant(expr).and_then(|(_, value)| value.amount()) == Some(&Rational::ZERO)
    }

    pub(super) fn field(&self, owner: &Expr, field: &Name) -> Option<Phrase> {
        let name = spaced(&field.text);
        match self.meaning(owner).map(|owner| owner.ty.present()) {
            _ if self.is_the_subject(owner) => whole(name),
            Some(Type::List(_)) if name == "size" => {
                whole(format!("number in {}", self.operand(owner, Binding::Whole)?))
            }
            Some(Type::List(_) | Type::Pool(_)) => {
                loose(format!("{name} of {}", self.operand(owner, Binding::Whole)?))
            }
            _ => match self.formula(owner)? {
                Phrase { text, binding: Binding::Whole } if text.ends_with('s') => {
                    whole(format!("{text}’ {name}"))
                }
                Phrase { text, binding: Binding::Whole } => whole(format!("{text}’s {name}")),
                Phrase { text, .. } => loose(format!("{text}: {name}")),
            },
        }
    }

    fn call(&self, name: &Name, values: &[&Expr], written: &[Argument]) -> Option<Phrase> {
        let Some(callee) = self.wording.items.get(name.text.as_str()) else {
            let is_in_order = written.iter().all(|argument| argument.label.is_none());
            return self.library_call(&name.text, values).filter(|_| is_in_order);
        };
        let given = self.given(values)?;
        match callee.body {
            Body::Table { .. } | Body::Modifiers { .. } if callee.about.unprinted.is_none() => {
                loose(format!("see {}{given}", self.wording.label(&callee.name, &callee.about)))
            }
            // The name of a rule that is not printed would mean nothing to a player.
            _ => whole(callee.about.title.as_ref()?.to_lowercase() + &given),
        }
    }

    /// The arguments that are worth telling, in brackets. What is merely handed on is not.
    pub(super) fn given(&self, values: &[&Expr]) -> Option<String> {
        let is_handed_on = |value: &Expr| match &value.kind {
            _ if self.constant(value).is_some() => false,
            _ if self.meaning(value).is_some_and(|it| it.ty == Type::Bool) => true,
            ExprKind::Field(owner, _) => owner.as_name().is_some(),
            kind => matches!(kind, ExprKind::Name(_)),
        };
        let told = values.iter().filter(|value| !is_handed_on(value));
        let told: Vec<String> =
            told.map(|it| Some(self.formula(it)?.text)).collect::<Option<_>>()?;
        Some(if told.is_empty() { String::new() } else { format!(" ({})", told.join(", ")) })
    }

    fn library_call(&self, name: &str, values: &[&Expr]) -> Option<Phrase> {
        let words = values.iter().map(|value| self.operand(value, Binding::Sum));
        let words: Vec<String> = words.collect::<Option<_>>()?;
        let is_capped = values.last().is_some_and(|last| self.constant(last).is_some());
        match (name, &words[..]) {
            ("min", [value, cap]) if is_capped => loose(format!("{value}, at most {cap}")),
            ("max", [value, cap]) if is_capped => loose(format!("{value}, at least {cap}")),
            ("min", [a, b]) => loose(format!("the lower of {a} and {b}")),
            ("max", [a, b]) => loose(format!("the higher of {a} and {b}")),
            ("clamp", [value, low, high]) => loose(format!("{value}, from {low} to {high}")),
            ("round", [value]) => loose(format!("{value}, rounded")),
            ("round_up", [value]) => loose(format!("{value}, rounded up")),
            ("round_down", [value]) => loose(format!("{value}, rounded down")),
            ("count", [pool, range]) => loose(format!("the dice of {pool} that show {range}")),
            ("distance" | "hex_distance", [_, _]) => whole("distance"),
            // It is the definition before a variant's, which is not on the sheet.
            ("original", _) => None,
            (_, []) => whole(spaced(name)),
            _ => whole(format!("{} ({})", spaced(name), words.join(", "))),
        }
    }
}

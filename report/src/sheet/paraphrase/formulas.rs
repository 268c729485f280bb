//! Amounts in words: dice, arithmetic, and references to other charts.

use enfilade_grammar::tree::{Argument, Arm, Binary, Binder, Die, Expr, ExprKind, Name, Unary};
use enfilade_grammar::{join_words, with_stack_room};
use enfilade_values::{Rational, Type, Value};

use super::{Binding, Phrase, Phraser, Test, spaced};

fn whole(text: impl Into<String>) -> Option<Phrase> {
    Some(Phrase::new(text, Binding::Whole))
}

fn loose(text: String) -> Option<Phrase> {
    Some(Phrase::new(text, Binding::Loose))
}

impl Phraser<'_> {
    pub(super) fn formula(&self, expr: &Expr) -> Option<Phrase> {
        match self.constant(expr) {
            Some((ty, value)) => whole(self.paraphraser.value(ty, value)),
            None => with_stack_room(|| self.varying(expr)),
        }
    }

    pub(super) fn operand(&self, expr: &Expr, outer: Binding) -> Option<String> {
        Some(self.formula(expr)?.inside(outer))
    }

    fn varying(&self, expr: &Expr) -> Option<Phrase> {
        let is_a_test = self.meaning(expr).is_some_and(|it| *it.ty.present() == Type::Bool);
        match &expr.kind {
            ExprKind::Name(name) => whole(self.name(name)),
            ExprKind::Bracketed(inner) => self.formula(inner),
            ExprKind::Block(steps) => self.block(steps),
            ExprKind::Match(subject, arms) => self.arms(subject, arms),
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
                self.case_with_fields(expr, name, arguments).or_else(|| {
                    self.result_of(&self.call(&name.text, receiver.as_deref(), arguments)?)
                })
            }
            ExprKind::List(items) | ExprKind::Tuple(items) => {
                let items = items.iter().map(|item| self.operand(item, Binding::Noun));
                loose(items.collect::<Option<Vec<_>>>()?.join(", "))
            }
            ExprKind::Index(list, place) => {
                let [list, place] = [list, place].map(|it| self.operand(it, Binding::Sum));
                Some(Phrase::new(format!("item {} of {}", place?, list?), Binding::Noun))
            }
            ExprKind::As(value, kind) => {
                let kind = spaced(&kind.text).to_lowercase();
                loose(format!("{}, as {kind}", self.operand(value, Binding::Noun)?))
            }
            _ => None,
        }
    }

    pub(super) fn name(&self, name: &str) -> String {
        let input = self.inputs().iter().find(|input| input.name.text == name);
        let title = input.and_then(|input| input.about.title.as_deref());
        self.local(name).or(title).map_or_else(|| spaced(name), str::to_owned)
    }

    /// Only `let`s and then a value can be said in a sentence.
    fn block(&self, steps: &[Expr]) -> Option<Phrase> {
        let (last, lets) = steps.split_last()?;
        let mut locals = self.locals.to_vec();
        let mut meanings = Vec::new();
        for step in lets {
            let ExprKind::Let { mutable: false, binder: Binder::Name(name), binding } = &step.kind
            else {
                return None;
            };
            let value =
                Phraser { locals: &locals, ..*self }.operand(&binding.value, Binding::Noun)?;
            meanings.push(format!("{} is {value}", spaced(&name.text)));
            locals.push((name.text.clone(), spaced(&name.text)));
        }
        let value = Phraser { locals: &locals, ..*self }.formula(last)?;
        if meanings.is_empty() {
            return Some(value);
        }
        loose(format!("{}, where {}", value.inside(Binding::Noun), meanings.join(" and ")))
    }

    fn arms(&self, subject: &Expr, arms: &[Arm]) -> Option<Phrase> {
        let arm = |arm: &Arm| {
            let pattern = |pattern: &Expr| match pattern.as_name() {
                Some("any" | "_") if self.constant(pattern).is_none() => Some("any other".into()),
                _ => self.pattern(pattern),
            };
            let patterns = arm.patterns.iter().map(pattern).collect::<Option<Vec<_>>>()?;
            let guard = match arm.guard.as_ref().map(|guard| self.test(guard, true)) {
                None | Some(Some(Test::Always)) => String::new(),
                Some(Some(Test::When(words))) => format!(" if {}", words.text),
                Some(Some(Test::Never)) => return Some(None),
                Some(None) => return None,
            };
            let value = self.operand(&arm.value, Binding::Noun)?;
            Some(Some(format!("{value} for {}{guard}", join_words(patterns, "or"))))
        };
        let arms: Vec<_> = arms.iter().map(arm).collect::<Option<_>>()?;
        let arms: Vec<String> = arms.into_iter().flatten().collect();
        loose(format!("by {}: {}", self.operand(subject, Binding::Noun)?, arms.join("; ")))
    }

    /// What stands after `is`, or before `=>`.
    pub(super) fn pattern(&self, pattern: &Expr) -> Option<String> {
        match &pattern.kind {
            ExprKind::Call { name, arguments, .. } if self.meaning(pattern).is_none() => {
                let fields = arguments.iter().map(|field| self.pattern(&field.value));
                let fields = fields.collect::<Option<Vec<_>>>()?.join(", ");
                Some(format!("{} ({fields})", spaced(&name.text)))
            }
            _ => self.operand(pattern, Binding::Noun),
        }
    }

    /// `retreat(d6 in)`, which is worded as it would be if it were a constant.
    fn case_with_fields(&self, call: &Expr, name: &Name, fields: &[Argument]) -> Option<Phrase> {
        let &Type::Enum(id) = self.meaning(call)?.ty.present() else { return None };
        let declared = &self.paraphraser.source.digest.types.enums[id];
        let position = declared.position(&name.text)?;
        let names = &declared.cases[position].fields;
        let field = |(at, field): (usize, &Argument)| {
            let name = field.label.as_ref().map_or(&names.get(at)?.name, |label| &label.text);
            let value = self.formula(&field.value)?.text;
            Some(if names.len() == 1 { value } else { format!("{} {value}", spaced(name)) })
        };
        let fields = fields.iter().enumerate().map(field).collect::<Option<Vec<_>>>()?;
        whole(format!("{} ({})", self.paraphraser.case(id, position), fields.join(", ")))
    }

    fn choice(&self, test: &Expr, then: &Expr, otherwise: &Expr) -> Option<Phrase> {
        match self.test(test, true)? {
            Test::Always => self.formula(then),
            Test::Never => self.formula(otherwise),
            Test::When(test) => {
                let then = self.operand(then, Binding::Noun)?;
                let otherwise = self.formula(otherwise)?;
                loose(format!("{then} if {}; otherwise {}", test.text, otherwise.text))
            }
        }
    }

    fn dice(&self, count: Option<&Expr>, die: &Die) -> Option<Phrase> {
        let die = match die {
            Die::Sides(sides) => format!("d{sides}"),
            Die::Faces(faces) => return self.marked_dice(count, faces),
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

    /// Dice that are written `d(...)`.
    fn marked_dice(&self, count: Option<&Expr>, faces: &Expr) -> Option<Phrase> {
        let words = self.operand(faces, Binding::Noun)?;
        let kind = match self.meaning(faces)?.ty {
            Type::Int => format!("with {words} sides"),
            _ => format!("marked {words}"),
        };
        match count {
            None => loose(format!("a die {kind}")),
            Some(count) => loose(format!("{} dice {kind}", self.operand(count, Binding::Whole)?)),
        }
    }

    /// Under `rescale`, one of the unit that was written may be any amount of another.
    fn measure(&self, amount: &Expr, unit: &Name) -> Option<Phrase> {
        let one = self.paraphraser.source.digest.meanings.get(&unit.span)?;
        let amount = self.operand(amount, Binding::Whole)?;
        match one.value.as_ref()? {
            Value::Measure { amount: size, unit, .. } if *size == Rational::ONE => {
                whole(format!("{amount}\u{a0}{unit}"))
            }
            size => {
                let text = format!("{amount} × {}", self.paraphraser.value(&one.ty, size));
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
                let [left, right] = [left, right].map(|it| self.operand(it, Binding::Noun));
                return loose(format!("{}, or failing that {}", left?, right?));
            }
            _ => return None,
        };
        let left = self.operand(left, binding)?;
        let right = self.operand(right, on_the_right)?;
        Some(Phrase::new(format!("{left} {sign} {right}"), binding))
    }

    fn is_zero(&self, expr: &Expr) -> bool {
        self.constant(expr).and_then(|(_, value)| value.amount()) == Some(&Rational::ZERO)
    }

    pub(super) fn field(&self, owner: &Expr, field: &Name) -> Option<Phrase> {
        let name = spaced(&field.text);
        match self.meaning(owner).map(|owner| owner.ty.present()) {
            _ if self.is_the_subject(owner) => whole(name),
            // `items.size` is a call without its brackets.
            Some(Type::List(_) | Type::Pool(_)) => {
                self.result_of(&self.call(&field.text, Some(owner), &[])?)
            }
            _ => match self.formula(owner)? {
                Phrase { text, binding: Binding::Whole } if text.ends_with('s') => {
                    whole(format!("{text}’ {name}"))
                }
                Phrase { text, binding: Binding::Whole } => whole(format!("{text}’s {name}")),
                Phrase { text, binding: Binding::Noun } => {
                    Some(Phrase::new(format!("the {name} of {text}"), Binding::Noun))
                }
                Phrase { text, .. } if text.starts_with("see ") => loose(format!("{text}: {name}")),
                Phrase { text, .. } => {
                    Some(Phrase::new(format!("the {name} of ({text})"), Binding::Noun))
                }
            },
        }
    }
}

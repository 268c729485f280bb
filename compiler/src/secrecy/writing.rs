//! The pieces that the rewritten functions are made of, and the shapes that are looked for.

use std::collections::BTreeSet;

use enfilade_grammar::Span;
use enfilade_stdlib::secrecy::{HidingOp, PUBLIC, SecrecyOp};
use enfilade_stdlib::{ListOp, Op};
use enfilade_values::{Type, UnitPart, Word};

use crate::program::{Expr, Function, FunctionId, Kind, LocalId, LoopKind, Variable};

/// The locals whose labels, together, are that of a value. With none, it is known to be public.
pub type Label = Vec<LocalId>;

pub fn word(word: Word) -> Expr {
    Expr::constant(word, Type::Int, Span::default())
}

pub fn local(local: LocalId) -> Expr {
    Expr::new(Kind::Get(Variable::Local(local)), [], Type::Int, Span::default())
}

pub fn global(global: usize) -> Expr {
    Expr::new(Kind::Get(Variable::Global(global)), [], Type::Int, Span::default())
}

pub fn store(global: usize, value: Expr) -> Expr {
    Expr::statement(Kind::Set(Variable::Global(global)), [value], Span::default())
}

pub fn apply(op: SecrecyOp, operands: impl Into<Vec<Expr>>) -> Expr {
    Expr::op(Op::Secrecy(op), operands, Type::Int, Span::default())
}

pub fn on_hidden(op: HidingOp, operands: impl Into<Vec<Expr>>) -> Expr {
    Expr::op(Op::Hiding(op), operands, Type::Int, Span::default())
}

pub fn is_list_of_units(ty: &Type) -> bool {
    matches!(ty, Type::List(item) if matches!(**item, Type::Unit(_)))
}

/// `whole`, with `new` in place of its part `old`, which only blocks enclose.
pub fn replaced(whole: &Expr, old: &Expr, new: &Expr) -> Expr {
    match whole.kind {
        _ if std::ptr::eq(whole, old) => new.clone(),
        Kind::Block => {
            with_parts(whole, whole.parts.iter().map(|it| replaced(it, old, new)).collect())
        }
        _ => whole.clone(),
    }
}

pub fn call(function: FunctionId, arguments: impl Into<Vec<Expr>>, result: Type) -> Expr {
    Expr::new(Kind::Call(function), arguments, result, Span::default())
}

pub fn steps(steps: impl Into<Vec<Expr>>) -> Expr {
    Expr::nothing(Span::default()).after(steps)
}

pub fn union(a: Expr, b: Expr) -> Expr {
    match (&a.kind, &b.kind) {
        (Kind::Const(PUBLIC), _) => b,
        (_, Kind::Const(PUBLIC)) => a,
        _ => apply(SecrecyOp::Union, [a, b]),
    }
}

/// The tree is balanced, since there may be thousands.
pub fn union_of(mut labels: Vec<Expr>) -> Expr {
    if labels.len() < 2 {
        return labels.pop().unwrap_or(word(PUBLIC));
    }
    let second = labels.split_off(labels.len() / 2);
    union(union_of(labels), union_of(second))
}

pub fn joined(label: &[LocalId]) -> Expr {
    union_of(label.iter().copied().collect::<BTreeSet<_>>().into_iter().map(local).collect())
}

/// Adds `label` to the one in a local.
pub fn raise(held: LocalId, label: Expr) -> Expr {
    Expr::set(held, union(local(held), label))
}

pub fn is_zero(value: Expr) -> Expr {
    Expr::test(Op::Equal, value, word(0))
}

pub fn row_of(unit: Expr) -> Expr {
    unit.part(UnitPart::Row as usize, Type::Int)
}

/// One with no name, whose inputs are the first `inputs` locals.
pub fn function_of(inputs: usize, body: Expr) -> Function {
    let parameters = (0..inputs).map(|input| (String::new(), local(input))).collect();
    Function { parameters, ..Function::giving(body) }
}

/// `original`, doing something else.
pub fn with_body(original: &Function, body: Expr) -> Function {
    Function {
        name: original.name.clone(),
        title: original.title.clone(),
        role: original.role,
        parameters: original.parameters.clone(),
        usual: original.usual.clone(),
        result: original.result.clone(),
        body: body.at(original.body.span),
        is_a_line: original.is_a_line,
    }
}

/// `expr`, with other parts.
pub fn with_parts(expr: &Expr, parts: Vec<Expr>) -> Expr {
    Expr::new(expr.kind.clone(), parts, expr.ty.clone(), expr.span)
}

/// Hands out locals that a function does not use.
pub struct Spare(LocalId);

impl Spare {
    pub fn of(function: &Function) -> Self {
        let all = function.parameters.iter().map(|(_, input)| input).chain(function.body.walk());
        let used = all.filter_map(|part| part.local_read().or(part.local_set()));
        Self(used.max().map_or(0, |last| last + 1))
    }

    pub fn next(&mut self) -> LocalId {
        self.0 += 1;
        self.0 - 1
    }

    /// Evaluates `value` by a step added to `steps`, and gives an expression that reads it.
    pub fn hold(&mut self, value: Expr, steps: &mut Vec<Expr>) -> Expr {
        let ty = value.ty.clone();
        let span = value.span;
        if matches!(ty, Type::Nothing | Type::Never) {
            steps.push(value);
            return Expr::nothing(span).typed(ty);
        }
        let held = self.next();
        steps.push(Expr::set(held, value));
        local(held).typed(ty).at(span)
    }

    /// Gives `value`, with `afterwards` run in between.
    pub fn followed_by(&mut self, value: Expr, afterwards: Vec<Expr>) -> Expr {
        if afterwards.is_empty() {
            return value;
        }
        let mut all = Vec::new();
        let value = self.hold(value, &mut all);
        all.extend(afterwards);
        value.after(all)
    }
}

/// The global and the unit, if `expr` is the list operation `op` at a unit's row of a field.
pub fn field_at(expr: &Expr, op: ListOp) -> Option<(usize, &Expr)> {
    let (Kind::Op(Op::List(own)), [all, row, ..]) = (&expr.kind, &expr.parts[..]) else {
        return None;
    };
    let (Kind::Get(Variable::Global(field)), Kind::Op(Op::Part(part))) = (&all.kind, &row.kind)
    else {
        return None;
    };
    let is_a_row = *part == UnitPart::Row as usize && matches!(row.parts[0].ty, Type::Unit(_));
    (*own == op && is_a_row).then(|| (*field, &row.parts[0]))
}

/// The lap of a loop that goes through a list of units.
pub struct UnitLap<'e> {
    pub list: &'e Expr,
    pub unit: LocalId,
    /// The steps that end the loop or take the next unit.
    pub opening: &'e [Expr],
    pub body: &'e Expr,
}

impl<'e> UnitLap<'e> {
    pub fn of(repetition: &'e Expr) -> Option<Self> {
        Self::of_any_list(repetition).filter(|lap| matches!(lap.item().ty, Type::Unit(_)))
    }

    /// An expression that reads the item that the lap is for.
    pub fn item(&self) -> Expr {
        local(self.unit).typed(self.opening[1].parts[0].ty.clone())
    }

    /// The same for a list of anything, where `unit` is the local that holds the item.
    pub fn of_any_list(repetition: &'e Expr) -> Option<Self> {
        let is_counted = matches!(repetition.kind, Kind::Loop(LoopKind::Counted));
        let lap = repetition.parts.first().filter(|_| is_counted)?;
        let [_is_over, taking, body] = &lap.parts[..] else { return None };
        let unit = taking.local_set()?;
        let item = &taking.parts[0];
        let is_of_a_list = matches!(item.kind, Kind::Op(Op::List(ListOp::Item)));
        is_of_a_list.then(|| Self { list: &item.parts[0], unit, opening: &lap.parts[..2], body })
    }

    /// That of a [`Kind::Fold`] which picks some units out of a list, as `where` does.
    pub fn of_picking(fold: &'e Expr) -> Option<(&'e Expr, Self)> {
        let whole = fold.parts.get(1).filter(|_| matches!(fold.kind, Kind::Fold(_)))?;
        let repetition = whole.walk().find(|part| matches!(part.kind, Kind::Loop(_)))?;
        let lap = Self::of(repetition)?;
        let keeps_the_unit = |part: &Expr| {
            matches!(part.kind, Kind::Op(Op::List(ListOp::Link)))
                && part.parts[1].local_read() == Some(lap.unit)
        };
        lap.body.walk().any(keeps_the_unit).then_some((repetition, lap))
    }

    /// `repetition`, with another body.
    pub fn with_body(&self, repetition: &Expr, body: Expr) -> Expr {
        with_parts(repetition, vec![body.after(self.opening), repetition.parts[1].clone()])
    }
}

//! Makes a function of a stretch of code.
//!
//! The function gives a tuple: the stretch's value, the way that it was left, and each local that it changed.

use std::collections::BTreeSet;

use enfilade_grammar::{Span, with_stack_room};
use enfilade_stdlib::Op;
use enfilade_values::{Type, Word};

use super::lifetimes::Traffic;
use super::outline::Exit;
use crate::program::{Expr, Function, FunctionId, Kind, LocalId, Variable};

/// The parts of the tuple that come before the locals.
pub const BEFORE_LOCALS: usize = 2;

fn get((local, ty): &(LocalId, Type), span: Span) -> Expr {
    Expr::new(Kind::Get(Variable::Local(*local)), [], ty.clone(), span)
}

/// The ways in which `code` can be left before its end.
pub fn exits(code: &Expr) -> Vec<Exit> {
    let mut found = Vec::new();
    visit_exits(&mut code.clone(), false, &mut |exit, _| found.push(exit));
    found
}

fn visit_exits(expr: &mut Expr, is_in_a_loop: bool, visit: &mut impl FnMut(Exit, &mut Expr)) {
    let are_in_a_loop = is_in_a_loop || matches!(expr.kind, Kind::Loop(_));
    for part in &mut expr.parts {
        with_stack_room(|| visit_exits(part, are_in_a_loop, visit));
    }
    match Exit::of(&expr.kind) {
        Some(exit) if exit == Exit::Return || !is_in_a_loop => visit(exit, expr),
        _ => {}
    }
}

/// A function with this `body`, which is given the `inputs`.
pub fn function_of(body: Expr, inputs: &[(LocalId, Type)]) -> Function {
    let span = body.span;
    let changed = BTreeSet::from_iter(body.walk().filter_map(Expr::local_set));
    let mut copies = Vec::new();
    // Other passes rely on a parameter keeping its value, so one that would change is copied.
    let parameter = |(local, ty): &(LocalId, Type)| {
        let is_changed = changed.contains(local);
        let own = get(&(if is_changed { LocalId::MAX - local } else { *local }, ty.clone()), span);
        copies.extend(is_changed.then(|| Expr::set(*local, own.clone())));
        (String::new(), own)
    };
    let parameters = inputs.iter().map(parameter).collect();
    Function { parameters, ..Function::giving(body.after(copies)) }
}

/// `None` if a pool might have to be given back before it has been rolled.
pub fn lift(mut code: Expr, traffic: &Traffic) -> Option<Function> {
    let span = code.span;
    let Traffic { inputs, outputs } = traffic;
    let result = |value: Expr, exit: Word| {
        let value = match value.ty {
            Type::Nothing | Type::Never => Expr::nothing(span).after([value]),
            _ => value,
        };
        let first = [value, Expr::constant(exit, Type::Int, span)];
        let parts = Vec::from_iter(first.into_iter().chain(outputs.iter().map(|it| get(it, span))));
        let ty = Type::Tuple(parts.iter().map(|part| part.ty.clone()).collect());
        Expr::op(Op::Build, parts, ty, span)
    };
    let mut is_left_early = false;
    visit_exits(&mut code, false, &mut |exit, expr| {
        let value = expr.parts.pop().unwrap_or(Expr::nothing(span));
        *expr = Expr::statement(Kind::Return, [result(value, exit as Word)], expr.span);
        is_left_early = true;
    });
    let unset = outputs.iter().filter(|output| is_left_early && !inputs.contains(output));
    let blanks = unset.map(|(local, ty)| {
        (!ty.is_pool()).then(|| Expr::set(*local, Expr::constant(0, ty.clone(), span)))
    });
    let blanks: Vec<Expr> = blanks.collect::<Option<_>>()?;
    Some(function_of(result(code, 0).after(blanks), inputs))
}

/// A call that gives `ty`.
pub fn call(function: FunctionId, traffic: &Traffic, ty: Type, span: Span) -> Expr {
    let arguments = Vec::from_iter(traffic.inputs.iter().map(|input| get(input, span)));
    Expr::new(Kind::Call(function), arguments, ty, span)
}

/// Code that does what `code` does, by a `call` to what [`lift`] made of it. `spare` is a local that nothing else uses,
/// and `returned` the type of any `return`.
pub fn in_place_of(
    code: &Expr,
    call: Expr,
    traffic: &Traffic,
    spare: LocalId,
    returned: &Type,
) -> Expr {
    let span = code.span;
    let tuple = get(&(spare, call.ty.clone()), span);
    let part = |at: usize, ty: &Type| tuple.clone().part(at, ty.clone());
    let mut steps = vec![Expr::set(spare, call)];
    let outputs = (BEFORE_LOCALS..).zip(&traffic.outputs);
    steps.extend(outputs.map(|(at, (local, ty))| Expr::set(*local, part(at, ty))));
    let taken = exits(code);
    for (exit, kind) in
        [(Exit::Break, Kind::Break), (Exit::Continue, Kind::Continue), (Exit::Return, Kind::Return)]
    {
        if taken.contains(&exit) {
            let value = Vec::from_iter((exit == Exit::Return).then(|| part(0, returned)));
            let way = Expr::constant(exit as Word, Type::Int, span);
            let is_taken = Expr::test(Op::Equal, part(1, &Type::Int), way);
            steps.push(is_taken.then(Expr::statement(kind, value, span)));
        }
    }
    part(0, &code.ty).after(steps)
}

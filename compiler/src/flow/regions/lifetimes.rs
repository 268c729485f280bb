//! Where each local of a function is in use. A place is the number of an expression in [`Expr::walk`].

use std::collections::BTreeMap;
use std::ops::Range;

use enfilade_stdlib::{ListOp, Op};
use enfilade_values::Type;

use crate::program::{Expr, Function, Kind, LocalId};

/// The places of one local, and its type.
#[derive(Clone)]
pub struct Life {
    /// From its first mention to its last, or to the end of a loop that carries it from lap to lap. It begins at
    /// `None` for a parameter.
    pub first: Option<usize>,
    pub last: usize,
    pub ty: Type,
}

/// The places of the expressions and locals of one function.
pub struct Lifetimes {
    pub locals: BTreeMap<LocalId, Life>,
    /// For each place, the one just past all that is inside it.
    ends: Vec<usize>,
}

/// The locals that pass into and out of a stretch of code.
pub struct Traffic {
    pub inputs: Vec<(LocalId, Type)>,
    pub outputs: Vec<(LocalId, Type)>,
}

/// The checker calls a list that a loop is still making an Int.
fn true_type(value: &Expr) -> Type {
    match value.kind {
        Kind::Op(Op::List(ListOp::Link)) => value.parts[1].ty.clone().list(),
        _ => value.ty.clone(),
    }
}

impl Lifetimes {
    pub fn new(function: &Function) -> Self {
        let all: Vec<&Expr> = function.body.walk().collect();
        let mut ends = vec![0; all.len()];
        for (place, expr) in all.iter().enumerate().rev() {
            ends[place] = expr.parts.iter().fold(place + 1, |next, _| ends[next]);
        }
        let parameter = |(_, it): &(String, Expr)| {
            Some((it.local_read()?, Life { first: None, last: 0, ty: it.ty.unbounded() }))
        };
        let mut locals: BTreeMap<_, _> = function.parameters.iter().filter_map(parameter).collect();
        let mut loops: Vec<usize> = Vec::new();
        for (place, expr) in all.iter().enumerate() {
            loops.retain(|&head| place < ends[head]);
            loops.extend(matches!(expr.kind, Kind::Loop(_)).then_some(place));
            let Some(local) = expr.local_read().or(expr.local_set()) else { continue };
            let new = || Life { first: Some(place), last: place, ty: Type::Int };
            let life = locals.entry(local).or_insert_with(new);
            let carrier = loops.iter().find(|&&head| life.first < Some(head));
            life.last = life.last.max(carrier.map_or(place, |&head| ends[head] - 1));
            // What a loop gathers begins as an Int, whatever it will be.
            if let (Type::Int | Type::Never, Some(_), [value]) =
                (&life.ty, life.first, &expr.parts[..])
            {
                life.ty = true_type(value);
            }
        }
        Self { locals, ends }
    }

    pub fn end(&self, place: usize) -> usize {
        self.ends[place]
    }

    /// The place of each part of the expression at `place`.
    pub fn parts<'e>(&self, expr: &'e Expr, place: usize) -> Vec<(&'e Expr, usize)> {
        let mut next = place + 1;
        let placed = expr.parts.iter().map(|part| {
            let here = next;
            next = self.ends[here];
            (part, here)
        });
        placed.collect()
    }

    /// `code` is all that stands at `places`.
    pub fn traffic<'e>(
        &self,
        code: impl IntoIterator<Item = &'e Expr>,
        places: Range<usize>,
    ) -> Traffic {
        let mut mentioned = BTreeMap::<LocalId, bool>::new();
        for part in code.into_iter().flat_map(Expr::walk) {
            if let Some(local) = part.local_read().or(part.local_set()) {
                *mentioned.entry(local).or_default() |= part.local_set().is_some();
            }
        }
        let mut traffic = Traffic { inputs: Vec::new(), outputs: Vec::new() };
        for (local, is_set) in mentioned {
            let Some(life) = self.locals.get(&local) else { continue };
            if life.first < Some(places.start) {
                traffic.inputs.push((local, life.ty.clone()));
            }
            if is_set && life.last >= places.end {
                traffic.outputs.push((local, life.ty.clone()));
            }
        }
        traffic
    }
}

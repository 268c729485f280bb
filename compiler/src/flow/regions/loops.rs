//! Reads what a counted loop does from the code that the checker wrote for it.

use std::collections::BTreeMap;

use enfilade_grammar::with_stack_room;
use enfilade_stdlib::{ListOp, Op};
use enfilade_values::Type;
use enfilade_values::number::Arithmetic;

use super::facts::Facts;
use super::holding::lengthened;
use super::lift::exits;
use super::outline::{Exit, Gathering, Manner};
use crate::program::{Expr, Kind, LocalId, LoopKind, Variable};

/// The parts of a loop over a list or a range.
pub struct Counted<'e> {
    pub list: Option<&'e Expr>,
    pub place: &'e Expr,
    pub last: &'e Expr,
    pub item: LocalId,
    pub item_type: &'e Type,
}

fn is_op(expr: &Expr, op: &Op) -> bool {
    matches!(&expr.kind, Kind::Op(own) if own == op)
}

pub fn counted(expr: &Expr) -> Option<Counted<'_>> {
    let (Kind::Loop(LoopKind::Counted), [whole, step]) = (&expr.kind, &expr.parts[..]) else {
        return None;
    };
    let (Kind::Block, [ending, taking, lap]) = (&whole.kind, &whole.parts[..]) else { return None };
    let (Kind::If, [is_over, leave, _]) = (&ending.kind, &ending.parts[..]) else { return None };
    let [last, place] = &is_over.parts[..] else { return None };
    let counter = place.local_read()?;
    let (item, taken) = (taking.local_set()?, &taking.parts[0]);
    let (list, at) = match &taken.parts[..] {
        [list, at] if is_op(taken, &Op::List(ListOp::Item)) => (Some(list), at),
        _ => (None, taken),
    };
    let counts_by_one = step.local_set() == Some(counter)
        && is_op(&step.parts[0], &Op::Whole(Arithmetic::Add))
        && matches!(&step.parts[0].parts[..], [own, Expr { kind: Kind::Const(1), .. }] if own.local_read() == Some(counter));
    let is_plain = counts_by_one
        && is_op(is_over, &Op::Less(Type::Int))
        && matches!(leave.kind, Kind::Break)
        && at.local_read() == Some(counter)
        && lap.walk().all(|part| part.local_read().or(part.local_set()) != Some(counter));
    is_plain.then_some(Counted { list, place, last, item, item_type: &taken.ty })
}

/// In the lap of a `min_by` or `max_by`, which keeps its item in `found`: the steps that work out the key, the key,
/// and whether the greatest is wanted.
pub fn extreme(lap: &Expr, found: LocalId) -> Option<(&[Expr], &Expr, bool)> {
    let (last, steps) = match lap.kind {
        Kind::Block => lap.parts.split_last()?,
        _ => (lap, &[][..]),
    };
    let (Kind::If, [is_better, keeping, _]) = (&last.kind, &last.parts[..]) else { return None };
    let (Kind::If, [_, _, less]) = (&is_better.kind, &is_better.parts[..]) else { return None };
    let (Kind::Op(Op::Less(_)), [low, high]) = (&less.kind, &less.parts[..]) else { return None };
    let [best, item] = &keeping.parts[..] else { return None };
    let best =
        best.local_set().filter(|&best| best == found + 1 && item.local_set() == Some(found))?;
    let is_greatest = low.local_read() == Some(best);
    let key = if is_greatest { high } else { low };
    (!matches!(key.ty, Type::Optional(_))).then_some((steps, key, is_greatest))
}

/// `outputs` are the locals that `lap` changes and that outlive it.
pub fn manner(lap: &Expr, outputs: &[LocalId], facts: &Facts) -> Manner {
    let conduct = facts.conduct([lap]);
    let exits = exits(lap);
    let leaving = exits.iter().filter(|&&exit| exit != Exit::Continue).count();
    if leaving == 0 {
        let deck = only_deck(lap, facts);
        let others = Vec::from_iter(
            outputs
                .iter()
                .copied()
                .filter(|&it| deck.as_ref().is_none_or(|deck| deck.0 != Variable::Local(it))),
        );
        match (gatherings(lap, &others), deck) {
            (Some(all), Some((deck, card))) => return Manner::Draws(deck, card, all),
            (Some(all), None) if !conduct.changes_globals => return Manner::Gathers(all),
            _ => {}
        }
    } else if !conduct.rolls && !conduct.changes_globals && changes_only_to_leave(lap, outputs) {
        let is_constant = |expr: &Expr| matches!(expr.parts[0].kind, Kind::Const(_));
        let mut results = lap.walk().filter(|part| {
            matches!(part.kind, Kind::Return)
                || part.local_set().is_some_and(|it| outputs.contains(&it))
        });
        return Manner::Searches { is_a_test: leaving == 1 && results.all(is_constant) };
    }
    let builds = |part: &Expr| {
        lengthened(part).is_some() && part.local_set().is_none_or(|it| outputs.contains(&it))
    };
    let builds_lists = conduct.uses_held_global
        || lap.walk().any(|part| builds(part) || part.bag_drawn_from().is_some());
    Manner::InTurn { builds_lists }
}

/// The deck of a lap that does nothing with it but draw once, and the type of a card.
fn only_deck(lap: &Expr, facts: &Facts) -> Option<(Variable, Type)> {
    let mut draws = lap.walk().filter_map(Expr::bag_drawn_from);
    let (Some(Expr { kind: Kind::Get(deck), ty, .. }), None) = (draws.next(), draws.next()) else {
        return None;
    };
    let mentions =
        lap.walk().filter(|it| matches!(it.kind, Kind::Get(own) | Kind::Set(own) if own == *deck));
    let is_shared =
        lap.walk().filter_map(Expr::callee).any(|it| facts.of(it).conduct.uses_held_global);
    // A draw reads the deck twice, and writes it once.
    (mentions.count() == 3 && !is_shared).then_some((*deck, ty.parts().first()?.clone()))
}

/// What is added to each of the `locals`, if nothing else is done with them.
fn gatherings(lap: &Expr, locals: &[LocalId]) -> Option<Vec<(LocalId, Gathering)>> {
    let mut found = BTreeMap::new();
    let mut unexplained_reads = 0;
    for part in lap.walk() {
        unexplained_reads += isize::from(part.local_read().is_some_and(|it| locals.contains(&it)));
        let Some(local) = part.local_set().filter(|it| locals.contains(it)) else { continue };
        let value = &part.parts[0];
        let (Kind::Op(op), [own, more]) = (&value.kind, &value.parts[..]) else { return None };
        let gathering = match op {
            Op::Whole(Arithmetic::Add | Arithmetic::Subtract) => Gathering::Whole,
            Op::Fraction(Arithmetic::Add | Arithmetic::Subtract) => Gathering::Fraction,
            Op::List(ListOp::Join) => Gathering::List(value.ty.parts().first()?.clone()),
            Op::List(ListOp::Link) => Gathering::Chain(more.ty.clone()),
            _ => return None,
        };
        if own.local_read() != Some(local) {
            return None;
        }
        unexplained_reads -= 1;
        found.insert(local, gathering);
    }
    (unexplained_reads == 0).then(|| found.into_iter().collect())
}

/// Whether each change to one of the `locals` is a step of a block that then leaves the loop.
fn changes_only_to_leave(expr: &Expr, locals: &[LocalId]) -> bool {
    let changes = |part: &Expr| part.local_set().is_some_and(|it| locals.contains(&it));
    let inside = |part: &Expr| with_stack_room(|| changes_only_to_leave(part, locals));
    match (&expr.kind, expr.parts.split_last()) {
        (Kind::Loop(_), _) => !expr.walk().any(changes),
        (Kind::Block, Some((Expr { kind: Kind::Break | Kind::Return, .. }, steps)))
            if steps.iter().all(changes) =>
        {
            expr.parts.iter().flat_map(|step| &step.parts).all(|value| exits(value).is_empty())
        }
        _ => !changes(expr) && expr.parts.iter().all(inside),
    }
}

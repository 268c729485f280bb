//! The laps of a loop that are run for hidden units.
//!
//! All that is done in such a lap is secret. But one that changes nothing might as well not have been run, so it
//! leaves no label behind.

use std::collections::BTreeMap;

use enfilade_stdlib::secrecy::{HidingOp, PUBLIC, SecrecyOp};
use enfilade_stdlib::{ListOp, Op};
use enfilade_values::Type;

use super::Pass;
use super::steps::Follower;
use super::writing::*;
use crate::program::{Expr, Kind, LocalId};

/// The item that `value` adds to a list that is being gathered, if it does. That has no effects.
pub fn item_linked(value: &Expr) -> Option<&Expr> {
    matches!(value.kind, Kind::Op(Op::List(ListOp::Link))).then(|| &value.parts[1])
}

/// What is left of `label` for a list that gains `item`, in a lap that has the label `lap`.
fn listed(label: Expr, lap: Expr, item: &Expr) -> Expr {
    // `sort_by` pairs an item with its key, and gives the pair no type.
    let ty = match (&item.kind, &item.ty) {
        (Kind::Op(Op::Build), Type::Int) => {
            Type::Tuple(item.parts.iter().map(|it| it.ty.clone()).collect())
        }
        (_, ty) => ty.clone(),
    };
    on_hidden(HidingOp::Listed(ty), [label, lap, item.clone()])
}

impl Pass<'_> {
    /// That of a loop whose items may hold hidden units.
    pub(super) fn watched_lap<'e>(&self, repetition: &'e Expr) -> Option<UnitLap<'e>> {
        UnitLap::of_any_list(repetition).filter(|lap| self.is_watched(&lap.item().ty))
    }

    /// The steps that begin a lap, and those that follow it unless it leaves the loop. A lap that `only_picks` its
    /// item or passes it over needs no label, since the result will show the unit if it is picked.
    pub(super) fn around_a_lap(
        &self,
        lap: &UnitLap,
        only_picks: bool,
        spare: &mut Spare,
    ) -> (Vec<Expr>, Vec<Expr>) {
        if !self.is_watched(&lap.item().ty) {
            return (Vec::new(), Vec::new());
        }
        let gathered = self.globals.gathered;
        let [own, earlier] = [(); 2].map(|()| spare.next());
        let mut opening = vec![
            Expr::set(own, self.look(&lap.item())),
            Expr::set(earlier, global(gathered)),
            self.add(local(own)),
        ];
        // Locals are numbered as they are declared, so those that outlive the lap come before its item.
        let assigned = lap.body.walk().filter_map(|it| Some((it.local_set()?, &it.parts[0])));
        let outer: BTreeMap<LocalId, &Expr> =
            assigned.filter(|(it, _)| *it < lap.unit && !only_picks).collect();
        let are_unchanged = outer.into_iter().map(|(outer, value)| match item_linked(value) {
            Some(item) => is_zero(listed(local(own), local(own), item)),
            None if value.ty.is_pool() => Expr::truth(false, value.span),
            None => {
                let old = spare.next();
                opening.push(Expr::set(old, local(outer)));
                Expr::test(Op::Equal, local(old), local(outer))
            }
        });
        let tests: Vec<Expr> =
            [is_zero(local(own)).negated()].into_iter().chain(are_unchanged).collect();
        let forgotten = union(local(earlier), apply(SecrecyOp::Hidden(false), [global(gathered)]));
        (opening, vec![Expr::all(tests, lap.body.span).then(store(gathered, forgotten))])
    }

    /// `expr` as it gathers, if it is a loop or a list function whose items may hold hidden units.
    pub(super) fn gather_laps(
        &mut self,
        expr: &Expr,
        may_be_idle: bool,
        spare: &mut Spare,
    ) -> Option<Expr> {
        let is_a_fold = matches!(expr.kind, Kind::Fold(_));
        let whole = if is_a_fold { &expr.parts[1] } else { expr };
        let repetition = match is_a_fold {
            true => whole.walk().find(|part| matches!(part.kind, Kind::Loop(_)))?,
            false => expr,
        };
        let lap = self.watched_lap(repetition)?;
        let only_picks = is_a_fold && matches!(expr.ty, Type::Optional(_));
        let (opening, closing) = self.around_a_lap(&lap, only_picks, spare);
        let mut taking = lap.opening.to_vec();
        let mut before = Vec::new();
        // `any` and `every` need not come to a hidden unit, if one that is in sight settles the matter.
        if is_a_fold && expr.ty == Type::Bool && self.only_gives_a_value(&lap) {
            let list =
                on_hidden(HidingOp::HiddenLast(lap.item().ty), [self.hidden(), lap.list.clone()]);
            taking[1].parts[0].parts[0] = spare.hold(list, &mut before);
        }
        let body = self.gather(lap.body, may_be_idle, spare).after([taking, opening].concat());
        let step = repetition.parts[1].clone().after(closing);
        Some(replaced(whole, repetition, &with_parts(repetition, vec![body, step])).after(before))
    }

    fn only_gives_a_value(&self, lap: &UnitLap) -> bool {
        let facts = self.facts_of(lap.body);
        // The one local from outside that it must assign is the answer.
        let outer = lap.body.walk().filter_map(Expr::local_set).filter(|&it| it < lap.unit);
        !(facts.acts || facts.shows || facts.rolls) && outer.count() == 1
    }
}

impl Follower<'_, '_> {
    /// The steps that begin a lap for `item`, whose label is in `lap`. A side that is imagining the battle passes over
    /// any unit that it cannot see.
    pub fn begin_lap(&self, item: &Expr, lap: LocalId) -> Vec<Expr> {
        if !self.pass.is_watched(&item.ty) {
            return Vec::new();
        }
        let skip = Expr::statement(Kind::Continue, [], item.span);
        vec![self.pass.holds_an_unseen(item).then(skip), raise(lap, self.pass.look(item))]
    }

    /// The label in `tested`, for what a branch might have done and did not. If the branch is reached only because of a
    /// hidden unit, then it would not have done that without the unit either.
    pub fn of_what_was_not_done(&self, tested: LocalId) -> Expr {
        if self.pass.plan.hiding.is_none() {
            return local(tested);
        }
        let around: Label = self.control.iter().copied().filter(|&it| it != tested).collect();
        apply(SecrecyOp::WithoutHidden, [local(tested), joined(&around)])
    }

    /// The label of a list that is being gathered, once it has gained `item`. It had the label `before`.
    pub fn of_longer_list(&self, label: &[LocalId], before: LocalId, item: &Expr) -> Expr {
        let others: Label = label.iter().copied().filter(|&it| it != before).collect();
        let lap = self.loops.last().map_or(word(PUBLIC), |repetition| local(repetition.lap));
        union(local(before), listed(joined(&others), lap, item))
    }
}

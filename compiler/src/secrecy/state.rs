//! The functions that keep the covers of `var`s and fields, and that look at the game through them.

use std::collections::BTreeSet;

use enfilade_stdlib::secrecy::{Concealment, PUBLIC, SecrecyOp};
use enfilade_stdlib::{ListOp, Op};
use enfilade_values::number::Arithmetic;
use enfilade_values::{NONE, Type, UnitPart, Word};

use super::facts::Facts;
use super::writing::*;
use super::{Pass, Rewrite};
use crate::program::SecretSlots;
use crate::program::{Expr, Function, FunctionId, Kind, LoopKind, Variable};

/// How much of the state is put as it is supposed to be, and what the function that does so takes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Supposition {
    /// Takes a viewer. Every holder has its last open value, and the hidden units are taken out.
    Everything,
    /// Takes a viewer. Only the hidden units are taken out.
    Table,
    /// Takes some units, and leaves them out of the lists in which units are found.
    Lists,
}

impl Pass<'_> {
    /// Whether there is no need of such a supposition.
    fn is_needless(&self, what: Supposition) -> Expr {
        match (what, &self.plan.hiding) {
            (Supposition::Everything, None) => self.nothing_is_covered(),
            (Supposition::Everything, _) => self.nothing_is_covered().and(self.nothing_is_hidden()),
            _ => self.nothing_is_hidden(),
        }
    }

    pub(super) fn nothing_is_covered(&self) -> Expr {
        is_zero(global(self.globals.covered))
    }

    /// An operation on the covers of `holder`.
    pub(super) fn on_covers(&self, op: SecrecyOp, holder: usize, others: Vec<Expr>) -> Expr {
        let first = [self.globals.events, self.globals.covers[&holder]].map(global);
        apply(op, first.into_iter().chain(others).collect::<Vec<_>>())
    }

    /// The label of what is read from `holder` at `row`.
    pub(super) fn covering(&self, holder: usize, row: Expr) -> Expr {
        let label =
            self.on_covers(SecrecyOp::Covering, holder, vec![row, global(self.plan.viewer)]);
        self.nothing_is_covered().choose(word(PUBLIC), label)
    }

    /// The holder and row that `expr` reads, if it reads one.
    pub(super) fn holder_read<'e>(&self, expr: &'e Expr) -> Option<(usize, Option<&'e Expr>)> {
        let (read, unit) = match (&expr.kind, field_at(expr, ListOp::Item)) {
            (_, Some((field, unit))) => (field, Some(unit)),
            (Kind::Get(Variable::Global(var)), _) => (*var, None),
            _ => return None,
        };
        (self.plan.holders.get(&read)?.kind.is_some() == unit.is_some()).then_some((read, unit))
    }

    fn set_covers(&self, holder: usize, new: Expr) -> Vec<Expr> {
        let covered = self.globals.covered;
        let covers = self.globals.covers[&holder];
        let count = |op| {
            let size = global(covers).size();
            store(covered, Expr::op(Op::Whole(op), [global(covered), size], Type::Int, new.span))
        };
        vec![count(Arithmetic::Subtract), store(covers, new.clone()), count(Arithmetic::Add)]
    }

    pub(super) fn cover(&mut self, holder: usize) -> Function {
        let [row, label] = [0, 1].map(local);
        let present = match self.plan.holders[&holder].kind {
            Some(_) => {
                Expr::op(Op::List(ListOp::Item), [global(holder), row.clone()], Type::Int, row.span)
            }
            None => global(holder),
        };
        let new = self.on_covers(SecrecyOp::Cover, holder, vec![row, label, present]);
        function_of(2, steps(self.set_covers(holder, new)))
    }

    /// That a branch did not change something tells as much as that it did.
    pub(super) fn cover_unchanged(&mut self, holders: &[usize]) -> Function {
        let [unit, label] = [0, 1].map(local);
        let each = holders.iter().map(|&holder| {
            let (row, label) = match self.plan.holders[&holder].kind {
                Some(_) => {
                    (row_of(unit.clone()), apply(SecrecyOp::OfOwner, [label.clone(), unit.clone()]))
                }
                None => (word(0), label.clone()),
            };
            let label =
                union(self.covering(holder, row.clone()), apply(SecrecyOp::LeftAlone, [label]));
            call(self.request(Rewrite::Cover(holder)), [row, label], Type::Nothing)
        });
        function_of(2, steps(each.collect::<Vec<_>>()))
    }

    pub(super) fn cover_all_unchanged(&mut self, fields: &[usize]) -> Function {
        let ([list, label, place, unit], roster) = ([0, 1, 2, 3], global(self.plan.roster));
        let kind = self.plan.holders[&fields[0]].kind.unwrap_or_default();
        let span = roster.span;
        let size = roster.clone().size();
        let next = Expr::op(Op::Whole(Arithmetic::Add), [local(place), word(1)], Type::Int, span);
        let own_kind = local(unit).part(UnitPart::Kind as usize, Type::Int);
        let own_label = apply(SecrecyOp::OfItem, [label, list, unit].map(local));
        let cover = self.request(Rewrite::CoverUnchanged(fields.to_vec()));
        let lap = steps([
            Expr::test(Op::Equal, local(place), size).then(Expr::statement(Kind::Break, [], span)),
            Expr::set(place, next),
            Expr::set(
                unit,
                Expr::op(Op::List(ListOp::Item), [roster, local(place)], Type::Int, span),
            ),
            Expr::test(Op::Equal, own_kind, word(kind as Word)).then(call(
                cover,
                [local(unit), own_label],
                Type::Nothing,
            )),
        ]);
        let repetition = Expr::statement(Kind::Loop(LoopKind::Counted), [lap, steps([])], span);
        function_of(2, repetition.after([Expr::set(place, word(0))]))
    }

    /// The `var`s, or the fields of one kind of unit, that code with these `facts` may change.
    pub(super) fn holders_of(&self, facts: &Facts, kind: Option<usize>) -> Vec<usize> {
        let changed = facts.holders_changed.iter().copied();
        changed.filter(|it| self.plan.holders[it].kind == kind).collect()
    }

    /// The globals that lose their hidden units in such a supposition.
    fn concealed_in(&self, what: Supposition) -> Vec<(usize, Concealment)> {
        let all = self.plan.hiding.iter().flat_map(|hiding| &hiding.concealed);
        let is_changed =
            |how| what != Supposition::Lists || !matches!(how, Concealment::Column { .. });
        all.map(|(&global, &how)| (global, how)).filter(|&(_, how)| is_changed(how)).collect()
    }

    fn covered_in(&self, what: Supposition) -> impl Iterator<Item = usize> {
        self.plan.holders.keys().copied().filter(move |_| what == Supposition::Everything)
    }

    fn changed_in(&self, what: Supposition) -> BTreeSet<usize> {
        let concealed = self.concealed_in(what).into_iter().map(|(global, _)| global);
        let unseen = self.plan.hiding.as_ref().map(|hiding| hiding.unseen);
        self.covered_in(what).chain(concealed).chain(unseen).collect()
    }

    pub(super) fn suppose(&mut self, what: Supposition) -> Function {
        let truth: Vec<Expr> = self.changed_in(what).into_iter().map(global).collect();
        let mut changes = vec![Expr::set(1, Expr::op(Op::Build, truth, Type::Int, word(0).span))];
        changes.extend(self.covered_in(what).map(|holder| {
            store(
                holder,
                self.on_covers(SecrecyOp::Supposed, holder, vec![local(0), global(holder)]),
            )
        }));
        if let Some(hiding) = &self.plan.hiding {
            let unseen =
                if what == Supposition::Lists { local(0) } else { self.unseen_by(local(0)) };
            changes.push(store(hiding.unseen, unseen));
            changes.extend(self.concealed_in(what).into_iter().map(|(part, how)| {
                store(part, self.concealing(how, global(part), global(hiding.unseen)))
            }));
        }
        function_of(1, local(1).after(changes))
    }

    pub(super) fn restore(&mut self, what: Supposition) -> Function {
        let changed = self.changed_in(what).into_iter().enumerate();
        let changes = changed.map(|(at, part)| store(part, local(0).part(at, Type::Int)));
        function_of(1, steps(changes.collect::<Vec<_>>()))
    }

    /// `value`, worked out with the state as `viewer` supposes it to be. It must change none of that.
    pub(super) fn as_supposed(&mut self, viewer: Expr, value: Expr, spare: &mut Spare) -> Expr {
        self.supposing(Supposition::Everything, viewer, value, spare)
    }

    /// Likewise for any supposition, given what that takes.
    pub(super) fn supposing(
        &mut self,
        what: Supposition,
        given: Expr,
        value: Expr,
        spare: &mut Spare,
    ) -> Expr {
        let truth = spare.next();
        let suppose = call(self.request(Rewrite::Suppose(what)), [given], Type::Int);
        let restore = call(self.request(Rewrite::Restore(what)), [local(truth)], Type::Nothing);
        let before = Expr::set(truth, self.is_needless(what).choose(word(0), suppose));
        spare
            .followed_by(value, vec![is_zero(local(truth)).negated().then(restore)])
            .after([before])
    }

    /// Each side, and then `none`.
    pub(super) fn viewers(&self) -> Vec<Word> {
        (0..self.program.types.enums[self.plan.sides].cases.len() as Word).chain([NONE]).collect()
    }

    pub(super) fn supposed_scenes(&mut self, scene: FunctionId) -> Function {
        let mut spare = Spare::of(&Function::default());
        let each = self.viewers().into_iter();
        let each = each
            .map(|viewer| self.as_supposed(word(viewer), call(scene, [], Type::Int), &mut spare));
        let [none, all] = [Vec::new(), each.collect()]
            .map(|scenes| Expr::op(Op::Build, scenes, Type::Int, word(0).span));
        Function::giving(self.is_needless(Supposition::Everything).choose(none, all))
    }

    /// Forgets the events of the turn, and every label that is not in a cover.
    pub(super) fn end_turn(&self) -> Expr {
        let settled = self.plan.holders.keys().flat_map(|&holder| {
            self.set_covers(holder, self.on_covers(SecrecyOp::Settle, holder, Vec::new()))
        });
        let settle = self.nothing_is_covered().negated().then(steps(settled.collect::<Vec<_>>()));
        let SecretSlots { events, gathered, occasion, workings, .. } = self.globals;
        steps([events, gathered, occasion, workings].map(|it| store(it, word(PUBLIC))))
            .after([settle])
    }
}

//! Branches and loops, whose steps depend on whatever decides that they are taken.

use std::collections::BTreeSet;

use enfilade_stdlib::Op;
use enfilade_stdlib::secrecy::{PUBLIC, SecrecyOp};
use enfilade_values::{NONE, Type};

use super::Rewrite;
use super::facts::{Exits, Facts, branches};
use super::steps::Follower;
use super::writing::*;
use crate::program::{Expr, Kind, LocalId, LoopKind};

/// The locals that hold the labels of what has kept a loop going.
#[derive(Clone)]
pub struct Repetition {
    /// What has decided that this lap goes on.
    pub lap: LocalId,
    /// What has decided that there is another lap.
    laps: LocalId,
    /// Both of those, over every lap so far.
    pub ever: LocalId,
    /// How much of the control lies outside the loop.
    depth: usize,
    /// The ways in which a lap can be left unseen.
    exits: Exits,
    facts: Facts,
}

/// The locals that `code` reads and never assigns, which therefore have values before it runs.
fn outer_locals_read_in(code: &Expr) -> BTreeSet<LocalId> {
    let [read, assigned] = [Expr::local_read, Expr::local_set]
        .map(|mention| code.walk().filter_map(mention).collect::<BTreeSet<_>>());
    &read - &assigned
}

impl Follower<'_, '_> {
    /// The library branches only on what everybody sees, such as that nobody has won yet.
    pub fn is_the_librarys(&self) -> bool {
        self.pass.is_the_librarys(self.id)
    }

    pub fn choice(&mut self, choice: &Expr) -> (Expr, Label) {
        let gives_a_value = !matches!(choice.ty, Type::Nothing | Type::Never);
        let (tested, result) = (self.spare.next(), self.spare.next());
        let depth = self.control.len();
        let exits = Exits::unseen(branches(choice), self.pass.facts);
        let outer_locals = self.outer_locals_set_in(&choice.parts);
        let mut parts = Vec::new();
        let mut label = Label::new();
        let always_set = self.always_set.clone();
        for pair in choice.parts.chunks(2) {
            self.always_set.clone_from(&always_set);
            if let [condition, _] = pair {
                let (truth, depends_on) = self.value(condition);
                let mut afterwards = Vec::new();
                if !depends_on.is_empty() && !self.is_the_librarys() {
                    self.control.truncate(depth);
                    self.control.push(tested);
                    afterwards.push(raise(tested, joined(&depends_on)));
                    afterwards.extend(self.touch(&[tested]));
                    afterwards.extend(self.hold_on_to(choice, tested, exits));
                }
                parts.push(self.spare.followed_by(truth, afterwards));
            }
            let held = self.held.len();
            let (value, own) = self.value(&pair[pair.len() - 1]);
            self.held.truncate(held);
            let keep = (gives_a_value && !own.is_empty()).then(|| Expr::set(result, joined(&own)));
            label.extend(keep.is_some().then_some(result));
            parts.push(self.spare.followed_by(value, Vec::from_iter(keep)));
        }
        let is_secret = self.control.len() > depth;
        self.control.truncate(depth);
        label.truncate(1);
        label.extend(is_secret.then_some(tested));
        let opening: Vec<Expr> = label.iter().map(|&held| Expr::set(held, word(PUBLIC))).collect();
        let mut afterwards = Vec::new();
        if is_secret {
            afterwards.extend(
                outer_locals.into_iter().map(|held| raise(held, self.of_what_was_not_done(tested))),
            );
            let facts =
                Facts::of(branches(choice).flat_map(Expr::walk), self.pass.facts, self.pass.plan);
            afterwards.extend(self.cover_unchanged(&facts, &outer_locals_read_in(choice), tested));
        }
        (self.spare.followed_by(with_parts(choice, parts), afterwards).after(opening), label)
    }

    /// What follows a `construct` that can be left early depends on what it `tested` too.
    fn hold_on_to(&mut self, construct: &Expr, tested: LocalId, mut exits: Exits) -> Vec<Expr> {
        let mut raised = Vec::new();
        let mut skipped = None;
        if let Some(Repetition { lap, laps, ever, exits: of_lap, facts, .. }) = self.loops.last()
            && (exits.continues || exits.breaks)
        {
            // To cut a lap short is also to miss any way out of the loop that is in the rest of it.
            exits.returns |= of_lap.returns;
            raised.extend([*ever, if exits.breaks || of_lap.breaks { *laps } else { *lap }]);
            skipped = Some(facts.clone());
        }
        if exits.returns {
            raised.push(self.returning);
            skipped = Some(self.pass.facts[self.id].clone());
        }
        let mut done: Vec<Expr> =
            raised.into_iter().map(|held| raise(held, self.of_what_was_not_done(tested))).collect();
        if let Some(facts) = skipped {
            let mut units = outer_locals_read_in(construct);
            units.extend(&self.always_set);
            done.extend(self.cover_unchanged(&facts, &units, tested));
        }
        done
    }

    pub fn repetition(&mut self, repetition: &Expr) -> Expr {
        let held = [(); 3].map(|()| self.spare.next());
        let [lap, laps, ever] = held;
        let mut opening = Vec::from(held.map(|held| Expr::set(held, word(PUBLIC))));
        let outer_locals = self.outer_locals_set_in(&repetition.parts);
        let mut afterwards: Vec<Expr> =
            outer_locals.into_iter().map(|it| raise(it, self.of_what_was_not_done(ever))).collect();
        let facts = self.pass.facts_of(repetition);
        afterwards.extend(self.cover_unchanged(&facts, &outer_locals_read_in(repetition), ever));
        let lap_parts = match (&repetition.kind, &repetition.parts[0]) {
            // Its first step only ends the loop when the count runs out.
            (Kind::Loop(LoopKind::Counted), lap) => &lap.parts[1..],
            (_, lap) => std::slice::from_ref(lap),
        };
        let exits = Exits::unseen(lap_parts, self.pass.facts);
        let depth = self.control.len();
        self.loops.push(Repetition { lap, laps, ever, depth, exits, facts: facts.clone() });
        self.control.extend([lap, laps]);
        let done = match UnitLap::of(repetition) {
            // That a lap comes round for a unit may be a secret, but the unit itself is none.
            Some(each) => {
                let list = joined(&self.labels_read(each.list));
                let own =
                    apply(SecrecyOp::OfItem, [list.clone(), each.list.clone(), local(each.unit)]);
                opening.push(Expr::set(ever, list));
                if exits.breaks || exits.returns {
                    opening.extend(self.hold_on_to(
                        repetition,
                        ever,
                        Exits { continues: false, ..exits },
                    ));
                }
                opening.extend(self.cover_those_left_out(&facts, &each, ever));
                self.always_set.insert(each.unit);
                let begin =
                    [Expr::set(lap, own)].into_iter().chain(self.begin_lap(&each.item(), lap));
                let begin = begin.chain(self.touch(&[lap]));
                let begin: Vec<Expr> = begin.collect();
                let label = self.spare.next();
                self.labels.insert(each.unit, label);
                let body =
                    self.value(each.body).0.after(begin).after([Expr::set(label, word(PUBLIC))]);
                each.with_body(repetition, body)
            }
            None => {
                let body = match self.pass.watched_lap(repetition) {
                    Some(each) => {
                        let mut begin: Vec<Expr> =
                            each.opening.iter().map(|it| self.value(it).0).collect();
                        begin.extend(self.begin_lap(&each.item(), lap));
                        self.value(each.body).0.after(begin)
                    }
                    None => self.value(&repetition.parts[0]).0,
                };
                let body = body.after([Expr::set(lap, word(PUBLIC))]);
                // The step only counts the laps, whichever way each of them ends.
                with_parts(repetition, vec![body, repetition.parts[1].clone()])
            }
        };
        self.control.truncate(self.control.len() - 2);
        self.loops.pop();
        self.spare.followed_by(done, afterwards).after(opening)
    }

    /// The step before a `break`. A hidden unit that does cut a loop short has made a difference to the rest of it.
    pub fn before_breaking(&self) -> Option<Expr> {
        let Repetition { ever, depth, .. } =
            self.loops.last().filter(|_| self.pass.plan.hiding.is_some())?;
        Some(raise(*ever, apply(SecrecyOp::Hidden(true), [joined(&self.control[*depth..])])))
    }

    /// The holders of the labels of those locals, declared before `code`, that it assigns.
    pub fn outer_locals_set_in(&self, code: &[Expr]) -> BTreeSet<LocalId> {
        let assigned = code.iter().flat_map(Expr::walk).filter_map(Expr::local_set);
        let declared = assigned.filter(|it| self.depths.get(it).is_some_and(Option::is_some));
        declared.filter_map(|it| self.labels.get(&it).copied()).collect()
    }

    /// The step that gives the `label` of a loop's list to the fields that the loop would have changed
    /// for any other unit in it.
    fn cover_those_left_out(
        &mut self,
        facts: &Facts,
        each: &UnitLap,
        label: LocalId,
    ) -> Option<Expr> {
        let kind = *self.kinds.get(&each.unit).filter(|_| !facts.shows)?;
        let own = self.pass.holders_of(facts, Some(kind));
        let cover =
            (!own.is_empty()).then(|| self.pass.request(Rewrite::CoverAllUnchanged(own)))?;
        let covering = call(cover, [each.list.clone(), local(label)], Type::Nothing);
        Some(is_zero(local(label)).negated().then(covering))
    }

    /// The step that gives `label` to what some code with these `facts` might have changed: to the
    /// `var`s, and to the fields of any units that are in these `locals`.
    fn cover_unchanged(
        &mut self,
        facts: &Facts,
        locals: &BTreeSet<LocalId>,
        label: LocalId,
    ) -> Option<Expr> {
        // If it might have changed the table, everybody can see whether it did.
        if facts.shows || facts.holders_changed.is_empty() {
            return None;
        }
        let units = locals.iter().filter_map(|&it| Some((local(it), Some(*self.kinds.get(&it)?))));
        let owners: Vec<_> = units.chain([(word(0), None)]).collect();
        let mut calls = Vec::new();
        for (unit, kind) in owners {
            let own = self.pass.holders_of(facts, kind);
            if !own.is_empty() {
                let cover = self.pass.request(Rewrite::CoverUnchanged(own));
                let is_there = Expr::test(Op::Equal, unit.clone(), word(NONE)).negated();
                calls.push(is_there.then(call(
                    cover,
                    [unit, self.of_what_was_not_done(label)],
                    Type::Nothing,
                )));
            }
        }
        Some(is_zero(local(label)).negated().then(steps(calls)))
    }
}

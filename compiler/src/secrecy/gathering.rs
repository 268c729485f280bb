//! Code that only gives a value, rewritten to gather the labels of all that it reads.

use enfilade_grammar::with_stack_room;
use enfilade_stdlib::secrecy::{PUBLIC, SecrecyOp, label_of_side};
use enfilade_values::{Type, Word};

use super::facts::Facts;
use super::writing::*;
use super::{Pass, Rewrite};
use crate::program::{Expr, Function, FunctionId, Kind, Note, Secrecy, Statistic};

impl Pass<'_> {
    pub(super) fn facts_of(&self, expr: &Expr) -> Facts {
        Facts::of(expr.walk(), self.facts, self.plan)
    }

    pub(super) fn gathering(&mut self, id: FunctionId) -> Function {
        let original = &self.originals[id];
        self.is_watching = !self.is_the_librarys(id);
        // One that reads no secret is called only while something is covered or hidden.
        let may_be_idle = self.facts[id].reads_secrets;
        with_body(original, self.gather(&original.body, may_be_idle, &mut Spare::of(original)))
    }

    pub(super) fn reads_secret_of(&mut self, id: FunctionId, side: Word) -> Function {
        let original = &self.originals[id];
        let inputs: Vec<Expr> = original.parameters.iter().map(|(_, it)| it.clone()).collect();
        let run = call(self.request(Rewrite::Gathering(id)), inputs, original.result.clone());
        let events = self.globals.events;
        let gathered = self.globals.gathered;
        let test = apply(SecrecyOp::IsKeptBy, [global(events), global(gathered), word(side)]);
        let body = test.typed(Type::Bool).after([store(gathered, word(PUBLIC)), run]);
        Function { parameters: original.parameters.clone(), ..Function::giving(body) }
    }

    pub(super) fn add(&self, label: Expr) -> Expr {
        store(self.globals.gathered, union(global(self.globals.gathered), label))
    }

    /// `expr`, adding the label of each thing that it reads to those gathered. Where there
    /// `may_be_idle` no cover at all, the parts that could read only covers are then run unchanged.
    pub(super) fn gather(&mut self, expr: &Expr, may_be_idle: bool, spare: &mut Spare) -> Expr {
        if matches!(expr.kind, Kind::Call(_) | Kind::Odds(..) | Kind::Fold(_)) {
            let facts = self.facts_of(expr);
            if !facts.may_gather() {
                return expr.clone();
            }
            if may_be_idle && !facts.reads_secrets {
                let gathering = self.gather(expr, false, spare);
                let mut is_idle = self.nothing_is_covered();
                if facts.meets_hidden {
                    let is_deciding = global(self.plan.viewer).is_none().negated();
                    is_idle = is_idle.and(self.nothing_is_hidden().or(is_deciding));
                }
                return is_idle.choose(expr.clone(), gathering);
            }
        }
        with_stack_room(|| self.gather_parts(expr, may_be_idle, spare))
    }

    fn gather_parts(&mut self, expr: &Expr, may_be_idle: bool, spare: &mut Spare) -> Expr {
        if let Some((holder, unit)) = self.holder_read(expr) {
            let row = unit.map_or(word(0), |unit| row_of(unit.clone()));
            let label =
                union(self.covering(holder, row), unit.map_or(word(PUBLIC), |it| self.look(it)));
            return expr.clone().after([self.add(label)]);
        }
        if let Some((repetition, lap)) = UnitLap::of_picking(expr) {
            return self.gather_picking(expr, repetition, &lap, may_be_idle, spare);
        }
        if let Some(done) = self.gather_laps(expr, may_be_idle, spare) {
            return done;
        }
        if let Some(witnessed) = self.with_a_witness(expr) {
            return self.gather_parts(&witnessed, may_be_idle, spare);
        }
        let parts = expr.parts.iter().map(|part| self.gather(part, may_be_idle, spare)).collect();
        self.gather_sightings(expr, parts, spare)
    }

    /// `expr` itself, given its `parts` as they have been rewritten.
    pub(super) fn gather_step(&mut self, expr: &Expr, mut parts: Vec<Expr>) -> Expr {
        match expr.kind {
            Kind::Note(Note::Secrecy(Secrecy::Read(field))) => self
                .add(apply(SecrecyOp::Read(field), [global(self.globals.events), parts.remove(0)])),
            Kind::Call(callee) if self.facts[callee].may_gather() => {
                let kind = Kind::Call(self.request(Rewrite::Gathering(callee)));
                Expr { kind, ..with_parts(expr, parts) }
            }
            Kind::Odds(_, solved) => {
                let label = self.label_of_odds(solved, &parts);
                with_parts(expr, parts).after([self.add(label)])
            }
            // It is no longer pure, so there is no result to keep.
            Kind::Fold(_) => parts.remove(1),
            _ => with_parts(expr, parts),
        }
    }

    /// Whether a unit is picked depends only on what was read for that unit.
    fn gather_picking(
        &mut self,
        fold: &Expr,
        repetition: &Expr,
        lap: &UnitLap,
        may_be_idle: bool,
        spare: &mut Spare,
    ) -> Expr {
        let gathered = self.globals.gathered;
        let earlier = spare.next();
        let picking = apply(SecrecyOp::Picking, [global(gathered), local(lap.unit)]);
        let (opening, closing) = self.around_a_lap(lap, true, spare);
        let body = steps([
            Expr::set(earlier, global(gathered)),
            store(gathered, word(PUBLIC)),
            steps(opening),
            self.gather(lap.body, may_be_idle, spare),
            steps(closing),
            store(gathered, union(local(earlier), picking)),
        ]);
        let whole = replaced(&fold.parts[1], repetition, &lap.with_body(repetition, body));
        let mut all = Vec::new();
        let picked = spare.hold(whole, &mut all);
        let label = apply(SecrecyOp::Picked, [global(gathered), lap.list.clone(), picked.clone()]);
        all.push(store(gathered, label));
        picked.after(all)
    }

    /// Odds are as secret as anything that could be read on the way to them.
    pub(super) fn label_of_odds(&mut self, solved: FunctionId, arguments: &[Expr]) -> Expr {
        let each = self.viewers().into_iter().map(|side| {
            let test = self.request(Rewrite::ReadsSecretOf(solved, side));
            let chance = Expr::new(
                Kind::Odds(Statistic::Chance, test),
                arguments,
                Type::Number,
                word(0).span,
            );
            let label = label_of_side(&mut self.program.heap, side).unwrap_or(PUBLIC);
            is_zero(chance.quiet()).choose(word(PUBLIC), word(label))
        });
        union_of(each.collect())
    }
}

//! Decisions, which must see nothing that depends on another side's secret.

use enfilade_stdlib::secrecy::SecrecyOp;
use enfilade_values::{NONE, Type};

use super::facts::{Exits, Facts};
use super::steps::Follower;
use super::writing::*;
use super::{Pass, Rewrite};
use crate::program::{Expr, Function, FunctionId, Secrecy, Weighing};

impl Pass<'_> {
    /// The `by` line of a decision.
    fn by_line(&self, decision: FunctionId) -> Option<&Expr> {
        let mut parts = self.originals[decision].body.walk();
        parts.find(|it| matches!(it.marker(), Some((Secrecy::Weighing(Weighing::Decider), _))))
    }

    pub(super) fn decider(&mut self, decision: FunctionId) -> Function {
        let body = self.by_line(decision).map_or(word(NONE), |line| line.parts[1].clone());
        Function {
            parameters: self.originals[decision].parameters.clone(),
            ..Function::giving(body)
        }
    }

    pub(super) fn is_kept_from(&self, label: Expr, side: Expr) -> Expr {
        apply(SecrecyOp::IsKeptFrom, [global(self.globals.events), label, side]).typed(Type::Bool)
    }
}

impl Follower<'_, '_> {
    /// One line of a decision. A player's choice is its own act, and is no secret unless the options were.
    pub fn weigh(&mut self, line: Weighing, expr: &Expr) -> (Expr, Label) {
        let value = match line {
            Weighing::Decider | Weighing::Advice => expr.clone(),
            Weighing::Options | Weighing::Anywhere => {
                let (value, label) = self.whole(expr);
                self.spare.followed_by(value, vec![raise(self.returning, joined(&label))])
            }
        };
        let is_guarded = self.pass.plan.guards_decisions && line != Weighing::Decider;
        if !is_guarded || !self.pass.facts_of(expr).reads_suppositions() {
            return (value, Label::new());
        }
        (self.pass.as_supposed(global(self.pass.plan.viewer), value, &mut self.spare), Label::new())
    }

    /// The call of a decision, after the steps that work out its inputs. Those that turn out to depend
    /// on another side's secret are worked out again, as the deciding side sees things.
    pub fn ask(&mut self, block: &Expr) -> (Expr, Label) {
        let Some((asking, inputs)) = block.parts[1..].split_last() else {
            return (block.clone(), Label::new());
        };
        let facts = Facts::of(inputs.iter().flat_map(Expr::walk), self.pass.facts, self.pass.plan);
        let has_effects = facts.acts || facts.shows || facts.rolls || Exits::of(inputs).any();
        let can_be_repeated = !has_effects && self.outer_locals_set_in(inputs).is_empty();
        let mut done: Vec<Expr> = inputs.iter().map(|step| self.value(step).0).collect();
        if self.pass.plan.guards_decisions && can_be_repeated {
            let held = self.held.len();
            done.extend(self.work_out_again(inputs, asking));
            self.held.truncate(held);
        }
        let (value, label) = self.value(asking);
        (value.after(done), label)
    }

    fn work_out_again(&mut self, inputs: &[Expr], asking: &Expr) -> Option<Expr> {
        let decision = asking.callee()?;
        let viewer = self.pass.plan.viewer;
        // An input that says who decides cannot be seen in any other way.
        let used: Vec<_> =
            self.pass.by_line(decision)?.walk().filter_map(Expr::local_read).collect();
        let given = self.pass.originals[decision].parameters.iter().zip(&asking.parts);
        let deciding =
            given.filter(|((_, input), _)| input.local_read().is_some_and(|it| used.contains(&it)));
        let deciding: Vec<_> = deciding.filter_map(|(_, argument)| argument.local_read()).collect();

        let mut again = Vec::new();
        let mut all = Label::new();
        let mut any_meets_hidden = false;
        for step in inputs {
            let Some(input) = step.local_set().filter(|it| !deciding.contains(it)) else {
                continue;
            };
            let held = self.labels[&input];
            let expr = &step.parts[0];
            // The locals inside it have labels from the first time, which must not count.
            for inner in expr.walk().filter_map(Expr::local_set) {
                self.labels.remove(&inner);
            }
            let (value, label) = self.whole(expr);
            let label = union(joined(&label), self.hidden_units_named_in(expr));
            let repeat = steps([Expr::set(input, value), Expr::set(held, label)]);
            let mut is_needed = self.pass.is_kept_from(local(held), global(viewer));
            if self.pass.facts_of(expr).reads_concealed {
                is_needed = is_needed.or(self.pass.nothing_is_hidden().negated());
                any_meets_hidden = true;
            }
            again.push(is_needed.then(repeat));
            all.push(held);
        }
        let side =
            call(self.pass.request(Rewrite::Decider(decision)), asking.parts.clone(), Type::Int);
        let again = self.pass.as_supposed(global(viewer), steps(again), &mut self.spare);
        let looking = steps([store(viewer, side), again, store(viewer, word(NONE))]).quiet();
        let mut is_needless = is_zero(joined(&all));
        if any_meets_hidden {
            is_needless = is_needless.and(self.pass.nothing_is_hidden());
        }
        (!all.is_empty()).then(|| is_needless.negated().then(looking))
    }

    /// The label of the hidden units in those locals that `expr` reads and does not assign.
    fn hidden_units_named_in(&self, expr: &Expr) -> Expr {
        let assigned: Vec<_> = expr.walk().filter_map(Expr::local_set).collect();
        let read =
            expr.walk().filter(|it| it.local_read().is_some_and(|it| !assigned.contains(&it)));
        let single = read.filter(|it| !matches!(it.ty, Type::List(_)));
        union_of(single.map(|it| self.pass.look_as_umpire(it)).collect())
    }
}

//! Branches and early exits whose conditions are not known.

use enfilade_compiler::flow::regions::{Exit, Step};
use enfilade_grammar::with_stack_room;

use super::value::Value;
use super::{Builder, Variables};
use crate::exact::circuit::terms::Term;
use crate::exact::circuit::work::Work;
use crate::exact::circuit::{Found, GiveUp};

/// A `break`, `continue` or `return` on its way to where it leads.
pub struct Leaving {
    pub exit: Exit,
    /// When it is taken, given that the innermost branch or call was entered. No two are ever taken together.
    pub when: Term,
    pub variables: Variables,
    pub value: Value,
}

/// What must hold for a branch, a lap or a call to be entered from the code round it.
pub struct Condition {
    entered: Term,
    /// What is enough for work that rolls nothing to be done there.
    safe: Term,
}

impl<'c> Builder<'_, '_, 'c> {
    /// Whether no roll at all comes to this point.
    pub(super) fn has_left(&self) -> bool {
        self.is_reached == Term::ZERO
    }

    /// Whether a roll comes to this point.
    pub(super) fn guard(&mut self) -> Term {
        let terms = &mut self.circuit.terms;
        let entered =
            self.conditions.iter().fold(Term::ONE, |all, one| terms.multiply(all, one.entered));
        terms.multiply(entered, self.is_reached)
    }

    /// When `work` at this point is to be done. The same work in many laps is then done only once.
    pub(super) fn guard_for(&mut self, work: &Work) -> Term {
        if self.host.rolls(work) {
            return self.guard();
        }
        let terms = &mut self.circuit.terms;
        self.conditions.iter().fold(self.is_reached, |all, one| terms.multiply(all, one.safe))
    }

    /// Takes the `exit` if `condition` holds.
    pub(super) fn leave(&mut self, exit: Exit, condition: Term, value: Value) {
        let terms = &mut self.circuit.terms;
        let when = terms.multiply(self.is_reached, condition);
        let stays = terms.not(condition);
        self.is_reached = terms.multiply(self.is_reached, stays);
        if when != Term::ZERO {
            self.leavings.push(Leaving { exit, when, variables: self.variables.clone(), value });
        }
    }

    /// Runs `code` as if `condition` held. Gives its value, and whether it comes to its end if it is begun. It
    /// `is_safe` if its work may be done though the condition does not hold.
    pub(super) fn supposing<T>(
        &mut self,
        condition: Term,
        is_safe: bool,
        code: impl FnOnce(&mut Self) -> Found<T>,
    ) -> Found<(T, Term)> {
        let (outer, earlier) = (self.is_reached, self.leavings.len());
        let entered = self.terms().multiply(outer, condition);
        self.conditions.push(Condition { entered, safe: if is_safe { outer } else { entered } });
        self.is_reached = Term::ONE;
        let value = code(self);
        self.conditions.pop();
        let ends = std::mem::replace(&mut self.is_reached, outer);
        for leaving in &mut self.leavings[earlier..] {
            leaving.when = self.circuit.terms.multiply(entered, leaving.when);
        }
        Ok((value?, ends))
    }

    /// `parts` are as in [`Step::If`].
    pub(super) fn branches(&mut self, mut parts: &'c [Step]) -> Found<Value> {
        while let [condition, then, rest @ ..] = parts {
            let condition = self.step(condition)?;
            if self.has_left() {
                break;
            }
            match self.word_of(&condition)? {
                Term::ZERO => parts = rest,
                Term { node: 0, .. } => return self.step(then),
                condition => {
                    let otherwise = |it: &mut Self| with_stack_room(|| it.branches(rest));
                    return self.fork(condition, |it| it.step(then), otherwise);
                }
            }
        }
        match parts {
            [last] => self.step(last),
            _ => Ok(Value::NOTHING),
        }
    }

    /// Follows both ways from a `condition`, and joins them.
    pub(super) fn fork(
        &mut self,
        condition: Term,
        then: impl FnOnce(&mut Self) -> Found<Value>,
        otherwise: impl FnOnce(&mut Self) -> Found<Value>,
    ) -> Found<Value> {
        match condition.word() {
            Some(0) => return otherwise(self),
            Some(_) => return then(self),
            None => {}
        }
        let condition = self.as_a_truth(condition);
        self.spend(40 * self.variables.len())?;
        let (before, earlier) = (self.variables.clone(), self.leavings.len());
        let (yes, yes_ends) = self.supposing(condition, false, then)?;
        let if_so = std::mem::replace(&mut self.variables, before);
        let opposite = self.terms().not(condition);
        let (no, no_ends) = self.supposing(opposite, false, otherwise)?;
        let ends = self.terms().either(condition, yes_ends, no_ends);
        // What would have come of a fault makes no difference.
        if self.leavings.len() > earlier || ends == Term::ZERO {
            self.is_reached = self.circuit.terms.multiply(self.is_reached, ends);
        }
        let is_so = match (yes_ends, no_ends) {
            (Term::ZERO, _) => Term::ZERO,
            (_, Term::ZERO) => Term::ONE,
            _ => condition,
        };
        self.take_if(is_so, if_so);
        Ok(self.either(is_so, &yes, &no))
    }

    /// A Bool that was taken out of a tuple or a list is not known to be 0 or 1.
    pub(super) fn as_a_truth(&mut self, term: Term) -> Term {
        let (low, high) = self.bounds(term);
        if 0 <= low && high <= 1 { term } else { self.terms().equal(term, Term::ONE) }
    }

    /// Gives each variable its value in `others` if `condition` holds.
    fn take_if(&mut self, condition: Term, others: Variables) {
        for (variable, other) in others {
            let own = self.variables.get(&variable).cloned();
            let value = own.map(|own| self.either(condition, &other, &own));
            self.variables.insert(variable, value.unwrap_or(other));
        }
    }

    /// Runs `code`, at whose end every such `exit` from it arrives.
    pub(super) fn until(
        &mut self,
        exit: Exit,
        code: impl FnOnce(&mut Self) -> Found<Value>,
    ) -> Found<Value> {
        let earlier = self.leavings.len();
        let (value, ends) = self.supposing(Term::ONE, false, |builder| {
            let mut value = code(builder)?;
            let (arriving, passing): (Vec<_>, _) =
                builder.leavings.split_off(earlier).into_iter().partition(|it| it.exit == exit);
            let comes_to_an_end = !builder.has_left() || !arriving.is_empty();
            for (number, leaving) in arriving.into_iter().rev().enumerate() {
                builder.spend(40 * leaving.variables.len())?;
                let when = if number == 0 && builder.has_left() { Term::ONE } else { leaving.when };
                builder.take_if(when, leaving.variables);
                value = builder.either(when, &leaving.value, &value);
            }
            let passes =
                builder.terms().greatest(passing.iter().map(|it| it.when).chain([Term::ZERO]));
            builder.is_reached =
                if comes_to_an_end { builder.terms().not(passes) } else { Term::ZERO };
            builder.leavings.extend(passing);
            Ok(value)
        })?;
        self.is_reached = self.circuit.terms.multiply(self.is_reached, ends);
        Ok(value)
    }

    /// Tries `code`, and leaves no trace of it if it cannot be followed.
    pub(super) fn attempt<T>(
        &mut self,
        code: impl FnOnce(&mut Self) -> Found<T>,
    ) -> Found<Option<T>> {
        self.spend(40 * self.variables.len())?;
        let (variables, is_reached) = (self.variables.clone(), self.is_reached);
        let (leavings, effects) = (self.leavings.len(), self.circuit.effects.len());
        let drawn = self.drawn.clone();
        match code(self) {
            Err(GiveUp::CannotFollow) => {
                (self.variables, self.is_reached) = (variables, is_reached);
                self.leavings.truncate(leavings);
                self.circuit.effects.truncate(effects);
                self.drawn[..drawn.len()].clone_from_slice(&drawn);
                Ok(None)
            }
            done => done.map(Some),
        }
    }
}

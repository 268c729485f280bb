//! Choosing among values.

use enfilade_values::Word;

use super::{Form, Parts, Term, Terms};

impl Terms {
    pub fn either(&mut self, condition: Term, yes: Term, no: Term) -> Term {
        self.choice(&[condition, yes, no])
    }

    /// As [`Terms::either`], but what the two have in common is taken outside. So a total that is added to under
    /// many conditions stays one sum.
    pub fn joined(&mut self, condition: Term, yes: Term, no: Term) -> Term {
        if condition.word().is_none() && self.is_small(yes) && self.is_small(no) {
            let more = self.subtract(yes, no);
            if self.addends(more) < self.addends(yes).max(self.addends(no)) && self.is_small(more) {
                let more = self.multiply(condition, more);
                return self.add(no, more);
            }
        }
        self.either(condition, yes, no)
    }

    fn addends(&self, term: Term) -> usize {
        match self.form(term.node) {
            Form::Sum => self.parts(term.node).len(),
            _ => usize::from(term.node != 0),
        }
    }

    /// `parts` are as in [`Form::Choice`].
    pub fn choice(&mut self, parts: &[Term]) -> Term {
        let mut kept = Parts::new();
        for pair in parts.chunks(2) {
            let (condition, value) =
                if let [only] = *pair { (Term::ONE, only) } else { (pair[0], pair[1]) };
            if condition == Term::ZERO {
                continue;
            }
            if kept.last() == Some(&value) {
                kept.truncate(kept.len() - 2);
            }
            if condition == Term::ONE {
                kept.push(value);
                break;
            }
            kept.extend([condition, value]);
        }
        self.work += 4 * parts.len();
        if let [condition, yes, no] = kept[..] {
            // A condition and its opposite are to be seen as the same.
            let (condition, yes, no) = match self.opposite(condition) {
                Some(opposite) => (opposite, no, yes),
                None => (condition, yes, no),
            };
            let (yes, no) = (self.given(yes, condition, 1), self.given(no, condition, 2));
            if yes.node == no.node
                && (yes == no || (self.is_small(yes) && self.is_small(no) && yes.node == 0))
            {
                return self.sum([(condition, yes.offset.wrapping_sub(no.offset))]).shifted_by(no);
            }
            kept = Parts::from_slice(&[condition, yes, no]);
        }
        if let [only] = kept[..] {
            return only;
        }
        self.node(Form::Choice, &kept, |terms| {
            let ends = values(&kept).map(|value| terms.bounds(value));
            ends.fold((Word::MAX, Word::MIN), |(a, b), (low, high)| (a.min(low), b.max(high)))
        })
    }

    /// What `condition` is the `not` of.
    fn opposite(&self, condition: Term) -> Option<Term> {
        let parts = (self.form(condition.node) == Form::Sum).then(|| self.parts(condition.node))?;
        match parts[..] {
            [Term { node, offset: -1 }] => Some(Term { node, offset: 1 - condition.offset }),
            _ => None,
        }
    }

    /// `value`, or its own `branch` if it is a choice on the same condition.
    fn given(&self, value: Term, condition: Term, branch: usize) -> Term {
        let parts = (self.form(value.node) == Form::Choice).then(|| self.parts(value.node));
        let same = parts.filter(|parts| parts.len() == 3 && parts[0] == condition);
        same.map_or(value, |parts| parts[branch].shifted(value.offset))
    }

    /// The values that a choice is among.
    pub fn choices(&self, term: Term) -> Option<Parts> {
        let parts = (self.form(term.node) == Form::Choice).then(|| self.parts(term.node))?;
        Some(values(&parts).map(|value| value.shifted(term.offset)).collect())
    }

    /// Whether it is a choice whose own choices are only among constants, so that going into each costs little.
    pub fn is_a_short_choice(&self, term: Term) -> bool {
        let is_plain =
            |value: &Term| self.choices(*value).is_none_or(|all| all.iter().all(|it| it.node == 0));
        self.choices(term).is_some_and(|all| all.iter().all(is_plain))
    }

    /// The same choice, among what `change` makes of its values.
    pub fn for_each_choice(
        &mut self,
        choice: Term,
        mut change: impl FnMut(&mut Self, Term) -> Term,
    ) -> Term {
        let mut parts = self.parts(choice.node);
        let last = parts.len() - 1;
        for at in (1..last).step_by(2).chain([last]) {
            parts[at] = change(self, parts[at].shifted(choice.offset));
        }
        self.choice(&parts)
    }
}

impl Term {
    /// The sum of two terms, of which one is a constant.
    fn shifted_by(self, other: Self) -> Self {
        Self { node: self.node.max(other.node), offset: self.offset.wrapping_add(other.offset) }
    }
}

fn values(parts: &[Term]) -> impl Iterator<Item = Term> {
    parts.chunks(2).map(|pair| pair[pair.len() - 1])
}

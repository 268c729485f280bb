//! Comparisons, which come to 1 or 0. Any words may be compared.

use enfilade_values::Word;

use super::{Form, Term, Terms};

fn truth(truth: bool) -> Term {
    Term::known(truth.into())
}

impl Terms {
    pub fn less(&mut self, a: Term, b: Term) -> Term {
        let ((a_low, a_high), (b_low, b_high)) = (self.bounds(a), self.bounds(b));
        if a_high < b_low || b_high <= a_low {
            return truth(a_high < b_low);
        }
        self.compare(a, b, Self::less, Self::below).unwrap_or_else(|| self.test(Form::Less, a, b))
    }

    pub fn equal(&mut self, a: Term, b: Term) -> Term {
        let ((a_low, a_high), (b_low, b_high)) = (self.bounds(a), self.bounds(b));
        if a == b || a_high < b_low || b_high < a_low {
            return truth(a == b);
        }
        let compared = self.compare(a, b, Self::equal, Self::exactly);
        compared.unwrap_or_else(|| self.test(Form::Equal, a.min(b), a.max(b)))
    }

    pub fn is_positive(&mut self, term: Term) -> Term {
        self.less(Term::ZERO, term)
    }

    fn test(&mut self, form: Form, a: Term, b: Term) -> Term {
        self.node(form, &[a, b], |_| (0, 1))
    }

    /// Takes a comparison inside a choice, or else makes it one of a formula with a constant.
    fn compare(
        &mut self,
        a: Term,
        b: Term,
        whole: fn(&mut Self, Term, Term) -> Term,
        with_constant: fn(&mut Self, Term, Word) -> Term,
    ) -> Option<Term> {
        if b.word().is_some() && self.is_a_short_choice(a) {
            return Some(self.for_each_choice(a, |terms, value| whole(terms, value, b)));
        }
        if a.word().is_some() && self.is_a_short_choice(b) {
            return Some(self.for_each_choice(b, |terms, value| whole(terms, a, value)));
        }
        (self.is_small(a) && self.is_small(b)).then(|| {
            let difference = self.subtract(a, b);
            with_constant(self, Term::of(difference.node), -difference.offset)
        })
    }

    /// The first part of a sum, and whether it is the only one.
    fn first_of_sum(&self, term: Term) -> Option<(Term, bool)> {
        let parts = (self.form(term.node) == Form::Sum).then(|| self.parts(term.node))?;
        Some((parts[0], parts.len() == 1))
    }

    /// `term` has no offset.
    fn below(&mut self, term: Term, limit: Word) -> Term {
        let (low, high) = self.bounds(term);
        match self.first_of_sum(term) {
            _ if high < limit || limit <= low => truth(high < limit),
            Some((first, _)) if first.offset < 0 => {
                let negated = self.sum([(term, -1)]);
                let opposite = self.below(negated, 1 - limit);
                self.not(opposite)
            }
            Some((only, true)) => {
                self.below(Term::of(only.node), (limit - 1).div_euclid(only.offset) + 1)
            }
            _ if high == low + 1 => self.subtract(Term::known(high), term),
            _ => self.test(Form::Less, term, Term::known(limit)),
        }
    }

    /// `term` has no offset.
    fn exactly(&mut self, term: Term, wanted: Word) -> Term {
        let (low, high) = self.bounds(term);
        match self.first_of_sum(term) {
            _ if !(low..=high).contains(&wanted) || low == high => truth(low == wanted),
            _ if wanted == low => self.below(term, low + 1),
            _ if wanted == high => {
                let opposite = self.below(term, high);
                self.not(opposite)
            }
            Some((only, true)) if wanted % only.offset != 0 => Term::ZERO,
            Some((only, true)) => self.exactly(Term::of(only.node), wanted / only.offset),
            _ => self.test(Form::Equal, term, Term::known(wanted)),
        }
    }
}

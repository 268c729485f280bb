//! Adding, multiplying, and taking the greatest. Every operand must be [small](Terms::is_small).

use enfilade_values::Word;

use super::{Form, Parts, Term, Terms};

impl Terms {
    /// Adds up each term times its number.
    pub fn sum(&mut self, terms: impl IntoIterator<Item = (Term, Word)>) -> Term {
        let mut constant: Word = 0;
        let mut parts = Parts::new();
        for (term, times) in terms {
            constant = constant.wrapping_add(term.offset.wrapping_mul(times));
            let scaled = |part: Term| Term { offset: part.offset.wrapping_mul(times), ..part };
            match term.node {
                0 => {}
                node if self.form(node) == Form::Sum => {
                    parts.extend(self.parts(node).into_iter().map(scaled))
                }
                node => parts.push(Term { node, offset: times }),
            }
        }
        self.work += 10 * parts.len();
        parts.sort_unstable_by_key(|part| part.node);
        parts.dedup_by(|later, earlier| {
            let is_same = later.node == earlier.node;
            earlier.offset = earlier.offset.wrapping_add(if is_same { later.offset } else { 0 });
            is_same
        });
        parts.retain(|part| part.offset != 0);
        match parts[..] {
            [] => Term::known(constant),
            [Term { node, offset: 1 }] => Term { node, offset: constant },
            _ => {
                self.node(Form::Sum, &parts, |terms| terms.bounds_of_sum(&parts)).shifted(constant)
            }
        }
    }

    fn bounds_of_sum(&self, parts: &[Term]) -> (Word, Word) {
        let pile = |part: &Term| self.leaf_at(part.node).and_then(|leaf| leaf.pile);
        let (mut low, mut high) = (0i128, 0i128);
        for same_pile in parts.chunk_by(|a, b| pile(a).is_some() && pile(a) == pile(b)) {
            let (mut least, mut most) = (0i128, 0i128);
            for part in same_pile {
                let (a, b) = self.bounds(Term::of(part.node));
                let [a, b] = [a, b].map(|end| i128::from(end) * i128::from(part.offset));
                (least, most) = (least.saturating_add(a.min(b)), most.saturating_add(a.max(b)));
            }
            // No die can show two faces.
            if let Some((_, dice)) = pile(&same_pile[0]) {
                let each =
                    || same_pile.iter().map(|part| i128::from(part.offset) * i128::from(dice));
                least = least.max(each().fold(0, i128::min));
                most = most.min(each().fold(0, i128::max));
            }
            (low, high) = (low.saturating_add(least), high.saturating_add(most));
        }
        let word = |end: i128| end.clamp(Word::MIN.into(), Word::MAX.into()) as Word;
        (word(low), word(high))
    }

    pub fn add(&mut self, a: Term, b: Term) -> Term {
        match (a.word(), b.word()) {
            (Some(word), _) => b.shifted(word),
            (_, Some(word)) => a.shifted(word),
            _ => self.sum([(a, 1), (b, 1)]),
        }
    }

    pub fn subtract(&mut self, a: Term, b: Term) -> Term {
        match b.word() {
            Some(word) => a.shifted(word.wrapping_neg()),
            None => self.sum([(a, 1), (b, -1)]),
        }
    }

    pub fn multiply(&mut self, a: Term, b: Term) -> Term {
        let (a, b) = (a.min(b), a.max(b));
        match a.word() {
            Some(0) => Term::ZERO,
            Some(1) => b,
            Some(times) => self.sum([(b, times)]),
            None if a == b && self.bounds(a) == (0, 1) => a,
            None => self.node(Form::Product, &[a, b], |terms| {
                let ((p, q), (r, s)) = (terms.bounds(a), terms.bounds(b));
                let corners = [(p, r), (p, s), (q, r), (q, s)].map(|(x, y)| x.saturating_mul(y));
                (
                    corners.into_iter().fold(Word::MAX, Word::min),
                    corners.into_iter().fold(Word::MIN, Word::max),
                )
            }),
        }
    }

    pub fn not(&mut self, truth: Term) -> Term {
        self.subtract(Term::ONE, truth)
    }

    pub fn or(&mut self, a: Term, b: Term) -> Term {
        self.greatest([a, b])
    }

    pub fn least(&mut self, a: Term, b: Term) -> Term {
        let negated = [a, b].map(|term| self.sum([(term, -1)]));
        let greatest = self.greatest(negated);
        self.sum([(greatest, -1)])
    }

    /// There must be at least one.
    pub fn greatest(&mut self, terms: impl IntoIterator<Item = Term>) -> Term {
        let mut pending: Parts = terms.into_iter().collect();
        let mut floor = Word::MIN;
        let mut parts = Parts::new();
        while let Some(term) = pending.pop() {
            match self.form(term.node) {
                Form::Greatest | Form::AtLeast => pending
                    .extend(self.parts(term.node).iter().map(|part| part.shifted(term.offset))),
                _ => {
                    floor = floor.max(self.bounds(term).0);
                    parts.push(term);
                }
            }
        }
        self.work += 10 * parts.len();
        parts.retain(|part| self.bounds(*part).1 > floor);
        parts.sort_unstable_by_key(|part| (part.node, std::cmp::Reverse(part.offset)));
        parts.dedup_by_key(|part| part.node);
        let rest = match parts[..] {
            [] => return Term::known(floor),
            [only] => only,
            _ => self.node(Form::Greatest, &parts, |terms| {
                let ends = parts.iter().map(|&part| terms.bounds(part));
                ends.fold((Word::MIN, Word::MIN), |(a, b), (low, high)| (a.max(low), b.max(high)))
            }),
        };
        self.at_least(floor, rest)
    }

    /// The constant is kept apart, so that formulas that differ only in it share the rest.
    pub(super) fn at_least(&mut self, floor: Word, term: Term) -> Term {
        let (low, high) = self.bounds(term);
        match self.form(term.node) {
            _ if floor <= low => term,
            _ if high <= floor => Term::known(floor),
            Form::AtLeast => self.at_least(floor, self.parts(term.node)[1].shifted(term.offset)),
            _ => self.node(Form::AtLeast, &[Term::known(floor), term], |_| (floor, high)),
        }
    }
}

//! Sums and counts, as products of polynomials: the ways to make `k` are the coefficient of `x^k`.

use std::collections::BTreeMap;

use enfilade_stdlib::arithmetic::{BitTest, Gcd, UnsignedAbs};
use enfilade_stdlib::dice::Die;
use enfilade_stdlib::{Fault, Integer, Natural, Range, Rational, Word};
use rustc_hash::FxHashMap;

use super::undealt::{Group, Pending, Undealt};
use super::{Dealer, Ways};
use crate::exact::tally::total;
use crate::exact::weight::{Weight, common_multiple};
use crate::exact::{Halt, Solved};

/// The ways to make each total. Totals are wide, so that only the final one can overflow.
type Polynomial = BTreeMap<i128, Natural>;

impl Dealer<'_> {
    pub(super) fn sum(&mut self, pool: &Undealt) -> Solved<Ways<Word>> {
        if !self.face.is_fraction() {
            return self.add_up(pool, &|face| face);
        }
        // Fractions are added as whole numbers of their common denominator.
        let faces: Vec<(Word, Rational)> = Die::load(self.heap, pool.die)
            .faces
            .iter()
            .map(|&f| (f, self.heap.number(f)))
            .collect();
        let common =
            Rational::from(common_multiple(faces.iter().map(|(_, face)| face.denominator())));
        let whole = faces
            .iter()
            .map(|(word, face)| Some((*word, Word::try_from((face * &common).floor()).ok()?)));
        let whole: FxHashMap<Word, Word> = whole.collect::<Option<_>>().ok_or(Halt::TooLarge)?;
        let sums = self.totals(pool, &|face| whole[&face])?.into_iter();
        sums.map(|(sum, ways)| {
            Ok((self.heap.store_number(&(Rational::from(sum) / &common))?, ways))
        })
        .collect()
    }

    pub(super) fn count(&mut self, pool: &Undealt, range: Range) -> Solved<Ways<Word>> {
        let is_counted = self.is_in(range, pool);
        self.add_up(pool, &|face| is_counted(face).into())
    }

    /// The total of a `score` for each die.
    pub(super) fn add_up(
        &mut self,
        pool: &Undealt,
        score: &impl Fn(Word) -> Word,
    ) -> Solved<Ways<Word>> {
        let totals = self.totals(pool, score)?.into_iter();
        totals
            .map(|(sum, ways)| Ok((Word::try_from(sum).map_err(|_| Fault::overflow())?, ways)))
            .collect()
    }

    fn totals(&mut self, pool: &Undealt, score: &impl Fn(Word) -> Word) -> Solved<Ways<i128>> {
        if matches!(pool.pending, Pending::Window(_)) {
            return self.fold(&[pool], 0, |sum, face, seen| {
                sum + i128::from(score(face)) * seen[0].now as i128
            });
        }
        let (mut explodes, mut extra) = (None, one());
        if let Pending::Explosion { on, limit } = pool.pending {
            let test = self.is_in(Range::load(self.heap, on), pool);
            let die = Group::fresh(Die::load(self.heap, pool.die).faces, 1);
            // `extra` is what a die adds by exploding: at first nothing, then a die that may do so
            // again.
            for _ in 0..limit {
                extra = self.one_die(&die, score, Some(&test), &extra)?;
            }
            explodes = Some(test);
        }
        let mut product = one();
        for group in &pool.groups {
            let die = self.one_die(group, score, explodes.as_ref(), &extra)?;
            let power = self.power(die, group.count)?;
            product = if product == one() { power } else { self.multiply(&product, &power)? };
        }
        Ok(product.into_iter().collect())
    }

    fn one_die(
        &mut self,
        group: &Group,
        score: &impl Fn(Word) -> Word,
        explodes: Option<&impl Fn(Word) -> bool>,
        extra: &Polynomial,
    ) -> Solved<Polynomial> {
        let (mut stops, mut goes_on) = (Polynomial::new(), Polynomial::new());
        let all_extra = total(extra.values());
        self.budget.spend(group.faces.len() * (100 + 8 * all_extra.words()))?;
        for &(face, ways) in &group.faces {
            match explodes.is_some_and(|explodes| explodes(face)) {
                true => *goes_on.entry(score(face).into()).or_default() += ways,
                false => *stops.entry(score(face).into()).or_default() += ways * &all_extra,
            }
        }
        for (sum, ways) in self.multiply(&goes_on, extra)? {
            *stops.entry(sum).or_default() += ways;
        }
        Ok(stops)
    }

    fn multiply(&mut self, a: &Polynomial, b: &Polynomial) -> Solved<Polynomial> {
        let [most_a, most_b] =
            [a, b].map(|terms| terms.values().max().cloned().unwrap_or_default());
        self.budget.spend(
            a.len().saturating_mul(b.len()).saturating_mul(100 + 4 * most_a.cost(&most_b)),
        )?;
        let mut product = Polynomial::new();
        for (x, first) in a {
            b.iter().for_each(|(y, second)| *product.entry(x + y).or_default() += first * second);
            self.check_size(product.len(), 6 + most_a.words() + most_b.words())?;
        }
        Ok(product)
    }

    /// J. C. P. Miller's recurrence finds each coefficient of a power from the few before it.
    fn power(&mut self, die: Polynomial, n: usize) -> Solved<Polynomial> {
        let Some((&lowest, first)) = die.first_key_value().filter(|_| n > 1) else {
            return Ok(die);
        };
        let gaps = die.keys().map(|sum| (sum - lowest).unsigned_abs()).filter(|&gap| gap > 0);
        let stride = gaps.clone().reduce(|a, b| a.gcd(b)).unwrap_or(1);
        let degree = usize::try_from(gaps.max().unwrap_or(0) / stride).unwrap_or(usize::MAX);
        if degree > 64 * die.len() {
            // The totals are too far apart to go through one by one.
            return (1..n).try_fold(die.clone(), |power, _| self.multiply(&power, &die));
        }
        let (length, all) = ((degree * n).saturating_add(1), total(die.values()));
        let words = all.bit_len() * n / 64 + 1;
        self.check_size(length, words + 6)?;
        self.budget
            .spend(length.saturating_mul(die.len()).saturating_mul(40 + 2 * words * all.words()))?;
        let terms: Vec<(usize, &Natural)> = die
            .iter()
            .skip(1)
            .map(|(sum, ways)| (((sum - lowest) as u128 / stride) as usize, ways))
            .collect();
        let mut power = vec![first.pow(n)];
        for k in 1..length {
            let mut sum = Integer::ZERO;
            for &(j, ways) in terms.iter().take_while(|term| term.0 <= k) {
                sum +=
                    Integer::from(j as i128 * (n as i128 + 1) - k as i128) * ways * &power[k - j];
            }
            power.push(sum.unsigned_abs() / (first * k));
        }
        let totals = (0..).map(|k| lowest * n as i128 + k * stride as i128);
        Ok(totals.zip(power).filter(|(_, ways)| !ways.is_zero()).collect())
    }
}

fn one() -> Polynomial {
    Polynomial::from([(0, Natural::ONE)])
}

//! Sums and counts, as products of polynomials: the ways to make `k` are the coefficient of `x^k`.

use std::collections::BTreeMap;

use enfilade_values::arithmetic::{BitTest, Gcd};
use enfilade_values::dice::Die;
use enfilade_values::number::{common_multiple, near_ratio, shifted_to_whole};
use enfilade_values::{Natural, Range, Rational, RuntimeError, Word};
use rustc_hash::FxHashMap;

use super::count::FLOATING_BITS;
use super::fold::SMALL_TOTAL;
use super::undealt::{Group, Pending, Undealt};
use super::{Dealer, Ways};
use crate::exact::limbs::Accumulator;
use crate::exact::tally::total;
use crate::exact::weight::Weight;
use crate::exact::{Budget, Halt, Solved};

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
            .map(|(sum, ways)| {
                Ok((Word::try_from(sum).map_err(|_| RuntimeError::overflow())?, ways))
            })
            .collect()
    }

    fn totals(&mut self, pool: &Undealt, score: &impl Fn(Word) -> Word) -> Solved<Ways<i128>> {
        if matches!(pool.pending, Pending::Window(_)) {
            return self.totals_of_kept(pool, score);
        }
        let mut explodes = None;
        let mut extra = one();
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
            let power = power(die, group.count, self.is_exact, self.budget)?;
            product =
                if product == one() { power } else { multiply(&product, &power, self.budget)? };
        }
        Ok(product.into_iter().collect())
    }

    fn totals_of_kept(
        &mut self,
        pool: &Undealt,
        score: &impl Fn(Word) -> Word,
    ) -> Solved<Ways<i128>> {
        let score = |face| i128::from(score(face));
        let scores = || pool.groups.iter().flat_map(|group| &group.faces).map(|face| score(face.0));
        let lowest = scores().min().unwrap_or(0);
        let kept = pool.size() as i128;
        if scores().any(|each| (each - lowest) * kept.max(1) > SMALL_TOTAL as i128) {
            return self
                .fold(&[pool], 0, |sum, face, seen| sum + score(face) * seen[0].now as i128);
        }
        let above =
            self.fold_total(&[pool], |face, seen| (score(face) - lowest) as usize * seen[0].now)?;
        Ok(above.into_iter().map(|(above, ways)| (lowest * kept + above as i128, ways)).collect())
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
        for (sum, ways) in multiply(&goes_on, extra, self.budget)? {
            *stops.entry(sum).or_default() += ways;
        }
        Ok(stops)
    }
}

fn multiply(a: &Polynomial, b: &Polynomial, budget: &mut Budget) -> Solved<Polynomial> {
    let [most_a, most_b] = [a, b].map(|terms| terms.values().max().cloned().unwrap_or_default());
    budget.spend(a.len().saturating_mul(b.len()).saturating_mul(100 + 4 * most_a.cost(&most_b)))?;
    let mut product = Polynomial::new();
    for (x, first) in a {
        b.iter().for_each(|(y, second)| *product.entry(x + y).or_default() += first * second);
        super::check_size(product.len(), 6 + most_a.words() + most_b.words())?;
    }
    Ok(product)
}

/// The sum of `n` such dice. Unless it `is_exact`, the ways are good only to the precision of floating point.
pub fn power(die: Polynomial, n: usize, is_exact: bool, budget: &mut Budget) -> Solved<Polynomial> {
    let Some((&lowest, _)) = die.first_key_value().filter(|_| n > 1) else {
        return Ok(die);
    };
    let gaps = die.keys().map(|sum| (sum - lowest).unsigned_abs()).filter(|&gap| gap > 0);
    let stride = gaps.clone().reduce(|a, b| a.gcd(b)).unwrap_or(1);
    let degree = usize::try_from(gaps.max().unwrap_or(0) / stride).unwrap_or(usize::MAX);
    if degree > 64 * die.len() {
        // The totals are too far apart to go through one by one.
        return (1..n).try_fold(die.clone(), |power, _| multiply(&power, &die, budget));
    }
    let length = (degree * n).saturating_add(1);
    let all = total(die.values());
    let words = all.bit_len() * n / 64 + 1;
    super::check_size(length, words + 6)?;
    let terms: Vec<(usize, &Natural)> =
        die.iter().map(|(sum, ways)| (((sum - lowest) as u128 / stride) as usize, ways)).collect();
    let exactly = length.saturating_mul(die.len()).saturating_mul(40 + 2 * words * all.words());
    let roughly = length.saturating_mul(length / 4);
    let shift = all.bit_len().div_ceil(2);
    let power = if !is_exact && (64..FLOATING_BITS).contains(&(shift * n)) && roughly < exactly {
        budget.spend(roughly)?;
        power_by_squaring(&terms, n, shift)
    } else {
        budget.spend(exactly)?;
        power_by_recurrence(&terms, n)
    };
    let totals = (0..).map(|k| lowest * n as i128 + k * stride as i128);
    Ok(totals.zip(power).filter(|(_, ways)| !ways.is_zero()).collect())
}

/// J. C. P. Miller's recurrence finds each coefficient of a power from the few before it. `terms`
/// are in order of their degrees, from zero.
fn power_by_recurrence(terms: &[(usize, &Natural)], n: usize) -> Vec<Natural> {
    let first = terms[0].1;
    let degree = terms[terms.len() - 1].0;
    let mut power = vec![first.pow(n)];
    let [mut gains, mut losses, mut factor] = [(); 3].map(|()| Accumulator::default());
    for k in 1..=degree * n {
        gains.clear();
        losses.clear();
        for &(j, ways) in terms[1..].iter().take_while(|term| term.0 <= k) {
            let share = j as u128 * (n as u128 + 1);
            factor.clear();
            factor
                .add_product(ways.as_words(), Natural::from(share.abs_diff(k as u128)).as_words());
            let sum = if share > k as u128 { &mut gains } else { &mut losses };
            sum.add_product(factor.limbs(), power[k - j].as_words());
        }
        power.push((gains.whole() - losses.whole()) / (first * k));
    }
    power
}

/// That recurrence subtracts, so floating point cannot use it. The ways are divided by `2^shift`,
/// about the root of their total, which keeps the largest and the smallest both in range.
fn power_by_squaring(terms: &[(usize, &Natural)], n: usize, shift: usize) -> Vec<Natural> {
    let multiply = |a: &[f64], b: &[f64]| {
        let mut product = vec![0.0; a.len() + b.len() - 1];
        for (at, x) in a.iter().enumerate() {
            product[at..].iter_mut().zip(b).for_each(|(sum, y)| *sum += x * y);
        }
        product
    };
    let (mut die, divisor) = (vec![0.0; terms[terms.len() - 1].0 + 1], Natural::ONE << shift);
    terms.iter().for_each(|(degree, ways)| die[*degree] = near_ratio(ways, &divisor));
    let power = (0..n.ilog2()).rev().fold(die.clone(), |power, bit| {
        let square = multiply(&power, &power);
        if n >> bit & 1 == 1 { multiply(&die, &square) } else { square }
    });
    power.into_iter().map(|ways| shifted_to_whole(ways, shift * n)).collect()
}

fn one() -> Polynomial {
    Polynomial::from([(0, Natural::ONE)])
}

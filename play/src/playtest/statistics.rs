//! Estimates with 95% intervals, from figures that are seen once and not kept.

use enfilade_runtime::odds::{deviate, margin_of_mean};

use super::spread::Spread;

const Z_95: f64 = 1.959_963_984_540_054;

/// The interval of a mean rests on its being near to normal, which few battles do not promise.
pub const FEWEST_FOR_A_MEAN: u64 = 30;

/// Values that are closer than this share of their size differ only by rounding.
const ROUNDING: f64 = 1e-9;

/// A figure from a sample, with its 95% interval if it has one.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub value: f64,
    pub interval: Option<(f64, f64)>,
}

impl Estimate {
    /// `scale` is not below zero.
    pub fn times(self, scale: f64) -> Self {
        Self {
            value: self.value * scale,
            interval: self.interval.map(|(low, high)| (low * scale, high * scale)),
        }
    }

    /// Whether its interval leaves out zero.
    pub fn is_clear(self) -> bool {
        self.interval.is_some_and(|(low, high)| low > 0.0 || high < 0.0)
    }
}

/// The chance of what happened `count` times in `runs`. The interval is Wilson's.
pub fn chance(count: u64, runs: u64) -> Estimate {
    wilson(count as f64 / runs as f64, runs as f64)
}

/// For a share that was seen in so many independent runs.
pub(super) fn wilson(value: f64, runs: f64) -> Estimate {
    let z2 = Z_95 * Z_95;
    let centre = (value + z2 / (2.0 * runs)) / (1.0 + z2 / runs);
    let margin =
        Z_95 * (value * (1.0 - value) / runs + z2 / (4.0 * runs * runs)).sqrt() / (1.0 + z2 / runs);
    let interval = ((centre - margin).clamp(0.0, value), (centre + margin).clamp(value, 1.0));
    Estimate { value, interval: Some(interval) }
}

/// How often something happened.
#[derive(Clone, Copy, Debug, Default)]
pub struct Count {
    pub times: u64,
    runs: u64,
    pub spread: Spread,
}

impl Count {
    pub fn add(&mut self, has_happened: bool, study: usize) {
        (self.times, self.runs) = (self.times + u64::from(has_happened), self.runs + 1);
        self.spread.add(has_happened.into(), study);
    }

    pub fn chance(&self) -> Estimate {
        wilson(self.times as f64 / self.runs as f64, self.runs as f64 / self.spread.design_effect())
    }
}

/// Of pairs of battles from the same seed, those in which something happened in only one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shift {
    gained: u64,
    lost: u64,
    spread: Spread,
}

impl Shift {
    pub fn add(&mut self, before: bool, after: bool, study: usize) {
        self.spread.add(f64::from(after) - f64::from(before), study);
        self.gained += u64::from(after && !before);
        self.lost += u64::from(before && !after);
    }

    /// The change in its chance. The interval is Bonett and Price's for paired proportions, which
    /// keeps some width even if no pair differed.
    pub fn estimate(self, runs: u64) -> Estimate {
        self.within(runs, Z_95, self.spread.design_effect())
    }

    /// As [`Shift::estimate`], with an interval so wide that all of so many `comparisons` hold the truth nineteen times in
    /// twenty (Bonferroni). There is none if the battles were fought `by_studies` that are too few to allow for.
    pub fn estimate_among(self, runs: u64, comparisons: usize, by_studies: bool) -> Estimate {
        let tails = 0.05 / comparisons as f64;
        let design_effect =
            if by_studies { self.spread.cautious_design_effect(tails) } else { Some(1.0) };
        let estimate = self.within(runs, deviate(tails, None), design_effect.unwrap_or(1.0));
        Estimate { interval: design_effect.and(estimate.interval), ..estimate }
    }

    fn within(self, runs: u64, deviate: f64, design_effect: f64) -> Estimate {
        let value = (self.gained as f64 - self.lost as f64) / runs as f64;
        let padded = runs as f64 + 2.0;
        let [gained, lost] = [self.gained, self.lost].map(|count| (count as f64 + 1.0) / padded);
        let centre = gained - lost;
        let variance = (gained + lost - centre * centre) / padded;
        let margin = deviate * (variance * design_effect).sqrt();
        Estimate {
            value,
            interval: Some(((centre - margin).max(-1.0), (centre + margin).min(1.0))),
        }
    }
}

/// A running mean and variance, by Welford's method.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mean {
    count: u64,
    sum: f64,
    squares: f64,
    first: f64,
    has_varied: bool,
    spread: Spread,
}

impl Mean {
    pub fn add(&mut self, value: f64, study: usize) {
        self.spread.add(value, study);
        if self.count == 0 {
            self.first = value;
        }
        self.has_varied |= !are_alike(value, self.first);
        let surprise = value - self.mean();
        (self.count, self.sum) = (self.count + 1, self.sum + value);
        self.squares += surprise * (value - self.mean());
    }

    pub fn count(self) -> u64 {
        self.count
    }

    /// From the sum, so that a mean of whole numbers has no dust on it.
    fn mean(self) -> f64 {
        self.sum / self.count.max(1) as f64
    }

    /// Values that were all alike have no interval: a rarer one may lie any distance away.
    pub fn estimate(self) -> Estimate {
        let interval = (self.count >= FEWEST_FOR_A_MEAN && self.has_varied).then(|| {
            let margin = margin_of_mean(
                self.squares.max(0.0) / self.count as f64 * self.spread.design_effect(),
                self.count,
            );
            (self.mean() - margin, self.mean() + margin)
        });
        Estimate { value: self.mean(), interval }
    }
}

pub fn are_alike(one: f64, other: f64) -> bool {
    (one - other).abs() <= ROUNDING * one.abs().max(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rounded(estimate: Estimate) -> Option<[f64; 2]> {
        estimate.interval.map(|(low, high)| [low, high].map(|end| (end * 1e4).round() / 1e4))
    }

    /// The expected ends are the roots of (p - x/n)^2 = z^2 p (1 - p) / n.
    #[test]
    fn a_chance_has_wilsons_interval() {
        assert_eq!(rounded(chance(81, 263)), Some([0.2553, 0.3662]));
        assert_eq!(rounded(chance(0, 20)), Some([0.0, 0.1611]));
    }

    /// The numbers 1 to 30 have a variance of 77.5, and tables of t give 2.04523 for 29 degrees of
    /// freedom, so the margin is 2.04523 * sqrt(77.5 / 30).
    #[test]
    fn a_mean_has_an_interval_from_thirty_values_on() {
        let mut mean = Mean::default();
        (1..30).for_each(|value| mean.add(value.into(), 0));
        assert_eq!(rounded(mean.estimate()), None);
        mean.add(30.0, 0);
        assert_eq!(
            (mean.estimate().value, rounded(mean.estimate())),
            (15.5, Some([12.2128, 18.7872]))
        );
    }

    #[test]
    fn values_that_differ_only_by_rounding_have_no_interval() {
        let mut mean = Mean::default();
        (0..100).for_each(|run| mean.add(if run % 2 == 0 { 0.3 } else { 0.1 + 0.2 }, 0));
        assert_eq!(rounded(mean.estimate()), None);
    }

    /// Adds up the exact chance of every way that 60 pairs can fall.
    #[test]
    fn the_interval_of_a_shift_holds_the_truth_nineteen_times_in_twenty() {
        const RUNS: u64 = 60;
        let factorial = |n: u64| (1..=n).map(|factor| factor as f64).product::<f64>();
        let term = |chance: f64, times: u64| chance.powi(times as i32) / factorial(times);
        for (gain, loss) in [(0.3, 0.1), (0.2, 0.2), (0.45, 0.4), (0.1, 0.15)] {
            let ways = (0..=RUNS).flat_map(|gained| {
                (0..=RUNS - gained).map(move |lost| Shift { gained, lost, ..Shift::default() })
            });
            let holds = |shift: &Shift| {
                shift
                    .estimate(RUNS)
                    .interval
                    .is_some_and(|(low, high)| (low..=high).contains(&(gain - loss)))
            };
            let chance = |Shift { gained, lost, .. }| {
                let same = term(1.0 - gain - loss, RUNS - gained - lost);
                factorial(RUNS) * term(gain, gained) * term(loss, lost) * same
            };
            let coverage: f64 = ways.filter(holds).map(chance).sum();
            assert!((0.94..0.97).contains(&coverage), "{coverage} at {gain} and {loss}");
        }
    }
}

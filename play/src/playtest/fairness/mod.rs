//! The search for the value of a figure at which two sides win equally often.
//!
//! Values are known by their places in order, and draws count for nothing. Half of the battles go where the crossing most
//! likely lies, by probabilistic bisection (Horstein, 1963), and half go towards the nearest values that are clearly
//! lopsided. The last quarter go to the two on either side of the crossing.

use std::collections::BTreeMap;

use enfilade_runtime::odds::normal_chance;

use super::statistics::{Estimate, wilson};
use crate::player::STUDIES;

/// A battle is even enough to be called fair if neither side wins more than this share of those that are won.
pub const FAIR_SHARE: f64 = 0.6;

/// Standard errors by which some values must favour a side, by which two must differ, and by which all must slope. They are
/// more than two, since many are tested, again and again.
const LOPSIDED: f64 = 2.7;
const DIFFERENT: f64 = 3.5;
const SLOPING: f64 = 2.7;

/// Rounds that are spread over the whole range, before any is aimed. They are no more than half of a short search.
const OPENING: u64 = 3;

/// For each study, how often the first side won and how often the second did.
type Wins = [[f64; 2]; STUDIES];

/// A search that fights some battles at each of two values in every round.
pub struct FairSearch {
    values: usize,
    rounds: u64,
    begun: u64,
    tried: BTreeMap<usize, Wins>,
    finalists: Option<[usize; 2]>,
}

/// What the value does to the balance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trend {
    /// It helps one side more and more.
    Steady,
    /// It clearly helps a side in one part of the range, and hurts it in another.
    Unsteady,
    /// No two values can be told apart.
    Unclear,
}

/// What a search has found.
#[derive(Clone, Copy, Debug)]
pub struct Fairest {
    /// The value that came nearest to even.
    pub nearest: usize,
    /// Whether that may be within [`FAIR_SHARE`].
    pub is_fair: bool,
    /// Whether every value is ruled out. If not, one that was never tried may be fair.
    pub is_hopeless: bool,
    /// The first side's share of the wins there; or at all the values, if the trend is unclear, since then only luck has
    /// made one the nearest.
    pub share: Estimate,
    /// The first and last value that could be the fairest. `None` if the trend is unsteady.
    pub between: Option<[usize; 2]>,
    pub trend: Trend,
}

/// The wins at one value, counted as so many independent battles.
#[derive(Clone, Copy)]
struct Sample {
    value: usize,
    /// The first side's wins less the second's, and both together.
    lead: f64,
    wins: f64,
}

impl Sample {
    fn share(self) -> f64 {
        0.5 + self.lead / self.wins.max(f64::MIN_POSITIVE) / 2.0
    }

    fn estimate(self) -> Estimate {
        wilson(self.share(), self.wins)
    }

    /// The share on a scale whose luck is the same near a certainty as near a half (Anscombe's), and whose zero is even.
    fn angle(self) -> f64 {
        libm::asin(self.lead / (self.wins + 0.75)) / 2.0
    }

    /// Of the angle, and at most of the share.
    fn variance(self) -> f64 {
        0.25 / self.wins
    }
}

/// A value that has had few battles must be the nearer to even for it.
fn nearest(samples: &[Sample]) -> Option<Sample> {
    let doubt = |it: &Sample| (it.share() - 0.5).abs() + it.variance().sqrt();
    samples.iter().copied().min_by(|a, b| doubt(a).total_cmp(&doubt(b)))
}

fn may_be_fair(share: Estimate) -> bool {
    share.interval.is_some_and(|(low, high)| low <= FAIR_SHARE && high >= 1.0 - FAIR_SHARE)
}

/// Cochran and Armitage's test of a trend, in standard errors. It finds one that is too gentle to tell any two values apart.
fn slope(samples: &[Sample]) -> f64 {
    let sum = |each: &dyn Fn(&Sample) -> f64| samples.iter().map(each).sum::<f64>();
    let middle = sum(&|it| it.value as f64 * it.wins) / sum(&|it| it.wins);
    let spread = sum(&|it| (it.value as f64 - middle) * (it.value as f64 - middle) * it.wins);
    if samples.len() > 1 {
        sum(&|it| (it.value as f64 - middle) * it.lead) / spread.sqrt()
    } else {
        0.0
    }
}

impl FairSearch {
    pub fn new(values: usize, rounds: u64) -> Self {
        Self { values, rounds, begun: 0, tried: BTreeMap::new(), finalists: None }
    }

    /// Notes that the first side won, or the second. Battles that no study had a part in are all of the first.
    pub fn add(&mut self, value: usize, winner: usize, study: usize) {
        self.tried.entry(value).or_default()[study][winner] += 1.0;
    }

    /// The values for the next round, or `None` if the search is over.
    pub fn next_round(&mut self) -> Option<[usize; 2]> {
        let round = self.begun;
        if round >= self.rounds || (round >= 4 * OPENING && self.is_hopeless()) {
            return None;
        }
        self.begun += 1;
        let last = self.values - 1;
        if round < OPENING.min(self.rounds.div_ceil(2)) {
            let step = (last * round as usize + 2) / 5;
            return Some([step, last - step]);
        }
        let samples = self.samples();
        let crossing = Crossing::of(&samples, self.values);
        let around = |low: f64, high: f64| {
            [crossing.gap_at(low).max(1) - 1, crossing.gap_at(high).min(last)]
        };
        let [below, above] = around(0.5, 0.5);
        let [low, high] = crossing.bounds(&samples, last);
        Some(match round % 2 {
            _ if !crossing.is_inside => self.towards_even(&samples),
            _ if round >= (3 * self.rounds).div_ceil(4).min(self.rounds - 1) => {
                *self.finalists.get_or_insert([below, above])
            }
            0 => around(0.3, 0.7),
            _ => [(2 * low.min(below) + below).div_ceil(3), (2 * high.max(above) + above) / 3],
        })
    }

    /// Whether the nearest value is clearly unfair, and there is nowhere left for a fair one to be.
    fn is_hopeless(&self) -> bool {
        let samples = self.samples();
        let Some(nearest) = nearest(&samples) else { return true };
        let crossing = Crossing::of(&samples, self.values);
        let [low, high] = crossing.bounds(&samples, self.values - 1);
        !may_be_fair(nearest.estimate()) && (!crossing.is_inside || high - low <= 1)
    }

    /// While one side is ahead everywhere: the value that may be nearest to even, and one that may be nearer still. That is
    /// between it and a neighbour that has been tried, or else the next best.
    fn towards_even(&self, samples: &[Sample]) -> [usize; 2] {
        let hope = |it: &&Sample| (it.share() - 0.5).abs() - 2.0 * it.variance().sqrt();
        let mut likeliest = Vec::from_iter(samples);
        likeliest.sort_by(|a, b| hope(a).total_cmp(&hope(b)));
        let [best, next] =
            [0, 1].map(|at| likeliest.get(at).map_or(at * (self.values - 1), |it| it.value));
        let neighbours =
            [self.tried.range(..best).next_back(), self.tried.range(best + 1..).next()];
        let farther =
            neighbours.into_iter().flatten().map(|(&it, _)| it).max_by_key(|it| it.abs_diff(best));
        [best, farther.filter(|it| it.abs_diff(best) > 1).map_or(next, |it| (it + best) / 2)]
    }

    /// `None` if every battle has been drawn.
    pub fn fairest(&self) -> Option<Fairest> {
        let samples = self.samples();
        let nearest = nearest(&samples)?;
        let changes = |sign: f64| {
            let mut pairs = (0..samples.len())
                .flat_map(|later| (0..later).map(move |earlier| [earlier, later]));
            pairs.any(|pair| {
                let [a, b] = pair.map(|at| samples[at]);
                sign * (b.angle() - a.angle()) > DIFFERENT * (a.variance() + b.variance()).sqrt()
            })
        };
        let trend = match (changes(1.0), changes(-1.0)) {
            (true, true) => Trend::Unsteady,
            (false, false) if slope(&samples).abs() <= SLOPING => Trend::Unclear,
            _ => Trend::Steady,
        };
        let (lead, wins) =
            samples.iter().fold((0.0, 0.0), |(lead, wins), it| (lead + it.lead, wins + it.wins));
        let share =
            if trend == Trend::Unclear { Sample { lead, wins, ..nearest } } else { nearest }
                .estimate();
        let crossing = Crossing::of(&samples, self.values);
        let [low, high] = if crossing.is_inside {
            crossing.bounds(&samples, self.values - 1)
        } else {
            let is_a_rival = |it: &&Sample| {
                it.angle().abs() - nearest.angle().abs()
                    < 2.0 * (it.variance() + nearest.variance()).sqrt()
            };
            let rivals = || samples.iter().filter(is_a_rival).map(|it| it.value);
            [rivals().min(), rivals().max()].map(|end| end.unwrap_or(nearest.value))
        };
        Some(Fairest {
            nearest: nearest.value,
            is_fair: may_be_fair(share)
                && (trend != Trend::Unclear || share.value.max(1.0 - share.value) <= FAIR_SHARE),
            is_hopeless: self.is_hopeless(),
            share,
            between: (trend != Trend::Unsteady)
                .then(|| [low.min(nearest.value), high.max(nearest.value)]),
            trend,
        })
    }

    /// Battles that share a study say less than independent ones, by as much as the studies of any one value differ.
    fn samples(&self) -> Vec<Sample> {
        let cells = |wins: &Wins| {
            Vec::from_iter(wins.iter().map(|[a, b]| (a - b, a + b)).filter(|it| it.1 > 0.0))
        };
        let sums = |cells: &[(f64, f64)]| {
            cells.iter().fold((0.0, 0.0), |(a, b), (lead, wins)| (a + lead, b + wins))
        };
        let (mut between, mut freedom, mut all, mut studies) = (0.0, 0.0, 0.0, 0.0);
        for cells in self.tried.values().map(cells).filter(|cells| cells.len() > 1) {
            let (lead, wins) = sums(&cells);
            between += cells.iter().map(|(lead, wins)| lead * lead / wins).sum::<f64>()
                - lead * lead / wins;
            freedom += cells.len() as f64 - 1.0;
            all += wins;
            studies += cells.len() as f64;
        }
        let likeness = if freedom > 0.0 {
            ((between / freedom - 1.0) / (all / studies)).max(0.0)
        } else {
            0.0
        };
        let sample = |(&value, wins): (&usize, &Wins)| {
            let cells = cells(wins);
            let (lead, wins) = sums(&cells);
            let design_effect = 1.0 + likeness * (wins / cells.len() as f64 - 1.0);
            Sample { value, lead: lead / design_effect, wins: wins / design_effect }
        };
        self.tried.iter().map(sample).collect()
    }
}

/// Where the balance tips. Gap 0 is before the first value, and the last gap is after the last.
struct Crossing {
    /// The chance that it is in each gap or an earlier one.
    so_far: Vec<f64>,
    /// Whether it is likelier than not that it tips between two of the values.
    is_inside: bool,
    /// 1 if the first side is the favourite before it, and -1 if the second is.
    sign: f64,
}

impl Crossing {
    fn of(samples: &[Sample], values: usize) -> Self {
        let mut evidence = vec![0.0; values];
        for sample in samples {
            let chance = normal_chance(sample.lead / sample.wins.sqrt()).clamp(1e-6, 1.0 - 1e-6);
            evidence[sample.value] = libm::log(chance / (1.0 - chance)) / 2.0;
        }
        // The logarithm of the likelihood of each gap, if the first side is the favourite before it.
        let mut falling = vec![-evidence.iter().sum::<f64>()];
        evidence.iter().for_each(|it| falling.push(falling[falling.len() - 1] + 2.0 * it));
        let most = falling.iter().fold(0.0, |most, it| it.abs().max(most));
        let weights =
            |sign: f64| Vec::from_iter(falling.iter().map(|it| libm::exp(sign * it - most)));
        let [falling, rising] = [1.0, -1.0].map(weights);
        let inside = |weights: &[f64]| weights[1..values].iter().sum::<f64>();
        let outside = (falling[0] + rising[0]) * (values as f64 / 8.0).max(1.0);
        let all = (inside(&falling) + inside(&rising)).max(f64::MIN_POSITIVE);
        let mut sum = 0.0;
        let so_far = (0..values).map(|gap| {
            sum += if gap > 0 { (falling[gap] + rising[gap]) / all } else { 0.0 };
            sum
        });
        let sign = if inside(&falling) >= inside(&rising) { 1.0 } else { -1.0 };
        Self { so_far: so_far.collect(), is_inside: values > 1 && 20.0 * all > outside, sign }
    }

    /// The first gap by which it has tipped with this `chance`.
    fn gap_at(&self, chance: f64) -> usize {
        self.so_far.partition_point(|&so_far| so_far < chance)
    }

    /// The last value that clearly favours one side, and the first that clearly favours the other. If the trend is
    /// steady, some values that do so together show that the outermost of them does.
    fn bounds(&self, samples: &[Sample], last: usize) -> [usize; 2] {
        let mut bounds = [0, last];
        for (first, outermost) in samples.iter().enumerate() {
            let (mut lead, mut wins) = (0.0, 0.0);
            for sample in &samples[first..] {
                (lead, wins) = (lead + self.sign * sample.lead, wins + sample.wins);
                if lead > LOPSIDED * wins.sqrt() {
                    bounds[0] = outermost.value;
                } else if -lead > LOPSIDED * wins.sqrt() {
                    bounds[1] = bounds[1].min(sample.value);
                }
            }
        }
        [bounds[0].min(bounds[1]), bounds[0].max(bounds[1])]
    }
}

#[cfg(test)]
mod tests;

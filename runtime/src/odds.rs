//! A distribution, however it was found.

use enfilade_compiler::Program;
use enfilade_values::number::{common_multiple, to_f64};
use enfilade_values::{Fraction, Rational, Value, in_words};
use serde::{Deserialize, Serialize};

/// Each result that an expression can have, with its chance.
#[derive(Clone, Debug)]
pub struct Odds {
    /// Lowest first, with none that is impossible.
    pub outcomes: Vec<(Value, Chance)>,
    /// The chance that the rules go on for ever.
    pub endless: Option<Chance>,
    /// The chance that was left when an open-ended process was cut off.
    pub cut: Option<Chance>,
    pub method: Method,
    /// For a sample that stands in for exact odds, a sentence on what made those too large.
    pub too_large: Option<String>,
    /// The assumptions that were used, by their index.
    pub assumed: Vec<usize>,
    /// The scales that were used, such as `1in = 50yd`.
    pub scales: Vec<String>,
    /// The decisions at which there was a choice, which their scripts made.
    pub decisions: Vec<String>,
    /// `None` unless the sides chose as well as they could.
    pub best: Option<BestPlay>,
}

/// The choices that lie behind some odds under best play.
#[derive(Clone, Debug)]
pub struct BestPlay {
    /// The side that wants a high result.
    pub side: NamedSide,
    pub charts: Vec<ChoiceChart>,
}

/// A side's name, and its title for a reader.
#[derive(Clone, Debug)]
pub struct NamedSide {
    pub name: String,
    pub title: String,
}

impl NamedSide {
    pub(crate) fn of(Program { types, battle, .. }: &Program, side: usize) -> Self {
        let case = &types.enums[battle.sides].cases[side];
        Self {
            name: case.name.clone(),
            title: case.title.clone().unwrap_or_else(|| in_words(&case.name)),
        }
    }
}

/// What one side does best at one decision, wherever best play brings it there.
#[derive(Clone, Debug)]
pub struct ChoiceChart {
    pub decision: String,
    pub title: Option<String>,
    pub side: NamedSide,
    /// The names of the decision's inputs.
    pub inputs: Vec<String>,
    pub rows: Vec<ChoiceRow>,
    /// Rows past [`limits::CHOICE_ROWS`](crate::limits::CHOICE_ROWS).
    pub left_out: usize,
    /// Whether a person could also name a point, which was not tried.
    pub takes_a_point: bool,
}

/// One row of a [`ChoiceChart`].
#[derive(Clone, Debug)]
pub struct ChoiceRow {
    /// For each input, its value or a range of them.
    pub inputs: Vec<String>,
    /// The best answer. There are several if it depends on more than the inputs, and none if any will do.
    pub answers: Vec<String>,
}

/// A probability, with its exact fraction if that was asked for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chance {
    pub probability: f64,
    pub fraction: Option<Fraction>,
}

/// How some odds were found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Exact,
    Sampled { rolls: u64, seed: u64 },
}

/// The normal deviate that leaves 2.5% in each tail.
const Z_95: f64 = 1.959_963_984_540_054;

/// How far the 95% interval reaches on each side of the mean of `count` values, by Student's t.
/// `variance` is their mean squared distance from that mean.
pub fn margin_of_mean(variance: f64, count: u64) -> f64 {
    let freedom = (count - 1) as f64;
    distrs::StudentsT::ppf(0.975, freedom) * (variance / freedom).sqrt()
}

/// The deviate that leaves this chance in both tails together: Student's with some degrees of `freedom`, or else the
/// normal one.
pub fn deviate(tails: f64, freedom: Option<f64>) -> f64 {
    let below = 1.0 - tails / 2.0;
    freedom.map_or_else(
        || distrs::Normal::ppf(below, 0.0, 1.0),
        |it| distrs::StudentsT::ppf(below, it),
    )
}

/// The chance that a normal deviate is less than `deviate`.
pub fn normal_chance(deviate: f64) -> f64 {
    distrs::Normal::cdf(deviate, 0.0, 1.0)
}

/// A cut leaves next to no chance behind, but a stake that doubles at each lap makes up for that.
/// So the part that was cut off is supposed to be far larger than any amount that was seen.
pub(crate) fn is_mean_settled(amounts_and_chances: &[(f64, f64)], cut: f64) -> bool {
    let largest =
        amounts_and_chances.iter().fold(0.0, |largest, (amount, _)| amount.abs().max(largest));
    let typical: f64 =
        amounts_and_chances.iter().map(|(amount, chance)| amount.abs() * chance).sum();
    cut == 0.0 || cut * largest * 1e2 <= typical.max(1.0) * 1e-7
}

impl Odds {
    pub fn unresolved(&self) -> f64 {
        self.endless.iter().chain(&self.cut).fold(0.0, |sum, chance| sum + chance.probability)
    }

    /// The unit that the outcomes are in, if they are measures.
    pub fn unit(&self) -> Option<&str> {
        self.outcomes.iter().find_map(|(value, _)| {
            if let Value::Measure { unit, .. } = value { Some(&**unit) } else { None }
        })
    }

    fn amounts(&self) -> Option<Vec<(f64, f64)>> {
        let amounts = self
            .outcomes
            .iter()
            .map(|(value, chance)| Some((to_f64(value.amount()?), chance.probability)));
        amounts.collect::<Option<Vec<_>>>().filter(|amounts| !amounts.is_empty())
    }

    /// The mean of the rolls that end, if every outcome is a number or a measure and what was cut
    /// off could not move it.
    pub fn mean(&self) -> Option<f64> {
        if let Some(exact) = self.exact_mean() {
            return Some(to_f64(&exact));
        }
        let cut = self.cut.as_ref().map_or(0.0, |cut| cut.probability);
        let amounts = self.amounts().filter(|amounts| is_mean_settled(amounts, cut))?;
        let total: f64 = amounts.iter().map(|(_, chance)| chance).sum();
        Some(amounts.iter().map(|(amount, chance)| amount * chance).sum::<f64>() / total)
            .filter(|mean| mean.is_finite())
    }

    /// As [`Odds::mean`], if the chances are fractions and none was cut off.
    pub fn exact_mean(&self) -> Option<Rational> {
        let terms = self
            .outcomes
            .iter()
            .map(|(value, chance)| Some((value.amount()?, chance.fraction.as_ref()?)));
        let terms: Vec<_> = terms.collect::<Option<_>>().filter(|_| self.cut.is_none())?;
        // Adding fractions one by one would take a greatest common divisor at each step.
        let common = common_multiple(terms.iter().map(|(_, chance)| &chance.denominator));
        let (mut sum, mut total) = (Rational::ZERO, Rational::ZERO);
        for (amount, chance) in terms {
            let weight = Rational::from(&chance.numerator * (&common / &chance.denominator));
            sum += amount * &weight;
            total += weight;
        }
        (!total.is_zero()).then(|| sum / total)
    }

    /// The 95% interval for the mean of a sample. Rolls that were all alike have none, since they
    /// say nothing of how far a rarer result may lie.
    pub fn mean_interval(&self) -> Option<(f64, f64)> {
        let Method::Sampled { rolls, .. } = self.method else { return None };
        let mean = self.mean()?;
        let amounts = self.amounts()?;
        if amounts.iter().all(|(amount, _)| *amount == amounts[0].0) {
            return None;
        }
        let variance =
            amounts.iter().map(|(amount, chance)| (amount - mean).powi(2) * chance).sum();
        let margin = margin_of_mean(variance, rolls);
        Some((mean - margin, mean + margin))
    }

    /// The 95% interval for a chance in a sample. It is Wilson's, which stays honest near 0 and 1.
    pub fn interval(&self, chance: f64) -> Option<(f64, f64)> {
        let Method::Sampled { rolls, .. } = self.method else { return None };
        let rolls = rolls as f64;
        let z2 = Z_95 * Z_95;
        let centre = (chance + z2 / (2.0 * rolls)) / (1.0 + z2 / rolls);
        let margin = Z_95 * (chance * (1.0 - chance) / rolls + z2 / (4.0 * rolls * rolls)).sqrt()
            / (1.0 + z2 / rolls);
        Some(((centre - margin).clamp(0.0, chance), (centre + margin).clamp(chance, 1.0)))
    }

    /// For each outcome, the chance of it or a later one.
    pub fn at_least(&self) -> Vec<f64> {
        let mut sum = 0.0;
        let running = self.outcomes.iter().rev().map(|(_, chance)| {
            sum += chance.probability;
            f64::min(sum, 1.0)
        });
        let mut sums: Vec<f64> = running.collect();
        sums.reverse();
        // Rounding may have left the sum of them all a hair under one.
        sums.iter_mut().take(1).for_each(|all| *all = 1.0 - self.unresolved());
        sums
    }
}

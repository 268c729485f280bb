//! How far a figure depends on which of the searching players' studies a battle was fought by.
//!
//! Battles that share a study share its faults, so they say less than as many independent ones would.

use enfilade_runtime::odds::deviate;

use crate::player::STUDIES;

/// With so few studies the spread between them is itself rough. This is the square of t over z, for 7 degrees of freedom.
const ROUGHNESS: f64 = 1.46;

/// The values of one figure, added up for each study.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spread {
    counts: [f64; STUDIES],
    sums: [f64; STUDIES],
    squares: f64,
    /// It is taken off every value, so that large ones keep their precision.
    first: Option<f64>,
}

impl Spread {
    pub fn add(&mut self, value: f64, study: usize) {
        let value = value - *self.first.get_or_insert(value);
        self.counts[study] += 1.0;
        self.sums[study] += value;
        self.squares += value * value;
    }

    fn studies(&self) -> impl Iterator<Item = (f64, f64)> {
        self.counts.into_iter().zip(self.sums).filter(|(count, _)| *count > 0.0)
    }

    /// How many battles it takes to say as much as one independent battle: the design effect of a clustered sample.
    /// It is 1 unless the studies differ by more than luck would explain about nine times in ten.
    pub fn design_effect(&self) -> f64 {
        let (ratio, freedom) = self.ratio();
        let is_clear = freedom > 0.0 && ratio.is_finite() && ratio > 1.0 + 2.0 / freedom.sqrt();
        if is_clear { 1.0 + ROUGHNESS * (ratio - 1.0) } else { 1.0 }
    }

    /// The same for a test that must be wrong with a chance of only `tails`, which counts any difference between the
    /// studies. `None` if they are too few to tell.
    pub fn cautious_design_effect(&self, tails: f64) -> Option<f64> {
        let (ratio, freedom) = self.ratio();
        let roughness = || (deviate(tails, Some(freedom)) / deviate(tails, None)).powi(2);
        let excess = if ratio.is_finite() { (ratio - 1.0).max(0.0) } else { 0.0 };
        (freedom >= 3.0).then(|| 1.0 + roughness() * excess)
    }

    /// The mean square between the studies over that between all the battles, and its degrees of freedom.
    fn ratio(&self) -> (f64, f64) {
        let (count, sum) = (self.counts.iter().sum::<f64>(), self.sums.iter().sum::<f64>());
        let level = sum * sum / count;
        let between = self.studies().map(|(count, sum)| sum * sum / count).sum::<f64>() - level;
        let freedom = self.studies().count() as f64 - 1.0;
        ((between / freedom) / ((self.squares - level) / (count - 1.0)), freedom)
    }
}

#[cfg(test)]
mod tests {
    use enfilade_values::dice::Generator;

    use super::*;
    use crate::playtest::statistics::Count;

    /// Two studies of 4 battles, one all won and one all lost: the squares between them come to 2, and so do all the
    /// squares, which makes a ratio of 2 / (2 / 7).
    #[test]
    fn studies_that_disagree_make_battles_count_for_less() {
        let effect = |study_of: fn(usize) -> usize| {
            let mut spread = Spread::default();
            (0..8).for_each(|run| spread.add(f64::from(run < 4), study_of(run)));
            spread.design_effect()
        };
        assert!((effect(|run| run / 4) - (1.0 + ROUGHNESS * 6.0)).abs() < 1e-9);
        assert_eq!([effect(|run| run % 2), effect(|_| 0)], [1.0, 1.0]);
    }

    /// Each study's true chance is anything from 25% to 75%, so that of the scenario is 50%. Wilson's interval alone
    /// would hold that about half of the time.
    #[test]
    fn the_interval_holds_the_truth_although_the_studies_differ() {
        let mut luck = Generator::new(1, 0);
        let holds = |_: &usize| {
            let mut wins = Count::default();
            for study in 0..STUDIES {
                let chance = 25 + luck.below(51);
                (0..100).for_each(|_| wins.add(luck.below(100) < chance, study));
            }
            wins.chance().interval.is_some_and(|(low, high)| low < 0.5 && 0.5 < high)
        };
        let held = (0..1_000).filter(holds).count();
        assert!((920..=975).contains(&held), "{held}");
    }
}

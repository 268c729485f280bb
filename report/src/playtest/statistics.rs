//! Estimates with 95% intervals, from figures that are seen once and not kept.

const Z_95: f64 = 1.959_963_984_540_054;

/// The interval of a mean rests on its being near to normal, which few battles do not promise.
const FEWEST_FOR_A_MEAN: u64 = 30;

#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub value: f64,
    pub interval: Option<(f64, f64)>,
}

/// The chance of what happened `count` times in `runs`. The interval is Wilson's.
pub fn chance(count: u64, runs: u64) -> Estimate {
    let (runs, z2) = (runs as f64, Z_95 * Z_95);
    let value = count as f64 / runs;
    let centre = (value + z2 / (2.0 * runs)) / (1.0 + z2 / runs);
    let margin =
        Z_95 * (value * (1.0 - value) / runs + z2 / (4.0 * runs * runs)).sqrt() / (1.0 + z2 / runs);
    let interval = ((centre - margin).clamp(0.0, value), (centre + margin).clamp(value, 1.0));
    Estimate { value, interval: Some(interval) }
}

/// Of pairs of battles from the same seed, those in which something happened in only one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shift {
    gained: u64,
    lost: u64,
}

impl Shift {
    pub fn add(&mut self, before: bool, after: bool) {
        self.gained += u64::from(after && !before);
        self.lost += u64::from(before && !after);
    }

    /// The change in its chance. The interval is Bonett and Price's for paired proportions, which
    /// keeps some width even if no pair differed.
    pub fn estimate(self, runs: u64) -> Estimate {
        let value = (self.gained as f64 - self.lost as f64) / runs as f64;
        let padded = runs as f64 + 2.0;
        let [gained, lost] = [self.gained, self.lost].map(|count| (count as f64 + 1.0) / padded);
        let centre = gained - lost;
        let margin = Z_95 * ((gained + lost - centre * centre) / padded).sqrt();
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
    mean: f64,
    squares: f64,
}

impl Mean {
    pub fn add(&mut self, value: f64) {
        self.count += 1;
        let surprise = value - self.mean;
        self.mean += surprise / self.count as f64;
        self.squares += surprise * (value - self.mean);
    }

    pub fn estimate(self) -> Estimate {
        let interval = (self.count >= FEWEST_FOR_A_MEAN).then(|| {
            let margin = Z_95 * (self.squares / (self.count - 1) as f64 / self.count as f64).sqrt();
            (self.mean - margin, self.mean + margin)
        });
        Estimate { value: self.mean, interval }
    }
}

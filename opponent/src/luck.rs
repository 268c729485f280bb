//! The player's own random numbers, which have nothing to do with a battle's dice.

use enfilade_runtime::battle::imagined::Spot;
use enfilade_values::dice::Generator;

pub struct Luck(Generator);

impl Luck {
    pub fn new(seed: u64) -> Self {
        Self(Generator::new(seed, 0))
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.below(count.max(1))
    }

    /// From zero up to one.
    pub fn fraction(&mut self) -> f32 {
        const STEPS: usize = 1 << 24;
        self.below(STEPS) as f32 / STEPS as f32
    }

    /// `items` must not be empty.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }

    pub fn heading(&mut self) -> Spot {
        Spot::NORTH.turned(self.fraction() * std::f32::consts::TAU)
    }

    /// In thousandths of a degree.
    pub fn facing(&mut self) -> i64 {
        self.below(360) as i64 * 1_000
    }
}

//! What a side adds to the appeal of each goal: for all its troops, and for each class of them. It is how the player
//! learns that the mules must make for the exit, or that two towns are enough.

use crate::goals::CLASSES;
use crate::survey::Survey;

#[derive(Clone, Default)]
pub struct Leanings(pub Vec<f32>);

impl Leanings {
    pub fn none(survey: &Survey) -> Self {
        Self(vec![0.0; survey.sides * Self::of_a_side(survey)])
    }

    /// How many each side has.
    pub fn of_a_side(survey: &Survey) -> usize {
        (CLASSES + 1) * survey.goals.len()
    }

    #[inline]
    pub fn toward(&self, survey: &Survey, side: usize, unit: Option<usize>, goal: usize) -> f32 {
        let own = &self.0[side * Self::of_a_side(survey)..];
        let class = unit.and_then(|unit| survey.class_of(unit));
        own[goal] + class.map_or(0.0, |class| own[(class + 1) * survey.goals.len() + goal])
    }
}

//! A decision as numbers: the circumstances that it is made in, and what each option seems to do.
//!
//! Nothing here knows what an option means. An angle is read as a turn and as a bearing, and a length as a move
//! straight ahead; practice finds out which readings are any use.

mod description;
mod setting;

pub use description::{Described, Description};

use crate::ground::{KINDS, Kinds};
use crate::survey::Survey;

/// Distances to an enemy, in paces. One that falls between two counts partly as each.
const BANDS: [f32; 6] = [0.33, 0.66, 1.0, 1.5, 2.2, 3.5];

/// The features that every game has. Those from `Always` on are of the circumstances.
#[derive(Clone, Copy)]
pub enum Feature {
    Advised,
    Progress,
    ProgressWhenLate,
    AtGoal,
    AtGoalLate,
    Closing,
    LocalOdds,
    Support,
    FacesEnemy,
    FacesGoal,
    EnemyAbeam,
    Faced,
    Travel,
    Enemy,
    Odds,
    Backing,
    Range,
    EnemyAtGoal,
    EnemyWeight,
    Friend,
    FriendWeight,
    FriendEngaged,
    FriendUnderWay,
    FriendLagging,
    FriendIsKey,
    EnemyIsKey,
    TurnProgress,
    TurnFacesEnemy,
    TurnSize,
    BearingProgress,
    BearingFacesEnemy,
    Length,
    First,
    Number,
    Band = Self::Number as isize + 3,
    Terrain = Self::Band as isize + BANDS.len() as isize,
    TerrainNearEnemy = Self::Terrain as isize + KINDS as isize,
    EnemyTerrain = Self::TerrainNearEnemy as isize + KINDS as isize,
    Always = Self::EnemyTerrain as isize + KINDS as isize,
    IsAtGoal,
    IsFarOff,
    IsBehindTime,
    Lateness,
    IsLastTurn,
    IsStronger,
    HasLocalOdds,
    IsFacingEnemy,
    IsFaced,
    IsFacingGoal,
    IsEnemyAtGoal,
    /// The way to the goal: east, north, to the right and ahead. Then the same of the nearest enemy.
    Way,
    EnemyBand = Self::Way as isize + 8,
    OwnTerrain = Self::EnemyBand as isize + BANDS.len() as isize,
    NearestTerrain = Self::OwnTerrain as isize + KINDS as isize,
    /// The traits of the unit that is asked about, of its nearest enemy, of an option's unit, and the `var`s.
    Traits = Self::NearestTerrain as isize + KINDS as isize,
}

/// The weights that a player has before any practice: go for the goal, keep together, face the enemy and hit him.
pub fn instincts(survey: &Survey) -> Vec<f32> {
    use Feature::*;
    let mut weights =
        vec![0.0; Traits as usize + 3 * survey.trait_scales.len() + survey.var_scales.len()];
    for (feature, weight) in [
        (Progress, 2.5),
        (ProgressWhenLate, 2.0),
        (AtGoal, 1.0),
        (AtGoalLate, 1.5),
        (Closing, 0.3),
        (LocalOdds, 0.5),
        (FacesEnemy, 1.5),
        (FacesGoal, 0.7),
        (Enemy, 1.0),
        (Odds, 0.5),
        (Backing, 1.0),
        (Range, -0.7),
        (EnemyAtGoal, 0.7),
        (EnemyWeight, -0.3),
        (Friend, 1.5),
        (FriendUnderWay, 0.7),
        (FriendLagging, -0.7),
        (FriendIsKey, 1.0),
        (EnemyIsKey, 1.0),
        (TurnProgress, 2.5),
        (TurnFacesEnemy, 1.5),
        (TurnSize, -0.5),
        (BearingProgress, 2.0),
        (BearingFacesEnemy, 1.0),
        (Length, 0.3),
    ] {
        weights[feature as usize] = weight;
    }
    weights
}

/// Features that are not zero, each by its place.
pub type Features = Vec<(usize, f32)>;

/// Of a longer list of options, an even sample is looked at.
const MOST_OPTIONS: usize = 300;

/// The sorts of option that have no case.
const STAYS: u32 = u32::MAX;
const ACTS: u32 = u32::MAX - 1;

fn add(features: &mut Features, feature: Feature, offset: usize, value: f32) {
    if value != 0.0 {
        features.push((feature as usize + offset, value));
    }
}

fn add_band(features: &mut Features, first: Feature, paces: f32) {
    match BANDS.iter().position(|&band| paces < band) {
        Some(0) => add(features, first, 0, 1.0),
        Some(above) => {
            let share = (paces - BANDS[above - 1]) / (BANDS[above] - BANDS[above - 1]);
            add(features, first, above - 1, 1.0 - share);
            add(features, first, above, share);
        }
        None => {
            add(features, first, BANDS.len() - 1, (2.0 - paces / BANDS[BANDS.len() - 1]).max(0.0))
        }
    }
}

fn add_terrain(features: &mut Features, first: Feature, mut kinds: Kinds, value: f32) {
    while kinds != 0 {
        add(features, first, kinds.trailing_zeros() as usize, value);
        kinds &= kinds - 1;
    }
}

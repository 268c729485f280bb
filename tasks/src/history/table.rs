//! The ground of a battle, on a game's table.

use enfilade_grammar::tree::TerrainShape::{self, Area, Line, Strip};

use super::battle::{Battle, Feature};
use super::game::Game;
use super::ground::{Notes, decimal};
use super::text::{Field, Ground, lay_features};

/// A line that must be a strip is given this width, in inches.
const NARROWEST_STRIP: f64 = 0.25;

/// `yards` are those in an inch.
pub fn lay(battle: &Battle, game: &Game, yards: f64, notes: &mut Notes) -> (Field, Ground) {
    let shape = |feature: &Feature, shapes: &[TerrainShape]| {
        let takes = |shape| shapes.is_empty() || shapes.contains(&shape);
        let points = Vec::from_iter(feature.points.iter().map(|point| point.written())).join(", ");
        let strip = |width: f64| {
            format!("line {points} width {}yd", decimal((width * 10.0).round() / 10.0))
        };
        match feature {
            Feature { is_area: true, .. } if takes(Area) => Ok(format!("area {points}")),
            Feature { is_area: false, width, .. } if *width > 0.0 && takes(Strip) => {
                Ok(strip(*width))
            }
            Feature { is_area: false, .. } if takes(Line) => Ok(format!("line {points}")),
            Feature { is_area: false, .. } if takes(Strip) => Ok(strip(NARROWEST_STRIP * yards)),
            _ => Err("it has none of that shape"),
        }
    };
    let extent = format!("table {}yd by {}yd", decimal(battle.size.0), decimal(battle.size.1));
    (Field::Table { yards }, lay_features(battle, game, extent, notes, shape))
}

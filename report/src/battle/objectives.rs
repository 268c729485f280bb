//! What each side holds, at one moment of a battle.

use enfilade_grammar::join_words;
use enfilade_runtime::battle::Presence;
use serde_json::{Value as Json, json};

use super::Report;
use crate::layout::{amount, counted};

/// "holds the mill and the ford, and has 2 units off by the lane: 9 points". `None` if the battle
/// has no objectives.
pub fn standing(report: &Report, side: usize) -> Option<String> {
    let (scene, audience) = (&report.situation()?.scene, report.audience);
    scene.objectives().next()?;
    let (mut held, mut parts, mut points) = (Vec::new(), Vec::new(), 0.0);
    for (_, piece, objective) in scene.objectives() {
        let exited = audience.exited(objective);
        if objective.exit_for == Some(side) && exited > 0 {
            parts.push(format!("has {} off by {}", counted(exited, "unit"), piece.name));
            points += objective.points as f64 * exited as f64;
        } else if objective.exit_for.is_none()
            && piece.presence == Presence::InPlay
            && audience.holder(objective) == Some(side)
        {
            held.push(piece.name.clone());
            points += objective.points as f64;
        }
    }
    if !held.is_empty() {
        parts.insert(0, format!("holds {}", join_words(held, "and")));
    }
    let points = amount(points, if points == 1.0 { "point" } else { "points" });
    Some(match parts.is_empty() {
        true => "holds no objective".to_owned(),
        false => format!("{}: {points}", parts.join(", and ")),
    })
}

/// `places` are those of the pieces that are listed, which leave out the hidden ones.
pub fn json(report: &Report, places: &[usize]) -> Vec<Json> {
    let Report { history, audience, .. } = *report;
    let name = |side: Option<usize>| side.map(|side| &history.outline.sides[side].name);
    let all = report.situation().into_iter().flat_map(|situation| situation.scene.objectives());
    let each = all.map(|(unit, piece, objective)| {
        json!({
            "name": piece.name,
            "unit": places.binary_search(&unit).ok(),
            "place": objective.place,
            "points": objective.points,
            "holder": name(audience.holder(objective)),
            "exit_for": name(objective.exit_for),
            "exited": audience.exited(objective),
        })
    });
    each.collect()
}

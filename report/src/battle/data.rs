//! A battle for programs.

use enfilade_runtime::battle::{Piece, Presence};
use serde_json::{Value as Json, json};

use super::chronicle::Log;
use super::losses::Losses;
use super::{Ending, Report};
use crate::data;
use crate::odds::assumed_names;

pub fn json(report: &Report) -> String {
    let Report { chronicle, terms, .. } = report;
    let outline = &chronicle.outline;
    let winner = match chronicle.ending {
        Some(Ending::Won(side)) => Some(&outline.sides[side].name),
        _ => None,
    };
    let losses = outline.sides.iter().enumerate().filter_map(|(index, side)| {
        let Losses { strength, lost } = Losses::of_side(index, chronicle.view()?)?;
        Some((side.name.clone(), json!({ "strength": strength, "lost": lost })))
    });
    let logs = chronicle.logs.iter().filter(|log| log.is_for(report.audience));
    let pieces = chronicle.view().into_iter().flat_map(|view| &view.scene.pieces);
    data::json(&json!({
        "scenario": terms.scenario,
        "title": report.title.name,
        "seed": terms.seed,
        "settings": terms.settings.iter().cloned().collect::<Json>(),
        "players": terms.players_as_json(outline),
        "finished": chronicle.ending.is_some(),
        "winner": winner,
        "turns": chronicle.turn(),
        "strength_unit": outline.strength_unit,
        "length_unit": outline.length_unit.0,
        "losses": losses.collect::<Json>(),
        "log": logs.map(|log| line(report, log)).collect::<Json>(),
        "units": pieces.map(|piece| unit(report, piece)).collect::<Json>(),
        "assumed": assumed_names(report.assumptions, &report.assumed()),
    }))
}

fn line(report: &Report, log: &Log) -> Json {
    let moment = &log.moment;
    let mut line =
        json!({ "turn": moment.turn, "phase": moment.phase.as_deref(), "text": log.text });
    if report.explains {
        line["workings"] = log.workings(report.audience).unwrap_or_default().lines().collect();
    }
    line
}

fn unit(report: &Report, piece: &Piece) -> Json {
    let outline = &report.chronicle.outline;
    let length = |length: i64| (length as f64 / outline.length_unit.1 * 1000.0).round() / 1000.0;
    // The footprint of a piece in a hex is only its counter in a drawing.
    let footprint = piece.footprint.filter(|_| piece.hex.is_none());
    let secrets = report.audience.secrets(piece);
    let secrets = secrets.map(|(title, value)| json!({ "title": title, "value": value }));
    json!({
        "name": piece.name,
        "kind": piece.kind,
        "side": piece.side.map(|side| &outline.sides[side].name),
        "parent": piece.parent,
        "presence": match piece.presence {
            Presence::Expected(_) => "expected",
            Presence::InPlay => "in_play",
            Presence::Removed => "removed",
        },
        "hex": piece.hex.map(|(hex, _)| hex.to_string()),
        "position": footprint.map(|at| [length(at.position.x), length(at.position.y)]),
        "facing": piece.footprint.map(|at| at.facing as f64 / 1000.0),
        "strength": piece.strength,
        "status": report.audience.status(piece),
        "secrets": secrets.collect::<Json>(),
    })
}

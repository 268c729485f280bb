//! A battle for programs.

use enfilade_play::history::{Ending, Log};
use enfilade_runtime::battle::{Piece, Presence, SecretValue};
use serde_json::{Value as Json, json};

use super::losses::Losses;
use super::{Report, objectives, words};
use crate::data;
use crate::odds::assumed_names;

pub fn json(report: &Report) -> String {
    let Report { history, setup, .. } = report;
    let outline = &history.outline;
    let winner = match history.ending {
        Some(Ending::Won(side)) => Some(&outline.sides[side].name),
        _ => None,
    };
    let losses = outline.sides.iter().enumerate().filter_map(|(index, side)| {
        let Losses { strength, lost } = Losses::of_side(index, report.situation()?)?;
        Some((side.name.clone(), json!({ "strength": strength, "lost": lost })))
    });
    let logs = history.logs.iter().filter(|log| log.is_for(report.audience));
    let scene = report.situation().map(|situation| &situation.scene);
    let pieces = scene.into_iter().flat_map(|scene| &scene.pieces).enumerate();
    let (places, pieces): (Vec<usize>, Vec<&Piece>) =
        pieces.filter(|(_, piece)| piece.presence != Presence::Unseen).unzip();
    let mut battle = json!({
        "scenario": setup.scenario,
        "title": report.title.name,
        "seed": setup.seed,
        "settings": setup.settings.iter().cloned().collect::<Json>(),
        "players": words::players_as_json(setup, outline),
        "skills": words::skills_as_json(setup, outline),
        "finished": history.ending.is_some(),
        "winner": winner,
        "turns": history.turn(),
        "strength_unit": outline.strength_unit,
        "length_unit": outline.length_unit.0,
        "losses": losses.collect::<Json>(),
        "log": logs.map(|log| line(report, log)).collect::<Json>(),
        "units": pieces.iter().map(|piece| unit(report, piece, &places)).collect::<Json>(),
        "assumed": assumed_names(report.assumptions, &report.assumed()),
    });
    let objectives = objectives::json(report, &places);
    if !objectives.is_empty() {
        battle["objectives"] = objectives.into();
    }
    for (_, side) in report.briefed() {
        battle["briefings"][&side.name] = side.briefing.clone().into();
    }
    if let Some(scene) = scene.filter(|scene| !scene.secrets.is_empty()) {
        battle["secrets"] = scene.secrets.iter().map(|it| secret(report, it)).collect();
    }
    data::json(&battle)
}

fn secret(report: &Report, secret: &SecretValue) -> Json {
    let side = secret.side.map(|side| &report.history.outline.sides[side].name);
    json!({ "title": secret.title, "side": side, "value": secret.value, "size": secret.size })
}

fn line(report: &Report, log: &Log) -> Json {
    let moment = &log.moment;
    let mut line =
        json!({ "turn": moment.turn, "phase": moment.phase.as_deref(), "text": log.text });
    if report.explains {
        line["workings"] =
            words::workings(log, report.audience).unwrap_or_default().lines().collect();
    }
    line
}

/// `places` has the place in the scene of each unit that is listed.
fn unit(report: &Report, piece: &Piece, places: &[usize]) -> Json {
    let outline = &report.history.outline;
    let length = |length: i64| (length as f64 / outline.length_unit.1 * 1000.0).round() / 1000.0;
    // The footprint of a piece in a hex is only its counter in a drawing.
    let footprint = piece.footprint.filter(|_| piece.hex.is_none());
    let secrets = report.audience.secrets(piece);
    let secrets = secrets.map(|(title, value)| json!({ "title": title, "value": value }));
    let mut unit = json!({
        "name": piece.name,
        "kind": piece.kind,
        "side": piece.side.map(|side| &outline.sides[side].name),
        "parent": piece.parent.and_then(|parent| places.binary_search(&parent).ok()),
        "presence": match piece.presence {
            Presence::Expected(_) => "expected",
            Presence::InPlay => "in_play",
            Presence::InReserve => "in_reserve",
            Presence::Exited => "exited",
            Presence::Unseen => "unseen",
            Presence::Removed => "removed",
        },
        "hex": piece.hex.map(|(hex, _)| hex.to_string()),
        "position": footprint.map(|at| [length(at.position.x), length(at.position.y)]),
        "facing": piece.footprint.map(|at| at.facing as f64 / 1000.0),
        "strength": piece.strength,
        "status": report.audience.status(piece),
        "secrets": secrets.collect::<Json>(),
    });
    if piece.is_hidden {
        unit["hidden"] = true.into();
    }
    unit
}

//! The units of each side, as lists for a page.

use enfilade_play::situation::Situation;
use enfilade_runtime::battle::{Piece, Presence};
use maud::{Markup, html};

use super::Report;
use super::losses::{Losses, strength_left};
use crate::layout::amount;
use crate::map::{condition, hue, secret_line};
use crate::plain;

struct Force<'a> {
    title: &'a str,
    hue: &'static str,
    /// Each with its place in the scene.
    units: Vec<(usize, &'a Piece)>,
}

/// It leaves out the mere headings in a chain of command.
fn forces<'a>(report: &Report<'a>, situation: &'a Situation) -> impl Iterator<Item = Force<'a>> {
    let outline = &report.history.outline;
    let marks = &report.situation().unwrap_or(situation).marks;
    let is_unit = |(place, piece): &(usize, &Piece)| {
        let has_a_mark = marks.of(*place).or(situation.marks.of(*place)).is_some();
        piece.presence != Presence::Unseen && (has_a_mark || piece.strength.is_some())
    };
    let force = move |side: Option<usize>| {
        let units =
            situation.scene.pieces.iter().enumerate().filter(|(_, piece)| piece.side == side);
        let title = side.map_or("Neutral", |side| &outline.sides[side].title);
        Force { title, hue: hue(outline, side).0, units: units.filter(is_unit).collect() }
    };
    let sides = (0..outline.sides.len()).map(Some).chain([None]);
    sides.map(force).filter(|force| !force.units.is_empty())
}

/// The key to the letters on the maps.
pub fn key(report: &Report, situation: &Situation) -> Markup {
    let unit = &report.history.outline.strength_unit;
    // A reinforcement has no letter until it arrives.
    let marks = &report.situation().unwrap_or(situation).marks;
    html! {
        @for force in forces(report, situation) {
            h3 { (plain(force.title)) }
            @for (place, piece) in force.units {
                p class={ "muster " (force.hue) } {
                    b.letter { (marks.of(place).or(situation.marks.of(place)).unwrap_or_default()) } " " (plain(&piece.name))
                    span.faint {
                        @if let Some(strength) = piece.strength {
                            ", " @if unit.is_empty() { "strength " } (amount(strength, unit))
                        }
                        @if let Presence::Expected(due) = piece.presence { ", due on turn " (due) }
                        @if piece.presence == Presence::InReserve { ", in reserve" }
                    }
                }
            }
        }
    }
}

/// The `secret var`s, as far as they may be seen.
pub fn secrets(report: &Report, situation: &Situation) -> Markup {
    let outline = &report.history.outline;
    html! {
        @for line in situation.scene.secrets.iter().filter_map(|it| secret_line(it, outline)) {
            p.faint { (plain(&line)) }
        }
    }
}

pub fn table(report: &Report, situation: &Situation) -> Markup {
    let unit = &report.history.outline.strength_unit;
    let lost = |piece| Losses::of([piece]).map(|losses| losses.lost).filter(|lost| *lost > 0.0);
    let number = |number: Option<f64>| number.map(|number| amount(number, "")).unwrap_or_default();
    html! {
        table {
            @for force in forces(report, situation) {
                @let is_counted = force.units.iter().any(|(_, piece)| piece.strength.is_some());
                tbody class=(force.hue) {
                    tr {
                        th colspan="2" { (plain(force.title)) }
                        th.number { @if is_counted { @if unit.is_empty() { "left" } (unit) } }
                        th.number { @if is_counted { "lost" } }
                        th {}
                    }
                    @for (place, piece) in force.units {
                        tr.faint[piece.presence != Presence::InPlay] {
                            td.letter { (situation.marks.of(place).unwrap_or_default()) }
                            td { (plain(&piece.name)) }
                            td.number { (number(strength_left(piece))) }
                            td.number { (number(lost(piece))) }
                            td { (plain(&condition(piece, report.audience))) }
                        }
                    }
                }
            }
        }
    }
}

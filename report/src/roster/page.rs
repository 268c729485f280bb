//! A roster as HTML. The labels have pages of their own, to be cut up.

use enfilade_play::history::Audience;
use enfilade_tasks::roster::{Army, Roster, Row};
use maud::{Markup, html};

use super::words::{self, tally};
use crate::battle::briefing_heading;
use crate::layout::{amount, counted};
use crate::map::hue;
use crate::map::svg::{self, Atlas};
use crate::paper::limits::CASUALTY_BOXES;
use crate::paper::{self, Prose};
use crate::plain;
use crate::sheet::spaced;

const STYLE: &str = include_str!("roster.css");

/// A deeper chain of command is not indented further, or its names would have no room.
const DEEPEST_INDENT: usize = 8;

pub fn html(roster: &Roster) -> String {
    let situations = std::slice::from_ref(&roster.situation);
    let map = Atlas::new(situations, &roster.outline, Audience::Umpire)
        .map(|mut atlas| atlas.map(&roster.situation, None, "The deployment"));
    let description = Prose::read(roster.title.description.as_deref().unwrap_or_default());
    let body = html! {
        (svg::patterns())
        (paper::masthead(&words::kicker(roster), &roster.title.name))
        div.description {
            (description.html())
            @if let Some(clock) = words::clock(roster) { p { b { (plain(&clock)) } } }
        }
        @if let Some(side) = words::briefed(roster) {
            section.(hue(&roster.outline, roster.reader).0) {
                h2 { (plain(&briefing_heading(side))) }
                div.description { @for text in &side.briefing { p { (plain(text)) } } }
            }
        }
        (map.unwrap_or_default())
        @for one in &roster.armies { (army(roster, one)) "\n" }
        (arrivals(roster))
        (labels(roster))
    };
    paper::page(&roster.title.name, &[svg::STYLE, STYLE], body)
}

fn army(roster: &Roster, army: &Army) -> Markup {
    let total = (army.total.units > 0).then(|| amount(army.total.strength, ""));
    let has_boxes = army.rows.iter().any(|row| !row.boxes.is_empty());
    let is_placed =
        army.rows.iter().any(|row| row.position.is_some() || words::entry(roster, row).is_some());
    html! {
        section.army.(hue(&roster.outline, army.side).0) {
            h2 { (plain(&words::army_title(roster, army))) }
            table {
                thead {
                    tr {
                        th.letter {} th.unit { "Unit" } th.details {}
                        th.number { @if total.is_some() { (words::strength_heading(roster)) } }
                        th.losses { @if has_boxes { "Losses" } }
                        th.where { @if is_placed { "Place" } }
                    }
                }
                @if let Some(total) = total {
                    tr.command {
                        td.letter {} td.unit { "In all" } td.details {} td.number { (total) }
                        td.losses { span.details { (plain(&words::summary(&army.total))) } }
                        td.where {}
                    }
                }
                @for one in &army.rows { (row(roster, one)) }
            }
        }
    }
}

fn row(roster: &Roster, row: &Row) -> Markup {
    html! {
        tr.command[row.total.is_some()] style={ "--depth:" (row.depth.min(DEEPEST_INDENT)) } {
            td.letter { (roster.mark(row)) }
            td.unit { (plain(&roster.piece(row).name)) }
            td.details { (plain(&words::details(roster, row))) }
            td.number { (words::strength(roster, row)) }
            td.losses {
                @for (name, count) in &row.boxes { (boxes(name, *count)) " " }
                @if let Some(total) = &row.total {
                    span.details { (plain(&words::summary(total))) }
                }
            }
            td.where {
                (words::position(roster, row))
                @if let Some(entry) = words::entry(roster, row) {
                    @if row.position.is_some() { "; " }
                    i { (entry.replace(' ', "\u{a0}")) }
                }
            }
        }
    }
}

/// In fives, to be counted at a glance. Too many to tick become a line to write on.
fn boxes(name: &str, count: usize) -> Markup {
    html! {
        @if count > CASUALTY_BOXES {
            span.blank {}
        } @else {
            @for first in (0..count).step_by(5) {
                span.five { @for _ in first..count.min(first + 5) { span.box {} } }
            }
        }
        span.count { (plain(&tally(count, name))) }
    }
}

fn arrivals(roster: &Roster) -> Markup {
    let arrivals = roster.arrivals();
    let command = |(army, row): &(&Army, &Row)| (army.side, row.parent);
    html! {
        @if !arrivals.is_empty() {
            section.arrivals.neutral {
                h2 { "Arrivals" }
                table {
                    @for (turn, units) in arrivals {
                        tr.command { td colspan="2" { (plain(&words::when(roster, turn))) } }
                        @for party in units.chunk_by(|a, b| command(a) == command(b)) {
                            (arriving(roster, party))
                        }
                    }
                }
            }
        }
    }
}

/// The units of one command that come on together.
fn arriving(roster: &Roster, party: &[(&Army, &Row)]) -> Markup {
    let (army, first) = party[0];
    let command = if first.parent.is_some() {
        roster.command_of(first)
    } else {
        &words::army_title(roster, army)
    };
    let unit = |(_, row): &(_, &Row)| match row.position.is_none() {
        true => roster.piece(row).name.clone(),
        false => format!("{} at {}", roster.piece(row).name, words::position(roster, row)),
    };
    html! {
        tr.(hue(&roster.outline, army.side).0) {
            td.unit.named { (plain(command)) }
            td { (plain(&party.iter().map(unit).collect::<Vec<_>>().join("; "))) }
        }
    }
}

fn labels(roster: &Roster) -> Markup {
    let armies = roster.armies.iter().filter(|army| army.side.is_some());
    // Any command may have a leader's figure, whether or not the rules give him a place.
    let all: Vec<_> =
        armies.flat_map(|army| army.rows.iter().map(move |row| (army, row))).collect();
    html! {
        @if !all.is_empty() {
            section.cut-outs.neutral {
                h2 { "Labels" }
                div.labels { @for (army, row) in all { (label(roster, army, row)) } }
            }
        }
    }
}

fn label(roster: &Roster, army: &Army, row: &Row) -> Markup {
    let piece = roster.piece(row);
    // A leader and his troops often share a name, so what has no strength says what it is.
    let kind = piece.strength.is_none().then(|| spaced(&piece.kind));
    let boxes = row.boxes.iter().map(|(name, count)| tally(*count, name));
    let led = row.total.iter().filter(|total| total.units > 0).map(|it| counted(it.units, "unit"));
    let details = Some(words::details(roster, row)).filter(|it| !it.is_empty());
    let details = kind.into_iter().chain(boxes).chain(details).chain(led);
    html! {
        div.label.(hue(&roster.outline, army.side).0) {
            b { span { (roster.mark(row)) } (plain(&piece.name)) }
            div { (plain(&details.collect::<Vec<_>>().join(", "))) }
            i { (plain(roster.command_of(row))) }
        }
    }
}

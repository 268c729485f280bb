//! A battle as one page of HTML, with no scripts and nothing to fetch.

use enfilade_runtime::battle::Presence;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::chronicle::{Log, strength_left};
use super::{Audience, Ending, Report, chart};
use crate::layout::amount;
use crate::map::svg::{self, Atlas};
use crate::map::{View, condition, hue};
use crate::plain;

const STYLE: &str = include_str!("page.css");

pub fn write(report: &Report) -> String {
    let Report { title, chronicle, .. } = report;
    let mut atlas = Atlas::new(&chronicle.views, &chronicle.outline, report.audience);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy"
                    content="default-src 'none'; style-src 'unsafe-inline'";
                title { (plain(&title.name)) }
                style { (PreEscaped(svg::STYLE)) (PreEscaped(STYLE)) }
            }
            body {
                (svg::patterns())
                (header(report))
                main {
                    @for number in 0..=chronicle.turn() { (turn(report, number, &mut atlas)) "\n" }
                    @if let Some(view) = chronicle.view() {
                        section #forces {
                            h2 { "The forces " span { @if chronicle.ending.is_some() { "at the end" } @else { "as they stand" } } }
                            (forces(report, view))
                        }
                    }
                }
                (footer(report))
            }
        }
    };
    page.into_string() + "\n"
}

fn header(report: &Report) -> Markup {
    let Report { title, chronicle, .. } = report;
    let winner = match chronicle.ending {
        Some(Ending::Won(side)) => Some(side),
        _ => None,
    };
    html! {
        header {
            p.kicker { (plain(&title.rules.join(" · "))) }
            h1 { (plain(&title.name)) }
            @if let Some(opening) = title.description.as_ref().and_then(|all| all.split("\n\n").next()) {
                p.description { (plain(opening)) }
            }
            p class={ "verdict " (hue(&chronicle.outline, winner).0) } {
                (plain(&chronicle.verdict()))
                @if report.audience != Audience::Umpire && chronicle.has_secrets() {
                    " " small { "Secrets that are not yet revealed are left out." }
                }
            }
            div.summary {
                @for side in 0..chronicle.outline.sides.len() { (army(report, side)) }
                (chart::strengths(chronicle).unwrap_or_default())
            }
            nav aria-label="Turns" {
                a href="#turn-0" { "Deployment" }
                @for turn in 1..=chronicle.turn() { a href={ "#turn-" (turn) } { (turn) } }
                a href="#forces" { "Forces" }
            }
        }
    }
}

fn army(report: &Report, side: usize) -> Markup {
    let (chronicle, outline) = (report.chronicle, &report.chronicle.outline);
    let toll = chronicle.view().and_then(|view| chronicle.toll(side, view));
    html! {
        div class={ "army " (hue(outline, Some(side)).0) } {
            h3 { (plain(&outline.sides[side].title)) }
            @if let Some(army) = &outline.sides[side].army { p { (plain(army)) } }
            @if let Some(toll) = toll {
                p { "Lost " b { (amount(toll.lost, "")) } " of " (amount(toll.strength, &outline.strength_unit)) }
            }
            p.faint { "Played by " (report.terms.player_in_words(side)) }
        }
    }
}

fn turn<'a>(report: &Report<'a>, number: usize, atlas: &mut Option<Atlas<'a>>) -> Markup {
    let (chronicle, views) = (report.chronicle, &report.chronicle.views);
    let (heading, time) = chronicle.heading(number);
    let logs = &chronicle.logs[chronicle.logs.partition_point(|log| log.moment.turn < number)..];
    let logs = logs.iter().take_while(|log| log.moment.turn == number);
    let logs: Vec<&Log> = logs.filter(|log| log.is_for(report.audience)).collect();
    let so_far = &views[..views.partition_point(|view| view.turn <= number)];
    let seen = so_far.split_last().filter(|(view, _)| view.turn == number);
    html! {
        section.turn id={ "turn-" (number) } {
            h2 { (heading) @if let Some(time) = time { " " span { (time) } } }
            @if let (Some((view, earlier)), Some(atlas)) = (seen, atlas) {
                (atlas.map(view, earlier.last(), &format!("The map: {heading}")))
            }
            div.account {
                @for phase in logs.chunk_by(|a, b| a.moment == b.moment) { (phase_told(report, phase)) }
                @if number == 0 && let Some((view, _)) = seen {
                    (muster(report, view))
                } @else if logs.is_empty() {
                    p.faint { "Nothing to report." }
                }
            }
            @if number > 0 && let Some((view, _)) = seen {
                details.standing { summary { "How each unit stands" } (forces(report, view)) }
            }
        }
    }
}

fn phase_told(report: &Report, logs: &[&Log]) -> Markup {
    html! {
        @if let Some(phase) = &logs[0].moment.phase { h3 { (plain(phase)) } }
        @for log in logs {
            @if let Some(workings) = log.workings(report.audience).filter(|_| report.explains) {
                details.workings { summary { (plain(&log.text)) } pre { (workings) } }
            } @else {
                p { (plain(&log.text)) }
            }
        }
    }
}

/// The places of a side's units, leaving out mere headings in the chain of command.
fn units_of(view: &View, side: Option<usize>) -> Vec<usize> {
    let pieces = &view.scene.pieces;
    let is_unit = |place: usize| {
        let is_due = matches!(pieces[place].presence, Presence::Expected(_));
        view.marks.of(place).is_some() || pieces[place].strength.is_some() || is_due
    };
    (0..pieces.len()).filter(|&place| pieces[place].side == side && is_unit(place)).collect()
}

/// Each side that has any units, with its title, its class and their places.
fn sides<'a>(report: &Report<'a>, view: &View) -> Vec<(&'a str, &'static str, Vec<usize>)> {
    let outline = &report.chronicle.outline;
    let each = (0..outline.sides.len()).map(Some).chain([None]).map(|side| {
        let title = side.map_or("Neutral", |side| &outline.sides[side].title);
        (title, hue(outline, side).0, units_of(view, side))
    });
    each.filter(|(.., units)| !units.is_empty()).collect()
}

/// The key to the letters on the maps.
fn muster(report: &Report, view: &View) -> Markup {
    let unit = &report.chronicle.outline.strength_unit;
    let latest = report.chronicle.view().unwrap_or(view);
    html! {
        @for (title, hue, places) in sides(report, view) {
            h3 { (plain(title)) }
            @for (place, piece) in places.iter().map(|&place| (place, &view.scene.pieces[place])) {
                p class={ "muster " (hue) } {
                    b.letter { (latest.marks.of(place).unwrap_or_default()) } " " (plain(&piece.name))
                    span.faint {
                        @if let Some(strength) = piece.strength { ", " (amount(strength, unit)) }
                        @if let Presence::Expected(turn) = piece.presence { ", due on turn " (turn) }
                    }
                }
            }
        }
    }
}

fn forces(report: &Report, view: &View) -> Markup {
    let (chronicle, unit) = (report.chronicle, &report.chronicle.outline.strength_unit);
    let deployed = |place: usize| chronicle.views.first()?.scene.pieces.get(place)?.strength;
    let number = |number: Option<f64>| number.map(|number| amount(number, "")).unwrap_or_default();
    html! {
        table {
            @for (title, hue, places) in sides(report, view) {
                tbody class=(hue) {
                    tr {
                        th colspan="2" { (plain(title)) }
                        th.number { @if unit.is_empty() { "strength" } @else { (unit) } }
                        th.number { "lost" }
                        th {}
                    }
                    @for (place, piece) in places.iter().map(|&place| (place, &view.scene.pieces[place])) {
                        @let lost = deployed(place).zip(strength_left(piece)).map(|(then, now)| then - now);
                        tr.faint[piece.presence != Presence::InPlay] {
                            td.letter { (view.marks.of(place).unwrap_or_default()) }
                            td { (plain(&piece.name)) }
                            td.number { (number(strength_left(piece))) }
                            td.number { (number(lost.filter(|lost| *lost != 0.0))) }
                            td { (plain(&condition(piece, report.audience))) }
                        }
                    }
                }
            }
        }
    }
}

fn footer(report: &Report) -> Markup {
    let Report { chronicle, terms, .. } = report;
    html! {
        footer {
            @if !chronicle.assumed.is_empty() {
                details {
                    summary { "This battle rests on assumed rules" }
                    ul {
                        @for assumption in chronicle.assumed.iter().map(|&at| &report.assumptions[at]) {
                            li {
                                b { (plain(assumption.title.as_ref().unwrap_or(&assumption.name))) }
                                ": " (plain(&assumption.reason))
                            }
                        }
                    }
                }
            }
            p { "Begun with " code { (plain(&terms.command(&chronicle.outline))) } }
        }
    }
}

//! A battle as one page of HTML, with no scripts and nothing to fetch.

use maud::{Markup, html};

use super::chronicle::Log;
use super::losses::Losses;
use super::names::Names;
use super::{Audience, Ending, Report, chart, forces};
use crate::layout::amount;
use crate::map::hue;
use crate::map::svg::{self, Atlas};
use crate::plain;

const STYLE: &str = include_str!("page.css");

pub fn write(report: &Report) -> String {
    let Report { title, chronicle, .. } = report;
    let mut atlas = Atlas::new(&chronicle.views, &chronicle.outline, report.audience);
    let names = Names::of(chronicle);
    let body = html! {
        (svg::patterns())
        (header(report))
        main {
            @for number in 0..=chronicle.turn() {
                (turn(report, number, &names, &mut atlas)) "\n"
            }
            section #forces {
                h2 { "The forces" }
                @if let Some(view) = chronicle.view() { (forces::table(report, view)) }
            }
        }
        (footer(report))
    };
    crate::page::whole(&title.name, &[svg::STYLE, STYLE], body)
}

impl Report<'_> {
    /// One turn with its map, for a page that has the maps' style.
    pub fn turn_in_html(&self, number: usize) -> String {
        let (chronicle, names) = (self.chronicle, Names::of(self.chronicle));
        let mut atlas = Atlas::new(&chronicle.views, &chronicle.outline, self.audience);
        html! { (svg::patterns()) (turn(self, number, &names, &mut atlas)) }.into_string()
    }
}

fn header(report: &Report) -> Markup {
    let Report { title, chronicle, .. } = report;
    let description = title.description.as_ref().and_then(|all| all.split("\n\n").next());
    let winner = match chronicle.ending {
        Some(Ending::Won(side)) => Some(side),
        _ => None,
    };
    html! {
        header {
            p.kicker { (plain(&title.rules.join(" · "))) }
            h1 { (plain(&title.name)) }
            @if let Some(description) = description { p.description { (plain(description)) } }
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
    let losses = chronicle.view().and_then(|view| Losses::of_side(side, view));
    html! {
        div class={ "army " (hue(outline, Some(side)).0) } {
            h3 { (plain(&outline.sides[side].title)) }
            @if let Some(army) = &outline.sides[side].army { p { (plain(army)) } }
            @if let Some(Losses { strength, lost }) = losses {
                @let strength = amount(strength, &outline.strength_unit);
                p { "Lost " b { (amount(lost, "")) } " of " (strength) }
            }
            p.faint { "Played by " (report.terms.player_in_words(side)) }
        }
    }
}

fn turn<'a>(
    report: &Report<'a>,
    number: usize,
    names: &Names,
    atlas: &mut Option<Atlas<'a>>,
) -> Markup {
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
                @for phase in logs.chunk_by(|a, b| a.moment == b.moment) {
                    (phase_told(report, phase, names))
                }
                @if number == 0 && let Some((view, _)) = seen {
                    (forces::muster(report, view))
                } @else if logs.is_empty() {
                    p.faint { "Nothing to report." }
                }
            }
            @if number > 0 && let Some((view, _)) = seen {
                details.standing {
                    summary { "How each unit stands" }
                    (forces::table(report, view))
                }
            }
        }
    }
}

fn phase_told(report: &Report, logs: &[&Log], names: &Names) -> Markup {
    html! {
        @if let Some(phase) = &logs[0].moment.phase { h3 { (plain(phase)) } }
        @for log in logs {
            @if let Some(workings) = log.workings(report.audience).filter(|_| report.explains) {
                details.workings { summary { (names.coloured(&log.text)) } pre { (workings) } }
            } @else {
                p { (names.coloured(&log.text)) }
            }
        }
    }
}

fn footer(report: &Report) -> Markup {
    let Report { chronicle, terms, .. } = report;
    let assumed: Vec<_> = report.assumed().into_iter().map(|at| &report.assumptions[at]).collect();
    html! {
        footer {
            @if !assumed.is_empty() {
                details {
                    summary { "This battle rests on assumed rules" }
                    ul {
                        @for assumption in assumed {
                            li {
                                @let name = assumption.title.as_ref().unwrap_or(&assumption.name);
                                b { (plain(name)) }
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

//! A battle as one page of HTML, with no scripts and nothing to fetch.

use enfilade_grammar::Tip;
use enfilade_play::history::{Audience, Ending, Log};
use maud::{Markup, html};

use super::losses::Losses;
use super::names::Names;
use super::{Report, chart, forces, objectives, words};
use crate::layout::amount;
use crate::map::hue;
use crate::map::svg::{self, Atlas};
use crate::plain;

const STYLE: &str = include_str!("page.css");

pub fn write(report: &Report) -> String {
    let Report { title, history, .. } = report;
    let mut atlas = Atlas::new(report.situations(), &history.outline, report.audience);
    let names = Names::of(history, report.audience);
    let body = html! {
        (svg::patterns())
        (header(report))
        main {
            (report.briefings_as_html())
            @for number in 0..=history.turn() {
                (turn(report, number, &names, &mut atlas)) "\n"
            }
            section #forces {
                h2 { "The forces" }
                @if let Some(situation) = report.situation() { (forces::table(report, situation)) }
            }
        }
        (footer(report))
    };
    crate::page::whole(&title.name, &[svg::STYLE, STYLE], body)
}

fn header(report: &Report) -> Markup {
    let Report { title, history, .. } = report;
    let description = title.description.as_ref().and_then(|all| all.split("\n\n").next());
    let winner = match history.ending {
        Some(Ending::Won(side)) => Some(side),
        _ => None,
    };
    html! {
        header {
            p.kicker { (plain(&title.rules.join(" · "))) }
            h1 { (plain(&title.name)) }
            @if let Some(description) = description { p.description { (plain(description)) } }
            p class={ "verdict " (hue(&history.outline, winner).0) } {
                (plain(&words::verdict(history)))
                @if report.audience != Audience::Umpire && history.has_secrets() {
                    " " small { "Secrets that are not yet revealed are left out." }
                }
            }
            div.summary {
                @for side in 0..history.outline.sides.len() { (army(report, side)) }
                (chart::strengths(report.situations(), history).unwrap_or_default())
            }
            nav aria-label="Turns" {
                a href="#turn-0" { "Deployment" }
                @for turn in 1..=history.turn() { a href={ "#turn-" (turn) } { (turn) } }
                a href="#forces" { "Forces" }
            }
        }
    }
}

fn army(report: &Report, side: usize) -> Markup {
    let outline = &report.history.outline;
    let losses = report.situation().and_then(|situation| Losses::of_side(side, situation));
    html! {
        div class={ "army " (hue(outline, Some(side)).0) } {
            h3 { (plain(&outline.sides[side].title)) }
            @if let Some(army) = &outline.sides[side].army { p { (plain(army)) } }
            @if let Some(Losses { strength, lost }) = losses {
                @let strength = amount(strength, &outline.strength_unit);
                p { "Lost " b { (amount(lost, "")) } " of " (strength) }
            }
            @if let Some(held) = objectives::standing(report, side) { p { "It " (plain(&held)) } }
            p.faint { "Played by " (words::player(report.setup, side)) }
        }
    }
}

fn turn<'a>(
    report: &Report<'a>,
    number: usize,
    names: &Names,
    atlas: &mut Option<Atlas<'a>>,
) -> Markup {
    let history = report.history;
    let situations = report.situations();
    let (heading, time) = words::turn_heading(history, number);
    let logs = &history.logs[history.logs.partition_point(|log| log.moment.turn < number)..];
    let logs = logs.iter().take_while(|log| log.moment.turn == number);
    let logs: Vec<&Log> = logs.filter(|log| log.is_for(report.audience)).collect();
    let so_far = &situations[..situations.partition_point(|situation| situation.turn <= number)];
    let seen = so_far.split_last().filter(|(situation, _)| situation.turn == number);
    html! {
        section.turn id={ "turn-" (number) } {
            h2 { (heading) @if let Some(time) = time { " " span { (time) } } }
            @if let (Some((situation, earlier)), Some(atlas)) = (seen, atlas) {
                (atlas.map(situation, earlier.last(), &format!("The map: {heading}")))
            }
            div.account {
                @if let Some((situation, _)) = seen { (forces::secrets(report, situation)) }
                @for phase in logs.chunk_by(|a, b| a.moment == b.moment) {
                    (phase_told(report, phase, names))
                }
                @if number == 0 && let Some((situation, _)) = seen {
                    (forces::key(report, situation))
                } @else if logs.is_empty() {
                    p.faint { "Nothing to report." }
                }
            }
            @if number > 0 && let Some((situation, _)) = seen {
                details.standing {
                    summary { "How each unit stands" }
                    (forces::table(report, situation))
                }
            }
        }
    }
}

pub fn phase_told(report: &Report, logs: &[&Log], names: &Names) -> Markup {
    html! {
        @if let Some(phase) = &logs[0].moment.phase { h3 { (plain(phase)) } }
        @for log in logs {
            @if let Some(workings) = report.explains.then(|| words::workings(log, report.audience)).flatten() {
                details.workings { summary { (names.coloured(&log.text)) } pre { (workings) } }
            } @else {
                p { (names.coloured(&log.text)) }
            }
        }
    }
}

fn footer(report: &Report) -> Markup {
    let Report { history, setup, .. } = report;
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
            @if let Some(start) = (report.wording)(&Tip::Start(setup.start(&history.outline))) {
                p { "Begun with " code { (plain(&start)) } }
            }
        }
    }
}

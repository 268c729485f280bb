//! The sections of a playtest's page that tell how its battles go.

use enfilade_geometry::plane::Point;
use enfilade_grammar::{Tip, Wording, join_words};
use enfilade_play::history::Audience;
use enfilade_play::playtest::statistics::Estimate;
use enfilade_play::playtest::{Course, Heat, Playtest, Tally, TypicalBattle, Uptake};
use enfilade_play::setup::BattleSetup;
use enfilade_play::situation::Situation;
use enfilade_runtime::battle::Scene;
use maud::{Markup, html};

use super::chart::{Chart, Series};
use super::document::{Block, Table, markup};
use super::figures::{self, percent};
use super::{overview, text};
use crate::layout::{amount, figure};
use crate::map::hue;
use crate::map::svg::{Atlas, Blot};
use crate::plain;

/// An option that was offered fewer times than this says nothing by never being taken.
const FEWEST_OFFERS: u64 = 20;
/// One that is taken, or left, no more than one time in so many is as good as never or always taken.
const HARDLY_EVER: u64 = 100;

/// A blot that is fainter than this, beside the largest, is left out.
const FAINTEST: f64 = 0.01;

pub fn sections(playtest: &Playtest, wording: Wording) -> Markup {
    let is_alone = playtest.tallies.len() == 1;
    html! {
        @for (place, tally) in playtest.tallies.iter().enumerate() {
            @if let Some(course) = tally.course.as_ref().filter(|course| !course.typical.is_empty()) {
                @if !is_alone {
                    section {
                        h1 { (plain(&overview::keys(playtest, tally)[0].1)) }
                        p.verdict { (plain(&overview::verdict(tally))) }
                    }
                }
                (Page { tally, course, runs: playtest.runs, wording }.all(place))
            }
        }
    }
}

struct Page<'a> {
    tally: &'a Tally,
    course: &'a Course,
    runs: u64,
    wording: Wording,
}

/// The table halfway through a battle, and at its end, each with the turn before it.
fn moments(battle: &TypicalBattle) -> [Situation; 4] {
    let scenes = &battle.chronicle.scenes;
    let last = scenes.len() - 1;
    let situation = |at: usize, turn: usize| Situation {
        turn,
        ..Situation::deployed(Scene::clone(&scenes[at]))
    };
    let half = last.div_ceil(2);
    [
        situation(0, 0),
        situation(half, half),
        situation(half, half),
        situation(last, battle.outcome.turns),
    ]
}

impl Page<'_> {
    /// `place` is that of its scenario on the page.
    fn all(&self, place: usize) -> Markup {
        let Self { tally, course, runs, .. } = *self;
        let situations = course.typical.iter().flat_map(moments);
        let situations = Vec::from_iter(
            [Situation::deployed(course.deployment.clone())].into_iter().chain(situations),
        );
        let mut atlas = Atlas::new(&situations, &tally.subject.outline, Audience::Umpire)
            .map(|it| it.after(place));
        let unit = &tally.subject.outline.strength_unit;
        let lost = self.blots(&course.losses, |mean| {
            format!("loses {} a battle here", format!("{} {unit}", figure(mean, 2)).trim_end())
        });
        let held = self.blots(&course.holdings, |share| {
            format!("ends {} of the battles here", percent(share))
        });
        html! {
            section {
                h2 { "Where losses fall" }
                @if let Some(atlas) = atlas.as_mut().filter(|_| !lost.is_empty()) {
                    p.faint { "The area of each disc is what that side loses there. The troops are shown as they are deployed." }
                    div.heat { (atlas.blotted_map(&situations[0], None, "Where losses fall", &lost)) }
                }
                (markup(&text::losses(tally, runs).map_or_else(|| vec![Block::Paragraph("Nothing is lost.".into())], |it| vec![it])))
            }
            @if let Some(atlas) = atlas.as_mut().filter(|_| !held.is_empty()) {
                section {
                    h2 { "Who holds what at the end" }
                    p.faint { "The area of each disc is how often that side has troops there when the battle ends." }
                    div.heat { (atlas.blotted_map(&situations[0], None, "Who holds what at the end", &held)) }
                    (markup(&Vec::from_iter(self.objectives())))
                }
            }
            section { h2 { "When it is decided" } (self.decision()) }
            section { h2 { "Units that never matter" } (markup(&self.idle_units())) }
            section { h2 { "Options that are never taken, or always" } (markup(&self.options())) }
            section {
                h2 { "Typical battles" }
                @for (battle, moments) in course.typical.iter().zip(situations[1..].chunks(4)) {
                    (self.typical(battle))
                    @if let Some(atlas) = &mut atlas {
                        div.pair {
                            @for pair in moments.chunks(2) {
                                @let heading = format!("After turn {}", pair[1].turn);
                                div { p.faint { (heading) } (atlas.map(&pair[1], Some(&pair[0]), &heading)) }
                            }
                        }
                    }
                }
            }
        }
    }

    /// The largest come first, so that none hides a smaller. `meaning` words an amount for each battle.
    fn blots(&self, heat: &Heat, meaning: impl Fn(f64) -> String) -> Vec<Blot> {
        let outline = &self.tally.subject.outline;
        let all = heat.iter().flat_map(|(&(x, y), sides)| {
            sides.iter().map(move |(&side, &amount)| (Point { x, y }, side, amount))
        });
        let mut all = Vec::from_iter(all.filter(|(.., amount)| *amount > 0.0));
        all.sort_by(|a, b| b.2.total_cmp(&a.2));
        let widest = if self.course.deployment.hexes.is_some() { 0.36 } else { 0.6 };
        let most = all.first().map_or(1.0, |largest| largest.2);
        let blots = all.into_iter().filter(|(.., amount)| amount / most >= FAINTEST).map(
            |(at, side, amount)| Blot {
                at,
                radius: widest * self.course.square() as f64 * (amount / most).sqrt(),
                hue: hue(outline, Some(side)).0,
                meaning: format!(
                    "{} {}",
                    outline.sides[side].title,
                    meaning(amount / self.runs as f64)
                ),
            },
        );
        blots.collect()
    }

    fn share(&self, battles: u64) -> String {
        percent(battles as f64 / self.runs as f64)
    }

    fn objectives(&self) -> Option<Block> {
        let sides = &self.tally.subject.outline.sides;
        let holders = || (0..sides.len()).map(Some).chain([None]);
        let rows = self.course.objectives.iter().map(|(&piece, held)| {
            let shares =
                holders().map(|holder| self.share(held.get(&holder).copied().unwrap_or(0)));
            [self.course.deployment.pieces[piece].name.clone()].into_iter().chain(shares).collect()
        });
        let titles = holders().map(|side| side.map_or("nobody", |side| &sides[side].title));
        let headings = ["objective"].into_iter().chain(titles).map(str::to_owned).collect();
        (!self.course.objectives.is_empty())
            .then(|| Block::Table(Table { headings, labels: 1, rows: rows.collect() }))
    }

    fn decision(&self) -> Markup {
        let Self { tally, course, runs, .. } = *self;
        let outline = &tally.subject.outline;
        let point =
            |battles: u64| Some(Estimate { value: battles as f64 / runs as f64, interval: None });
        let leads = |(side, own): (usize, &enfilade_runtime::battle::Side)| Series {
            name: format!("{} leads", own.title),
            hue: hue(outline, Some(side)).0,
            points: course.leads_of(side).into_iter().map(point).collect(),
        };
        let mut series = Vec::from_iter(outline.sides.iter().enumerate().map(leads));
        let turns = 1..=series.first().map_or(0, |first| first.points.len());
        let foretold =
            course.foretold().into_iter().map(|value| Some(Estimate { value, interval: None }));
        series.push(Series {
            name: "the winner leads".to_owned(),
            hue: "neutral",
            points: foretold.collect(),
        });
        let [changes, _] = figures::mean_cells(course.changes_of_lead.estimate(), None);
        let chart = Chart {
            title: "The share of battles that each side leads".to_owned(),
            across: "after turn".to_owned(),
            labels: turns.map(|turn| turn.to_string()).collect(),
            series,
        };
        html! {
            p {
                (text::length(tally))
                @if let Some(turn) = course.turn_decided().filter(|&turn| turn < tally.range_of_turns().1) {
                    " It is as good as decided after turn " (turn) ": from then on, the winner leads in nine battles of ten, or more."
                } @else if course.turn_decided().is_some() { " It stays in doubt until the end." }
                " The lead changes hands " (changes) " times on average."
            }
            figure.wide { (chart.svg()) }
            p.faint {
                "A side leads if it would win were time to run out; or, if none would, if it has lost the least share of its \
                 strength. The winner's line leaves out the draws."
            }
        }
    }

    fn idle_units(&self) -> Vec<Block> {
        const TEST: &str = "loses anything, has dice rolled for it in a turn when the enemy loses anything, leaves by an exit, \
                            or ends as the nearest to an objective that its side holds";
        let sides = &self.tally.subject.outline.sides;
        let rows = self.course.idle_units(self.runs).map(|(unit, battles)| {
            let piece = &self.course.deployment.pieces[unit];
            vec![
                piece.name.clone(),
                piece.side.map(|side| sides[side].title.clone()).unwrap_or_default(),
                self.share(battles),
            ]
        });
        let rows = Vec::from_iter(rows);
        let method = Block::Note(format!(
            "A unit takes part if it {TEST}. One that does none of that may still count by where it stands."
        ));
        if rows.is_empty() {
            return vec![
                Block::Paragraph(
                    "Every unit takes part in more than one battle in twenty.".to_owned(),
                ),
                method,
            ];
        }
        let headings = ["unit", "side", "battles that it takes part in"].map(str::to_owned).into();
        vec![Block::Table(Table { headings, labels: 2, rows }), method]
    }

    fn options(&self) -> Vec<Block> {
        let decisions = &self.tally.subject.decisions;
        let title = |name: &String| {
            decisions
                .iter()
                .find(|it| it.name == *name)
                .and_then(|it| it.title.clone())
                .unwrap_or_else(|| name.replace('_', " "))
        };
        let rows = self.course.options.iter().filter_map(
            |((decision, option), &Uptake { offered, taken })| {
                let verdict = match (taken, offered - taken) {
                    _ if offered < FEWEST_OFFERS => return None,
                    (0, _) => "never",
                    (_, 0) => "always",
                    _ if taken * HARDLY_EVER <= offered => "hardly ever",
                    (_, left) if left * HARDLY_EVER <= offered => "nearly always",
                    _ => return None,
                };
                let counts = [taken, offered].map(|count| figure(count as f64, 0));
                Some(
                    [title(decision), option.replace('_', " "), verdict.to_owned()]
                        .into_iter()
                        .chain(counts)
                        .collect(),
                )
            },
        );
        let rows = Vec::from_iter(rows);
        let method = Block::Note(
            "This counts the options that are cases, or yes and no, as these players take them. With a script, it is mostly \
             the script that is measured."
                .to_owned(),
        );
        if rows.is_empty() {
            return vec![
                Block::Paragraph(
                    "No option that comes up often is always taken, or always left.".to_owned(),
                ),
                method,
            ];
        }
        let headings =
            ["decision", "option", "taken", "times", "offered"].map(str::to_owned).into();
        vec![Block::Table(Table { headings, labels: 3, rows }), method]
    }

    fn typical(&self, TypicalBattle { seed, outcome, chronicle }: &TypicalBattle) -> Markup {
        let subject = &self.tally.subject;
        let sides = &subject.outline.sides;
        let counted = sides.iter().zip(&outcome.sides).filter(|(_, (strength, _))| *strength > 0.0);
        let losses = counted.map(|(side, &(strength, lost))| {
            format!(
                "{} loses {} of {}",
                side.title,
                amount(lost, ""),
                amount(strength, &subject.outline.strength_unit)
            )
        });
        let losses = join_words(losses, "and");
        let start = BattleSetup { seed: *seed, ..subject.setup.clone() }.start(&subject.outline);
        html! {
            h3 { (plain(&outcome.winner.map_or("A draw".to_owned(), |side| format!("{} wins", sides[side].title)))) }
            p {
                "It ends on turn " (outcome.turns)
                @if let Some(winner) = outcome.winner { ", and the winner leads from turn " (chronicle.leads_from(winner)) }
                ". " @if !losses.is_empty() { (plain(&losses)) "." }
            }
            @if let Some(start) = (self.wording)(&Tip::Start(start)) { p.faint { "To read it in full: " code { (plain(&start)) } } }
        }
    }
}

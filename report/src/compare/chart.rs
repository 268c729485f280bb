//! A comparison's tables as SVG: curves over a range of amounts, and otherwise bars.

use enfilade_tasks::compare::{Cell, Comparison, Row, Table};
use indexmap::IndexMap;
use maud::{Markup, PreEscaped, html};
use unicode_width::UnicodeWidthStr;

use super::{figures, footnotes};
use crate::layout::{figure, paragraph};
use crate::limits::CHARTS;
use crate::map::svg::short;
use crate::plain;
use crate::plot::{
    LEFT, LETTER, LINE, MARKS, PLOT_HEIGHT, Plot, PlotPoint, PlotSeries, RIGHT, STYLE, WIDTH,
    between, clipped, rising_amounts, ticks,
};

/// The style has this many looks for a rule set, which differ in more than colour.
const LOOKS: usize = 8;

/// One chart of a comparison, drawn from some rows of one of its tables.
pub struct Chart<'a> {
    all: &'a Comparison,
    table: &'a Table,
    /// The value of the second varied name, if there is one.
    facet: Option<String>,
    rows: Vec<&'a Row>,
}

/// One for each value of the second key, if there are not too many.
pub fn charts<'a>(all: &'a Comparison, table: &'a Table) -> Vec<Chart<'a>> {
    let mut facets: IndexMap<Option<String>, Vec<&Row>> = IndexMap::new();
    for row in &table.rows {
        facets
            .entry(row.keys.get(1).map(|value| format!("{} = {value}", table.keys[1])))
            .or_default()
            .push(row);
    }
    let is_drawn = table.amounts().next().is_some() && table.amounts().all(f64::is_finite);
    facets
        .into_iter()
        .take(if is_drawn { CHARTS } else { 0 })
        .map(|(facet, rows)| Chart { all, table, facet, rows })
        .collect()
}

pub fn svg(all: &Comparison) -> String {
    let heading = paragraph(&all.expression, 90);
    let warning = footnotes::warning(all);
    let warning_at = LINE * (heading.len() + usize::from(warning.is_some())) as f64 + 4.0;
    let mut bottom = warning_at + 10.0;
    let each = all.tables.iter().flat_map(|table| charts(all, table)).take(CHARTS).map(|chart| {
        let top = bottom;
        bottom += chart.height();
        html! { g transform={ "translate(0 " (top) ")" } { (chart.content()) } }
    });
    let each: Vec<Markup> = each.collect();
    let notes = notes(all, &mut bottom);
    let picture = html! {
        svg.plot.alone xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (WIDTH) " " (bottom) } width=(WIDTH) role="img" {
            title { (plain(&all.expression)) }
            style { (PreEscaped(STYLE)) }
            rect.paper width=(WIDTH) height=(bottom) {}
            @for (at, line) in heading.iter().enumerate() { text.code x="12" y=(LINE * (at + 1) as f64 + 4.0) { (line) } }
            @if let Some(warning) = warning { text.caution x="12" y=(warning_at) { (warning) } }
            @for chart in each { (chart) }
            (notes)
        }
    };
    picture.into_string() + "\n"
}

/// What each rule set's figures rest on, set out from `bottom`, which moves down past it.
fn notes(all: &Comparison, bottom: &mut f64) -> Markup {
    const SMALL_LINE: f64 = 15.0;
    const SMALL_LETTERS: usize = 115;
    let mut next_line = |height: f64| {
        *bottom += height;
        *bottom - 10.0
    };
    html! {
        @for ruleset in &all.rulesets {
            @let footnotes = footnotes::of(all, ruleset);
            @if !footnotes.is_empty() {
                text.small.strong x="12" y=(next_line(LINE)) { (clipped(&ruleset.title, WIDTH - 24.0)) }
            }
            @for footnote in footnotes {
                g {
                    title { @for line in footnote.detail.lines() { (plain(line)) "\n" } }
                    @for line in paragraph(&footnote.text, SMALL_LETTERS) {
                        text.small x="24" y=(next_line(SMALL_LINE)) { (line) }
                    }
                }
            }
        }
    }
}

impl Chart<'_> {
    pub fn svg(&self) -> Markup {
        html! {
            svg.plot viewBox={ "0 0 " (WIDTH) " " (self.height()) } role="img" aria-label=(self.title()) { (self.content()) }
        }
    }

    pub fn plot(&self) -> Plot {
        let series = self.all.rulesets.iter().enumerate().map(|(at, ruleset)| {
            let point = |row: &&Row| {
                let cell = row.cells[at];
                let interval = if let Cell::Sampled(_, interval) = cell { interval } else { None };
                Some(PlotPoint {
                    value: cell.amount()?,
                    interval,
                    text: figures::shown(self.table, cell),
                })
            };
            PlotSeries {
                name: ruleset.title.clone(),
                hue: None,
                points: self.rows.iter().map(point).collect(),
            }
        });
        let labels = self.rows.iter().map(|row| row.keys.first().cloned().unwrap_or_default());
        let across = self.table.keys.first().cloned().unwrap_or_default();
        Plot::new(self.title(), across, labels.collect(), self.table.is_chance, series.collect())
    }

    fn title(&self) -> String {
        plain(
            &self
                .facet
                .iter()
                .fold(figures::heading(self.table), |title, facet| format!("{title}, for {facet}")),
        )
    }

    /// Where each rule set's entry in the key goes.
    fn key(&self) -> Vec<(f64, f64, String)> {
        let (mut x, mut y) = (LEFT, 2.2 * LINE);
        let entries = self.all.rulesets.iter().enumerate().map(|(at, ruleset)| {
            let declines = self.rows.iter().all(|row| row.cells[at].amount().is_none());
            let label = clipped(&ruleset.title, RIGHT - LEFT - 140.0)
                + if declines { " (no answer)" } else { "" };
            let width = 50.0 + LETTER * label.width() as f64;
            if x + width > WIDTH && x > LEFT {
                (x, y) = (LEFT, y + LINE);
            }
            x += width;
            (x - width, y, label)
        });
        entries.collect()
    }

    fn top(&self) -> f64 {
        self.key().last().map_or(0.0, |entry| entry.1) + LINE
    }

    fn height(&self) -> f64 {
        self.top() + PLOT_HEIGHT + 2.7 * LINE
    }

    /// The amounts along the bottom and their unit, if they rise all the way in one unit.
    fn amounts(&self) -> Option<(Vec<f64>, &str)> {
        rising_amounts(self.rows.iter().map(|row| row.keys.first().map_or("", String::as_str)))
    }

    fn content(&self) -> Markup {
        // Every chart of a table has the same scale, so that they can be read against each other.
        let amounts = self.table.amounts();
        let times = if self.table.is_chance { 100.0 } else { 1.0 };
        let (levels, places) =
            ticks(amounts.clone().fold(0.0, f64::min) * times, amounts.fold(0.0, f64::max) * times);
        let top = self.top();
        let bottom = self.top() + PLOT_HEIGHT;
        let y = |amount: f64| between(amount * times, &levels, bottom, top);
        let across = self.amounts();
        let unit = across.as_ref().map(|(_, unit)| *unit).filter(|unit| !unit.is_empty());
        let name =
            self.table.keys.first().map(|name| {
                unit.iter().fold(name.clone(), |name, unit| format!("{name}, in {unit}"))
            });
        html! {
            text.title x="12" y=(LINE) { (clipped(&self.title(), WIDTH - 60.0)) }
            @for (at, (x, y, label)) in self.key().into_iter().enumerate() {
                g class={ "look" (at % LOOKS) } {
                    @if across.is_some() {
                        path.curve d={ "M" (short(x)) " " (y - 4.0) "h26" } {}
                        path.mark d={ "M" (short(x + 13.0)) " " (y - 4.0) (MARKS[at % MARKS.len()]) } {}
                    } @else {
                        rect.mark x=(short(x + 12.0)) y=(y - 10.0) width="14" height="12" {}
                    }
                    text x=(short(x + 32.0)) y=(y) { (label) }
                }
            }
            @for &level in &levels {
                path class=(if level == 0.0 { "axis" } else { "grid" }) d={ "M" (LEFT) " " (short(y(level / times))) "H" (RIGHT) } {}
                text.faint x=(LEFT - 8.0) y=(short(y(level / times) + 4.0)) text-anchor="end" {
                    (figure(level, places)) @if self.table.is_chance { "%" }
                }
            }
            @match &across {
                Some((amounts, _)) => (self.curves(amounts, bottom, &y)),
                None => (self.bars(bottom, &y)),
            }
            @if let Some(name) = name { text x=((LEFT + RIGHT) / 2.0) y=(bottom + 2.0 * LINE) text-anchor="middle" { (plain(&name)) } }
        }
    }

    fn tip(&self, row: &Row, ruleset: usize) -> Markup {
        let place = row
            .keys
            .iter()
            .fold(self.all.rulesets[ruleset].title.clone(), |place, key| format!("{place}, {key}"));
        html! { title { (plain(&format!("{place}: {} {}", figures::shown(self.table, row.cells[ruleset]), self.table.unit))) } }
    }

    fn curves(&self, amounts: &[f64], bottom: f64, y: &dyn Fn(f64) -> f64) -> Markup {
        const MARKED_POINTS: usize = 40;
        let (stops, places) = ticks(amounts[0], amounts[amounts.len() - 1]);
        let x = |amount: f64| short(between(amount, &stops, LEFT, RIGHT));
        html! {
            @for &stop in &stops {
                path.axis d={ "M" (x(stop)) " " (bottom) "v5" } {}
                text.faint x=(x(stop)) y=(bottom + LINE) text-anchor="middle" { (figure(stop, places)) }
            }
            @for ruleset in 0..self.all.rulesets.len() {
                @let points: Vec<Option<String>> = self.rows.iter().zip(amounts).map(|(row, &at)| {
                    row.cells[ruleset].amount().map(|amount| format!("{} {}", x(at), short(y(amount))))
                }).collect();
                g class={ "look" (ruleset % LOOKS) } {
                    // A curve is broken where its rules have no answer.
                    @for run in points.split(Option::is_none).filter(|run| run.len() > 1) {
                        polyline.curve points=(run.iter().flatten().cloned().collect::<Vec<_>>().join(" ")) {}
                    }
                    @for (row, point) in self.rows.iter().zip(&points).filter(|_| points.len() <= MARKED_POINTS) {
                        @if let Some(point) = point {
                            path.mark d={ "M" (point) (MARKS[ruleset % MARKS.len()]) } { (self.tip(row, ruleset)) }
                        }
                    }
                }
            }
        }
    }

    fn bars(&self, bottom: f64, y: &dyn Fn(f64) -> f64) -> Markup {
        let group = (RIGHT - LEFT) / self.rows.len() as f64;
        let width = (group * 0.8 / self.all.rulesets.len() as f64).min(90.0);
        let labelled_every = (5.0 * LETTER / group).ceil() as usize;
        html! {
            @for (at, row) in self.rows.iter().enumerate() {
                @let middle = LEFT + group * (at as f64 + 0.5);
                @if let Some(key) = row.keys.first().filter(|_| at % labelled_every == 0) {
                    text.faint x=(short(middle)) y=(bottom + LINE) text-anchor="middle" { (clipped(key, group * labelled_every as f64)) }
                }
                @for (ruleset, &cell) in row.cells.iter().enumerate() {
                    @let left = middle + width * (ruleset as f64 - row.cells.len() as f64 / 2.0);
                    @let (end, zero, shown) = (y(cell.amount().unwrap_or(0.0)), y(0.0), figures::shown(self.table, cell));
                    @let shown = if cell.amount().is_some() { shown } else { "-".to_owned() };
                    g class={ "look" (ruleset % LOOKS) } {
                        rect.mark x=(short(left)) y=(short(end.min(zero))) width=(short(width * 0.92)) height=(short((end - zero).abs())) {
                            (self.tip(row, ruleset))
                        }
                    }
                    @if shown.len() as f64 * LETTER * 0.8 <= width {
                        text.small x=(short(left + width * 0.46)) y=(short(end.min(zero) - 4.0)) text-anchor="middle" { (shown) }
                    }
                }
            }
        }
    }
}

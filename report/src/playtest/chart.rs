//! Chances with their intervals, as SVG: curves over a range of amounts, and otherwise a row for each case.

use enfilade_play::playtest::statistics::{Count, Estimate};
use enfilade_runtime::battle::Outline;
use maud::{Markup, PreEscaped, html};
use unicode_width::UnicodeWidthStr;

use super::figures::{chance_range, percent};
use crate::layout::figure;
use crate::map::hue;
use crate::map::svg::{self, short};
use crate::plain;
use crate::plot::{
    self, LEFT, LETTER, LINE, MARKS, PLOT_HEIGHT, Plot, PlotPoint, PlotSeries, RIGHT, WIDTH,
    between, clipped, rising_amounts, ticks,
};

pub const STYLE: &str = include_str!("chart.css");

const TOP: f64 = 3.2 * LINE;
const LEVELS: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
/// The most room that the labels of rows are given, and the height that each series has in a row.
const LABELS: f64 = 300.0;
const STRAND: f64 = 11.0;
const MARKED_POINTS: usize = 60;

/// One side's chances, or those of a draw.
pub struct Series {
    pub name: String,
    pub hue: &'static str,
    /// One for each label.
    pub points: Vec<Option<Estimate>>,
}

/// Some series of chances, against what `labels` are values of.
pub struct Chart {
    pub title: String,
    pub across: String,
    pub labels: Vec<String>,
    pub series: Vec<Series>,
}

impl Series {
    /// One for each side, and one for draws if there were any. `rows` have each side's wins and then the draws.
    pub fn of_results(outline: &Outline, rows: &[Vec<Count>]) -> Vec<Self> {
        let draws = outline.sides.len();
        let has_draws = rows.iter().any(|row| row.get(draws).is_some_and(|it| it.times > 0));
        let series = (0..draws + usize::from(has_draws)).map(|at| Self {
            name: outline.sides.get(at).map_or("a draw".to_owned(), |side| side.title.clone()),
            hue: hue(outline, (at < draws).then_some(at)).0,
            points: rows.iter().map(|row| row.get(at).map(Count::chance)).collect(),
        });
        series.collect()
    }
}

impl Chart {
    pub fn plot(&self) -> Plot {
        let point = |&Estimate { value, interval }: &Estimate| PlotPoint {
            value,
            interval,
            text: percent(value),
        };
        let series = self.series.iter().map(|series| PlotSeries {
            name: series.name.clone(),
            hue: Some(series.hue),
            points: series.points.iter().map(|it| it.as_ref().map(point)).collect(),
        });
        Plot::new(
            self.title.clone(),
            self.across.clone(),
            self.labels.clone(),
            true,
            series.collect(),
        )
    }

    pub fn svg(&self) -> Markup {
        let (content, height) = self.content();
        html! { svg.plot viewBox={ "0 0 " (WIDTH) " " (height) } role="img" aria-label=(plain(&self.title)) { (content) } }
    }

    /// As a file of its own.
    pub fn alone(&self) -> String {
        let (content, height) = self.content();
        let picture = html! {
            svg.plot.alone xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (WIDTH) " " (height) } width=(WIDTH) role="img" {
                title { (plain(&self.title)) }
                style { @for style in [svg::STYLE, plot::STYLE, STYLE] { (PreEscaped(style)) } }
                rect.paper width=(WIDTH) height=(height) {}
                (content)
            }
        };
        picture.into_string() + "\n"
    }

    /// With its height.
    fn content(&self) -> (Markup, f64) {
        let (plot, height) = match rising_amounts(self.labels.iter().map(String::as_str)) {
            Some((amounts, unit)) => self.curves(&amounts, unit),
            None => self.rows(),
        };
        let room = (RIGHT - 12.0) / self.series.len().max(1) as f64;
        let mut left = 12.0;
        let key = self.series.iter().enumerate().map(|(at, series)| {
            let name = clipped(&series.name, room - 30.0);
            let x = left;
            left += 40.0 + LETTER * name.width() as f64;
            html! {
                g class={ "series " (series.hue) } {
                    path.mark d={ "M" (short(x + 6.0)) " " (2.2 * LINE - 4.0) (MARKS[at % MARKS.len()]) } {}
                    text x=(short(x + 16.0)) y=(2.2 * LINE) { (name) }
                }
            }
        });
        let key = Vec::from_iter(key);
        (
            html! { text.title x="12" y=(LINE) { (clipped(&self.title, WIDTH - 60.0)) } @for entry in key { (entry) } (plot) },
            height,
        )
    }

    /// A point with its interval. `place` says where a chance lies.
    fn point(
        &self,
        (at, row): (usize, usize),
        estimate: Estimate,
        place: impl Fn(f64) -> String,
    ) -> Markup {
        let meaning = format!(
            "{}, {}: {} {}",
            self.series[at].name,
            self.labels[row],
            percent(estimate.value),
            chance_range(estimate)
        );
        html! {
            @if let Some((low, high)) = estimate.interval {
                path.reach d={ "M" (place(low.max(0.0))) "L" (place(high.min(1.0))) } {}
            }
            path.mark d={ "M" (place(estimate.value)) (MARKS[at % MARKS.len()]) } { title { (plain(meaning.trim())) } }
        }
    }

    fn curves(&self, amounts: &[f64], unit: &str) -> (Markup, f64) {
        let bottom = TOP + PLOT_HEIGHT;
        let (stops, places) = ticks(amounts[0], amounts[amounts.len() - 1]);
        let x = |amount: f64| short(between(amount, &stops, LEFT, RIGHT));
        let y = |chance: f64| short(between(chance, &LEVELS, bottom, TOP));
        let across = if unit.is_empty() {
            self.across.clone()
        } else {
            format!("{}, in {unit}", self.across)
        };
        let are_whole = amounts.iter().all(|amount| amount.fract() == 0.0);
        let plot = html! {
            @for level in LEVELS {
                path class=(grid_line(level)) d={ "M" (LEFT) " " (y(level)) "H" (RIGHT) } {}
                text.faint x=(LEFT - 8.0) y=(y(level)) dy="4" text-anchor="end" { (percent_level(level)) }
            }
            @for &stop in stops.iter().filter(|stop| !are_whole || stop.fract() == 0.0) {
                path.axis d={ "M" (x(stop)) " " (bottom) "v5" } {}
                text.faint x=(x(stop)) y=(bottom + LINE) text-anchor="middle" { (figure(stop, places)) }
            }
            @for (at, series) in self.series.iter().enumerate() {
                @let points = || series.points.iter().enumerate().filter_map(|(row, point)| Some((row, (*point)?)));
                g class={ "series " (series.hue) } {
                    polyline.curve points=(points().map(|(row, it)| format!("{},{} ", x(amounts[row]), y(it.value))).collect::<String>()) {}
                    @for (row, point) in points().filter(|(_, it)| it.interval.is_some() || amounts.len() <= MARKED_POINTS) {
                        (self.point((at, row), point, |chance| format!("{} {}", x(amounts[row]), y(chance))))
                    }
                }
            }
            text x=((LEFT + RIGHT) / 2.0) y=(bottom + 2.0 * LINE) text-anchor="middle" { (plain(&across)) }
        };
        (plot, bottom + 2.7 * LINE)
    }

    fn rows(&self) -> (Markup, f64) {
        let widest = self.labels.iter().map(|label| plain(label).width()).max().unwrap_or(0);
        let left = (widest as f64 * LETTER).min(LABELS) + 30.0;
        let height = STRAND * (self.series.len() + 1) as f64;
        let bottom = TOP + height * self.labels.len() as f64;
        let x = |chance: f64| short(between(chance, &LEVELS, left, RIGHT));
        let plot = html! {
            @for level in LEVELS {
                path class=(grid_line(level)) d={ "M" (x(level)) " " (TOP) "V" (bottom) } {}
                text.faint x=(x(level)) y=(bottom + LINE) text-anchor="middle" { (percent_level(level)) }
            }
            @for (row, label) in self.labels.iter().enumerate() {
                @let top = TOP + height * row as f64;
                path.grid d={ "M12 " (top + height) "H" (RIGHT) } {}
                text x="12" y=(top + height / 2.0 + 4.0) { (clipped(label, LABELS)) }
                @for (at, series) in self.series.iter().enumerate() {
                    @if let Some(point) = series.points[row] {
                        g class={ "series " (series.hue) } {
                            (self.point((at, row), point, |chance| format!("{} {}", x(chance), top + STRAND * (at + 1) as f64)))
                        }
                    }
                }
            }
        };
        (plot, bottom + 1.7 * LINE)
    }
}

fn grid_line(level: f64) -> &'static str {
    if level == 0.0 {
        "axis"
    } else if level == 0.5 {
        "even"
    } else {
        "grid"
    }
}

fn percent_level(level: f64) -> String {
    format!("{}%", level * 100.0)
}

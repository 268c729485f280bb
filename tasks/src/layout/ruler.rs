//! Points and angles as a scenario would write them.

use enfilade_compiler::Rules;
use enfilade_compiler::scenario_spans::{ExtentSpans, ScenarioSpans};
use enfilade_geometry::hex::{Grid, Hex};
use enfilade_geometry::plane::Point;
use enfilade_play::situation::counters;
use enfilade_runtime::battle::Deployment;

/// The unit that a map is written in, which may be one of ground, and how finely a hand can place things on it.
pub struct Ruler {
    pub unit: String,
    /// Its size on the table, in micrometres.
    pub size: f64,
    /// In that unit.
    step: f64,
}

impl Ruler {
    pub(super) fn of(rules: &Rules, spans: &ScenarioSpans, deployed: &Deployment) -> Self {
        const STEPS_ACROSS: f64 = 150.0;
        let across = deployed.scene.table.map(|corner| corner.x as f64);
        let written = || {
            let ExtentSpans::Table { width, .. } = spans.extent? else { return None };
            let text = rules.files.slice(width.span);
            let (amount, unit) = text.split_at(text.find(char::is_alphabetic)?);
            let amount = amount.trim().parse::<f64>().ok().filter(|_| !width.is_computed)?;
            Some((unit.to_owned(), across? / amount)).filter(|(_, size)| size.is_normal())
        };
        let (unit, size) = written().unwrap_or_else(|| deployed.outline.length_unit.clone());
        let rough = (across.unwrap_or(0.0) / size / STEPS_ACROSS).max(1e-3);
        let power = libm::pow(10.0, libm::log10(rough).floor());
        let step = [5.0, 2.5].map(|times| times * power).into_iter().find(|&it| it <= rough);
        Self { unit, size, step: step.unwrap_or(power) }
    }

    /// The nearest round length, in micrometres.
    pub(super) fn snapped(&self, length: i64) -> i64 {
        let step = self.step * self.size;
        ((length as f64 / step).round() * step).round() as i64
    }

    pub(super) fn snapped_point(&self, Point { x, y }: Point) -> Point {
        Point { x: self.snapped(x), y: self.snapped(y) }
    }

    /// So many of its unit.
    pub(super) fn amount(&self, amount: f64) -> String {
        let gap = if self.unit.len() > 2 { " " } else { "" };
        let places = (2.0 - libm::log10(self.step).ceil()).clamp(0.0, 6.0) as usize;
        format!("{}{gap}{}", decimal(amount, places), self.unit)
    }

    pub(super) fn point(&self, Point { x, y }: Point) -> String {
        let [x, y] = [x, y].map(|length| self.amount(length as f64 / self.size));
        format!("({x}, {y})")
    }
}

fn decimal(number: f64, places: usize) -> String {
    let power = libm::pow(10.0, places as f64);
    ((number * power).round() / power + 0.0).to_string()
}

pub fn facing(degrees: f64) -> String {
    const POINTS: [&str; 8] =
        ["north", "north_east", "east", "south_east", "south", "south_west", "west", "north_west"];
    let degrees = (degrees * 10.0).round().rem_euclid(3600.0) / 10.0;
    let point = POINTS.get((degrees / 45.0) as usize).filter(|_| degrees % 45.0 == 0.0);
    point.map_or_else(|| format!("{}deg", decimal(degrees, 1)), |&point| point.to_owned())
}

pub fn hex_at(grid: Grid, at: Point) -> Hex {
    counters::hex_at(grid, [at.x as f64, at.y as f64])
}

pub fn middle(grid: Grid, hex: Hex) -> Point {
    let [x, y] = counters::middle(grid, hex).map(|length| length as i64);
    Point { x, y }
}

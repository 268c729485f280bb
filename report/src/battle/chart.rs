//! Each side's strength, turn by turn, as SVG.

use enfilade_play::history::History;
use enfilade_play::situation::Situation;
use maud::{Markup, html};

use super::losses::Losses;
use crate::layout::amount;
use crate::map::hue;
use crate::map::svg::short;

const LEFT: f64 = 46.0;
const TOP: f64 = 10.0;
const WIDTH: f64 = 340.0;
const HEIGHT: f64 = 110.0;

/// `None` if there is nothing to chart.
pub fn strengths(situations: &[Situation], history: &History) -> Option<Markup> {
    let course = |side| -> Option<Vec<(usize, f64)>> {
        let left = |situation| {
            Losses::of_side(side, situation).map(|losses| losses.strength - losses.lost)
        };
        situations.iter().map(|situation| Some((situation.turn, left(situation)?))).collect()
    };
    let sides = 0..history.outline.sides.len();
    let courses: Vec<_> = sides.filter_map(|side| Some((side, course(side)?))).collect();
    let strengths = courses.iter().flat_map(|(_, course)| course).map(|(_, strength)| *strength);
    let most = strengths.reduce(f64::max).filter(|most| *most > 0.0)?;
    let last = Some(situations.last()?.turn).filter(|last| *last > 0)?;
    let point = |&(turn, strength): &(usize, f64)| {
        let x = LEFT + WIDTH * turn as f64 / last as f64;
        format!("{},{} ", short(x), short(TOP + HEIGHT * (1.0 - strength / most)))
    };
    Some(html! {
        svg.chart viewBox="0 0 392 142" role="img" aria-label="Each side's strength, turn by turn" {
            @for (share, y) in [(1.0, TOP), (0.5, TOP + HEIGHT / 2.0), (0.0, TOP + HEIGHT)] {
                path.rule d={ "M" (LEFT) " " (y) "h" (WIDTH) } {}
                text x=(LEFT - 6.0) y=(y + 4.0) text-anchor="end" { (amount(most * share, "")) }
            }
            text x=(LEFT) y="138" { "deployment" }
            text x=(LEFT + WIDTH) y="138" text-anchor="end" { "turn " (last) }
            @for (side, course) in &courses {
                polyline class=(hue(&history.outline, Some(*side)).0)
                    points=(course.iter().map(point).collect::<String>()) {}
            }
        }
    })
}

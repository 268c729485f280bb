//! The options of the decision that is waiting: where each leads, and what may come of it. Nothing here makes a move.

use enfilade_geometry::plane::Point;
use enfilade_play::session::Wait;
use enfilade_report::battle::prompt;
use enfilade_report::map::svg::canvas::Canvas;
use enfilade_runtime::battle::{DecisionOption, WrongAnswer};
use enfilade_tasks::work::Diagnostics;

use super::messages::{ChoiceOption, Reach};
use super::{with_battle, wrong_answer};

pub fn shown(
    DecisionOption { label, value }: &DecisionOption,
    canvas: Option<Canvas>,
) -> ChoiceOption {
    let on_hex = |hex| canvas?.place_of_hex(hex);
    let block = canvas.zip(value.end_of_move()).map(|(canvas, end)| canvas.block(end));
    let point = canvas.zip(value.point()).map(|(canvas, at)| canvas.place(at));
    ChoiceOption {
        text: label.clone(),
        unit: value.unit(),
        at: block.map(|it| it.middle).or(value.last_hex().and_then(on_hex)).or(point),
        block,
        path: value.route().into_iter().flatten().filter_map(on_hex).collect(),
    }
}

/// The option that the rules would make of a point of the map.
pub fn probe(at: [f64; 2]) -> Result<ChoiceOption, Diagnostics> {
    with_battle(|battle| {
        let canvas = battle.canvas();
        let found = battle.session.options_at(canvas.map(|it| it.point(at)).as_slice()).pop();
        Ok(shown(&found.unwrap_or(Err(WrongAnswer::OnlyListed)).map_err(wrong_answer)?, canvas))
    })
}

/// The odds of the option at a place in the list, in words, if it is aimed at an enemy.
pub fn outlook(place: usize) -> Result<Option<String>, Diagnostics> {
    with_battle(|battle| {
        let outlook = battle.session.outlook(place);
        Ok(outlook.and_then(|it| prompt::outlook(&battle.session.history.outline, &it)))
    })
}

/// Tries points all round the unit that is to move, to somewhat beyond the farthest of its listed moves.
pub fn reach() -> Result<Reach, Diagnostics> {
    const STEPS_OUT: i64 = 11;
    with_battle(|battle| {
        let (Ok(Wait::Decision(decision)), Some(canvas)) = (&battle.wait, battle.canvas()) else {
            return Ok(Reach::default());
        };
        let subject =
            prompt::subject(&battle.session.history, decision).and_then(|it| it.footprint);
        let Some(start) = subject.map(|it| it.position) else { return Ok(Reach::default()) };
        let end = |it: &DecisionOption| {
            it.value.end_of_move().map(|end| end.position).or(it.value.point())
        };
        let gap = |a: Point, b: Point| (a.x - b.x).abs().max((a.y - b.y).abs());
        let farthest = decision.options.iter().filter_map(end).map(|at| gap(at, start)).max();
        let Some(step) = farthest.map(|it| it * 3 / 2 / STEPS_OUT).filter(|&step| step > 0) else {
            return Ok(Reach::default());
        };
        let steps = || -STEPS_OUT..=STEPS_OUT;
        let points = steps().flat_map(|x| {
            steps().map(move |y| Point { x: start.x + x * step, y: start.y + y * step })
        });
        let points = Vec::from_iter(points);
        let tried = battle.session.options_at(&points).into_iter().zip(&points);
        // The rules may take a point that is out of reach, and go only part of the way.
        let reached = tried.filter(|(option, at)| {
            option.as_ref().ok().and_then(end).is_some_and(|it| 2 * gap(it, **at) <= step)
        });
        Ok(Reach {
            side: canvas.across(step as f64),
            squares: reached.map(|(_, &at)| canvas.place(at)).collect(),
        })
    })
}

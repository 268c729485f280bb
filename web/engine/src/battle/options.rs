//! The options of the decision that is waiting: where each leads, and what may come of it. Nothing here makes a move.

use enfilade_geometry::plane::{Footprint, Point};
use enfilade_play::session::{Session, Wait};
use enfilade_report::battle::prompt;
use enfilade_report::map::svg::canvas::Canvas;
use enfilade_runtime::battle::{Decision, DecisionOption, WrongAnswer};
use enfilade_tasks::work::Diagnostics;

use super::messages::{ChoiceOption, Reach};
use super::{with_battle, wrong_answer};

/// With more options than this, none is tried to see where it leads.
const MOST_TRIED: usize = 60;

/// Where each option leaves the unit on a table. One that does not say is tried out, if the decision looks like a move.
fn ends(session: &Session, Decision { options, offer, .. }: &Decision) -> Vec<Option<Footprint>> {
    let is_plain = |DecisionOption { value, .. }: &DecisionOption| {
        value.end_of_move().is_some()
            || value.point().is_some()
            || value.last_hex().is_some()
            || value.unit().is_some()
    };
    let may_move = offer.takes_a_point || !options.iter().any(is_plain);
    let are_tried = may_move && offer.most == 1 && options.len() <= MOST_TRIED;
    let end = |(place, it): (usize, &DecisionOption)| match are_tried && !is_plain(it) {
        true => session.destination(place),
        false => it.value.end_of_move(),
    };
    options.iter().enumerate().map(end).collect()
}

pub fn all_shown(
    session: &Session,
    decision: &Decision,
    canvas: Option<Canvas>,
) -> Vec<ChoiceOption> {
    let each = decision.options.iter().zip(ends(session, decision)).enumerate();
    each.map(|(place, (option, end))| ChoiceOption {
        unit: decision.unit_of(place),
        ..shown(option, end, canvas)
    })
    .collect()
}

fn shown(
    DecisionOption { label, value }: &DecisionOption,
    end: Option<Footprint>,
    canvas: Option<Canvas>,
) -> ChoiceOption {
    let on_hex = |hex| canvas?.place_of_hex(hex);
    let block = canvas.zip(end).map(|(canvas, end)| canvas.block(end));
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
        let point = canvas.map(|it| it.point(at));
        let found = battle.session.options_at(point.as_slice()).pop();
        let option = found.unwrap_or(Err(WrongAnswer::OnlyListed)).map_err(wrong_answer)?;
        let end = option.value.end_of_move().or_else(|| battle.session.destination_at(point?));
        Ok(shown(&option, end, canvas))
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
        let listed = ends(&battle.session, decision).into_iter().flatten().map(|it| it.position);
        let listed = listed.chain(decision.options.iter().filter_map(end));
        let farthest = listed.map(|at| gap(at, start)).max().unwrap_or(0);
        let step = farthest * 3 / 2 / STEPS_OUT;
        if step == 0 {
            return Ok(Reach::default());
        }
        let steps = || -STEPS_OUT..=STEPS_OUT;
        let points = steps().flat_map(|x| {
            steps().map(move |y| Point { x: start.x + x * step, y: start.y + y * step })
        });
        let points = Vec::from_iter(points);
        let tried = battle.session.options_at(&points).into_iter().zip(&points);
        // The rules may take a point that is out of reach, and go only part of the way.
        let reached = tried.filter(|(option, at)| match option.as_ref().map(end) {
            Ok(Some(end)) => 2 * gap(end, **at) <= step,
            Ok(None) => gap(start, **at) <= farthest + step,
            Err(_) => false,
        });
        Ok(Reach {
            side: canvas.across(step as f64),
            squares: reached.map(|(_, &at)| canvas.place(at)).collect(),
        })
    })
}

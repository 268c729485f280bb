//! The built-in player's best few answers, with its reasons.

use enfilade_geometry::plane::INCH;
use enfilade_play::player::{Approach, Forecast, Prospect};
use enfilade_runtime::battle::{Decision, Outline};

use super::chosen;
use crate::layout::{figure, wrapped};
use crate::plain;

/// For a terminal that is so many `columns` wide.
pub fn hint(
    outline: &Outline,
    decision: &Decision,
    prospects: &[Prospect],
    columns: usize,
) -> String {
    let each = prospects.iter().enumerate().map(|(rank, prospect)| {
        let lead = if rank == 0 { "The built-in player would take" } else { "Or:" };
        let reason = reason(outline, prospect);
        let words = Vec::from_iter(reason.split_whitespace().map(str::to_owned));
        let lines = wrapped(&words, " ", columns.saturating_sub(3).max(20));
        let lines: String = lines.iter().map(|line| format!("  {line}\n")).collect();
        format!("{lead} {}.\n{lines}", chosen(decision, &prospect.places))
    });
    each.collect()
}

/// What is expected of an answer, in a sentence or two.
pub fn reason(outline: &Outline, prospect: &Prospect) -> String {
    let advised = if prospect.is_advised { "The script advises it. " } else { "" };
    let Some(forecast) = &prospect.forecast else {
        return format!("{advised}It cannot see what would follow, so it goes by habit.");
    };
    let mut parts = Vec::from_iter(losses(outline, forecast));
    parts.extend(ground(outline, forecast));
    let times = |share: f32| match (share * 10.0).round() as u8 {
        0 => "hardly ever".to_owned(),
        10 => "nearly always".to_owned(),
        1 => "1 time in 10".to_owned(),
        count => format!("{count} times in 10"),
    };
    parts.extend(
        forecast.holdings.iter().map(|(goal, share)| format!("you hold {goal} {}", times(*share))),
    );
    let results = [("won", forecast.wins), ("lost", forecast.defeats)];
    let results = results.into_iter().filter(|(_, share)| *share >= 0.05);
    parts.extend(results.map(|(how, share)| format!("the battle is {how} {}", times(share))));
    if parts.is_empty() {
        parts.push("no losses, and no ground won or lost".to_owned());
    }
    plain(&format!("{advised}By the end of turn {}: {}.", forecast.turn, parts.join("; ")))
}

fn losses(
    outline: &Outline,
    Forecast { own_losses, enemy_losses, .. }: &Forecast,
) -> Option<String> {
    let places = usize::from(own_losses.max(*enemy_losses) < 20.0);
    let [own, enemy] = [own_losses, enemy_losses].map(|&lost| figure(lost.into(), places));
    let own = [&*own, &outline.strength_unit].join(" ");
    (own_losses.max(*enemy_losses) >= 0.05)
        .then(|| format!("your side loses about {}, and the enemy {enemy}", own.trim_end()))
}

fn ground(outline: &Outline, forecast: &Forecast) -> Option<String> {
    let Approach { name, place, gained } = forecast.approach.as_ref()?;
    let (unit, micrometres) = &outline.length_unit;
    let [east, north] = [place.x, place.y].map(|it| figure(it as f64 / micrometres, 0) + unit);
    let goal = if name.is_empty() { &format!("its goal at ({east}, {north})") } else { name };
    let far = match f64::from(gained.abs()) {
        hexes if forecast.is_in_hexes && hexes.round() == 1.0 => "1 hex".to_owned(),
        hexes if forecast.is_in_hexes => format!("{} hexes", figure(hexes, 0)),
        inches => format!("{}{unit}", figure(inches * INCH as f64 / micrometres, 0)),
    };
    Some(match *gained {
        ..=-0.5 => format!("this unit is {far} further from {goal}"),
        0.5.. => format!("this unit is {far} nearer to {goal}"),
        _ => format!("this unit is no nearer to {goal}"),
    })
}

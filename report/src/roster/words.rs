//! The words and figures that every form of a roster shares.

use enfilade_grammar::join_words;
use enfilade_runtime::battle::{Presence, Side};
use enfilade_tasks::roster::{Army, Detail, Position, Roster, Row, Total};

use crate::layout::{amount, counted, figure};

pub fn army_title(roster: &Roster, army: &Army) -> String {
    army.side.map_or("Neutral".to_owned(), |side| match &roster.outline.sides[side] {
        Side { title, army: Some(army), .. } => format!("{title}: {army}"),
        side => side.title.clone(),
    })
}

/// A unit's weapon, its quality, and the like.
pub fn details(roster: &Roster, row: &Row) -> String {
    let piece = roster.piece(row);
    let strength = piece.strength.map(|strength| amount(strength, &roster.outline.strength_unit));
    let words = |field: &Detail| {
        let name = field.name.replace('_', " ");
        match (field.value.as_str(), field.men) {
            ("no" | "none" | "[]" | "0" | "", _) | (_, Some(0.0)) => None,
            ("yes", _) => Some(name),
            (_, Some(men)) => Some(amount(men, "men")).filter(|it| Some(it) != strength.as_ref()),
            (value, _) if piece.side.is_some() && value.starts_with(char::is_alphabetic) => {
                Some(value.to_owned())
            }
            (value, _) => Some(format!("{name} {}", value.trim_matches(['[', ']']))),
        }
    };
    let Some(objective) = &piece.objective else {
        return row.details.iter().filter_map(words).collect::<Vec<_>>().join(", ");
    };
    // Its status gives these, whether or not the order of battle does.
    let is_said =
        |field: &&Detail| ["points", "holder", "exit_for", "place"].contains(&&*field.name);
    let others = row.details.iter().filter(|field| !is_said(field)).filter_map(words);
    let ground = objective.place.iter().filter(|place| **place != piece.name);
    let all = [piece.status.clone()].into_iter().chain(ground.map(|it| format!("covers {it}")));
    all.chain(others).filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
}

/// "turn 3" or "in reserve", for a unit that does not begin in play.
pub fn entry(roster: &Roster, row: &Row) -> Option<String> {
    let is_reserve = roster.piece(row).presence == Presence::InReserve;
    row.due.map(|turn| format!("turn {turn}")).or(is_reserve.then(|| "in reserve".to_owned()))
}

/// The side that the roster is for, if that has a briefing.
pub fn briefed(roster: &Roster) -> Option<&Side> {
    Some(&roster.outline.sides[roster.reader?]).filter(|side| !side.briefing.is_empty())
}

/// Where a unit stands or comes on. Empty if it has no place.
pub fn position(roster: &Roster, row: &Row) -> String {
    let (unit, size) = &roster.outline.length_unit;
    let length = |grains: i64| format!("{}{unit}", figure(grains as f64 / size, 2));
    match row.position {
        Some(Position::Hex(hex)) => hex.to_string(),
        Some(Position::Point(point)) => format!("{}, {}", length(point.x), length(point.y)),
        None => String::new(),
    }
}

/// A unit's own strength, or for a command that of all under it.
pub fn strength(roster: &Roster, row: &Row) -> String {
    let total = row.total.as_ref().filter(|total| total.units > 0).map(|total| total.strength);
    total.or(roster.piece(row).strength).map(|it| amount(it, "")).unwrap_or_default()
}

pub fn strength_heading(roster: &Roster) -> &str {
    if roster.outline.strength_unit.is_empty() { "Strength" } else { "Men" }
}

/// "4 units, 31 figures, from 930 men": what the strength does not say.
pub fn summary(total: &Total) -> String {
    let units = (total.units > 0).then(|| counted(total.units, "unit"));
    let boxes = total.boxes.iter().map(|(name, count)| tally(*count, name));
    let is_recounted = total.men > 0.0 && amount(total.men, "") != amount(total.strength, "");
    let men = is_recounted.then(|| match total.without_men {
        0 => format!("from {}", amount(total.men, "men")),
        others => {
            format!("{} of the units from {}", total.units - others, amount(total.men, "men"))
        }
    });
    let counted = units.into_iter().chain(boxes).chain(men).collect::<Vec<_>>().join(", ");
    if total.units == 0 || total.left_out.is_empty() {
        return counted;
    }
    let left_out = total.left_out.iter().map(|(kind, count)| units_of_kind(*count, kind));
    format!("{counted}; not counting {}", join_words(left_out, "and"))
}

/// What stands above the title.
pub fn kicker(roster: &Roster) -> String {
    let set = roster.settings.iter().map(|(name, value)| format!("{name} = {value}"));
    let parts = ["Roster".to_owned()].into_iter().chain(roster.title.rules.clone()).chain(set);
    parts.collect::<Vec<_>>().join(" · ")
}

pub fn clock(roster: &Roster) -> Option<String> {
    let turns = &roster.outline.turns;
    let first = turns.first()?;
    let last = turns.last()?;
    let count = counted(turns.len(), "turn");
    Some(match first.is_empty() || turns.len() == 1 {
        true => format!("{count}. {first}").trim_end().to_owned(),
        false => format!("{count}. The first: {first}. The last: {last}."),
    })
}

/// The turn, and its time if it has one.
pub fn when(roster: &Roster, turn: usize) -> String {
    let time = roster.outline.turns.get(turn.wrapping_sub(1)).filter(|time| !time.is_empty());
    time.map_or(format!("Turn {turn}"), |time| format!("Turn {turn}: {time}"))
}

/// "4 stands", but "1 stand": a field that counts things is named in the plural.
pub fn tally(count: usize, things: &str) -> String {
    let endings = [("ies", "y"), ("sses", "ss"), ("men", "man"), ("s", "")];
    let one =
        endings.iter().find_map(|(many, one)| Some(things.strip_suffix(many)?.to_owned() + one));
    amount(count as f64, one.as_deref().filter(|_| count == 1).unwrap_or(things))
}

/// "2 batteries", from the name of a kind of unit.
fn units_of_kind(count: usize, kind: &str) -> String {
    let one = crate::sheet::spaced(kind).to_lowercase();
    let before_y = one.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u']));
    match before_y {
        _ if one.ends_with('s') => format!("{} of {one}", counted(count, "unit")),
        Some(stem) if count != 1 => format!("{count} {stem}ies"),
        _ => counted(count, &one),
    }
}

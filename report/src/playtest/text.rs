//! A playtest for a terminal or a text file.

use enfilade_grammar::{Tip, Wording, join_words};
use enfilade_play::playtest::statistics::{Count, Estimate, FEWEST_FOR_A_MEAN, are_alike};
use enfilade_play::playtest::{
    Contrast, Losses, Playtest, SideContrast, Steadiness, Tally, UnitTally,
};

use super::document::{self, Block, Table};
use super::figures::{self, chance_range, percent, places_for, range};
use crate::battle::{assumed_note, words};
use crate::layout::{Align, Column, FAINT, STRONG, amount, figure, fixed, table, wrapped};
use crate::{Ink, plain};

const WIDTH: usize = 76;
const PERCENT: f64 = 100.0;

/// The marks of a change whose interval leaves out zero, and of one that has no interval.
const CLEAR: &str = "*";
const UNTESTED: &str = "?";

pub const STUDIES_DIFFER: &str = "\nThe built-in player studied the scenario more than once, and some studies\nfavoured one side more than others did. The intervals are wider for that.\n";

pub fn write(playtest: &Playtest, ink: Ink, wording: Wording) -> String {
    let Playtest { runs, planned, tallies, contrasts, .. } = playtest;
    let mut parts: Vec<String> =
        tallies.iter().map(|tally| result(tally, *runs, ink, wording)).collect();
    for (other, contrast) in tallies.iter().skip(1).zip(contrasts) {
        parts.push(comparison(&tallies[0], other, contrast, *runs, ink));
    }
    parts.extend(figures::stopped(*runs, *planned).map(|words| words + "\n"));
    parts.join("\n")
}

fn result(tally: &Tally, runs: u64, ink: Ink, wording: Wording) -> String {
    let terms =
        figures::terms(&figures::battles(runs), &tally.subject.setup, &tally.subject.outline);
    let blocks = figures::tallies(&[(None, tally)], "").into_iter().chain(losses(tally, runs));
    [
        words::title_line(&tally.subject.title, ink),
        plain(&terms) + "\n\n",
        wins(tally, ink, wording),
        if tally.do_studies_differ() { STUDIES_DIFFER } else { "" }.to_owned(),
        lower_skill(tally, runs),
        format!("\n{}\n", length(tally)),
        document::text(&Vec::from_iter(blocks), ink),
        document::text(&super::games::of_one(tally), ink),
        never_reached(tally, ink, wording),
        assumed_note(super::assumed_names(tally).len(), ink, wording),
    ]
    .concat()
}

pub fn length(tally: &Tally) -> String {
    match tally.range_of_turns() {
        (shortest, longest) if shortest == longest => {
            format!("Every battle ends on turn {longest}.")
        }
        (shortest, longest) => {
            let mean = figure(tally.turns.estimate().value, 1);
            format!("A battle lasts {mean} turns on average, and from {shortest} to {longest}.")
        }
    }
}

fn columns<const N: usize>(headings: [&str; N], rows: &[[String; N]]) -> Vec<Column> {
    let column = |at: usize| {
        let align = if at == 0 { Align::Left } else { Align::Right };
        Column::new(headings[at], align, rows.iter().map(|row| row[at].clone()))
    };
    (0..N).map(column).collect()
}

fn wins(tally: &Tally, ink: Ink, wording: Wording) -> String {
    let titles = tally.subject.outline.sides.iter().map(|side| side.title.as_str());
    let counts = Vec::from_iter(tally.wins.iter().chain([&tally.draws]));
    let row = |(title, count): (&str, &&Count)| {
        let chance = count.chance();
        [
            title.to_owned(),
            figure(count.times as f64, 0),
            percent(chance.value),
            chance_range(chance),
        ]
    };
    let rows: Vec<_> = titles.chain(["draw"]).zip(&counts).map(row).collect();
    let mut columns = columns(["winner", "battles", "chance", "95% interval"], &rows);
    let seeds = tally
        .first_seeds
        .iter()
        .map(|seed| seed.and_then(|seed| wording(&Tip::Seed(seed))).unwrap_or_default());
    columns.push(Column { style: FAINT, ..Column::new("to play one", Align::Left, seeds) });
    columns.push(Column::bars(&counts.iter().map(|count| count.times as f64).collect::<Vec<_>>()));
    table(&columns, ink)
}

pub fn lower_skill(tally: &Tally, runs: u64) -> String {
    let Some(lower) = &tally.lower_skill else { return String::new() };
    let sides = &tally.subject.outline.sides;
    let skills =
        (0..sides.len()).filter_map(|side| Some((side, lower.setup.skill_of(side)?.level())));
    let skills = match &Vec::from_iter(skills)[..] {
        all @ [(_, first), ..] if all.iter().all(|(_, skill)| skill == first) => first.to_string(),
        all => join_words(
            all.iter().map(|&(side, skill)| format!("{skill} for {}", sides[side].title)),
            "and",
        ),
    };
    let wins = sides.iter().zip(&lower.wins);
    let wins = wins.map(|(side, wins)| format!("{} {}", side.title, percent(wins.chance().value)));
    let verdict = match lower.steadiness(&tally.wins, runs) {
        Steadiness::SameFavourite(side) => {
            format!("The verdict holds: it favours {} at both.", sides[side].title)
        }
        Steadiness::Changes => {
            "The verdict does not hold. Either skill tips this battle, or the player has misread it:\nread one of each before you trust either.".to_owned()
        }
        Steadiness::Unclear => "If skill changes the verdict, these battles are too few to show it.".to_owned(),
    };
    let wins = format!("At skill {skills}, from the same seeds: {}.", join_words(wins, "and"));
    let lines = [&*wins].into_iter().chain(verdict.lines());
    lines.fold("\n".to_owned(), |all, line| all + &plain(line) + "\n")
}

pub fn losses(tally: &Tally, runs: u64) -> Option<Block> {
    let outline = &tally.subject.outline;
    let strengths = tally.units.iter().filter_map(|unit| Some(unit.losses?.strength));
    let places = places_for(strengths.fold(0.0, f64::max));
    let row = |name: String, losses: Option<&Losses>, removed: Option<u64>| {
        let removed = removed.map(|count| percent(count as f64 / runs as f64)).unwrap_or_default();
        let Some(Losses { strength, lost }) = losses.filter(|losses| losses.strength > 0.0) else {
            return [name, String::new(), String::new(), String::new(), String::new(), removed];
        };
        let lost = lost.estimate();
        let show = |number| fixed(number, places);
        let share = format!("{:.0}%", lost.value / strength * 100.0);
        [
            name,
            amount(*strength, ""),
            show(lost.value),
            range(lost, |end| show(end.max(0.0))),
            share,
            removed,
        ]
    };
    let mut rows = Vec::new();
    for side in (0..outline.sides.len()).map(Some).chain([None]) {
        // A fallen officer is a loss, and fog that lifts is not.
        let counts =
            |unit: &&UnitTally| unit.losses.is_some() || (side.is_some() && unit.removed.times > 0);
        let units: Vec<_> =
            tally.units.iter().filter(|unit| unit.side == side).filter(counts).collect();
        if !units.is_empty() {
            let title = side.map_or("Neutral", |side| &outline.sides[side].title);
            rows.push(row(title.to_owned(), side.map(|side| &tally.sides[side]), None));
        }
        for unit in units {
            rows.push(row(
                format!("  {}", unit.name),
                unit.losses.as_ref(),
                Some(unit.removed.times),
            ));
        }
    }
    let strength =
        if outline.strength_unit.is_empty() { "strength" } else { &outline.strength_unit };
    let headings = ["losses", strength, "mean lost", "95% interval", "share", "removed"];
    let rows = Vec::from_iter(rows.into_iter().map(Vec::from));
    (!rows.is_empty()).then(|| {
        Block::Table(Table { headings: headings.map(str::to_owned).into(), labels: 1, rows })
    })
}

fn never_reached(tally: &Tally, ink: Ink, wording: Wording) -> String {
    const OWNERS_SHOWN: usize = 20;
    const PARTS_SHOWN: usize = 5;
    let never: Vec<_> = tally.never_reached().collect();
    if never.is_empty() {
        return "\nEvery rule, table row and modifier came up.\n".to_owned();
    }
    // The parts of what never came up at all go without saying.
    let whole = never.iter().filter(|landmark| landmark.part.is_none());
    let whole: indexmap::IndexSet<&str> = whole.map(|landmark| landmark.owner.as_str()).collect();
    let mut partly: Vec<(&str, Vec<String>)> = Vec::new();
    for landmark in never.iter().filter(|landmark| !whole.contains(landmark.owner.as_str())) {
        match partly.iter_mut().find(|(owner, _)| *owner == landmark.owner) {
            Some((_, parts)) => parts.extend(landmark.part.clone()),
            None => partly.push((&landmark.owner, landmark.part.iter().cloned().collect())),
        }
    }
    let is_cut = whole.len().max(partly.len()) > OWNERS_SHOWN
        || partly.iter().any(|(_, parts)| parts.len() > PARTS_SHOWN);
    let whole = join_words(first_few(whole.into_iter().map(str::to_owned), OWNERS_SHOWN), "and");
    let mut lines = wrapped(&whole.split_whitespace().map(plain).collect::<Vec<_>>(), " ", WIDTH);
    let partly = partly.into_iter().map(|(owner, parts)| {
        format!("in {owner}: {}", first_few(parts.into_iter(), PARTS_SHOWN).join("; "))
    });
    lines.extend(first_few(partly, OWNERS_SHOWN).iter().map(|line| plain(line)));
    lines.extend(wording(&Tip::SeeWholeList).filter(|_| is_cut).map(|tip| ink.paint(FAINT, &tip)));
    let lines: String = lines.iter().map(|line| format!("  {line}\n")).collect();
    format!("\nThese never came up:\n{lines}")
}

fn first_few(items: impl Iterator<Item = String>, shown: usize) -> Vec<String> {
    let mut items: Vec<String> = items.collect();
    if items.len() > shown {
        let others = items.split_off(shown).len();
        items.push(format!("{others} more"));
    }
    items
}

/// One figure in both scenarios, and how it changed. All three are shown times `scale`.
fn compared(name: &str, both: [f64; 2], change: Estimate, scale: f64) -> [String; 6] {
    let (places, sign) = match scale == PERCENT {
        true => (1, "%"),
        false => (places_for(both[0].max(both[1])), ""),
    };
    let [before, after] = both.map(|number| fixed(number * scale, places) + sign);
    let signed = |number: f64| {
        format!("{}{}", if number > 0.0 { "+" } else { "" }, fixed(number * scale, places))
    };
    let is_untested = change.interval.is_none() && !are_alike(change.value, 0.0);
    let mark = if is_untested {
        UNTESTED
    } else if change.is_clear() {
        CLEAR
    } else {
        ""
    };
    [name.to_owned(), before, after, signed(change.value), range(change, signed), mark.to_owned()]
}

fn comparison(first: &Tally, other: &Tally, contrast: &Contrast, runs: u64, ink: Ink) -> String {
    let shares = |counts: [Count; 2]| counts.map(|count| count.chance().value);
    let title = |side: &SideContrast| {
        let one = &first.subject.outline.sides[side.in_first];
        let counterpart = &other.subject.outline.sides[side.in_other];
        match one.name == counterpart.name {
            true => one.title.clone(),
            false => format!("{} / {}", one.title, counterpart.title),
        }
    };
    let mut rows = Vec::new();
    for side in &contrast.sides {
        let wins = shares([first.wins[side.in_first], other.wins[side.in_other]]);
        rows.push(compared(
            &format!("{} wins", title(side)),
            wins,
            side.wins.estimate(runs),
            PERCENT,
        ));
    }
    let draws = shares([first.draws, other.draws]);
    rows.push(compared("draws", draws, contrast.draws.estimate(runs), PERCENT));
    for side in &contrast.sides {
        let both = [first.sides[side.in_first], other.sides[side.in_other]];
        if let Some(lost) = side.lost.filter(|_| both.iter().any(|losses| losses.strength > 0.0)) {
            let both = both.map(|losses| losses.lost.estimate().value);
            rows.push(compared(&format!("{} losses", title(side)), both, lost.estimate(), 1.0));
        }
    }
    let turns = [first, other].map(|tally| tally.turns.estimate().value);
    rows.push(compared("turns", turns, contrast.turns.estimate(), 1.0));
    let before = &first.subject.setup.scenario;
    let after = &other.subject.setup.scenario;
    let has_mark = |wanted: &str| rows.iter().any(|[.., mark]| mark == wanted);
    let mut notes = Vec::new();
    if has_mark(CLEAR) {
        notes
            .push(format!("{CLEAR} The interval leaves out zero, so this is unlikely to be luck."));
    }
    if has_mark(UNTESTED) {
        let why = match runs < FEWEST_FOR_A_MEAN {
            true => format!("There is no interval with fewer than {FEWEST_FOR_A_MEAN} runs."),
            false => "It changed by just this much in every run, which gives no interval.".into(),
        };
        notes.push(format!("{UNTESTED} {why}"));
    }
    notes.extend(mismatches([first, other], contrast));
    if notes.is_empty() {
        notes.push("None of these changes can be told from luck.".to_owned());
    }
    format!(
        "{}\n\n{}\n{}",
        ink.paint(STRONG, "Side by side, from the same seeds"),
        table(&columns(["", before, after, "change", "95% interval", ""], &rows), ink),
        notes.iter().map(|note| ink.paint(FAINT, note) + "\n").collect::<String>(),
    )
}

/// What could not simply be set side by side.
fn mismatches(both: [&Tally; 2], contrast: &Contrast) -> Vec<String> {
    let [first, other] = both.map(|tally| &tally.subject.outline);
    let mut notes = Vec::new();
    let is_renamed =
        |side: &SideContrast| first.sides[side.in_first].name != other.sides[side.in_other].name;
    if contrast.sides.iter().any(is_renamed) {
        notes.push("Sides with different names are matched in the order of their rules.".into());
    }
    for (tally, sides) in both.iter().zip(&contrast.unmatched).filter(|(_, it)| !it.is_empty()) {
        let titles = sides.iter().map(|&side| tally.subject.outline.sides[side].title.clone());
        notes.push(format!(
            "Not compared, since no side of the other scenario matches: {} in {}.",
            join_words(titles, "and"),
            tally.subject.setup.scenario
        ));
    }
    if first.strength_unit != other.strength_unit {
        let [one, another] = [first, other].map(|outline| match &outline.strength_unit[..] {
            "" => "bare numbers",
            unit => unit,
        });
        notes.push(format!("Losses are not compared, since they are in {one} and in {another}."));
    }
    notes
}

//! A roster as Markdown, and as a row for each unit in CSV.

use enfilade_tasks::roster::{Army, Roster, Row};

use super::words::{self, tally};
use crate::battle::briefing_heading;
use crate::data;
use crate::layout::amount;
use crate::paper::Prose;
use crate::paper::limits::CASUALTY_BOXES;
use crate::paper::markdown::{escaped, paragraph, table};

pub fn markdown(roster: &Roster) -> String {
    let mut blocks =
        vec![format!("# {}", escaped(&roster.title.name)), escaped(&words::kicker(roster))];
    blocks.extend(Prose::read(roster.title.description.as_deref().unwrap_or_default()).markdown());
    blocks.extend(words::clock(roster).map(|clock| paragraph(&escaped(&clock))));
    if let Some(side) = words::briefed(roster) {
        blocks.push(format!("## {}", escaped(&briefing_heading(side))));
        blocks.extend(side.briefing.iter().map(|text| paragraph(&escaped(text))));
    }
    for one in &roster.armies {
        blocks.extend([
            format!("## {}", escaped(&words::army_title(roster, one))),
            army(roster, one),
        ]);
    }
    let arrivals = roster.arrivals();
    if !arrivals.is_empty() {
        let rows = arrivals.iter().flat_map(|(&turn, units)| {
            units.iter().map(move |(_, row)| {
                let when = words::when(roster, turn);
                let name = &roster.piece(row).name;
                [&when, name, roster.command_of(row), &words::position(roster, row)]
                    .map(escaped)
                    .to_vec()
            })
        });
        let headings = ["When", "Unit", "Of", "Place"].map(str::to_owned);
        blocks.extend(["## Arrivals".to_owned(), table(&headings, headings.len(), rows)]);
    }
    blocks.iter().map(|block| block.trim_end()).collect::<Vec<_>>().join("\n\n") + "\n"
}

fn army(roster: &Roster, army: &Army) -> String {
    let in_all = (army.total.units > 0).then(|| {
        let summary = words::summary(&army.total);
        let strength = amount(army.total.strength, "");
        vec!["**In all**".to_owned(), escaped(&summary), strength, String::new(), String::new()]
    });
    let headings = ["Unit", "Details", words::strength_heading(roster), "Losses", "Place"];
    let rows = in_all.into_iter().chain(army.rows.iter().map(|one| row(roster, one)));
    table(&headings.map(str::to_owned), headings.len(), rows)
}

fn row(roster: &Roster, row: &Row) -> Vec<String> {
    let name = escaped(roster.piece(row).name.trim());
    let name = if row.total.is_some() && !name.is_empty() { format!("**{name}**") } else { name };
    let summary = row.total.as_ref().map(words::summary);
    let joined = |parts: [Option<String>; 2], gap| {
        escaped(
            &parts.into_iter().flatten().filter(|it| !it.is_empty()).collect::<Vec<_>>().join(gap),
        )
    };
    let boxes = row.boxes.iter().map(|(name, count)| {
        let boxes = (*count <= CASUALTY_BOXES).then(|| "☐".repeat(*count));
        joined([boxes, Some(tally(*count, name))], " ")
    });
    vec![
        "· ".repeat(row.depth) + &name,
        joined([Some(words::details(roster, row)), summary], "; "),
        words::strength(roster, row),
        boxes.collect::<Vec<_>>().join(" "),
        joined([Some(words::position(roster, row)), words::entry(roster, row)], ", "),
    ]
}

pub fn csv(roster: &Roster) -> String {
    let line = |army: &Army, row: &Row| {
        let piece = roster.piece(row);
        let number = |number: Option<f64>| number.map(|it| it.to_string()).unwrap_or_default();
        vec![
            army.side.map(|side| roster.outline.sides[side].name.clone()).unwrap_or_default(),
            (row.depth + 1).to_string(),
            piece.name.clone(),
            piece.kind.clone(),
            roster.command_of(row).to_owned(),
            words::details(roster, row),
            number(piece.strength),
            number(row.total.as_ref().filter(|total| total.units > 0).map(|total| total.strength)),
            words::position(roster, row),
            row.due.map(|turn| turn.to_string()).or(words::entry(roster, row)).unwrap_or_default(),
        ]
    };
    let headings = [
        "side", "level", "name", "kind", "parent", "details", "strength", "total", "place",
        "arrives",
    ];
    let rows =
        roster.armies.iter().flat_map(|army| army.rows.iter().map(move |row| line(army, row)));
    data::csv(&headings, rows)
}

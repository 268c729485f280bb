//! A roster as Markdown, and as a row for each unit in CSV.

use super::{Army, Roster, Row, tally};
use crate::data;
use crate::layout::amount;
use crate::paper::Prose;
use crate::paper::limits::CASUALTY_BOXES;
use crate::paper::markdown::{escaped, paragraph, table};

pub fn markdown(roster: &Roster) -> String {
    let mut blocks = vec![format!("# {}", escaped(&roster.title.name)), escaped(&roster.kicker())];
    blocks.extend(Prose::read(roster.title.description.as_deref().unwrap_or_default()).markdown());
    blocks.extend(roster.clock().map(|clock| paragraph(&escaped(&clock))));
    for one in &roster.armies {
        blocks.extend([format!("## {}", escaped(&one.title)), army(roster, one)]);
    }
    let arrivals = roster.arrivals();
    if !arrivals.is_empty() {
        let rows = arrivals.iter().flat_map(|(&turn, units)| {
            units.iter().map(move |(_, row)| {
                let (when, name) = (roster.when(turn), &roster.piece(row).name);
                [&when, name, roster.command_of(row), &row.position].map(escaped).to_vec()
            })
        });
        let headings = ["When", "Unit", "Of", "Place"].map(str::to_owned);
        blocks.extend(["## Arrivals".to_owned(), table(&headings, headings.len(), rows)]);
    }
    blocks.iter().map(|block| block.trim_end()).collect::<Vec<_>>().join("\n\n") + "\n"
}

fn army(roster: &Roster, army: &Army) -> String {
    let in_all = (army.total.units > 0).then(|| {
        let (summary, strength) = (roster.summary(&army.total), amount(army.total.strength, ""));
        vec!["**In all**".to_owned(), escaped(&summary), strength, String::new(), String::new()]
    });
    let headings = ["Unit", "Details", roster.strength_heading(), "Losses", "Place"];
    let rows = in_all.into_iter().chain(army.rows.iter().map(|one| row(roster, one)));
    table(&headings.map(str::to_owned), headings.len(), rows)
}

fn row(roster: &Roster, row: &Row) -> Vec<String> {
    let name = escaped(roster.piece(row).name.trim());
    let name = if row.total.is_some() && !name.is_empty() { format!("**{name}**") } else { name };
    let summary = row.total.as_ref().map(|total| roster.summary(total));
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
        joined([Some(row.details.clone()), summary], "; "),
        roster.strength(row),
        boxes.collect::<Vec<_>>().join(" "),
        joined([Some(row.position.clone()), row.due.map(|turn| format!("turn {turn}"))], ", "),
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
            row.details.clone(),
            number(piece.strength),
            number(row.total.as_ref().filter(|total| total.units > 0).map(|total| total.strength)),
            row.position.clone(),
            row.due.map(|turn| turn.to_string()).unwrap_or_default(),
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

//! What an import made of every row of its sheet.

use enfilade_compiler::muster::{Army, Mustered, Unit};
use enfilade_grammar::{join_words, shorten};
use enfilade_tasks::import::{Represented, Survey, left_out};

use serde::Serialize;

use crate::Ink;
use crate::diagnostics::Record;
use crate::layout::{Align, Column, counted, figure, paragraph, table};

fn whole(count: u64) -> String {
    figure(count as f64, 0)
}

/// `represented` has an item for each unit, in the order of the scenario.
pub fn account(mustered: &Mustered, represented: &[Represented]) -> String {
    let Mustered { contents, armies, .. } = mustered;
    let used = contents.used.iter().filter(|(_, headings)| !headings.is_empty());
    let used = used.map(|(subject, headings)| match &headings[..] {
        [only] if only.eq_ignore_ascii_case(&subject.to_string()) => subject.to_string(),
        [first, _, _, .., last] => {
            format!("{subject} ({} columns, {first} to {last})", headings.len())
        }
        all => format!("{subject} ({})", all.join(" + ")),
    });
    let mut text =
        sentence(&format!("Read from `{}`: {}.", contents.name, join_words(used, "and")));
    if !contents.unused.is_empty() {
        text += &sentence(&format!(
            "Not read: {}.",
            join_words(contents.unused.iter().map(|it| shorten(it)), "and")
        ));
    }
    text.extend(contents.remarks.iter().map(|remark| sentence(remark)));

    let mut represented = represented.iter().copied();
    let units = armies.iter().map(|army| {
        let units = army.lines().into_iter().filter_map(|line| line.unit);
        units.map(|unit| (unit, represented.next().unwrap_or_default())).collect::<Vec<_>>()
    });
    let units: Vec<Vec<(&Unit, Represented)>> = units.collect();
    let column = |heading, count: &dyn Fn(&Army) -> u64| {
        Column::new(heading, Align::Right, armies.iter().map(|army| whole(count(army))))
    };
    let troops =
        |units: &Vec<(&Unit, _)>| units.iter().filter(|(unit, _)| !unit.rows.is_empty()).count();
    let columns = [
        Column::new("side", Align::Left, armies.iter().map(|army| army.side.clone())),
        column("rows", &|army| army.rows as u64),
        column("men", &|army| army.men),
        column("guns", &|army| army.guns),
        Column::new("units", Align::Right, units.iter().map(|all| whole(troops(all) as u64))),
        Column::new(
            "commands",
            Align::Right,
            units.iter().map(|all| whole((all.len() - troops(all)) as u64)),
        ),
    ];
    text += &format!("\n{}\n", table(&columns, Ink::Plain));

    if contents.commands > 0 {
        text += &format!("Commands are named by {} more.\n", counted(contents.commands, "row"));
    }
    text.extend(contents.omissions.iter().map(|omission| left_out(omission) + "\n"));
    let omitted = contents.omissions.iter().map(|omission| omission.men).sum::<u64>();
    if omitted > 0 {
        let all = whole(omitted + armies.iter().map(|army| army.men).sum::<u64>());
        text += &format!("With the {} left out, the rows have {all} men.\n", whole(omitted));
    }
    for (army, units) in armies.iter().zip(&units) {
        text.extend([0, 1].into_iter().filter_map(|measure| rounding(&army.side, units, measure)));
    }
    text
}

/// For a program: what was seen, what is still needed, and the scenario if nothing is.
pub fn json(survey: &Survey, scenario: Option<&str>, diagnostics: &[Record]) -> String {
    #[derive(Serialize)]
    struct Document<'a> {
        #[serde(flatten)]
        survey: &'a Survey,
        diagnostics: &'a [Record],
        scenario: Option<&'a str>,
    }
    crate::data::json(&Document { survey, diagnostics, scenario })
}

/// What rounding did to the men of one side, or to its guns.
fn rounding(side: &str, units: &[(&Unit, Represented)], measure: usize) -> Option<String> {
    let what = ["men", "guns"][measure];
    let pairs =
        units.iter().filter(|(unit, _)| !unit.rows.is_empty()).filter_map(|(unit, shown)| {
            Some((&unit.title, [unit.men, unit.guns][measure] as f64, shown[measure]?))
        });
    let pairs: Vec<_> = pairs.collect();
    let (title, real, shown) =
        pairs.iter().rev().max_by(|a, b| (a.1 - a.2).abs().total_cmp(&(b.1 - b.2).abs()))?;
    let [all_real, all_shown] =
        [pairs.iter().map(|it| it.1).sum(), pairs.iter().map(|it| it.2).sum()]
            .map(|it| figure(it, 0));
    let units = counted(pairs.len(), "unit");
    if real == shown {
        return Some(sentence(&format!(
            "Rounding, {side}: no change to the {all_real} {what} of {units}."
        )));
    }
    let [real, shown] = [real, shown].map(|count| figure(*count, 0));
    Some(sentence(&format!(
        "Rounding, {side}: the {all_real} {what} of {units} count as {all_shown}. {title} changes most, from {real} to {shown}."
    )))
}

fn sentence(text: &str) -> String {
    paragraph(text, 96).join("\n  ") + "\n"
}

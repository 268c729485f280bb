//! The text of an imported scenario.

use enfilade_compiler::muster::{Line, Mustered};
use enfilade_grammar::{plain, shorten, with_commas};
use enfilade_spreadsheet::Omission;

use crate::syntax::written_bases;

/// What its first comment tells the author to do.
pub const NEXT_STEPS: &str = " Add a clock and a map, and say where each unit stands.";

/// The scenario, in pieces that each end a line. `bases` is what follows `of`.
pub fn scenario<'a>(name: &str, bases: &[String], mustered: &'a Mustered) -> Vec<Line<'a>> {
    let sheet = mustered.contents.name.rsplit(['/', '\\']).next().unwrap_or_default();
    let mut heading = vec![
        format!("// Mustered from {}.{NEXT_STEPS}", plain(sheet)),
        format!("scenario {name} of {}", written_bases(bases)),
    ];
    heading.extend(mustered.contents.omissions.iter().map(|it| format!("// {}", left_out(it))));
    let bare = |text| Line { text, unit: None };
    let sides = mustered
        .armies
        .iter()
        .flat_map(|army| [bare(String::new())].into_iter().chain(army.lines()));
    heading.into_iter().map(bare).chain(sides).collect()
}

/// The sentence that records a row which no unit was made from.
pub fn left_out(Omission { cell, reason, men, guns, .. }: &Omission) -> String {
    let amounts = [(men, "men"), (guns, "guns")].into_iter().filter(|(count, _)| **count > 0);
    let amounts: String = amounts
        .map(|(&count, what)| format!(", {} {what}", with_commas(&count.to_string())))
        .collect();
    plain(&format!("Left out: row {}, {}{amounts} ({reason}).", cell.row + 1, shorten(&cell.text)))
}

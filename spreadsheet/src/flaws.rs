//! Cells that a spreadsheet program has spoilt, so that what was typed cannot be known.

use enfilade_grammar::{Diagnostic, shorten};

use super::grid::{Cell, Grid};
use super::layout::Flaw;

pub fn of(grid: &Grid, row: usize, column: usize) -> Option<Flaw> {
    let known = grid.layout.flaws.get(&(row, column)).copied();
    known.or(is_an_error(grid.text(row, column)).then_some(Flaw::Error))
}

/// Each language has its own, such as `#REF!`, `#BEZUG!` and `#N/D`, but `#3` is somebody's name.
fn is_an_error(text: &str) -> bool {
    let is_a_code = |rest: &str| {
        let is_shouted = !rest.contains(|c: char| c.is_lowercase() || c == ' ');
        let is_not_available = ["N/A", "N/D", "N/B", "NV"].contains(&rest);
        let is_too_narrow = !rest.is_empty() && rest.chars().all(|c| c == '#');
        (is_shouted && rest.ends_with(['!', '?'])) || is_not_available || is_too_narrow
    };
    let is_numbered = |rest: &str| rest.parse::<u16>().is_ok();
    text.strip_prefix('#').is_some_and(is_a_code)
        || text.strip_prefix("Err:").is_some_and(is_numbered)
}

pub fn refusal(cell: &Cell, flaw: Flaw) -> Diagnostic {
    let (message, help) = match flaw {
        Flaw::Date => ("this cell is a date".to_owned(), TYPE_IT_AS_TEXT),
        Flaw::Unsaved => (
            "this is a formula that was saved without its value".to_owned(),
            "Open the file in a spreadsheet program, and save it again.",
        ),
        Flaw::Error => (
            format!("this cell holds the error `{}`", shorten(&cell.text)),
            "Mend its formula, or type what it should be.",
        ),
    };
    Diagnostic::error("spoilt-cell", cell.says(&message)).at(cell.span).help(help)
}

pub const TYPE_IT_AS_TEXT: &str = "A spreadsheet program makes a date of `1/5` or `2-95`. Type it again after an apostrophe: `'1/5`.";

/// As a date is saved in a text: `05-Jan`, `Feb-95`, `5/1/2025` or `2025-01-05 00:00:00`.
pub fn looks_like_a_date(text: &str) -> bool {
    const MONTHS: [&str; 12] =
        ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
    let text = text.to_lowercase();
    let parts: Vec<&str> =
        text.trim_end_matches(" 00:00:00").split(['-', '/', '.']).map(str::trim).collect();
    let numbers = parts.iter().filter(|part| part.parse::<u16>().is_ok()).count();
    let months = parts.iter().filter(|part| MONTHS.contains(part)).count();
    let has_a_year = parts.iter().any(|part| part.len() == 4);
    numbers + months == parts.len()
        && matches!((numbers, months, has_a_year), (1 | 2, 1, _) | (3, 0, true))
}

//! Finding the row of headings.

use indexmap::IndexSet;

use super::grid::Grid;
use super::subjects::{HEADINGS, Subject, headed};
use super::{Request, key};

/// How much a row looks like the headings. A summary may have more known words than the table
/// under it, so a name with a strength counts first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Likeness {
    pub has_name_and_strength: bool,
    pub known: usize,
}

/// The first of the rows that look most like headings.
pub fn heading_row(grid: &Grid, request: Request) -> Option<(usize, Likeness)> {
    /// Room for any title and preamble.
    const SEARCHED: usize = 100;
    let chosen = request.reading.columns.iter().flat_map(|choice| {
        let subject = headed(&choice.subject.text).unwrap_or(Subject::Men);
        choice.headings.iter().flatten().map(move |heading| (key(&heading.text), subject))
    });
    let chosen: Vec<(String, Subject)> = chosen.collect();
    let subject = |cell: &String| {
        let word = key(cell);
        let own = chosen.iter().find(|(heading, _)| *heading == word).map(|(_, subject)| *subject);
        let usual = HEADINGS.iter().find(|(_, usual)| usual.contains(&word.as_str()));
        let found = own.or(usual.map(|(subject, _)| *subject)).or_else(|| {
            let piece = request.vocabulary.piece(cell).map(|_| Subject::Men);
            piece.or_else(|| headed(cell)).filter(|_| !request.as_first_released)
        });
        Some((word, found?))
    };
    let likeness = |cells: &Vec<String>| {
        let found: IndexSet<(String, Subject)> = cells.iter().filter_map(subject).collect();
        if request.as_first_released {
            return Likeness { has_name_and_strength: false, known: found.len() };
        }
        let has = |wanted| found.iter().any(|(_, subject)| *subject == wanted);
        // Troops may have `Brigade` for their size, or `Regiment`.
        let is_troops = found.len() == 1 && cells.iter().any(|cell| is_a_number(cell));
        Likeness {
            has_name_and_strength: has(Subject::Name) && (has(Subject::Men) || has(Subject::Guns)),
            known: if is_troops { 0 } else { found.len() },
        }
    };
    let rows: Vec<Likeness> = grid.rows.iter().take(SEARCHED).map(likeness).collect();
    let best = rows.iter().enumerate().rev().max_by_key(|&(_, likeness)| likeness);
    let (row, &best) = best.filter(|(_, likeness)| likeness.known > 0)?;
    // Headings in two tiers are merged down into the lower, which says more.
    let is_merged_down = (0..grid.rows[row].len()).any(|at| grid.layout.is_from_above(row + 1, at));
    Some((row + usize::from(is_merged_down && rows.get(row + 1) == Some(&best)), best))
}

pub fn is_a_number(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_digit())
}

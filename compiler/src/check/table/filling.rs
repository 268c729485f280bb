//! The cells that would fill a table's gaps, for an editor to offer.

use enfilade_grammar::Diagnostic;
use enfilade_grammar::tree::Name;
use indexmap::IndexSet;

use super::{Layout, Shape};
use crate::check::Checker;
use crate::index::Gap;

impl Checker<'_> {
    /// `gaps` has a key for each input. Does nothing unless an index is being made.
    pub(super) fn note_gaps(
        &mut self,
        error: &Diagnostic,
        table: &Name,
        layout: &Layout,
        mut gaps: Vec<Vec<String>>,
    ) {
        let Some(index) = &mut self.index else { return };
        // No cell can say what lies between two bands, or what any value of an optional is.
        gaps.retain(|gap| {
            gap.iter().all(|key| !key.contains(" and ") && !key.contains("any value"))
        });
        let written = self.files.slice(layout.headings).trim().trim_matches('|').split('|');
        let mut headings: Vec<String> = written.map(|cell| cell.trim().to_owned()).collect();
        let down = layout.key_columns.len();
        let lacks_columns =
            layout.shape == Shape::Grid && gaps.iter().any(|gap| gap[down] != "any");
        let mut rows: IndexSet<Vec<String>> = gaps.iter().map(|gap| gap[..down].to_vec()).collect();
        if lacks_columns {
            // A grid is filled a rectangle at a time, so that no cell that it has is replaced.
            let across = gaps.iter().map(|gap| &gap[down]).find(|key| *key != "any");
            let those = gaps.iter().filter(|gap| Some(&gap[down]) == across);
            let keys = those.map(|gap| &gap[..down]);
            rows = keys.flat_map(each_case).collect();
            headings.truncate(down);
            headings.extend(across.into_iter().flat_map(|key| cases(key)));
        } else {
            rows = rows.iter().flat_map(|keys| each_case(keys)).collect();
        }
        let row = |keys: &Vec<String>| {
            let key = |column| Some(&keys[layout.key_columns.iter().position(|&at| at == column)?]);
            (0..headings.len()).map(|column| key(column).cloned().unwrap_or_default()).collect()
        };
        let rows: Vec<Vec<String>> = rows.iter().map(row).collect();
        if let Some(span) = error.span().filter(|_| !rows.is_empty()) {
            index.gaps.push(Gap {
                reported: (span, error.message.clone()),
                table: table.clone(),
                cells: std::iter::once(headings).chain(rows).collect(),
                has_same_headings: !lacks_columns,
            });
        }
    }
}

/// Each case that a key lists. One with brackets stays whole.
fn cases(key: &str) -> Vec<String> {
    match key.contains('(') {
        true => vec![key.to_owned()],
        false => key.split(", ").map(str::to_owned).collect(),
    }
}

/// A row for each case of the first key, since each is likely to have its own result.
fn each_case(keys: &[String]) -> Vec<Vec<String>> {
    let Some((first, rest)) = keys.split_first() else { return Vec::new() };
    cases(first).into_iter().map(|case| [&[case], rest].concat()).collect()
}

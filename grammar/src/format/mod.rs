//! The formatter. It settles indentation, spaces, blank lines and the columns of tables, and writes
//! word-processor characters in their plain forms. Where a line is broken is left to its author.

mod forms;
mod lines;
mod pasted;
mod spacing;
mod tables;
mod tokens;

use crate::tree::{Body, FileKind};
use crate::{Diagnostic, FileId, Files, parse_file};
use tokens::Tokenised;

/// The text of `file` in the one style, or else the mistakes that stop it from being read. They
/// point into a file that this may add, if rows had to be made a table first.
pub fn format(files: &mut Files, mut file: FileId) -> Result<String, Vec<Diagnostic>> {
    let name = files.name(file).to_owned();
    let pasted = pasted::rows_made_tables(files.text(file));
    if pasted != files.text(file) {
        file = files.add(&name, &pasted);
    }
    let original = read(files, file)?;
    let [laid_out, plain] =
        [false, true].map(|in_plain_forms| lines::write(&original, in_plain_forms));
    if laid_out == pasted && plain == pasted {
        return Ok(pasted);
    }
    let again = |text: &str| {
        let mut files = Files::default();
        let file = files.add(&name, text);
        read(&files, file).ok()
    };
    // Spaces matter in this language, so the new layout is not trusted until it has been read back.
    let checked = again(&laid_out).filter(|it| it.structure == original.structure);
    let settled = if plain == laid_out { checked } else { checked.and_then(|_| again(&plain)) };
    settled.map(|settled| lines::write(&settled, true)).ok_or_else(|| {
        let message = format!("I cannot format `{name}` without changing what it means");
        vec![Diagnostic::error("unformattable", message).help("It is left as it was.")]
    })
}

fn read(files: &Files, file: FileId) -> Result<Tokenised, Vec<Diagnostic>> {
    let mut diagnostics = Vec::new();
    let tree = parse_file(files, file, &mut diagnostics);
    if diagnostics.iter().any(Diagnostic::is_error) {
        return Err(diagnostics);
    }
    let rows = tree.declarations.iter().flat_map(|declaration| match &declaration.body {
        Body::Table { chart, .. } => &chart.rows[..],
        _ => &[],
    });
    let cells = rows.flat_map(|row| &row.cells).filter(|cell| cell.values.is_ok());
    let stands_alone = tree.header.as_ref().is_some_and(|header| header.kind == FileKind::Ruleset)
        && !tree.declarations.iter().any(|it| matches!(it.body, Body::Use(_)));
    let values = cells.map(|cell| cell.span.start).collect();
    // The text is about to be parsed again, and both results together would take twice the memory.
    drop(tree);
    Ok(Tokenised::of(files.text(file), &values, stands_alone))
}

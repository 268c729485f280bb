//! What is in the file that `-o` names, judged by its contents and by every name on the way to it.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use enfilade_grammar::limits::FILE_BYTES;
use enfilade_grammar::{Diagnostic, Files, decode, parse_file};
use enfilade_report::csv::{Contents, contents};

use super::ledger;
use crate::disk;

/// What is already in the file that a result is to be written to.
#[derive(Clone, Copy, PartialEq)]
pub enum Occupant {
    /// No file, an empty one, or a device.
    Nothing,
    /// A result, just as it was written.
    Result,
    /// A spreadsheet that began as a result, and may have been edited since.
    EditedResult,
    Rules,
    Save,
    Spreadsheet,
    /// A result that some rules read as an order of battle.
    SourceSheet,
    Other,
}

const SPREADSHEET_ENDINGS: [&str; 9] =
    [".csv", ".tsv", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".fods", ".numbers"];

/// How a zip archive and an older Office file begin. Every kind of workbook is one or the other.
const WORKBOOK_STARTS: [&[u8]; 2] = [b"PK\x03\x04", b"\xd0\xcf\x11\xe0"];

/// Enough of a file to tell what kind it is.
const SAMPLE_BYTES: usize = 1 << 18;

pub fn of(path: &Path) -> io::Result<Occupant> {
    let real = disk::resolved(path);
    let names = [path, &real].map(|name| name.to_string_lossy().to_lowercase());
    let ends_in = |ending: &str| names.iter().any(|name| name.ends_with(ending));
    if ends_in(".rules") {
        return Ok(Occupant::Rules);
    }
    if disk::stamp(path).is_none_or(|(_, length)| length == 0) {
        return Ok(Occupant::Nothing);
    }
    let start = disk::read(&real, SAMPLE_BYTES)?;
    let text = whole_lines(&start);
    let csv = contents(&text);
    Ok(if disk::is_save(&real) {
        Occupant::Save
    } else if csv == Contents::Roster && is_read_by_rules(path, &real) {
        Occupant::SourceSheet
    } else if ledger::knows(&real) {
        Occupant::Result
    } else if csv == Contents::Figures {
        // It is a result from another machine, or one with a figure changed.
        Occupant::Other
    } else if csv != Contents::Foreign {
        Occupant::EditedResult
    } else if is_rules(&text) {
        Occupant::Rules
    } else if SPREADSHEET_ENDINGS.into_iter().any(ends_in)
        || WORKBOOK_STARTS.iter().any(|mark| start.starts_with(mark))
        || is_in_columns(&text)
    {
        Occupant::Spreadsheet
    } else {
        Occupant::Other
    })
}

/// The text of a sample, which may have been cut off inside a character. Empty if it is not text.
fn whole_lines(sample: &[u8]) -> String {
    let last_break = sample.iter().rposition(|&byte| byte == b'\n');
    let end = last_break.filter(|_| sample.len() == SAMPLE_BYTES).map_or(sample.len(), |at| at + 1);
    // In UTF-16 the line break may have a second byte.
    let end = end + usize::from(sample.get(end) == Some(&0) && end % 2 == 1);
    decode("", &sample[..end]).unwrap_or_default()
}

/// By this run, or by any rules beside the file or in the current folder, sound or not.
fn is_read_by_rules(path: &Path, real: &Path) -> bool {
    let names = [path, real].into_iter().filter_map(Path::file_name);
    let names = names.map(|name| name.to_string_lossy().to_lowercase());
    let quoted: Vec<String> =
        names.flat_map(|name| ['"', '“', '/', '\\'].map(|lead| format!("{lead}{name}"))).collect();
    let names_it = |rules: &Path| {
        let bytes = disk::read(rules, FILE_BYTES).unwrap_or_default();
        let text = decode("", &bytes).unwrap_or_default().to_lowercase();
        let mut code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        code.any(|line| quoted.iter().any(|name| line.contains(name)))
    };
    let folders = [real.parent(), Some(Path::new("."))].into_iter().flatten();
    let files = folders.flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
    let mut rules = files.filter(|file| file.extension().is_some_and(|it| it == "rules"));
    disk::is_sought(path) || rules.any(|file| names_it(&file))
}

/// It begins as a file of rules does, whatever mistakes follow, or is all sound declarations.
fn is_rules(text: &str) -> bool {
    const HEADERS: [&str; 5] = ["ruleset", "variant", "errata", "scenario", "module"];
    let mut code = text.lines().map(str::trim).filter(|line| !line.starts_with(['/', '@']));
    let first_word = code.find_map(|line| line.split_whitespace().next());
    if first_word.is_some_and(|word| HEADERS.contains(&word)) {
        return true;
    }
    let mut files = Files::default();
    let mut diagnostics = Vec::new();
    let file = files.add("", text);
    let tree = parse_file(&files, file, &mut diagnostics);
    let is_sound = !diagnostics.iter().any(Diagnostic::is_error);
    tree.header.is_some() || is_sound && !tree.declarations.is_empty()
}

/// Whether most of its lines are cut into the same number of cells, as in a sheet saved as text.
fn is_in_columns(text: &str) -> bool {
    const LINES: usize = 200;
    // Prose puts a space after a comma, and JSON, HTML and Markdown have their own beginnings.
    let is_row = |line: &&str| !line.starts_with([' ', '{', '<', '|']);
    let lines: Vec<&str> = text.lines().filter(|it| !it.trim().is_empty()).take(LINES).collect();
    [',', ';', '\t', '|'].into_iter().any(|delimiter| {
        let mut rows_by_width: BTreeMap<usize, usize> = BTreeMap::new();
        for line in lines.iter().copied().filter(is_row) {
            let unquoted: String = line.split('"').step_by(2).collect::<Vec<_>>().join("x");
            let cells: Vec<&str> = unquoted.split(delimiter).collect();
            if cells.len() > 2 || cells.len() == 2 && cells[1].starts_with(|c| c != ' ') {
                *rows_by_width.entry(cells.len()).or_default() += 1;
            }
        }
        rows_by_width.values().any(|&rows| rows >= 2 && rows * 2 >= lines.len())
    })
}

//! A spreadsheet as it is being read, with every question that it raises, and the scenario that it makes.

use std::path::Path;

use enfilade_geometry::plane::Point;
use enfilade_tasks::import::{Advice, HEADINGS, Import, Imported, NEXT_STEPS, Need, Survey};
use enfilade_tasks::layout::{Layout, MapEdit};
use enfilade_tasks::work::Diagnostics;
use enfilade_values::in_words;
use serde::{Deserialize, Serialize};

use crate::errors::in_sentences;
use crate::files::UserFiles;

/// A new scenario begins with a table of six feet by four, in micrometres, or so many hexes; and with so many turns.
const TABLE: [f64; 2] = [1_828_800.0, 1_219_200.0];
const HEXES: [f64; 2] = [20.0, 14.0];
const TURNS: u32 = 10;

/// A request to make a scenario of a spreadsheet, with what its author has said of it.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ImportRequest {
    spreadsheet: String,
    rules: String,
    /// The name and the title that the scenario will have.
    file: String,
    title: String,
    sheet: Option<String>,
    /// A subject, and the headings of its columns.
    columns: Vec<(String, Vec<String>)>,
    defaults: Vec<(String, String)>,
    synonyms: Vec<(String, String)>,
    left_out: Vec<String>,
}

/// What was seen in a spreadsheet, what is still to be asked, and what it makes once nothing is.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Reading {
    /// The name of each sheet of a workbook, and whether it was read.
    sheets: Vec<(String, bool)>,
    columns: Vec<SheetColumn>,
    /// All that a column can be read for.
    subjects: Vec<String>,
    questions: Vec<Question>,
    /// What is wrong that no question covers.
    errors: Vec<String>,
    warnings: Vec<String>,
    /// The text of the scenario, and an account of how the sheet was read.
    made: Option<(String, String)>,
}

/// One column of a sheet, with its first cells.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SheetColumn {
    sheet: Option<String>,
    heading: String,
    /// From one.
    heading_row: usize,
    subject: Option<String>,
    cells: Vec<String>,
}

/// Something that only the author of a sheet can say.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Question {
    Sheet,
    Column {
        subject: String,
    },
    /// Which of the `choices` a column of strengths counts.
    Counting {
        heading: String,
        choices: Vec<String>,
    },
    /// It has no `rows` if the whole column is missing, and no `choices` if it is a number.
    Blank {
        subject: String,
        rows: Vec<usize>,
        choices: Vec<String>,
    },
    Word {
        subject: String,
        word: String,
        choices: Vec<String>,
        guess: Option<String>,
    },
}

impl From<Need> for Question {
    fn from(need: Need) -> Self {
        match need {
            Need::Sheet { .. } => Self::Sheet,
            Need::Column { subject, .. } => Self::Column { subject },
            Need::Counting { heading, choices } => Self::Counting { heading, choices },
            Need::Default { subject, rows, choices } => Self::Blank { subject, rows, choices },
            Need::Meaning { subject, word, choices, guess } => {
                Self::Word { subject, word, choices, guess }
            }
        }
    }
}

pub fn import(user_files: &UserFiles, request: ImportRequest) -> Result<Reading, Diagnostics> {
    /// The codes of the errors that each come with a question.
    const ASKED: [&str; 4] = ["unknown-word", "blank-cell", "missing-column", "men-or-pieces"];
    let ImportRequest {
        spreadsheet,
        rules,
        file,
        title,
        sheet,
        columns,
        defaults,
        synonyms,
        left_out,
    } = request;
    let runs = |headings: Vec<String>| headings.into_iter().map(|it| [it.clone(), it]).collect();
    let columns =
        columns.into_iter().map(|(subject, headings)| (subject, runs(headings))).collect();
    let pooled = defaults.iter().filter(|(subject, value)| *value == format!("The {subject}"));
    let pooled = Vec::from_iter(pooled.map(|(subject, _)| subject.clone()));
    let import = Import {
        spreadsheet: &spreadsheet,
        rules: &rules,
        path: Path::new(&file),
        bases: std::slice::from_ref(&rules),
        advice: Advice { sheet, columns, defaults, synonyms, left_out },
    };
    let mut survey = Survey::default();
    let (made, told) = match import.run(user_files, &mut survey) {
        Ok(Imported { text, mustered, represented, warnings }) => {
            let account = enfilade_report::import::account(&mustered, &represented);
            let text = pooled.iter().fold(text, |text, level| named_by_side(&text, level));
            (Some((ready_to_draw(user_files, &file, text, title)?, account)), warnings)
        }
        Err(problem) => (None, problem),
    };
    let Survey { sheets, columns, needs, pieces } = survey;
    let (errors, warnings): (Vec<_>, Vec<_>) =
        told.diagnostics.iter().partition(|it| it.is_error());
    let errors = errors.into_iter().filter(|it| needs.is_empty() || !ASKED.contains(&it.code));
    let columns = columns.into_iter().map(|it| SheetColumn {
        sheet: it.sheet,
        heading: it.heading,
        heading_row: it.heading_row,
        subject: it.subject,
        cells: it.cells,
    });
    Ok(Reading {
        sheets: sheets.into_iter().map(|it| (it.name, it.is_read)).collect(),
        columns: columns.collect(),
        subjects: HEADINGS.iter().map(|(subject, _)| subject.to_string()).chain(pieces).collect(),
        errors: errors.map(in_sentences).collect(),
        warnings: warnings.into_iter().map(in_sentences).collect(),
        questions: needs.into_iter().map(Question::from).collect(),
        made,
    })
}

/// Where each side has been made one command of some `level`, "The division" becomes "Union division".
fn named_by_side(text: &str, level: &str) -> String {
    let (plain, mut side) = (format!("\"The {level}"), "The".to_owned());
    let lines = text.split_inclusive('\n').map(|line| {
        if let Some(name) = line.strip_prefix("side ").and_then(|it| it.split(' ').next()) {
            side = in_words(name);
        }
        line.replace(&plain, &format!("\"{side} {level}"))
    });
    lines.collect()
}

/// The `text` of a scenario, with a title, a clock and an empty map of the sort that its terrain is for.
fn ready_to_draw(
    user_files: &UserFiles,
    file: &str,
    text: String,
    title: String,
) -> Result<String, Diagnostics> {
    let mut files = user_files.clone();
    files.rules.insert(file.to_owned(), text.replacen(NEXT_STEPS, "", 1));
    let mut layout = Layout::of(&files, file)?;
    let shapes = Vec::from_iter(layout.terrain().into_iter().flat_map(|kind| kind.shapes));
    let is_of_hexes = !shapes.is_empty() && shapes.iter().all(|shape| shape.contains("hex"));
    let [width, depth] =
        if is_of_hexes { HEXES } else { TABLE.map(|side| (side / layout.ruler.size).round()) };
    let edits = [
        MapEdit::Retitle { title },
        MapEdit::SetTurns { turns: TURNS },
        MapEdit::Resize { is_of_hexes, width, depth },
    ];
    for edit in edits {
        let (revised, after) = layout.edited(&files, file, &edit, &|&at: &Point| at)?;
        files.rules.extend(revised);
        layout = after;
    }
    Ok(files.rules.remove(file).unwrap_or_default())
}

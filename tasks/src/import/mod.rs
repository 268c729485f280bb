//! A spreadsheet's order of battle, as the checked text of a scenario.

mod text;

use std::collections::BTreeMap;
use std::path::Path;

use enfilade_compiler::muster::{Line, Mustered, first_few, muster};
use enfilade_compiler::{Inputs, Rules, Sources, find_spreadsheet, load};
use enfilade_grammar::tree::{ColumnChoice, Name, Reading};
use enfilade_grammar::{Diagnostic, Files, Remark, Span, Tip, is_name};
use enfilade_spreadsheet::Request;
pub use enfilade_spreadsheet::{HEADINGS, Need, Survey};
use enfilade_values::Value;

use crate::draft::load_draft;
use crate::work::{Compiled, Diagnostics, Faces, compile, items, number};
pub use text::{NEXT_STEPS, left_out, scenario};

/// A spreadsheet to make a scenario from, and how to read it.
pub struct Import<'a> {
    pub spreadsheet: &'a str,
    pub rules: &'a str,
    /// Where the scenario is to be, and what it must write there to reach those rules.
    pub path: &'a Path,
    pub bases: &'a [String],
    pub advice: Advice,
}

/// What the author has said of how a sheet is to be read.
#[derive(Default)]
pub struct Advice {
    pub sheet: Option<String>,
    /// A subject, and the first and last heading of each run of columns that has it.
    pub columns: Vec<(String, Vec<[String; 2]>)>,
    /// A subject, and what a blank stands for.
    pub defaults: Vec<(String, String)>,
    pub synonyms: Vec<(String, String)>,
    pub left_out: Vec<String>,
}

impl Advice {
    fn reading(&self) -> Reading {
        let name = |text: &str| Name { text: text.trim().to_owned(), span: Span::default() };
        let choice = |subject: &str, headings, default| ColumnChoice {
            subject: name(&subject.to_lowercase()),
            headings,
            default,
        };
        let run = |[first, last]: &[String; 2]| [name(first), name(last)];
        let columns = self.columns.iter();
        let columns = columns.map(|(what, all)| choice(what, all.iter().map(run).collect(), None));
        let defaults =
            self.defaults.iter().map(|(what, value)| choice(what, Vec::new(), Some(name(value))));
        let synonyms = self.synonyms.iter().map(|(word, meaning)| [name(word), name(meaning)]);
        Reading {
            sheet: self.sheet.as_deref().map(name),
            columns: columns.chain(defaults).collect(),
            synonyms: synonyms.collect(),
            left_out: self.left_out.iter().map(|text| name(text)).collect(),
        }
    }
}

/// The checked text of a scenario, and the facts of how it was made from a spreadsheet.
pub struct Imported {
    pub text: String,
    /// What was made of the sheet.
    pub mustered: Mustered,
    /// An item for each unit, in the order of the scenario.
    pub represented: Vec<Represented>,
    pub warnings: Diagnostics,
}

/// The men and the guns that a unit stands for in the game, where the game says.
pub type Represented = [Option<f64>; 2];

impl Import<'_> {
    /// `survey` gets what was seen and what is still needed, whether or not a scenario is made.
    pub fn run(&self, sources: &dyn Sources, survey: &mut Survey) -> Result<Imported, Diagnostics> {
        let rules = load(sources, Some(self.rules));
        compile(&rules, &Inputs::default(), None, true)?;
        let document = find_spreadsheet(sources, self.spreadsheet, Some(Path::new("")))?;
        let reading = self.advice.reading();
        let mut files = rules.files.clone();
        let request = Request::new(&reading, None);
        let mut mustered = match muster(&rules, &mut files, &document, request, &[], survey) {
            Ok(mustered) => mustered,
            Err(diagnostics) => return Err(Diagnostics { files, diagnostics }),
        };

        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        let name = if is_name(&stem) { &stem } else { "imported" };
        let lines = scenario(name, self.bases, &mustered);
        let text: String = lines.iter().map(|line| format!("{}\n", line.text)).collect();
        let draft = load_draft(sources, self.path, &text);
        let compiled = compile(&draft, &Inputs::default(), Some(&rounding_query(&draft)), true)
            .map_err(|problem| at_the_rows(problem, self.path, &lines, &files))?;
        let represented = represented(&compiled)?;
        let warnings = Diagnostics { files, diagnostics: std::mem::take(&mut mustered.warnings) };
        Ok(Imported { text, mustered, represented, warnings })
    }
}

/// Asks the game how many men and guns each unit stands for.
pub(crate) fn rounding_query(rules: &Rules) -> String {
    let ask = |rule: &str, one: &str| match rules.declaration(rule) {
        Ok(_) => format!("if let amount = {rule}(each) {{ [amount / {one}] }} else {{ [] }}"),
        Err(_) => "[0].take(0)".to_owned(),
    };
    let [men, guns] = [ask("men_represented", "(1 men)"), ask("guns_represented", "1")];
    format!("roster(Unit).map(each => ({men}, {guns}))")
}

pub(crate) fn represented(compiled: &Compiled) -> Result<Vec<Represented>, Diagnostics> {
    let units = compiled.roll(Faces::Seed(0)).value?;
    let amount = |unit: &Value, at: usize| number(items(items(unit).get(at)?).first()?);
    Ok(items(&units).iter().map(|unit| [amount(unit, 0), amount(unit, 1)]).collect())
}

/// The draft is never written, so what is wrong with a unit is shown at the cell that names it.
fn at_the_rows(problem: Diagnostics, draft: &Path, lines: &[Line], sheets: &Files) -> Diagnostics {
    let Diagnostics { mut files, mut diagnostics } = problem;
    diagnostics.retain(Diagnostic::is_error);
    let mut units = Vec::new();
    for line in lines {
        units.extend(std::iter::repeat_n(line.unit, line.text.split('\n').count()));
    }
    let mut copies = BTreeMap::new();
    for error in &mut diagnostics {
        let Some(label) = error.labels.first_mut() else { continue };
        let is_in_draft = Path::new(files.name(label.span.file)) == draft;
        let unit = units.get(files.position(label.span).0 - 1).copied().flatten();
        let Some(origin) = unit.filter(|_| is_in_draft).map(|unit| unit.origin) else { continue };
        let copy = || files.add(sheets.name(origin.file), sheets.text(origin.file));
        label.span = Span { file: *copies.entry(origin.file).or_insert_with(copy), ..origin };
        error
            .help
            .get_or_insert(Remark::from("Correct the sheet, or ").then(Tip::LeaveOutRow).then("."));
    }
    Diagnostics { files, diagnostics: first_few(diagnostics) }
}

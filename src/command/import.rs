//! `import`: a spreadsheet's order of battle, as a scenario.

use std::path::{Path, PathBuf};

use clap::Args;
use enfilade_compiler::muster::{Line, Request, first_few, muster};
use enfilade_compiler::{Document, Inputs, Rules, load};
use enfilade_grammar::tree::{ColumnChoice, Name, Reading};
use enfilade_grammar::{Diagnostic, Files, Span, is_name};
use enfilade_report::import::{Represented, account, scenario};
use enfilade_report::plain;
use enfilade_stdlib::Value;
use enfilade_stdlib::number::to_f64;

use super::arguments::name_and_value;
use super::draft::{WithDraft, bases, create};
use super::output::Output;
use crate::disk::Disk;
use crate::work::{Compiled, Faces, Problem, compile};

#[derive(Args)]
pub struct Import {
    /// A .csv, .tsv or .xlsx file
    file: String,

    /// The game to muster it for: a file or a bundled name; A+B stacks variant B on A
    #[arg(short, long)]
    rules: String,

    /// The sheet of a workbook [default: the only one with troops in it]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,

    /// Where to find something: men=Present, name=Number+State, guns=Rifles..Howitzers
    #[arg(long, value_name = "WHAT=HEADINGS", value_parser = name_and_value)]
    column: Vec<(String, String)>,

    /// What a blank cell or a missing column stands for: quality=veteran
    #[arg(long, value_name = "WHAT=VALUE", value_parser = name_and_value)]
    default: Vec<(String, String)>,

    /// Take one word for another: USA=union
    #[arg(long, value_name = "WORD=WORD", value_parser = name_and_value)]
    means: Vec<(String, String)>,

    /// Leave out the rows of this name, command, arm or side
    #[arg(long, value_name = "NAME")]
    leave_out: Vec<String>,
}

impl Import {
    fn reading(&self) -> Reading {
        let name = |text: &str| Name { text: text.trim().to_owned(), span: Span::default() };
        let run =
            |run: &str| <[&str; 2]>::from(run.split_once("..").unwrap_or((run, run))).map(name);
        let choice = |subject: &str, headings, default| ColumnChoice {
            subject: name(&subject.to_lowercase()),
            headings,
            default,
        };
        let columns = self
            .column
            .iter()
            .map(|(what, all)| choice(what, all.split('+').map(run).collect(), None));
        let defaults =
            self.default.iter().map(|(what, value)| choice(what, Vec::new(), Some(name(value))));
        Reading {
            sheet: self.sheet.as_deref().map(name),
            columns: columns.chain(defaults).collect(),
            synonyms: self
                .means
                .iter()
                .map(|(word, meaning)| [name(word), name(meaning)])
                .collect(),
            left_out: self.leave_out.iter().map(|text| name(text)).collect(),
        }
    }
}

pub fn import(arguments: &Import, output: &Output) -> Result<(), Problem> {
    let rules = load(&Disk, Some(&arguments.rules));
    compile(&rules, &Inputs::default(), None, true)?;
    let document = Document::find(&Disk, &arguments.file, Some(Path::new("")))?;
    let (reading, mut files) = (arguments.reading(), rules.files.clone());
    let request = Request { reading: &reading, path: None };
    let mustered = match muster(&rules, &mut files, &document, request, &[]) {
        Ok(mustered) => mustered,
        Err(diagnostics) => return Err(Problem { files, diagnostics }),
    };

    let path = output.file.clone().unwrap_or_else(|| PathBuf::from("imported.rules"));
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let name = if is_name(&stem) { &stem } else { "imported" };
    let lines = scenario(name, &bases(&arguments.rules, &path), &mustered);
    let text: String = lines.iter().map(|line| format!("{}\n", line.text)).collect();
    let draft = load(&WithDraft { path: &path, text: &text }, Some(&path.to_string_lossy()));
    let compiled = compile(&draft, &Inputs::default(), Some(&rounding_query(&draft)), true)
        .map_err(|problem| at_the_rows(problem, &path, &lines, &files))?;
    let account = account(&mustered, &represented(&compiled)?);

    match &output.file {
        Some(path) => create(path, &text)?,
        None => output.result(&text)?,
    }
    output.diagnostics(&files, &mustered.warnings);
    output.remark(&account);
    if let Some(path) = &output.file {
        output.remark(&format!("Wrote `{}`.\n", plain(&path.to_string_lossy())));
    }
    Ok(())
}

/// Asks the game how many men and guns each unit stands for.
fn rounding_query(rules: &Rules) -> String {
    let ask = |rule: &str, one: &str| match rules.declaration(rule) {
        Ok(_) => format!("if let amount = {rule}(each) {{ [amount / {one}] }} else {{ [] }}"),
        Err(_) => "[0].take(0)".to_owned(),
    };
    let [men, guns] = [ask("men_represented", "(1 men)"), ask("guns_represented", "1")];
    format!("roster(Unit).map(each => ({men}, {guns}))")
}

fn represented(compiled: &Compiled) -> Result<Vec<Represented>, Problem> {
    fn items(value: &Value) -> &[Value] {
        if let Value::List(items) | Value::Tuple(items) = value { items } else { &[] }
    }
    let units = compiled.roll(Faces::Seed(0)).value?;
    let amount =
        |unit: &Value, at: usize| items(items(unit).get(at)?).first()?.amount().map(to_f64);
    Ok(items(&units).iter().map(|unit| [amount(unit, 0), amount(unit, 1)]).collect())
}

/// The draft is never written, so what is wrong with a unit is shown at the cell that names it.
fn at_the_rows(problem: Problem, draft: &Path, lines: &[Line], sheets: &Files) -> Problem {
    let Problem { mut files, mut diagnostics } = problem;
    diagnostics.retain(Diagnostic::is_error);
    let mut units = Vec::new();
    for line in lines {
        units.extend(std::iter::repeat_n(line.unit, line.text.split('\n').count()));
    }
    let mut sheet = None;
    for error in &mut diagnostics {
        let Some(label) = error.labels.first_mut() else { continue };
        let is_in_draft = Path::new(files.name(label.span.file)) == draft;
        let unit = units.get(files.position(label.span).0 - 1).copied().flatten();
        let Some(origin) = unit.filter(|_| is_in_draft).map(|unit| unit.origin) else { continue };
        let copy = || files.add(sheets.name(origin.file), sheets.text(origin.file));
        label.span = Span { file: *sheet.get_or_insert_with(copy), ..origin };
        error.help.get_or_insert("Correct the sheet, or name the row with `--leave-out`.".into());
    }
    Problem { files, diagnostics: first_few(diagnostics) }
}

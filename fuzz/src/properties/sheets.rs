//! The importer.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::sync::LazyLock;

use enfilade_compiler::muster::muster;
use enfilade_compiler::{Inputs, Rules, load};
use enfilade_grammar::tree::{Body, Reading};
use enfilade_grammar::{Diagnostic, Files, parse_file};
use enfilade_report::import::account;
use enfilade_spreadsheet::{Request, Spreadsheet, Survey};
use enfilade_tasks::import::scenario;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::input::Input;
use super::running::compile;
use super::{assert_printable, assert_tellable};

static ARMY: LazyLock<Rules> = LazyLock::new(|| load(&Input(Vec::new()), Some("army")));

/// A sheet is refused clearly, or else it becomes a scenario that parses.
///
/// The sheet is the part called `t.csv`, or else all of the parts packed as a workbook, so that a
/// change gets past the archive's checksums. A part called `how` is a `spreadsheet` declaration.
pub fn importer(bytes: &[u8]) -> bool {
    let input = Input::new(bytes);
    let content = match input.0.iter().find(|(name, _)| name == "t.csv") {
        _ if bytes.starts_with(b"PK") => bytes.to_vec(),
        Some((_, content)) => content.clone(),
        None => workbook(&input),
    };
    let mut files = ARMY.files.clone();
    let reading = reading(&mut files, &input.text("how").unwrap_or_default());
    let document = Spreadsheet { name: "t.csv".into(), content: content.into() };
    let request = Request::new(&reading, None);
    let mustered = match muster(&ARMY, &mut files, &document, request, &[], &mut Survey::default())
    {
        Ok(mustered) => mustered,
        Err(errors) => {
            assert!(errors.iter().any(Diagnostic::is_error));
            assert_tellable(&files, &errors);
            return true;
        }
    };
    assert_tellable(&files, &mustered.warnings);
    assert_printable(&account(&mustered, &[]));
    let lines = scenario("imported", &["army".into()], &mustered);
    let text: String = lines.iter().map(|line| format!("{}\n", line.text)).collect();
    let (file, mut found) = (files.add("imported.rules", &text), Vec::new());
    parse_file(&files, file, &mut found);
    assert!(!found.iter().any(Diagnostic::is_error), "{text}");
    // Checking takes far longer than all the rest, so only some are checked.
    if lines.len() < 100 && text.len().is_multiple_of(16) {
        let imported = Input(vec![("game.rules".into(), text.into())]).rules();
        compile(&imported, &Inputs::default(), None);
    }
    true
}

fn reading(files: &mut Files, text: &str) -> Reading {
    let file = files.add("how", text);
    let declarations = parse_file(files, file, &mut Vec::new()).declarations;
    let found = declarations.into_iter().find_map(|declaration| match declaration.body {
        Body::Spreadsheet(reading) => Some(*reading),
        _ => None,
    });
    found.unwrap_or_default()
}

fn workbook(input: &Input) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let unpacked = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for (name, content) in BTreeMap::from_iter(input.0.iter().map(|(name, it)| (name, it))) {
        if archive.start_file(name, unpacked).is_ok() {
            archive.write_all(content).unwrap();
        }
    }
    archive.finish().map(Cursor::into_inner).unwrap_or_default()
}

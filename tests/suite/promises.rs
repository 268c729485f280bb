//! Holds this build to what worked against each release; see `tests/promises/README.md`.

#![allow(clippy::disallowed_types, reason = "a watching command must be read while it runs")]

use std::collections::BTreeSet;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use rayon::prelude::*;
use serde::Deserialize;
use serde_json::Value;

use crate::support::{Folder, Ran, files_in, project, text_of};

const TOLERANCE: f64 = 1e-9;
/// Turns a watcher that stays silent into a failure.
const PATIENCE: Duration = Duration::from_secs(120);
/// Every command takes these, so one case holds each.
const SHARED_FLAGS: [&str; 5] = ["--help", "--threads", "--format", "--output", "--narrate"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Cases {
    case: Vec<Case>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    #[serde(default)]
    first: Vec<String>,
    run: String,
    #[serde(default)]
    input: String,
    #[serde(default)]
    status: i32,
    written: Option<String>,
    json: Option<String>,
    includes: Option<String>,
    columns: Option<String>,
    #[serde(default)]
    prints: Vec<String>,
}

/// What a folder holds, in order, less the hidden files that editors and file managers leave.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let all = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut shown: Vec<PathBuf> =
        all.filter(|path| !path.file_name().unwrap().to_string_lossy().starts_with('.')).collect();
    shown.sort();
    shown
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() {
        entries(path).iter().flat_map(|entry| files_under(entry)).collect()
    } else {
        vec![path.to_owned()]
    }
}

fn relative(path: &Path, folder: &Path) -> String {
    path.strip_prefix(folder).unwrap().to_string_lossy().replace('\\', "/")
}

fn releases() -> Vec<PathBuf> {
    entries(&project("tests/promises")).into_iter().filter(|path| path.is_dir()).collect()
}

/// Each case, with the folder of the files that it runs among.
fn cases() -> Vec<(PathBuf, Case)> {
    let mut all = Vec::new();
    for release in releases() {
        for path in files_under(&release.join("commands")) {
            let cases: Cases = toml::from_str(&text_of(&path)).unwrap();
            all.extend(cases.case.into_iter().map(|case| (release.join("files"), case)));
        }
    }
    assert!(!all.is_empty());
    all
}

fn assert_none(faults: &[String], advice: &str) {
    assert!(faults.is_empty(), "{}\n\n{advice}", faults.join("\n"));
}

/// Whether `piece` is in `text`, other than as the start of a longer word.
fn mentions(text: &str, piece: &str) -> bool {
    let in_word = |c: char| c.is_alphanumeric() || c == '_';
    text.match_indices(piece)
        .any(|(at, _)| !(piece.ends_with(in_word) && text[at + piece.len()..].starts_with(in_word)))
}

#[derive(Clone, Copy, PartialEq)]
enum Arrays {
    ItemByItem,
    AmongOthers,
}

/// Fails with the path to the first thing that was promised and is not there.
fn keeps(now: &Value, promised: &Value, arrays: Arrays) -> Result<(), String> {
    match (now, promised) {
        (_, Value::String(any)) if any == "*" => Ok(()),
        (Value::Object(now), Value::Object(promised)) => {
            for (key, wanted) in promised {
                let field = now.get(key).ok_or_else(|| format!(".{key} is gone"))?;
                keeps(field, wanted, arrays).map_err(|fault| format!(".{key}{fault}"))?;
            }
            Ok(())
        }
        (Value::Array(now), Value::Array(promised)) if arrays == Arrays::AmongOthers => {
            for wanted in promised {
                if !now.iter().any(|item| keeps(item, wanted, arrays).is_ok()) {
                    return Err(format!(" has no {wanted}"));
                }
            }
            Ok(())
        }
        (Value::Array(now), Value::Array(promised)) if now.len() == promised.len() => {
            for (at, (item, wanted)) in now.iter().zip(promised).enumerate() {
                keeps(item, wanted, arrays).map_err(|fault| format!("[{at}]{fault}"))?;
            }
            Ok(())
        }
        _ => match (now.as_f64(), promised.as_f64()) {
            (Some(a), Some(b)) if (a - b).abs() <= TOLERANCE => Ok(()),
            _ if now == promised => Ok(()),
            _ => Err(format!(" is {now}, and was {promised}")),
        },
    }
}

/// A watcher never ends, so it succeeds by printing its first line.
fn watch(folder: &Folder, line: &str) -> Ran {
    let mut watcher = Command::new(env!("CARGO_BIN_EXE_enfilade"))
        .args(shlex::split(line).unwrap())
        .current_dir(folder.path(""))
        .env_remove("CLICOLOR_FORCE")
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut printed = BufReader::new(watcher.stdout.take().unwrap());
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut first = String::new();
        printed.read_line(&mut first).unwrap();
        sender.send(first).ok();
    });
    let out = receiver.recv_timeout(PATIENCE).unwrap_or_default();
    watcher.kill().ok();
    watcher.wait().unwrap();
    Ran { status: (!out.is_empty()).then_some(0), out, err: String::new() }
}

fn try_case(files: &Path, case: &Case) -> Result<(), String> {
    let folder = Folder::empty();
    for path in files_under(files) {
        folder.write(&relative(&path, files), fs::read(&path).unwrap());
    }
    for line in &case.first {
        let ran = folder.shell(line);
        if ran.status != Some(0) {
            return Err(format!("`{line}` fails:\n{}", ran.said()));
        }
    }
    let ran = if case.run.contains("--watch") {
        watch(&folder, &case.run)
    } else {
        folder.converse(&case.run, case.input.as_str())
    };
    if ran.status != Some(case.status) {
        return Err(format!("exit status {:?}, and was {}\n{}", ran.status, case.status, ran.err));
    }
    let result = match &case.written {
        Some(name) => fs::read_to_string(folder.path(name)).map_err(|e| format!("{name}: {e}"))?,
        None => ran.out,
    };
    for (text, arrays) in [(&case.json, Arrays::ItemByItem), (&case.includes, Arrays::AmongOthers)]
    {
        let Some(text) = text else { continue };
        let now: Value = serde_json::from_str(&result).map_err(|error| error.to_string())?;
        let promised: Value = serde_json::from_str(text).unwrap();
        keeps(&now, &promised, arrays)?;
    }
    let headings = result.lines().next().unwrap_or_default();
    if let Some(columns) = &case.columns
        && !format!("{headings},").starts_with(&format!("{columns},"))
    {
        return Err(format!("the columns are {headings}, and were {columns}"));
    }
    match case.prints.iter().find(|piece| !mentions(&result, piece)) {
        Some(piece) => Err(format!("does not print {piece:?}")),
        None => Ok(()),
    }
}

#[test]
fn what_worked_against_a_release_still_works() {
    let faults: Vec<String> = cases()
        .par_iter()
        .filter_map(|(files, case)| {
            try_case(files, case).err().map(|fault| format!("enfilade {}: {fault}", case.run))
        })
        .collect();
    assert_none(&faults, "Users rely on these. Change the code, and not the case.");
}

/// The lines of a page of help that begin an entry, which are indented less than its description.
fn help_entries(page: &str) -> Vec<&str> {
    let is_entry = |line: &&str| (1..=6).contains(&(line.len() - line.trim_start().len()));
    page.lines().filter(is_entry).map(str::trim).collect()
}

#[test]
fn every_command_and_flag_has_a_case() {
    let (folder, mut held) = (Folder::empty(), BTreeSet::new());
    for (_, case) in cases().iter().filter(|(_, case)| case.status == 0) {
        for line in case.first.iter().chain([&case.run]) {
            let words = shlex::split(line).unwrap();
            held.insert(words[0].clone());
            held.extend(words.iter().map(|word| format!("{} {word}", words[0])));
        }
    }
    let help = folder.shell("-h").out;
    let commands = help.split_once("Commands:").unwrap().1.split("\n\n").next().unwrap();
    let mut wanted = Vec::new();
    for entry in help_entries(commands) {
        let command = entry.split(' ').next().unwrap();
        wanted.push(command.to_owned());
        let page = folder.shell(&format!("{command} -h")).out;
        for option in help_entries(&page).into_iter().filter(|entry| entry.starts_with('-')) {
            let flag = option.split(' ').find(|word| word.starts_with("--"));
            let own = flag.filter(|flag| !SHARED_FLAGS.contains(flag));
            wanted.extend(own.map(|flag| format!("{command} {flag}")));
        }
    }
    assert!(wanted.contains(&"odds --fractions".to_owned()), "the help was not understood");
    wanted.retain(|one| !held.contains(one));
    assert_none(&wanted, "Add a file of cases for these under tests/promises.");
}

#[test]
fn frozen_files_are_as_they_were() {
    let list = text_of(&project("tests/promises/checksums.txt"));
    let mut frozen = files_in("tests/playing", "battle");
    frozen.extend(releases().iter().flat_map(|release| files_under(release)));
    let line_for = |path: &PathBuf| {
        let checksum = crc32fast::hash(&fs::read(path).unwrap());
        format!("{checksum:08x} {}", relative(path, &project("")))
    };
    let now: Vec<String> = frozen.iter().map(line_for).collect();
    let is_there = |line: &&str| now.iter().any(|own| own == line);
    let changed: Vec<String> =
        list.lines().filter(|line| !is_there(line)).map(str::to_owned).collect();
    assert_none(
        &changed,
        "These stand for files that users have, and were edited, moved or removed. \
         Put them back. Add a file, and do not edit one.",
    );
    let unlisted: Vec<String> =
        now.iter().filter(|own| !list.lines().any(|line| line == own.as_str())).cloned().collect();
    assert_none(&unlisted, "Add these lines to tests/promises/checksums.txt, to freeze the files.");
}

#[test]
fn a_result_may_gain_fields_but_not_lose_or_change_them() {
    let holds = |now: &str, arrays| {
        let promised = serde_json::json!({ "odds": [0.5], "help": "*" });
        keeps(&serde_json::from_str::<Value>(now).unwrap(), &promised, arrays).is_ok()
    };
    assert!(holds(r#"{"odds": [0.5000000000001], "help": null, "new": 1}"#, Arrays::ItemByItem));
    assert!(holds(r#"{"odds": [0, 0.5], "help": null}"#, Arrays::AmongOthers));
    assert!(!holds(r#"{"odds": [0.5, 0], "help": null}"#, Arrays::ItemByItem));
    assert!(!holds(r#"{"odds": [0.51], "help": null}"#, Arrays::AmongOthers));
    assert!(!holds(r#"{"odds": [0.5]}"#, Arrays::ItemByItem));
}

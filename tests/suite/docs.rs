//! Runs every example in the docs, a page at a time in a folder of its own.
//!
//! A `rules` block with a header begins a file, and one without goes on the end of the last file.
//! The file must then pass its examples with no warning or, for `rules broken`, fail to check. A
//! `console` block holds commands with their output, in which `...` stands for any lines, and
//! what follows `>` is typed in.
//! A `csv NAME` block is a file of that name.
//! A `pasted` block is the file `pasted.rules`, and a `formatted` block what that must then hold.
//! A page with `<!-- continues OTHER.md -->` in it starts with the files of that page.

use std::collections::BTreeMap;
use std::path::Path;

use rayon::prelude::*;

use crate::support::{Folder, files_in, project, text_of};

struct Page {
    folder: Folder,
    /// The text of each file, without any broken block.
    files: BTreeMap<String, String>,
    current: String,
}

impl Page {
    fn rules(&mut self, block: &str, is_broken: bool) -> Result<(), String> {
        for (name, text) in &self.files {
            self.folder.write(name, text);
        }
        let header = block.lines().find_map(|line| {
            ["ruleset ", "variant ", "errata ", "scenario ", "module "]
                .iter()
                .find_map(|word| line.strip_prefix(word))
        });
        let (name, text) = match header.and_then(|rest| rest.split(' ').next()) {
            Some(name) => (format!("{name}.rules"), block.to_owned()),
            None => (self.current.clone(), format!("{}\n{block}", self.files[&self.current])),
        };
        let ran =
            self.folder.write(&name, &text).run(&[if is_broken { "check" } else { "test" }, &name]);
        if !is_broken {
            self.files.insert(name.clone(), text);
            self.current = name;
        }
        let is_as_said = if is_broken {
            ran.status == Some(1)
        } else {
            ran.status == Some(0) && ran.err.is_empty()
        };
        if is_as_said { Ok(()) } else { Err(ran.said()) }
    }

    fn console(&self, block: &str) -> Result<(), String> {
        for exchange in format!("\n{block}").split("\n$ ").skip(1) {
            let (command, wanted) = exchange.split_once('\n').unwrap_or((exchange, ""));
            let arguments = command
                .strip_prefix("enfilade ")
                .or(command.strip_prefix("cargo run --release -- "));
            let answers = wanted.lines().filter_map(|line| line.strip_prefix('>'));
            let input: String = answers.map(|answer| format!("{answer}\n")).collect();
            let arguments = arguments.ok_or("only `enfilade` can be run")?;
            let said = self.folder.converse(arguments, input).said();
            // A battle echoes what a script types, and the prompt does not.
            let mut wanted = lines(wanted);
            wanted.retain(|line| !(arguments.starts_with("repl") && line.starts_with('>')));
            if !matches(&wanted, &lines(&said)) {
                return Err(format!("`{command}` gives:\n{said}"));
            }
        }
        Ok(())
    }
}

fn lines(text: &str) -> Vec<&str> {
    text.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect()
}

fn matches(wanted: &[&str], found: &[&str]) -> bool {
    match wanted.split_first() {
        None => found.is_empty(),
        Some((first, rest)) if first.trim() == "..." => {
            (0..=found.len()).any(|skipped| matches(rest, &found[skipped..]))
        }
        Some((first, rest)) => found.first() == Some(first) && matches(rest, &found[1..]),
    }
}

fn failures(path: &Path) -> Vec<String> {
    let current = "scratch.rules".to_owned();
    let files = [(current.clone(), "ruleset scratch\n".into())].into();
    run(&mut Page { folder: Folder::empty(), files, current }, path)
}

fn run(page: &mut Page, path: &Path) -> Vec<String> {
    let text = text_of(path);
    for rest in text.split("<!-- continues ").skip(1) {
        run(page, &path.with_file_name(rest.split(' ').next().unwrap()));
    }
    let (mut failures, mut line) = (Vec::new(), 1);
    for (index, piece) in text.split("\n```").enumerate() {
        let (kind, block) = piece.split_once('\n').unwrap_or((piece, ""));
        let outcome = match kind {
            _ if index % 2 == 0 => Ok(()),
            "rules" | "rules broken" => page.rules(&format!("{block}\n"), kind != "rules"),
            _ if kind.starts_with("csv ") => {
                page.folder.write(&kind["csv ".len()..], block);
                Ok(())
            }
            "pasted" => {
                page.folder.write("pasted.rules", block);
                Ok(())
            }
            "formatted" => match text_of(&page.folder.path("pasted.rules")) {
                text if text.trim_end() == block => Ok(()),
                text => Err(format!("the file holds:\n{text}")),
            },
            "console" => page.console(block),
            // The commands that build and test the project cannot be run from inside its tests.
            "sh" if block.lines().all(|line| line.starts_with("cargo ")) => Ok(()),
            _ => Err(format!("no test runs a `{kind}` block")),
        };
        failures.extend(outcome.err().map(|why| format!("{}:{line}: {why}", path.display())));
        line += piece.lines().count().max(1) + usize::from(piece.ends_with('\n'));
    }
    for link in text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
        if !link.contains("://") && !path.with_file_name(link).exists() {
            failures.push(format!("{}: nothing is at {link}", path.display()));
        }
    }
    failures
}

#[test]
fn every_example_in_the_docs_works() {
    let mut pages = files_in("docs", "md");
    pages.push(project("README.md"));
    let failures: Vec<String> = pages.par_iter().flat_map(|page| failures(page)).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

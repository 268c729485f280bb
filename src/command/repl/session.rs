//! The rules at the prompt. What has been declared there is a variant that is not yet on disk.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use enfilade_compiler::{Inputs, Rules, load};
use enfilade_grammar::tree::{Action, Body, Declaration};
use enfilade_grammar::{Diagnostic, Files, format, is_name, parse_file};
use enfilade_report::restating::written_bases;
use enfilade_tasks::draft::load_draft;
use enfilade_tasks::solve;
use enfilade_tasks::work::{Problem, compile};

use super::mistake;
use crate::command::draft::{bases, create};
use crate::command::output::Output;
use crate::disk::{self, Disk, Stamp};

const DRAFT: &str = "<prompt>.rules";

pub struct Session {
    typed: Typed,
    pub rules: Rules,
    pub inputs: Inputs,
    /// The files as they were when they were read.
    stamps: BTreeMap<PathBuf, Stamp>,
}

#[derive(Clone)]
struct Typed {
    base: Option<String>,
    entries: Vec<Entry>,
}

#[derive(Clone)]
struct Entry {
    name: String,
    text: String,
    /// Whether it stands in place of an earlier entry of the same name, as an `amend` does not.
    is_whole: bool,
    is_new: bool,
    /// The members or rows that an `amend` changes.
    parts: Vec<String>,
}

impl Typed {
    fn text(&self, name: &str, path: &Path) -> String {
        let header = match &self.base {
            Some(base) => format!("variant {name} of {}\n", written_bases(&bases(base, path))),
            None => format!("ruleset {name}\n"),
        };
        self.entries.iter().fold(header, |text, entry| format!("{text}\n{}\n", entry.text))
    }

    fn load(&self) -> Rules {
        if self.entries.is_empty() {
            return load(&Disk, self.base.as_deref());
        }
        let path = Path::new(DRAFT);
        load_draft(&Disk, path, &self.text("prompt", path))
    }
}

impl Session {
    pub fn new(base: Option<String>, inputs: Inputs) -> Result<Self, Problem> {
        let typed = Typed { base, entries: Vec::new() };
        let mut session =
            Self { typed: typed.clone(), rules: Rules::default(), inputs, stamps: BTreeMap::new() };
        session.change_to(typed).map(|()| session)
    }

    /// What to say that a result is under.
    pub fn name(&self) -> Option<String> {
        let changes = if self.typed.entries.is_empty() { "" } else { ", with your declarations" };
        self.typed.base.as_ref().map(|base| format!("{base}{changes}"))
    }

    /// All that Tab may complete.
    pub fn words(&self) -> impl Iterator<Item = String> {
        self.rules.words().map(str::to_owned)
    }

    /// Nothing changes unless the result is sound.
    fn change_to(&mut self, typed: Typed) -> Result<(), Problem> {
        let (rules, stamps) = (typed.load(), disk::take_sought());
        compile(&rules, &self.inputs, None, true)?;
        (self.typed, self.rules, self.stamps) = (typed, rules, stamps);
        Ok(())
    }

    /// Gives the files that have changed. They are taken even if they now have mistakes, since
    /// odds from the old text would pass for those of the new.
    pub fn reload_if_changed(&mut self) -> Vec<PathBuf> {
        let changed = self.stamps.iter().filter(|(path, stamp)| disk::stamp(path) != **stamp);
        let changed: Vec<PathBuf> = changed.map(|(path, _)| path.clone()).collect();
        if !changed.is_empty() {
            (self.rules, self.stamps) = (self.typed.load(), disk::take_sought());
        }
        changed
    }

    pub fn change_rules(&mut self, name: &str) -> Result<(), Problem> {
        self.change_to(Typed { base: Some(name.to_owned()), ..self.typed.clone() })
    }

    pub fn declare(&mut self, text: &str, output: &Output) -> Result<(), Problem> {
        let (mut files, mut diagnostics) = (Files::default(), Vec::new());
        let file = files.add("<prompt>", text);
        let tree = parse_file(&files, file, &mut diagnostics);
        if diagnostics.iter().any(Diagnostic::is_error) {
            return Err(Problem { files, diagnostics });
        }
        let [declaration] = &tree.declarations[..] else {
            return Err(mistake("Type one declaration at a time".to_owned()).into());
        };
        let (name, action) = (declaration.name.text.clone(), declaration.action);
        let (is_whole, is_new) = (action != Action::Amend, action == Action::Declare);
        let mut typed = self.typed.clone();
        let parts = self.parts_of(declaration);
        let is_restated = |old: &Entry| {
            !old.is_whole && !old.parts.is_empty() && old.parts.iter().all(|it| parts.contains(it))
        };
        let is_superseded = |old: &Entry| {
            old.name == name && (is_new || is_whole && !old.is_new || is_restated(old))
        };
        let place =
            typed.entries.iter().position(|old| is_superseded(old) && (old.is_whole || !is_whole));
        typed.entries.retain(|old| !is_superseded(old));
        let entry = Entry { name: name.clone(), text: text.to_owned(), is_whole, is_new, parts };
        typed.entries.insert(place.unwrap_or(usize::MAX).min(typed.entries.len()), entry);
        if let Body::Example { .. } = declaration.body {
            let compiled = compile(&typed.load(), &self.inputs, None, true)?;
            let own =
                compiled.program.examples.iter().rfind(|it| it.title == declaration.name.text);
            if let Some(failure) = own.and_then(|example| solve::failure(&compiled, example)) {
                return Err(compiled.problem(failure));
            }
            output.remark("It holds.\n");
        }
        self.change_to(typed).map_err(|mut problem| {
            for found in problem.diagnostics.iter_mut().filter(|it| it.code == "changed-twice") {
                found.help = Some(format!(
                    "Type the whole of the earlier change again, or first type `:forget {name}`."
                ));
            }
            problem
        })
    }

    /// A member is known by its name and what is done to it, and a row by its headings and keys.
    fn parts_of(&self, declaration: &Declaration) -> Vec<String> {
        let Body::Table { chart, .. } = &declaration.body else {
            let members = declaration.body.members().into_iter().flatten();
            return members
                .map(|it| format!("{} {}", it.action == Action::Declare, it.name.text))
                .collect();
        };
        let table = self.rules.declaration(&declaration.name.text).map(|it| &it.body);
        let (Ok(Body::Table { signature: Some(signature), .. }), [headings, rows @ ..]) =
            (table, &chart.rows[..])
        else {
            return Vec::new();
        };
        let is_key = |heading: &str| {
            heading.contains('\\') || signature.parameters.iter().any(|it| it.name.text == heading)
        };
        let cells = rows.iter().flat_map(|row| {
            let cells = || headings.cells.iter().zip(&row.cells);
            let keys: Vec<&str> =
                cells().filter(|it| is_key(&it.0.text)).map(|it| &*it.1.text).collect();
            cells().map(move |(heading, _)| format!("{keys:?} {}", heading.text))
        });
        let replacing = chart.replacing.iter().map(|it| format!("replacing {}", it.text));
        cells.chain(replacing).collect()
    }

    pub fn forget(&mut self, name: &str) -> Result<(), Problem> {
        let mut typed = self.typed.clone();
        typed.entries.retain(|entry| entry.name != name);
        if typed.entries.len() == self.typed.entries.len() {
            return Err(mistake(format!("You have typed nothing called `{name}`")).into());
        }
        self.change_to(typed)
    }

    pub fn save(&self, file: &Path) -> Result<PathBuf, Problem> {
        let path = file.with_extension("rules");
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let text = self.typed.text(if is_name(&stem) { &stem } else { "my_rules" }, &path);
        let mut files = Files::default();
        let draft = files.add(DRAFT, &text);
        create(&path, &format(&mut files, draft).unwrap_or(text))
            .map_err(|error| error.help("Choose another name. No file is ever overwritten."))?;
        Ok(path)
    }
}

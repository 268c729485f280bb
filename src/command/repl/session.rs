//! The rules at the prompt. What has been declared there is a variant that is not yet on disk.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use enfilade_compiler::{Inputs, Rules};
use enfilade_grammar::tree::{Action, Body};
use enfilade_grammar::{Diagnostic, plain};
use enfilade_tasks::solve;
use enfilade_tasks::work::{Diagnostics, compile};

use super::mistake;
use super::typed::{Entry, Typed, is_a_clash};
use crate::command::draft::create;
use crate::command::output::Output;
use crate::disk::{self, Stamp};

/// The rules in force at the prompt: a base, and the declarations typed over it.
pub struct ReplSession {
    pub typed: Typed,
    pub rules: Rules,
    /// What `--set` gave.
    given: Inputs,
    /// The files as they were when they were read.
    stamps: BTreeMap<PathBuf, Stamp>,
}

impl ReplSession {
    pub fn new(base: Option<String>, given: Inputs) -> Result<Self, Diagnostics> {
        let typed = Typed { base, entries: Vec::new() };
        let mut session =
            Self { typed: typed.clone(), rules: Rules::default(), given, stamps: BTreeMap::new() };
        session.change_to(typed).map(|()| session)
    }

    /// What to say that a result is under.
    pub fn name(&self) -> Option<String> {
        let changes = if self.typed.entries.is_empty() { "" } else { ", with your declarations" };
        self.typed.base.as_ref().map(|base| format!("{base}{changes}"))
    }

    pub fn inputs(&self) -> Inputs {
        self.typed.inputs(&self.given)
    }

    /// All that Tab may complete.
    pub fn words(&self) -> impl Iterator<Item = String> {
        self.rules.words().map(str::to_owned)
    }

    /// Nothing changes unless the result is sound.
    fn change_to(&mut self, typed: Typed) -> Result<(), Diagnostics> {
        let rules = typed.load();
        let stamps = disk::take_sought();
        compile(&rules, &typed.inputs(&self.given), None, true)?;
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

    pub fn change_rules(&mut self, name: &str) -> Result<(), Diagnostics> {
        self.change_to(Typed { base: Some(name.to_owned()), ..self.typed.clone() })
    }

    pub fn declare(&mut self, text: &str, output: &Output) -> Result<(), Diagnostics> {
        let new = Entry::read(text)?;
        let mut typed = self.typed.clone();
        let mut displaced = typed.add(new.clone());
        if let Body::Example { .. } = new.declaration.body {
            let compiled = compile(&typed.load(), &self.inputs(), None, true)?;
            let own = compiled.program.examples.iter().rfind(|it| it.title == new.name());
            if let Some(failure) = own.and_then(|example| solve::failure(&compiled, example)) {
                return Err(compiled.problem(failure));
            }
            output.remark("It holds.\n");
        }
        if let Err(problem) = self.change_to(typed.clone()) {
            let restated = typed.take_out_restated(&problem);
            if restated.is_empty() {
                return Err(with_a_way_out(problem, &new));
            }
            // If what is left makes no sense, the clash is the clearer thing to show.
            self.change_to(typed).map_err(|after| {
                let is_orphaned = after.diagnostics.iter().any(|it| it.code == "nothing-to-change");
                with_a_way_out(if is_orphaned { problem } else { after }, &new)
            })?;
            displaced.extend(restated);
        }
        for old in displaced.iter().filter(|old| old.text != new.text) {
            output.remark(&format!("This takes the place of `{}`.\n", plain(&old.opening())));
        }
        let amends_it = |old: &Entry| old.action() == Action::Amend && old.is_about_the_same(&new);
        if new.action() != Action::Amend && self.typed.entries.iter().any(amends_it) {
            output.remark(&format!("Your amendments to `{}` still apply.\n", plain(new.name())));
        }
        Ok(())
    }

    pub fn forget(&mut self, name: &str) -> Result<(), Diagnostics> {
        let mut typed = self.typed.clone();
        let names = [name.to_owned(), format!("the {name}")];
        typed.entries.retain(|entry| !names.iter().any(|name| name == entry.name()));
        if typed.entries.len() == self.typed.entries.len() {
            return Err(mistake(format!("You have typed nothing called `{name}`")).into());
        }
        self.change_to(typed)
    }

    pub fn save(&self, file: &Path) -> Result<PathBuf, Diagnostics> {
        let mut path = file.to_owned();
        if file.extension().is_none_or(|ending| ending != "rules") {
            path.as_mut_os_string().push(".rules");
        }
        create(&path, &self.typed.file(&path))
            .map_err(|error| error.help("Choose another name. No file is ever overwritten."))?;
        Ok(path)
    }
}

/// A file's advice, to keep one of two changes, put as it applies at the prompt.
fn with_a_way_out(mut problem: Diagnostics, new: &Entry) -> Diagnostics {
    let is_in_one_file = |found: &&mut Diagnostic| {
        is_a_clash(found) && found.labels[0].span.file == found.labels[1].span.file
    };
    for found in problem.diagnostics.iter_mut().filter(is_in_one_file) {
        found.help = Some(
            format!(
                "Type the whole of the earlier change again, or first type `:forget {}`.",
                new.name()
            )
            .into(),
        );
    }
    problem
}

//! The text of a new file, which is known to pass its checks.

use std::path::Path;

use enfilade_compiler::{Inputs, Rules, Sources, load};
use enfilade_grammar::Diagnostic;
use enfilade_grammar::tree::FileKind;
use enfilade_report::restating::written_bases;
use enfilade_report::{plain, starters};
use enfilade_stdlib::in_words;

use crate::draft::load_draft;
use crate::work::{Problem, compile};

pub struct Starters {
    pub ruleset: &'static str,
    /// For each bundled game that has one, by its name.
    pub scenarios: &'static [(&'static str, &'static str)],
}

pub enum Start<'a> {
    Ruleset,
    Variant(Base<'a>),
    Scenario(Base<'a>),
}

pub struct Base<'a> {
    pub name: &'a str,
    /// What the new file must write to reach each part of it.
    pub written: Vec<String>,
}

impl Starters {
    pub fn write(
        &self,
        sources: &dyn Sources,
        start: &Start,
        name: &str,
        path: &Path,
    ) -> Result<String, Problem> {
        let titled = format!("{name} \"{}\"", in_words(name));
        let renamed = |starter: &str, usual: &str, header: String| {
            let lines = starter.lines().map(|line| match line.split(' ').nth(1) {
                Some(called) if called == usual => header.clone() + "\n",
                _ => line.replace(usual, name) + "\n",
            });
            lines.collect::<String>()
        };
        let loaded = |base: &Base| {
            let rules = load(sources, Some(base.name));
            compile(&rules, &Inputs::default(), None, true)?;
            Ok::<_, Problem>((rules, format!("{titled} of {}", written_bases(&base.written))))
        };
        let drafts = match start {
            Start::Ruleset => vec![renamed(self.ruleset, "my_game", format!("ruleset {titled}"))],
            Start::Variant(base) => {
                let (rules, of) = loaded(base)?;
                vec![format!(
                    "variant {of}\n{}",
                    starters::variant(name, &plain(base.name), &rules)
                )]
            }
            Start::Scenario(base) => {
                let (rules, of) = loaded(base)?;
                if rules.headers().any(|header| header.kind == FileKind::Scenario) {
                    let message = format!("`{}` is a scenario already", base.name);
                    let help =
                        "Begin a scenario of its game. To change this one, begin a variant of it.";
                    return Err(Diagnostic::error("already-a-scenario", message).help(help).into());
                }
                let ready = self.ready_scenarios(&rules).into_iter();
                let ready = ready.map(|it| renamed(it, "my_battle", format!("scenario {of}")));
                ready
                    .chain([format!("scenario {of}\n{}", starters::scenario(name, &rules))])
                    .collect()
            }
        };
        // A variant may have changed what a game's own starter needs, so the first that is sound is taken.
        let mut problem = Problem::default();
        for text in drafts {
            match compile(&load_draft(sources, path, &text), &Inputs::default(), None, true) {
                Ok(_) => return Ok(text),
                Err(found) => problem = found,
            }
        }
        Err(problem)
    }

    /// Those for `rules` and for each of its bases, the nearest first.
    fn ready_scenarios(&self, rules: &Rules) -> Vec<&'static str> {
        let names: Vec<&str> = rules.headers().map(|header| header.name.text.as_str()).collect();
        let ready = |name: &str| Some(self.scenarios.iter().find(|it| it.0 == name)?.1);
        names.into_iter().rev().filter_map(ready).collect()
    }
}

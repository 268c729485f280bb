//! The text of a new file, which is known to pass its checks.

mod bodies;

use std::path::Path;

use enfilade_compiler::{Inputs, Rules, Sources, load};
use enfilade_grammar::suggest::guess_or_list;
use enfilade_grammar::tree::FileKind;
use enfilade_grammar::{Diagnostic, Starter, Tip, Wording};
use enfilade_values::in_words;

use crate::draft::load_draft;
use crate::scenario::is_history;
use crate::syntax::written_bases;
use crate::work::{Diagnostics, compile};

/// Something that the starter of a rule set can give the odds of.
const RULESET_EXPRESSION: &str = "volley(figures: 12, range: 8in, cover: hedge)";

/// What follows a whole game's name in that of its scenario.
pub const BATTLE: &str = "_battle";

/// The texts that new rule sets and scenarios are begun from.
pub struct Starters {
    pub ruleset: &'static str,
    /// Whole small games, by name. Each has a scenario, whose name ends in [`BATTLE`].
    pub games: &'static [(&'static str, &'static str)],
    /// For each bundled game that has one, by its name.
    pub scenarios: &'static [(&'static str, &'static str)],
}

/// The kind of file to begin, and the rules that it builds on.
pub enum Template<'a> {
    Ruleset,
    Variant(Base<'a>),
    Scenario(Base<'a>),
}

/// The rules that a new variant or scenario builds on.
pub struct Base<'a> {
    pub name: &'a str,
    /// What the new file must write to reach each part of it.
    pub written: Vec<String>,
}

impl Starters {
    pub fn write(
        &self,
        sources: &dyn Sources,
        template: &Template,
        name: &str,
        path: &Path,
        wording: Wording,
    ) -> Result<String, Diagnostics> {
        let titled = format!("{name} \"{}\"", in_words(name));
        let how_to_try = |starter: Starter| {
            let comment = wording(&Tip::TryFile { name: name.to_owned(), starter });
            comment.map(|comment| format!("\n{comment}")).unwrap_or_default()
        };
        let renamed = |starter: &str, usual: &str, header: String| {
            let lines = starter.lines().map(|line| match line.split(' ').nth(1) {
                Some(called) if called == usual => header.clone(),
                _ => line.replace(usual, name) + "\n",
            });
            lines.collect::<String>()
        };
        let loaded = |base: &Base| {
            let rules = load(sources, Some(base.name));
            compile(&rules, &Inputs::default(), None, true)?;
            Ok::<_, Diagnostics>((rules, format!("{titled} of {}", written_bases(&base.written))))
        };
        let drafts = match template {
            Template::Ruleset => {
                let tip =
                    how_to_try(Starter::Ruleset { expression: RULESET_EXPRESSION.to_owned() });
                let header = format!("ruleset {titled}\n{tip}");
                vec![renamed(self.ruleset, "my_game", header)]
            }
            Template::Variant(base) => {
                let (rules, of) = loaded(base)?;
                let tip = how_to_try(Starter::Variant { base: base.name.to_owned() });
                vec![format!("variant {of}\n{tip}{}", bodies::variant(&rules))]
            }
            Template::Scenario(base) => {
                let (rules, of) = loaded(base)?;
                if rules.headers().any(|header| header.kind == FileKind::Scenario) {
                    let message = format!("`{}` is a scenario already", base.name);
                    let help =
                        "Begin a scenario of its game. To change this one, begin a variant of it.";
                    return Err(Diagnostic::error("already-a-scenario", message).help(help).into());
                }
                let header = |starter| format!("scenario {of}\n{}", how_to_try(starter));
                let ready = self.ready_scenarios(&rules).into_iter();
                let kind = || if is_history(&rules) { Starter::History } else { Starter::Battle };
                let ready = ready.map(|it| renamed(it, "my_battle", header(kind())));
                ready.chain([header(Starter::EmptyScenario) + &bodies::scenario(&rules)]).collect()
            }
        };
        // A variant may have changed what a game's own starter needs, so the first that is sound is taken.
        let mut problem = Diagnostics::default();
        for text in drafts {
            match compile(&load_draft(sources, path, &text), &Inputs::default(), None, true) {
                Ok(_) => return Ok(text),
                Err(found) => problem = found,
            }
        }
        Err(problem)
    }

    /// The rule set and the scenario of the whole game that is called `like`, under another name.
    pub fn whole_game(&self, like: &str, name: &str) -> Result<[String; 2], Diagnostic> {
        let text = |wanted: &str| Some(self.games.iter().find(|game| game.0 == wanted)?.1);
        let Some((rules, battle)) = text(like).zip(text(&format!("{like}{BATTLE}"))) else {
            let names = self.games.iter().map(|game| game.0).filter(|it| !it.ends_with(BATTLE));
            let error = Diagnostic::error("unknown-name", format!("No starter is called `{like}`"));
            return Err(error.maybe_help(guess_or_list(like, names)));
        };
        let renamed = |text: &str, keyword: &str, header: &dyn Fn(&str) -> String| {
            let lines = text.lines().map(|line| match line.strip_prefix(keyword) {
                Some(rest) => header(rest.split('"').nth(1).unwrap_or_default()) + "\n",
                None => format!("{line}\n"),
            });
            lines.collect()
        };
        Ok([
            renamed(rules, "ruleset ", &|_| format!("ruleset {name} \"{}\"", in_words(name))),
            renamed(battle, "scenario ", &|title| {
                format!("scenario {name}{BATTLE} \"{title}\" of {name}")
            }),
        ])
    }

    /// Those for `rules` and for each of its bases, the nearest first.
    fn ready_scenarios(&self, rules: &Rules) -> Vec<&'static str> {
        let names: Vec<&str> = rules.headers().map(|header| header.name.text.as_str()).collect();
        let ready = |name: &str| Some(self.scenarios.iter().find(|it| it.0 == name)?.1);
        names.into_iter().rev().filter_map(ready).collect()
    }
}

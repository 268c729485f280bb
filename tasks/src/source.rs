//! A scenario as it was named, from which it is made ready with any values for its figures.

use std::borrow::Cow;

use enfilade_compiler::{Figure, Inputs, Rules, Sources, load, sweep_values};
use enfilade_grammar::Diagnostic;
use enfilade_play::playtest::Translation;
use enfilade_play::save::Texts;

use crate::history::{Game, UNDER, translate};
use crate::scenario::{Recipe, Scenario, is_history};
use crate::work::{Compiled, Diagnostics, compile};

/// A scenario of some game, or a battle in history's terms with a game to fight it under.
pub struct ScenarioSource<'a> {
    sources: &'a dyn Sources,
    name: String,
    rules: Rules,
    texts: Texts,
    game: Option<Game>,
    inputs: Inputs,
    recipe: Recipe,
}

/// The rules of a scenario, and what they are compiled with.
pub struct Prepared<'a> {
    pub rules: Cow<'a, Rules>,
    pub inputs: Inputs,
    /// What a save of it holds.
    pub texts: Texts,
    pub name: &'a str,
    pub settings: Vec<(String, String)>,
    pub translation: Option<Translation>,
}

impl<'a> ScenarioSource<'a> {
    /// Under a `game`, a scenario of another stands for the one that has its name and then `_history`.
    pub fn new(
        sources: &'a dyn Sources,
        name: &str,
        game: Option<&str>,
        inputs: Inputs,
    ) -> Result<Self, Diagnostics> {
        let (mut rules, texts) = Texts::gather(sources, name);
        let mut name = name.to_owned();
        let recipe =
            Recipe { scenario: name.clone(), game: game.map(str::to_owned), ..Recipe::default() };
        let Some(game) = game else {
            return Ok(Self { sources, name, rules, texts, game: None, inputs, recipe });
        };
        if !is_history(&rules) {
            compile(&rules, &Inputs::default(), None, true)?;
            let twin = format!("{name}_history");
            rules = load(sources, Some(&twin));
            if !is_history(&rules) {
                let message = format!(
                    "`{name}` is written for one game, so it cannot be fought under `{game}`"
                );
                let help = format!(
                    "For any game, write it `of history`, as `mcphersons_woods_history` is. To add a variant, write \
                     `{name}+VARIANT`."
                );
                return Err(Diagnostic::error("not-history", message).help(help).into());
            }
            name = twin;
        }
        Ok(Self {
            sources,
            name: format!("{name}{UNDER}{game}"),
            rules,
            texts,
            game: Some(Game::load(sources, game)?),
            inputs,
            recipe,
        })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn is_from_history(&self) -> bool {
        self.game.is_some()
    }

    /// A number of turns could be those of the battle's own clock, or those of the game.
    fn forbid_turns(&self, (name, value): &(String, String)) -> Result<(), Diagnostic> {
        let is_a_count =
            self.rules.values_as_expressions(name, value).trim().parse::<i64>().is_ok();
        let example = match self.rules.figure(name) {
            Ok(Figure::Clock) if is_a_count => "90min",
            Ok(Figure::Arrival) if is_a_count => "10:30",
            _ => return Ok(()),
        };
        let message = format!("`{name}` is given in turns, and each game has turns of its own");
        Err(Diagnostic::error("bad-clock", message)
            .help(format!("Give it by the clock, as in `{name}={example}`.")))
    }

    /// Whether a name is one of the game's settings, and not a figure of the battle that is translated for it.
    fn is_the_games(&self, name: &str) -> bool {
        self.game
            .as_ref()
            .is_some_and(|game| game.rules.has_setting(name) && !self.rules.can_be_set(name))
    }

    /// The rules that `name` is a figure of, and the values that have been given for those.
    fn home_of(&self, name: &str) -> (&Rules, Inputs) {
        let is_the_games = self.is_the_games(name);
        let settings = self
            .inputs
            .settings
            .iter()
            .filter(|(other, _)| self.is_the_games(other) == is_the_games);
        let rules =
            self.game.as_ref().filter(|_| is_the_games).map_or(&self.rules, |game| &game.rules);
        (rules, Inputs { settings: settings.cloned().collect(), ..Inputs::default() })
    }

    fn figure(&self, name: &str) -> Result<Figure, Diagnostics> {
        let rules = self.home_of(name).0;
        rules
            .figure(name)
            .map_err(|error| Diagnostics { files: rules.files.clone(), diagnostics: vec![error] })
    }

    /// What `name` stands for, and a question that gives its value. For an arrival, that gives the last turn.
    pub(crate) fn reading_of(&self, name: &str) -> Result<(Figure, Compiled), Diagnostics> {
        let figure = self.figure(name)?;
        let (rules, inputs) = self.home_of(name);
        let minutes;
        let expression = match &figure {
            Figure::Setting => name,
            Figure::Clock if self.is_from_history() => {
                let program = compile(rules, &inputs, None, true)?.program;
                let ends = program.battle.times.first().zip(program.battle.times.last());
                minutes =
                    format!("{}min", ends.map_or(0, |(first, last)| last.minutes - first.minutes));
                &minutes
            }
            Figure::Clock | Figure::Arrival => "(turns_left() otherwise 19) + 1",
            Figure::OfUnit { expression } => expression,
        };
        let compiled = compile(rules, &inputs, Some(expression), true)?;
        Ok((figure, compiled))
    }

    /// Each value that `text` gives for a figure.
    pub fn values(&self, name: &str, text: &str) -> Result<Vec<String>, Diagnostics> {
        self.values_under(&[], name, text)
    }

    /// The same, with some figures `changed`.
    pub(crate) fn values_under(
        &self,
        changed: &[(String, String)],
        name: &str,
        text: &str,
    ) -> Result<Vec<String>, Diagnostics> {
        let (rules, mut inputs) = self.home_of(name);
        let is_at_home =
            |(other, _): &&(String, String)| self.is_the_games(other) == self.is_the_games(name);
        inputs.settings.extend(changed.iter().filter(is_at_home).cloned());
        let values = sweep_values(rules, &inputs, name, text)
            .map_err(|(files, diagnostics)| Diagnostics { files, diagnostics })?;
        self.figure(name)?;
        Ok(values)
    }

    pub fn prepare(&self, varied: &[(String, String)]) -> Result<Prepared<'_>, Diagnostics> {
        let settings = [&self.inputs.settings[..], varied].concat();
        let name = &self.name;
        let Some(game) = &self.game else {
            let inputs = Inputs { settings: settings.clone(), ..self.inputs.clone() };
            return Ok(Prepared {
                rules: Cow::Borrowed(&self.rules),
                inputs,
                texts: self.texts.clone(),
                name,
                settings,
                translation: None,
            });
        };
        let (for_the_game, own): (Vec<_>, Vec<_>) =
            settings.iter().cloned().partition(|(name, _)| self.is_the_games(name));
        own.iter().try_for_each(|it| self.forbid_turns(it))?;
        let own = Inputs { settings: own, ..Inputs::default() };
        let (rules, texts, translation) =
            translate(self.sources, (&self.rules, &own), (game, &for_the_game))?;
        let inputs = Inputs { settings: Vec::new(), ..self.inputs.clone() };
        Ok(Prepared {
            rules: Cow::Owned(rules),
            inputs,
            texts,
            name,
            settings,
            translation: Some(translation),
        })
    }

    /// The scenario with some of its figures `varied`.
    pub fn scenario(&self, varied: &[(String, String)]) -> Result<Scenario, Diagnostics> {
        let scenario = self.prepare(varied).and_then(|prepared| prepared.scenario());
        let mut scenario = scenario.map_err(|problem| problem.blaming(varied))?;
        scenario.varied = varied.to_vec();
        scenario.recipe = Recipe { varied: varied.to_vec(), ..self.recipe.clone() };
        Ok(scenario)
    }

    /// The scenario that was `prepared` from this, with values that stand in for those which some settings have
    /// after every variant.
    pub fn scenario_overriding(
        &self,
        prepared: &Prepared,
        final_settings: Vec<(String, String)>,
    ) -> Result<Scenario, Diagnostics> {
        let inputs = Inputs { final_settings: final_settings.clone(), ..prepared.inputs.clone() };
        let mut scenario = Scenario::new(&self.name, &prepared.rules, &inputs)?;
        scenario.recipe = Recipe { final_settings, ..self.recipe.clone() };
        Ok(scenario)
    }
}

impl Prepared<'_> {
    pub fn scenario(&self) -> Result<Scenario, Diagnostics> {
        let mut scenario = Scenario::new(self.name, &self.rules, &self.inputs)?;
        scenario.settings.clone_from(&self.settings);
        scenario.translation.clone_from(&self.translation);
        Ok(scenario)
    }
}

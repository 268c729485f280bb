//! The `play` and `replay` commands.

mod dialogue;
mod keeper;
mod onlookers;
mod screen;

use std::iter::once;

use enfilade_compiler::Assumption;
use enfilade_report::battle::{Audience, Report, Sitting, Terms, Title};
use enfilade_report::save::{Save, Texts};
use enfilade_runtime::battle::Game;
use enfilade_tasks::scenario::Scenario;
use enfilade_tasks::work::{Problem, assumptions};

use super::arguments::{Play, Replay};
use super::output::Output;
use super::players::{find_side, no_such_side};
use super::{inputs, seed, wrong_command_line};
use crate::disk::Disk;
use dialogue::Dialogue;
use keeper::Keeper;
use screen::Screen;

pub fn play(arguments: &Play, output: &Output) -> Result<(), Problem> {
    let Play { scenario: name, manner, .. } = arguments;
    let (inputs, (rules, texts)) = (inputs(&arguments.settings, &[]), Texts::gather(&Disk, name));
    let scenario = Scenario::new(name, &rules, &inputs)?;
    output.diagnostics(&scenario.compiled.files, &scenario.compiled.warnings);
    let game = scenario.told()?;
    if let Some(mistake) = manner.players.mistake(once(&game.outline)) {
        wrong_command_line(&mistake);
    }
    let terms = scenario.terms(seed(arguments.seed), manner.players.seated(&game.outline, &[]));
    let save = Save::new(texts, terms, manner.real_dice);
    let keeper = match &manner.save {
        Some(path) => Some(Keeper::create(path, &save)?),
        None if needs_a_person(&save) => {
            let stem = rules.header().map_or("battle", |header| &header.name.text);
            Some(Keeper::create_somewhere(stem, &save)?)
        }
        None => None,
    };
    Venue::new(&scenario, &game, manner.explain, output).fight(save, keeper, None)
}

pub fn replay(arguments: &Replay, output: &Output) -> Result<(), Problem> {
    let Replay { file, manner, .. } = arguments;
    let (name, (keeper, mut save)) = (file.display().to_string(), Keeper::open(file)?);
    let (asked_for, rules) = (save.terms.scenario.clone(), save.texts.load(&save.terms.scenario));
    let inputs = save.inputs();
    let scenario = Scenario::new(&asked_for, &rules, &inputs)?;
    let game = scenario.told()?;
    let outline = &game.outline;
    if let Some(mistake) = manner.players.mistake(once(outline)) {
        wrong_command_line(&mistake);
    }
    let viewer = arguments.side.as_ref().map(|side| {
        find_side(outline, side)
            .unwrap_or_else(|| wrong_command_line(&no_such_side(once(outline), side)))
    });

    // Every move is tried before anything is shown or written.
    let (past, trouble) = Sitting::recall_checked(&game, &save, &name, manner.explain)?;
    let venue = Venue::new(&scenario, &game, manner.explain, output);
    let is_told_to_go_on =
        !manner.players.given.is_empty() || manner.real_dice || manner.save.is_some();
    let only_shows =
        arguments.show || viewer.is_some() || (output.wants_a_document() && !is_told_to_go_on);
    if only_shows || trouble.is_some() || past.chronicle.ending.is_some() {
        venue.publish(&past, &save.terms, viewer.map_or(Audience::Public, Audience::Side))?;
        return trouble
            .map_or(Ok(()), |trouble| Err(scenario.fault(&game, trouble, &keeper.resuming())));
    }

    save.terms.players = manner.players.seated(outline, &save.terms.players);
    save.has_real_dice |= manner.real_dice;
    let keeper = match &manner.save {
        Some(path) if !keeper.is_at(path) => Keeper::create(path, &save)?,
        _ => keeper,
    };
    let again = keeper.resuming();
    venue.fight(save, Some(keeper), Some(again))
}

fn needs_a_person(save: &Save) -> bool {
    save.has_real_dice || !save.terms.human_sides().is_empty()
}

/// What stays the same while a battle is fought and told.
struct Venue<'a> {
    scenario: &'a Scenario<'a>,
    game: &'a Game<'a>,
    title: Title,
    assumptions: Vec<Assumption>,
    explains: bool,
    output: &'a Output,
}

impl<'a> Venue<'a> {
    fn new(scenario: &'a Scenario, game: &'a Game, explains: bool, output: &'a Output) -> Self {
        let (title, assumptions) = (Title::of(scenario.rules), assumptions(scenario.rules));
        Self { scenario, game, title, assumptions, explains, output }
    }

    /// `again` is the command that repeats the battle, if its seed will not.
    fn fight(
        &self,
        save: Save,
        mut keeper: Option<Keeper>,
        mut again: Option<String>,
    ) -> Result<(), Problem> {
        let (terms, is_attended) = (&save.terms, needs_a_person(&save));
        let keeps_workings = self.explains || is_attended;
        let mut sitting = Sitting::new(self.game, terms, save.moves.clone(), keeps_workings);
        sitting.use_real_dice(save.has_real_dice);
        let fought = match keeper.as_mut().filter(|_| is_attended) {
            Some(keeper) => {
                let screen = Screen::new(self.output);
                let fought = Dialogue::new(self, &save, keeper, screen).hold(&mut sitting);
                again = Some(keeper.resuming());
                fought
            }
            None => sitting.run().map(drop),
        };
        let kept = keeper.map_or(Ok(()), |mut keeper| keeper.keep(&save, &sitting));
        if !is_attended || self.output.wants_a_document() {
            self.publish(
                &sitting,
                terms,
                if is_attended { Audience::Public } else { Audience::Umpire },
            )?;
        }
        kept?;
        fought.map_err(|trouble| {
            let again = again.unwrap_or_else(|| terms.command(&self.game.outline));
            self.scenario.fault(self.game, trouble, &again)
        })
    }

    fn report<'b>(
        &'b self,
        sitting: &'b Sitting,
        terms: &'b Terms,
        audience: Audience,
    ) -> Report<'b> {
        let (title, chronicle, assumptions) = (&self.title, &sitting.chronicle, &self.assumptions);
        // Once it is over, nothing is secret.
        let audience = if chronicle.ending.is_some() { Audience::Umpire } else { audience };
        Report { title, terms, chronicle, audience, explains: self.explains, assumptions }
    }

    fn publish(&self, sitting: &Sitting, terms: &Terms, audience: Audience) -> Result<(), Problem> {
        self.output.result(&self.report(sitting, terms, audience).write(self.output.form))
    }
}

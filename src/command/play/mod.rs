//! The `play` and `replay` commands.

mod autosave;
mod dialogue;
mod news;
mod reporter;
mod screen;
mod viewers;

use enfilade_grammar::Tip;
use enfilade_play::history::Audience;
use enfilade_play::save::Save;
use enfilade_play::session::Session;
use enfilade_tasks::scenario::Scenario;
use enfilade_tasks::source::ScenarioSource;
use enfilade_tasks::work::Diagnostics;

use super::arguments::{Play, Replay};
use super::output::Output;
use super::players::no_such_side;
use super::waiting::show_studies;
use super::{inputs, seed};
use crate::disk::Disk;
use autosave::Autosave;
use dialogue::Dialogue;
use reporter::Reporter;
use screen::Screen;

pub fn play(arguments: &Play, output: &Output) -> Result<(), Diagnostics> {
    let Play { scenario: name, manner, .. } = arguments;
    let inputs = inputs(&arguments.settings, &[]);
    let source = ScenarioSource::new(&Disk, name, arguments.rules.as_deref(), inputs)?;
    let prepared = source.prepare(&[])?;
    let scenario = prepared.scenario()?;
    output.tell_of(scenario.translation.as_ref());
    output.diagnostics(&scenario.compiled.files, &scenario.compiled.warnings);
    let game = scenario.told()?;
    manner.players.check(&[&game.outline]);
    let players = manner.players.seating().for_each_side(&game.outline, &[]);
    let skills = manner.players.skills().for_each_side(&game.outline, &[]);
    let setup = scenario.setup(seed(arguments.seed), players, skills);
    let save = Save::new(prepared.texts.clone(), setup, manner.real_dice);
    let session = Session::resume(&game, &save, name, manner.explain)?;
    let autosave = match &manner.save {
        Some(path) => Some(Autosave::create(path, &save)?),
        None if session.is_attended() => {
            let stem = prepared.rules.header().map_or("battle", |header| &header.name.text);
            Some(Autosave::create_somewhere(stem, &save)?)
        }
        None => None,
    };
    let again = (!session.is_attended()).then(|| Tip::FightAgain(save.setup.start(&game.outline)));
    fight(
        &Reporter { scenario: &scenario, explains: manner.explain, output },
        session,
        autosave,
        again,
    )
}

pub fn replay(arguments: &Replay, output: &Output) -> Result<(), Diagnostics> {
    let Replay { file, manner, .. } = arguments;
    let name = file.display().to_string();
    let (autosave, mut save) = Autosave::open(file)?;
    let rules = save.texts.load(&save.setup.scenario);
    let scenario = Scenario::new(&save.setup.scenario, &rules, &save.inputs())?;
    let game = scenario.told()?;
    let outline = &game.outline;
    manner.players.check(&[outline]);
    let find =
        |side: &String| outline.find_side(side).unwrap_or_else(|| no_such_side(&[outline], side));
    let viewer = arguments.side.as_ref().map(find);

    let saved_setup = save.setup.clone();
    save.has_real_dice |= manner.real_dice;
    let mut session = Session::resume(&game, &save, &name, manner.explain)?;
    session.change_seats(
        manner.players.seating().for_each_side(outline, &saved_setup.players),
        manner.players.skills().for_each_side(outline, &saved_setup.skills),
    );
    // Every move is tried before anything is shown or written.
    let error = session.catch_up().err();
    if let Some(refusal) = error.as_ref().and_then(|error| Session::refusal(&name, error)) {
        return Err(refusal.into());
    }
    let reporter = Reporter { scenario: &scenario, explains: manner.explain, output };
    let is_told_to_go_on = !manner.players.given.is_empty()
        || !manner.players.skills.is_empty()
        || manner.real_dice
        || manner.save.is_some();
    let only_shows =
        arguments.show || viewer.is_some() || (output.wants_a_document() && !is_told_to_go_on);
    if only_shows || error.is_some() || session.history.ending.is_some() {
        let audience = viewer.map_or(Audience::Public, Audience::Side);
        reporter.publish(&session.history, &saved_setup, audience)?;
        return error
            .map_or(Ok(()), |error| Err(scenario.fault(&game, error, autosave.replay_tip())));
    }

    let autosave = match &manner.save {
        Some(path) if !autosave.is_at(path) => Autosave::create(path, &session.save(&save))?,
        _ => autosave,
    };
    fight(&reporter, session, Some(autosave), None)
}

/// Plays on until the battle ends or the people leave. `again` says how to repeat it, if its save does not.
fn fight(
    reporter: &Reporter,
    mut session: Session,
    mut autosave: Option<Autosave>,
    again: Option<Tip>,
) -> Result<(), Diagnostics> {
    let is_attended = session.is_attended();
    show_studies(session.opponents(), || false);
    let fought = match autosave.as_mut().filter(|_| is_attended) {
        Some(autosave) => Dialogue::new(reporter, &session, autosave, Screen::new(reporter.output))
            .hold(&mut session),
        None => session.run().map(drop),
    };
    let kept = autosave.as_mut().map_or(Ok(()), |autosave| autosave.keep(&session));
    if !is_attended || reporter.output.wants_a_document() {
        let audience = if is_attended { Audience::Public } else { Audience::Umpire };
        reporter.publish(&session.history, session.setup(), audience)?;
    }
    kept?;
    fought.map_err(|error| {
        let again = again.or(autosave.map(|autosave| autosave.replay_tip()));
        let error = again.into_iter().fold(error, |error, again| error.again(again));
        reporter.scenario.compiled.problem(session.game().diagnostic(&error))
    })
}

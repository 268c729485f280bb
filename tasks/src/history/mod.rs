//! A battle that is written in history's terms, as a scenario for any one game.
//!
//! `battle` reads what history says, and `game` what the game does. `table` or `hexes` lays the ground, `troops` musters
//! the men, and `deploying` finds them places that the game will accept. The result is text, which is checked, played and
//! saved as any other scenario is.

mod battle;
mod deploying;
mod game;
mod ground;
mod hexes;
mod table;
mod text;
mod troops;

use std::path::Path;

use enfilade_compiler::{Inputs, Rules, Sources};
use enfilade_grammar::{Diagnostic, join_words};
use enfilade_play::playtest::{HistoricalRecord, HistoricalSide, Translation, starts_of};
use enfilade_play::save::Texts;
use enfilade_runtime::battle::deploy;

use crate::draft::WithDraft;
use crate::work::{Compiled, Diagnostics, compile};
use battle::Battle;
use deploying::Deploying;
pub(crate) use game::Game;
use ground::Notes;
use text::Draft;

/// What goes between the name of a battle and that of its game, in the name of the scenario that they make.
pub const UNDER: &str = " -r ";

/// The scenario's rules, the texts that they were loaded from, and how they stand to the battle. The game comes with
/// values for its settings.
pub(crate) fn translate(
    sources: &dyn Sources,
    (history, inputs): (&Rules, &Inputs),
    (game, settings): (&Game, &[(String, String)]),
) -> Result<(Rules, Texts, Translation), Diagnostics> {
    let battle = Battle::read(history, inputs, &compile(history, inputs, None, true)?)?;
    let terms = game.terms(settings)?;
    let mut notes = Notes::default();
    let sides = match_sides(&battle, &terms.sides, &game.name, &mut notes)?;
    let names = Vec::from_iter(sides.iter().map(|&side| terms.sides[side].name.as_str()));
    let (field, ground) = match terms.has_hexes {
        true => hexes::lay(&battle, game, terms.yards, &mut notes),
        false => table::lay(&battle, game, terms.yards, &mut notes),
    };
    if terms.objective_points.is_none() && !battle.objectives.is_empty() {
        notes.left_out.push("The objectives, since it does not use the library's.".to_owned());
    }
    if game.rules.declaration("victory").is_err() {
        notes.left_out.push(
            "Who wins: it has no `victory` of its own, so every battle is a draw.".to_owned(),
        );
    }
    let lines = troops::muster_for(&battle, game, &names, &mut notes)?;
    let draft = Draft {
        battle: &battle,
        game,
        settings,
        terms: &terms,
        sides: &names,
        field,
        ground,
        lines,
    };
    let (draft, compiled) = Deploying { sources, draft, notes: &mut notes }.settle()?;

    let text = draft.text(true).0;
    let (rules, texts) = Texts::gather(
        &WithDraft { sources, path: Path::new(Texts::TRANSLATION), text: &text },
        Texts::TRANSLATION,
    );
    let times = &compiled.program.battle.times;
    let recorded =
        battle.sides.iter().zip(sides).enumerate().map(|(place, (side, in_game))| HistoricalSide {
            name: side.name.clone(),
            title: side.title.clone(),
            in_game,
            men: battle.troops.iter().filter(|it| it.side == place).map(|it| it.men).sum::<u64>()
                as f64,
            mustered: draft.kept().filter(|it| it.side == place).map(|it| it.men).sum::<u64>()
                as f64,
            lost: battle.losses[place],
        });
    let translation = Translation {
        game: game.name.clone(),
        game_title: game.title(),
        men: draft.kept().map(|line| line.men as f64).collect(),
        starts: deploy(&compiled.program).and_then(Result::ok).map(starts_of).unwrap_or_default(),
        yards: draft.field.yards_in_a_scene(),
        minutes: times.iter().map(|time| time.minutes - times[0].minutes).collect(),
        scales: terms.in_words(times.len() - 1),
        left_out: notes.left_out,
        guessed: notes.guessed,
        record: HistoricalRecord {
            sides: recorded.collect(),
            victor: battle.victor,
            minutes: battle.times[battle.times.len() - 1].minutes - battle.times[0].minutes,
            assumptions: battle.assumptions.clone(),
        },
    };
    Ok((rules, texts, translation))
}

/// What would keep every game from fighting a scenario that is in history's terms.
pub(crate) fn check(
    history: &Rules,
    inputs: &Inputs,
    compiled: &Compiled,
) -> Result<(), Diagnostics> {
    Battle::read(history, inputs, compiled).map(drop)
}

/// For each of the battle's sides, its place among the game's: by name, and the rest in order.
fn match_sides(
    battle: &Battle,
    offered: &[enfilade_runtime::battle::Side],
    game: &str,
    notes: &mut Notes,
) -> Result<Vec<usize>, Diagnostic> {
    let mut spare = (0..offered.len())
        .filter(|&it| battle.sides.iter().all(|own| own.name != offered[it].name));
    let mut guesses = Vec::new();
    let sides = battle.sides.iter().map(|own| {
        let guess = || {
            spare.next().inspect(|&it| {
                guesses.push(format!("{} plays as {}", own.title, offered[it].title))
            })
        };
        offered.iter().position(|it| it.name == own.name).or_else(guess)
    });
    let sides = sides.collect::<Option<Vec<_>>>().ok_or_else(|| {
        let message = format!(
            "This battle has {} sides, and `{game}` has only {}",
            battle.sides.len(),
            offered.len()
        );
        Diagnostic::error("too-few-sides", message)
    })?;
    notes.guessed.extend((!guesses.is_empty()).then(|| join_words(guesses, "and") + "."));
    Ok(sides)
}

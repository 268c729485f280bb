//! The words for a battle's setup and history that every form of report shares.

use enfilade_play::history::{Audience, Ending, History, Log};
use enfilade_play::player::{PlayerKind, Skill};
use enfilade_play::setup::{BattleSetup, Title};
use enfilade_runtime::battle::Outline;

use super::losses::Losses;
use crate::layout::{STRONG, amount};
use crate::{Ink, plain, roll};

/// The first line of a report for a terminal.
pub fn title_line(title: &Title, ink: Ink) -> String {
    let rules: String = title.rules.iter().map(|rules| format!(" · {rules}")).collect();
    format!("{}{}\n", ink.paint(STRONG, &title.name), plain(&rules))
}

pub fn player(setup: &BattleSetup, side: usize) -> String {
    let who = match setup.players[side] {
        PlayerKind::Human => "a person",
        PlayerKind::Builtin => "the built-in player",
        PlayerKind::Unaided => "the unaided player",
        PlayerKind::Script => "the script",
        PlayerKind::Random => "a random player",
        PlayerKind::Own => "a player of your own",
    };
    let skill = setup.skill_of(side).filter(|&skill| skill != Skill::default());
    skill.map_or(who.to_owned(), |skill| format!("{who} at skill {}", skill.level()))
}

/// That of each side whose player searches.
pub fn skills_as_json(setup: &BattleSetup, outline: &Outline) -> serde_json::Value {
    let sides = outline.sides.iter().enumerate();
    sides.filter_map(|(at, side)| Some((side.name.clone(), setup.skill_of(at)?.level()))).collect()
}

pub fn players_as_json(setup: &BattleSetup, outline: &Outline) -> serde_json::Value {
    let sides = outline.sides.iter().zip(&setup.players);
    sides.map(|(side, &player)| (side.name.clone(), player.name())).collect()
}

pub fn settings(setup: &BattleSetup) -> Option<String> {
    let each = setup.settings.iter().map(|(name, value)| format!("{name} = {value}"));
    (!setup.settings.is_empty()).then(|| each.collect::<Vec<_>>().join(", "))
}

/// "Turn 2", and the time if the clock gives one.
pub fn turn_heading(history: &History, turn: usize) -> (String, Option<&str>) {
    let Some(index) = turn.checked_sub(1) else { return ("Deployment".to_owned(), None) };
    let time = history.outline.turns.get(index).map(String::as_str);
    (format!("Turn {turn}"), time.filter(|time| !time.is_empty()))
}

/// The dice, tables and modifiers behind a log, if there are any that `audience` may see.
pub fn workings(log: &Log, audience: Audience) -> Option<String> {
    let told = roll::account(log.workings(audience)?, Ink::Plain);
    (!told.is_empty()).then(|| told.trim_end().to_owned())
}

/// Who has won, or how far the battle has got.
pub fn verdict(history: &History) -> String {
    let turn = history.turn();
    match history.ending {
        Some(Ending::Won(side)) => {
            format!("Victory to {} on turn {turn}.", history.outline.sides[side].title)
        }
        Some(Ending::Drawn) => format!("A draw: nobody has won by the end of turn {turn}."),
        None if turn == 0 => "The battle has not begun.".to_owned(),
        None => format!("The battle is unfinished, on turn {turn}."),
    }
}

/// The title of each side that has a strength, and what it has lost.
pub fn losses(history: &History, audience: Audience) -> Vec<(String, String)> {
    let sides = history.outline.sides.iter().enumerate().filter_map(|(index, side)| {
        let Losses { strength, lost } = Losses::of_side(index, history.situation(audience)?)?;
        let of = amount(strength, &history.outline.strength_unit);
        Some((side.title.clone(), format!("lost {} of {of}", amount(lost, ""))))
    });
    sides.collect()
}

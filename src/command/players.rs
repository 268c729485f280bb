//! The `--player` and `--skill` flags.

use clap::Args;
use enfilade_grammar::join_words;
use enfilade_play::player::{PlayerKind, Skill};
use enfilade_play::setup::{Seating, SeatingError};
use enfilade_runtime::battle::Outline;

use super::wrong_command_line;

/// The players that the command line asks for.
#[derive(Args)]
pub struct Players {
    /// Who plays a side: human, builtin (the default), unaided, script or random; with no side, who plays them all
    #[arg(id = "player", long, value_name = "SIDE=PLAYER", value_parser = side_and_player)]
    pub given: Vec<(Option<String>, PlayerKind)>,

    /// How hard builtin and unaided try, from 1 to 5; with no side, for them all [default: 3]
    #[arg(id = "skill", long, value_name = "SIDE=N", value_parser = side_and_skill)]
    pub skills: Vec<(Option<String>, Skill)>,
}

fn side_and_rest(text: &str) -> (Option<String>, String) {
    let tidy = |part: &str| part.trim().to_lowercase();
    text.split_once('=').map_or((None, tidy(text)), |(side, rest)| (Some(tidy(side)), tidy(rest)))
}

fn side_and_player(text: &str) -> Result<(Option<String>, PlayerKind), String> {
    let (side, name) = side_and_rest(text);
    match PlayerKind::named(&name.replace('-', "")) {
        Some(player) => Ok((side, player)),
        None => {
            let all = join_words(PlayerKind::NAMED.map(|kind| format!("`{}`", kind.name())), "or");
            Err(match side {
                Some(side) => format!("a player is {all}, as in `--player {side}=human`"),
                None => {
                    format!("a player is {all}; if that is a side, write `--player {name}=human`")
                }
            })
        }
    }
}

fn side_and_skill(text: &str) -> Result<(Option<String>, Skill), String> {
    let (side, level) = side_and_rest(text);
    let skill = level.parse().ok().and_then(Skill::new);
    Ok((side, skill.ok_or("a skill is from 1 to 5, as in `--skill 4` or `--skill blue=2`")?))
}

impl Players {
    pub fn seating(&self) -> Seating<PlayerKind> {
        Seating(self.given.clone())
    }

    pub fn skills(&self) -> Seating<Skill> {
        Seating(self.skills.clone())
    }

    /// Stops the command if the players cannot be seated in these scenarios.
    pub fn check(&self, outlines: &[&Outline]) {
        for (what, checked) in
            [("player", self.seating().check(outlines)), ("skill", self.skills().check(outlines))]
        {
            match checked {
                Ok(()) => {}
                Err(SeatingError::NoSuchSide(name)) => no_such_side(outlines, &name),
                Err(SeatingError::Twice(side)) => {
                    let side = side.map_or("every side".to_owned(), |side| format!("`{side}`"));
                    wrong_command_line(&format!("{side} is given a {what} twice"))
                }
            }
        }
    }
}

pub fn no_such_side(outlines: &[&Outline], name: &str) -> ! {
    let mut known: Vec<String> = Vec::new();
    for side in outlines.iter().flat_map(|outline| &outline.sides) {
        let quoted = format!("`{}`", side.name);
        if !known.contains(&quoted) {
            known.push(quoted);
        }
    }
    wrong_command_line(&format!(
        "there is no side called `{name}`; the sides are {}",
        join_words(known, "and")
    ))
}

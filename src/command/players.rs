//! The `--player` flag.

use clap::Args;
use enfilade_grammar::join_words;
use enfilade_play::player::PlayerKind;
use enfilade_play::setup::{Seating, SeatingError};
use enfilade_runtime::battle::Outline;

use super::wrong_command_line;

/// The players that the command line asks for.
#[derive(Args)]
pub struct Players {
    /// Who plays a side: human, builtin (the default) or random; with no side, who plays them all
    #[arg(id = "player", long, value_name = "SIDE=PLAYER", value_parser = side_and_player)]
    pub given: Vec<(Option<String>, PlayerKind)>,
}

fn side_and_player(text: &str) -> Result<(Option<String>, PlayerKind), String> {
    let text = text.to_lowercase();
    let (side, name) =
        text.split_once('=').map_or((None, &*text), |(side, name)| (Some(side), name));
    match PlayerKind::named(name.trim()) {
        Some(player) => Ok((side.map(|side| side.trim().to_owned()), player)),
        None => Err(format!(
            "a player is `human`, `builtin` or `random`, as in `--player {}=human`",
            side.unwrap_or(name)
        )),
    }
}

impl Players {
    pub fn seating(&self) -> Seating {
        Seating(self.given.clone())
    }

    /// Stops the command if the players cannot be seated in these scenarios.
    pub fn check(&self, outlines: &[&Outline]) {
        match self.seating().check(outlines) {
            Ok(()) => {}
            Err(SeatingError::NoSuchSide(name)) => no_such_side(outlines, &name),
            Err(SeatingError::Twice(side)) => {
                let side = side.map_or("every side".to_owned(), |side| format!("`{side}`"));
                wrong_command_line(&format!("{side} is given a player twice"))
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

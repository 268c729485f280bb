//! The `--player` flag.

use clap::Args;
use enfilade_grammar::join_words;
use enfilade_report::battle::PLAYERS;
use enfilade_runtime::battle::{Outline, Player, Side};

#[derive(Args)]
pub struct Players {
    /// Who plays a side: human, builtin (the default) or random; with no side, who plays them all
    #[arg(id = "player", long, value_name = "SIDE=PLAYER", value_parser = side_and_player)]
    pub given: Vec<(Option<String>, Player)>,
}

fn side_and_player(text: &str) -> Result<(Option<String>, Player), String> {
    let text = text.to_lowercase();
    let (side, name) =
        text.split_once('=').map_or((None, &*text), |(side, name)| (Some(side), name));
    match PLAYERS.iter().find(|(known, _)| *known == name.trim()) {
        Some(&(_, player)) => Ok((side.map(|side| side.trim().to_owned()), player)),
        None => Err(format!(
            "a player is `human`, `builtin` or `random`, as in `--player {}=human`",
            side.unwrap_or(name)
        )),
    }
}

impl Players {
    /// A player for each side. One that is not named keeps its `earlier` player, if it had one.
    pub fn seated(&self, outline: &Outline, earlier: &[Player]) -> Vec<Player> {
        let given = |side: Option<String>| self.given.iter().find(|(named, _)| *named == side);
        let player = |(index, side): (usize, &Side)| {
            let given = given(Some(side.name.to_lowercase())).or_else(|| given(None));
            given.map(|(_, player)| player).or(earlier.get(index)).copied()
        };
        outline
            .sides
            .iter()
            .enumerate()
            .map(|side| player(side).unwrap_or(Player::Builtin))
            .collect()
    }

    /// A side need be in only one of several scenarios.
    pub fn mistake<'a>(
        &self,
        outlines: impl Iterator<Item = &'a Outline> + Clone,
    ) -> Option<String> {
        self.given.iter().enumerate().find_map(|(at, (side, _))| match side {
            _ if self.given[..at].iter().any(|(earlier, _)| earlier == side) => {
                let side =
                    side.as_ref().map_or("every side".to_owned(), |side| format!("`{side}`"));
                Some(format!("{side} is given a player twice"))
            }
            Some(side) if outlines.clone().all(|outline| find_side(outline, side).is_none()) => {
                Some(no_such_side(outlines.clone(), side))
            }
            _ => None,
        })
    }
}

pub fn find_side(outline: &Outline, name: &str) -> Option<usize> {
    outline.sides.iter().position(|side| side.name.to_lowercase() == name.to_lowercase())
}

pub fn no_such_side<'a>(outlines: impl Iterator<Item = &'a Outline>, name: &str) -> String {
    let mut known: Vec<String> = Vec::new();
    for side in outlines.flat_map(|outline| &outline.sides) {
        let quoted = format!("`{}`", side.name);
        if !known.contains(&quoted) {
            known.push(quoted);
        }
    }
    format!("there is no side called `{name}`; the sides are {}", join_words(known, "and"))
}

//! What a person is asked, and what their answers mean.

mod answer;
mod hint;
mod menu;
mod outlook;
mod point;

use enfilade_grammar::join_words;
use enfilade_play::history::{Audience, History};
use enfilade_play::situation::Situation;
use enfilade_runtime::battle::{Decision, DecisionOption, Outline, Piece, RollRequest};

use crate::layout::{FAINT, STRONG};
use crate::map::{self};
use crate::{Ink, plain};
pub use answer::Answer;
pub use hint::{hint, reason};
pub use menu::Menu;
pub use outlook::outlook;
use point::{coordinates, read_point};

pub const HELP: &str = "\
Answer with the number of your choice, or with one of these words or its first letter:
  map      show the table; `map B` looks closely at unit B
  list     show more of the options, where there are too many for the screen
  hint     show the best few options, and what the built-in player expects of each
  advice   do what the built-in player would do
  finish   do that for the rest of this phase
  why      show the dice, tables and modifiers behind the latest news
  undo     take back your last move
  dice     start or stop typing in real dice
  save     say where the battle is saved; `save FILE` goes on in a new file
  quit     stop for now
";

/// What a person may say in place of an answer.
#[derive(Debug, PartialEq)]
pub enum Request<'a> {
    Map(Option<&'a str>),
    List,
    Hint,
    Advice,
    Finish,
    Why,
    Undo,
    Dice,
    Save(Option<&'a str>),
    Quit,
    Help,
}

impl<'a> Request<'a> {
    pub fn read(line: &'a str) -> Option<Self> {
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let rest = Some(rest.trim().trim_matches(['"', '\''])).filter(|rest| !rest.is_empty());
        Some(match (word.to_lowercase().as_str(), rest) {
            ("map" | "m", unit) => Self::Map(unit),
            ("save" | "s", file) => Self::Save(file),
            ("list" | "l", None) => Self::List,
            ("hint" | "h", None) => Self::Hint,
            ("advice" | "a", None) => Self::Advice,
            ("finish" | "f", None) => Self::Finish,
            ("why" | "w", None) => Self::Why,
            ("undo" | "u", None) => Self::Undo,
            ("dice" | "d", None) => Self::Dice,
            ("quit" | "q" | "exit", None) => Self::Quit,
            ("help" | "?", None) => Self::Help,
            _ => return None,
        })
    }
}

/// The unit that the decision is chiefly about.
pub fn subject<'a>(history: &'a History, decision: &Decision) -> Option<&'a Piece> {
    history
        .situation(Audience::Side(decision.offer.side))?
        .scene
        .pieces
        .get(*decision.units.first()?)
}

/// Each unit that the decision is about, by its place in the scene, with a line on how it stands.
pub fn subjects(history: &History, decision: &Decision) -> Vec<(usize, String)> {
    let audience = Audience::Side(decision.offer.side);
    let line = |&piece| {
        Some((
            piece,
            map::summary(history.situation(audience)?, &history.outline, piece, audience)?,
        ))
    };
    decision.units.iter().filter_map(line).collect()
}

/// An option that is about a unit comes with its letter on the map.
fn with_mark(
    DecisionOption { label, value }: &DecisionOption,
    situation: Option<&Situation>,
) -> String {
    match situation.zip(value.unit()).and_then(|(situation, unit)| situation.mark_of_standing(unit))
    {
        Some(mark) => format!("{} [{mark}]", plain(label)),
        None => plain(label),
    }
}

/// The options at `places`, in words.
pub fn chosen(decision: &Decision, places: &[usize]) -> String {
    let each =
        places.iter().map(|&at| format!("{} ({})", at + 1, plain(&decision.options[at].label)));
    if places.is_empty() { "none".to_owned() } else { join_words(each, "and") }
}

/// What to roll or draw, and what for.
fn dice_and_reason(RollRequest { count, die, is_draw, reason, .. }: &RollRequest) -> [String; 2] {
    let wanted = match (is_draw, count) {
        (true, _) => format!("Draw {count} from {die}"),
        (false, 1) => format!("Roll {die}"),
        (false, _) => format!("Roll {count}{die}"),
    };
    [wanted, if reason.is_empty() { String::new() } else { format!(" for {}", plain(reason)) }]
}

/// What to roll and what for, after the title of the side whose roll it is.
pub fn dice_wanted(outline: &Outline, dice: &RollRequest) -> String {
    let whose = dice.side.and_then(|side| outline.sides.get(side));
    format!(
        "{}: {}",
        whose.map_or("Either side", |side| &side.title),
        dice_and_reason(dice).concat()
    )
}

pub fn dice(dice: &RollRequest, ink: Ink) -> String {
    let [wanted, reason] = dice_and_reason(dice);
    let how = ink.paint(FAINT, "(type what comes up, or press Enter to leave it to me)");
    format!("\n{}{reason} {how}\n", ink.paint(STRONG, &wanted))
}

/// Parts `line` at commas and spaces, but not inside a face such as `advance(by: 3in)`.
pub fn faces(line: &str) -> Vec<String> {
    let parted = |is_gap: fn(char) -> bool| -> Vec<String> {
        let mut depth = 0;
        let faces = line.split(|c| {
            depth += i32::from("([".contains(c)) - i32::from(")]".contains(c));
            depth == 0 && is_gap(c)
        });
        faces.map(str::trim).filter(|face| !face.is_empty()).map(str::to_owned).collect()
    };
    // A face with a space in it, such as `21st Ohio`, can be set apart by a comma.
    let has_words = line.contains(char::is_alphabetic) && line.contains(',');
    parted(if has_words { |c| c == ',' } else { |c| c == ',' || c.is_whitespace() })
}

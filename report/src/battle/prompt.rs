//! What a person is asked, and what their answers mean.

use enfilade_grammar::join_words;
use enfilade_runtime::battle::{DiceWanted, Question};
use unicode_width::UnicodeWidthStr;

use super::{Audience, Chronicle};
use crate::layout::{FAINT, STRONG, wrapped};
use crate::map::{self, View};
use crate::{Ink, plain};

pub const HELP: &str = "\
Answer with the number of your choice, or with one of these words or its first letter:
  map      show the table; `map B` looks closely at unit B
  hint     say what the built-in player would do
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

/// The question, the units that it is about, and its numbered options.
pub fn question(chronicle: &Chronicle, question: &Question, columns: usize, ink: Ink) -> String {
    let side = &chronicle.outline.sides[question.side].title;
    let mut text = format!("\n{}\n", ink.paint(STRONG, &format!("{side}: {}", question.text)));
    for line in subjects(chronicle, question) {
        text += &format!("  {}\n", ink.paint(FAINT, &line));
    }
    let none = (question.fewest == 0).then(|| (0, "none".to_owned()));
    let options = (1..).zip(options(chronicle, question));
    let digits = question.options.len().to_string().len();
    let options: Vec<String> =
        options.chain(none).map(|(number, option)| format!("{number:digits$}. {option}")).collect();
    for line in listed(&options, columns) {
        text += &format!("  {}\n", line.trim_end());
    }
    if question.most > 1 {
        text += &format!("{}\n", ink.paint(FAINT, &what_is_wanted(question)));
    }
    text
}

/// How each unit that the question is about stands.
pub fn subjects(chronicle: &Chronicle, question: &Question) -> Vec<String> {
    let audience = Audience::Side(question.side);
    let line = |&piece| map::summary(chronicle.view()?, &chronicle.outline, piece, audience);
    question.about.iter().filter_map(line).collect()
}

pub fn options(chronicle: &Chronicle, question: &Question) -> Vec<String> {
    question.options.iter().map(|option| with_mark(option, chronicle.view())).collect()
}

/// A long list goes across the screen as well as down it.
fn listed(options: &[String], columns: usize) -> Vec<String> {
    const LONG: usize = 10;
    let widest = options.iter().map(|option| option.width()).max().unwrap_or(0);
    if options.len() <= LONG || widest > columns / 2 {
        return options.to_vec();
    }
    let padded = |option: &String| format!("{option}{}", " ".repeat(widest - option.width()));
    wrapped(&options.iter().map(padded).collect::<Vec<_>>(), "   ", columns.saturating_sub(2))
}

/// An option that names a unit comes with its letter on the map.
fn with_mark(option: &str, view: Option<&View>) -> String {
    match view.and_then(|view| view.mark_of_name(option)) {
        Some(mark) => format!("{} [{mark}]", plain(option)),
        None => plain(option),
    }
}

fn what_is_wanted(question: &Question) -> String {
    let count = question.options.len();
    let or_none = if question.fewest == 0 { ", or 0 for none" } else { "" };
    let how_many = match (question.fewest, question.most) {
        (_, ..=1) => return format!("Type a number from 1 to {count}{or_none}."),
        (fewest, most) if fewest == most => most.to_string(),
        (0, most) if most >= count => "any".to_owned(),
        (0, most) => format!("up to {most}"),
        (fewest, most) => format!("{fewest} to {}", most.min(count)),
    };
    format!("Type {how_many} of the numbers, with spaces between them{or_none}.")
}

/// The places of the options that `line` takes, or else what to say.
pub fn choice(question: &Question, line: &str) -> Result<Vec<usize>, String> {
    let count = question.options.len();
    let lowered = line.to_lowercase();
    let words = lowered.split([' ', '\t', ',']).filter(|word| !word.is_empty());
    let numbers: Option<Vec<usize>> =
        words.map(|word| word.trim_end_matches('.').parse().ok()).collect();
    let named = named(question, &lowered);
    // The number of a hex has four digits, as that of an option hardly ever does.
    let numbers = numbers.filter(|_| lowered.len() < 4 || named.len() != 1);
    let places = match (numbers.as_deref(), lowered.as_str()) {
        (Some([]), _) => None,
        (Some([0]), _) => Some(Vec::new()),
        (Some(numbers), _) => {
            numbers.iter().map(|number| number.checked_sub(1).filter(|&at| at < count)).collect()
        }
        _ if named.len() == 1 => Some(named),
        (None, "none") => Some(Vec::new()),
        (None, "all") => Some((0..count).collect()),
        _ => None,
    };
    places
        .filter(|places| (question.fewest..=question.most).contains(&places.len()))
        .ok_or_else(|| format!("{} `help` lists what else you can do.", what_is_wanted(question)))
}

/// The options that read `words`, or failing that, those that begin with those whole words.
fn named(question: &Question, words: &str) -> Vec<usize> {
    let those = |fits: fn(&str) -> bool| -> Vec<usize> {
        let is_named = |&place: &usize| {
            question.options[place].to_lowercase().strip_prefix(words).is_some_and(fits)
        };
        (0..question.options.len()).filter(is_named).collect()
    };
    Some(those(str::is_empty))
        .filter(|whole| !whole.is_empty())
        .unwrap_or_else(|| those(|rest| !rest.starts_with(char::is_alphanumeric)))
}

/// The options at `places`, in words.
pub fn chosen(question: &Question, places: &[usize]) -> String {
    let each = places.iter().map(|&at| format!("{} ({})", at + 1, plain(&question.options[at])));
    if places.is_empty() { "none".to_owned() } else { join_words(each, "and") }
}

/// What to roll or draw, and what for.
fn dice_and_reason(DiceWanted { count, die, is_draw, reason, .. }: &DiceWanted) -> [String; 2] {
    let wanted = match (is_draw, count) {
        (true, _) => format!("Draw {count} from {die}"),
        (false, 1) => format!("Roll {die}"),
        (false, _) => format!("Roll {count}{die}"),
    };
    [wanted, if reason.is_empty() { String::new() } else { format!(" for {}", plain(reason)) }]
}

pub fn dice_wanted(dice: &DiceWanted) -> String {
    dice_and_reason(dice).concat()
}

pub fn dice(dice: &DiceWanted, ink: Ink) -> String {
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

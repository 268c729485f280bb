//! Advice that depends on how Enfilade is being used, as data that each front end words.

use serde::{Deserialize, Serialize};

/// Something for the reader to do, which is done differently in a terminal, a program and a page.
///
/// Each is worded as whole sentences, unless it is said to be a clause or a phrase.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tip {
    /// Look for a file that was not found.
    FindFile,
    /// A clause: see which scenarios are bundled.
    ListScenarios,
    /// Print rules as a reference sheet, since they have no roster.
    PrintSheet,
    /// Change a setting, which no rule can assign to.
    ChangeSetting,
    /// Do without fractions, so that the odds can be estimated.
    AllowEstimates,
    /// Have each side choose as well as it can.
    AskForBestPlay,
    /// Fight a battle that is in history's terms under some game.
    ChooseGame,
    /// Say which values to try, in a search for a fair one.
    GiveRange,
    /// The words that lead a list of settings for which the reader could give values to try.
    VarySettings,
    /// Make the same roll again.
    RollAgain { seed: u64 },
    /// Draw the same sample again.
    SampleAgain { seed: u64 },
    /// Roll with these faces, which lead to an error.
    RollFaces(Vec<String>),
    /// Begin a battle, since the file that was given is not a saved one.
    BeginBattle,
    /// Fight the same battle again.
    FightAgain(BattleStart),
    /// See the same battle again, from the save at this path.
    ReplaySave(String),
    /// A phrase: what a battle was begun with.
    Start(BattleStart),
    /// A phrase: what to give for the battle that has this seed.
    Seed(u64),
    /// Read why a scenario's assumed rules are as they are.
    SeeAssumptions,
    /// See the whole of a list that was cut short.
    SeeWholeList,
    /// See the units that a spreadsheet makes.
    SeeImportedUnits,
    /// A clause: import the spreadsheet again, with this option.
    Import(ImportOption),
    /// A clause: name the row at fault among those to leave out of an import.
    LeaveOutRow,
    /// Comment lines for a new file, which say how to try it.
    TryFile { name: String, starter: Starter },
}

/// All that is needed to begin the same battle again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BattleStart {
    /// A path or a name, or several joined by `+`.
    pub scenario: String,
    pub seed: u64,
    /// The name and value of each setting that was changed.
    pub settings: Vec<(String, String)>,
    /// The name of each side that the built-in player does not have, and the name of its player.
    pub players: Vec<(String, String)>,
    /// Likewise for each side whose skill is not the usual one.
    pub skills: Vec<(String, u8)>,
}

/// One instruction on how to read a spreadsheet.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ImportOption {
    /// Read the sheet of a workbook that has this name.
    Sheet(String),
    /// Find `subject` under `heading`.
    Column { subject: String, heading: String },
    /// Take a blank for `value`.
    Default { subject: String, value: String },
    /// Take `word` for `meaning`.
    Synonym { word: String, meaning: String },
    /// Leave out the rows that have this name.
    LeaveOut(String),
}

impl ImportOption {
    /// What to type for it, such as `quality=veteran`.
    pub fn value(&self) -> String {
        match self {
            Self::Sheet(name) | Self::LeaveOut(name) => name.clone(),
            Self::Column { subject, heading } => format!("{subject}={heading}"),
            Self::Default { subject, value } => format!("{subject}={value}"),
            Self::Synonym { word, meaning } => format!("{word}={meaning}"),
        }
    }
}

/// What a new file holds, as far as that decides how to try it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Starter {
    /// A small game, and an expression that it can give the odds of.
    Ruleset { expression: String },
    /// A variant of the rules called `base`.
    Variant { base: String },
    /// A scenario with forces that are ready to fight.
    Battle,
    /// A scenario whose forces are still to be written.
    EmptyScenario,
    /// A battle in history's terms.
    History,
}

/// A front end's words for each [`Tip`]: `None` if its users have no way to follow that one.
pub type Wording = fn(&Tip) -> Option<String>;

/// A diagnostic's note or help: text, in which some parts may be left for a front end to word.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Remark(Vec<Part>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Part {
    Text(String),
    Tip(Box<Tip>),
    /// What may have been meant, in place of the text that the diagnostic points at.
    Guess(String),
}

impl Remark {
    /// "Did you mean `word`?", which an editor can offer as a fix.
    pub fn guess(word: impl Into<String>) -> Self {
        Self(vec![Part::Guess(word.into())])
    }

    /// With `more` straight after it.
    pub fn then(mut self, more: impl Into<Self>) -> Self {
        self.0.extend(more.into().0);
        self
    }

    /// `None` if it has a tip that the reader cannot follow.
    pub fn worded(&self, wording: Wording) -> Option<String> {
        let parts = self.0.iter().map(|part| match part {
            Part::Text(text) => Some(text.clone()),
            Part::Tip(tip) => wording(tip),
            Part::Guess(word) => Some(format!("Did you mean `{word}`?")),
        });
        parts.collect()
    }

    /// The word that it offers, if it is only a guess.
    pub fn as_guess(&self) -> Option<&str> {
        if let [Part::Guess(word)] = &self.0[..] { Some(word) } else { None }
    }

    /// Its tip, if that is all that it is.
    pub fn as_tip(&self) -> Option<&Tip> {
        if let [Part::Tip(tip)] = &self.0[..] { Some(tip) } else { None }
    }
}

impl<T: Into<String>> From<T> for Remark {
    fn from(text: T) -> Self {
        Self(vec![Part::Text(text.into())])
    }
}

impl From<Tip> for Remark {
    fn from(tip: Tip) -> Self {
        Self(vec![Part::Tip(Box::new(tip))])
    }
}

//! A saved battle: its rules, its terms and its moves, as JSON with a checksum.
//!
//! Every release must read every earlier version. Any change to what a save holds, or to what a text
//! in it means, is a new version with a migration from the last.

mod libraries;
mod moves;
mod texts;
mod version_1;

use enfilade_compiler::Inputs;
use enfilade_grammar::Diagnostic;
use enfilade_runtime::battle::Move;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::battle::{PLAYERS, Sitting, Terms, player_name};
use crate::data;
use crate::limits::SAVE_BYTES;
pub use texts::Texts;

const FORMAT: &str = "enfilade-battle";
const VERSION: u64 = 2;
const SETTING_BYTES: usize = 1_000_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Save {
    pub texts: Texts,
    pub terms: Terms,
    /// Whether the settings of its terms are [`Inputs::final_settings`].
    pub has_final_settings: bool,
    pub has_real_dice: bool,
    pub moves: Vec<Move>,
}

/// What every version begins with.
#[derive(Deserialize)]
struct Cover {
    format: String,
    version: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Document<T> {
    format: String,
    version: u64,
    checksum: String,
    battle: Contents<T>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Contents<T> {
    scenario: String,
    settings: Vec<(String, String)>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    final_settings: bool,
    /// As text, since many readers of JSON round a large number.
    seed: String,
    players: Vec<String>,
    real_dice: bool,
    texts: T,
    moves: Vec<String>,
}

impl<T: Serialize + DeserializeOwned> Contents<T> {
    /// Of the contents and not of the file's bytes, so that it survives new line endings.
    fn checksum(&self) -> String {
        format!("{:08x}", crc32fast::hash(&serde_json::to_vec(self).unwrap_or_default()))
    }

    fn read(name: &str, text: &str) -> Result<Self, Diagnostic> {
        let Document::<T> { checksum, battle, .. } =
            serde_json::from_str(text).map_err(|error| {
                damaged(name, &format!("line {} is not as it should be", error.line()))
            })?;
        // Each setting is parsed as a file is, and no command line holds so much.
        let settings = battle.settings.iter().map(|(name, value)| 100 + name.len() + value.len());
        if settings.sum::<usize>() > SETTING_BYTES {
            return Err(damaged(name, "it has more settings than could have been given"));
        }
        if checksum != battle.checksum() {
            return Err(damaged(name, "it does not match its checksum"));
        }
        Ok(battle)
    }
}

impl Contents<Texts> {
    fn into_save(self) -> Option<Save> {
        let player = |name: &String| Some(PLAYERS.iter().find(|(known, _)| known == name)?.1);
        let terms = Terms {
            scenario: self.scenario,
            settings: self.settings,
            seed: self.seed.parse().ok()?,
            players: self.players.iter().map(player).collect::<Option<_>>()?,
        };
        let moves = self.moves.iter().map(|line| moves::read(line)).collect::<Option<_>>()?;
        Some(Save {
            texts: self.texts,
            terms,
            has_final_settings: self.final_settings,
            has_real_dice: self.real_dice,
            moves,
        })
    }
}

impl Save {
    /// Enough of a file for [`Save::is_begun_by`].
    pub const COVER_BYTES: usize = 200;

    /// A battle in which nobody has moved.
    pub fn new(texts: Texts, terms: Terms, has_real_dice: bool) -> Self {
        Self { texts, terms, has_final_settings: false, has_real_dice, moves: Vec::new() }
    }

    /// What its rules are compiled with.
    pub fn inputs(&self) -> Inputs {
        let settings = self.terms.settings.clone();
        match self.has_final_settings {
            true => Inputs { final_settings: settings, ..Inputs::default() },
            false => Inputs { settings, ..Inputs::default() },
        }
    }

    /// The same battle, as far as `sitting` has taken it.
    pub fn as_far_as(&self, sitting: &Sitting) -> Self {
        Self {
            texts: self.texts.clone(),
            terms: self.terms.clone(),
            has_final_settings: self.has_final_settings,
            has_real_dice: sitting.has_real_dice(),
            moves: sitting.moves().to_vec(),
        }
    }

    pub fn write(&self) -> String {
        let battle = Contents {
            scenario: self.terms.scenario.clone(),
            settings: self.terms.settings.clone(),
            final_settings: self.has_final_settings,
            seed: self.terms.seed.to_string(),
            players: self.terms.players.iter().map(|&player| player_name(player).into()).collect(),
            real_dice: self.has_real_dice,
            texts: self.texts.clone(),
            moves: self.moves.iter().map(moves::write).collect(),
        };
        let (format, checksum) = (FORMAT.to_owned(), battle.checksum());
        data::json(&Document { format, version: VERSION, checksum, battle })
    }

    /// `name` is what a refusal calls the file.
    pub fn read(name: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        if bytes.len() > SAVE_BYTES {
            let message = format!("`{name}` is larger than a save's limit of {SAVE_BYTES} bytes");
            return Err(Diagnostic::error("file-too-large", message));
        }
        let text = decoded(bytes);
        let battle = match serde_json::from_str(&text) {
            Ok(Cover { format, version }) if format == FORMAT && version > VERSION => {
                let how =
                    format!("as version {version}, and this one reads up to version {VERSION}");
                return Err(newer(name, &how));
            }
            Ok(Cover { format, version: VERSION }) if format == FORMAT => {
                Contents::read(name, &text)?
            }
            Ok(Cover { format, version: 1 }) if format == FORMAT => {
                version_1::migrate(Contents::read(name, &text)?)
                    .ok_or_else(|| damaged(name, "its copy of a workbook cannot be read"))?
            }
            _ if text.contains(FORMAT) => {
                return Err(damaged(name, "it has been cut short or altered"));
            }
            _ => {
                let error =
                    Diagnostic::error("not-a-save", format!("`{name}` is not a saved battle"));
                return Err(error.help("To begin a battle, use `enfilade play SCENARIO`."));
            }
        };
        if !libraries::is_known(&battle.texts.library) {
            return Err(newer(name, "with a library that this one does not know"));
        }
        battle.into_save().ok_or_else(|| damaged(name, "its seed, players or moves cannot be read"))
    }

    /// Whether a file that begins with these bytes is meant to be a save, of any version.
    pub fn is_begun_by(bytes: &[u8]) -> bool {
        decoded(bytes).contains(&format!("\"{FORMAT}\""))
    }
}

/// A save that has been through an editor may come back with a byte-order mark, or in UTF-16.
fn decoded(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

fn newer(name: &str, how: &str) -> Diagnostic {
    Diagnostic::error("newer-save", format!("`{name}` was saved by a newer Enfilade, {how}"))
        .help("Update Enfilade to open it. The file has not been changed.")
}

pub fn damaged(name: &str, how: &str) -> Diagnostic {
    Diagnostic::error("damaged-save", format!("`{name}` is damaged: {how}"))
        .help("Use another copy of it, if there is one. The file has not been changed.")
}

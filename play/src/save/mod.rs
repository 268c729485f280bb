//! A saved battle: its rules, its setup and its moves, as JSON with a checksum.
//!
//! Every release must read every earlier version. Any change to what a save holds, or to what a text
//! in it means, is a new version with a migration from the last.

mod libraries;
mod moves;
mod texts;
mod version_1;

use enfilade_compiler::Inputs;
use enfilade_grammar::{Diagnostic, Tip};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::limits::SAVE_BYTES;
use crate::moves::Move;
use crate::player::{PlayerKind, Skill};
use crate::setup::BattleSetup;
pub use texts::Texts;

const FORMAT: &str = "enfilade-battle";
/// Version 3 is version 2 with one more kind of move: a point in place of an option. Version 4 adds skills,
/// and the players `unaided` and `script`.
const VERSION: u64 = 4;
const SETTING_BYTES: usize = 1_000_000;

/// A battle as a file keeps it: its rules, its setup and its moves.
#[derive(Clone, Debug, PartialEq)]
pub struct Save {
    pub texts: Texts,
    pub setup: BattleSetup,
    /// Whether the settings of its setup are [`Inputs::final_settings`].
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
    /// Empty if every side has the usual skill.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    skills: Vec<u8>,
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
        let player = |name: &String| PlayerKind::named(name);
        let skills = match self.skills.len() {
            0 => vec![Skill::default(); self.players.len()],
            _ => self.skills.into_iter().map(Skill::new).collect::<Option<_>>()?,
        };
        let setup = BattleSetup {
            skills: Some(skills).filter(|skills| skills.len() == self.players.len())?,
            scenario: self.scenario,
            settings: self.settings,
            seed: self.seed.parse().ok()?,
            players: self.players.iter().map(player).collect::<Option<_>>()?,
        };
        let moves = self.moves.iter().map(|line| moves::read(line)).collect::<Option<_>>()?;
        Some(Save {
            texts: self.texts,
            setup,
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
    pub fn new(texts: Texts, setup: BattleSetup, has_real_dice: bool) -> Self {
        Self { texts, setup, has_final_settings: false, has_real_dice, moves: Vec::new() }
    }

    /// Only the migration from that version makes settings final.
    pub fn was_of_version_1(&self) -> bool {
        self.has_final_settings
    }

    /// What its rules are compiled with.
    pub fn inputs(&self) -> Inputs {
        let settings =
            if self.texts.is_a_translation() { Vec::new() } else { self.setup.settings.clone() };
        match self.has_final_settings {
            true => Inputs { final_settings: settings, ..Inputs::default() },
            false => Inputs { settings, ..Inputs::default() },
        }
    }

    /// The earliest version that can hold it and that is still written.
    fn version(&self) -> u64 {
        let is_new = |kind: &PlayerKind| matches!(kind, PlayerKind::Unaided | PlayerKind::Script);
        match self.moves.iter().any(|made| matches!(made, Move::Point { .. })) {
            _ if self.has_skills() || self.setup.players.iter().any(is_new) => 4,
            true => 3,
            false => 2,
        }
    }

    fn has_skills(&self) -> bool {
        self.setup.skills.iter().any(|&skill| skill != Skill::default())
    }

    pub fn write(&self) -> String {
        let battle = Contents {
            scenario: self.setup.scenario.clone(),
            settings: self.setup.settings.clone(),
            final_settings: self.has_final_settings,
            seed: self.setup.seed.to_string(),
            players: self.setup.players.iter().map(|player| player.name().into()).collect(),
            skills: self
                .setup
                .skills
                .iter()
                .filter(|_| self.has_skills())
                .map(|it| it.level())
                .collect(),
            real_dice: self.has_real_dice,
            texts: self.texts.clone(),
            moves: self.moves.iter().map(moves::write).collect(),
        };
        let format = FORMAT.to_owned();
        let checksum = battle.checksum();
        let document = Document { format, version: self.version(), checksum, battle };
        // Only a map with keys that are not text can fail to be written, and there is none.
        serde_json::to_string_pretty(&document).unwrap_or_default() + "\n"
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
            Ok(Cover { format, version: 2..=VERSION }) if format == FORMAT => {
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
                return Err(error.help(Tip::BeginBattle));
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

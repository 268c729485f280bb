//! The reader of saves.

use enfilade_grammar::Files;
use enfilade_play::save::Save;
use enfilade_play::session::Session;
use enfilade_runtime::battle::Game;
use serde_json::Value;

use super::assert_tellable;
use super::running::{compile, watch};

/// A save is refused clearly, or else it is written back the same and its moves can be tried.
pub fn save(bytes: &[u8]) -> bool {
    Save::is_begun_by(bytes);
    let save = match Save::read("game.battle", &sealed(bytes).unwrap_or_else(|| bytes.to_vec())) {
        Ok(save) => save,
        Err(error) => {
            assert_tellable(&Files::default(), &[error]);
            return false;
        }
    };
    assert_eq!(Save::read("game.battle", save.write().as_bytes()).as_ref(), Ok(&save));

    let inputs = save.inputs();
    let rules = save.texts.load(&save.setup.scenario);
    // Only saves that can be played are kept, or few changes would get as far as the moves.
    let Some((files, program)) = compile(&rules, &inputs, None) else { return false };
    if let Some(game) = Game::told(&program)
        && let Ok(mut session) = Session::resume(&game, &save, "game.battle", true)
    {
        watch(&mut session, &rules, &files);
        session.undo();
        watch(&mut session, &rules, &files);
    }
    true
}

/// With its checksum put right, as anyone who altered a save could do.
fn sealed(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut document: Value = serde_json::from_slice(bytes).ok()?;
    let checksum = crc32fast::hash(&serde_json::to_vec(document.get("battle")?).ok()?);
    *document.get_mut("checksum")? = format!("{checksum:08x}").into();
    serde_json::to_vec(&document).ok()
}

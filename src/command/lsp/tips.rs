//! Each tip for someone in an editor, who has the command too, but is not looking at it.

use enfilade_grammar::Tip;

pub fn word(tip: &Tip) -> Option<String> {
    let words = match tip {
        Tip::FindFile => {
            "Check the folder and the spelling. In a terminal, `enfilade list` shows what is bundled."
        }
        Tip::SeeImportedUnits => "In a terminal, `enfilade import` shows the units that it makes.",
        Tip::ChangeSetting => "A setting changes by a variant.",
        // Checking a file gives none of the others.
        _ => return None,
    };
    Some(words.to_owned())
}

//! `--watch`: the same command again, whenever one of its files is saved.

use std::io::IsTerminal;
use std::thread::sleep;
use std::time::Duration;

use enfilade_grammar::{join_words, plain};

use super::output::Output;
use crate::disk;

/// Looking is simpler than being told, and works with editors that save by renaming, and on shared
/// drives.
const BETWEEN_LOOKS: Duration = Duration::from_millis(150);

const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";

pub fn watch(output: &Output, run: impl Fn()) -> ! {
    loop {
        if std::io::stderr().is_terminal() {
            output.remark(CLEAR_SCREEN);
        }
        run();
        let sought = disk::take_sought();
        let found = sought.iter().filter(|(_, stamp)| stamp.is_some());
        let names: Vec<_> =
            found.map(|(path, _)| format!("`{}`", plain(&path.to_string_lossy()))).collect();
        output.remark(&match names.is_empty() {
            true => {
                "\nNone of your own files was read. Waiting for one; Ctrl-C stops.\n".to_owned()
            }
            false => format!("\nWatching {}. Ctrl-C stops.\n", join_words(names, "and")),
        });
        while sought.iter().all(|(path, stamp)| disk::stamp(path) == *stamp) {
            sleep(BETWEEN_LOOKS);
        }
        // An editor may be half way through saving.
        sleep(BETWEEN_LOOKS);
    }
}

//! Which libraries a save may hold.
//!
//! The compiler and the native operations rely on the library's declarations, so one that a stranger
//! had written could crash them. A save's library is therefore played only if it is one of ours.

use sha2::{Digest, Sha256};

/// The fingerprint of every library that a save may have been written with, one to a line.
const KNOWN: &str = include_str!("libraries.txt");

fn fingerprint(library: &[(impl AsRef<str>, impl AsRef<str>)]) -> String {
    let mut hash = Sha256::new();
    for text in library.iter().flat_map(|(name, text)| [name.as_ref(), text.as_ref()]) {
        hash.update((text.len() as u64).to_le_bytes());
        hash.update(text);
    }
    hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn is_known(library: &[(impl AsRef<str>, impl AsRef<str>)]) -> bool {
    let wanted = fingerprint(library);
    KNOWN.lines().any(|known| known == wanted) || wanted == fingerprint(&enfilade_stdlib::LIBRARY)
}

#[test]
fn later_releases_will_know_this_library_and_that_of_version_1() {
    for wanted in [fingerprint(&super::version_1::LIBRARY), fingerprint(&enfilade_stdlib::LIBRARY)]
    {
        assert!(
            KNOWN.lines().any(|known| known == wanted),
            "Add this line to play/src/save/libraries.txt, and remove none:\n{wanted}"
        );
    }
}

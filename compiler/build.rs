//! Parses the library ahead of time, so that no command has to.

#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_macros,
    reason = "it runs only while building"
)]

use std::path::PathBuf;
use std::{env, fs, io};

use enfilade_grammar::pack;
use enfilade_grammar::tree::{Body, File};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    let drop_examples = |tree: &mut File| {
        tree.declarations.retain(|it| !matches!(it.body, Body::Example { .. }));
        tree.comments.clear();
    };
    let mut entries = String::new();
    for (index, (name, text)) in enfilade_stdlib::LIBRARY.into_iter().enumerate() {
        let tree = pack(text, drop_examples);
        let path = out.join(format!("{index}.tree"));
        fs::write(&path, tree.ok_or_else(|| io::Error::other(format!("{name} does not parse")))?)?;
        entries += &format!("include_bytes!({path:?}),");
    }
    fs::write(out.join("library.rs"), format!("[{entries}]"))
}

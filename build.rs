//! Embeds every file under `rulesets/` and `scenarios/`, so that an installed copy needs no checkout.
//! Each rules file comes with its syntax tree. The starter files are embedded too.

#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_macros,
    reason = "it runs only while building"
)]

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    // The workbench's engine is built with this script too, from a folder further down.
    let here = env::current_dir()?;
    let root = here.ancestors().find(|folder| folder.join("rulesets").is_dir()).unwrap_or(&here);
    let mut files = Vec::new();
    for folder in ["rulesets", "scenarios"] {
        collect(&root.join(folder), &mut files)?;
    }
    files.sort_by(|a, b| a.file_stem().cmp(&b.file_stem()));
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    let (mut texts, mut trees) = (String::new(), String::new());
    for path in &files {
        let is_rules = has_ending(path, "rules");
        let name = if is_rules { path.file_stem() } else { path.file_name() }.unwrap_or_default();
        texts += &format!("({name:?}, include_str!({path:?})),");
        // A file with a mistake is parsed when it is used, which shows the mistake.
        if is_rules && let Some(tree) = enfilade_grammar::pack(&fs::read_to_string(path)?, |_| {}) {
            let packed = out.join(name).with_extension("tree");
            fs::write(&packed, tree)?;
            trees += &format!("({name:?}, include_bytes!({packed:?})),");
        }
    }

    let ruleset = root.join("starters").join("ruleset.rules");
    let [games, scenarios] =
        ["games", "scenarios"].map(|it| by_name(&root.join("starters").join(it)));
    let fields =
        format!("ruleset: include_str!({ruleset:?}), games: {}, scenarios: {}", games?, scenarios?);
    fs::write(out.join("starters.rs"), format!("Starters {{ {fields} }}"))?;
    fs::write(out.join("bundled.rs"), format!("&[{texts}]"))?;
    fs::write(out.join("trees.rs"), format!("&[{trees}]"))
}

/// Code for a list of the name and text of each file in a folder.
fn by_name(folder: &Path) -> io::Result<String> {
    let mut files = Vec::new();
    collect(folder, &mut files)?;
    files.sort();
    let entry = |path: &PathBuf| {
        format!("({:?}, include_str!({path:?})),", path.file_stem().unwrap_or_default())
    };
    Ok(format!("&[{}]", String::from_iter(files.iter().map(entry))))
}

fn collect(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    println!("cargo::rerun-if-changed={}", folder.display());
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            collect(&path, files)?;
        } else if has_ending(&path, "rules") || has_ending(&path, "csv") {
            files.push(path);
        }
    }
    Ok(())
}

fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|own| own == ending)
}

//! No top-level module of a crate may lead back to itself by way of the modules that it uses.
//!
//! This reads the paths that begin with `crate` or `super`, outside tests. A name that the crate's
//! root imports counts as the module that it comes from.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// For each top-level module, the others that it uses.
type Uses = BTreeMap<String, BTreeSet<String>>;

/// The words and marks of some code, without its comments, literals and inline tests.
fn tokens(stream: TokenStream, found: &mut Vec<String>) {
    for tree in stream {
        match tree {
            TokenTree::Group(_) if found.ends_with(&["mod".into(), "tests".into()]) => {}
            TokenTree::Group(group) => {
                let is_braced = group.delimiter() == Delimiter::Brace;
                found.push(if is_braced { "{" } else { "(" }.into());
                tokens(group.stream(), found);
                found.push(if is_braced { "}" } else { ")" }.into());
            }
            TokenTree::Literal(_) => {}
            other => found.push(other.to_string()),
        }
    }
}

fn tokens_of(text: &str) -> Vec<String> {
    let mut found = Vec::new();
    tokens(text.parse().unwrap(), &mut found);
    found
}

/// The first word of a path, or of each path in a pair of braces.
fn first_words(path: &[String]) -> Vec<&String> {
    let mut depth = 0;
    let mut found = Vec::new();
    for (at, token) in path.iter().enumerate() {
        match token.as_str() {
            "{" => depth += 1,
            "}" => depth -= 1,
            _ if depth == 0 => found.push(token),
            _ if depth == 1 && ["{", ","].contains(&path[at - 1].as_str()) => found.push(token),
            _ => {}
        }
        if depth == 0 {
            break;
        }
    }
    found
}

/// The names that a file takes from the crate's root, which is `depth` modules above it.
fn taken_from_the_root(text: &str, depth: usize) -> Vec<String> {
    let tokens = tokens_of(text);
    let mut names = Vec::new();
    for root in [tokens_of("crate::"), tokens_of(&"super::".repeat(depth))] {
        let paths = (0..tokens.len()).filter_map(|at| tokens[at..].strip_prefix(&root[..]));
        names.extend(paths.flat_map(first_words).cloned());
    }
    names
}

/// `files` are the texts of a crate, by their paths within its source folder.
fn uses(files: &[(PathBuf, String)]) -> Uses {
    let mut home_of = BTreeMap::new();
    let mut taken = Vec::new();
    for (path, text) in files {
        let path = path.with_extension("");
        let parts: Vec<&str> =
            path.iter().flat_map(|part| part.to_str()).filter(|&part| part != "mod").collect();
        match parts[..] {
            ["lib" | "main"] => {
                let root = tokens_of(text);
                for import in root.split(|token| token == "use").skip(1) {
                    let words = import.iter().take_while(|&token| token != ";");
                    let mut words =
                        words.filter(|word| !["crate", "self", ":"].contains(&word.as_str()));
                    let module = words.next().unwrap();
                    for word in words {
                        home_of.entry(word.clone()).or_insert(module.clone());
                    }
                }
            }
            _ if parts.contains(&"tests") => {}
            _ => taken.push((parts[0].to_owned(), taken_from_the_root(text, parts.len()))),
        }
    }
    home_of.extend(taken.iter().map(|(module, _)| (module.clone(), module.clone())));
    let mut uses = Uses::new();
    for (module, names) in taken {
        let others = names.iter().filter_map(|name| home_of.get(name)).filter(|&it| *it != module);
        let others: Vec<String> = others.cloned().collect();
        uses.entry(module).or_default().extend(others);
    }
    uses
}

/// The shortest way from `start` back to itself, if there is one.
fn circle_from(start: &str, uses: &Uses) -> Option<String> {
    let mut ways = vec![vec![start]];
    let mut seen = BTreeSet::new();
    let mut at = 0;
    while let Some(way) = ways.get(at).cloned() {
        for next in uses.get(way[way.len() - 1]).into_iter().flatten() {
            let longer = [&way[..], &[next]].concat();
            if next == start {
                return Some(longer.join(" -> "));
            }
            ways.extend(seen.insert(next).then_some(longer));
        }
        at += 1;
    }
    None
}

fn circles(uses: &Uses) -> Vec<String> {
    uses.keys().filter_map(|module| circle_from(module, uses)).collect()
}

fn read_sources(root: &Path, folder: &Path, files: &mut Vec<(PathBuf, String)>) {
    for entry in fs::read_dir(root.join(folder)).unwrap() {
        let path = folder.join(entry.unwrap().file_name());
        if root.join(&path).is_dir() {
            read_sources(root, &path, files);
        } else if path.extension().is_some_and(|ending| ending == "rs") {
            let text = fs::read_to_string(root.join(&path)).unwrap();
            files.push((path, text));
        }
    }
}

#[test]
fn no_crate_has_a_circle_of_modules() {
    let project = Path::new(env!("CARGO_MANIFEST_DIR"));
    let manifest: toml::Table = toml::from_str(include_str!("../../Cargo.toml")).unwrap();
    let members = manifest["workspace"]["members"].as_array().unwrap();
    let mut found = Vec::new();
    for name in members.iter().flat_map(|it| it.as_str()).chain([".", "web/engine", "fuzz"]) {
        let mut files = Vec::new();
        read_sources(&project.join(name).join("src"), Path::new(""), &mut files);
        let uses = uses(&files);
        found.extend(circles(&uses).into_iter().map(|circle| format!("{name}: {circle}")));
    }
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn a_circle_is_found_however_its_paths_are_written() {
    let circles_with = |third: &str| {
        let files = [
            ("lib.rs", "mod a; mod b; mod c; pub use a::{First, Second};"),
            ("a/mod.rs", "use super::{limits, b::Thing};"),
            ("b/inner.rs", "use super::a; fn f() { super::super::c::g() }"),
            ("c.rs", third),
        ];
        circles(&uses(&files.map(|(path, text)| (path.into(), text.into()))))
    };
    let all = ["a -> b -> c -> a", "b -> c -> a -> b", "c -> a -> b -> c"];
    assert_eq!(circles_with("use crate::Second;"), all);
    assert_eq!(circles_with("fn g() { crate::a::h() }"), all);
    assert!(circles_with("// crate::a\nmod tests { use crate::a; }").is_empty());
}

//! Holds `src/protocol.ts` to the Rust types. With `UPDATE_DOCS=1`, the test writes it afresh.
#![allow(clippy::disallowed_methods, reason = "this is a test, and no part of the engine")]

use std::any::TypeId;
use std::collections::BTreeMap;
use std::{env, fs};

use ts_rs::{Config, TS, TypeVisitor};

use crate::files::UserFiles;
use crate::requests::{Reply, Requests};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../src/protocol.ts");

const HEADING: &str = "\
// What the engine is asked, and what it answers. Generated from the types in `engine/src`: change
// those, and run `UPDATE_DOCS=1 cargo test` in `web`.
";

/// The TypeScript declaration of each type that has been visited, and of all that it is made of.
struct Declarations {
    config: Config,
    by_name: BTreeMap<String, (TypeId, String)>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Only a type that TypeScript lacks has a path.
        if T::output_path().is_none() {
            return;
        }
        let name = T::ident(&self.config);
        let docs = T::docs().unwrap_or_default();
        let text = format!("\n{docs}export {}\n", T::decl(&self.config));
        match self.by_name.insert(name.clone(), (TypeId::of::<T>(), text)) {
            Some((other, _)) => assert_eq!(other, TypeId::of::<T>(), "two types are `{name}`"),
            None => T::visit_dependencies(self),
        }
    }
}

#[test]
fn the_protocol_is_current() {
    let config = Config::new().with_large_int("number");
    let mut declarations = Declarations { config, by_name: BTreeMap::new() };
    declarations.visit::<Requests>();
    declarations.visit::<Reply<()>>();
    declarations.visit::<UserFiles>();
    let texts = declarations.by_name.into_values().map(|(_, text)| text);
    let whole = HEADING.to_owned() + &String::from_iter(texts);
    let wanted: String = whole.lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(PATH, &wanted).unwrap();
    }
    let found = fs::read_to_string(PATH).unwrap().replace("\r\n", "\n");
    assert!(found == wanted, "src/protocol.ts is stale: run `UPDATE_DOCS=1 cargo test` in web");
}

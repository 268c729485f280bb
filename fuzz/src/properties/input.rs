//! Several files in one input. A line `§name` begins each, and `§query` begins an expression.
//! Whatever comes before the first is `game.rules`.

use std::path::Path;

use enfilade_compiler::{Bytes, Rules, Sources, load};

/// Small games to build on. The bundled ones would take a hundred times as long to check.
const GAMES: [(&str, &str); 6] = [
    ("musketry", include_str!("../../../tests/rules/musketry.rules")),
    ("picket", include_str!("../../../tests/rules/picket.rules")),
    ("pickets", include_str!("../../../tests/rules/pickets.rules")),
    ("potshots", include_str!("../../../tests/rules/potshots.rules")),
    ("workloads", include_str!("../../../tests/rules/workloads.rules")),
    ("army", include_str!("army.rules")),
];

pub struct Input(pub Vec<(String, Vec<u8>)>);

impl Input {
    pub fn new(bytes: &[u8]) -> Self {
        let mut parts = vec![("game.rules".to_owned(), Vec::new())];
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            match (line.strip_prefix("§".as_bytes()), parts.last_mut()) {
                (None, Some((_, content))) => content.extend(line),
                (name, _) => {
                    let name = String::from_utf8_lossy(name.unwrap_or_default());
                    parts.push((name.trim().to_owned(), Vec::new()));
                }
            }
        }
        parts.retain(|(_, content)| !content.is_empty());
        Self(parts)
    }

    pub fn text(&self, name: &str) -> Option<String> {
        let (_, content) = self.0.iter().find(|(own, _)| own == name)?;
        Some(String::from_utf8_lossy(content).into_owned())
    }

    /// What `§rules` names, or else the last `.rules` file.
    pub fn rules(&self) -> Rules {
        let last = self.0.iter().map(|(name, _)| name).rfind(|name| name.ends_with(".rules"));
        load(self, self.text("rules").as_ref().or(last).map(|name| name.trim()))
    }
}

impl Sources for Input {
    fn read(&self, path: &Path) -> Result<Option<Bytes>, String> {
        let found = self.0.iter().find(|(name, _)| Path::new(name) == path);
        Ok(found.cloned().map(|(identity, content)| Bytes { identity, content }))
    }

    fn names_in(&self, _: &Path) -> Vec<String> {
        self.0.iter().filter_map(|(name, _)| Some(name.strip_suffix(".rules")?.into())).collect()
    }

    fn bundled(&self) -> &[(&str, &str)] {
        &GAMES
    }
}

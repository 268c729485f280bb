//! The saves in `tests/promises`, each held to the end that it came to in the release that wrote it.

use std::collections::BTreeMap;
use std::fs;

use rayon::prelude::*;
use serde::Deserialize;

use super::*;
use crate::support::{files_in, project};

#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
struct Ending {
    winner: String,
    turns: u64,
    lines: usize,
    account: String,
    units: String,
}

impl Ending {
    fn of(battle: &Value) -> Self {
        let checksum = |text: String| format!("{:08x}", crc32fast::hash(text.as_bytes()));
        let units = battle["units"].as_array().unwrap().iter().map(|unit| {
            ["name", "presence", "hex", "position", "facing"]
                .map(|it| unit[it].to_string())
                .join("|")
        });
        assert_eq!(battle["finished"], true);
        Self {
            winner: battle["winner"].as_str().unwrap_or("nobody").to_owned(),
            turns: battle["turns"].as_u64().unwrap(),
            lines: log(battle).len(),
            account: checksum(log(battle).join("\n")),
            units: checksum(units.collect::<Vec<_>>().join("\n")),
        }
    }
}

#[test]
fn every_save_comes_to_the_end_that_it_did() {
    let lists =
        files_in("tests/promises", "toml").into_iter().filter(|it| it.ends_with("endings.toml"));
    let mut saves = Vec::new();
    for list in lists {
        let endings: BTreeMap<String, Ending> = toml::from_str(&text_of(&list)).unwrap();
        saves.extend(
            endings.into_iter().map(|(name, end)| (list.with_file_name(name + ".battle"), end)),
        );
    }
    assert!(saves.len() > 12);
    saves.par_iter().for_each(|(path, ending)| {
        let (folder, saved) = (Folder::empty(), fs::read(path).unwrap());
        let mut battle = json(folder.write("old", &saved), "replay old");
        if battle["finished"] == false {
            passes(folder.converse("replay old --player script --save onward", "dice\n"));
            battle = json(&folder, "replay onward");
        }
        assert_eq!(&Ending::of(&battle), ending, "{}", path.display());
        assert!(fs::read(folder.path("old")).unwrap() == saved);
    });
}

#[test]
fn an_old_save_that_is_played_on_sheds_the_rest_of_its_spreadsheet() {
    for (name, unread) in [("ridge_csv", "first volley"), ("ridge_xlsx", "UEsD")] {
        let old = text_of(&project(&format!("tests/promises/0.1/saves/{name}_unfinished.battle")));
        let folder = Folder::empty();
        passes(folder.write("it", &old).converse("replay it", "2\nquit\n"));
        assert!(old.contains(unread) && !read(&folder, "it").contains(unread));
        assert!(read(&folder, "it").contains("1st Ohio"));
    }
}

//! What the workbench's controls stand on: small changes to the text of rules, trials of a choice, and playtests
//! that are fought by other copies of the program.

mod charts;
mod foresight;
mod helpers;
mod maps;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use enfilade_compiler::{Bytes, Sources};
use enfilade_editor::Workspace;
use enfilade_tasks::work::Diagnostics;

use crate::bundled::bundled;
use crate::support::{project, text_of};

static BUNDLED: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
    Vec::from_iter(bundled().into_iter().map(|(name, text)| (&*name.leak(), &*text.leak())))
});

/// A user's files by their names, beside the bundled ones.
#[derive(Clone)]
struct Own(BTreeMap<String, String>);

impl Own {
    fn of(files: &[(&str, &str)]) -> Self {
        Self(files.iter().map(|&(name, text)| (format!("{name}.rules"), text.to_owned())).collect())
    }
}

impl Sources for Own {
    fn read(&self, path: &Path) -> Result<Option<Bytes>, String> {
        let identity = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(self.0.get(&identity).map(|text| Bytes { content: text.clone().into(), identity }))
    }

    fn names_in(&self, _: &Path) -> Vec<String> {
        self.0.keys().cloned().collect()
    }

    fn bundled(&self) -> &[(&str, &str)] {
        &BUNDLED
    }
}

fn example(name: &str) -> String {
    text_of(&project(&format!("tests/rules/{name}.rules")))
}

fn reason(problem: Diagnostics) -> String {
    problem.diagnostics[0].message.clone()
}

/// The lines that only `before` has, each after `-`, and then those that only `after` has, each after `+`.
fn difference(before: &str, after: &str) -> Vec<String> {
    let only = |sign: char, one: &str, other: &str| {
        let lines = one.lines().filter(|line| other.lines().all(|it| it != *line));
        Vec::from_iter(lines.map(|line| format!("{sign} {}", line.trim())))
    };
    [only('-', before, after), only('+', after, before)].concat()
}

#[test]
fn the_files_that_name_a_renamed_file_follow_it() {
    let mud = "// Not for rain.\nvariant mud of rain with fog\n";
    let files = [("rain", "variant rain of ccc\n"), ("fog", "variant fog of ccc\n"), ("mud", mud)];
    let own = Own::of(&files);
    let renamed = |new: &str| {
        let names = BTreeMap::from([("rain.rules".to_owned(), new.to_owned())]);
        Workspace::over(&own).following("mud.rules", &names).unwrap()
    };
    assert_eq!(renamed("storm.rules"), mud.replace("of rain", "of storm"));
    assert_eq!(renamed("wet day.rules"), mud.replace("of rain", "of \"wet day.rules\""));
}

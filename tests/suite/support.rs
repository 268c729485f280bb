//! Runs the command in a folder of its own.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use tempfile::TempDir;

/// Far longer than anything takes. It turns a hang into a failure, and measures nothing.
const PATIENCE: Duration = Duration::from_secs(300);

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The files with this ending in a folder of the project and those below it, in order.
pub fn files_in(folder: &str, ending: &str) -> Vec<PathBuf> {
    let (mut pending, mut files) = (vec![project(folder)], Vec::new());
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|own| own == ending) {
            files.push(path);
        }
    }
    files.sort();
    files
}

pub fn text_of(path: &Path) -> String {
    fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}

pub struct Folder {
    place: TempDir,
    /// Stands for the user's cache folder.
    cache: TempDir,
    is_capped: bool,
}

#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn empty() -> Self {
        Self { place: TempDir::new().unwrap(), cache: TempDir::new().unwrap(), is_capped: false }
    }

    /// On Linux, the command gets 1 GB of address space, and so no more than that of memory.
    pub fn capped(self) -> Self {
        Self { is_capped: cfg!(target_os = "linux"), ..self }
    }

    /// With the files of `tests/rules` in it.
    pub fn with_examples() -> Self {
        let folder = Self::empty();
        for path in files_in("tests/rules", "rules") {
            folder.write(path.file_name().unwrap().to_str().unwrap(), text_of(&path));
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.place.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn command(&self) -> assert_cmd::Command {
        const PROGRAM: &str = env!("CARGO_BIN_EXE_enfilade");
        let mut command = assert_cmd::Command::new(if self.is_capped { "sh" } else { PROGRAM });
        if self.is_capped {
            command.args(["-c", "ulimit -v 1048576 && exec \"$0\" \"$@\"", PROGRAM]);
            command.env("RAYON_NUM_THREADS", "2");
        }
        command
            .current_dir(self.place.path())
            .env("XDG_CACHE_HOME", self.cache.path())
            .env_remove("CLICOLOR_FORCE")
            .env_remove("NO_COLOR")
            .timeout(PATIENCE);
        command
    }

    pub fn run(&self, arguments: &[impl AsRef<str>]) -> Ran {
        self.run_with_input(arguments, "")
    }

    fn run_with_input(&self, arguments: &[impl AsRef<str>], input: impl Into<Vec<u8>>) -> Ran {
        let arguments = arguments.iter().map(AsRef::as_ref);
        let output = self.command().args(arguments).write_stdin(input).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    /// `line` is split as a POSIX shell would split it.
    pub fn shell(&self, line: &str) -> Ran {
        self.converse(line, "")
    }

    /// As `shell`, with `input` typed in.
    pub fn converse(&self, line: &str, input: impl Into<Vec<u8>>) -> Ran {
        self.run_with_input(&shlex::split(line).unwrap(), input)
    }
}

impl Ran {
    pub fn said(&self) -> String {
        format!("{}{}", self.err, self.out)
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error} in {self:?}"))
    }
}

/// One `[[case]]` of a file in `tests/cases` or `tests/diagnostics`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub name: String,
    pub run: Vec<String>,
    /// Every outcome with its exact chance.
    pub odds: Option<BTreeMap<String, String>>,
    /// Fields of the JSON, each to nine decimal places.
    pub near: Option<BTreeMap<String, f64>>,
    #[serde(default)]
    pub status: i32,
    /// Words that the output must hold, in any letter case.
    #[serde(default)]
    pub says: Vec<String>,
    #[serde(default)]
    pub files: BTreeMap<String, String>,
    pub encoding: Option<String>,
}

impl Case {
    pub fn all_in(path: &Path) -> Vec<Case> {
        let mut tables: BTreeMap<String, Vec<Case>> = toml::from_str(&text_of(path)).unwrap();
        tables.remove("case").unwrap()
    }

    /// Runs it, and checks its status and its words.
    pub fn try_run(&self) -> Result<Ran, String> {
        let folder = Folder::with_examples();
        for (name, text) in &self.files {
            folder.write(name, self.encode(text));
        }
        let mut arguments = self.run.clone();
        arguments.extend(self.odds.is_some().then(|| "--fractions".to_owned()));
        arguments.extend(
            (self.odds.is_some() || self.near.is_some()).then(|| "--format=json".to_owned()),
        );
        let ran = folder.run(&arguments);
        let said = ran.said().to_lowercase();
        match self.says.iter().find(|word| !said.contains(&word.to_lowercase())) {
            _ if ran.status != Some(self.status) => {
                Err(format!("exit status {:?}:\n{}", ran.status, ran.said()))
            }
            Some(missing) => Err(format!("does not say {missing:?}:\n{}", ran.said())),
            None => Ok(ran),
        }
    }

    fn encode(&self, text: &str) -> Vec<u8> {
        match self.encoding.as_deref().unwrap_or("utf-8") {
            "utf-8" => text.into(),
            "utf-8-sig" => format!("\u{feff}{text}").into(),
            "utf-16" => {
                format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            "utf-16-le" => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            "utf-16-be" => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            "cp1252" | "windows-1252" | "latin-1" => {
                encoding_rs::WINDOWS_1252.encode(text).0.into()
            }
            other => panic!("no encoding called {other}"),
        }
    }
}

/// Holds `text` against the snapshot called `name` in a folder of the project.
pub fn assert_snapshot(folder: &str, name: &str, text: &str) {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(project(folder));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name, text));
}

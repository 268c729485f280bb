//! Reading rules and saves, and finding where a path leads.

mod writing;

use std::collections::BTreeMap;
use std::env;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use enfilade_compiler::{Bytes, Sources};
use enfilade_grammar::limits::FILE_BYTES;
use enfilade_play::save::Save;
use enfilade_spreadsheet::is_spreadsheet;

pub use writing::{create, ensure_writable, overwrite, rewrite, write};

pub const BUNDLED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/bundled.rs"));

const TREES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/trees.rs"));

/// The user's files and the bundled ones, as the compiler reads them.
pub struct Disk;

/// When a file was last changed, and its size; `None` if it is not there.
pub type Stamp = Option<(Option<SystemTime>, u64)>;

/// Every path that has been tried, as it was just before the first try.
static SOUGHT: Mutex<BTreeMap<PathBuf, Stamp>> = Mutex::new(BTreeMap::new());

pub fn stamp(path: &Path) -> Stamp {
    fs::metadata(path)
        .ok()
        .filter(|found| found.is_file())
        .map(|found| (found.modified().ok(), found.len()))
}

pub fn take_sought() -> BTreeMap<PathBuf, Stamp> {
    std::mem::take(&mut SOUGHT.lock().unwrap_or_else(PoisonError::into_inner))
}

/// Whether the rules have asked for this file since [`take_sought`].
pub fn is_sought(path: &Path) -> bool {
    let sought = SOUGHT.lock().unwrap_or_else(PoisonError::into_inner);
    sought.keys().any(|other| is_same_place(other, path))
}

impl Sources for Disk {
    fn read(&self, path: &Path) -> Result<Option<Bytes>, String> {
        SOUGHT
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(path.to_owned())
            .or_insert_with(|| stamp(path));
        let found = read(path, FILE_BYTES + 1).and_then(|content| {
            let identity = fs::canonicalize(path)?.to_string_lossy().into_owned();
            Ok(Bytes { identity, content })
        });
        match found {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                Ok(None)
            }
            found => found.map(Some).map_err(|error| reason(&error)),
        }
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
        let mut names: Vec<String> = entries
            .filter_map(|entry| {
                Some(entry.file_name().to_str()?.strip_suffix(".rules")?.to_owned())
            })
            .collect();
        names.sort();
        names
    }

    fn bundled(&self) -> &[(&str, &str)] {
        BUNDLED
    }

    fn packed(&self, name: &str) -> Option<&'static [u8]> {
        TREES.iter().find(|(known, _)| *known == name).map(|(_, tree)| *tree)
    }
}

/// The error in words, without the system's number for it.
pub fn reason(error: &io::Error) -> String {
    error.to_string().split(" (os error").next().unwrap_or_default().to_lowercase()
}

/// Up to `most` bytes from the start of a file.
pub fn read(path: &Path, most: usize) -> io::Result<Vec<u8>> {
    match fs::metadata(path)? {
        found if found.is_dir() => return Err(io::Error::other("it is a folder")),
        // Reading a pipe or a device could wait for ever.
        found if !found.is_file() => return Err(io::Error::other("it is not an ordinary file")),
        _ => {}
    }
    refuse_disguise(path)?;
    let mut content = Vec::new();
    File::open(path)?.take(most as u64).read_to_end(&mut content)?;
    Ok(content)
}

/// Rules may name only `.rules` files and spreadsheets, but an archive of them can hold links.
fn refuse_disguise(path: &Path) -> io::Result<()> {
    let real = resolved(path);
    let name = path.to_string_lossy();
    let real = real.to_string_lossy();
    // Some systems find `GAME.RULES` when they are asked for `game.rules`.
    let is_rules = |name: &str| name.to_lowercase().ends_with(".rules");
    if is_rules(&name) && !is_rules(&real) || is_spreadsheet(&name) && !is_spreadsheet(&real) {
        return Err(io::Error::other("it is a link to another kind of file"));
    }
    Ok(())
}

/// In order, leaving out hidden folders and links to folders, which may lead in a circle.
pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let mut pending = vec![folder.to_owned()];
    let mut files = Vec::new();
    while let Some(folder) = pending.pop() {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        for entry in entries.filter(|it| !it.file_name().to_string_lossy().starts_with('.')) {
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
            if is_folder { &mut pending } else { &mut files }.push(entry.path());
        }
    }
    files.sort();
    files
}

pub fn is_save(path: &Path) -> bool {
    read(path, Save::COVER_BYTES).is_ok_and(|start| Save::is_begun_by(&start))
}

/// Whether two paths lead to the same file, or would once it was made.
pub fn is_same_place(one: &Path, other: &Path) -> bool {
    resolved(one) == resolved(other)
}

/// Where a path leads, through any links, whether or not a file is there yet.
pub fn resolved(path: &Path) -> PathBuf {
    /// As many as Linux follows. Links may lead in a circle.
    const LINKS: usize = 40;
    let path = Path::new(".").join(path);
    fs::canonicalize(&path).unwrap_or_else(|_| {
        let next = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
        let end = std::iter::successors(Some(path), next).take(LINKS).last().unwrap_or_default();
        let by_folder = || Some(fs::canonicalize(end.parent()?).ok()?.join(end.file_name()?));
        by_folder().unwrap_or(end)
    })
}

/// The command's own folder, for what the user may delete.
pub fn cache_folder() -> PathBuf {
    let named = ["XDG_CACHE_HOME", "LOCALAPPDATA"].into_iter().filter_map(env::var_os);
    let cache = named.map(PathBuf::from).find(|folder| folder.is_absolute());
    let cache = cache.or(env::home_dir().map(|home| home.join(".cache")));
    cache.unwrap_or_else(env::temp_dir).join("enfilade")
}

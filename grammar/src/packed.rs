//! A syntax tree as bytes. The files that are embedded in the command are parsed while it is built,
//! since unpacking a tree is quicker than parsing it.

use crate::source::UNPACKING;
use crate::tree::File;
use crate::{FileId, Files, parse_file};

/// The tree of `text` after `trim`, if the parser has nothing to say about it.
pub fn pack(text: &str, trim: impl FnOnce(&mut File)) -> Option<Vec<u8>> {
    let mut files = Files::default();
    let mut diagnostics = Vec::new();
    let file = files.add("", text);
    let mut tree = parse_file(&files, file, &mut diagnostics);
    trim(&mut tree);
    postcard::to_allocvec(&tree).ok().filter(|_| diagnostics.is_empty())
}

/// The tree that the same build of [`pack`] was given, as that of `file`.
pub fn unpack(bytes: &'static [u8], file: FileId) -> Option<File> {
    UNPACKING.set(file);
    postcard::from_bytes(bytes).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unpacked_tree_is_the_one_that_parsing_gives() {
        let text = "ruleset a\n/// Fire.\ntable t(n: Int) -> L {\n| n | result |\n| 1+ | 1* |\n}";
        let mut files = Files::default();
        let [_, file] = ["other", "this"].map(|name| files.add(name, text));
        let unpacked = unpack(pack(text, |_| {}).unwrap().leak(), file).unwrap();
        let parsed = parse_file(&files, file, &mut Vec::new());
        assert_eq!(format!("{unpacked:?}"), format!("{parsed:?}"));
    }

    #[test]
    fn a_text_with_a_mistake_is_not_packed() {
        assert_eq!(pack("ruleset a\nrule (", |_| {}), None);
    }
}

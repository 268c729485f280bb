//! Bytes to text, and back.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::{Diagnostic, limits};

/// Reads a file's bytes as UTF-8, as UTF-16 with its byte-order mark, or in a local code page.
pub fn decode(name: &str, bytes: &[u8]) -> Result<String, Diagnostic> {
    if bytes.len() > limits::FILE_BYTES {
        let megabytes = limits::FILE_BYTES >> 20;
        let message = format!("`{name}` is larger than the limit of {megabytes} MB");
        return Err(Diagnostic::error("file-too-large", message)
            .help("Split it into modules, and bring them in with `use`."));
    }
    let (text, _, damaged) = read(bytes);
    if damaged || text.contains('\0') || text.starts_with("{\\rtf") || text.starts_with("%PDF") {
        return Err(Diagnostic::error("not-text", format!("`{name}` is not a plain text file"))
            .help("In a word processor, choose Save As and then Plain Text, in UTF-8."));
    }
    Ok(text.into_owned())
}

/// The text, its encoding, and whether any bytes were not of that encoding.
fn read(bytes: &[u8]) -> (Cow<'_, str>, &'static Encoding, bool) {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow).decode(bytes)
}

/// `text` in the encoding of `original`, with its byte-order mark if it has one. `None` if that
/// would not read back as `text`, or would harm UTF-8 that was pasted into a file of another
/// encoding.
pub fn encode_like(original: &[u8], text: &str) -> Option<Vec<u8>> {
    let encoding = read(original).1;
    let mark = &original[..Encoding::for_bom(original).map_or(0, |(_, length)| length)];
    let mut bytes = mark.to_vec();
    if encoding == UTF_16LE || encoding == UTF_16BE {
        let in_order = if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
        bytes.extend(text.encode_utf16().flat_map(in_order));
        return Some(bytes);
    }
    bytes.extend(&*encoding.encode(text).0);
    let reads_back = read(&bytes).0 == text;
    let is_unharmed = encoding == UTF_8 || utf8_letters(original).eq(utf8_letters(&bytes));
    (reads_back && is_unharmed).then_some(bytes)
}

fn utf8_letters(bytes: &[u8]) -> impl Iterator<Item = char> {
    bytes.utf8_chunks().flat_map(|chunk| chunk.valid().chars()).filter(|it| !it.is_ascii())
}

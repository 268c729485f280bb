//! The XML parts that xlsx and ods files are packed from.

use std::io::{Cursor, Read};

use enfilade_grammar::Diagnostic;
use indexmap::IndexMap;
use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};

use super::values::damaged;
use crate::limits::WORKBOOK_BYTES;
use crate::{Spreadsheet, too_large};

/// Every part of a workbook, unpacked, by its path in lower case.
pub struct Parts(IndexMap<String, String>);

impl Parts {
    /// What an archive says of its own size may be false, so the bytes are counted as they come.
    pub fn of(Spreadsheet { name, content }: &Spreadsheet) -> Result<Self, Diagnostic> {
        let mut archive =
            zip::ZipArchive::new(Cursor::new(&**content)).map_err(|_| damaged(name))?;
        let mut left = WORKBOOK_BYTES;
        let mut parts = IndexMap::new();
        for index in 0..archive.len() {
            let packed = archive.by_index(index).map_err(|_| damaged(name))?;
            let path = String::from_utf8_lossy(packed.name_raw()).replace('\\', "/").to_lowercase();
            let mut part = Vec::new();
            packed.take(left as u64 + 1).read_to_end(&mut part).map_err(|_| damaged(name))?;
            left = left
                .checked_sub(part.len())
                .ok_or_else(|| too_large(name, WORKBOOK_BYTES, "bytes, unpacked"))?;
            if parts.insert(path, String::from_utf8_lossy(&part).into_owned()).is_some() {
                return Err(damaged(name));
            }
        }
        Ok(Self(parts))
    }

    pub fn all(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(path, text)| (path.as_str(), text.as_str()))
    }

    /// Empty if there is no such part.
    pub fn text(&self, path: &str) -> &str {
        self.0.get(&path.to_lowercase()).map_or("", String::as_str)
    }
}

/// One step through an XML text. Names have no prefixes.
pub enum Step<'a> {
    Open(&'a str, Tag<'a>),
    Close(&'a str),
    /// The length of a run of text.
    Text(usize),
}

/// The attributes of an element.
#[derive(Clone, Copy)]
pub struct Tag<'a>(&'a BytesStart<'a>);

impl Tag<'_> {
    pub fn get(self, name: &str) -> Option<String> {
        let mut all = self.0.attributes();
        let found = all
            .with_checks(false)
            .map_while(Result::ok)
            .find(|it| it.key.local_name().as_ref() == name)?;
        Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
    }

    pub fn number(self, name: &str) -> Option<usize> {
        self.get(name)?
            .trim()
            .parse::<u64>()
            .ok()
            .map(|number| number.try_into().unwrap_or(usize::MAX))
    }
}

/// `name` is that of the file, for an error.
pub fn walk(
    name: &str,
    xml: &str,
    mut take: impl FnMut(Step) -> Result<(), Diagnostic>,
) -> Result<(), Diagnostic> {
    let mut reader = quick_xml::Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().check_end_names = false;
    loop {
        match reader.read_event().map_err(|_| damaged(name))? {
            Event::Start(tag) => take(Step::Open(tag.local_name().as_ref(), Tag(&tag)))?,
            Event::End(tag) => take(Step::Close(tag.local_name().as_ref()))?,
            Event::Text(text) => take(Step::Text(text.trim().len()))?,
            Event::GeneralRef(_) => take(Step::Text(1))?,
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

//! Values for programs and spreadsheets.

use std::io::{self, Write};

use enfilade_values::Value;
use serde::ser::{Error, SerializeSeq};
use serde::{Serialize, Serializer};
use serde_json::Value as Json;

pub fn json_value(value: &Value) -> Json {
    match value {
        Value::None | Value::Nothing => Json::Null,
        Value::Bool(truth) => Json::Bool(*truth),
        Value::Number(number) if number.is_int() => json_from_text(&number.to_string()),
        Value::Measure { amount, unit, .. } => Json::String(Value::with_unit(amount, unit)),
        Value::Tuple(items) | Value::List(items) => items.iter().map(json_value).collect(),
        Value::Record { fields, .. } => {
            fields.iter().map(|(name, value)| (name.clone(), json_value(value))).collect()
        }
        other => Json::String(other.to_string()),
    }
}

/// A value that is known only as the language writes it.
pub fn json_from_text(text: &str) -> Json {
    match text.parse() {
        Ok(number) if !text.contains(['.', 'e', 'E']) => Json::Number(number),
        _ if text == "none" => Json::Null,
        _ => text.parse().map_or_else(|_| Json::String(text.to_owned()), Json::Bool),
    }
}

pub fn json(document: &impl Serialize) -> String {
    // Only a map with keys that are not text can fail to be written, and there is none.
    serde_json::to_string_pretty(document).unwrap_or_default() + "\n"
}

pub fn write_json(document: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, document)?;
    out.write_all(b"\n")
}

/// A list in JSON whose items are made as they are written, and so are never all held at once.
pub struct Lazily<F>(pub F);

impl<F, I, T> Serialize for Lazily<F>
where
    F: Fn() -> I,
    I: Iterator<Item = io::Result<T>>,
    T: Serialize,
{
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(None)?;
        for item in self.0() {
            list.serialize_element(&item.map_err(S::Error::custom)?)?;
        }
        list.end()
    }
}

pub fn csv(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut bytes = Vec::new();
    // Writing to memory cannot fail.
    write_csv(headings, rows.into_iter().map(Ok), &mut bytes).ok();
    String::from_utf8_lossy(&bytes).into_owned()
}

pub fn write_csv(
    headings: &[&str],
    rows: impl Iterator<Item = io::Result<Vec<String>>>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut writer = ::csv::Writer::from_writer(out);
    let headings = headings.iter().map(|&heading| heading.to_owned()).collect();
    for row in std::iter::once(Ok(headings)).chain(rows) {
        writer.write_record(row?.iter().map(|cell| inert(cell))).map_err(crate::csv::cause)?;
    }
    writer.flush()
}

/// A spreadsheet takes a cell that begins with a sign for a formula, unless an apostrophe comes
/// first.
fn inert(cell: &str) -> String {
    let cell = crate::plain(cell);
    let amount =
        cell.strip_prefix('-').filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let is_amount =
        amount.is_some_and(|rest| rest.chars().all(|c| c.is_alphanumeric() || "./- ".contains(c)));
    if cell.trim_start().starts_with(['=', '+', '-', '@']) && !is_amount {
        format!("'{cell}")
    } else {
        cell
    }
}

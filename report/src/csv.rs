//! CSV results as files: fitting them for Excel, and knowing them again.

use std::io::{self, BufRead, BufReader, Read, Seek, Write};

use ::csv::{ErrorKind, ReaderBuilder, StringRecord, Writer};

/// Figures that Excel keeps of a whole number.
const EXCEL_DIGITS: usize = 15;

const MONTHS: &str =
    "january february march april may june july august september october november december";

/// Copies CSV with an apostrophe before each cell that Excel would take for something else. If
/// `may_be_marked`, text that is not all ASCII gets a byte-order mark, without which Excel reads it
/// in the local code page.
pub fn for_excel(
    rows: impl Read + Seek,
    may_be_marked: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut rows = BufReader::new(rows);
    if may_be_marked && !is_ascii(&mut rows)? {
        out.write_all("\u{feff}".as_bytes())?;
    }
    rows.rewind()?;
    let mut reader = ReaderBuilder::new().has_headers(false).from_reader(rows);
    let mut writer = Writer::from_writer(out);
    let mut row = StringRecord::new();
    while reader.read_record(&mut row).map_err(cause)? {
        for cell in &row {
            match is_misread(cell) {
                true => writer.write_field(format!("'{cell}")),
                false => writer.write_field(cell),
            }
            .map_err(cause)?;
        }
        writer.write_record(None::<&str>).map_err(cause)?;
    }
    writer.flush()
}

fn is_ascii(rows: &mut impl BufRead) -> io::Result<bool> {
    loop {
        match rows.fill_buf()? {
            some if some.is_empty() || !some.is_ascii() => return Ok(some.is_empty()),
            some => {
                let length = some.len();
                rows.consume(length);
            }
        }
    }
}

/// The failure to read or write that lies behind an error, so that a closed pipe is known for one.
pub(crate) fn cause(error: ::csv::Error) -> io::Error {
    match error.kind() {
        ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => error.into(),
    }
}

/// Whether Excel would make a date, a time, a formula or a different number of this cell.
fn is_misread(cell: &str) -> bool {
    let cell = cell.trim();
    if is_plain_number(cell) {
        return false;
    }
    let is_of_a_date = |word: &str| {
        let word = word.to_lowercase();
        ["", "a", "p", "am", "pm", "e"].contains(&word.as_str())
            || word.len() >= 3 && MONTHS.split(' ').any(|month| month.starts_with(&word))
    };
    let is_range_or_tuple = cell.contains("..") || cell.starts_with('(') && cell.contains(", ");
    let is_figures = cell.contains(|c: char| c.is_ascii_digit())
        && cell.chars().all(|c| c.is_ascii_alphanumeric() || " /-+.,:()".contains(c))
        && cell.split(|c: char| !c.is_ascii_alphabetic()).all(is_of_a_date);
    cell.starts_with('-') || is_figures && !is_range_or_tuple && !cell.ends_with('+')
}

/// As this crate writes one: `-3`, `0.25` or `1.5e-7`, and not `0104` or twenty digits of a seed.
fn is_plain_number(cell: &str) -> bool {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit());
    let size = cell.strip_prefix('-').unwrap_or(cell);
    let (figures, power) = size.split_once("e-").unwrap_or((size, "0"));
    let (whole, decimals) = figures.split_once('.').unwrap_or((figures, "0"));
    [whole, decimals, power].into_iter().all(is_digits)
        && (whole == "0" || !whole.starts_with('0'))
        && whole.len() <= EXCEL_DIGITS
}

/// What the text of a file is, going by its headings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Contents {
    /// A result other than a roster, in the shape that it was written in.
    Figures,
    /// A roster, which is also an order of battle that someone may have gone on from.
    Roster,
    /// A result that has been added to, or saved again by a spreadsheet program.
    Reshaped,
    Foreign,
}

const ROSTER: &str = "side,level,name,kind,parent,details,strength,total,place,arrives";

const HEADINGS: [&str; 7] = [
    "depth,kind,text",
    "severity,code,message,help,file,line,column",
    "title,passed,message,file,line,column",
    "name,kind,title,base,description",
    "kind,name,title,declaration,description",
    "file,line,text",
    "scenario,figure,side,name,value,low,high",
];

/// The last headings of `odds` and `compare`, before which come the varied names.
const LAST_HEADINGS: [&str; 4] = [
    ",value,probability,at_least",
    ",value,probability,at_least,fraction",
    ",value,probability,at_least,method,low,high",
    ",figure,value,unit,method,low,high,scales,assumed,declined",
];

pub fn contents(text: &str) -> Contents {
    let first = text.lines().next().unwrap_or_default();
    let led = format!(",{first}");
    let is_ours = HEADINGS.contains(&first) || LAST_HEADINGS.iter().any(|it| led.ends_with(it));
    let is_even = || ::csv::Reader::from_reader(text.as_bytes()).records().all(|row| row.is_ok());
    if first == ROSTER {
        Contents::Roster
    } else if !is_ours {
        Contents::Foreign
    } else if text.contains('\r') || !is_even() {
        Contents::Reshaped
    } else {
        Contents::Figures
    }
}

#[cfg(test)]
mod tests {
    use super::is_misread;

    #[test]
    fn only_cells_that_excel_would_change_are_marked() {
        let changed = "1/6|7/2|-7/2|3-4|0104|001001|1 1/2|3:1|9 AM|May 5|1-Mar|Sept 2|1e5|1,200|(3)|\
                       1863-07-01|-3in|18446744073709551615";
        assert_eq!(changed.split('|').find(|cell| !is_misread(cell)), None);
        let kept = "|0|-3|0.25|1.5e-7|1206|865976174554|9in|7/2 men|2..4|4+|(1, 2)|[1, 2]|May|\
                    1st Ohio|'=1|true|0.12167290401775677";
        assert_eq!(kept.split('|').find(|cell| is_misread(cell)), None);
    }
}

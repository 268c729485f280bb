//! Text for a terminal: colour, columns, numbers and paragraphs.

use anstyle::{AnsiColor, Style};
use enfilade_grammar::{plain, with_commas};
use enfilade_values::number::to_f64;
use enfilade_values::{Rational, Value};
use unicode_width::UnicodeWidthStr;

/// Whether text for a terminal is coloured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    Plain,
    Colour,
}

pub(crate) const STRONG: Style = Style::new().bold();
pub(crate) const FAINT: Style = Style::new().dimmed();
pub(crate) const BAR: Style = AnsiColor::Blue.on_default();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default();
pub(crate) const CAUTION: Style = AnsiColor::Yellow.on_default();
pub(crate) const BAD: Style = AnsiColor::Red.on_default().bold();

impl Ink {
    pub(crate) fn paint(self, style: Style, text: &str) -> String {
        match self {
            Ink::Colour if !text.is_empty() => format!("{style}{}{style:#}", plain(text)),
            _ => plain(text),
        }
    }
}

/// The side of a column that its cells are set against.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Align {
    Left,
    Right,
}

/// One column of a table for a terminal.
pub(crate) struct Column {
    pub heading: String,
    pub align: Align,
    pub style: Style,
    pub cells: Vec<String>,
}

impl Column {
    pub fn new(heading: &str, align: Align, cells: impl IntoIterator<Item = String>) -> Self {
        Self {
            heading: plain(heading),
            align,
            style: Style::new(),
            cells: cells.into_iter().map(|cell| plain(&cell)).collect(),
        }
    }

    /// A bar for each amount, the largest at full length.
    pub fn bars(amounts: &[f64]) -> Self {
        Self::bars_to_scale(amounts, amounts.iter().copied().fold(0.0, f64::max), 32)
    }

    /// A bar for each amount, in which `largest` would be `length` characters.
    pub fn bars_to_scale(amounts: &[f64], largest: f64, length: usize) -> Self {
        const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
        let largest = largest.max(f64::MIN_POSITIVE);
        let bar = |amount: &f64| {
            let eighths = (amount / largest * length as f64 * 8.0).round() as usize;
            "█".repeat(eighths / 8) + EIGHTHS[eighths % 8]
        };
        Self { style: BAR, ..Self::new("", Align::Left, amounts.iter().map(bar)) }
    }
}

/// The columns side by side, indented, under their headings if they have any.
pub(crate) fn table(columns: &[Column], ink: Ink) -> String {
    // One enormous cell should not push the rest of every row off the screen.
    const WIDEST: usize = 100;
    let width = |column: &Column| {
        column
            .cells
            .iter()
            .chain([&column.heading])
            .map(|cell| cell.width())
            .filter(|&w| w <= WIDEST)
            .max()
    };
    let widths: Vec<usize> = columns.iter().map(|column| width(column).unwrap_or(0)).collect();
    let line = |cell_of: &dyn Fn(&Column) -> (&str, Style)| {
        let mut line = String::new();
        for (column, width) in columns.iter().zip(&widths) {
            let (cell, style) = cell_of(column);
            let gap = " ".repeat(width.saturating_sub(cell.width()));
            let cell = ink.paint(style, cell);
            line += &if column.align == Align::Left {
                format!("  {cell}{gap}")
            } else {
                format!("  {gap}{cell}")
            };
        }
        line.trim_end().to_owned() + "\n"
    };
    let headings =
        Some(line(&|column| (&column.heading, FAINT))).filter(|headings| headings != "\n");
    let rows = (0..columns.first().map_or(0, |first| first.cells.len()))
        .map(|row| line(&|column| (&column.cells[row], column.style)));
    headings.into_iter().chain(rows).collect()
}

/// "1 error", "2 errors".
pub(crate) fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// To four decimal places or, for a small number, four figures; with no trailing zeros.
pub(crate) fn decimal(number: f64) -> String {
    if number != 0.0 && !(1e-4..1e15).contains(&number.abs()) {
        // What is left of rounding errors in a mean that should be zero.
        return if number.abs() < 1e-12 { "0".to_owned() } else { format!("{number:.3e}") };
    }
    let places = if number == 0.0 { 0.0 } else { 3.0 - number.abs().log10().floor() };
    let text = format!("{number:.*}", places.max(4.0) as usize);
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// An awkward fraction comes with its decimal.
pub(crate) fn readable(value: &Value) -> String {
    let is_awkward =
        |amount: &&Rational| *amount.denominator() > 2u8.into() && value.to_string().contains('/');
    match value.amount().filter(is_awkward) {
        Some(amount) => format!("{value} (about {})", decimal(to_f64(amount))),
        None => value.to_string(),
    }
}

/// To `places` decimal places, with commas between the thousands.
pub(crate) fn fixed(number: f64, places: usize) -> String {
    let text = format!("{:.places$}", number.abs());
    let (whole, fraction) = text.split_at(text.find('.').unwrap_or(text.len()));
    let is_negative = number < 0.0 && text.contains(|c| ('1'..='9').contains(&c));
    format!("{}{}{fraction}", if is_negative { "-" } else { "" }, with_commas(whole))
}

/// As [`fixed`], with no trailing zeros.
pub(crate) fn figure(number: f64, places: usize) -> String {
    let text = fixed(number, places);
    if places == 0 { text } else { text.trim_end_matches('0').trim_end_matches('.').to_owned() }
}

/// "1,250 men", or a bare "7.5".
pub(crate) fn amount(number: f64, unit: &str) -> String {
    let places = if number.abs() < 100.0 { 1 } else { 0 };
    format!("{} {unit}", figure(number, places)).trim_end().to_owned()
}

/// The words of `text`, made [`plain`], on as few lines of `width` as will hold them.
pub(crate) fn paragraph(text: &str, width: usize) -> Vec<String> {
    wrapped(&plain(text).split(' ').map(str::to_owned).collect::<Vec<_>>(), " ", width)
}

/// The items, parted by `gap`, on as few lines of `width` as will hold them.
pub(crate) fn wrapped(items: &[String], gap: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut() {
            Some(line) if line.width() + gap.len() + item.width() <= width => {
                *line += gap;
                *line += item;
            }
            _ => lines.push(item.clone()),
        }
    }
    lines
}

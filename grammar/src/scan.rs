//! A first pass over the text, for everything that a PEG does badly.
//!
//! It yields a plain copy of the same length in bytes, so a place in one is a place in the other.
//! In the copy, comments are blank, word-processor characters are what they look like, and a line
//! end inside `(` or `[` is `\r`, which the grammar takes for a space.

use std::ops::Range;

use crate::limits;
use crate::words::{DECLARATIONS, first_word, instead_of_reserved, is_die, is_word_char};
use crate::words::{last_word, vulgar_fraction};

/// A plain copy of a text, of the same length in bytes, cut into chunks for the parser.
pub struct Scan {
    pub plain: String,
    pub comments: Vec<Range<usize>>,
    pub chunks: Vec<Chunk>,
    /// Each bracket or quotation mark that is open where the text ends.
    pub open_at_end: Vec<usize>,
}

impl Scan {
    /// How many words and signs there are. A number with its unit is one word.
    pub fn words(&self) -> usize {
        let is_in_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || byte >= 0x80;
        let (mut words, mut was_in_word) = (0, false);
        for byte in self.plain.bytes() {
            let goes_on = was_in_word && is_in_word(byte);
            words += usize::from(!goes_on && !byte.is_ascii_whitespace());
            was_in_word = is_in_word(byte);
        }
        words
    }
}

/// A stretch of the text that is parsed alone: as a rule, one declaration.
#[derive(Default)]
pub struct Chunk {
    pub range: Range<usize>,
    /// The first bracket that was left open.
    pub unclosed: Option<usize>,
    /// The quotation mark of a text that runs off its line.
    pub open_text: Option<usize>,
    /// The first bracket past [`limits::NESTING`].
    pub too_deep: Option<usize>,
}

/// Where a text may be cut into chunks that are parsed alone.
#[derive(Clone, Copy, PartialEq)]
pub enum Cuts {
    Never,
    BetweenDeclarations,
    /// Also inside brackets, so that one left open does not swallow the rest of the file.
    EvenInsideBrackets,
}

pub fn scan(text: &str, cuts: Cuts) -> Scan {
    let scan = Scanner::new(text, cuts).run();
    if cuts == Cuts::BetweenDeclarations && scan.chunks.iter().any(|c| c.unclosed.is_some()) {
        return Scanner::new(text, Cuts::EvenInsideBrackets).run();
    }
    scan
}

#[derive(Clone, Copy, PartialEq)]
enum Open {
    Round,
    Square,
    Curly,
    Text {
        curly_quotes: bool,
    },
    /// The braces around a value inside a text.
    Interpolation,
}

struct Scanner<'a> {
    text: &'a str,
    cuts: Cuts,
    scan: Scan,
    chunk: Chunk,
    open: Vec<(Open, usize)>,
    /// How many brackets were open when this table row began. A title in a cell may not balance.
    row_depth: Option<usize>,
    /// A brace that was closed by one less indented, and so is the likeliest to have lost its own.
    suspect: Option<usize>,
    /// Where the last line that held any code began.
    last_code_line: usize,
    line_end: usize,
}

impl<'a> Scanner<'a> {
    fn new(text: &'a str, cuts: Cuts) -> Self {
        let plain = String::with_capacity(text.len());
        let scan =
            Scan { plain, comments: Vec::new(), chunks: Vec::new(), open_at_end: Vec::new() };
        let chunk = Chunk::default();
        let open = Vec::new();
        Self {
            text,
            cuts,
            scan,
            chunk,
            open,
            row_depth: None,
            suspect: None,
            last_code_line: 0,
            line_end: 0,
        }
    }

    fn run(mut self) -> Scan {
        for line in self.text.split_inclusive('\n') {
            let start = self.at();
            self.line_end = start + line.trim_end_matches('\n').len();
            let code = line.trim_start();
            if !code.is_empty() && !code.starts_with("//") {
                if self.begins_declaration(code) {
                    self.cut();
                }
                self.last_code_line = start;
            }
            self.row_depth = code.starts_with('|').then_some(self.open.len());
            while let Some(c) = self.rest().chars().next() {
                match self.open.last() {
                    Some(&(Open::Text { curly_quotes }, _)) => self.text_char(c, curly_quotes),
                    _ => self.code_char(c),
                }
            }
            if self.at() == self.text.len() {
                self.scan.open_at_end = self.open.iter().map(|&(_, at)| at).collect();
            }
            self.end_line(line.ends_with('\n'));
        }
        self.cut();
        self.scan
    }

    fn at(&self) -> usize {
        self.scan.plain.len()
    }

    /// What is left of the current line.
    fn rest(&self) -> &'a str {
        &self.text[self.at()..self.line_end]
    }

    fn begins_declaration(&self, line: &str) -> bool {
        let word = first_word(line);
        match self.cuts {
            Cuts::Never => false,
            Cuts::BetweenDeclarations if !self.open.is_empty() => false,
            Cuts::EvenInsideBrackets if !self.open.is_empty() => is_declaration_head(line),
            _ if word.is_empty() && !line.starts_with('@') => false,
            _ if ["else", "of", "with", "within"].contains(&word) => false,
            _ => {
                let before = self.scan.plain[self.last_code_line..].trim();
                let annotated = crate::words::is_only_notes(before);
                let unfinished = before.ends_with(['=', '+', '-', '*', '/', ',', '<', '>', '.'])
                    || ["and", "or", "otherwise", "is", "as"].contains(&last_word(before));
                !annotated && (!unfinished || is_declaration_head(line))
            }
        }
    }

    fn cut(&mut self) {
        let at = self.at();
        let mut chunk = std::mem::take(&mut self.chunk);
        chunk.range.end = at;
        let suspect = self.suspect.take();
        chunk.unclosed = chunk.unclosed.or(self.open.last().map(|&(_, at)| suspect.unwrap_or(at)));
        self.open.clear();
        self.scan.chunks.push(chunk);
        self.chunk.range.start = at;
    }

    fn end_line(&mut self, has_break: bool) {
        let is_text = |&(open, _): &(Open, usize)| matches!(open, Open::Text { .. });
        if let Some(depth) = self.open.iter().position(is_text) {
            if self.row_depth.is_none() {
                self.chunk.open_text.get_or_insert(self.open[depth].1);
            }
            self.open.truncate(depth);
        }
        self.open.truncate(self.row_depth.unwrap_or(usize::MAX));
        if has_break {
            let goes_on = matches!(self.open.last(), Some((Open::Round | Open::Square, _)));
            self.scan.plain.push(if goes_on { '\r' } else { '\n' });
        }
    }

    fn code_char(&mut self, c: char) {
        match c {
            '/' if self.rest().starts_with("//") => {
                self.scan.comments.push(self.at()..self.line_end);
                let blank = std::iter::repeat_n(' ', self.rest().len());
                self.scan.plain.extend(blank);
            }
            '(' => self.enter(Open::Round, c),
            '[' => self.enter(Open::Square, c),
            '{' => self.enter(Open::Curly, c),
            ')' => self.leave(&[Open::Round], c),
            ']' => self.leave(&[Open::Square], c),
            '}' => self.leave(&[Open::Curly, Open::Interpolation], c),
            '"' | '”' | '“' | '″' if self.scan.plain.ends_with(is_digit) => {
                self.scan.plain.push(if c == '"' { c } else { '″' });
            }
            '"' => self.enter(Open::Text { curly_quotes: false }, c),
            '“' | '”' | '„' => {
                self.scan.plain.push_str("  ");
                self.enter(Open::Text { curly_quotes: true }, '"');
            }
            '–' if self.follows_number() && self.rest()[c.len_utf8()..].starts_with(is_digit) => {
                self.put_for(c, "..");
            }
            '–' | '−' | '—' | '‐' | '‑' => self.scan.plain.push_str("  -"),
            '×' => self.put_for(c, "*"),
            '÷' => self.put_for(c, "/"),
            '…' => self.put_for(c, ".."),
            '≤' => self.put_for(c, "<="),
            '≥' => self.put_for(c, ">="),
            '≠' => self.put_for(c, "!="),
            '\u{feff}' | '\u{200b}' => self.put_for(c, ""),
            _ if c.is_whitespace() => self.put_for(c, ""),
            _ => self.scan.plain.push(c),
        }
    }

    fn text_char(&mut self, c: char, curly_quotes: bool) {
        let after = &self.rest()[c.len_utf8()..];
        match c {
            '\\' => self.scan.plain.extend(std::iter::once(c).chain(after.chars().next())),
            // A title may hold a lone brace.
            '{' if comes_soon(b'}', after) => self.enter(Open::Interpolation, c),
            '"' => self.close_text(c),
            // Text between straight quotation marks may quote something in curly ones.
            '”' | '“' if curly_quotes || !comes_soon(b'"', after) => self.close_text(c),
            _ => self.scan.plain.push(c),
        }
    }

    fn close_text(&mut self, mark: char) {
        self.open.pop();
        self.put_for(mark, "\"");
    }

    /// Writes `plain` in place of `c`, padded to the same number of bytes.
    fn put_for(&mut self, c: char, plain: &str) {
        self.scan.plain.push_str(plain);
        self.scan.plain.extend(std::iter::repeat_n(' ', c.len_utf8() - plain.len()));
    }

    fn enter(&mut self, open: Open, c: char) {
        if self.open.len() < limits::NESTING {
            self.open.push((open, self.at()));
        } else {
            let at = self.at();
            self.chunk.too_deep.get_or_insert(at);
        }
        self.scan.plain.push(c);
    }

    fn leave(&mut self, openers: &[Open], c: char) {
        if let Some(depth) = self.open.iter().rposition(|(open, _)| openers.contains(open)) {
            if depth + 1 < self.open.len() && self.row_depth.is_none() {
                self.chunk.unclosed.get_or_insert(self.open[depth + 1].1);
            }
            if c == '}' && self.scan.plain[self.last_code_line..].bytes().rev().all(|b| b == b' ') {
                self.suspect = self.suspect.or(Some(self.open[depth].1)
                    .filter(|&at| self.indent_at(at) > self.at() - self.last_code_line));
            }
            self.open.truncate(depth);
        }
        self.scan.plain.push(c);
    }

    fn indent_at(&self, at: usize) -> usize {
        let line = self.scan.plain[..at].rsplit(['\n', '\r']).next().unwrap_or_default();
        line.len() - line.trim_start().len()
    }

    /// Whether the text so far ends in a number, with or without a unit, and not in a die or a
    /// name.
    fn follows_number(&self) -> bool {
        let before = self.scan.plain.trim_end_matches(['"', '″', '°']);
        let token = &before[before.trim_end_matches(|c| is_word_char(c) || is_digit(c)).len()..];
        token.starts_with(is_digit) && !is_die(token.trim_start_matches(is_digit))
    }
}

fn is_digit(c: char) -> bool {
    c.is_ascii_digit() || (!c.is_ascii() && vulgar_fraction(c).is_some())
}

/// The search is bounded so that a very long line is not read once for each of its characters.
fn comes_soon(wanted: u8, text: &str) -> bool {
    text.as_bytes()[..text.len().min(1_000)].contains(&wanted)
}

fn is_declaration_head(line: &str) -> bool {
    let mut words = line.split_whitespace().skip_while(|word| ["replace", "amend"].contains(word));
    words.next().is_some_and(|keyword| DECLARATIONS.contains(&keyword))
        && words.next().is_some_and(|name| {
            name.starts_with(|c: char| c.is_alphabetic() || c == '"' || c == '“')
                && instead_of_reserved(first_word(name)).is_none()
        })
}

//! A file as the words and signs that it is written in, each with the part that it plays.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use pest::Parser;
use pest::iterators::{Pair, Pairs};

use super::tables::Row;
use crate::parser::{Grammar, Rule};
use crate::scan::{Cuts, scan};
use crate::with_stack_room;
use crate::words::{first_word, is_ruling};

/// The part that a token plays in the grammar, which decides the spaces around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A word, or a sign that is known by its text.
    Plain,
    Number,
    Quoted,
    Unit,
    /// A die that follows its count.
    Dice,
    Prefix,
    /// It touches what is before it, as the bracket of a call does.
    Attached,
    /// Holds its place among the file's rows.
    Row(usize),
    Comment,
}

/// A word, sign or comment, with how its author laid it out.
#[derive(Clone, Debug)]
pub struct Token {
    pub text: String,
    pub role: Role,
    /// Whether the author left a space before it, and how many line ends.
    pub is_spaced: bool,
    pub breaks: usize,
    /// Whether it begins a declaration, member or statement, or what an annotation stands before.
    pub begins: bool,
}

/// A file cut into the tokens and table rows that the formatter lays out.
pub struct Tokenised {
    pub tokens: Vec<Token>,
    pub rows: Vec<Row>,
    /// What the grammar made of it, and its comments, with nothing of the layout.
    pub structure: Structure,
}

/// A file's productions and texts without their layout, packed into bytes. Formatting must leave it
/// as it was.
#[derive(Default, PartialEq)]
pub struct Structure(Vec<u8>);

impl Structure {
    fn push(&mut self, rule: Option<Rule>, text: &str) {
        // No text holds this byte.
        self.0.push(0xFF);
        self.0.extend(rule.map_or(u16::MAX, |rule| rule as u16).to_le_bytes());
        self.0.extend(text.bytes());
    }
}

/// What the grammar says of places in the text.
#[derive(Default)]
struct Marks {
    /// The end and the role of each token that cannot be found by its characters alone.
    tokens: BTreeMap<usize, (usize, Role)>,
    beginnings: BTreeSet<usize>,
    rows: Vec<(usize, Vec<Range<usize>>)>,
    titles: BTreeSet<String>,
    structure: Structure,
    tables: usize,
}

fn begins(rule: Rule) -> bool {
    use Rule::*;
    matches!(rule, declaration | case | field | unit_size | line | row | arm)
        || matches!(rule, unit_line | decision_line | sequence_line | map_line | force_line)
        || matches!(rule, briefing_line | muster_line | which_sheet | leave_out | synonym | column)
        || matches!(rule, let_ | for_ | while_ | log | expect | assignment)
}

impl Marks {
    fn note_all(&mut self, pairs: Pairs<Rule>, base: usize, plain: &str) {
        pairs.for_each(|pair| with_stack_room(|| self.note(pair, base, plain)));
    }

    fn note(&mut self, pair: Pair<Rule>, base: usize, plain: &str) {
        use Rule::*;
        let rule = pair.as_rule();
        let written = pair.as_str().trim_end();
        let start = base + pair.as_span().start();
        let end = start + written.len();
        self.beginnings.extend(begins(rule).then_some(start));
        let (length, role) = match rule {
            title | text | face | replaced => (written.len(), Role::Quoted),
            number => (written.len(), Role::Number),
            unit => (written.len(), Role::Unit),
            minus | plus => (1, Role::Prefix),
            call | index | or_more | open_round => (1, Role::Attached),
            date | hour | time_of_day | comparison | assign => (written.len(), Role::Plain),
            _ => (0, Role::Plain),
        };
        if length > 0 {
            self.tokens.entry(start).or_insert((start + length, role));
        }
        match rule {
            title => _ = self.titles.insert(written.trim_matches('"').to_owned()),
            annotation => _ = self.beginnings.insert(plain.len() - plain[end..].trim_start().len()),
            dice => _ = self.tokens.insert(start, (start + first_word(written).len(), Role::Dice)),
            die if written.ends_with(')') => {
                _ = self.tokens.insert(start + 1, (start + 2, Role::Attached))
            }
            bounded_type if written.ends_with('+') => {
                _ = self.tokens.insert(end - 1, (end, Role::Attached))
            }
            table => self.tables += 1,
            row => {
                let cells = pair.clone().into_inner().filter(|part| part.as_rule() == cell);
                let cells: Vec<_> = cells
                    .map(|it| base + it.as_span().start()..base + it.as_span().end())
                    .collect();
                self.tokens.insert(cells[0].start - 1, (end, Role::Row(self.rows.len())));
                self.rows.push((self.tables, cells));
            }
            _ => {}
        }
        let parts = pair.into_inner();
        match rule {
            title | text => return self.structure.push(Some(rule), written),
            EOI | end_statement => return,
            _ if parts.is_empty() => {
                // The dashes under a table's headings are drawn afresh.
                let is_ruling = rule == cell && is_ruling(written.trim());
                let kept = written.chars().filter(|c| !c.is_whitespace() && !is_ruling);
                self.structure.push(Some(rule), &String::from_iter(kept));
            }
            _ => self.structure.push(Some(rule), ""),
        }
        self.note_all(parts, base, plain);
        self.structure.push(None, "");
    }

    fn tokens(&self, plain: &str, within: Range<usize>, original: &str) -> Vec<Token> {
        let mut tokens = Vec::new();
        let mut at = within.start;
        loop {
            // Comments are blank in `plain`, so the search for code must stop at the next of them.
            let comment = self.tokens.range(at..).next().filter(|(_, it)| it.1 == Role::Comment);
            let stop = comment.map_or(within.end, |(&start, _)| start.min(within.end));
            let start = stop - plain[at..stop].trim_start().len();
            if start >= within.end {
                return tokens;
            }
            let (end, role) = self.tokens.get(&start).copied().unwrap_or_else(|| {
                let sign = ["..", "=>", "->"].into_iter().find(|it| plain[start..].starts_with(it));
                let one = plain[start..].chars().next().map_or(0, char::len_utf8);
                let word = |c: char| !c.is_ascii_punctuation() && !c.is_whitespace() || c == '_';
                let length = plain[start..].find(|c| !word(c)).unwrap_or(plain.len() - start);
                let next = self.tokens.range(start + 1..).next().map_or(plain.len(), |it| *it.0);
                (next.min(start + sign.map_or(length.max(one), str::len)), Role::Plain)
            });
            tokens.push(Token {
                text: if role == Role::Comment { original } else { plain }[start..end]
                    .trim_end()
                    .to_owned(),
                role,
                is_spaced: start > at,
                breaks: plain[at..start].matches(['\n', '\r']).count(),
                begins: self.beginnings.contains(&start),
            });
            at = end;
        }
    }
}

impl Tokenised {
    /// `text` must parse. `values` are where the cells begin that can be read as expressions.
    pub fn of(text: &str, values: &BTreeSet<usize>, stands_alone: bool) -> Self {
        let scan = scan(text, Cuts::BetweenDeclarations);
        let mut marks = Marks::default();
        let parse = |rule, range: Range<usize>| {
            with_stack_room(|| Grammar::parse(rule, &scan.plain[range]).ok())
        };
        for chunk in &scan.chunks {
            if let Some(pairs) = parse(Rule::declarations, chunk.range.clone()) {
                marks.note_all(pairs, chunk.range.start, &scan.plain);
            }
        }
        for comment in &scan.comments {
            marks.tokens.insert(comment.start, (comment.end, Role::Comment));
            marks.structure.push(None, text[comment.clone()].trim_end());
        }
        let cell = |range: &Range<usize>| {
            let written = &text[range.clone()];
            let plain = scan.plain[range.clone()].trim();
            let is_value = values.contains(&(range.end - written.trim_start().len()));
            let tokens =
                is_value.then(|| parse(Rule::cell_values, range.clone())).flatten().map(|pairs| {
                    let mut marks = Marks::default();
                    marks.note_all(pairs, range.start, &scan.plain);
                    marks.tokens(&scan.plain, range.clone(), text)
                });
            // A title is matched letter for letter, and may be declared in another file.
            let mut pieces = plain.split(',').map(str::trim).chain([plain]);
            let may_be_titles = written.trim() == plain
                && (!stands_alone || pieces.any(|piece| marks.titles.contains(piece)));
            super::tables::Cell::new(plain, tokens, may_be_titles)
        };
        let rows = marks
            .rows
            .iter()
            .map(|(table, cells)| Row { table: *table, cells: cells.iter().map(cell).collect() });
        let rows = rows.collect();
        let tokens = marks.tokens(&scan.plain, 0..text.len(), text);
        Self { tokens, rows, structure: marks.structure }
    }
}

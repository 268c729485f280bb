//! A short report of paragraphs, tables and a chart, which can be written for a terminal or as a page.

use enfilade_play::setup::Title;
use maud::{Markup, html};

use super::chart::Chart;
use crate::battle::words;
use crate::layout::{Align, Column, FAINT, STRONG, paragraph, table};
use crate::map::svg;
use crate::{Ink, page, plain, plot};

const WIDTH: usize = 96;

/// One part of a [`Document`].
pub enum Block {
    Heading(String),
    Verdict(String),
    Paragraph(String),
    /// Small print.
    Note(String),
    List(Vec<String>),
    Table(Table),
}

/// Rows of words, whose first so many columns are `labels` and the rest figures.
pub struct Table {
    pub headings: Vec<String>,
    pub labels: usize,
    pub rows: Vec<Vec<String>>,
}

/// A report on some battles.
pub struct Document {
    pub(super) title: Title,
    /// What was fought, and by whom.
    pub(super) terms: String,
    pub(super) blocks: Vec<Block>,
    pub(super) chart: Chart,
}

impl Document {
    pub fn text(&self, ink: Ink) -> String {
        format!(
            "{}{}{}",
            words::title_line(&self.title, ink),
            lines(&self.terms, ""),
            text(&self.blocks, ink)
        )
    }

    /// Its chart alone.
    pub fn svg(&self) -> String {
        self.chart.alone()
    }

    pub fn html(&self) -> String {
        self.page_with(html! {})
    }

    /// As a page, with `more` at its end.
    pub(super) fn page_with(&self, more: Markup) -> String {
        let verdicts =
            self.blocks.iter().take_while(|block| matches!(block, Block::Verdict(_))).count();
        let (verdicts, rest) = self.blocks.split_at(verdicts);
        let description = self.title.description.as_ref().and_then(|all| all.split("\n\n").next());
        let body = html! {
            (svg::patterns())
            header {
                p.kicker { "A playtest" @for rules in &self.title.rules { " · " (plain(rules)) } }
                h1 { (plain(&self.title.name)) }
                @if let Some(description) = description { p.description { (plain(description)) } }
                (markup(verdicts))
                p.faint { (plain(&self.terms)) }
            }
            main { section { figure.wide { (self.chart.svg()) } (markup(rest)) } (more) }
        };
        page::whole(
            &self.title.name,
            &[svg::STYLE, plot::STYLE, super::chart::STYLE, include_str!("page.css")],
            body,
        )
    }
}

fn lines(text: &str, indent: &str) -> String {
    paragraph(text, WIDTH - indent.len()).iter().map(|line| format!("{indent}{line}\n")).collect()
}

/// Each block comes after an empty line, but for a list and a note, which go with what is before them.
pub fn text(blocks: &[Block], ink: Ink) -> String {
    let painted = |style, text: &str| {
        paragraph(text, WIDTH).iter().map(|line| ink.paint(style, line) + "\n").collect::<String>()
    };
    let mut is_under_a_table = false;
    let each = blocks.iter().map(|block| {
        let gap = if std::mem::replace(&mut is_under_a_table, matches!(block, Block::Table(_))) {
            "\n"
        } else {
            ""
        };
        match block {
            Block::Heading(text) | Block::Verdict(text) => format!("\n{}", painted(STRONG, text)),
            Block::Paragraph(text) => format!("\n{}", lines(text, "")),
            Block::Note(text) => format!("{gap}{}", painted(FAINT, text)),
            Block::List(items) => {
                items.iter().map(|item| lines(item, "    ").replacen("    ", "  ", 1)).collect()
            }
            Block::Table(Table { headings, labels, rows }) => {
                let column = |(at, heading): (usize, &String)| {
                    let align = if at < *labels { Align::Left } else { Align::Right };
                    Column::new(
                        heading,
                        align,
                        rows.iter().map(|row| row.get(at).cloned().unwrap_or_default()),
                    )
                };
                format!(
                    "\n{}",
                    table(&Vec::from_iter(headings.iter().enumerate().map(column)), ink)
                )
            }
        }
    });
    each.collect()
}

/// What stands between backticks is code.
fn with_code(text: &str) -> Markup {
    html! { @for (at, part) in text.split('`').enumerate() { @if at % 2 == 1 { code { (plain(part)) } } @else { (plain(part)) } } }
}

pub fn markup(blocks: &[Block]) -> Markup {
    html! {
        @for block in blocks {
            @match block {
                Block::Heading(text) => h3 { (plain(text)) },
                Block::Verdict(text) => p.verdict { (plain(text)) },
                Block::Paragraph(text) => p { (with_code(text)) },
                Block::Note(text) => p.faint { (with_code(text)) },
                Block::List(items) => ul.plain { @for item in items { li { (with_code(item)) } } },
                Block::Table(Table { headings, labels, rows }) => div.wide {
                    table {
                        tr { @for (at, heading) in headings.iter().enumerate() { th.number[at >= *labels] { (plain(heading)) } } }
                        @for row in rows {
                            tr { @for at in 0..headings.len() { td.number[at >= *labels] { (plain(row.get(at).map_or("", String::as_str))) } } }
                        }
                    }
                },
            }
        }
    }
}

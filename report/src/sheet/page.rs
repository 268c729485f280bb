//! A sheet as HTML, in two columns.

use maud::{Markup, html};

use super::changes::{Change, ChangeList, Kind};
use super::{Body, Cell, Chart, Entry, FootnoteMarks, Line, Section, Sheet};
use crate::{paper, plain};

const STYLE: &str = include_str!("sheet.css");

/// The style of [`signs`], which the sticks share.
pub const SIGNS_STYLE: &str = include_str!("signs.css");

/// The letters that fit across one column of a page, and across both.
const COLUMN: usize = 56;
const PAGE: usize = 112;

/// A narrow chart with more rows than this is folded in two.
const TALL: usize = 3;

/// A column that has a cell longer than this is not centred.
const PROSE: usize = 30;

pub fn write(sheet: &Sheet) -> String {
    let kicker = ["Quick reference"].into_iter().chain(sheet.bases.iter().map(String::as_str));
    let body = html! {
        (paper::masthead(&kicker.collect::<Vec<_>>().join(" · "), &sheet.title))
        p.key {
            @for (sign, meaning) in &sheet.key { span { (signs(*sign)) " " (plain(meaning)) } " " }
            @for notice in &sheet.notices { span { (plain(notice)) } " " }
        }
        @for list in sheet.changes.iter().filter(|it| it.comes_first) { (changes(list)) }
        main {
            @for part in &sheet.sections { (section(part)) "\n" }
            @if !sheet.credits.is_empty() {
                div.credits {
                    h2 { "Credits" }
                    @for credit in &sheet.credits { (entry(credit, None)) }
                }
            }
        }
        @for list in sheet.changes.iter().filter(|it| !it.comes_first) { (changes(list)) }
    };
    paper::page(&sheet.title, &[SIGNS_STYLE, STYLE], body)
}

pub fn signs(marks: FootnoteMarks) -> Markup {
    html! {
        @if let Some(sign) = marks.change_sign() {
            span.change.house[marks.is_house_rule] title="changed" {
                (sign) @if marks.is_removed { " removed" }
            }
        }
        @if marks.is_assumed { span.assumed title="assumed" { "?" } }
    }
}

/// `content`, struck out if its marks say that it was removed.
fn struck(marks: FootnoteMarks, content: Markup) -> Markup {
    html! { @if marks.is_removed { del { (content) } } @else { (content) } }
}

fn marked(text: &str, marks: FootnoteMarks) -> Markup {
    html! { (struck(marks, html! { (plain(text)) })) (signs(marks)) }
}

fn changes(list: &ChangeList) -> Markup {
    let line = |Change { kind, heading, part, after, before, docs }: &Change| {
        html! {
            li {
                span.kind { (kind.word()) } " "
                div {
                    b { (plain(heading)) }
                    @if !part.is_empty() { " · " (plain(part)) }
                    @if !after.is_empty() { ": " b { (plain(after)) } }
                    @if !before.is_empty() {
                        @if *kind == Kind::Removed {
                            ": " del { (plain(before)) }
                        } @else {
                            "; was " (plain(before))
                        }
                    }
                    @if !docs.is_empty() { " " div.remark { (docs.html()) } }
                }
            }
        }
    };
    html! {
        section.changes {
            h2 { (marked(&list.heading, list.marks)) }
            @if let Some(notice) = list.notice { p.intro { (notice) } }
            ul { @for change in &list.changes { (line(change)) } }
        }
    }
}

/// Its heading goes inside its first entry, so that no column can end between them.
fn section(section: &Section) -> Markup {
    let mut opening = Some(html! {
        h2 { (plain(&section.heading)) }
        div.intro { (section.docs.html()) }
    });
    html! { @for one in &section.entries { (entry(one, opening.take())) } }
}

fn entry(entry: &Entry, opening: Option<Markup>) -> Markup {
    let Entry { heading, marks, docs, body, .. } = entry;
    let heading = marked(heading, *marks);
    let is_wide = matches!(body, Body::Chart(chart) if chart.narrowest() > COLUMN);
    let titled = |content: Markup| html! { h3 { (heading) } div.docs { (docs.html()) } (content) };
    html! {
        div.entry.wide[is_wide] {
            (opening.unwrap_or_default())
            @match body {
                Body::Note => div.run-in.barred[marks.is_house_rule] {
                    b { (heading) } " " (struck(*marks, docs.html()))
                },
                Body::Figure(figure) => div.run-in.setting.barred[marks.is_house_rule] {
                    span { (heading) } " " b { (struck(*marks, html! { (plain(figure)) })) }
                    @if !docs.is_empty() { div.docs { (docs.html()) } }
                },
                Body::Chart(whole) => (titled(chart(whole))),
                Body::Modifiers(lines) => (titled(modifiers(lines))),
                Body::Steps(lines) => (titled(steps(lines))),
                Body::Glossary(lines) => (titled(glossary(lines))),
            }
        }
    }
}

fn chart(whole: &Chart) -> Markup {
    html! {
        @if whole.rows.len() > TALL && whole.widest() * 2 <= COLUMN + 6 {
            div.folded { @for half in whole.halves() { (table(&half)) } }
        } @else {
            @for strip in whole.strips(PAGE) { (table(&strip)) }
        }
    }
}

fn table(chart: &Chart) -> Markup {
    let (keys, rest) = chart.headings.split_at(chart.keys);
    let words = |cell: &Cell| marked(&cell.text, cell.marks);
    let on_the_left: Vec<bool> =
        (0..chart.headings.len()).map(|at| at < chart.keys || chart.longest(at) > PROSE).collect();
    let has_prose = on_the_left[chart.keys..].contains(&true);
    html! {
        table.chart {
            thead {
                tr {
                    @let depth = 1 + usize::from(chart.across.is_some());
                    @for (at, key) in keys.iter().enumerate() {
                        @let is_narrow = depth > 1 && chart.longest(at) < 6;
                        th.side.narrow[is_narrow].third[has_prose] rowspan=(depth) { (words(key)) }
                    }
                    @match &chart.across {
                        Some(across) => th.across colspan=(rest.len()) { (plain(across)) },
                        None => @for heading in rest { th.side[has_prose] { (words(heading)) } },
                    }
                }
                @if chart.across.is_some() {
                    tr { @for heading in rest { th { (words(heading)) } } }
                }
            }
            @for row in &chart.rows {
                tr.changed[row[0].marks.edition > 0].barred[row.iter().any(|it| it.marks.is_house_rule)] {
                    @for (at, cell) in row.iter().enumerate() {
                        td.side[on_the_left[at]].changed[cell.marks.edition > 0] {
                            (words(cell))
                        }
                    }
                }
            }
        }
    }
}

fn name(line: &Line) -> Markup {
    html! {
        span.label { (marked(&line.label, line.marks)) }
        @if let Some(condition) = &line.condition {
            // Without a stop, it would run on into the documentation.
            " " span.faint {
                (struck(line.marks, html! { (plain(condition)) @if !line.docs.is_empty() { "." } }))
            }
        }
    }
}

fn label(line: &Line) -> Markup {
    let docs = struck(line.marks, line.docs.html());
    html! { (name(line)) @if !line.docs.is_empty() { " " div.remark { (docs) } } }
}

fn indent(line: &Line) -> Option<String> {
    (line.depth > 0).then(|| format!("--depth:{}", line.depth))
}

fn modifiers(lines: &[Line]) -> Markup {
    html! {
        div.modifiers {
            @for line in lines {
                div.group[line.is_heading].changed[line.marks.edition > 0]
                    .barred[line.marks.is_house_rule] style=[indent(line)] {
                    @if line.figure.is_empty() && !line.is_heading {
                        div { (name(line)) }
                        div.figure.wordy { (struck(line.marks, line.docs.html())) }
                    } @else {
                        div { (label(line)) }
                        div.figure.wordy[line.figure.contains(' ')] {
                            (struck(line.marks, html! { (plain(&line.figure)) }))
                        }
                    }
                }
            }
        }
    }
}

fn steps(lines: &[Line]) -> Markup {
    html! {
        @for line in lines {
            div.step.group[line.is_heading].changed[line.marks.edition > 0]
                .barred[line.marks.is_house_rule] style=[indent(line)] {
                @if !line.is_heading { span.number { (line.figure) } }
                div { (label(line)) }
            }
        }
    }
}

fn glossary(lines: &[Line]) -> Markup {
    html! {
        div.glossary { @for line in lines { div.barred[line.marks.is_house_rule] { (label(line)) } } }
    }
}

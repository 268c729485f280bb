//! A sheet as Markdown.

use super::changes::{Change, ChangeList, Kind};
use super::{Body, Cell, Chart, Entry, FootnoteMarks, Line, Sheet};
use crate::paper::markdown::{escaped, paragraph, table};

pub fn write(sheet: &Sheet) -> String {
    let mut blocks = vec![format!("# {}", escaped(&sheet.title))];
    let key = sheet.key.iter().map(|(sign, meaning)| format!("{} {meaning}.", signs(*sign).trim()));
    let key: Vec<String> = key.chain(sheet.notices.iter().cloned()).collect();
    blocks.push(escaped(&key.join(" ")));
    let (first, last): (Vec<_>, Vec<_>) = sheet.changes.iter().partition(|list| list.comes_first);
    blocks.extend(first.into_iter().flat_map(changes));
    for section in &sheet.sections {
        blocks.push(format!("## {}", escaped(&section.heading)));
        blocks.extend(section.docs.markdown());
        blocks.extend(section.entries.iter().flat_map(entry));
    }
    blocks.extend((!sheet.credits.is_empty()).then(|| "## Credits".to_owned()));
    blocks.extend(sheet.credits.iter().flat_map(entry));
    blocks.extend(last.into_iter().flat_map(changes));
    let blocks = blocks.iter().map(|block| block.trim_end()).filter(|block| !block.is_empty());
    blocks.collect::<Vec<_>>().join("\n\n") + "\n"
}

fn signs(marks: FootnoteMarks) -> String {
    let change =
        marks.change_sign().map(|sign| if marks.is_removed { sign + " removed" } else { sign });
    let signs = change.into_iter().chain(marks.is_assumed.then(|| "(?)".to_owned()));
    signs.map(|sign| format!(" {sign}")).collect()
}

/// `text`, which is already escaped, struck out if it was removed.
fn struck(is_removed: bool, text: String) -> String {
    if is_removed && !text.trim().is_empty() { format!("~~{}~~", text.trim()) } else { text }
}

fn changes(list: &ChangeList) -> Vec<String> {
    let line = |Change { kind, heading, part, after, before, docs }: &Change| {
        let mut line = format!("- {}: {}", kind.word(), strong(heading));
        let before = struck(*kind == Kind::Removed, escaped(before));
        let was = if *kind == Kind::Removed { ": " } else { "; was " };
        let docs = docs.markdown().join(" ");
        for (link, text) in
            [(" · ", escaped(part)), (": ", escaped(after)), (was, before), (". ", docs)]
        {
            if !text.is_empty() {
                line.extend([link, &text]);
            }
        }
        line + "\n"
    };
    let heading = format!("## {}{}", escaped(&list.heading), signs(list.marks));
    vec![
        heading,
        list.notice.unwrap_or_default().to_owned(),
        list.changes.iter().map(line).collect(),
    ]
}

fn strong(text: &str) -> String {
    if text.trim().is_empty() { String::new() } else { format!("**{}**", escaped(text.trim())) }
}

fn entry(Entry { heading, marks, docs, body, .. }: &Entry) -> Vec<String> {
    let mut blocks = docs.markdown();
    if marks.is_removed {
        let figure =
            if let Body::Figure(figure) = body { escaped(figure) } else { blocks.join(" ") };
        let rest = if figure.is_empty() { figure } else { format!(": {}", struck(true, figure)) };
        return vec![format!("{}{}{rest}", struck(true, strong(heading)), signs(*marks))];
    }
    let run_in = format!("{}{}:", strong(heading), signs(*marks));
    let content = match body {
        Body::Note | Body::Figure(_) => {
            let first = match body {
                Body::Figure(figure) if blocks.is_empty() => escaped(figure),
                Body::Figure(figure) => format!("{}. {}", escaped(figure), blocks.remove(0)),
                _ => blocks.drain(..blocks.len().min(1)).collect(),
            };
            blocks.insert(0, format!("{run_in} {first}"));
            return blocks;
        }
        Body::Chart(whole) => chart(whole),
        Body::Modifiers(lines) => {
            let row = |line: &Line| {
                let indent = if line.depth > 0 { "• " } else { "" };
                let figure = struck(line.marks.is_removed, escaped(&line.figure));
                vec![format!("{indent}{}", words(line, escaped)), figure]
            };
            table(&["Case", "Modifier"].map(str::to_owned), 1, lines.iter().map(row))
        }
        Body::Steps(lines) | Body::Glossary(lines) => lines.iter().map(item).collect(),
    };
    blocks.insert(0, format!("### {}{}", escaped(heading), signs(*marks)));
    blocks.push(content);
    blocks
}

fn item(line: &Line) -> String {
    let marker = if line.figure.is_empty() { "-".to_owned() } else { format!("{}.", line.figure) };
    let words = words(line, if line.is_heading { escaped } else { strong });
    // A list can begin with a number other than 1 only after an empty line.
    let gap = if line.is_heading { "\n" } else { "" };
    format!("{}{marker} {}\n{gap}", "  ".repeat(line.depth), paragraph(&words))
}

fn words(line: &Line, style: fn(&str) -> String) -> String {
    let condition = line.condition.iter().map(|condition| format!(", {}", escaped(condition)));
    let docs = Some(line.docs.markdown().join(" ")).filter(|docs| !docs.is_empty());
    let rest: String = condition.chain(docs.map(|docs| format!(": {docs}"))).collect();
    match line.marks.is_removed {
        true => struck(true, style(&line.label) + &rest) + &signs(line.marks),
        false => format!("{}{}{rest}", style(&line.label), signs(line.marks)),
    }
}

fn chart(chart: &Chart) -> String {
    let cells = |row: &Vec<Cell>| -> Vec<String> {
        let cell =
            |cell: &Cell| struck(cell.marks.is_removed, escaped(&cell.text)) + &signs(cell.marks);
        row.iter().map(cell).collect()
    };
    let across =
        chart.across.iter().map(|across| format!("*Across: {}*\n\n", escaped(across.trim())));
    across
        .chain([table(&cells(&chart.headings), chart.keys, chart.rows.iter().map(cells))])
        .collect()
}

//! A sheet as Markdown.

use super::{Body, Cell, Chart, Entry, FootnoteMarks, Line, Sheet};
use crate::paper::markdown::{escaped, paragraph, table};

pub fn write(sheet: &Sheet) -> String {
    let mut blocks = vec![format!("# {}", escaped(&sheet.title))];
    let key = sheet.key.iter().map(|(sign, meaning)| format!("{} {meaning}.", signs(*sign).trim()));
    let key: Vec<String> = key.chain(sheet.notices.iter().cloned()).collect();
    blocks.push(escaped(&key.join(" ")));
    for section in &sheet.sections {
        blocks.push(format!("## {}", escaped(&section.heading)));
        blocks.extend(section.docs.markdown());
        blocks.extend(section.entries.iter().flat_map(entry));
    }
    blocks.extend((!sheet.credits.is_empty()).then(|| "## Credits".to_owned()));
    blocks.extend(sheet.credits.iter().flat_map(entry));
    let blocks = blocks.iter().map(|block| block.trim_end()).filter(|block| !block.is_empty());
    blocks.collect::<Vec<_>>().join("\n\n") + "\n"
}

fn signs(marks: FootnoteMarks) -> String {
    let signs = marks.change_sign().into_iter().chain(marks.is_assumed.then(|| "(?)".to_owned()));
    signs.map(|sign| format!(" {sign}")).collect()
}

fn strong(text: &str) -> String {
    if text.trim().is_empty() { String::new() } else { format!("**{}**", escaped(text.trim())) }
}

fn entry(Entry { heading, marks, docs, body }: &Entry) -> Vec<String> {
    let mut blocks = docs.markdown();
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
                vec![format!("{indent}{}", words(line, escaped)), escaped(&line.figure)]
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
    format!("{}{}{rest}", style(&line.label), signs(line.marks))
}

fn chart(chart: &Chart) -> String {
    let cells = |row: &Vec<Cell>| -> Vec<String> {
        row.iter().map(|cell| escaped(&cell.text) + &signs(cell.marks)).collect()
    };
    let across =
        chart.across.iter().map(|across| format!("*Across: {}*\n\n", escaped(across.trim())));
    across
        .chain([table(&cells(&chart.headings), chart.keys, chart.rows.iter().map(cells))])
        .collect()
}

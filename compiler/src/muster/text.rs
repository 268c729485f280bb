//! Mustered units as the lines of an order of battle.

use super::{Army, Unit};

/// A line of the `side` declaration that is written for an army, and the unit that it makes.
pub struct Line<'a> {
    pub text: String,
    /// A closing brace has none.
    pub unit: Option<&'a Unit>,
}

impl Army {
    /// Its `side` declaration. The units are in the order that the game will make them.
    pub fn lines(&self) -> Vec<Line<'_>> {
        let mut lines = vec![Line { text: format!("side {} {{", self.side), unit: None }];
        write(&self.units, 1, &mut lines);
        lines.push(Line { text: "}".to_owned(), unit: None });
        lines
    }
}

fn write<'a>(units: &'a [Unit], depth: usize, lines: &mut Vec<Line<'a>>) {
    let indent = "  ".repeat(depth);
    for unit in units {
        let fields =
            if unit.fields.is_empty() { String::new() } else { format!(" ({})", unit.fields) };
        let is_command = !unit.subordinates.is_empty();
        let end =
            if is_command { "{".to_owned() } else { format!(" // {}", row_numbers(&unit.rows)) };
        let text = format!("{indent}{} {}{fields} {end}", unit.kind, quoted(&unit.title));
        lines.push(Line { text, unit: Some(unit) });
        write(&unit.subordinates, depth + 1, lines);
        lines.extend(is_command.then(|| Line { text: format!("{indent}}}"), unit: None }));
    }
}

/// A title that reads back as `text`, whatever is in it.
pub fn quoted(text: &str) -> String {
    let mut title = String::from('"');
    for c in text.chars() {
        title.extend("\"\\{}".contains(c).then_some('\\'));
        title.push(if c.is_control() { ' ' } else { c });
    }
    title + "\""
}

/// "row 4", or "rows 4-6, 9".
pub fn row_numbers(rows: &[usize]) -> String {
    let runs = rows.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    let runs: Vec<String> = runs.collect();
    format!(
        "{} {}",
        if rows.len() == 1 { "row" } else { "rows" },
        enfilade_grammar::shorten(&runs.join(", "))
    )
}

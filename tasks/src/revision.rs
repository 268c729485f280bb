//! Small changes to the text of rules, which leave every comment and all other layout as they are.

use std::collections::BTreeMap;
use std::path::Path;

use enfilade_compiler::{Bytes, Sources};
use enfilade_grammar::{Diagnostic, FileId, Files, Span};

/// The new text of each file that has been changed, by its name.
pub type Revised = BTreeMap<String, String>;

/// Some changes to texts, none of which overlaps another. Those at one place go in the order that they were made.
pub struct Revision<'a> {
    files: &'a Files,
    changes: Vec<(Span, String)>,
}

/// Whether the file of this name is the user's, and not the library's, bundled, or made from a spreadsheet.
pub fn is_own(name: &str) -> bool {
    name.ends_with(".rules") && !["bundled/", "library/"].iter().any(|it| name.starts_with(it))
}

pub fn refusal(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("cannot-edit", message)
}

pub fn just_after(span: Span) -> Span {
    Span { start: span.end, ..span }
}

impl<'a> Revision<'a> {
    pub fn of(files: &'a Files) -> Self {
        Self { files, changes: Vec::new() }
    }

    /// `span`, without the spaces at its ends.
    fn trimmed(&self, span: Span) -> Span {
        let text = self.files.slice(span);
        let start = span.end - text.trim_start().len();
        Span { start, end: start + text.trim().len(), ..span }
    }

    pub fn replace(&mut self, span: Span, text: impl Into<String>) {
        self.changes.push((self.trimmed(span), text.into()));
    }

    /// Takes out just `span`, spaces and all.
    pub fn cut(&mut self, span: Span) {
        self.changes.push((span, String::new()));
    }

    /// Puts `text` between the bars of a cell of a table, and keeps them in line if it fits.
    pub fn replace_cell(&mut self, cell: Span, text: &str) {
        let cell = self.trimmed(cell);
        let after = &self.files.text(cell.file)[cell.end..];
        let spare = (after.len() - after.trim_start_matches(' ').len()).saturating_sub(1);
        let width = self.files.slice(cell).chars().count() + spare;
        self.changes.push((Span { end: cell.end + spare, ..cell }, format!("{text:width$}")));
    }

    /// Puts a declaration at the end of a file.
    pub fn append(&mut self, file: FileId, declaration: &str) {
        let text = self.files.text(file);
        let gap = if text.ends_with('\n') { "\n" } else { "\n\n" };
        let end = Span { file, start: text.len(), end: text.len() };
        self.changes.push((end, format!("{gap}{declaration}\n")));
    }

    /// Puts `lines` last in the braces of a `declaration`, which is given braces if it has none.
    pub fn add_lines(&mut self, declaration: Span, lines: &[String]) {
        let whole = self.trimmed(declaration);
        let lines = String::from_iter(lines.iter().map(|line| format!("\n  {line}")));
        let Some(open) = self.files.slice(whole).strip_suffix('}') else {
            return self.changes.push((just_after(whole), format!(" {{{lines}\n}}")));
        };
        let inside = open.trim_end();
        let at = |start, end| Span { start: whole.start + start, end: whole.start + end, ..whole };
        if !inside.ends_with('{') && !open[inside.len()..].contains('\n') {
            let last_line = inside.rfind('\n').map_or(0, |at| at + 1);
            let brace = inside[last_line..].find(" { ").map(|at| last_line + at + 2);
            self.changes.extend(brace.map(|after| (at(after, after + 1), "\n  ".to_owned())));
        }
        self.changes.push((at(inside.len(), open.len()), lines + "\n"));
    }

    /// Takes out a declaration or a member, with the notes that are on it. Its line goes too, if nothing else is there.
    pub fn remove(&mut self, span: Span) {
        let Span { file, mut start, mut end } = self.trimmed(span);
        let text = self.files.text(file);
        let line_start = |at: usize| text[..at].rfind('\n').map_or(0, |at| at + 1);
        let is_a_note =
            |line: &str| ["@", "///"].iter().any(|it| line.trim_start().starts_with(it));
        if let Some(before) =
            ["add ", "replace "].iter().find_map(|it| text[..start].strip_suffix(it))
        {
            start = before.len();
        }
        let lead = &text[line_start(start)..start];
        if is_a_note(lead) && !lead.contains('{') {
            start -= lead.trim_start().len();
        }
        end = text.len() - text[end..].trim_start_matches([' ', ',', ';']).len();
        if text[line_start(start)..start].trim().is_empty() {
            let indent = start - line_start(start);
            start -= indent;
            while start > 0 && is_a_note(&text[line_start(start - 1)..start]) {
                start = line_start(start - 1);
            }
            match text[end..].starts_with('\n') {
                true => end += 1,
                false => start += indent,
            }
            let is_a_paragraph = end == text.len() || text[end..].starts_with('\n');
            start -= usize::from(is_a_paragraph && text[..start].ends_with("\n\n"));
        }
        self.changes.push((Span { file, start, end }, String::new()));
    }

    pub fn finish(mut self) -> Result<Revised, Diagnostic> {
        self.changes.sort_by_key(|(span, _)| (span.file, span.start));
        let each = self.changes.chunk_by(|a, b| a.0.file == b.0.file).map(|changes| {
            let file = changes[0].0.file;
            let (name, old) = (self.files.name(file), self.files.text(file));
            if !is_own(name) {
                return Err(refusal(format!(
                    "That is written in `{name}`, which cannot be changed"
                )));
            }
            let (mut new, mut done) = (String::new(), 0);
            for (span, text) in changes {
                new += &old[done..span.start.max(done)];
                new += text;
                done = done.max(span.end);
            }
            Ok((name.to_owned(), new + &old[done..]))
        });
        each.collect()
    }
}

/// Some sources, as they would be with new texts.
pub struct AsRevised<'a>(pub &'a dyn Sources, pub &'a Revised);

impl Sources for AsRevised<'_> {
    fn read(&self, path: &Path) -> Result<Option<Bytes>, String> {
        let found = self.0.read(path)?;
        Ok(found.map(|old| match self.1.get(&*path.to_string_lossy()) {
            Some(text) => Bytes { content: text.clone().into(), ..old },
            None => old,
        }))
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        self.0.names_in(folder)
    }

    fn bundled(&self) -> &[(&str, &str)] {
        self.0.bundled()
    }

    fn packed(&self, name: &str) -> Option<&'static [u8]> {
        self.0.packed(name)
    }
}

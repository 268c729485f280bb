//! The lines that a diagnostic points at, made safe and short enough to draw.

use std::collections::BTreeMap;
use std::ops::Range;

use codespan_reporting::files::{Error, Files as Drawable};
use enfilade_grammar::{FileId, Files, Label, Span};

use crate::plain;

/// Characters kept before the first label on a line, and in all.
const BEFORE: usize = 80;
const WIDTH: usize = 200;

/// The parts of files that a diagnostic's labels are drawn in.
pub struct Excerpts(Vec<Excerpt>);

#[derive(Default)]
struct Excerpt {
    name: String,
    text: String,
    lines: Vec<Line>,
}

struct Line {
    range: Range<usize>,
    number: usize,
    /// Characters cut from its start.
    cut: usize,
}

impl Excerpts {
    /// The excerpts, and where in them each label is. A label is drawn on its first line only.
    pub fn of(files: &Files, labels: &[Label]) -> (Self, Vec<(usize, Range<usize>)>) {
        let mut by_line: BTreeMap<(FileId, usize), Vec<usize>> = BTreeMap::new();
        for (index, label) in labels.iter().enumerate() {
            by_line.entry((label.span.file, files.position(label.span).0)).or_default().push(index);
        }
        let mut excerpts: Vec<Excerpt> = Vec::new();
        let mut places = vec![(0, 0..0); labels.len()];
        let mut last_file = None;
        for ((file, number), indices) in by_line {
            if last_file.replace(file) != Some(file) {
                excerpts.push(Excerpt { name: plain(files.name(file)), ..Excerpt::default() });
            }
            let at = excerpts.len() - 1;
            let spans: Vec<Span> = indices.iter().map(|&index| labels[index].span).collect();
            for (index, range) in
                indices.into_iter().zip(excerpts[at].add_line(files.text(file), number, &spans))
            {
                places[index] = (at, range);
            }
        }
        (Self(excerpts), places)
    }
}

impl Excerpt {
    fn add_line(&mut self, source: &str, number: usize, spans: &[Span]) -> Vec<Range<usize>> {
        // Two empty lines are drawn as a break; one would be drawn as itself.
        if self.lines.last().is_some_and(|last| last.number + 1 < number) {
            (0..2).for_each(|_| self.push("", number, 0));
        }
        let first = spans[0].start.min(source.len());
        let line_start = source[..first].rfind('\n').map_or(0, |at| at + 1);
        let cut = source[line_start..first].chars().count().saturating_sub(BEFORE);
        let shown = source[line_start..]
            .char_indices()
            .skip(cut)
            .take(WIDTH)
            .take_while(|&(_, c)| c != '\n');
        let shown: Vec<(usize, String)> =
            shown.map(|(at, c)| (line_start + at, plain(c.encode_utf8(&mut [0; 4])))).collect();
        let start = self.text.len();
        let place = |offset: usize| {
            start + shown.iter().take_while(|c| c.0 < offset).map(|c| c.1.len()).sum::<usize>()
        };
        let ranges = spans.iter().map(|span| place(span.start)..place(span.end)).collect();
        self.push(&shown.iter().map(|c| c.1.as_str()).collect::<String>(), number, cut);
        ranges
    }

    fn push(&mut self, line: &str, number: usize, cut: usize) {
        let start = self.text.len();
        self.text.extend([line, "\n"]);
        self.lines.push(Line { range: start..self.text.len(), number, cut });
    }
}

impl Excerpts {
    fn line(&self, file: usize, line: usize) -> Result<&Line, Error> {
        self.0[file].lines.get(line).ok_or(Error::FileMissing)
    }
}

impl<'a> Drawable<'a> for Excerpts {
    type FileId = usize;
    type Name = &'a str;
    type Source = &'a str;

    fn name(&'a self, file: usize) -> Result<&'a str, Error> {
        Ok(&self.0[file].name)
    }

    fn source(&'a self, file: usize) -> Result<&'a str, Error> {
        Ok(&self.0[file].text)
    }

    fn line_index(&'a self, file: usize, byte: usize) -> Result<usize, Error> {
        Ok(self.0[file].lines.partition_point(|line| line.range.start <= byte) - 1)
    }

    fn line_range(&'a self, file: usize, line: usize) -> Result<Range<usize>, Error> {
        Ok(self.line(file, line)?.range.clone())
    }

    fn line_number(&'a self, file: usize, line: usize) -> Result<usize, Error> {
        Ok(self.line(file, line)?.number)
    }

    fn column_number(&'a self, file: usize, line: usize, byte: usize) -> Result<usize, Error> {
        let line = self.line(file, line)?;
        Ok(line.cut + self.0[file].text[line.range.start..byte].chars().count() + 1)
    }
}

//! Runs pest, and turns its pairs into the syntax tree.

mod declaration;
mod expression;
mod game;
mod literal;
mod member;
mod scenario;
mod spreadsheet;
mod statement;
mod table;
mod types;

use std::ops::Range;

use pest::Parser;

use crate::parser::{Grammar, Rule};
use crate::scan::{Chunk, Cuts, Scan, scan};
use crate::tree::{Expr, ExprKind, File, Name, Sweep};
use crate::{Diagnostic, FileId, Files, Span, ambiguity, explain, limits, with_stack_room};

type Pair<'a> = pest::iterators::Pair<'a, Rule>;

/// Parses a whole file, going on past any declaration that has a mistake.
pub fn parse_file(files: &Files, file: FileId, diagnostics: &mut Vec<Diagnostic>) -> File {
    let scan = scan(files.text(file), Cuts::BetweenDeclarations);
    let words = scan.words();
    if words > limits::WORDS {
        diagnostics.push(too_long(files, file));
        return File { incomplete: true, ..File::default() };
    }
    let mut builder = Builder::new(files, file, &scan, diagnostics);
    let comments = scan.comments.iter().map(|range| builder.span_of(range.clone())).collect();
    let mut tree = File { comments, words, ..File::default() };
    let mut failures = 0;
    for chunk in &scan.chunks {
        match builder.parse(Rule::declarations, chunk) {
            Ok(parts) => parts.for_each(|pair| {
                builder.is_amending = is_amendment(&pair);
                builder.declaration(pair, &mut tree);
            }),
            Err(error) => {
                builder.diagnostics.push(*error);
                builder.salvage_name(chunk, &mut tree);
                failures += 1;
            }
        }
        if failures == limits::UNREADABLE_DECLARATIONS {
            let message = format!("I have stopped reading after {failures} mistakes");
            let end = builder.span_of(chunk.range.end..chunk.range.end);
            builder.diagnostics.push(Diagnostic::error("too-many-errors", message).at(end));
            tree.incomplete = true;
            break;
        }
    }
    File { units: builder.units, ..tree }
}

/// Parses a file that holds statements, as the inside of a block does.
pub fn parse_statements(files: &Files, file: FileId, diagnostics: &mut Vec<Diagnostic>) -> Expr {
    parse_whole(files, file, Rule::program, diagnostics, |b, mut parts| b.block(parts.required()))
        .unwrap_or_else(|| unreadable(file))
}

/// Parses a file that holds one expression.
pub fn parse_expression(files: &Files, file: FileId, diagnostics: &mut Vec<Diagnostic>) -> Expr {
    parse_whole(files, file, Rule::lone, diagnostics, |b, mut parts| b.expr(parts.required()))
        .unwrap_or_else(|| unreadable(file))
}

/// Parses a file that holds the values of a sweep.
pub fn parse_sweep(
    files: &Files,
    file: FileId,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Sweep> {
    parse_whole(files, file, Rule::sweep, diagnostics, |builder, mut parts| {
        let values = builder.exprs(&mut parts);
        builder
            .diagnostics
            .extend(values.iter().filter_map(|value| ambiguity::dash_or_slash(files, value)));
        Sweep { values, step: parts.next().map(|step| builder.inner_expr(step)) }
    })
}

fn parse_whole<T>(
    files: &Files,
    file: FileId,
    rule: Rule,
    diagnostics: &mut Vec<Diagnostic>,
    build: impl for<'a> FnOnce(&mut Builder<'a>, Parts<'a>) -> T,
) -> Option<T> {
    let scan = scan(files.text(file), Cuts::Never);
    if scan.words() > limits::WORDS {
        diagnostics.push(too_long(files, file));
        return None;
    }
    let mut builder = Builder::new(files, file, &scan, diagnostics);
    match builder.parse(rule, &scan.chunks[0]) {
        Ok(parts) => Some(build(&mut builder, parts)),
        Err(error) => {
            builder.diagnostics.push(*error);
            None
        }
    }
}

fn is_amendment(declaration: &Pair) -> bool {
    let mut parts = declaration.clone().into_inner();
    parts.any(|part| part.as_rule() == Rule::action && part.as_str() == "amend")
}

fn too_long(files: &Files, file: FileId) -> Diagnostic {
    let name = files.name(file);
    let limit = limits::WORDS;
    let message = format!("`{name}` is too long: the limit is {limit} words and signs");
    Diagnostic::error("file-too-large", message)
}

fn unreadable(file: FileId) -> Expr {
    Expr { kind: ExprKind::Error, span: Span { file, start: 0, end: 0 } }
}

struct Builder<'a> {
    files: &'a Files,
    file: FileId,
    scan: &'a Scan,
    diagnostics: &'a mut Vec<Diagnostic>,
    /// Where in the file the text that pest is reading begins.
    offset: usize,
    /// An upper bound on the depth of the tree above the node being built.
    depth: usize,
    units: Vec<String>,
    /// Whether the next list of members is the changes of an `amend`. Lists inside it are not.
    is_amending: bool,
}

impl<'a> Builder<'a> {
    fn new(
        files: &'a Files,
        file: FileId,
        scan: &'a Scan,
        diagnostics: &'a mut Vec<Diagnostic>,
    ) -> Self {
        Self {
            files,
            file,
            scan,
            diagnostics,
            offset: 0,
            depth: 0,
            units: Vec::new(),
            is_amending: false,
        }
    }

    fn parse(&mut self, rule: Rule, chunk: &Chunk) -> Result<Parts<'a>, Box<Diagnostic>> {
        if let Some(at) = chunk.too_deep {
            let message = format!("Brackets are nested more than {} deep here", limits::NESTING);
            return Err(Box::new(explain::too_deep(message, self.span_of(at..at + 1))));
        }
        self.offset = chunk.range.start;
        let plain = &self.scan.plain;
        match with_stack_room(|| Grammar::parse(rule, &plain[chunk.range.clone()])) {
            Ok(pairs) => Ok(Parts::new(pairs)),
            Err(error) => {
                let mut error = explain::failure(&error, self.file, plain, chunk);
                for label in &mut error.labels {
                    label.span = self.files.whole_characters(label.span);
                }
                Err(Box::new(error))
            }
        }
    }

    fn span_of(&self, range: Range<usize>) -> Span {
        self.files.whole_characters(Span { file: self.file, start: range.start, end: range.end })
    }

    fn span(&self, pair: &Pair) -> Span {
        let span = pair.as_span();
        self.span_of(self.offset + span.start()..self.offset + span.end())
    }

    fn name(&self, pair: Pair) -> Name {
        Name { text: pair.as_str().trim_end().to_owned(), span: self.span(&pair) }
    }

    /// The name before a `:` or an `=`.
    fn label(&self, pair: Pair<'a>) -> Name {
        self.name(Parts::of(pair).required())
    }

    /// Builds an expression that adds up to `levels` to the depth of the tree, if there is room.
    fn deeper(&mut self, levels: usize, span: Span, build: impl FnOnce(&mut Self) -> Expr) -> Expr {
        if self.depth + levels > limits::EXPRESSION_DEPTH {
            let limit = limits::EXPRESSION_DEPTH;
            let message = format!("This is too long a chain: it has over {limit} terms");
            return self.reject(explain::too_deep(message, Span { end: span.start + 1, ..span }));
        }
        self.depth += levels;
        let expr = with_stack_room(|| build(self));
        self.depth -= levels;
        expr
    }

    /// Reports `error`, and gives an expression to stand in its place.
    fn reject(&mut self, error: Diagnostic) -> Expr {
        let span = error.span().unwrap_or_default();
        self.diagnostics.push(error);
        Expr { kind: ExprKind::Error, span }
    }
}

/// The children of a pair, without the punctuation.
struct Parts<'a>(std::iter::Peekable<std::vec::IntoIter<Pair<'a>>>);

impl<'a> Parts<'a> {
    fn new(pairs: pest::iterators::Pairs<'a, Rule>) -> Self {
        let parts: Vec<_> = pairs.filter(|pair| !is_punctuation(pair.as_rule())).collect();
        Self(parts.into_iter().peekable())
    }

    fn of(pair: Pair<'a>) -> Self {
        Self::new(pair.into_inner())
    }

    fn optional(&mut self, rule: Rule) -> Option<Pair<'a>> {
        self.0.next_if(|pair| pair.as_rule() == rule)
    }

    fn required(&mut self) -> Pair<'a> {
        self.0.next().expect("the grammar puts a part here")
    }

    fn repeated(&mut self, rule: Rule) -> impl Iterator<Item = Pair<'a>> {
        std::iter::from_fn(move || self.optional(rule))
    }
}

impl<'a> Iterator for Parts<'a> {
    type Item = Pair<'a>;

    fn next(&mut self) -> Option<Pair<'a>> {
        self.0.next()
    }
}

fn is_punctuation(rule: Rule) -> bool {
    use Rule::*;
    matches!(rule, EOI | of | with | dice_word | in_word | else_word | end_statement)
        || matches!(rule, by_word | to_word | every_word | table_word | hexes_word | and_word)
        || matches!(rule, from_word | means_word)
        || matches!(rule, open_round | close_round | close_square | open_curly | close_curly)
        || matches!(rule, close_quote | comma | colon | equals | arrow | fat_arrow | bar)
}

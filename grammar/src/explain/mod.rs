//! Puts pest's failures into a wargamer's words.

mod advice;

use pest::error::{Error, ErrorVariant, InputLocation};

use crate::parser::Rule;
use crate::scan::Chunk;
use crate::words::{first_word, instead_of_reserved, is_die, last_word, shorten};
use crate::{Diagnostic, FileId, Span, join_words};

pub fn too_deep(message: String, span: Span) -> Diagnostic {
    Diagnostic::error("too-deep", message)
        .at(span)
        .help("Break it into steps, naming each with `let`.")
}

pub fn failure(error: &Error<Rule>, file: FileId, plain: &str, chunk: &Chunk) -> Diagnostic {
    let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
    let text = &plain[chunk.range.clone()];
    let after = text[offset..].trim_start_matches([' ', '\r']);
    let at = chunk.range.end - after.len();
    let span = |start: usize, length: usize| Span { file, start, end: start + length };
    let ErrorVariant::ParsingError { positives, .. } = &error.variant else {
        return too_deep("This is nested too deeply to read".to_owned(), span(at, 0));
    };
    if let Some(quote) = chunk.open_text.filter(|&quote| quote <= at) {
        return Diagnostic::error("unclosed-text", "This text is never closed")
            .at(span(quote, 1))
            .help("End it with `\"` on the same line.");
    }
    let before = text[..offset].trim_end();
    let starts_line = before.is_empty() || text[before.len()..offset].contains('\n');
    let place = Place { before, after, starts_line, expected: positives };
    let found = place.found();
    let end_of_code = chunk.range.start + before.len();
    let here = if found.is_empty() { span(end_of_code, 0) } else { span(at, found.len()) };
    if let Some(bracket) = chunk.unclosed.filter(|&bracket| bracket < at)
        && (after.trim().is_empty()
            || found.starts_with([')', ']', '}'])
            || text[before.len()..].starts_with('\r'))
    {
        let opener = &plain[bracket..=bracket];
        let closer = match opener {
            "(" => ")",
            "[" => "]",
            _ => "}",
        };
        return Diagnostic::error("unclosed-bracket", format!("This `{opener}` is never closed"))
            .at(span(bracket, 1))
            .label(here, format!("it needs a `{closer}` by here"));
    }
    let previous = last_word(before);
    let is_named_by_previous = found == ":" || (found == "=" && place.wants_value());
    let reserved = match place.wants_name() {
        true => reserved_word(found, here),
        false => reserved_word(previous, span(end_of_code - previous.len(), previous.len()))
            .filter(|_| is_named_by_previous),
    };
    if let Some(error) = reserved {
        return error;
    }
    Diagnostic::error("syntax", place.message()).at(here).maybe_help(place.advice())
}

fn reserved_word(word: &str, span: Span) -> Option<Diagnostic> {
    let other = instead_of_reserved(word)?;
    let role = if is_die(word) { "a die" } else { "a word of the language" };
    let message = format!("`{word}` is {role}, so it cannot be a name");
    Some(
        Diagnostic::error("reserved-word", message)
            .at(span)
            .help(format!("Try a name like `{other}`.")),
    )
}

/// The text on each side of a failure, and what the grammar would have accepted there.
struct Place<'a> {
    before: &'a str,
    after: &'a str,
    starts_line: bool,
    expected: &'a [Rule],
}

impl<'a> Place<'a> {
    /// The word or sign at the failure; empty at the end of a line.
    fn found(&self) -> &'a str {
        let pairs = ["=>", "->", "==", "&&", "||", "..", "+=", "-="];
        match (first_word(self.after), self.after.chars().next()) {
            (_, None | Some('\n')) => "",
            ("", Some(c)) => pairs
                .into_iter()
                .find(|pair| self.after.starts_with(pair))
                .unwrap_or(&self.after[..c.len_utf8()]),
            (word, _) => word,
        }
    }

    fn wants(&self, rule: Rule) -> bool {
        self.expected.contains(&rule)
    }

    fn wants_name(&self) -> bool {
        !self.wants_value() && self.expected.iter().any(|&rule| describe(rule) == Some("a name"))
    }

    fn wants_value(&self) -> bool {
        [Rule::expr, Rule::number, Rule::argument, Rule::arm, Rule::assignment, Rule::program]
            .into_iter()
            .any(|rule| self.wants(rule))
    }

    fn message(&self) -> String {
        let mut wanted: Vec<String> = Vec::new();
        for phrase in self.expected.iter().filter_map(|&rule| describe(rule)) {
            if !wanted.iter().any(|known| known == phrase) {
                wanted.push(phrase.to_owned());
            }
        }
        // Where one thing is plainly wanted, the other things that could come only distract.
        if let Some(plain) = ["a declaration", "a value", "a name"]
            .into_iter()
            .find(|plain| wanted.iter().any(|w| w == plain))
        {
            wanted = vec![plain.to_owned()];
        }
        let found = match self.found() {
            "" if self.after.trim().is_empty() => "there is nothing more".to_owned(),
            "" => "the line ends".to_owned(),
            found => format!("found `{}`", shorten(found)),
        };
        if wanted.is_empty() && self.found().is_empty() {
            return "This is not finished".to_owned();
        }
        if wanted.is_empty() {
            return format!("I expected this to end here, but {found}");
        }
        format!("I expected {} here, but {found}", join_words(wanted, "or"))
    }
}

/// What a grammar rule is to a reader. Operators and optional extras are left unsaid.
fn describe(rule: Rule) -> Option<&'static str> {
    use Rule::*;
    Some(match rule {
        declaration | file_kind | setting => "a declaration",
        name | binder | parameter | case | field | unit_size | line => "a name",
        side_case | unit_line | unit_field => "a name",
        decision_line | decision_clause => {
            "`by`, `from`, `anywhere`, `prefer`, `ask`, `label`, `choose` or `let`"
        }
        sequence_line | phase => "`phase`, or a `for`, `while` or `if` group of phases,",
        map_line | feature => "a kind of terrain",
        force_line | force => "a kind of unit",
        deployment | standing => "`at`, `facing` or `arrives`",
        moment | hour => "a time, such as `14:00`,",
        shape => "`area` or `line`",
        hex_shape => {
            "on a hex map `in`, `elsewhere`, `through`, `between`, `left of` or `right of`"
        }
        hex | hex_block => "the number of a hex",
        offset => "`even columns down` or `odd columns down`",
        grid | hexes_word => "`hexes`",
        and_word => "`and`",
        lambda => "something like `x => ...`",
        by_word => "`by`",
        to_word => "`to`",
        every_word => "`every`",
        table_word => "`table`",
        troops => "`{`",
        expr | number | argument | arm | assignment | effect | program | bound => "a value",
        type_ | named_type | result_type => "a type, such as `Int`,",
        face | replaced => "a value",
        row => "a row",
        signature | open_round => "`(`",
        block | open_curly => "`{`",
        close_round => "`)`",
        close_square => "`]`",
        close_curly => "`}`",
        close_quote => "`\"`",
        comma => "`,`",
        colon => "`:`",
        equals => "`=`",
        arrow => "`->`",
        fat_arrow => "`=>`",
        bar => "`|`",
        in_word => "`in`",
        dice_word => "`dice`",
        end_statement => "the end of the line",
        _ => return None,
    })
}

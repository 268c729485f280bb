//! Puts pest's failures into a wargamer's words.

use pest::error::{Error, ErrorVariant, InputLocation};

use crate::build::Rule;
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
    let place = Place { before, after, expected: positives };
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
    if place.wants(Rule::name) && !place.wants_value() {
        if let Some(error) = reserved_word(found, here) {
            return error;
        }
    } else if [":", "="].contains(&found)
        && let Some(error) =
            reserved_word(previous, span(end_of_code - previous.len(), previous.len()))
    {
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
        let found = match self.found() {
            "" if self.after.trim().is_empty() => "there is nothing more".to_owned(),
            "" => "the line ends".to_owned(),
            found => format!("found `{}`", shorten(found)),
        };
        if wanted.is_empty() {
            return format!("I expected this to end here, but {found}");
        }
        format!("I expected {} here, but {found}", join_words(wanted, "or"))
    }

    fn advice(&self) -> Option<String> {
        let (found, previous) = (self.found(), last_word(self.before));
        let line = self.before.rsplit('\n').next().unwrap_or_default().trim_start();
        let advice = match found {
            "&&" | "&" => "Write `and`.",
            "||" => "Write `or`.",
            "!" => "Write `not`.",
            "#" => "A comment begins with `//`.",
            "%" => "There is no `%`. Write 25% as `25/100`; for remainders, use `remainder(a, b)`.",
            "'" | "’" | "‘" => {
                "Text goes in double quotation marks, and inches are `9in` or `9\"`."
            }
            "." if self.after[1..].starts_with(|c: char| c.is_ascii_digit()) => {
                "Put a digit before the decimal point, as in `0.5`."
            }
            "=" if self.wants(Rule::comparison) => "To compare, write `==` or `is`.",
            "=>" if !self.wants_value() => {
                "`x => ...` can only be handed straight to a function such as `where` or `map`. \
                 To use it more than once, write a rule."
            }
            "and" | "or" | "otherwise" | "*" | "/" if self.wants_value() => {
                "To go on to another line, put the operator at the end of the line above."
            }
            "in" if self.wants(Rule::comparison) => {
                "Write `x is 1..3` for a range, or `items.contains(x)` for a list."
            }
            "else" if self.wants(Rule::arm) => "Write `any => ...` for everything else.",
            "then" => "Put what follows in braces: `if shaken { 1 } else { 2 }`.",
            "" if self.wants(Rule::bar) => "End each row of a table with `|`.",
            _ if self.wants(Rule::row) => "Begin each row of a table with `|`.",
            _ if self.wants(Rule::declaration) || self.wants(Rule::file_kind) => {
                "A declaration begins with `setting`, `var`, `enum`, `record`, `measure`, `scale`, \
                 `table`, `modifiers`, `rule`, `example` or `use`, and a variant's change with \
                 `replace`, `amend`, `remove` or `rescale`."
            }
            _ if self.wants(Rule::signature) => "Its inputs go in brackets; write `()` for none.",
            _ if self.wants(Rule::title) && line == "example" => {
                "Give it a title in quotation marks."
            }
            _ if self.wants(Rule::colon) && line.contains('(') => {
                "Give each input a type, as in `pieces: Int`."
            }
            _ if self.wants(Rule::line) => {
                "Each line needs a name, as in `fence: -1 if cover is fence`."
            }
            _ if self.before.ends_with('+') && !self.wants_value() => {
                "A `+` that touches a number means \"or more\". To add, put a space before it."
            }
            _ if previous.parse::<u64>().is_ok() && self.after.starts_with("1/") => {
                "Write one and a half as `3/2` or `1.5`."
            }
            _ => return None,
        };
        Some(advice.to_owned())
    }
}

/// What a grammar rule is to a reader. Operators and optional extras are left unsaid.
fn describe(rule: Rule) -> Option<&'static str> {
    use Rule::*;
    Some(match rule {
        declaration | file_kind | setting => "a declaration",
        name | binder | parameter | case | field | unit_size | line => "a name",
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
        of => "`of`",
        in_word => "`in`",
        dice_word => "`dice`",
        end_statement => "the end of the line",
        _ => return None,
    })
}

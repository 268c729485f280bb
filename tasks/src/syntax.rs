//! Parts of declarations, as the language writes them.

use enfilade_compiler::muster::quoted;
use enfilade_grammar::tree::{Member, MemberBody, Parameter, Repetition, Signature, UnitField};
use enfilade_grammar::{Files, Span};

/// The text at `span`, on one line.
pub fn written(files: &Files, span: Span) -> String {
    files.slice(span).lines().map(str::trim).collect::<Vec<_>>().join(" ")
}

pub fn parameter(files: &Files, parameter: &Parameter) -> String {
    let rounding = if parameter.rounding_down { " rounding down" } else { "" };
    let default =
        parameter.default.as_ref().map(|default| format!(" = {}", written(files, default.span)));
    format!(
        "{}: {}{rounding}{}",
        parameter.name.text,
        written(files, parameter.ty.span),
        default.unwrap_or_default()
    )
}

fn parameters(files: &Files, all: &[Parameter]) -> String {
    format!("({})", all.iter().map(|one| parameter(files, one)).collect::<Vec<_>>().join(", "))
}

/// What follows the name of a rule, table or list of modifiers.
pub fn signature(files: &Files, signature: &Signature) -> String {
    let result =
        signature.result.as_ref().map(|result| format!(" -> {}", written(files, result.span)));
    parameters(files, &signature.parameters) + &result.unwrap_or_default()
}

/// A member on one line, without the body of a phase.
pub fn member(files: &Files, Member { name, about, body, .. }: &Member) -> String {
    let name = &name.text;
    let title = about.title.as_ref().map(|title| format!(" \"{title}\"")).unwrap_or_default();
    let braced = |inner: &[Member]| {
        format!(
            "{{ {} }}",
            inner.iter().map(|line| member(files, line)).collect::<Vec<_>>().join(", ")
        )
    };
    match body {
        MemberBody::Case(fields) if !fields.is_empty() => {
            format!("{name}{}", parameters(files, fields))
        }
        MemberBody::Field(field) => parameter(files, field),
        MemberBody::Line { times, value, condition } => {
            let extent = value.span.to(condition.as_ref().unwrap_or(value).span);
            format!("{name}: {}{}", if *times { "times " } else { "" }, written(files, extent))
        }
        MemberBody::FirstOf(lines) => format!("first of {}", braced(lines)),
        MemberBody::UnitField(UnitField { field, is_var, is_secret }) => {
            let [secret, var] = [(is_secret, "secret "), (is_var, "var ")]
                .map(|(is, word)| if *is { word } else { "" });
            format!("{secret}{var}{}", parameter(files, field))
        }
        MemberBody::Clause(values) => {
            let extent = values[0].span.to(values[values.len() - 1].span);
            format!("{}{}", name.trim_end_matches('.'), written(files, extent))
        }
        MemberBody::Require(parts) => {
            let label = if name.is_empty() { String::new() } else { format!("{name}: ") };
            format!("require {label}{}", written(files, parts[0].span))
        }
        MemberBody::Let(statement) => written(files, statement.span),
        MemberBody::Phase(_) => format!("phase {name}{title}"),
        MemberBody::Group(repetition, phases) => {
            let (word, span) = match &**repetition {
                Repetition::For(_, items) => ("for each of", items.span),
                Repetition::While(test) => ("while", test.span),
                Repetition::If(test) => ("if", test.span),
            };
            format!("{word} {} {}", written(files, span), braced(phases))
        }
        MemberBody::Recruitment(line) => written(files, line.span),
        MemberBody::Translation(line) => written(files, line.subject.span.to(line.value.span)),
        MemberBody::Feature(feature) => {
            let known_as = feature.known_as.as_ref().map(|name| format!("{} = ", name.text));
            format!("{}{}{title}", known_as.unwrap_or_default(), feature.terrain.text)
        }
        MemberBody::Force(force) => {
            let known_as = force.known_as.as_ref().map(|name| format!("{} = ", name.text));
            let hidden = if force.is_hidden { "hidden " } else { "" };
            format!("{}{hidden}{}{title}", known_as.unwrap_or_default(), force.kind.text)
        }
        _ => name.clone(),
    }
}

/// What follows `of` in a header. There is at least one base.
pub fn written_bases(bases: &[String]) -> String {
    let written =
        |base: &String| if base.ends_with(".rules") { quoted(base) } else { base.clone() };
    let others: Vec<String> = bases[1..].iter().map(written).collect();
    let with = if others.is_empty() { "" } else { " with " };
    format!("{}{with}{}", written(&bases[0]), others.join(", "))
}

/// The notes and comments that lead a declaration, and the rest of it.
pub(crate) fn split_annotations(text: &str) -> (&str, &str) {
    let mut rest = text;
    loop {
        rest = rest.trim_start();
        let end = match rest.chars().next() {
            Some('@') => end_of_annotation(rest),
            Some('/') => rest.find('\n'),
            _ => None,
        };
        let Some(end) = end else { return text.split_at(text.len() - rest.len()) };
        rest = &rest[end..];
    }
}

/// Just past the first closing bracket that is outside quotation marks, or past a note's bare name.
fn end_of_annotation(text: &str) -> Option<usize> {
    let after_name = text[1..].trim_start_matches(char::is_alphanumeric);
    if !after_name.trim_start_matches([' ', '\t']).starts_with('(') {
        return Some(text.len() - after_name.len());
    }
    let mut is_quoted = false;
    let mut is_escaped = false;
    let end = text.find(|c| {
        is_quoted ^= !is_escaped && "\"“”".contains(c);
        is_escaped = !is_escaped && c == '\\';
        c == ')' && !is_quoted
    });
    end.map(|end| end + 1)
}

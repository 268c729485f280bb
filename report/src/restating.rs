//! Errata that restate every assumed declaration of some rules, and so change nothing until
//! true figures are typed over the guesses.

use enfilade_compiler::muster::quoted;
use enfilade_compiler::{Item, Rules};
use enfilade_grammar::Span;

use crate::layout::paragraph;

/// One declaration, with whatever must go with it.
pub struct Restatement {
    pub text: String,
    /// If not, it is shown as a comment, since it does not pass `check` when it is restated.
    pub is_sound: bool,
}

pub fn restatements(rules: &Rules) -> Vec<Restatement> {
    let is_assumed = |item: &Item| {
        let is_inside = |at: &Span, text: &Span| {
            at.file == text.file && (text.start..text.end).contains(&at.start)
        };
        rules.assumptions.keys().any(|at| item.texts.iter().any(|text| is_inside(at, text)))
    };
    let scales = rules.scales().filter(|scale| scale.about.assumed.is_some()).map(|scale| {
        restated(rules.files.slice(scale.span), "replace ", scale.about.assumed.as_deref())
    });
    // Whoever has the rulebook open wants the figures first, and the procedures last.
    let mut items: Vec<&Item> = rules.declarations().collect();
    items.sort_by_key(|item| !["setting", "table", "modifiers"].contains(&item.keyword.as_str()));
    let declarations = items.into_iter().filter_map(|item| {
        let versions = rules.versions_in_use(item);
        let each = (0..versions.len())
            .rev()
            .map(|age| version(rules, &item.name.text, versions[age], age));
        versions
            .iter()
            .any(|version| is_assumed(version))
            .then(|| each.collect::<Vec<_>>().join("\n"))
    });
    scales.chain(declarations).map(|text| Restatement { text, is_sound: true }).collect()
}

/// Restating a replacement would apply it twice, once by way of `original`. So each older version
/// that is still in use becomes a declaration of its own, and is called by name.
fn version(rules: &Rules, name: &str, item: &Item, age: usize) -> String {
    let called = |age: usize| format!("{name}{}", "_before".repeat(age));
    let mut all = String::new();
    for (place, &span) in item.texts.iter().enumerate() {
        let (annotations, declaration) = split_annotations(rules.files.slice(span));
        let mut declaration = renamed(declaration, name, &called(age), 1);
        if rules.uses_original(item) {
            declaration = renamed(&declaration, "original", &called(age + 1), usize::MAX);
        }
        let text = format!("{annotations}{declaration}");
        all += &match place {
            0 => restated(
                &text,
                if age == 0 { "replace " } else { "" },
                item.about.assumed.as_deref(),
            ),
            _ => format!("\n{}\n", text.trim_end()),
        };
    }
    let docs = item.about.docs.iter().flat_map(|docs| docs.lines());
    docs.map(|line| format!("/// {line}").trim_end().to_owned() + "\n").collect::<String>() + &all
}

/// An assumption that was made for a whole file is written out here.
fn restated(text: &str, action: &str, assumed: Option<&str>) -> String {
    let (annotations, declaration) = split_annotations(text);
    let reason = assumed.filter(|_| !annotations.contains("@assumed"));
    let reason = reason.map(|reason| format!("@assumed({})\n", quoted(reason))).unwrap_or_default();
    let declaration = declaration.strip_prefix("replace ").unwrap_or(declaration);
    format!("{reason}{annotations}{action}{}\n", declaration.trim())
}

/// What follows `of` in a header. There is at least one base.
pub fn written_bases(bases: &[String]) -> String {
    let written =
        |base: &String| if base.ends_with(".rules") { quoted(base) } else { base.clone() };
    let others: Vec<String> = bases[1..].iter().map(written).collect();
    let with = if others.is_empty() { "" } else { " with " };
    format!("{}{with}{}", written(&bases[0]), others.join(", "))
}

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
    let (mut is_quoted, mut is_escaped) = (false, false);
    let end = text.find(|c| {
        is_quoted ^= !is_escaped && "\"“”".contains(c);
        is_escaped = !is_escaped && c == '\\';
        c == ')' && !is_quoted
    });
    end.map(|end| end + 1)
}

/// `text` with the first `most` uses of a whole word changed.
fn renamed(text: &str, old: &str, new: &str, most: usize) -> String {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let uses = text.match_indices(old).map(|found| found.0).filter(|&at| {
        !text[..at].ends_with(is_in_word) && !text[at + old.len()..].starts_with(is_in_word)
    });
    let (mut changed, mut done) = (String::new(), 0);
    for at in uses.take(most) {
        changed += &text[done..at];
        changed += new;
        done = at + old.len();
    }
    changed + &text[done..]
}

/// The whole file, and where in it each restatement begins. `bases` is what follows `of`.
pub fn variant(name: &str, bases: &[String], all: &[Restatement]) -> (String, Vec<usize>) {
    const ADVICE: &str = "Each declaration here rests on a guess, and as it stands this file changes \
        nothing. If you know the true figures, type them in and delete the `@assumed` that goes with \
        them. Delete any declaration that you do not change.";
    let mut text: String =
        paragraph(ADVICE, 96).iter().map(|line| format!("/// {line}\n")).collect();
    text += &format!("errata {name} \"True figures\" of {}\n", written_bases(bases));
    let starts = all.iter().map(|one| {
        let start = text.len();
        text += "\n";
        if one.is_sound {
            text += &one.text;
        } else {
            text += "// This cannot be restated just as it is. Write a `replace` or an `amend` for it.\n";
            text.extend(one.text.lines().map(|line| format!("// {line}\n")));
        }
        start
    });
    let starts = starts.collect();
    (text, starts)
}

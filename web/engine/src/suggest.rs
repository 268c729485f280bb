//! A question worth starting from. The rules' own examples know what inputs make sense.

use enfilade_compiler::flow::Purpose;
use enfilade_compiler::program::Kind;
use enfilade_compiler::{Inputs, Rules, Sources, load};
use enfilade_grammar::tree::Body;
use enfilade_grammar::{FileId, parse_file, unpack};
use enfilade_runtime::Code;
use enfilade_runtime::exact::{Meter, solve_watched};
use enfilade_tasks::work::compile;
use serde::Deserialize;
use serde_json::json;

use crate::Answer;
use crate::forms::those_that_reach;
use crate::shelf::Shelf;

/// The user is waiting, so only a few calls are tried, and each only briefly.
const CALLS_TRIED: usize = 12;
const STEPS_FOR_EACH: u64 = 5_000_000;

#[derive(Deserialize)]
pub struct Wanted {
    rules: Option<String>,
    /// The rules to choose among.
    names: Vec<String>,
    /// What is asked now. It stays if it means something in these rules.
    current: Option<String>,
}

pub fn suggest(shelf: &Shelf, Wanted { rules, mut names, current }: Wanted) -> Answer {
    let (rules, inputs) = (load(shelf, rules.as_deref()), Inputs::default());
    if current.as_deref().is_some_and(|it| compile(&rules, &inputs, Some(it), false).is_ok()) {
        return Ok(json!(current));
    }
    // A new house rule offers to amend the first modifiers, and the odds should then move.
    let program = compile(&rules, &inputs, None, true)?.program;
    let mut printed = rules.declarations().filter(|item| item.about.unprinted.is_none());
    let first = printed.find(|item| matches!(item.body, Body::Modifiers { .. }));
    let moved = those_that_reach(&program, |kind| {
        matches!(kind, Kind::Call(callee)
            if first.is_some_and(|it| it.name.text == program.functions[*callee].name))
    });
    names.sort_by_key(|name| !moved.contains(&name.as_str()));

    let examples = examples(shelf, &rules);
    let calls = names.iter().flat_map(|name| examples.iter().flat_map(|it| calls_in(it, name)));
    let mut certain = None;
    for call in calls.take(CALLS_TRIED) {
        let Ok(compiled) = compile(&rules, &inputs, Some(call), false) else { continue };
        let code = Code::new(&compiled.program, compiled.query(), Purpose::Solve);
        match solve_watched(&code, false, &Meter::allowing(STEPS_FOR_EACH)) {
            Ok(odds) if odds.outcomes.len() > 1 => return Ok(json!(call)),
            Ok(_) => certain = certain.or(Some(call)),
            Err(_) => {}
        }
    }
    Ok(json!(certain))
}

/// The text of each, from every file, since a variant does not inherit its base's.
fn examples<'a>(shelf: &Shelf, rules: &'a Rules) -> Vec<&'a str> {
    let files = rules.files.names().enumerate().filter_map(|(at, name)| {
        let (file, stem) = (FileId(at), name.strip_suffix(".rules")?);
        match stem.strip_prefix("bundled/") {
            Some(bundled) => unpack(shelf.packed(bundled)?, file),
            None if stem.starts_with("library/") => None,
            None => Some(parse_file(&rules.files, file, &mut Vec::new())),
        }
    });
    let bodies = files.flat_map(|file| file.declarations).filter_map(|it| match it.body {
        Body::Example { body, .. } => Some(rules.files.slice(body.span)),
        _ => None,
    });
    bodies.collect()
}

/// Those that lie on one line.
fn calls_in<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = &'a str> {
    text.match_indices(name).filter_map(move |(start, _)| {
        let is_in_word = text[..start].ends_with(|c: char| c.is_alphanumeric() || "_.".contains(c));
        let rest = text[start + name.len()..].lines().next()?;
        if is_in_word || !rest.starts_with('(') {
            return None;
        }
        let mut depth = 0;
        let end = rest.find(|c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            depth == 0
        })?;
        Some(&text[start..=start + name.len() + end])
    })
}

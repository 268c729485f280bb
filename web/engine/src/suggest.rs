//! A question worth starting from. The rules' own examples know what inputs make sense.

use enfilade_compiler::flow::Purpose;
use enfilade_compiler::program::Kind;
use enfilade_compiler::{Inputs, Rules, Sources, load};
use enfilade_grammar::tree::Body;
use enfilade_grammar::{FileId, is_word_char, parse_file, unpack};
use enfilade_runtime::Code;
use enfilade_runtime::solve::{Meter, solve_watched};
use enfilade_tasks::work::{Diagnostics, compile};
use serde::Deserialize;

use crate::files::UserFiles;
use crate::forms::those_that_reach;

/// The user is waiting, so only a few calls are tried, and each only briefly.
const CALLS_TRIED: usize = 12;
const STEPS_FOR_EACH: u64 = 5_000_000;

/// A request for an expression that is worth asking the odds of.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SuggestRequest {
    rules: Option<String>,
    /// The rules to choose among.
    names: Vec<String>,
    /// What is asked now. It stays if it means something in these rules.
    current: Option<String>,
    /// A table or some modifiers that the question must use.
    chart: Option<String>,
}

pub fn suggest(
    user_files: &UserFiles,
    SuggestRequest { rules, mut names, current, chart }: SuggestRequest,
) -> Result<Option<String>, Diagnostics> {
    let rules = load(user_files, rules.as_deref());
    let inputs = Inputs::default();
    let current = current.filter(|it| compile(&rules, &inputs, Some(it), false).is_ok());
    if current.is_some() && chart.is_none() {
        return Ok(current);
    }
    // A new house rule offers to amend the first modifiers, and the odds should then move.
    let program = compile(&rules, &inputs, None, true)?.program;
    let mut printed = rules.declarations().filter(|item| item.about.unprinted.is_none());
    let first = printed.find(|item| matches!(item.body, Body::Modifiers { .. }));
    let changed = chart.as_ref().or(first.map(|it| &it.name.text));
    let moved = those_that_reach(
        &program,
        |kind| matches!(kind, Kind::Call(callee) if changed == Some(&program.functions[*callee].name)),
    );
    let is_moved = |it: &str| moved.iter().any(|name| calls_in(it, name).next().is_some());
    if current.as_deref().is_some_and(is_moved) {
        return Ok(current);
    }
    names.retain(|name| chart.is_none() || moved.contains(&name.as_str()));
    names.sort_by_key(|name| !moved.contains(&name.as_str()));

    let examples = examples(user_files, &rules);
    let calls = names.iter().flat_map(|name| examples.iter().flat_map(|it| calls_in(it, name)));
    let mut certain = None;
    for call in calls.take(CALLS_TRIED) {
        let Ok(compiled) = compile(&rules, &inputs, Some(call), false) else { continue };
        let code = Code::new(&compiled.program, compiled.query(), Purpose::Solve);
        match solve_watched(&code, false, &Meter::allowing(STEPS_FOR_EACH)) {
            Ok(odds) if odds.outcomes.len() > 1 => return Ok(Some(call.to_owned())),
            Ok(_) => certain = certain.or(Some(call)),
            Err(_) => {}
        }
    }
    Ok(certain.map(str::to_owned))
}

/// The text of each example, from every file, since a variant does not inherit its base's.
fn examples<'a>(user_files: &UserFiles, rules: &'a Rules) -> Vec<&'a str> {
    let files = rules.files.names().enumerate().filter_map(|(at, name)| {
        let file = FileId(at);
        let stem = name.strip_suffix(".rules")?;
        match stem.strip_prefix("bundled/") {
            Some(bundled) => unpack(user_files.packed(bundled)?, file),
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

/// The calls of `name` in `text` that lie on one line.
fn calls_in<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = &'a str> {
    text.match_indices(name).filter_map(move |(start, _)| {
        let is_in_word = text[..start].ends_with(|c: char| is_word_char(c) || c == '.');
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

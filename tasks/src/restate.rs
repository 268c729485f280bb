//! Errata that restate every assumed declaration of some rules, and so change nothing until
//! true figures are typed over the guesses.

use std::path::Path;

use enfilade_compiler::muster::quoted;
use enfilade_compiler::{Inputs, Item, Rules, Sources};
use enfilade_grammar::{Diagnostic, Span, is_name, is_word_char};

use crate::draft::load_draft;
use crate::syntax::{split_annotations, written_bases};
use crate::work::{Diagnostics, compile};

/// What errata for these rules are called, unless their file is given another name.
pub fn usual_name(rules: &Rules) -> String {
    format!("{}_true", rules.header().map_or("", |header| &header.name.text))
}

/// The checked text of a file at `path` that restates the `rules` called `game`. `bases` is what it
/// must write there to reach them.
pub fn errata(
    sources: &dyn Sources,
    game: &str,
    rules: &Rules,
    path: &Path,
    bases: &[String],
) -> Result<String, Diagnostics> {
    compile(rules, &Inputs::default(), None, true)?;
    let mut all = restatements(rules);
    if all.is_empty() {
        let message = format!("Nothing in `{game}` is `@assumed`, so there is nothing to restate");
        return Err(Diagnostic::error("nothing-assumed", message).into());
    }
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let name = if is_name(&stem) { stem.into_owned() } else { usual_name(rules) };
    loop {
        let (text, starts) = whole_file(&name, bases, &all);
        let draft = load_draft(sources, path, &text);
        let Err(problem) = compile(&draft, &Inputs::default(), None, true) else { return Ok(text) };
        let errors = problem.diagnostics.iter().filter(|found| found.is_error());
        let labels = errors.flat_map(|found| &found.labels);
        let own = labels.filter(|label| Path::new(problem.files.name(label.span.file)) == path);
        let mut culprits =
            own.filter_map(|label| starts.iter().rposition(|&start| start <= label.span.start));
        match culprits.find(|&culprit| all[culprit].is_sound) {
            Some(culprit) => all[culprit].is_sound = false,
            None => return Err(problem),
        }
    }
}

/// One declaration, with whatever must go with it.
struct Restatement {
    text: String,
    /// Whether it passes its checks when it is restated. If not, it is shown as a comment.
    is_sound: bool,
}

fn restatements(rules: &Rules) -> Vec<Restatement> {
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
    for (place, &span) in item.texts.iter().enumerate().filter(|it| !rules.is_the_librarys(*it.1)) {
        let (annotations, declaration) = split_annotations(rules.files.slice(span));
        // Only the latest version is part of the terrain chart.
        let is_kept = |line: &&str| age == 0 || !line.trim_start().starts_with("@terrain");
        let annotations: String = annotations.split_inclusive('\n').filter(is_kept).collect();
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
    let docs = item.about.docs.iter().filter(|_| !rules.is_the_librarys(item.name.span));
    let docs = docs.flat_map(|docs| docs.lines());
    docs.map(|line| format!("/// {line}").trim_end().to_owned() + "\n").collect::<String>() + &all
}

/// An assumption that was made for a whole file is written out here.
pub(crate) fn restated(text: &str, action: &str, assumed: Option<&str>) -> String {
    let (annotations, declaration) = split_annotations(text);
    let reason = assumed.filter(|_| !annotations.contains("@assumed"));
    let reason = reason.map(|reason| format!("@assumed({})\n", quoted(reason))).unwrap_or_default();
    let declaration = declaration.strip_prefix("replace ").unwrap_or(declaration);
    format!("{reason}{annotations}{action}{}\n", declaration.trim())
}

/// `text` with the first `most` uses of a whole word changed.
fn renamed(text: &str, old: &str, new: &str, most: usize) -> String {
    let uses = text.match_indices(old).map(|found| found.0).filter(|&at| {
        !text[..at].ends_with(is_word_char) && !text[at + old.len()..].starts_with(is_word_char)
    });
    let mut changed = String::new();
    let mut done = 0;
    for at in uses.take(most) {
        changed += &text[done..at];
        changed += new;
        done = at + old.len();
    }
    changed + &text[done..]
}

/// The whole file, and where in it each restatement begins. `bases` is what follows `of`.
fn whole_file(name: &str, bases: &[String], all: &[Restatement]) -> (String, Vec<usize>) {
    const PREFACE: [&str; 3] = [
        "Each declaration here rests on a guess, and as it stands this file changes nothing. If you know",
        "the true figures, type them in and delete the `@assumed` that goes with them. Delete any",
        "declaration that you do not change.",
    ];
    let mut text: String = PREFACE.iter().map(|line| format!("/// {line}\n")).collect();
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

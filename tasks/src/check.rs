//! Checking some rules, and running their examples.

use enfilade_compiler::{Assumption, Inputs, Sources, load};
use enfilade_grammar::tree::FileKind;
use enfilade_grammar::{Diagnostic, Files, Span};
use rayon::prelude::*;

use crate::scenario::is_history;
use crate::work::{Diagnostics, compile};
use crate::{history, solve};

/// All that checking found in one rule set or variant.
pub struct CheckResult {
    /// The rules, as they were asked for.
    pub name: String,
    pub files: Files,
    pub diagnostics: Vec<Diagnostic>,
    /// Each assumption that is in force, and where it is written.
    pub assumptions: Vec<(Span, Assumption)>,
    pub examples: Vec<ExampleResult>,
}

/// One example that has been run, and why it failed, if it did.
pub struct ExampleResult {
    pub title: String,
    pub span: Span,
    pub failure: Option<Diagnostic>,
}

/// Checks the rules called `name` and, if asked to, runs their examples on every thread.
pub fn check(
    sources: &dyn Sources,
    name: &str,
    inputs: &Inputs,
    run_examples: bool,
) -> CheckResult {
    let rules = load(sources, Some(name));
    let current = rules.assumptions.iter().filter(|(_, assumption)| !assumption.superseded);
    let assumptions = current.map(|(span, assumption)| (*span, assumption.clone())).collect();
    let is_a_real_battle =
        is_history(&rules) && rules.headers().any(|it| it.kind == FileKind::Scenario);
    let compiled = compile(&rules, inputs, None, true).and_then(|compiled| {
        if is_a_real_battle {
            history::check(&rules, inputs, &compiled)?;
        }
        Ok(compiled)
    });
    let (files, diagnostics, examples) = match compiled {
        Ok(compiled) if run_examples => {
            let examples = compiled.program.examples.par_iter().map(|example| ExampleResult {
                title: example.title.clone(),
                span: example.span,
                failure: solve::failure(&compiled, example),
            });
            let examples = examples.collect();
            (compiled.files, compiled.warnings, examples)
        }
        Ok(compiled) => (compiled.files, compiled.warnings, Vec::new()),
        Err(Diagnostics { files, diagnostics }) => (files, diagnostics, Vec::new()),
    };
    CheckResult { name: name.to_owned(), files, diagnostics, assumptions, examples }
}

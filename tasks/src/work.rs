//! Compiling and rolling.

use std::sync::Arc;

use enfilade_compiler::flow::Purpose;
use enfilade_compiler::program::FunctionId;
use enfilade_compiler::{Assumption, Checked, Inputs, Job, Program, Rules};
use enfilade_grammar::{Diagnostic, Files, Tip};
use enfilade_runtime::Code;
use enfilade_runtime::dice::Given;
use enfilade_runtime::roll::Roller;
use enfilade_runtime::trace::Trace;
use enfilade_values::Value;
use enfilade_values::dice::Generator;

/// Diagnostics that stopped the work, with the texts that they point into.
#[derive(Debug, Default)]
pub struct Diagnostics {
    pub files: Files,
    pub diagnostics: Vec<Diagnostic>,
}

impl From<Diagnostic> for Diagnostics {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { files: Files::default(), diagnostics: vec![diagnostic] }
    }
}

impl Diagnostics {
    /// A warning often says why a fault came about.
    pub fn with(mut self, warnings: &[Diagnostic]) -> Self {
        self.diagnostics.extend_from_slice(warnings);
        self
    }

    /// Says which of some values that are being tried it came of.
    pub fn blaming(mut self, varied: &[(String, String)]) -> Self {
        let choices =
            Vec::from_iter(varied.iter().map(|(name, value)| format!("{name} = {value}")));
        if let Some(first) = self.diagnostics.first_mut().filter(|_| !varied.is_empty()) {
            first.notes.push(format!("This is with {}.", choices.join(", ")).into());
        }
        self
    }
}

/// A program that has passed its checks, with its files and its warnings.
pub struct Compiled {
    pub files: Files,
    pub warnings: Vec<Diagnostic>,
    pub program: Arc<Program>,
}

/// Unless `everything` is to be checked, the rules must already be known to be sound.
pub fn compile(
    rules: &Rules,
    inputs: &Inputs,
    query: Option<&str>,
    everything: bool,
) -> Result<Compiled, Diagnostics> {
    inspected(enfilade_compiler::check(rules, Job { inputs, query, everything }))
}

/// The value of an `expression` that rolls no dice, in rules that are known to be sound.
pub fn evaluate(rules: &Rules, inputs: &Inputs, expression: &str) -> Result<Value, Diagnostics> {
    compile(rules, inputs, Some(expression), false)?.roll(Faces::Seed(0)).value
}

/// The parts of a list or a tuple. Any other value has none.
pub(crate) fn items(value: &Value) -> &[Value] {
    if let Value::List(items) | Value::Tuple(items) = value { items } else { &[] }
}

pub(crate) fn number(value: &Value) -> Option<f64> {
    value.amount().map(enfilade_values::number::to_f64)
}

/// Adds the objections to an order of battle, which are found only by deploying it.
pub fn inspected(checked: Checked) -> Result<Compiled, Diagnostics> {
    match checked {
        Checked { files, mut diagnostics, program: Some(program) } => {
            diagnostics.extend(enfilade_runtime::battle::inspect(&program));
            diagnostics.sort_by_key(|found| found.severity);
            match diagnostics.iter().any(Diagnostic::is_error) {
                true => Err(Diagnostics { files, diagnostics }),
                false => Ok(Compiled { files, warnings: diagnostics, program }),
            }
        }
        Checked { files, diagnostics, program: None } => Err(Diagnostics { files, diagnostics }),
    }
}

/// In the order by which a roll or some odds number the ones that they used.
pub fn assumptions(rules: &Rules) -> Vec<Assumption> {
    rules.assumptions.values().cloned().collect()
}

/// Where the dice of one roll come from: a seed, or faces that were given.
#[derive(Clone, Copy)]
pub enum Faces<'a> {
    Seed(u64),
    Given(&'a [String]),
}

/// The result of one roll, with its trace and the assumptions that it used.
pub struct Rolled {
    pub value: Result<Value, Diagnostics>,
    /// What happened, as far as the roll got.
    pub trace: Trace,
    pub assumed: Vec<usize>,
}

impl Compiled {
    pub fn query(&self) -> FunctionId {
        self.program.query.expect("it was compiled with a query")
    }

    pub fn problem(&self, diagnostic: Diagnostic) -> Diagnostics {
        Diagnostics { files: self.files.clone(), diagnostics: vec![diagnostic] }
    }

    pub fn roll(&self, faces: Faces) -> Rolled {
        let code = Code::new(&self.program, self.query(), Purpose::Explain);
        let mut roller = Roller::tracing(&code);
        let value = match faces {
            Faces::Seed(seed) => roller
                .roll(&mut Generator::new(seed, 0))
                .map_err(|error| error.again(Tip::RollAgain { seed })),
            Faces::Given(faces) => roller.roll_given(Given::new(faces)),
        };
        let value = value.map_err(|error| self.problem(error.diagnostic(&code)));
        Rolled { value, assumed: roller.assumptions(), trace: roller.trace.unwrap_or_default() }
    }
}

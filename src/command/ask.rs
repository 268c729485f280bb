//! `roll` and `odds`, from the command line or the prompt.

use enfilade_compiler::{Inputs, Rules};
use enfilade_report::Ink;
use enfilade_report::odds::Answers;
use enfilade_report::roll::{Roll, account};
use enfilade_runtime::battle::outline;
use enfilade_tasks::progress::Progress;
use enfilade_tasks::solve::OddsOptions;
use enfilade_tasks::sweep::Sweep;
use enfilade_tasks::work::{Diagnostics, Faces, assumptions, compile};

use super::output::{Output, store};
use super::players::no_such_side;
use super::{seed, tips, waiting, wrong_command_line};

/// An expression to roll or to solve, with its rules and its seed.
pub struct ExpressionJob<'a> {
    pub rules: &'a Rules,
    /// The rules, as they were named.
    pub name: Option<&'a str>,
    pub inputs: &'a Inputs,
    pub expression: &'a str,
    pub seed: Option<u64>,
}

impl ExpressionJob<'_> {
    pub fn roll(&self, dice: Option<&str>, output: &Output) -> Result<(), Diagnostics> {
        let compiled = compile(self.rules, self.inputs, Some(self.expression), true)?;
        output.diagnostics(&compiled.files, &compiled.warnings);
        let given = dice.map(split_faces);
        let seed = seed(self.seed);
        let rolled = compiled.roll(given.as_deref().map_or(Faces::Seed(seed), Faces::Given));
        let value = rolled.value.inspect_err(|_| {
            // The way to an endless loop is too long to be of any help.
            if rolled.trace.left_out == 0 && rolled.trace.steps.len() < 200 {
                output.remark(&account(&rolled.trace, Ink::Plain));
            }
        })?;
        let seed = given.is_none().then_some(seed);
        let assumptions = assumptions(self.rules);
        output.result(
            &Roll {
                value: &value,
                seed,
                is_seed_fresh: self.seed.is_none(),
                trace: &rolled.trace,
                assumptions: &assumptions,
                assumed: &rolled.assumed,
                wording: tips::word,
            }
            .write(output.format),
        )
    }

    pub fn odds(
        &self,
        varied: &[(String, String)],
        in_fractions: bool,
        rolls: Option<u64>,
        best: Option<&str>,
        output: &Output,
    ) -> Result<(), Diagnostics> {
        let Self { rules, inputs, expression, .. } = *self;
        let best = best.map(|side| self.find_side(side)).transpose()?;
        let options = OddsOptions { in_fractions, rolls, seed: seed(self.seed), best };
        let progress = &Progress::default();
        let sweep = Sweep { rules, inputs, expression, varied, options, progress };
        let (answers, warnings) = waiting::showing(progress, || sweep.answer(store()))?;
        output.diagnostics(&warnings.files, &warnings.diagnostics);
        let varied: Vec<String> = varied.iter().map(|(name, _)| name.clone()).collect();
        let assumptions = assumptions(rules);
        let answers = Answers {
            expression,
            rules: self.name,
            varied: &varied,
            answers: &answers,
            assumptions: &assumptions,
        };
        if answers.has_samples() {
            output.tell_seed(options.seed);
        }
        output.long_result(|out| answers.write_to(output.format, out))
    }

    fn find_side(&self, name: &str) -> Result<usize, Diagnostics> {
        let outline = outline(&compile(self.rules, self.inputs, None, true)?.program);
        if outline.sides.is_empty() {
            wrong_command_line("`--best` needs rules that have `sides`; name them with -r");
        }
        Ok(outline.find_side(name).unwrap_or_else(|| no_such_side(&[&outline], name)))
    }
}

/// Splits at commas, but not at those inside a face such as `advance(by: 3in, fast: true)`.
fn split_faces(text: &str) -> Vec<String> {
    let mut depth = 0;
    let faces = text.split(|c| {
        depth += i32::from("([".contains(c)) - i32::from(")]".contains(c));
        c == ',' && depth == 0
    });
    faces.map(|face| face.trim().to_owned()).filter(|_| !text.trim().is_empty()).collect()
}

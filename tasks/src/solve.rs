//! Odds and examples: exact where that can be done, and sampled on every thread where not.

use enfilade_compiler::flow::Purpose;
use enfilade_compiler::program::{Example, FunctionId};
use enfilade_grammar::{Diagnostic, Remark, Tip, join_words};
use enfilade_runtime::dice::Given;
use enfilade_runtime::limits::{BEST_POSITIONS, BEST_STEPS, BEST_TRANSITIONS};
use enfilade_runtime::odds::Odds;
use enfilade_runtime::roll::Roller;
use enfilade_runtime::sample::{self, Counts};
use enfilade_runtime::solve::{Cause, Unsolved, solve_for_best, solve_watched};
use enfilade_runtime::{Code, TracedError};
use enfilade_values::Type;

use crate::parallel::in_order;
use crate::progress::Progress;
use crate::work::{Compiled, Diagnostics};

/// How odds are to be found: in fractions or not, and with what sample if they are estimated.
#[derive(Clone, Copy, Default)]
pub struct OddsOptions {
    pub in_fractions: bool,
    /// Estimate from this many rolls, and do not try for exact odds.
    pub rolls: Option<u64>,
    pub seed: u64,
    /// Have this side choose for the highest mean and the others for the lowest, in place of the script. The rules must
    /// have been checked whole.
    pub best: Option<usize>,
}

pub fn odds(
    compiled: &Compiled,
    options: OddsOptions,
    progress: &Progress,
) -> Result<Odds, Diagnostics> {
    let query = &compiled.program.functions[compiled.query()];
    if query.result == Type::Nothing {
        let error = Diagnostic::error("no-value", "This gives no value, so it has no odds")
            .at(query.body.span);
        return Err(compiled.problem(error.help(
            "End with the value to ask about. A rule gives one only if it says so, with `->`.",
        )));
    }
    let odds = match options.best {
        Some(side) => under_best_play(compiled, side, options.in_fractions, progress),
        None => odds_of(compiled, compiled.query(), options, progress),
    };
    let odds = odds.map_err(|error| compiled.problem(*error))?;
    let mut declared = compiled.program.decisions.iter();
    match declared.find(|it| !it.has_script && odds.decisions.contains(&it.name)) {
        None => Ok(odds),
        Some(decision) => {
            let message = format!(
                "These odds depend on the decision `{}`, which has no `prefer` to make it",
                decision.name
            );
            let help =
                "Give it a `prefer` line, or ask about what follows from one of its options.";
            let error = Diagnostic::error("no-script", message).at(decision.span).help(help);
            let tip = options.best.is_none().then_some(Tip::AskForBestPlay);
            Err(compiled.problem(tip.into_iter().fold(error, Diagnostic::note)))
        }
    }
}

fn under_best_play(
    compiled: &Compiled,
    side: usize,
    in_fractions: bool,
    progress: &Progress,
) -> Result<Odds, Box<Diagnostic>> {
    let query = &compiled.program.functions[compiled.query()];
    if query.result != Type::Bool && !query.result.is_numeric() {
        let message =
            "Best play needs a result that can be high or low: an amount, or true or false";
        let help =
            "Ask whether it is the result that the side wants, as in `play_battle() == blue`.";
        return Err(Diagnostic::error("no-score", message).at(query.body.span).help(help).into());
    }
    let code = Code::new(&compiled.program, compiled.query(), Purpose::Best);
    solve_for_best(&code, side, in_fractions, &progress.solving).map_err(|unsolved| match unsolved {
        Unsolved::Fault(error) => error.diagnostic(&code).into(),
        Unsolved::TooLarge(_) => {
            let message = format!(
                "This is too large to find the best play: the limits are {BEST_POSITIONS} positions, {BEST_TRANSITIONS} ways \
                 between them, and {BEST_STEPS} steps"
            );
            let error = Diagnostic::error("odds-too-large", message);
            let help = "Every choice is followed, however bad. Ask about less, put a limit on any score that could grow \
                        for ever, and write a game that goes round as a `while` loop.";
            let notes = in_fractions.then_some("Fractions take far more work than decimals.");
            notes.into_iter().fold(error.help(help), Diagnostic::note).into()
        }
    })
}

fn odds_of(
    compiled: &Compiled,
    function: FunctionId,
    options: OddsOptions,
    progress: &Progress,
) -> Result<Odds, Box<Diagnostic>> {
    let mut too_large = None;
    if options.rolls.is_none() {
        let code = Code::new(&compiled.program, function, Purpose::Solve);
        match solve_watched(&code, options.in_fractions, &progress.solving) {
            Ok(odds) => return Ok(odds),
            Err(Unsolved::Fault(error)) => return Err(error.diagnostic(&code).into()),
            Err(Unsolved::TooLarge(cause)) if options.in_fractions => {
                let error = Diagnostic::error(
                    "odds-too-large",
                    "These odds are too large to work out in fractions",
                );
                let error = cause.places.iter().fold(error, |error, &place| error.at(place));
                return Err(error
                    .note(in_words(compiled, &cause))
                    .help(Tip::AllowEstimates)
                    .into());
            }
            Err(Unsolved::TooLarge(cause)) => too_large = Some(in_words(compiled, &cause)),
        }
    }
    let code = Code::new(&compiled.program, function, Purpose::Roll);
    let rolls = options.rolls.map_or_else(|| sample::affordable_rolls(&code, options.seed), Ok);
    let counts = rolls
        .and_then(|rolls| count(&code, options.seed, rolls, progress))
        .map_err(|error| error.again(Tip::SampleAgain { seed: options.seed }).diagnostic(&code))?;
    Ok(Odds { too_large, ..counts.into_odds(&code, options.seed) })
}

fn in_words(Compiled { files, .. }: &Compiled, cause: &Cause) -> String {
    let quoted = cause.places.iter().map(|&place| match files.name(place.file) {
        name if name.ends_with(".rules") => {
            format!("`{}` ({name}, line {})", files.excerpt(place), files.position(place).0)
        }
        _ => format!("`{}`", files.excerpt(place)),
    });
    let places = join_words(quoted, "and");
    match (cause.places.len(), cause.values) {
        (0, _) => "It has too many different results, or too much work for each.".to_owned(),
        (_, None) => format!("There is too much to work out at {places}."),
        (1, Some(values)) => {
            format!("The value of {places} can be too many things: {values} so far.")
        }
        (_, Some(values)) => {
            format!("Together, the values of {places} can be too many things: {values} so far.")
        }
    }
}

/// The rolls are cut into the same batches on any number of threads, and the earliest fault wins.
fn count(code: &Code, seed: u64, rolls: u64, progress: &Progress) -> Result<Counts, TracedError> {
    const FEWEST_BATCHES: u64 = 32;
    let size = rolls.div_ceil(FEWEST_BATCHES).min(sample::largest_batch(code, seed));
    let batch = |number: u64| {
        let these = number * size..rolls.min((number + 1) * size);
        sample::sample(code, seed, these.clone())
            .inspect(|_| progress.rolls.finish(these.end - these.start))
    };
    progress.rolls.expect(rolls);
    let mut counts = Counts::default();
    in_order(rolls.div_ceil(size), 8, batch, |batch| counts.merge(batch))?;
    Ok(counts)
}

/// Why the example fails, if it does. One that is given no dice must hold however they fall.
pub fn failure(compiled: &Compiled, example: &Example) -> Option<Diagnostic> {
    let failure = match &example.dice {
        Some(faces) => {
            let code = Code::new(&compiled.program, example.function, Purpose::Roll);
            Roller::new(&code).roll_given(Given::new(faces)).err()?.diagnostic(&code)
        }
        None => {
            match odds_of(compiled, example.function, OddsOptions::default(), &Progress::default())
            {
                Ok(odds) => odds
                    .endless
                    .map(|_| Diagnostic::error("endless-loop", "This example may never end"))?,
                Err(failure) => Diagnostic {
                    notes: failure.notes.iter().map(in_an_example).collect(),
                    ..*failure
                },
            }
        }
    };
    Some(failure.label(example.span, "in this example"))
}

/// An example is given its dice in its own text.
fn in_an_example(note: &Remark) -> Remark {
    match note.as_tip() {
        Some(Tip::RollFaces(faces)) => {
            format!("These dice lead here: `with dice {}`", faces.join(",")).into()
        }
        _ => note.clone(),
    }
}

//! A rules language for tabletop wargames. One text is checked, rolled and solved for exact odds.
//!
//! ```
//! let rules = enfilade::load("ccc")?;
//! let odds = rules.odds("volley(pieces: 5, weapon: rifle, range: 14in)")?;
//! assert_eq!(odds.mean(), Some(2.5));
//! # Ok::<(), enfilade::Error>(())
//! ```

#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "all input and output is here"
)]

mod command;
mod disk;
mod solve;
mod sweep;
mod work;

use std::fmt;

use enfilade_compiler::Inputs;
use enfilade_report::diagnostics::{self, Manner};
use enfilade_report::{Ink, odds::assumed_names, roll::account};
use enfilade_runtime::odds::Method;

#[doc(hidden)]
pub use command::run_command;

/// Loads and checks rules: a path or a bundled name, or several joined by `+`.
pub fn load(rules: &str) -> Result<Rules, Error> {
    let rules = enfilade_compiler::load(&disk::Disk, Some(rules));
    let compiled = work::compile(&rules, &Inputs::default(), None, true)?;
    let warnings =
        diagnostics::text(&compiled.files, &compiled.warnings, Manner::Drawn(Ink::Plain));
    Ok(Rules { rules, warnings })
}

/// Rules that have been checked. The default is the library alone.
#[derive(Debug)]
pub struct Rules {
    rules: enfilade_compiler::Rules,
    warnings: String,
}

impl Default for Rules {
    fn default() -> Self {
        Self { rules: enfilade_compiler::load(&disk::Disk, None), warnings: String::new() }
    }
}

impl Rules {
    /// The warnings that checking gave, ready to print. Empty if there were none.
    pub fn warnings(&self) -> &str {
        &self.warnings
    }

    /// Rolls `expression` once. The same seed gives the same roll on any machine.
    pub fn roll(&self, expression: &str, seed: u64) -> Result<Roll, Error> {
        let compiled = work::compile(&self.rules, &Inputs::default(), Some(expression), false)?;
        let rolled = compiled.roll(work::Faces::Seed(seed));
        Ok(Roll { value: rolled.value?.to_string(), account: account(&rolled.trace, Ink::Plain) })
    }

    /// The odds of `expression`: exact, or estimated from a fixed seed if they are too large to
    /// solve.
    pub fn odds(&self, expression: &str) -> Result<Odds, Error> {
        let compiled = work::compile(&self.rules, &Inputs::default(), Some(expression), false)?;
        let odds = solve::odds(&compiled, solve::Way::default())?;
        let assumptions = work::assumptions(&self.rules);
        let assumed =
            assumed_names(&assumptions, &odds.assumed).into_iter().map(str::to_owned).collect();
        Ok(Odds { odds, assumed })
    }
}

/// One roll.
#[derive(Clone, Debug)]
pub struct Roll {
    value: String,
    account: String,
}

impl Roll {
    /// The result, as the language writes it.
    pub fn value(&self) -> &str {
        &self.value
    }

    /// Each die, table row and modifier, ready to print. The wording may change between releases.
    pub fn account(&self) -> &str {
        &self.account
    }
}

/// Every way that an expression can turn out.
#[derive(Clone, Debug)]
pub struct Odds {
    odds: enfilade_runtime::odds::Odds,
    assumed: Vec<String>,
}

impl Odds {
    /// Each possible result as the language writes it, lowest first, with its probability.
    pub fn outcomes(&self) -> impl Iterator<Item = (String, f64)> {
        self.odds.outcomes.iter().map(|(value, chance)| (value.to_string(), chance.probability))
    }

    /// The mean, if the results are numbers or measures. For measures it is in their unit.
    pub fn mean(&self) -> Option<f64> {
        self.odds.mean()
    }

    /// False if the odds were estimated from a sample.
    pub fn is_exact(&self) -> bool {
        self.odds.method == Method::Exact
    }

    /// The chance that the process never ends, or was cut off.
    pub fn unresolved(&self) -> f64 {
        self.odds.unresolved()
    }

    /// The names of the `@assumed` rules that were used.
    pub fn assumed(&self) -> &[String] {
        &self.assumed
    }
}

/// What is wrong with some rules or an expression. It displays as the command would print it.
#[derive(Clone, Debug)]
pub struct Error(String);

impl From<work::Problem> for Error {
    fn from(problem: work::Problem) -> Self {
        Self(diagnostics::text(&problem.files, &problem.diagnostics, Manner::Drawn(Ink::Plain)))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.0.trim_end())
    }
}

impl std::error::Error for Error {}

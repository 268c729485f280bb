//! The odds of one expression under several rule sets, with the figures that stand for them.

use enfilade_compiler::Assumption;
use enfilade_grammar::Diagnostic;
use enfilade_runtime::odds::{Method, Odds};
use enfilade_values::Value;

use super::{Table, specimens, tables};
use crate::store::{Store, Stored};

/// All that one rule set answers in a comparison.
pub struct RulesetAnswers {
    /// The rules, as they were asked for.
    pub name: String,
    pub title: String,
    /// Every assumption of its rules, by its index.
    pub assumptions: Vec<Assumption>,
    /// For each combination: the odds, or the reason that it declines to give any.
    pub answers: Vec<Result<Stored, String>>,
}

/// The odds of one expression under several rule sets, and tables of figures from them.
pub struct Comparison {
    pub expression: String,
    pub varied: Vec<String>,
    /// A value for each of the varied names. With none varied, there is one, which is empty.
    pub combinations: Vec<Vec<String>>,
    pub rulesets: Vec<RulesetAnswers>,
    pub store: Store,
    /// A few of the results, which stand for them all.
    pub specimens: Vec<Value>,
    pub tables: Vec<Table>,
}

impl Comparison {
    /// Measures of one kind must already be in one unit.
    pub(super) fn new(
        expression: &str,
        varied: Vec<String>,
        combinations: Vec<Vec<String>>,
        rulesets: Vec<RulesetAnswers>,
        store: Store,
    ) -> Result<Self, Box<Diagnostic>> {
        let expression = expression.trim().to_owned();
        let specimens = specimens::of(&rulesets, &store).map_err(Store::failure)?;
        let tables = Vec::new();
        let unset = Self { expression, varied, combinations, rulesets, store, specimens, tables };
        Ok(Self { tables: tables::of(&unset)?, ..unset })
    }

    pub fn has_samples(&self) -> bool {
        self.bases().any(|odds| odds.method != Method::Exact)
    }

    /// How each answer was found, and what it rests on.
    pub fn bases(&self) -> impl Iterator<Item = &Odds> + Clone {
        self.rulesets.iter().flat_map(|ruleset| ruleset.answers.iter().flatten()).map(Stored::basis)
    }
}

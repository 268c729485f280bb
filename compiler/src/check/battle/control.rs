//! Objectives that are scored, and that no rule ever takes.

use enfilade_grammar::{Diagnostic, uses_any};
use enfilade_stdlib::library::{OBJECTIVE, POINTS_HELD, RULES_OF_CONTROL};

use crate::check::Checker;

impl Checker<'_> {
    /// Every battle would go to the side that begins with the most points, and look like a verdict.
    pub(super) fn warn_of_idle_objectives(&mut self) {
        let mut listed = self.battle.forces.iter().map(|listed| listed.force);
        let Some(first) = listed.find(|force| force.kind.text == OBJECTIVE) else { return };
        let is_scored = self.rules.own_texts().any(|text| uses_any(text, &[POINTS_HELD]));
        let takes = |text: &str| uses_any(text, &RULES_OF_CONTROL) || text.contains("holder =");
        if self.rules.library_objective().is_some()
            && is_scored
            && !self.rules.own_texts().any(takes)
        {
            let warning = Diagnostic::warning("idle-objectives", "No rule ever takes an objective");
            let help = "Call `take_objectives` or `contest_objectives` in a phase of the turn.";
            self.report(warning.at(first.span).help(help));
        }
    }
}

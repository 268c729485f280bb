//! The reports of one scenario's battle, as the command gives them.

use enfilade_play::history::{Audience, History};
use enfilade_play::setup::BattleSetup;
use enfilade_report::battle::Report;
use enfilade_tasks::scenario::Scenario;
use enfilade_tasks::work::Diagnostics;

use crate::command::output::Output;
use crate::command::tips;

/// Tells of a battle, in the form that the command line asks for.
pub struct Reporter<'a> {
    pub scenario: &'a Scenario,
    /// Whether to give the dice, tables and modifiers behind each line.
    pub explains: bool,
    pub output: &'a Output,
}

impl Reporter<'_> {
    pub fn report<'b>(
        &'b self,
        history: &'b History,
        setup: &'b BattleSetup,
        audience: Audience,
    ) -> Report<'b> {
        Report {
            title: &self.scenario.title,
            setup,
            history,
            audience: history.audience(audience),
            explains: self.explains,
            assumptions: &self.scenario.assumptions,
            wording: tips::word,
        }
    }

    pub fn publish(
        &self,
        history: &History,
        setup: &BattleSetup,
        audience: Audience,
    ) -> Result<(), Diagnostics> {
        self.output.result(&self.report(history, setup, audience).write(self.output.form))
    }
}

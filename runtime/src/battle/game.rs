//! A scenario, compiled for play.

use std::sync::Arc;

use enfilade_compiler::Program;
use enfilade_compiler::flow::{Landmark, Optimisation, Purpose};
use enfilade_compiler::program::DeclaredDecision;
use enfilade_grammar::Diagnostic;

use super::{Outline, survey};
use crate::roll::Roller;
use crate::trace::Trace;
use crate::{Code, TracedError, limits};

/// A scenario that is ready to be played. All of its battles share it, on any thread.
pub struct Game {
    pub outline: Outline,
    pub(super) code: Code,
    pub(super) is_told: bool,
}

impl Game {
    /// For a battle with an account, and with words for its decisions. `None` if the rules have no
    /// `sequence turn`.
    pub fn told(program: &Arc<Program>) -> Option<Arc<Self>> {
        Self::new(program, Purpose::Explain, Optimisation::Full)
    }

    /// For playtests. The same dice and choices give the same battle as one that is told.
    pub fn silent(program: &Arc<Program>) -> Option<Arc<Self>> {
        Self::new(program, Purpose::Playtest, Optimisation::Full)
    }

    /// The reference that the optimiser is tested against.
    pub fn unoptimised(program: &Arc<Program>) -> Option<Arc<Self>> {
        Self::new(program, Purpose::Playtest, Optimisation::None)
    }

    fn new(program: &Arc<Program>, purpose: Purpose, level: Optimisation) -> Option<Arc<Self>> {
        let play = program.battle.play?;
        let looks =
            [play.scene, play.strengths, play.victory].into_iter().chain(play.supposed_scenes);
        let looks = looks.chain(program.battle.tallies.iter().copied());
        let looks = looks.map(|entry| (entry, Purpose::Roll));
        let entries: Vec<_> = [(play.battle, purpose)].into_iter().chain(looks).collect();
        Some(Arc::new(Self {
            outline: survey::outline(program),
            code: Code::with_entries(program, &entries, level),
            is_told: purpose == Purpose::Explain,
        }))
    }

    /// The rules, rows and lines that a silent battle could come to, outside its decisions.
    pub fn landmarks(&self) -> &[Landmark] {
        &self.code.landmarks
    }

    /// The same game for playtests, which is this one if it is silent.
    pub fn silenced(self: &Arc<Self>) -> Arc<Self> {
        let silent = self.is_told.then(|| Self::silent(self.program())).flatten();
        silent.unwrap_or_else(|| self.clone())
    }

    pub fn program(&self) -> &Arc<Program> {
        &self.code.program
    }

    /// Whether it is sure to be played just as `other` is, as it is if they differ in a setting that no battle reads.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.code.is_same_as(&other.code)
    }

    pub fn has_secrets(&self) -> bool {
        self.code.program.battle.secrets.is_some()
    }

    pub fn decisions(&self) -> &[DeclaredDecision] {
        &self.code.program.decisions
    }

    pub fn diagnostic(&self, error: &TracedError) -> Diagnostic {
        error.diagnostic(&self.code)
    }

    pub(super) fn roller(&self) -> Roller<'_> {
        let code = &self.code;
        let mut roller = Roller::new(code);
        roller.trace = self.is_told.then(Trace::of_workings);
        roller.step_limit = limits::steps_for_a_turn(code.program.battle.units);
        roller
    }
}

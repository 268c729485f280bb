//! Deploys a scenario, to find what is wrong with it.

use std::collections::BTreeMap;
use std::sync::Arc;

use enfilade_compiler::Program;
use enfilade_compiler::flow::{Optimisation, Purpose};
use enfilade_compiler::program::{NOT_PLACED, Note, Stage};
use enfilade_grammar::Diagnostic;
use enfilade_values::NONE;
use enfilade_values::dice::Generator;

use super::collector::Collector;
use crate::code::{Address, Task};
use crate::machine::Stop;
use crate::roll::Roller;
use crate::{Code, TracedError, limits};

pub fn inspect(program: &Arc<Program>) -> Vec<Diagnostic> {
    let Some(entry) = program.battle.inspect else { return Vec::new() };
    // It runs once, so for a battle of the usual size, optimising would take longer than it saves.
    let is_large = program.battle.units > limits::UNITS_FOR_STEPS;
    let level = if is_large { Optimisation::Light } else { Optimisation::None };
    let code = Code::with_entries(program, &[(entry, Purpose::Explain)], level);
    let mut roller = Roller::new(&code);
    roller.step_limit = limits::steps_for_a_turn(program.battle.units);
    let mut inspection = Inspection::default();
    inspection.collector.renew_limits(&mut roller);
    let fault = loop {
        match inspection.run(&mut roller) {
            Ok(()) => break None,
            Err(error) if inspection.can_wait(&mut roller, &error) => {}
            Err(error) => break Some(error.at(&roller.machine).diagnostic(&code)),
        }
    };
    inspection.objections.into_iter().flatten().chain(fault).collect()
}

/// A reinforcement's `require` is put to it more than once. It is met if it ever holds. Otherwise
/// the last answer stands, which is no objection if it hung on the place of a unit that has none.
#[derive(Default)]
struct Inspection {
    /// `None` is an objection that was withdrawn, or a `require` that gave no answer.
    objections: Vec<Option<Diagnostic>>,
    /// For each `require` that has yet to hold, by its address, its place among the objections.
    in_doubt: BTreeMap<Address, usize>,
    latest: Option<Requirement>,
    is_rehearsal: bool,
    collector: Collector,
}

/// One `require` being put to one unit.
struct Requirement {
    address: Address,
    /// The calls that were under way as it began.
    calls: Vec<Address>,
    /// Its place among the objections, or `None` if it has already been met.
    objection: Option<usize>,
}

impl Inspection {
    fn run(&mut self, roller: &mut Roller) -> Result<(), TracedError> {
        while let Stop::At(site) = self.collector.next_stop(roller)? {
            let code = roller.context.code;
            let address = roller.machine.next;
            match site.task {
                Task::Note(Note::Stage(Stage::Rehearsal), _) if self.in_doubt.is_empty() => break,
                Task::Note(Note::Stage(Stage::Rehearsal), _) => self.is_rehearsal = true,
                Task::Note(Note::Stage(Stage::Requirement), _) => {
                    self.begin_requirement(address, roller.machine.calls.clone());
                }
                Task::Note(Note::Objection(severity, kind, rule), _) => {
                    let message = roller.context.heap.text(roller.machine.get(site.operands[0]));
                    let objection = Diagnostic { severity, ..Diagnostic::error(kind, message) }
                        .at(code.origins[code.origin_of[address as usize]].span);
                    match rule {
                        Some(at) => self.doubt(Some(objection.label(at, "the rules require this"))),
                        None => self.objections.push(Some(objection)),
                    }
                }
                _ => {}
            }
            roller.settle(site, &mut Generator::new(0, 0))?;
        }
        Ok(())
    }

    /// It is taken to hold unless [`Inspection::doubt`] follows.
    fn begin_requirement(&mut self, address: Address, calls: Vec<Address>) {
        let objection = if self.is_rehearsal {
            self.in_doubt.remove(&address).inspect(|&place| self.objections[place] = None)
        } else {
            self.objections.push(None);
            Some(self.objections.len() - 1)
        };
        self.latest = Some(Requirement { address, calls, objection });
    }

    fn doubt(&mut self, objection: Option<Diagnostic>) {
        if let Some(Requirement { address, objection: Some(place), .. }) = self.latest {
            self.in_doubt.insert(address, place);
            self.objections[place] = objection;
        }
    }

    /// Whether `error` only means that a `require` cannot be answered yet. If so, the machine is
    /// made ready to go on with the next. A rehearsal is make-believe, so none of its faults count.
    fn can_wait(&mut self, roller: &mut Roller, error: &TracedError) -> bool {
        let Some(Requirement { calls, .. }) = &self.latest else { return false };
        let under_way = &roller.machine.calls;
        let is_within = under_way.len() > calls.len() && under_way.starts_with(calls);
        if !is_within || !(error.cause.code == NOT_PLACED || self.is_rehearsal) {
            return false;
        }
        roller.machine.unwind(roller.context.code, calls.len(), NONE);
        self.doubt(None);
        true
    }
}

//! The account of a battle: its turns, its phases, and what the rules log.

use enfilade_compiler::Program;
use enfilade_compiler::program::{FunctionId, Note, Role, SecretSlots, Stage};
use enfilade_stdlib::secrecy;
use enfilade_values::{Fallible, Heap, RuntimeError, Type, UnitPart, Word, in_words};

use super::bulk;
use crate::limits;
use crate::machine::Machine;
use crate::roll::Roller;
use crate::trace::Trace;

/// One line or heading of the account of a battle.
#[derive(Clone, Debug)]
pub enum Entry {
    Turn(usize),
    Phase {
        /// With what its groups repeat for.
        title: String,
        /// Whether it is played because of a secret.
        is_secret: bool,
    },
    /// The end of the latest secret phase that has not ended.
    SecretPhaseEnds,
    Log {
        text: String,
        /// The sides whose secrets the line depends on, which alone may be shown it.
        secret_of: Vec<usize>,
        /// What led to it since the last, if any dice were rolled.
        workings: Trace,
        workings_secret_of: Vec<usize>,
    },
}

/// The entries that have yet to be taken, and the rules that are under way.
#[derive(Clone, Default)]
pub struct Account {
    pub entries: Vec<Entry>,
    /// Bytes told so far, roughly.
    size: usize,
    phase_bytes: usize,
    calls: Vec<Call>,
}

/// A rule or phase that is under way.
#[derive(Clone)]
struct Call {
    function: FunctionId,
    /// The units among its inputs.
    units: Vec<Word>,
    /// The side of the first of those that has one, and whether that unit is called the `target`.
    side: Option<(usize, bool)>,
    is_a_secret_phase: bool,
}

impl Account {
    pub fn note(
        &mut self,
        roller: &mut Roller,
        note: &Note,
        types: &[Type],
        words: &[Word],
    ) -> Fallible<()> {
        roller.steps -= 20;
        let program = &*roller.context.code.program;
        let is_a_phase =
            matches!(note, Note::Enter(id) if program.functions[*id].role == Role::Phase);
        let keepers = (is_a_phase || *note == Note::Log).then(|| {
            let labels: [fn(&SecretSlots) -> _; 2] = [|it| [it.occasion], |it| [it.workings]];
            labels.map(|label| keepers(program, &roller.machine, &roller.context.heap, label))
        });
        let [secret_of, mut workings_secret_of] = keepers.unwrap_or_default();
        // Workings go through every unit that a rule considered, whether or not it made a difference.
        if let Some(hidden) = program.battle.hidden.filter(|_| *note == Note::Log) {
            let heap = &roller.context.heap;
            let units = heap.get(roller.machine.slots[hidden]).iter();
            workings_secret_of.extend(units.map(|&unit| keeper(UnitPart::Side.of(heap, unit))));
            workings_secret_of.sort_unstable();
            workings_secret_of.dedup();
        }
        let Roller { trace: Some(trace), context, .. } = roller else { return Ok(()) };
        match note {
            Note::Log => {
                let text = context.heap.text(words[0]);
                let workings = trace.take_workings(context);
                return self.add(Entry::Log { text, secret_of, workings, workings_secret_of });
            }
            Note::Stage(Stage::TurnBegins) => return self.add(Entry::Turn(words[0] as usize)),
            Note::Leave => {
                let ended = self.calls.pop();
                if ended.is_some_and(|call| call.is_a_secret_phase) {
                    self.add(Entry::SecretPhaseEnds)?;
                }
            }
            Note::Enter(id) => {
                let units = types.iter().zip(words).filter(|(ty, _)| matches!(ty, Type::Unit(_)));
                let is_secret = !secret_of.is_empty();
                let function = &program.functions[*id];
                let mut inputs = types.iter().zip(words).zip(&function.parameters);
                let side = inputs.find_map(|((ty, &word), (name, _))| {
                    let side = match ty {
                        Type::Unit(_) => UnitPart::Side.of(&context.heap, word),
                        Type::Enum(id) if program.types.enums[*id].name == "Side" => word,
                        _ => return None,
                    };
                    Some((usize::try_from(side).ok()?, name == "target"))
                });
                self.calls.push(Call {
                    side,
                    function: *id,
                    units: units.map(|(_, &unit)| unit).collect(),
                    is_a_secret_phase: is_secret,
                });
                if is_a_phase {
                    let repeats = types.iter().zip(words).take(function.usual.len());
                    let repeats = repeats.map(|(ty, &word)| {
                        program
                            .types
                            .title(&mut context.heap, ty, word)
                            .map(|title| in_words(&title))
                    });
                    let title = function.title.as_deref().unwrap_or_default();
                    let title = heading(title, repeats.collect::<Fallible<_>>()?);
                    self.add(Entry::Phase { title, is_secret })?;
                    trace.take_workings(context);
                }
            }
            _ => {}
        }
        trace.note(context, note, types, words);
        Ok(())
    }

    fn add(&mut self, entry: Entry) -> Fallible<()> {
        self.size += bulk::LINE;
        match &entry {
            // Some forms give the phase again with each line.
            Entry::Log { text, workings, .. } => {
                let workings: usize = workings.steps.iter().map(bulk::of_step).sum();
                self.size += self.phase_bytes + bulk::of_text(text) + workings;
            }
            Entry::Phase { title, .. } => {
                self.phase_bytes = bulk::of_text(title);
                self.size += self.phase_bytes;
            }
            Entry::Turn(_) | Entry::SecretPhaseEnds => {}
        }
        if self.size > limits::ACCOUNT_BYTES {
            return Err(RuntimeError::too_large(
                "The account of this battle",
                limits::ACCOUNT_BYTES >> 20,
                "MB",
            ));
        }
        self.entries.push(entry);
        Ok(())
    }

    /// Whose dice are being rolled, among so many `sides`. Those against a target are its enemy's.
    pub fn roller(&self, sides: usize) -> Option<usize> {
        match self.calls.iter().rev().find_map(|call| call.side)? {
            (side, false) => Some(side).filter(|&side| side < sides),
            (target, true) => (sides == 2).then_some(1 - target.min(1)),
        }
    }

    /// What dice are being rolled for: the innermost rule, and the last units that were handed on.
    pub fn reason(&self, program: &Program, heap: &Heap) -> String {
        let Some(function) = self.calls.last().map(|call| &program.functions[call.function]) else {
            return String::new();
        };
        let units = self
            .calls
            .iter()
            .rfind(|call| !call.units.is_empty())
            .map_or(&[][..], |call| &call.units);
        let names = units.iter().map(|&unit| heap.text(UnitPart::Name.of(heap, unit)));
        heading(
            &function.title.clone().unwrap_or_else(|| in_words(&function.name)),
            names.collect(),
        )
    }
}

/// The sides that still keep a secret of the labels in some globals. The secret of a unit that has no
/// side is `usize::MAX`.
pub fn keepers<const N: usize>(
    program: &Program,
    machine: &Machine,
    heap: &Heap,
    globals: fn(&SecretSlots) -> [usize; N],
) -> Vec<usize> {
    let Some(slots) = &program.battle.secrets else { return Vec::new() };
    let words = &machine.slots;
    let each =
        globals(slots).map(|label| secrecy::keepers(heap, words[slots.events], words[label]));
    each.concat().into_iter().map(keeper).collect()
}

fn keeper(side: Word) -> usize {
    usize::try_from(side).unwrap_or(usize::MAX)
}

fn heading(title: &str, subjects: Vec<String>) -> String {
    if subjects.is_empty() { title.to_owned() } else { format!("{title}: {}", subjects.join(", ")) }
}

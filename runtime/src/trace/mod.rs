//! The record of one roll, for an umpire to read out.

mod workings;

use enfilade_compiler::program::{DiceOp, FunctionId, LineEffect, Note, Role, Stage, Statistic};
use enfilade_stdlib::PoolOp;
use enfilade_values::dice::{Die, DieStyle};
use enfilade_values::{Type, Value, Word};

use crate::context::Context;
use crate::dice::Throw;
use crate::limits;

/// The steps of a run that an umpire would read out.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub steps: Vec<Step>,
    /// Steps past [`limits::TRACE_LINES`].
    pub left_out: usize,
    /// The step of each call under way, if it was kept.
    open: Vec<Option<usize>>,
    /// Whether the values of a call are read only once it is known to be kept.
    reads_late: bool,
}

/// One line of a trace.
#[derive(Clone, Debug)]
pub struct Step {
    /// How many calls it is inside.
    pub depth: usize,
    pub event: Event,
}

/// What happened at one step of a trace.
#[derive(Clone, Debug)]
pub enum Event {
    Call(Call),
    Dice {
        cause: Cause,
        die: String,
        faces: Vec<Value>,
    },
    /// Something read from a pool. `given` is its range or number, and `left` any pool that it
    /// made.
    Read {
        op: PoolOp,
        given: Option<Value>,
        result: Value,
        left: Option<Vec<Value>>,
    },
    Modifier {
        title: String,
        effect: LineEffect,
        value: Value,
    },
    Odds(Statistic, Value),
    Log(String),
    /// The labels of the options that a decision took: by its script, or for want of one.
    Choice {
        taken: Vec<String>,
        has_script: bool,
    },
}

/// One use of a rule, a table, some modifiers or a phase.
#[derive(Clone, Debug)]
pub struct Call {
    pub role: Role,
    pub name: String,
    pub title: Option<String>,
    /// A rule leaves out those that are at their defaults.
    pub inputs: Vec<(String, Value)>,
    /// The keys of the row that a table chose.
    pub row: Option<String>,
    /// `None` if a fault came first.
    pub result: Option<Value>,
    unread: Unread,
}

/// The parts of a call that are still words in the heap.
#[derive(Clone, Debug)]
struct Unread {
    function: FunctionId,
    inputs: Vec<Word>,
    result: Option<Word>,
}

impl Call {
    fn read_inputs(&mut self, context: &mut Context) {
        let function = &context.code.program.functions[self.unread.function];
        self.name.clone_from(&function.name);
        self.title.clone_from(&function.title);
        let given = function
            .parameters
            .iter()
            .zip(&function.usual)
            .zip(std::mem::take(&mut self.unread.inputs));
        let told = given
            .filter(|&((_, &usual), word)| usual != Some(word) || function.role == Role::Table);
        self.inputs = told
            .map(|(((name, input), _), word)| (name.clone(), value(context, &input.ty, word)))
            .collect();
    }

    fn read_result(&mut self, context: &mut Context) {
        let ty = &context.code.program.functions[self.unread.function].result;
        self.result = self.unread.result.take().map(|word| value(context, ty, word));
    }
}

/// Why some dice were rolled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Roll,
    Reroll,
    Explosion,
    Draw,
}

fn value(context: &mut Context, ty: &Type, word: Word) -> Value {
    let read = context.code.program.types.read(&mut context.heap, ty, word);
    // Counted apart from the steps, since telling a roll must not change how far it gets.
    context.work_of_telling += context.heap.take_work();
    read.unwrap_or_else(|_| Value::Text("...".into()))
}

impl Trace {
    fn record(
        &mut self,
        context: &mut Context,
        event: impl FnOnce(&mut Context) -> Event,
    ) -> Option<usize> {
        if self.steps.len() >= limits::TRACE_LINES || context.work_of_telling > limits::TRACE_STEPS
        {
            self.left_out += 1;
            return None;
        }
        self.steps.push(Step { depth: self.open.len(), event: event(context) });
        Some(self.steps.len() - 1)
    }

    pub(crate) fn chose(&mut self, context: &mut Context, taken: Vec<String>, has_script: bool) {
        self.record(context, |_| Event::Choice { taken, has_script });
    }

    fn current_call(&mut self) -> Option<&mut Call> {
        let step = self.open.last().copied().flatten()?;
        if let Event::Call(call) = &mut self.steps[step].event { Some(call) } else { None }
    }

    pub(crate) fn note(
        &mut self,
        context: &mut Context,
        note: &Note,
        types: &[Type],
        words: &[Word],
    ) {
        let program = &*context.code.program;
        let only = |context: &mut Context| value(context, &types[0], words[0]);
        match note {
            Note::Enter(function) => {
                let reads_late = self.reads_late;
                let step = self.record(context, |context| {
                    let mut call = Call {
                        role: program.functions[*function].role,
                        name: String::new(),
                        title: None,
                        inputs: Vec::new(),
                        row: None,
                        result: None,
                        unread: Unread {
                            function: *function,
                            inputs: words.to_vec(),
                            result: None,
                        },
                    };
                    if !reads_late {
                        call.read_inputs(context);
                    }
                    Event::Call(call)
                });
                self.open.push(step);
            }
            Note::Leave => {
                let reads_now = !self.reads_late && context.work_of_telling <= limits::TRACE_STEPS;
                if let Some(call) = self.current_call() {
                    call.unread.result = Some(words[0]);
                    if reads_now {
                        call.read_result(context);
                    }
                }
                self.open.pop();
            }
            Note::Row(keys, _) => {
                self.current_call().into_iter().for_each(|call| call.row = Some(keys.join(" | ")))
            }
            Note::Stage(Stage::TurnBegins) => {
                self.record(context, |_| Event::Log(format!("Turn {}", words[0])));
            }
            Note::Secrecy(_) | Note::Objection(..) | Note::Stage(_) => {}
            Note::Line(_, LineEffect::AlwaysAdds) if words[0] == 0 => {}
            Note::Line(title, effect) => {
                self.record(context, |context| Event::Modifier {
                    title: title.clone(),
                    effect: *effect,
                    value: only(context),
                });
            }
            Note::Log => {
                self.record(context, |context| Event::Log(only(context).to_string()));
            }
        }
    }

    pub(crate) fn rolled(
        &mut self,
        context: &mut Context,
        op: DiceOp,
        throw: Throw,
        faces: &[Word],
    ) {
        self.record(context, |context| {
            let cause = match op {
                _ if Die::load(&context.heap, throw.die).style == DieStyle::Bag => Cause::Draw,
                DiceOp::Reroll => Cause::Reroll,
                DiceOp::Explode => Cause::Explosion,
                _ => Cause::Roll,
            };
            let die = Die::name(throw.types, &mut context.heap, throw.face, throw.die);
            Event::Dice {
                cause,
                die,
                faces: faces.iter().map(|&face| value(context, throw.face, face)).collect(),
            }
        });
    }

    pub(crate) fn read(
        &mut self,
        context: &mut Context,
        op: PoolOp,
        face: &Type,
        operands: &[Word],
        result: Word,
    ) {
        use PoolOp::*;
        self.record(context, |context| {
            let given = match op {
                Count | Keep | Drop => Some(value(context, &face.clone().range(), operands[1])),
                Highest | Lowest | DropHighest | DropLowest => {
                    Some(Value::Number(operands[1].into()))
                }
                _ => None,
            };
            let ty = match op {
                Sum => face.clone(),
                Size | Count | LargestSet | LongestRun => Type::Int,
                Sorted => face.clone().list(),
                PairOff => Type::Int.list(),
                _ => {
                    let faces = enfilade_values::dice::Pool::load(&context.heap, result).faces;
                    let left = faces.into_iter().map(|word| value(context, face, word)).collect();
                    return Event::Read { op, given, result: Value::Nothing, left: Some(left) };
                }
            };
            Event::Read { op, given, result: value(context, &ty, result), left: None }
        });
    }

    pub(crate) fn odds(
        &mut self,
        context: &mut Context,
        statistic: Statistic,
        ty: &Type,
        result: Word,
    ) {
        let ty = if ty.is_fraction() { ty } else { &Type::Number };
        self.record(context, |context| Event::Odds(statistic, value(context, ty, result)));
    }

    /// Every face rolled, in order, as `--dice` takes them. `None` if some were left out.
    pub fn faces(&self) -> Option<Vec<String>> {
        let rolls = self.steps.iter().filter_map(|step| {
            if let Event::Dice { faces, .. } = &step.event { Some(faces) } else { None }
        });
        (self.left_out == 0).then(|| rolls.flatten().map(Value::to_string).collect())
    }
}

//! The record of one roll, for an umpire to read out.

use enfilade_compiler::program::{DiceOp, LineEffect, Note, Role, Stage, Statistic};
use enfilade_stdlib::dice::{Die, DieStyle, PoolOp};
use enfilade_stdlib::{Type, Value, Word};

use crate::context::Context;
use crate::dice::Throw;
use crate::limits;

#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub steps: Vec<Step>,
    /// Steps past [`limits::TRACE_LINES`].
    pub left_out: usize,
    /// The step of each call under way, if it was kept.
    open: Vec<Option<usize>>,
}

#[derive(Clone, Debug)]
pub struct Step {
    /// How many calls it is inside.
    pub depth: usize,
    pub event: Event,
}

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
}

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
}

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
        let program = context.code.program;
        let only = |context: &mut Context| value(context, &types[0], words[0]);
        match note {
            Note::Enter(function) => {
                let step = self.record(context, |context| {
                    let function = &program.functions[*function];
                    let values =
                        types.iter().zip(words).map(|(ty, &word)| value(context, ty, word));
                    let inputs =
                        function.parameters.iter().map(|(name, _)| name.clone()).zip(values);
                    let is_usual =
                        function.usual.iter().zip(words).map(|(usual, word)| *usual == Some(*word));
                    let is_told =
                        is_usual.map(|is_usual| !is_usual || function.role == Role::Table);
                    let inputs = inputs
                        .zip(is_told)
                        .filter_map(|(input, is_told)| is_told.then_some(input))
                        .collect();
                    let (name, title) = (function.name.clone(), function.title.clone());
                    Event::Call(Call {
                        role: function.role,
                        name,
                        title,
                        inputs,
                        row: None,
                        result: None,
                    })
                });
                self.open.push(step);
            }
            Note::Leave => {
                let call =
                    self.current_call().filter(|_| context.work_of_telling <= limits::TRACE_STEPS);
                call.into_iter().for_each(|call| call.result = Some(only(context)));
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
                    let faces = enfilade_stdlib::dice::Pool::load(&context.heap, result).faces;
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

    /// Takes the steps so far, and gives those that bear on the dice among them.
    pub(crate) fn take_workings(&mut self, context: &mut Context) -> Trace {
        let is_roll = |step: &Step| matches!(step.event, Event::Dice { .. });
        let is_modifier = |step: &Step| matches!(step.event, Event::Modifier { .. });
        let (steps, mut kept) = (std::mem::take(&mut self.steps), Vec::new());
        let open: Vec<usize> = self.open.iter_mut().filter_map(Option::take).collect();
        (self.left_out, context.work_of_telling) = (0, 0);
        let Some(first_roll) = steps.iter().position(is_roll) else { return Trace::default() };
        // The depth that each call being kept was at.
        let mut outer: Vec<usize> = Vec::new();
        let mut at = open.iter().copied().rfind(|&call| call < first_roll).unwrap_or(0);
        while let Some(step) = steps.get(at) {
            outer.retain(|&depth| depth < step.depth);
            let mut inside = steps[at + 1..].iter().take_while(|inner| inner.depth > step.depth);
            at += 1;
            match &step.event {
                _ if open.contains(&(at - 1)) => continue,
                Event::Call(call)
                    if matches!(call.role, Role::Rule | Role::Phase)
                        && !inside.clone().any(|inner| is_roll(inner) || is_modifier(inner)) =>
                {
                    at += inside.by_ref().count();
                    continue;
                }
                _ => kept.push(Step { depth: outer.len(), event: step.event.clone() }),
            }
            outer.push(step.depth);
        }
        Trace { steps: kept, ..Trace::default() }
    }

    /// Every face rolled, in order, as `--dice` takes them. `None` if some were left out.
    pub fn faces(&self) -> Option<Vec<String>> {
        let rolls = self.steps.iter().filter_map(|step| {
            if let Event::Dice { faces, .. } = &step.event { Some(faces) } else { None }
        });
        (self.left_out == 0).then(|| rolls.flatten().map(Value::to_string).collect())
    }
}

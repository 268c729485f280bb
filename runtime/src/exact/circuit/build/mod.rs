//! Runs an outline on dice that have not been rolled, to find its result as a formula in them.
//!
//! Whatever is known is worked out as it is met. Where a condition is not known, both branches are followed, and
//! `paths` joins them again.

mod calls;
mod cards;
mod dice;
mod gather;
mod list_ops;
mod lists;
mod loops;
mod ops;
mod paths;
mod pools;
mod unordered;
mod value;

use std::collections::BTreeMap;

use enfilade_compiler::flow::regions::{Exit, Step};
use enfilade_compiler::program::{FunctionId, Variable};
use enfilade_grammar::with_stack_room;
use enfilade_values::{Heap, MemoryGate, Types, Word};
use rustc_hash::FxHashMap;

use super::sources::{Circuit, Source, SourceId};
use super::terms::{Leaf, Term, Terms};
use super::work::{Host, Work};
use super::{Approach, Found, GiveUp};
use crate::limits;
use cards::Drawn;
use paths::{Condition, Leaving};
use unordered::Tallies;
use value::Value;

type Variables = BTreeMap<Variable, Value>;

struct Builder<'b, 'a, 'c> {
    host: &'b mut Host<'a, 'c>,
    circuit: Circuit<'c>,
    approach: &'b mut Approach,
    variables: Variables,
    /// What must hold for the innermost branch or call to have been entered.
    conditions: Vec<Condition>,
    /// Whether that has not been left early.
    is_reached: Term,
    /// The ways out that have been taken, and have not come to their ends.
    leavings: Vec<Leaving>,
    tallies: Tallies,
    /// The work that rolls nothing, by its guard and its inputs, with the leaves that it gives.
    done: FxHashMap<Term, Vec<(SourceId, Vec<Term>)>>,
    /// For each deck, what has been drawn from it.
    drawn: Vec<Drawn>,
}

/// The circuit of a region, and the formulas of its globals and its result.
pub fn build<'c>(
    host: &mut Host<'_, 'c>,
    id: FunctionId,
    inputs: &[Word],
    approach: &mut Approach,
) -> Found<(Circuit<'c>, Vec<Term>)> {
    let regions = &host.context.code.regions;
    let (outline, region) = (&regions.outlines[&id], &regions.regions[&id]);
    let globals = host.routine_of(id)?.1.globals.iter().map(|&it| Variable::Global(it as usize));
    let names = outline.parameters.iter().map(|&it| Variable::Local(it)).chain(globals.clone());
    let mut builder = Builder {
        host,
        circuit: Circuit::default(),
        approach,
        variables: names.zip(inputs.iter().map(|&word| Value::known(word))).collect(),
        conditions: Vec::new(),
        is_reached: Term::ONE,
        leavings: Vec::new(),
        tallies: Tallies::default(),
        done: FxHashMap::default(),
        drawn: Vec::new(),
    };
    let result = builder.until(Exit::Return, |builder| builder.step(&outline.body))?;
    if builder.has_left() {
        return Err(GiveUp::Fault);
    }
    let mut outputs = Vec::new();
    for (global, &before) in globals.zip(&inputs[outline.parameters.len()..]) {
        let value = if region.keeps_globals { builder.get(global) } else { Value::known(before) };
        outputs.push(builder.word_of(&value)?);
    }
    outputs.push(builder.word_of(&result)?);
    builder.check_tallies(&outputs)?;
    Ok((builder.circuit, outputs))
}

impl<'c> Builder<'_, '_, 'c> {
    fn terms(&mut self) -> &mut Terms {
        &mut self.circuit.terms
    }

    fn heap(&mut self) -> &mut Heap {
        &mut self.host.context.heap
    }

    fn types(&self) -> &'c Types {
        &self.host.context.code.program.types
    }

    fn bounds(&self, term: Term) -> (Word, Word) {
        self.circuit.terms.bounds(term)
    }

    /// Pays for so many `steps`, and for the formulas that have been made.
    fn spend(&mut self, steps: usize) -> Found<()> {
        let (work, size) = (self.terms().take_work(), self.circuit.terms.size());
        MemoryGate::hold(size);
        if size > limits::CIRCUIT_WORDS {
            return Err(GiveUp::TooLarge);
        }
        self.host.spend(steps.saturating_add(work))
    }

    /// A global that the region's bytecode does not read is only read here for nothing.
    fn get(&self, variable: Variable) -> Value {
        self.variables.get(&variable).cloned().unwrap_or_else(|| match variable {
            Variable::Global(global) => Value::known(self.host.context.code.slots[global]),
            Variable::Local(_) => Value::NOTHING,
        })
    }

    /// Its value means nothing if the code [has left](Self::has_left).
    fn step(&mut self, step: &'c Step) -> Found<Value> {
        self.spend(40)?;
        match step {
            Step::Const(word) => Ok(Value::known(*word)),
            Step::Get(variable) => Ok(self.get(*variable)),
            _ => match with_stack_room(|| self.compound(step)) {
                Err(GiveUp::Fault) => self.fail(),
                done => done,
            },
        }
    }

    fn compound(&mut self, step: &'c Step) -> Found<Value> {
        let operands: &[Step] = match step {
            Step::Set(_, value) | Step::Leave(_, value) | Step::Draw { bag: value, .. } => {
                std::slice::from_ref(value)
            }
            Step::Op { operands, .. } | Step::Dice { operands, .. } | Step::Block(operands) => {
                operands
            }
            Step::Call { arguments, .. } => arguments,
            _ => &[],
        };
        let mut values = Vec::with_capacity(operands.len());
        for operand in operands {
            values.push(self.step(operand)?);
            if self.has_left() {
                return Ok(Value::NOTHING);
            }
        }
        match step {
            Step::Set(variable, _) => self.variables.extend(values.pop().map(|it| (*variable, it))),
            Step::Op { op, result, .. } => return self.op(op, values, result),
            Step::Dice { op, face, span, .. } => {
                return self.dice(*op, face, &values, operands, *span);
            }
            Step::Draw { face, span, .. } => return self.draw(&values[0], face, *span),
            Step::Call { function, span, .. } => return self.call(*function, values, *span),
            Step::Block(_) => return Ok(values.pop().unwrap_or(Value::NOTHING)),
            Step::If(branches) => return self.branches(branches),
            Step::Each(each) => self.each(each)?,
            Step::Loop(parts) => self.open_loop(parts)?,
            Step::Piece(piece, step) => return self.piece(piece, step),
            Step::Leave(exit, _) => self.leave(*exit, Term::ONE, values.swap_remove(0)),
            Step::Fail => return Err(GiveUp::Fault),
            Step::Assumed(mark) => self.host.context.coverage.note_assumption(*mark as u32),
            Step::Const(_) | Step::Get(_) | Step::Opaque => return Err(GiveUp::CannotFollow),
        }
        Ok(Value::NOTHING)
    }

    /// Nothing comes after a fault, which is real only if the dice can lead here.
    fn fail(&mut self) -> Found<Value> {
        self.fail_if(Term::ONE)?;
        self.is_reached = Term::ZERO;
        Ok(Value::NOTHING)
    }

    fn fail_if(&mut self, is_wrong: Term) -> Found<()> {
        if is_wrong == Term::ZERO {
            return Ok(());
        }
        let guard = self.guard();
        let guard = self.terms().multiply(guard, is_wrong);
        if guard == Term::ONE {
            return Err(GiveUp::Fault);
        }
        self.work(Work::Fault, guard, &[], Vec::new(), true);
        Ok(())
    }

    /// The words that `work` will give.
    fn work(
        &mut self,
        work: Work<'c>,
        guard: Term,
        inputs: &[Term],
        bounds: Vec<(Word, Word)>,
        is_an_effect: bool,
    ) -> Vec<Term> {
        let inputs = self.terms().guarded(&[&[guard], inputs].concat());
        let is_an_effect = is_an_effect && guard != Term::ZERO;
        let is_same = |(source, _): &&(SourceId, _)| matches!(&self.circuit.sources[*source], Source::Work { work: own, bounds: ends, .. } if *own == work && *ends == bounds);
        if let Some((source, leaves)) = self.done.get(&inputs).into_iter().flatten().find(is_same) {
            self.circuit.effects.extend(is_an_effect.then_some(*source));
            return leaves.clone();
        }
        let (id, rolls) = (self.circuit.sources.len(), self.host.rolls(&work));
        let source = Source::Work { work, inputs, bounds: bounds.clone() };
        let leaves = self.leaves(source, is_an_effect, bounds, None);
        if !rolls {
            self.done.entry(inputs).or_default().push((id, leaves.clone()));
        }
        leaves
    }

    /// Adds a source, and gives a leaf for each of the `bounds`. `pile` is the most dice or cards that it holds.
    fn leaves(
        &mut self,
        source: Source<'c>,
        is_an_effect: bool,
        bounds: Vec<(Word, Word)>,
        pile: Option<Word>,
    ) -> Vec<Term> {
        let source = self.circuit.add(source, is_an_effect) as u32;
        let pile = pile.map(|most| (source, most));
        let leaf = |(part, (low, high))| self.terms().leaf(Leaf { source, part, low, high, pile });
        (0..).zip(bounds).map(leaf).collect()
    }
}

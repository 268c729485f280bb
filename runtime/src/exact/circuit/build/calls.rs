//! Calls and pieces: each is looked into, or else is left to its bytecode.

use std::rc::Rc;

use enfilade_compiler::flow::regions::{Exit, Outline, Piece, Step};
use enfilade_compiler::program::{FunctionId, Variable};
use enfilade_grammar::Span;
use enfilade_values::{Type, Word};

use super::Builder;
use super::value::{ANY_WORD, Value, known_words};
use crate::exact::circuit::terms::Term;
use crate::exact::circuit::work::{Call, Work};
use crate::exact::circuit::{Found, GiveUp};

/// How deep in calls, branches and loops a rule that calls itself is still looked into.
const DEEPEST: usize = 500;

/// The variables that the bytecode of a piece takes and gives.
pub struct Ports {
    pub call: Call,
    pub inputs: Vec<Variable>,
    /// For each input, whether it is an Int, a Bool or a plain case.
    pub are_numbers: Vec<bool>,
    /// They come after its value and its exit, as do their `bounds` after those of the two.
    pub outputs: Vec<Variable>,
    pub bounds: Vec<(Word, Word)>,
}

impl<'c> Builder<'_, '_, 'c> {
    pub(super) fn call(
        &mut self,
        function: FunctionId,
        arguments: Vec<Value>,
        span: Span,
    ) -> Found<Value> {
        let code = self.host.context.code;
        if let Some(outline) = code.regions.outlines.get(&function)
            && (!outline.is_recursive
                || (self.conditions.len() < DEEPEST && self.guard() == Term::ONE))
            && (outline.is_open || arguments.iter().any(Value::is_held))
            && let Some(value) = self.attempt(|it| it.look_into(outline, arguments.clone()))?
        {
            return Ok(value);
        }
        let result = &code.program.functions[function].result;
        let (routine, globals) = self.globals_of(function)?;
        let parts = match result {
            // It might not have been dealt.
            Type::Pool(_) => return Err(GiveUp::CannotFollow),
            Type::Tuple(parts) => &parts[..],
            whole => std::slice::from_ref(whole),
        };
        let gives_parts = matches!(result, Type::Tuple(_));
        let mut bounds = Vec::from_iter(parts.iter().map(|ty| self.bounds_of(ty)));
        bounds.extend(globals.iter().map(|&global| self.bounds_of_global(global)));
        let inputs =
            Vec::from_iter(arguments.into_iter().chain(globals.iter().map(|&it| self.get(it))));
        let words = self.run(Call { routine, gives_parts }, &inputs, bounds, Some(span))?;
        let (result, changed) = words.split_at(parts.len());
        self.variables.extend(globals.into_iter().zip(changed.iter().map(|&it| Value::Word(it))));
        match gives_parts {
            true => self.tuple(result.iter().map(|&part| Value::Word(part)).collect()),
            false => Ok(Value::Word(result[0])),
        }
    }

    fn look_into(&mut self, outline: &'c Outline, arguments: Vec<Value>) -> Found<Value> {
        let first_global = Variable::Global(0);
        let mut inner = self.variables.split_off(&first_global);
        inner.extend(outline.parameters.iter().map(|&it| Variable::Local(it)).zip(arguments));
        let mut outer = std::mem::replace(&mut self.variables, inner);
        let value = self.until(Exit::Return, |builder| builder.step(&outline.body));
        outer.append(&mut self.variables.split_off(&first_global));
        self.variables = outer;
        value
    }

    /// The routine of a function, and its globals, each of which is then among the variables.
    fn globals_of(&mut self, function: FunctionId) -> Found<(usize, Vec<Variable>)> {
        let (id, routine) = self.host.routine_of(function)?;
        Ok((id, routine.globals.iter().map(|&it| Variable::Global(it as usize)).collect()))
    }

    fn bounds_of_global(&self, global: Variable) -> (Word, Word) {
        let Variable::Global(global) = global else { return ANY_WORD };
        let ty = self.host.context.code.program.global_types.get(global);
        ty.map_or(ANY_WORD, |ty| self.bounds_of(ty))
    }

    /// The words that some bytecode gives. `span` is as for [`Self::roll`].
    fn run(
        &mut self,
        call: Call,
        inputs: &[Value],
        bounds: Vec<(Word, Word)>,
        span: Option<Span>,
    ) -> Found<Vec<Term>> {
        let guard = self.guard();
        if let Some(words) = known_words(inputs) {
            let chances = self.host.run(&Work::Call(call), &words)?;
            if guard == Term::ONE || !chances.is_cut() {
                return Ok(self.roll(chances, span));
            }
        }
        let inputs = self.words_of(inputs)?;
        let work = Work::Call(call);
        let guard = self.guard_for(&work);
        let mut words = self.work(work, guard, &inputs, bounds, true);
        let routine = &self.host.context.code.routines[call.routine];
        if !routine.changes_globals {
            let globals = routine.globals.len();
            words.splice(words.len() - globals.., inputs[inputs.len() - globals..].iter().copied());
        }
        Ok(words)
    }

    pub(super) fn ports(&mut self, piece: &Piece) -> Found<Ports> {
        let (routine, globals) = self.globals_of(piece.function)?;
        let mut bounds = vec![
            self.bounds_of(&piece.result),
            (0, piece.exits.iter().map(|&it| it as Word).max().unwrap_or(0)),
        ];
        bounds.extend(piece.outputs.iter().map(|(_, ty)| self.bounds_of(ty)));
        bounds.extend(globals.iter().map(|&global| self.bounds_of_global(global)));
        let inputs =
            piece.inputs.iter().map(|&it| Variable::Local(it)).chain(globals.clone()).collect();
        let outputs = piece.outputs.iter().map(|it| Variable::Local(it.0)).chain(globals).collect();
        let parameters = &self.host.context.code.program.functions[piece.function].parameters;
        let are_numbers =
            parameters.iter().map(|(_, input)| self.types().orders_by_word(&input.ty));
        let are_numbers =
            are_numbers.chain(std::iter::repeat(false)).take(Vec::len(&inputs)).collect();
        Ok(Ports {
            call: Call { routine, gives_parts: true },
            inputs,
            are_numbers,
            outputs,
            bounds,
        })
    }

    pub(super) fn get_all(&self, variables: &[Variable]) -> Vec<Value> {
        variables.iter().map(|&variable| self.get(variable)).collect()
    }

    /// Bytecode is the quicker, unless it would have to make a word of a list of rolls.
    pub(super) fn piece(&mut self, piece: &Piece, step: &'c Step) -> Found<Value> {
        let ports = self.ports(piece)?;
        let inputs = self.get_all(&ports.inputs);
        if (known_words(&inputs).is_none() || (piece.rolls && piece.gives_lists))
            && let Some(value) = self.attempt(|builder| builder.step(step))?
        {
            return Ok(value);
        }
        let words = self.run(
            ports.call,
            &inputs,
            ports.bounds.clone(),
            piece.exits.is_empty().then_some(piece.span),
        )?;
        Ok(self.go_on_from(piece, &ports, &words))
    }

    /// Takes in the `words` that a piece has given, and gives its value.
    pub(super) fn go_on_from(&mut self, piece: &Piece, ports: &Ports, words: &[Term]) -> Value {
        let values = words[2..].iter().map(|&word| Value::Word(word));
        self.variables.extend(ports.outputs.iter().copied().zip(values));
        for exit in [Exit::Continue, Exit::Break, Exit::Return] {
            if piece.exits.contains(&exit) {
                let is_taken = self.terms().equal(words[1], Term::known(exit as Word));
                self.leave(exit, is_taken, Value::Word(words[0]));
            }
        }
        Value::Word(words[0])
    }

    pub(super) fn tuple(&mut self, parts: Vec<Value>) -> Found<Value> {
        Ok(match known_words(&parts) {
            Some(words) => Value::known(self.heap().store(&words)?),
            None => Value::Tuple(Rc::from(parts)),
        })
    }
}

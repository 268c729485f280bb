//! Finds every position of a game, whatever is chosen.
//!
//! A rule that only rolls is one roll here, with the distribution that the solver finds for it, and so is a loop that only
//! rolls. A rule that decides is gone into, and the calls under way are part of a position.

use std::sync::Arc;

use enfilade_compiler::program::DecisionPart;
use enfilade_values::{MemoryGate, NONE, Rows, Word};
use rustc_hash::FxHashMap;

use super::answers::Answers;
use super::positions::{Kind, Positions, registers};
use super::secrets;
use crate::asking::Parts;
use crate::code::{Address, Code, Instruction, Routine, Site, Task};
use crate::context::Context;
use crate::exact::flow::Frontier;
use crate::exact::tally::{Distribution, ENDLESS, RETURNED};
use crate::exact::weight::Weight;
use crate::exact::{Halt, Solved, Solver};
use crate::limits;
use crate::machine::Stop;

/// After so many laps with no roll and no choice, the head of a loop is a position, so that an endless one is found.
const IDLE_LAPS: usize = 64;

struct Explorer<'a, 'c, W> {
    solver: &'a mut Solver<W>,
    context: &'a mut Context<'c>,
    code: &'c Code,
    highest: Word,
    positions: Positions<W>,
    /// Each call that has been under way: the one before it or `none`, its address, and its live registers.
    calls: Rows,
    /// How deep each of those is.
    depths: Vec<usize>,
    /// The call that the machine is in.
    call: Word,
    /// The place of the weights of each distribution, which is kept so that no other takes its address.
    weighed: FxHashMap<*const Distribution<W>, (u32, Arc<Distribution<W>>)>,
    weight_words: usize,
    /// For the head of each loop, whether anything in it decides.
    deciding_loops: FxHashMap<Address, bool>,
    row: Vec<Word>,
}

pub fn explore<W: Weight>(
    solver: &mut Solver<W>,
    context: &mut Context,
    highest: usize,
) -> Solved<Positions<W>> {
    let positions = Positions {
        rows: Rows::default(),
        globals: Rows::default(),
        kinds: Vec::new(),
        ends: Vec::new(),
        targets: Vec::new(),
        weights: vec![vec![W::one()]],
    };
    let mut explorer = Explorer {
        solver,
        code: context.code,
        context,
        highest: highest as Word,
        positions,
        calls: Rows::default(),
        depths: Vec::new(),
        call: NONE,
        weighed: FxHashMap::default(),
        weight_words: 0,
        deciding_loops: FxHashMap::default(),
        row: Vec::new(),
    };
    explorer.all().map_err(|halt| explorer.traced(halt))?;
    Ok(explorer.positions)
}

impl<'c, W: Weight> Explorer<'_, 'c, W> {
    fn all(&mut self) -> Solved<()> {
        self.next_position()?;
        let mut answers = Answers::default();
        while self.positions.len() < self.positions.rows.len() {
            let node = self.positions.len();
            let kind = match self.load(node) {
                None => Kind::End,
                Some(site) => match site.task {
                    Task::Decide { .. } => self.choose(node, site, &mut answers)?,
                    Task::Loop { end } => self.go_round(node, end)?,
                    _ => self.roll(node, site)?,
                },
            };
            self.positions.kinds.push(kind);
            self.positions.ends.push(self.positions.targets.len() as u32);
        }
        Ok(())
    }

    /// Adds the calls under way to the chain of a fault.
    fn traced(&self, halt: Halt) -> Halt {
        let row_of = |call: Word| (call != NONE).then(|| self.calls.get(call as usize));
        let calls = std::iter::successors(row_of(self.call), |row| row_of(row[0]));
        halt.map_fault(|error| calls.fold(error, |error, row| error.called_at(row[1] as Address)))
    }

    fn here(&self, halt: impl Into<Halt>) -> Halt {
        halt.into().map_fault(|error| error.at(&self.solver.machine))
    }

    fn load(&mut self, node: usize) -> Option<&'c Site> {
        let (site, call) = self.positions.load(node, self.code, &mut self.solver.machine)?;
        self.call = call;
        Some(site)
    }

    fn choose(&mut self, node: usize, site: &Site, answers: &mut Answers) -> Solved<Kind> {
        let parts = Parts { site, machine: &self.solver.machine, heap: &self.context.heap };
        let side = parts.word(DecisionPart::Side);
        answers.list(&parts).map_err(|error| self.here(error))?;
        self.solver.budget.spend(answers.cost())?;
        secrets::refuse_any(self.context, &self.solver.machine, side)
            .map_err(|error| self.here(error))?;
        for answer in 0..answers.len() {
            self.load(node);
            let places = self.context.heap.list(answers.get(answer))?;
            self.solver.machine.resume(site, places);
            self.add_target()?;
        }
        Ok(if side == self.highest { Kind::Highest } else { Kind::Lowest })
    }

    fn roll(&mut self, node: usize, site: &'c Site) -> Solved<Kind> {
        let address = self.solver.machine.next;
        let outcomes = self.solver.outcomes(self.context, site);
        let outcomes = outcomes.map_err(|halt| halt.map_fault(|error| error.called_at(address)))?;
        let written = self.solver.slots_written(self.context, site);
        for (outcome, _) in outcomes.iter() {
            let [RETURNED, words @ .., result] = outcome else {
                self.add_end(outcome);
                continue;
            };
            self.load(node);
            self.solver.machine.write(written, words);
            self.solver.machine.resume(site, *result);
            self.add_target()?;
        }
        if let Some((weights, _)) = self.weighed.get(&Arc::as_ptr(&outcomes)) {
            return Ok(Kind::Roll(*weights));
        }
        let weights = self.keep_weights(&outcomes);
        self.weight_words += outcomes.tally.words() + 40;
        self.weighed.insert(Arc::as_ptr(&outcomes), (weights, outcomes));
        Ok(Kind::Roll(weights))
    }

    fn keep_weights(&mut self, outcomes: &Distribution<W>) -> u32 {
        let weights: Vec<W> = outcomes.iter().map(|(_, weight)| weight.clone()).collect();
        self.weight_words += weights.iter().map(|weight| 3 + 2 * weight.words()).sum::<usize>();
        self.positions.weights.push(weights);
        self.positions.weights.len() as u32 - 1
    }

    /// From the head of a loop: into it if it decides, and otherwise to each way out of it.
    fn go_round(&mut self, node: usize, end: Address) -> Solved<Kind> {
        let head = self.solver.machine.next;
        if self.loop_decides(head, end) {
            self.solver.machine.next += 1;
            return self.add_target().map(|()| Kind::Roll(0));
        }
        let routines = &self.code.routines;
        let routine = &routines[routines.partition_point(|it| it.start <= head) - 1];
        let frontier = Frontier::new(routine, head..end, &mut self.solver.spare);
        let exits = self.solver.follow(self.context, frontier)?.finish();
        for (exit, _) in exits.iter() {
            self.load(node);
            let site =
                Address::try_from(exit[0]).ok().and_then(|address| self.code.site_at(address));
            match (exit, site) {
                (_, Some(site)) => self.solver.load(site, exit),
                ([RETURNED, globals @ .., result], _) => {
                    self.solver.machine.write(&routine.globals, globals);
                    if !self.give_back(*result) {
                        self.add_end(&[RETURNED, *result]);
                        continue;
                    }
                }
                _ => {
                    self.add_end(exit);
                    continue;
                }
            }
            self.add_target()?;
        }
        Ok(Kind::Roll(self.keep_weights(&exits)))
    }

    fn loop_decides(&mut self, head: Address, end: Address) -> bool {
        let code = self.code;
        let decides = |site: &Site| match site.task {
            Task::Call { routine, .. } => code.routines[routine].decides,
            ref task => matches!(task, Task::Decide { .. }),
        };
        let find = || (head..end).filter_map(|address| code.site_at(address)).any(decides);
        *self.deciding_loops.entry(head).or_insert_with(find)
    }

    fn add_end(&mut self, row: &[Word]) {
        let target = self.positions.rows.insert(row);
        self.positions.targets.push(target as u32);
    }

    fn add_target(&mut self) -> Solved<()> {
        let target = self.next_position()?;
        self.positions.targets.push(target as u32);
        self.check_size()
    }

    fn check_size(&self) -> Solved<()> {
        let Positions { rows, globals, targets, .. } = &self.positions;
        let words = rows.size() + globals.size() + self.calls.size() + self.weight_words;
        MemoryGate::hold(words);
        let fits = rows.len() <= limits::BEST_POSITIONS
            && targets.len() <= limits::BEST_TRANSITIONS
            && words <= limits::STATE_WORDS;
        if fits { Ok(()) } else { Err(Halt::TooLarge) }
    }

    /// Runs the machine on to a roll, a choice or an end, and gives that position.
    fn next_position(&mut self) -> Solved<usize> {
        let mut laps = 0;
        let site = loop {
            self.solver.budget.spend(20)?;
            let site = match self.solver.run(self.context).map_err(|halt| self.here(halt))? {
                Stop::At(site) => site,
                Stop::Finished(result) if self.give_back(result) => continue,
                Stop::Finished(result) => {
                    return Ok(self.positions.rows.insert(&[RETURNED, result]));
                }
                Stop::OutOfSteps => return Ok(self.positions.rows.insert(&[ENDLESS])),
            };
            match site.task {
                Task::Call { routine, .. } if self.code.routines[routine].decides => {
                    self.enter(site, &self.code.routines[routine])?;
                }
                Task::Decide { .. } if self.take_only_answer(site)? => {}
                Task::Lap { .. } => self.solver.machine.next += 1,
                Task::Loop { end }
                    if laps < IDLE_LAPS && self.loop_decides(self.solver.machine.next, end) =>
                {
                    laps += 1;
                    self.solver.machine.next += 1;
                }
                _ => break site,
            }
        };
        let machine = &self.solver.machine;
        self.row.clear();
        self.row.extend(machine.read(&self.code.routines[0].globals));
        let steps = 200 + 6 * (self.row.len() + site.state.len());
        let globals = self.positions.globals.insert(&self.row) as Word;
        self.row.clear();
        self.row.extend([machine.next.into(), self.call, globals]);
        self.row.extend(machine.read(registers(self.code, site)));
        self.solver.budget.spend(steps)?;
        Ok(self.positions.rows.insert(&self.row))
    }

    /// Says whether the decision has only one answer.
    fn take_only_answer(&mut self, site: &Site) -> Solved<bool> {
        let parts = Parts { site, machine: &self.solver.machine, heap: &self.context.heap };
        let (_, most) = parts.how_many().map_err(|error| self.here(error))?;
        if parts.is_a_choice() {
            return Ok(false);
        }
        let places = self.context.heap.list(&[1][..most.min(1)])?;
        self.solver.machine.resume(site, places);
        Ok(true)
    }

    /// A call whose result is at once given back leaves nothing under way, so rules may call each other for ever.
    fn enter(&mut self, site: &Site, routine: &Routine) -> Solved<()> {
        let machine = &mut self.solver.machine;
        let after = self.code.instructions[machine.next as usize + 1];
        if !matches!(after, Instruction::Return(given) if given == site.result) {
            self.row.clear();
            self.row.extend([self.call, machine.next.into()]);
            self.row.extend(machine.read(registers(self.code, site)));
            let depth = if self.call == NONE { 1 } else { self.depths[self.call as usize] + 1 };
            if depth > limits::CALL_DEPTH {
                return Err(Halt::TooLarge);
            }
            self.call = self.calls.insert(&self.row) as Word;
            self.depths.resize(self.calls.len(), depth);
        }
        self.row.clear();
        self.row.extend(machine.read(&site.operands));
        machine.restart_at(routine.start);
        machine.write(&routine.parameters, &self.row);
        self.solver.budget.spend(100)?;
        self.check_size()
    }

    /// Goes on from the call that is under way, and says whether one was.
    fn give_back(&mut self, result: Word) -> bool {
        if self.call == NONE {
            return false;
        }
        let row = self.calls.get(self.call as usize);
        let address = row[1] as Address;
        let Some(site) = self.code.site_at(address) else { return false };
        self.solver.machine.restart_at(address);
        self.solver.machine.write(&site.state, &row[2..]);
        self.solver.machine.resume(site, result);
        self.call = row[0];
        true
    }
}

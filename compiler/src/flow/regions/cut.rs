//! Cuts the regions out of one function.

use std::collections::BTreeSet;
use std::ops::Range;

use enfilade_grammar::with_stack_room;

use super::facts::{Facts, Known};
use super::holding::{Holding, Trace};
use super::lifetimes::Lifetimes;
use super::lift::{call, exits, function_of, in_place_of, lift};
use super::{Added, Region, Regions};
use crate::program::{Expr, Function, FunctionId, Kind, LocalId};

/// A stretch of code, with its own regions cut out.
struct Stretch {
    /// `None` while it is as it was.
    changed: Option<Expr>,
    places: Range<usize>,
    /// Its places, and all those of the held locals that it mentions. A parameter's begin at `None`.
    reach: Range<Option<usize>>,
    trace: Trace,
    /// Something held goes out of it by a `return`.
    returns_held: bool,
    uses_held_global: bool,
    /// It stops at a decision or comes round to its own function, as no region may.
    is_barred: bool,
}

impl Stretch {
    fn at(places: Range<usize>) -> Self {
        Self {
            changed: None,
            reach: Some(places.start)..Some(places.end),
            places,
            trace: Trace::default(),
            returns_held: false,
            uses_held_global: false,
            is_barred: false,
        }
    }

    fn take_in(&mut self, part: &Self) {
        self.reach = self.reach.start.min(part.reach.start)..self.reach.end.max(part.reach.end);
        self.returns_held |= part.returns_held;
        self.uses_held_global |= part.uses_held_global;
        self.is_barred |= part.is_barred;
    }

    fn is_a_region(&self) -> bool {
        let leaks = self.trace.gives_held || self.returns_held || self.uses_held_global;
        let is_whole = self.reach == (Some(self.places.start)..Some(self.places.end));
        self.trace.is_worth_a_region && is_whole && !leaks && !self.is_barred
    }
}

struct Cutter<'a, 'p> {
    function: &'p Function,
    circle: Option<usize>,
    facts: &'a mut Facts,
    holding: Holding,
    lifetimes: Lifetimes,
    spare: LocalId,
    added: &'a mut Added<'p>,
    found: &'a mut Regions,
}

/// The functions that `id` calls must have been cut already.
pub fn cut_regions(id: FunctionId, facts: &mut Facts, added: &mut Added, found: &mut Regions) {
    let function = &added.program.functions[id];
    let known = facts.of(id);
    let takes_pools = function.parameters.iter().any(|(_, it)| it.ty.is_pool());
    if function.is_a_line || !(known.conduct.rolls || takes_pools) {
        return;
    }
    let lifetimes = Lifetimes::new(function);
    let spare = lifetimes.locals.last_key_value().map_or(0, |(last, _)| last + 1);
    let holding = Holding::new(function, facts);
    let circle = known.circle;
    let mut cutter = Cutter { function, circle, facts, holding, lifetimes, spare, added, found };
    let body = cutter.cut(&function.body, 0);

    let gives_held = body.trace.gives_held || body.returns_held;
    let is_worth_more = body.trace.is_worth_a_region || (gives_held && circle.is_some());
    let known = Known { gives_held, is_worth_more, ..known };
    facts.functions.insert(id, known);
    let is_a_question = facts.questions.contains(&id);
    let is_a_region = is_worth_more
        && !body.is_barred
        && !(takes_pools || function.result.is_pool())
        && (is_a_question || !body.uses_held_global);
    if body.changed.is_some() || is_a_region {
        let body = body.changed.unwrap_or_else(|| function.body.clone());
        let stand_in = added.add(Function { body, ..function.clone() });
        facts.functions.insert(stand_in, known);
        found.stand_ins.insert(id, stand_in);
        let region = Region { keeps_globals: !is_a_question, needs: BTreeSet::new() };
        found.regions.extend(is_a_region.then_some((stand_in, region)));
    }
}

impl Cutter<'_, '_> {
    fn cut(&mut self, expr: &Expr, place: usize) -> Stretch {
        let parts = self.lifetimes.parts(expr, place).into_iter();
        let mut parts: Vec<(&Expr, Stretch)> =
            parts.map(|(part, place)| (part, with_stack_room(|| self.cut(part, place)))).collect();
        if matches!(expr.kind, Kind::Block) {
            self.cut_steps(&mut parts);
        }
        let traces = Vec::from_iter(parts.iter().map(|part| part.1.trace));
        let conduct = self.facts.own_conduct(expr);
        let comes_round =
            |callee| self.circle.is_some() && self.facts.of(callee).circle == self.circle;
        let mut whole = Stretch {
            trace: self.holding.trace(expr, &traces, self.facts),
            returns_held: matches!(expr.kind, Kind::Return) && traces[0].gives_held,
            uses_held_global: conduct.uses_held_global,
            is_barred: conduct.decides || expr.used().is_some_and(comes_round),
            ..Stretch::at(place..self.lifetimes.end(place))
        };
        let local = expr.local_read().or(expr.local_set());
        if let Some(local) = local.filter(|local| self.holding.locals.contains(local)) {
            let life = &self.lifetimes.locals[&local];
            whole.reach = life.first..whole.reach.end.max(Some(life.last + 1));
        }
        parts.iter().for_each(|part| whole.take_in(&part.1));
        if parts.iter().any(|part| part.1.changed.is_some()) {
            let parts = Vec::from_iter(parts.into_iter().map(code_of));
            whole.changed = Some(Expr::new(expr.kind.clone(), parts, expr.ty.clone(), expr.span));
        }
        if whole.is_a_region() {
            let code = whole.changed.take().unwrap_or_else(|| expr.clone());
            self.make_region(code, &mut whole);
        }
        whole
    }

    /// Cuts out each least run of a block's steps that is a region.
    fn cut_steps(&mut self, steps: &mut Vec<(&Expr, Stretch)>) {
        let mut first = 0;
        while first < steps.len() {
            let mut run = Stretch::at(steps[first].1.places.clone());
            let mut count = 0;
            for (_, step) in &steps[first..] {
                count += 1;
                run.places.end = step.places.end;
                run.take_in(step);
                run.trace = run.trace.then(step.trace);
                if run.reach.end <= Some(run.places.end) {
                    break;
                }
            }
            let gives_the_value = first + count == steps.len();
            run.trace.gives_held &= gives_the_value;
            if count > 1 && run.is_a_region() {
                let written = steps[first].0;
                let mut code = Vec::from_iter(steps.drain(first..first + count).map(code_of));
                let last = code.pop_if(|_| gives_the_value);
                let last = last.unwrap_or(Expr::nothing(written.span));
                self.make_region(last.after(code), &mut run);
                steps.insert(first, (written, run));
                count = 1;
            }
            first += count;
        }
    }

    fn make_region(&mut self, code: Expr, stretch: &mut Stretch) {
        let traffic = self.lifetimes.traffic([&code], stretch.places.clone());
        let is_plain = traffic.outputs.is_empty() && exits(&code).is_empty();
        let lifted = match is_plain {
            true => Some(function_of(code.clone(), &traffic.inputs)),
            false => lift(code.clone(), &traffic),
        };
        let Some(lifted) = lifted else { return stretch.changed = Some(code) };
        let result = lifted.result.clone();
        let id = self.added.add(Function { name: self.function.name.clone(), ..lifted });
        let conduct = self.facts.conduct([&code]);
        self.facts.functions.insert(id, Known { conduct, ..Known::default() });
        self.found.regions.insert(id, Region { keeps_globals: true, needs: BTreeSet::new() });
        let call = call(id, &traffic, result, code.span);
        self.spare += 1;
        stretch.trace.is_worth_a_region = false;
        stretch.changed = Some(match is_plain {
            true => call,
            false => in_place_of(&code, call, &traffic, self.spare, &self.function.result),
        });
    }
}

fn code_of((written, stretch): (&Expr, Stretch)) -> Expr {
    stretch.changed.unwrap_or_else(|| written.clone())
}

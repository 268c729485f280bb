//! Code that acts, rewritten to carry a label beside each value.

use std::collections::{BTreeMap, BTreeSet};

use enfilade_grammar::with_stack_room;
use enfilade_stdlib::secrecy::{PUBLIC, SecrecyOp};
use enfilade_values::Type;
use rustc_hash::FxHashMap;

use super::branches::Repetition;
use super::writing::*;
use super::{Pass, Rewrite};
use crate::program::SecretSlots;
use crate::program::{
    Expr, Function, FunctionId, Kind, LocalId, Note, Role, Secrecy, Stage, Variable,
};

/// Rewrites one function.
pub struct Follower<'a, 'p> {
    pub pass: &'a mut Pass<'p>,
    pub id: FunctionId,
    pub original: &'p Function,
    pub spare: Spare,
    /// The local that holds each local's label. One that is not here is public.
    pub labels: FxHashMap<LocalId, LocalId>,
    /// For each local that is assigned more than once, how much of `control` it was declared under.
    pub depths: BTreeMap<LocalId, Option<usize>>,
    /// The labels of what decided that the present step is taken: that of the call, then `returning`,
    /// and then those of the branches and loops around the step.
    pub control: Label,
    /// Holds the label of what has decided that the function has not yet returned.
    pub returning: LocalId,
    pub loops: Vec<Repetition>,
    /// The kind of unit that each local holds, if it holds one.
    pub kinds: FxHashMap<LocalId, usize>,
    /// Those of them that have a value by now, whichever way the function has gone.
    pub always_set: BTreeSet<LocalId>,
    /// The labels of all the values that the function may still be holding at the present step.
    pub held: Label,
    /// How many lists are being gathered around the present step.
    pub folds: usize,
}

impl<'p> Pass<'p> {
    pub(super) fn entry(&mut self, function: FunctionId) -> Function {
        let Function { result, body, .. } = &self.originals[function];
        let followed = self.request(Rewrite::Followed(function));
        Function::giving(call(followed, [word(PUBLIC)], result.clone()).at(body.span))
    }

    pub(super) fn followed(&mut self, id: FunctionId) -> Function {
        let original: &'p Function = &self.originals[id];
        let mut spare = Spare::of(original);
        let inputs = || original.parameters.iter().filter_map(|(_, it)| it.local_read());
        let labels: Vec<_> = inputs().map(|input| (input, spare.next())).collect();
        let (occasion, returning) = (spare.next(), spare.next());

        let mut writes = BTreeMap::<LocalId, usize>::default();
        let written = inputs().chain(original.body.walk().filter_map(Expr::local_set));
        written.for_each(|local| *writes.entry(local).or_default() += 1);
        let given = original.parameters.iter().map(|(_, input)| (input.local_read(), &input.ty));
        let assigned =
            original.body.walk().filter_map(|it| Some((it.local_set(), &it.parts.first()?.ty)));
        let kinds = given.chain(assigned).filter_map(|(local, ty)| match ty {
            Type::Unit(kind) => local.zip(*kind),
            _ => None,
        });
        let mut follower = Follower {
            id,
            original,
            spare,
            labels: labels.iter().copied().collect(),
            depths: writes.into_iter().filter(|it| it.1 > 1).map(|it| (it.0, None)).collect(),
            control: vec![occasion, returning],
            returning,
            loops: Vec::new(),
            kinds: kinds.collect(),
            always_set: inputs().collect(),
            held: labels.iter().map(|(_, label)| *label).collect(),
            folds: 0,
            pass: self,
        };
        let mut function = with_body(original, follower.body());
        let added = labels.into_iter().map(|(_, label)| label).chain([occasion]);
        function.parameters.extend(added.map(|label| (String::new(), local(label))));
        function
    }
}

fn when_told(step: Expr) -> Expr {
    let mark = Expr::statement(Kind::Note(Note::Secrecy(Secrecy::Telling)), [], step.span);
    step.after([mark])
}

impl Follower<'_, '_> {
    fn body(&mut self) -> Expr {
        let mut opening = vec![Expr::set(self.returning, word(PUBLIC))];
        // A local that is first assigned in one branch may be given a label in another.
        for changing in self.depths.keys() {
            let held = *self.labels.entry(*changing).or_insert_with(|| self.spare.next());
            opening.push(Expr::set(held, word(PUBLIC)));
            self.held.push(held);
        }
        if self.original.role == Role::Phase {
            opening.push(self.begin_workings());
        }
        let (body, label) = self.value(&self.original.body);
        self.giving(body, label).after(opening)
    }

    /// `value` as the function's result.
    fn giving(&mut self, value: Expr, mut label: Label) -> Expr {
        if self.original.result == Type::Nothing {
            return value;
        }
        label.extend(&self.control[1..]);
        self.spare.followed_by(value, vec![store(self.pass.globals.gathered, joined(&label))])
    }

    /// A local that is given `label` by a step added to `steps`.
    pub fn name(&mut self, label: Expr, steps: &mut Vec<Expr>) -> LocalId {
        let named = self.spare.next();
        steps.push(Expr::set(named, label));
        self.held.push(named);
        named
    }

    fn begin_workings(&self) -> Expr {
        when_told(store(self.pass.globals.workings, joined(&self.control)))
    }

    /// Notes that the workings of the next log will show something with this label.
    pub fn touch(&self, label: &[LocalId]) -> Option<Expr> {
        let SecretSlots { events, workings, .. } = self.pass.globals;
        let both =
            || apply(SecrecyOp::RoughUnion, [global(events), global(workings), joined(label)]);
        (!label.is_empty()).then(|| when_told(store(workings, both())))
    }

    /// Tells the driver whose secrets lie behind the roll, log or phase that follows.
    fn set_occasion(&self, label: &[LocalId]) -> Expr {
        when_told(store(self.pass.globals.occasion, joined(&[label, &self.control].concat())))
    }

    pub fn value(&mut self, expr: &Expr) -> (Expr, Label) {
        with_stack_room(|| self.by_kind(expr))
    }

    fn by_kind(&mut self, expr: &Expr) -> (Expr, Label) {
        if let Some((holder, unit)) = self.pass.holder_read(expr) {
            let (mut steps, row) = (Vec::new(), unit.map_or(word(0), |unit| row_of(unit.clone())));
            let mut label = self.labels_read(expr);
            let hidden = unit.map_or(word(PUBLIC), |unit| self.pass.look(unit));
            label.push(self.name(union(self.pass.covering(holder, row), hidden), &mut steps));
            return (expr.clone().after(steps), label);
        }
        match &expr.kind {
            Kind::Const(_) => (expr.clone(), Label::new()),
            Kind::Get(_) => (expr.clone(), self.labels_read(expr)),
            Kind::Set(Variable::Local(local)) => (self.set_local(*local, expr), Label::new()),
            Kind::Set(Variable::Global(global)) => (self.set_global(*global, expr), Label::new()),
            Kind::Block => self.block(expr),
            Kind::If | Kind::Loop(_) => {
                let always_set = self.always_set.clone();
                let held = self.held.len();
                let done = match expr.kind {
                    Kind::If => self.choice(expr),
                    _ => (self.repetition(expr), Label::new()),
                };
                self.always_set = always_set;
                self.held.truncate(held);
                self.held.extend(&done.1);
                done
            }
            Kind::Fold(_) if self.pass.facts_of(expr).acts => {
                self.folds += 1;
                let done = self.value(&expr.parts[1]);
                self.folds -= 1;
                done
            }
            Kind::Fold(_) => self.whole(expr),
            Kind::Call(_) | Kind::Odds(..) => self.call(expr),
            Kind::Decide => {
                let (asking, label) = self.operation(expr);
                (asking.after(Vec::from_iter(self.refuse_false_options(expr))), label)
            }
            Kind::Break => {
                (expr.clone().after(Vec::from_iter(self.before_breaking())), Label::new())
            }
            Kind::Note(Note::Stage(Stage::PointJudged)) => {
                let (judged, label) = self.operation(expr);
                (judged.after(Vec::from_iter(self.refuse_a_false_finding(expr))), label)
            }
            Kind::Return => {
                let (value, label) = self.value(&expr.parts[0]);
                (with_parts(expr, vec![self.giving(value, label)]), Label::new())
            }
            Kind::Note(Note::Secrecy(note)) => (self.note(*note, expr), Label::new()),
            Kind::Note(Note::Stage(Stage::TurnEnds)) => {
                (expr.clone().after([self.pass.end_turn()]), Label::new())
            }
            _ => self.operation(expr),
        }
    }

    /// The labels of the locals that `expr` reads.
    pub fn labels_read(&self, expr: &Expr) -> Label {
        expr.walk()
            .filter_map(Expr::local_read)
            .filter_map(|it| self.labels.get(&it).copied())
            .collect()
    }

    pub fn operation(&mut self, expr: &Expr) -> (Expr, Label) {
        if let Some(witnessed) = self.pass.with_a_witness(expr) {
            return self.operation(&witnessed);
        }
        let (mut parts, labels): (Vec<_>, Vec<_>) =
            expr.parts.iter().map(|it| self.value(it)).unzip();
        let own = labels.concat();
        let mut label = own.clone();
        for (place, part) in parts.iter_mut().enumerate() {
            if self.pass.looks_at(expr, place) {
                *part = self.looking_at(expr, std::mem::take(part), &mut label);
            }
        }
        let is_told = matches!(expr.kind, Kind::Dice(..) | Kind::Note(_));
        let is_heard = matches!(expr.kind, Kind::Dice(..) | Kind::Note(Note::Log));
        let telling = self.touch(&label).filter(|_| is_told).into_iter();
        let telling = telling.chain(is_heard.then(|| self.set_occasion(&label))).collect();
        if let Some(last) = parts.pop() {
            parts.push(self.spare.followed_by(last, telling));
        }
        let done = with_parts(expr, parts);
        match expr.kind {
            Kind::Note(Note::Log) => (steps([done, self.begin_workings()]), Label::new()),
            // The other units in a cup have no bearing on the one that is drawn.
            Kind::Dice(..) => (done, own),
            _ => (done, label),
        }
    }

    fn block(&mut self, block: &Expr) -> (Expr, Label) {
        match block.marker() {
            Some((Secrecy::Read(field), [unit])) => {
                let mut steps = Vec::new();
                let read = self.name(self.secret(field, unit), &mut steps);
                steps.extend(self.touch(&[read]));
                let (value, mut label) = self.sequence(block, &block.parts[1..]);
                label.push(read);
                (value.after(steps), label)
            }
            Some((Secrecy::Hide(field), [unit])) => (self.hide(field, unit, block), Label::new()),
            Some((Secrecy::Weighing(line), _)) => self.weigh(line, &block.parts[1]),
            Some((Secrecy::Asking, _)) => self.ask(block),
            _ => self.sequence(block, &block.parts),
        }
    }

    pub fn sequence(&mut self, block: &Expr, parts: &[Expr]) -> (Expr, Label) {
        let (done, mut labels): (Vec<_>, Vec<_>) = parts.iter().map(|it| self.value(it)).unzip();
        (with_parts(block, done), labels.pop().unwrap_or_default())
    }

    fn call(&mut self, expr: &Expr) -> (Expr, Label) {
        let (mut done, mut arguments, mut labels) = (Vec::new(), Vec::new(), Vec::new());
        for part in &expr.parts {
            let (value, label) = self.value(part);
            let is_simple = matches!(value.kind, Kind::Const(_) | Kind::Get(Variable::Local(_)));
            arguments.push(if is_simple { value } else { self.spare.hold(value, &mut done) });
            labels.push(label);
        }
        done.extend(self.refuse_secrets_on_a_new_unit(expr, &labels));
        let callee = expr.used().unwrap_or_default();
        let mut label = labels.concat();
        let facts = &self.pass.facts[callee];
        let is_followed = match expr.kind {
            Kind::Odds(..) => facts.decides,
            _ => facts.acts && !self.pass.plan.whole.contains(&callee),
        };
        if !is_followed {
            let (value, label) = self.taken_whole(&with_parts(expr, arguments), label);
            return (value.after(done), label);
        }
        // A rule that is handed a hidden unit is as secret as the unit is.
        let handed = (0..arguments.len()).filter(|&at| self.pass.looks_at(expr, at));
        let handed: Vec<Expr> =
            handed.map(|at| self.pass.look_at_part(expr, &arguments[at])).collect();
        let handed: Label = handed.into_iter().map(|it| self.name(it, &mut done)).collect();
        done.extend(self.touch(&label));
        done.extend(
            (self.pass.originals[callee].role == Role::Phase).then(|| self.set_occasion(&handed)),
        );
        let gathered = self.pass.globals.gathered;
        let occasion = [&self.control[..], &handed].concat();
        let added = labels.iter().chain([&occasion]).map(|label| joined(label));
        let all: Vec<Expr> = arguments.iter().cloned().chain(added).collect();
        let (kind, result) = match expr.kind {
            Kind::Odds(statistic, _) => {
                let followed = self.pass.request(Rewrite::Followed(callee));
                (Kind::Odds(statistic, followed), self.pass.label_of_odds(callee, &arguments))
            }
            _ => {
                label = handed;
                (Kind::Call(self.pass.request(Rewrite::Followed(callee))), global(gathered))
            }
        };
        let mut value = Expr { kind, ..with_parts(expr, all) };
        if self.pass.facts[callee].decides && expr.callee().is_some() {
            value = self.leave_if_imagined(value);
        }
        let mut afterwards = Vec::new();
        if self.pass.originals[callee].result != Type::Nothing {
            label.push(self.name(result, &mut afterwards));
            afterwards.push(store(gathered, word(PUBLIC)));
            afterwards.extend(self.touch(&label));
        }
        (self.spare.followed_by(value, afterwards).after(done), label)
    }

    /// Code that assigns none of the locals around it, and cannot be left early.
    pub fn whole(&mut self, expr: &Expr) -> (Expr, Label) {
        let (value, label) = self.taken_whole(expr, self.labels_read(expr));
        let Some((_, lap)) = UnitLap::of_picking(expr).filter(|_| !label.is_empty()) else {
            return (value, label);
        };
        let mut done = Vec::new();
        let picked = self.spare.hold(value, &mut done);
        let label = apply(SecrecyOp::Picked, [joined(&label), lap.list.clone(), picked.clone()]);
        let label = self.name(label, &mut done);
        (picked.after(done), vec![label])
    }

    /// `label` is that of the locals that `expr` reads.
    fn taken_whole(&mut self, expr: &Expr, mut label: Label) -> (Expr, Label) {
        let facts = self.pass.facts_of(expr);
        let gathered = self.pass.globals.gathered;
        let before = Vec::from_iter(facts.rolls.then(|| self.set_occasion(&label)));
        let mut afterwards = Vec::new();
        let value = match facts.may_gather() && !self.is_deploying(expr) {
            true => {
                label.push(self.name(global(gathered), &mut afterwards));
                afterwards.push(store(gathered, word(PUBLIC)));
                self.pass.gather(expr, true, &mut self.spare)
            }
            false => expr.clone(),
        };
        afterwards.extend(self.is_deploying(expr).then(|| self.note_first_sightings()));
        afterwards.extend(self.touch(&label));
        (self.spare.followed_by(value, afterwards).after(before), label)
    }

    /// The order of battle may be very long, and has no result to label.
    fn is_deploying(&self, expr: &Expr) -> bool {
        expr.ty == Type::Nothing
            && expr.callee().is_some_and(|it| self.pass.plan.whole.contains(&it))
    }
}

//! Where code comes to depend on a hidden unit.
//!
//! The rules handle hidden units all the time, in every list of units. So to hold one in a value gives that value no
//! label. The label comes where something is learnt of it: a field, its name, or the size of its list.
//!
//! That no hidden unit made a difference is not a secret. If it were, nothing near the table could be told.

use enfilade_stdlib::secrecy::{Concealment, HidingOp, PUBLIC, SecrecyOp};
use enfilade_stdlib::{ListOp, Op};
use enfilade_values::number::Arithmetic;
use enfilade_values::{NONE, Type};

use super::state::Supposition;
use super::steps::Follower;
use super::writing::*;
use super::{Pass, Rewrite};
use crate::program::{Expr, Function, FunctionId, HidingSlots, Kind, LoopKind};

impl Pass<'_> {
    pub(super) fn is_the_librarys(&self, function: FunctionId) -> bool {
        self.originals[function].body.span.file.0 < self.program.library_files
    }

    fn of_hiding(&self, slot: fn(&HidingSlots) -> usize) -> Expr {
        self.globals.hiding.as_ref().map_or(word(0), |slots| global(slot(slots)))
    }

    pub(super) fn hidden(&self) -> Expr {
        self.of_hiding(|slots| slots.hidden)
    }

    pub(super) fn nothing_is_hidden(&self) -> Expr {
        match self.plan.hiding {
            Some(_) => is_zero(self.hidden().size()),
            None => Expr::truth(true, word(0).span),
        }
    }

    pub(super) fn unseen_by(&self, viewer: Expr) -> Expr {
        on_hidden(HidingOp::Unseen, [self.hidden(), self.of_hiding(|slots| slots.unseen), viewer])
    }

    pub(super) fn concealing(&self, how: Concealment, value: Expr, unseen: Expr) -> Expr {
        let ty = value.ty.clone();
        let sightings = self.of_hiding(|slots| slots.sightings);
        on_hidden(HidingOp::Conceal(how), [value, unseen, sightings]).typed(ty)
    }

    pub(super) fn is_watched(&self, ty: &Type) -> bool {
        self.is_watching && self.plan.may_hold_hidden(ty)
    }

    fn look_among(&self, units: Expr, decider: Expr, value: &Expr) -> Expr {
        if !self.is_watched(&value.ty) {
            return word(PUBLIC);
        }
        let operands = [global(self.globals.events), units, decider, value.clone()];
        on_hidden(HidingOp::Look(value.ty.clone()), operands)
    }

    /// The label of the hidden units in `value`, which must have no effects.
    pub(super) fn look(&self, value: &Expr) -> Expr {
        self.look_among(self.hidden(), global(self.plan.viewer), value)
    }

    /// Likewise for a `part` that `expr` looks at. A die has the type of a list of its faces, and is not one.
    pub(super) fn look_at_part(&self, expr: &Expr, part: &Expr) -> Expr {
        match expr.kind {
            Kind::Dice(..) => {
                self.look(&on_hidden(HidingOp::Faces, [part.clone()]).typed(part.ty.clone()))
            }
            Kind::Call(_) | Kind::Op(Op::Part(_)) => {
                let (events, viewer) = (global(self.globals.events), global(self.plan.viewer));
                on_hidden(
                    HidingOp::Glance(part.ty.clone()),
                    [events, self.hidden(), viewer, part.clone()],
                )
            }
            _ => self.look(part),
        }
    }

    /// As `look`, even while a side is deciding.
    pub(super) fn look_as_umpire(&self, value: &Expr) -> Expr {
        self.look_among(self.hidden(), word(NONE), value)
    }

    /// Whether `value` holds a unit that is not in the battle as it is being imagined.
    pub(super) fn holds_an_unseen(&self, value: &Expr) -> Expr {
        is_zero(self.look_among(self.of_hiding(|slots| slots.unseen), word(NONE), value)).negated()
    }

    /// Whether `expr` learns something of any hidden unit in its part at `place`.
    pub(super) fn looks_at(&self, expr: &Expr, place: usize) -> bool {
        let part = &expr.parts[place].ty;
        self.is_watched(part)
            && match &expr.kind {
                Kind::Op(Op::Hiding(_) | Op::Secrecy(_) | Op::Build | Op::List(ListOp::Link)) => {
                    false
                }
                Kind::Op(Op::List(ListOp::Contains)) => place == 1,
                Kind::Op(Op::Part(_)) | Kind::Dice(..) => true,
                Kind::Op(_) => !self.plan.may_hold_hidden(&expr.ty),
                Kind::Call(_) => !matches!(part, Type::List(_)),
                _ => false,
            }
    }

    /// If `test` asks only whether a list is empty, the same test of a part of the list. One item that is in
    /// sight settles that, whatever else is there.
    pub(super) fn with_a_witness(&self, test: &Expr) -> Option<Expr> {
        let (Kind::Op(op), [first, second]) = (&test.kind, &test.parts[..]) else { return None };
        let is_empty = |it: &Expr| {
            it.parts.is_empty() && matches!(it.kind, Kind::Const(_) | Kind::Op(Op::Build))
        };
        let (place, is_counted) = match (op, &first.kind, &second.kind) {
            (Op::Equal, ..) if matches!(second.ty, Type::List(_)) && is_empty(second) => (0, false),
            (Op::Equal | Op::LessOrEqual(_), _, Kind::Const(0))
            | (Op::Less(_), _, Kind::Const(1)) => (0, true),
            (Op::Equal | Op::Less(_), Kind::Const(0), _)
            | (Op::LessOrEqual(_), Kind::Const(1), _) => (1, true),
            _ => return None,
        };
        let list = match (&test.parts[place], is_counted) {
            (size, true) if matches!(size.kind, Kind::Op(Op::List(ListOp::Size))) => &size.parts[0],
            (list, false) => list,
            _ => return None,
        };
        let Type::List(item) = &list.ty else { return None };
        if !self.is_watched(item) || matches!(list.kind, Kind::Op(Op::Hiding(_))) {
            return None;
        }
        let witness = on_hidden(HidingOp::Witness((**item).clone()), [self.hidden(), list.clone()]);
        let witness = witness.typed(list.ty.clone());
        let mut parts = test.parts.clone();
        parts[place] = if is_counted { witness.size() } else { witness };
        Some(with_parts(test, parts))
    }

    /// Whether this is a rule of the library's that hidden units may make a difference to, by standing in the way.
    /// One that only finds units gives the hidden ones with the rest.
    fn is_compared(&self, callee: FunctionId) -> bool {
        let (facts, result) = (&self.facts[callee], &self.originals[callee].result);
        let gives_units = is_list_of_units(result) || matches!(result.present(), Type::Unit(_));
        self.is_watching
            && facts.finds_units
            && self.is_the_librarys(callee)
            && !(facts.acts
                || facts.shows
                || facts.rolls
                || gives_units
                || *result == Type::Nothing)
    }

    /// `expr` with these rewritten `parts`, adding the label of the hidden units that it learns anything of.
    pub(super) fn gather_sightings(
        &mut self,
        expr: &Expr,
        parts: Vec<Expr>,
        spare: &mut Spare,
    ) -> Expr {
        let looked_at: Vec<usize> =
            (0..parts.len()).filter(|&at| self.looks_at(expr, at)).collect();
        let compared = expr.callee().filter(|&callee| self.is_compared(callee));
        if looked_at.is_empty() && compared.is_none() {
            return self.gather_step(expr, parts);
        }
        let mut before = Vec::new();
        let held: Vec<Expr> = parts.into_iter().map(|part| spare.hold(part, &mut before)).collect();
        let own = spare.next();
        before.push(Expr::set(
            own,
            union_of(looked_at.iter().map(|&at| self.look_at_part(expr, &held[at])).collect()),
        ));
        let mut afterwards = Vec::new();
        // Nobody may be asked to draw from a cup with hidden units in it, but all may hear of another that is drawn.
        if matches!(expr.kind, Kind::Dice(..)) {
            let earlier = spare.next();
            before.push(Expr::set(earlier, global(self.globals.gathered)));
            afterwards.push(store(self.globals.gathered, local(earlier)));
        }
        before.push(self.add(local(own)));
        let value = self.gather_step(expr, held.clone());
        let value = spare.hold(value, &mut before);
        if let Some(callee) = compared {
            let inputs: Vec<Expr> = held.into_iter().chain([value.clone()]).collect();
            let label = call(self.request(Rewrite::Difference(callee)), inputs, Type::Int);
            afterwards.push(is_zero(local(own)).then(self.add(label.quiet())));
        }
        value.after([before, afterwards].concat())
    }

    /// The rule is run again with no hidden unit there; and if that tells, with each of them alone.
    pub(super) fn difference(&mut self, id: FunctionId) -> Function {
        let original = &self.originals[id];
        let mut spare = Spare::of(original);
        let [truth, bare, label, place, one, others] = [(); 6].map(|()| spare.next());
        let span = word(0).span;
        let mut without = |pass: &mut Self, units: Expr| {
            let inputs =
                original.parameters.iter().map(|(_, input)| match is_list_of_units(&input.ty) {
                    true => pass.concealing(Concealment::Units, input.clone(), units.clone()),
                    false => input.clone(),
                });
            let value = call(id, inputs.collect::<Vec<_>>(), original.result.clone());
            pass.supposing(Supposition::Lists, units, value, &mut spare)
        };
        let give = |label| Expr::statement(Kind::Return, [label], span);
        let list = |op, parts: [Expr; 2]| Expr::op(Op::List(op), parts, Type::Int, span);
        let unit = local(one).typed(Type::Unit(None));
        let alone = Expr::op(Op::Build, [unit.clone()], Type::Int, span);
        let lap = steps([
            Expr::test(Op::Equal, local(place), self.hidden().size()).then(Expr::statement(
                Kind::Break,
                [],
                span,
            )),
            Expr::set(
                place,
                Expr::op(Op::Whole(Arithmetic::Add), [local(place), word(1)], Type::Int, span),
            ),
            Expr::set(one, list(ListOp::Item, [self.hidden(), local(place)])),
            Expr::set(others, list(ListOp::Without, [self.hidden(), alone])),
            Expr::test(Op::Equal, without(self, local(others)), local(bare))
                .negated()
                .then(raise(label, self.look(&unit))),
        ]);
        let is_deciding = global(self.plan.viewer).is_none().negated();
        let hidden = self.hidden();
        let all = [
            self.nothing_is_hidden().or(is_deciding).then(give(word(PUBLIC))),
            Expr::set(bare, without(self, hidden)),
            Expr::test(Op::Equal, local(bare), local(truth)).then(give(word(PUBLIC))),
            Expr::set(label, word(PUBLIC)),
            Expr::set(place, word(0)),
            Expr::statement(Kind::Loop(LoopKind::Counted), [lap, steps([])], span),
        ];
        let together = self.look(&self.hidden().typed(Type::Unit(None).list()));
        let body = is_zero(local(label)).choose(together, local(label)).after(all);
        let mut parameters = original.parameters.clone();
        parameters.push((String::new(), local(truth)));
        Function { parameters, ..Function::giving(body) }
    }

    /// The step that notes how some `units` stand as they go out of sight. If they `were_seen`, that is with their
    /// places.
    fn sight(&self, units: Expr, were_seen: bool) -> Expr {
        let Some(slots) = &self.globals.hiding else { return steps([]) };
        let columns = slots.concealed.iter().filter_map(|(&column, how)| match how {
            Concealment::Column { blank: Some(_), .. } if !were_seen => Some(word(NONE)),
            Concealment::Column { .. } => Some(global(column)),
            _ => None,
        });
        let columns = Expr::op(Op::Build, columns.collect::<Vec<_>>(), Type::Int, units.span);
        store(
            slots.sightings,
            on_hidden(HidingOp::Sighted, [global(slots.sightings), units, columns]),
        )
    }
}

impl Follower<'_, '_> {
    /// The step before `unit` is hidden. Its fields are remembered as everybody supposed them to be.
    pub fn note_last_sighting(&mut self, unit: &Expr) -> Expr {
        let noting =
            self.pass.sight(Expr::op(Op::Build, [unit.clone()], Type::Int, unit.span), true);
        self.pass.as_supposed(word(NONE), noting, &mut self.spare)
    }

    /// The step after the forces are deployed, for those that begin hidden.
    pub fn note_first_sightings(&self) -> Expr {
        self.pass.sight(self.pass.hidden(), false)
    }

    /// `value`, which is a part of `expr`, and then a step that adds any hidden units in it to `label`.
    pub fn looking_at(&mut self, expr: &Expr, value: Expr, label: &mut Label) -> Expr {
        let mut done = Vec::new();
        let value = self.spare.hold(value, &mut done);
        label.push(self.name(self.pass.look_at_part(expr, &value), &mut done));
        value.after(done)
    }

    /// `label`, for a list of units that is changed from `old` to `new`. If only hidden units have come or gone,
    /// nobody else can tell, and it is as secret of hidden units as it was `before`.
    pub fn of_changed_units(&self, label: Expr, before: Expr, old: Expr, new: Expr) -> Expr {
        let [old, new] =
            [old, new].map(|it| self.pass.concealing(Concealment::Units, it, self.pass.hidden()));
        let unchanged = union(
            apply(SecrecyOp::Hidden(false), [label.clone()]),
            apply(SecrecyOp::Hidden(true), [before]),
        );
        Expr::test(Op::Equal, old, new).choose(unchanged, label)
    }
}

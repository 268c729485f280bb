//! The label that a local, a `var` or a field takes when it is given a value.

use enfilade_stdlib::ListOp;
use enfilade_stdlib::secrecy::{Concealment, SecrecyOp};
use enfilade_values::Type;

use super::Rewrite;
use super::laps::item_linked;
use super::steps::Follower;
use super::writing::*;
use crate::program::{Expr, LocalId};

impl Follower<'_, '_> {
    pub fn set_local(&mut self, target: LocalId, expr: &Expr) -> Expr {
        let (mut value, mut label) = self.value(&expr.parts[0]);
        let has_a_value = self.depths.get(&target).is_some_and(Option::is_some);
        if let Some(depth) = self.depths.get_mut(&target) {
            label.extend(self.control.iter().skip(*depth.get_or_insert(self.control.len())));
        }
        self.always_set.extend(self.kinds.contains_key(&target).then_some(target));
        let held = *self.labels.entry(target).or_insert_with(|| self.spare.next());
        self.held.push(held);
        let (ty, mut done) = (&expr.parts[0].ty, Vec::new());
        let is_watched = self.pass.is_watched(ty);
        let label = match item_linked(&expr.parts[0]) {
            Some(item) if self.pass.plan.hiding.is_some() => {
                self.of_longer_list(&label, held, item)
            }
            _ if is_watched && has_a_value && is_list_of_units(ty) => {
                value = self.spare.hold(value, &mut done);
                let label = self.of_changed_units(
                    joined(&label),
                    local(held),
                    local(target),
                    value.clone(),
                );
                local(self.name(label, &mut done))
            }
            _ => joined(&label),
        };
        done.extend([with_parts(expr, vec![value]), Expr::set(held, label)]);
        // A side that imagines the battle cannot go on with a rule that has picked out a hidden unit.
        if is_watched && !matches!(ty, Type::List(_)) {
            self.name(self.pass.look(&local(target).typed(ty.clone())), &mut done);
        }
        steps(done)
    }

    pub fn set_global(&mut self, target: usize, expr: &Expr) -> Expr {
        let new = &expr.parts[0];
        let holder = self.pass.plan.holders.get(&target);
        let field = field_at(new, ListOp::WithItem).filter(|(field, _)| *field == target);
        let mut done = Vec::new();
        let (step, row, label) = match (holder, field) {
            (Some(holder), _) if holder.kind.is_none() => {
                let (value, label) = self.value(new);
                let value = self.spare.hold(value, &mut done);
                let label = joined(&[&label, &self.control[..]].concat());
                let label = match self.pass.plan.concealment(target) {
                    Some(Concealment::Units) => {
                        let before = self.pass.covering(target, word(0));
                        self.of_changed_units(label, before, global(target), value.clone())
                    }
                    _ => union(label, self.pass.look(&value)),
                };
                (with_parts(expr, vec![value]), word(0), label)
            }
            // The unit and the value have been worked out already.
            (Some(holder), Some((_, unit))) => {
                let value = self.labels_read(&new.parts[2]);
                let all = joined(&[&self.labels_read(new), &self.control[..]].concat());
                let mut repeated = joined(if holder.can_repeat_a_secret { &value } else { &[] });
                if self.pass.plan.hiding.is_some() {
                    repeated = apply(SecrecyOp::Hidden(false), [repeated]);
                    if holder.can_give_a_unit_away {
                        let hidden = apply(SecrecyOp::Hidden(true), [joined(&value)]);
                        repeated = union_of(vec![repeated, hidden, self.pass.look(&new.parts[2])]);
                    }
                }
                let label = union(apply(SecrecyOp::OfOwner, [all, unit.clone()]), repeated);
                (expr.clone(), row_of(unit.clone()), label)
            }
            _ => return self.operation(expr).0,
        };
        let label = self.name(label, &mut done);
        let cover =
            call(self.pass.request(Rewrite::Cover(target)), [row, local(label)], Type::Nothing);
        done.push(is_zero(local(label)).and(self.pass.nothing_is_covered()).negated().then(cover));
        step.after(done)
    }
}

//! The steps that make a secret, deal one, or reveal one.

use enfilade_stdlib::secrecy::{PUBLIC, SecrecyOp};
use enfilade_stdlib::{ListOp, Op};
use enfilade_values::Type;

use super::steps::Follower;
use super::writing::*;
use crate::program::{Expr, Kind, LocalId, Secrecy};

impl Follower<'_, '_> {
    pub fn secret(&self, field: usize, unit: &Expr) -> Expr {
        apply(SecrecyOp::Read(field), [global(self.pass.globals.events), unit.clone()])
    }

    fn event(&self, op: SecrecyOp, unit: &Expr) -> Expr {
        let events = self.pass.globals.events;
        store(events, apply(op, [global(events), unit.clone()]))
    }

    pub fn note(&mut self, note: Secrecy, expr: &Expr) -> Expr {
        let mut done = Vec::new();
        match note {
            Secrecy::Reveal(field) => {
                done.push(self.event(SecrecyOp::Reveal(field), &expr.parts[0]))
            }
            Secrecy::Begin(field) => {
                let label = self.name(self.secret(field, &expr.parts[0]), &mut done);
                done.extend(self.touch(&[label]));
            }
            Secrecy::Show => done = self.show(&expr.parts[0]),
            Secrecy::LastSighting => done.push(self.note_last_sighting(&expr.parts[0])),
            Secrecy::Asked => done = self.refuse_what_cannot_be_supposed(&expr.parts[0]),
            _ => {}
        }
        steps(done)
    }

    /// Everybody sees the value of a local, and so sees that the rule has come this far.
    fn show(&self, value: &Expr) -> Vec<Expr> {
        let Some(&shown) = value.local_read().and_then(|it| self.labels.get(&it)) else {
            return Vec::new();
        };
        let reasons = self.control.iter().copied().chain(self.loops.iter().map(|it| it.ever));
        let cleared =
            reasons.map(|it| Expr::set(it, apply(SecrecyOp::Without, [it, shown].map(local))));
        cleared.chain([Expr::set(shown, word(PUBLIC))]).collect()
    }

    /// The steps by which the keeper of a `secret var` comes to know the named values that are put in it, such as a
    /// card from a deck that is nobody's.
    fn deal(&self, value: &Expr, secret: LocalId) -> Vec<Expr> {
        let dealt = match (&value.kind, &value.parts[..]) {
            (Kind::Op(Op::List(ListOp::Join)), [_, more])
                if matches!(more.kind, Kind::Op(Op::Build)) =>
            {
                &more.parts[..]
            }
            (Kind::Op(Op::List(ListOp::Join)), [_, more]) => std::slice::from_ref(more),
            _ => std::slice::from_ref(value),
        };
        let labels = dealt.iter().filter_map(|it| self.labels.get(&it.local_read()?));
        labels.map(|&it| Expr::set(it, apply(SecrecyOp::Dealt, [it, secret].map(local)))).collect()
    }

    /// Whatever settles a secret is as secret as it is: a roll, a draw, or a name that it is copied from.
    pub fn hide(&mut self, field: usize, unit: &Expr, block: &Expr) -> Expr {
        let mut done = vec![self.event(SecrecyOp::Hide(field), unit)];
        let secret = self.name(self.secret(field, unit), &mut done);
        done.extend(self.touch(&[secret]));
        let copied = block.parts[1..].iter().find_map(|step| {
            let value = step.parts.first()?;
            let value = field_at(value, ListOp::WithItem).map_or(value, |_| &value.parts[2]);
            Some(value.local_read())
        });
        let copied = copied.flatten().and_then(|local| self.labels.get(&local));
        done.extend(copied.map(|&held| raise(held, local(secret))));
        if !matches!(unit.ty, Type::Unit(_)) {
            done.extend(self.deal(&block.parts[1].parts[0], secret));
        }
        self.control.push(secret);
        done.push(self.sequence(block, &block.parts[1..]).0);
        self.control.pop();
        steps(done)
    }
}

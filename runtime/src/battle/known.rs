//! A battle as one side knows it.

use enfilade_compiler::program::{HidingSlots, SecretField, SecretSlots, SecretVar};
use enfilade_stdlib::secrecy;
use enfilade_values::{Fallible, Heap, NONE, Type, Types, UnitPart, Word};

use super::driver::Driver;
use super::survey::each;
use super::{Battle, Scene, SecretValue, Status};
use crate::TracedError;

/// Words of its own that a heap may have, before they are shared so that its clones stay quick to make.
const QUICK_TO_COPY: usize = 1 << 14;

impl Battle {
    /// A copy in which `side` is right in all that it supposes. The others' secrets have their defaults, their
    /// hidden units are out of play, and whatever those secrets changed unseen is as it last was. The copy can be played on, except that it
    /// leaves any rule under way which has already worked something out from such a secret.
    ///
    /// In a game with secrets this is `None`, unless the battle is between turns, has ended, or is waiting
    /// for that side's decision.
    pub fn known_to(&self, side: usize) -> Result<Option<Self>, TracedError> {
        let mut copy = self.clone();
        if let Some(slots) = &self.game.code.program.battle.secrets {
            match self.status() {
                Status::Decision(offer) if offer.side == side => {}
                Status::BetweenTurns | Status::Ended { .. } => {}
                _ => return Ok(None),
            }
            copy.drive(|driver| driver.forget_secrets(slots, side as Word))
                .map_err(TracedError::new)?;
        }
        copy.books.account.entries.clear();
        copy.run.trace.iter_mut().for_each(|trace| trace.forget_steps());
        if copy.run.heap.own_size() > QUICK_TO_COPY {
            copy.run.heap.share_all();
        }
        Ok(Some(copy))
    }
}

impl Driver<'_> {
    pub(super) fn forget_secrets(&mut self, slots: &SecretSlots, viewer: Word) -> Fallible<()> {
        let heap = &mut self.roller.context.heap;
        let globals = &mut self.roller.machine.slots;
        // Even whether one of the viewer's own fields is covered can depend on another side's secret.
        for (&holder, &covers) in &slots.covers {
            let events = globals[slots.events];
            globals[holder] =
                secrecy::supposed(heap, events, globals[covers], viewer, globals[holder])?;
            globals[covers] = heap.list(&[])?;
        }
        if let Some(hiding) = &slots.hiding {
            conceal(heap, globals, hiding, viewer)?;
        }
        for field in &slots.fields {
            globals[field.values] = disguised(heap, globals, slots.roster, field, viewer)?;
        }
        for var in &slots.vars {
            globals[var.values] = disguised_var(heap, globals, var, viewer)?;
        }
        globals[slots.covered] = 0;
        globals[slots.imaginer] = viewer;
        // Which rules have come up, and how much work they took, could give a secret away too.
        self.roller.context.coverage.clear();
        self.books.collector.renew_limits(&mut self.roller);
        Ok(())
    }

    /// Marks the hidden units in `scene`, and gives it the `secret var`s.
    pub(super) fn add_hidden_things(&mut self, scene: &mut Scene) -> Fallible<()> {
        let program = &*self.roller.context.code.program;
        let heap = &mut self.roller.context.heap;
        let globals = &self.roller.machine.slots;
        let places = |list: usize| -> Vec<usize> {
            let units = heap.get(globals[list]).iter();
            units.map(|&unit| UnitPart::Number.of(heap, unit) as usize - 1).collect()
        };
        for place in program.battle.hidden.into_iter().flat_map(places) {
            scene.pieces[place].is_hidden = true;
        }
        let Some(slots) = &program.battle.secrets else { return Ok(()) };
        if let Some(unseen) = slots.hiding.as_ref().map(|hiding| places(hiding.unseen)) {
            scene.leave_out(|place, _| unseen.binary_search(&place).is_ok());
        }
        for var in &slots.vars {
            for (row, &keeper) in var.keepers.iter().enumerate() {
                let value = heap.get(globals[var.values])[row];
                scene.secrets.push(SecretValue {
                    title: var.title.clone(),
                    side: (keeper != NONE).then_some(keeper as usize),
                    value: Some(in_words(&program.types, heap, &var.ty, value)?),
                    size: matches!(var.ty, Type::List(_)).then(|| heap.get(value).len()),
                    is_revealed: heap.get(globals[var.revealed])[row] != 0,
                });
            }
        }
        Ok(())
    }
}

fn in_words(types: &Types, heap: &mut Heap, ty: &Type, value: Word) -> Fallible<String> {
    let Type::List(item) = ty else { return types.title(heap, ty, value) };
    let titles = each(heap, value, |heap, word| types.title(heap, item, word))?;
    Ok(if titles.is_empty() { "none".to_owned() } else { titles.join(", ") })
}

/// Takes the units that are hidden from `viewer` out of the state.
fn conceal(
    heap: &mut Heap,
    globals: &mut [Word],
    slots: &HidingSlots,
    viewer: Word,
) -> Fallible<()> {
    let unseen = secrecy::unseen(heap, globals[slots.hidden], globals[slots.unseen], viewer)?;
    globals[slots.unseen] = unseen;
    for (&part, how) in &slots.concealed {
        globals[part] = how.apply(heap, globals[part], unseen, globals[slots.sightings])?;
    }
    Ok(())
}

/// The values of a `secret var`, with its disguise for each that is kept from `viewer`.
fn disguised_var(
    heap: &mut Heap,
    globals: &[Word],
    var: &SecretVar,
    viewer: Word,
) -> Fallible<Word> {
    let mut values = heap.get(globals[var.values]).to_vec();
    for (row, value) in values.iter_mut().enumerate() {
        if var.keepers[row] != viewer && heap.get(globals[var.revealed])[row] == 0 {
            *value = match var.ty {
                Type::List(_) => secrecy::disguised_list(heap, *value, var.disguise)?,
                _ => var.disguise,
            };
        }
    }
    heap.list(&values)
}

/// The list of a secret `field`, with its default for each unit that keeps it from `viewer`.
fn disguised(
    heap: &mut Heap,
    globals: &[Word],
    roster: usize,
    field: &SecretField,
    viewer: Word,
) -> Fallible<Word> {
    let mut values = heap.get(globals[field.values]).to_vec();
    let units = heap.get(globals[roster]).iter();
    let of_its_kind = units.filter(|&&unit| UnitPart::Kind.of(heap, unit) == field.kind as Word);
    let revealed = heap.get(globals[field.revealed]);
    for ((&unit, &is_revealed), value) in of_its_kind.zip(revealed).zip(&mut values) {
        if is_revealed == 0 && UnitPart::Side.of(heap, unit) != viewer {
            *value = field.default;
        }
    }
    heap.list(&values)
}

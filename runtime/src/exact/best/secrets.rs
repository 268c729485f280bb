//! Best play here sees the whole state. So it is refused wherever a side must choose without knowing all of that.

use enfilade_compiler::program::SecretSlots;
use enfilade_stdlib::secrecy;
use enfilade_values::{Fallible, Heap, RuntimeError, UnitPart, Word};

use crate::context::Context;
use crate::machine::Machine;
use crate::odds::NamedSide;

/// An error if anything is kept from the `side` that is about to choose.
pub fn refuse_any(context: &mut Context, machine: &Machine, side: Word) -> Fallible<()> {
    let code = context.code;
    let Some(slots) = &code.program.battle.secrets else { return Ok(()) };
    let Some(secret) = kept_from(side, slots, &mut context.heap, &machine.slots, &code.slots)?
    else {
        return Ok(());
    };
    let side = NamedSide::of(&code.program, side as usize).title;
    let message = format!(
        "There are no odds under best play, since {side} chooses here without knowing {secret}"
    );
    Err(RuntimeError::new("best-with-secrets", message).help(
        "They would be the odds if nothing were secret, and against a secret it may be best to bluff or to choose by \
         chance. `reveal` it before this choice, or fight battles with `simulate`, whose players keep secrets.",
    ))
}

/// A secret that is as it `first` was in every position is known to anybody who has read the rules.
fn kept_from(
    side: Word,
    slots: &SecretSlots,
    heap: &mut Heap,
    globals: &[Word],
    first: &[Word],
) -> Fallible<Option<String>> {
    for var in &slots.vars {
        let [now, revealed, first] =
            [globals[var.values], globals[var.revealed], first[var.values]]
                .map(|list| heap.get(list));
        let is_kept = |row: usize| {
            var.keepers[row] != side && revealed[row] == 0 && now.get(row) != first.get(row)
        };
        if (0..var.keepers.len()).any(is_kept) {
            return Ok(Some(format!("the secret \"{}\"", var.title)));
        }
    }
    for field in &slots.fields {
        let units = heap.get(globals[slots.roster]).iter();
        let units = units.filter(|&&unit| UnitPart::Kind.of(heap, unit) == field.kind as Word);
        let states = heap.get(globals[field.values]).iter().zip(heap.get(globals[field.revealed]));
        for (&unit, (&value, &is_revealed)) in units.zip(states) {
            if is_revealed == 0 && value != field.default && UnitPart::Side.of(heap, unit) != side {
                return Ok(Some(format!(
                    "a secret of {}",
                    heap.text(UnitPart::Name.of(heap, unit))
                )));
            }
        }
    }
    if let Some(hiding) = &slots.hiding {
        let unseen = secrecy::unseen(heap, globals[hiding.hidden], globals[hiding.unseen], side)?;
        if !heap.get(unseen).is_empty() {
            return Ok(Some("where a hidden unit is".to_owned()));
        }
    }
    let events = globals[slots.events];
    for (&holder, &covers) in slots.covers.iter().filter(|_| globals[slots.covered] != 0) {
        if secrecy::supposed(heap, events, globals[covers], side, globals[holder])?
            != globals[holder]
        {
            return Ok(Some("what a secret has changed".to_owned()));
        }
    }
    // A rule that is under way may still hold its old value.
    let is_replaced = secrecy::has_replaced_unseen(heap, events);
    Ok(is_replaced.then(|| "a secret that was replaced before it was revealed".to_owned()))
}

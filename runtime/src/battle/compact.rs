//! Between turns, drops the values that the game's state no longer holds.

use enfilade_grammar::with_stack_room;
use enfilade_stdlib::{Fallible, Heap, NONE, Turns, Type, Types, UnitPart, Word};
use rustc_hash::FxHashMap;

use super::Battle;

/// Garbage that is worth a fresh heap, in words. The odds that were remembered go with it.
const GARBAGE: usize = 1 << 21;

impl Battle<'_> {
    /// Nothing but the globals may be in use.
    pub(super) fn compact(&mut self) -> Fallible<()> {
        let (context, machine) = (&mut self.roller.context, &mut self.roller.machine);
        if context.heap.size() < self.heap_in_use + GARBAGE {
            return Ok(());
        }
        let (program, old) = (context.code.program, std::mem::take(&mut context.heap));
        context.forget_values();
        self.spare_heaps.lend_to(&mut context.heap);
        let mut mover = Mover {
            types: &program.types,
            old: &old,
            new: &mut context.heap,
            moved: FxHashMap::default(),
        };
        for (slot, ty) in machine.slots.iter_mut().zip(&program.global_types) {
            *slot = mover.value(ty, *slot)?;
        }
        self.heap_in_use = context.heap.size();
        context.heap.take_work();
        self.spare_heaps.take_back(old);
        Turns::shrink_to(self.heap_in_use);
        Ok(())
    }
}

struct Mover<'a> {
    types: &'a Types,
    old: &'a Heap,
    new: &'a mut Heap,
    /// Lists share their items. One object may be read as two types, so the type is in the key.
    moved: FxHashMap<(Word, *const Type), Word>,
}

impl<'a> Mover<'a> {
    fn value(&mut self, ty: &'a Type, word: Word) -> Fallible<Word> {
        match ty {
            Type::Optional(_) if word == NONE => Ok(word),
            Type::Optional(inner) => self.value(inner, word),
            Type::Number | Type::Measure(_) => self.new.store_number(&self.old.number(word)),
            Type::Enum(_) if self.old.case(word).1.is_empty() => Ok(word),
            Type::Int
            | Type::Bounded(..)
            | Type::Bool
            | Type::Hex
            | Type::Nothing
            | Type::Never
            | Type::Error => Ok(word),
            _ => {
                if let Some(&moved) = self.moved.get(&(word, ty)) {
                    return Ok(moved);
                }
                let moved = with_stack_room(|| self.object(ty, word))?;
                self.moved.insert((word, ty), moved);
                Ok(moved)
            }
        }
    }

    fn object(&mut self, ty: &'a Type, word: Word) -> Fallible<Word> {
        let (mut words, types) = (self.old.get(word).to_vec(), self.types);
        let of = |fields: &'a [enfilade_stdlib::Field]| fields.iter().map(|field| &field.ty);
        match ty {
            Type::Enum(id) => {
                self.row(of(&types.enums[*id].cases[words[0] as usize].fields), &mut words[1..])?
            }
            Type::Record(id) => self.row(of(&types.records[*id].fields), &mut words)?,
            Type::Tuple(parts) => self.row(parts.iter(), &mut words)?,
            Type::List(item) => self.row(std::iter::repeat(&**item), &mut words)?,
            Type::Unit(_) => {
                let fields = &types.units[words[UnitPart::Kind as usize] as usize].fields;
                self.row([&Type::Text].into_iter(), &mut words[UnitPart::Name as usize..])?;
                self.row(of(fields), &mut words[UnitPart::FirstField as usize..])?;
            }
            Type::Range(end) => {
                for at in [1, 3].into_iter().filter(|&at| self.old.get(word)[at] != NONE) {
                    words[at] = self.value(end, words[at])?;
                }
            }
            Type::Pool(face) => {
                let mut die = self.old.get(words[0]).to_vec();
                self.row(std::iter::repeat(&**face), &mut die[1..])?;
                words[0] = self.new.store(&die)?;
                self.row(std::iter::repeat(&**face), &mut words[1..])?;
            }
            _ => {}
        }
        self.new.store(&words)
    }

    fn row(&mut self, types: impl Iterator<Item = &'a Type>, words: &mut [Word]) -> Fallible<()> {
        for (ty, word) in types.zip(words) {
            *word = self.value(ty, *word)?;
        }
        Ok(())
    }
}

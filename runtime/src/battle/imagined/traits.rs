//! The fields of units and the rules' `var`s, read as numbers.

use enfilade_compiler::Program;
use enfilade_compiler::program::Storage;
use enfilade_values::{Heap, NONE, Type, UnitPart, Word};

use super::spot::amount;
use super::{Glance, Imagined};
use crate::battle::Game;
use crate::battle::survey::VICTORY;

/// An enum with more cases than this is more like a name than a state.
const MOST_CASES: usize = 16;
/// Items of a list of numbers that are read, as of a score for each side.
const ITEMS: usize = 4;
/// Traits of all the kinds of unit together, and likewise of the `var`s.
const MOST_TRAITS: usize = 160;

/// One number that can be read from the state: whether a field has one of its cases, or an amount.
#[derive(Clone, Debug)]
pub struct Trait {
    pub is_an_amount: bool,
    /// Whether it can change in a battle.
    pub varies: bool,
    pub is_read_by_victory: bool,
}

impl Trait {
    /// Whether it says what sort of unit this is, as its arm does.
    pub fn is_a_fixed_case(&self) -> bool {
        !self.varies && !self.is_an_amount
    }
}

/// A field or a `var`, with the place of its first trait.
#[derive(Clone, Debug)]
struct Source {
    ty: Type,
    storage: Storage,
    is_secret: bool,
    first: usize,
}

/// The traits that one game's units have, and those of its `var`s.
#[derive(Clone, Debug, Default)]
pub struct Traits {
    pub of_units: Vec<Trait>,
    pub of_vars: Vec<Trait>,
    /// Whether `victory` looks at where units stand.
    pub victory_reads_places: bool,
    kinds: Vec<Vec<Source>>,
    vars: Vec<Source>,
    /// For each kind, the column of its first `var` that names a side, as the holder of an objective does.
    holders: Vec<Option<usize>>,
}

/// How many traits a value of this type has, and whether they are amounts.
fn shape(program: &Program, ty: &Type) -> (usize, bool) {
    match ty {
        Type::Bool => (1, false),
        Type::Enum(id) => match program.types.enums[*id].cases.len() {
            cases @ ..=MOST_CASES => (cases, false),
            _ => (0, false),
        },
        Type::Optional(inner) if matches!(**inner, Type::Enum(_)) => shape(program, inner),
        Type::Optional(_) => (1, false),
        Type::List(item) if item.is_numeric() => (ITEMS, true),
        Type::List(_) => (1, true),
        _ => (usize::from(ty.is_numeric()), true),
    }
}

/// Gives `take` each trait of the value that is not zero, by its place among those of its type.
#[inline]
fn read(heap: &Heap, ty: &Type, word: Word, first: usize, take: &mut impl FnMut(usize, f32)) {
    let number = |ty: &Type, word| if ty.is_fraction() { amount(heap, word) } else { word as f32 };
    match ty {
        Type::Optional(_) if word == NONE => {}
        Type::Optional(inner) if !matches!(**inner, Type::Enum(_)) => take(first, 1.0),
        Type::Enum(_) | Type::Optional(_) => take(first + heap.case(word).0, 1.0),
        Type::List(item) if item.is_numeric() => {
            let items = heap.get(word).iter().take(ITEMS).enumerate();
            items.for_each(|(at, &word)| take(first + at, number(item, word)));
        }
        Type::List(_) => take(first, heap.get(word).len() as f32),
        _ if word != 0 => take(first, number(ty, word)),
        _ => {}
    }
}

impl Traits {
    pub fn of(game: &Game) -> Self {
        let program = &**game.program();
        let layout = &program.battle.layout;
        let is_read =
            |global: usize| game.code.routines[VICTORY].globals.contains(&(global as u32));
        let add = |all: &mut Vec<Trait>, ty: &Type, storage, is_secret| {
            let ((count, is_an_amount), first) = (shape(program, ty), all.len());
            let column = if let Storage::Column(global) = storage { Some(global) } else { None };
            let one = Trait {
                is_an_amount,
                varies: column.is_some(),
                is_read_by_victory: column.is_some_and(is_read),
            };
            (count > 0 && first + count <= MOST_TRAITS).then(|| {
                all.resize(first + count, one);
                Source { ty: ty.clone(), storage, is_secret, first }
            })
        };
        let mut traits = Self::default();
        for fields in &layout.fields {
            let all = &mut traits.of_units;
            let sources = fields.iter().filter_map(|it| add(all, &it.ty, it.storage, it.is_secret));
            traits.kinds.push(sources.collect());
            traits.holders.push(fields.iter().find_map(|field| match field.storage {
                Storage::Column(global) if !field.is_secret => {
                    (*field.ty.present() == Type::Enum(program.battle.sides)).then_some(global)
                }
                _ => None,
            }));
        }
        let mut vars: Vec<_> = layout.vars.iter().collect();
        vars.sort_by_key(|&&global| !is_read(global));
        for global in vars {
            let ty = program.global_types[*global].unbounded();
            traits.vars.extend(add(&mut traits.of_vars, &ty, Storage::Column(*global), false));
        }
        let places = ["_footprints", "_hexes"].iter().filter_map(|name| layout.library.get(*name));
        traits.victory_reads_places = places.copied().any(is_read);
        traits
    }

    /// Whether units of this kind can be held by a side.
    pub fn has_holder(&self, kind: usize) -> bool {
        self.holders[kind].is_some()
    }
}

impl Imagined<'_, '_> {
    /// Gives `take` each trait of a unit that is not zero, with its secret ones only if it `is_own`.
    #[inline]
    pub fn read_traits(
        &self,
        (traits, glance): (&Traits, &Glance),
        unit: usize,
        is_own: bool,
        mut take: impl FnMut(usize, f32),
    ) {
        let (heap, globals) = (self.heap(), self.globals());
        let object = heap.get(glance.words[unit]);
        let row = object[UnitPart::Row as usize] as usize - 1;
        for source in &traits.kinds[glance.units[unit].kind] {
            let word = match source.storage {
                _ if source.is_secret && !is_own => continue,
                Storage::Part(part) => object[part],
                // A line that met a fault may have left a unit half made.
                Storage::Column(global) => match heap.get(globals[global]).get(row) {
                    Some(&word) => word,
                    None => continue,
                },
            };
            read(heap, &source.ty, word, source.first, &mut take);
        }
    }

    /// Gives `take` each trait of the `var`s that is not zero.
    pub fn read_vars(&self, traits: &Traits, mut take: impl FnMut(usize, f32)) {
        for source in &traits.vars {
            if let Storage::Column(global) = source.storage {
                read(self.heap(), &source.ty, self.globals()[global], source.first, &mut take);
            }
        }
    }

    /// The side that holds a unit, if it is of a kind that can be held.
    pub fn holder(&self, (traits, glance): (&Traits, &Glance), unit: usize) -> Option<usize> {
        let column = self.globals()[traits.holders[glance.units[unit].kind]?];
        let row = UnitPart::Row.of(self.heap(), glance.words[unit]) as usize - 1;
        usize::try_from(*self.heap().get(column).get(row)?).ok()
    }
}

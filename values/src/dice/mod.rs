//! Dice, the pools that they make, and the generator that rolls them.

mod generator;
mod pool;

pub use generator::Generator;
pub use pool::Pool;

use crate::{Fallible, Heap, RuntimeError, Type, Types, Word, limits};

/// What a die is called, and how a person would roll it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DieStyle {
    Plain,
    /// Two six-sided dice, read as tens and units.
    TensAndUnits,
    /// Not a die at all, but one item drawn from a list.
    Bag,
}

/// A die with equally likely faces, lowest first. A face may be repeated.
#[derive(Clone, Copy)]
pub struct Die<'a> {
    pub style: DieStyle,
    pub faces: &'a [Word],
}

impl<'a> Die<'a> {
    pub fn store(
        types: &Types,
        heap: &mut Heap,
        face: &Type,
        style: DieStyle,
        mut faces: Vec<Word>,
    ) -> Fallible<Word> {
        match (faces.len(), style) {
            (0, DieStyle::Bag) => {
                Err(RuntimeError::new("empty-bag", "There is nothing left to draw")
                    .help("Check the list's `size` first, or fill it again."))
            }
            (0, _) => Err(RuntimeError::new("no-faces", "This die has no faces")),
            (count, _) => {
                Self::check_face_count(count)?;
                types.sort(heap, face, &mut faces);
                faces.insert(0, style as Word);
                heap.store(&faces)
            }
        }
    }

    /// `d6`, `d10`, and the odd one out, `d66`.
    pub fn numbered(types: &Types, heap: &mut Heap, sides: usize) -> Fallible<Word> {
        Self::check_face_count(sides)?;
        let (style, faces) = if sides == 66 {
            (
                DieStyle::TensAndUnits,
                (11..=66).filter(|face| (1..=6).contains(&(face % 10))).collect(),
            )
        } else {
            (DieStyle::Plain, (1..=sides as Word).collect())
        };
        Self::store(types, heap, &Type::Int, style, faces)
    }

    fn check_face_count(count: usize) -> Fallible<()> {
        if count > limits::DIE_FACES {
            return Err(RuntimeError::too_large("This die", limits::DIE_FACES, "faces"));
        }
        Ok(())
    }

    #[inline]
    pub fn load(heap: &'a Heap, handle: Word) -> Self {
        let object = heap.get(handle);
        let style = match object[0] {
            0 => DieStyle::Plain,
            1 => DieStyle::TensAndUnits,
            _ => DieStyle::Bag,
        };
        Self { style, faces: &object[1..] }
    }

    /// How many sides it has, if they are Ints numbered from one.
    pub fn sides(&self, face: &Type) -> Option<usize> {
        let numbered =
            *face == Type::Int && self.faces.iter().copied().eq(1..=self.faces.len() as Word);
        numbered.then_some(self.faces.len())
    }

    /// The die as the language writes it: `d6`, `d(0..9)`, `d([hit, miss])`.
    pub fn name(types: &Types, heap: &mut Heap, face: &Type, handle: Word) -> String {
        let die = Die::load(heap, handle);
        let (first, last) = (die.faces[0], die.faces[die.faces.len() - 1]);
        match die.sides(face) {
            _ if die.style == DieStyle::TensAndUnits => "d66".to_owned(),
            Some(sides) if sides != 66 => format!("d{sides}"),
            _ if *face == Type::Int && die.faces.iter().copied().eq(first..=last) => {
                format!("d({first}..{last})")
            }
            _ => {
                let faces = die.faces.to_vec();
                let list =
                    heap.list(&faces).map(|list| types.show(heap, &face.clone().list(), list));
                format!("d({})", list.unwrap_or_default())
            }
        }
    }
}

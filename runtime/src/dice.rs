//! Where the faces of a roll come from.

use enfilade_stdlib::dice::{Die, DieStyle, Generator};
use enfilade_stdlib::{Fallible, Fault, Heap, Type, Types, Value, Word};

/// One kind of die, about to be rolled.
#[derive(Clone, Copy)]
pub struct Throw<'a> {
    pub types: &'a Types,
    pub face: &'a Type,
    pub die: Word,
}

pub trait Dice {
    /// Rolls `count` dice, and hands each face to `take` in the order rolled.
    fn roll(
        &mut self,
        heap: &mut Heap,
        throw: Throw,
        count: usize,
        take: impl FnMut(Word),
    ) -> Fallible<()>;
}

impl Dice for Generator {
    #[inline(always)]
    fn roll(
        &mut self,
        heap: &mut Heap,
        throw: Throw,
        count: usize,
        mut take: impl FnMut(Word),
    ) -> Fallible<()> {
        let faces = Die::load(heap, throw.die).faces;
        // A copy can stay in registers.
        let mut generator = self.clone();
        (0..count).for_each(|_| take(faces[generator.below(faces.len())]));
        *self = generator;
        Ok(())
    }
}

/// Faces chosen by their places on each die. A search runs one again and again, a die longer each
/// time.
#[derive(Clone, Debug, Default)]
pub struct Script {
    pub places: Vec<usize>,
    pub used: usize,
    /// How many faces the first die past the end of the script has.
    pub wanted: Option<usize>,
}

impl Script {
    pub fn new(places: &[usize]) -> Self {
        Self { places: places.to_vec(), ..Self::default() }
    }

    pub(crate) fn next_face(&mut self, faces: &[Word]) -> Option<Word> {
        let face = faces[*self.places.get(self.used)? % faces.len()];
        self.used += 1;
        Some(face)
    }

    pub(crate) fn left(&self) -> usize {
        self.places.len() - self.used
    }
}

impl Dice for Script {
    fn roll(
        &mut self,
        heap: &mut Heap,
        throw: Throw,
        count: usize,
        mut take: impl FnMut(Word),
    ) -> Fallible<()> {
        let faces = Die::load(heap, throw.die).faces;
        for _ in 0..count {
            take(self.next_face(faces).ok_or_else(|| {
                self.wanted = Some(faces.len());
                Fault::new("too-few-dice", "The dice ran out")
            })?);
        }
        Ok(())
    }
}

/// Faces that a person gave, as text.
pub struct Given<'a> {
    faces: &'a [String],
    used: usize,
}

impl<'a> Given<'a> {
    pub fn new(faces: &'a [String]) -> Self {
        Self { faces, used: 0 }
    }

    pub(crate) fn finish(&self) -> Fallible<()> {
        let (used, left) = (self.used, &self.faces[self.used..]);
        if left.is_empty() {
            return Ok(());
        }
        let message = format!(
            "Too many dice were given: the rules needed only {used} of the {}",
            self.faces.len()
        );
        Err(Fault::new("leftover-dice", message)
            .help(format!("Left over: {}.", left[..left.len().min(20)].join(", "))))
    }

    fn next(&mut self, heap: &mut Heap, throw: Throw) -> Fallible<String> {
        let Some(face) = self.faces.get(self.used) else {
            let die = Die::name(throw.types, heap, throw.face, throw.die);
            let message = format!(
                "Too few dice were given: this needs another {die} after the {} given",
                self.used
            );
            return Err(Fault::new("too-few-dice", message));
        };
        self.used += 1;
        Ok(face.replace(['−', '–'], "-"))
    }

    fn face(&mut self, heap: &mut Heap, throw: Throw) -> Fallible<Word> {
        let mut text = self.next(heap, throw)?;
        let die = Die::load(heap, throw.die);
        let (style, sides, mut faces) = (die.style, die.sides(throw.face), die.faces.to_vec());
        if style == DieStyle::TensAndUnits && text.len() == 1 {
            text += &self.next(heap, throw)?;
        }
        if text == "0" && sides == Some(10) && style == DieStyle::Plain {
            return Ok(10);
        }
        faces.dedup();
        let found = match throw.face {
            Type::Int => text.parse().ok().filter(|face| faces.contains(face)),
            ty => faces.into_iter().find(|&face| {
                throw.types.read(heap, ty, face).is_ok_and(|value| is_written(&text, &value, throw))
            }),
        };
        found.ok_or_else(|| {
            let message = match style {
                DieStyle::Bag => format!("`{text}` is not among the items to draw from"),
                _ => format!(
                    "`{text}` is not a face of a {}",
                    Die::name(throw.types, heap, throw.face, throw.die)
                ),
            };
            let help = match text.as_str() {
                "00" => "Write `100`.".to_owned(),
                _ if text.contains(' ') && *throw.face == Type::Int => {
                    "Put a comma between one face and the next.".to_owned()
                }
                _ => format!("It is number {} of the dice given.", self.used),
            };
            Fault::new("impossible-die", message).help(help)
        })
    }
}

/// Whether `text` is a way to write `value`, or is the title of its case.
fn is_written(text: &str, value: &Value, throw: Throw) -> bool {
    let squeezed = |text: &str| text.replace([' ', '"'], "");
    let title = match (value, throw.face.present()) {
        (Value::Case { position, .. }, Type::Enum(id)) => {
            throw.types.enums[*id].cases[*position].title.as_deref()
        }
        _ => None,
    };
    title == Some(text)
        || [value.to_string(), value.in_decimals()]
            .iter()
            .any(|way| squeezed(way) == squeezed(text))
}

impl Dice for Given<'_> {
    fn roll(
        &mut self,
        heap: &mut Heap,
        throw: Throw,
        count: usize,
        mut take: impl FnMut(Word),
    ) -> Fallible<()> {
        (0..count).try_for_each(|_| self.face(heap, throw).map(&mut take))
    }
}

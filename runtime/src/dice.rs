//! Where the faces of a roll come from.

use enfilade_compiler::program::DiceOp;
use enfilade_stdlib::explosion_limit;
use enfilade_values::dice::{Die, DieStyle, Generator, Pool};
use enfilade_values::{Fallible, Heap, Range, RuntimeError, Type, Types, Value, Word};

/// One kind of die, about to be rolled.
#[derive(Clone, Copy)]
pub struct Throw<'a> {
    pub types: &'a Types,
    pub face: &'a Type,
    pub die: Word,
}

/// A source of faces for the dice that a run rolls.
pub trait Dice {
    /// Rolls `count` dice, and hands each face to `take` in the order rolled.
    fn roll(
        &mut self,
        heap: &mut Heap,
        throw: Throw,
        count: usize,
        take: impl FnMut(Word),
    ) -> Fallible<()>;

    /// Itself, if it is no more than a generator.
    fn as_generator(&mut self) -> Option<&mut Generator> {
        None
    }
}

impl Dice for Generator {
    fn as_generator(&mut self) -> Option<&mut Generator> {
        Some(self)
    }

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
pub struct ChosenFaces {
    pub places: Vec<usize>,
    pub used: usize,
    /// How many faces the first die past the end of the script has.
    pub wanted: Option<usize>,
}

impl ChosenFaces {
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

impl Dice for ChosenFaces {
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
                RuntimeError::new("too-few-dice", "The dice ran out")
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
        let used = self.used;
        let left = &self.faces[self.used..];
        if left.is_empty() {
            return Ok(());
        }
        let message = format!(
            "Too many dice were given: the rules needed only {used} of the {}",
            self.faces.len()
        );
        Err(RuntimeError::new("leftover-dice", message)
            .help(format!("Left over: {}.", left[..left.len().min(20)].join(", "))))
    }

    fn next(&mut self, heap: &mut Heap, throw: Throw) -> Fallible<String> {
        let Some(face) = self.faces.get(self.used) else {
            let die = Die::name(throw.types, heap, throw.face, throw.die);
            let message = format!(
                "Too few dice were given: this needs another {die} after the {} given",
                self.used
            );
            return Err(RuntimeError::new("too-few-dice", message));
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
            RuntimeError::new("impossible-die", message).help(help)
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

/// The faces of a dealt pool after `reroll` or `explode`, in no order. `tell` is shown each round.
pub(crate) fn roll_again(
    heap: &mut Heap,
    throw: Throw,
    op: DiceOp,
    operands: &[Word],
    dice: &mut impl Dice,
    mut tell: impl FnMut(&[Word]),
) -> Fallible<Vec<Word>> {
    Pool::die_to_roll_again(heap, throw.die)?;
    let mut fresh = Pool::load(heap, operands[0]).faces;
    let range = Range::load(heap, operands[1]);
    let rounds = if op == DiceOp::Explode { explosion_limit(fresh.len(), operands[2])? } else { 1 };
    let mut faces = Vec::new();
    for _ in 0..rounds {
        let is_hit = |face: &&Word| range.contains(throw.types, heap, throw.face, **face);
        let again = fresh.iter().filter(is_hit).count();
        if again == 0 {
            break;
        }
        faces.extend(fresh.iter().filter(|face| op == DiceOp::Explode || !is_hit(face)));
        fresh.clear();
        dice.roll(heap, throw, again, |face| fresh.push(face))?;
        tell(&fresh);
    }
    faces.append(&mut fresh);
    Ok(faces)
}

//! Calls the library's functions by name, with their arguments in a heap, as a program does.

use enfilade_geometry::plane::{Footprint, Point};
use enfilade_values::{Fallible, Heap, NONE, Rational, Word};

use crate::Op;
use crate::library::Builtin;
use crate::plane::Stored;

pub fn call<T: Answer>(name: &str, args: &[&dyn Argument]) -> T {
    try_call(name, args).unwrap()
}

pub fn try_call<T: Answer>(name: &str, args: &[&dyn Argument]) -> Fallible<T> {
    let heap = &mut Heap::default();
    let args: Vec<Word> = args.iter().map(|arg| arg.word(heap)).collect();
    let Some(Builtin::Op(Op::Plane(op))) = Builtin::named(name).next() else { panic!("{name}") };
    let word = op.apply(heap, &mut Default::default(), &args)?;
    Ok(T::read(heap, word))
}

/// A case of an enum, or an Int: a word that stands for itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Case(pub Word);

#[derive(Clone, Debug)]
pub struct Feature {
    pub terrain: Case,
    pub points: Vec<Point>,
    pub is_area: bool,
    pub width: i64,
}

impl Feature {
    pub fn area(terrain: Case, points: &[Point]) -> Self {
        Self { terrain, points: points.to_vec(), is_area: true, width: 0 }
    }

    pub fn line(terrain: Case, points: &[Point], width: i64) -> Self {
        Self { terrain, points: points.to_vec(), is_area: false, width }
    }
}

pub type Stretch = (i64, Vec<Case>);

pub trait Argument {
    fn word(&self, heap: &mut Heap) -> Word;
}

fn record(heap: &mut Heap, fields: &[&dyn Argument]) -> Word {
    let words: Vec<Word> = fields.iter().map(|field| field.word(heap)).collect();
    heap.store(&words).unwrap()
}

impl Argument for i64 {
    fn word(&self, heap: &mut Heap) -> Word {
        heap.whole_number(*self).unwrap()
    }
}

impl Argument for Rational {
    fn word(&self, heap: &mut Heap) -> Word {
        heap.store_number(self).unwrap()
    }
}

impl Argument for Case {
    fn word(&self, _: &mut Heap) -> Word {
        self.0
    }
}

impl Argument for Point {
    fn word(&self, heap: &mut Heap) -> Word {
        record(heap, &[&self.x, &self.y])
    }
}

impl Argument for Footprint {
    fn word(&self, heap: &mut Heap) -> Word {
        record(heap, &[&self.position, &self.facing, &self.width, &self.depth])
    }
}

impl Argument for Feature {
    fn word(&self, heap: &mut Heap) -> Word {
        let (is_area, title) = (Case(self.is_area.into()), Case(heap.store_text("").unwrap()));
        record(heap, &[&self.terrain, &self.points, &is_area, &self.width, &title])
    }
}

impl<T: Argument> Argument for Option<T> {
    fn word(&self, heap: &mut Heap) -> Word {
        self.as_ref().map_or(NONE, |value| value.word(heap))
    }
}

impl<T: Argument> Argument for Vec<T> {
    fn word(&self, heap: &mut Heap) -> Word {
        let items: Vec<Word> = self.iter().map(|item| item.word(heap)).collect();
        heap.list(&items).unwrap()
    }
}

pub trait Answer {
    fn read(heap: &mut Heap, word: Word) -> Self;
}

impl Answer for i64 {
    fn read(_: &mut Heap, word: Word) -> Self {
        enfilade_values::number::small_whole(word).unwrap()
    }
}

impl Answer for bool {
    fn read(_: &mut Heap, word: Word) -> Self {
        word == 1
    }
}

impl Answer for Case {
    fn read(_: &mut Heap, word: Word) -> Self {
        Self(word)
    }
}

impl Answer for Point {
    fn read(heap: &mut Heap, word: Word) -> Self {
        Self::load(heap, word).unwrap()
    }
}

impl Answer for Footprint {
    fn read(heap: &mut Heap, word: Word) -> Self {
        Self::load(heap, word).unwrap()
    }
}

impl<A: Answer, B: Answer> Answer for (A, B) {
    fn read(heap: &mut Heap, word: Word) -> Self {
        let [a, b] = heap.get(word).try_into().unwrap();
        (A::read(heap, a), B::read(heap, b))
    }
}

impl<T: Answer> Answer for Option<T> {
    fn read(heap: &mut Heap, word: Word) -> Self {
        (word != NONE).then(|| T::read(heap, word))
    }
}

impl<T: Answer> Answer for Vec<T> {
    fn read(heap: &mut Heap, word: Word) -> Self {
        let items = heap.get(word).to_vec();
        items.into_iter().map(|item| T::read(heap, item)).collect()
    }
}

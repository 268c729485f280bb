//! Takes a value out of the heap, unless it is too large to be written out.

use enfilade_geometry::hex::Hex;

use super::{BYTES_IN_A_PART, Value, parts_of_number};
use crate::dice::Pool;
use crate::{Edge, Fallible, Field, Heap, NONE, Range, Rational, RuntimeError, Type, Types};
use crate::{MemoryGate, UnitPart, Word, limits};

pub fn read(types: &Types, heap: &mut Heap, ty: &Type, word: Word) -> Fallible<Value> {
    Reader { types, heap, parts: 0 }.read(ty, word)
}

struct Reader<'a> {
    types: &'a Types,
    heap: &'a mut Heap,
    parts: usize,
}

impl Reader<'_> {
    fn read(&mut self, ty: &Type, word: Word) -> Fallible<Value> {
        self.parts += 1;
        self.heap.charge(40);
        MemoryGate::hold_values(self.parts);
        if self.parts > limits::VALUE_PARTS {
            return Err(RuntimeError::too_large("This value", limits::VALUE_PARTS, "parts"));
        }
        let types = self.types;
        Ok(match ty {
            Type::Int | Type::Bounded(..) => Value::Number(word.into()),
            Type::Number => Value::Number(self.number(word)),
            Type::Measure(dimension) => {
                let (amount, unit) = (self.number(word), String::new());
                Value::Measure { amount, unit, dimension: dimension.clone() }
            }
            Type::Bool => Value::Bool(word != 0),
            Type::Hex => Value::Hex(Hex::from_number(word)),
            Type::Text => Value::Text(self.text(word)),
            Type::Optional(_) if word == NONE => Value::None,
            Type::Optional(inner) => self.read(inner, word)?,
            Type::Enum(id) => {
                let (position, words) = self.heap.case(word);
                let case = &types.enums[*id].cases[position];
                let fields = self.fields(&case.fields, words.to_vec())?;
                Value::Case { position, name: self.name(&case.name), fields }
            }
            Type::Record(id) => {
                let record = &types.records[*id];
                let fields = self.fields(&record.fields, self.heap.get(word).to_vec())?;
                Value::Record { name: self.name(&record.name), fields }
            }
            Type::Unit(_) => Value::Unit {
                number: UnitPart::Number.of(self.heap, word) as usize,
                name: self.text(UnitPart::Name.of(self.heap, word)),
            },
            Type::Tuple(parts) => {
                Value::Tuple(self.row(parts.iter(), self.heap.get(word).to_vec())?)
            }
            Type::List(item) => Value::List(self.items(item, self.heap.get(word).to_vec())?),
            Type::Pool(face) => {
                let pool = Pool::load(self.heap, word);
                if !face.is_numeric() {
                    return Ok(Value::List(self.items(face, pool.faces)?));
                }
                let sum = pool.sum(self.heap, face)?;
                self.read(face, sum)?
            }
            Type::Range(end) => self.range(end, Range::load(self.heap, word))?,
            Type::Nothing | Type::Never | Type::Error => Value::Nothing,
        })
    }

    fn text(&mut self, word: Word) -> String {
        let words = self.heap.get(word).len();
        self.parts += 8 * words / BYTES_IN_A_PART;
        self.heap.charge(8 * words);
        self.heap.text(word)
    }

    /// A name is as long as its author made it, and every value has its own copy.
    fn name(&mut self, name: &str) -> String {
        self.parts += name.len() / BYTES_IN_A_PART;
        self.heap.charge(name.len() / BYTES_IN_A_PART * BYTES_IN_A_PART);
        name.to_owned()
    }

    fn number(&mut self, word: Word) -> Rational {
        let number = self.heap.operand(word);
        self.parts += parts_of_number(&number);
        number
    }

    fn row<'t>(
        &mut self,
        types: impl Iterator<Item = &'t Type>,
        words: Vec<Word>,
    ) -> Fallible<Vec<Value>> {
        let mut values = Vec::with_capacity(words.len());
        for (ty, word) in types.zip(words) {
            values.push(self.read(ty, word)?);
        }
        Ok(values)
    }

    fn items(&mut self, ty: &Type, words: Vec<Word>) -> Fallible<Vec<Value>> {
        self.row(std::iter::repeat(ty), words)
    }

    fn fields(&mut self, fields: &[Field], words: Vec<Word>) -> Fallible<Vec<(String, Value)>> {
        let values = self.row(fields.iter().map(|field| &field.ty), words)?;
        Ok(fields.iter().map(|field| self.name(&field.name)).zip(values).collect())
    }

    fn range(&mut self, ty: &Type, Range { low, high }: Range) -> Fallible<Value> {
        let (ends, prefix) = match (low.0, high.0) {
            (Edge::Endless, Edge::Included) => (vec![high.1], "up to "),
            (Edge::Endless, _) => (vec![high.1], "under "),
            (Edge::Included, Edge::Endless) => (vec![low.1], "at least "),
            (_, Edge::Endless) => (vec![low.1], "over "),
            _ if low == high => (vec![low.1], "exactly "),
            _ => (vec![low.1, high.1], ""),
        };
        Ok(Value::Range(self.items(ty, ends)?, prefix))
    }
}

impl MemoryGate {
    /// The same as [`MemoryGate::hold`], for so many parts of values that have left the heap.
    #[inline]
    pub fn hold_values(parts: usize) {
        Self::hold(parts * (size_of::<Value>() / 8));
    }
}

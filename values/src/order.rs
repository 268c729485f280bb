//! The order of the values of each type.

use std::cmp::Ordering;

use crate::{Edge, Field, Heap, NONE, Range, Type, Types, UnitPart, Word};

impl Types {
    pub fn compare(&self, heap: &Heap, ty: &Type, left: Word, right: Word) -> Ordering {
        if left == right {
            return Ordering::Equal;
        }
        let by_fields = |fields: &[Field], left: &[Word], right: &[Word]| {
            self.compare_rows(heap, fields.iter().map(|field| &field.ty), left, right)
        };
        match ty {
            Type::Number | Type::Measure(_) => heap.compare_numbers(left, right),
            Type::Text => heap.text(left).cmp(&heap.text(right)),
            Type::Optional(inner) if left != NONE && right != NONE => {
                self.compare(heap, inner, left, right)
            }
            Type::Enum(id) => {
                let ((first, left), (second, right)) = (heap.case(left), heap.case(right));
                let fields = &self.enums[*id].cases[first].fields;
                first.cmp(&second).then_with(|| by_fields(fields, left, right))
            }
            Type::Record(id) => {
                by_fields(&self.records[*id].fields, heap.get(left), heap.get(right))
            }
            Type::Unit(_) => UnitPart::Number.of(heap, left).cmp(&UnitPart::Number.of(heap, right)),
            Type::Tuple(parts) => {
                self.compare_rows(heap, parts.iter(), heap.get(left), heap.get(right))
            }
            Type::List(item) => {
                self.compare_rows(heap, std::iter::repeat(&**item), heap.get(left), heap.get(right))
            }
            // These have no natural order, but which face a seed rolls must not depend on handles.
            Type::Range(end) => {
                let [left, right] = [left, right].map(|range| Range::load(heap, range));
                let by_end = |(a, x): (Edge, Word), (b, y): (Edge, Word)| {
                    (a as u8).cmp(&(b as u8)).then_with(|| self.compare(heap, end, x, y))
                };
                by_end(left.low, right.low).then_with(|| by_end(left.high, right.high))
            }
            Type::Pool(face) => {
                let by_faces = |a: Word, b: Word| {
                    self.compare_rows(
                        heap,
                        std::iter::repeat(&**face),
                        &heap.get(a)[1..],
                        &heap.get(b)[1..],
                    )
                };
                by_faces(left, right).then_with(|| by_faces(heap.get(left)[0], heap.get(right)[0]))
            }
            _ => left.cmp(&right),
        }
    }

    fn compare_rows<'a>(
        &self,
        heap: &Heap,
        types: impl Iterator<Item = &'a Type>,
        left: &[Word],
        right: &[Word],
    ) -> Ordering {
        match types.zip(left.iter().zip(right)).find(|(_, (a, b))| a != b) {
            Some((ty, (&a, &b))) => self.compare(heap, ty, a, b),
            None => left.len().cmp(&right.len()),
        }
    }

    /// Lowest first.
    pub fn sort(&self, heap: &mut Heap, ty: &Type, words: &mut [Word]) {
        heap.charge(words.len() * 8);
        if self.orders_by_word(ty) {
            words.sort_unstable();
        } else {
            words.sort_by(|&a, &b| self.compare(heap, ty, a, b));
        }
    }
}

//! What an option comes to, whatever its type: a case, a unit, a place, an angle, a length and some numbers.

use enfilade_compiler::Program;
use enfilade_compiler::program::DecisionPart;
use enfilade_geometry::hex::Hex;
use enfilade_values::{Field, Heap, NONE, Type, Word};

use super::spot::{amount, inches, radians, read_footprint, read_point};
use super::{Imagined, Plane, Spot, place_of};
use crate::code::Task;

/// How far into records, cases and lists an option is read, and how many parts of each.
const DEPTH: usize = 3;
const WIDTH: usize = 12;

/// The first part of each sort that an option has.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gist {
    /// A number for its case, or for all of them if it is a tuple.
    pub case: Option<u32>,
    pub unit: Option<usize>,
    pub place: Option<Spot>,
    /// The way that a unit would face in that place.
    pub heading: Option<Spot>,
    /// In radians.
    pub angle: Option<f32>,
    /// In inches.
    pub length: Option<f32>,
    pub numbers: [f32; 3],
    pub numbers_found: usize,
}

impl Gist {
    /// Whether it is a case that has no unit, place, angle or length with it.
    pub fn is_a_bare_case(&self) -> bool {
        let has_a_way = self.place.is_some() || self.angle.is_some() || self.length.is_some();
        self.case.is_some() && self.unit.is_none() && !has_a_way
    }
}

struct Reader<'a> {
    program: &'a Program,
    heap: &'a Heap,
    plane: Plane,
    gist: Gist,
}

impl Imagined<'_, '_> {
    /// Adds the gist of each of the options at `places`, of the decision that is waiting.
    pub fn read_gists(&self, plane: Plane, places: &[usize], gists: &mut Vec<Gist>) {
        let Some(parts) = self.parts() else { return };
        let Task::Decide { option, .. } = &parts.site.task else { return };
        let options = parts.items(DecisionPart::Options);
        let mut reader =
            Reader { program: self.program(), heap: parts.heap, plane, gist: Gist::default() };
        for &place in places {
            reader.read(option, options[place], 0);
            gists.push(std::mem::take(&mut reader.gist));
        }
    }
}

impl Reader<'_> {
    fn read(&mut self, ty: &Type, word: Word, depth: usize) {
        let Self { program, heap, .. } = *self;
        match ty {
            _ if depth > DEPTH => {}
            Type::Optional(_) if word == NONE && depth == 0 => self.gist.case = Some(u32::MAX),
            Type::Optional(inner) if word != NONE => self.read(inner, word, depth),
            Type::Int | Type::Bounded(..) => self.number(word as f32),
            Type::Bool if depth == 0 => self.case(word as u32, depth),
            Type::Bool => self.number(word as f32),
            Type::Measure(it) if it.kind() == Some(program.battle.angle) => {
                self.gist.angle.get_or_insert_with(|| radians(amount(heap, word)));
            }
            Type::Measure(_) if self.is_a_length(ty) => {
                self.gist.length.get_or_insert_with(|| inches(amount(heap, word)));
            }
            Type::Number | Type::Measure(_) => self.number(amount(heap, word)),
            Type::Hex => {
                self.gist.place.get_or_insert(self.plane.spot_of(Hex::from_number(word)));
            }
            Type::Unit(_) => {
                self.gist.unit.get_or_insert_with(|| place_of(heap, word));
            }
            Type::Enum(id) => {
                let (case, words) = heap.case(word);
                self.case(case as u32, depth);
                self.fields(&program.types.enums[*id].cases[case].fields, words, depth);
            }
            Type::Record(id) => self.record(*id, word, depth),
            Type::Tuple(parts)
                if parts.len() == 2 && parts.iter().all(|it| self.is_a_length(it)) =>
            {
                self.gist.place.get_or_insert_with(|| read_point(heap, word));
            }
            Type::Tuple(parts) => {
                for (ty, &word) in parts.iter().zip(heap.get(word)).take(WIDTH) {
                    self.read(ty, word, depth + usize::from(!matches!(ty, Type::Enum(_))));
                }
            }
            // A list of places is a path.
            Type::List(item) => {
                let items = heap.get(word);
                self.number(items.len() as f32);
                items.last().into_iter().for_each(|&last| self.read(item, last, depth + 1));
            }
            _ => {}
        }
    }

    fn is_a_length(&self, ty: &Type) -> bool {
        matches!(ty, Type::Measure(it) if it.kind() == Some(self.program.battle.length))
    }

    fn case(&mut self, case: u32, depth: usize) {
        self.gist.case = match self.gist.case {
            None => Some(case),
            Some(earlier) if depth == 0 => Some(earlier.wrapping_add(1).wrapping_mul(1021) ^ case),
            earlier => earlier,
        };
    }

    fn number(&mut self, number: f32) {
        if let Some(room) = self.gist.numbers.get_mut(self.gist.numbers_found) {
            *room = number;
            self.gist.numbers_found += 1;
        }
    }

    fn fields(&mut self, fields: &[Field], words: &[Word], depth: usize) {
        for (field, &word) in fields.iter().zip(words).take(WIDTH) {
            self.read(&field.ty, word, depth + 1);
        }
    }

    /// The library's records are known by their names and fields, since the library of a save may lack them.
    fn record(&mut self, id: usize, word: Word, depth: usize) {
        let (record, words) = (&self.program.types.records[id], self.heap.get(word));
        match (&*record.name, &record.fields[..]) {
            _ if id == self.program.battle.route => self.fields(&record.fields[..1], words, depth),
            ("Footprint", [_, _, _, last]) if last.name == "depth" => {
                if self.gist.place.is_none() {
                    let (place, heading) = read_footprint(self.heap, word);
                    (self.gist.place, self.gist.heading) = (Some(place), Some(heading));
                }
            }
            ("Move", [_, end, _, _, _, _, _, _, contact, ..]) if contact.name == "contact" => {
                self.read(&end.ty, words[1], depth);
                self.read(&contact.ty, words[8], depth.max(1));
            }
            _ => self.fields(&record.fields, words, depth),
        }
    }
}

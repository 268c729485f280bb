//! Values that have left the heap, to be sorted and shown.

mod packing;
mod reader;

use std::fmt::{self, Display, Formatter};

use enfilade_geometry::hex::Hex;
use serde::{Deserialize, Serialize};

use crate::number::to_f64;
use crate::{Dimension, Fallible, Heap, Rational, Type, Types, Word};

/// A value that has been read out of the heap, to be shown or kept. Those of one type that were
/// read together sort in their natural order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Value {
    None,
    Nothing,
    Bool(bool),
    Number(Rational),
    Measure {
        amount: Rational,
        unit: String,
        dimension: Dimension,
    },
    Text(String),
    Hex(#[serde(with = "packing::PackedHex")] Hex),
    Case {
        position: usize,
        name: String,
        fields: Vec<(String, Value)>,
    },
    Record {
        name: String,
        fields: Vec<(String, Value)>,
    },
    /// `number` is its place among all units, from one.
    Unit {
        number: usize,
        name: String,
    },
    Tuple(Vec<Value>),
    List(Vec<Value>),
    /// The one or two ends of a range, and the words that go before them.
    Range(Vec<Value>, #[serde(deserialize_with = "packing::range_words")] packing::RangeWords),
}

impl Types {
    /// Reads a value with its measures still in grains, ready for [`Types::choose_units`].
    pub fn read_in_grains(&self, heap: &mut Heap, ty: &Type, word: Word) -> Fallible<Value> {
        reader::read(self, heap, ty, word)
    }

    pub fn read(&self, heap: &mut Heap, ty: &Type, word: Word) -> Fallible<Value> {
        let mut value = self.read_in_grains(heap, ty, word)?;
        self.choose_units([&mut value]);
        Ok(value)
    }

    /// The value as the language writes it, short enough for a message.
    pub fn show(&self, heap: &mut Heap, ty: &Type, word: Word) -> String {
        const LONGEST: usize = 200;
        let text = self.read(heap, ty, word).map_or_else(|_| "...".into(), |v| v.written());
        match text.char_indices().nth(LONGEST) {
            Some((end, _)) => format!("{} ...", &text[..end]),
            None => text,
        }
    }

    /// The value in words for a player: a case by its title, and a Bool as yes or no.
    pub fn title(&self, heap: &mut Heap, ty: &Type, word: Word) -> Fallible<String> {
        let value = self.read(heap, ty, word)?.off_the_tape();
        Ok(match (&value, ty.present()) {
            (Value::Bool(truth), _) => if *truth { "yes" } else { "no" }.to_owned(),
            (Value::Case { position, name, .. }, Type::Enum(id)) => {
                let title = self.enums[*id].cases[*position].title.clone();
                let fields = value.to_string()[name.len()..].replacen('(', " (", 1);
                title.unwrap_or_else(|| name.replace('_', " ")) + &fields
            }
            _ => value.to_string(),
        })
    }

    /// Puts each measure in `value` into the unit that `choose` names, if its kind has one of that
    /// name. `choose` is given the names of its kind and of its present unit.
    pub fn change_units(
        &self,
        value: &mut Value,
        mut choose: impl FnMut(&str, &str) -> Option<String>,
    ) {
        let mut measures = Vec::new();
        value.collect_measures(&mut measures);
        for (amount, unit, dimension) in measures {
            let Some(measure) = dimension.kind().map(|kind| &self.measures[kind]) else { continue };
            let find = |name: &str| measure.units.iter().find(|known| known.name == name);
            if let Some((old, new)) =
                find(unit).zip(choose(&measure.name, unit).and_then(|name| find(&name)))
            {
                (*amount, *unit) = (&*amount * &old.grains / &new.grains, new.name.clone());
            }
        }
    }

    /// `1 men` becomes `1 man`: a second unit of the same size is taken to be the singular.
    pub fn put_one_in_the_singular(&self, value: &mut Value) {
        let Value::Measure { amount, unit, dimension } = value else { return };
        let units = dimension.kind().map_or(&[][..], |kind| &self.measures[kind].units);
        let size = units.iter().find(|known| known.name == *unit).map(|known| &known.grains);
        let singular = units.iter().filter(|other| Some(&other.grains) == size).nth(1);
        if let Some(singular) = singular.filter(|_| *amount == Rational::ONE) {
            unit.clone_from(&singular.name);
        }
    }

    /// Puts values that are in grains into units, the same for every measure of a kind.
    pub fn choose_units<'a>(&self, values: impl IntoIterator<Item = &'a mut Value>) {
        let mut measures = Vec::new();
        values.into_iter().for_each(|value| value.collect_measures(&mut measures));
        if measures.is_empty() {
            return;
        }
        let unit_for = |kind: usize| {
            let of_kind =
                measures.iter().filter(|(_, _, dimension)| dimension.kind() == Some(kind));
            self.measures[kind].unit_for(&of_kind.map(|(amount, ..)| &**amount).collect::<Vec<_>>())
        };
        let units: Vec<_> = (0..self.measures.len()).map(unit_for).collect();
        for (amount, unit, dimension) in measures {
            for &(kind, power) in dimension.powers() {
                for _ in 0..power.unsigned_abs() {
                    let grains = &units[kind].grains;
                    *amount = if power > 0 { &*amount / grains } else { &*amount * grains };
                }
            }
            *unit = dimension.spell("*", "/", |kind| &units[kind].name);
        }
    }
}

const BYTES_IN_A_PART: usize = 64;

fn parts_of_number(number: &Rational) -> usize {
    use dashu::base::BitTest;
    number.numerator().bit_len().max(number.denominator().bit_len()) / 64
}

type MeasureParts<'a> = (&'a mut Rational, &'a mut String, &'a Dimension);

impl Value {
    /// A measure of its memory: one for each value in it, and more for long texts and numbers.
    pub fn parts(&self) -> usize {
        1 + match self {
            Value::None | Value::Nothing | Value::Bool(_) | Value::Hex(_) => 0,
            Value::Number(amount) | Value::Measure { amount, .. } => parts_of_number(amount),
            Value::Text(text) | Value::Unit { name: text, .. } => text.len() / BYTES_IN_A_PART,
            Value::Case { name, fields, .. } | Value::Record { name, fields } => {
                let each =
                    fields.iter().map(|(name, it)| name.len() / BYTES_IN_A_PART + it.parts());
                name.len() / BYTES_IN_A_PART + each.sum::<usize>()
            }
            Value::Tuple(items) | Value::List(items) | Value::Range(items, _) => {
                items.iter().map(Value::parts).sum()
            }
        }
    }

    /// The number, or the amount of a measure in its unit.
    pub fn amount(&self) -> Option<&Rational> {
        match self {
            Value::Number(amount) | Value::Measure { amount, .. } => Some(amount),
            _ => None,
        }
    }

    /// As `Display`, but with a text in its quotation marks.
    pub fn written(&self) -> String {
        match self {
            Value::Text(text) => format!("\"{text}\""),
            other => other.to_string(),
        }
    }

    /// Another `amount` in its unit, if it has one.
    pub fn with_amount(&self, amount: Rational) -> Value {
        match self.clone() {
            Value::Measure { unit, dimension, .. } => Value::Measure { amount, unit, dimension },
            _ => Value::Number(amount),
        }
    }

    /// As `Display`, but with an amount as the nearest decimal.
    pub fn in_decimals(&self) -> String {
        match self {
            Value::Number(number) => to_f64(number).to_string(),
            Value::Measure { amount, unit, .. } => Value::with_unit(to_f64(amount), unit),
            other => other.to_string(),
        }
    }

    /// `amount` and `unit` as they are usually written: `9in`, but `480 men`.
    pub fn with_unit(amount: impl Display, unit: &str) -> String {
        let touches = unit.chars().count() <= 2 || ["min", "deg"].contains(&unit);
        match unit.strip_prefix("1/") {
            Some(below) => format!("{amount} per {below}"),
            None => format!("{amount}{}{unit}", if touches { "" } else { " " }),
        }
    }

    /// With each measured amount, such as 79807/25400in, to two decimal places.
    pub fn off_the_tape(mut self) -> Self {
        let mut measures = Vec::new();
        self.collect_measures(&mut measures);
        for (amount, ..) in measures {
            if *amount.denominator() > 100u8.into() && !(&*amount * Rational::from(1000)).is_int() {
                *amount =
                    Rational::from_parts((&*amount * Rational::from(100)).round(), 100u8.into());
            }
        }
        self
    }

    fn collect_measures<'a>(&'a mut self, found: &mut Vec<MeasureParts<'a>>) {
        match self {
            Value::Measure { amount, unit, dimension } => found.push((amount, unit, dimension)),
            Value::Case { fields, .. } | Value::Record { fields, .. } => {
                fields.iter_mut().for_each(|(_, value)| value.collect_measures(found));
            }
            Value::Tuple(items) | Value::List(items) | Value::Range(items, _) => {
                items.iter_mut().for_each(|value| value.collect_measures(found));
            }
            _ => {}
        }
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let join =
            |items: &[Value], gap| items.iter().map(Value::written).collect::<Vec<_>>().join(gap);
        match self {
            Value::None => write!(f, "none"),
            Value::Nothing => write!(f, "nothing"),
            Value::Bool(truth) => write!(f, "{truth}"),
            Value::Hex(hex) => write!(f, "{hex}"),
            Value::Number(number) => write!(f, "{number}"),
            Value::Measure { amount, unit, .. } => {
                write!(f, "{}", Value::with_unit(amount_of_measure(amount), unit))
            }
            Value::Text(text) | Value::Unit { name: text, .. } => write!(f, "{text}"),
            Value::Case { name, fields, .. } if fields.is_empty() => write!(f, "{name}"),
            Value::Case { name, fields, .. } | Value::Record { name, fields } => {
                let fields: Vec<String> = fields
                    .iter()
                    .map(|(name, value)| format!("{name}: {}", value.written()))
                    .collect();
                write!(f, "{name}({})", fields.join(", "))
            }
            Value::Tuple(items) => write!(f, "({})", join(items, ", ")),
            Value::List(items) => write!(f, "[{}]", join(items, ", ")),
            Value::Range(ends, prefix) => write!(f, "{prefix}{}", join(ends, "..")),
        }
    }
}

/// A name as a heading: `first_fire` is "First fire".
pub fn in_words(name: &str) -> String {
    let mut letters = name.chars().map(|c| if c == '_' { ' ' } else { c });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// As it would be read off a tape: 7.25 and not 29/4, but 1/2.
fn amount_of_measure(amount: &Rational) -> String {
    let thousandths = amount * Rational::from(1000);
    let is_small = *amount < Rational::ONE && *amount > Rational::NEG_ONE;
    if !thousandths.is_int()
        || amount.is_int()
        || (is_small && (amount * Rational::from(8)).is_int())
    {
        return amount.to_string();
    }
    let digits = format!("{:0>4}", thousandths.numerator().to_string().trim_start_matches('-'));
    let (whole, decimals) = digits.split_at(digits.len() - 3);
    format!(
        "{}{whole}.{}",
        if *amount < Rational::ZERO { "-" } else { "" },
        decimals.trim_end_matches('0')
    )
}

//! What the options of a decision mean, in the terms of the table.

use enfilade_compiler::Program;
use enfilade_geometry::hex::Hex;
use enfilade_geometry::plane::{Footprint, Point};
use enfilade_grammar::with_stack_room;
use enfilade_values::number::to_f64;
use enfilade_values::{Heap, Type, Value, Word};

use crate::limits;

/// The value that the rules are given if an option is taken.
#[derive(Clone, Debug, PartialEq)]
pub enum OptionValue {
    /// A unit, by its place in the scene.
    Unit(usize),
    Hex(Hex),
    /// A way to a hex. Its `path` is each hex that is entered.
    Route {
        to: Hex,
        cost: f64,
        path: Vec<Hex>,
    },
    /// One of the library's moves on a table. Its `path` is its start, and its place after each turn and each
    /// leg. Its `cost` is a length, and `contact` the unit that it ends against.
    Move {
        end: Footprint,
        cost: i64,
        path: Vec<Footprint>,
        contact: Option<usize>,
    },
    Point(Point),
    /// A length on the table, in thousandths of a millimetre.
    Length(i64),
    /// An angle, in thousandths of a degree.
    Angle(i64),
    /// A case of an enum, with its fields by name.
    Case {
        name: String,
        fields: Vec<(String, OptionValue)>,
    },
    /// A record, with its fields by name.
    Record {
        name: String,
        fields: Vec<(String, OptionValue)>,
    },
    Bool(bool),
    Number(f64),
    /// An amount of any other measure, such as men.
    Measure {
        amount: f64,
        unit: String,
    },
    Text(String),
    /// A list or a tuple.
    List(Vec<OptionValue>),
    None,
    /// A range, or a value that is too large to be read out. It is known only by its label.
    Other,
}

impl OptionValue {
    /// The unit that it is or moves against, or the only one that it holds.
    pub fn unit(&self) -> Option<usize> {
        self.unit_besides(&[])
    }

    /// As [`OptionValue::unit`], passing over some `others`. A shot may hold its firer as well as its target.
    pub fn unit_besides(&self, others: &[usize]) -> Option<usize> {
        self.only(|part| {
            let unit = match part {
                Self::Unit(unit) => Some(*unit),
                Self::Move { contact, .. } => *contact,
                _ => None,
            };
            unit.filter(|unit| !others.contains(unit))
        })
    }

    /// The hex that it is or leads to, or the only one that it holds.
    pub fn hex(&self) -> Option<Hex> {
        self.only(|part| match part {
            Self::Hex(hex) | Self::Route { to: hex, .. } => Some(*hex),
            _ => None,
        })
    }

    /// As [`OptionValue::hex`], except that a list of hexes is a path, and ends in its last.
    pub fn last_hex(&self) -> Option<Hex> {
        match self {
            Self::List(steps) if steps.iter().all(|step| matches!(step, Self::Hex(_))) => {
                steps.last()?.hex()
            }
            _ => self.hex(),
        }
    }

    /// Where it takes a unit on a table, if it is or holds just one move.
    pub fn end_of_move(&self) -> Option<Footprint> {
        self.only(|part| if let Self::Move { end, .. } = part { Some(*end) } else { None })
    }

    /// The point that it is, or the only one that it holds.
    pub fn point(&self) -> Option<Point> {
        self.only(|part| if let Self::Point(point) = part { Some(*point) } else { None })
    }

    /// The hexes that its route enters, if it has just one.
    pub fn route(&self) -> Option<Vec<Hex>> {
        self.only(
            |part| if let Self::Route { path, .. } = part { Some(path.clone()) } else { None },
        )
    }

    fn only<T: PartialEq>(&self, pick: impl Fn(&Self) -> Option<T>) -> Option<T> {
        let mut pending = vec![self];
        let mut found = Vec::new();
        while let Some(part) = pending.pop() {
            found.extend(pick(part));
            match part {
                Self::Case { fields, .. } | Self::Record { fields, .. } => {
                    pending.extend(fields.iter().map(|field| &field.1));
                }
                Self::List(items) => pending.extend(items),
                _ => {}
            }
        }
        found.dedup();
        found.pop().filter(|_| found.is_empty())
    }
}

/// The value of each of the `options`, which are of the type `ty`.
pub fn read_options(
    program: &Program,
    heap: &Heap,
    ty: &Type,
    options: &[Word],
) -> Vec<OptionValue> {
    // Reading is charged to a heap, and to look at a battle must not change how far it gets.
    let mut heap = heap.clone();
    let mut parts = 0;
    let read = |&option: &Word| {
        let is_read = parts <= limits::OPTION_PARTS;
        let value =
            is_read.then(|| program.types.read_in_grains(&mut heap, ty, option).ok()).flatten();
        parts += value.as_ref().map_or(limits::OPTION_PARTS + 1, Value::parts);
        parts = parts.min(limits::OPTION_PARTS + 1);
        value
            .filter(|_| parts <= limits::OPTION_PARTS)
            .map_or(OptionValue::Other, |it| convert(program, it))
    };
    options.iter().map(read).collect()
}

fn convert(program: &Program, mut value: Value) -> OptionValue {
    let battle = &program.battle;
    let each = |value| with_stack_room(|| convert(program, value));
    let named = |fields: Vec<(String, Value)>| -> Vec<_> {
        fields.into_iter().map(|(name, value)| (name, each(value))).collect()
    };
    if let Value::Measure { amount, dimension, .. } = &value {
        let grains = to_f64(amount).round() as i64;
        match dimension.kind() {
            Some(kind) if kind == battle.length => return OptionValue::Length(grains),
            Some(kind) if kind == battle.angle => return OptionValue::Angle(grains),
            _ => program.types.choose_units([&mut value]),
        }
    }
    match value {
        Value::None => OptionValue::None,
        Value::Nothing | Value::Range(..) => OptionValue::Other,
        Value::Bool(truth) => OptionValue::Bool(truth),
        Value::Number(number) => OptionValue::Number(to_f64(&number)),
        Value::Measure { amount, unit, .. } => {
            OptionValue::Measure { amount: to_f64(&amount), unit }
        }
        Value::Text(text) => OptionValue::Text(text),
        Value::Hex(hex) => OptionValue::Hex(hex),
        Value::Unit { number, .. } => OptionValue::Unit(number - 1),
        Value::Case { name, fields, .. } => OptionValue::Case { name, fields: named(fields) },
        Value::Record { name, fields } => {
            let fields = named(fields);
            let is_a_route = name == program.types.records[battle.route].name;
            let known = if is_a_route { route(&fields) } else { whole_move(&name, &fields) };
            known.unwrap_or(OptionValue::Record { name, fields })
        }
        Value::Tuple(parts) => {
            let parts: Vec<_> = parts.into_iter().map(each).collect();
            match parts[..] {
                [OptionValue::Length(x), OptionValue::Length(y)] => {
                    OptionValue::Point(Point { x, y })
                }
                _ => OptionValue::List(parts),
            }
        }
        Value::List(items) => OptionValue::List(items.into_iter().map(each).collect()),
    }
}

fn route(fields: &[(String, OptionValue)]) -> Option<OptionValue> {
    use OptionValue::{Hex, List, Number};
    let [(_, Hex(to)), (_, Number(cost)), (_, List(path))] = fields else { return None };
    let path = path.iter().map(OptionValue::hex).collect::<Option<_>>()?;
    Some(OptionValue::Route { to: *to, cost: *cost, path })
}

/// The library's `Move` is known by its name and its fields, since the library of a save may have none.
fn whole_move(name: &str, fields: &[(String, OptionValue)]) -> Option<OptionValue> {
    use OptionValue::{Length, List};
    let field = |wanted| fields.iter().find(|(name, _)| name == wanted).map(|(_, value)| value);
    let ("Move", &Length(cost), List(path)) = (name, field("cost")?, field("path")?) else {
        return None;
    };
    Some(OptionValue::Move {
        end: footprint(field("end")?)?,
        cost,
        path: path.iter().map(footprint).collect::<Option<_>>()?,
        contact: field("contact")?.unit(),
    })
}

fn footprint(value: &OptionValue) -> Option<Footprint> {
    use OptionValue::{Angle, Length, Point, Record};
    let Record { fields, .. } = value else { return None };
    let [(_, Point(position)), (_, Angle(facing)), (_, Length(width)), (_, Length(depth))] =
        fields[..]
    else {
        return None;
    };
    Some(Footprint { position, facing, width, depth })
}

//! Values in words.

use enfilade_values::{Field, Rational, Type, Value};

use super::{NOTHING, Paraphraser, spaced};

/// A longer run of cases is given by its ends.
const MOST_CASES_LISTED: usize = 12;

const FRACTIONS: [(&str, char); 10] = [
    ("1/6", '⅙'),
    ("1/2", '½'),
    ("1/3", '⅓'),
    ("2/3", '⅔'),
    ("1/4", '¼'),
    ("3/4", '¾'),
    ("1/8", '⅛'),
    ("3/8", '⅜'),
    ("5/8", '⅝'),
    ("7/8", '⅞'),
];

/// A number, and perhaps its unit, with a printer's minus sign and fractions.
pub fn typeset(amount: &str) -> String {
    let (sign, rest) = amount.strip_prefix('-').map_or(("", amount), |rest| ("−", rest));
    let end = rest.find(|c: char| !c.is_ascii_digit() && c != '/').unwrap_or(rest.len());
    match FRACTIONS.iter().find(|(written, _)| *written == &rest[..end]) {
        Some((_, fraction)) => format!("{sign}{fraction}{}", &rest[end..]),
        None => format!("{sign}{rest}"),
    }
}

impl Paraphraser<'_> {
    /// A later unit of the same size, as `hex` is to `hexes`, is taken for the singular.
    pub fn measure(&self, value: &Value) -> String {
        let mut value = value.clone().off_the_tape();
        if let Value::Measure { amount, unit, dimension } = &mut value
            && let Some(kind) = dimension.kind()
        {
            let units = &self.source.digest.types.measures[kind].units;
            let size = units.iter().find(|it| it.name == *unit).map(|it| &it.grains);
            match units.iter().filter(|it| Some(&it.grains) == size).nth(1) {
                _ if unit == "deg" => *unit = "°".to_owned(),
                Some(singular) if *amount == Rational::ONE => *unit = singular.name.clone(),
                _ => {}
            }
        }
        typeset(&value.to_string())
    }

    pub fn value(&self, ty: &Type, value: &Value) -> String {
        let types = &self.source.digest.types;
        let inner = ty.present().parts().first().unwrap_or(ty);
        match (value, ty.present()) {
            (Value::None, _) => NOTHING.to_owned(),
            (Value::Bool(truth), _) => if *truth { "yes" } else { "no" }.to_owned(),
            (Value::Number(_), _) => typeset(&value.to_string()),
            (Value::Measure { .. }, _) => self.measure(value),
            (Value::Text(text), _) => self.rescaled(text),
            (Value::Case { position, fields, .. }, &Type::Enum(id)) => {
                let name = self.case(id, *position);
                let declared = &types.enums[id].cases;
                match &fields[..] {
                    [] => name,
                    // As a table writes it, where no other case takes a number.
                    [(_, number @ Value::Number(_))]
                        if declared.iter().filter(|case| !case.fields.is_empty()).count() == 1 =>
                    {
                        self.value(&Type::Number, number)
                    }
                    _ => format!("{name} ({})", self.fields(&declared[*position].fields, fields)),
                }
            }
            (Value::Record { fields, .. }, &Type::Record(id)) => {
                format!("({})", self.fields(&types.records[id].fields, fields))
            }
            (Value::Tuple(parts), Type::Tuple(types)) => {
                let parts = types.iter().zip(parts).map(|(ty, part)| self.value(ty, part));
                format!("({})", parts.collect::<Vec<_>>().join(", "))
            }
            (Value::List(items), _) if items.is_empty() => NOTHING.to_owned(),
            (Value::List(items), _) => {
                let each = items.iter().map(|item| match item {
                    Value::List(_) => format!("({})", self.value(inner, item)),
                    _ => self.value(inner, item),
                });
                each.collect::<Vec<_>>().join(", ")
            }
            (Value::Range(ends, kind), _) => match self.cases_in(inner, ends, kind) {
                Some(cases) => cases.join(", "),
                None => self.range(inner, ends, kind),
            },
            _ => value.to_string(),
        }
    }

    pub fn case(&self, id: usize, position: usize) -> String {
        let case = &self.source.digest.types.enums[id].cases[position];
        case.title.as_ref().map_or_else(|| spaced(&case.name), |title| self.rescaled(title))
    }

    fn fields(&self, declared: &[Field], fields: &[(String, Value)]) -> String {
        let each = declared.iter().zip(fields).map(|(field, (name, value))| match fields.len() {
            1 => self.value(&field.ty, value),
            _ => format!("{} {}", spaced(name), self.value(&field.ty, value)),
        });
        each.collect::<Vec<_>>().join(", ")
    }

    /// A player does not know the order of an enum, so a range of its cases is spelt out.
    pub(super) fn cases_in(&self, ty: &Type, ends: &[Value], kind: &str) -> Option<Vec<String>> {
        let &Type::Enum(id) = ty.present() else { return None };
        let declared = Some(&self.source.digest.types.enums[id]).filter(|it| !it.has_fields())?;
        let place = |end: &Value| match end {
            Value::Case { position, .. } => Some(*position),
            _ => None,
        };
        let first = place(ends.first()?)?;
        let last = place(ends.last()?)?;
        let places = match kind.trim() {
            "up to" => 0..last + 1,
            "under" => 0..last,
            "at least" => first..declared.cases.len(),
            "over" => first + 1..declared.cases.len(),
            _ => first..last + 1,
        };
        let is_short = (1..=MOST_CASES_LISTED).contains(&places.len());
        is_short.then(|| places.map(|position| self.case(id, position)).collect())
    }

    fn range(&self, ty: &Type, ends: &[Value], kind: &str) -> String {
        let words: Vec<String> = ends.iter().map(|end| self.value(ty, end)).collect();
        let is_count =
            |end: &Value| matches!(end, Value::Number(_)) && !end.to_string().contains('-');
        match (kind.trim(), &words[..]) {
            ("exactly", [only]) => only.clone(),
            ("at least", [lowest]) if is_count(&ends[0]) => format!("{lowest}+"),
            ("at least", [lowest]) => format!("{lowest} or more"),
            (_, [low, high]) if ends.iter().all(is_count) => format!("{low}–{high}"),
            (_, [low, high]) if low.contains(' ') && is_same_unit(ends) => {
                format!("{} to {high}", low.split(' ').next().unwrap_or(low))
            }
            _ => format!("{kind}{}", words.join(" to ")),
        }
    }
}

fn is_same_unit(ends: &[Value]) -> bool {
    matches!(ends, [Value::Measure { unit: a, .. }, Value::Measure { unit: b, .. }] if a == b)
}

//! Values in words.

use enfilade_stdlib::{Field, Type, Value};

use super::{NOTHING, Wording, spaced};

/// A longer run of cases is given by its ends.
const MOST_CASES_LISTED: usize = 12;

impl Wording<'_> {
    pub fn value(&self, ty: &Type, value: &Value) -> String {
        let types = &self.source.digest.types;
        let inner = ty.present().parts().first().unwrap_or(ty);
        match (value, ty.present()) {
            (Value::None, _) => NOTHING.to_owned(),
            (Value::Bool(truth), _) => if *truth { "yes" } else { "no" }.to_owned(),
            (Value::Number(_), _) => value.to_string().replace('-', "−"),
            (Value::Measure { .. }, _) => value.to_string().replace('-', "−").replace("deg", "°"),
            (Value::Text(text), _) => self.rescaled(text),
            (Value::Case { position, fields, .. }, &Type::Enum(id)) => {
                let (name, declared) = (self.case(id, *position), &types.enums[id].cases);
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
        let (first, last) = (place(ends.first()?)?, place(ends.last()?)?);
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
            _ => format!("{kind}{}", words.join(" to ")),
        }
    }
}

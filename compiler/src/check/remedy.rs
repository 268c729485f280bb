//! What to say when a value is of the wrong type.

use enfilade_grammar::Diagnostic;
use enfilade_stdlib::Op;
use enfilade_values::Type;

use super::Checker;
use crate::program::{Expr, Kind};

impl Checker<'_> {
    pub(super) fn mismatch(&self, value: &Expr, wanted: &Type) -> Diagnostic {
        let message = format!("I need {} here, but this is {}", self.a(wanted), self.a(&value.ty));
        Diagnostic::error("wrong-type", message)
            .at(value.span)
            .maybe_help(self.remedy(value, wanted))
    }

    /// How to turn `value` into a `wanted`.
    pub(super) fn remedy(&self, value: &Expr, wanted: &Type) -> Option<String> {
        let text = self.excerpt(value.span);
        let is_one_piece = !text.split('(').next().unwrap_or_default().contains(' ')
            && (text.ends_with(')') || !text.contains(' '));
        let bracketed = if is_one_piece { text.clone() } else { format!("({text})") };
        let digits = text.trim_end_matches(|c: char| !c.is_ascii_digit());
        let unit = |ty: &Type| {
            let Type::Measure(dimension) = ty else { return None };
            let measure = &self.types.measures[dimension.kind()?];
            Some(measure.units[measure.shown_in.first().copied().unwrap_or(0)].name.clone())
        };
        Some(match (&self.summed_type(&value.ty), wanted.present()) {
            (Type::Nothing, _) => {
                "End with the value to give, and give every `if` an `else`.".to_owned()
            }
            (Type::Optional(inner), _) if **inner == Type::Never => {
                format!("To allow `none`, declare the type as `{}?`.", self.types.name(wanted))
            }
            (Type::Optional(_), _) if !matches!(wanted, Type::Optional(_)) => {
                format!("Say what happens when it is `none`: `({bracketed} otherwise ...)`.")
            }
            (Type::Unit(None), to @ Type::Unit(Some(_))) => format!(
                "Find out whether it is one: `if let it = {bracketed} as {} {{ ... }}`.",
                self.types.name(to)
            ),
            (Type::Unit(_), to) if *to == self.point_type() => format!(
                "Write `{bracketed}.position` for the middle of its front, or `centre({text})`."
            ),
            (from, Type::Hex) if self.is_place(from) => {
                format!("Use `hex_distance_to`, `hexes_of({text})` or `middle_hex_of({text})`.")
            }
            (from, Type::Record(_) | Type::Tuple(_)) if self.is_place(from) => {
                format!("Use `distance_to`, `nearest_point_of` or `middle_of({text})`.")
            }
            (Type::Int, Type::Hex) if text.parse::<u32>().is_ok() => {
                format!("Write `hex({text})`.")
            }
            (Type::Int, Type::Hex) => "For the hex in a column and a row, use `hex_at`.".to_owned(),
            (Type::Hex, Type::Int) => {
                "Use `hex_column`, `hex_row`, `hex_distance` or `neighbour`.".to_owned()
            }
            (Type::Number, Type::Int) => format!(
                "Say how to round it: `round_down({text})`, `round_up({text})` or `round({text})`."
            ),
            (Type::Int | Type::Number, Type::Measure(_)) => {
                let gap = if text.parse::<f64>().is_ok() { "" } else { " " };
                format!("Give it a unit, as in `{bracketed}{gap}{}`.", unit(wanted.present())?)
            }
            (Type::Measure(_), Type::Int | Type::Number) if digits.parse::<f64>().is_ok() => {
                format!("Leave out the unit: `{digits}`.")
            }
            (from @ Type::Measure(_), to @ (Type::Int | Type::Number)) => {
                let bare = format!("{bracketed} / 1{}", unit(from)?);
                format!(
                    "For a bare number, divide by a unit: `{}`.",
                    if *to == Type::Int { format!("round({bare})") } else { bare }
                )
            }
            (Type::Range(from), Type::Range(to)) if !from.is_fraction() && to.is_fraction() => {
                let (number, rest) = text.split_at(digits.len());
                format!("Give it a unit, as in `{number}{}{rest}`.", unit(to)?)
            }
            (from @ Type::Measure(_), to @ Type::Measure(_)) => {
                let converted = format!("({bracketed} as {})", self.types.name(to));
                let unit = unit(from).and(unit(to))?;
                match self.has_scale(from, to) {
                    true => format!("Convert it by the game's scale: `{converted}`."),
                    false => format!(
                        "Give it in `{unit}`, or declare a `scale` and write `{converted}`."
                    ),
                }
            }
            (from, Type::Range(end)) if from.is_numeric() && self.converts(from, end) => {
                format!(
                    "Say which you mean: `exactly {bracketed}`, `{bracketed}+` or `up to \
                     {bracketed}`."
                )
            }
            (Type::Int | Type::Number, Type::Bool) => {
                format!("Compare it with something, as in `{text} > 0`.")
            }
            (Type::Bool, Type::Int | Type::Number) => {
                format!("Write `if {text} {{ 1 }} else {{ 0 }}`.")
            }
            (from, Type::List(item)) if self.converts(from, item) => {
                format!("For a list of one, write `[{text}]`.")
            }
            (Type::Int, Type::Pool(_)) if matches!(value.kind, Kind::Op(Op::Whole(_))) => {
                "Arithmetic adds the dice up. To modify each die, change the score that it needs. To \
                 mix dice in one pool, write it like `pooled(2d6, d8)`."
                    .to_owned()
            }
            (Type::Int | Type::Enum(_), Type::Pool(face)) if value.ty == **face => {
                "To keep dice as a pool, roll them with a count, as in `1d6`, and name them with \
                 `let`."
                    .to_owned()
            }
            (Type::Tuple(_), to) if to.is_numeric() => {
                "Take a tuple apart with `let (a, b) = ...`.".to_owned()
            }
            (Type::List(item), to) if self.converts(item, to) => {
                "For one item, write `items[1]`. To look for one, use `contains`.".to_owned()
            }
            (Type::Range(_), to) if to.is_numeric() => {
                format!("To test against a range, write `... is {text}`.")
            }
            (_, Type::Enum(id)) if self.types.enums[*id].position(&text).is_some() => {
                format!("For the case, write `{}.{text}`.", self.types.enums[*id].name)
            }
            _ => return None,
        })
    }
}

//! Types, and the declarations that give them names.

mod measure;

use std::sync::Arc;

pub use measure::{Dimension, Measure, Unit};

/// The type of a value, which says what its word means.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Type {
    Int,
    /// An Int that is checked wherever it is bound. Only declarations have this type: once read,
    /// the value is a plain Int.
    Bounded(i64, Option<i64>),
    Number,
    Measure(Dimension),
    Bool,
    Text,
    Hex,
    Enum(usize),
    Record(usize),
    /// A unit of one kind, or of any.
    Unit(Option<usize>),
    Tuple(Arc<[Type]>),
    List(Arc<Type>),
    Optional(Arc<Type>),
    Range(Arc<Type>),
    Pool(Arc<Type>),
    /// What a statement gives.
    #[default]
    Nothing,
    /// The type with no values: of `return`, of the items of `[]`, and of what `none` holds.
    Never,
    /// Something about this was already reported, so it fits anywhere.
    Error,
}

impl Type {
    pub fn list(self) -> Type {
        Type::List(Arc::new(self))
    }

    pub fn range(self) -> Type {
        Type::Range(Arc::new(self))
    }

    pub fn pool(self) -> Type {
        Type::Pool(Arc::new(self))
    }

    /// Optionals do not nest.
    pub fn optional(self) -> Type {
        match self {
            Type::Optional(_) | Type::Error => self,
            _ => Type::Optional(Arc::new(self)),
        }
    }

    /// What an optional holds, or the type itself.
    pub fn present(&self) -> &Type {
        if let Type::Optional(inner) = self { inner } else { self }
    }

    pub fn is_fraction(&self) -> bool {
        matches!(self, Type::Number | Type::Measure(_))
    }

    pub fn is_numeric(&self) -> bool {
        self.is_fraction() || matches!(self, Type::Int | Type::Bounded(..))
    }

    pub fn is_pool(&self) -> bool {
        matches!(self, Type::Pool(_))
    }

    /// The types written inside this one.
    pub fn parts(&self) -> &[Type] {
        match self {
            Type::Tuple(parts) => parts,
            Type::List(part) | Type::Optional(part) | Type::Range(part) | Type::Pool(part) => {
                std::slice::from_ref(part)
            }
            _ => &[],
        }
    }

    /// Whether this type, or one written inside it, passes `test`.
    pub fn mentions(&self, test: &impl Fn(&Type) -> bool) -> bool {
        test(self) || self.parts().iter().any(|part| part.mentions(test))
    }

    pub fn map_parts(&self, mut change: impl FnMut(&Type) -> Type) -> Type {
        match self {
            Type::Tuple(parts) => Type::Tuple(parts.iter().map(change).collect()),
            Type::List(item) => change(item).list(),
            Type::Optional(inner) => change(inner).optional(),
            Type::Range(end) => change(end).range(),
            Type::Pool(face) => change(face).pool(),
            other => other.clone(),
        }
    }

    /// The type of a value read from something declared with this type.
    pub fn unbounded(&self) -> Type {
        match self {
            Type::Bounded(..) => Type::Int,
            other => other.map_parts(Type::unbounded),
        }
    }
}

/// The enums, records, measures and kinds of unit of one program, which a [`Type`] names by number.
#[derive(Clone, Debug, Default)]
pub struct Types {
    pub enums: Vec<Enum>,
    pub records: Vec<Record>,
    pub measures: Vec<Measure>,
    /// Each kind of unit, with the fields that never change.
    pub units: Vec<Record>,
}

/// A declared enum, with its cases in order.
#[derive(Clone, Debug, Default)]
pub struct Enum {
    pub name: String,
    pub cases: Vec<Case>,
}

/// One case of an enum.
#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub title: Option<String>,
    pub fields: Vec<Field>,
}

/// The name and the fields of a declared record or kind of unit.
#[derive(Clone, Debug, Default)]
pub struct Record {
    pub name: String,
    pub fields: Vec<Field>,
}

/// A named and typed part of a record, a case or a unit, or a parameter of a rule.
#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub ty: Type,
}

impl Enum {
    pub fn has_fields(&self) -> bool {
        self.cases.iter().any(|case| !case.fields.is_empty())
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.cases.iter().position(|case| case.name == name)
    }
}

impl Types {
    /// The type as the language writes it.
    pub fn name(&self, ty: &Type) -> String {
        let of = |kind: &str, inner: &Type| match inner {
            Type::Int => kind.to_owned(),
            _ => format!("{kind} of {}", self.name(inner)),
        };
        match ty {
            Type::Int => "Int".into(),
            Type::Bounded(lowest, Some(highest)) => format!("{lowest}..{highest}"),
            Type::Bounded(lowest, None) => format!("{lowest}+"),
            Type::Number => "Number".into(),
            Type::Measure(dimension) => {
                dimension.spell(" * ", " / ", |kind| &self.measures[kind].name)
            }
            Type::Bool => "Bool".into(),
            Type::Text => "Text".into(),
            Type::Hex => "Hex".into(),
            Type::Enum(id) => self.enums[*id].name.clone(),
            Type::Record(id) => self.records[*id].name.clone(),
            Type::Unit(kind) => kind.map_or("Unit", |kind| &self.units[kind].name).into(),
            Type::Tuple(parts) => {
                let names: Vec<String> = parts.iter().map(|part| self.name(part)).collect();
                format!("({})", names.join(", "))
            }
            Type::List(item) => format!("[{}]", self.name(item)),
            Type::Optional(inner) if **inner == Type::Never => "none".into(),
            Type::Optional(inner) => format!("{}?", self.name(inner)),
            Type::Range(end) => of("Range", end),
            Type::Pool(face) => of("Pool", face),
            Type::Nothing => "nothing".into(),
            Type::Never => String::new(),
            Type::Error => "?".into(),
        }
    }

    /// Whether values of `ty` are in the same order as their words.
    #[inline]
    pub fn orders_by_word(&self, ty: &Type) -> bool {
        match ty {
            Type::Int | Type::Bounded(..) | Type::Bool => true,
            Type::Enum(id) => !self.enums[*id].has_fields(),
            _ => false,
        }
    }
}

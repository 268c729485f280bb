//! Where a battle keeps its state, for a player that reads it without running any rule.

use std::collections::BTreeMap;

use enfilade_values::Type;

use super::Storage;

/// The places among the globals of the parts of a battle's state.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// The library's `var`s, by name. The library of a save may lack some of today's.
    pub library: BTreeMap<String, usize>,
    /// The rules' own `var`s that are no secret.
    pub vars: Vec<usize>,
    /// For each kind of unit, its fields.
    pub fields: Vec<Vec<FieldLayout>>,
}

/// A field of a kind of unit.
#[derive(Clone, Debug)]
pub struct FieldLayout {
    pub ty: Type,
    pub storage: Storage,
    pub is_secret: bool,
}

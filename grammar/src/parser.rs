//! The parser that pest makes of `enfilade.pest`, and its `Rule` for each production.

#[derive(pest_derive::Parser)]
#[grammar = "enfilade.pest"]
pub(crate) struct Grammar;

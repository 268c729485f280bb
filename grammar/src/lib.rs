//! Text to syntax tree. Internal to Enfilade: nothing here is a stable interface.
//!
//! `scan` rewrites the text into a plain form of the same length and cuts it into declarations.
//! pest parses each one alone, so a mistake costs only the declaration that holds it. `build` turns
//! pest's pairs into the [`tree`], and `explain` words pest's failures.

mod ambiguity;
mod build;
mod diagnostic;
mod encoding;
mod explain;
mod format;
pub mod limits;
mod packed;
mod parser;
mod scan;
mod source;
pub mod suggest;
mod tip;
pub mod tree;
mod typed;
mod words;

pub use build::{parse_expression, parse_file, parse_statements, parse_sweep};
pub use diagnostic::{Diagnostic, Label, Severity, join_words};
pub use encoding::{decode, encode_like};
pub use format::format;
pub use packed::{pack, unpack};
pub use source::{FileId, Files, Span};
pub use tip::{BattleStart, ImportOption, Remark, Starter, Tip, Wording};
pub use typed::{
    Surroundings, is_declaration, is_unfinished, next_declaration, surroundings, uses_any,
    word_around,
};
pub use words::{is_name, is_word_char, plain, shorten, with_commas, words_in};

/// Runs `work` with room on the stack for one more level of a recursive walk.
///
/// The limits bound how deep a walk goes, but not how much stack the calling thread has.
pub fn with_stack_room<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(1 << 20, 8 << 20, work)
}

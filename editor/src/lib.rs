//! What an editor asks about the rules that are being typed. The language server and the workbench
//! both answer from here. Internal to Enfilade: nothing here is a stable interface.
//!
//! Checking a whole game takes some milliseconds, so nothing is kept from one question to the next.
//! A file is named by its path, or as the compiler names one that is built in: `bundled/ccc.rules`.

mod analysis;
mod completion;
mod diagnostics;
mod document_symbols;
mod fixes;
mod hover;
mod location;
mod navigation;
mod paths;
mod renaming;
mod symbols;
mod workspace;

pub use completion::Completion;
pub use diagnostics::FileDiagnostic;
pub use document_symbols::DocumentSymbol;
pub use fixes::QuickFix;
pub use hover::Hover;
pub use location::{Location, Position, Range, TextEdit};
pub use paths::normalize_path;
pub use symbols::SymbolKind;
pub use workspace::Workspace;

/// The most files of one folder that are searched for those that use a module or a name.
pub const NEIGHBOURS: usize = 500;

/// The most steps that are spent on the odds in a hover.
pub const HOVER_STEPS: u64 = 20_000_000;

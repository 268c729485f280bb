//! A fault, with the chain of rules that led to it.

use std::fmt;

use enfilade_compiler::flow::Origin;
use enfilade_compiler::program::Role;
use enfilade_grammar::{Diagnostic, Tip};
use enfilade_values::RuntimeError;

use crate::code::{Address, Code};
use crate::machine::Machine;

/// A run-time error, with the chain of rules that led to it.
#[derive(Clone, Debug)]
pub struct TracedError {
    pub cause: Box<RuntimeError>,
    /// The instruction at fault, and then each call that led to it.
    addresses: Vec<Address>,
    /// How to make it happen again.
    again: Option<Box<Tip>>,
}

impl TracedError {
    pub fn new(cause: Box<RuntimeError>) -> Self {
        Self { cause, addresses: Vec::new(), again: None }
    }

    /// Adds where `machine` is, as the next links of the chain.
    pub(crate) fn at(mut self, machine: &Machine) -> Self {
        self.addresses.push(machine.next);
        self.addresses.extend(machine.calls.iter().rev());
        self
    }

    pub fn again(self, how: Tip) -> Self {
        Self { again: self.again.or(Some(Box::new(how))), ..self }
    }

    pub(crate) fn called_at(mut self, address: Address) -> Self {
        self.addresses.push(address);
        self
    }

    pub fn diagnostic(&self, code: &Code) -> Diagnostic {
        const CALLS_SHOWN: usize = 8;
        let mut chain: Vec<Origin> =
            self.addresses.iter().flat_map(|&it| code.origins_of(it)).collect();
        // The library's own lines would mean nothing to the reader.
        chain.retain(|link| link.span.file.0 >= code.program.library_files);
        chain.dedup_by_key(|link| link.span);
        if chain.len() > CALLS_SHOWN {
            chain.drain(CALLS_SHOWN - 1..chain.len() - 1);
        }
        let RuntimeError { code: kind, message, help } = (*self.cause).clone();
        let mut found = Diagnostic::error(kind, message).maybe_help(help);
        let name = |link: &Origin| {
            let function = &code.program.functions[link.function];
            (function.role != Role::Unnamed).then(|| format!("`{}`", function.name))
        };
        for (index, link) in chain.iter().enumerate() {
            if found.labels.iter().all(|label| label.span != link.span) {
                let callee = index.checked_sub(1).map(|inner| name(&chain[inner]));
                let text = callee.map(|callee| {
                    callee
                        .map_or("by way of this".to_owned(), |name| format!("{name} is used here"))
                });
                found = found.label(link.span, text.unwrap_or_default());
            }
        }
        let mut names: Vec<String> = chain.iter().rev().filter_map(name).collect();
        names.dedup();
        if names.len() > 1 {
            found = found.note(format!("The rules that led here: {}.", names.join(", then ")));
        }
        self.again.iter().fold(found, |found, again| found.note(Tip::clone(again)))
    }
}

impl fmt::Display for TracedError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.cause.message)
    }
}

impl std::error::Error for TracedError {}

//! A game as a graph. Its nodes are positions: a roll, a choice or an end, with the state that it comes in.

use enfilade_values::{Rows, Word};

use crate::code::{Address, Code, Site, Slot};
use crate::machine::Machine;

/// What settles the way on from a position.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    End,
    /// Holds the place of its weights among [`Positions::weights`].
    Roll(u32),
    /// A choice by the side that wants a high result.
    Highest,
    /// A choice by any other.
    Lowest,
}

/// Every position of a game. The first is its start.
pub struct Positions<W> {
    /// An end is a mark and any result. Another is an address, a call, a row of `globals`, and its live registers.
    pub rows: Rows,
    pub globals: Rows,
    pub kinds: Vec<Kind>,
    /// Where the targets of each position end.
    pub ends: Vec<u32>,
    /// One for each outcome of a roll, and for each answer to a choice.
    pub targets: Vec<u32>,
    pub weights: Vec<Vec<W>>,
}

/// The place of the first register in the row of a position.
const REGISTERS: usize = 3;

/// The slots of a site's state that are not globals.
pub fn registers<'c>(code: &Code, site: &'c Site) -> &'c [Slot] {
    &site.state[..site.state.partition_point(|&slot| slot as usize >= code.globals)]
}

impl<W> Positions<W> {
    pub fn len(&self) -> usize {
        self.kinds.len()
    }

    pub fn targets_of(&self, node: usize) -> &[u32] {
        let start = node.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.targets[start as usize..self.ends[node] as usize]
    }

    /// The targets that play can go on to, if each choice is as `choices` has it.
    pub fn followed(&self, node: usize, choices: &[u32]) -> &[u32] {
        match self.kinds[node] {
            Kind::Highest | Kind::Lowest => {
                std::slice::from_ref(&self.targets_of(node)[choices[node] as usize])
            }
            Kind::End | Kind::Roll(_) => self.targets_of(node),
        }
    }

    /// Puts `machine` at a position, and gives its site and its call. An end has neither.
    pub fn load<'c>(
        &self,
        node: usize,
        code: &'c Code,
        machine: &mut Machine,
    ) -> Option<(&'c Site, Word)> {
        let row = self.rows.get(node);
        let address = Address::try_from(row[0]).ok()?;
        let site = code.site_at(address)?;
        machine.restart_at(address);
        machine.write(&code.routines[0].globals, self.globals.get(row[2] as usize));
        machine.write(&site.state, &row[REGISTERS..]);
        Some((site, row[1]))
    }
}

//! A pool whose faces are not all settled, and how it is kept in the heap.

use std::ops::Range;

use enfilade_values::dice::{Die, Pool};
use enfilade_values::{Natural, Word};

use super::Dealer;
use crate::exact::Solved;

/// Dice that fall independently, each in the same way.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Group {
    /// The faces that each can show, with the ways to show each, in order of their words.
    pub faces: Vec<(Word, u64)>,
    pub count: usize,
}

/// Something done to a pool that is cheaper to allow for when the pool is read.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Pending {
    Nothing,
    /// Only the dice in these places, lowest first, are still in the pool.
    Window(Range<usize>),
    Explosion {
        on: Word,
        limit: usize,
    },
}

/// A pool whose faces are not settled, as groups of dice that fall alike.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Undealt {
    pub die: Word,
    pub groups: Vec<Group>,
    pub pending: Pending,
}

/// Stands where a dealt pool has its die.
const UNDEALT: Word = -1;

impl Group {
    pub fn showing(face: Word, count: usize) -> Self {
        Self { faces: vec![(face, 1)], count }
    }

    pub fn fresh(die: &[Word], count: usize) -> Self {
        let mut faces: Vec<_> =
            die.chunk_by(|a, b| a == b).map(|same| (same[0], same.len() as u64)).collect();
        faces.sort_unstable();
        Self { faces, count }
    }

    /// The ways that one of its dice can fall.
    pub fn ways(&self) -> Natural {
        self.faces.iter().map(|&(_, ways)| u128::from(ways)).sum::<u128>().into()
    }
}

/// Puts groups in one order and joins those that are alike, so that equal pools are equal.
pub fn tidy(mut groups: Vec<Group>) -> Vec<Group> {
    groups.retain(|group| group.count > 0);
    for group in &mut groups {
        let common =
            group.faces.iter().fold(0, |common, &(_, ways)| greatest_divisor(common, ways));
        group.faces.iter_mut().for_each(|face| face.1 /= common);
    }
    groups.sort_unstable();
    groups.dedup_by(|later, earlier| {
        let is_alike = later.faces == earlier.faces;
        earlier.count += if is_alike { later.count } else { 0 };
        is_alike
    });
    groups
}

fn greatest_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_divisor(b, a % b) }
}

impl Undealt {
    pub fn new(die: Word, groups: Vec<Group>) -> Self {
        Self { die, groups: tidy(groups), pending: Pending::Nothing }
    }

    pub fn is_dealt(&self) -> bool {
        self.pending == Pending::Nothing && self.groups.iter().all(|group| group.faces.len() == 1)
    }

    /// The dice in the groups, including any outside the window.
    pub fn rolled(&self) -> usize {
        self.groups.iter().map(|group| group.count).sum()
    }

    pub fn window(&self) -> Range<usize> {
        if let Pending::Window(window) = &self.pending { window.clone() } else { 0..self.rolled() }
    }

    /// Before any explosion.
    pub fn size(&self) -> usize {
        self.window().len()
    }
}

impl Dealer<'_> {
    pub(super) fn store(&mut self, mut pool: Undealt) -> Solved<Word> {
        if pool.pending == Pending::Window(0..pool.rolled()) {
            pool.pending = Pending::Nothing;
        }
        let stored = if pool.is_dealt() {
            // The die has its faces in their true order, which for some types is not that of the
            // words.
            let count_of = |face: Word| {
                pool.groups
                    .binary_search_by_key(&face, |g| g.faces[0].0)
                    .map_or(0, |at| pool.groups[at].count)
            };
            let die = Die::load(self.heap, pool.die).faces;
            self.budget.spend(die.len())?;
            let faces = die
                .chunk_by(|a, b| a == b)
                .flat_map(|same| std::iter::repeat_n(same[0], count_of(same[0])));
            Pool::store(self.heap, pool.die, &faces.collect::<Vec<_>>())
        } else {
            let mut words = vec![UNDEALT, pool.die];
            words.extend(match pool.pending {
                Pending::Nothing => [0, 0, 0],
                Pending::Window(window) => [1, window.start as Word, window.end as Word],
                Pending::Explosion { on, limit } => [2, on, limit as Word],
            });
            for group in &pool.groups {
                words.extend([group.count as Word, group.faces.len() as Word]);
                words.extend(group.faces.iter().flat_map(|&(face, ways)| [face, ways as Word]));
            }
            self.heap.store(&words)
        };
        self.budget.spend(300 + 3 * self.heap.take_work() as usize)?;
        // Only the many states of the exact engine could fill the heap with pools.
        stored.map_err(|_| crate::exact::Halt::TooLarge)
    }

    pub(super) fn load(&mut self, handle: Word) -> Solved<Undealt> {
        let words = self.heap.get(handle);
        self.budget.spend(100 + 10 * words.len())?;
        let [UNDEALT, die, kind, a, b, rest @ ..] = words else {
            let groups =
                words[1..].chunk_by(|a, b| a == b).map(|same| Group::showing(same[0], same.len()));
            return Ok(Undealt::new(words[0], groups.collect()));
        };
        let pending = match kind {
            0 => Pending::Nothing,
            1 => Pending::Window(*a as usize..*b as usize),
            _ => Pending::Explosion { on: *a, limit: *b as usize },
        };
        let mut groups = Vec::new();
        let mut rest = rest;
        while let [count, faces, more @ ..] = rest {
            let (faces, more) = more.split_at(2 * *faces as usize);
            groups.push(Group {
                faces: faces.chunks(2).map(|face| (face[0], face[1] as u64)).collect(),
                count: *count as usize,
            });
            rest = more;
        }
        Ok(Undealt { die: *die, groups, pending })
    }
}

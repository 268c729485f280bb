//! Formulas in whole numbers, some of which are still to be rolled.
//!
//! Each is stored once and in one form, so two that are equal are nearly always the same [`Term`]. No operation can
//! fail, and each knows the least and the most that it can come to.

mod choice;
mod compare;
mod substitute;
mod sum;

use enfilade_values::{Rows, Word};
use smallvec::SmallVec;

pub use substitute::Substitution;

/// Arithmetic is done here only on numbers up to this size, which leaves room for any step on the way.
const SMALL: Word = 1 << 24;

/// The number of a formula in [`Terms`]. Each is higher than those of its parts.
pub type Node = u32;

/// A formula plus a constant. Only a small number has both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term {
    /// 0 for a constant.
    pub node: Node,
    pub offset: Word,
}

impl Term {
    pub const ZERO: Self = Self::known(0);
    pub const ONE: Self = Self::known(1);

    pub const fn known(word: Word) -> Self {
        Self { node: 0, offset: word }
    }

    pub const fn of(node: Node) -> Self {
        Self { node, offset: 0 }
    }

    pub fn word(self) -> Option<Word> {
        (self.node == 0).then_some(self.offset)
    }

    pub fn shifted(self, by: Word) -> Self {
        Self { offset: self.offset.wrapping_add(by), ..self }
    }
}

/// What a formula does with its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Leaf,
    /// Its parts are in order, and the offset of each is what it is multiplied by.
    Sum,
    Product,
    Less,
    Equal,
    /// The greatest of its parts, none of which is a constant.
    Greatest,
    /// The greater of a constant and one other part.
    AtLeast,
    /// Pairs of a condition and its value, and then the value for when none holds. Each condition implies the next.
    Choice,
    Tuple,
    /// A tuple that is only wanted if its first part is true, and is otherwise 0.
    Guarded,
}

const FORMS: [Form; 10] = {
    use Form::*;
    [Leaf, Sum, Product, Less, Equal, Greatest, AtLeast, Choice, Tuple, Guarded]
};

/// One number that a source of chance will give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Leaf {
    /// Sources are settled from the lowest up.
    pub source: u32,
    pub part: u32,
    pub low: Word,
    pub high: Word,
    /// For how many dice or cards of a pile show a face: the pile, and the most that it holds.
    pub pile: Option<(u32, Word)>,
}

#[derive(Clone, Copy)]
struct Facts {
    low: Word,
    high: Word,
    /// The lowest source among its leaves.
    first_source: u32,
    /// [`pile_bit`] of each pile among its leaves.
    piles: u64,
}

/// Piles may share a bit, and one is then only thought to matter for longer than it does.
pub fn pile_bit(pile: u32) -> u64 {
    1 << (pile % 64)
}

pub type Parts = SmallVec<[Term; 8]>;

/// A store of formulas.
pub struct Terms {
    /// Each is a [`Form`], and then two words for each part.
    rows: Rows,
    facts: Vec<Facts>,
    /// Steps since [`Terms::take_work`].
    work: usize,
}

impl Default for Terms {
    fn default() -> Self {
        let mut rows = Rows::default();
        rows.insert(&[Form::Tuple as Word]);
        let constant = Facts { low: 0, high: 0, first_source: u32::MAX, piles: 0 };
        Self { rows, facts: vec![constant], work: 0 }
    }
}

impl Terms {
    pub fn nodes(&self) -> usize {
        self.facts.len()
    }

    /// The memory taken, in words.
    pub fn size(&self) -> usize {
        self.rows.size() + 4 * self.facts.len()
    }

    pub fn take_work(&mut self) -> usize {
        std::mem::take(&mut self.work)
    }

    pub fn form(&self, node: Node) -> Form {
        FORMS[self.rows.get(node as usize)[0] as usize]
    }

    pub fn parts(&self, node: Node) -> Parts {
        let row = self.rows.get(node as usize);
        let pairs = if row[0] == Form::Leaf as Word { &[] } else { row[1..].as_chunks().0 };
        pairs.iter().map(|&[node, offset]| Term { node: node as Node, offset }).collect()
    }

    pub fn leaf_at(&self, node: Node) -> Option<Leaf> {
        let &[form, source, part, low, high, pile, most] = self.rows.get(node as usize) else {
            return None;
        };
        let pile = u32::try_from(pile).ok().map(|pile| (pile, most));
        (form == Form::Leaf as Word).then_some(Leaf {
            source: source as u32,
            part: part as u32,
            low,
            high,
            pile,
        })
    }

    /// The least and the most that `term` can come to.
    #[inline]
    pub fn bounds(&self, term: Term) -> (Word, Word) {
        let Facts { low, high, .. } = self.facts[term.node as usize];
        (low.saturating_add(term.offset), high.saturating_add(term.offset))
    }

    pub fn is_small(&self, term: Term) -> bool {
        let (low, high) = self.bounds(term);
        -SMALL <= low && high <= SMALL
    }

    #[inline]
    pub fn first_source(&self, term: Term) -> u32 {
        self.facts[term.node as usize].first_source
    }

    #[inline]
    pub fn piles(&self, term: Term) -> u64 {
        self.facts[term.node as usize].piles
    }

    pub fn leaf(&mut self, leaf: Leaf) -> Term {
        let Leaf { source, part, low, high, pile } = leaf;
        let (number, most) = pile.map_or((-1, 0), |(pile, most)| (pile.into(), most));
        let row = [Form::Leaf as Word, source.into(), part.into(), low, high, number, most];
        let piles = pile.map_or(0, |(pile, _)| pile_bit(pile));
        self.store(&row, |_| Facts { low, high, first_source: source, piles })
    }

    pub fn tuple(&mut self, parts: &[Term]) -> Term {
        self.node(Form::Tuple, parts, |_| (Word::MIN, Word::MAX))
    }

    /// The first of the `parts` is the guard.
    pub fn guarded(&mut self, parts: &[Term]) -> Term {
        if parts[0] == Term::ZERO {
            return Term::ZERO;
        }
        self.node(Form::Guarded, parts, |_| (Word::MIN, Word::MAX))
    }

    fn node(
        &mut self,
        form: Form,
        parts: &[Term],
        bounds: impl FnOnce(&Self) -> (Word, Word),
    ) -> Term {
        let mut row = SmallVec::<[Word; 32]>::new();
        row.push(form as Word);
        parts.iter().for_each(|part| row.extend_from_slice(&[part.node.into(), part.offset]));
        self.store(&row, |terms| {
            let (low, high) = bounds(terms);
            let first_source =
                parts.iter().map(|&it| terms.first_source(it)).min().unwrap_or(u32::MAX);
            let piles = parts.iter().fold(0, |piles, &part| piles | terms.piles(part));
            Facts { low, high, first_source, piles }
        })
    }

    fn store(&mut self, row: &[Word], facts: impl FnOnce(&Self) -> Facts) -> Term {
        self.work += 60 + 6 * row.len();
        let node = self.rows.insert(row);
        if node == self.facts.len() {
            self.work += 60;
            self.facts.push(facts(self));
        }
        let Facts { low, high, .. } = self.facts[node];
        if low == high { Term::known(low) } else { Term::of(node as Node) }
    }
}

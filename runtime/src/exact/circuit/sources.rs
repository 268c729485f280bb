//! A circuit, and the sources of chance that its formulas are in.

use std::rc::Rc;

use enfilade_values::{Natural, Word};

use super::terms::{Leaf, Node, Term, Terms};
use super::work::Work;
use crate::exact::tally::total;

/// The ways that something can turn out, each as a row of words.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Chances {
    pub rows: Vec<Vec<Word>>,
    pub ways: Vec<Natural>,
    /// More than those come to, if a loop was cut off.
    pub total: Natural,
}

impl Chances {
    pub fn new(outcomes: impl IntoIterator<Item = (Vec<Word>, Natural)>) -> Self {
        let (rows, ways): (_, Vec<_>) = outcomes.into_iter().unzip();
        Self { rows, total: total(&ways), ways }
    }

    pub fn certain(row: Vec<Word>) -> Self {
        Self::new([(row, Natural::ONE)])
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[Word], &Natural)> {
        self.rows.iter().map(Vec::as_slice).zip(&self.ways)
    }

    pub fn uncut(&self) -> Natural {
        total(&self.ways)
    }

    pub fn is_cut(&self) -> bool {
        self.uncut() != self.total
    }
}

/// The place of a source in [`Circuit::sources`]. Each is higher than those that it depends on.
pub type SourceId = usize;

/// Something that gives a circuit its leaves.
pub enum Source<'c> {
    /// It depends on nothing. Its leaves are the words of its outcome.
    Roll(Rc<Chances>),
    /// So many dice that fall alike. Its leaves are how many of them show each outcome, which has its place in `order`.
    Dice { count: Term, chances: Rc<Chances>, order: Vec<f64> },
    /// Its leaf is the face of one card.
    Card { deck: usize },
    /// Its leaves are how many of its cards show each face of the deck.
    Hand { deck: usize, cards: usize },
    /// It is done if the guard of its `inputs` holds. Its leaves are the words that it gives, within their `bounds`.
    Work { work: Work<'c>, inputs: Term, bounds: Vec<(Word, Word)> },
}

impl Source<'_> {
    /// The formula that must be known before it can be settled.
    pub fn inputs(&self) -> Term {
        match self {
            Self::Dice { count: inputs, .. } | Self::Work { inputs, .. } => *inputs,
            _ => Term::ZERO,
        }
    }
}

/// Cards that are drawn and not put back. Any of them is as likely to be drawn first as last.
pub struct Deck {
    pub faces: Vec<Word>,
    pub copies: Vec<usize>,
    pub order: Vec<f64>,
}

/// Formulas, and the sources of their leaves.
#[derive(Default)]
pub struct Circuit<'c> {
    pub terms: Terms,
    pub sources: Vec<Source<'c>>,
    pub decks: Vec<Deck>,
    /// The sources that may fault or be cut off, and so must be settled even if nothing reads them.
    pub effects: Vec<SourceId>,
    /// A formula whose odds have been worked out, and the roll that stands for it.
    pub solved: Option<(Node, SourceId)>,
}

impl<'c> Circuit<'c> {
    pub fn add(&mut self, source: Source<'c>, is_an_effect: bool) -> SourceId {
        self.effects.extend(is_an_effect.then_some(self.sources.len()));
        self.sources.push(source);
        self.sources.len() - 1
    }

    /// The leaf that `node` is, or is to be taken for.
    pub fn leaf_at(&self, node: Node) -> Option<Leaf> {
        match self.solved {
            Some((solved, source)) if solved == node => {
                let (low, high) = self.terms.bounds(Term::of(node));
                Some(Leaf { source: source as u32, part: 0, low, high, pile: None })
            }
            _ => self.terms.leaf_at(node),
        }
    }

    /// The formulas that `node` is worked out from.
    pub fn below(&self, node: Node) -> impl Iterator<Item = Node> + use<> {
        let parts = match self.leaf_at(node) {
            Some(leaf) => [self.sources[leaf.source as usize].inputs()].into_iter().collect(),
            None => self.terms.parts(node),
        };
        parts.into_iter().map(|part| part.node).filter(|&node| node != 0)
    }

    /// Which formulas and which sources are needed for the `results` and the `effects`.
    pub fn needed(&self, results: &[Term], effects: &[SourceId]) -> (Vec<bool>, Vec<bool>) {
        let mut nodes = vec![false; self.terms.nodes()];
        let mut sources = vec![false; self.sources.len()];
        effects.iter().for_each(|&effect| sources[effect] = true);
        let inputs = effects.iter().map(|&effect| self.sources[effect].inputs());
        results.iter().copied().chain(inputs).for_each(|term| nodes[term.node as usize] = true);
        nodes[0] = false;
        for node in (0..nodes.len() as Node).rev() {
            if nodes[node as usize] {
                self.leaf_at(node).iter().for_each(|leaf| sources[leaf.source as usize] = true);
                self.below(node).for_each(|part| nodes[part as usize] = true);
            }
        }
        (nodes, sources)
    }
}

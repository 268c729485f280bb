//! What a result needs of a circuit's sources.

use std::collections::BTreeMap;
use std::rc::Rc;

use enfilade_values::{Natural, Word};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::sequence::sequences;
use super::stocks::stocks;
use crate::exact::circuit::Found;
use crate::exact::circuit::sources::{Chances, Circuit, Source, SourceId};
use crate::exact::circuit::terms::{Form, Node, Term};
use crate::exact::circuit::work::Host;
use crate::exact::pools::power;

/// The most orders that one circuit is tried in.
pub const CIRCUIT_ORDERS: usize = 6;

/// Dice that fall alike, or a deck with all the hands that are drawn from it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pile {
    Dice(SourceId),
    Deck(usize),
}

/// A way to go through the piles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Order {
    pub downwards: bool,
    pub grouping: Grouping,
    /// Which of the [`Survey::sequences`] it follows.
    pub sequence: usize,
}

/// What is settled at each step of an [`Order`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grouping {
    /// How many show one face, for every pile before the next face.
    Together,
    /// The same, for every face before the next pile.
    PileByPile,
    DieByDie,
}

/// The parts of a circuit that one result needs.
pub struct Survey {
    pub root: Term,
    /// Lowest first.
    pub nodes: Vec<Node>,
    /// Every source, in two orders that keep those close that are read together.
    pub sequences: [Vec<SourceId>; 2],
    /// For each deck, how many of each face it is to be taken to have.
    pub stocks: Vec<Vec<Word>>,
    /// For each pile, the faces that are read, in sets that are only ever added together.
    pub classes: BTreeMap<Pile, Vec<Vec<usize>>>,
    /// For dice that are read by one sum and nothing else: that sum, and the odds of what they add to it.
    pub totals: BTreeMap<SourceId, (Node, Rc<Chances>)>,
}

/// Where the count of one face is used: its source, each formula that has it, and what it is multiplied by there.
type Uses = Vec<(SourceId, Node, Option<Word>)>;

pub fn pile_of(circuit: &Circuit, source: SourceId) -> Option<Pile> {
    match circuit.sources[source] {
        Source::Dice { .. } => Some(Pile::Dice(source)),
        Source::Hand { deck, .. } => Some(Pile::Deck(deck)),
        _ => None,
    }
}

impl Survey {
    pub fn new(
        host: &mut Host,
        circuit: &mut Circuit,
        root: Term,
        effects: &[SourceId],
    ) -> Found<Self> {
        host.spend(100 * circuit.terms.nodes())?;
        let (is_needed, is_read) = circuit.needed(&[root], effects);
        let nodes =
            Vec::from_iter((0..is_needed.len() as Node).filter(|&node| is_needed[node as usize]));
        let read = Vec::from_iter((0..is_read.len()).filter(|&source| is_read[source]));
        let sequences = sequences(circuit, root.node, &nodes, &read);
        let mut survey = Self {
            root,
            nodes,
            sequences,
            stocks: Vec::new(),
            classes: BTreeMap::new(),
            totals: BTreeMap::new(),
        };
        for (pile, faces) in survey.uses(circuit) {
            if let Pile::Dice(source) = pile
                && let Some(total) = total(host, &circuit.sources[source], &faces)?
            {
                survey.totals.insert(source, total);
                continue;
            }
            let mut alike = IndexMap::<Uses, Vec<usize>, FxBuildHasher>::default();
            let mut classes = Vec::new();
            for (face, uses) in faces {
                match uses.iter().all(|used| used.2.is_some()) {
                    true => alike.entry(uses).or_default().push(face),
                    false => classes.push(vec![face]),
                }
            }
            classes.extend(alike.into_values());
            survey.classes.insert(pile, classes);
        }
        survey.stocks = stocks(circuit, &survey);
        host.spend(circuit.terms.take_work())?;
        Ok(survey)
    }

    fn uses(&self, circuit: &Circuit) -> BTreeMap<Pile, BTreeMap<usize, Uses>> {
        let piles = self.sequences[0].iter().filter_map(|&source| pile_of(circuit, source));
        let mut uses: BTreeMap<_, BTreeMap<_, Uses>> =
            piles.map(|pile| (pile, BTreeMap::new())).collect();
        let mut note = |part: Node, user: Node, times: Option<Word>| {
            let leaf = circuit.leaf_at(part)?;
            let faces = uses.get_mut(&pile_of(circuit, leaf.source as SourceId)?)?;
            faces.entry(leaf.part as usize).or_default().push((
                leaf.source as SourceId,
                user,
                times,
            ));
            Some(())
        };
        for &node in self.nodes.iter().filter(|&&node| circuit.leaf_at(node).is_none()) {
            let is_a_sum = circuit.terms.form(node) == Form::Sum;
            for part in circuit.terms.parts(node) {
                note(part.node, node, is_a_sum.then_some(part.offset));
            }
        }
        for term in
            self.sequences[0].iter().map(|&it| circuit.sources[it].inputs()).chain([self.root])
        {
            note(term.node, 0, None);
        }
        uses
    }

    /// Those that differ, the likeliest first.
    pub fn orders(&self, circuit: &Circuit) -> Vec<Order> {
        let several = |classes: &&Vec<Vec<usize>>| classes.len() > 1;
        let has_faces = self.classes.values().any(|classes| several(&classes));
        let has_dice = self
            .classes
            .iter()
            .any(|(pile, classes)| matches!(pile, Pile::Dice(_)) && several(&classes));
        let has_piles = self.classes.len() > 1;
        let is_chance =
            |source: &&SourceId| !matches!(circuit.sources[**source], Source::Work { .. });
        let [first, second] =
            self.sequences.each_ref().map(|sources| sources.iter().filter(is_chance));
        let order = |downwards, grouping, sequence| Order { downwards, grouping, sequence };
        let all: [_; CIRCUIT_ORDERS] = [
            Some(order(true, Grouping::Together, 0)),
            has_faces.then_some(order(false, Grouping::Together, 0)),
            first.ne(second).then_some(order(true, Grouping::Together, 1)),
            has_dice.then_some(order(true, Grouping::DieByDie, 0)),
            has_piles.then_some(order(true, Grouping::PileByPile, 0)),
            (has_piles && has_faces).then_some(order(false, Grouping::PileByPile, 0)),
        ];
        all.into_iter().flatten().collect()
    }
}

/// For a known number of dice that only one sum reads: that sum, and the odds of what they add to it.
fn total(
    host: &mut Host,
    dice: &Source,
    faces: &BTreeMap<usize, Uses>,
) -> Found<Option<(Node, Rc<Chances>)>> {
    let Source::Dice { count, chances, .. } = dice else { return Ok(None) };
    let (Some(count @ 1..), Some(&(_, sum, _))) = (count.word(), faces.values().flatten().next())
    else {
        return Ok(None);
    };
    let mut die = BTreeMap::<i128, Natural>::new();
    for (face, ways) in chances.ways.iter().enumerate() {
        let score = match faces.get(&face).map(Vec::as_slice) {
            None => 0,
            Some(&[(_, user, Some(times))]) if user == sum => times,
            _ => return Ok(None),
        };
        *die.entry(score.into()).or_default() += ways;
    }
    let totals = power(die, count as usize, true, &mut host.solver.budget)?.into_iter();
    let totals = Chances::new(totals.map(|(total, ways)| (vec![total as Word], ways)));
    Ok(Some((sum, Rc::new(Chances { total: chances.total.pow(count as usize), ..totals }))))
}

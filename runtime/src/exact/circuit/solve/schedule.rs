//! Puts the sources of a circuit in one order, and writes its formulas again in terms of that.

use std::collections::BTreeMap;
use std::rc::Rc;

use enfilade_values::{Natural, Word};

use super::survey::{Grouping, Order, Pile, Survey, pile_of};
use crate::exact::circuit::Found;
use crate::exact::circuit::sources::{Chances, Circuit, Source, SourceId};
use crate::exact::circuit::terms::{Leaf, Term, Terms};
use crate::exact::circuit::work::Host;
use crate::exact::tally::total;

/// One thing that is settled.
#[derive(Clone)]
pub enum Action {
    Roll(Rc<Chances>),
    Work(SourceId),
    /// How many dice there are in a pile.
    Count(SourceId),
    /// How many of them show one of some faces, which have so many ways.
    Faces(SourceId, Natural),
    /// The face of one more die. Holds each class of faces, with its leaf and its ways.
    Die(SourceId, Rc<[(Term, Natural)]>),
    /// There are no more dice.
    LastDie(SourceId, usize),
    Card(usize),
    /// How many cards of a hand show one of some faces.
    Cards(SourceId, Rc<[usize]>),
}

/// An [`Action`] in its place.
pub struct Event {
    pub action: Action,
    /// The source of the leaves that it settles.
    pub source: u32,
    /// The sources whose inputs begin to be worked out here, each with those.
    pub opens: Vec<(SourceId, Term)>,
    /// The piles that the inputs of sources still to be opened depend on.
    pub piles_wanted: u64,
}

/// The steps that solve a circuit.
pub struct Schedule {
    pub terms: Terms,
    pub root: Term,
    pub events: Vec<Event>,
    /// As [`Survey::stocks`].
    pub stocks: Vec<Vec<Word>>,
}

/// A source, or one class of the faces of a pile.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Item {
    Whole(SourceId),
    Class(SourceId, usize),
}

impl Item {
    fn source(self) -> SourceId {
        let (Self::Whole(source) | Self::Class(source, _)) = self;
        source
    }
}

/// When an item is settled: at its own place in the order; or else just after the place at which its inputs are
/// known, and then by its source and its own place.
type Time = (usize, usize, usize);

struct Planner<'a, 'c> {
    circuit: &'a Circuit<'c>,
    survey: &'a Survey,
    order: Order,
    /// For each pile and each of its faces that is read, the class.
    class_of: BTreeMap<(Pile, usize), usize>,
}

pub fn schedule(
    host: &mut Host,
    circuit: &Circuit,
    survey: &Survey,
    order: Order,
) -> Found<Schedule> {
    let classes = survey.classes.iter().flat_map(|(&pile, classes)| {
        classes
            .iter()
            .enumerate()
            .flat_map(move |(class, faces)| faces.iter().map(move |&face| ((pile, face), class)))
    });
    let planner = Planner { circuit, survey, order, class_of: classes.collect() };
    let items = planner.when_ready(planner.preferred());
    let mut schedule = planner.write(&items);
    host.spend(schedule.terms.take_work() + 300 * (survey.nodes.len() + schedule.events.len()))?;
    Ok(schedule)
}

impl Planner<'_, '_> {
    fn pile(&self, source: SourceId) -> Option<Pile> {
        pile_of(self.circuit, source).filter(|pile| self.survey.classes.contains_key(pile))
    }

    /// Whether `source` is settled a class at a time.
    fn is_by_class(&self, source: SourceId) -> bool {
        self.pile(source).is_some_and(|pile| match pile {
            Pile::Dice(_) => {
                self.order.grouping != Grouping::DieByDie && !self.survey.classes[&pile].is_empty()
            }
            Pile::Deck(_) => true,
        })
    }

    /// The sources of chance, in the order that they would take if none had inputs.
    fn preferred(&self) -> Vec<Item> {
        let mut items = Vec::new();
        let mut waiting =
            Vec::from_iter(self.survey.sequences[self.order.sequence].iter().copied().map(Some));
        for at in 0..waiting.len() {
            let Some(first) =
                waiting[at].filter(|&it| !matches!(self.circuit.sources[it], Source::Work { .. }))
            else {
                continue;
            };
            if !self.is_by_class(first) {
                items.push(Item::Whole(first));
                continue;
            }
            let goes_too = |other: SourceId| {
                self.is_by_class(other)
                    && (self.order.grouping == Grouping::Together
                        || self.pile(other) == self.pile(first))
            };
            let block = Vec::from_iter(
                waiting[at..].iter_mut().filter_map(|it| it.take_if(|it| goes_too(*it))),
            );
            // Single cards are drawn before any hand from their deck.
            let is_drawn_first = |other: &mut SourceId| match self.circuit.sources[*other] {
                Source::Card { deck } => {
                    block.iter().any(|&hand| self.pile(hand) == Some(Pile::Deck(deck)))
                }
                _ => false,
            };
            items.extend(
                waiting[at..]
                    .iter_mut()
                    .filter_map(|it| it.take_if(is_drawn_first))
                    .map(Item::Whole),
            );
            let mut classes =
                Vec::from_iter(block.iter().flat_map(|&source| self.classes_of(source)));
            classes.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            items.extend(
                classes.into_iter().map(|(_, (_, class, source))| Item::Class(source, class)),
            );
        }
        items
    }

    /// Each class of a source, by where its first face comes.
    fn classes_of(&self, source: SourceId) -> Vec<(f64, (Pile, usize, SourceId))> {
        let order = match &self.circuit.sources[source] {
            Source::Dice { order, .. } => order,
            Source::Hand { deck, .. } => &self.circuit.decks[*deck].order,
            _ => return Vec::new(),
        };
        let sign = if self.order.downwards { -1.0 } else { 1.0 };
        let first = |faces: &Vec<usize>| {
            faces.iter().map(|&face| sign * order[face]).fold(f64::MAX, f64::min)
        };
        let classes = self.pile(source).into_iter().flat_map(|pile| {
            self.survey.classes[&pile]
                .iter()
                .enumerate()
                .map(move |(class, faces)| (first(faces), (pile, class, source)))
        });
        classes.collect()
    }

    fn item_of(&self, leaf: Leaf) -> Item {
        let source = leaf.source as SourceId;
        match self.pile(source).filter(|_| self.is_by_class(source)) {
            Some(pile) => Item::Class(source, self.class_of[&(pile, leaf.part as usize)]),
            None => Item::Whole(source),
        }
    }

    /// Puts off each item until its inputs are known, and puts in each piece of work as soon as its are.
    fn when_ready(&self, preferred: Vec<Item>) -> Vec<Item> {
        let places: BTreeMap<Item, usize> = preferred.iter().copied().zip(1..).collect();
        let mut known_at = vec![0; self.circuit.terms.nodes()];
        let time = |item: Item, known_at: &[usize]| -> Time {
            let ready = known_at[self.circuit.sources[item.source()].inputs().node as usize];
            match places.get(&item) {
                Some(&place) if place > ready => (place, 0, 0),
                place => (ready, 1 + item.source(), place.copied().unwrap_or(0)),
            }
        };
        for &node in &self.survey.nodes {
            known_at[node as usize] = match self.circuit.leaf_at(node) {
                Some(leaf) => time(self.item_of(leaf), &known_at).0,
                None => {
                    self.circuit.below(node).map(|part| known_at[part as usize]).max().unwrap_or(0)
                }
            };
        }
        let work = self.survey.sequences[self.order.sequence]
            .iter()
            .filter(|&&it| matches!(self.circuit.sources[it], Source::Work { .. }));
        let mut items =
            Vec::from_iter(preferred.into_iter().chain(work.map(|&source| Item::Whole(source))));
        items.sort_by_cached_key(|&item| time(item, &known_at));
        items
    }

    fn most_in(&self, source: SourceId) -> Word {
        match self.circuit.sources[source] {
            Source::Hand { cards, .. } => cards as Word,
            ref dice => self.circuit.terms.bounds(dice.inputs()).1.max(0),
        }
    }

    fn write(&self, items: &[Item]) -> Schedule {
        let mut terms = Terms::default();
        let mut events: Vec<Event> = Vec::new();
        // The event that settles the leaves of each item, and the one that takes the inputs of each source.
        let mut settled_by = BTreeMap::new();
        let mut opened_by = BTreeMap::new();
        for &item in items {
            let id = item.source();
            let mut add = |action, source: Option<usize>| {
                let source = source.unwrap_or(events.len());
                events.push(Event {
                    action,
                    source: source as u32,
                    opens: Vec::new(),
                    piles_wanted: 0,
                });
                source
            };
            let source = &self.circuit.sources[id];
            if matches!(source, Source::Dice { .. }) && self.pile(id).is_some() {
                opened_by.entry(id).or_insert_with(|| add(Action::Count(id), None));
            }
            let classes = self.pile(id).map_or(&[][..], |pile| &self.survey.classes[&pile]);
            let ways = |chances: &Chances, class: usize| {
                total(classes[class].iter().map(|&face| &chances.ways[face]))
            };
            let event = match (source, item) {
                (Source::Roll(chances), _) => add(Action::Roll(chances.clone()), None),
                (Source::Work { .. }, _) => {
                    *opened_by.entry(id).or_insert(add(Action::Work(id), None))
                }
                (Source::Card { deck }, _) => add(Action::Card(*deck), None),
                (Source::Dice { chances, .. }, Item::Class(_, class)) => {
                    add(Action::Faces(id, ways(chances, class)), None)
                }
                (_, Item::Class(_, class)) => {
                    add(Action::Cards(id, classes[class][..].into()), None)
                }
                (Source::Dice { chances, .. }, _) if self.pile(id).is_some() => {
                    let first = opened_by[&id] + 1;
                    let most = self.most_in(id);
                    let class = |class: usize| {
                        let (source, pile) = (first as u32, Some((id as u32, most)));
                        (
                            terms.leaf(Leaf {
                                source,
                                part: class as u32,
                                low: 0,
                                high: most,
                                pile,
                            }),
                            ways(chances, class),
                        )
                    };
                    let die: Rc<[_]> = (0..classes.len()).map(class).collect();
                    (0..most)
                        .filter(|_| !die.is_empty())
                        .for_each(|_| _ = add(Action::Die(id, die.clone()), Some(first)));
                    add(Action::LastDie(id, die.len()), Some(first))
                }
                _ => add(Action::Roll(self.survey.totals[&id].1.clone()), None),
            };
            settled_by.insert(item, event as u32);
        }
        let written = self.rewrite(&mut terms, &settled_by);
        let written = |term: Term| written[term.node as usize].shifted(term.offset);
        for (source, event) in opened_by {
            let inputs = written(self.circuit.sources[source].inputs());
            let first = event.min(terms.first_source(inputs) as usize);
            events[first].opens.push((source, inputs));
        }
        let mut wanted = 0;
        for event in events.iter_mut().rev() {
            event.piles_wanted = wanted;
            wanted = event
                .opens
                .iter()
                .fold(wanted, |wanted, (_, inputs)| wanted | terms.piles(*inputs));
        }
        Schedule {
            root: written(self.survey.root),
            terms,
            events,
            stocks: self.survey.stocks.clone(),
        }
    }

    /// Each formula of the circuit, with the number of its event for the source of each leaf.
    fn rewrite(&self, terms: &mut Terms, settled_by: &BTreeMap<Item, u32>) -> Vec<Term> {
        let mut written = vec![Term::ZERO; self.circuit.terms.nodes()];
        let mut totals = BTreeMap::<_, Vec<Term>>::new();
        for (&dice, (sum, chances)) in &self.survey.totals {
            let (low, high) = (chances.rows[0][0], chances.rows[chances.rows.len() - 1][0]);
            let leaf =
                Leaf { source: settled_by[&Item::Whole(dice)], part: 0, low, high, pile: None };
            totals.entry(*sum).or_default().push(terms.leaf(leaf));
        }
        for &node in &self.survey.nodes {
            let Some(leaf) = self.circuit.leaf_at(node) else {
                let (form, parts) = (self.circuit.terms.form(node), self.circuit.terms.parts(node));
                let own = terms.rebuild(form, parts, |_, part| {
                    written[part.node as usize].shifted(part.offset)
                });
                written[node as usize] = match totals.remove(&node) {
                    Some(more) => terms.sum(more.into_iter().chain([own]).map(|part| (part, 1))),
                    None => own,
                };
                continue;
            };
            let id = leaf.source as SourceId;
            let source = settled_by[&self.item_of(leaf)];
            written[node as usize] = match self.pile(id) {
                None if self.survey.totals.contains_key(&id) => Term::ZERO,
                None => terms.leaf(Leaf { source, ..leaf }),
                Some(pile) => {
                    let class = self.class_of[&(pile, leaf.part as usize)];
                    let faces = &self.survey.classes[&pile][class];
                    let high = match pile {
                        Pile::Deck(deck) => faces
                            .iter()
                            .map(|&face| self.circuit.decks[deck].copies[face] as Word)
                            .sum(),
                        Pile::Dice(_) => Word::MAX,
                    };
                    let part = if self.is_by_class(id) { 0 } else { class as u32 };
                    // The first face of a class stands for all of them.
                    let high =
                        if faces[0] == leaf.part as usize { high.min(self.most_in(id)) } else { 0 };
                    terms.leaf(Leaf { source, part, high, ..leaf })
                }
            };
        }
        written
    }
}

//! Cheapest routes, where the cost of a step is a rule of the game.
//!
//! An operation cannot call a rule. So the search goes in waves: it gives a list of steps, the rules
//! price them, and it takes the prices. Between waves it is a value like any other.

use std::cmp::Ordering;

use enfilade_geometry::hex::{Grid, Hex};
use enfilade_values::number::Arithmetic;
use enfilade_values::{Fallible, Heap, NONE, RuntimeError, Word};
use rustc_hash::FxHashMap;

/// The best way found so far to one hex.
#[derive(Clone, Copy, Debug)]
struct Label {
    hex: Word,
    cost: Word,
    steps: Word,
    previous: Word,
    /// Whether the steps out of it have yet to be priced, since it last got cheaper.
    is_fresh: bool,
}

impl Label {
    fn compare(&self, other: &Label, heap: &Heap) -> Ordering {
        heap.compare_numbers(self.cost, other.cost).then(self.steps.cmp(&other.steps))
    }
}

/// What the rules ask of a search for routes. The allowance or the goal may be `NONE`.
pub struct Query {
    pub grid: Grid,
    pub allowance: Word,
    pub goal: Word,
}

/// A search for the cheapest routes from one hex, as it stands between two waves.
#[derive(Clone, Debug)]
pub struct Search {
    labels: Vec<Label>,
    places: FxHashMap<Word, usize>,
    /// The stored search that this goes on from, or `NONE`; and the labels that differ from its.
    stored: Word,
    changed: Vec<usize>,
}

/// The search that was last stored, and its word, so that its next wave need not load it again.
#[derive(Debug, Default)]
pub struct LastSearch(Option<(Word, Search)>);

impl Search {
    fn new(stored: Word) -> Self {
        Self { labels: Vec::new(), places: FxHashMap::default(), stored, changed: Vec::new() }
    }

    /// Gives the place of the label.
    fn put(&mut self, label: Label) -> usize {
        let place = *self.places.entry(label.hex).or_insert(self.labels.len());
        match self.labels.get_mut(place) {
            Some(old) => *old = label,
            None => self.labels.push(label),
        }
        place
    }

    pub fn begin(start: Word) -> Self {
        let mut search = Self::new(NONE);
        let place =
            search.put(Label { hex: start, cost: 0, steps: 0, previous: NONE, is_fresh: true });
        Self { changed: vec![place], ..search }
    }

    /// A stored search holds the labels that its last wave changed, the steps that it wants priced,
    /// and the search before that wave. All the labels at every wave would fill the heap.
    pub fn load(heap: &mut Heap, last: &mut LastSearch, search: Word) -> Self {
        if let Some(last) = last.0.take().filter(|last| last.0 == search) {
            return last.1;
        }
        let label = |words: &[Word]| Label {
            hex: words[0],
            cost: words[1],
            steps: words[2],
            previous: words[3],
            is_fresh: words[4] != 0,
        };
        let before = |&search: &Word| Some(heap.get(search)[2]).filter(|&before| before != NONE);
        let waves: Vec<Word> = std::iter::successors(Some(search), before).collect();
        let mut search = Self::new(search);
        for wave in waves.into_iter().rev() {
            let labels = heap.get(heap.get(wave)[0]);
            labels.chunks(5).for_each(|words| _ = search.put(label(words)));
            heap.charge(2 * labels.len());
        }
        search
    }

    fn label(&self, hex: Word) -> Option<&Label> {
        self.places.get(&hex).map(|&place| &self.labels[place])
    }

    pub fn take_prices(
        &mut self,
        heap: &mut Heap,
        query: &Query,
        steps: Word,
        prices: Word,
    ) -> Fallible<()> {
        for at in 0..heap.get(steps).len() {
            let (step, price) = (heap.get(heap.get(steps)[at]), heap.get(prices)[at]);
            let (from, to) = (self.labels[self.places[&step[0]]], step[1]);
            if price == NONE {
                continue;
            }
            if heap.compare_numbers(price, 0).is_lt() {
                let [from, to] = [from.hex, to].map(Hex::from_number);
                return Err(RuntimeError::new(
                    "negative-cost",
                    format!("The step from {from} to {to} costs less than nothing"),
                ));
            }
            let cost = heap.calculate(Arithmetic::Add, from.cost, price)?;
            if query.allowance == NONE || heap.compare_numbers(cost, query.allowance).is_le() {
                self.offer(
                    heap,
                    Label {
                        hex: to,
                        cost,
                        steps: from.steps + 1,
                        previous: from.hex,
                        is_fresh: true,
                    },
                );
            }
        }
        Ok(())
    }

    /// Ties go to the lower number, so that no route depends on the order of the waves.
    fn offer(&mut self, heap: &Heap, new: Label) {
        let place = *self.places.entry(new.hex).or_insert(self.labels.len());
        match self.labels.get_mut(place).map(|old| (new.compare(old, heap), old)) {
            None => self.labels.push(new),
            Some((Ordering::Less, old)) => *old = new,
            Some((Ordering::Equal, old)) => old.previous = old.previous.min(new.previous),
            Some((Ordering::Greater, _)) => return,
        }
        self.changed.push(place);
    }

    /// Stores the search with its next wave, which is empty only when it is over.
    pub fn store(
        mut self,
        heap: &mut Heap,
        last: &mut LastSearch,
        query: &Query,
    ) -> Fallible<Word> {
        let mut fresh: Vec<usize> =
            (0..self.labels.len()).filter(|&at| self.labels[at].is_fresh).collect();
        fresh.sort_by(|&a, &b| self.labels[a].compare(&self.labels[b], heap));
        let (mut steps, half) = (Vec::new(), fresh.len().div_ceil(2));
        // The dearer half waits, since much of it will yet get cheaper and be priced again.
        for (rank, place) in fresh.into_iter().enumerate() {
            if rank >= half && !steps.is_empty() {
                break;
            }
            self.labels[place].is_fresh = false;
            self.changed.push(place);
            let from = self.labels[place];
            let is_beaten =
                |hex: Word| self.label(hex).is_some_and(|known| known.compare(&from, heap).is_le());
            if !is_beaten(query.goal) {
                let onwards = query.grid.neighbours(Hex::from_number(from.hex)).map(Hex::number);
                steps.extend(onwards.filter(|&to| !is_beaten(to)).map(|to| [from.hex, to]));
            }
        }
        let steps = steps.iter().map(|step| heap.store(step)).collect::<Fallible<Vec<_>>>()?;
        heap.charge(self.labels.len());
        self.changed.sort_unstable();
        self.changed.dedup();
        let labels: Vec<[Word; 5]> = (self.changed.drain(..).map(|place| self.labels[place]))
            .map(|it| [it.hex, it.cost, it.steps, it.previous, it.is_fresh.into()])
            .collect();
        let parts = [heap.store(labels.as_flattened())?, heap.store(&steps)?, self.stored];
        let stored = heap.store(&parts)?;
        self.stored = stored;
        last.0 = Some((stored, self));
        Ok(stored)
    }

    /// The library's `Route` to a hex, if there is one. Its cost is counted in `unit`s.
    pub fn route(&self, heap: &mut Heap, hex: Word, unit: Word) -> Fallible<Word> {
        let Some(end) = self.label(hex) else { return Ok(NONE) };
        let back = std::iter::successors(Some(end), |label| self.label(label.previous));
        let mut path: Vec<Word> = back.take(end.steps as usize).map(|label| label.hex).collect();
        path.reverse();
        let parts = [hex, heap.calculate(Arithmetic::Divide, end.cost, unit)?, heap.list(&path)?];
        heap.store(&parts)
    }

    pub fn routes(&self, heap: &mut Heap, unit: Word) -> Fallible<Word> {
        let mut ends = self.labels.clone();
        ends.sort_by(|a, b| a.compare(b, heap).then(a.hex.cmp(&b.hex)));
        let routes =
            ends.iter().map(|end| self.route(heap, end.hex, unit)).collect::<Fallible<Vec<_>>>()?;
        heap.list(&routes)
    }
}

//! Finds the boxes that may meet another, without going through them all.

use super::bounds::Bounds;

/// The strips that each axis is cut into.
const STRIPS: usize = 64;

/// An index of some boxes, by the strips of the table that each reaches into.
#[derive(Clone, Debug, Default)]
pub struct Strips {
    axes: [Axis; 2],
    /// The words in one set of boxes, which has a bit for each.
    words: usize,
}

#[derive(Clone, Debug, Default)]
struct Axis {
    start: i64,
    /// A strip is two to this power across.
    shift: u32,
    /// For each strip, the set of the boxes that begin in it or before it.
    begun: Vec<u64>,
    /// For each strip, the set of the boxes that end in it or after it.
    unfinished: Vec<u64>,
}

impl Axis {
    fn new(spans: &[(i64, i64)], words: usize) -> Self {
        let start = spans.iter().map(|span| span.0).min().unwrap_or(0);
        let length = spans.iter().map(|span| span.1.abs_diff(start)).max().unwrap_or(0);
        let shift = (length / STRIPS as u64 + 1).next_power_of_two().ilog2();
        let sets = vec![0; STRIPS * words];
        let mut axis = Self { start, shift, begun: sets.clone(), unfinished: sets };
        for (place, &(low, high)) in spans.iter().enumerate() {
            let bit = 1 << (place % 64);
            (axis.strip(low)..STRIPS).for_each(|at| axis.begun[at * words + place / 64] |= bit);
            (0..=axis.strip(high)).for_each(|at| axis.unfinished[at * words + place / 64] |= bit);
        }
        axis
    }

    /// Whatever lies beyond the boxes counts as in the first strip, or the last.
    #[inline]
    fn strip(&self, at: i64) -> usize {
        (at.saturating_sub(self.start) >> self.shift).clamp(0, STRIPS as i64 - 1) as usize
    }

    /// Two sets, which both have every box that overlaps the span.
    #[inline]
    fn sets(&self, (low, high): (i64, i64), words: usize) -> [&[u64]; 2] {
        [&self.begun[self.strip(high) * words..], &self.unfinished[self.strip(low) * words..]]
    }
}

impl Strips {
    pub fn new(boxes: &[Bounds]) -> Self {
        let words = boxes.len().div_ceil(64);
        let axis = |axis: usize| {
            Axis::new(&Vec::from_iter(boxes.iter().map(|it| it.spans()[axis])), words)
        };
        Self { axes: [0, 1].map(axis), words }
    }

    /// The places, in order, of the boxes that meet `bounds`, and of some that are near it.
    #[inline]
    pub fn near(&self, bounds: Bounds) -> impl Iterator<Item = usize> {
        let [across, along] = bounds.spans();
        let [west, east] = self.axes[0].sets(across, self.words);
        let [south, north] = self.axes[1].sets(along, self.words);
        let (mut next_word, mut bits) = (0, 0u64);
        std::iter::from_fn(move || {
            while bits == 0 {
                let at = Some(next_word).filter(|&at| at < self.words)?;
                bits = west[at] & east[at] & south[at] & north[at];
                next_word += 1;
            }
            let place = (next_word - 1) * 64 + bits.trailing_zeros() as usize;
            bits &= bits - 1;
            Some(place)
        })
    }
}

#[test]
fn every_box_that_meets_another_is_found_in_order_and_few_others_are() {
    use super::Point;
    // Multiples of large primes scatter the corners.
    let scattered = |n: i64, size: i64| {
        let corner = Point { x: n * 7_919 % 10_007 - 3_000, y: n * 104_729 % 5_003 };
        Bounds::at(corner).including(corner + Point { x: n * 31 % size, y: n * 17 % size })
    };
    let boxes: Vec<Bounds> = (0..300).map(|n| scattered(n, 400)).collect();
    let strips = Strips::new(&boxes);
    let mut found = 0;
    for asked in (1_000..2_000).map(|n| scattered(n, 900).grown(n % 3)) {
        let meets = |place: &usize| boxes[*place].meets(asked);
        assert!(strips.near(asked).filter(meets).eq((0..boxes.len()).filter(meets)));
        found += strips.near(asked).count();
    }
    assert!((1_000..20_000).contains(&found), "{found}");
    assert_eq!(Strips::new(&[]).near(boxes[0]).count(), 0);
}

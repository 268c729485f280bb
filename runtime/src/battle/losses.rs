//! What each unit has had, which is what its losses are counted from.

use enfilade_values::Word;

/// Strengths are exact until they are read out, so two that were equal differ by less than this.
const ROUNDING: f64 = 1e-9;

/// One unit at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Headcount {
    pub kind: Word,
    pub side: Option<usize>,
    pub parent: Option<usize>,
    /// Its strength, which is never below zero. It is zero if it has none, or has been removed.
    pub left: f64,
    pub is_removed: bool,
}

#[derive(Clone, Copy, Debug)]
struct Strength {
    now: Headcount,
    /// The most that it has had. Men who go to another unit count for that one.
    full: f64,
    detached_from: Option<usize>,
}

/// The strength that each unit has and has had, in the order that they were made.
#[derive(Clone, Debug, Default)]
pub struct Ledger(Vec<Strength>);

impl Ledger {
    pub fn full_strength(&self, unit: usize) -> f64 {
        self.0[unit].full
    }

    /// What a side has had, and how much of that is gone.
    pub fn of_side(&self, side: usize) -> (f64, f64) {
        let own = self.0.iter().filter(|strength| strength.now.side == Some(side));
        let (full, left) =
            own.fold((0.0, 0.0), |(full, left), it| (full + it.full, left + it.now.left));
        (full, full - left)
    }

    /// `counts` has every unit so far.
    pub fn update(&mut self, counts: &[Headcount]) {
        let known = self.0.len();
        let mut falls: Vec<f64> =
            self.0.iter().zip(counts).map(|(old, new)| old.now.left - new.left).collect();
        for unit in 0..known {
            if let Some(home) = self.0[unit].detached_from {
                let rejoined = falls[unit].min(-falls[home]).max(0.0);
                self.transfer(rejoined, unit, home);
                falls[unit] -= rejoined;
                falls[home] += rejoined;
            }
        }
        let new = counts[known..].iter();
        self.0.extend(new.map(|&now| Strength { now, full: 0.0, detached_from: None }));
        falls.extend(counts[known..].iter().map(|new| -new.left));
        // As the forces are deployed they all grow, and none has fallen to give them men.
        let has_any_fallen = falls.iter().any(|&fall| fall > 0.0);
        let has_grown = |&unit: &usize| {
            has_any_fallen && falls[unit] < 0.0 && counts[unit].left > self.0[unit].full
        };
        let mut grown: Vec<usize> = (0..counts.len()).filter(has_grown).collect();
        grown.retain(|&unit| !self.trace_one(unit, unit >= known, counts, &mut falls));
        grown.sort_by_key(|&unit| counts[unit].side);
        for own in grown.chunk_by(|&a, &b| counts[a].side == counts[b].side) {
            self.trace_several(own, counts, &mut falls);
        }
        for (strength, &now) in self.0.iter_mut().zip(counts) {
            strength.now = now;
            strength.full = strength.full.max(now.left);
        }
    }

    /// Looks for the one unit that the men whom `unit` has gained came from: its parent if it `is_new`,
    /// or else one that fell by just so many. Says whether there is one.
    fn trace_one(
        &mut self,
        unit: usize,
        is_new: bool,
        counts: &[Headcount],
        falls: &mut [f64],
    ) -> bool {
        let now = counts[unit];
        let gain = -falls[unit];
        let could_give = |&it: &usize| counts[it].side == now.side && falls[it] > gain - ROUNDING;
        let parent = now.parent.filter(|_| is_new).filter(could_give);
        let equal = || (0..falls.len()).filter(could_give).find(|&it| falls[it] < gain + ROUNDING);
        let Some(giver) = parent.or_else(equal) else { return false };
        falls[giver] -= gain;
        // A unit that is removed and made afresh is a loss and a replacement, unless it changes its
        // kind, as cavalry may on dismounting.
        let is_replaced = is_new && counts[giver].is_removed && counts[giver].kind == now.kind;
        if parent.is_some() || !is_replaced {
            self.transfer(gain, giver, unit);
            self.0[unit].detached_from = self.0[unit].detached_from.or(is_new.then_some(giver));
        }
        true
    }

    /// A split or a merger: together, the `grown` units of one side have gained just what one other
    /// has lost, or all that were removed, or all that fell.
    fn trace_several(&mut self, grown: &[usize], counts: &[Headcount], falls: &mut [f64]) {
        let gain = -grown.iter().map(|&unit| falls[unit]).sum::<f64>();
        let has_fallen =
            |&it: &usize| falls[it] > ROUNDING && counts[it].side == counts[grown[0]].side;
        let fallen: Vec<usize> = (0..falls.len()).filter(has_fallen).collect();
        let removed: Vec<usize> =
            fallen.iter().copied().filter(|&it| counts[it].is_removed).collect();
        let matches = |givers: &&[usize]| {
            (givers.iter().map(|&it| falls[it]).sum::<f64>() - gain).abs() < ROUNDING
        };
        if let Some(givers) = fallen.chunks(1).chain([&removed[..], &fallen[..]]).find(matches) {
            givers.iter().chain(grown).for_each(|&unit| self.0[unit].full -= falls[unit]);
        }
    }

    fn transfer(&mut self, men: f64, from: usize, to: usize) {
        self.0[from].full -= men;
        self.0[to].full += men;
    }
}

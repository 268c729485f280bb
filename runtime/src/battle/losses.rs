//! What each unit has had, which is what its losses are counted from.

use enfilade_stdlib::Word;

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
struct Account {
    now: Headcount,
    /// The most that it has had. Men who go off in a detachment count for that until they rejoin.
    full: f64,
    detached_from: Option<usize>,
}

/// An account for each unit, in the order that they were made.
#[derive(Clone, Debug, Default)]
pub struct Ledger(Vec<Account>);

impl Ledger {
    pub fn full_strength(&self, unit: usize) -> f64 {
        self.0[unit].full
    }

    /// What a side has had, and how much of that is gone.
    pub fn of_side(&self, side: usize) -> (f64, f64) {
        let own = self.0.iter().filter(|account| account.now.side == Some(side));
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
        for (unit, &now) in counts.iter().enumerate().skip(known) {
            let detached_from = origin(&now, counts, &falls);
            self.0.push(Account { now, full: 0.0, detached_from });
            if let Some(home) = detached_from {
                let detached = falls[home].min(now.left);
                self.transfer(detached, home, unit);
                falls[home] -= detached;
            }
        }
        for (account, &now) in self.0.iter_mut().zip(counts) {
            account.now = now;
            account.full = account.full.max(now.left);
        }
    }

    fn transfer(&mut self, men: f64, from: usize, to: usize) {
        self.0[from].full -= men;
        self.0[to].full += men;
    }
}

/// The unit that a new one was made out of, if any: its parent, if that fell in strength as it was
/// made, or else one that fell by just its strength. A unit that is removed and made afresh is a
/// loss and a replacement, unless it changes its kind, as cavalry may on dismounting.
fn origin(new: &Headcount, counts: &[Headcount], falls: &[f64]) -> Option<usize> {
    let fell = |&unit: &usize| {
        falls.get(unit).is_some_and(|&fall| fall > 0.0) && counts[unit].side == new.side
    };
    new.parent.filter(fell).or_else(|| {
        (0..falls.len()).filter(fell).find(|&unit| {
            let is_replaced = counts[unit].is_removed && counts[unit].kind == new.kind;
            (falls[unit] - new.left).abs() < ROUNDING && !is_replaced
        })
    })
}

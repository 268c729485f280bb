//! What has happened between two moments of a battle, for a page to show on its map and beside it.

use enfilade_play::history::Log;
use enfilade_play::situation::Situation;
use enfilade_runtime::battle::Presence;
use maud::html;
use serde::Serialize;

use super::losses::strength_left;
use super::names::Names;
use super::{Report, forces, objectives, page, words};
use crate::layout::amount;
use crate::map::svg::canvas::{Block, Canvas};

/// The account of some part of a battle, with what a map can show of it.
#[derive(Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct News {
    /// In HTML. It is empty if nothing has been logged.
    account: String,
    /// How each unit stands, in HTML.
    forces: String,
    /// What each side holds, if there are objectives.
    holdings: Vec<String>,
    changes: Vec<Change>,
    /// The first unit that a line of the account names, and the enemy that it names next.
    clashes: Vec<[usize; 2]>,
}

/// What has become of one unit that was on the map.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Change {
    unit: usize,
    name: String,
    hue: &'static str,
    /// Where it stood, if it has moved or gone.
    from: Option<Block>,
    /// Its loss in words, if it had one.
    lost: Option<String>,
    is_removed: bool,
}

impl Report<'_> {
    /// Those of the `logs` that the audience may see, and how the table has changed since it was as `before`.
    pub fn news(
        &self,
        logs: &[Log],
        [before, now]: [&Situation; 2],
        canvas: Option<Canvas>,
    ) -> News {
        let (history, names) = (self.history, Names::of(self.history, self.audience));
        let logs = Vec::from_iter(logs.iter().filter(|log| log.is_for(self.audience)));
        let account = html! {
            @for turn in logs.chunk_by(|a, b| a.moment.turn == b.moment.turn) {
                @if turn[0].moment.turn != now.turn || turn.len() < logs.len() {
                    h2 { (words::turn_heading(history, turn[0].moment.turn).0) }
                }
                @for phase in turn.chunk_by(|a, b| a.moment == b.moment) { (page::phase_told(self, phase, &names)) }
            }
        };
        let side = |unit: usize| now.scene.pieces.get(unit)?.side;
        let clash = |log: &&Log| {
            let named = names.units_in(&log.text);
            let first = *named.first()?;
            let is_an_enemy =
                |&&other: &&usize| side(first).zip(side(other)).is_some_and(|(a, b)| a != b);
            Some([first, *named.iter().find(is_an_enemy)?])
        };
        let mut clashes = Vec::from_iter(logs.iter().filter_map(clash));
        clashes.sort_unstable();
        clashes.dedup();
        let holdings = history.outline.sides.iter().enumerate();
        let holdings = holdings.filter_map(|(at, side)| {
            Some(format!("{} {}.", side.title, objectives::standing(self, at)?))
        });
        News {
            account: account.into_string(),
            forces: html! { (forces::secrets(self, now)) (forces::table(self, now)) }.into_string(),
            holdings: holdings.collect(),
            changes: canvas.map(|canvas| self.changes(before, now, canvas)).unwrap_or_default(),
            clashes,
        }
    }

    fn changes(&self, before: &Situation, now: &Situation, canvas: Canvas) -> Vec<Change> {
        let each = before.standing().filter_map(|(unit, old, footprint)| {
            let new = now.scene.pieces.get(unit).filter(|it| it.side.is_some())?;
            let is_removed = new.presence == Presence::Removed;
            // A counter that is only shuffled in its stack has not moved.
            let has_moved = match old.hex.zip(new.hex) {
                Some(((old, _), (new, _))) => old != new,
                None => new.footprint.is_some_and(|it| it.position != footprint.position),
            };
            let detached = (old.full_strength - new.full_strength).max(0.0);
            let lost =
                strength_left(old).zip(strength_left(new)).map(|(old, new)| old - new - detached);
            let lost = lost.filter(|lost| *lost > 1e-9).map(|lost| amount(lost, ""));
            (has_moved || is_removed || lost.is_some()).then(|| Change {
                unit,
                name: new.name.clone(),
                hue: crate::map::hue(&self.history.outline, new.side).0,
                from: (has_moved || is_removed).then(|| canvas.block(footprint)),
                lost,
                is_removed,
            })
        });
        each.collect()
    }
}

//! Finding each unit a place that its game will accept, as near as may be to history's.
//!
//! The draft is checked again and again. A command that the game objects to is given a place, a counter is moved to the
//! next hex, and a unit that still will not do is left out.

use std::collections::BTreeMap;
use std::path::Path;

use enfilade_compiler::{Inputs, Rules, Sources};
use enfilade_grammar::{Diagnostic, with_commas};
use enfilade_play::save::Texts;

use super::ground::{Notes, Omissions, Yards};
use super::text::{Draft, Field};
use super::troops::{Line, Stand};
use crate::draft::load_draft;
use crate::import::{represented, rounding_query};
use crate::limits::DEPLOYMENTS;
use crate::work::{Compiled, Diagnostics, compile, evaluate, items, number};

/// A counter is tried in so many hexes before it is left out: its own, and two rings.
const HEXES_TRIED: usize = 19;

/// A change of less than this share in a side's men or guns goes without saying, as does a move of fewer yards than this.
const NOTED_ROUNDING: f64 = 0.05;
const NOTED_YARDS: f64 = 10.0;

pub struct Deploying<'a, 'n> {
    pub sources: &'a dyn Sources,
    pub draft: Draft<'a>,
    pub notes: &'n mut Notes,
}

impl<'a> Deploying<'a, '_> {
    pub fn settle(mut self) -> Result<(Draft<'a>, Compiled), Diagnostics> {
        let mut omissions = Omissions::default();
        let last_time = self.draft.battle.times.len() - 1;
        for line in self.draft.lines.iter_mut().filter(|line| !line.is_a_command) {
            let is_late = line.arrives.is_some_and(|time| time >= last_time);
            if is_late {
                omissions.add(&line.title, "due after the battle is over");
            }
            line.stand = if is_late { Stand::LeftOut } else { Stand::At(line.wanted) };
        }
        let mut tries = 0;
        let compiled = loop {
            self.leave_out_empty_commands()?;
            let (problem, starts) = match self.try_once() {
                Ok(compiled) => break compiled,
                Err(refusal) => refusal,
            };
            tries += 1;
            if tries >= DEPLOYMENTS || !self.meet_objections(&problem, &starts, &mut omissions) {
                let Diagnostics { files, mut diagnostics } = problem;
                diagnostics.retain(Diagnostic::is_error);
                let note = format!(
                    "This is the scenario that was written for `{}`.",
                    self.draft.game.name
                );
                diagnostics
                    .iter_mut()
                    .take(1)
                    .for_each(|first| first.notes.push(note.clone().into()));
                return Err(Diagnostics { files, diagnostics });
            }
        };
        omissions.note_in(self.notes);
        self.note_rounding(&compiled)?;
        self.note_moves();
        Ok((self.draft, compiled))
    }

    fn load(&self, is_deployed: bool) -> (Rules, BTreeMap<usize, Option<usize>>) {
        let (text, starts) = self.draft.text(is_deployed);
        (load_draft(self.sources, Path::new(Texts::TRANSLATION), &text), starts)
    }

    fn try_once(&mut self) -> Result<Compiled, (Diagnostics, BTreeMap<usize, Option<usize>>)> {
        match self.draft.field {
            Field::Table { .. } => {
                let (rules, starts) = self.load(false);
                self.make_room(&rules).map_err(|problem| (problem, starts))?;
            }
            Field::Hexes(board) => {
                for line in self
                    .draft
                    .lines
                    .iter_mut()
                    .filter(|it| matches!(it.stand, Stand::At(_) | Stand::In(_)))
                {
                    let hexes = board.nearest(line.wanted, 2);
                    line.stand = Stand::In(hexes[line.refusals.min(hexes.len() - 1)]);
                }
            }
        }
        let (rules, starts) = self.load(true);
        compile(&rules, &Inputs::default(), Some(&rounding_query(&rules)), true)
            .map_err(|problem| (problem, starts))
    }

    /// The library's `place` nudges each unit clear of the edge and of those before it.
    fn make_room(&mut self, undeployed: &Rules) -> Result<(), Diagnostics> {
        let kept = self.draft.lines.iter_mut().filter(|line| line.stand != Stand::LeftOut).zip(1..);
        let present = Vec::from_iter(
            kept.filter(|(line, _)| line.stand != Stand::Nowhere && line.arrives.is_none()),
        );
        let wanted =
            present.iter().map(|(line, number)| format!("({number}, {})", line.wanted.written()));
        let query = format!(
            "let wanted: [(Int, (Distance, Distance))] = [{}]
            wanted.map((number, point) => {{
              let (east, north) = point
              let troops = roster(Unit)[number]
              place(troops, (east as Length, north as Length))
              let (x, y) = troops.position
              ((x as Distance) / 1yd, (y as Distance) / 1yd)
            }})",
            Vec::from_iter(wanted).join(", ")
        );
        let places = evaluate(undeployed, &Inputs::default(), &query)?;
        for ((line, _), place) in present.into_iter().zip(items(&places)) {
            if let [east, north] = Vec::from_iter(items(place).iter().filter_map(number))[..] {
                line.stand = Stand::At(Yards(east, north));
            }
        }
        Ok(())
    }

    /// Says whether any of the errors was one that a change to a unit's line might mend.
    fn meet_objections(
        &mut self,
        problem: &Diagnostics,
        starts: &BTreeMap<usize, Option<usize>>,
        omissions: &mut Omissions,
    ) -> bool {
        let errors =
            problem.diagnostics.iter().filter(|found| found.is_error()).filter_map(|error| {
                let span = error
                    .span()
                    .filter(|span| problem.files.name(span.file) == Texts::TRANSLATION)?;
                Some(((*starts.range(..=span.start).next_back()?.1)?, error))
            });
        let errors: BTreeMap<usize, &Diagnostic> = errors.collect();
        let mut thinned = Vec::new();
        let mut has_changed = false;
        for (&place, error) in errors.iter().rev() {
            let line = &mut self.draft.lines[place];
            match line.stand {
                _ if error.code == "bad-arrival" && line.is_a_command => line.arrives = None,
                _ if error.code == "bad-arrival" => {
                    line.stand = Stand::LeftOut;
                    omissions.add(&line.title, "due after its last turn has begun");
                }
                Stand::Nowhere => line.stand = Stand::At(line.wanted),
                // Every counter of a stack is objected to, and only the last need go.
                Stand::In(hex) if thinned.contains(&hex) => continue,
                Stand::In(hex) if line.refusals + 1 < HEXES_TRIED => {
                    thinned.push(hex);
                    line.refusals += 1;
                }
                _ if line.is_a_command => continue,
                _ => {
                    line.stand = Stand::LeftOut;
                    omissions.add(&line.title, &error.message);
                }
            }
            has_changed = true;
        }
        has_changed
    }

    fn leave_out_empty_commands(&mut self) -> Result<(), Diagnostic> {
        let lines = &mut self.draft.lines;
        for place in (0..lines.len()).rev() {
            let mut below =
                lines[place + 1..].iter().take_while(|line| line.depth > lines[place].depth);
            if lines[place].is_a_command && below.all(|line| line.stand == Stand::LeftOut) {
                lines[place].stand = Stand::LeftOut;
            }
        }
        let Draft { battle, game, .. } = self.draft;
        let had_troops = |side: &usize| battle.troops.iter().any(|it| it.side == *side);
        let emptied = (0..battle.sides.len())
            .filter(had_troops)
            .find(|&side| self.draft.kept().all(|it| it.side != side));
        emptied.map_or(Ok(()), |side| {
            let message = format!(
                "`{}` can make no unit of the troops of {}",
                game.name, battle.sides[side].title
            );
            Err(Diagnostic::error("no-troops", message)
                .help("They may be of arms that it lacks, or too few for its scale."))
        })
    }

    fn note_rounding(&mut self, compiled: &Compiled) -> Result<(), Diagnostics> {
        let represented = represented(compiled)?;
        for (side, own) in self.draft.battle.sides.iter().enumerate() {
            for (at, what) in ["men", "guns"].into_iter().enumerate() {
                let units =
                    self.draft.kept().zip(&represented).filter(|(line, _)| line.side == side);
                let pairs = units.filter_map(|(line, counts)| {
                    Some(([line.men, line.guns][at] as f64, counts[at]?))
                });
                let (real, counted) =
                    pairs.fold((0.0, 0.0), |(a, b), (real, counted)| (a + real, b + counted));
                if (counted - real).abs() > NOTED_ROUNDING * real {
                    let [real, counted] =
                        [real, counted].map(|count: f64| with_commas(&count.round().to_string()));
                    self.notes
                        .guessed
                        .push(format!("{}: {real} {what} count as {counted}.", own.title));
                }
            }
        }
        Ok(())
    }

    fn note_moves(&mut self) {
        let moved = |line: &Line| match (line.stand, self.draft.field) {
            (Stand::At(point), _) => point.distance(line.wanted),
            (Stand::In(hex), Field::Hexes(board)) if line.refusals > 0 => {
                board.middle(hex).distance(line.wanted)
            }
            _ => 0.0,
        };
        let moves = Vec::from_iter(
            self.draft.kept().map(|line| (moved(line), line)).filter(|it| it.0 >= NOTED_YARDS),
        );
        if let Some((yards, line)) = moves.iter().max_by(|a, b| a.0.total_cmp(&b.0)) {
            let others = match moves.len() - 1 {
                0 => String::new(),
                others => format!(", and {others} more by less"),
            };
            self.notes.guessed.push(format!(
                "To make room, {} is moved {} yards{others}.",
                line.title,
                yards.round()
            ));
        }
        let commands =
            self.draft.kept().filter(|line| line.is_a_command && line.stand != Stand::Nowhere);
        if commands.count() > 0 {
            self.notes
                .guessed
                .push("Each leader begins behind the middle of his troops.".to_owned());
        }
    }
}

//! A playtest for programs and spreadsheets.

use enfilade_play::playtest::statistics::Estimate;
use enfilade_play::playtest::{
    Contrast, Losses, LowerSkill, Playtest, SideContrast, Steadiness, Tally, UnitTally,
};
use serde_json::{Value as Json, json};

use crate::battle::words;
use crate::data;

pub fn json(playtest: &Playtest) -> String {
    let Playtest { runs, tallies, contrasts, .. } = playtest;
    let results: Vec<Json> = tallies.iter().map(|tally| result(tally, *runs)).collect();
    let [first, others @ ..] = &tallies[..] else { return data::json(&results) };
    if others.is_empty() {
        return data::json(&results[0]);
    }
    let differences = others
        .iter()
        .zip(contrasts)
        .map(|(other, contrast)| difference(first, other, contrast, *runs));
    data::json(&json!({
        "runs": runs,
        "seed": first.subject.setup.seed,
        "results": results,
        "differences": differences.collect::<Json>(),
    }))
}

fn estimate(name: &str, estimate: Estimate) -> Json {
    json!({ name: estimate.value, "interval": estimate.interval })
}

fn losses(losses: &Losses) -> Json {
    let lost = losses.lost.estimate();
    json!({ "strength": losses.strength, "mean": lost.value, "interval": lost.interval })
}

fn result(tally: &Tally, runs: u64) -> Json {
    let subject = &tally.subject;
    let outline = tally.subject.outline;
    let names = || outline.sides.iter().map(|side| side.name.clone());
    let chances = tally.wins.iter().map(|wins| estimate("probability", wins.chance()));
    let (turns, (shortest, longest)) = (tally.turns.estimate(), tally.range_of_turns());
    let lengths =
        tally.lengths.iter().map(|(turns, count)| json!({ "turns": turns, "count": count }));
    let unit = |unit: &UnitTally| {
        json!({
            "name": unit.name,
            "kind": unit.kind,
            "side": unit.side.map(|side| &outline.sides[side].name),
            "losses": unit.losses.as_ref().map(losses),
            "removed": unit.removed.times,
        })
    };
    let never = tally.never_reached().map(|landmark| {
        let file = subject.files.name(landmark.span.file);
        let line = subject.files.position(landmark.span).0;
        json!({ "name": landmark.owner, "part": landmark.part, "file": file, "line": line })
    });
    json!({
        "scenario": subject.setup.scenario,
        "title": subject.title.name,
        "runs": runs,
        "seed": subject.setup.seed,
        "settings": subject.setup.settings.iter().cloned().collect::<Json>(),
        "players": words::players_as_json(&subject.setup, outline),
        "skills": words::skills_as_json(&subject.setup, outline),
        "wins": names().zip(tally.wins.iter().map(|it| it.times)).collect::<Json>(),
        "draws": tally.draws.times,
        "win_seeds": names().zip(tally.first_seeds.iter().copied()).collect::<Json>(),
        "draw_seed": tally.first_seeds[outline.sides.len()],
        "win_chances": names().zip(chances).collect::<Json>(),
        "draw_chance": estimate("probability", tally.draws.chance()),
        "lower_skill": tally.lower_skill.as_ref().map(|lower| lower_skill(tally, lower, runs)),
        "turns": {
            "mean": turns.value,
            "interval": turns.interval,
            "shortest": shortest,
            "longest": longest,
            "counts": lengths.collect::<Json>(),
        },
        "strength_unit": outline.strength_unit,
        "losses": names().zip(tally.sides.iter().map(losses)).collect::<Json>(),
        "units": tally.units.iter().map(unit).collect::<Json>(),
        "never_reached": never.collect::<Json>(),
        "assumed": super::assumed_names(tally),
    })
}

fn lower_skill(tally: &Tally, lower: &LowerSkill, runs: u64) -> Json {
    let outline = tally.subject.outline;
    let wins = || outline.sides.iter().map(|side| side.name.clone()).zip(&lower.wins);
    let chances = wins().map(|(name, wins)| (name, estimate("probability", wins.chance())));
    json!({
        "skills": words::skills_as_json(&lower.setup, outline),
        "wins": wins().map(|(name, wins)| (name, wins.times)).collect::<Json>(),
        "draws": lower.draws,
        "win_chances": chances.collect::<Json>(),
        "verdict": match lower.steadiness(&tally.wins, runs) {
            Steadiness::SameFavourite(_) => "holds",
            Steadiness::Changes => "changes",
            Steadiness::Unclear => "unclear",
        },
    })
}

fn difference(first: &Tally, other: &Tally, contrast: &Contrast, runs: u64) -> Json {
    let change = |change: Estimate| estimate("change", change);
    let name = |side: &SideContrast| first.subject.outline.sides[side.in_first].name.clone();
    let wins = contrast.sides.iter().map(|side| (name(side), change(side.wins.estimate(runs))));
    let losses =
        contrast.sides.iter().filter_map(|side| Some((name(side), change(side.lost?.estimate()))));
    let counterpart = |side: &SideContrast| &other.subject.outline.sides[side.in_other].name[..];
    json!({
        "scenario": other.subject.setup.scenario,
        "against": first.subject.setup.scenario,
        "sides": contrast.sides.iter().map(|side| (name(side), counterpart(side))).collect::<Json>(),
        "unmatched_sides": unmatched(first, other, contrast).collect::<Json>(),
        "win_chances": wins.collect::<Json>(),
        "draw_chance": change(contrast.draws.estimate(runs)),
        "turns": change(contrast.turns.estimate()),
        "losses": losses.collect::<Json>(),
    })
}

fn unmatched<'a>(
    first: &'a Tally,
    other: &'a Tally,
    contrast: &'a Contrast,
) -> impl Iterator<Item = &'a str> {
    let both = [first.subject.outline, other.subject.outline].into_iter().zip(&contrast.unmatched);
    both.flat_map(|(outline, sides)| sides.iter().map(|&side| &outline.sides[side].name[..]))
}

/// One figure to a row, so that a spreadsheet can filter or pivot on any column.
pub fn csv(playtest: &Playtest) -> String {
    let mut rows = Vec::new();
    for (index, tally) in playtest.tallies.iter().enumerate() {
        let mut sheet = Sheet { scenario: &tally.subject.setup.scenario, rows: &mut rows };
        sheet.tally(tally, playtest.runs);
        if let Some(contrast) = index.checked_sub(1) {
            let first = &playtest.tallies[0];
            sheet.contrast(first, tally, &playtest.contrasts[contrast], playtest.runs);
        }
    }
    data::csv(&["scenario", "figure", "side", "name", "value", "low", "high"], rows)
}

struct Sheet<'a> {
    scenario: &'a str,
    rows: &'a mut Vec<Vec<String>>,
}

impl Sheet<'_> {
    fn fact(&mut self, figure: &str, side: &str, name: &str, value: impl ToString) {
        let cells = [self.scenario, figure, side, name, &value.to_string(), "", ""];
        self.rows.push(cells.map(str::to_owned).into());
    }

    fn estimate(&mut self, figure: &str, side: &str, name: &str, estimate: Estimate) {
        let (low, high) = estimate.interval.unzip();
        let numbers = [Some(estimate.value), low, high]
            .map(|number| number.map(|number| number.to_string()).unwrap_or_default());
        let words = [self.scenario, figure, side, name].map(str::to_owned);
        self.rows.push(words.into_iter().chain(numbers).collect());
    }

    fn losses(&mut self, side: &str, name: &str, losses: &Losses) {
        let prefix = if name.is_empty() { "" } else { "unit_" };
        self.fact(&format!("{prefix}strength"), side, name, losses.strength);
        self.estimate(&format!("{prefix}losses"), side, name, losses.lost.estimate());
    }

    fn tally(&mut self, tally: &Tally, runs: u64) {
        let setup = &tally.subject.setup;
        let sides = &tally.subject.outline.sides;
        self.fact("runs", "", "", runs);
        self.fact("seed", "", "", setup.seed);
        for (name, value) in &setup.settings {
            self.fact("setting", "", name, value);
        }
        for (index, side) in sides.iter().enumerate() {
            self.fact("player", &side.name, "", setup.players[index].name());
            if let Some(skill) = setup.skill_of(index) {
                self.fact("skill", &side.name, "", skill.level());
            }
            self.fact("wins", &side.name, "", tally.wins[index].times);
            self.estimate("win_chance", &side.name, "", tally.wins[index].chance());
            if let Some(lower) = &tally.lower_skill {
                self.estimate("lower_skill_win_chance", &side.name, "", lower.wins[index].chance());
            }
            self.losses(&side.name, "", &tally.sides[index]);
        }
        self.fact("draws", "", "", tally.draws.times);
        self.estimate("draw_chance", "", "", tally.draws.chance());
        self.estimate("turns", "", "", tally.turns.estimate());
        for unit in &tally.units {
            let side = unit.side.map_or("", |side| &sides[side].name);
            if let Some(losses) = &unit.losses {
                self.losses(side, &unit.name, losses);
            }
            self.estimate("removed_chance", side, &unit.name, unit.removed.chance());
        }
        for landmark in tally.never_reached() {
            self.fact("never_reached", "", &landmark.owner, landmark.part.as_deref().unwrap_or(""));
        }
    }

    fn contrast(&mut self, first: &Tally, other: &Tally, contrast: &Contrast, runs: u64) {
        for side in &contrast.sides {
            let name = &other.subject.outline.sides[side.in_other].name;
            let counterpart = &first.subject.outline.sides[side.in_first].name;
            if counterpart != name {
                self.fact("matched_with", name, "", counterpart);
            }
            self.estimate("win_chance_change", name, "", side.wins.estimate(runs));
            if let Some(lost) = side.lost {
                self.estimate("losses_change", name, "", lost.estimate());
            }
        }
        for side in unmatched(first, other, contrast) {
            self.fact("unmatched", side, "", "");
        }
        self.estimate("draw_chance_change", "", "", contrast.draws.estimate(runs));
        self.estimate("turns_change", "", "", contrast.turns.estimate());
    }
}

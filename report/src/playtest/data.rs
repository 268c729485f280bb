//! A playtest for programs and spreadsheets.

use enfilade_play::playtest::statistics::Estimate;
use enfilade_play::playtest::{
    Contrast, Losses, LowerSkill, Measured, Playtest, RealTerms, SideContrast, Steadiness, Subject,
    Summary, Tally, UnitTally,
};
use serde_json::{Value as Json, json};

use crate::battle::words;
use crate::data;

pub fn json(playtest: &Playtest) -> String {
    let Playtest { runs, tallies, contrasts, .. } = playtest;
    let results: Vec<Json> = tallies.iter().map(|tally| result(tally, *runs)).collect();
    let [first, others @ ..] = &tallies[..] else { return data::json(&results) };
    if others.is_empty() && first.subject.varied.is_empty() {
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

pub fn estimate(name: &str, estimate: Estimate) -> Json {
    json!({ name: estimate.value, "interval": estimate.interval })
}

fn losses(losses: &Losses) -> Json {
    let lost = losses.lost.estimate();
    json!({ "strength": losses.strength, "mean": lost.value, "interval": lost.interval })
}

fn result(tally: &Tally, runs: u64) -> Json {
    let subject = &tally.subject;
    let outline = &tally.subject.outline;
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
    let mut result = json!({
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
    });
    if !subject.varied.is_empty() {
        result["vary"] = varied(&subject.varied);
    }
    if !tally.measured.is_empty() {
        result["tallies"] = tally.measured.iter().map(|it| measured(it, tally)).collect();
    }
    if let Some(real) = &tally.real_terms {
        result["real_terms"] = super::games::json(real);
    }
    result
}

pub fn varied(values: &[(String, String)]) -> Json {
    values.iter().map(|(name, value)| (name.clone(), data::json_from_text(value))).collect()
}

fn measured(measured: &Measured, tally: &Tally) -> Json {
    let expression = &measured.expression;
    match measured.summary(&tally.subject.types) {
        Summary::Chance(mean) | Summary::Mean(mean, None) => {
            json!({ "expression": expression, "mean": mean.value, "interval": mean.interval })
        }
        Summary::Mean(mean, unit) => {
            json!({ "expression": expression, "mean": mean.value, "interval": mean.interval, "unit": unit })
        }
        Summary::Shares(shares) => {
            let outcomes = shares.iter().filter_map(|(value, count)| {
                let (value, chance) = (data::json_value(value.as_ref()?), count.chance());
                Some(json!({ "value": value, "count": count.times, "probability": chance.value, "interval": chance.interval }))
            });
            let others: u64 = shares
                .iter()
                .filter(|(value, _)| value.is_none())
                .map(|(_, count)| count.times)
                .sum();
            json!({ "expression": expression, "mean": null, "interval": null, "outcomes": outcomes.collect::<Json>(), "others": others })
        }
    }
}

fn lower_skill(tally: &Tally, lower: &LowerSkill, runs: u64) -> Json {
    let outline = &tally.subject.outline;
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
    let both =
        [&first.subject.outline, &other.subject.outline].into_iter().zip(&contrast.unmatched);
    both.flat_map(|(outline, sides)| sides.iter().map(|&side| &outline.sides[side].name[..]))
}

/// One figure to a row, so that a spreadsheet can filter or pivot on any column.
pub fn csv(playtest: &Playtest) -> String {
    let mut rows = Vec::new();
    for (index, tally) in playtest.tallies.iter().enumerate() {
        let mut sheet = Sheet { subject: &tally.subject, rows: &mut rows };
        sheet.tally(tally, playtest.runs);
        if let Some(contrast) = index.checked_sub(1) {
            let first = &playtest.tallies[0];
            sheet.contrast(first, tally, &playtest.contrasts[contrast], playtest.runs);
        }
    }
    let varied = playtest
        .tallies
        .iter()
        .take(1)
        .flat_map(|it| &it.subject.varied)
        .map(|(name, _)| name.as_str());
    let headings = ["scenario"]
        .into_iter()
        .chain(varied)
        .chain(["figure", "side", "name", "value", "low", "high"]);
    data::csv(&Vec::from_iter(headings), rows)
}

/// An estimate and the ends of its interval, as cells.
pub fn numbers(estimate: Estimate) -> [String; 3] {
    let (low, high) = estimate.interval.unzip();
    [Some(estimate.value), low, high]
        .map(|number| number.map(|number| number.to_string()).unwrap_or_default())
}

struct Sheet<'a> {
    subject: &'a Subject,
    rows: &'a mut Vec<Vec<String>>,
}

impl Sheet<'_> {
    fn fact(&mut self, figure: &str, side: &str, name: &str, value: impl ToString) {
        self.row([figure, side, name], [value.to_string(), String::new(), String::new()]);
    }

    fn row(&mut self, words: [&str; 3], numbers: [String; 3]) {
        let varied = self.subject.varied.iter().map(|(_, value)| value.as_str());
        let words = [self.subject.setup.scenario.as_str()].into_iter().chain(varied).chain(words);
        self.rows.push(words.map(str::to_owned).chain(numbers).collect());
    }

    fn estimate(&mut self, figure: &str, side: &str, name: &str, estimate: Estimate) {
        self.row([figure, side, name], numbers(estimate));
    }

    fn measured(&mut self, measured: &Measured) {
        let expression = &measured.expression;
        match measured.summary(&self.subject.types) {
            Summary::Chance(mean) | Summary::Mean(mean, None) => {
                self.estimate("tally", "", expression, mean)
            }
            Summary::Mean(mean, Some(unit)) => {
                self.estimate("tally", "", &format!("{expression}, in {unit}"), mean)
            }
            Summary::Shares(shares) => {
                for (value, count) in shares {
                    let value = value.map_or("anything else".to_owned(), |it| it.written());
                    self.estimate("tally", "", &format!("{expression} is {value}"), count.chance());
                }
            }
        }
    }

    fn real_terms(&mut self, real: &RealTerms) {
        let translation = &real.translation;
        for (at, side) in translation.record.sides.iter().enumerate() {
            self.estimate("men_lost", &side.name, "", real.men_lost[at].estimate());
            side.lost
                .into_iter()
                .for_each(|lost| self.fact("men_lost_in_history", &side.name, "", lost));
            if real.yards_advanced[at].count() > 0 {
                self.estimate("yards_advanced", &side.name, "", real.yards_advanced[at].estimate());
            }
        }
        self.estimate("hours", "", "", real.hours.estimate());
        translation.left_out.iter().for_each(|note| self.fact("left_out", "", "", note));
        translation.guessed.iter().for_each(|note| self.fact("guessed", "", "", note));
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
        tally.measured.iter().for_each(|measured| self.measured(measured));
        tally.real_terms.iter().for_each(|real| self.real_terms(real));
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

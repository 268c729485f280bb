//! The value of one figure that makes a battle most nearly even.

use std::collections::{BTreeMap, VecDeque};

use enfilade_compiler::Figure;
use enfilade_grammar::{Diagnostic, Tip};
use enfilade_play::player::STUDIES;
use enfilade_play::playtest::Translation;
use enfilade_play::playtest::fairness::{FairSearch, Fairest};
use enfilade_play::setup::{BattleSetup, Title};
use enfilade_runtime::battle::{Outline, deploy};
use enfilade_values::arithmetic::Abs;
use enfilade_values::{Rational, Type, Value};

pub use super::batches::Results;
use super::batches::{self, BATCH, runs_from};
use super::{Contest, Glimpse, Onlooker, default_runs};
use crate::scenario::Scenario;
use crate::source::ScenarioSource;
use crate::work::{Diagnostics, Faces};

/// A search takes so many times the battles of a playtest, if nobody says how many.
const PLAYTESTS: u64 = 4;

/// Scenarios that are kept, with their studies, in case their values are tried again.
const KEPT: usize = 6;

/// What a search for a fair value tried, and what it found.
pub struct Balance {
    pub title: Title,
    pub setup: BattleSetup,
    pub outline: Outline,
    pub name: String,
    /// All that it could have tried, in order.
    pub values: Vec<String>,
    /// The two sides whose wins are compared.
    pub sides: [usize; 2],
    /// By the place of each value that was tried.
    pub tried: BTreeMap<usize, Results>,
    /// `None` if every battle was drawn.
    pub fairest: Option<Fairest>,
    pub was_stopped: bool,
    /// Of the scenario as it stands, if that is from history.
    pub translation: Option<Translation>,
}

/// Searches among the `values` of `name`, or else from about a quarter of its own to four times that. `usual` is the
/// scenario as it stands.
pub async fn find_fair(
    (source, usual): (&ScenarioSource<'_>, &Scenario),
    name: &str,
    values: Option<&str>,
    contest: Contest<'_>,
    onlooker: &impl Onlooker,
) -> Result<Balance, Diagnostics> {
    let scenario_for = |value: &String| source.scenario(&[(name.to_owned(), value.clone())]);
    let values = match values {
        Some(text) => source.values(name, text)?,
        None => {
            let (values, own) = values_around(source, name)?;
            allowed(values, own, |value| scenario_for(value).is_ok())
        }
    };
    let entrant = contest.entrant(usual)?;
    let (setup, outline) = (entrant.setup.clone(), entrant.outline());
    let sides = two_sides(usual, &outline)?;
    let rounds =
        contest.runs.unwrap_or_else(|| PLAYTESTS * default_runs(&[entrant])).div_ceil(2 * BATCH);
    onlooker.expect(2 * BATCH * rounds);

    let mut search = FairSearch::new(values.len(), rounds);
    let mut balance = Balance {
        title: usual.title.clone(),
        setup,
        outline,
        name: name.to_owned(),
        values: values.clone(),
        sides,
        tried: BTreeMap::new(),
        fairest: None,
        was_stopped: true,
        translation: usual.translation.clone(),
    };
    let mut kept = VecDeque::<(usize, Scenario)>::new();
    let mut round = 0;
    while let Some(pair) = search.next_round().filter(|_| !onlooker.has_had_enough()) {
        for value in pair {
            let known =
                kept.iter().position(|(other, _)| *other == value).and_then(|at| kept.remove(at));
            kept.push_front(
                known.map_or_else(|| scenario_for(&values[value]).map(|it| (value, it)), Ok)?,
            );
        }
        kept.truncate(KEPT);
        let scenarios =
            pair.iter().filter_map(|value| kept.iter().find(|(other, _)| other == value));
        // Every batch has seeds of its own. The two take turns to go first, so that each comes to every study.
        let batch = |place: u64| 2 * round + (place + 2 * round / STUDIES as u64) % 2;
        let all = scenarios.zip(0..).map(|((_, scenario), place)| {
            Ok((contest.entrant(scenario)?, runs_from(contest.seed, batch(place), BATCH)))
        });
        let all = all.collect::<Result<Vec<_>, Diagnostics>>()?;
        let Some(endings) = batches::fight(&all, onlooker).await? else { break };
        for (value, ending) in pair
            .into_iter()
            .zip(endings)
            .flat_map(|(value, all)| all.into_iter().map(move |it| (value, it)))
        {
            let none = || Results::new(balance.outline.sides.len());
            balance.tried.entry(value).or_insert_with(none).add(ending);
            let winner = sides.iter().position(|&side| Some(side) == ending.winner);
            winner.into_iter().for_each(|winner| search.add(value, winner, ending.study));
        }
        round += 1;
        balance.fairest = search.fairest();
        onlooker.glimpse(Glimpse::Balance(&balance));
    }
    Ok(Balance { was_stopped: onlooker.has_had_enough(), ..balance })
}

/// The only two sides, or else the only two that have troops.
fn two_sides(scenario: &Scenario, outline: &Outline) -> Result<[usize; 2], Diagnostic> {
    let mut sides = Vec::from_iter(0..outline.sides.len());
    if sides.len() > 2
        && let Some(Ok(deployment)) = deploy(&scenario.compiled.program)
    {
        sides.retain(|&side| deployment.scene.pieces.iter().any(|piece| piece.side == Some(side)));
    }
    sides.try_into().map_err(|sides: Vec<_>| {
        let message = format!(
            "A fair value is one that is even between two sides, and this battle has {}",
            sides.len()
        );
        Diagnostic::error("not-two-sides", message)
            .help("Vary the figure, and read each side's chance.")
    })
}

/// The values to search if none are given, and the place among them of the nearest to its own.
fn values_around(source: &ScenarioSource, name: &str) -> Result<(Vec<String>, usize), Diagnostics> {
    let (figure, compiled) = source.reading_of(name)?;
    let times = &compiled.program.battle.times;
    if let Some((_, earlier)) =
        times.split_last().filter(|_| figure == Figure::Arrival && source.is_from_history())
    {
        return Ok((earlier.iter().map(|time| time.written.clone()).collect(), 0));
    }
    let own = compiled.roll(Faces::Seed(0)).value?;
    let ty = &compiled.program.functions[compiled.query()].result;
    Ok(match (&own, ty) {
        (Value::Number(last), _) if figure == Figure::Arrival => {
            (source.values(name, &format!("1..{last}"))?, 0)
        }
        (Value::Bool(own), _) => (vec!["false".to_owned(), "true".to_owned()], usize::from(*own)),
        (Value::Case { position, .. }, Type::Enum(id))
            if !compiled.program.types.enums[*id].has_fields() =>
        {
            (
                compiled.program.types.enums[*id]
                    .cases
                    .iter()
                    .map(|case| case.name.clone())
                    .collect(),
                *position,
            )
        }
        _ => {
            let amount = own
                .amount()
                .filter(|amount| *ty == Type::Int || !amount.is_zero())
                .ok_or_else(|| {
                    let message = format!(
                        "`{name}` is {}, which suggests no range of values to try",
                        own.written()
                    );
                    Diagnostic::error("no-range", message).help(Tip::GiveRange)
                })?;
            let amounts = amounts_around(amount, *ty == Type::Int);
            let nearest = amounts.iter().position(|other| other >= amount).unwrap_or(0);
            let written = |amount| own.with_amount(amount).in_decimals();
            (amounts.into_iter().map(written).collect(), nearest)
        }
    })
}

/// From a quarter of `own` to four times it, in round steps of a twentieth or less. A small whole number gets some more.
fn amounts_around(own: &Rational, is_whole: bool) -> Vec<Rational> {
    let (size, ten) = (own.clone().abs(), Rational::from(10));
    let rough = &size / Rational::from(20);
    let mut power = Rational::ONE;
    while power > rough && !is_whole {
        power /= &ten;
    }
    while &power * &ten <= rough {
        power *= &ten;
    }
    let steps = [5, 2].map(|times| &power * Rational::from(times));
    let step = steps.into_iter().find(|step| *step <= rough).unwrap_or(power);
    let count = |amount: Rational| i64::try_from((amount / &step).floor()).unwrap_or_default();
    let (first, last) = (count(&size / Rational::from(4)), count(&size * Rational::from(4)));
    let counts = match own {
        _ if *own > Rational::ZERO => first..=last.max(8),
        _ => -last.max(6)..=if first > 0 { -first } else { 6 },
    };
    counts.map(|count| Rational::from(count) * &step).collect()
}

/// The run of `values` about the one at `own` for which the scenario can be made, as far as halving finds it.
fn allowed(
    mut values: Vec<String>,
    own: usize,
    is_allowed: impl Fn(&String) -> bool,
) -> Vec<String> {
    let (below, above) = (&values[..own], &values[own + 1..]);
    let first = if below.first().is_none_or(&is_allowed) {
        0
    } else {
        below.partition_point(|it| !is_allowed(it))
    };
    let more = if above.last().is_none_or(&is_allowed) {
        above.len()
    } else {
        above.partition_point(&is_allowed)
    };
    values.truncate(own + 1 + more);
    values.split_off(first)
}

#[test]
fn the_range_runs_from_a_quarter_to_four_times_in_round_steps() {
    let ends = |own: i64, is_whole| {
        let all = amounts_around(&own.into(), is_whole);
        [&all[0], &all[1], &all[all.len() - 1]].map(ToString::to_string).join(" ")
    };
    assert_eq!(
        [ends(16, true), ends(540, false), ends(3, false)],
        ["4 5 64", "120 140 2160", "7/10 4/5 12"]
    );
    assert_eq!([ends(1, true), ends(0, true), ends(-8, true)], ["0 1 8", "-6 -5 6", "-32 -31 -2"]);
}

//! A playtest of more scenarios than fit in memory at once.

use enfilade_play::playtest::Playtest;

use super::{Entrant, Onlooker, playtest, runs_for, work_of};
use crate::limits::VARIED_BATTLES;
use crate::scenario::Scenario;
use crate::source::ScenarioSource;
use crate::sweep::combinations;
use crate::work::Diagnostics;

/// Scenarios that are held at once. One of a bundled game takes about 30 MB.
const HEAT: usize = 8;

/// Each of some sources, with each combination of some values. They are fought in heats, and the first is in every heat.
pub struct Lineup<'a> {
    pub first_heat: Vec<Scenario>,
    later: Vec<(&'a ScenarioSource<'a>, Vec<(String, String)>)>,
    pub warnings: Vec<Diagnostics>,
}

impl<'a> Lineup<'a> {
    /// Each `varied` name comes with the text of its values. Every scenario is checked before any battle is fought.
    pub fn new(
        sources: &'a [ScenarioSource<'a>],
        varied: &[(String, String)],
    ) -> Result<Self, Diagnostics> {
        let mut lineup = Self { first_heat: Vec::new(), later: Vec::new(), warnings: Vec::new() };
        for source in sources {
            let read = |changed: &[(String, String)], name: &str, text: &str| {
                source.values_under(changed, name, text)
            };
            for values in combinations(varied, |_| true, read, VARIED_BATTLES)? {
                let values =
                    Vec::from_iter(varied.iter().map(|(name, _)| name.clone()).zip(values));
                let scenario = source.scenario(&values)?;
                let (files, warnings) = (&scenario.compiled.files, &scenario.compiled.warnings);
                lineup
                    .warnings
                    .push(Diagnostics { files: files.clone(), diagnostics: warnings.clone() });
                if lineup.first_heat.len() < HEAT || values.is_empty() {
                    lineup.first_heat.push(scenario);
                } else {
                    lineup.later.push((source, values));
                }
            }
        }
        Ok(lineup)
    }

    /// If it is stopped in a later heat, the scenarios from that on are left out.
    pub async fn playtest(
        self,
        enter: impl Fn(&Scenario) -> Result<Entrant, Diagnostics>,
        runs: Option<u64>,
        onlooker: &impl Onlooker,
    ) -> Result<Playtest, Diagnostics> {
        let Self { first_heat: mut scenarios, later, .. } = self;
        let heats = later.chunks(HEAT - 1);
        let entrants = scenarios.iter().map(&enter).collect::<Result<Vec<_>, _>>()?;
        let in_all = 1.0 + later.len() as f32 / entrants.len() as f32;
        let runs = runs.unwrap_or_else(|| runs_for(in_all * work_of(&entrants)));
        onlooker.expect(runs * (1 + heats.len() as u64));
        let mut all = playtest(&entrants, runs, onlooker).await?;
        drop(entrants);
        all.left_out = later.len();
        for heat in heats.take_while(|_| !onlooker.has_had_enough()) {
            scenarios.truncate(1);
            for (source, values) in heat {
                scenarios.push(source.scenario(values)?);
            }
            let entrants = scenarios.iter().map(&enter).collect::<Result<Vec<_>, _>>()?;
            let more = playtest(&entrants, runs, onlooker).await?;
            if more.runs == runs {
                all.left_out -= heat.len();
                all.tallies.extend(more.tallies.into_iter().skip(1));
                all.contrasts.extend(more.contrasts);
            }
        }
        Ok(all)
    }
}

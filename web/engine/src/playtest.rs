//! Many battles, on every core. One worker leads, and keeps the figures. It asks for runs, which the page shares out
//! among workers that only help, and it goes on as their results are fed to it.

pub mod figures;
mod post;

use std::cell::RefCell;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use enfilade_compiler::Inputs;
use enfilade_play::limits::RUNS;
use enfilade_play::setup::Seating;
use enfilade_report::playtest::Findings;
use enfilade_tasks::playtest::fair::find_fair;
use enfilade_tasks::playtest::helpers::Helper;
use enfilade_tasks::playtest::rank::rank_settings;
use enfilade_tasks::playtest::{Contest, Entrant, Lineup};
use enfilade_tasks::source::ScenarioSource;
use enfilade_tasks::work::Diagnostics;
use serde::{Deserialize, Serialize};

use crate::battle::messages::PlayerKind;
use crate::battle::skill_at;
use crate::errors::bad_request;
use crate::files::UserFiles;
use crate::progress::show_thinking;
use crate::seed::parse_seed;
use crate::tips;
use post::{Errand, Post, pack, unpack};

type Work = Pin<Box<dyn Future<Output = Result<Findings, Diagnostics>>>>;

thread_local! {
    static LEADING: RefCell<Option<Work>> = const { RefCell::new(None) };
    static HELPING: RefCell<Helper> = RefCell::default();
}

/// A request to fight many battles.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PlaytestRequest {
    /// The scenarios to fight, of which each is compared with the first.
    scenarios: Vec<String>,
    inquiry: Inquiry,
    runs: u64,
    seed: String,
    /// Who takes every side, and at what skill.
    player: PlayerKind,
    skill: u8,
}

/// What a playtest is to find out. A figure comes with the text of its values.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Inquiry {
    Verdict,
    Vary(String, String),
    /// With no values, it searches about the figure's own.
    Fair(String, Option<String>),
    /// With no figures, it tries every setting.
    Rank(Vec<(String, String)>),
    Games(Vec<String>),
}

/// Some results from a helper, for the leader.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Feed {
    /// For each: its ticket, its first run, and what the helper gave.
    results: Vec<(usize, u64, String)>,
    /// Whether to report what there is.
    is_enough: bool,
}

/// How a playtest stands.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Standing {
    errands: Vec<Errand>,
    /// `None` if nothing has been added since the last.
    findings: Option<Findings>,
    is_finished: bool,
    /// About how many runs there will be in all, if that is more than have been asked for.
    expected: u64,
}

/// A request to a helper for some runs of an errand.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct HelpRequest {
    order: String,
    first: u64,
    count: u64,
}

pub fn lead(user_files: &UserFiles, request: PlaytestRequest) -> Result<Standing, Diagnostics> {
    if !(1..=RUNS).contains(&request.runs) {
        return Err(bad_request(format!("The number of battles must be from 1 to {RUNS}")));
    }
    Post::clear();
    LEADING.set(Some(Box::pin(inquire(user_files.clone(), request))));
    feed(Feed { results: Vec::new(), is_enough: false })
}

pub fn feed(Feed { results, is_enough }: Feed) -> Result<Standing, Diagnostics> {
    for (ticket, first, packed) in results {
        Post::deliver(ticket, first, unpack(&packed)?);
    }
    Post::set_enough(is_enough);
    let mut work = LEADING.take().ok_or_else(|| bad_request("No playtest is under way"))?;
    let outcome = work.as_mut().poll(&mut Context::from_waker(Waker::noop()));
    let (errands, so_far, expected) = Post::collect();
    let (findings, is_finished) = match outcome {
        Poll::Ready(findings) => (Some(findings?), true),
        Poll::Pending => {
            LEADING.set(Some(work));
            (so_far, false)
        }
    };
    Ok(Standing { errands, findings, is_finished, expected })
}

pub fn help(user_files: &UserFiles, request: HelpRequest) -> Result<String, Diagnostics> {
    let (order, runs) =
        (unpack(&request.order)?, request.first..request.first.saturating_add(request.count));
    let watch = |entrant: &Entrant| show_thinking(&entrant.opponents);
    Ok(pack(&HELPING.with_borrow_mut(|helper| helper.fight(user_files, &order, runs, watch))?))
}

async fn inquire(user_files: UserFiles, request: PlaytestRequest) -> Result<Findings, Diagnostics> {
    let PlaytestRequest { scenarios, inquiry, runs, seed, player, skill } = request;
    let (players, skills) =
        (Seating(vec![(None, player.into())]), Seating(vec![(None, skill_at(skill)?)]));
    let contest =
        Contest { seed: parse_seed(&seed)?, players: &players, skills: &skills, runs: Some(runs) };
    let games = match &inquiry {
        Inquiry::Games(games) => games.iter().map(|game| Some(game.as_str())).collect(),
        _ => vec![None],
    };
    let sources = scenarios.iter().flat_map(|name| games.iter().map(move |&game| (name, game)));
    let sources =
        sources.map(|(name, game)| ScenarioSource::new(&user_files, name, game, Inputs::default()));
    let sources = sources.collect::<Result<Vec<_>, _>>()?;
    let varied = match &inquiry {
        Inquiry::Vary(name, values) => vec![(name.clone(), values.clone())],
        _ => Vec::new(),
    };
    let lineup = Lineup::new(&sources, &varied)?;
    let subject = sources.first().zip(lineup.first_heat.first());
    let subject @ (_, usual) = subject.ok_or_else(|| bad_request("Choose what to fight"))?;
    Post::set_assumptions(&usual.assumptions);
    let findings = match &inquiry {
        Inquiry::Fair(name, values) => {
            let balance = find_fair(subject, name, values.as_deref(), contest, &Post).await?;
            (!balance.tried.is_empty()).then(|| Findings::of_balance(&balance, &usual.assumptions))
        }
        Inquiry::Rank(varied) => {
            let ranking = rank_settings(subject, varied, contest, &Post).await?;
            Some(Findings::of_ranking(&ranking, &usual.assumptions, tips::word))
        }
        _ => {
            let playtest = lineup.playtest(
                |scenario| {
                    let entrant = Entrant::new(scenario, contest.seed, &players, &skills)?;
                    let tries_lower_skill = matches!(inquiry, Inquiry::Verdict);
                    Ok(Entrant { tries_lower_skill, is_chronicled: varied.is_empty(), ..entrant })
                },
                contest.runs,
                &Post,
            );
            let playtest = playtest.await?;
            (playtest.runs > 0).then(|| Findings::of_playtest(&playtest, tips::word))
        }
    };
    findings.ok_or_else(|| bad_request("It was stopped before there were any figures."))
}

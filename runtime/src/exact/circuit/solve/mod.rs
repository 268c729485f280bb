//! From a circuit to its odds.
//!
//! `survey` finds what the result needs, and which faces it cannot tell apart. `schedule` puts those sources in an
//! order, and `eliminate` settles them one by one. How long that takes depends on the order, and no rule says which is
//! best, so several are begun, and the one that looks cheapest is carried on.

mod eliminate;
mod piles;
mod schedule;
mod sequence;
mod spread;
mod stocks;
mod survey;

use std::collections::BTreeSet;
use std::rc::Rc;

use enfilade_values::Word;

use super::sources::{Chances, Circuit, Source, SourceId};
use super::terms::{Form, Node, Term};
use super::work::Host;
use super::{Found, GiveUp, is_too_costly};
use eliminate::Elimination;
use schedule::schedule;
pub use survey::CIRCUIT_ORDERS;
use survey::Survey;

/// An order that looks to need fewer steps than this is not worth trying to better.
const CHEAP: u64 = 3_000_000;

/// Stops if it looks to need more steps than are `allowed`.
pub fn solve(
    host: &mut Host,
    mut circuit: Circuit,
    outputs: &[Term],
    allowed: u64,
) -> Found<Chances> {
    let unknown = Vec::from_iter(outputs.iter().copied().filter(|output| output.node != 0));
    let root = match unknown[..] {
        [] => Term::ZERO,
        [only] => only,
        _ => circuit.terms.tuple(&unknown),
    };
    let mut effects = std::mem::take(&mut circuit.effects);
    if let Some(total) = only_total(&circuit, root, &effects) {
        let (_, is_below) = circuit.needed(&[Term::of(total)], &[]);
        effects.retain(|&effect| !is_below[effect]);
        let chances = race(host, &mut circuit, Term::of(total), &[], allowed)?;
        if chances.rows.is_empty() {
            return Err(GiveUp::CannotFollow);
        }
        let is_cut = chances.is_cut();
        let source = circuit.add(Source::Roll(Rc::new(chances)), false);
        effects.extend(is_cut.then_some(source));
        circuit.solved = Some((total, source));
    }
    let mut chances = race(host, &mut circuit, root, &effects, allowed)?;
    for row in &mut chances.rows {
        let mut found = row.iter().copied();
        let word = |output: &Term| output.word().or_else(|| found.next());
        *row = outputs.iter().filter_map(word).collect::<Vec<Word>>();
    }
    Ok(chances)
}

/// The innermost sum through which alone the rest depends on the dice. It is solved first, as a total is the quickest
/// kind of result.
fn only_total(circuit: &Circuit, root: Term, effects: &[SourceId]) -> Option<Node> {
    let (_, is_read) = circuit.needed(&[root], &[]);
    let unread = effects.iter().filter(|&&effect| !is_read[effect]);
    let inputs = unread.map(|&effect| circuit.sources[effect].inputs());
    let mut frontier = BTreeSet::from_iter(inputs.chain([root]).map(|term| term.node));
    frontier.remove(&0);
    let mut found = None;
    while let Some(node) = frontier.pop_last() {
        if frontier.is_empty()
            && circuit.terms.form(node) == Form::Sum
            && circuit.terms.parts(node).len() > 1
        {
            found = Some(node);
        }
        let source = circuit.leaf_at(node).map(|leaf| &circuit.sources[leaf.source as usize]);
        if source.is_some_and(|source| !matches!(source, Source::Work { .. })) {
            break;
        }
        frontier.extend(circuit.below(node));
    }
    found.filter(|&total| total != root.node)
}

/// Each outcome is the parts of `root`, if it is a tuple.
fn race(
    host: &mut Host,
    circuit: &mut Circuit,
    root: Term,
    effects: &[SourceId],
    allowed: u64,
) -> Found<Chances> {
    let survey = Survey::new(host, circuit, root, effects)?;
    let mut orders = survey.orders(circuit);
    let first = host.solver.budget.first_order() % orders.len();
    orders.rotate_left(first);
    let mut waiting = orders.into_iter();
    let mut runners: Vec<Elimination> = Vec::new();
    loop {
        let best = (0..runners.len()).min_by_key(|&at| runners[at].handicapped_cost());
        let cost = best.map_or(u64::MAX, |best| runners[best].likely_cost());
        if cost > CHEAP
            && let Some(order) = waiting.next()
        {
            runners.push(Elimination::new(schedule(host, circuit, &survey, order)?));
            continue;
        }
        let Some(best) = best else { return Err(GiveUp::TooLarge) };
        let likely = runners[best].likely_cost().saturating_add(runners[best].spent);
        if is_too_costly(likely, runners.iter().map(|runner| runner.spent).sum(), allowed) {
            return Err(GiveUp::Costly(likely));
        }
        let step = match runners[best].least_for_next_event() > host.solver.budget.left() {
            true => Err(GiveUp::TooLarge),
            false => runners[best].step(host, circuit, allowed),
        };
        match step {
            Ok(Some(chances)) => return Ok(chances),
            Ok(None) => {}
            Err(GiveUp::TooLarge) => drop(runners.swap_remove(best)),
            Err(other) => return Err(other),
        }
    }
}

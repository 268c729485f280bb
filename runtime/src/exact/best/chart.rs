//! The best choices, gathered by the inputs of each decision into a chart.

use std::collections::{BTreeMap, BTreeSet};

use enfilade_compiler::program::DecisionPart;
use enfilade_values::{Fallible, Rows, Type, Word};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::answers::Answers;
use super::positions::{Kind, Positions};
use super::strategy::{Strategy, are_alike};
use super::worth::Valued;
use crate::asking::Parts;
use crate::code::Task;
use crate::context::Context;
use crate::exact::{Solved, Solver};
use crate::limits;
use crate::odds::{BestPlay, ChoiceChart, ChoiceRow, NamedSide};

/// What one side chooses at one decision.
#[derive(Default)]
struct Gathered {
    /// Each set of inputs, and the places among `answers` of those that are best with it.
    inputs: Rows,
    best: Vec<Vec<u32>>,
    answers: IndexSet<String>,
    /// The place among those of each list of options and labels.
    worded: FxHashMap<Vec<Word>, u32>,
    takes_a_point: bool,
}

/// `met` has the positions that best play leads to.
pub fn gather<W: Valued>(
    solver: &mut Solver<W>,
    context: &mut Context,
    positions: &Positions<W>,
    strategy: &Strategy<W::Worth>,
    met: &[u32],
    highest: usize,
) -> Solved<BestPlay> {
    let code = context.code;
    let mut charts = IndexMap::<(usize, Word, usize), (&[(String, Type)], Gathered)>::new();
    let mut answers = Answers::default();
    let is_a_choice = |&node: &usize| matches!(positions.kinds[node], Kind::Highest | Kind::Lowest);
    for node in met.iter().map(|&node| node as usize).filter(is_a_choice) {
        let Some((site, _)) = positions.load(node, code, &mut solver.machine) else { continue };
        let Task::Decide { declaration, option, inputs } = &site.task else { continue };
        let parts = Parts { site, machine: &solver.machine, heap: &context.heap };
        let key = (*declaration, parts.word(DecisionPart::Side), inputs.len());
        let (_, chart) = charts.entry(key).or_insert_with(|| (inputs, Gathered::default()));
        chart.takes_a_point |= parts.word(DecisionPart::TakesAPoint) != 0;
        let given = &site.operands[site.operands.len() - inputs.len()..];
        let row = chart.inputs.insert(&Vec::from_iter(solver.machine.read(given)));
        chart.best.resize(chart.inputs.len(), Vec::new());
        let is_as_good =
            |&target: &u32| are_alike(&strategy.worths[target as usize], &strategy.worths[node]);
        let targets = positions.targets_of(node);
        // A way round again is worth as much as the best, and yet would not do every time.
        if targets.iter().all(is_as_good) && !strategy.is_in_a_cycle[node] {
            continue;
        }
        answers.list(&parts)?;
        solver.budget.spend(200 + answers.cost())?;
        let labels = parts.get(DecisionPart::Labels).map(|labels| context.heap.get(labels));
        let words = labels.unwrap_or(parts.items(DecisionPart::Options));
        let taken = answers.get(strategy.choices[node] as usize).iter();
        let taken: Vec<Word> = taken.map(|&place| words[place as usize - 1]).collect();
        let ty = if labels.is_some() { &Type::Text } else { option };
        let answer = chart.word(context, ty, taken)?;
        if let Err(place) = chart.best[row].binary_search(&answer) {
            chart.best[row].insert(place, answer);
        }
    }
    let named = |side: usize| NamedSide::of(&code.program, side);
    let charts = charts.into_iter().map(|((declaration, side, _), (inputs, gathered))| {
        let declared = &code.program.decisions[declaration];
        let (rows, left_out) = gathered.rows(context, inputs);
        ChoiceChart {
            decision: declared.name.clone(),
            title: declared.title.clone(),
            side: named(side as usize),
            inputs: inputs.iter().map(|(name, _)| name.clone()).collect(),
            rows,
            left_out,
            takes_a_point: gathered.takes_a_point,
        }
    });
    Ok(BestPlay { charts: charts.collect(), side: named(highest) })
}

/// Some sets of inputs that differ only in one, and have the same answers: the first of them and the last.
type Run = [usize; 2];

impl Gathered {
    /// The place among `answers` of the one that takes these options.
    fn word(&mut self, context: &mut Context, ty: &Type, taken: Vec<Word>) -> Fallible<u32> {
        if let Some(&place) = self.worded.get(&taken) {
            return Ok(place);
        }
        let types = &context.code.program.types;
        let title = |&word: &Word| match ty {
            Type::Text => Ok(context.heap.text(word)),
            _ => types.title(&mut context.heap, ty, word),
        };
        let titles = taken.iter().map(title).collect::<Fallible<Vec<_>>>()?;
        let words = if titles.is_empty() { "none".to_owned() } else { titles.join(", ") };
        let place = self.answers.insert_full(words).0 as u32;
        self.worded.insert(taken, place);
        Ok(place)
    }

    /// The rows, with ranges of whichever input makes them fewest; and how many more there are.
    fn rows(&self, context: &mut Context, inputs: &[(String, Type)]) -> (Vec<ChoiceRow>, usize) {
        let types = &context.code.program.types;
        let ranks = inputs.iter().enumerate().map(|(column, (_, ty))| {
            let words: BTreeSet<Word> = self.inputs.iter().map(|row| row[column]).collect();
            let mut words = Vec::from_iter(words);
            types.sort(&mut context.heap, ty, &mut words);
            let ranks: BTreeMap<Word, u32> = words.into_iter().zip(0..).collect();
            self.inputs.iter().map(|row| ranks[&row[column]]).collect()
        });
        let ranks: Vec<Vec<u32>> = ranks.collect();
        let amounts = (0..inputs.len()).rev().filter(|&column| inputs[column].1.is_numeric());
        let each = amounts.map(|column| self.runs(&ranks, Some(column)));
        let mut runs = each.min_by_key(Vec::len).unwrap_or_else(|| self.runs(&ranks, None));
        let left_out = runs.len().saturating_sub(limits::CHOICE_ROWS);
        runs.truncate(limits::CHOICE_ROWS);
        let row = |[first, last]: Run| {
            let cell = |(column, (_, ty)): (usize, &(String, Type))| {
                let ends = [first, last].map(|row| self.inputs.get(row)[column]);
                let [low, high] = ends.map(|word| types.show(&mut context.heap, ty, word));
                if ends[0] == ends[1] { low } else { format!("{low}..{high}") }
            };
            let answers =
                self.best[first].iter().map(|&place| self.answers[place as usize].clone());
            ChoiceRow {
                inputs: inputs.iter().enumerate().map(cell).collect(),
                answers: answers.collect(),
            }
        };
        (runs.into_iter().map(row).collect(), left_out)
    }

    /// `ranks` has, for each input, the rank of its value in each set.
    fn runs(&self, ranks: &[Vec<u32>], ranged: Option<usize>) -> Vec<Run> {
        let others = |row: usize| {
            (0..ranks.len())
                .filter(move |&column| Some(column) != ranged)
                .map(move |column| ranks[column][row])
        };
        let key = |row: usize| others(row).chain(ranged.map(|column| ranks[column][row]));
        let mut order = Vec::from_iter(0..self.inputs.len());
        order.sort_unstable_by(|&one, &other| key(one).cmp(key(other)));
        let go_together = |&one: &usize, &other: &usize| {
            self.best[one] == self.best[other] && others(one).eq(others(other))
        };
        order.chunk_by(go_together).map(|run| [run[0], run[run.len() - 1]]).collect()
    }
}

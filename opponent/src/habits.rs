//! Quick choices: each option is scored by a weighted sum of its features.
//!
//! The weights are in rows, which add up. A decision has a row of its own, and one for each side, class of unit
//! and set of inputs that it has met. Each sort of option has rows too, which weigh the circumstances.

use enfilade_runtime::battle::Offer;
use enfilade_runtime::battle::imagined::{Asked, Imagined};
use enfilade_values::digest;
use rustc_hash::FxHashMap;

use crate::board::Board;
use crate::features::{Described, Description, Features, instincts};
use crate::luck::Luck;
use crate::survey::Survey;

/// What is taken off a pointless shuffle. It costs a side nothing, so practice would never teach it to keep still.
const FIDGET: f32 = 4.0;

#[derive(Clone)]
pub struct Habits {
    instincts: Vec<f32>,
    /// Where each row begins among the weights.
    rows: FxHashMap<u64, usize>,
    pub weights: Vec<f32>,
    pub is_learning: bool,
    /// For each side, whether the script has proved as good as these, which then only rank the other options.
    pub trusts_script: Vec<bool>,
}

/// A decision with its options scored. One is used again and again, for the sake of its memory.
#[derive(Default)]
pub struct Scored {
    pub description: Description,
    /// In natural logarithms of the odds of being chosen.
    pub scores: Vec<f32>,
    /// In the script's order.
    pub advice: Vec<usize>,
    /// Which of the described options were taken, and the chance that each had.
    taken: Vec<usize>,
    chances: Vec<f32>,
    summed: Vec<f32>,
    /// Each sort of option, with its first row and what the circumstances add to it.
    sorts: Vec<(u32, Option<usize>, f32)>,
}

fn key(asked: &Asked, part: u8, value: u64) -> u64 {
    digest(&[asked.decision as i64, part.into(), value as i64]).rotate_left(26)
}

fn shared_keys(asked: &Asked, class: Option<u64>) -> impl Iterator<Item = u64> {
    let parts = [Some(0), Some(asked.offer.side as u64), asked.cases, class];
    (0..).zip(parts).filter_map(|(part, value)| Some(key(asked, part, value?)))
}

fn sort_keys(asked: &Asked, sort: u32) -> [u64; 2] {
    let sort = u64::from(sort);
    let manner = asked.cases.unwrap_or(0).wrapping_add(asked.offer.side as u64);
    [key(asked, 4, sort), key(asked, 5, manner.wrapping_mul(0x1_0000_01B3) ^ sort)]
}

#[inline]
fn dot(weights: &[f32], features: &[(usize, f32)]) -> f32 {
    features.iter().map(|&(at, value)| weights[at] * value).sum()
}

impl Habits {
    pub fn new(survey: &Survey) -> Self {
        Self {
            instincts: instincts(survey),
            rows: FxHashMap::default(),
            weights: Vec::new(),
            is_learning: true,
            trusts_script: vec![false; survey.sides],
        }
    }

    pub fn leaves_to_the_script(&self, survey: &Survey, asked: &Asked) -> bool {
        self.trusts_script[asked.offer.side] && survey.is_advised[asked.decision]
    }

    /// The weights in a row.
    pub fn width(&self) -> usize {
        self.instincts.len()
    }

    /// Where a row begins. A new one is all zeros.
    pub fn row(&mut self, key: u64) -> usize {
        *self.rows.entry(key).or_insert_with(|| {
            self.weights.resize(self.weights.len() + self.instincts.len(), 0.0);
            self.weights.len() - self.instincts.len()
        })
    }

    pub fn score(
        &self,
        board: &mut Board,
        imagined: &mut Imagined,
        asked: &Asked,
        scored: &mut Scored,
    ) {
        let Scored { description, scores, advice, summed, sorts, .. } = scored;
        let is_advised = board.survey.is_advised[asked.decision];
        *advice = if is_advised { imagined.advice() } else { Vec::new() };
        let mut in_order = advice.clone();
        in_order.sort_unstable();
        board.look(imagined);
        description.describe(board, imagined, asked, &in_order);
        let features =
            |option: usize| &description.features[description.options[option].features.clone()];
        let options = 0..description.options.len();
        scores.clear();
        summed.clear();
        if is_advised {
            scores.extend(options.clone().map(|option| dot(&self.instincts, features(option))));
            favour_advice(description, asked.offer, scores);
            summed.resize(self.width(), 0.0);
        } else {
            scores.resize(options.len(), 0.0);
            summed.extend(&self.instincts);
        }
        for row in shared_keys(asked, description.class).filter_map(|key| self.rows.get(&key)) {
            summed.iter_mut().zip(&self.weights[*row..]).for_each(|(sum, weight)| *sum += weight);
        }
        sorts.clear();
        for option in options {
            let sort = description.options[option].sort;
            let known = sorts.iter().rev().take(16).find(|it| it.0 == sort).copied();
            let (_, row, setting) = known.unwrap_or_else(|| {
                let rows = sort_keys(asked, sort).map(|key| self.rows.get(&key).copied());
                let each = rows
                    .iter()
                    .flatten()
                    .map(|&row| dot(&self.weights[row..], &description.circumstances));
                let found = (sort, rows[0], each.sum());
                sorts.push(found);
                found
            });
            let own = row.map_or(0.0, |row| dot(&self.weights[row..], features(option)));
            let fidget = FIDGET * f32::from(description.options[option].is_a_fidget);
            scores[option] += dot(summed, features(option)) + setting + own - fidget;
        }
        if !is_advised && !self.is_learning {
            favour_new_attacks(description, sorts, scores);
        } else if self.leaves_to_the_script(board.survey, asked) {
            insist_on_advice(description, asked.offer, scores);
        }
    }
}

/// A side that has practised against no enemy, since all were hidden, has learned only to march. An attack of a sort
/// that it has never met is then taken to be as good as anything else.
fn favour_new_attacks(
    description: &Description,
    sorts: &[(u32, Option<usize>, f32)],
    scores: &mut [f32],
) {
    let is_new = |option: &Described| {
        option.is_an_attack && sorts.iter().any(|it| it.0 == option.sort && it.1.is_none())
    };
    if description.options.iter().any(is_new) && sorts.iter().any(|it| it.1.is_some()) {
        let best = sorts.iter().fold(0.0, |best, it| it.2.max(best));
        let each = description.options.iter().zip(scores);
        each.filter(|(option, _)| is_new(option)).for_each(|(_, score)| *score += best + 1.0);
    }
}

fn insist_on_advice(description: &Description, offer: Offer, scores: &mut [f32]) {
    /// By how much the advice then beats any other answer, at the least.
    const MARGIN: f32 = 1.5;
    let options = description.options.iter().zip(scores.iter());
    let best = options
        .filter(|(it, _)| !it.is_advised)
        .fold(f32::MIN, |best, (_, &score)| best.max(score));
    let none = scores[scores.len() - 1];
    for (option, score) in description.options.iter().zip(scores) {
        *score = match option.is_advised {
            true => score.max(MARGIN + if offer.most > 1 { none } else { best }),
            false if offer.most > 1 && option.place.is_some() => score.min(none - MARGIN),
            false => *score,
        };
    }
}

/// Instinct only ranks what the script does not advise.
fn favour_advice(description: &Description, offer: Offer, scores: &mut [f32]) {
    /// Small enough that practice tries something else about one time in ten.
    const LEAD: f32 = 2.5;
    let options = description.options.iter().zip(scores.iter());
    let best = options
        .filter(|(it, _)| !it.is_advised)
        .fold(f32::MIN, |best, (_, &score)| best.max(score));
    for (option, score) in description.options.iter().zip(scores) {
        *score = match option.is_advised {
            _ if offer.most > 1 && option.place.is_none() => 0.0,
            true if offer.most > 1 => LEAD + 1.0,
            false if offer.most > 1 => -LEAD - 1.0,
            true => LEAD + libm::logf(description.options.len() as f32) / 2.0,
            false => *score - best,
        };
    }
}

impl Scored {
    /// The described options, best first. Of two that score alike, the earlier is first.
    pub fn ranking(&self) -> Vec<usize> {
        let mut order = Vec::from_iter(0..self.scores.len());
        order.sort_by(|&a, &b| self.scores[b].total_cmp(&self.scores[a]));
        order
    }

    /// The places of the options that score best.
    pub fn best(&mut self, offer: Offer) -> Vec<usize> {
        if offer.most > 1 {
            let none = self.scores[self.scores.len() - 1];
            self.taken = Vec::from_iter((0..offer.options).filter(|&it| self.scores[it] >= none));
            return self.several(offer);
        }
        let scores = self.scores.iter().enumerate();
        let best = scores.reduce(|best, next| if next.1 > best.1 { next } else { best });
        Vec::from_iter(best.and_then(|(option, _)| self.description.options[option].place))
    }

    /// The places of some options, which are the likelier the better they score.
    pub fn draw(&mut self, offer: Offer, luck: &mut Luck) -> Vec<usize> {
        self.chances.clear();
        self.taken.clear();
        if offer.most > 1 {
            let (none, scores) = (self.scores[offer.options], &self.scores[..offer.options]);
            self.chances.extend(scores.iter().map(|score| 1.0 / (1.0 + libm::expf(none - score))));
            self.taken.extend((0..offer.options).filter(|&it| luck.fraction() < self.chances[it]));
            return self.several(offer);
        }
        let best = self.scores.iter().copied().fold(f32::MIN, f32::max);
        self.chances.extend(self.scores.iter().map(|score| libm::expf(score - best)));
        let total: f32 = self.chances.iter().sum();
        self.chances.iter_mut().for_each(|chance| *chance /= total);
        let mut left = luck.fraction();
        let drawn = self.chances.iter().position(|chance| {
            left -= chance;
            left < 0.0
        });
        self.taken.push(drawn.unwrap_or(0));
        Vec::from_iter(self.description.options[self.taken[0]].place)
    }

    /// Those that were taken, made up or cut down to a number that is allowed: the advised in the script's order,
    /// and then the best first.
    fn several(&self, offer: Offer) -> Vec<usize> {
        let mut rank = vec![usize::MAX; offer.options];
        self.advice.iter().enumerate().for_each(|(at, &place)| rank[place] = at);
        let mut order = self.ranking();
        order.retain(|&it| it < offer.options);
        order.sort_by_key(|it| (self.taken.binary_search(it).is_err(), rank[*it]));
        order.truncate(self.taken.len().clamp(offer.fewest, offer.most));
        order
    }

    /// For each row that had a say in the last draw, gives `take` its key and how each of its weights bears on the
    /// logarithm of the chance of what was drawn.
    pub fn gradient(&mut self, asked: &Asked, mut take: impl FnMut(u64, &Features)) {
        /// An option that was so unlikely, and was not drawn, teaches nothing worth the sums.
        const NEGLIGIBLE: f32 = 0.004;
        let mut surprises = Vec::from_iter(self.chances.iter().map(|chance| -chance));
        self.taken.iter().for_each(|&option| surprises[option] += 1.0);
        if asked.offer.most > 1 {
            surprises.push(-surprises.iter().sum::<f32>());
        }
        let description = &self.description;
        let options = description.options.iter().zip(surprises);
        let mut options =
            Vec::from_iter(options.filter(|(_, surprise)| surprise.abs() > NEGLIGIBLE));
        options.sort_by_key(|(option, _)| option.sort);
        let mut sum_of = |options: &[(&Described, f32)]| -> Features {
            self.summed.fill(0.0);
            for (option, surprise) in options {
                let features = &description.features[option.features.clone()];
                features.iter().for_each(|&(at, value)| self.summed[at] += surprise * value);
            }
            let sums = self.summed.iter().copied().enumerate();
            sums.filter(|(_, sum)| sum.abs() > 4.0 * NEGLIGIBLE).collect()
        };
        let all = sum_of(&options);
        shared_keys(asked, description.class).for_each(|key| take(key, &all));
        if options.first().map(|it| it.0.sort) == options.last().map(|it| it.0.sort) {
            return;
        }
        for sort in options.chunk_by(|a, b| a.0.sort == b.0.sort) {
            let surprise: f32 = sort.iter().map(|(_, surprise)| surprise).sum();
            let setting =
                description.circumstances.iter().map(|&(at, value)| (at, value * surprise));
            let (mut setting, [first, second]) =
                (Features::from_iter(setting), sort_keys(asked, sort[0].0.sort));
            take(second, &setting);
            setting.extend(sum_of(sort));
            take(first, &setting);
        }
    }
}

/// Any options that are allowed, at random.
pub fn any(offer: Offer, luck: &mut Luck) -> Vec<usize> {
    let count = match (offer.fewest, offer.most) {
        (0, 1) => usize::from(luck.below(offer.options + 1) > 0),
        (fewest, most) => fewest + luck.below(most - fewest + 1),
    };
    let mut left = Vec::from_iter(0..offer.options);
    (0..count).map(|_| left.swap_remove(luck.below(left.len()))).collect()
}

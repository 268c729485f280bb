//! The few answers to a decision that are worth playing out.

use enfilade_runtime::battle::Offer;

use crate::habits::Scored;

pub struct Candidate {
    pub places: Vec<usize>,
    /// How far habit puts it below its own choice, as a logarithm of odds.
    pub handicap: f32,
}

/// Habit's choice comes first. The rest score well, and are unlike each other.
pub fn candidates(scored: &mut Scored, offer: Offer, most: usize, pace: f32) -> Vec<Candidate> {
    if offer.most > 1 {
        return selections(scored, offer, most);
    }
    let options = &scored.description.options;
    let best = scored.scores.iter().copied().fold(f32::MIN, f32::max);
    let appeal = |(option, score): (&crate::features::Described, &f32)| {
        score + if option.is_advised { 50.0 } else { 0.0 }
    };
    let mut appeals = Vec::from_iter(options.iter().zip(&scored.scores).map(appeal));
    let mut next = scored.ranking().first().copied();
    let mut found = Vec::new();
    while let Some(chosen) = next.filter(|_| found.len() < most) {
        found.push(Candidate {
            places: Vec::from_iter(options[chosen].place),
            handicap: best - scored.scores[chosen],
        });
        appeals[chosen] = f32::NEG_INFINITY;
        for (option, appeal) in
            options.iter().zip(&mut appeals).filter(|(it, _)| it.sort == options[chosen].sort)
        {
            let apart = option
                .destination
                .zip(options[chosen].destination)
                .map(|(a, b)| a.distance(b) / pace);
            *appeal -= 2.0 * apart.map_or(0.4, |paces| (1.0 - paces / 0.6).max(0.1));
        }
        let left = appeals.iter().enumerate().filter(|(_, appeal)| appeal.is_finite());
        next = left.reduce(|a, b| if b.1 > a.1 { b } else { a }).map(|(option, _)| option);
    }
    found
}

/// Where several may be taken: habit's choice, the script's, as many as may be, as few, and then habit's with one
/// option put in or left out.
fn selections(scored: &mut Scored, offer: Offer, most: usize) -> Vec<Candidate> {
    let usual = scored.best(offer);
    let margin = |place: usize| (scored.scores[place] - scored.scores[offer.options]).abs();
    let mut ranking = scored.ranking();
    ranking.retain(|&place| place < offer.options);
    let mut doubtful = ranking.clone();
    doubtful.sort_by(|&a, &b| margin(a).total_cmp(&margin(b)));
    let changed = doubtful.into_iter().take(2 * most).map(|place| {
        let mut places = Vec::from_iter(usual.iter().copied().filter(|&it| it != place));
        if places.len() == usual.len() {
            places.truncate(offer.most - 1);
            places.push(place);
        }
        places
    });
    let fullest =
        usual.iter().chain(ranking.iter().filter(|it| !usual.contains(it))).take(offer.most);
    let whole = [
        usual.clone(),
        scored.advice.clone(),
        fullest.copied().collect(),
        ranking[..offer.fewest].to_vec(),
    ];
    let mut found: Vec<Candidate> = Vec::new();
    for places in whole.into_iter().chain(changed) {
        let is_same = |other: &[usize]| {
            other.len() == places.len() && other.iter().all(|it| places.contains(it))
        };
        if found.len() < most
            && offer.check(&places).is_ok()
            && !found.iter().any(|it| is_same(&it.places))
        {
            let differing =
                (0..offer.options).filter(|it| places.contains(it) != usual.contains(it));
            found.push(Candidate { handicap: differing.map(margin).sum(), places });
        }
    }
    found
}

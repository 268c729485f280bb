//! "Did you mean".

use crate::Remark;

/// The candidate that `name` is most likely a slip for.
pub fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Comparing takes time quadratic in the length, and an error per name would square that again.
    const LONGEST_NAME: usize = 60;
    const MOST_CANDIDATES: usize = 2_000;
    let lower = Some(name.to_lowercase()).filter(|name| name.len() <= LONGEST_NAME)?;
    let allowed = lower.chars().count().div_ceil(3);
    let distance = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let (short, long) = (lower.len().min(candidate.len()), lower.len().max(candidate.len()));
        if short >= 3 && (candidate.starts_with(&lower) || lower.starts_with(&candidate)) {
            return Some((long - short).min(allowed));
        }
        let edits = (long - short <= allowed).then(|| strsim::osa_distance(&lower, &candidate))?;
        (edits <= allowed && edits < short).then_some(edits)
    };
    let others = candidates.into_iter().take(MOST_CANDIDATES).filter(|&other| other != name);
    others
        .filter_map(|other| Some((distance(other)?, other)))
        .min_by_key(|found| found.0)
        .map(|f| f.1)
}

pub fn did_you_mean<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<Remark> {
    closest(name, candidates).map(Remark::guess)
}

/// A guess if there is a good one, and otherwise all of the choices.
pub fn guess_or_list<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str, IntoIter: Clone>,
) -> Option<Remark> {
    let candidates = candidates.into_iter();
    did_you_mean(name, candidates.clone()).or_else(|| {
        let choices = quoted_list(candidates, "or");
        (!choices.is_empty()).then(|| format!("It can be {choices}.").into())
    })
}

pub fn quoted_list<'a>(names: impl IntoIterator<Item = &'a str>, conjunction: &str) -> String {
    crate::join_words(names.into_iter().map(|name| format!("`{name}`")), conjunction)
}

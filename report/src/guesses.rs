//! A short note of the guesses behind a picture, which may be seen with nothing else.

use enfilade_compiler::Assumption;
use enfilade_grammar::join_words;
use enfilade_values::in_words;
use indexmap::IndexSet;

use crate::limits::GUESSES_NAMED;

/// `None` if there are none. Scales come first, since every figure is in proportion to them, and then the others in
/// the order given.
pub fn note<'a>(guesses: impl IntoIterator<Item = &'a Assumption>) -> Option<String> {
    let mut guesses = Vec::from_iter(guesses);
    guesses.sort_by_key(|guess| !guess.is_a_scale);
    let names = IndexSet::<String>::from_iter(guesses.into_iter().map(name));
    let rest = names.len().saturating_sub(GUESSES_NAMED);
    let named = names.iter().take(GUESSES_NAMED).cloned();
    let all = join_words(named.chain((rest > 0).then(|| format!("{rest} more"))), "and");
    (!names.is_empty()).then(|| format!("Guessed, where no source gives it: {all}."))
}

/// A line of a declaration goes by the name of the whole.
fn name(Assumption { name, title, is_a_scale, .. }: &Assumption) -> String {
    let whole = name.split(['.', '[']).next().unwrap_or_default();
    match (title, whole.strip_prefix("side ")) {
        _ if *is_a_scale => format!("the scale of {}", name.trim_start_matches("scale ")),
        (_, Some(side)) => format!("the {} deployment", in_words(side)),
        (Some(title), _) if whole == name => title.to_lowercase(),
        _ => whole.replace('_', " "),
    }
}

/// Whether a guess is about a scenario's ground, troops or clock, and not about its rules.
pub fn is_of_the_scenario(guess: &Assumption) -> bool {
    ["the map", "the neutral", "the clock", "side "].iter().any(|it| guess.name.starts_with(it))
}

#[test]
fn a_scale_comes_first_and_the_rest_are_counted() {
    let guess = |name: &str| Assumption {
        name: name.to_owned(),
        title: None,
        reason: String::new(),
        superseded: false,
        is_a_scale: name.contains('='),
    };
    let all =
        ["side red", "fire[3]", "fire[4]", "a", "b_c", "d", "e", "f", "1in = 20yd"].map(guess);
    let told = "the scale of 1in = 20yd, the Red deployment, fire, a, b c and 3 more";
    assert_eq!(note(&all), Some(format!("Guessed, where no source gives it: {told}.")));
    assert_eq!(note([]), None);
}

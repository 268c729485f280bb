//! `rescale` for the lengths in titles and documentation, which the checker never sees.

use enfilade_values::{Dimension, Integer, Natural, Rational, Value};

use super::Paraphraser;

/// What may stand between two numbers that share a unit, as in "3 to 6in".
const LINKS: [&str; 6] = ["-", "–", "..", " to ", " or ", " by "];

/// The number that `text` begins with, and the rest: `3`, `1.5` or `3/4`.
fn number(text: &str) -> Option<(Rational, &str)> {
    fn digits(text: &str) -> Option<(u32, usize, &str)> {
        let end = text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len());
        Some((text[..end].parse().ok().filter(|_| end < 10)?, end, &text[end..]))
    }
    let over =
        |top: u32, bottom: u32| Rational::from_parts(Integer::from(top), Natural::from(bottom));
    let (whole, _, rest) = digits(text)?;
    let decimals = rest.strip_prefix('.');
    let bottom = rest.strip_prefix('/');
    Some(match (decimals.and_then(digits), bottom.and_then(digits)) {
        (Some((part, places, rest)), _) => {
            (over(whole, 1) + over(part, 10u32.pow(places as u32)), rest)
        }
        (_, Some((bottom @ 1.., _, rest))) => (over(whole, bottom), rest),
        _ => (over(whole, 1), rest),
    })
}

impl Paraphraser<'_> {
    /// `text`, with each length in it as it is measured after `rescale`.
    pub(super) fn rescaled(&self, text: &str) -> String {
        let Some(factor) = &self.source.digest.rescale else { return text.to_owned() };
        let mut done = String::new();
        let mut rest = text;
        while let Some(letter) = rest.chars().next() {
            // The 6 of "2d6in" is no length.
            let is_inside_a_word =
                done.ends_with(|c: char| c.is_alphanumeric() || "./".contains(c));
            let length = if is_inside_a_word { None } else { self.length_at(rest, factor) };
            let (words, after) = length.unwrap_or((letter.into(), &rest[letter.len_utf8()..]));
            done += &words;
            rest = after;
        }
        done
    }

    fn length_at<'t>(&self, text: &'t str, factor: &Rational) -> Option<(String, &'t str)> {
        let (first, rest) = number(text)?;
        let second = LINKS.iter().find_map(|link| Some((link, number(rest.strip_prefix(link)?)?)));
        let (grains, rest) = self.unit_at(second.as_ref().map_or(rest, |(_, (_, rest))| rest))?;
        let length = |amount: &Rational| self.length(amount * grains * factor);
        let second = second.map(|(link, (amount, _))| format!("{link}{}", length(&amount)));
        Some((length(&first) + &second.unwrap_or_default(), rest))
    }

    /// The size of the unit of length that `text` begins with, and the rest. A length in a unit of the
    /// new table is left as it is.
    fn unit_at<'t>(&self, text: &'t str) -> Option<(&Rational, &'t str)> {
        let word = text.strip_prefix(' ').unwrap_or(text);
        let end = word.find(|c: char| !c.is_alphanumeric()).unwrap_or(word.len());
        let name = match &word[..end] {
            "inch" | "inches" => "in",
            // As in "a 6 in woods".
            "in" if word.len() < text.len() => return None,
            name => name,
        };
        let digest = self.source.digest;
        let unit = digest.types.measures[digest.length].units.iter().find(|it| it.name == name)?;
        (!digest.new_units.contains(&unit.name)).then_some((&unit.grains, &word[end..]))
    }

    fn length(&self, grains: Rational) -> String {
        let digest = self.source.digest;
        let dimension = Dimension::of(digest.length);
        let mut length = Value::Measure { amount: grains, unit: String::new(), dimension };
        digest.types.choose_units([&mut length]);
        length.off_the_tape().to_string()
    }

    /// For what prose says in other ways, such as "2d6 inches".
    pub fn rescale_notice(&self) -> Option<String> {
        let rules = self.source.rules;
        let written = rules.files.slice(rules.rescale()?).trim_start_matches("rescale").trim();
        Some(format!(
            "Lengths are rescaled ({written}). Convert any that a note gives in words or by dice."
        ))
    }
}

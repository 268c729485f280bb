//! What a line that is typed at a menu means.

use enfilade_geometry::hex::Hex;
use enfilade_geometry::plane::Point;
use enfilade_play::history::Audience;

use super::{Menu, read_point};

/// What a person has asked for at a menu.
#[derive(Debug, PartialEq)]
pub enum Answer {
    /// The places of the options to take.
    Options(Vec<usize>),
    /// A hex in which the options at all of these `places` end.
    OneOf { hex: Hex, places: Vec<usize> },
    /// A point, for the rules to make an option of.
    Point(Point),
}

/// A word of an answer that is made of digits.
#[derive(Clone, Copy)]
enum Numeral {
    /// The number of an option, from 1, or 0 for none.
    Option(usize),
    Hex(Hex),
}

impl Menu<'_> {
    /// What `line` asks for, or else what to say.
    pub fn read(&self, line: &str) -> Result<Answer, String> {
        let (offer, count) = (self.decision.offer, self.decision.options.len());
        if let Some(point) = read_point(&self.history.outline, line).filter(|_| offer.takes_a_point)
        {
            return Ok(Answer::Point(point));
        }
        let lowered = line.to_lowercase();
        let words = lowered.split([' ', '\t', ',']).filter(|word| !word.is_empty());
        let numerals: Option<Vec<Numeral>> = words.map(|word| self.numeral(word)).collect();
        let named = self.named(&lowered);
        // A long number may begin a label, as in "1200 men". Where options end in hexes, only their
        // values say which hex is whose.
        let is_a_label = |numerals: &[Numeral]| {
            let is_a_hex = matches!(numerals, [Numeral::Hex(_), ..]);
            lowered.len() >= 4 && named.len() == 1 && !(is_a_hex && self.advised_hex().is_some())
        };
        let places = match (numerals.as_deref().filter(|it| !is_a_label(it)), lowered.as_str()) {
            (Some([]), _) => return Err(self.mistake()),
            (Some([Numeral::Option(0)]), _) => Vec::new(),
            (Some(numerals), _) => {
                let mut all = Vec::new();
                for &numeral in numerals {
                    match (numeral, self.places(numeral)?) {
                        (Numeral::Hex(hex), places) if places.len() > 1 => {
                            return Ok(Answer::OneOf { hex, places });
                        }
                        (_, places) => all.extend(places),
                    }
                }
                all
            }
            _ if named.len() == 1 => named,
            (None, "none") => Vec::new(),
            (None, "all") => (0..count).collect(),
            _ => return Err(self.mistake()),
        };
        let is_allowed = (offer.fewest..=offer.most).contains(&places.len());
        is_allowed.then_some(Answer::Options(places)).ok_or_else(|| self.mistake())
    }

    fn numeral(&self, word: &str) -> Option<Numeral> {
        let word = word.trim_end_matches('.');
        let may_be_a_hex = self.reads_hexes && word.bytes().all(|byte| byte.is_ascii_digit());
        match Hex::parse(word) {
            Ok(hex) if may_be_a_hex => Some(Numeral::Hex(hex)),
            // A hex that has gained or lost a digit still begins with its zero.
            _ if may_be_a_hex && word.len() > 2 && word.starts_with('0') => None,
            _ => word.strip_prefix('#').unwrap_or(word).parse().ok().map(Numeral::Option),
        }
    }

    /// The places of the options that `numeral` may mean, of which there is at least one.
    fn places(&self, numeral: Numeral) -> Result<Vec<usize>, String> {
        let options = &self.decision.options;
        match numeral {
            Numeral::Option(number) if (1..=options.len()).contains(&number) => {
                Ok(vec![number - 1])
            }
            Numeral::Option(_) => Err(self.mistake()),
            Numeral::Hex(hex) => {
                let ends_there = |&place: &usize| options[place].value.last_hex() == Some(hex);
                let places: Vec<usize> = (0..options.len()).filter(ends_there).collect();
                if places.is_empty() { Err(self.why_not(hex)) } else { Ok(places) }
            }
        }
    }

    fn why_not(&self, hex: Hex) -> String {
        let map = self
            .history
            .situation(Audience::Side(self.decision.offer.side))
            .and_then(|now| now.scene.hexes.as_ref());
        let reason = if self.advised_hex().is_none() {
            format!("{hex} is a hex, and these options are not.")
        } else if map.is_some_and(|map| !map.grid.contains(hex)) {
            format!("Hex {hex} is not on the map.")
        } else {
            format!("Hex {hex} is out of reach: no option ends there.")
        };
        format!("{reason} {}", self.what_is_wanted())
    }

    /// A hex in which an option ends, to give as an example: that of the advice, if it has one.
    fn advised_hex(&self) -> Option<Hex> {
        let options = &self.decision.options;
        let advised = self.decision.advice.iter().map(|&place| &options[place]);
        advised.chain(options).find_map(|option| option.value.last_hex())
    }

    fn mistake(&self) -> String {
        format!("{} `help` lists what else you can do.", self.what_is_wanted())
    }

    pub(super) fn what_is_wanted(&self) -> String {
        let (offer, count) = (self.decision.offer, self.decision.options.len());
        let or_none = if offer.fewest == 0 { ", or 0 for none" } else { "" };
        let how_many = match (offer.fewest, offer.most) {
            _ if offer.takes_a_point => {
                let unit = &self.history.outline.length_unit.0;
                let or_number = match count {
                    0 => String::new(),
                    1 => "1, or ".to_owned(),
                    _ => format!("a number from 1 to {}, or ", self.number(count)),
                };
                let point = format!("a point east and north such as 12{unit}, 20{unit}");
                return format!("Type {or_number}{point}{or_none}.");
            }
            (_, ..=1) => {
                let hex = self.advised_hex().map(|hex| format!(", or a hex such as {hex}"));
                let (last, or_hex) = (self.number(count), hex.unwrap_or_default());
                return format!("Type a number from 1 to {last}{or_hex}{or_none}.");
            }
            (fewest, most) if fewest == most => most.to_string(),
            (0, most) if most >= count => "any".to_owned(),
            (0, most) => format!("up to {most}"),
            (fewest, most) => format!("{fewest} to {}", most.min(count)),
        };
        let or_hexes = if self.advised_hex().is_some() { " or hexes" } else { "" };
        format!("Type {how_many} of the numbers{or_hexes}, with spaces between them{or_none}.")
    }

    /// The options that read `words`, or failing that, those that begin with those whole words.
    fn named(&self, words: &str) -> Vec<usize> {
        let options = &self.decision.options;
        let those = |fits: fn(&str) -> bool| -> Vec<usize> {
            let is_named = |&place: &usize| {
                options[place].label.to_lowercase().strip_prefix(words).is_some_and(fits)
            };
            (0..options.len()).filter(is_named).collect()
        };
        Some(those(str::is_empty))
            .filter(|whole| !whole.is_empty())
            .unwrap_or_else(|| those(|rest| !rest.starts_with(char::is_alphanumeric)))
    }
}

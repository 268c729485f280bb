//! What a game calls its sides and its figures, for the reader of a spreadsheet.

use enfilade_grammar::tree::{Body, Expr, Member, MemberBody, Translation};
use enfilade_spreadsheet::{Piece, Vocabulary};
use enfilade_stdlib::library::{LibraryName, LibraryType};

use super::Taker;
use crate::Rules;

pub fn of(rules: &Rules, muster: &[Member], takers: &[Taker]) -> Vocabulary {
    let cases = members_of(rules, "enum", LibraryType::Side.name());
    let mut sides = Vec::new();
    for Member { name, about, .. } in cases {
        let takers = takers.iter().filter(|(side, _)| side.text == name.text);
        let titles = takers.filter_map(|(_, title)| *title).chain(about.title.as_deref());
        let lines =
            translations(muster, "side").filter(|line| line.value.as_name() == Some(&name.text));
        let others = lines.flat_map(|line| &line.words).map(|word| word.text.as_str());
        let words = [name.text.as_str()].into_iter().chain(titles).chain(others);
        sides.extend(words.map(|word| (word.to_owned(), name.text.clone())));
    }
    let pieces = rules.scales().filter_map(|scale| {
        let Body::Scale(left, right) = &scale.body else { return None };
        piece(rules, left, right).or_else(|| piece(rules, right, left))
    });
    Vocabulary { sides, pieces: pieces.collect() }
}

pub fn members_of<'a>(rules: &'a Rules, keyword: &str, name: &str) -> &'a [Member] {
    let item = rules.own(keyword, name).map(|item| &rules.items[item]);
    item.and_then(|item| item.body.members()).map_or(&[], Vec::as_slice)
}

/// The `means` lines for one column.
pub fn translations<'a>(
    muster: &'a [Member],
    subject: &str,
) -> impl Iterator<Item = &'a Translation> {
    muster.iter().filter_map(move |member| match &member.body {
        MemberBody::Translation(line) if line.subject.text == subject => Some(&**line),
        _ => None,
    })
}

/// From a scale such as `1 figure = 30 men`.
fn piece(rules: &Rules, pieces: &Expr, men: &Expr) -> Option<Piece> {
    let (Some((count, unit)), Some((men, "men" | "man"))) =
        (amount(rules, pieces), amount(rules, men))
    else {
        return None;
    };
    let (measure, units) = rules.declarations().find_map(|item| match &item.body {
        Body::Measure(units) if units.iter().any(|it| it.name.text == unit) => Some((item, units)),
        _ => None,
    })?;
    // A measure may also have larger units, such as a stand of four figures.
    let is_the_same = |it: &&Member| match &it.body {
        MemberBody::Unit(Some(size)) => amount(rules, size).is_some_and(|(count, _)| count == 1),
        _ => true,
    };
    let names = Vec::from_iter(units.iter().filter(is_the_same).map(|it| it.name.text.clone()));
    let is_the_base = names.iter().any(|name| name == unit);
    let titles = measure.about.title.iter().chain([&measure.name.text]).map(|it| it.to_lowercase());
    let words =
        if is_the_base { names.into_iter().chain(titles).collect() } else { vec![unit.to_owned()] };
    (count > 0 && men > 0 && men.is_multiple_of(count)).then(|| Piece { words, men: men / count })
}

/// A whole number and its unit, written out or as the value of a setting. The armies are made before
/// anything is worked out, so any other expression gives `None`.
fn amount<'a>(rules: &'a Rules, expr: &Expr) -> Option<(u64, &'a str)> {
    let setting = expr.as_name().and_then(|name| rules.own("setting", name));
    let span = match setting.map(|item| &rules.items[item].body) {
        Some(Body::Setting(binding)) => binding.value.span,
        _ => expr.span,
    };
    let text = rules.files.slice(span);
    let (digits, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
    Some((digits.parse().ok()?, unit.trim()))
}

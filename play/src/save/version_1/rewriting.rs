//! Rules of the first release, rewritten so that they mean what they did.

use std::collections::BTreeSet;
use std::ops::Range;

use enfilade_compiler::limits::{FILES, SOURCE_BYTES};
use enfilade_grammar::limits::WORDS;
use enfilade_grammar::tree::{Action, Body, Expr, ExprKind, File, Member, all_members};
use enfilade_grammar::{Diagnostic, Files, parse_file};
use enfilade_values::Natural;

/// A piece of a text, and what to write in its place.
type Edit = (Range<usize>, String);

/// The names of a declaration and of one of its members.
type MemberName = (String, String);

/// `texts` are all the rules of one battle.
pub fn bring_up_to_date(mut texts: Vec<&mut String>) {
    // Any more than this is refused by the loader.
    if texts.len() > FILES || texts.iter().map(|text| text.len()).sum::<usize>() > SOURCE_BYTES {
        return;
    }
    let mut yielding = BTreeSet::new();
    rewrite(&mut texts, "since", |text, _, found| since_as_private(text, found));
    rewrite(&mut texts, "private", |_, tree, _| {
        let private = members(tree).filter(|(_, member)| member.about.private);
        yielding.extend(private.map(|(name, _)| name));
        Vec::new()
    });
    if !yielding.is_empty() {
        rewrite(&mut texts, "amend", |text, tree, _| add_as_replace(text, tree, &yielding));
    }
    rewrite(&mut texts, "rescale", |_, tree, _| rescale_in_one_unit(tree));
}

/// Parses each of the texts that has `word` in it, and makes the edits that `find` gives, in order.
fn rewrite(
    texts: &mut [&mut String],
    word: &str,
    mut find: impl FnMut(&str, &File, &[Diagnostic]) -> Vec<Edit>,
) {
    let mut words = 0;
    for text in texts.iter_mut().filter(|text| text.contains(word)) {
        let mut files = Files::default();
        let mut diagnostics = Vec::new();
        let file = files.add("", text);
        let tree = parse_file(&files, file, &mut diagnostics);
        words += tree.words;
        if words > WORDS {
            return;
        }
        let old = files.text(file);
        let mut new = String::new();
        let mut done = 0;
        for (place, written) in find(old, &tree, &diagnostics) {
            new.extend([old.get(done..place.start).unwrap_or_default(), &written]);
            done = place.end;
        }
        **text = new + &old[done..];
    }
}

fn members(tree: &File) -> impl Iterator<Item = (MemberName, &Member)> {
    tree.declarations.iter().flat_map(|owner| {
        let members = all_members(owner.body.members().map_or(&[], Vec::as_slice));
        members.map(|member| ((owner.name.text.clone(), member.name.text.clone()), member))
    })
}

/// A variant could declare a name that was marked `@since`, as it can one that is `@private`.
fn since_as_private(text: &str, diagnostics: &[Diagnostic]) -> Vec<Edit> {
    let unknown = diagnostics.iter().filter(|found| found.code == "unknown-annotation");
    let places: BTreeSet<_> =
        unknown.filter_map(|it| it.span()).map(|it| (it.start, it.end)).collect();
    let places = places.into_iter().map(|(start, end)| start..end);
    places
        .filter(|place| &text[place.clone()] == "since")
        .map(|at| (at, "private".into()))
        .collect()
}

/// A member that was added took the place of one of its name that was marked `@since`.
fn add_as_replace(text: &str, tree: &File, yielding: &BTreeSet<MemberName>) -> Vec<Edit> {
    let rivals = members(tree).filter(|(name, member)| {
        member.action == Action::Add
            && !member.about.private
            && !member.is_named_by_title()
            && yielding.contains(name)
    });
    let places = rivals.filter_map(|(_, member)| text[..member.name.span.start].rfind("add"));
    places.map(|at| (at..at + "add".len(), "replace".into())).collect()
}

/// `rescale` changed every length, as it does only when its two sides are in one unit.
fn rescale_in_one_unit(tree: &File) -> Vec<Edit> {
    let tenths_of_a_millimetre = |side: &Expr| {
        let ExprKind::Measure(_, unit) = &side.kind else { return None };
        let sizes = [("in", 254u8), ("cm", 100), ("mm", 10)];
        sizes.into_iter().find(|(name, _)| *name == unit.text)
    };
    let edits = tree.declarations.iter().filter_map(|declaration| {
        let Body::Rescale(from, to) = &declaration.body else { return None };
        let ((_, old_size), (unit, size)) =
            tenths_of_a_millimetre(from).zip(tenths_of_a_millimetre(to))?;
        let ExprKind::Measure(amount, _) = &from.kind else { return None };
        let ExprKind::Number(amount) = &amount.unbracketed().kind else { return None };
        let top = amount.top.parse::<Natural>().ok()? * old_size;
        let bottom = amount.bottom.parse::<Natural>().ok()? * size;
        (old_size != size)
            .then(|| (from.span.start..from.span.end, format!("{top}/{bottom}{unit}")))
    });
    edits.collect()
}

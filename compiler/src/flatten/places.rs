//! The cases of the library's `enum Place`, which are the named lines of the map.

use enfilade_grammar::tree::{About, Action, MAP, Member, MemberBody, Shape};
use enfilade_grammar::{Diagnostic, Span};
use enfilade_stdlib::library::{LibraryName, LibraryType};
use enfilade_values::in_words;
use indexmap::IndexMap;

use crate::rules::Rules;

/// A place, and what the first line that names it gave.
struct Named {
    case: Member,
    has_name: bool,
    has_title: bool,
}

/// The library finds a place by its title, so a line that has only a name is given one, and the
/// lines that share a title are one case. One with no name goes by its title.
pub fn declare_places(rules: &mut Rules) {
    let library = rules.library.get(LibraryType::Place.name()).map(|items| items[0]);
    let Some((map, library)) = rules.own("map", MAP).zip(library) else { return };
    let mut places = IndexMap::<String, Named>::new();
    for line in rules.items[map].body.members_mut().into_iter().flatten() {
        rules.diagnostics.extend(add_line(&mut places, line).err().map(|error| *error));
    }
    for place in places.values().filter(|place| place.has_name) {
        let name = &place.case.name;
        let titled = places.get(&name.text).filter(|other| !other.has_name);
        rules.diagnostics.extend(titled.map(|it| clash(&name.text, name.span, it.case.name.span)));
    }
    if let Some(cases) = rules.items[library].body.members_mut() {
        cases.extend(places.into_values().map(|place| place.case));
    }
}

fn add_line(
    places: &mut IndexMap<String, Named>,
    line: &mut Member,
) -> Result<(), Box<Diagnostic>> {
    let MemberBody::Feature(feature) = &line.body else { return Ok(()) };
    let has_name = feature.known_as.is_some();
    if feature.shape == Shape::Elsewhere {
        let error = Diagnostic::error("bad-map", "Terrain that is `elsewhere` cannot have a name")
            .at(line.name.span)
            .help("To make it a place, say which hexes it is `in`.");
        return if has_name { Err(error.into()) } else { Ok(()) };
    }
    let has_title = line.about.title.as_ref().is_some_and(|title| !title.is_empty());
    if has_name && !has_title {
        line.about.title = Some(in_words(&line.name.text));
    }
    let Some(title) = line.about.title.clone().filter(|it| !it.is_empty()) else { return Ok(()) };
    let case = Member {
        action: Action::Declare,
        name: line.name.clone(),
        about: About {
            title: Some(title.clone()),
            docs: line.about.docs.clone(),
            ..About::default()
        },
        place: None,
        body: MemberBody::Case(Vec::new()),
    };
    match places.get(&title) {
        Some(other) if (other.has_name && has_name) || !other.has_title || !has_title => {
            return Err(clash(&title, line.name.span, other.case.name.span).into());
        }
        Some(_) if !has_name => {}
        _ => drop(places.insert(title, Named { case, has_name, has_title })),
    }
    Ok(())
}

fn clash(called: &str, at: Span, other: Span) -> Diagnostic {
    Diagnostic::error("duplicate-name", format!("Two places are called `{called}`"))
        .at(at)
        .label(other, "this is the other")
        .help("Give each a title of its own. To make them one place, give both the title, and one the name.")
}

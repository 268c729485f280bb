//! The lines of a side that is `from` a spreadsheet. One with no kind says more about a unit that
//! the sheet makes, and any other is a unit of its own.

use enfilade_grammar::suggest::did_you_mean;
use enfilade_grammar::tree::{Force, Member, MemberBody};
use enfilade_grammar::{Diagnostic, Span, Tip};
use enfilade_spreadsheet::key;
use indexmap::IndexMap;

/// The way down to a unit: its place in each list of subordinates.
type Route = Vec<usize>;

#[derive(Default)]
struct Merger {
    /// Each title as it is written, and the units that have it.
    titles: IndexMap<String, (String, Vec<Route>)>,
    described: IndexMap<Route, Span>,
    /// For each command, the units to put before and after those of the sheet.
    additions: IndexMap<Route, [Vec<Member>; 2]>,
    errors: Vec<Diagnostic>,
}

pub fn merge(units: &mut Vec<Member>, lines: Vec<Member>) -> Vec<Diagnostic> {
    let mut merger = Merger::default();
    merger.index(units, &mut Vec::new());
    merger.take(units, &[], lines);
    // The deepest go in first, since each moves the units that later routes would lead through.
    merger.additions.sort_by(|a, _, b, _| b.len().cmp(&a.len()));
    for (route, [before, after]) in merger.additions {
        let list = match follow(units, &route).map(|unit| &mut unit.body) {
            Some(MemberBody::Force(command)) => command.subordinates.get_or_insert_default(),
            _ => &mut *units,
        };
        list.splice(..0, before);
        list.extend(after);
    }
    merger.errors
}

fn follow<'a>(units: &'a mut [Member], route: &[usize]) -> Option<&'a mut Member> {
    let (first, rest) = route.split_first()?;
    let unit = units.get_mut(*first)?;
    if rest.is_empty() { Some(unit) } else { follow(unit.inner_mut()?, rest) }
}

impl Merger {
    fn index(&mut self, units: &[Member], route: &mut Route) {
        for (at, unit) in units.iter().enumerate() {
            route.push(at);
            let title = unit.about.title.clone().unwrap_or_default();
            self.titles.entry(key(&title)).or_insert((title, Vec::new())).1.push(route.clone());
            self.index(unit.inner(), route);
            route.pop();
        }
    }

    /// `lines` are in the braces of the unit that `under` leads to.
    fn take(&mut self, units: &mut [Member], under: &[usize], lines: Vec<Member>) {
        let mut has_described = false;
        for line in lines {
            let Member { action, name, about, place, body } = line;
            let mut said = match body {
                MemberBody::Force(force) if force.kind.text.is_empty() => force,
                body => {
                    let additions = self.additions.entry(under.to_vec()).or_default();
                    additions[usize::from(has_described)].push(Member {
                        action,
                        name,
                        about,
                        place,
                        body,
                    });
                    continue;
                }
            };
            has_described = true;
            let title = about.title.as_deref().unwrap_or_default();
            let found = self.find(title, under, said.span).map_err(|error| self.errors.push(error));
            let Ok(route) = found else { continue };
            self.take(units, &route, said.subordinates.take().unwrap_or_default());
            let Some(unit) = follow(units, &route) else { continue };
            let MemberBody::Force(force) = &mut unit.body else { continue };
            describe(force, *said);
            let about = enfilade_grammar::tree::About { title: unit.about.title.take(), ..about };
            (unit.action, unit.name, unit.about, unit.place) = (action, name, about, place);
        }
    }

    fn find(&mut self, title: &str, under: &[usize], at: Span) -> Result<Route, Diagnostic> {
        let refuse = |message: String| Diagnostic::error("not-in-the-sheet", message).at(at);
        let routes = self.titles.get(&key(title)).into_iter().flat_map(|(_, routes)| routes);
        let mut routes: Vec<&Route> =
            routes.filter(|it| it.len() > under.len() && it.starts_with(under)).collect();
        // A brigade may bear the name of its division, which is then meant.
        if let Some(&first) =
            routes.first().filter(|first| routes.iter().all(|it| it.starts_with(first)))
        {
            routes = vec![first];
        }
        match routes[..] {
            [route] => match self.described.insert(route.clone(), at) {
                None => Ok(route.clone()),
                Some(earlier) => Err(refuse(format!("There is already a line for `{title}`"))
                    .label(earlier, "it is here")
                    .help("Keep one.")),
            },
            [] => {
                let titles = || self.titles.values().map(|(title, _)| title.as_str());
                let first_part = format!("{title} (1 of ");
                let help = match titles().find(|known| known.starts_with(&first_part)) {
                    Some(part) => Some(
                        format!(
                            "It is too large for one unit. Give each part a line, from `{part}` on."
                        )
                        .into(),
                    ),
                    None => did_you_mean(title, titles()),
                };
                Err(refuse(format!("The spreadsheet makes no unit called `{title}` here"))
                    .note("A game may have no such command, or may pool its rows with others.")
                    .help(Tip::SeeImportedUnits)
                    .maybe_help(help))
            }
            _ => Err(refuse(format!(
                "The spreadsheet makes {} units called `{title}`",
                routes.len()
            ))
            .help("Put this line in braces, after the title of a command that has only one.")),
        }
    }
}

/// A field that the line gives takes the place of the one that was mustered.
fn describe(unit: &mut Force, said: Force) {
    let labels: Vec<&str> =
        said.arguments.iter().filter_map(|it| Some(&*it.label.as_ref()?.text)).collect();
    unit.arguments
        .retain(|it| it.label.as_ref().is_none_or(|label| !labels.contains(&&*label.text)));
    unit.arguments.splice(..0, said.arguments);
    unit.known_as = said.known_as;
    unit.is_hidden = said.is_hidden;
    unit.at = said.at;
    unit.facing = said.facing;
    unit.arrives = said.arrives;
    unit.clauses = said.clauses;
}

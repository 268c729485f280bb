//! `side ... from "file"`: putting a spreadsheet's units into an order of battle.

use enfilade_grammar::tree::{
    Action, Body, Declaration, Member, MemberBody, Name, Reading, all_members, spreadsheet_name,
};
use enfilade_grammar::{Diagnostic, Remark, parse_file};
use enfilade_spreadsheet::limits::WORKBOOK_BYTES;
use enfilade_spreadsheet::{Request, Spreadsheet, Survey};
use indexmap::IndexMap;

use super::placings::merge;
use crate::limits::UNITS;
use crate::muster::{Mustered, Taker, Unit, muster};
use crate::rules::{ForcesSource, Rules, portable};

/// Gives each side that is `from` a spreadsheet its units. `forces` come with their layers.
pub fn draw_forces(rules: &mut Rules, forces: &mut [(usize, Declaration)]) {
    let mut sheets: IndexMap<String, (ForcesSource, Name, Vec<usize>)> = IndexMap::new();
    for (at, (layer, declaration)) in forces.iter().enumerate() {
        let Body::Forces { from: Some(path), .. } = &declaration.body else { continue };
        if declaration.action == Action::Amend {
            let error = Diagnostic::error("wrong-change", "An amendment cannot name a spreadsheet");
            rules
                .diagnostics
                .push(error.at(path.span).help("Write `replace side` to start afresh."));
        } else if let Some(troops) = rules.layers[*layer].spreadsheets.get(&path.span) {
            let (ForcesSource::Sheet(Spreadsheet { name, .. }) | ForcesSource::Mustered(name)) =
                troops;
            let new = || (troops.clone(), path.clone(), Vec::new());
            sheets.entry(name.clone()).or_insert_with(new).2.push(at);
        }
    }
    warn_of_unused_readings(rules, &sheets.values().map(|(_, path, _)| path).collect::<Vec<_>>());
    let (mut units, bytes_before) = (0, rules.files.bytes());
    for (troops, path, takers) in sheets.into_values() {
        // A small workbook can hold a great deal, so the size of the files is no guard.
        if units > UNITS || rules.files.bytes() - bytes_before > WORKBOOK_BYTES {
            let message = format!(
                "These spreadsheets hold too much: the limits are {UNITS} units and \
                 {WORKBOOK_BYTES} bytes in all"
            );
            rules.diagnostics.push(Diagnostic::error("sheet-too-large", message).at(path.span));
            rules.complete = false;
            return;
        }
        let drawn = match &troops {
            ForcesSource::Sheet(document) => draw(rules, document, &path, &takers, forces),
            ForcesSource::Mustered(name) => draw_again(rules, name, &takers, forces),
        };
        if let Err(errors) = drawn {
            rules.diagnostics.extend(errors);
            // Without its units, whatever names them would seem to be wrong too.
            rules.complete = false;
        }
        let drawn = takers.iter().filter_map(|&at| forces[at].1.body.members());
        units += drawn.map(|members| all_members(members).count()).sum::<usize>();
    }
}

fn warn_of_unused_readings(rules: &mut Rules, paths: &[&Name]) {
    let is_used = |name: &Name| paths.iter().any(|path| spreadsheet_name(&path.text) == name.text);
    let unused =
        rules.declarations().filter(|item| item.keyword == "spreadsheet" && !is_used(&item.name));
    let warnings: Vec<_> = unused
        .map(|item| {
            Diagnostic::warning("unused-spreadsheet", "No side is `from` this spreadsheet")
                .at(item.name.span)
                .help("Write its path just the same here as after `from`.")
        })
        .collect();
    rules.diagnostics.extend(warnings);
}

/// `places` are those of the declarations in `forces` that draw on `document`.
fn draw(
    rules: &mut Rules,
    document: &Spreadsheet,
    path: &Name,
    places: &[usize],
    forces: &mut [(usize, Declaration)],
) -> Result<(), Vec<Diagnostic>> {
    let declared = rules.own("spreadsheet", &spreadsheet_name(&path.text));
    let reading = match declared.map(|item| &rules.items[item].body) {
        Some(Body::Spreadsheet(reading)) => (**reading).clone(),
        _ => Reading::default(),
    };
    let request = Request::new(&reading, Some(&path.text));
    let takers = places.iter().filter_map(|&at| match &forces[at].1 {
        Declaration { body: Body::Forces { side: Some(side), .. }, about, .. } => {
            Some((side.text.as_str(), (side, about.title.as_deref())))
        }
        _ => None,
    });
    let takers: Vec<Taker> = takers.collect::<IndexMap<_, _>>().into_values().collect();
    let mut files = rules.files.clone();
    let mustered = muster(rules, &mut files, document, request, &takers, &mut Survey::default());
    rules.files = files;
    let placed =
        |error: Diagnostic| if error.labels.is_empty() { error.at(path.span) } else { error };
    let Mustered { contents, armies, warnings } =
        mustered.map_err(|errors| errors.into_iter().map(placed).collect::<Vec<_>>())?;
    rules.diagnostics.extend(warnings);
    for army in armies.iter().filter(|army| takers.iter().all(|(side, _)| side.text != army.side)) {
        let message =
            format!("No side takes the rows of `{}` that are for `{}`", contents.name, army.side);
        let (side, leave_out) = (&army.side, request.to_leave_out(&army.written));
        let help = format!("Add `side {side} from \"{}\"` or, if they are not wanted, ", path.text);
        let help = Remark::from(help).then(leave_out).then(".");
        rules
            .diagnostics
            .push(Diagnostic::warning("row-left-out", message).at(path.span).help(help));
    }
    let armies = armies.iter().map(|army| {
        let text: String = army.lines().into_iter().map(|line| line.text + "\n").collect();
        (army.side.as_str(), (text, &army.units[..]))
    });
    let mut armies: IndexMap<_, _> = armies.collect();
    armies.retain(|side, _| takers.iter().any(|(taker, _)| taker.text == *side));
    let texts = armies.iter().map(|(side, (text, _))| (side.to_string(), text.clone()));
    rules.forces.insert(portable(&document.name), texts.collect());
    enlist(rules, &contents.name, &armies, places, forces)
}

/// As [`draw`], from what a saved battle has kept of a spreadsheet.
fn draw_again(
    rules: &mut Rules,
    sheet: &str,
    places: &[usize],
    forces: &mut [(usize, Declaration)],
) -> Result<(), Vec<Diagnostic>> {
    let kept = rules.forces.get(sheet).cloned().unwrap_or_default();
    let armies = kept.iter().map(|(side, text)| (side.as_str(), (text.clone(), &[][..])));
    enlist(rules, sheet, &armies.collect(), places, forces)
}

/// `armies` has the text of each side, and the rows that its units came from if those are known.
fn enlist(
    rules: &mut Rules,
    sheet: &str,
    armies: &IndexMap<&str, (String, &[Unit])>,
    places: &[usize],
    forces: &mut [(usize, Declaration)],
) -> Result<(), Vec<Diagnostic>> {
    let mut errors = Vec::new();
    for &at in places {
        let Body::Forces { side: Some(side), forces: lines, .. } = &mut forces[at].1.body else {
            continue;
        };
        let Some((text, rows)) = armies.get(side.text.as_str()) else {
            let message = format!("`{sheet}` has no troops for `{}`", side.text);
            errors.push(
                Diagnostic::error("no-troops", message)
                    .at(side.span)
                    .help("Check its column of sides."),
            );
            continue;
        };
        let mut units = parsed(rules, sheet, text);
        point_at_rows(&mut units, rows);
        mark_as_unwritten(&mut units);
        errors.extend(merge(&mut units, std::mem::take(lines)));
        *lines = units;
    }
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}

fn parsed(rules: &mut Rules, sheet: &str, text: &str) -> Vec<Member> {
    let file = rules.files.add(format!("<{sheet}, as mustered>"), text);
    let mut declarations = parse_file(&rules.files, file, &mut rules.diagnostics).declarations;
    let members = declarations.first_mut().and_then(|side| side.body.members_mut());
    members.map(std::mem::take).unwrap_or_default()
}

/// The text that was made of a spreadsheet is in no file, so nothing can be added to it.
fn mark_as_unwritten(members: &mut [Member]) {
    for member in members {
        if let MemberBody::Force(force) = &mut member.body {
            force.clauses = None;
            mark_as_unwritten(force.subordinates.as_deref_mut().unwrap_or_default());
        }
    }
}

/// So that an objection to a unit shows the row that it came from.
fn point_at_rows(members: &mut [Member], units: &[Unit]) {
    for (member, unit) in members.iter_mut().zip(units) {
        if let MemberBody::Force(force) = &mut member.body {
            (member.name.span, force.span) = (unit.origin, unit.origin);
            point_at_rows(
                force.subordinates.as_deref_mut().unwrap_or_default(),
                &unit.subordinates,
            );
        }
    }
}

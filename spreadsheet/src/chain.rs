//! The chain of command, from a column for each level or from a column of parents.

use enfilade_grammar::suggest::{did_you_mean, guess_or_list};
use enfilade_grammar::{Diagnostic, Remark};
use indexmap::{IndexMap, IndexSet};

use super::grid::Cell;
use super::outline::Outline;
use super::rows::{Link, Omission, Reader, Row};
use super::subjects::{LEVELS, Subject};
use super::survey::Need;
use super::{NONE, key};

/// Gives each row its side and its commands, and keeps those that are troops.
pub fn link(
    reader: &mut Reader,
    outline: &Outline,
    mut rows: Vec<Row>,
    omissions: &mut Vec<Omission>,
) -> Vec<Row> {
    if !reader.columns.of(Subject::Parent).is_empty() {
        return by_parents(reader, rows, omissions).unwrap_or_else(|error| {
            reader.errors.push(error);
            Vec::new()
        });
    }
    fill_sides(reader, outline, &mut rows);
    for level in 0..LEVELS.len() {
        match reader.columns.has(Subject::Command(level)) {
            true => fill_level(reader, outline, &mut rows, level),
            false => fill_from_outline(reader, outline, &mut rows, level),
        }
    }
    let is_troops = |row: &Row| is_troops(reader, row);
    // A row with no troops heads those below it, unless the next of them is not in its commands.
    let (mut next_troops, mut empty) = (None::<&Row>, Vec::new());
    for row in rows.iter().rev() {
        if is_troops(row) {
            next_troops = Some(row);
        } else if !next_troops.is_some_and(|next| is_under(next, row)) {
            empty.push(row);
        }
    }
    omissions.extend(empty.into_iter().rev().map(|row| {
        let label = outline.heads.get(&row.name.row).cloned();
        let cell = label.unwrap_or_else(|| reader.first_cell(row.name.row));
        Omission::of_no_troops(cell, "it has no troops", false)
    }));
    rows.retain(is_troops);
    rows
}

fn is_troops(reader: &Reader, row: &Row) -> bool {
    let said = [Subject::Name, Subject::Men, Subject::Guns];
    // Until the names are found, the other words of every row are still worth checking.
    !reader.columns.has(Subject::Name)
        || said.iter().any(|&subject| !reader.is_blank(&reader.written(row.name.row, subject).text))
}

fn is_under(troops: &Row, heading: &Row) -> bool {
    heading.chain.iter().zip(&troops.chain).all(|(command, own)| {
        let named_here = command.as_ref().filter(|it| it.name.row == heading.name.row);
        named_here.is_none_or(|it| own.as_ref().is_some_and(|own| own.key == it.key))
    })
}

fn is_ditto(text: &str) -> bool {
    ["\"", "''", "”", "〃", "ditto", "do.", "above"].contains(&text.to_lowercase().as_str())
}

/// Until a row says otherwise, the side is that of a title above the headings, or of the sheet's name.
fn fill_sides(reader: &Reader, outline: &Outline, rows: &mut [Row]) {
    let (grid, top) = (&reader.sheet.grid, reader.columns.heading_row);
    let titles = grid.rows[..top].iter().rev().filter_map(|cells| {
        let mut texts = cells.iter().filter(|text| !text.is_empty());
        texts.next().filter(|_| texts.next().is_none())
    });
    let titled = titles.chain(&grid.tab).find_map(|title| reader.request.side(title));
    let headings = reader.sheet.missing_cell(top);
    let mut above = titled.map(|side| Cell { text: side.to_owned(), ..headings });
    for row in rows {
        // A default is not for rows that have a title or a banner above them.
        let is_under_a_banner =
            titled.is_some() || outline.sides.range(..row.name.row).next().is_some();
        let own = match outline.sides.get(&row.name.row) {
            Some(banner) => banner.clone(),
            None if is_under_a_banner => {
                reader.translated(reader.written(row.name.row, Subject::Side))
            }
            None => reader.word(row.name.row, Subject::Side),
        };
        row.side = above.filter(|_| own.text.is_empty() || is_ditto(&own.text)).unwrap_or(own);
        above = Some(row.side.clone());
    }
}

/// A quality or a weapon in a command's own row is that of all its troops who have none.
pub fn hand_down_words(reader: &Reader, troops: &mut [Row]) {
    let rows = IndexSet::<usize>::from_iter(troops.iter().map(|row| row.name.row));
    for Row { name, chain, quality, weapon, .. } in troops {
        for (subject, word) in [(Subject::Quality, quality), (Subject::Weapon, weapon)] {
            let has_one = |row: &usize| !reader.is_blank(&reader.written(*row, subject).text);
            let commands = chain.iter().rev().flatten().map(|link| link.name.row);
            let mut commands = commands.filter(|row| !rows.contains(row) && !has_one(&name.row));
            if let Some(command) = commands.find(has_one) {
                *word = reader.optional_word(command, subject);
            }
        }
    }
}

/// The side of a row, and its commands above `level`.
fn superiors(row: &Row, level: usize) -> (String, Vec<Option<String>>) {
    let keys = row.chain[..level].iter().map(|link| link.as_ref().map(|link| link.key.clone()));
    (key(&row.side.text), keys.collect())
}

/// A command with a row of its own ends, at the latest, when the side or a higher command changes.
fn fill_from_outline(reader: &Reader, outline: &Outline, rows: &mut [Row], level: usize) {
    let mut first_under = IndexMap::new();
    for row in rows {
        let Some(link) = outline.over.get(&row.name.row).and_then(|over| over[level].clone())
        else {
            continue;
        };
        let own = superiors(row, level);
        let is_in_it = !is_troops(reader, row)
            || *first_under.entry(link.name.row).or_insert(own.clone()) == own;
        row.chain[level] = is_in_it.then_some(link);
    }
}

/// A blank means "as above", but never across a change of side or of a higher command.
fn fill_level(reader: &mut Reader, outline: &Outline, rows: &mut [Row], level: usize) {
    let subject = Subject::Command(level);
    let superiors = |row: &Row| superiors(row, level);
    let (mut first_blank, mut first_repeat) = (None, None);
    for at in 0..rows.len() {
        let mut name = reader.written(rows[at].name.row, subject);
        if !reader.request.as_first_released {
            name = reader.translated(name);
        }
        if let Some(default) =
            reader.columns.defaults.get(&subject).filter(|_| name.text.is_empty())
        {
            name.text = default.clone();
        }
        let previous = rows[..at].last();
        let above = previous
            .filter(|above| is_ditto(&name.text) || superiors(above) == superiors(&rows[at]));
        let above = above.and_then(|above| above.chain[level].clone());
        let own = key(&name.text);
        rows[at].chain[level] = if name.text.is_empty() || is_ditto(&name.text) {
            let is_in_doubt = own.is_empty() && !outline.heads.contains_key(&name.row);
            first_blank = first_blank.or(above.as_ref().filter(|_| is_in_doubt).map(|_| name));
            above
        } else if reader.is_blank(&name.text) || own == NONE {
            None
        } else {
            if above.is_some_and(|above| above.key == own) {
                first_repeat.get_or_insert(name.span);
            }
            Some(Link { name, key: own })
        };
    }
    if let (Some(blank), Some(repeat)) = (first_blank, first_repeat) {
        let message =
            blank.says(&format!("this blank could mean the {subject} above, or no {subject}"));
        let choices = ["above", NONE];
        let [above, none] = choices.map(|it| reader.request.to_give_default(subject, it));
        let (rows, choices) = (vec![blank.row + 1], choices.map(str::to_owned).into());
        reader.needs.push(Need::Default { subject: subject.to_string(), rows, choices });
        let help = Remark::from("Fill it in, with `-` for none. Or, for every blank, ");
        let help = help.then(above).then(" or ").then(none).then(".");
        let error = Diagnostic::error("ambiguous-blank", message).at(blank.span);
        reader.errors.push(error.label(repeat, "here the name is written out again").help(help));
    }
}

fn by_parents(
    reader: &Reader,
    mut rows: Vec<Row>,
    omissions: &mut Vec<Omission>,
) -> Result<Vec<Row>, Diagnostic> {
    let parents = parents(reader, &rows)?;
    let superiors = |at: usize| std::iter::successors(parents[at], |&above| parents[above]);
    let mut heights = vec![0; rows.len()];
    for (at, row) in rows.iter().enumerate() {
        for (steps, above) in superiors(at).enumerate() {
            if steps == LEVELS.len() {
                let message =
                    "the commands above this go round in a circle, or are more than four deep";
                return Err(wrong(&reader.written(row.name.row, Subject::Parent), message)
                    .help("The levels are army, corps, division and brigade."));
            }
            heights[above] = heights[above].max(steps + 1);
        }
    }
    let levels = rows.iter().zip(&heights).map(|(row, &height)| level_of(reader, row, height));
    let levels = levels.collect::<Result<Vec<_>, _>>()?;
    let sides: Vec<Cell> =
        rows.iter().map(|row| reader.word(row.name.row, Subject::Side)).collect();
    let mut totals = vec![[0, 0]; rows.len()];
    for at in 0..rows.len() {
        if let Some(above) =
            parents[at].filter(|&above| levels[at].is_some() && levels[above] >= levels[at])
        {
            let message =
                format!("this is not a lower level than `{}`, its parent", rows[above].name.text);
            return Err(wrong(&rows[at].name, &message).help("Give every command its `level`."));
        }
        let stated = std::iter::once(at).chain(superiors(at)).map(|at| &sides[at]);
        let mut stated = stated.filter(|side| !side.text.is_empty());
        rows[at].side = stated.next().unwrap_or(&sides[at]).clone();
        if stated.any(|side| key(&side.text) != key(&rows[at].side.text)) {
            return Err(
                wrong(&rows[at].side, "this is not the side of its parent").help("Correct one.")
            );
        }
        for above in superiors(at).filter(|_| heights[at] == 0) {
            let link = Link { name: rows[above].name.clone(), key: above.to_string() };
            rows[at].chain[levels[above].unwrap_or(0)] = Some(link);
            totals[above] =
                [totals[above][0] + rows[at].men.unwrap_or(0), totals[above][1] + rows[at].guns];
        }
    }
    let mut troops = Vec::new();
    for (at, row) in rows.into_iter().enumerate() {
        let is_given = |subject| !reader.is_blank(&reader.written(row.name.row, subject).text);
        if heights[at] > 0 {
            let own = [(Subject::Men, row.men.unwrap_or(0)), (Subject::Guns, row.guns)];
            for ((subject, own), below) in own.into_iter().zip(totals[at]) {
                if is_given(subject) && own != 0 && own != below {
                    let message = format!(
                        "this command has {own} {subject}, and the rows under it have {below}"
                    );
                    return Err(wrong(&reader.written(row.name.row, subject), &message)
                        .help("Leave it blank, and give any troops of its own a row under it."));
                }
            }
        } else if levels[at].is_some() && !is_given(Subject::Men) && !is_given(Subject::Guns) {
            omissions.push(Omission::of_no_troops(row.name, "it has no troops", false));
        } else {
            troops.push(row);
        }
    }
    Ok(troops)
}

/// For each row, the place of its parent.
fn parents(reader: &Reader, rows: &[Row]) -> Result<Vec<Option<usize>>, Diagnostic> {
    let mut known: IndexMap<String, Vec<usize>> = IndexMap::new();
    for (at, row) in rows.iter().enumerate() {
        let id = reader.written(row.name.row, Subject::Id).text;
        for name in [&row.name.text, &id] {
            let places = known.entry(key(name)).or_default();
            places.extend((places.last() != Some(&at)).then_some(at));
        }
    }
    let parent = |(at, row): (usize, &Row)| {
        let cell = reader.written(row.name.row, Subject::Parent);
        let places = known.get(&key(&cell.text)).into_iter().flatten();
        // A division may bear the name of its corps, and is not its own parent.
        let mut places = places.copied().filter(|&other| other != at);
        match (places.next(), places.next()) {
            _ if reader.is_blank(&cell.text) => Ok(None),
            (Some(only), None) => Ok(Some(only)),
            (Some(first), Some(second)) => {
                let [first, second] = [first, second].map(|at| rows[at].name.row + 1);
                let message = format!("`{}` could be row {first} or row {second}", cell.text);
                Err(wrong(&cell, &message).help(
                    "Give each a different `id` in a column of that name, and write that here.",
                ))
            }
            (None, _) => {
                let guess = did_you_mean(&cell.text, rows.iter().map(|row| row.name.text.as_str()));
                let column = reader.request.to_pick_column(Subject::Command(LEVELS.len() - 1));
                let help = Remark::from("Give it a row. If this column just names brigades, ");
                let help = guess.unwrap_or(help.then(column).then("."));
                Err(wrong(&cell, &format!("no other row is called `{}`", cell.text)).help(help))
            }
        }
    };
    rows.iter().enumerate().map(parent).collect()
}

/// Unless it says, a command with only troops under it is a brigade, and so on up.
fn level_of(reader: &Reader, row: &Row, height: usize) -> Result<Option<usize>, Diagnostic> {
    let said = reader.word(row.name.row, Subject::Level);
    let stated = [&said, &row.arm]
        .into_iter()
        .find_map(|cell| LEVELS.iter().position(|it| *it == key(&cell.text)));
    match stated {
        None if height == 0 => Ok(None),
        None if said.text.is_empty() => Ok(Some(LEVELS.len() - height)),
        None => Err(wrong(&said, &format!("`{}` is not a level of command", said.text))
            .maybe_help(guess_or_list(&said.text, LEVELS))),
        stated => Ok(stated),
    }
}

fn wrong(cell: &Cell, message: &str) -> Diagnostic {
    Diagnostic::error("wrong-parent", cell.says(message)).at(cell.span)
}

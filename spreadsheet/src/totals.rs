//! The totals that a sheet gives of its own rows. They make no units, but are checked.

use enfilade_grammar::{Diagnostic, with_commas};
use indexmap::IndexMap;

use super::grid::Cell;
use super::outline::Sums;
use super::rows::{Link, Reader, Row};
use super::subjects::{LEVELS, Subject, bare, level_in};
use super::{flaws, key};

const WORDS: [&str; 3] = ["total", "totals", "subtotal"];
const COUNTED: [Subject; 2] = [Subject::Men, Subject::Guns];

/// A row that says how many men and guns some others have.
pub struct Total {
    pub label: Cell,
    stated: [Option<u64>; 2],
    /// Whether it is the row of a command, above its troops.
    is_a_head: bool,
}

impl Total {
    pub fn new(reader: &Reader, label: Cell, is_a_head: bool) -> Self {
        let stated = COUNTED.map(|subject| reader.peek(label.row, subject).filter(|&it| it > 0));
        Self { label, stated, is_a_head }
    }
}

/// The cell by which a row calls itself a total.
pub fn label(reader: &Reader, row: usize) -> Option<Cell> {
    let is_total = |cell: &Cell| {
        let words = key(cell.text.trim_end_matches(':'));
        let mut words = words.split(' ');
        [words.next(), words.next_back()].into_iter().flatten().any(|word| WORDS.contains(&word))
    };
    let name = reader.written(row, Subject::Name);
    let cells = (0..reader.sheet.grid.rows[row].len()).map(|column| reader.cell(row, column));
    let mut cells = cells.filter(|cell| !cell.text.is_empty());
    match (name.text.is_empty(), reader.request.as_first_released) {
        (true, true) => cells.next().filter(is_total),
        (true, false) => cells.find(is_total),
        (false, true) => Some(name).filter(is_total),
        (false, false) => [name, reader.written(row, Subject::Arm)].into_iter().find(is_total),
    }
}

/// For a row with another label or none, which has the men of the rows `above` and cannot be troops.
pub fn unlabelled(reader: &Reader, row: usize, above: &Sums) -> Option<Cell> {
    let [name, men] = [Subject::Name, Subject::Men].map(|it| reader.written(row, it));
    let lacks_arm = !reader.columns.of(Subject::Arm).is_empty()
        && reader.is_blank(&reader.word(row, Subject::Arm).text);
    let rows = reader.peek(row, Subject::Men).map(|men| above.rows_that_make(men));
    let is_spoilt = men.column.is_some_and(|at| flaws::of(&reader.sheet.grid, row, at).is_some());
    match name.text.is_empty() {
        true => (rows > Some(1) || (lacks_arm && (rows.is_some() || is_spoilt))).then_some(men),
        false => (rows > Some(1) && lacks_arm).then_some(name),
    }
}

/// Whether a total is in the first row of a side or a command, whose name the rows below rely on.
pub fn begins_a_command(reader: &Reader, row: usize) -> bool {
    let (grid, columns) = (&reader.sheet.grid, reader.columns);
    let subjects = (0..LEVELS.len()).rev().map(Subject::Command).chain([Subject::Side]);
    let mut places = subjects.filter_map(|subject| columns.of(subject).first().copied());
    let Some(column) = places.find(|&at| !reader.is_blank(grid.text(row, at))) else {
        return false;
    };
    let own = key(grid.text(row, column));
    let mut above = (columns.heading_row + 1..row).rev().map(|above| grid.text(above, column));
    let next = (row + 1..grid.rows.len()).find(|&below| !grid.rows[below].is_empty());
    !reader.request.as_first_released
        && !own.split(' ').any(|word| WORDS.contains(&word))
        && above.find(|text| !text.is_empty()).is_none_or(|text| key(text) != own)
        && next
            .is_some_and(|next| [own.as_str(), ""].contains(&key(grid.text(next, column)).as_str()))
}

/// A command ends at its own total, so the rows after that are in it only if they name it again.
pub fn end_commands(troops: &mut [Row], totals: &[Total]) {
    for total in totals.iter().filter(|total| !total.is_a_head) {
        let here = troops.partition_point(|row| row.name.row < total.label.row);
        let (above, below) = troops.split_at_mut(here);
        let Some(last) = above.last() else { continue };
        let is_of_an_arm =
            bare(&total.label.text).split(' ').any(|word| word == bare(&last.arm.text));
        let is_its_total = |&level: &usize| {
            let named_in = |row: &Row| row.chain[level].as_ref().map(|link| link.name.row);
            let own = above.iter().rev().take_while(|row| named_in(row) == named_in(last));
            named_in(last).is_some()
                && level_in(&total.label.text).is_none_or(|said| said == level)
                && total.stated[0] == Some(own.filter_map(|row| row.men).sum())
        };
        let Some(level) = (0..LEVELS.len()).rfind(is_its_total).filter(|_| !is_of_an_arm) else {
            continue;
        };
        let is_from_above = |link: &mut Link| link.name.row < total.label.row;
        for row in below {
            if row.chain[level..].iter_mut().filter_map(|link| link.take_if(is_from_above)).count()
                == 0
            {
                break;
            }
        }
    }
}

/// Warns of each total that no likely set of rows comes to. `troops` and `totals` are in the order of the sheet.
pub fn check(troops: &[Row], totals: &[Total]) -> Vec<Diagnostic> {
    let mut commands: IndexMap<Vec<String>, [u64; 2]> = IndexMap::new();
    let mut named: IndexMap<(String, String), [u64; 2]> = IndexMap::new();
    let mut running = vec![[0, 0]];
    for row in troops.iter().filter(|_| !totals.is_empty()) {
        let add = |sum: &mut [u64; 2]| *sum = [sum[0] + row.men.unwrap_or(0), sum[1] + row.guns];
        let address = row.address();
        (0..=address.len())
            .for_each(|depth| add(commands.entry(address[..depth].to_vec()).or_default()));
        for name in
            address.iter().cloned().chain([key(&row.arm.text)]).collect::<indexmap::IndexSet<_>>()
        {
            add(named.entry((address[0].clone(), name.clone())).or_default());
            add(named.entry((String::new(), name)).or_default());
        }
        let mut sum = running[running.len() - 1];
        add(&mut sum);
        running.push(sum);
    }
    let place = |total: &Total| troops.partition_point(|row| row.name.row < total.label.row);
    let between = |from: usize, to: usize| [0, 1].map(|it| running[to][it] - running[from][it]);
    let around = |row: &Row, label: &str| {
        let address = row.address();
        let own = (0..=address.len()).rev().map(|depth| commands[&address[..depth]]);
        let names = [(address[0].clone(), label.to_owned()), (String::new(), label.to_owned())];
        Vec::from_iter(names.iter().filter_map(|name| named.get(name).copied()).chain(own))
    };
    let mut warnings = Vec::new();
    for (at, total) in totals.iter().enumerate() {
        let here = place(total);
        let label = bare(&total.label.text);
        let label = Vec::from_iter(label.split(' ').filter(|it| !WORDS.contains(it))).join(" ");
        let (mut above, mut below) = (Vec::new(), Vec::new());
        if let Some(last) = troops[..here].last().filter(|_| !total.is_a_head) {
            above = around(last, &label);
            let side = troops[..here].iter().rev().take_while(|it| it.side.text == last.side.text);
            above.push(between(here - side.count(), here));
            above.push(between(totals[..at].last().map_or(0, place), here));
        }
        if let Some(next) = troops.get(here) {
            below = around(next, &label);
            below.push(between(here, totals.get(at + 1).map_or(troops.len(), place)));
        }
        let nearest = if above.is_empty() { &below } else { &above };
        warnings.extend([0, 1].into_iter().find_map(|it| {
            let stated = total.stated[it]?;
            let sum = nearest.iter().map(|sum| sum[it]).min_by_key(|sum| sum.abs_diff(stated))?;
            let is_right = above.iter().chain(&below).any(|sum| sum[it] == stated);
            (!is_right).then(|| differs(&total.label, COUNTED[it], [stated, sum]))
        }));
    }
    warnings
}

fn differs(label: &Cell, subject: Subject, counts: [u64; 2]) -> Diagnostic {
    let [stated, sum] = counts.map(|count| with_commas(&count.to_string()));
    let message = format!("this total is {stated} {subject}, but its rows come to {sum}");
    Diagnostic::warning("total-differs", label.says(&message))
        .at(label.span)
        .help("The rows are used as they stand. Look for one that is missing or mistyped.")
}

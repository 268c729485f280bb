//! Reading all the rows below the headings. Every one is accounted for.

use enfilade_grammar::{Diagnostic, Span};
use indexmap::{IndexMap, IndexSet};

use super::columns::Columns;
use super::grid::Sheet;
use super::outline::{self, Outline, Sums};
use super::rows::{Omission, Reader, Row};
use super::subjects::Subject;
use super::survey::Survey;
use super::totals::{self, Total};
use super::{Request, about, chain, doubts, key, merges, no_troops};

/// The troops that a file holds, with an account of the rows and columns that were left out.
#[derive(Debug, Default)]
pub struct Contents {
    pub name: String,
    pub headings: Span,
    pub troops: Vec<Row>,
    /// The rows that only name a command.
    pub commands: usize,
    pub omissions: Vec<Omission>,
    /// Warnings about rows that are read all the same.
    pub doubts: Vec<Diagnostic>,
    /// With any of these, the troops are fit only to be searched for more.
    pub errors: Vec<Diagnostic>,
    /// Sentences on what was taken for granted.
    pub remarks: IndexSet<String>,
    /// The headings that were read for each subject. One that has only a default has none.
    pub used: IndexMap<Subject, Vec<String>>,
    pub unused: IndexSet<String>,
    /// The subjects that one of the errors is already about.
    pub wanting: IndexSet<Subject>,
    /// The names to leave out that some row has.
    left_out: IndexSet<String>,
}

impl Contents {
    /// Adds the troops of one sheet.
    pub(crate) fn read(
        &mut self,
        sheet: &Sheet,
        columns: &Columns,
        request: Request,
        survey: &mut Survey,
    ) {
        let mut reader = Reader::new(sheet, columns, request);
        let wanted_out: IndexSet<String> =
            request.reading.left_out.iter().map(|it| key(&it.text)).collect();
        let Listing { rows, outline, totals, mut omissions } = Listing::of(&mut reader);
        let widths = rows.iter().chain(omissions.iter().map(|it| &it.cell.row));
        let usual_width = widths.filter_map(|&row| sheet.grid.widths.get(row)).min().copied();
        let mut faults = IndexMap::new();
        let rows = Vec::from_iter(rows.into_iter().map(|row| {
            reader.check_width(row, usual_width.unwrap_or(0));
            reader.errors.extend(merges::shared_strength(&reader, row));
            let troops = reader.row(row);
            // They count only if the row turns out to be wanted.
            faults.insert(row, std::mem::take(&mut reader.errors));
            troops
        }));
        let all = rows.len() + omissions.len();
        let mut troops = chain::link(&mut reader, &outline, rows, &mut omissions);
        self.commands += all - troops.len() - omissions.len();
        if !request.as_first_released {
            chain::hand_down_words(&reader, &mut troops);
            totals::end_commands(&mut troops, &totals);
        }
        self.doubts.extend(totals::check(&troops, &totals));

        let mut is_wanted_out = |text: &str| {
            let found = wanted_out.get(&key(text));
            self.left_out.extend(found.cloned());
            found.is_some()
        };
        troops.retain(|row| {
            let commands = row.chain.iter().flatten().map(|link| &link.name);
            let names = [&row.name, &row.side, &row.arm].into_iter().chain(commands);
            let is_out = names.filter(|name| is_wanted_out(&name.text)).count() > 0;
            if is_out {
                faults.swap_remove(&row.name.row);
                omissions.push(row.omitted("as asked", true));
            }
            !is_out
        });
        for omission in &mut omissions {
            omission.is_expected |= is_wanted_out(&omission.cell.text);
        }
        omissions.sort_by_key(|omission| omission.cell.row);

        self.doubts.extend(doubts::find(&reader, &troops));
        doubts::question_small_strengths(&mut reader, &troops);
        self.errors.extend(faults.into_values().flatten().chain(reader.errors));
        reader.needs.into_iter().for_each(|need| survey.ask(need));
        let is_nameless = |row: &&Row| row.name.text.is_empty() && columns.has(Subject::Name);
        self.errors.extend(troops.iter().filter(is_nameless).map(|row| {
            Diagnostic::error("blank-cell", row.name.says("these troops have no name"))
                .at(row.name.span)
                .help("Give them one. If the row is a total, write `Total` as its name.")
        }));
        self.note_columns(sheet, columns);
        if troops.iter().any(|row| !row.side.text.is_empty()) {
            self.used.entry(Subject::Side).or_default();
        }
        if troops.iter().any(|row| row.guns > 0) {
            self.used.entry(Subject::Guns).or_default();
        }
        self.troops.extend(troops);
        self.omissions.extend(omissions);
    }

    fn note_columns(&mut self, sheet: &Sheet, columns: &Columns) {
        let headings = &sheet.grid.rows[columns.heading_row];
        for &subject in columns.places.keys().chain(columns.defaults.keys()) {
            let own = columns.of(subject).iter().map(|&column| headings[column].clone());
            self.used.entry(subject).or_insert_with(|| own.collect());
        }
        let unused = (0..headings.len()).filter(|&at| columns.subject_of(at).is_none());
        self.unused.extend(unused.map(|at| headings[at].clone()).filter(|it| !it.is_empty()));
        self.remarks.extend(columns.pieces.iter().map(|(&column, men)| {
            format!("Each one under `{}` is taken for {men} men.", headings[column])
        }));
        self.headings = sheet.lines[columns.heading_row];
        self.errors.extend(columns.errors.iter().map(|error| error.clone().at(self.headings)));
        self.wanting.extend(&columns.wanting);
    }

    /// What can be found wrong only when every sheet has been read.
    pub(crate) fn finish(&mut self, request: Request) {
        let asked = request.reading.left_out.iter().filter(|_| self.wanting.is_empty());
        let in_vain = asked.filter(|name| !self.left_out.contains(&key(&name.text)));
        self.errors.extend(in_vain.map(|name| {
            let message = format!(
                "No row, command, arm or side in `{}` is called `{}`",
                self.name, name.text
            );
            about(
                name,
                Diagnostic::error("nothing-to-leave-out", message).help("Check the spelling."),
            )
        }));
        if self.errors.is_empty() && self.troops.is_empty() {
            self.errors.push(no_troops(&self.name));
        }
    }
}

/// The rows of a sheet, sorted into those to be read and those that are totals or notes.
struct Listing {
    rows: Vec<usize>,
    outline: Outline,
    totals: Vec<Total>,
    omissions: Vec<Omission>,
}

impl Listing {
    fn of(reader: &mut Reader) -> Self {
        let (cells, top) = (&reader.sheet.grid.rows, reader.columns.heading_row);
        let (mut rows, mut totals, mut heads) = (Vec::new(), Vec::new(), Vec::new());
        // The headings may come again at the top of each page.
        let filled = (top + 1..cells.len()).filter(|&row| cells[row] != cells[top]);
        for row in filled.filter(|&row| !merges::continues_the_row_above(reader, row)) {
            match totals::label(reader, row) {
                Some(label) if totals::begins_a_command(reader, row) => {
                    rows.push(row);
                    heads.push(label);
                }
                Some(label) => totals.push(Total::new(reader, label, false)),
                None => rows.push(row),
            }
        }
        let is_searched = !reader.request.as_first_released && reader.columns.wanting.is_empty();
        let is_outlined = is_searched && reader.columns.of(Subject::Parent).is_empty();
        let mut outline =
            if is_outlined { outline::find(reader, &rows) } else { Outline::default() };
        outline.heads.extend(heads.into_iter().map(|label| (label.row, label)));
        merges::settle_commands(reader, &rows);

        let (mut omissions, mut above) = (Vec::new(), Sums::default());
        rows.retain(|&row| {
            if outline.heads.contains_key(&row) {
                return true;
            }
            if let Some(label) = totals::unlabelled(reader, row, &above).filter(|_| is_outlined) {
                let is_a_head = totals::begins_a_command(reader, row);
                match is_a_head {
                    true => drop(outline.heads.insert(row, label)),
                    false => totals.push(Total::new(reader, label, false)),
                }
                return is_a_head;
            }
            above.add(reader.peek(row, Subject::Men).unwrap_or(0));
            let mut subjects = reader.columns.places.keys();
            let is_aside = subjects.all(|&subject| reader.written(row, subject).text.is_empty());
            if is_aside {
                let reason = "it has nothing in the columns that are read";
                omissions.push(Omission::of_no_troops(reader.first_cell(row), reason, false));
            }
            !is_aside
        });
        let passed_over =
            totals.iter().map(|it| Omission::of_no_troops(it.label.clone(), "it is a total", true));
        omissions.extend(passed_over);
        for label in outline.heads.values() {
            totals.push(Total::new(reader, label.clone(), true));
            reader.keep_only_the_commands(label);
        }
        totals.sort_by_key(|total| total.label.row);
        Self { rows, outline, totals, omissions }
    }
}

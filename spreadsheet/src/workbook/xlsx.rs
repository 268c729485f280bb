//! The workbooks of Excel since 2007.

use std::io::Cursor;

use calamine::{Reader, Sheet, Xlsx};
use enfilade_grammar::Diagnostic;

use super::values::{Book, Marks, SPACES_IN_A_STEP, damaged, put};
use super::zipped::{Parts, Step, Tag, walk};
use crate::Spreadsheet;
use crate::grid::Grid;
use crate::layout::{Area, Layout, Place};
use crate::limits::{SHEET_COLUMNS, WORKBOOK_BYTES};

pub struct Workbook<'a> {
    name: &'a str,
    values: Xlsx<Cursor<&'a [u8]>>,
    parts: Parts,
    heeds_layout: bool,
}

pub fn open(
    document: &Spreadsheet,
    parts: Parts,
    heeds_layout: bool,
) -> Result<Workbook<'_>, Diagnostic> {
    let name = &document.name;
    if parts.all().any(|(_, text)| claims_too_many_texts(text)) {
        return Err(damaged(name));
    }
    let values = Xlsx::new(Cursor::new(&*document.content)).map_err(|_| damaged(name))?;
    Ok(Workbook { name, values, parts, heeds_layout })
}

/// calamine sets memory aside for as many shared texts as a workbook claims to have.
fn claims_too_many_texts(part: &str) -> bool {
    part.split("uniqueCount").skip(1).any(|rest| {
        let value = rest.trim_start_matches(|c: char| c.is_whitespace() || "=\"'+0".contains(c));
        let digits = value.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
        !digits.is_empty() && !digits.parse().is_ok_and(|count: usize| count <= WORKBOOK_BYTES / 8)
    })
}

impl Book for Workbook<'_> {
    fn sheets(&self) -> &[Sheet] {
        self.values.sheets_metadata()
    }

    /// A cell at a time, so that two cells far apart cost no more than two together.
    fn grid(&mut self, sheet: &str) -> Result<Grid, Diagnostic> {
        let name = self.name;
        let mut grid = Grid::of_sheet(name, sheet);
        let mut reader = self.values.worksheet_cells_reader(sheet).map_err(|_| damaged(name))?;
        while let Some((cell, style)) =
            reader.next_cell_with_style_id().map_err(|_| damaged(name))?
        {
            let (row, column) = cell.get_position();
            let place = (row as usize, column as usize);
            put(&mut grid, place, &cell.get_value().clone().into())?;
            let steps = reader.styles().get(style).and_then(|it| it.alignment.as_ref()?.indent);
            if !grid.text(place.0, place.1).is_empty() {
                grid.layout.indent(place, SPACES_IN_A_STEP * usize::from(steps.unwrap_or(0)));
            }
        }
        drop(reader);
        match self.heeds_layout {
            true => marks(name, self.xml_of(sheet)?)?.apply_to(&mut grid)?,
            false => grid.layout = Layout::default(),
        }
        Ok(grid)
    }
}

impl Workbook<'_> {
    /// The workbook gives each sheet an id, and a part beside it gives the path for that id.
    fn xml_of(&self, sheet: &str) -> Result<&str, Diagnostic> {
        let look_up = |xml: &str, is_it: &dyn Fn(Tag) -> bool, wanted: &str| {
            let mut found = None;
            walk(self.name, xml, |step| {
                if let Step::Open("sheet" | "Relationship", tag) = step
                    && found.is_none()
                    && is_it(tag)
                {
                    found = tag.get(wanted);
                }
                Ok(())
            })?;
            found.ok_or_else(|| damaged(self.name))
        };
        let is_main = |tag: Tag| tag.get("Type").is_some_and(|it| it.ends_with("/officeDocument"));
        let main = look_up(self.parts.text("_rels/.rels"), &is_main, "Target")?;
        let main = main.trim_start_matches('/');
        let (folder, file) = main.split_at(main.rfind('/').map_or(0, |slash| slash + 1));
        let id =
            look_up(self.parts.text(main), &|tag| tag.get("name").as_deref() == Some(sheet), "id")?;
        let links = self.parts.text(&format!("{folder}_rels/{file}.rels"));
        let path = look_up(links, &|tag| tag.get("Id").as_ref() == Some(&id), "Target")?;
        let paths = [format!("{folder}{path}"), path.trim_start_matches('/').to_owned()];
        let mut texts = paths.iter().map(|path| self.parts.text(path));
        texts.find(|text| !text.is_empty()).ok_or_else(|| damaged(self.name))
    }
}

fn marks(name: &str, xml: &str) -> Result<Marks, Diagnostic> {
    let mut marks = Marks::default();
    let (mut row, mut column) = (0, 0);
    // A formula that gives a text may rightly give an empty one.
    let (mut is_a_text, mut is_in_value, mut lacks_value) = (false, false, false);
    let mut next_column_to_hide = 0;
    let is_hidden = |tag: Tag| tag.get("hidden").is_some_and(|it| it == "1" || it == "true");
    walk(name, xml, |step| {
        match step {
            Step::Open("row", tag) => {
                (row, column) = (tag.number("r").map_or(row, |it| it.saturating_sub(1)), 0);
                marks.hidden_rows.extend(is_hidden(tag).then_some(row));
            }
            Step::Close("row") => row = row.saturating_add(1),
            Step::Open("col", tag) if is_hidden(tag) => {
                let [first, last] =
                    ["min", "max"].map(|end| tag.number(end).unwrap_or(0).min(SHEET_COLUMNS));
                marks.hidden_columns.extend(first.saturating_sub(1).max(next_column_to_hide)..last);
                next_column_to_hide = next_column_to_hide.max(last);
            }
            Step::Open("c", tag) => {
                (row, column) = tag.get("r").and_then(|it| place_of(&it)).unwrap_or((row, column));
                (is_a_text, lacks_value) = (tag.get("t").is_some_and(|it| it == "str"), false);
            }
            Step::Open("f", _) => lacks_value = true,
            Step::Open("v" | "is", _) => {
                (is_in_value, lacks_value) = (true, lacks_value && !is_a_text)
            }
            Step::Text(1..) if is_in_value => lacks_value = false,
            Step::Close("v" | "is") => is_in_value = false,
            Step::Close("c") => {
                marks.unsaved.extend(lacks_value.then_some((row, column)));
                column = column.saturating_add(1);
            }
            Step::Open("mergeCell", tag) => {
                marks.merged.extend(tag.get("ref").and_then(|it| area_of(&it)))
            }
            _ => {}
        }
        Ok(())
    })?;
    Ok(marks)
}

/// From `B3`.
fn place_of(reference: &str) -> Option<Place> {
    let (letters, digits) = reference.split_at(reference.find(|c: char| c.is_ascii_digit())?);
    let column = letters.chars().try_fold(0_usize, |column, letter| {
        column.checked_mul(26)?.checked_add(letter.to_digit(36)? as usize - 9)
    });
    Some((digits.parse::<usize>().ok()?.checked_sub(1)?, column?.checked_sub(1)?))
}

/// From `B3:D5`.
fn area_of(reference: &str) -> Option<Area> {
    let (first, last) = reference.split_once(':')?;
    let ((top, left), (bottom, right)) = (place_of(first)?, place_of(last)?);
    Some(Area { top, left, bottom, right })
}

//! What was seen in a spreadsheet and what only its author can say, as data for a form.

use serde::Serialize;

/// The sheets and columns of a file, and every question that stands in the way of reading it.
#[derive(Debug, Default, Serialize)]
pub struct Survey {
    pub sheets: Vec<SheetSeen>,
    pub columns: Vec<ColumnSeen>,
    pub needs: Vec<Need>,
    /// What the game counts troops in besides men, such as `figures`. A column may be read for any of these.
    #[serde(skip)]
    pub pieces: Vec<String>,
}

/// One sheet of a workbook.
#[derive(Debug, Serialize)]
pub struct SheetSeen {
    pub name: String,
    pub is_hidden: bool,
    pub is_read: bool,
}

/// One column of a sheet that was read.
#[derive(Debug, Serialize)]
pub struct ColumnSeen {
    /// `None` in a file of plain text.
    pub sheet: Option<String>,
    pub letter: String,
    pub heading: String,
    /// What it was taken to say, such as `men`.
    pub subject: Option<String>,
    /// Its first few texts that differ.
    pub samples: Vec<String>,
    /// The number of the row that has its heading, from one, and its first texts below that.
    #[serde(skip)]
    pub heading_row: usize,
    #[serde(skip)]
    pub cells: Vec<String>,
}

/// A question for the author. Each kind is answered by one option of an import.
#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "need", rename_all = "snake_case")]
pub enum Need {
    /// Which sheet has the troops.
    Sheet { choices: Vec<String> },
    /// Which heading has `subject`.
    Column { subject: String, choices: Vec<String> },
    /// Which of `men` and the game's pieces a column counts.
    Counting { heading: String, choices: Vec<String> },
    /// What a blank stands for. There are no `rows` if the whole column is missing, and no `choices` for a number.
    Default { subject: String, rows: Vec<usize>, choices: Vec<String> },
    /// Which of the game's words is meant by the sheet's.
    Meaning { subject: String, word: String, choices: Vec<String>, guess: Option<String> },
}

impl Survey {
    /// The blanks of one column are one question.
    pub fn ask(&mut self, need: Need) {
        let earlier = self.needs.iter_mut().find_map(|earlier| match (earlier, &need) {
            (
                Need::Default { subject, rows, .. },
                Need::Default { subject: new, rows: more, .. },
            ) if subject == new => Some((rows, more)),
            _ => None,
        });
        if let Some((rows, more)) = earlier {
            rows.extend(more);
        } else if !self.needs.contains(&need) {
            self.needs.push(need);
        }
    }
}

//! Limits on a spreadsheet. They may grow in a later release, and never shrink.

/// Rows in a spreadsheet, down to the last that holds anything.
pub const SHEET_ROWS: usize = 10_000;

/// Columns in a spreadsheet, across to the last that holds anything.
pub const SHEET_COLUMNS: usize = 256;

/// Bytes in a workbook once it is unpacked, and in the cells of one of its sheets.
pub const WORKBOOK_BYTES: usize = 33_554_432;

/// Cells in all the sheets of an ods or xls file, with the blanks above and to the left of the last.
pub const WORKBOOK_CELLS: usize = 4_000_000;

/// Sheets in a workbook that are searched for the order of battle, when none is named.
pub const WORKBOOK_SHEETS: usize = 20;

/// Characters in a cell that is used.
pub const CELL_CHARACTERS: usize = 200;

/// Men or guns in one cell.
pub const ROW_STRENGTH: u64 = 1_000_000;

/// Rows of a sheet that the workbench shows. All of them are read.
pub const ROWS_SHOWN: usize = 300;

/// Unknown words that are asked about at once. With more, a column is plainly not what it was taken for.
pub const UNKNOWN_WORDS: usize = 100;

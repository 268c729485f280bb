//! A comparison's figures, as every format shows them.

use enfilade_tasks::compare::{Cell, Table};

use crate::layout::figure;
use crate::odds::percent;

/// The table's title, with its unit.
pub fn heading(table: &Table) -> String {
    if table.unit.is_empty() {
        table.title.clone()
    } else {
        format!("{}, in {}", table.title, table.unit)
    }
}

pub fn shown(table: &Table, cell: Cell) -> String {
    let number = |amount: f64| match table.is_chance {
        true if amount == 0.0 => "0%".to_owned(),
        true => percent(amount, amount >= 1.0),
        // Three figures are as many as anyone would compare.
        false => figure(amount, (2.0 - amount.abs().log10().floor()).clamp(1.0, 12.0) as usize),
    };
    match cell {
        Cell::Exact(amount) => number(amount),
        Cell::Sampled(amount, _) => format!("~{}", number(amount)),
        Cell::Declined => "declines".to_owned(),
        Cell::Undefined => "-".to_owned(),
    }
}

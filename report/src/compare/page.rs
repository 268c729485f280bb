//! A comparison as one page of HTML.

use maud::{Markup, html};

use super::tables::Table;
use super::{Comparison, chart, notes};
use crate::{page, plain};

pub fn write(all: &Comparison) -> String {
    page::whole(
        &all.expression,
        &[chart::STYLE, include_str!("page.css")],
        html! {
            header { p.kicker { "A comparison" } h1 { (plain(&all.expression)) } }
            main {
                @for table in &all.tables {
                    section {
                        @for chart in chart::charts(all, table) { figure { (chart.svg()) } }
                        div.wide { (figures(all, table)) }
                    }
                }
                section {
                    h2 { "Behind the figures" }
                    @for note in notes::general(all) { p { (note) } }
                    @for entrant in &all.entrants {
                        h3 { (plain(&entrant.title)) }
                        dl {
                            dt { "Rules" } dd { code { (plain(&entrant.name)) } }
                            @for note in notes::of(all, entrant) { @if note.is_first { dt { (note.label) } } dd { (plain(&note.text)) } }
                        }
                    }
                }
            }
        },
    )
}

fn figures(all: &Comparison, table: &Table) -> Markup {
    html! {
        table {
            caption.faint { (plain(&table.heading())) }
            tr {
                @for key in &table.keys { th { (plain(key)) } }
                @for entrant in &all.entrants { th.number { (plain(&entrant.title)) } }
            }
            @for row in &table.rows {
                tr {
                    @for key in &row.keys { td { (plain(key)) } }
                    @for &cell in &row.cells { td.number { (table.shown(cell)) } }
                }
            }
        }
    }
}

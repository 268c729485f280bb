//! A comparison as one page of HTML.

use enfilade_tasks::compare::{Comparison, Table};
use maud::{Markup, html};

use super::{chart, figures, notes};
use crate::{page, plain, plot};

pub fn html(all: &Comparison) -> String {
    page::whole(
        &all.expression,
        &[plot::STYLE, include_str!("page.css")],
        html! {
            header { p.kicker { "A comparison" } h1 { (plain(&all.expression)) } }
            main {
                @for table in &all.tables {
                    section {
                        @for chart in chart::charts(all, table) { figure { (chart.svg()) } }
                        div.wide { (figures(all, table)) }
                    }
                }
                (behind_the_figures(all))
            }
        },
    )
}

pub fn behind_the_figures(all: &Comparison) -> Markup {
    html! {
        section {
            h2 { "Behind the figures" }
            @for note in notes::general(all) { p { (note) } }
            @for ruleset in &all.rulesets {
                h3 { (plain(&ruleset.title)) }
                dl {
                    dt { "Rules" } dd { code { (plain(&ruleset.name)) } }
                    @for note in notes::of(all, ruleset) { @if note.is_first { dt { (note.label) } } dd { (plain(&note.text)) } }
                }
            }
        }
    }
}

pub fn figures(all: &Comparison, table: &Table) -> Markup {
    html! {
        table {
            caption.faint { (plain(&figures::heading(table))) }
            tr {
                @for key in &table.keys { th { (plain(key)) } }
                @for ruleset in &all.rulesets { th.number { (plain(&ruleset.title)) } }
            }
            @for row in &table.rows {
                tr {
                    @for key in &row.keys { td { (plain(key)) } }
                    @for &cell in &row.cells { td.number { (figures::shown(table, cell)) } }
                }
            }
        }
    }
}

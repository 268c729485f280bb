//! What sheets and rosters share: prose from the rules, Markdown, and the frame of a printed page.

pub mod limits;
pub(crate) mod markdown;
mod prose;

use maud::{Markup, html};
pub(crate) use prose::Prose;

use crate::plain;

const STYLE: &str = include_str!("paper.css");

pub(crate) fn page(title: &str, styles: &[&str], body: Markup) -> String {
    crate::page::in_styles(title, &[&[STYLE], styles].concat(), body)
}

/// The head of the first page.
pub(crate) fn masthead(kicker: &str, title: &str) -> Markup {
    html! { header { p.kicker { (plain(kicker)) } h1 { (plain(title)) } } }
}

//! What sheets and rosters share: prose from the rules, Markdown, and the frame of a printed page.

pub mod limits;
pub(crate) mod markdown;
mod prose;

use maud::{DOCTYPE, Markup, PreEscaped, html};
pub(crate) use prose::Prose;

use crate::plain;

const STYLE: &str = include_str!("paper.css");

/// A whole page, with no scripts and nothing to fetch.
pub(crate) fn page(title: &str, styles: &[&str], body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy"
                    content="default-src 'none'; style-src 'unsafe-inline'";
                title { (plain(title)) }
                style { (PreEscaped(STYLE)) @for style in styles { (PreEscaped(style)) } }
            }
            body { (body) }
        }
    };
    page.into_string() + "\n"
}

/// The head of the first page.
pub(crate) fn masthead(kicker: &str, title: &str) -> Markup {
    html! { header { p.kicker { (plain(kicker)) } h1 { (plain(title)) } } }
}

//! What every page of HTML shares. None has a script, or anything to fetch.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::plain;

pub fn whole(title: &str, styles: &[&str], body: Markup) -> String {
    in_styles(title, &[&[include_str!("page.css")], styles].concat(), body)
}

/// A page that does without the style for screens.
pub fn in_styles(title: &str, styles: &[&str], body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { (plain(title)) }
                style { @for style in styles { (PreEscaped(style)) } }
            }
            body { (body) }
        }
    };
    page.into_string() + "\n"
}

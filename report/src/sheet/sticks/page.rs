//! Sticks as a page of strips to cut out. Every length in the drawings is in millimetres.

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use super::{Band, Stick, StickSet};
use crate::layout::figure;
use crate::sheet::FootnoteMarks;
use crate::sheet::page::{SIGNS_STYLE, signs};
use crate::sheet::paraphrase::{NOTHING, capital};
use crate::{paper, plain};

const STYLE: &str = include_str!("sticks.css");

/// A strip and its tab fit between the margins of A4, which is narrower than Letter.
const STRIP: f64 = 177.8;
const TAB: f64 = 10.0;
const HEIGHT: f64 = 12.0;

/// What is left over from rounding is not worth a band or a strip.
const SLACK: f64 = 1e-6;

pub fn write(title: &str, meanings: &[(FootnoteMarks, String)], sets: &[StickSet]) -> String {
    let mut bands = sets.iter().flat_map(|set| &set.sticks).flat_map(|stick| &stick.bands);
    let has_a_dash = bands.any(|band| band.result == NOTHING);
    let body = html! {
        (paper::masthead("Measuring sticks", title))
        p {
            "Print at actual size, and not “fit to page”. Cut out the strips, and glue each "
            "over the tab of the one before. This bar should be 100mm long, and the next 4in:"
        }
        div.true-size {
            div.proof style="width:100mm" {}
            div.proof style="width:4in" {}
        }
        div.how-to-read {
            h2 { "Key" }
            dl {
                dt { b { "Large type" } }
                dd {
                    "What the chart gives in that band. Measure from the left end of strip 1."
                    @if has_a_dash { " A dash means that it gives nothing." }
                }
                dt { "up to, under" }
                dd {
                    "Where the band ends. A range that is just on the line is in a band marked "
                    "“up to”, and past one marked “under”."
                }
                dt { span.swatch.shaded {} span.swatch {} }
                dd { "The shading only tells one band from the next." }
                dt { "1/3" }
                dd { "Strip 1 of the 3 that make a stick." }
                @for (sign, meaning) in meanings { dt { (signs(*sign)) } dd { (plain(&capital(meaning))) "." } }
            }
        }
        @for set in sets {
            @for (place, one) in set.sticks.iter().enumerate() {
                (stick(one, (place == 0).then(|| reading(set)))) "\n"
            }
        }
    };
    paper::page(title, &[SIGNS_STYLE, STYLE], body)
}

/// What the bands of one table's sticks mean.
fn reading(set: &StickSet) -> Markup {
    html! {
        div.reading {
            @if let Some(result) = &set.result { p { "In each band: " b { (plain(result)) } } }
            (set.docs.html())
            @for term in &set.glossary { div { b { (plain(&term.label)) } " " (term.docs.html()) } }
        }
    }
}

fn stick(stick: &Stick, reading: Option<Markup>) -> Markup {
    let strips = (((stick.length() - SLACK) / STRIP).ceil() as usize).max(1);
    let cases = stick.cases.join("; ");
    // A strip is cut away from its heading, so it says which table it is from.
    let name =
        if cases.is_empty() { stick.table.clone() } else { format!("{cases} ({})", stick.table) };
    html! {
        section {
            h2 {
                (plain(&stick.table)) @if !cases.is_empty() { ": " (plain(&cases)) }
                (signs(stick.marks))
                @if let Some(beyond) = &stick.beyond {
                    " " small { "Beyond its end: " (plain(beyond)) }
                }
            }
            (reading.unwrap_or_default())
            div.true-size { @for number in 0..strips { (strip(stick, &name, number, strips)) } }
        }
    }
}

fn exact(millimetres: f64) -> String {
    figure(millimetres, 3)
}

fn strip(stick: &Stick, name: &str, number: usize, strips: usize) -> Markup {
    let from = number as f64 * STRIP;
    let to = stick.length().min(from + STRIP);
    let starts = std::iter::once(0.0).chain(stick.bands.iter().map(|band| band.end));
    let bands = starts.zip(&stick.bands).enumerate();
    let bands = bands.filter(|(_, (start, band))| band.end > from + SLACK && *start < to - SLACK);
    let width = exact(STRIP + TAB);
    let height = exact(HEIGHT);
    html! {
        svg width={ (width) "mm" } height={ (height) "mm" } viewBox={ "0 0 " (width) " " (height) }
            role="img" aria-label=(plain(name)) {
            @for (place, (start, one)) in bands {
                @let edges = [start.max(from) - from, one.end.min(to) - from];
                (band(one, place, edges, one.end <= to + SLACK))
            }
            @if number + 1 < strips {
                rect.tab x=(exact(STRIP)) width=(TAB) height=(height) {}
                text.glue x=(exact(STRIP + TAB / 2.0)) y="7" { "glue " (number + 2) }
            }
            // An inner drawing cuts off a name that is longer than the strip.
            svg width=(exact(to - from)) height=(height) {
                text.name x="1" y="2.4" { (number + 1) "/" (strips) " " (plain(name)) }
            }
        }
    }
}

/// The largest size of letters, up to `usual`, in which `text` fits across `room`.
fn fitted(text: &str, room: f64, usual: f64) -> String {
    exact(usual.min(room * 0.9 / (0.58 * text.width().max(1) as f64)))
}

fn band(band: &Band, place: usize, [left, right]: [f64; 2], ends_here: bool) -> Markup {
    let room = right - left;
    html! {
        rect.band.shaded[place.is_multiple_of(2)] x=(exact(left))
            width=(exact(room)) height=(HEIGHT) {}
        text.result x=(exact(left + room / 2.0)) y="7.8"
            font-size=(fitted(&band.result, room, 5.5)) { (plain(&band.result)) }
        @if ends_here {
            path.end d={ "M" (exact(right)) " 0v" (HEIGHT) } {}
            text.reach x=(exact(right - room.min(10.0) * 0.07)) y="11"
                font-size=(fitted(&band.reach, room, 2.4)) { (plain(&band.reach)) }
        }
    }
}

//! Sticks as a page of strips to cut out. Every length in the drawings is in millimetres.

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use super::{Band, Stick};
use crate::layout::figure;
use crate::sheet::page::signs;
use crate::{paper, plain};

const STYLE: &str = include_str!("sticks.css");

/// A strip and its tab fit between the margins of A4, which is narrower than Letter.
const STRIP: f64 = 177.8;
const TAB: f64 = 10.0;
const HEIGHT: f64 = 12.0;

/// What is left over from rounding is not worth a band or a strip.
const SLACK: f64 = 1e-6;

pub fn write(title: &str, sticks: &[Stick]) -> String {
    let body = html! {
        (paper::masthead("Measuring sticks", title))
        p {
            "Print at actual size, and not “fit to page”. Cut out the strips, and glue each "
            "over the tab of the one before. This bar should be 100mm long, and the next 4in:"
        }
        div.proof style="width:100mm" {}
        div.proof style="width:4in" {}
        @for one in sticks { (stick(one)) "\n" }
    };
    paper::page(title, &[STYLE], body)
}

fn stick(stick: &Stick) -> Markup {
    let strips = (((stick.length() - SLACK) / STRIP).ceil() as usize).max(1);
    let cases = stick.cases.join("; ");
    let name = if cases.is_empty() { &stick.table } else { &cases };
    html! {
        section {
            h2 {
                (plain(&stick.table)) @if !cases.is_empty() { ": " (plain(&cases)) }
                (signs(stick.marks))
                @if let Some(beyond) = &stick.beyond {
                    " " small { "Beyond its end: " (plain(beyond)) }
                }
            }
            @for number in 0..strips { (strip(stick, name, number, strips)) }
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

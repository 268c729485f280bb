//! Terrain as SVG. The style sheet gives each look its colours.

use std::collections::BTreeSet;

use enfilade_runtime::battle::{Feature, Scene};
use maud::{Markup, html};

use super::{MOST_NAMED, board, pair, path, short, swatch};
use crate::map::hexes;
use crate::map::labels::{LEVEL, LabelSpace};
use crate::map::looks::{Kind, Legend};
use crate::map::shapes::{Bounds, Frame, Spot, spot};
use crate::plain;

/// The style sheet has this many ways to set apart kinds that share a look.
const SHADES: usize = 4;

/// Each look that has a texture, with the side of its tile and what is drawn on it.
const PATTERNS: [(&str, u8, &str); 11] = [
    ("woods", 26, "M3 8a4 4 0 1 1 8 0zM7 8v3M15 21a4 4 0 1 1 8 0zM19 21v3"),
    ("orchard", 14, "M5 7a2 2 0 1 0 4 0a2 2 0 1 0-4 0"),
    ("brush", 18, "M2 4l2 3 2-3M4 7v-4M11 13l2 3 2-3M13 16v-4"),
    ("marsh", 24, "M2 8h10M7 8v-4M5 8l-1-3M9 8l1-3M14 20h8"),
    ("field", 7, "M0 3.5h7"),
    ("rough", 20, "M2 7l3-4 3 4M12 17l2-3 3 3M14 5h1M5 15h1"),
    ("water", 28, "M2 8q3-3 6 0t6 0M15 21q3-3 6 0t6 0"),
    ("town", 12, "M3 3h6v5h-6z"),
    ("works", 6, "M0 0l6 6M6 0l-6 6"),
    ("wall", 6, "M0 0l6 6M6 0l-6 6"),
    ("other", 9, "M0 9l9-9"),
];

/// The looks whose lines the style sheet draws as a conventional sign, with dashes or a width of its
/// own. On a strip, the sign runs along the middle.
const SIGNS: [&str; 5] = ["fence", "wall", "rail", "hedge", "works"];

pub fn patterns() -> Markup {
    html! {
        svg.patterns aria-hidden="true" {
            @for (class, side, drawing) in PATTERNS {
                pattern id={ "pattern-" (class) } width=(side) height=(side)
                    patternUnits="userSpaceOnUse" {
                    path class={ "motif " (class) } d=(drawing) {}
                }
            }
        }
    }
}

pub fn terrain(scene: &Scene, frame: &Frame) -> Markup {
    let features = hexes::features(scene);
    html! {
        rect.ground width=(short(frame.size.x)) height=(short(frame.size.y)) {}
        @for (feature, kind) in Legend::of(&features).features() {
            // A line of one point is a disc, which SVG draws only if the path is closed.
            @let is_closed = feature.is_area || feature.points.len() == 1;
            @let outline = path(feature.points.iter().map(|&at| frame.place(at)), is_closed);
            @let width = frame.across(feature.width as f64);
            g.strip[scene.hexes.is_some()] {
                title { (plain(&name(feature, kind))) }
                (shape(kind, feature, &outline, width, scene))
            }
        }
        @if let Some(map) = &scene.hexes { (board::grid(map, frame)) }
    }
}

fn name(feature: &Feature, kind: &Kind) -> String {
    match feature.title.as_str() {
        "" => kind.title(),
        title => format!("{title} ({})", kind.title()),
    }
}

/// A line is drawn twice, as its verge and its middle; an area as its colour and its texture.
fn shape(kind: &Kind, feature: &Feature, outline: &str, width: f64, scene: &Scene) -> Markup {
    const THINNEST: f64 = 3.0;
    let look = kind.look().class;
    let has_pattern = PATTERNS.iter().any(|(class, ..)| *class == look);
    // The rules measure a strip from its middle line, so it covers a half-disc beyond each end.
    let is_strip = feature.width > 0 && scene.hexes.is_none();
    let line = |width: f64, ends: Option<&str>| {
        let width = width.max(THINNEST);
        html! {
            path.verge d=(outline) stroke-width=(short(width + 1.6)) stroke-linecap=[ends] {}
            path.line d=(outline) stroke-width=(short(width)) stroke-linecap=[ends] {}
        }
    };
    html! {
        g class={ "terrain " (look) " shade-" (kind.shade % SHADES) } {
            @if feature.is_area {
                path.area d=(outline) {}
                @if has_pattern { path d=(outline) fill={ "url(#pattern-" (look) ")" } {} }
            } @else if is_strip {
                (line(width, Some("round")))
                @if SIGNS.contains(&look) { g.sign { (line(THINNEST, None)) } }
            } @else {
                g.sign { (line(width, None)) }
            }
        }
    }
}

/// The names of places, wherever units have left room for them. What lies on top has first choice.
pub fn titles(scene: &Scene, frame: &Frame, room: &mut LabelSpace) -> Markup {
    html! {
        @for (title, (at, slant)) in placed_titles(scene, frame, room) {
            @let degrees = short(slant.y.atan2(slant.x).to_degrees());
            text.place transform={ "translate(" (pair(at)) ") rotate(" (degrees) ")" } {
                (plain(title))
            }
        }
    }
}

/// Each of those names, with its middle and the way that it runs.
pub fn placed_titles<'a>(
    scene: &'a Scene,
    frame: &Frame,
    room: &mut LabelSpace,
) -> Vec<(&'a String, (Spot, Spot))> {
    let legend = Legend::of(&scene.features);
    let objectives: BTreeSet<&str> = scene.objectives().map(|(_, piece, _)| &*piece.name).collect();
    // An objective is labelled already, and may be named after its place.
    let needs_a_label = |title: &str| !title.is_empty() && !objectives.contains(title);
    let titled = legend.features().rev().filter(|(feature, _)| needs_a_label(&feature.title));
    let mut titles = Vec::new();
    let mut above = Vec::new();
    for (feature, _) in titled.take(MOST_NAMED) {
        let points: Vec<Spot> = feature.points.iter().map(|&at| frame.place(at)).collect();
        let places = match feature.is_area {
            true => places_in(&points, &above, frame.size.y),
            false => places_along(&points, frame.across(feature.width as f64)),
        };
        titles.extend(room.among(&feature.title, places).map(|place| (&feature.title, place)));
        above.extend(feature.is_area.then_some(points));
    }
    if let Some(map) = &scene.hexes {
        for place in map.places.iter().filter(|place| needs_a_label(&place.title)).take(MOST_NAMED)
        {
            let found = room.among(&place.title, board::places(map, place, frame));
            titles.extend(found.map(|found| (&place.title, found)));
        }
    }
    titles
}

/// From the edge of a feature to the middle of a name beside it.
const CLEARANCE: f64 = 9.0;

/// Where a name might go, best first: its middle, and the way that it would run.
pub type Places = Vec<(Spot, Spot)>;

/// Not on the areas `above` it, nor inside a small one.
fn places_in(corners: &[Spot], above: &[Vec<Spot>], height: f64) -> Places {
    const SMALL: f64 = 100.0;
    let Some(bounds) = Bounds::around(corners.iter().copied()) else { return Vec::new() };
    let middle = bounds.middle();
    let size = bounds.size();
    let inside = [0.0, -0.2, 0.2, -0.35, 0.35].map(|share| middle + spot(0.0, size.y * share));
    let inside = inside.into_iter().filter(|at| {
        size.x.max(size.y) > SMALL
            && at.is_inside(corners)
            && !above.iter().any(|it| at.is_inside(it))
    });
    let outside = [bounds.high.y + CLEARANCE, bounds.low.y - CLEARANCE].map(|y| spot(middle.x, y));
    let outside = outside.into_iter().filter(|at| (CLEARANCE..height - CLEARANCE).contains(&at.y));
    inside.chain(outside).map(|at| (at, LEVEL)).collect()
}

pub fn places_along(points: &[Spot], width: f64) -> Places {
    let mut legs: Vec<(Spot, Spot)> =
        points.windows(2).map(|leg| (leg[0], leg[1] - leg[0])).collect();
    legs.retain(|(_, along)| along.length() > 0.0);
    legs.sort_by(|a, b| b.1.length().total_cmp(&a.1.length()));
    let aside = width / 2.0 + CLEARANCE;
    let beside = |&(start, along): &(Spot, Spot)| {
        // Letters are never upside down.
        let slant = along * (along.x.signum() / along.length());
        [0.25, 0.75, 0.5]
            .map(|share| (start + along * share + spot(slant.y, -slant.x) * aside, slant))
    };
    legs.iter().take(4).flat_map(beside).collect()
}

/// A swatch and a name for each kind of terrain.
pub fn legend(scene: &Scene) -> Markup {
    let entry = |kind: &Kind| {
        let outline = if kind.sample.is_area { "M0 0H34V20H0Z" } else { "M0 10H34" };
        let width = if kind.sample.width > 0 { 7.0 } else { 0.0 };
        swatch(&kind.title(), shape(kind, kind.sample, outline, width, scene))
    };
    html! { @for kind in &Legend::of(&hexes::features(scene)).kinds { (entry(kind)) } }
}

//! Maps as SVG, for a page that also holds [`STYLE`] and, once, [`patterns`].

mod board;
pub mod canvas;
mod forces;
mod ground;

use enfilade_geometry::plane::Point;
use enfilade_play::history::Audience;
use enfilade_play::situation::Situation;
use enfilade_runtime::battle::{Outline, Scene};
use maud::{Markup, html};

use super::hexes;
use super::labels::LabelSpace;
use super::shapes::{Bounds, Frame, Spot, round_length, spot};
use crate::layout::figure;
use crate::plain;
pub use ground::patterns;

pub const STYLE: &str = include_str!("map.css");

/// A drawing fits inside this. The style sheet's lengths are in the same units.
const LARGEST: Spot = spot(900.0, 760.0);

/// A hex map has more to show, and is let run on down the page.
const LARGEST_BOARD: Spot = spot(900.0, 1300.0);

/// Below the table, for the scale.
const FOOT: f64 = 24.0;

/// On a map more crowded than this, only letters can be read.
const MOST_NAMED: usize = 150;

/// The SVG maps of one battle, which are all drawn to the same scale.
pub struct Atlas<'a> {
    situations: &'a [Situation],
    outline: &'a Outline,
    audience: Audience,
    frame: Frame,
    /// The scene whose terrain was drawn last, and how many have been.
    ground: Option<&'a Scene>,
    grounds: usize,
}

/// A disc that is laid over a map, to show how much of something there is at a place.
pub struct Blot {
    pub at: Point,
    /// In the lengths of the scene.
    pub radius: f64,
    /// Its class in the style sheet.
    pub hue: &'static str,
    pub meaning: String,
}

impl<'a> Atlas<'a> {
    /// For a page that already has so many `atlases`, whose terrain must not be taken for this one's.
    pub fn after(self, atlases: usize) -> Self {
        const GROUNDS_IN_AN_ATLAS: usize = 100_000;
        Self { grounds: atlases * GROUNDS_IN_AN_ATLAS, ..self }
    }

    /// `None` if nothing in any of the situations has a place.
    pub fn new(
        situations: &'a [Situation],
        outline: &'a Outline,
        audience: Audience,
    ) -> Option<Self> {
        let frame = frame_for(situations)?;
        Some(Self { situations, outline, audience, frame, ground: None, grounds: 0 })
    }

    /// A figure, which shows where units have come from since `earlier`. Terrain that has not
    /// changed is taken from the map before, so they must go on the same page.
    pub fn map(
        &mut self,
        situation: &'a Situation,
        earlier: Option<&Situation>,
        description: &str,
    ) -> Markup {
        self.blotted_map(situation, earlier, description, &[])
    }

    /// The same, with `blots` over the units.
    pub fn blotted_map(
        &mut self,
        situation: &'a Situation,
        earlier: Option<&Situation>,
        description: &str,
        blots: &[Blot],
    ) -> Markup {
        let scene = &situation.scene;
        let is_same =
            |last: &Scene| (&last.features, &last.hexes) == (&scene.features, &scene.hexes);
        let is_new = !self.ground.replace(scene).is_some_and(is_same);
        self.grounds += usize::from(is_new);
        let id = format!("ground-{}", self.grounds);
        let size = self.frame.size;
        let mut room = LabelSpace::new(size);
        let forces = forces::Forces { atlas: self, situation, earlier };
        let pieces = forces.pieces();
        let names = forces.names(&mut room);
        let width = short(size.x);
        let height = short(size.y);
        html! {
            figure {
                svg.map.board[scene.hexes.is_some()]
                    viewBox={ "0 0 " (width) " " (short(size.y + FOOT)) }
                    role="img" aria-label=(description) {
                    // An inner drawing cuts off whatever hangs over the table's edge.
                    svg width=(width) height=(height) {
                        @if is_new {
                            g id=(id) { (ground::terrain(scene, &self.frame)) }
                        } @else {
                            use href={ "#" (id) } {}
                        }
                        (ground::titles(scene, &self.frame, &mut room))
                        (pieces)
                        (names)
                        @for blot in blots {
                            @let at = self.frame.place(blot.at);
                            circle class={ "blot " (blot.hue) } cx=(short(at.x)) cy=(short(at.y)) r=(short(self.frame.across(blot.radius))) {
                                title { (plain(&blot.meaning)) }
                            }
                        }
                        rect.edge width=(width) height=(height) {}
                    }
                    (self.scale(scene))
                }
                @if is_new {
                    ul.legend { (ground::legend(scene)) (forces::legend(self.situations)) }
                }
            }
        }
    }

    fn scale(&self, scene: &Scene) -> Markup {
        let ((unit, size), page) = (&self.outline.length_unit, self.frame.size);
        let (unit, size) =
            if scene.hexes.is_some() { (" hexes", hexes::SPAN) } else { (&**unit, *size) };
        let length = round_length(self.frame.bounds.size().x / size / 5.0);
        let length = if scene.hexes.is_some() { length.max(2.0) } else { length };
        let width = self.frame.across(length * size);
        let line = page.y + 16.0;
        html! {
            path.scale d={ "M1 " (short(line - 5.0)) "v5h" (short(width)) "v-5" } {}
            text.note x=(short(width + 8.0)) y=(short(line + 1.0)) { (figure(length, 4)) (unit) }
            text.note x=(short(page.x)) y=(short(line + 1.0)) text-anchor="end" { "North ↑" }
        }
    }
}

/// The frame that holds every one of the `situations`, if anything in them has a place.
fn frame_for(situations: &[Situation]) -> Option<Frame> {
    let bounds = Bounds::of(situations.iter().map(|situation| &situation.scene))?;
    let is_board = situations.iter().any(|situation| situation.scene.hexes.is_some());
    let size = bounds.size();
    let largest = if is_board { LARGEST_BOARD } else { LARGEST };
    Some(Frame { bounds, size: size * (largest.x / size.x).min(largest.y / size.y) })
}

/// An entry in a legend.
fn swatch(meaning: &str, sign: Markup) -> Markup {
    html! {
        li {
            svg.swatch viewBox="0 0 34 20" aria-hidden="true" {
                rect.ground width="34" height="20" {}
                (sign)
            }
            (plain(meaning))
        }
    }
}

/// A tenth of a unit is finer than the eye can see.
pub(crate) fn short(number: f64) -> String {
    ((number * 10.0).round() / 10.0 + 0.0).to_string()
}

fn pair(at: Spot) -> String {
    format!("{} {}", short(at.x), short(at.y))
}

fn path(spots: impl IntoIterator<Item = Spot>, is_closed: bool) -> String {
    let spots: Vec<String> = spots.into_iter().map(pair).collect();
    format!("M{}{}", spots.join("L"), if is_closed { "Z" } else { "" })
}

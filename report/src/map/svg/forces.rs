//! Units as SVG: where they stand, where they came from, and where they fell.

use enfilade_geometry::plane::Footprint;
use enfilade_play::situation::Situation;
use enfilade_play::situation::scenery::{is_haze, words};
use enfilade_runtime::battle::{Piece, Presence};
use maud::{Markup, html};

use super::{Atlas, MOST_NAMED, pair, path, short, swatch};
use crate::map::key;
use crate::map::labels::LabelSpace;
use crate::map::looks::hue;
use crate::map::shapes::{Bounds, Spot, ahead, centre, degrees, spot};
use crate::plain;

/// However small a unit is, it is drawn large enough to be seen.
const SMALLEST: f64 = 7.0;

/// The radius of a unit that has no footprint.
const DOT: f64 = 7.5;

/// The units on one map, and where they stood on the map before it.
pub struct Forces<'a> {
    pub atlas: &'a Atlas<'a>,
    pub situation: &'a Situation,
    pub earlier: Option<&'a Situation>,
}

/// A footprint as it is drawn.
struct Block {
    middle: Spot,
    size: Spot,
    ahead: Spot,
    degrees: f64,
    is_dot: bool,
}

impl Block {
    fn corners(&self) -> [Spot; 4] {
        let ahead = self.ahead * self.size.y;
        let right = spot(-self.ahead.y, self.ahead.x) * self.size.x;
        [(-0.5, 0.5), (0.5, 0.5), (0.5, -0.5), (-0.5, -0.5)]
            .map(|(across, forward)| self.middle + right * across + ahead * forward)
    }

    /// Small squares that cover it, since one box round a slanting line would take too much room.
    fn tiles(&self) -> impl Iterator<Item = Bounds> {
        let [front_left, front_right, _, back_left] = self.corners();
        let [across, down] = [self.size.x, self.size.y].map(|side| (side / 10.0).ceil().min(12.0));
        let side = (self.size.x / across).max(self.size.y / down);
        (0..(across * down) as usize).map(move |tile| {
            let column = tile as f64 % across + 0.5;
            let row = (tile as f64 / across).floor() + 0.5;
            let step = (front_right - front_left) * (column / across)
                + (back_left - front_left) * (row / down);
            Bounds::centred(front_left + step, spot(side, side))
        })
    }

    fn outline(&self) -> Markup {
        html! {
            @if self.is_dot {
                circle.body cx=(short(self.middle.x)) cy=(short(self.middle.y)) r=(DOT) {}
            } @else {
                path.body d=(path(self.corners(), true)) {}
            }
        }
    }

    /// A heavy line along the front, with a point in its middle.
    fn front(&self) -> Markup {
        let [left, right, ..] = self.corners();
        let middle = (left + right) * 0.5;
        let aside = spot(-self.ahead.y, self.ahead.x) * 3.5;
        let point = [middle - aside, middle + self.ahead * 5.0, middle + aside];
        html! {
            path.front d=(path([left, right], false)) {}
            path.point d=(path(point, true)) {}
        }
    }
}

impl Forces<'_> {
    fn block(&self, footprint: Footprint) -> Block {
        let frame = self.atlas.frame;
        let ahead = ahead(footprint);
        let is_dot = footprint.width == 0 && footprint.depth == 0;
        let smallest = if is_dot { 2.0 * DOT } else { SMALLEST };
        let [width, depth] =
            [footprint.width, footprint.depth].map(|side| frame.across(side as f64).max(smallest));
        Block {
            middle: frame.place(centre(footprint)),
            size: spot(width, depth),
            ahead: spot(ahead.x, -ahead.y),
            degrees: degrees(footprint),
            is_dot,
        }
    }

    fn hue(&self, piece: &Piece) -> &'static str {
        hue(self.atlas.outline, self.atlas.audience.colours(piece)).0
    }

    fn title(&self, place: usize) -> Markup {
        let summary = key::summary(self.situation, self.atlas.outline, place, self.atlas.audience);
        html! { title { (plain(&summary.unwrap_or_default())) } }
    }

    /// Each unit on the table with its place in the scene, in the order to draw them.
    fn units(&self) -> Vec<(usize, &Piece, Block)> {
        let units = self.situation.standing().filter(|(_, piece, _)| !is_haze(piece));
        let mut units: Vec<_> =
            units.map(|(place, piece, at)| (place, piece, self.block(at))).collect();
        units.sort_by_key(|(_, piece, block)| (block.is_dot, !piece.is_solid));
        // An officer who stands on his regiment would hide its letter, so he is drawn behind it.
        for at in 0..units.len().min(MOST_NAMED) {
            let (below, [(_, piece, dot), ..]) = units.split_at_mut(at) else { break };
            for (.., other) in below.iter().filter(|_| dot.is_dot && piece.hex.is_none()) {
                if (other.middle - dot.middle).length() < 1.7 * DOT {
                    let away = if other.is_dot { spot(1.0, 0.0) } else { other.ahead * -1.0 };
                    dot.middle = other.middle + away * (1.8 * DOT);
                }
            }
        }
        units
    }

    pub fn pieces(&self) -> Markup {
        html! {
            @for (place, piece, footprint) in self.situation.standing() {
                @if is_haze(piece) { (self.haze(place, footprint)) }
            }
            @for (place, before, _) in self.earlier.into_iter().flat_map(Situation::standing) {
                (self.trace(place, before).unwrap_or_default())
            }
            @for (place, piece, block) in self.units() { (self.unit(place, piece, &block)) }
        }
    }

    fn haze(&self, place: usize, footprint: Footprint) -> Markup {
        let Block { middle, size, degrees, .. } = self.block(footprint);
        html! {
            rect.smoke x=(short(-size.x / 2.0)) y=(short(-size.y / 2.0))
                width=(short(size.x)) height=(short(size.y)) rx=(short(size.x.min(size.y) / 2.0))
                transform={ "translate(" (pair(middle)) ") rotate(" (short(degrees)) ")" } {
                (self.title(place))
            }
        }
    }

    /// A line from where a unit stood before, or a cross if it has since been removed.
    fn trace(&self, place: usize, earlier: &Piece) -> Option<Markup> {
        const SHORTEST: f64 = 6.0;
        let piece = self.situation.scene.pieces.get(place).filter(|piece| !is_haze(piece))?;
        // A counter that is only shuffled in its stack has not moved.
        let hex = |piece: &Piece| piece.hex.map(|(hex, _)| hex);
        let has_stayed = hex(piece).is_some() && hex(piece) == hex(earlier);
        let before = self.block(earlier.footprint?);
        let now = self.block(piece.footprint?);
        let [a, b, c, d] = now.corners();
        Some(html! {
            @if (now.middle - before.middle).length() > SHORTEST && !now.is_dot && !has_stayed {
                g class={ "trail " (self.hue(piece)) } {
                    (before.outline())
                    path.way d=(path([before.middle, now.middle], false)) {}
                }
            }
            @if piece.presence == Presence::Removed {
                g class={ "fallen " (self.hue(piece)) } {
                    (self.title(place))
                    (now.outline())
                    path.cross d={ (path([a, c], false)) (path([b, d], false)) } {}
                }
            }
        })
    }

    fn unit(&self, place: usize, piece: &Piece, block: &Block) -> Markup {
        html! {
            g class={ "unit " (manner(piece, block)) " " (self.hue(piece)) } data-unit=(place) {
                (self.title(place))
                @if block.is_dot && piece.objective.is_some() {
                    path.body d=(diamond(block.middle, 1.45 * DOT)) {}
                } @else {
                    (block.outline())
                }
                @if !block.is_dot && piece.side.is_some() { (block.front()) }
                text.mark x=(short(block.middle.x)) y=(short(block.middle.y)) {
                    (self.situation.marks.of(place).unwrap_or_default())
                }
            }
        }
    }

    /// The name of each unit that has room for one. The larger units have first choice.
    pub fn names(&self, room: &mut LabelSpace) -> Markup {
        // Counters stand so close that a name could be taken for a neighbour's.
        const MOST_COUNTERS_NAMED: usize = 30;
        let units = Some(self.units()).filter(|all| all.len() <= MOST_NAMED).unwrap_or_default();
        let is_named = self.situation.scene.hexes.is_none() || units.len() <= MOST_COUNTERS_NAMED;
        units.iter().flat_map(|(.., block)| block.tiles()).for_each(|tile| room.take(tile));
        html! {
            @for (_, piece, block) in units.iter().filter(|_| is_named) {
                @if let Some(at) = room.beside(&piece.name, &block.corners(), block.ahead * -1.0) {
                    text class={ "name " (manner(piece, block)) " " (self.hue(piece)) }
                        x=(short(at.x)) y=(short(at.y)) { (plain(&piece.name)) }
                }
            }
        }
    }
}

/// The outline of an objective, with corners so far from its middle.
fn diamond(middle: Spot, reach: f64) -> String {
    let corners = [spot(0.0, -1.0), spot(1.0, 0.0), spot(0.0, 1.0), spot(-1.0, 0.0)];
    path(corners.map(|corner| middle + corner * reach), true)
}

/// Its class in the style sheet: skirmishers and officers are drawn lightly.
fn manner(piece: &Piece, block: &Block) -> &'static str {
    if piece.is_solid && !block.is_dot { "solid" } else { "loose" }
}

/// What the signs on the maps of `situations` mean.
pub fn legend(situations: &[Situation]) -> Markup {
    const BLOCK: &str = "M4 5H30V15H4Z";
    let haze = situations.iter().flat_map(Situation::standing).find(|(_, piece, _)| is_haze(piece));
    let cloud = html! { rect.smoke x="4" y="5" width="26" height="10" rx="5" {} };
    let cross = html! { path.fallen.neutral d={ (BLOCK) "L30 15M30 5L4 15" } {} };
    html! {
        @if let Some((_, piece, _)) = haze { (swatch(&words(&piece.kind).join(" "), cloud)) }
        @if situations.iter().any(|situation| situation.scene.objectives().next().is_some()) {
            @let sign = html! { g.unit.loose.neutral { path.body d=(diamond(spot(17.0, 10.0), 8.0)) {} } };
            (swatch("objective, in its holder's colour", sign))
        }
        @if situations.len() > 1 {
            (swatch("began the turn here", html! { g.trail.neutral { path.body d=(BLOCK) {} } }))
            (swatch("removed", cross))
        }
    }
}

//! A map for a page that draws its own counters, so that they can be read at any zoom, and pointed at.
//!
//! Every length is in those of the drawing, whose `y` runs down.

use enfilade_geometry::hex::{Grid, Hex};
use enfilade_geometry::plane::{Footprint, Point};
use enfilade_play::history::Audience;
use enfilade_play::situation::Situation;
use enfilade_play::situation::counters::RADIUS;
use enfilade_play::situation::scenery::is_haze;
use enfilade_play::situation::troops::{Arm, Trouble};
use enfilade_runtime::battle::{Outline, Particular, Piece, Scene};
use serde::Serialize;

use super::{frame_for, ground};
use crate::layout::{amount, counted};
use crate::map::labels::LabelSpace;
use crate::map::shapes::{Frame, Spot, centre, degrees, spot};
use crate::map::{condition, hexes, hue};

/// The scale that a map is drawn to.
#[derive(Clone, Copy)]
pub struct Canvas {
    frame: Frame,
    grid: Option<Grid>,
}

/// A map at one moment.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Picture {
    size: [f64; 2],
    /// The terrain, in SVG that needs the maps' style and patterns.
    ground: String,
    /// The items of a list, with a swatch and a name for each kind of terrain.
    legend: String,
    /// Each name of a place, its middle, and its slant in degrees.
    names: Vec<(String, [f64; 2], f64)>,
    pub counters: Vec<Counter>,
    /// On a hex map, from the middle of a hex to a corner; and the number and the middle of each.
    hexes: Option<(f64, Vec<Cell>)>,
    /// The unit of the scale, and how long one is drawn.
    pub unit: (String, f64),
}

type Cell = (String, [f64; 2]);

/// The ground that a unit covers. That of an officer or an objective has no size.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Block {
    pub middle: [f64; 2],
    size: [f64; 2],
    /// Clockwise from north.
    degrees: f64,
}

/// One unit on a map.
#[derive(Clone, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Counter {
    /// Its place in the scene.
    pub unit: usize,
    name: String,
    side: Option<usize>,
    /// The class of its colour.
    hue: &'static str,
    block: Block,
    hex: Option<String>,
    #[cfg_attr(
        feature = "typescript",
        ts(type = "\"artillery\" | \"cavalry\" | \"infantry\" | null")
    )]
    arm: Option<&'static str>,
    /// In words, and as a share of the most that it has had.
    strength: Option<(String, f64)>,
    status: String,
    /// When it comes on, if it is only shown where it will.
    pub awaited: Option<String>,
    /// The game's own word for its disorder or rout, and whether that is a rout.
    trouble: Option<(String, bool)>,
    /// If it is an objective, what it is worth in words, and how near a unit must be.
    objective: Option<(String, f64)>,
    is_solid: bool,
    is_haze: bool,
}

/// A hundredth of a unit is as fine as the closest look can show.
fn pair(at: Spot) -> [f64; 2] {
    [at.x, at.y].map(|length| (length * 100.0).round() / 100.0)
}

impl Canvas {
    /// `None` if nothing in any of the situations has a place.
    pub fn of(situations: &[Situation]) -> Option<Self> {
        let grid = situations.iter().find_map(|it| Some(it.scene.hexes.as_ref()?.grid));
        Some(Self { frame: frame_for(situations)?, grid })
    }

    pub fn place(&self, at: Point) -> [f64; 2] {
        pair(self.frame.place(at))
    }

    pub fn place_of_hex(&self, hex: Hex) -> Option<[f64; 2]> {
        Some(pair(self.frame.place(hexes::middle(self.grid?, hex))))
    }

    /// The point of the table that is drawn `at` a place.
    pub fn point(&self, [x, y]: [f64; 2]) -> Point {
        let at = self.frame.ground(spot(x, y));
        Point { x: at.x.round() as i64, y: at.y.round() as i64 }
    }

    /// How long a length on the table is drawn.
    pub fn across(&self, length: f64) -> f64 {
        self.frame.across(length)
    }

    pub fn block(&self, footprint: Footprint) -> Block {
        let size = spot(footprint.width as f64, footprint.depth as f64) * self.across(1.0);
        Block {
            middle: pair(self.frame.place(centre(footprint))),
            size: pair(size),
            degrees: degrees(footprint),
        }
    }

    /// `fields` has those of the units that the scenario lists, which tell their arms.
    pub fn picture(
        &self,
        situation: &Situation,
        outline: &Outline,
        audience: Audience,
        fields: &[Vec<Particular>],
    ) -> Picture {
        let (scene, frame) = (&situation.scene, &self.frame);
        let names = ground::placed_titles(scene, frame, &mut LabelSpace::new(frame.size));
        let names = names.into_iter().map(|(title, (at, slant))| {
            (title.clone(), pair(at), slant.y.atan2(slant.x).to_degrees())
        });
        let counter = |(unit, piece, footprint): (usize, &Piece, Footprint)| {
            let status = audience.status(piece);
            Counter {
                unit,
                name: piece.name.clone(),
                side: piece.side,
                hue: hue(outline, audience.colours(piece)).0,
                block: self.block(footprint),
                hex: piece.hex.map(|(hex, _)| hex.to_string()),
                arm: arm(piece, status, fields.get(unit).map_or(&[], Vec::as_slice)),
                strength: piece.strength.map(|left| {
                    (
                        amount(left, &outline.strength_unit),
                        left / piece.full_strength.max(left).max(1e-9),
                    )
                }),
                status: condition(piece, audience),
                awaited: None,
                trouble: Trouble::of(status).map(|(level, word)| (word, level == Trouble::Rout)),
                objective: self.worth(scene, piece),
                is_solid: piece.is_solid,
                is_haze: is_haze(piece),
            }
        };
        let cell = |hex: Hex| Some((hex.to_string(), self.place_of_hex(hex)?));
        let (unit, size) = match self.grid {
            Some(_) => ("hexes".to_owned(), hexes::SPAN),
            None => outline.length_unit.clone(),
        };
        Picture {
            size: pair(frame.size),
            ground: ground::terrain(scene, frame).into_string(),
            legend: ground::legend(scene).into_string(),
            names: names.collect(),
            counters: situation.standing().map(counter).collect(),
            hexes: self
                .grid
                .map(|grid| (self.across(RADIUS), grid.hexes().filter_map(cell).collect())),
            unit: (unit, self.across(size)),
        }
    }

    fn worth(&self, scene: &Scene, piece: &Piece) -> Option<(String, f64)> {
        let objective = piece.objective.as_ref()?;
        let reach = match scene.hexes {
            Some(_) => objective.hex_radius as f64 * hexes::SPAN,
            None => objective.radius as f64,
        };
        let points = usize::try_from(objective.points)
            .map_or(objective.points.to_string(), |it| counted(it, "point"));
        Some((points, self.across(reach)))
    }
}

fn arm(piece: &Piece, status: &str, fields: &[Particular]) -> Option<&'static str> {
    let values = fields.iter().map(|field| field.value.as_str());
    let description = Vec::from_iter(values.chain([&*piece.kind, status])).join(" ");
    // A battery that has yet to arrive is not solid, and may have no strength.
    let is_troops =
        piece.strength.is_some() || piece.is_solid || Arm::of(&piece.kind) == Some(Arm::Artillery);
    Some(match Arm::of(&description).filter(|_| is_troops)? {
        Arm::Artillery => "artillery",
        Arm::Cavalry => "cavalry",
        Arm::Infantry => "infantry",
    })
}

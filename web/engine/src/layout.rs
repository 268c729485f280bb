//! A scenario on its map, for the map editor and for setting up a battle.

use enfilade_editor::Workspace;
use enfilade_geometry::plane::Point;
use enfilade_play::history::Audience;
use enfilade_play::setup::Title;
use enfilade_play::situation::Situation;
use enfilade_report::guesses;
use enfilade_report::map::hue;
use enfilade_report::map::svg::canvas::{Canvas, Picture};
use enfilade_runtime::battle::{Outline, Piece};
use enfilade_tasks::layout::{Layout, MapEdit, Mistake, TerrainKind};
use enfilade_tasks::revision::{Revised, is_own};
use enfilade_tasks::work::Diagnostics;
use serde::{Deserialize, Serialize};

use crate::errors::{in_sentences, refusal};
use crate::files::{FileRequest, UserFiles, name_of};

/// A scenario as it is laid out. Points are those of its picture.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Plan {
    title: String,
    rules: Vec<String>,
    description: Option<String>,
    sides: Vec<SideFacts>,
    /// `None` until it has a map.
    picture: Option<Picture>,
    /// In the picture's unit.
    extent: [f64; 2],
    turns: usize,
    has_hours: bool,
    terrain: Vec<TerrainKind>,
    features: Vec<PlannedFeature>,
    units: Vec<PlannedUnit>,
    mistakes: Vec<PlannedMistake>,
    guesses: Option<String>,
    /// The bundled files that must be copied before it can be changed.
    locked: Vec<String>,
}

/// One side of a scenario.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SideFacts {
    name: String,
    title: String,
    hue: &'static str,
    briefing: Vec<String>,
}

/// One area or line of terrain on a table.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PlannedFeature {
    terrain: String,
    title: String,
    points: Vec<[f64; 2]>,
    is_area: bool,
    /// In the picture's unit.
    width: f64,
}

/// One line of an order of battle, which may have no place yet.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PlannedUnit {
    name: String,
    side: Option<usize>,
    parent: Option<usize>,
    at: Option<[f64; 2]>,
    /// Whether it has a strength, as a heading or an officer has not.
    is_troops: bool,
    is_hidden: bool,
    /// If it is an objective: its points, how near a unit must be in the picture's unit, and its holder.
    objective: Option<(i64, f64, Option<usize>)>,
}

/// What is wrong with a scenario, and the unit or the feature that it is about.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PlannedMistake {
    text: String,
    is_error: bool,
    unit: Option<usize>,
    feature: Option<usize>,
}

/// A point of a plan's picture, as the page gives it.
#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Spot([f64; 2]);

/// A request to change the scenario in a file of the user's.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MapRequest {
    file: String,
    edit: MapEdit<Spot>,
}

pub fn sides(outline: &Outline) -> Vec<SideFacts> {
    let each = outline.sides.iter().enumerate().map(|(at, side)| SideFacts {
        name: side.name.clone(),
        title: side.title.clone(),
        hue: hue(outline, Some(at)).0,
        briefing: side.briefing.clone(),
    });
    each.collect()
}

fn canvas(situation: &Situation) -> Option<Canvas> {
    situation.scene.table.and(Canvas::of(std::slice::from_ref(situation)))
}

pub fn plan(user_files: &UserFiles, request: FileRequest) -> Result<Plan, Diagnostics> {
    Ok(Plan::of(user_files, &request.file, &Layout::of(user_files, name_of(&request.file))?))
}

pub fn edit(user_files: &UserFiles, request: MapRequest) -> Result<(Revised, Plan), Diagnostics> {
    let layout = Layout::of(user_files, &request.file)?;
    let canvas = canvas(&layout.situation);
    let point = |&Spot(at): &Spot| canvas.map_or(Point::default(), |it| it.point(at));
    let (revised, after) =
        layout.edited(user_files, &request.file, &request.edit, &point).map_err(refusal)?;
    Ok((revised, Plan::of(user_files, &request.file, &after)))
}

impl Plan {
    fn of(user_files: &UserFiles, file: &str, layout: &Layout) -> Self {
        let Layout { rules, outline, situation, ruler, .. } = layout;
        let (scene, canvas) = (&situation.scene, canvas(situation));
        let place = |at: Point| canvas.map(|canvas| canvas.place(at));
        let features = scene.features.iter().map(|it| PlannedFeature {
            terrain: it.terrain.clone(),
            title: it.title.clone(),
            points: it.points.iter().filter_map(|&at| place(at)).collect(),
            is_area: it.is_area,
            width: it.width as f64 / ruler.size,
        });
        let unit = |(unit, piece): (usize, &Piece)| PlannedUnit {
            name: piece.name.clone(),
            side: piece.side,
            parent: piece.parent,
            at: layout.point_of(unit).and_then(place),
            is_troops: piece.strength.is_some(),
            is_hidden: piece.is_hidden,
            objective: piece.objective.as_ref().map(|it| {
                let reach = if scene.hexes.is_some() {
                    it.hex_radius as f64
                } else {
                    it.radius as f64 / ruler.size
                };
                (it.points, reach, it.holder)
            }),
        };
        let mistakes =
            layout.mistakes.iter().map(|Mistake { diagnostic, unit, feature }| PlannedMistake {
                text: in_sentences(diagnostic),
                is_error: diagnostic.is_error(),
                unit: *unit,
                feature: *feature,
            });
        let extent = match (&scene.hexes, scene.table.unwrap_or_default()) {
            (Some(map), _) => {
                let (first, last) = (map.grid.first, map.grid.last);
                [last.column - first.column, last.row - first.row].map(|steps| steps as f64 + 1.0)
            }
            (_, corner) => [corner.x, corner.y].map(|length| length as f64 / ruler.size),
        };
        let mut locked = Workspace::over(user_files).files_leading_to(file, &layout.files());
        locked.retain(|file| !is_own(file));
        let Title { name: title, rules: titles, description } = Title::of(rules);
        Self {
            title,
            rules: titles,
            description,
            sides: sides(outline),
            picture: canvas.map(|canvas| picture(layout, canvas)),
            extent,
            turns: outline.turns.len(),
            has_hours: layout.has_hours(),
            terrain: layout.terrain(),
            features: features.collect(),
            units: scene.pieces.iter().enumerate().map(unit).collect(),
            mistakes: mistakes.collect(),
            guesses: guesses::note(
                rules.assumptions.values().filter(|it| guesses::is_of_the_scenario(it)),
            ),
            locked,
        }
    }
}

/// Its scale is in the unit that the map is written in.
fn picture(
    Layout { situation, outline, fields, ruler, awaited, .. }: &Layout,
    canvas: Canvas,
) -> Picture {
    let mut picture = canvas.picture(situation, outline, Audience::Umpire, fields);
    if situation.scene.hexes.is_none() {
        picture.unit = (ruler.unit.clone(), canvas.across(ruler.size));
    }
    for counter in &mut picture.counters {
        if let Some((_, turn)) = awaited.iter().find(|(unit, _)| *unit == counter.unit) {
            counter.awaited =
                Some(turn.map_or("in reserve".to_owned(), |turn| format!("turn {turn}")));
        }
    }
    picture
}

//! A scenario as it is laid out, mistakes and all, and the changes to its text that a map editor makes.
//!
//! `forces` moves units, `table` and `hexes` change terrain, and `frame` changes what the scenario as a whole says.

mod forces;
mod frame;
mod hexes;
mod ruler;
mod table;

use enfilade_compiler::scenario_spans::ScenarioSpans;
use enfilade_compiler::{Checked, Inputs, Item, Job, Rules, Sources, check, load};
use enfilade_geometry::hex::{Grid, Hex};
use enfilade_geometry::plane::{Footprint, Point};
use enfilade_grammar::tree::{
    Body, Feature, Force, MAP, Member, MemberBody, TerrainShape, all_members,
};
use enfilade_grammar::{Diagnostic, FileId, Span};
use enfilade_play::situation::Situation;
use enfilade_runtime::battle::{Outline, Particular, Presence, deploy, inspect};
use serde::{Deserialize, Serialize};

use crate::revision::{AsRevised, Revised, Revision, refusal};
use crate::work::Diagnostics;
pub use ruler::Ruler;

/// A scenario with all of its units where they begin or come on.
pub struct Layout {
    pub rules: Rules,
    pub outline: Outline,
    pub situation: Situation,
    /// For each unit, its fields.
    pub fields: Vec<Vec<Particular>>,
    /// The units that are shown where they will come on, with the turn of each that has one.
    pub awaited: Vec<(usize, Option<usize>)>,
    pub mistakes: Vec<Mistake>,
    pub ruler: Ruler,
    spans: ScenarioSpans,
}

/// What `check` says of a scenario that can still be laid out, and the unit or the line of the map that it is about.
pub struct Mistake {
    pub diagnostic: Diagnostic,
    pub unit: Option<usize>,
    pub feature: Option<usize>,
}

/// One change to a scenario. Units and features go by their places in the scene, and `P` is a point.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum MapEdit<P> {
    /// Puts a unit down for the first time. A command draws up its troops there.
    Put {
        unit: usize,
        at: P,
    },
    /// Carries a unit, and if `is_whole` all under it, `from` one point `to` another, and turns it clockwise about that.
    Move {
        unit: usize,
        is_whole: bool,
        from: P,
        to: P,
        degrees: f64,
    },
    /// Takes a unit and all under it off the map. What belongs to no side is deleted.
    Lift {
        unit: usize,
    },
    AddObjective {
        at: P,
    },
    RetitleUnit {
        unit: usize,
        title: String,
    },
    /// Gives a field a value, as the language writes it.
    SetField {
        unit: usize,
        field: String,
        value: String,
    },
    /// Says how near a unit must be to an objective, in the map's unit.
    SetRadius {
        unit: usize,
        radius: f64,
    },
    /// Lays terrain on a table. It is a line unless it `is_area`, and its `width` is in the map's unit.
    Draw {
        terrain: String,
        is_area: bool,
        points: Vec<P>,
        width: f64,
    },
    MoveFeature {
        feature: usize,
        from: P,
        to: P,
    },
    MoveCorner {
        feature: usize,
        corner: usize,
        to: P,
    },
    AddCorner {
        feature: usize,
        after: usize,
        at: P,
    },
    RemoveCorner {
        feature: usize,
        corner: usize,
    },
    Restyle {
        feature: usize,
        terrain: String,
        title: String,
        width: f64,
    },
    RemoveFeature {
        feature: usize,
    },
    /// Lays terrain in the hexes at some points. With no terrain, it clears them.
    Paint {
        terrain: Option<String>,
        title: String,
        hexes: Vec<P>,
    },
    /// Lays terrain on the side that each pair of hexes share. With no terrain, it clears those sides.
    PaintSides {
        terrain: Option<String>,
        title: String,
        sides: Vec<[P; 2]>,
    },
    /// Lays a road from each hex to the next.
    PaintRoad {
        terrain: String,
        title: String,
        hexes: Vec<P>,
    },
    /// Sets the size of the map, in hexes or else in the map's unit.
    Resize {
        is_of_hexes: bool,
        width: f64,
        depth: f64,
    },
    SetTurns {
        turns: u32,
    },
    Retitle {
        title: String,
    },
}

/// A kind of terrain that the rules have.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TerrainKind {
    pub name: String,
    /// The shapes that it takes, in the words of a `@shape` note, with the usual one first.
    pub shapes: Vec<&'static str>,
    /// What the rules say of it where they list their terrain. It may be empty.
    pub docs: String,
}

impl Layout {
    pub fn of(sources: &dyn Sources, name: &str) -> Result<Self, Diagnostics> {
        let rules = load(sources, Some(name));
        let job = Job { inputs: &Inputs::default(), query: None, everything: true };
        let Checked { files, mut diagnostics, program } = check(&rules, job);
        let Some(program) = program else {
            diagnostics.retain(Diagnostic::is_error);
            return Err(Diagnostics { files, diagnostics });
        };
        let deployed = deploy(&program).unwrap_or_else(|| {
            Err(Diagnostic::error("not-a-scenario", format!("`{name}` has no forces or map")))
        });
        let mut deployed =
            deployed.map_err(|fault| Diagnostics { files, diagnostics: vec![fault] })?;
        for arrival in &deployed.arrivals {
            let piece = &mut deployed.scene.pieces[arrival.piece];
            piece.presence = Presence::InPlay;
            piece.footprint =
                arrival.at.map(|position| Footprint { position, ..Footprint::default() });
            piece.hex = arrival.hex.map(|hex| (hex, 0));
        }
        let spans = ScenarioSpans::of(&rules);
        let mut layout = Self {
            ruler: Ruler::of(&rules, &spans, &deployed),
            awaited: deployed.arrivals.iter().map(|it| (it.piece, it.turn)).collect(),
            outline: deployed.outline,
            situation: Situation::deployed(deployed.scene),
            fields: deployed.fields,
            mistakes: Vec::new(),
            spans,
            rules,
        };
        diagnostics.extend(inspect(&program));
        diagnostics.sort_by_key(|found| found.severity);
        layout.mistakes = layout.place_mistakes(diagnostics);
        Ok(layout)
    }

    fn place_mistakes(&self, diagnostics: Vec<Diagnostic>) -> Vec<Mistake> {
        let lines = self.lines();
        let place = |diagnostic: Diagnostic| {
            let at = diagnostic.span();
            let is_about = |Line { force, .. }: &Line| {
                at == Some(force.span) || force.at.as_ref().is_some_and(|it| Some(it.span) == at)
            };
            let unit = lines.iter().position(is_about);
            let feature = self.spans.features.iter().position(|it| Some(it.terrain) == at);
            Mistake { diagnostic, unit, feature }
        };
        // Whoever shows the layout can see which units have no place.
        diagnostics.into_iter().filter(|it| it.code != "not-placed").map(place).collect()
    }

    /// The texts after an `edit`, and the layout that they give. One that leaves nothing to lay out is refused.
    /// `point` says where on the table each of its points is.
    pub fn edited<P>(
        &self,
        sources: &dyn Sources,
        name: &str,
        edit: &MapEdit<P>,
        point: &dyn Fn(&P) -> Point,
    ) -> Result<(Revised, Self), Diagnostics> {
        let mut editor = Editor { layout: self, revision: Revision::of(&self.rules.files) };
        editor.make(edit, point)?;
        let revised = editor.revision.finish()?;
        let after = Self::of(&AsRevised(sources, &revised), name)?;
        Ok((revised, after))
    }

    pub fn terrain(&self) -> Vec<TerrainKind> {
        let terrain = self.rules.declaration("Terrain").ok();
        let cases = terrain.and_then(|it| it.body.members());
        let of_all = terrain.and_then(|it| it.about.docs.as_deref()).unwrap_or_default();
        let kind = |case: &Member| {
            let noted = &case.about.shapes[..];
            let shapes = if noted.is_empty() { &TerrainShape::ALL } else { noted };
            let shapes = shapes.iter().map(|shape| shape.words()).collect();
            let mention = format!("`{}`", case.name.text);
            let sentences = of_all.split_inclusive('.').filter(|it| it.contains(&mention));
            let docs = case.about.docs.clone().unwrap_or_else(|| sentences.collect());
            TerrainKind { name: case.name.text.clone(), shapes, docs: docs.replace('`', "") }
        };
        cases.into_iter().flatten().map(kind).collect()
    }

    /// The files that its map and its forces are written in.
    pub fn files(&self) -> Vec<&str> {
        let is_laid = |item: &&Item| matches!(item.body, Body::Map { .. } | Body::Forces { .. });
        let texts = self.rules.declarations().filter(is_laid).flat_map(|item| &item.texts);
        let mut names = Vec::from_iter(texts.map(|text| self.rules.files.name(text.file)));
        names.sort_unstable();
        names.dedup();
        names
    }

    /// In the order of the scene's pieces.
    fn lines(&self) -> Vec<Line<'_>> {
        let armies = self.rules.declarations().filter_map(|army| match &army.body {
            Body::Forces { forces, .. } => Some(all_members(forces).map(move |it| (army, it))),
            _ => None,
        });
        let lines = armies.flatten().filter_map(|(army, member)| match &member.body {
            MemberBody::Force(force) => Some(Line { army, member, force }),
            _ => None,
        });
        lines.collect()
    }

    fn map(&self) -> Option<&Item> {
        self.rules.declaration(MAP).ok()
    }

    /// The lines of the map, as they are written.
    fn features(&self) -> Vec<(&Member, &Feature)> {
        let members = self.map().and_then(|map| map.body.members()).into_iter().flatten();
        let features = members.filter_map(|member| match &member.body {
            MemberBody::Feature(feature) => Some((member, &**feature)),
            _ => None,
        });
        features.collect()
    }

    fn grid(&self) -> Option<Grid> {
        self.situation.scene.hexes.as_ref().map(|map| map.grid)
    }

    /// The file that was asked for, which new declarations go in.
    fn top_file(&self) -> FileId {
        self.rules.header().map(|header| header.name.span.file).unwrap_or_default()
    }
}

/// One line of an order of battle.
struct Line<'a> {
    army: &'a Item,
    member: &'a Member,
    force: &'a Force,
}

/// One edit, while it is being written.
struct Editor<'a> {
    layout: &'a Layout,
    revision: Revision<'a>,
}

type Outcome = Result<(), Diagnostic>;

fn is_gone() -> Diagnostic {
    refusal("That is no longer on the map")
}

impl Editor<'_> {
    fn make<P>(&mut self, edit: &MapEdit<P>, point: &dyn Fn(&P) -> Point) -> Outcome {
        let all = |points: &[P]| Vec::from_iter(points.iter().map(point));
        match *edit {
            MapEdit::Put { unit, ref at } => self.put(unit, point(at)),
            MapEdit::Move { unit, is_whole, ref from, ref to, degrees } => {
                self.carry(unit, is_whole, [point(from), point(to)], degrees)
            }
            MapEdit::Lift { unit } => self.lift(unit),
            MapEdit::AddObjective { ref at } => self.add_objective(point(at)),
            MapEdit::RetitleUnit { unit, ref title } => self.retitle_unit(unit, title),
            MapEdit::SetField { unit, ref field, ref value } => self.set_field(unit, field, value),
            MapEdit::SetRadius { unit, radius } => {
                let length = self.layout.ruler.amount(radius);
                let is_ground = self
                    .layout
                    .outline
                    .length_units
                    .iter()
                    .all(|(it, _)| *it != self.layout.ruler.unit);
                self.set_field(
                    unit,
                    "radius",
                    &if is_ground { format!("{length} as Length") } else { length },
                )
            }
            MapEdit::Draw { ref terrain, is_area, ref points, width } => {
                self.draw(terrain, is_area, &all(points), width)
            }
            MapEdit::MoveFeature { feature, ref from, ref to } => {
                self.move_feature(feature, [point(from), point(to)])
            }
            MapEdit::MoveCorner { feature, corner, ref to } => {
                self.move_corner(feature, corner, point(to))
            }
            MapEdit::AddCorner { feature, after, ref at } => {
                self.add_corner(feature, after, point(at))
            }
            MapEdit::RemoveCorner { feature, corner } => self.remove_corner(feature, corner),
            MapEdit::Restyle { feature, ref terrain, ref title, width } => {
                self.restyle(feature, terrain, title, width)
            }
            MapEdit::RemoveFeature { feature } => self.remove_feature(feature),
            MapEdit::Paint { ref terrain, ref title, ref hexes } => {
                self.paint(terrain.as_deref(), title, &self.hexes_at(&all(hexes))?)
            }
            MapEdit::PaintSides { ref terrain, ref title, ref sides } => {
                let hexes = self.hexes_at(&all(sides.as_flattened()))?;
                self.paint_sides(terrain.as_deref(), title, hexes.as_chunks().0)
            }
            MapEdit::PaintRoad { ref terrain, ref title, ref hexes } => {
                self.paint_road(terrain, title, self.hexes_at(&all(hexes))?)
            }
            MapEdit::Resize { is_of_hexes, width, depth } => {
                self.resize(is_of_hexes, [width, depth])
            }
            MapEdit::SetTurns { turns } => self.set_turns(turns),
            MapEdit::Retitle { ref title } => self.retitle(title),
        }
    }

    fn hexes_at(&self, points: &[Point]) -> Result<Vec<Hex>, Diagnostic> {
        let grid = self.layout.grid().ok_or_else(|| refusal("This map has no hexes"))?;
        Ok(points.iter().map(|&at| ruler::hex_at(grid, at)).collect())
    }

    /// Adds `lines` to the latest text of a declaration, which may be an amendment.
    fn add_to(&mut self, item: &Item, lines: Vec<String>) {
        let [earlier @ .., latest] = &item.texts[..] else { return };
        let action = if earlier.is_empty() { "" } else { "add " };
        let lines = Vec::from_iter(lines.iter().map(|line| format!("{action}{line}")));
        self.revision.add_lines(*latest, &lines);
    }

    fn add_to_map(&mut self, lines: Vec<String>) -> Outcome {
        let map = self.layout.map().ok_or_else(|| refusal("Give the map a size first"))?;
        self.add_to(map, lines);
        Ok(())
    }

    /// `name`, with the title that follows it if one does.
    fn with_title(&self, name: Span) -> Span {
        let rest = &self.layout.rules.files.text(name.file)[name.end..];
        let Some(inside) = rest.trim_start_matches(' ').strip_prefix(['"', '“']) else {
            return name;
        };
        let mut is_escaped = false;
        let close = inside.char_indices().find(|&(_, c)| {
            let is_the_end = !is_escaped && "\"”".contains(c);
            is_escaped = !is_escaped && c == '\\';
            is_the_end
        });
        let length = close.map_or(0, |(at, c)| rest.len() - inside.len() + at + c.len_utf8());
        Span { end: name.end + length, ..name }
    }
}

/// A name, with its title if it has one.
fn titled(name: &str, title: &str) -> String {
    match title.trim() {
        "" => name.to_owned(),
        title => format!("{name} {}", enfilade_compiler::muster::quoted(title)),
    }
}

/// `heading` and then `items` with commas between, on lines that the formatter would let stand.
fn listed(heading: &str, items: impl IntoIterator<Item = String>) -> String {
    const WIDTH: usize = 96;
    let mut text = heading.to_owned();
    for (at, item) in items.into_iter().enumerate() {
        let used = text.rsplit('\n').next().unwrap_or_default().chars().count();
        text += match at {
            0 => " ",
            _ if used + item.len() + 2 > WIDTH => ",\n    ",
            _ => ", ",
        };
        text += &item;
    }
    text
}

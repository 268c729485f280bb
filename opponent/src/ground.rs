//! The field of battle as a grid of cells, whether it is a table or a hex map.

use std::collections::BTreeMap;

use enfilade_geometry::hex::Hex;
use enfilade_geometry::plane::{Effort, Feature, Footprint, Map, Terrain};
use enfilade_runtime::battle::imagined::{Plane, Spot};
use enfilade_runtime::battle::{HexMap, Scene};

/// Cells along the longer side of a table.
const CELLS_ACROSS: f32 = 48.0;

/// The cost of ground that cannot be crossed. It is finite, since that is only a guess.
pub const BARRED: f32 = 25.0;

/// The kinds of terrain in a cell or along a hexside, as a bit for each. Kinds past the last share its bit.
pub type Kinds = u16;
pub const KINDS: usize = Kinds::BITS as usize;

/// One piece of terrain, which may have a name.
pub struct Landmark {
    pub title: String,
    pub cells: Vec<usize>,
}

pub struct Ground {
    pub plane: Plane,
    pub columns: usize,
    pub rows: usize,
    /// The south-west corner of a table.
    corner: Spot,
    /// From one cell to the next.
    pub step: f32,
    pub terrain: Vec<Kinds>,
    /// The hexsides that have terrain along them, by their two cells with the lower first.
    pub sides: BTreeMap<[usize; 2], Kinds>,
    pub landmarks: Vec<Landmark>,
    /// What it costs to go a length in each cell, and to cross each sort of hexside.
    pub costs: Vec<f32>,
    pub tolls: BTreeMap<Kinds, f32>,
}

/// Gives each kind of terrain its bit.
#[derive(Default)]
struct Legend(Vec<String>);

impl Legend {
    fn bit(&mut self, terrain: &str) -> Kinds {
        let known = self.0.iter().position(|it| it == terrain);
        let place = known.unwrap_or_else(|| {
            self.0.push(terrain.to_owned());
            self.0.len() - 1
        });
        1 << place.min(KINDS - 1)
    }
}

impl Ground {
    pub fn of(scene: &Scene) -> Self {
        scene.hexes.as_ref().map_or_else(|| Self::of_table(scene), Self::of_hexes)
    }

    fn open(plane: Plane, [columns, rows]: [usize; 2], corner: Spot, step: f32) -> Self {
        Self {
            plane,
            columns,
            rows,
            corner,
            step,
            terrain: vec![0; columns * rows],
            sides: BTreeMap::new(),
            landmarks: Vec::new(),
            costs: vec![1.0; columns * rows],
            tolls: BTreeMap::new(),
        }
    }

    fn of_hexes(map: &HexMap) -> Self {
        let (first, last) = (map.grid.first, map.grid.last);
        let size = [last.column - first.column, last.row - first.row].map(|it| it as usize + 1);
        let mut ground = Self::open(Plane { hexes: Some(map.grid) }, size, Spot::default(), 1.0);
        let mut legend = Legend::default();
        for (hex, terrain) in &map.terrain {
            let cell = ground.cell_of_hex(*hex);
            ground.terrain[cell] |= legend.bit(terrain);
        }
        for (hexes, terrain) in &map.along {
            let cells = hexes.map(|hex| ground.cell_of_hex(hex));
            *ground.sides.entry(cells).or_default() |= legend.bit(terrain);
        }
        for (hexes, terrain) in &map.across {
            let cells = hexes.map(|hex| ground.cell_of_hex(hex));
            ground.sides.entry(cells).and_modify(|kinds| *kinds |= legend.bit(terrain));
        }
        let mut is_named = vec![false; ground.cells()];
        for place in &map.places {
            let cells: Vec<_> = place.hexes.iter().map(|&hex| ground.cell_of_hex(hex)).collect();
            cells.iter().for_each(|&cell| is_named[cell] = true);
            ground.landmarks.push(Landmark { title: place.title.clone(), cells });
        }
        let is_unnamed = |&cell: &usize| ground.terrain[cell] != 0 && !is_named[cell];
        let unnamed = Vec::from_iter((0..ground.cells()).filter(is_unnamed));
        let patches = ground.patches(&unnamed, |a, b| ground.terrain[a] == ground.terrain[b]);
        let patches = patches.into_iter().map(|cells| Landmark { title: String::new(), cells });
        ground.landmarks.extend(patches);
        ground.landmarks.retain(|it| !it.cells.is_empty());
        ground
    }

    fn of_table(scene: &Scene) -> Self {
        let (low, high) = extent(scene);
        let step = ((high.x - low.x).max(high.y - low.y) / CELLS_ACROSS).max(1e-3);
        let size = [high.x - low.x, high.y - low.y].map(|it| ((it / step + 0.5) as usize).max(2));
        let mut ground = Self::open(Plane::default(), size, low, step);
        let mut legend = Legend::default();
        for feature in &scene.features {
            let terrain = Terrain { case: 0, first_laid: 0, id: 0 };
            let shape = Feature::new(terrain, &feature.points, feature.is_area, feature.width);
            let map = Map::new(Vec::from_iter(shape));
            let covered = |within: f32| {
                let within = Spot { x: within, y: 0.0 }.point().x;
                let is_covered = |&cell: &usize| {
                    let middle =
                        Footprint { position: ground.middle(cell).point(), ..Default::default() };
                    !map.terrain_near(&middle, within, &mut Effort::default()).is_empty()
                };
                Vec::from_iter((0..ground.cells()).filter(is_covered))
            };
            // A thin line must leave no gap between its cells, and a small area must have one.
            let width =
                Spot::of_point(enfilade_geometry::plane::Point { x: feature.width, y: 0 }).x;
            let mut cells =
                covered(if feature.is_area { 0.0 } else { (step - width).max(0.0) / 2.0 });
            if cells.is_empty() {
                cells = covered(0.75 * step);
            }
            let bit = legend.bit(&feature.terrain);
            cells.iter().for_each(|&cell| ground.terrain[cell] |= bit);
            ground.landmarks.push(Landmark { title: feature.title.clone(), cells });
        }
        ground.landmarks.retain(|it| !it.cells.is_empty());
        ground
    }

    pub fn cells(&self) -> usize {
        self.terrain.len()
    }

    pub fn is_hexes(&self) -> bool {
        self.plane.hexes.is_some()
    }

    /// The length of its longer side.
    pub fn span(&self) -> f32 {
        self.columns.max(self.rows) as f32 * self.step
    }

    /// The column and row of a spot, which are whole at the middle of a cell.
    #[inline]
    pub fn coordinates(&self, spot: Spot) -> [f32; 2] {
        match self.plane.hexes {
            Some(grid) => {
                let hex = self.plane.hex_at(spot);
                [hex.column - grid.first.column, hex.row - grid.first.row].map(|it| it as f32)
            }
            None => [spot.x - self.corner.x, spot.y - self.corner.y].map(|it| it / self.step - 0.5),
        }
    }

    #[inline]
    pub fn contains(&self, spot: Spot) -> bool {
        let [column, row] = self.coordinates(spot);
        (-0.5..self.columns as f32 - 0.5).contains(&column)
            && (-0.5..self.rows as f32 - 0.5).contains(&row)
    }

    /// The nearest cell.
    #[inline]
    pub fn cell_at(&self, spot: Spot) -> usize {
        let [column, row] = self.coordinates(spot).map(|it| (it + 0.5) as usize);
        column.min(self.columns - 1) * self.rows + row.min(self.rows - 1)
    }

    fn cell_of_hex(&self, hex: Hex) -> usize {
        self.cell_at(self.plane.spot_of(hex))
    }

    pub fn middle(&self, cell: usize) -> Spot {
        let (column, row) = (cell / self.rows, cell % self.rows);
        match self.plane.hexes {
            Some(grid) => self.plane.spot_of(Hex {
                column: grid.first.column + column as i64,
                row: grid.first.row + row as i64,
            }),
            None => Spot {
                x: self.corner.x + (column as f32 + 0.5) * self.step,
                y: self.corner.y + (row as f32 + 0.5) * self.step,
            },
        }
    }

    /// The cell that is so many columns and rows from this one, if there is one.
    pub fn shifted(&self, cell: usize, [columns, rows]: [isize; 2]) -> Option<usize> {
        let column = (cell / self.rows).checked_add_signed(columns).filter(|&it| it < self.columns);
        let row = (cell % self.rows).checked_add_signed(rows).filter(|&it| it < self.rows);
        Some(column? * self.rows + row?)
    }

    pub fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> {
        let around = [[0, 1], [0, -1], [1, 0], [-1, 0], [1, 1], [1, -1], [-1, 1], [-1, -1]];
        let around = around.into_iter().filter_map(move |by| self.shifted(cell, by));
        around.filter(move |&next| {
            !self.is_hexes() || self.middle(cell).distance(self.middle(next)) < 1.1
        })
    }

    pub fn between(&self, a: usize, b: usize) -> Kinds {
        self.sides.get(&[a.min(b), a.max(b)]).copied().unwrap_or(0)
    }

    /// `cells`, in groups that are joined by neighbours that are `alike`.
    pub fn patches(
        &self,
        cells: &[usize],
        alike: impl Fn(usize, usize) -> bool,
    ) -> Vec<Vec<usize>> {
        let mut is_waiting = vec![false; self.cells()];
        cells.iter().for_each(|&cell| is_waiting[cell] = true);
        let mut patches = Vec::new();
        for &first in cells {
            let mut patch = Vec::from_iter(std::mem::take(&mut is_waiting[first]).then_some(first));
            let mut done = 0;
            while let Some(&cell) = patch.get(done) {
                let joins =
                    |&next: &usize| alike(cell, next) && std::mem::take(&mut is_waiting[next]);
                patch.extend(self.neighbours(cell).filter(joins));
                done += 1;
            }
            patches.extend((done > 0).then_some(patch));
        }
        patches
    }

    /// The cells that a straight line passes through, in order.
    pub fn cells_along(&self, from: Spot, to: Spot) -> Vec<usize> {
        let steps = (from.distance(to).min(2.0 * self.span()) / self.step * 2.0) as usize + 1;
        let way = Spot { x: to.x - from.x, y: to.y - from.y };
        let spots = (0..=steps).map(|step| from.moved(way, step as f32 / steps as f32));
        let mut cells: Vec<_> = spots.map(|spot| self.cell_at(spot)).collect();
        cells.dedup();
        cells
    }
}

/// The corners of the table or, if it has no edges, of the ground about all that stands on it.
fn extent(scene: &Scene) -> (Spot, Spot) {
    if let Some(corner) = scene.table {
        return (Spot::default(), Spot::of_point(corner));
    }
    let units = scene.pieces.iter().filter_map(|piece| Some(piece.footprint?.position));
    let points = units.chain(scene.features.iter().flat_map(|it| it.points.iter().copied()));
    let boxes = points.map(Spot::of_point).map(|spot| (spot, spot));
    let (low, high) = boxes
        .reduce(|(low, high), (spot, _)| {
            let low = Spot { x: low.x.min(spot.x), y: low.y.min(spot.y) };
            (low, Spot { x: high.x.max(spot.x), y: high.y.max(spot.y) })
        })
        .unwrap_or_default();
    let (outwards, margin) = (Spot { x: 1.0, y: 1.0 }, 6.0 + low.distance(high) / 4.0);
    (low.moved(outwards, -margin), high.moved(outwards, margin))
}

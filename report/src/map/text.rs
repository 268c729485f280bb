//! The map for a terminal, with its key.

use anstyle::Style;
use enfilade_geometry::plane::Footprint;
use enfilade_play::history::Audience;
use enfilade_play::situation::Situation;
use enfilade_play::situation::counters::RADIUS;
use enfilade_play::situation::scenery::{is_haze, words};
use enfilade_runtime::battle::{Outline, Presence};

use super::grid::{Canvas, Cell, Layer};
use super::looks::{HAZE_GLYPH, Legend, hue};
use super::shapes::{Bounds, Spot, centre, corners, spot};
use super::{hexes, key};
use crate::layout::{Align, Column, FAINT, amount, figure, table, wrapped};
use crate::{Ink, plain};

const MOST_COLUMNS: usize = 120;
const MOST_ROWS: usize = 32;
const MOST_HEX_ROWS: usize = 48;

/// How much larger a close-up of a table is drawn, and how much of a hex map one shows.
const CLOSE_UP: f64 = 3.0;
const HEX_CLOSE_UP: Spot = spot(14.0 * RADIUS, 7.0 * hexes::SPAN);

/// The table at one moment, to be drawn in characters for one audience.
pub struct TextMap<'a> {
    pub situation: &'a Situation,
    pub outline: &'a Outline,
    pub audience: Audience,
    /// The width of the screen.
    pub columns: usize,
    /// The place of a piece to look at closely.
    pub focus: Option<usize>,
}

impl TextMap<'_> {
    pub fn write(&self, ink: Ink) -> String {
        let Some(whole) = Bounds::of([&self.situation.scene].into_iter()) else {
            return format!("\n{}", self.key(None, ink));
        };
        let focus = self.focus.and_then(|place| self.situation.scene.pieces.get(place)?.footprint);
        let (close_up, rows) = match self.situation.scene.hexes {
            Some(_) => (
                spot(HEX_CLOSE_UP.x.min(whole.size().x), HEX_CLOSE_UP.y.min(whole.size().y)),
                MOST_HEX_ROWS,
            ),
            None => (whole.size() * (1.0 / CLOSE_UP), MOST_ROWS),
        };
        let bounds =
            focus.map_or(whole, |focus| Bounds::centred(centre(focus), close_up).within(whole));
        let columns = self.columns.saturating_sub(2).clamp(20, MOST_COLUMNS);
        let features = hexes::features(&self.situation.scene);
        let mut grid = Canvas::new(bounds, columns, rows);
        let mut legend = Legend::of(&features);
        // A map that is mostly woods would hide its units in them.
        if let Some(kind) = self.situation.scene.hexes.as_ref().and_then(hexes::prevailing) {
            legend.leave_blank(kind);
        }
        self.draw_ground(&mut grid, &legend);
        self.draw_forces(&mut grid);
        self.number_hexes(&mut grid);
        let key = self.key(focus.map(|_| &grid), ink);
        // The key comes first, so that the map is still on the screen when the question is.
        format!("\n{key}{}{}", grid.boxed(ink), self.caption(bounds, &legend, ink))
    }

    fn draw_ground(&self, grid: &mut Canvas, legend: &Legend) {
        for (feature, kind) in legend.features() {
            let style = kind.look().colour.on_default().dimmed();
            let cell = Cell { glyph: kind.glyph, style, layer: Layer::Ground };
            let points: Vec<Spot> = feature.points.iter().map(|&point| point.into()).collect();
            if !feature.is_area {
                grid.stroke(&points, feature.width as f64, cell);
                continue;
            }
            grid.fill(&points, cell);
            // A house can fall between the cells.
            let middle = Bounds::around(points.clone()).map(Bounds::middle);
            let middle = middle.filter(|middle| middle.is_inside(&points));
            if let Some(under) = middle.and_then(|at| grid.locate(at)).and_then(|at| grid.cell(at))
            {
                *under = cell;
            }
        }
        for (.., footprint) in self.situation.standing().filter(|(_, piece, _)| is_haze(piece)) {
            cover(grid, footprint, Cell { glyph: HAZE_GLYPH, style: FAINT, layer: Layer::Ground });
        }
    }

    /// Where a hex is wide enough to hold its number and some terrain.
    fn number_hexes(&self, grid: &mut Canvas) {
        const NARROWEST: f64 = 3.8;
        let is_roomy = grid.frame.across(RADIUS) >= NARROWEST;
        let Some(map) = self.situation.scene.hexes.as_ref().filter(|_| is_roomy) else { return };
        for hex in map.grid.hexes() {
            let top = hexes::middle(map.grid, hex) + spot(0.0, 0.3 * hexes::SPAN);
            let Some((column, row)) = grid.locate(top) else { continue };
            let number = hex.to_string();
            let first = column - number.len() as isize / 2;
            // A mark in a number, or against it, would be read as one of its digits.
            let mut beside = first - 1..=first + number.len() as isize;
            if beside.any(|at| grid.cell((at, row)).is_some_and(|cell| cell.layer > Layer::Ground))
            {
                continue;
            }
            for (column, glyph) in (first..).zip(number.chars()) {
                if let Some(cell) = grid.cell((column, row)) {
                    *cell = Cell { glyph, style: FAINT, layer: Layer::Ground };
                }
            }
        }
    }

    fn draw_forces(&self, grid: &mut Canvas) {
        let marked = self.situation.standing().filter_map(|(place, piece, footprint)| {
            Some((
                self.situation.marks.of(place)?,
                self.style(self.audience.colours(piece)),
                footprint,
            ))
        });
        let marked: Vec<(&str, Style, Footprint)> = marked.collect();
        let has_bodies = self.situation.scene.hexes.is_none();
        for &(mark, style, footprint) in marked.iter().filter(|(.., at)| at.width > 0 && has_bodies)
        {
            let glyph = mark.chars().next().unwrap_or(' ');
            cover(grid, footprint, Cell { glyph, style, layer: Layer::Body });
        }
        for &(mark, style, footprint) in &marked {
            if let Some(at) = grid.locate(centre(footprint)) {
                grid.mark(at, mark, style);
            }
        }
        for &(mark, style, footprint) in &marked {
            point_ahead(grid, footprint, mark, style);
        }
    }

    fn style(&self, side: Option<usize>) -> Style {
        hue(self.outline, side).1.on_default().bold()
    }

    fn caption(&self, bounds: Bounds, legend: &Legend, ink: Ink) -> String {
        let (unit, size) = &self.outline.length_unit;
        let [width, depth] = [bounds.size().x, bounds.size().y].map(|side| figure(side / size, 1));
        let extent = match &self.situation.scene.hexes {
            Some(map) => format!("hexes {} to {}", map.grid.first, map.grid.last),
            None => format!("{width}{unit} by {depth}{unit}"),
        };
        let mut items = vec![format!("{extent}, north at the top")];
        items.extend(legend.kinds.iter().map(|kind| match kind.glyph {
            ' ' => format!("blank: {}", kind.title()),
            glyph => format!("{glyph} {}", kind.title()),
        }));
        let haze = self.situation.standing().find(|(_, piece, _)| is_haze(piece));
        items.extend(
            haze.map(|(_, piece, _)| format!("{HAZE_GLYPH} {}", words(&piece.kind).join(" "))),
        );
        let lines = wrapped(&items, "   ", self.columns.saturating_sub(1));
        lines.iter().map(|line| format!(" {}\n", ink.paint(FAINT, line))).collect()
    }

    /// Each side's units; in a close-up, only those in sight.
    fn key(&self, close_up: Option<&Canvas>, ink: Ink) -> String {
        let pieces = &self.situation.scene.pieces;
        let is_listed = |&place: &usize| {
            let piece = &pieces[place];
            let is_worth_a_line = self.situation.marks.of(place).is_some()
                || piece.strength.is_some()
                || !key::condition(piece, self.audience).is_empty();
            let is_in_sight = close_up.is_none_or(|grid| {
                piece.footprint.is_some_and(|at| grid.locate(centre(at)).is_some())
            });
            piece.presence != Presence::Removed && !is_haze(piece) && is_worth_a_line && is_in_sight
        };
        let mut places: Vec<usize> = (0..pieces.len()).filter(is_listed).collect();
        places.sort_by_key(|&place| pieces[place].side.unwrap_or(usize::MAX));
        let column = |align, cell: &dyn Fn(usize) -> String| {
            Column::new("", align, places.iter().map(|&place| cell(place)))
        };
        let strength = |strength| amount(strength, &self.outline.strength_unit);
        let badge = |place: usize| match pieces[place].hex {
            Some((hex, _)) => format!("{:3} {hex}", key::badge(self.situation, place)),
            None => key::badge(self.situation, place),
        };
        let columns = [
            column(Align::Left, &badge),
            column(Align::Left, &|place| plain(&pieces[place].name)),
            column(Align::Right, &|place| pieces[place].strength.map(strength).unwrap_or_default()),
            column(Align::Left, &|place| key::condition(&pieces[place], self.audience)),
        ];
        let mut text = String::new();
        let mut last_side = None;
        for (line, &place) in table(&columns, ink).lines().zip(&places) {
            let side = pieces[place].side;
            if last_side.replace(side) != Some(side) {
                let title = side.map_or("Neutral", |side| &self.outline.sides[side].title);
                text += &format!(" {}\n", ink.paint(self.style(side), title));
            }
            text += &format!("{line}\n");
        }
        let secrets = self.situation.scene.secrets.iter();
        for line in secrets.filter_map(|secret| key::secret_line(secret, self.outline)) {
            text += &format!(" {}\n", plain(&line));
        }
        text
    }
}

fn cover(grid: &mut Canvas, footprint: Footprint, cell: Cell) {
    let corners @ [front_left, front_right, back_right, back_left] = corners(footprint);
    grid.fill(&corners, cell);
    // Its long axis, drawn as a line, keeps a thin unit from falling between the cells.
    let ends = match footprint.width >= footprint.depth {
        true => [front_left + back_left, front_right + back_right],
        false => [front_left + front_right, back_left + back_right],
    };
    let [start, end] = ends.map(|twice| twice * 0.5);
    let inset = (end - start) * 0.1;
    grid.stroke(&[start + inset, end - inset], 0.0, cell);
}

/// Puts an arrow in the first cell in front of a unit, unless another unit is there.
fn point_ahead(grid: &mut Canvas, footprint: Footprint, mark: &str, style: Style) -> Option<()> {
    const STEPS: [(isize, isize); 8] =
        [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];
    let (glyph, (across, down)) = (key::arrow(footprint)?, STEPS[key::compass_point(footprint)]);
    // An officer may have the cell in its middle.
    let mut at =
        grid.locate(centre(footprint)).map(|(column, row)| (column + across, row + down))?;
    while grid.cell(at).is_some_and(|cell| cell.layer > Layer::Ground && mark.contains(cell.glyph))
    {
        at = (at.0 + across, at.1 + down);
    }
    let cell = grid.cell(at).filter(|cell| cell.layer == Layer::Ground)?;
    *cell = Cell { glyph, style, layer: Layer::Body };
    Some(())
}

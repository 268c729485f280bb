//! Where the units stand and how strong they are, read straight from the state, and only where it has changed.

use enfilade_geometry::hex::Hex;
use enfilade_geometry::plane::Footprint;
use enfilade_stdlib::plane::Stored;
use enfilade_values::{Fallible, NONE, UnitPart, Word};

use super::spot::{amount, radians, read_footprint};
use super::{Imagined, Plane, Spot, place_of};
use crate::battle::Game;
use crate::battle::survey::STRENGTHS;

/// The lists of the library's that are read.
#[derive(Clone, Copy)]
enum List {
    Roster,
    OnTable,
    Footprints,
    Hexes,
    Facings,
    Hidden,
    Absences,
}

const NAMES: [&str; 7] =
    ["_roster", "_on_table", "_footprints", "_hexes", "_facings", "_hidden", "_absences"];

/// One unit, as it stands.
#[derive(Clone, Copy, Debug, Default)]
pub struct Standing {
    pub kind: usize,
    pub side: Option<usize>,
    pub is_on_table: bool,
    /// Its middle, where it is or last was.
    pub at: Spot,
    pub heading: Spot,
    pub strength: Option<f32>,
    pub is_lost: bool,
    pub is_hidden: bool,
    /// The objective that it has left the table by.
    pub exit: Option<usize>,
}

/// The units of one imagined battle, as they stood when it was last looked at.
#[derive(Clone)]
pub struct Glance {
    pub units: Vec<Standing>,
    pub(super) words: Vec<Word>,
    plane: Plane,
    globals: [Option<usize>; NAMES.len()],
    /// What was last read: each list, each unit's place and facing, and all that strengths depend on.
    lists: [Word; NAMES.len()],
    places: Vec<[Word; 2]>,
    strengths: Vec<Word>,
    /// Those words mean the same only until the heap's next collection.
    collections: Option<usize>,
}

impl Glance {
    pub fn new(game: &Game, plane: Plane) -> Self {
        let library = &game.program().battle.layout.library;
        Self {
            units: Vec::new(),
            words: Vec::new(),
            plane,
            globals: NAMES.map(|name| library.get(name).copied()),
            lists: [NONE; NAMES.len()],
            places: Vec::new(),
            strengths: Vec::new(),
            collections: None,
        }
    }
}

impl Imagined<'_, '_> {
    /// Brings `glance` up to date, and says whether anything may have changed.
    pub fn look(&mut self, glance: &mut Glance) -> bool {
        let lists = glance.globals.map(|at| at.map_or(NONE, |at| self.globals()[at]));
        let collections = Some(self.driver.books.collector.collections);
        let is_afresh = std::mem::replace(&mut glance.collections, collections) != collections
            || lists[List::Roster as usize] != glance.lists[List::Roster as usize];
        let before = std::mem::replace(&mut glance.lists, lists);
        let changed = |list: List| is_afresh || lists[list as usize] != before[list as usize];
        let heap = self.heap();
        let items = |list: List| match lists[list as usize] {
            NONE => &[][..],
            word => heap.get(word),
        };
        if is_afresh {
            items(List::Roster).clone_into(&mut glance.words);
            let standing = |&unit: &Word| Standing {
                kind: UnitPart::Kind.of(heap, unit) as usize,
                side: usize::try_from(UnitPart::Side.of(heap, unit)).ok(),
                heading: Spot::NORTH,
                ..Standing::default()
            };
            glance.units = glance.words.iter().map(standing).collect();
            glance.places = vec![[NONE; 2]; glance.words.len()];
            glance.strengths.clear();
        }
        let units = &mut glance.units;
        if changed(List::OnTable) {
            units.iter_mut().for_each(|unit| unit.is_on_table = false);
            items(List::OnTable)
                .iter()
                .for_each(|&it| units[place_of(heap, it)].is_on_table = true);
        }
        if changed(List::Hidden) {
            units.iter_mut().for_each(|unit| unit.is_hidden = false);
            items(List::Hidden).iter().for_each(|&it| units[place_of(heap, it)].is_hidden = true);
        }
        if changed(List::Absences) {
            units.iter_mut().for_each(|unit| unit.exit = None);
            for absence in items(List::Absences).iter().map(|&word| heap.get(word)) {
                let exit = absence.get(3).filter(|&&exit| exit != NONE);
                units[place_of(heap, absence[0])].exit = exit.map(|&exit| place_of(heap, exit));
            }
        }
        let each = units.iter_mut().zip(&mut glance.places);
        if glance.plane.hexes.is_none() && changed(List::Footprints) {
            for ((unit, known), &word) in each.zip(items(List::Footprints)) {
                if std::mem::replace(&mut known[0], word) != word && word != NONE {
                    (unit.at, unit.heading) = read_footprint(heap, word);
                }
            }
        } else if glance.plane.hexes.is_some() && (changed(List::Hexes) || changed(List::Facings)) {
            for ((unit, known), (&hex, &facing)) in
                each.zip(items(List::Hexes).iter().zip(items(List::Facings)))
            {
                if std::mem::replace(known, [hex, facing]) != [hex, facing] && hex != NONE {
                    unit.at = glance.plane.spot_of(Hex::from_number(hex));
                    unit.heading = Spot::NORTH.turned(radians(amount(heap, facing)));
                }
            }
        }
        self.count(glance) || is_afresh || lists != before
    }

    /// Reads the strengths, unless nothing that they depend on has changed. Says whether it has.
    fn count(&mut self, glance: &mut Glance) -> bool {
        let read = &self.driver.roller.context.code.routines[STRENGTHS].globals;
        let is_same = self.driver.roller.machine.read(read).eq(glance.strengths.iter().copied());
        if is_same && !glance.strengths.is_empty() {
            return false;
        }
        glance.strengths.clear();
        glance.strengths.extend(self.driver.roller.machine.read(read));
        // A `strength` need make sense only when it is shown.
        let all = self.driver.aside(STRENGTHS).ok();
        let heap = self.heap();
        let rows = all.map_or(&[][..], |all| heap.get(all));
        for (place, unit) in glance.units.iter_mut().enumerate() {
            let row = rows.get(place).map_or(&[NONE, NONE, 0][..], |&row| heap.get(row));
            unit.strength = (row[1] != NONE).then(|| amount(heap, row[1]).max(0.0));
            unit.is_lost = row[2] != 0;
        }
        true
    }

    /// Puts units that are on the table down elsewhere, with no regard for any rule. Each is given with its
    /// spot, and with its facing in thousandths of a degree, which counts only on a table.
    pub fn rearrange(&mut self, glance: &Glance, places: &[(usize, Spot, i64)]) -> Fallible<()> {
        let list = if glance.plane.hexes.is_some() { List::Hexes } else { List::Footprints };
        let Some(global) = glance.globals[list as usize] else { return Ok(()) };
        let roller = &mut self.driver.roller;
        let heap = &mut roller.context.heap;
        let mut words = heap.get(roller.machine.slots[global]).to_vec();
        for &(unit, spot, facing) in places {
            words[unit] = match (list, words[unit]) {
                (_, NONE) => NONE,
                (List::Hexes, _) => glance.plane.hex_at(spot).number(),
                (_, old) => {
                    let old = Footprint::load(heap, old)?;
                    let middle = Footprint { position: spot.point(), facing, ..old };
                    middle.shifted(old.depth / 2, 0).store(heap)?
                }
            };
        }
        roller.machine.slots[global] = heap.list(&words)?;
        Ok(())
    }
}

//! Reading the state of a battle, by way of the library's `_scene` and `_strengths`.

use enfilade_compiler::Program;
use enfilade_geometry::hex::Hex;
use enfilade_geometry::plane::{Footprint, Point};
use enfilade_stdlib::hex::load_grid;
use enfilade_stdlib::plane::Stored;
use enfilade_values::dice::Generator;
use enfilade_values::number::to_f64;
use enfilade_values::{Fallible, Heap, NONE, UnitPart, Value, Word};

use super::driver::Driver;
use super::losses::{Headcount, Ledger};
use super::{
    Fate, Feature, HexMap, Objective, Outline, Piece, Place, Presence, Scene, Secret, Side,
};
use crate::TracedError;
use crate::odds::NamedSide;

/// The entries of a game's code, after the battle itself.
const SCENE: usize = 1;
pub(super) const STRENGTHS: usize = 2;
pub(super) const VICTORY: usize = 3;
const SUPPOSED_SCENES: usize = 4;

/// What counting one unit's strength costs a battle, so that an endless loop of phases still ends.
const STEPS_TO_COUNT: usize = 20;

pub fn outline(program @ Program { types, battle, .. }: &Program) -> Outline {
    let sides = battle.armies.iter().zip(&battle.briefings).enumerate();
    let sides = sides.map(|(side, (army, briefing))| {
        let NamedSide { name, title } = NamedSide::of(program, side);
        Side { name, title, army: army.clone(), briefing: briefing.clone() }
    });
    let length = &types.measures[battle.length];
    let units: Vec<_> =
        length.units.iter().map(|it| (it.name.clone(), to_f64(&it.grains))).collect();
    Outline {
        sides: sides.collect(),
        turns: battle.turns.clone(),
        strength_unit: if battle.counts_men { "men" } else { "" }.to_owned(),
        length_unit: units[length.shown_in.first().copied().unwrap_or(0)].clone(),
        length_units: units,
    }
}

pub(super) fn parts<const N: usize>(heap: &Heap, word: Word) -> [Word; N] {
    std::array::from_fn(|at| heap.get(word)[at])
}

pub(super) fn present(word: Word) -> Option<Word> {
    (word != NONE).then_some(word)
}

pub(super) fn each<T>(
    heap: &mut Heap,
    list: Word,
    mut read: impl FnMut(&mut Heap, Word) -> Fallible<T>,
) -> Fallible<Vec<T>> {
    let items = heap.get(list).to_vec();
    items.into_iter().map(|item| read(heap, item)).collect()
}

/// Its name, the name of its kind, and its side.
fn identity(program: &Program, heap: &Heap, unit: Word) -> (String, String, Option<usize>) {
    let [name, kind, side] =
        [UnitPart::Name, UnitPart::Kind, UnitPart::Side].map(|part| part.of(heap, unit));
    (
        heap.text(name),
        program.types.units[kind as usize].name.clone(),
        present(side).map(|side| side as usize),
    )
}

/// Hits beyond the last man take nobody.
fn strength(heap: &Heap, word: Word) -> Option<f64> {
    present(word).map(|word| to_f64(&heap.number(word)).max(0.0))
}

fn place_in_roster(heap: &Heap, unit: Word) -> Option<usize> {
    present(unit).map(|unit| UnitPart::Number.of(heap, unit) as usize - 1)
}

fn headcount(heap: &Heap, word: Word) -> Headcount {
    let [unit, amount, is_removed] = parts(heap, word);
    Headcount {
        kind: UnitPart::Kind.of(heap, unit),
        side: present(UnitPart::Side.of(heap, unit)).map(|side| side as usize),
        // The library that a save carries may not give it.
        parent: heap.get(word).get(3).and_then(|&parent| place_in_roster(heap, parent)),
        left: strength(heap, amount).filter(|_| is_removed == 0).unwrap_or_default(),
        is_removed: is_removed != 0,
    }
}

fn headcounts(heap: &Heap, list: Word) -> Vec<Headcount> {
    heap.get(list).iter().map(|&word| headcount(heap, word)).collect()
}

fn terrain_name(program: &Program, terrain: Word) -> String {
    program.types.enums[program.battle.terrain].cases[terrain as usize].name.clone()
}

/// Each of `places`, once for each terrain that `all` gives it.
fn covered<T: Copy>(
    program: &Program,
    heap: &Heap,
    places: impl Iterator<Item = T>,
    all: Word,
) -> Vec<(T, String)> {
    let each = places.zip(heap.get(all)).flat_map(|(place, &kinds)| {
        heap.get(kinds).iter().map(move |&terrain| (place, terrain_name(program, terrain)))
    });
    each.collect()
}

fn hex_map(program: &Program, heap: &Heap, word: Word) -> HexMap {
    let [grid, in_hexes, along, across, names] = parts(heap, word);
    let grid = load_grid(heap, grid);
    let place = |&word: &Word| {
        let [title, terrain, hexes] = parts(heap, word);
        let hexes = heap.get(hexes).iter().map(|&hex| Hex::from_number(hex)).collect();
        Place { title: heap.text(title), terrain: terrain_name(program, terrain), hexes }
    };
    HexMap {
        grid,
        terrain: covered(program, heap, grid.hexes(), in_hexes),
        along: covered(program, heap, grid.sides(), along),
        across: covered(program, heap, grid.sides(), across),
        places: heap.get(names).iter().map(place).collect(),
    }
}

fn feature(program: &Program, heap: &mut Heap, word: Word) -> Fallible<Feature> {
    let [terrain, points, is_area, width, title] = parts(heap, word);
    Ok(Feature {
        terrain: terrain_name(program, terrain),
        title: heap.text(title),
        points: each(heap, points, Point::load)?,
        is_area: is_area != 0,
        width: to_f64(&heap.number(width)) as i64,
    })
}

fn piece(program: &Program, heap: &mut Heap, ledger: &Ledger, word: Word) -> Fallible<Piece> {
    let [unit, parent, due, in_play, footprint, is_solid, amount, status, secrets, hex, facing] =
        parts(heap, word);
    let (name, kind, side) = identity(program, heap, unit);
    let secret = |heap: &mut Heap, word| {
        let [field, value, is_revealed] = parts(heap, word);
        Ok(Secret {
            field: heap.text(field),
            value: heap.text(value),
            is_revealed: is_revealed != 0,
        })
    };
    Ok(Piece {
        name,
        kind,
        side,
        parent: place_in_roster(heap, parent),
        presence: match present(due) {
            Some(turn) => Presence::Expected(turn as usize),
            None if in_play != 0 => Presence::InPlay,
            None => Presence::Removed,
        },
        footprint: present(footprint).map(|word| Footprint::load(heap, word)).transpose()?,
        hex: present(hex).map(|hex| (Hex::from_number(hex), to_f64(&heap.number(facing)) as i64)),
        is_solid: is_solid != 0,
        strength: strength(heap, amount),
        full_strength: ledger.full_strength(UnitPart::Number.of(heap, unit) as usize - 1),
        status: heap.text(status),
        supposed_statuses: Vec::new(),
        secrets: each(heap, secrets, secret)?,
        objective: None,
        is_hidden: false,
    })
}

/// Reads the library's `_Goal`. Gives the place in the scene of its piece too.
fn objective(heap: &Heap, word: Word) -> (usize, Objective) {
    let [unit, points, holder, exit_for, exited, place, radius, hex_radius] = parts(heap, word);
    let side = |word| present(word).map(|side| side as usize);
    let whole = |word| to_f64(&heap.number(word)) as i64;
    let objective = Objective {
        points,
        holder: side(holder),
        supposed_holders: Vec::new(),
        exit_for: side(exit_for),
        exited: exited as usize,
        supposed_exits: Vec::new(),
        place: present(place).map(|title| heap.text(title)),
        radius: whole(radius),
        hex_radius: whole(hex_radius),
    };
    (UnitPart::Number.of(heap, unit) as usize - 1, objective)
}

/// Marks the pieces that are off the table but not lost, and those that are objectives. The library
/// that a save carries may list neither.
fn add_absences_and_objectives(heap: &Heap, scene: Word, pieces: &mut [Piece]) {
    let Some(&[absences, objectives]) = heap.get(scene).get(4..6) else { return };
    for &absence in heap.get(absences) {
        let [unit, _, _, exit] = parts(heap, absence);
        pieces[UnitPart::Number.of(heap, unit) as usize - 1].presence =
            if exit == NONE { Presence::InReserve } else { Presence::Exited };
    }
    for &word in heap.get(objectives) {
        let (place, objective) = objective(heap, word);
        pieces[place].objective = Some(Box::new(objective));
    }
}

impl Driver<'_> {
    /// Runs another entry, and puts the state back. Wherever a battle can go on from, none of the
    /// routines of those entries is under way, so their registers need not be kept.
    pub(super) fn aside(&mut self, entry: usize) -> Result<Word, TracedError> {
        let roller = &mut self.roller;
        let code = roller.context.code;
        let place = roller.machine.interrupt(code, code.routines[entry].start);
        let steps = std::mem::replace(&mut roller.steps, roller.step_limit as i64);
        // These entries are pure, so no dice are drawn from this.
        let result =
            roller.drive(&mut Generator::new(0, 0)).map_err(|error| error.at(&roller.machine));
        roller.machine.come_back(place);
        roller.steps = steps;
        result
    }

    /// The table as it is, with every secret.
    pub fn scene(&mut self) -> Result<Scene, TracedError> {
        let (_, ledger) = self.ledger_now()?;
        let scene = self.aside(SCENE)?;
        let mut scene = self.read_scene(scene, &ledger)?;
        let battle = &self.roller.context.code.program.battle;
        if battle.secrets.is_some() && self.roller.trace.is_some() {
            let all = self.aside(SUPPOSED_SCENES)?;
            for supposed in self.roller.context.heap.get(all).to_vec() {
                for (piece, seen) in
                    scene.pieces.iter_mut().zip(self.read_scene(supposed, &ledger)?.pieces)
                {
                    piece.supposed_statuses.push(seen.status);
                    if let Some((objective, seen)) = piece.objective.as_mut().zip(seen.objective) {
                        objective.supposed_holders.push(seen.holder);
                        objective.supposed_exits.push(seen.exited);
                    }
                }
            }
        }
        self.add_hidden_things(&mut scene).map_err(TracedError::new)?;
        Ok(scene)
    }

    fn read_scene(&mut self, scene: Word, ledger: &Ledger) -> Result<Scene, TracedError> {
        let program = &*self.roller.context.code.program;
        let heap = &mut self.roller.context.heap;
        let [table, features, hexes, pieces] = parts(heap, scene);
        let mut read = || {
            Ok(Scene {
                table: present(table).map(|corner| Point::load(heap, corner)).transpose()?,
                features: each(heap, features, |heap, word| feature(program, heap, word))?,
                hexes: present(hexes).map(|word| hex_map(program, heap, word)),
                pieces: each(heap, pieces, |heap, word| piece(program, heap, ledger, word))?,
                secrets: Vec::new(),
            })
        };
        let mut read = read().map_err(TracedError::new)?;
        add_absences_and_objectives(heap, scene, &mut read.pieces);
        Ok(read)
    }

    /// What `_strengths` gives, and the ledger as it would be if a phase ended here. The battle's own
    /// is left alone, so that its losses do not depend on when it was looked at.
    fn ledger_now(&mut self) -> Result<(Word, Ledger), TracedError> {
        let all = self.aside(STRENGTHS)?;
        let mut ledger = self.books.ledger.clone();
        ledger.update(&headcounts(&self.roller.context.heap, all));
        Ok((all, ledger))
    }

    /// A `strength` need make sense only when it is shown, and a fault in one is reported then.
    pub(super) fn count_losses(&mut self) {
        let Ok(all) = self.aside(STRENGTHS) else { return };
        let heap = &self.roller.context.heap;
        self.roller.steps -= (STEPS_TO_COUNT * heap.get(all).len()) as i64;
        let counted = Some((self.books.collector.collections, all));
        if std::mem::replace(&mut self.books.last_counted, counted) != counted {
            self.books.ledger.update(&headcounts(heap, all));
        }
    }

    /// The value of each of the program's tallies, with its measures in grains.
    pub(super) fn tallies(&mut self) -> Result<Vec<Value>, TracedError> {
        let program = &*self.roller.context.code.program;
        let has_supposed_scenes =
            program.battle.play.is_some_and(|it| it.supposed_scenes.is_some());
        let entries = SUPPOSED_SCENES + usize::from(has_supposed_scenes)..;
        let values = entries.zip(&program.battle.tallies).map(|(entry, &tally)| {
            let word = self.aside(entry)?;
            let heap = &mut self.roller.context.heap;
            program
                .types
                .read_in_grains(heap, &program.functions[tally].result, word)
                .map_err(TracedError::new)
        });
        values.collect()
    }

    /// What has become of each unit of the order of battle.
    pub(super) fn fates(&mut self) -> Result<Vec<Fate>, TracedError> {
        let all;
        (all, self.books.ledger) = self.ledger_now()?;
        let program = &*self.roller.context.code.program;
        let heap = &self.roller.context.heap;
        let listed = heap.get(all).iter().take(program.battle.units);
        let fates = listed.enumerate().map(|(place, &word)| {
            let [unit, amount, is_removed] = parts(heap, word);
            let (name, kind, side) = identity(program, heap, unit);
            let full = self.books.ledger.full_strength(place);
            let strength = strength(heap, amount).map(|last| (full, last));
            Fate { name, kind, side, strength, is_removed: is_removed != 0 }
        });
        Ok(fates.collect())
    }
}

//! A scenario as it is laid out, before anything is rolled or played.

use enfilade_compiler::Program;
use enfilade_compiler::flow::Purpose;
use enfilade_grammar::Diagnostic;
use enfilade_stdlib::hex::Hex;
use enfilade_stdlib::number::to_f64;
use enfilade_stdlib::plane::Point;
use enfilade_stdlib::{Fallible, Heap, UnitPart, Word};

use super::survey::{each, outline, parts, present};
use super::{Battle, Boxes, Game, Outline, Scene};
use crate::{Code, Trouble};

/// The entry of the code that gives the rest of a muster, after those that any battle has.
const PARTICULARS: usize = 3;

pub struct Muster {
    pub outline: Outline,
    pub scene: Scene,
    /// For each piece of the scene, its fields that are not secret.
    pub fields: Vec<Vec<Particular>>,
    /// For each piece of the scene, what it can lose.
    pub boxes: Vec<Vec<Boxes>>,
    pub arrivals: Vec<Arrival>,
}

pub struct Particular {
    pub name: String,
    /// In words for a player.
    pub value: String,
    /// Its value again, if it is in men.
    pub men: Option<f64>,
}

pub struct Arrival {
    /// Its place in the scene.
    pub piece: usize,
    pub turn: usize,
    pub at: Option<Point>,
    pub hex: Option<Hex>,
}

/// `None` if `program` is no scenario. Its rules need have no `sequence turn`.
pub fn muster(program: &Program) -> Option<Result<Muster, Diagnostic>> {
    let kinds = program.battle.counters.iter().flat_map(|counters| &counters.kinds);
    let entries = program.battle.muster?.into_iter().chain(kinds.map(|(strength, _)| *strength));
    let entries: Vec<_> = entries.map(|entry| (entry, Purpose::Explain)).collect();
    let code = Code::with_entries(program, &entries, false);
    let game =
        Game { spare_heaps: Default::default(), outline: outline(program), code, is_told: false };
    Some(take_stock(&game).map_err(|trouble| game.diagnostic(&trouble)))
}

fn take_stock(game: &Game) -> Result<Muster, Trouble> {
    let mut battle = Battle::new(game, 0, &[], Vec::new());
    battle.advance()?;
    let (scene, particulars) = (battle.scene()?, battle.aside(PARTICULARS)?);
    let counters = game.code.program.battle.counters.as_ref();
    let boxes = counters.map(|it| battle.boxes(it, PARTICULARS + 1)).unwrap_or_default();
    let heap = &mut battle.roller.context.heap;
    let [fields, arrivals] = parts(heap, particulars);
    let fields = each(heap, fields, |heap, unit| each(heap, unit, particular));
    Ok(Muster {
        outline: game.outline.clone(),
        scene,
        fields: fields.map_err(Trouble::new)?,
        boxes,
        arrivals: each(heap, arrivals, arrival).map_err(Trouble::new)?,
    })
}

fn particular(heap: &mut Heap, word: Word) -> Fallible<Particular> {
    let [name, value, _, men] = parts(heap, word);
    Ok(Particular {
        name: heap.text(name),
        value: heap.text(value),
        men: present(men).map(|men| to_f64(&heap.number(men))),
    })
}

fn arrival(heap: &mut Heap, word: Word) -> Fallible<Arrival> {
    let [unit, turn, at, hex] = parts(heap, word);
    Ok(Arrival {
        piece: UnitPart::Number.of(heap, unit) as usize - 1,
        turn: turn as usize,
        at: present(at).map(|at| Point::load(heap, at)).transpose()?,
        hex: present(hex).map(Hex::from_word),
    })
}

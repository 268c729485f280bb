//! A scenario as it is laid out, before anything is rolled or played.

use std::sync::Arc;

use enfilade_compiler::Program;
use enfilade_compiler::flow::{Optimisation, Purpose};
use enfilade_geometry::hex::Hex;
use enfilade_geometry::plane::Point;
use enfilade_grammar::Diagnostic;
use enfilade_stdlib::plane::Stored;
use enfilade_values::dice::Generator;
use enfilade_values::number::to_f64;
use enfilade_values::{Fallible, Heap, UnitPart, Word};

use super::driver::Driver;
use super::survey::{each, outline, parts, present};
use super::{Battle, Boxes, Game, Outline, Scene};
use crate::{Code, TracedError};

/// The entry of the code that gives the rest of a deployment, after those that any battle has.
const PARTICULARS: usize = 3;

/// A scenario as it is laid out, with all that a roster says of its units.
pub struct Deployment {
    pub outline: Outline,
    pub scene: Scene,
    /// For each piece of the scene, its fields that are not secret.
    pub fields: Vec<Vec<Particular>>,
    /// For each piece of the scene, what it can lose.
    pub boxes: Vec<Vec<Boxes>>,
    pub arrivals: Vec<Arrival>,
}

/// One field of a unit, with the value that it is deployed with.
pub struct Particular {
    pub name: String,
    /// In words for a player.
    pub value: String,
    /// Its value again, if it is in men.
    pub men: Option<f64>,
}

/// When and where a reinforcement or a reserve comes on.
pub struct Arrival {
    /// Its place in the scene.
    pub piece: usize,
    /// `None` if it is in reserve.
    pub turn: Option<usize>,
    pub at: Option<Point>,
    pub hex: Option<Hex>,
}

/// `None` if `program` is no scenario. Its rules need have no `sequence turn`.
pub fn deploy(program: &Arc<Program>) -> Option<Result<Deployment, Diagnostic>> {
    let kinds = program.battle.counters.iter().flat_map(|counters| &counters.kinds);
    let entries =
        program.battle.deployment?.into_iter().chain(kinds.map(|(strength, _)| *strength));
    let entries: Vec<_> = entries.map(|entry| (entry, Purpose::Explain)).collect();
    let code = Code::with_entries(program, &entries, Optimisation::Light);
    let game = Arc::new(Game { outline: outline(program), code, is_told: false });
    let stock = Battle::new(&game).drive(take_stock);
    Some(stock.map_err(|error| game.diagnostic(&error)))
}

fn take_stock(driver: &mut Driver) -> Result<Deployment, TracedError> {
    let program = &driver.roller.context.code.program;
    driver.advance(&mut Generator::new(0, 0))?;
    let scene = driver.scene()?;
    let particulars = driver.aside(PARTICULARS)?;
    let counters = program.battle.counters.as_ref();
    let boxes = counters.map(|it| driver.boxes(it, PARTICULARS + 1)).unwrap_or_default();
    let heap = &mut driver.roller.context.heap;
    let [fields, arrivals] = parts(heap, particulars);
    let fields = each(heap, fields, |heap, unit| each(heap, unit, particular));
    let mut arrivals = each(heap, arrivals, arrival).map_err(TracedError::new)?;
    // The library that a save carries may not list them.
    if let Some(&reserves) = heap.get(particulars).get(2) {
        arrivals.extend(each(heap, reserves, reserve).map_err(TracedError::new)?);
    }
    Ok(Deployment {
        outline: outline(program),
        scene,
        fields: fields.map_err(TracedError::new)?,
        boxes,
        arrivals,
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
    Ok(Arrival { turn: Some(turn as usize), ..awaited(heap, [unit, at, hex])? })
}

fn reserve(heap: &mut Heap, word: Word) -> Fallible<Arrival> {
    awaited(heap, parts(heap, word))
}

/// A unit and where it would come on, with no turn.
fn awaited(heap: &mut Heap, [unit, at, hex]: [Word; 3]) -> Fallible<Arrival> {
    Ok(Arrival {
        piece: UnitPart::Number.of(heap, unit) as usize - 1,
        turn: None,
        at: present(at).map(|at| Point::load(heap, at)).transpose()?,
        hex: present(hex).map(Hex::from_number),
    })
}

//! About how many bytes the parts of an account come to, in whichever form is longest.

use enfilade_values::Value;

use crate::trace::{Call, Event, Step};

/// The usual words and marks of a line.
pub const LINE: usize = 100;

/// A page and JSON spell some characters out, in up to six bytes.
pub fn of_text(text: &str) -> usize {
    let is_spelt_out = |byte: &u8| byte.is_ascii_control() || b"\"&<>\\".contains(byte);
    text.len() + 5 * text.bytes().filter(is_spelt_out).count()
}

pub fn of_step(step: &Step) -> usize {
    let own = match &step.event {
        Event::Call(Call { name, title, inputs, row, result, .. }) => {
            let texts = inputs.iter().map(|input| &input.0).chain([name]).chain(title).chain(row);
            let values = inputs.iter().map(|input| &input.1).chain(result);
            texts.map(|text| of_text(text)).sum::<usize>() + of_values(values)
        }
        Event::Dice { die, faces, .. } => of_text(die) + of_values(faces),
        Event::Read { given, result, left, .. } => {
            of_values(given.iter().chain([result]).chain(left.iter().flatten()))
        }
        Event::Modifier { title, value, .. } => of_text(title) + of_values([value]),
        Event::Odds(_, value) => of_values([value]),
        Event::Log(text) => of_text(text),
        Event::Choice { taken, .. } => taken.iter().map(String::len).sum(),
    };
    LINE + step.depth + own
}

fn of_values<'a>(values: impl IntoIterator<Item = &'a Value>) -> usize {
    // Until the turn ends a part is held as a value, which is larger than its text.
    const PART: usize = 20;
    let one = |value: &Value| match value.parts() {
        1 => PART,
        parts => PART * parts + of_text(&value.to_string()),
    };
    values.into_iter().map(one).sum()
}

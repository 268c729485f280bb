//! A move as one line of a save. Faces, sides and options are counted from 1.
//!
//! | Line | Move |
//! |---|---|
//! | `roll 6: 3 5` | the third and fifth faces of a die of six |
//! | `side 2 of 4: 1 3` | the second side takes the first and third of four options |
//! | `side 2 at: 304800 508000` | the second side names a point, in micrometres east and north |
//! | `hand roll 6: 3 5`, `hand side 2 of 4:` | the same, from a person |

use enfilade_geometry::plane::Point;

use crate::moves::Move;

pub fn write(made: &Move) -> String {
    let counted = |places: &[usize]| -> String {
        places.iter().map(|place| format!(" {}", place + 1)).collect()
    };
    let line = match made {
        Move::Roll { sides, faces, .. } => format!("roll {sides}:{}", counted(faces)),
        Move::Choice { side, options, chosen, .. } => {
            format!("side {} of {options}:{}", side + 1, counted(chosen))
        }
        Move::Point { side, point, .. } => format!("side {} at: {} {}", side + 1, point.x, point.y),
    };
    if made.is_by_hand() { format!("hand {line}") } else { line }
}

pub fn read(line: &str) -> Option<Move> {
    let place = |word: &str| word.parse::<usize>().ok()?.checked_sub(1);
    let (what, numbers) = line.split_once(':')?;
    let numbers: Vec<&str> = numbers.split_whitespace().collect();
    let places_among = |count: &str| {
        let count: usize = count.parse().ok()?;
        let places = numbers.iter().map(|word| place(word).filter(|&at| at < count));
        Some((places.collect::<Option<Vec<_>>>()?, count))
    };
    let (by_hand, what) = what.strip_prefix("hand ").map_or((false, what), |what| (true, what));
    match (&what.split(' ').collect::<Vec<_>>()[..], &numbers[..]) {
        (["roll", sides], _) => {
            let (faces, sides) = places_among(sides)?;
            Some(Move::Roll { sides, faces, by_hand })
        }
        (["side", side, "of", options], _) => {
            let (chosen, options) = places_among(options)?;
            Some(Move::Choice { side: place(side)?, options, chosen, by_hand })
        }
        (["side", side, "at"], [x, y]) => {
            let point = Point { x: x.parse().ok()?, y: y.parse().ok()? };
            Some(Move::Point { side: place(side)?, point, by_hand })
        }
        _ => None,
    }
}

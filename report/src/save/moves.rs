//! A move as one line of a save. Faces, sides and options are counted from 1.
//!
//! | Line | Move |
//! |---|---|
//! | `roll 6: 3 5` | the third and fifth faces of a die of six |
//! | `side 2 of 4: 1 3` | the second side takes the first and third of four options |
//! | `hand roll 6: 3 5`, `hand side 2 of 4:` | the same, from a person |

use enfilade_runtime::battle::Move;

pub fn write(made: &Move) -> String {
    let (what, places, by_hand) = match made {
        Move::Roll { sides, faces, by_hand } => (format!("roll {sides}"), faces, by_hand),
        Move::Choice { side, options, chosen, by_hand } => {
            (format!("side {} of {options}", side + 1), chosen, by_hand)
        }
    };
    let places: String = places.iter().map(|place| format!(" {}", place + 1)).collect();
    format!("{}{what}:{places}", if *by_hand { "hand " } else { "" })
}

pub fn read(line: &str) -> Option<Move> {
    let place = |word: &str| word.parse::<usize>().ok()?.checked_sub(1);
    let (what, places) = line.split_once(':')?;
    let places: Vec<usize> = places.split_whitespace().map(place).collect::<Option<_>>()?;
    let among = |count: &str| count.parse().ok().filter(|count| places.iter().all(|at| at < count));
    let (by_hand, what) = what.strip_prefix("hand ").map_or((false, what), |what| (true, what));
    match what.split(' ').collect::<Vec<_>>()[..] {
        ["roll", sides] => Some(Move::Roll { sides: among(sides)?, faces: places, by_hand }),
        ["side", side, "of", options] => {
            let (side, options) = (place(side)?, among(options)?);
            Some(Move::Choice { side, options, chosen: places, by_hand })
        }
        _ => None,
    }
}

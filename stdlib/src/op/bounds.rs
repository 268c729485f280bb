//! The check behind a range type such as `1..10`.

use enfilade_values::dice::Pool;
use enfilade_values::{Fallible, Heap, NONE, RuntimeError, Type, Types, Word, limits};

pub fn check(types: &Types, heap: &mut Heap, ty: &Type, what: &str, word: Word) -> Fallible<Word> {
    let mut pending = vec![(ty, word)];
    let mut parts = 0;
    while let Some((ty, word)) = pending.pop() {
        parts += 1;
        if parts > limits::VALUE_PARTS {
            return Err(RuntimeError::too_large("This value", limits::VALUE_PARTS, "parts"));
        }
        match ty {
            Type::Bounded(low, high) if word < *low || high.is_some_and(|high| word > high) => {
                let message = format!("{what} must be {}, but this is {word}", types.name(ty));
                return Err(RuntimeError::new("out-of-range", message)
                    .help("Hold it inside with `clamp`, or declare a wider range."));
            }
            Type::Optional(inner) if word != NONE => pending.push((inner, word)),
            Type::Tuple(types) => pending.extend(types.iter().zip(heap.get(word).iter().copied())),
            Type::List(item) => pending.extend(heap.get(word).iter().map(|&word| (&**item, word))),
            Type::Pool(face) => {
                pending.extend(Pool::load(heap, word).faces.iter().map(|&word| (&**face, word)));
            }
            _ => {}
        }
    }
    heap.charge(parts);
    Ok(word)
}

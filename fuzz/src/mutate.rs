//! Changes to whole words and lines. Most changes to single bytes get no further than the parser.

use enfilade_values::dice::Generator;

const NUMBERS: &str = "0 1 2 3 7 12 100 1000 10000 -1 0.5 0.000001 (1/3) 2147483648 4294967296 \
                       9223372036854775807 (-9223372036854775807-1) 99999999999999999999";
const VALUES: &str = "d6 2d6 0d6 (d3)d4 (d6-3) d([1,1,2]) none [] [1,2] (1,2) true 1..3 3..1 4+ 1in \
                      0in 90deg 1h return break continue";
const SIGNS: &str = "+ - * / < <= == != >= > .. , = += -=";

/// `None` leaves it to libFuzzer, which has the dictionary and knows what has been compared.
pub fn by_words(bytes: &[u8], seed: u32) -> Option<Vec<u8>> {
    let mut dice = Generator::new(seed.into(), 0);
    let mut below = |count: usize| dice.below(count);
    let how = below(12);
    let mut pieces: Vec<&[u8]> = match how {
        0..4 => return None,
        4..6 => bytes.split_inclusive(|&byte| byte == b'\n').collect(),
        _ => bytes.chunk_by(|&a, &b| kind(a) == kind(b) && kind(a) != Kind::Other).collect(),
    };
    if pieces.is_empty() {
        return None;
    }
    if how < 6 {
        let (at, other) = (below(pieces.len()), below(pieces.len()));
        match below(3) {
            0 => _ = pieces.remove(at),
            1 => pieces.swap(at, other),
            _ => pieces.insert(at, pieces[other]),
        }
        return Some(pieces.concat());
    }
    let wanted = [Kind::Word, Kind::Word, Kind::Number, Kind::Number, Kind::Sign][below(5)];
    let places: Vec<usize> =
        (0..pieces.len()).filter(|&at| kind(pieces[at][0]) == wanted).collect();
    let [at, other] = [(); 2].map(|()| places.get(below(places.len().max(1))).copied());
    let stock = match (wanted, below(4)) {
        (Kind::Sign, _) => Some(SIGNS),
        (_, 0) => Some(VALUES),
        (Kind::Number, _) => Some(NUMBERS),
        _ => None,
    };
    pieces[at?] = match stock.map(|stock| stock.split(' ').collect::<Vec<_>>()) {
        Some(stock) => stock[below(stock.len())].as_bytes(),
        None => pieces[other?],
    };
    Some(pieces.concat())
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Word,
    Number,
    Sign,
    Other,
}

fn kind(byte: u8) -> Kind {
    match byte {
        b'a'..=b'z' | b'A'..=b'Z' | b'_' => Kind::Word,
        b'0'..=b'9' => Kind::Number,
        b'+' | b'-' | b'*' | b'/' | b'<' | b'>' | b'=' => Kind::Sign,
        _ => Kind::Other,
    }
}

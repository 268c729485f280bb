//! What counts as a word, and which words are special.

/// The reserved words, each with a name to use in its place. The list never grows.
const RESERVED: [(&str, &str); 23] = [
    ("and", "both"),
    ("or", "either"),
    ("not", "without"),
    ("is", "is_so"),
    ("as", "as_if"),
    ("in", "inside"),
    ("if", "condition"),
    ("else", "other"),
    ("match", "matched"),
    ("for", "in_favour"),
    ("while", "during"),
    ("break", "broken"),
    ("continue", "carry_on"),
    ("return", "go_back"),
    ("let", "allow"),
    ("var", "variable"),
    ("otherwise", "fallback"),
    ("true", "yes"),
    ("false", "no"),
    ("none", "no_cover"),
    ("over", "overshot"),
    ("under", "undershot"),
    ("exactly", "exact"),
];

/// Words that begin a declaration and nothing else, when a name or title follows them.
pub const DECLARATIONS: [&str; 13] = [
    "question",
    "answer",
    "rule",
    "table",
    "modifiers",
    "enum",
    "record",
    "setting",
    "example",
    "measure",
    "unit",
    "decision",
    "sequence",
];

/// A name to use in place of `word`, if `word` is reserved.
pub fn instead_of_reserved(word: &str) -> Option<String> {
    if is_die(word) {
        return Some(format!("{}_roll", word.to_lowercase()));
    }
    let listed = RESERVED.iter().find(|(known, _)| *known == word);
    listed.map(|(_, other)| (*other).to_owned())
}

/// Whether `text` could be declared as a name.
pub fn is_name(text: &str) -> bool {
    let is_word = !text.is_empty()
        && first_word(text) == text
        && !text.starts_with(|c: char| c.is_ascii_digit());
    is_word && instead_of_reserved(text).is_none()
}

pub fn is_die(word: &str) -> bool {
    word.strip_prefix(['d', 'D'])
        .is_some_and(|sides| !sides.is_empty() && sides.bytes().all(|b| b.is_ascii_digit()))
}

pub fn is_word_char(c: char) -> bool {
    c.is_alphabetic() || c.is_ascii_digit() || c == '_'
}

/// Each word of `text`, in order. Those in comments and quotation marks are among them.
pub fn words_in(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|c| !is_word_char(c)).filter(|word| !word.is_empty())
}

/// The word at the start of `text`, which may be empty.
pub fn first_word(text: &str) -> &str {
    &text[..text.find(|c| !is_word_char(c)).unwrap_or(text.len())]
}

/// The word at the end of `text`, which may be empty.
pub fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(is_word_char).len()..]
}

/// Whether `word` is `keyword` with a letter added, left out or changed, or with two swapped.
pub fn is_slip_for(word: &str, keyword: &str) -> bool {
    let (mut typed, mut meant) = (word.as_bytes(), keyword.as_bytes());
    while let ([a, typed_rest @ ..], [b, meant_rest @ ..]) = (typed, meant)
        && a == b
    {
        (typed, meant) = (typed_rest, meant_rest);
    }
    while let ([typed_rest @ .., a], [meant_rest @ .., b]) = (typed, meant)
        && a == b
    {
        (typed, meant) = (typed_rest, meant_rest);
    }
    match (typed, meant) {
        ([a, b], [c, d]) => (a, b) == (d, c),
        _ => typed.len().max(meant.len()) == 1,
    }
}

/// The fraction that a character such as `½` stands for.
pub fn vulgar_fraction(c: char) -> Option<(u8, u8)> {
    let tops = [1, 1, 2, 1, 3, 1, 2, 3, 4, 1, 5, 1, 3, 5, 7];
    let bottoms = [2, 3, 3, 4, 4, 5, 5, 5, 5, 6, 6, 8, 8, 8, 8];
    let index = "½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞".chars().position(|known| known == c)?;
    Some((tops[index], bottoms[index]))
}

/// The start of `text`, short enough to quote inside a sentence.
pub fn shorten(text: &str) -> String {
    const LONGEST: usize = 60;
    let kept: String = text.chars().take_while(|&c| c != '\n').take(LONGEST).collect();
    if kept.len() < text.len() { kept + " ..." } else { kept }
}

/// `text` on one line, with nothing in it that a terminal would obey or that reorders what is
/// shown.
pub fn plain(text: &str) -> String {
    let safe = |c: char| match c {
        '\n' | '\t' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.chars().map(safe).collect()
}

/// The digits of a whole number, with commas between the thousands.
pub fn with_commas(digits: &str) -> String {
    let mut grouped = String::new();
    for (at, digit) in digits.chars().enumerate() {
        grouped.extend((at > 0 && (digits.len() - at).is_multiple_of(3)).then_some(','));
        grouped.push(digit);
    }
    grouped
}

/// A cell of the `|---|---|` line that Markdown draws under the headings.
pub(crate) fn is_ruling(cell: &str) -> bool {
    cell.len() > 1 && cell.chars().all(|c| "-:+ ".contains(c))
}

/// Whether a trimmed line of code has only `@` notes, which belong to whatever is on the next.
pub(crate) fn is_only_notes(line: &str) -> bool {
    let ends_in_a_bare_note = line.trim_end_matches(char::is_alphanumeric).ends_with('@');
    line.starts_with('@') && (line.ends_with(')') || ends_in_a_bare_note)
}

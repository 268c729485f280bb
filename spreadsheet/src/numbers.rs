//! Counts of men and guns, as people and their programs write them.

use crate::limits::ROW_STRENGTH;

/// The marks that may be decimal points in a column, and so cannot be trusted to part thousands.
pub fn doubtful_marks<'a>(
    delimiter: Option<char>,
    cells: impl Iterator<Item = &'a str>,
) -> Vec<char> {
    let mut doubtful = match delimiter {
        Some(',') => return vec!['.'],
        None => vec!['.'],
        Some(_) => Vec::new(),
    };
    // A column that is shown to three decimal places has them in every cell.
    let cells: Vec<&str> = cells.filter(|cell| !cell.is_empty()).collect();
    let places = |mark: char| cells.iter().filter_map(move |cell| cell.rsplit_once(mark));
    for mark in ['.', ','] {
        let is_everywhere =
            places(mark).filter(|(_, after)| *after == "000").count() == cells.len();
        let is_decimal = places(mark).any(|(_, after)| after.len() < 3);
        if is_everywhere || is_decimal {
            doubtful.push(mark);
        }
    }
    doubtful.extend((delimiter == Some(';')).then_some(','));
    doubtful
}

/// Why a cell cannot be read as a number of men or guns.
#[derive(Debug, PartialEq)]
pub enum NotACount {
    Other,
    Fraction,
    /// Its mark may part thousands, or be a decimal point.
    Ambiguous,
    TooLarge,
}

/// `unit` is a word that may follow the number.
pub fn count(text: &str, unit: &str, doubtful: &[char]) -> Result<u64, NotACount> {
    let lower = text.to_lowercase();
    let text = lower.strip_suffix(unit).unwrap_or(&lower).trim_end();
    // A leading apostrophe is how a spreadsheet program is told to keep a number as text.
    let text = text.strip_prefix(['\'', '+']).unwrap_or(text);
    if let Some((digits, zeros)) = in_exponent_form(text) {
        return count(&(digits + &"0".repeat(zeros?)), unit, doubtful);
    }
    let marks: Vec<char> = text.chars().filter(|c| !c.is_ascii_digit()).collect();
    let mut groups: Vec<&str> = text.split(|c: char| !c.is_ascii_digit()).collect();
    if groups.contains(&"") || marks.iter().any(|&mark| !",. '’".contains(mark)) {
        return Err(NotACount::Other);
    }
    let leads_thousands = groups[0].len() <= 3 && !groups[0].starts_with('0');
    let has_decimals = match marks[..] {
        [',' | '.'] if groups[1].len() != 3 || !leads_thousands => true,
        [only] if doubtful.contains(&only) => return Err(NotACount::Ambiguous),
        [first, .., last @ (',' | '.')] => first != last,
        _ => false,
    };
    let decimals = if has_decimals { groups.pop().unwrap_or_default() } else { "" };
    let is_grouped =
        groups[1..].iter().zip(&marks).all(|(group, mark)| group.len() == 3 && *mark == marks[0]);
    if groups.len() > 1 && !(is_grouped && leads_thousands) {
        return Err(NotACount::Other);
    }
    if decimals.contains(|digit| digit != '0') {
        return Err(NotACount::Fraction);
    }
    groups.concat().parse().ok().filter(|&count| count <= ROW_STRENGTH).ok_or(NotACount::TooLarge)
}

/// The digits of a number such as `4.2e+02`, and how many zeros must follow them.
pub fn in_exponent_form(text: &str) -> Option<(String, Result<usize, NotACount>)> {
    let (mantissa, exponent) = text.split_once("e+")?;
    let (whole, decimals) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
    let places = usize::from(exponent.parse::<u8>().ok()?);
    let digits = format!("{whole}{decimals}");
    if whole.is_empty() || !digits.chars().all(|c| c.is_ascii_digit()) {
        return None;
    }
    let (kept, rest) = digits.split_at(digits.len().min(whole.len() + places));
    let zeros = if rest.contains(|digit| digit != '0') {
        Err(NotACount::Fraction)
    } else {
        Ok(places.saturating_sub(decimals.len()))
    };
    Some((kept.to_owned(), zeros))
}

#[cfg(test)]
mod tests {
    use super::NotACount::*;
    use super::*;

    #[test]
    fn twelve_hundred_has_many_spellings() {
        let plain = ["1200", "01200", "1200 Men", "'1200", "1200.0", "1200,00", "1200.000"];
        let grouped = ["1,200", "1.200", "1 200", "1'200", "1,200.00", "1.200,0", "1 200,000"];
        let exponents = ["1.20E+03", "1,2000e+3", "12E+2"];
        for text in plain.into_iter().chain(grouped).chain(exponents) {
            assert_eq!(count(text, "men", &[]), Ok(1200), "{text}");
        }
    }

    #[test]
    fn what_is_not_plainly_a_whole_number_is_refused() {
        for text in
            ["-5", "c. 300", "300?", "1,20,0", "12 00", "1e3", "=SUM(A1)", "3/4", "men", "5."]
        {
            assert_eq!(count(text, "men", &[]), Err(Other), "{text}");
        }
        for text in ["302.5", "1,20", "0.500", "1,200.5", "4.205E+02"] {
            assert_eq!(count(text, "men", &[]), Err(Fraction), "{text}");
        }
        assert_eq!(count("1.200", "men", &['.']), Err(Ambiguous));
        assert_eq!(count(&"9".repeat(30), "men", &[]), Err(TooLarge));
    }

    #[test]
    fn a_column_to_three_decimal_places_is_not_taken_for_thousands() {
        assert_eq!(doubtful_marks(Some('\t'), ["302.000", "", "96.000"].into_iter()), ['.']);
        assert_eq!(doubtful_marks(Some('\t'), ["302", "1.000"].into_iter()), []);
    }
}

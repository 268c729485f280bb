//! Points on the table, as a person types and reads them.

use enfilade_geometry::plane::Point;
use enfilade_runtime::battle::Outline;

use crate::layout::figure;

/// The point in a line such as `12in, 20in` or `(12, 20 1/2)`. With no units, it is in the table's.
pub fn read_point(outline: &Outline, line: &str) -> Option<Point> {
    let line = line.trim().to_lowercase();
    let line = line.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(&line);
    let (east, north) = line.split_once(',').or_else(|| line.split_once(' '))?;
    let [(east, east_unit), (north, north_unit)] =
        [amount_and_unit(east)?, amount_and_unit(north)?];
    // In `30, 50cm`, the first may be meant in either unit.
    if east_unit.is_empty() != north_unit.is_empty() {
        return None;
    }
    let length = |amount: f64, unit: &str| {
        let unit = if ["\"", "″"].contains(&unit) { "in" } else { unit };
        let named = outline.length_units.iter().find(|(name, _)| name.to_lowercase() == unit);
        let (_, size) = if unit.is_empty() { &outline.length_unit } else { named? };
        Some((amount * size).round() as i64)
    };
    Some(Point { x: length(east, east_unit)?, y: length(north, north_unit)? })
}

/// How far east and north `point` is, in the table's unit, as it may be typed.
pub fn coordinates(outline: &Outline, point: Point) -> [String; 2] {
    let (unit, size) = &outline.length_unit;
    [point.x, point.y].map(|length| figure(length as f64 / size, 2).replace(',', "") + unit)
}

fn amount_and_unit(text: &str) -> Option<(f64, &str)> {
    let is_of_a_number = |c: char| c.is_ascii_digit() || "-./ ".contains(c);
    let (number, unit) = text.split_at(text.find(|c| !is_of_a_number(c)).unwrap_or(text.len()));
    let whole = |digits: &str| digits.parse::<u32>().ok().map(f64::from);
    let fraction = |text: &str| {
        let (above, below) = text.split_once('/')?;
        Some(whole(above)? / whole(below)?)
    };
    let amount = match number.split_whitespace().collect::<Vec<_>>()[..] {
        [only] => only.parse().ok().or_else(|| fraction(only))?,
        [first, rest] => whole(first)? + fraction(rest)?,
        _ => return None,
    };
    amount.is_finite().then_some((amount, unit.trim()))
}

#[test]
fn a_point_is_read_in_any_unit_or_not_at_all() {
    let units = vec![("in".to_owned(), 25_400.0), ("cm".to_owned(), 10_000.0)];
    let outline =
        Outline { length_unit: units[0].clone(), length_units: units, ..Outline::default() };
    let read = |line| read_point(&outline, line).map(|point| (point.x, point.y));
    for line in ["2, 1.5", "2 1.5", "(2IN,3/2in)", "2\", 1 1/2\"", "5.08 cm, 1.5in", "2in 1.5in"] {
        assert_eq!(read(line), Some((50_800, 38_100)), "{line}");
    }
    for line in
        ["2", "2,", "2, 3, 4", "2,5 3", "2, 3cm", "2yd, 3yd", "1/0, 2", "1e3, 2", "inf, nan"]
    {
        assert_eq!(read(line), None, "{line}");
    }
}

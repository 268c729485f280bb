mod measuring;
mod moves;
mod moves_at_random;
mod moving;
mod reference;
mod terrain;

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};

use super::{Footprint, Point};

const INCH: i64 = 25_400;
const DEGREE: i64 = 1000;

/// Tries `property` on the same `cases` every time. `PROPTEST_CASES` asks for more.
fn holds<S: Strategy>(cases: u32, inputs: S, property: impl Fn(S::Value)) {
    #[expect(clippy::disallowed_methods, reason = "only the tests read it")]
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    let config = ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1863),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    let outcome = TestRunner::new(config).run(&inputs, |input| {
        property(input);
        Ok(())
    });
    if let Err(failure) = outcome {
        panic!("{failure}");
    }
}

fn inches(x: i64, y: i64) -> Point {
    Point { x: x * INCH, y: y * INCH }
}

/// A footprint with no size.
fn spot(position: Point) -> Footprint {
    Footprint { position, ..Footprint::default() }
}

/// Four inches by one, with its position in inches and its facing in degrees.
fn line(x: i64, y: i64, facing: i64) -> Footprint {
    Footprint { position: inches(x, y), facing: facing * DEGREE, width: 4 * INCH, depth: INCH }
}

/// Up to so many inches. Half are whole inches, so that things often line up exactly.
fn lengths(most: i64) -> impl Strategy<Value = i64> {
    prop_oneof![(0..=most).prop_map(|length| length * INCH), 0..=most * INCH]
}

fn angles() -> impl Strategy<Value = i64> {
    prop_oneof![(0..8_i64).prop_map(|eighths| eighths * 45 * DEGREE), 0..360 * DEGREE]
}

/// On a table that is a foot square.
fn points() -> impl Strategy<Value = Point> {
    let on_grid = (0..=12_i64, 0..=12_i64).prop_map(|(x, y)| inches(x, y));
    prop_oneof![on_grid, (0..=12 * INCH, 0..=12 * INCH).prop_map(|(x, y)| Point { x, y })]
}

/// Some have no width, or no depth, or neither.
fn footprints() -> impl Strategy<Value = Footprint> {
    (points(), angles(), lengths(4), lengths(2))
        .prop_map(|(position, facing, width, depth)| Footprint { position, facing, width, depth })
}

/// At least a millimetre each way.
fn blocks() -> impl Strategy<Value = Footprint> {
    footprints().prop_map(|it| Footprint {
        width: it.width.max(1000),
        depth: it.depth.max(1000),
        ..it
    })
}

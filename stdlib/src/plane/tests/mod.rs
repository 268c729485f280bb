mod examples;
mod library;
mod limits;

use enfilade_geometry::plane::{Footprint, Point};
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};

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

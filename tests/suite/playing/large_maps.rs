//! Maps at the limits of both size and features.

use std::collections::BTreeSet;

use crate::support::Folder;

const GAME: &str = "ruleset game
sides blue, red
enum Terrain { woods, field, road, creek, wall }
unit Brigade {}
sequence turn { phase wait {} }
";

fn assert_holds(extent: &str, features: Vec<String>, condition: &str) {
    assert_eq!(features.len(), 2000);
    let (folder, features) = (Folder::empty().capped(), features.join("\n"));
    let scenario = format!("scenario big of game\nclock 2 turns\nmap {extent} {{\n{features}\n}}");
    folder.write("game.rules", GAME).write("big.rules", scenario);
    let ran = folder.run(&["roll", "-r", "big", condition]);
    assert!(ran.out.contains("Result: true"), "{}", ran.said());
    assert_eq!(folder.shell("play big --seed 1 --format json").json()["finished"], true);
}

#[test]
fn the_largest_hex_map_takes_the_most_features() {
    let (mut features, mut wooded) = (vec!["field elsewhere".to_owned()], BTreeSet::new());
    for n in 0..1459 {
        let (column, row, size) = (1 + n * 7 % 140, 1 + n * 11 % 139, n % 40);
        let (east, south) = (column + size, row + size);
        features.push(format!("woods in {east:03}{row:03} to {column:03}{south:03}"));
        wooded.extend((column..=east).flat_map(|x| (row..=south).map(move |y| (x, y))));
    }
    for column in 1..=180 {
        features.push(format!("road \"Pike\" through {column:03}001, {column:03}181"));
        features.push(format!("creek right of {column:03}181, {column:03}001"));
        features.push(format!("wall between {column:03}001 and {column:03}002"));
    }
    // Each road crosses 180 sides. Two columns share 361.
    let counts = format!(
        "[hexes_with(woods).size, hexes_with(field).size] == [{}, {}] and \
         [road, creek, wall].map(each => hexsides_with(each).size) == [180 * 180, 180 * 361, 180]",
        wooded.len(),
        181 * 181 - wooded.len()
    );
    assert_holds("hexes 001001 to 181181 even columns down", features, &counts);
}

#[test]
fn a_table_takes_the_most_features_and_corners() {
    let wood = |n: usize| {
        let (x, y) = (n % 50 * 30, n / 50 * 30);
        let arch = (0..25).map(|step| format!("({}in, {}in)", x + step, y + step.min(24 - step)));
        format!("woods area {}", arch.collect::<Vec<_>>().join(", "))
    };
    let condition =
        "terrain_at((1482in, 1175in)) == [woods] and terrain_at((1482in, 1190in)) == []";
    assert_holds("table 1500in by 1200in", (0..2000).map(wood).collect(), condition);
}

#[test]
fn a_table_takes_many_areas_that_are_each_searched_for_a_twist() {
    let feature = |n: usize| {
        let count = if n < 300 { 100 } else { 3 };
        let arch =
            (0..count).map(|at: usize| format!("({at}.25in, {}in)", n + at.min(count - 1 - at)));
        format!("woods area {}", arch.collect::<Vec<_>>().join(", "))
    };
    let condition = "terrain_at((50in, 340in)) == [woods] and terrain_at((50in, 350in)) == []";
    assert_holds("table 100in by 2100in", (0..2000).map(feature).collect(), condition);
}

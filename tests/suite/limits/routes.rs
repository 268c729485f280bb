//! The limits on moves.

use enfilade_geometry::limits::HAZARD_ROUTES;

use super::{passes, refused};
use crate::support::{Folder, Ran};

/// Where every hex is a hazard, each path that takes no needless step is a choice of its own.
fn through_a_minefield(allowance: usize) -> Ran {
    let routes = format!(
        "lay_hexes(0101, 4040); hex_moves(Scout(), {allowance}, HexLimits(hazards: all_hexes()), from: 2020).size"
    );
    let folder = Folder::empty().capped();
    folder
        .write("game.rules", "ruleset game\nunit Scout {}")
        .run(&["roll", &routes, "-r", "game", "--seed", "1"])
}

#[test]
fn routes_that_differ_in_their_hazards_are_limited() {
    // There are 6 * (2^n - 1) shortest paths of n steps, so 6 * (2^(n+1) - n - 2) + 1 of up to n.
    let routes: usize = passes(through_a_minefield(6))
        .lines()
        .find_map(|line| line.strip_prefix("Result: ")?.parse().ok())
        .unwrap();
    assert!((721..HAZARD_ROUTES).contains(&routes), "{routes}");
    refused("hazard_routes", through_a_minefield(19));
}

//! The library's functions, as a player would say them.
//!
//! `{0}` is a function's first input, and so on. `{is}` is "is" or "are", with "not" after it if the
//! test is denied, and `{not}` is just that "not". Of two wordings for one name, the longer that has
//! all of its inputs is used.

/// Names of things, which can stand in a sentence without brackets.
pub const NOUNS: &[(&str, &str)] = &[
    ("sum", "the total of {0}"),
    ("size", "the number of {0}"),
    ("highest", "the highest of {0}"),
    ("highest", "the highest {1} of {0}"),
    ("lowest", "the lowest of {0}"),
    ("lowest", "the lowest {1} of {0}"),
    ("drop_highest", "all but the highest of {0}"),
    ("drop_highest", "all but the highest {1} of {0}"),
    ("drop_lowest", "all but the lowest of {0}"),
    ("drop_lowest", "all but the lowest {1} of {0}"),
    ("largest_set", "the largest set of matching dice in {0}"),
    ("longest_run", "the longest run in {0}"),
    ("draw", "one drawn from {0}"),
    ("first", "the first of {0}"),
    ("last", "the last of {0}"),
    ("take", "the first {1} of {0}"),
    ("min", "the lowest of {0}"),
    ("min", "the lower of {0} and {1}"),
    ("min", "the lowest of {0}, {1} and {2}"),
    ("max", "the highest of {0}"),
    ("max", "the higher of {0} and {1}"),
    ("max", "the highest of {0}, {1} and {2}"),
    ("mean", "the average of {0}"),
    ("title", "{0}"),
    ("hex", "{0}"),
    ("distance", "the distance from {0} to {1}"),
    ("centre", "the centre of {0}"),
    ("nearest_point", "the point of {0} nearest to {1}"),
    ("bearing", "the bearing from {0} to {1}"),
    ("angle_to", "the turn for {0} to face {1}"),
    ("turn_between", "the turn from {0} to {1}"),
    ("point_from", "the point {2} from {0} on a bearing of {1}"),
    ("aspect", "the side of {0} facing {1}"),
    ("shifted", "the place of {0} after moving {1}"),
    ("wheeled", "the place of {0} after wheeling {1}"),
    ("pivoted", "the place of {0} after pivoting {1}"),
    ("wheel_distance", "the distance for {0} to wheel {1}"),
    ("table_corner", "the north-east corner of the table"),
    ("distance_to_edge", "the distance from {0} to the table’s edge"),
    ("terrain_at", "the terrain under {0}"),
    ("terrain_near", "the terrain touching {0}"),
    ("terrain_near", "the terrain within {1} of {0}"),
    ("nearest_terrain", "the nearest {1} to {0}"),
    ("ground_along", "the stretches of ground from {0} to {1}"),
    ("units", "the {0} units in play"),
    ("units", "the {0} units of {1}"),
    ("roster", "the {0} units in or out of play"),
    ("enemies", "the enemies of {0}"),
    ("enemies", "the {1} enemies of {0}"),
    ("friends", "the friends of {0}"),
    ("friends", "the {1} friends of {0}"),
    ("subordinates", "the {1} units under {0}"),
    ("only", "the {1} units among {0}"),
    ("touching", "the units touching {0}"),
    ("units_between", "the units between {0} and {1}"),
    ("room", "the room for {0} to move up to {1}"),
    ("hex_at", "the hex in column {0} and row {1}"),
    ("hex_column", "the column of {0}"),
    ("hex_row", "the row of {0}"),
    ("all_hexes", "the hexes of the map"),
    ("hex_distance", "the distance from {0} to {1}"),
    ("neighbours", "the hexes next to {0}"),
    ("neighbour", "the hex next to {0} on a bearing of {1}"),
    ("hexes_within", "the hexes within {1} of {0}"),
    ("hex_bearing", "the bearing from {0} to {1}"),
    ("hex_line", "the hexes in a line from {0} to {1}"),
    ("terrain_in", "the terrain in {0}"),
    ("terrain_between", "the terrain between {0} and {1}"),
    ("hexes_with", "the hexes with {0}"),
    ("hexsides_with", "the hexsides with {0}"),
    ("units_in", "the units in {0}"),
    ("hex_aspect", "the side of {0} facing {1}"),
    ("front_hexes", "the hexes in front of {0}"),
    ("turn_number", "the turn"),
    ("turns_left", "the number of turns left"),
    ("time_of_day", "the time of day"),
    ("day_number", "the day"),
    ("reinforcements", "the units yet to arrive"),
];

/// Phrases that run on, and so need brackets inside another.
pub const CLAUSES: &[(&str, &str)] = &[
    ("count", "the number of {0} that show {1}"),
    ("keep", "{0}, keeping only dice that show {1}"),
    ("drop", "{0}, dropping dice that show {1}"),
    ("reroll", "{0}, rerolling once any die that shows {1}"),
    ("explode", "{0}, adding a die for each that shows {1}, up to {2} times over"),
    ("pair_off", "{0} paired off against {1}"),
    ("sorted", "{0}, lowest first"),
    ("reversed", "{0}, last first"),
    ("clamp", "{0}, but no less than {1} and no more than {2}"),
    ("abs", "{0}, ignoring its sign"),
    ("remainder", "what is left over from {0} ÷ {1}"),
    ("round", "{0}, rounded"),
    ("round", "{0}, to the nearest {1}"),
    ("round_up", "{0}, rounded up"),
    ("round_up", "{0}, rounded up to a multiple of {1}"),
    ("round_down", "{0}, rounded down"),
    ("round_down", "{0}, rounded down to a multiple of {1}"),
    ("shift", "{0}, shifted by {1} on its scale"),
    ("chance", "the chance that {0}"),
];

/// For the functions of lists, when the second input is `item => ...`.
pub const LOOPS: &[(&str, &str)] = &[
    ("sum", "for each of {0}, add {1}"),
    ("count", "the number of {0} where {1}"),
    ("where", "those of {0} where {1}"),
    ("find", "the first of {0} where {1}"),
    ("map", "for each of {0}, {1}"),
    ("flat_map", "for each of {0}, all of {1}"),
    ("min_by", "whichever of {0} is lowest in {1}"),
    ("max_by", "whichever of {0} is highest in {1}"),
    ("sort_by", "{0}, in order of {1}"),
];

pub const TESTS: &[(&str, &str)] = &[
    ("contains", "{1} {is} among {0}"),
    ("even", "{0} {is} even"),
    ("odd", "{0} {is} odd"),
    ("in_contact", "{0} {is} in contact with {1}"),
    ("overlaps", "{0} {is} overlapping {1}"),
    ("in_arc", "{1} {is} in the front arc of {0}"),
    ("at_edge", "{0} {is} at the table’s edge"),
    ("crosses", "the line from {0} to {1} {is} across {2}"),
    ("clear_view", "the view from {0} to {1} {is} clear of {2}"),
    ("line_of_sight", "{1} {is} in sight of {0}"),
    ("hex_line_of_sight", "{1} {is} in sight of {0}"),
    ("fits", "there is {not}room for {0} at {1}"),
    ("has_hex_map", "the map {is} of hexes"),
    ("is_on_map", "{0} {is} on the map"),
    ("is_last_turn", "it {is} the last turn"),
    ("is_night", "it {is} night"),
];

/// How many inputs a wording has a place for.
pub fn inputs_in(wording: &str) -> usize {
    ["{0}", "{1}", "{2}"].iter().filter(|place| wording.contains(**place)).count()
}

/// The fullest wording of `name` that needs no more than the first `given` inputs.
pub fn find(all: &[(&str, &'static str)], name: &str, given: usize) -> Option<&'static str> {
    let own = all.iter().filter(|(known, _)| *known == name).map(|(_, wording)| *wording);
    own.filter(|wording| inputs_in(wording) <= given).max_by_key(|wording| inputs_in(wording))
}

//! Limits on maps and searches. They may grow in a later release, and never shrink.

/// A length or a coordinate on the tabletop, in kilometres. Floating point is still good to a
/// hundredth of a micrometre out there.
pub const PLANE_KILOMETRES: usize = 10;

/// Hexes on a map: fifteen large map sheets. Each has three sides of its own, in one list.
pub const MAP_HEXES: usize = 33_000;

/// Hexes in one chain, which are as many as a list can hold.
pub const CHAIN_HEXES: usize = 100_000;

/// Routes in one move on a hex map, besides the cheapest to each hex, that differ in their hazards.
pub const HAZARD_ROUTES: usize = 10_000;

/// The common denominator of the costs on a hex map. Halves, thirds, quarters and tenths together need 60.
pub const COST_PARTS: usize = 1_000_000_000;

/// Corners and bends in all of the terrain together.
pub const TERRAIN_POINTS: usize = 50_000;

/// Steps in one search of the table, as for a place where a footprint fits. Finding one outside a
/// solid block of a thousand units takes less than half of this.
pub const SEARCH_STEPS: usize = 100_000_000;

/// Places at which one route on the table may bend. A search that has this many takes the best route
/// among them, so on a maze of a table a unit may miss the way.
pub const ROUTE_WAYPOINTS: usize = 128;

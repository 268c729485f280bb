//! The table that binds the library's rules that have no body to Rust.

use enfilade_values::UnitPart;
use enfilade_values::number::Rounding;

use crate::PoolOp;
use crate::chart::{ChartColumn, ChartOp, ChartUse};
use crate::hex::{GridOp, HexOp};
use crate::plane::{MoveOp, PlaneOp};
use crate::{NearbyOp, Op, Surface, UnitOp};

/// What a rule of the library's does when it is declared with no body.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Builtin {
    /// It is called as any rule is, and is one operation.
    Op(Op),
    /// It is called as any rule is, and the compiler writes its code.
    Intrinsic(Intrinsic),
    Generic(Generic),
    Pool(PoolFunction),
    Fold(Fold),
    Special(Special),
    Units(UnitFunction),
}

impl Builtin {
    /// All that a name is bound to. `sum` has three: for a pool, for a list, and with `x => ...`.
    pub fn named(name: &str) -> impl Iterator<Item = &'static Self> {
        BUILTINS.iter().filter(move |row| row.0 == name).map(|row| &row.1)
    }
}

/// Gives each of these types `named`, which finds the binding of that type that a name has.
macro_rules! found_by_name {
    ($($variant:ident($type:ty)),*) => {$(
        impl $type {
            pub fn named(name: &str) -> Option<Self> {
                Builtin::named(name).find_map(|builtin| match *builtin {
                    Builtin::$variant(function) => Some(function),
                    _ => None,
                })
            }
        }
    )*};
}

found_by_name!(Generic(Generic), Pool(PoolFunction), Fold(Fold), Special(Special));

/// A name stays here for as long as the library of some save declares it.
pub(super) const BUILTINS: &[(&str, Builtin)] = &[
    // Numbers and order
    ("min", Builtin::Generic(Generic::Min)),
    ("max", Builtin::Generic(Generic::Max)),
    ("clamp", Builtin::Generic(Generic::Clamp)),
    ("abs", Builtin::Generic(Generic::Abs)),
    ("even", Builtin::Generic(Generic::Even)),
    ("odd", Builtin::Generic(Generic::Odd)),
    ("remainder", Builtin::Generic(Generic::Remainder)),
    ("round", Builtin::Generic(Generic::Round(Rounding::Nearest))),
    ("round_up", Builtin::Generic(Generic::Round(Rounding::Up))),
    ("round_down", Builtin::Generic(Generic::Round(Rounding::Down))),
    ("shift", Builtin::Generic(Generic::Shift)),
    ("all", Builtin::Special(Special::All)),
    // Dice
    ("sum", read_pool(PoolOp::Sum)),
    ("size", read_pool(PoolOp::Size)),
    ("count", read_pool(PoolOp::Count)),
    ("keep", read_pool(PoolOp::Keep)),
    ("drop", read_pool(PoolOp::Drop)),
    ("sorted", read_pool(PoolOp::Sorted)),
    ("highest", read_pool(PoolOp::Highest)),
    ("lowest", read_pool(PoolOp::Lowest)),
    ("drop_highest", read_pool(PoolOp::DropHighest)),
    ("drop_lowest", read_pool(PoolOp::DropLowest)),
    ("largest_set", read_pool(PoolOp::LargestSet)),
    ("longest_run", read_pool(PoolOp::LongestRun)),
    ("pair_off", read_pool(PoolOp::PairOff)),
    ("pooled", Builtin::Pool(PoolFunction::Pooled)),
    ("reroll", Builtin::Pool(PoolFunction::Reroll)),
    ("explode", Builtin::Pool(PoolFunction::Explode)),
    ("draw", Builtin::Special(Special::Draw)),
    // Odds
    ("chance", Builtin::Special(Special::Chance)),
    ("mean", Builtin::Special(Special::Mean)),
    ("decline", Builtin::Intrinsic(Intrinsic::Decline)),
    // Lists
    ("size", Builtin::Generic(Generic::Size)),
    ("contains", Builtin::Generic(Generic::Contains)),
    ("first", Builtin::Generic(Generic::First)),
    ("last", Builtin::Generic(Generic::Last)),
    ("take", Builtin::Generic(Generic::Take)),
    ("reversed", Builtin::Generic(Generic::Reversed)),
    ("sorted", Builtin::Generic(Generic::Sorted)),
    ("sum", Builtin::Generic(Generic::Sum)),
    ("count", Builtin::Generic(Generic::Count)),
    ("sum", Builtin::Fold(Fold::Sum)),
    ("count", Builtin::Fold(Fold::Count)),
    ("where", Builtin::Fold(Fold::Where)),
    ("map", Builtin::Fold(Fold::Map)),
    ("flat_map", Builtin::Fold(Fold::FlatMap)),
    ("any", Builtin::Fold(Fold::Any)),
    ("every", Builtin::Fold(Fold::Every)),
    ("find", Builtin::Fold(Fold::Find)),
    ("min_by", Builtin::Fold(Fold::MinBy)),
    ("max_by", Builtin::Fold(Fold::MaxBy)),
    ("sort_by", Builtin::Fold(Fold::SortBy)),
    // Texts
    ("title", Builtin::Units(UnitFunction::Title)),
    // Units
    ("units", Builtin::Units(UnitFunction::Units)),
    ("enemies", Builtin::Units(UnitFunction::Enemies)),
    ("friends", Builtin::Units(UnitFunction::Friends)),
    ("subordinates", Builtin::Units(UnitFunction::Subordinates)),
    ("only", Builtin::Units(UnitFunction::Only)),
    ("roster", Builtin::Units(UnitFunction::Roster)),
    ("reveal", Builtin::Units(UnitFunction::Reveal)),
    ("_number", Builtin::Op(Op::Part(UnitPart::Number as usize))),
    ("_side_if_any", Builtin::Op(Op::Part(UnitPart::Side as usize))),
    ("_has", Builtin::Op(Op::Unit(UnitOp::Has))),
    ("_under", Builtin::Op(Op::Unit(UnitOp::Under))),
    ("_merged", Builtin::Op(Op::Unit(UnitOp::Merge))),
    ("_near", Builtin::Op(Op::Nearby(NearbyOp::Narrow(Surface::Table)))),
    ("_along", Builtin::Op(Op::Nearby(NearbyOp::Along))),
    ("_footprints_of", Builtin::Op(Op::Unit(UnitOp::Gather))),
    ("_size", unit_line(UnitLine::Size)),
    ("_fail", Builtin::Intrinsic(Intrinsic::Fail)),
    ("_fail_unplaced", Builtin::Intrinsic(Intrinsic::FailUnplaced)),
    // Hidden things
    ("shuffled", Builtin::Generic(Generic::Shuffled)),
    ("_note_last_sighting", Builtin::Intrinsic(Intrinsic::LastSighting)),
    ("_note_spotting", Builtin::Intrinsic(Intrinsic::Spotting)),
    // The tabletop
    ("distance", plane(PlaneOp::Distance)),
    ("in_contact", plane(PlaneOp::InContact)),
    ("overlaps", plane(PlaneOp::Overlaps)),
    ("centre", plane(PlaneOp::Centre)),
    ("nearest_point", plane(PlaneOp::NearestPoint)),
    ("bearing", plane(PlaneOp::Bearing)),
    ("angle_to", plane(PlaneOp::AngleTo)),
    ("turn_between", plane(PlaneOp::TurnBetween)),
    ("point_from", plane(PlaneOp::PointFrom)),
    ("in_arc", plane(PlaneOp::InArc)),
    ("aspect", plane(PlaneOp::Aspect)),
    ("shifted", plane(PlaneOp::Shifted)),
    ("wheeled", plane(PlaneOp::Wheeled)),
    ("wheel_distance", plane(PlaneOp::WheelDistance)),
    ("pivoted", plane(PlaneOp::Pivoted)),
    ("_fits", plane(PlaneOp::Fits)),
    ("_slide", plane(PlaneOp::Slide)),
    ("_swing", plane(PlaneOp::Swing)),
    ("_nearest_clear", plane(PlaneOp::NearestClear)),
    ("_to_edge", plane(PlaneOp::ToEdge)),
    ("_crossed", plane(PlaneOp::Crossed)),
    ("_terrain_at", plane(PlaneOp::TerrainAt)),
    ("_terrain_near", plane(PlaneOp::TerrainNear)),
    ("_nearest_terrain", plane(PlaneOp::NearestTerrain)),
    ("_ground_along", plane(PlaneOp::GroundAlong)),
    ("_clear_view", plane(PlaneOp::ClearView)),
    ("_check_area", check_shape(ShapeCheck::Area)),
    ("_check_strip", check_shape(ShapeCheck::Strip)),
    ("_check_line", check_shape(ShapeCheck::Line)),
    // Whole moves
    ("_move_range", plane(PlaneOp::Move(MoveOp::Range))),
    ("_moves", plane(PlaneOp::Move(MoveOp::Options))),
    ("_way_ahead", plane(PlaneOp::Move(MoveOp::Ahead))),
    ("_way_toward", plane(PlaneOp::Move(MoveOp::Toward))),
    ("_way_to", plane(PlaneOp::Move(MoveOp::To))),
    ("_way_into", plane(PlaneOp::Move(MoveOp::Into))),
    ("_way_away", plane(PlaneOp::Move(MoveOp::Away))),
    ("_way_after", plane(PlaneOp::Move(MoveOp::After))),
    ("_carry_out", plane(PlaneOp::Move(MoveOp::CarryOut))),
    ("_steps", plane(PlaneOp::Move(MoveOp::Steps))),
    ("_together", plane(PlaneOp::Move(MoveOp::Together))),
    // Hexes
    ("hex_at", hex(HexOp::At)),
    ("hex_column", hex(HexOp::Column)),
    ("hex_row", hex(HexOp::Row)),
    ("_block", hex(HexOp::Block)),
    ("_painted", hex(HexOp::Painted)),
    ("_painted_all", hex(HexOp::PaintedAll)),
    ("_stacked", hex(HexOp::Stacked)),
    ("_is_on_map", grid(GridOp::IsOnMap)),
    ("_hex_distance", grid(GridOp::Distance)),
    ("_neighbours", grid(GridOp::Neighbours)),
    ("_neighbour", grid(GridOp::Neighbour)),
    ("_hexes_within", grid(GridOp::Within)),
    ("_hex_bearing", grid(GridOp::Bearing)),
    ("_chain", grid(GridOp::Chain)),
    ("_passed", grid(GridOp::Passed)),
    ("_crossings", grid(GridOp::Crossings)),
    ("_beside", grid(GridOp::Beside)),
    ("_cell", grid(GridOp::Cell)),
    ("_hexside", grid(GridOp::Side)),
    ("_between", grid(GridOp::Between)),
    ("_sides_with", grid(GridOp::SidesWith)),
    ("reach", Builtin::Units(UnitFunction::Reach)),
    ("cheapest_path", Builtin::Units(UnitFunction::CheapestPath)),
    ("_check_in_hexes", check_shape(ShapeCheck::InHexes)),
    ("_check_across", check_shape(ShapeCheck::Across)),
    ("_check_between", check_shape(ShapeCheck::Between)),
    // The terrain chart
    ("_cost", chart_column(ChartColumn::Cost)),
    ("_toll", chart_column(ChartColumn::Toll)),
    ("_stops", chart_column(ChartColumn::Stops)),
    ("_cancels", chart_column(ChartColumn::Cancels)),
    ("_sight", chart_column(ChartColumn::Sight)),
    ("_cover", chart_column(ChartColumn::Cover)),
    ("_height", chart_column(ChartColumn::Height)),
    ("_as_mover", Builtin::Intrinsic(Intrinsic::ChartInputs(ChartUse::Moving))),
    ("_as_viewer", Builtin::Intrinsic(Intrinsic::ChartInputs(ChartUse::Looking))),
    ("_as_target", Builtin::Intrinsic(Intrinsic::ChartInputs(ChartUse::Sheltering))),
    ("_sees", Builtin::Op(Op::Chart(ChartOp::Sees))),
    ("_hex_step", Builtin::Op(Op::Chart(ChartOp::HexStep))),
    ("_zones", Builtin::Op(Op::Chart(ChartOp::Zones))),
    ("_hex_routes", Builtin::Op(Op::Chart(ChartOp::HexRoutes))),
    ("_march_cost", Builtin::Op(Op::Chart(ChartOp::MarchCost))),
    // Battles
    ("_setup", Builtin::Intrinsic(Intrinsic::Setup)),
    ("_sequence_turn", Builtin::Intrinsic(Intrinsic::SequenceTurn)),
    ("_victory", Builtin::Intrinsic(Intrinsic::Victory)),
    ("_turn_begins", Builtin::Intrinsic(Intrinsic::TurnBegins)),
    ("_turn_ends", Builtin::Intrinsic(Intrinsic::TurnEnds)),
    ("_turn_limit", Builtin::Intrinsic(Intrinsic::TurnLimit)),
    ("_strength", unit_line(UnitLine::Strength)),
    ("_status", unit_line(UnitLine::Status)),
    ("_secrets", unit_line(UnitLine::Secrets)),
    ("_fields", unit_line(UnitLine::Fields)),
    ("leading_side", Builtin::Units(UnitFunction::LeadingSide)),
    // Places and objectives
    ("_gap_to", plane(PlaneOp::GapToPlace)),
    ("_nearest_on", plane(PlaneOp::NearestOfPlace)),
    ("contest_objectives", Builtin::Units(UnitFunction::ContestObjectives)),
    ("_objectives", Builtin::Intrinsic(Intrinsic::Objectives)),
];

const fn read_pool(op: PoolOp) -> Builtin {
    Builtin::Pool(PoolFunction::Read(op))
}

const fn plane(op: PlaneOp) -> Builtin {
    Builtin::Op(Op::Plane(op))
}

const fn hex(op: HexOp) -> Builtin {
    Builtin::Op(Op::Hex(op))
}

const fn grid(op: GridOp) -> Builtin {
    hex(HexOp::OnGrid(op))
}

const fn unit_line(line: UnitLine) -> Builtin {
    Builtin::Intrinsic(Intrinsic::UnitLine(line))
}

const fn chart_column(column: ChartColumn) -> Builtin {
    Builtin::Intrinsic(Intrinsic::ChartColumn(column))
}

const fn check_shape(check: ShapeCheck) -> Builtin {
    Builtin::Intrinsic(Intrinsic::CheckShape(check))
}

/// A built-in rule that stops the machine, or whose code depends on what a game declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intrinsic {
    Fail,
    FailUnplaced,
    LastSighting,
    Spotting,
    Decline,
    Setup,
    SequenceTurn,
    Victory,
    Objectives,
    TurnBegins,
    TurnEnds,
    TurnLimit,
    UnitLine(UnitLine),
    CheckShape(ShapeCheck),
    ChartColumn(ChartColumn),
    ChartInputs(ChartUse),
}

/// A function of a unit that each kind of unit defines by the lines of its declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnitLine {
    /// `footprint` and `solid`.
    Size,
    Strength,
    Status,
    Secrets,
    Fields,
}

impl UnitLine {
    pub const ALL: [Self; 5] =
        [Self::Size, Self::Strength, Self::Status, Self::Secrets, Self::Fields];
}

/// A way of laying terrain, which the `@shape` of a kind of terrain may forbid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShapeCheck {
    Area,
    Strip,
    Line,
    InHexes,
    Across,
    Between,
}

/// A built-in rule for numbers, cases or lists, whose types are settled at each call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Generic {
    Min,
    Max,
    Clamp,
    Abs,
    Even,
    Odd,
    Remainder,
    Round(Rounding),
    Shift,
    Size,
    Contains,
    First,
    Last,
    Take,
    Reversed,
    Sorted,
    Shuffled,
    Sum,
    Count,
}

/// A built-in rule whose first input is a pool of dice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PoolFunction {
    Read(PoolOp),
    Reroll,
    Explode,
    Pooled,
}

/// A way of going through a list and gathering what `x => ...` makes of each item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    Sum,
    Count,
    Where,
    Map,
    FlatMap,
    Any,
    Every,
    Find,
    MinBy,
    MaxBy,
    SortBy,
}

/// A built-in rule that takes its input as it is written: an enum's name, a variable, or an
/// expression to be solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Special {
    All,
    Draw,
    Chance,
    Mean,
}

/// A built-in rule that takes what no type describes: a kind of unit, a field, the cost of a step,
/// or any value at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnitFunction {
    Units,
    Enemies,
    Friends,
    Subordinates,
    Only,
    Roster,
    Reveal,
    Title,
    LeadingSide,
    ContestObjectives,
    Reach,
    CheapestPath,
}

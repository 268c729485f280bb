//! The library's own declarations that the compiler uses.
//!
//! A save brings its library, which lacks any name that was added since. So the compiler asks
//! whether a new one is offered before using it.

use super::builtins::{BUILTINS, Builtin, Intrinsic, UnitLine};

/// Something that stands for one of the library's declarations.
pub trait LibraryName: Copy {
    fn name(self) -> &'static str;
}

/// The library's one kind of unit. It, and the rest of its file, is offered only to rules that use it.
pub const OBJECTIVE: &str = "Objective";

/// The rule of that file which scores objectives, and those by which their points are won.
pub const POINTS_HELD: &str = "points_held";
pub const RULES_OF_CONTROL: [&str; 3] = ["take_objectives", "contest_objectives", "leave_by"];

macro_rules! names {
    ($(#[$doc:meta])* $type:ident { $($case:ident = $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $type {
            $($case,)*
        }

        impl $type {
            #[cfg(test)]
            pub(super) const NAMES: &[&str] = &[$($name,)*];

            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$case),)*
                    _ => None,
                }
            }
        }

        impl LibraryName for $type {
            fn name(self) -> &'static str {
                match self {
                    $(Self::$case => $name,)*
                }
            }
        }
    };
}

names! {
    /// A rule with a body in the library, which the compiler calls or recognises.
    LibraryRule {
        Attach = "_attach",
        Battle = "_battle",
        BelowNothing = "_below_nothing",
        ContestObjectives = "_contest_objectives",
        Deploy = "_deploy",
        DrawUp = "_draw_up",
        Described = "described",
        Enlist = "_enlist",
        FacesAway = "_faces_away",
        FacingOf = "_facing_of",
        FootprintOf = "_footprint_of",
        Grid = "_grid",
        HexDistance = "hex_distance",
        HexOf = "_hex_of",
        HoldInReserve = "_hold_in_reserve",
        Hide = "hide",
        InPlayOf = "_in_play_of",
        KeepFacing = "_keep_facing",
        LayArea = "lay_area",
        LayBeside = "_lay_beside",
        LayBetween = "_lay_between",
        LayBlocks = "_lay_blocks",
        LayElsewhere = "_lay_elsewhere",
        LayHexes = "lay_hexes",
        LayLine = "lay_line",
        LayStrokes = "_lay_strokes",
        LayTable = "lay_table",
        LayThrough = "_lay_through",
        LeadingSide = "_leading_side",
        ListObjectives = "_list_objectives",
        MiddleHexOf = "middle_hex_of",
        MiddleOf = "middle_of",
        MoveTo = "move_to",
        OffTheHexes = "_off_the_hexes",
        OffTheMap = "_off_the_map",
        OnTableOf = "_on_table_of",
        OnTop = "_on_top",
        ParentOf = "_parent_of",
        Particulars = "_particulars",
        Place = "place",
        PositionOf = "_position_of",
        Rehearse = "_rehearse",
        Resize = "_resize",
        Scene = "_scene",
        SideOf = "_side_of",
        SideUnder = "_side_under",
        Strays = "_strays",
        Strengths = "_strengths",
        Subordinates = "_subordinates",
        TooSmall = "_too_small",
        TurnTo = "turn_to",
        Twisted = "_twisted",
    }
}

names! {
    /// A `var` or setting of the library's, which the compiler reads or sets.
    LibraryValue {
        DecisionsAreGuarded = "_decisions_are_guarded",
        Facings = "_facings",
        Footprints = "_footprints",
        Hexes = "_hexes",
        Hidden = "_hidden",
        InPlay = "_in_play",
        IsSolid = "_is_solid",
        OnTable = "_on_table",
        Parents = "_parents",
        Roster = "_roster",
        Turns = "_turns",
        Unseen = "_unseen",
        Viewer = "_viewer",
    }
}

names! {
    /// A measure, enum or record of the library's, which the compiler knows.
    LibraryType {
        Angle = "Angle",
        Distance = "Distance",
        Duration = "Duration",
        Footprint = "Footprint",
        Hexes = "Hexes",
        Length = "Length",
        Men = "Men",
        Place = "Place",
        Route = "Route",
        Side = "Side",
        Terrain = "Terrain",
    }
}

names! {
    /// A rule of the library's that has no body and is never called. It only declares parameters.
    LibrarySignature {
        Made = "_made",
    }
}

impl LibraryName for UnitLine {
    fn name(self) -> &'static str {
        let builtin = Builtin::Intrinsic(Intrinsic::UnitLine(self));
        BUILTINS.iter().find(|row| row.1 == builtin).map_or("", |row| row.0)
    }
}

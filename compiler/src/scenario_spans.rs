//! Where a scenario's places, facings and corners are written, so that a tool can change one and
//! leave the rest of the text as it is.
//!
//! Variants have been applied, so each span is of the text that is in force, in whichever file.
//! Spans count bytes in the texts of [`Rules::files`], where every line ends in `\n` alone.

use enfilade_grammar::Span;
use enfilade_grammar::tree::{
    Body, Expr, ExprKind, Extent, Force, MAP, Member, MemberBody, Shape, Unary,
};

use crate::Rules;

/// Where each part of a scenario's layout is written, in the order of its scene when deployed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ScenarioSpans {
    /// The size of the map, if it has one.
    pub extent: Option<ExtentSpans>,
    /// The lines of the map, in the order laid. On a table, that is the order of the scene's features.
    pub features: Vec<FeatureSpans>,
    /// The lines of every order of battle, in the order of the scene's pieces.
    pub units: Vec<UnitSpans>,
}

/// Where the size of a map is written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExtentSpans {
    Table {
        width: ValueSpan,
        depth: ValueSpan,
    },
    /// The north-west and south-east hexes.
    Hexes {
        first: ValueSpan,
        last: ValueSpan,
    },
}

/// Where one line of a map is written.
#[derive(Clone, Debug, PartialEq)]
pub struct FeatureSpans {
    /// The name of the terrain, which begins the line.
    pub terrain: Span,
    pub shape: Shape,
    /// The corners, bends or hexes. The hexes of `in` and `between` go in twos, and a lone hex after
    /// `in` is both corners of its block.
    pub points: Vec<ValueSpan>,
    pub width: Option<ValueSpan>,
    /// For a line of a hex map that has a title, its index among the scene's named places.
    pub named_place: Option<usize>,
}

/// Where one unit's place and facing are written, whether it begins in play or arrives later.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UnitSpans {
    /// The unit's kind and title, or else its row of a spreadsheet.
    pub heading: Span,
    pub at: Clause,
    pub facing: Clause,
    /// If the unit has no `facing` of its own, the index of the command whose `facing` it takes.
    pub facing_from: Option<usize>,
}

/// The `at` or the `facing` of a unit: where its value is written, or why it is not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Clause {
    Written(ValueSpan),
    /// The unit's line has no such clause. A space, the keyword and a value can go in this empty span.
    Absent {
        insert_at: Span,
    },
    /// The unit is a row of a spreadsheet, and must be given a line before it can have the clause.
    /// `path` is where its side names the spreadsheet.
    FromSpreadsheet {
        path: Span,
    },
}

/// Where one point, hex, length or angle is written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ValueSpan {
    pub span: Span,
    /// Whether the value is worked out, as from a setting, which a figure in its place would undo.
    /// The library's points of the compass count as figures.
    pub is_computed: bool,
    /// For a point that is written as a pair, each coordinate.
    pub coordinates: Option<[Span; 2]>,
}

impl ScenarioSpans {
    /// The spans of `rules`, which need not have been checked. Rules that are no scenario have none.
    pub fn of(rules: &Rules) -> Self {
        let mut spans = Self::default();
        if let Some(map) = rules.own("map", MAP)
            && let Body::Map { size, features } = &rules.items[map].body
        {
            spans.extent = size.as_ref().map(|extent| ExtentSpans::of(rules, extent));
            spans.add_features(rules, features);
        }
        for &army in rules.names.values().flatten() {
            let army = &rules.items[army];
            if let Body::Forces { forces, from, .. } = &army.body {
                spans.add_units(rules, forces, from.as_ref().unwrap_or(&army.name).span, None);
            }
        }
        spans
    }

    fn add_features(&mut self, rules: &Rules, members: &[Member]) {
        let mut named_places = 0..;
        for member in members {
            let MemberBody::Feature(feature) = &member.body else { continue };
            let is_named_place = !member.name.text.is_empty()
                && !matches!(feature.shape, Shape::Area | Shape::Line | Shape::Elsewhere);
            self.features.push(FeatureSpans {
                terrain: feature.terrain.span,
                shape: feature.shape,
                points: feature.points.iter().map(|point| ValueSpan::of(rules, point)).collect(),
                width: feature.width.as_ref().map(|width| ValueSpan::of(rules, width)),
                named_place: is_named_place.then(|| named_places.next()).flatten(),
            });
        }
        // It takes whatever hexes the others leave, and so is laid last.
        self.features.sort_by_key(|feature| feature.shape == Shape::Elsewhere);
    }

    /// `facing_above` is the nearest command over `members` that has a `facing`.
    fn add_units(
        &mut self,
        rules: &Rules,
        members: &[Member],
        path: Span,
        facing_above: Option<usize>,
    ) {
        for member in members {
            let MemberBody::Force(force) = &member.body else { continue };
            let Force { at, facing, clauses, span, .. } = &**force;
            let clause = |value: &Option<Expr>, after: Option<Span>| match (value, after) {
                (Some(value), _) => Clause::Written(ValueSpan::of(rules, value)),
                (None, Some(after)) => {
                    Clause::Absent { insert_at: Span { start: after.end, ..after } }
                }
                (None, None) => Clause::FromSpreadsheet { path },
            };
            let index = self.units.len();
            self.units.push(UnitSpans {
                heading: *span,
                at: clause(at, *clauses),
                facing: clause(facing, at.as_ref().map(|at| at.span).or(*clauses)),
                facing_from: facing_above.filter(|_| facing.is_none()),
            });
            let facing_below = if facing.is_some() { Some(index) } else { facing_above };
            self.add_units(rules, member.inner(), path, facing_below);
        }
    }
}

impl ExtentSpans {
    fn of(rules: &Rules, extent: &Extent) -> Self {
        let value = |written| ValueSpan::of(rules, written);
        match extent {
            Extent::Table([width, depth]) => {
                Self::Table { width: value(width), depth: value(depth) }
            }
            Extent::Hexes { corners: [first, last], .. } => {
                Self::Hexes { first: value(first), last: value(last) }
            }
        }
    }
}

impl ValueSpan {
    fn of(rules: &Rules, written: &Expr) -> Self {
        let (is_computed, coordinates) = match &written.kind {
            ExprKind::Tuple(parts) if parts.len() == 2 => {
                (!parts.iter().all(is_a_figure), Some([parts[0].span, parts[1].span]))
            }
            ExprKind::Name(name) => (!is_a_library_setting(rules, name), None),
            _ => (!is_a_figure(written), None),
        };
        Self { span: written.span, is_computed, coordinates }
    }
}

/// Whether `name` means one of the library's settings, such as `north`.
fn is_a_library_setting(rules: &Rules, name: &str) -> bool {
    let mut declared = rules.library.get(name).into_iter().flatten();
    !rules.names.contains_key(name)
        && declared.any(|&item| matches!(rules.items[item].body, Body::Setting(_)))
}

/// Whether `written` is a number, with or without a sign and a unit.
fn is_a_figure(written: &Expr) -> bool {
    match &written.kind {
        ExprKind::Number(_) => true,
        ExprKind::Measure(amount, _) | ExprKind::Unary(Unary::Minus | Unary::Plus, amount) => {
            is_a_figure(amount)
        }
        _ => false,
    }
}

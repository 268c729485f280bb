//! Holding each kind of terrain to the shapes that its `@shape` note names.

use enfilade_grammar::tree::{Feature, Member, Shape, TerrainShape};
use enfilade_grammar::{Diagnostic, Span, join_words};
use enfilade_stdlib::Op;
use enfilade_stdlib::library::{LibraryType, ShapeCheck};
use enfilade_values::{Type, Word};

use crate::check::Checker;
use crate::program::{Expr, Failure, Kind};

const WRONG_SHAPE: &str = "wrong-shape";

/// One hexside may be a piece of a creek, or of a road.
const ON_A_HEXSIDE: &[TerrainShape] = &[TerrainShape::AlongHexsides, TerrainShape::AcrossHexsides];

/// The shapes of which a kind of terrain must take one, to pass one of the library's checks.
pub fn shapes_checked_by(check: ShapeCheck) -> &'static [TerrainShape] {
    match check {
        ShapeCheck::Area => &[TerrainShape::Area],
        ShapeCheck::Strip => &[TerrainShape::Strip],
        ShapeCheck::Line => &[TerrainShape::Line],
        ShapeCheck::InHexes => &[TerrainShape::InHexes],
        ShapeCheck::Across => &[TerrainShape::AcrossHexsides],
        ShapeCheck::Between => ON_A_HEXSIDE,
    }
}

/// A `width` may yet come to nothing, so the library looks again as it lays the line.
fn shapes_of(feature: &Feature) -> &'static [TerrainShape] {
    match feature.shape {
        Shape::Area => &[TerrainShape::Area],
        Shape::Line if feature.width.is_some() => &[TerrainShape::Strip, TerrainShape::Line],
        Shape::Line => &[TerrainShape::Line],
        Shape::In | Shape::Elsewhere => &[TerrainShape::InHexes],
        Shape::Through => &[TerrainShape::AcrossHexsides],
        Shape::Beside { .. } => &[TerrainShape::AlongHexsides],
        Shape::Between => ON_A_HEXSIDE,
    }
}

/// A shape in a sentence, as a line of a map, and as a call in a rule.
fn wording(shape: TerrainShape) -> [&'static str; 3] {
    match shape {
        TerrainShape::Area => ["as an area", "`area`", "`lay_area`"],
        TerrainShape::Strip => ["as a strip", "`line ... width 1in`", "`lay_line` with a `width`"],
        TerrainShape::Line => {
            ["as a line with no width", "`line` with no `width`", "`lay_line` with no `width`"]
        }
        TerrainShape::InHexes => ["in hexes", "`in` or `elsewhere`", "`lay_terrain`"],
        TerrainShape::AcrossHexsides => ["across hexsides", "`through`", "`lay_road`"],
        TerrainShape::AlongHexsides => {
            ["along hexsides", "`right of`, `left of` or `between`", "`lay_hexside`"]
        }
    }
}

/// The message and the help, unless `kind` takes one of the shapes that are `wanted`.
fn complaint(kind: &Member, wanted: &[TerrainShape], is_in_a_rule: bool) -> Option<[String; 2]> {
    let (name, taken) = (&kind.name.text, &kind.about.shapes);
    if taken.is_empty() || wanted.iter().any(|shape| taken.contains(shape)) {
        return None;
    }
    let each = |part: usize| join_words(taken.iter().map(|&it| wording(it)[part].to_owned()), "or");
    let message = format!("`{name}` is laid {}, and not {}", each(0), wording(wanted[0])[0]);
    Some([message, format!("Write {}.", each(if is_in_a_rule { 2 } else { 1 }))])
}

impl<'a> Checker<'a> {
    fn kinds_of_terrain(&self) -> &'a [Member] {
        let item = self.declared.enum_items[self.library_enum(LibraryType::Terrain)];
        self.rules.items[item].body.members().map_or(&[], Vec::as_slice)
    }

    pub(super) fn check_shape(&mut self, feature: &Feature) {
        let mut kinds = self.kinds_of_terrain().iter();
        let Some(kind) = kinds.find(|kind| kind.name.text == feature.terrain.text) else { return };
        if let Some([message, help]) = complaint(kind, shapes_of(feature), false) {
            let error = Diagnostic::error(WRONG_SHAPE, message).at(feature.terrain.span);
            self.report(error.label(kind.name.span, "its `@shape` is given here").help(help));
        }
    }

    /// Stops with a fault unless `terrain` takes one of the shapes that are `wanted`.
    pub(super) fn guard_shape(
        &mut self,
        terrain: Expr,
        wanted: &[TerrainShape],
        span: Span,
    ) -> Expr {
        let mut steps = Vec::new();
        let terrain = self.hold(terrain, &mut steps);
        for (case, kind) in self.kinds_of_terrain().iter().enumerate() {
            let Some([message, help]) = complaint(kind, wanted, true) else { continue };
            let message = vec![message];
            let help = Some(help);
            let failure = Failure { code: WRONG_SHAPE, message, help, in_decimals: false };
            let case = Expr::constant(case as Word, Type::Int, span);
            let fault = Expr::statement(Kind::Fail(failure), [], span);
            steps.push(Expr::test(Op::Equal, terrain.clone(), case).then(fault));
        }
        Expr::nothing(span).after(steps)
    }
}

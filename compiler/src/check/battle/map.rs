//! A scenario's map, as calls to the library's functions for laying one.

use enfilade_grammar::tree::{
    self, Body, ExprKind, Extent, Feature, MAP, Member, MemberBody, Shape,
};
use enfilade_grammar::{Diagnostic, Severity};
use enfilade_stdlib::Op;
use enfilade_stdlib::library::{LibraryRule, LibraryType};
use enfilade_values::Type;

use crate::check::{Checker, Want};
use crate::program::Expr;
use crate::rules::Item;

const WHAT: &str = "A map";

fn is_on_a_table(feature: &Feature) -> bool {
    matches!(feature.shape, Shape::Area | Shape::Line)
}

impl<'a> Checker<'a> {
    pub(super) fn map(&self) -> Option<&'a Item> {
        self.rules.own("map", MAP).map(|item| &self.rules.items[item])
    }

    fn features(&self) -> Vec<(&'a Member, &'a Feature)> {
        let members = self.map().and_then(|map| map.body.members()).into_iter().flatten();
        let features = members.filter_map(|member| match &member.body {
            MemberBody::Feature(feature) => Some((member, &**feature)),
            _ => None,
        });
        features.collect()
    }

    pub(super) fn lay_map(&mut self) -> Vec<Expr> {
        let Some(map) = self.map() else { return Vec::new() };
        let mut steps = Vec::from_iter(self.assumed(map.name.span));
        steps.extend(self.extent_of_map().map(|extent| match extent {
            Extent::Table(size) => {
                let sides = size.each_ref().map(|side| self.on_the_table(side).pure(WHAT));
                self.call_library(LibraryRule::LayTable, sides, size[0].span.to(size[1].span))
            }
            Extent::Hexes { corners: [first, last], odd_columns_down } => {
                let span = first.span.to(last.span);
                let values =
                    [self.hex(first), self.hex(last), Expr::truth(*odd_columns_down, span)];
                self.call_library(LibraryRule::LayHexes, values, span)
            }
        }));
        let (elsewhere, others): (Vec<_>, Vec<_>) =
            self.features().into_iter().partition(|(_, feature)| feature.shape == Shape::Elsewhere);
        steps.extend(self.lay_features(&others));
        if self.has_hex_map() && self.is_offered(LibraryRule::LayStrokes) {
            steps.push(self.call_library(LibraryRule::LayStrokes, [], map.name.span));
        }
        steps.extend(self.lay_features(&elsewhere));
        if let [(_, first), (_, second), ..] = elsewhere[..] {
            let error =
                Diagnostic::objection("second-elsewhere", "No hex is left for this terrain")
                    .at(second.terrain.span)
                    .label(first.terrain.span, "this has taken them all");
            self.report(error.help("Keep one `elsewhere`, and say which hexes the other is `in`."));
        }
        steps
    }

    fn lay_features(&mut self, features: &[(&Member, &Feature)]) -> Vec<Expr> {
        let mut steps = Vec::new();
        for (member, feature) in features {
            steps.extend(self.assumed(member.name.span));
            steps.push(self.on_its_own(|checker| checker.lay_feature(member, feature)));
        }
        steps
    }

    fn extent_of_map(&self) -> Option<&'a Extent> {
        if let Body::Map { size, .. } = &self.map()?.body { size.as_ref() } else { None }
    }

    pub(super) fn has_hex_map(&self) -> bool {
        matches!(self.extent_of_map(), Some(Extent::Hexes { .. }))
    }

    fn lay_feature(&mut self, member: &Member, feature: &Feature) -> Expr {
        let span = feature.terrain.span;
        let length = self.library_type(LibraryType::Length);
        if is_on_a_table(feature) == self.has_hex_map() {
            let (message, help) = match self.has_hex_map() {
                true => (
                    "On a hex map, terrain goes by hexes",
                    "Write it like `woods in 0302 to 0404`.",
                ),
                false => (
                    "This map has no hexes",
                    "Begin it like `map hexes 0101 to 2030 even columns down {`.",
                ),
            };
            return self.reject(Diagnostic::error("bad-map", message).at(span).help(help));
        }
        self.check_shape(feature);
        let terrain = self.qualified_case(
            self.library_enum(LibraryType::Terrain),
            &feature.terrain,
            Vec::new(),
            span,
        );
        let title = self.plain_text(member.about.title.as_deref().unwrap_or_default(), span);
        if self.has_hex_map() {
            return self.lay_on_hexes(feature, terrain, title);
        }
        let points = self.points(feature);
        if feature.shape == Shape::Area {
            if let Some(width) = &feature.width {
                let error = Diagnostic::error("bad-map", "An area has no width");
                self.report(
                    error.at(width.span).help("For a strip along the points, write `line`."),
                );
            }
            return self.call_library(LibraryRule::LayArea, [terrain, points, title], span);
        }
        let width = feature
            .width
            .as_ref()
            .map_or(Expr::constant(0, length, span), |width| self.on_the_table(width).pure(WHAT));
        self.call_library(LibraryRule::LayLine, [terrain, points, width, title], span)
    }

    fn points(&mut self, feature: &Feature) -> Expr {
        let points: Vec<Expr> = feature.points.iter().map(|point| self.point(point)).collect();
        Expr::op(Op::Build, points, self.point_type().list(), feature.terrain.span).pure(WHAT)
    }

    pub(super) fn inspect_map(&mut self) -> Vec<Expr> {
        let features =
            self.features().into_iter().filter(|(_, feature)| is_on_a_table(feature)).map(
                |(_, feature)| {
                    self.on_its_own(|checker| {
                        let points = checker.points(feature);
                        let span = feature.terrain.span;
                        let mut steps = Vec::new();
                        let points = checker.hold(points, &mut steps);
                        if feature.shape == Shape::Area {
                            steps.push(checker.ask_library(
                                LibraryRule::Twisted,
                                [points.clone()],
                                (Severity::Warning, "twisted-area"),
                                span,
                            ));
                        }
                        checker
                            .ask_library(
                                LibraryRule::Strays,
                                [points],
                                (Severity::Warning, "terrain-off-map"),
                                span,
                            )
                            .after(steps)
                    })
                },
            );
        let mut steps: Vec<Expr> = features.collect();
        if let Some(Extent::Table([width, depth])) = self.extent_of_map() {
            steps.insert(
                0,
                self.ask_library(
                    LibraryRule::TooSmall,
                    [],
                    (Severity::Error, "bad-map"),
                    width.span.to(depth.span),
                ),
            );
        }
        steps
    }

    /// A length, which may be written as a distance on the ground.
    fn on_the_table(&mut self, written: &tree::Expr) -> Expr {
        let value = self.value(written, &Want::Anything);
        self.as_length(value)
    }

    fn as_length(&mut self, value: Expr) -> Expr {
        let length = self.library_type(LibraryType::Length);
        let span = value.span;
        if self.is_measure(&value.ty, LibraryType::Distance) {
            self.by_scale(value, length, span)
        } else {
            self.convert(value, &length)
        }
    }

    pub(super) fn point(&mut self, written: &tree::Expr) -> Expr {
        let mut steps = Vec::new();
        let ty = self.point_type();
        let parts = match &written.kind {
            ExprKind::Tuple(parts) if parts.len() == 2 => {
                [0, 1].map(|at| self.on_the_table(&parts[at]))
            }
            _ => {
                let value = self.value(written, &Want::Anything);
                let Type::Tuple(parts) = value.ty.clone() else { return self.convert(value, &ty) };
                let [x, y] = &parts[..] else { return self.convert(value, &ty) };
                let value = self.hold(value, &mut steps);
                [(0, x), (1, y)]
                    .map(|(at, part)| self.as_length(value.clone().part(at, part.clone())))
            }
        };
        Expr::op(Op::Build, parts, ty, written.span).after(steps)
    }
}

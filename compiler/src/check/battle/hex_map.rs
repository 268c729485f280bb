//! The lines of a hex map, as calls to the library's functions for laying one.

use enfilade_grammar::tree::{self, Feature, Shape};
use enfilade_stdlib::Op;
use enfilade_stdlib::library::LibraryRule;
use enfilade_values::Type;

use crate::check::Checker;
use crate::program::Expr;

impl Checker<'_> {
    pub(super) fn lay_on_hexes(&mut self, feature: &Feature, terrain: Expr, title: Expr) -> Expr {
        let span = feature.terrain.span;
        let hexes: Vec<Expr> = feature.points.iter().map(|hex| self.hex(hex)).collect();
        let list = |items: Vec<Expr>| Expr::op(Op::Build, items, Type::Hex.list(), span);
        let pairs = || list(hexes.chunks(2).map(|pair| list(pair.to_vec())).collect());
        let (function, values) = match feature.shape {
            Shape::In => (LibraryRule::LayBlocks, vec![terrain, pairs(), title]),
            Shape::Between => (LibraryRule::LayBetween, vec![terrain, pairs(), title]),
            Shape::Through => (LibraryRule::LayThrough, vec![terrain, list(hexes), title]),
            Shape::Beside { on_the_right } => (
                LibraryRule::LayBeside,
                vec![terrain, list(hexes), Expr::truth(on_the_right, span), title],
            ),
            _ => (LibraryRule::LayElsewhere, vec![terrain]),
        };
        self.call_library(function, values, span)
    }

    pub(super) fn hex(&mut self, written: &tree::Expr) -> Expr {
        self.check(written, &Type::Hex)
    }
}

//! Lets a loop over units pass over those that are too far away to matter.
//!
//! In `enemies(x).where(e => distance(x, e) <= 8in and ...)`, a lap for a distant unit does nothing.
//! So when one lap finds its unit too far away, the loop goes straight to the next that may not be.
//! By then the place and the distance have been worked out once, so any fault or assumption in them
//! has come up already. Without this, a turn takes time quadratic in the number of units.

use enfilade_grammar::with_stack_room;
use enfilade_stdlib::plane::PlaneOp;
use enfilade_stdlib::{ListOp, NONE, NearbyOp, Op, Surface, Type, Word};
use rustc_hash::FxHashMap;

use crate::check::Checker;
use crate::check::function::Key;
use crate::program::{Expr, Kind, LocalId, Variable};

/// A loop over a list of units.
pub struct Laps {
    pub list: Expr,
    /// The locals for the place in the list, and for the unit there. The lap's own come after them.
    pub place: LocalId,
    pub unit: LocalId,
}

/// What is known of a value in a lap.
#[derive(Clone)]
enum Known {
    /// It is the same in every lap, while the state is.
    Fixed,
    Unit,
    /// The unit's footprint or hex.
    Place(Surface),
    /// The distance to the unit from a fixed place.
    Distance(Surface, Box<Expr>),
    /// Working it out can do nothing else, not even fail.
    Harmless,
}

struct Search<'c, 'a> {
    checker: &'c mut Checker<'a>,
    laps: &'c Laps,
    locals: FxHashMap<LocalId, Known>,
}

impl Checker<'_> {
    /// Adds a shortcut to `test`, if it gives `idle` for every distant unit.
    pub(super) fn pass_over_distant(&mut self, laps: &Laps, test: &mut Expr, idle: bool) {
        Search::new(self, laps).guard(test, idle);
    }

    /// A shortcut for the end of a lap, if the least `key` is that of the nearest unit.
    pub(super) fn pass_over_further(&mut self, laps: &Laps, key: &Expr) -> Option<Expr> {
        let mut search = Search::new(self, laps);
        let Known::Distance(surface, from) = search.know(key)? else { return None };
        Some(search.shortcut(surface, *from, Expr::constant(NONE, Type::Number, key.span)))
    }
}

impl<'c, 'a> Search<'c, 'a> {
    fn new(checker: &'c mut Checker<'a>, laps: &'c Laps) -> Self {
        let locals = [(laps.unit, Known::Unit)].into_iter().collect();
        Self { checker, laps, locals }
    }

    /// Gives whether it found a place for the shortcut.
    fn guard(&mut self, test: &mut Expr, idle: bool) -> bool {
        let is = |expr: &Expr, truth: bool| matches!(expr.kind, Kind::Const(word) if word == Word::from(truth));
        with_stack_room(|| match (&test.kind, &mut test.parts[..]) {
            (Kind::Op(Op::Not), [inner]) => self.guard(inner, !idle),
            (Kind::Block, [steps @ .., last]) => {
                steps.iter().all(|step| self.know(step).is_some()) && self.guard(last, idle)
            }
            (Kind::If, [first, yes, no]) if is(yes, idle) || is(no, idle) => {
                let is_or = is(yes, idle);
                self.guard(first, is_or)
                    || self.is_harmless(first) && self.guard(if is_or { no } else { yes }, idle)
            }
            _ => self.comparison(test, idle).is_some(),
        })
    }

    fn comparison(&mut self, test: &mut Expr, idle: bool) -> Option<()> {
        let (Kind::Op(op), [left, right]) = (&test.kind, &test.parts[..]) else { return None };
        let (measured, limit) = match (op, idle) {
            (Op::Less(_) | Op::LessOrEqual(_) | Op::Equal, false) => (self.know(left)?, right),
            (Op::Less(_) | Op::LessOrEqual(_), true) => (self.know(right)?, left),
            (Op::Plane(PlaneOp::InContact | PlaneOp::Overlaps), false) => {
                (self.between(&test.parts)?, &Expr::constant(0, Type::Number, test.span))
            }
            _ => return None,
        };
        let (Known::Distance(surface, from), Known::Fixed) = (measured, self.know(limit)?) else {
            return None;
        };
        let shortcut = self.shortcut(surface, *from, limit.clone());
        let [far, near] = [idle, !idle].map(|truth| Expr::truth(truth, test.span));
        let (far, measuring) = (far.after([shortcut]), std::mem::take(test));
        *test = if idle { measuring.choose(far, near) } else { measuring.choose(near, far) };
        Some(())
    }

    fn shortcut(&mut self, surface: Surface, from: Expr, limit: Expr) -> Expr {
        let (Laps { list, place, .. }, span) = (self.laps, from.span);
        let all = if surface == Surface::Table { "_footprints" } else { "_hexes" };
        let (all, so_far) =
            (self.checker.library_value(all, span), self.checker.scope.get(*place, span));
        let operands = [list.clone(), all, from, limit, so_far];
        let skip = Expr::op(Op::Nearby(NearbyOp::Skip(surface)), operands, Type::Int, span);
        Expr::statement(Kind::Shortcut, [Expr::set(*place, skip)], span)
    }

    /// A fixed value is not, since it may fail or be assumed, and some laps may not come to it.
    fn is_harmless(&mut self, expr: &Expr) -> bool {
        expr.walk().all(|part| match &part.kind {
            Kind::Const(_) | Kind::Get(_) | Kind::Block | Kind::If => true,
            Kind::Set(Variable::Local(local)) => self.is_own(*local),
            // This is how a field is read.
            Kind::Op(Op::List(ListOp::Item)) => self.checker.is_column(&part.parts[0]),
            Kind::Op(op) => !op.can_fail(),
            _ => matches!(self.callee(part), Some("_in_play_of" | "_on_table_of" | "_parent_of")),
        })
    }

    /// Whether it belongs to the lap, and keeps the first value that it is given.
    fn is_own(&self, local: LocalId) -> bool {
        local > self.laps.unit && self.checker.scope.locals[local].is_settled
    }

    fn callee(&self, call: &Expr) -> Option<&'a str> {
        let Key::Item(item) = self.checker.keys[call.callee()?] else { return None };
        let name = &self.checker.rules.items[item].name;
        self.checker.is_in_library(name.span).then_some(name.text.as_str())
    }

    fn between(&mut self, ends: &[Expr]) -> Option<Known> {
        match [self.know(&ends[0])?, self.know(&ends[1])?] {
            [Known::Fixed, Known::Place(on)] => Some(Known::Distance(on, ends[0].clone().into())),
            [Known::Place(on), Known::Fixed] => Some(Known::Distance(on, ends[1].clone().into())),
            [Known::Fixed, Known::Fixed] => Some(Known::Fixed),
            _ => None,
        }
    }

    /// `None` if a lap that works it out cannot be left out.
    fn know(&mut self, expr: &Expr) -> Option<Known> {
        with_stack_room(|| match (&expr.kind, self.callee(expr)) {
            (Kind::Get(Variable::Local(local)), _) if *local >= self.laps.place => {
                Some(self.locals.get(local).cloned().unwrap_or(Known::Harmless))
            }
            (Kind::Const(_) | Kind::Get(_) | Kind::Assumed(_), _) => Some(Known::Fixed),
            (Kind::Set(Variable::Local(local)), _) if self.is_own(*local) => {
                let value = self.know(&expr.parts[0])?;
                self.locals.insert(*local, value.clone());
                Some(value)
            }
            (Kind::Block, _) => expr.parts.iter().try_fold(Known::Fixed, |_, part| self.know(part)),
            (Kind::Op(Op::Plane(PlaneOp::Distance)), _) | (_, Some("hex_distance")) => {
                self.between(&expr.parts)
            }
            (_, Some(name @ ("_footprint_of" | "_hex_of"))) => match self.know(&expr.parts[0])? {
                Known::Unit if name == "_hex_of" => Some(Known::Place(Surface::Hexes)),
                Known::Unit => Some(Known::Place(Surface::Table)),
                known => matches!(known, Known::Fixed).then_some(known),
            },
            (Kind::Op(_), _) | (_, Some("_position_of")) if self.are_fixed(&expr.parts) => {
                Some(Known::Fixed)
            }
            _ => self.is_harmless(expr).then_some(Known::Harmless),
        })
    }

    fn are_fixed(&mut self, parts: &[Expr]) -> bool {
        parts.iter().all(|part| matches!(self.know(part), Some(Known::Fixed)))
    }
}

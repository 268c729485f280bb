//! Finds the loops over units whose laps do nothing for a unit that is far away.
//!
//! A lap is run abstractly, supposing that its unit fails the first test of distance that it comes
//! to. If the lap then does nothing, a real lap that fails that test may go straight on to the next
//! unit that might pass it. Without this, a turn takes time quadratic in the number of units.
//!
//! A lap that is left out must not have been the only one to meet a fault, an assumption or a
//! landmark. So those may lie only on the way to the test, which the real lap has just been along.

use enfilade_grammar::with_stack_room;
use enfilade_stdlib::library::LibraryRule;
use enfilade_stdlib::plane::PlaneOp;
use enfilade_stdlib::{ListOp, NearbyOp, Op, Surface};
use enfilade_values::{NONE, Type, UnitPart, Word};
use rustc_hash::FxHashMap;

use super::purity::Purity;
use crate::program::{Expr, FunctionId, Kind, LocalId, Note, Program, Role, Variable};

/// Expressions that are looked at for one loop. Past that, it is left as it is.
const EFFORT: usize = 600;

/// Expressions in the place or the distance, which the shortcut works out again.
const FIXED_SIZE: usize = 40;

/// How a loop over units can go straight to the next one that may be near enough.
pub struct Shortcut {
    /// The test, or the call that has it inside. It is known by its address.
    pub site: *const Expr,
    /// What the site gives for a distant unit; `None` if the loop is after the nearest.
    pub far: Option<Word>,
    /// The local that holds the place in the list.
    pub place: LocalId,
    pub skip: NearbyOp,
    pub operands: [Expr; 5],
}

/// What is known of a value.
#[derive(Clone)]
enum Known {
    /// It is the same in every lap. This expression gives it, and uses none of the lap's locals.
    Fixed(Expr),
    Unit,
    /// The unit's footprint or hex, and the global that has those of all units.
    Place(Surface, usize),
    /// The position of that footprint.
    Position(usize),
    /// To that place, from a fixed one.
    Distance(Surface, usize, Expr),
    Varying,
}

/// Why the abstract run came to no value.
enum Exit {
    Return(Box<Known>),
    Continue,
    /// The lap may do something, or is too hard to follow.
    GiveUp,
}

type Outcome = Result<Known, Exit>;

impl Known {
    fn word(&self) -> Option<Word> {
        if let Self::Fixed(Expr { kind: Kind::Const(word), .. }) = self {
            Some(*word)
        } else {
            None
        }
    }

    fn fixed(self) -> Option<Expr> {
        if let Self::Fixed(expr) = self { Some(expr) } else { None }
    }
}

/// The test of distance, once it has been come to.
struct Test {
    site: *const Expr,
    far: Option<Word>,
    surface: Surface,
    all: usize,
    from: Expr,
    limit: Expr,
}

/// A lap of a loop that is being run on what is known of its values, and not on the values.
struct AbstractRun<'a> {
    program: &'a Program,
    purity: &'a Purity<'a>,
    /// The locals from this one on are the lap's own.
    first_own: LocalId,
    locals: FxHashMap<LocalId, Known>,
    test: Option<Test>,
    /// How many things have been met that could fail or leave a mark.
    risks: usize,
    asks_sides: bool,
    is_in_a_call: bool,
    effort: usize,
}

/// `lap` is that of a counted loop.
pub fn shortcut(program: &Program, purity: &Purity, lap: &Expr) -> Option<Shortcut> {
    let [_is_over, taking, body] = &lap.parts[..] else { return None };
    let (Kind::Set(Variable::Local(unit)), [item]) = (&taking.kind, &taking.parts[..]) else {
        return None;
    };
    let (Kind::Op(Op::List(ListOp::Item)), Type::Unit(_), [list, so_far]) =
        (&item.kind, &item.ty, &item.parts[..])
    else {
        return None;
    };
    let Kind::Get(Variable::Local(place)) = so_far.kind else { return None };
    let locals = [(*unit, Known::Unit)].into_iter().collect();
    let first_own = *unit;
    let test = None;
    let asks_sides = false;
    let is_in_a_call = false;
    let mut abstract_run = AbstractRun {
        program,
        purity,
        first_own,
        locals,
        test,
        risks: 0,
        asks_sides,
        is_in_a_call,
        effort: 0,
    };
    if let Err(Exit::GiveUp | Exit::Return(_)) = abstract_run.run(body) {
        return None;
    }
    let Test { site, far, surface, all, from, limit } = abstract_run.test?;
    let all = Expr::new(Kind::Get(Variable::Global(all)), [], Type::Int, lap.span);
    let operands = [list.clone(), all, from, limit, so_far.clone()];
    let skip = NearbyOp::Skip { surface, asks_sides: abstract_run.asks_sides };
    Some(Shortcut { site, far, place, skip, operands })
}

impl AbstractRun<'_> {
    fn run(&mut self, expr: &Expr) -> Outcome {
        self.effort += 1;
        if self.effort > EFFORT {
            return Err(Exit::GiveUp);
        }
        if let Kind::If = expr.kind {
            return with_stack_room(|| self.choose(&expr.parts));
        }
        if matches!(expr.kind, Kind::Loop(_) | Kind::Fold(_)) {
            return Err(Exit::GiveUp);
        }
        let parts = expr.parts.iter().map(|part| with_stack_room(|| self.run(part)));
        let mut parts = parts.collect::<Result<Vec<_>, _>>()?;
        match &expr.kind {
            Kind::Get(Variable::Local(local)) if *local >= self.first_own => {
                Ok(self.locals.get(local).cloned().unwrap_or(Known::Varying))
            }
            Kind::Const(_) | Kind::Get(_) => Ok(Known::Fixed(expr.clone())),
            Kind::Set(Variable::Local(local)) if *local >= self.first_own => {
                // One that is given a second value may hold either, after a choice.
                let known = self.locals.entry(*local).and_modify(|it| *it = Known::Varying);
                known.or_insert(parts.remove(0));
                Ok(Known::Varying)
            }
            Kind::Block | Kind::Advising | Kind::Quiet | Kind::Pure(_) => {
                Ok(parts.pop().unwrap_or(Known::Varying))
            }
            Kind::Note(Note::Secrecy(_)) => Ok(Known::Varying),
            Kind::Assumed(_) | Kind::Note(Note::Row(..) | Note::Line(..)) => {
                self.risk(Known::Varying)
            }
            Kind::Continue => Err(Exit::Continue),
            Kind::Return => Err(Exit::Return(parts.remove(0).into())),
            Kind::Least => {
                let limit = Expr::constant(NONE, Type::Number, expr.span);
                self.suppose(expr, parts.remove(0), Known::Fixed(limit), None)?;
                Err(Exit::Continue)
            }
            Kind::Op(op) => self.operate(expr, op, parts),
            Kind::Call(function) => self.call(expr, *function, parts),
            _ => Err(Exit::GiveUp),
        }
    }

    fn risk(&mut self, value: Known) -> Outcome {
        self.risks += 1;
        if self.test.is_some() { Err(Exit::GiveUp) } else { Ok(value) }
    }

    /// Takes `site` for the test of distance, which gives `far`.
    fn suppose(
        &mut self,
        site: &Expr,
        measured: Known,
        limit: Known,
        far: Option<Word>,
    ) -> Outcome {
        let (Known::Distance(surface, all, from), Known::Fixed(limit), None) =
            (measured, limit, &self.test)
        else {
            return Err(Exit::GiveUp);
        };
        self.test = Some(Test { site, far, surface, all, from, limit });
        Ok(Known::Fixed(Expr::constant(far.unwrap_or(0), Type::Bool, site.span)))
    }

    /// `branches` are as in [`Kind::If`].
    fn choose(&mut self, branches: &[Expr]) -> Outcome {
        let [condition, yes, rest @ ..] = branches else { return self.run(&branches[0]) };
        let condition = self.run(condition)?;
        match condition.word() {
            Some(0) => return self.choose(rest),
            Some(_) => return self.run(yes),
            None => {}
        }
        let mut ways = Vec::new();
        for way in [std::slice::from_ref(yes), rest] {
            let risks = self.risks;
            let had_test = self.test.is_some();
            let outcome = with_stack_room(|| self.choose(way));
            let has_the_test = self.test.is_some() && !had_test;
            match condition {
                // The shortcut comes after the call, and cannot tell which way it went.
                _ if has_the_test && self.is_in_a_call => return Err(Exit::GiveUp),
                // Every lap goes the way of the one that came to the test.
                Known::Fixed(_) if has_the_test => return outcome,
                _ if self.risks > risks && !has_the_test => ways.push(Err(Exit::GiveUp)),
                _ => ways.push(outcome),
            }
        }

        match &ways[..] {
            [Ok(one), Ok(other)] if one.word().is_some() && one.word() == other.word() => {
                Ok(one.clone())
            }
            [Err(Exit::Continue), Err(Exit::Continue)] => Err(Exit::Continue),
            [Ok(_) | Err(Exit::Continue), Ok(_) | Err(Exit::Continue)] => Ok(Known::Varying),
            _ => Err(Exit::GiveUp),
        }
    }

    fn operate(&mut self, expr: &Expr, op: &Op, parts: Vec<Known>) -> Outcome {
        use Known::{Distance, Fixed};
        let constant = |truth: bool| Ok(Fixed(Expr::truth(truth, expr.span)));
        let zero = || Fixed(Expr::constant(0, Type::Number, expr.span));
        match (op, &parts[..]) {
            (Op::Not, [only]) if only.word().is_some() => constant(only.word() == Some(0)),
            (Op::Equal, [a, b]) if a.word().and(b.word()).is_some() => {
                constant(a.word() == b.word())
            }
            (Op::Same, [only]) if only.word().is_some() => Ok(only.clone()),
            (Op::Less(_) | Op::LessOrEqual(_) | Op::Equal, [measured @ Distance(..), limit]) => {
                self.suppose(expr, measured.clone(), limit.clone(), Some(0))
            }
            (Op::Less(_) | Op::LessOrEqual(_), [limit, measured @ Distance(..)]) => {
                self.suppose(expr, measured.clone(), limit.clone(), Some(1))
            }
            _ if parts.iter().all(|part| matches!(part, Fixed(_))) => {
                self.fixed(expr, parts, op.can_fail())
            }
            (Op::Part(0), [Known::Place(Surface::Table, all)]) => Ok(Known::Position(*all)),
            // A point is measured to as a footprint of no size, which lies within the unit's own.
            (Op::Build, [Known::Position(all), size @ ..])
                if size.len() == 3 && size.iter().all(|it| it.word() == Some(0)) =>
            {
                Ok(Known::Place(Surface::Table, *all))
            }
            (Op::Plane(PlaneOp::Distance), _) => self.measure(parts),
            (Op::Plane(PlaneOp::InContact | PlaneOp::Overlaps), _) => {
                let measured = self.measure(parts)?;
                self.suppose(expr, measured, zero(), Some(0))
            }
            (Op::List(ListOp::Item), _) if is_a_units_own_item(expr) => Ok(Known::Varying),
            _ if op.can_fail() => Err(Exit::GiveUp),
            _ => Ok(Known::Varying),
        }
    }

    /// `expr`, with `parts` that are all fixed in place of its own.
    fn fixed(&mut self, expr: &Expr, parts: Vec<Known>, is_risky: bool) -> Outcome {
        let parts: Vec<Expr> = parts.into_iter().filter_map(Known::fixed).collect();
        let whole = Expr::new(expr.kind.clone(), parts, expr.ty.clone(), expr.span);
        let known =
            if whole.walk().count() > FIXED_SIZE { Known::Varying } else { Known::Fixed(whole) };
        if is_risky { self.risk(known) } else { Ok(known) }
    }

    fn measure(&mut self, ends: Vec<Known>) -> Outcome {
        match <[Known; 2]>::try_from(ends) {
            Ok(
                [Known::Fixed(from), Known::Place(on, all)]
                | [Known::Place(on, all), Known::Fixed(from)],
            ) => self.risk(Known::Distance(on, all, from)),
            _ => Err(Exit::GiveUp),
        }
    }

    fn call(&mut self, expr: &Expr, id: FunctionId, arguments: Vec<Known>) -> Outcome {
        let function = &self.program.functions[id];
        if arguments.iter().all(|it| matches!(it, Known::Fixed(_))) && self.purity.is_pure(id) {
            return self.fixed(expr, arguments, true);
        }
        let first_global = function.body.walk().find_map(|part| match part.kind {
            Kind::Get(Variable::Global(global)) => Some(global),
            _ => None,
        });
        let is_the_librarys = function.body.span.file.0 < self.program.library_files;
        match (LibraryRule::named(&function.name), &arguments[..], first_global) {
            _ if !is_the_librarys => {}
            // These fail only for a unit that stands nowhere, and none of those is passed over.
            (Some(LibraryRule::FootprintOf), [Known::Unit], Some(all)) => {
                return self.risk(Known::Place(Surface::Table, all));
            }
            (Some(LibraryRule::HexOf), [Known::Unit], Some(all)) => {
                return self.risk(Known::Place(Surface::Hexes, all));
            }
            (Some(LibraryRule::SideOf), [Known::Unit], _) => {
                self.asks_sides = true;
                return Ok(Known::Varying);
            }
            (Some(LibraryRule::HexDistance), ..) => return self.measure(arguments),
            _ => {}
        }
        if function.role != Role::Unnamed {
            self.risk(Known::Varying)?;
        }
        let named =
            function.parameters.iter().zip(arguments).filter_map(|((_, it), value)| {
                match it.kind {
                    Kind::Get(Variable::Local(local)) => Some((local, value)),
                    _ => None,
                }
            });
        let had_test = self.test.is_some();
        let outer = (
            std::mem::replace(&mut self.locals, named.collect()),
            std::mem::replace(&mut self.first_own, 0),
            std::mem::replace(&mut self.is_in_a_call, true),
        );
        let outcome = self.run(&function.body);
        (self.locals, self.first_own, self.is_in_a_call) = outer;
        let result = match outcome {
            Ok(result) => result,
            Err(Exit::Return(result)) => *result,
            Err(_) => return Err(Exit::GiveUp),
        };
        if let Some(test) = self.test.as_mut().filter(|_| !had_test) {
            // It may give the same for a unit that is near, and then must not have changed the game.
            let far = result.word().filter(|_| self.purity.is_pure(id));
            (test.site, test.far) = (expr, Some(far.ok_or(Exit::GiveUp)?));
        }
        Ok(result)
    }
}

/// Whether `item` reads a field of a unit, from a list that has one for every unit.
fn is_a_units_own_item(item: &Expr) -> bool {
    let [list, place] = [0, 1].map(|at| &item.parts[at]);
    let mut place = place;
    while let (Kind::Block, Some(last)) = (&place.kind, place.parts.last()) {
        place = last;
    }
    let counts_units = [UnitPart::Number, UnitPart::Row].map(|part| Op::Part(part as usize));
    matches!(list.kind, Kind::Get(Variable::Global(_)))
        && matches!(&place.kind, Kind::Op(op) if counts_units.contains(op))
        && matches!(place.parts[0].ty, Type::Unit(_))
}

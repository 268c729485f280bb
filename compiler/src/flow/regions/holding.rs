//! Which values are *held*: pools, decks and lists of rolls, which have too many values to be a state.

use std::collections::{BTreeMap, BTreeSet};

use enfilade_grammar::with_stack_room;
use enfilade_stdlib::{ListOp, Op, PoolOp};
use enfilade_values::Type;

use super::facts::Facts;
use crate::program::{DiceOp, Expr, Function, Kind, LocalId, LoopKind, Variable};

/// A list of fewer rolls than this is no larger than a state that holds each of them.
const LONG_LIST: usize = 3;

/// What is known of an expression, with all that is inside it.
#[derive(Clone, Copy, Default)]
pub struct Trace {
    /// Its value is held.
    pub gives_held: bool,
    /// Going through it a state at a time could take far longer than is needed.
    pub is_worth_a_region: bool,
    rolls: bool,
    reads_held: bool,
    changes_a_list: bool,
    draws: bool,
}

impl Trace {
    /// Of this code and then some `more`, which gives the value.
    pub fn then(self, more: Self) -> Self {
        Self {
            gives_held: more.gives_held,
            is_worth_a_region: self.is_worth_a_region || more.is_worth_a_region,
            rolls: self.rolls || more.rolls,
            reads_held: self.reads_held || more.reads_held,
            changes_a_list: self.changes_a_list || more.changes_a_list,
            draws: self.draws || more.draws,
        }
    }
}

/// The held locals of one function.
#[derive(Default)]
pub struct Holding {
    pub locals: BTreeSet<LocalId>,
    /// Those that are given something that was rolled, whether it is held or not.
    rolled: BTreeSet<LocalId>,
    /// The pools that must be dealt face by face to keep their readings in agreement.
    much_read: BTreeSet<LocalId>,
}

pub fn is_collection(ty: &Type) -> bool {
    ty.mentions(&|ty| matches!(ty, Type::List(_) | Type::Pool(_)))
}

/// The variable that `expr` gives a longer list to.
pub fn lengthened(expr: &Expr) -> Option<Variable> {
    let Kind::Set(variable) = expr.kind else { return None };
    matches!(expr.parts[0].kind, Kind::Op(Op::List(ListOp::Link | ListOp::Join)))
        .then_some(variable)
}

fn changes_a_list(expr: &Expr) -> bool {
    let sets_an_item = expr.local_set().is_some()
        && matches!(expr.parts[0].kind, Kind::Op(Op::List(ListOp::WithItem)));
    sets_an_item || lengthened(expr).is_some()
}

impl Holding {
    pub fn new(function: &Function, facts: &Facts) -> Self {
        let pools = function.parameters.iter().filter(|(_, it)| it.ty.is_pool());
        let locals = pools.filter_map(|(_, it)| it.local_read()).collect();
        let mut holding = Self { locals, much_read: much_read(&function.body), ..Self::default() };
        loop {
            let before = holding.locals.len();
            holding.follow(&function.body, facts);
            if holding.locals.len() == before {
                return holding;
            }
        }
    }

    fn follow(&mut self, expr: &Expr, facts: &Facts) -> Trace {
        let follow = |part| with_stack_room(|| self.follow(part, facts));
        let parts: Vec<Trace> = expr.parts.iter().map(follow).collect();
        let trace = self.trace(expr, &parts, facts);
        match (&expr.kind, &expr.ty) {
            (Kind::Set(Variable::Local(local)), _) => {
                self.locals.extend(parts[0].gives_held.then_some(*local));
                self.rolled.extend(parts[0].rolls.then_some(*local));
            }
            (Kind::Op(Op::Build), Type::List(_)) => {
                let named = expr.parts.iter().filter_map(Expr::local_read);
                self.locals.extend(named.filter(|local| self.rolled.contains(local)));
            }
            (Kind::Loop(_), _) if trace.changes_a_list && (trace.rolls || trace.reads_held) => {
                let lists = expr.walk().filter(|part| changes_a_list(part));
                self.locals.extend(lists.filter_map(Expr::local_set));
            }
            _ => {}
        }
        trace
    }

    /// What is known of `expr`, given what is known of its `parts`.
    pub fn trace(&self, expr: &Expr, parts: &[Trace], facts: &Facts) -> Trace {
        // A card taken from a hand is held like the hand, since its suit may never be asked for.
        let is_read_in_part =
            is_collection(&expr.ty) || matches!(expr.ty.present(), Type::Record(_));
        let own = Trace {
            gives_held: expr.ty.is_pool()
                || (is_read_in_part && parts.iter().any(|it| it.gives_held)),
            rolls: facts.own_conduct(expr).rolls,
            changes_a_list: changes_a_list(expr),
            draws: expr.bag_drawn_from().is_some(),
            ..Trace::default()
        };
        let mut trace = parts.iter().copied().fold(Trace::default(), Trace::then).then(own);
        match (&expr.kind, &expr.ty) {
            (Kind::Get(Variable::Local(local)), _) => {
                trace.gives_held |= self.locals.contains(local);
                trace.is_worth_a_region |= self.much_read.contains(local);
            }
            (Kind::Get(Variable::Global(global)), _) => {
                trace.gives_held |= facts.held_globals.contains(global)
            }
            (Kind::Op(Op::Build), Type::List(_)) => {
                let rolled = parts.iter().filter(|it| it.rolls || it.gives_held).count();
                trace.gives_held |= rolled > 0;
                trace.is_worth_a_region |= rolled >= LONG_LIST;
            }
            (Kind::Op(Op::List(ListOp::WithItem)), _) => trace.gives_held = parts[0].gives_held,
            (Kind::Dice(DiceOp::Read(PoolOp::Sorted), _) | Kind::Op(Op::Pooled), _) => {
                trace.is_worth_a_region = true
            }
            (Kind::Call(callee), ty) => {
                let callee = facts.of(*callee);
                trace.gives_held |= callee.gives_held && is_collection(ty);
                trace.is_worth_a_region |= callee.is_worth_more;
                trace.draws |= callee.conduct.uses_held_global;
            }
            (Kind::Loop(kind), _) => {
                let draws_a_hand = trace.draws && *kind == LoopKind::Counted;
                trace.is_worth_a_region |= draws_a_hand || (trace.rolls && trace.changes_a_list);
            }
            _ => {}
        }
        trace.reads_held |= trace.gives_held;
        trace
    }
}

/// The pools that are read more than once. One that is only summed, or only counted, is cheap already.
fn much_read(body: &Expr) -> BTreeSet<LocalId> {
    #[derive(Default)]
    struct Readings {
        all: usize,
        sums: usize,
        counts: usize,
    }
    let mut pools = BTreeMap::<LocalId, Readings>::new();
    for reader in body.walk() {
        for pool in reader.parts.iter().filter(|it| it.ty.is_pool()).filter_map(Expr::local_read) {
            let readings = pools.entry(pool).or_default();
            readings.all += 1;
            match reader.kind {
                Kind::Dice(DiceOp::Read(PoolOp::Sum), _) => readings.sums += 1,
                Kind::Dice(DiceOp::Read(PoolOp::Count | PoolOp::Size), _) => readings.counts += 1,
                _ => {}
            }
        }
    }
    pools.retain(|_, it| it.all > 1 && it.sums < it.all && it.counts < it.all);
    pools.into_keys().collect()
}

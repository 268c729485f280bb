//! Putting expressions together, and walking through them.

use enfilade_grammar::Span;
use enfilade_stdlib::{ListOp, Op};
use enfilade_values::dice::DieStyle;
use enfilade_values::{Type, Word};

use super::{DiceOp, Expr, Failure, FunctionId, Kind, LocalId, Note, Secrecy, Stage, Variable};

impl Expr {
    pub fn new(kind: Kind, parts: impl Into<Vec<Expr>>, ty: Type, span: Span) -> Self {
        Self { kind, parts: parts.into(), ty, span }
    }

    pub fn constant(word: Word, ty: Type, span: Span) -> Self {
        Self::new(Kind::Const(word), [], ty, span)
    }

    pub fn truth(truth: bool, span: Span) -> Self {
        Self::constant(truth.into(), Type::Bool, span)
    }

    pub fn nothing(span: Span) -> Self {
        Self::constant(0, Type::Nothing, span)
    }

    pub fn error(span: Span) -> Self {
        Self::constant(0, Type::Error, span)
    }

    pub fn op(op: Op, parts: impl Into<Vec<Expr>>, ty: Type, span: Span) -> Self {
        Self::new(Kind::Op(op), parts, ty, span)
    }

    pub fn statement(kind: Kind, parts: impl Into<Vec<Expr>>, span: Span) -> Self {
        let leaves = matches!(kind, Kind::Break | Kind::Continue | Kind::Return | Kind::Fail(_));
        Self::new(kind, parts, if leaves { Type::Never } else { Type::Nothing }, span)
    }

    /// Tells the driver that a battle has reached `stage`.
    pub fn stage(stage: Stage, parts: impl Into<Vec<Expr>>, span: Span) -> Self {
        Self::statement(Kind::Note(Note::Stage(stage)), parts, span)
    }

    pub fn set(local: LocalId, value: Expr) -> Self {
        let span = value.span;
        Self::statement(Kind::Set(Variable::Local(local)), [value], span)
    }

    /// Runs `steps`, and then gives this.
    pub fn after(self, steps: impl Into<Vec<Expr>>) -> Self {
        let mut parts = steps.into();
        if parts.is_empty() {
            return self;
        }
        let (ty, span) = (self.ty.clone(), self.span);
        parts.reserve_exact(1);
        parts.push(self);
        parts.shrink_to_fit();
        Self::new(Kind::Block, parts, ty, span)
    }

    pub fn text(parts: impl Into<Vec<Expr>>, span: Span) -> Self {
        let parts = parts.into();
        Self::op(
            Op::Text(parts.iter().map(|part| part.ty.clone()).collect()),
            parts,
            Type::Text,
            span,
        )
    }

    /// A fault, with this text for its message.
    pub fn stop_with(self, code: &'static str) -> Self {
        let failure =
            Failure { code, message: vec![String::new(); 2], help: None, in_decimals: true };
        let span = self.span;
        Self::statement(Kind::Fail(failure), [self], span)
    }

    /// The number of items in this list.
    pub fn size(self) -> Self {
        let span = self.span;
        Self::op(Op::List(ListOp::Size), [self], Type::Int, span)
    }

    /// This value, in words for a player.
    pub fn title(self) -> Self {
        let (ty, span) = (self.ty.clone(), self.span);
        Self::op(Op::Title(ty), [self], Type::Text, span)
    }

    pub fn least(self) -> Self {
        self.inside(Kind::Least)
    }

    pub fn advising(self) -> Self {
        self.inside(Kind::Advising)
    }

    pub fn quiet(self) -> Self {
        self.inside(Kind::Quiet)
    }

    /// `what` begins a sentence, should it turn out not to be.
    pub fn pure(self, what: &'static str) -> Self {
        self.inside(Kind::Pure(what))
    }

    fn inside(self, kind: Kind) -> Self {
        let (ty, span) = (self.ty.clone(), self.span);
        Self::new(kind, [self], ty, span)
    }

    pub fn choose(self, then: Expr, otherwise: Expr) -> Self {
        let ty = if then.ty == Type::Never { otherwise.ty.clone() } else { then.ty.clone() };
        let span = self.span;
        Self::new(Kind::If, [self, then, otherwise], ty, span)
    }

    /// Runs `then` if this holds.
    pub fn then(self, then: Expr) -> Self {
        let nothing = Self::nothing(self.span);
        Self { ty: Type::Nothing, ..self.choose(then, nothing) }
    }

    pub fn and(self, other: Expr) -> Self {
        let no = Self::truth(false, self.span);
        self.choose(other, no)
    }

    pub fn or(self, other: Expr) -> Self {
        let yes = Self::truth(true, self.span);
        self.choose(yes, other)
    }

    /// Whether any of `tests` holds, trying no more of them than it must.
    pub fn any(tests: impl IntoIterator<Item = Expr>, span: Span) -> Self {
        let branches = tests.into_iter().flat_map(|test| [test, Self::truth(true, span)]);
        let parts: Vec<Expr> = branches.chain([Self::truth(false, span)]).collect();
        Self::new(Kind::If, parts, Type::Bool, span)
    }

    pub fn all(tests: impl IntoIterator<Item = Expr>, span: Span) -> Self {
        Self::any(tests.into_iter().map(Self::negated), span).negated()
    }

    pub fn negated(self) -> Self {
        let span = self.span;
        Self::op(Op::Not, [self], Type::Bool, span)
    }

    pub fn test(op: Op, left: Expr, right: Expr) -> Self {
        let span = left.span;
        Self::op(op, [left, right], Type::Bool, span)
    }

    pub fn is_none(self) -> Self {
        let none = Self::constant(enfilade_values::NONE, self.ty.clone(), self.span);
        Self::test(Op::Equal, self, none)
    }

    pub fn part(self, index: usize, ty: Type) -> Self {
        let span = self.span;
        Self::op(Op::Part(index), [self], ty, span)
    }

    pub fn at(self, span: Span) -> Self {
        Self { span, ..self }
    }

    /// The same word, taken as another type.
    pub fn typed(self, ty: Type) -> Self {
        Self { ty, ..self }
    }

    pub fn local_read(&self) -> Option<LocalId> {
        if let Kind::Get(Variable::Local(local)) = self.kind { Some(local) } else { None }
    }

    pub fn local_set(&self) -> Option<LocalId> {
        if let Kind::Set(Variable::Local(local)) = self.kind { Some(local) } else { None }
    }

    /// The mark that a block begins with, and that mark's parts.
    pub fn marker(&self) -> Option<(Secrecy, &[Expr])> {
        let first = self.parts.first().filter(|_| matches!(self.kind, Kind::Block))?;
        if let Kind::Note(Note::Secrecy(note)) = first.kind {
            Some((note, &first.parts))
        } else {
            None
        }
    }

    pub fn callee(&self) -> Option<FunctionId> {
        if let Kind::Call(callee) = self.kind { Some(callee) } else { None }
    }

    /// The function that it calls or solves.
    pub fn used(&self) -> Option<FunctionId> {
        if let Kind::Call(used) | Kind::Odds(_, used) = self.kind { Some(used) } else { None }
    }

    /// Whether it is itself a roll, whatever its parts are.
    pub fn rolls_dice(&self) -> bool {
        matches!(self.kind, Kind::Dice(op, _) if !matches!(op, DiceOp::Read(_) | DiceOp::Deal))
    }

    /// The list that it takes an item from, if it is the roll of a `draw`.
    pub fn bag_drawn_from(&self) -> Option<&Expr> {
        let die = self.parts.first().filter(|_| matches!(self.kind, Kind::Dice(DiceOp::One, _)))?;
        matches!(die.kind, Kind::Op(Op::Die(_, DieStyle::Bag))).then(|| &die.parts[0])
    }

    /// Whether it is made of nothing but constants and operations on them.
    pub fn is_plain(&self) -> bool {
        self.walk().all(|part| matches!(part.kind, Kind::Const(_) | Kind::Op(_)))
    }

    /// This expression and every one inside it.
    pub fn walk(&self) -> impl Iterator<Item = &Expr> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(next.parts.iter().rev());
            Some(next)
        })
    }
}

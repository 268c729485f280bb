//! Reading, changing and revealing a `secret var`.
//!
//! Its global is a list, with an item for each keeper: one for each side, or else just one.

use enfilade_geometry::hex::Hex;
use enfilade_grammar::tree::{self, ExprKind, Keepers, Name};
use enfilade_grammar::{Diagnostic, Span};
use enfilade_stdlib::library::{LibraryType, LibraryValue};
use enfilade_stdlib::secrecy::SecrecyOp;
use enfilade_stdlib::{ListOp, Op};
use enfilade_values::number::Arithmetic;
use enfilade_values::{NONE, Type, Word, in_words};

use super::Hook;
use super::secrets::mark;
use crate::check::function::Key;
use crate::check::{Checker, Global, Want};
use crate::program::{Expr, Function, Kind, Secrecy, SecretVar, Variable};
use crate::rules::ItemId;

/// One keeper's value of a `secret var`.
pub struct SecretOf {
    item: ItemId,
    /// A side, or `none` for nobody. It is read several times, so it must have no effects.
    keeper: Expr,
}

/// The hex that stands in for another, where no secret list begins with any.
const FIRST_HEX: Hex = Hex { column: 1, row: 1 };

/// How deeply records may lie inside one another in the stand-in for an item.
const STAND_IN_DEPTH: usize = 4;

fn int(number: Word, span: Span) -> Expr {
    Expr::constant(number, Type::Int, span)
}

impl Checker<'_> {
    fn is_of_each_side(&self, item: ItemId) -> bool {
        matches!(self.rules.items[item].about.secret, Some(Keepers::EachSide))
    }

    /// The keeper of one that is not of each side.
    fn only_keeper(&mut self, item: ItemId, span: Span) -> Expr {
        let sides = self.library_enum(LibraryType::Side);
        match &self.rules.items[item].about.secret {
            Some(Keepers::Side(side)) => self.qualified_case(sides, side, Vec::new(), side.span),
            _ => Expr::constant(NONE, Type::Enum(sides).optional(), span),
        }
    }

    fn keepers_of(&mut self, item: ItemId) -> Vec<Word> {
        if self.is_of_each_side(item) {
            let sides = self.types.enums[self.library_enum(LibraryType::Side)].cases.len();
            return (0..sides as Word).collect();
        }
        let keeper = self.only_keeper(item, Span::default());
        vec![self.evaluate(&keeper).map_or(NONE, |keeper| keeper.word)]
    }

    /// The secret that `written` names, as `deck` or `side.hand` does. Adds any `steps` that find the side.
    pub(in crate::check) fn secret_named(
        &mut self,
        written: &tree::Expr,
        steps: &mut Vec<Expr>,
    ) -> Option<SecretOf> {
        self.battle.secret_vars.first()?;
        let written = written.unbracketed();
        if let ExprKind::Field(receiver, name) = &written.kind {
            return self.secret_of_a_side(receiver, name, steps);
        }
        let text = written.as_name().filter(|text| self.scope.find(text).is_none())?;
        let name = Name { text: text.to_owned(), span: written.span };
        let item = self.declaration(&name).filter(|item| self.battle.secret_vars.contains(item))?;
        if self.is_of_each_side(item) {
            return None;
        }
        self.link_item(&name, item);
        Some(SecretOf { item, keeper: self.only_keeper(item, written.span) })
    }

    pub(in crate::check) fn secret_of_a_side(
        &mut self,
        receiver: &tree::Expr,
        name: &Name,
        steps: &mut Vec<Expr>,
    ) -> Option<SecretOf> {
        self.battle.secret_vars.first()?;
        let item = self.declaration(name).filter(|&item| self.is_of_each_side(item))?;
        let side = self.library_type(LibraryType::Side);
        let keeper = self.quietly(|checker| checker.value(receiver, &Want::Like(side.clone())));
        let keeper = self.hold(keeper.filter(|keeper| keeper.ty == side)?, steps);
        self.link_item(name, item);
        Some(SecretOf { item, keeper })
    }

    /// A `secret var` that is named alone.
    pub(in crate::check) fn read_secret_var(&mut self, item: ItemId, span: Span) -> Expr {
        if self.is_of_each_side(item) {
            let name = &self.rules.items[item].name.text;
            let error = Diagnostic::error("bad-secret", format!("Each side has its own `{name}`"));
            return self.reject(error.at(span).help(format!("Say whose it is: `side.{name}`.")));
        }
        let keeper = self.only_keeper(item, span);
        self.read_secret(&SecretOf { item, keeper }, span)
    }

    pub(in crate::check) fn type_of_secret(&mut self, secret: &SecretOf) -> Type {
        self.value_of(secret.item, secret.keeper.span).ty
    }

    pub(in crate::check) fn read_secret(&mut self, secret: &SecretOf, span: Span) -> Expr {
        let ty = self.type_of_secret(secret).unbounded();
        self.call_hook(Hook::SecretValue(secret.item), vec![secret.keeper.clone()], ty, span)
    }

    /// Turns a `list` into its size, if it is a `secret var`, and says whether it has.
    pub(in crate::check) fn count_secret(&mut self, list: &mut Expr) -> bool {
        let is_secret = match (&list.kind, list.parts.last_mut()) {
            (Kind::Block, Some(last)) => self.count_secret(last),
            (&Kind::Call(function), _) => match self.keys[function] {
                Key::Hook(Hook::SecretValue(item)) => {
                    list.kind = Kind::Call(self.request(Key::Hook(Hook::SecretSize(item))));
                    true
                }
                _ => false,
            },
            _ => false,
        };
        if is_secret {
            list.ty = Type::Int;
        }
        is_secret
    }

    fn row_of_keeper(&self, SecretOf { item, keeper }: &SecretOf) -> Expr {
        let one = int(1, keeper.span);
        match self.is_of_each_side(*item) {
            true => {
                Expr::op(Op::Whole(Arithmetic::Add), [keeper.clone(), one], Type::Int, keeper.span)
            }
            false => one,
        }
    }

    /// A mark for the pass that follows secrets. The keeper is given a number that no unit has.
    fn mark_of(&self, note: fn(usize) -> Secrecy, secret: &SecretOf, span: Span) -> Expr {
        let parts = [int(0, span), self.row_of_keeper(secret)];
        let number = Expr::op(Op::Whole(Arithmetic::Subtract), parts, Type::Int, span);
        let parts = [number, int(0, span), int(0, span), secret.keeper.clone()];
        mark(note(secret.item), [Expr::op(Op::Build, parts, Type::Int, span)], span)
    }

    /// The globals of its values, and of whether they are revealed.
    fn globals_of_secret(&mut self, item: ItemId) -> [usize; 2] {
        let first = self.value_of(item, Span::default()).word;
        let keepers = self.keepers_of(item).len();
        [(Global::SecretVar(item), first), (Global::RevealedVar(item), 0)].map(|(global, word)| {
            let all = self.heap.list(&vec![word; keepers]).unwrap_or_default();
            self.globals.insert_full(global, all).0
        })
    }

    fn read_row(&self, global: usize, secret: &SecretOf, ty: Type, span: Span) -> Expr {
        let all = Expr::new(Kind::Get(Variable::Global(global)), [], ty.clone().list(), span);
        Expr::op(Op::List(ListOp::Item), [all, self.row_of_keeper(secret)], ty, span)
    }

    fn write_row(&self, global: usize, secret: &SecretOf, value: Expr, span: Span) -> Expr {
        let variable = Variable::Global(global);
        let ty = value.ty.clone().list();
        let all = Expr::new(Kind::Get(variable), [], ty.clone(), span);
        let parts = [all, self.row_of_keeper(secret), value];
        Expr::statement(
            Kind::Set(variable),
            [Expr::op(Op::List(ListOp::WithItem), parts, ty, span)],
            span,
        )
    }

    /// A function of the keeper, whose `body` is given the secret and its true value.
    fn of_a_keeper(
        &mut self,
        item: ItemId,
        body: impl FnOnce(&mut Self, &SecretOf, Expr) -> Expr,
    ) -> Function {
        let span = self.rules.items[item].name.span;
        let keeper = self.scope.unnamed(self.library_type(LibraryType::Side).optional());
        let secret = SecretOf { item, keeper: self.scope.get(keeper, span) };
        let first = self.value_of(item, span);
        let [values, _] = self.globals_of_secret(item);
        let value = self.read_row(values, &secret, first.ty.unbounded(), span);
        let body = body(self, &secret, value).after(first.assumptions);
        Function { parameters: vec![(String::new(), secret.keeper)], ..Function::giving(body) }
    }

    pub(super) fn secret_value(&mut self, item: ItemId) -> Function {
        self.of_a_keeper(item, |checker, secret, value| {
            let (ty, span) = (value.ty.clone(), value.span);
            let mut disguise = Expr::constant(checker.disguise_of_var(item), ty.clone(), span);
            if matches!(ty, Type::List(_)) {
                let parts = [value.clone(), disguise];
                disguise = Expr::op(Op::Secrecy(SecrecyOp::Disguise), parts, ty, span);
            }
            let viewer = checker.library_value(LibraryValue::Viewer, span);
            let is_keeper = Expr::test(Op::Equal, viewer.clone(), secret.keeper.clone());
            let looked_at = value.clone().after([checker.mark_of(Secrecy::Read, secret, span)]);
            let unrevealed = viewer.is_none().or(is_keeper).choose(looked_at, disguise);
            let [_, revealed] = checker.globals_of_secret(item);
            checker.read_row(revealed, secret, Type::Bool, span).choose(value, unrevealed)
        })
    }

    pub(super) fn secret_size(&mut self, item: ItemId) -> Function {
        self.of_a_keeper(item, |_, _, value| value.size())
    }

    /// What the other sides suppose it to be; or for a list, the items that stand in for its own.
    fn disguise_of_var(&mut self, item: ItemId) -> Word {
        let span = self.rules.items[item].name.span;
        let own = self.value_of(item, span);
        let Type::List(item_type) = &own.ty else { return own.word };
        for other in [vec![item], self.battle.secret_vars.clone()].concat() {
            let first = self.value_of(other, span);
            if first.ty == own.ty && !self.heap.get(first.word).is_empty() {
                return first.word;
            }
        }
        if let Some(stand_in) = self.stand_in(item_type, STAND_IN_DEPTH) {
            return self.heap.list(&[stand_in]).unwrap_or_default();
        }
        let message = format!(
            "The other sides can count this list, but nothing can stand in for {}",
            self.a(item_type)
        );
        let help = "Give it some items to begin with. For a list of units, give each unit a \
                    `secret` field instead.";
        self.report(Diagnostic::error("bad-secret", message).at(span).help(help));
        own.word
    }

    /// The plainest value of a type. No unit is plain.
    fn stand_in(&mut self, ty: &Type, depth: usize) -> Option<Word> {
        let depth = depth.checked_sub(1)?;
        let parts: Vec<Type> = match ty {
            Type::Int | Type::Number | Type::Measure(_) | Type::Bool | Type::Error => {
                return Some(0);
            }
            Type::Bounded(lowest, _) => return Some(*lowest),
            Type::Hex => return Some(FIRST_HEX.number()),
            Type::Optional(_) => return Some(NONE),
            Type::Text => return self.heap.store_text("").ok(),
            Type::List(_) => return self.heap.list(&[]).ok(),
            Type::Enum(id) => {
                let cases = &self.types.enums[*id].cases;
                return cases.iter().position(|case| case.fields.is_empty()).map(|at| at as Word);
            }
            Type::Tuple(parts) => parts.to_vec(),
            Type::Record(id) => {
                self.types.records[*id].fields.iter().map(|it| it.ty.clone()).collect()
            }
            _ => return None,
        };
        let words: Option<Vec<Word>> =
            parts.iter().map(|part| self.stand_in(part, depth)).collect();
        self.heap.store(&words?).ok()
    }

    pub(in crate::check) fn write_secret(
        &mut self,
        secret: &SecretOf,
        value: Expr,
        span: Span,
    ) -> Expr {
        let [values, revealed] = self.globals_of_secret(secret.item);
        let held = self.scope.unnamed(value.ty.clone());
        let steps = [
            self.mark_of(Secrecy::Hide, secret, span),
            Expr::set(held, value),
            self.write_row(values, secret, self.scope.get(held, span), span),
        ];
        // Inside a side's `chance` the value was made from what that side supposes, so it may be read back.
        let is_imagined = self.library_value(LibraryValue::Viewer, span).is_none().negated();
        self.write_row(revealed, secret, is_imagined, span).after(steps)
    }

    /// `reveal(side.hand)` or `reveal(card)`. `None` if `written` is neither.
    pub(super) fn reveal_name(&mut self, written: &tree::Expr, span: Span) -> Option<Expr> {
        if written.unbracketed().as_name().is_some_and(|name| self.scope.find(name).is_some()) {
            let value = self.infer(written);
            if matches!(value.ty.present(), Type::Unit(_)) {
                let error = Diagnostic::error("bad-secret", "`reveal` cannot show a whole unit");
                let help = "Name its secret field, as in `reveal(unit.order)`, or `spot` one that is hidden.";
                return Some(self.reject(error.at(span).help(help)));
            }
            let local = value.walk().find(|part| part.local_read().is_some()).cloned();
            return Some(
                local.map_or(value, |it| mark(Secrecy::Show, [it.typed(Type::Int)], span)),
            );
        }
        let mut steps = Vec::new();
        let secret = self.secret_named(written, &mut steps)?;
        let [values, revealed] = self.globals_of_secret(secret.item);
        // Inside a side's `chance`, revealing a secret must not be a way to learn it.
        let seen = self.read_secret(&secret, span);
        let seen = self.hold(seen, &mut steps);
        steps.push(self.write_row(values, &secret, seen, span));
        steps.push(self.mark_of(Secrecy::Reveal, &secret, span));
        Some(self.write_row(revealed, &secret, Expr::truth(true, span), span).after(steps))
    }

    /// A battle shows each side its secrets, whether or not any rule reads them.
    pub(super) fn request_secret_vars(&mut self) {
        for item in self.battle.secret_vars.clone() {
            self.request(Key::Hook(Hook::SecretValue(item)));
        }
    }

    /// Those that the checked code uses.
    pub(super) fn secret_vars(&mut self) -> Vec<SecretVar> {
        let mut used = self.battle.secret_vars.clone();
        used.retain(|&item| self.globals.contains_key(&Global::SecretVar(item)));
        let described = used.into_iter().map(|item| {
            let [values, revealed] = self.globals_of_secret(item);
            let declared = &self.rules.items[item];
            SecretVar {
                title: declared
                    .about
                    .title
                    .clone()
                    .unwrap_or_else(|| in_words(&declared.name.text)),
                ty: self.value_of(item, declared.name.span).ty,
                keepers: self.keepers_of(item),
                values,
                revealed,
                disguise: self.disguise_of_var(item),
            }
        });
        described.collect()
    }
}

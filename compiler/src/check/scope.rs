//! The variables of the function being checked, and what may be done where.

use enfilade_grammar::tree::Name;
use enfilade_grammar::{Diagnostic, Span};
use enfilade_values::Type;
use indexmap::IndexMap;

use super::Checker;
use super::library::Several;
use crate::program::{Expr, Kind, LocalId, Variable};
use crate::rules::ItemId;

/// The variables in sight, and what else surrounds the expression that is being checked.
#[derive(Default)]
pub struct Scope {
    pub locals: Vec<Local>,
    /// For each name, the locals that have it, innermost last.
    pub visible: IndexMap<String, Vec<LocalId>>,
    /// The named locals that are in sight, in the order that they came.
    pub in_sight: Vec<LocalId>,
    pub returns: Returns,
    /// Whether `break` has a loop to leave, and whether one did.
    pub innermost_loop: Option<bool>,
    /// The definition that `original` means.
    pub original: Option<ItemId>,
    /// In a line of a `unit`, the local whose fields can be named bare.
    pub this: Option<LocalId>,
    pub in_example: bool,
    pub in_query: bool,
    pub read_a_setting: bool,
    pub read_original: bool,
    /// Expressions checked so far.
    pub size: usize,
    /// Items that are waiting for the rest of their lists.
    pub unfinished: usize,
    pub is_too_large: bool,
}

/// What a `return` may give in the function that is being checked.
#[derive(Clone, Default)]
pub enum Returns {
    #[default]
    Nowhere,
    Declared(Type),
    /// A query has no declared type, so its `return`s are gathered to find one.
    Gathered(Vec<Type>),
}

/// A parameter or variable of the function that is being checked.
pub struct Local {
    pub name: Name,
    pub declared: Type,
    pub mutable: bool,
    /// It is given a value in one place only, and so never needs to be held in another local.
    pub is_settled: bool,
    /// The lowest and highest values that it can have, where they are plain to see.
    pub extent: Option<(i64, i64)>,
    /// For a list that was written with several dice as one item, that item.
    pub several: Option<Several>,
    pub used: bool,
}

impl Scope {
    pub fn declare(&mut self, name: &Name, declared: Type, mutable: bool) -> LocalId {
        let local = self.unnamed(declared);
        (self.locals[local].name, self.locals[local].mutable) = (name.clone(), mutable);
        self.locals[local].is_settled = !mutable;
        self.visible.entry(name.text.clone()).or_default().push(local);
        self.in_sight.push(local);
        local
    }

    pub fn unnamed(&mut self, declared: Type) -> LocalId {
        let name = Name::default();
        let (mutable, is_settled, used) = (false, false, false);
        self.locals.push(Local {
            name,
            declared,
            mutable,
            is_settled,
            extent: None,
            several: None,
            used,
        });
        self.locals.len() - 1
    }

    pub fn find(&self, name: &str) -> Option<LocalId> {
        self.visible.get(name)?.last().copied()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.in_sight.iter().rev().map(|&local| self.locals[local].name.text.as_str())
    }

    pub fn get(&self, local: LocalId, span: Span) -> Expr {
        Expr::new(
            Kind::Get(Variable::Local(local)),
            [],
            self.locals[local].declared.unbounded(),
            span,
        )
    }
}

impl Checker<'_> {
    /// Runs `check`; the names that it declares go out of sight afterwards.
    pub(super) fn nested<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.in_sight.len();
        let result = check(self);
        self.note_locals(outer);
        let Scope { in_sight, visible, locals, .. } = &mut self.scope;
        for local in in_sight.drain(outer..).rev() {
            let Local { name, used, .. } = &locals[local];
            let same_name = &mut visible[&name.text];
            same_name.pop();
            if let Some(hidden) = same_name
                .last()
                .map(|&hidden| &locals[hidden])
                .filter(|hidden| hidden.mutable && !used)
            {
                let warning = Diagnostic::warning(
                    "hidden-var",
                    format!("This makes a new `{}`, which is never used", name.text),
                )
                .at(name.span)
                .label(hidden.name.span, "this one stays as it is")
                .help(format!("To change that one, write just `{} = ...`.", name.text));
                self.diagnostics.push(warning);
            }
        }
        result
    }

    /// Runs `check` where `return`, `break` and `continue` cannot reach what is outside.
    pub(super) fn sealed<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (std::mem::take(&mut self.scope.returns), self.scope.innermost_loop.take());
        let result = self.nested(check);
        (self.scope.returns, self.scope.innermost_loop) = outer;
        result
    }

    /// Runs `check` in a scope of its own, and gives that scope too.
    pub(super) fn apart<T>(
        &mut self,
        scope: Scope,
        check: impl FnOnce(&mut Self) -> T,
    ) -> (T, Scope) {
        let outer = std::mem::replace(&mut self.scope, scope);
        let result = enfilade_grammar::with_stack_room(|| check(self));
        self.note_locals(0);
        (result, std::mem::replace(&mut self.scope, outer))
    }

    /// Evaluates `value` once, by a step added to `steps`, and gives an expression that reads it.
    pub(super) fn hold(&mut self, value: Expr, steps: &mut Vec<Expr>) -> Expr {
        match value.kind {
            Kind::Const(_) => return value,
            // A pool's register is marked where it is set, and an optional's is not.
            Kind::Get(Variable::Local(local))
                if self.scope.locals[local].is_settled && !value.ty.is_pool() =>
            {
                return Expr { ty: value.ty.unbounded(), ..value };
            }
            _ => {}
        }
        let local = self.scope.unnamed(value.ty.clone());
        let span = value.span;
        self.scope.locals[local].is_settled = true;
        steps.push(Expr::set(local, value));
        self.scope.get(local, span)
    }
}

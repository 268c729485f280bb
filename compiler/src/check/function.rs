//! Each kind of function, from its declaration to its checked body.

use enfilade_grammar::tree::{Body, ExprKind};
use enfilade_grammar::{Diagnostic, Span, parse_statements};
use enfilade_values::Type;
use indexmap::IndexSet;

use super::battle::Hook;
use super::scope::{Returns, Scope};
use super::{Checker, Want};
use crate::program::{Expr, Function, FunctionId, Kind, LocalId, Role, Variable};
use crate::rules::ItemId;

/// What a function of the program is made from, by which it is found again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    Item(ItemId),
    /// One of a table's several results, read alone.
    Column(ItemId, usize),
    /// The default of a parameter, given the parameters before it.
    Default(ItemId, usize),
    Example(usize),
    Hook(Hook),
    /// Made and checked on the spot, as a query is. The number only tells them apart.
    Ready(usize),
}

impl Checker<'_> {
    pub(super) fn request_with_defaults(&mut self, item: ItemId) {
        self.request(Key::Item(item));
        for (index, parameter) in self.written_parameters(item).iter().enumerate() {
            if parameter.default.is_some() {
                self.request(Key::Default(item, index));
            }
        }
    }

    pub(super) fn add_function(&mut self, function: Function) -> FunctionId {
        let id = self.request(Key::Ready(self.keys.len()));
        self.functions[id] = function;
        id
    }

    /// Makes `function` one of its own, which is handed the `named` locals and any others that it
    /// uses from among the first `outside`. Gives it, and the arguments for it.
    pub(super) fn lift(
        &mut self,
        mut function: Function,
        outside: LocalId,
        named: &[LocalId],
    ) -> (FunctionId, Vec<Expr>) {
        let used = function.body.walk().filter_map(|part| match part.kind {
            Kind::Get(Variable::Local(local)) if local < outside => Some(local),
            _ => None,
        });
        let used: IndexSet<LocalId> = named.iter().copied().chain(used).collect();
        for (at, &local) in used.iter().enumerate() {
            let name = if at < named.len() { &self.scope.locals[local].name.text } else { "" };
            function.parameters.push((name.to_owned(), self.scope.get(local, function.body.span)));
        }
        let arguments = function.parameters.iter().map(|(_, value)| value.clone()).collect();
        (self.add_function(function), arguments)
    }

    pub(super) fn check_requested_functions(&mut self) {
        while let Some(&key) = self.keys.get_index(self.checked) {
            if !matches!(key, Key::Ready(_)) {
                let function = self.apart(Scope::default(), |checker| checker.function(key)).0;
                self.functions[self.checked] = function;
            }
            self.checked += 1;
        }
    }

    pub(super) fn function(&mut self, key: Key) -> Function {
        let rules = self.rules;
        match key {
            Key::Item(item) if matches!(rules.items[item].body, Body::Unit(_)) => {
                self.unit_maker(item)
            }
            Key::Hook(hook) => self.hook(hook),
            Key::Item(item) => self.item_function(item, None),
            Key::Column(item, column) => self.item_function(item, Some(column)),
            Key::Default(item, index) => {
                let parameters = self.declare_parameters(item, self.inputs_of_default(item, index));
                let result = self.signature(item).parameters[index].ty.clone();
                let default = self.written_parameters(item)[index].default.as_ref();
                let body = default.map(|default| self.check(default, &result)).unwrap_or_default();
                let body = match rules.items[item].body {
                    Body::Unit(_) => {
                        self.check_default_of_field(item, index, &parameters, &body);
                        body.pure("The default of a field")
                    }
                    _ => body,
                };
                Function { parameters, result: result.unbounded(), body, ..Function::default() }
            }
            Key::Example(index) => {
                let Body::Example { body, .. } = &rules.unnamed[index].body else {
                    return Function::default();
                };
                self.scope.in_example = true;
                self.scope.returns = Returns::Declared(Type::Nothing);
                let body = self.expr(body, &Want::Effect);
                Function { body: self.after_deploying(body), ..Function::default() }
            }
            Key::Ready(_) => Function::default(),
        }
    }

    pub(super) fn declare_parameters(&mut self, item: ItemId, count: usize) -> Vec<(String, Expr)> {
        let (signature, written) = (self.signature(item), self.written_parameters(item));
        let declared =
            written.iter().zip(&signature.parameters).take(count).map(|(written, field)| {
                let local = self.scope.declare(&written.name, field.ty.clone(), false);
                (field.name.clone(), self.scope.get(local, written.name.span))
            });
        declared.collect()
    }

    fn item_function(&mut self, id: ItemId, column: Option<usize>) -> Function {
        let item = &self.rules.items[id];
        let parameters = self.declare_parameters(id, usize::MAX);
        let result = self.signature(id).result.clone();
        self.scope.original = item.previous;
        if item.name.text.eq_ignore_ascii_case("d") {
            let error = Diagnostic::error(
                "reserved-word",
                "`d(...)` rolls a die, so this could never be called",
            );
            self.report(error.at(item.name.span).help("Give it a longer name."));
        }
        let (role, body) = match &item.body {
            Body::Table { .. } => (Role::Table, self.table(id, column)),
            Body::Modifiers { within, lines, .. } => {
                (Role::Modifiers, self.modifiers(&item.name, lines, within.as_ref(), &result))
            }
            Body::Decision { lines, .. } => {
                (Role::Rule, self.decision(item, lines, &parameters, &result))
            }
            Body::Question(_) => (Role::Unnamed, self.ask(item, &parameters, &result)),
            Body::Answer { question, inputs, body } => {
                (Role::Rule, self.answer(id, question, inputs, body, &parameters))
            }
            Body::Sequence(members) => (Role::Rule, self.sequence(members, item.name.span)),
            Body::Rule { body: Some(body), .. } => {
                self.scope.returns = Returns::Declared(result.clone());
                let want = if result == Type::Nothing {
                    Want::Effect
                } else {
                    Want::Exactly(result.clone())
                };
                let last =
                    if let ExprKind::Block(steps) = &body.kind { steps.last() } else { None };
                match last.map(|last| &last.kind) {
                    // It ends in something that is there only for its value.
                    Some(
                        ExprKind::Dice { .. }
                        | ExprKind::Number(_)
                        | ExprKind::Name(_)
                        | ExprKind::Measure(..),
                    ) if result == Type::Nothing => {
                        let value = self.infer(body);
                        (Role::Rule, self.forbid_result(value))
                    }
                    _ => (Role::Rule, self.expr(body, &want)),
                }
            }
            Body::Rule { body: None, .. } => {
                let error = Diagnostic::error(
                    "missing-body",
                    format!("`{}` does not say what it does", item.name.text),
                );
                (
                    Role::Rule,
                    self.reject(
                        error.at(item.name.span).help("Put its steps in braces: `{ ... }`."),
                    ),
                )
            }
            _ => (Role::Rule, Expr::error(item.name.span)),
        };
        let result = if column.is_some() { body.ty.clone() } else { result.unbounded() };
        let body = body.after(Vec::from_iter(self.assumed(item.name.span)));
        let (name, title) = (item.name.text.clone(), item.about.title.clone());
        let role = if self.is_in_library(item.name.span) { Role::Unnamed } else { role };
        let usual = (0..parameters.len())
            .map(|place| Some(self.constant_default(id, place)?.word))
            .collect();
        Function { name, title, role, parameters, usual, result, body, is_a_line: false }
    }

    pub(super) fn query(&mut self, text: &str) -> FunctionId {
        let file = self.files.add("<expression>", text);
        let written = parse_statements(&self.files, file, &mut self.diagnostics);
        self.look_for_hiding_in(text);
        let attempt = |checker: &mut Self, returns: Returns, want: Want| {
            checker.apart(Scope { returns, in_query: true, ..Scope::default() }, |checker| {
                let value = checker.expr(&written, &want);
                let reported = checker.summed_type(&value.ty);
                checker.convert(value, &reported)
            })
        };
        let (mut body, scope) = attempt(self, Returns::Gathered(Vec::new()), Want::Anything);
        if let Returns::Gathered(returned) = &scope.returns
            && !returned.is_empty()
        {
            let joined = returned.iter().try_fold(body.ty.clone(), |all, one| self.join(&all, one));
            let ty = self.summed_type(&joined.unwrap_or(body.ty));
            body =
                attempt(self, Returns::Declared(ty.clone()), Want::Exactly(ty.clone())).0.typed(ty);
        }
        if !self.diagnostics.iter().any(Diagnostic::is_error) {
            self.report_unused_bindings(Span { file, start: 0, end: self.files.text(file).len() });
        }
        let body = self.after_deploying(body);
        self.add_function(Function::giving(body))
    }

    /// An expression that looks at a battle as it stands.
    pub(super) fn tally(&mut self, text: &str) -> FunctionId {
        let file = self.files.add("<tally>", text);
        let written = parse_statements(&self.files, file, &mut self.diagnostics);
        let measure = |checker: &mut Self| checker.value(&written, &Want::Anything).pure("A tally");
        let body = self.apart(Scope::default(), measure).0;
        self.add_function(Function::giving(body))
    }

    fn report_unused_bindings(&mut self, query: Span) {
        let unused = self.bindings.iter().filter(|(_, (_, used))| !used).map(|(name, _)| {
            let settings =
                self.rules.names.keys().map(String::as_str).filter(|n| self.rules.has_setting(n));
            let help = enfilade_grammar::suggest::did_you_mean(name, settings).unwrap_or(
                format!("Write `{name}` in the expression, where the value should go.").into(),
            );
            let message = format!(
                "`{name}` is varied, but it is not a setting and the expression does not use it"
            );
            Diagnostic::error("unused-variation", message).at(query).help(help)
        });
        self.diagnostics.extend(unused.collect::<Vec<_>>());
    }
}

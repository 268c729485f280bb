//! Values that are worked out before any die is rolled: settings, key cells, defaults of fields.

use std::rc::Rc;

use enfilade_grammar::tree::{self, Body};
use enfilade_grammar::{Diagnostic, Span, parse_expression, with_stack_room};
use enfilade_stdlib::Caches;
use enfilade_values::{Rational, RuntimeError, Type, Word};
use rustc_hash::FxHashMap;

use super::scope::Scope;
use super::{Checker, Inputs, Want};
use crate::limits;
use crate::program::{Expr, Kind, LocalId, Variable};
use crate::rules::ItemId;

/// A value that was worked out while checking.
#[derive(Clone, Debug)]
pub struct Constant {
    pub word: Word,
    /// As declared, so with any bounds.
    pub ty: Type,
    /// Marks for the assumptions that went into it.
    pub assumptions: Vec<Expr>,
}

impl Constant {
    pub fn at(&self, span: Span) -> Expr {
        Expr::constant(self.word, self.ty.unbounded(), span).after(self.assumptions.clone())
    }
}

/// A value from the command line, for one definition of a setting.
#[derive(Clone)]
pub struct Override {
    value: Rc<tree::Expr>,
    /// Whether it takes the place even of a definition that builds on `original`.
    is_final: bool,
}

/// Why an expression could not be worked out while checking.
pub enum NotConstant {
    /// Something in it was already reported.
    Broken,
    Does(&'static str, Span),
    Fault(Box<RuntimeError>, Span),
}

#[derive(Default)]
struct Evaluation {
    locals: FxHashMap<LocalId, Word>,
    assumptions: Vec<Expr>,
}

impl Checker<'_> {
    pub(super) fn take_inputs(&mut self, inputs: &Inputs) {
        let rules = self.rules;
        let given = [(&inputs.settings, false), (&inputs.final_settings, true)];
        let given = given.into_iter().flat_map(|(all, kind)| all.iter().map(move |it| (it, kind)));
        for ((name, text), is_final) in
            given.filter(|((name, _), _)| !rules.is_of_the_scenario(name))
        {
            let value = Override { value: self.input(name, text), is_final };
            if let Some(item) = rules.own("setting", name) {
                let versions = std::iter::successors(Some(item), |&it| rules.items[it].previous);
                self.overrides.extend(versions.map(|version| (version, value.clone())));
                continue;
            }
            self.report(rules.no_such_setting(name));
        }
        for (name, text) in &inputs.bindings {
            let value = self.input(name, text);
            self.bindings.insert(name.clone(), (value, false));
        }
    }

    fn input(&mut self, name: &str, text: &str) -> Rc<tree::Expr> {
        let file = self.files.add(format!("<value of {name}>"), text);
        Rc::new(parse_expression(&self.files, file, &mut self.diagnostics))
    }

    /// The value of a setting, or the first value of a `var`.
    pub(super) fn value_of(&mut self, item: ItemId, used_at: Span) -> Constant {
        let broken = Constant { word: 0, ty: Type::Error, assumptions: Vec::new() };
        let name = &self.rules.items[item].name;
        match self.constants.get(&item) {
            Some(Some(known)) => return known.clone(),
            Some(None) => {
                let message = format!("`{}` is given in terms of itself", name.text);
                let help = self.rules.items[item]
                    .previous
                    .map(|_| "For the value that it had before, write `original`.".to_owned());
                self.report(
                    Diagnostic::error("circular-setting", message).at(used_at).maybe_help(help),
                );
                return broken;
            }
            None => self.constants.insert(item, None),
        };
        let value = self.work_out(item).unwrap_or(broken);
        self.constants.insert(item, Some(value.clone()));
        value
    }

    fn work_out(&mut self, id: ItemId) -> Option<Constant> {
        let item = &self.rules.items[id];
        let (binding, what) = match &item.body {
            Body::Setting(binding) => (binding, "The setting"),
            Body::Var(binding) => (binding, "The first value of"),
            _ => return None,
        };
        let what = &format!("{what} `{}`", item.name.text);
        let mut declared = binding.ty.as_ref().map(|ty| self.ty(ty));
        if let Some(previous) = item.previous {
            let kept = self.type_of_replaced(previous, item.name.span);
            if let Some(ty) = declared.filter(|ty| *ty != kept && kept != Type::Error) {
                let change = format!("from {} to {}", self.types.name(&kept), self.types.name(&ty));
                self.report(self.changed_signature(
                    id,
                    item.name.span,
                    &format!("its type {change}"),
                ));
                return None;
            }
            declared = Some(kept);
        }
        let want = declared.clone().map_or(Want::Anything, Want::Exactly);
        let scope = Scope { original: item.previous, ..Scope::default() };
        let (value, scope) = self.constant_in(scope, &binding.value, &want, what);
        let mut value = value?;
        value.ty = declared.unwrap_or_else(|| self.known_type(&value.ty, &item.name));
        value.assumptions.extend(self.assumed(item.name.span));
        match self.overrides.get(&id).filter(|it| it.is_final || !scope.read_original).cloned() {
            Some(given) => self.constant(&given.value, &Want::Exactly(value.ty), what),
            None => Some(value),
        }
    }

    /// Its value is not looked at unless it must be, since that may name what the variant removed.
    fn type_of_replaced(&mut self, item: ItemId, used_at: Span) -> Type {
        match &self.rules.items[item].body {
            Body::Setting(tree::Binding { ty: Some(ty), .. })
            | Body::Var(tree::Binding { ty: Some(ty), .. }) => self.ty(ty),
            _ => self.value_of(item, used_at).ty,
        }
    }

    /// `what` is the thing that must be constant, to begin a sentence with.
    pub(super) fn constant(
        &mut self,
        written: &tree::Expr,
        want: &Want,
        what: &str,
    ) -> Option<Constant> {
        self.constant_in(Scope::default(), written, want, what).0
    }

    fn constant_in(
        &mut self,
        scope: Scope,
        written: &tree::Expr,
        want: &Want,
        what: &str,
    ) -> (Option<Constant>, Scope) {
        let (mut value, scope) = self.apart(scope, |checker| {
            let expr = match want {
                Want::Exactly(ty) => checker.check_for(written, ty, what),
                _ => checker.expr(written, want),
            };
            checker.evaluate(&expr).map_err(|why| checker.not_constant(why, what)).ok()
        });
        if let (Some(value), Want::Exactly(ty)) = (&mut value, want) {
            value.ty = ty.clone();
        }
        (value, scope)
    }

    pub(super) fn not_constant(&mut self, why: NotConstant, what: &str) {
        match why {
            NotConstant::Broken => {}
            NotConstant::Does(action, span) => self.report(
                Diagnostic::error(
                    "not-constant",
                    format!("{what} must be a constant, so it cannot {action}"),
                )
                .at(span)
                .help("Use values, operators and settings here. For anything more, write a rule."),
            ),
            NotConstant::Fault(fault, span) => drop(self.fault(*fault, span)),
        }
    }

    pub(super) fn evaluate(&mut self, expr: &Expr) -> Result<Constant, NotConstant> {
        if expr.walk().any(|part| part.ty.mentions(&|ty| *ty == Type::Error)) {
            return Err(NotConstant::Broken);
        }
        // Looked for first, so that a branch that is not taken cannot hide a roll.
        if let Some(why) = expr.walk().find_map(forbidden) {
            return Err(why);
        }
        let mut evaluation = Evaluation::default();
        let word = self.run(expr, &mut evaluation)?;
        let mut assumptions = evaluation.assumptions;
        assumptions.sort_by_key(|mark| mark.span);
        assumptions.dedup_by_key(|mark| mark.span);
        Ok(Constant { word, ty: expr.ty.clone(), assumptions })
    }

    fn run(&mut self, expr: &Expr, state: &mut Evaluation) -> Result<Word, NotConstant> {
        if matches!(expr.kind, Kind::If) {
            for pair in expr.parts.chunks(2) {
                if pair.len() == 1 || with_stack_room(|| self.run(&pair[0], state))? != 0 {
                    return with_stack_room(|| self.run(&pair[pair.len() - 1], state));
                }
            }
        }
        let parts = expr.parts.iter().map(|part| with_stack_room(|| self.run(part, state)));
        let parts = parts.collect::<Result<Vec<Word>, _>>()?;
        match &expr.kind {
            Kind::Const(word) => return Ok(*word),
            Kind::Get(Variable::Local(local)) => {
                return state
                    .locals
                    .get(local)
                    .copied()
                    .ok_or(NotConstant::Does("use a variable", expr.span));
            }
            Kind::Set(Variable::Local(local)) => drop(state.locals.insert(*local, parts[0])),
            Kind::Assumed(_) => state.assumptions.push(expr.clone()),
            Kind::Op(op) => {
                self.constant_steps += self.heap.take_work();
                let result = match self.constant_steps > limits::CONSTANT_STEPS {
                    true => Err(RuntimeError::too_large(
                        "The work of finding the constants",
                        limits::CONSTANT_STEPS as usize,
                        "steps",
                    )),
                    false => op.apply(&self.types, &mut self.heap, &mut Caches::default(), &parts),
                };
                return result.map_err(|fault| NotConstant::Fault(fault, expr.span));
            }
            _ => {}
        }
        Ok(parts.last().copied().unwrap_or(0))
    }

    pub(super) fn fault(&mut self, fault: RuntimeError, span: Span) -> Expr {
        self.reject(Diagnostic::error(fault.code, fault.message).at(span).maybe_help(fault.help))
    }

    pub(super) fn stored(
        &mut self,
        word: Result<Word, Box<RuntimeError>>,
        ty: Type,
        span: Span,
    ) -> Expr {
        match word {
            Ok(word) => Expr::constant(word, ty, span),
            Err(fault) => self.fault(*fault, span),
        }
    }

    pub(super) fn number(&mut self, number: &Rational, ty: Type, span: Span) -> Expr {
        let word = self.heap.store_number(number);
        self.stored(word, ty, span)
    }
}

fn forbidden(expr: &Expr) -> Option<NotConstant> {
    let action = match expr.kind {
        Kind::Dice(..) => "roll dice",
        Kind::Call(_) => "use a rule or table",
        Kind::Odds(..) => "work out odds",
        Kind::Get(Variable::Global(_)) | Kind::Set(Variable::Global(_)) => "use a `var`",
        Kind::Loop(_) | Kind::Break | Kind::Continue | Kind::Return => "go through a loop",
        Kind::Note(_) | Kind::Fail(_) => "log or look up anything",
        _ => return None,
    };
    Some(NotConstant::Does(action, expr.span))
}

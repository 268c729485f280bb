//! Calls to the library. Its functions are declared in `.rules` files, with stand-ins such as
//! `Item` for types, and [`Builtin`](enfilade_stdlib::library::Builtin) says what each does.

mod form;
mod lists;
mod native;
mod pooling;
mod special;

use enfilade_grammar::tree::{self, Name};
use enfilade_grammar::{Diagnostic, Span};
use enfilade_stdlib::Op;
use enfilade_stdlib::library::{Generic, PoolFunction, Special};
use enfilade_values::{Edge, Type};

use super::convert::is_one_die;
use super::expr::{Argument, Value, places};
use super::{Checker, Want};
use crate::program::Expr;
use crate::rules::ItemId;
use form::{Form, StandIns};
pub use pooling::Several;
use pooling::pools_a_list;

impl Checker<'_> {
    pub(super) fn library_call(
        &mut self,
        overloads: &[ItemId],
        name: &Name,
        mut arguments: Vec<Argument>,
        want: &Want,
        span: Span,
    ) -> Expr {
        if PoolFunction::named(&name.text) == Some(PoolFunction::Pooled) {
            return self.pooled(name, arguments, span);
        }
        let Some((item, places)) = self.choose_overload(overloads, name, &mut arguments, want)
        else {
            self.skim(arguments);
            return Expr::error(span);
        };
        if let Some(call) = self.special_call(&name.text, &arguments, span) {
            return call;
        }
        let written = self.written_parameters(item);
        let forms: Vec<Form> = written.iter().map(|parameter| self.form(&parameter.ty)).collect();
        let mut stand_ins = StandIns::default();
        let mut given = Vec::new();
        let mut function = None;
        for (argument, place) in arguments.into_iter().zip(places) {
            if let Form::Function(..) = forms[place] {
                function = Some(argument);
                continue;
            }
            let hint = stand_ins.fill(&forms[place]);
            let value = match argument.value {
                Value::Written(written) => self.value(written, &Want::like(hint.as_ref())),
                Value::Checked(value) => value,
            };
            self.object_to_totals(name, &value);
            let mut value = match (&forms[place], &value.ty) {
                (Form::Pool(_), Type::List(_)) if pools_a_list(name) => {
                    self.list_as_pool(name, value)
                }
                (form, _) => self.adapt(value, form),
            };
            if hint == Some(Type::Int.range()) && value.ty == Type::Number.range() {
                let span = value.span;
                value = Expr::op(Op::NarrowRange, [value], Type::Int.range(), span);
            }
            if !self.fits(&forms[place], &value.ty, &mut stand_ins) {
                return self.unfit(name, &forms[place], &value, &stand_ins);
            }
            given.push((place, value));
        }
        if given.iter().any(|(_, value)| value.ty.mentions(&|ty| *ty == Type::Error)) {
            return Expr::error(span);
        }
        for (place, parameter) in written.iter().enumerate() {
            if let Some(default) =
                parameter.default.as_ref().filter(|_| given.iter().all(|g| g.0 != place))
            {
                let want = Want::like(stand_ins.fill(&forms[place]).as_ref());
                given.push((
                    place,
                    self.apart(Default::default(), |checker| checker.expr(default, &want)).0,
                ));
            }
        }
        let (steps, values) = self.in_order(given, &forms, &stand_ins);
        let call = match (function, values.first()) {
            (Some(function), Some(items)) => {
                self.list_loop(name, items.clone(), &function, &forms[1], want, span)
            }
            _ if values.iter().any(|value| value.ty == Type::Error) => Expr::error(span),
            _ => {
                let result =
                    self.written_signature(item).and_then(|signature| signature.result.as_ref());
                let result =
                    result.map(|result| self.form(result)).and_then(|form| stand_ins.fill(&form));
                self.native(name, values, result.unwrap_or(Type::Error), span)
            }
        };
        call.after(steps)
    }

    /// Converts the values to their parameters' types, and puts them in the parameters' order
    /// without changing the order in which they are evaluated.
    fn in_order(
        &mut self,
        given: Vec<(usize, Expr)>,
        forms: &[Form],
        stand_ins: &StandIns,
    ) -> (Vec<Expr>, Vec<Expr>) {
        let is_in_order = given.is_sorted_by_key(|given| given.0);
        let mut steps = Vec::new();
        let mut values = Vec::new();
        for (place, value) in given {
            let value = self.convert(value, &stand_ins.fill(&forms[place]).unwrap_or(Type::Error));
            values.push((place, if is_in_order { value } else { self.hold(value, &mut steps) }));
        }
        values.sort_by_key(|value| value.0);
        (steps, values.into_iter().map(|value| value.1).collect())
    }

    /// Overloads differ in their number of inputs, in taking `x => ...`, or in their first input.
    fn choose_overload(
        &mut self,
        overloads: &[ItemId],
        name: &Name,
        arguments: &mut [Argument],
        want: &Want,
    ) -> Option<(ItemId, Vec<usize>)> {
        let mut errors = Vec::new();
        let mut candidates = Vec::new();
        for &item in overloads {
            match places(name, &self.written_parameters(item), arguments) {
                Ok(places) => candidates.push((item, places)),
                Err(error) => errors
                    .push((self.written_parameters(item).len().abs_diff(arguments.len()), error)),
            }
        }
        if candidates.is_empty() {
            self.diagnostics
                .extend(errors.into_iter().min_by_key(|error| error.0).map(|error| *error.1));
            return None;
        }
        let takes_function = |checker: &Self, item: ItemId, place: usize| {
            matches!(checker.written_parameters(item)[place].ty.kind, tree::TypeKind::Function(..))
        };
        candidates.sort_by_key(|(item, places)| {
            arguments
                .iter()
                .zip(places)
                .any(|(given, &place)| given.is_function() != takes_function(self, *item, place))
        });
        let first = arguments
            .first_mut()
            .filter(|first| !first.is_function() && Special::named(&name.text).is_none());
        if let Some(first) = first {
            let value = match std::mem::replace(&mut first.value, Value::Checked(Expr::default())) {
                // The result of `min` or `shift` is of the type of its first input.
                Value::Written(written) => self.value(
                    written,
                    &Want::like(want.hint().filter(|hint| matches!(hint, Type::Enum(_)))),
                ),
                Value::Checked(value) => value,
            };
            candidates.sort_by_cached_key(|(item, places)| {
                let form = self.form(&self.written_parameters(*item)[places[0]].ty);
                !self.fits(&form, &self.adapted_type(&value, &form), &mut StandIns::default())
            });
            first.value = Value::Checked(value);
        }
        candidates.into_iter().next()
    }

    fn adapted_type(&self, value: &Expr, form: &Form) -> Type {
        match (form, &value.ty) {
            (Form::Pool(_), face) if is_one_die(value) => face.clone().pool(),
            (Form::List(item), Type::List(pools)) if item.wants_numbers() && pools.is_pool() => {
                self.summed_type(pools).list()
            }
            (Form::List(_), Type::Range(end)) if self.is_countable(end) => Type::List(end.clone()),
            (Form::Range(_), ty)
                if !matches!(ty, Type::Range(_)) && !self.summed_type(ty).is_numeric() =>
            {
                ty.clone().range()
            }
            (_, ty) => ty.clone(),
        }
    }

    /// Where `form` wants it: one die as a pool, a range as a list, pools as their sums, and a case
    /// as a range of one.
    fn adapt(&mut self, value: Expr, form: &Form) -> Expr {
        let ty = self.adapted_type(&value, form);
        let span = value.span;
        match form {
            _ if ty == value.ty || value.ty == Type::Error => value,
            Form::List(_) if matches!(value.ty, Type::Range(_)) => self.listed(value),
            Form::Range(_) => self.range(Edge::Included, Edge::Included, vec![value], span),
            _ => self.convert(value, &ty),
        }
    }

    fn unfit(&mut self, name: &Name, form: &Form, value: &Expr, stand_ins: &StandIns) -> Expr {
        let wanted = stand_ins.fill(form);
        let function = Generic::named(&name.text);
        let help = match (&wanted, form) {
            (Some(Type::Number), _)
                if matches!(function, Some(Generic::Round(_))) && value.ty.is_fraction() =>
            {
                Some(format!(
                    "A measure is rounded to a step, as in `{}(range, to: 1in)`.",
                    name.text
                ))
            }
            (Some(wanted), _) => self.remedy(value, wanted),
            (None, Form::List(_))
                if value.ty.is_pool() && matches!(function, Some(Generic::Min | Generic::Max)) =>
            {
                Some("For a pool, use `highest` or `lowest`.".to_owned())
            }
            (None, Form::Pool(_)) if matches!(value.ty, Type::List(_)) && !pools_a_list(name) => Some(
                "Only dice of one kind can be rolled again. Do so before they are listed or pooled.".to_owned(),
            ),
            (None, Form::Pool(_)) => self.remedy(value, &value.ty.present().clone().pool()),
            (None, Form::List(_)) if value.ty.is_pool() => {
                Some("For a pool's faces as a list, use `sorted`.".to_owned())
            }
            (None, _) => self
                .remedy(value, value.ty.present())
                .filter(|_| matches!(value.ty, Type::Optional(_))),
        };
        let wanted = wanted.map_or_else(|| form.describe(), |wanted| self.a(&wanted));
        let message =
            format!("`{}` needs {wanted} here, but this is {}", name.text, self.a(&value.ty));
        self.reject(Diagnostic::error("wrong-type", message).at(value.span).maybe_help(help))
    }
}

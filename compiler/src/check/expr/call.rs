//! Calls: to rules, tables and modifiers, and to build records and cases.

use enfilade_grammar::suggest::did_you_mean;
use enfilade_grammar::tree::{self, Body, Name, Parameter};
use enfilade_grammar::{Diagnostic, Span};
use enfilade_stdlib::Op;
use enfilade_stdlib::library::Builtin;
use enfilade_values::{Field, Type, Word};

use super::name::{CaseId, NO_RULES, special_advice};
use super::{Argument, Value};
use crate::check::constant::Constant;
use crate::check::function::Key;
use crate::check::scope::Scope;
use crate::check::{Checker, Want};
use crate::program::{Expr, Kind};
use crate::rules::ItemId;

const CALLED: [&str; 9] =
    ["question", "answer", "rule", "table", "modifiers", "record", "unit", "decision", "sequence"];

impl Checker<'_> {
    pub(super) fn written_call(
        &mut self,
        receiver: Option<&tree::Expr>,
        name: &Name,
        arguments: &[tree::Argument],
        want: &Want,
        span: Span,
    ) -> Expr {
        let owner = receiver.and_then(|receiver| self.named_enum(receiver));
        if let Some((receiver, id)) = receiver.zip(owner) {
            self.link_type(receiver.span, &Type::Enum(id));
        }
        let receiver = receiver.filter(|_| owner.is_none()).map(|receiver| Argument {
            label: None,
            value: Value::Written(receiver),
            span: receiver.span,
        });
        let all = receiver.into_iter().chain(arguments.iter().map(Argument::of));
        match owner {
            Some(id) => self.qualified_case(id, name, all.collect(), span),
            None => self.call(name, all.collect(), want, span),
        }
    }

    fn is_called(&self, item: ItemId) -> bool {
        CALLED.contains(&self.rules.items[item].keyword.as_str())
    }

    pub(super) fn is_callable(&self, name: &Name) -> bool {
        let in_library = || self.rules.in_library(name).map(|items| items[0]);
        self.declaration(name).into_iter().chain(in_library()).any(|item| self.is_called(item))
    }

    pub(in crate::check) fn callable_names(&self) -> impl Iterator<Item = &str> {
        let public = self.rules.library.iter().filter(|(name, _)| !name.starts_with('_'));
        let all = self.rules.names.iter().chain(public);
        all.filter(|(_, items)| self.is_called(items[0])).map(|(name, _)| name.as_str())
    }

    /// A name with brackets after it is never a variable, so `let count = count(...)` is sound.
    pub(super) fn call(
        &mut self,
        name: &Name,
        arguments: Vec<Argument>,
        want: &Want,
        span: Span,
    ) -> Expr {
        let has_fields =
            |checker: &Self, (id, at): CaseId| !checker.types.enums[id].cases[at].fields.is_empty();
        let expected = self.expected_case(&name.text, want).filter(|&case| has_fields(self, case));
        let declared = self.declaration(name);
        let in_library = self.rules.in_library(name).filter(|items| self.is_called(items[0]));
        let only = self.only_case(name);
        // What is found below takes the place of this, unless it is the library's.
        in_library.into_iter().for_each(|items| self.link_item(name, items[0]));
        let item = match (expected, declared.filter(|&item| self.is_called(item)), only, in_library)
        {
            (Some(case), ..) => return self.construct_case(case, name, arguments, span),
            (_, Some(item), ..) => item,
            (_, _, Ok(Some(case)), _) if has_fields(self, case) || in_library.is_none() => {
                return self.construct_case(case, name, arguments, span);
            }
            (.., Some(items)) if self.rules.items[items[0]].keyword == "record" => items[0],
            (.., Some(&[item])) if !self.is_bound_by_name(item) => item,
            (.., Some(items)) => match Builtin::named(&name.text).next() {
                Some(Builtin::Op(_) | Builtin::Intrinsic(_)) => items[0],
                Some(&Builtin::Units(function)) => {
                    return self.call_about_units(function, items, name, arguments, span);
                }
                _ => return self.library_call(items, name, arguments, want, span),
            },
            (_, _, only, None) => {
                let error =
                    only.err().map_or_else(|| self.unknown_rule(name, declared), |error| *error);
                self.skim(arguments);
                return self.reject(error);
            }
        };
        self.link_item(name, item);
        match (&self.rules.items[item].body, self.declared.by_item.get(&item)) {
            (_, Some(&Type::Record(id))) => {
                let fields = self.types.records[id].fields.clone();
                self.construct(item, None, &fields, name, arguments, span)
            }
            (_, Some(&Type::Unit(Some(kind)))) => self.make_unit(kind, name, arguments, span),
            (Body::Broken, _) => {
                self.skim(arguments);
                Expr::error(span)
            }
            _ => self.call_item(item, name, arguments, span),
        }
    }

    fn unknown_rule(&self, name: &Name, declared: Option<ItemId>) -> Diagnostic {
        let text = &name.text;
        if declared.is_some() || self.scope.find(text).is_some() {
            let error = Diagnostic::error(
                "not-callable",
                format!("`{text}` is not a rule, so it cannot take brackets"),
            );
            return error.at(name.span).help(format!(
                "To multiply, write `{text} * (...)`; for an item of a list, `{text}[1]`."
            ));
        }
        let lost = self.scope.in_query && self.rules.layers.len() == 1;
        let help = special_advice(text).or_else(|| did_you_mean(text, self.callable_names()));
        let error =
            Diagnostic::error("unknown-name", format!("There is no rule or table called `{text}`"));
        self.note_removal(
            error.at(name.span).maybe_help(help.or(lost.then(|| NO_RULES.into()))),
            text,
        )
    }

    pub(in crate::check) fn call_item(
        &mut self,
        item: ItemId,
        name: &Name,
        arguments: Vec<Argument>,
        span: Span,
    ) -> Expr {
        let (signature, written) = (self.signature(item), self.written_parameters(item));
        let result = signature.result.unbounded();
        let is_bound = self.is_bound_by_name(item);
        let function = (!is_bound).then(|| self.request(Key::Item(item)));
        if signature.is_disputed {
            self.skim(arguments);
            return Expr::error(span);
        }
        let bound = self.bind(
            name,
            &written,
            &signature.parameters,
            arguments,
            |checker, place, earlier| checker.default_of(item, place, earlier, span),
        );
        let Some((mut steps, values)) = bound else { return Expr::error(span) };
        steps.splice(..0, self.asking(item, span));
        match function {
            Some(function) => Expr::new(Kind::Call(function), values, result, span),
            None => self.primitive(&name.text, values, result, span),
        }
        .after(steps)
    }

    /// The default of a parameter, given the values of those before it.
    pub(in crate::check) fn default_of(
        &mut self,
        item: ItemId,
        place: usize,
        mut earlier: Vec<Expr>,
        span: Span,
    ) -> Expr {
        let default = self.request(Key::Default(item, place));
        if let Some(constant) = self.constant_default(item, place) {
            return constant.at(span);
        }
        earlier.truncate(self.inputs_of_default(item, place));
        let ty = self.signature(item).parameters[place].ty.unbounded();
        Expr::new(Kind::Call(default), earlier, ty, span)
    }

    /// An order of battle uses the same few defaults thousands of times, and a call to each would
    /// take far more memory than its value.
    pub(in crate::check) fn constant_default(
        &mut self,
        item: ItemId,
        place: usize,
    ) -> Option<Constant> {
        if let Some(known) = self.constant_defaults.get(&(item, place)) {
            return known.clone();
        }
        self.constant_defaults.insert((item, place), None);
        let default = self.written_parameters(item)[place].default.as_ref()?;
        if self.inputs_of_default(item, place) > 0 {
            return None;
        }
        let want = Want::Exactly(self.signature(item).parameters[place].ty.clone());
        // Checked as loudly as ever, since a setting that is at fault is reported only once.
        let value = self.apart(Scope::default(), |checker| checker.expr(default, &want)).0;
        let constant =
            self.evaluate(&value).ok().map(|it| Constant { ty: it.ty.unbounded(), ..it });
        self.constant_defaults.insert((item, place), constant.clone());
        constant
    }

    /// How many of the parameters before it a default may need.
    pub(in crate::check) fn inputs_of_default(&self, item: ItemId, place: usize) -> usize {
        let written = self.written_parameters(item);
        let text =
            written[place].default.as_ref().map_or("", |default| self.files.slice(default.span));
        written[..place]
            .iter()
            .rposition(|earlier| text.contains(&earlier.name.text))
            .map_or(0, |at| at + 1)
    }

    pub(in crate::check) fn construct_case(
        &mut self,
        (id, at): CaseId,
        name: &Name,
        arguments: Vec<Argument>,
        span: Span,
    ) -> Expr {
        self.link_case(name, (id, at));
        let fields = self.types.enums[id].cases[at].fields.clone();
        self.construct(self.declared.enum_items[id], Some(at), &fields, name, arguments, span)
    }

    fn construct(
        &mut self,
        item: ItemId,
        case: Option<usize>,
        fields: &[Field],
        name: &Name,
        arguments: Vec<Argument>,
        span: Span,
    ) -> Expr {
        if !fields.is_empty() && !self.declared.fields_are_known {
            let error = Diagnostic::error(
                "not-constant",
                "A bound or a scale cannot be taken from a record",
            );
            return self.reject(
                error.at(span).help("Write the number itself where the bound or scale needs it."),
            );
        }
        let written = self.written_fields(item, case.unwrap_or(0));
        let meant = self.fields_as_written(item, case.map(|_| name.text.as_str()), name.span);
        let by_name = |(at, given): (usize, _)| {
            let Argument { label, value, span } = given;
            Argument { label: label.or(meant.get(at)), value, span }
        };
        let arguments = arguments.into_iter().enumerate().map(by_name).collect();
        let bound = self.bind(name, &written, fields, arguments, |checker, place, _| {
            checker.field_default(written[place], &fields[place].ty, span)
        });
        let Some((mut steps, mut values)) = bound else { return Expr::error(span) };
        let declared = &self.rules.items[item];
        steps.extend(self.assumed(declared.name.span));
        let ty = self.declared.by_item[&item].clone();
        if let (Some(at), Body::Enum(members)) = (case, &declared.body) {
            steps.extend(self.assumed(members[at].name.span));
            let position = Expr::constant(at as Word, ty.clone(), span);
            if values.is_empty() {
                return position.after(steps);
            }
            values.insert(0, position);
        }
        Expr::op(Op::Build, values, ty, span).after(steps)
    }

    fn field_default(&mut self, field: &Parameter, ty: &Type, span: Span) -> Expr {
        let known = self.declared.defaults.insert(field.name.span, None);
        let value = match (known, &field.default) {
            (Some(Some(known)), _) => known,
            (None, Some(default)) => self
                .constant(default, &Want::Exactly(ty.clone()), "The default of a field")
                .map_or(Expr::error(span), |constant| constant.at(span)),
            _ => {
                let message =
                    format!("The default of `{}` is given in terms of itself", field.name.text);
                self.reject(Diagnostic::error("circular-setting", message).at(span))
            }
        };
        self.declared.defaults.insert(field.name.span, Some(value.clone()));
        value.after(Vec::from_iter(self.assumed(field.name.span)))
    }

    pub(in crate::check) fn check_field_defaults(&mut self, item: ItemId) {
        let groups: Vec<Vec<Field>> = match self.declared.by_item.get(&item) {
            Some(&Type::Enum(id)) => {
                self.types.enums[id].cases.iter().map(|case| case.fields.clone()).collect()
            }
            Some(&Type::Record(id)) => vec![self.types.records[id].fields.clone()],
            _ => Vec::new(),
        };
        for (case, fields) in groups.iter().enumerate() {
            for (written, field) in self.written_fields(item, case).into_iter().zip(fields) {
                if written.default.is_some() {
                    self.field_default(written, &field.ty, written.name.span);
                }
            }
        }
    }
}

//! Matching the arguments of a call to its parameters.

use enfilade_grammar::suggest::{guess_or_list, quoted_list};
use enfilade_grammar::tree::{self, ExprKind, Name, Parameter};
use enfilade_grammar::{Diagnostic, Span};
use enfilade_values::{Field, Type};

use crate::check::{Checker, Want};
use crate::program::Expr;

/// One input to a call that is being checked.
pub struct Argument<'t> {
    pub label: Option<&'t Name>,
    pub value: Value<'t>,
    pub span: Span,
}

/// The expression of an argument, which may have been checked already.
pub enum Value<'t> {
    Written(&'t tree::Expr),
    Checked(Expr),
}

impl<'t> Argument<'t> {
    pub fn of(written: &'t tree::Argument) -> Self {
        let tree::Argument { label, value } = written;
        Self { label: label.as_ref(), value: Value::Written(value), span: value.span }
    }

    pub fn written(&self) -> Option<&'t tree::Expr> {
        if let Value::Written(written) = self.value { Some(written) } else { None }
    }

    pub fn is_function(&self) -> bool {
        self.written().is_some_and(|written| matches!(written.kind, ExprKind::Lambda(..)))
    }
}

/// For each argument, the parameter that it is for.
pub fn places(
    callee: &Name,
    parameters: &[&Parameter],
    arguments: &[Argument],
) -> Result<Vec<usize>, Box<Diagnostic>> {
    let names = || parameters.iter().map(|parameter| parameter.name.text.as_str());
    let takes = match parameters.len() {
        0 => format!("`{}` takes no inputs.", callee.text),
        _ => format!("`{}` takes {}.", callee.text, quoted_list(names(), "and")),
    };
    let mut places = Vec::new();
    for (index, argument) in arguments.iter().enumerate() {
        let wrong = |message: String| Diagnostic::error("wrong-inputs", message).at(argument.span);
        let place = match argument.label {
            Some(label) => names().position(|name| name == label.text).ok_or_else(|| {
                let message = format!("`{}` has no input called `{}`", callee.text, label.text);
                Diagnostic::error("wrong-inputs", message)
                    .at(label.span)
                    .maybe_help(guess_or_list(&label.text, names()))
            })?,
            // After a named input that is out of its place, a position would be a guess.
            None if places.iter().copied().ne(0..index) => {
                return Err(wrong(
                    "This input needs a name, since one before it is out of order".into(),
                )
                .help(takes)
                .into());
            }
            None if index >= parameters.len() => {
                return Err(wrong(format!("This is one input too many for `{}`", callee.text))
                    .help(takes)
                    .into());
            }
            None => index,
        };
        if places.contains(&place) {
            return Err(wrong(format!("`{}` is given twice", parameters[place].name.text))
                .help(takes)
                .into());
        }
        places.push(place);
    }
    let missing =
        parameters.iter().enumerate().filter(|(at, p)| p.default.is_none() && !places.contains(at));
    match quoted_list(missing.map(|(_, parameter)| parameter.name.text.as_str()), "and") {
        missing if missing.is_empty() => Ok(places),
        missing => {
            let error = Diagnostic::error(
                "wrong-inputs",
                format!("`{}` also needs {missing}", callee.text),
            );
            Err(error.at(callee.span).help(takes).into())
        }
    }
}

impl Checker<'_> {
    /// Checks `arguments`, and gives the steps that evaluate them as written, then any defaults,
    /// with a value for each parameter.
    pub(in crate::check) fn bind(
        &mut self,
        callee: &Name,
        written: &[&Parameter],
        parameters: &[Field],
        arguments: Vec<Argument>,
        mut default: impl FnMut(&mut Self, usize, Vec<Expr>) -> Expr,
    ) -> Option<(Vec<Expr>, Vec<Expr>)> {
        self.note_arguments(&arguments, written, parameters);
        let places = match places(callee, written, &arguments) {
            Ok(places) if written.len() == parameters.len() => places,
            outcome => {
                // A slip inside one argument, such as a missing comma, is the likelier cause.
                let reported = self.diagnostics.len();
                self.skim(arguments);
                let is_explained =
                    self.diagnostics[reported..].iter().any(|found| found.code == "unknown-unit");
                let declared =
                    self.declaration(callee).map(|item| self.rules.items[item].name.span);
                let label = |error: Diagnostic, at| error.label(at, "declared here");
                let error = outcome.err().filter(|_| !is_explained);
                self.diagnostics
                    .extend(error.map(|error| declared.into_iter().fold(*error, label)));
                return None;
            }
        };
        let mut steps = Vec::new();
        let mut given = vec![None; parameters.len()];
        for (argument, place) in arguments.into_iter().zip(places) {
            let Field { name, ty } = &parameters[place];
            let reported = self.diagnostics.len();
            let value = match argument.value {
                Value::Written(written) => self.check(written, &ty.unbounded()),
                Value::Checked(value) => value,
            };
            let value = self.convert_for(value, ty, &format!("`{name}`"));
            if let Some(error) =
                self.diagnostics[reported..].last_mut().filter(|error| error.code == "wrong-type")
            {
                let names =
                    quoted_list(parameters.iter().map(|parameter| parameter.name.as_str()), "and");
                error.help.get_or_insert(
                    format!("`{}` takes {names}, in that order.", callee.text).into(),
                );
            }
            given[place] = Some(self.hold(value, &mut steps));
        }
        let mut values = Vec::new();
        for (place, value) in given.into_iter().enumerate() {
            let value = value.unwrap_or_else(|| {
                let value = default(self, place, values.clone());
                self.hold(value, &mut steps)
            });
            values.push(value);
        }
        Some((steps, values))
    }

    /// Looks for mistakes inside the arguments of a call that is itself wrong.
    pub(in crate::check) fn skim(&mut self, arguments: Vec<Argument>) {
        self.note_arguments(&arguments, &[], &[]);
        for argument in arguments.iter().filter(|argument| !argument.is_function()) {
            if let Some(written) = argument.written().filter(|written| written.as_name().is_none())
            {
                self.expr(written, &Want::Like(Type::Error));
            }
        }
    }
}

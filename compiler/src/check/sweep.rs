//! The values of `--vary`, each as text that the language can read back.

use enfilade_grammar::tree::{Binary, ExprKind, Sweep};
use enfilade_grammar::{Diagnostic, Files, Span, parse_sweep};
use enfilade_stdlib::library::LibraryType;
use enfilade_values::{Rational, Type};

use super::battle::hour_of;
use super::{Checker, Inputs, Want};
use crate::limits;
use crate::rules::Rules;

pub fn sweep_values(
    rules: &Rules,
    inputs: &Inputs,
    name: &str,
    text: &str,
) -> Result<Vec<String>, (Files, Vec<Diagnostic>)> {
    let mut checker = Checker::new(rules, inputs, None);
    let file =
        checker.files.add(format!("<values of {name}>"), &rules.values_as_expressions(name, text));
    let sweep = parse_sweep(&checker.files, file, &mut checker.diagnostics);
    let whole = Span { file, start: 0, end: checker.files.text(file).len() };
    let values = sweep.filter(|_| rules.complete).and_then(|sweep| checker.sweep(&sweep, whole));
    checker.diagnostics.retain(Diagnostic::is_error);
    values.filter(|_| checker.diagnostics.is_empty()).ok_or((checker.files, checker.diagnostics))
}

impl Checker<'_> {
    fn sweep(&mut self, sweep: &Sweep, span: Span) -> Option<Vec<String>> {
        let mut texts = Vec::new();
        let mut stepped = false;
        for value in &sweep.values {
            if !matches!(value.kind, ExprKind::Binary(Binary::Range, ..)) {
                texts.push(self.files.slice(value.span).to_owned());
                continue;
            }
            stepped = true;
            let range = self.constant(value, &Want::Anything, "A value to vary")?;
            let ty = range.ty.parts().first()?.clone();
            let ends = enfilade_values::Range::load(&self.heap, range.word);
            let ends = [ends.low.1, ends.high.1].map(|end| self.amount(&ty, end));
            let step = match &sweep.step {
                Some(step) => {
                    let want = if ty == Type::Int {
                        Want::Like(Type::Int)
                    } else {
                        Want::Exactly(ty.clone())
                    };
                    let step = self.constant(step, &want, "A step")?;
                    matches!(
                        (&ty, &step.ty),
                        (Type::Int, Type::Int | Type::Number)
                            | (Type::Number | Type::Measure(_), _)
                    )
                    .then(|| self.amount(&step.ty, step.word))
                }
                None => (!matches!(ty, Type::Measure(_))).then_some(Rational::ONE),
            };
            if step.is_none() && sweep.step.is_none() {
                return self.bad_sweep("A range of measures needs a `step`", span);
            }
            let Some(step) = step.filter(|step| *step > Rational::ZERO && ends[0] <= ends[1])
            else {
                return self.bad_sweep(
                    "This range needs its lowest end first, and a step above zero",
                    span,
                );
            };
            let amounts =
                std::iter::successors(Some(ends[0].clone()), |amount| Some(amount + &step));
            let amounts =
                amounts.take_while(|amount| *amount <= ends[1]).take(limits::SWEEP_VALUES + 1);
            if self.files.slice(value.span).contains(':')
                && self.is_measure(&ty, LibraryType::Duration)
            {
                let minute = self.one_minute();
                let times =
                    amounts.filter_map(|amount| i64::try_from((amount / &minute).floor()).ok());
                texts.extend(times.map(hour_of));
            } else {
                texts.extend(self.write_amounts(&ty, amounts.collect())?);
            }
            if texts.len() > limits::SWEEP_VALUES {
                return self.bad_sweep(
                    &format!("This gives too many values: the limit is {}", limits::SWEEP_VALUES),
                    span,
                );
            }
        }
        if sweep.step.is_some() && !stepped {
            return self.bad_sweep("A step needs a range to step through", span);
        }
        Some(texts)
    }

    /// A value of an ordered type as a number: a case counts as its position.
    pub(super) fn amount(&self, ty: &Type, word: i64) -> Rational {
        if ty.is_fraction() { self.heap.number(word) } else { word.into() }
    }

    fn write_amounts(&mut self, ty: &Type, amounts: Vec<Rational>) -> Option<Vec<String>> {
        if *ty == Type::Int {
            return Some(amounts.iter().map(Rational::to_string).collect());
        }
        let read = |amount: &Rational| {
            let word = match ty.is_fraction() {
                true => self.heap.store_number(amount).ok()?,
                false => i64::try_from(amount.floor()).ok()?,
            };
            self.types.read_in_grains(&mut self.heap, ty, word).ok()
        };
        let mut values: Vec<_> = amounts.iter().map(read).collect::<Option<_>>()?;
        self.types.choose_units(&mut values);
        Some(values.iter().map(ToString::to_string).collect())
    }

    fn bad_sweep<T>(&mut self, message: &str, span: Span) -> Option<T> {
        let help = "Write it like `1..6`, `3in..27in step 3in` or `open, fence`.";
        self.report(Diagnostic::error("bad-sweep", message).at(span).help(help));
        None
    }
}

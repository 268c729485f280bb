//! One cell, as a key or as a result.

use enfilade_grammar::Diagnostic;
use enfilade_grammar::tree::{self, Cell, Name};
use enfilade_values::{NONE, Type};

use super::{KeyCell, Layout};
use crate::check::expr::{Argument, Needed, Value};
use crate::check::pattern::{Basis, Pattern};
use crate::check::scope::Scope;
use crate::check::{Checker, Want};
use crate::program::Expr;
use crate::rules::ItemId;

impl Checker<'_> {
    /// The case of `ty` whose title is `text`.
    fn titled_case(&mut self, text: &str, cell: &Cell, ty: &Type) -> Option<Expr> {
        let &Type::Enum(id) = ty.present() else { return None };
        let has_title = |case: &enfilade_values::Case| case.title.as_deref() == Some(text);
        let at = self.types.enums[id].cases.iter().position(has_title)?;
        let name = Name { text: self.types.enums[id].cases[at].name.clone(), span: cell.span };
        if let Some(other) =
            self.types.enums[id].cases[at + 1..].iter().find(|case| has_title(case))
        {
            let error = Diagnostic::error(
                "ambiguous-name",
                format!("More than one case has the title `{text}`"),
            );
            return Some(self.reject(
                error.at(cell.span).help(format!("Write `{}` or `{}`.", name.text, other.name)),
            ));
        }
        Some(self.construct_case((id, at), &name, Vec::new(), cell.span))
    }

    /// `value` inside the only case of `ty` that takes one number, if it is a number and there is
    /// one.
    fn numbered_case(&mut self, value: Expr, ty: &Type) -> Expr {
        let &Type::Enum(id) = ty.present() else { return value };
        let takes_it = |case: &&enfilade_values::Case| match &case.fields[..] {
            [only] => only.ty.is_numeric() && self.converts(&value.ty, &only.ty),
            _ => false,
        };
        let cases = &self.types.enums[id].cases;
        let takers: Vec<&str> =
            cases.iter().filter(takes_it).map(|case| case.name.as_str()).collect();
        let span = value.span;
        let text = self.excerpt(value.span);
        match takers[..] {
            _ if matches!(value.ty, Type::Error | Type::Never) => value,
            [] => value,
            [only] => {
                let at = self.types.enums[id].position(only).unwrap_or(0);
                let name = Name { text: only.to_owned(), span };
                self.construct_case(
                    (id, at),
                    &name,
                    vec![Argument { label: None, value: Value::Checked(value), span }],
                    span,
                )
            }
            [first, second, ..] => {
                let error =
                    Diagnostic::error("ambiguous-name", "More than one case takes a number")
                        .at(span);
                self.reject(error.help(format!("Write `{first}({text})` or `{second}({text})`.")))
            }
        }
    }

    fn unquoted(&mut self, cell: &Cell) -> Expr {
        let error = Diagnostic::error("wrong-type", "I need text here").at(cell.span);
        self.reject(error.help(format!("Put it in quotation marks: `\"{}\"`.", cell.text)))
    }

    fn unreadable_cell(&mut self, cell: &Cell, error: &Diagnostic, ty: &Type) -> Expr {
        let titles = match ty.present() {
            Type::Enum(id) => self.types.enums[*id]
                .cases
                .iter()
                .filter_map(|case| case.title.as_deref())
                .collect(),
            _ => Vec::new(),
        };
        if *ty.present() == Type::Text && !cell.text.contains('"') && error.code == "syntax" {
            return self.unquoted(cell);
        }
        if titles.is_empty() || error.code != "syntax" {
            return self.reject(error.clone());
        }
        let message = format!(
            "`{}` has no case with the title `{}`",
            self.types.name(ty.present()),
            cell.text
        );
        let help = enfilade_grammar::suggest::guess_or_list(&cell.text, titles);
        self.reject(Diagnostic::error("unknown-name", message).at(cell.span).maybe_help(help))
    }

    pub(super) fn result_cell(&mut self, cell: &Cell, ty: &Type) -> Expr {
        let titled = self.titled_case(&cell.text, cell, ty);
        let value = match (titled, cell.values.as_deref()) {
            (Some(case), _) => case,
            _ if cell.text == "-" => Expr::constant(NONE, Type::Never.optional(), cell.span),
            (_, Err(error)) => self.unreadable_cell(cell, error, ty),
            (_, Ok([only])) if matches!(ty.present(), Type::Enum(_)) => {
                let value = self.value(only, &Want::Like(ty.clone()));
                self.numbered_case(value, ty)
            }
            (_, Ok([only])) if *ty.present() == Type::Text && !cell.text.contains(['"', '(']) => {
                self.quietly(|checker| checker.check(only, ty))
                    .unwrap_or_else(|| self.unquoted(cell))
            }
            (_, Ok([only])) => {
                if !matches!(ty.present(), Type::Range(_)) {
                    self.check_range_for_modifier(only, Needed::Number);
                }
                self.check(only, &ty.unbounded())
            }
            (_, Ok(_)) => self.reject(
                Diagnostic::error("bad-table", "A result cell holds one value").at(cell.span).help(
                    "For a decimal, write `1.5`. For several values, write `(a, b)` or `[a, b]`.",
                ),
            ),
        };
        self.convert_for(value, ty, "The result")
    }

    pub(super) fn key_cell(&mut self, cell: &Cell, declared: &Type) -> KeyCell {
        let ty = declared.unbounded();
        let mut removed = Vec::new();
        let ((pattern, basis), _) =
            self.apart(Scope::default(), |checker| checker.key_pattern(cell, &ty, &mut removed));
        if let Some(computed) =
            pattern.alternatives().iter().find(|one| one.mentions(&is_not_constant))
        {
            let why = if let Pattern::Computed(value) = computed {
                self.evaluate(value).err()
            } else {
                None
            };
            self.not_constant(
                why.unwrap_or(crate::check::constant::NotConstant::Does(
                    "name or roll a value",
                    cell.span,
                )),
                "A key",
            );
        }
        let text = if self.is_rescaled(ty.present()) {
            self.write_pattern(&pattern, &ty)
        } else {
            cell.text.clone()
        };
        KeyCell { pattern, bottomless: None, basis, text, span: cell.span, removed }
    }

    fn key_pattern(
        &mut self,
        cell: &Cell,
        ty: &Type,
        removed: &mut Vec<String>,
    ) -> (Pattern, Basis) {
        let mut basis = Basis::default();
        let whole = self.titled_case(&cell.text, cell, ty).map(|case| vec![case]);
        let titled = whole.or_else(|| {
            cell.text.split(',').map(|text| self.titled_case(text.trim(), cell, ty)).collect()
        });
        let is_literal =
            |written: &tree::Expr| written.is_literal_number() || written.is_literal_measure();
        let values = match (titled, &cell.values) {
            (Some(cases), _) => cases,
            _ if cell.text == "-" => vec![Expr::constant(NONE, Type::Never.optional(), cell.span)],
            (_, Err(error)) => vec![self.unreadable_cell(cell, error, ty)],
            (_, Ok(written))
                if matches!(ty.present(), Type::Enum(_)) && written.iter().all(is_literal) =>
            {
                let numbers: Vec<Expr> = written.iter().map(|number| self.infer(number)).collect();
                numbers.into_iter().map(|number| self.numbered_case(number, ty)).collect()
            }
            (_, Ok(written)) => {
                let want = Want::Like(ty.clone());
                let is_gone = |name: &&str| {
                    matches!(ty.present(), Type::Enum(_))
                        && self.rules.removed.contains_key(*name)
                        && self.expected_case(name, &want).is_none()
                };
                let (gone, kept): (Vec<_>, Vec<_>) = written
                    .iter()
                    .cloned()
                    .partition(|one| one.as_name().is_some_and(|name| is_gone(&name)));
                removed.extend(gone.iter().filter_map(tree::Expr::as_name).map(str::to_owned));
                return self.alternatives(&kept, ty);
            }
        };
        let patterns =
            values.into_iter().map(|value| self.value_pattern(value, ty, &mut basis)).collect();
        (Pattern::either(patterns), basis)
    }

    /// A key as it would be written after `rescale`.
    pub(super) fn write_pattern(&mut self, pattern: &Pattern, ty: &Type) -> String {
        let write = |one: &Pattern| match one {
            Pattern::Value(word) => self.types.show(&mut self.heap, ty, *word),
            Pattern::Range(range) => match range.store(&mut self.heap) {
                Ok(word) => self.types.show(&mut self.heap, &ty.present().clone().range(), word),
                Err(_) => "...".to_owned(),
            },
            _ => "any".to_owned(),
        };
        pattern.alternatives().iter().map(write).collect::<Vec<_>>().join(", ")
    }

    pub(super) fn report_removed_cases(&mut self, item: ItemId, layout: &Layout) {
        let table = &self.rules.items[item].name.text;
        let mut told = Vec::new();
        for cell in (0..layout.keys.len()).flat_map(|key| layout.column(key)) {
            for case in &cell.removed {
                if told.contains(&case) {
                    continue;
                }
                told.push(case);
                let error = Diagnostic::error(
                    "unknown-name",
                    format!("`{table}` still has `{case}` in it"),
                )
                .at(cell.span);
                let help =
                    format!("Take it out with `amend table {table} replacing {case} {{ }}`.");
                self.report(self.note_removal(error, case).help(help));
            }
        }
    }
}

fn is_not_constant(pattern: &Pattern) -> bool {
    matches!(pattern, Pattern::Bind(_))
        || matches!(pattern, Pattern::Computed(value) if value.ty != Type::Error)
}

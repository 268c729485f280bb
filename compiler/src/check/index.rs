//! Makes the [`Index`]. Each note does nothing unless one is being made.

use std::sync::Arc;

use enfilade_grammar::tree::{self, ExprKind, Name, Parameter};
use enfilade_grammar::{FileId, Span};
use enfilade_values::{Field, Type};

use super::expr::Argument;
use super::scope::Scope;
use super::{Checked, Checker, Inputs, check_program, conclude};
use crate::index::{Choice, Cursor, Enclosing, Index};
use crate::program::{Expr, Function, Kind, LocalId, Program, Variable};
use crate::rules::{ItemId, Rules};

/// Checks everything, and notes what an editor needs. The rules need not be sound.
pub fn index(rules: &Rules, cursor: Option<(FileId, usize)>) -> (Checked, Index) {
    let cursor = cursor.map(|(file, offset)| Cursor { file, offset, ..Cursor::default() });
    let changes = rules.changed.iter().copied().collect();
    let index = Index { cursor, changes, ..Index::default() };
    let mut checker = Checker::new(rules, &Inputs::default(), Some(index.into()));
    let program = check_program(&mut checker, true, |_| None);
    let index = Index { types: checker.types.clone(), ..*checker.index.take().unwrap_or_default() };
    (conclude(checker, program), index)
}

/// A program whose query is an expression from the rules' own text, which means what it does there.
/// Mistakes in what it does not use are passed over.
pub fn check_excerpt(rules: &Rules, written: &tree::Expr) -> Option<Arc<Program>> {
    let mut checker = Checker::new(rules, &Inputs::default(), None);
    checker.diagnostics.clear();
    let program = check_program(&mut checker, false, |checker| {
        let (body, _) = checker.apart(Scope::default(), |checker| {
            let value = checker.infer(written);
            checker.summed(value)
        });
        Some(checker.add_function(Function::giving(body)))
    });
    let is_whole = |function: &Function| function.body.walk().all(|part| part.ty != Type::Error);
    conclude(checker, program).program.filter(|program| program.functions.iter().all(is_whole))
}

impl Checker<'_> {
    pub(super) fn link_place(&mut self, used: Span, declared: Span) {
        if let Some(index) = self.index.as_mut().filter(|_| used != declared) {
            index.links.insert(used, declared);
        }
    }

    /// The checker also makes up names, and gives them the place of whatever needed them.
    pub(super) fn link(&mut self, name: &Name, declared: Span) {
        if self.index.is_some() && self.files.slice(name.span) == name.text {
            self.link_place(name.span, declared);
        }
    }

    pub(super) fn link_item(&mut self, name: &Name, item: ItemId) {
        self.link(name, self.rules.items[item].name.span);
    }

    fn declarer(&self, ty: &Type) -> Option<ItemId> {
        self.index.as_ref()?;
        self.rules.live_items().find(|item| self.declared.by_item.get(item) == Some(ty))
    }

    pub(super) fn link_type(&mut self, used: Span, ty: &Type) {
        if let Some(item) = self.declarer(ty) {
            self.link_item(&Name { span: used, ..self.rules.items[item].name.clone() }, item);
        }
    }

    /// A case may also be written by its title.
    pub(super) fn link_case(&mut self, name: &Name, (id, at): (usize, usize)) {
        let cases = self.index.as_ref().and(self.declared.enum_items.get(id));
        let Some(case) = cases.and_then(|&item| self.rules.items[item].body.members()?.get(at))
        else {
            return;
        };
        match case.about.title.as_deref() {
            Some(title) if title == self.files.slice(name.span) => {
                self.link_place(name.span, case.name.span)
            }
            _ => self.link(name, case.name.span),
        }
    }

    pub(super) fn link_pattern(&mut self, written: &tree::Expr, case: (usize, usize)) {
        match &written.kind {
            _ if self.index.is_none() => {}
            ExprKind::Name(text) => {
                self.note_choice(written.span, || Choice::Case(case.0));
                self.link_case(&Name { text: text.clone(), span: written.span }, case);
            }
            ExprKind::Field(_, name) | ExprKind::Call { name, .. } => self.link_case(name, case),
            _ => {}
        }
    }

    /// This does not wait for the arguments to be matched, since a call that is being typed lacks some.
    pub(super) fn note_arguments(
        &mut self,
        all: &[Argument],
        written: &[&Parameter],
        typed: &[Field],
    ) {
        if self.index.is_none() {
            return;
        }
        for (place, argument) in all.iter().enumerate() {
            let named = |label: &Name| written.iter().position(|it| it.name.text == label.text);
            let place = argument.label.map_or(Some(place), named);
            if let Some((label, place)) = argument.label.zip(place) {
                self.link(label, written[place].name.span);
            }
            if argument.written().is_some_and(|written| written.as_name().is_some()) {
                let ty =
                    place.and_then(|place| typed.get(place)).map(|it| it.ty.present().unbounded());
                self.note_sight(argument.span, ty.as_ref());
            }
        }
    }

    pub(super) fn note_field(&mut self, owner: &Type, name: &Name) {
        if self.index.is_none() {
            return;
        }
        self.note_choice(name.span, || Choice::Part(owner.clone()));
        let item =
            self.declarer(owner.present()).filter(|_| !matches!(owner.present(), Type::Enum(_)));
        let fields = match (item, owner.present()) {
            (Some(item), _) => self.written_fields(item, 0),
            (None, Type::Record(id)) => self.result_columns(&self.types.records[*id].name),
            _ => Vec::new(),
        };
        let field = fields.into_iter().find(|field| field.name.text == name.text);
        field.into_iter().for_each(|field| self.link(name, field.name.span));
    }

    fn cursor_in(&mut self, span: Span) -> Option<&mut Cursor> {
        self.index.as_mut()?.cursor.as_mut().filter(|cursor| cursor.is_in(span))
    }

    /// A text may be read more than once, and the first reading is the plainest.
    pub(super) fn note_choice(&mut self, span: Span, choice: impl FnOnce() -> Choice) {
        if let Some(cursor) = self.cursor_in(span) {
            cursor.choice.get_or_insert_with(choice);
        }
    }

    pub(super) fn note_sight(&mut self, span: Span, expected: Option<&Type>) {
        if self.cursor_in(span).is_none() {
            return;
        }
        let locals = self.scope.in_sight.iter().rev().map(|&local| &self.scope.locals[local]);
        let choice = Choice::Value {
            variables: locals.map(|local| (local.name.clone(), local.declared.clone())).collect(),
            own: self.scope.this.map(|this| self.scope.locals[this].declared.clone()),
            expected: expected.cloned(),
        };
        self.note_choice(span, || choice);
    }

    /// Those that came into sight after the first `outer`.
    pub(super) fn note_locals(&mut self, outer: usize) {
        let Some(index) = &mut self.index else { return };
        let locals = self.scope.in_sight[outer..].iter().map(|&local| &self.scope.locals[local]);
        index.variables.extend(locals.map(|local| (local.name.span, local.declared.clone())));
    }

    /// Its own variables are those from `first` on.
    pub(super) fn note_expression(&mut self, written: &tree::Expr, checked: &Expr, first: LocalId) {
        /// Each is copied whole, and a long chain has a thousand around its first term.
        const MOST_AROUND: usize = 12;
        let Some(cursor) = self.cursor_in(written.span) else { return };
        let is_outer = |last: &Enclosing| {
            let inner = last.written.span;
            inner != written.span
                && written.span.start <= inner.start
                && inner.end <= written.span.end
        };
        if cursor.around.len() < MOST_AROUND && cursor.around.last().is_none_or(is_outer) {
            let stands_alone = checked.walk().all(|part| match part.kind {
                Kind::Get(Variable::Local(local)) | Kind::Set(Variable::Local(local)) => {
                    local >= first
                }
                _ => true,
            });
            let written = written.clone();
            let ty = checked.ty.clone();
            cursor.around.push(Enclosing { written, ty, stands_alone });
        }
    }
}

impl<'a> Checker<'a> {
    /// The several results of the table that is called `name`.
    fn result_columns(&self, name: &str) -> Vec<&'a Parameter> {
        let signature = self.rules.own("table", name).and_then(|it| self.written_signature(it));
        match signature.and_then(|signature| signature.result.as_ref()) {
            Some(tree::Type { kind: tree::TypeKind::Columns(all), .. }) => all.iter().collect(),
            _ => Vec::new(),
        }
    }
}

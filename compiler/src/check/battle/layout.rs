//! Says where a battle's state is kept, and which decisions the rules declare.

use enfilade_grammar::tree::Body;

use super::kinds::clause;
use crate::check::{Checker, Global};
use crate::program::{DeclaredDecision, FieldLayout, Layout, Storage};
use crate::rules::Rules;

/// In the order of their marks.
pub fn declared_decisions(rules: &Rules) -> Vec<DeclaredDecision> {
    let items = rules.names.values().flatten().map(|&item| &rules.items[item]);
    let decisions = items.filter_map(|item| match &item.body {
        Body::Decision { lines, .. } => Some(DeclaredDecision {
            name: item.name.text.clone(),
            title: item.about.title.clone(),
            span: item.name.span,
            has_labels: clause(lines, "label").is_some(),
            has_script: clause(lines, "prefer").is_some(),
        }),
        _ => None,
    });
    decisions.collect()
}

impl Checker<'_> {
    pub(super) fn layout_of_state(&mut self) -> Layout {
        let mut layout = Layout::default();
        let library_files = self.rules.layers[0].files.len();
        for (place, global) in self.globals.keys().enumerate() {
            let Global::Var(item) = *global else { continue };
            let name = &self.rules.items[item].name;
            if name.span.file.0 < library_files {
                layout.library.insert(name.text.clone(), place);
            } else {
                layout.vars.push(place);
            }
        }
        layout.fields = (0..self.battle.kinds.len()).map(|kind| self.fields_of(kind)).collect();
        layout
    }

    /// A `var` that no rule touches is kept nowhere, and is left out.
    fn fields_of(&mut self, kind: usize) -> Vec<FieldLayout> {
        let written = self.battle.kinds[kind].fields.clone();
        let fields = written.into_iter().enumerate().filter_map(|(field, written)| {
            let column = self.globals.get_index_of(&Global::Column(kind, field));
            let part = self.battle.kinds[kind].part(field);
            let storage = part.map(Storage::Part).or(column.map(Storage::Column))?;
            let ty = self.field_type(kind, field).unbounded();
            Some(FieldLayout { ty, storage, is_secret: written.is_secret })
        });
        fields.collect()
    }
}

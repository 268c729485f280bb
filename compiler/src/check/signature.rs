//! What a rule, table or list of modifiers takes and gives.

use std::rc::Rc;

use enfilade_grammar::tree::{self, Body, Parameter, TypeKind};
use enfilade_grammar::{Diagnostic, Span};
use enfilade_values::{Field, Record, Type};
use indexmap::IndexMap;

use super::Checker;
use crate::flatten::already_declared;
use crate::rules::ItemId;

/// The checked types of the parameters and the result of a rule or table.
#[derive(Debug)]
pub struct Signature {
    pub parameters: Vec<Field>,
    pub result: Type,
    /// The result is a record made of a table's several results.
    pub has_columns: bool,
    /// It differs from the one that it replaces, so a call cannot be judged by either.
    pub is_disputed: bool,
}

impl<'a> Checker<'a> {
    pub(super) fn written_signature(&self, item: ItemId) -> Option<&'a tree::Signature> {
        match &self.rules.items[item].body {
            Body::Rule { signature, .. } | Body::Question(signature) => Some(signature),
            Body::Answer { question, .. } => {
                self.written_signature(self.rules.own("question", &question.text)?)
            }
            Body::Table { signature, .. }
            | Body::Modifiers { signature, .. }
            | Body::Decision { signature, .. } => signature.as_ref(),
            _ => None,
        }
    }

    pub(super) fn written_parameters(&self, item: ItemId) -> Vec<&'a Parameter> {
        match self.rules.items[item].body {
            Body::Unit(_) => self.written_fields(item, 0),
            _ => self
                .written_signature(item)
                .into_iter()
                .flat_map(|written| &written.parameters)
                .collect(),
        }
    }

    pub(super) fn signature(&mut self, item: ItemId) -> Rc<Signature> {
        if let Some(known) = self.signatures.get(&item) {
            return known.clone();
        }
        // A bound in the signature could ask for the signature again.
        let unknown = Signature {
            parameters: Vec::new(),
            result: Type::Error,
            has_columns: false,
            is_disputed: true,
        };
        self.signatures.insert(item, Rc::new(unknown));
        let mut signature = self.own_signature(item);
        if let Some(previous) = self.rules.items[item].previous {
            self.keep_signature(item, previous, &mut signature);
        }
        let signature = Rc::new(signature);
        self.signatures.insert(item, signature.clone());
        signature
    }

    fn own_signature(&mut self, id: ItemId) -> Signature {
        let item = &self.rules.items[id];
        let is_table = matches!(item.body, Body::Table { .. });
        let written = self.written_parameters(id);
        self.check_parameters(&written, is_table);
        let field =
            |field: &&Parameter| Field { name: field.name.text.clone(), ty: self.ty(&field.ty) };
        let parameters = written.iter().map(field).collect();
        let result = self.written_signature(id).and_then(|written| written.result.as_ref());
        let mut has_columns = false;
        let result = match result {
            Some(tree::Type { kind: TypeKind::Columns(columns), .. }) if is_table => {
                let fields = self.fields(columns.iter().collect());
                self.types.records.push(Record { name: item.name.text.clone(), fields });
                has_columns = true;
                Type::Record(self.types.records.len() - 1)
            }
            Some(ty) => self.ty(ty),
            None if matches!(item.body, Body::Rule { .. } | Body::Sequence(_)) => Type::Nothing,
            None if matches!(item.body, Body::Unit(_)) => {
                self.declared.by_item.get(&id).cloned().unwrap_or(Type::Error)
            }
            None if matches!(item.body, Body::Broken | Body::Answer { .. }) => Type::Error,
            None => {
                let keyword = &item.keyword;
                let name = &item.name.text;
                let error = Diagnostic::error(
                    "missing-result",
                    format!("`{name}` does not say what it gives"),
                );
                let help = format!("Write it like `{keyword} {name}(range: Length) -> Int`.");
                self.reject(error.at(item.name.span).help(help)).ty
            }
        };
        Signature { parameters, result, has_columns, is_disputed: false }
    }

    pub(super) fn check_parameters(&mut self, parameters: &[&Parameter], are_keys: bool) {
        let mut seen = IndexMap::new();
        for Parameter { name, rounding_down, .. } in parameters {
            if let Some(earlier) = seen.insert(&name.text, name.span) {
                self.report(already_declared(name, earlier).help("Give one of them another name."));
            }
            if *rounding_down && !are_keys {
                let error =
                    Diagnostic::error("bad-rounding", "Only a table's key can be `rounding down`");
                self.report(error.at(name.span).help("In a rule, use `round_down`."));
            }
        }
        if let Some(extra) = parameters.get(crate::limits::MEMBERS) {
            let message =
                format!("This is too many inputs: the limit is {}", crate::limits::MEMBERS);
            self.report(Diagnostic::error("too-many-members", message).at(extra.name.span));
        }
    }

    /// Callers written against the old definition must go on working.
    fn keep_signature(&mut self, item: ItemId, previous: ItemId, new: &mut Signature) {
        let (Some(written), Some(old_written)) =
            (self.written_signature(item), self.written_signature(previous))
        else {
            return;
        };
        let old = self.signature(previous);
        let differ = |a: &Type, b: &Type| a != b && *a != Type::Error && *b != Type::Error;
        let same_fields = |a: &[Field], b: &[Field]| {
            a.len() == b.len()
                && a.iter().zip(b).all(|(a, b)| a.name == b.name && !differ(&a.ty, &b.ty))
        };
        if let (true, Type::Record(a), Type::Record(b)) =
            (old.has_columns && new.has_columns, &old.result, &new.result)
            && same_fields(&self.types.records[*a].fields, &self.types.records[*b].fields)
        {
            new.result = old.result.clone();
        }
        let name = self.rules.items[item].name.span;
        let mut changes = Vec::new();
        if differ(&old.result, &new.result) {
            changes.push((
                written.result.as_ref().map_or(name, |ty| ty.span),
                format!(
                    "the result from {} to {}",
                    self.types.name(&old.result),
                    self.types.name(&new.result)
                ),
            ));
        }
        for (index, kept) in old.parameters.iter().enumerate() {
            let Some(parameter) = written.parameters.get(index) else {
                changes.push((name, format!("the inputs: it leaves out `{}`", kept.name)));
                break;
            };
            if !same_fields(std::slice::from_ref(kept), &new.parameters[index..=index]) {
                let was = format!("{}`, which is {}", kept.name, self.a(&kept.ty));
                changes.push((parameter.name.span, format!("the input `{was}")));
            } else if parameter.default.is_none() && old_written.parameters[index].default.is_some()
            {
                changes.push((
                    parameter.name.span,
                    format!("the inputs: `{}` had a default", kept.name),
                ));
            }
        }
        for extra in
            written.parameters.iter().skip(old.parameters.len()).filter(|p| p.default.is_none())
        {
            changes.push((
                extra.name.span,
                format!("the inputs: `{}` is new, and has no default", extra.name.text),
            ));
        }
        if let Some((span, change)) = changes.first() {
            let help =
                "Keep the same names and types. New inputs may go at the end, with defaults.";
            self.report(self.changed_signature(item, *span, change).help(help));
            new.is_disputed = true;
        }
    }

    pub(super) fn changed_signature(&self, item: ItemId, span: Span, change: &str) -> Diagnostic {
        let item = &self.rules.items[item];
        let before = item.previous.map_or(span, |previous| self.rules.items[previous].name.span);
        Diagnostic::error(
            "changed-signature",
            format!("This replacement of `{}` changes {change}", item.name.text),
        )
        .at(span)
        .label(before, "the one that it replaces")
    }
}

//! Declared types, and types as they are written.

use enfilade_grammar::suggest::did_you_mean;
use enfilade_grammar::tree::{self, Body, MemberBody, Name, Parameter, TypeKind};
use enfilade_grammar::{Diagnostic, Remark, Span};
use enfilade_stdlib::library::{LibraryName, LibraryType};
use enfilade_values::{Case, Enum, Field, Record, Type};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::{Checker, Want};
use crate::graph::components;
use crate::limits;
use crate::program::Expr;
use crate::rules::ItemId;

/// The types that the rules declare, by their items and by the names of their cases.
#[derive(Default)]
pub struct Declared {
    /// The type that each enum, record, measure and unit declares.
    pub by_item: FxHashMap<ItemId, Type>,
    pub enum_items: Vec<ItemId>,
    /// The enums that have a case of each name.
    pub by_case: IndexMap<String, Vec<usize>>,
    /// The default of each field, by the place of its name; `None` while it is being worked out.
    pub defaults: IndexMap<Span, Option<Expr>>,
    /// Fields are resolved last, since their bounds may name settings.
    pub fields_are_known: bool,
}

impl<'a> Checker<'a> {
    pub(super) fn declare_types(&mut self) {
        let rules = self.rules;
        for id in rules.live_items() {
            let item = &rules.items[id];
            let name = item.name.text.clone();
            let ty = match &item.body {
                Body::Enum(members) => {
                    let cases = members.iter().map(|member| Case {
                        name: member.name.text.clone(),
                        title: member.about.title.clone(),
                        fields: unresolved(case_fields(member)),
                    });
                    self.declare_enum(id, Enum { name, cases: cases.collect() })
                }
                Body::Record(members) => {
                    self.types
                        .records
                        .push(Record { name, fields: unresolved(record_fields(members)) });
                    Type::Record(self.types.records.len() - 1)
                }
                Body::Measure(members) => self.declare_measure(item, members),
                Body::Unit(members) => self.declare_kind(id, members),
                _ => continue,
            };
            self.declared.by_item.insert(id, ty);
        }
    }

    fn declare_enum(&mut self, item: ItemId, declared: Enum) -> Type {
        let id = self.types.enums.len();
        if declared.cases.is_empty() && !self.is_in_library(self.rules.items[item].name.span) {
            let error =
                Diagnostic::error("empty-declaration", format!("`{}` has no cases", declared.name));
            self.report(error.at(self.rules.items[item].name.span));
        }
        // The places of a map must not capture the names of anything else.
        let is_place = self.rules.is_place(&self.rules.items[item]);
        for case in declared.cases.iter().filter(|_| !is_place) {
            self.declared.by_case.entry(case.name.clone()).or_default().push(id);
        }
        self.declared.enum_items.push(item);
        self.types.enums.push(declared);
        Type::Enum(id)
    }

    pub(super) fn declare_fields(&mut self) {
        let rules = self.rules;
        for item in rules.live_items() {
            match (&rules.items[item].body, self.declared.by_item.get(&item)) {
                (Body::Enum(members), Some(&Type::Enum(id))) => {
                    for (position, member) in members.iter().enumerate() {
                        self.types.enums[id].cases[position].fields =
                            self.fields(case_fields(member));
                    }
                }
                (Body::Record(members), Some(&Type::Record(id))) => {
                    self.types.records[id].fields = self.fields(record_fields(members));
                }
                _ => {}
            }
        }
        self.forbid_types_that_hold_themselves();
        self.declared.fields_are_known = true;
    }

    pub(super) fn fields(&mut self, written: Vec<&Parameter>) -> Vec<Field> {
        self.check_parameters(&written, false);
        let field =
            |field: &&Parameter| Field { name: field.name.text.clone(), ty: self.ty(&field.ty) };
        written.iter().map(field).collect()
    }

    /// Values of such a type could be nested without limit, and every walk over one would need
    /// care.
    fn forbid_types_that_hold_themselves(&mut self) {
        let items: Vec<ItemId> = self.rules.live_items().collect();
        let enums = self.types.enums.len();
        let node = |ty: &Type| match *ty {
            Type::Enum(id) => Some(id),
            Type::Record(id) => Some(enums + id),
            _ => None,
        };
        let cases =
            self.types.enums.iter().map(|e| e.cases.iter().flat_map(|c| &c.fields).collect());
        let fields: Vec<Vec<&Field>> =
            cases.chain(self.types.records.iter().map(|r| r.fields.iter().collect())).collect();
        let held: Vec<Vec<(usize, usize)>> =
            fields.iter().map(|fields| named_types(fields, node)).collect();
        let mut depth = vec![0; held.len()];
        let mut faulty = FxHashMap::default();
        for group in components(held.len(), |at| held[at].iter().map(|inner| inner.0)).iter() {
            let first = group[0];
            depth[first] =
                held[first].iter().map(|&(inner, levels)| depth[inner] + levels).max().unwrap_or(0);
            if group.len() > 1 || held[first].iter().any(|inner| inner.0 == first) {
                faulty.insert(first, true);
            } else if depth[first] > limits::TYPE_PARTS {
                faulty.insert(first, false);
                depth[first] = 0;
            }
        }
        for item in items {
            let found =
                self.declared.by_item.get(&item).and_then(node).and_then(|at| faulty.get(&at));
            let name = &self.rules.items[item].name;
            match found {
                Some(true) => self.report(
                    Diagnostic::error(
                        "recursive-type",
                        format!("`{}` cannot hold itself", name.text),
                    )
                    .at(name.span)
                    .help("Keep the parts in a list, and refer to them by their places in it."),
                ),
                Some(false) => self.report(too_intricate(name.span)),
                None => {}
            }
        }
    }

    /// The fields of a record, or of one case of an enum, as they were written.
    pub(super) fn written_fields(&self, item: ItemId, case: usize) -> Vec<&'a Parameter> {
        match &self.rules.items[item].body {
            Body::Enum(members) => case_fields(&members[case]),
            Body::Record(members) | Body::Unit(members) => record_fields(members),
            _ => Vec::new(),
        }
    }

    /// The field that each position in brackets means to the code at `at`, if a variant that it
    /// knows nothing of has changed the fields of this record or case.
    pub(super) fn fields_as_written(
        &self,
        item: ItemId,
        case: Option<&str>,
        at: Span,
    ) -> Vec<Name> {
        let members = self.rules.members_seen_from(item, at.file).unwrap_or_default();
        let fields = match case {
            Some(case) => members
                .iter()
                .filter(|member| member.name.text == case)
                .flat_map(case_fields)
                .collect(),
            None => record_fields(members),
        };
        fields.iter().map(|field| Name { text: field.name.text.clone(), span: at }).collect()
    }

    pub(super) fn ty(&mut self, written: &tree::Type) -> Type {
        let ty = match &written.kind {
            TypeKind::Named(name, of) => self.named_type(name, of.as_deref()),
            TypeKind::Bounded(lowest, highest) => {
                self.bounded(lowest, highest.as_deref(), written.span)
            }
            TypeKind::List(item) => self.ty(item).list(),
            TypeKind::Optional(inner) => self.ty(inner).optional(),
            TypeKind::Tuple(parts) => Type::Tuple(parts.iter().map(|part| self.ty(part)).collect()),
            TypeKind::Columns(_) => self.misplaced_type(
                written.span,
                "Only a table's results can be named this way. Declare a `record`, or leave out \
                 the names.",
            ),
            TypeKind::Function(..) => self.misplaced_type(
                written.span,
                "Only the library's functions can be handed `x => ...`.",
            ),
        };
        self.within_size(ty, written.span)
    }

    fn misplaced_type(&mut self, span: Span, help: &str) -> Type {
        self.reject(
            Diagnostic::error("misplaced-type", "This type cannot be used here")
                .at(span)
                .help(help),
        )
        .ty
    }

    /// The item that declares the type called `name`, if that is what it is.
    pub(super) fn type_item(&self, name: &Name) -> Option<ItemId> {
        let is_type = |item: &ItemId| {
            ["enum", "record", "measure", "unit"].contains(&&*self.rules.items[*item].keyword)
        };
        let own = self.rules.declared(&name.text, name.span.file).filter(is_type);
        own.or_else(|| self.library_item(name).filter(is_type))
    }

    pub(super) fn named_type(&mut self, name: &Name, of: Option<&tree::Type>) -> Type {
        let inner = of.map(|of| self.ty(of));
        self.note_choice(name.span, || crate::index::Choice::Type);
        self.type_item(name).into_iter().for_each(|item| self.link_item(name, item));
        let declared = self.type_item(name).map(|item| self.declared.by_item.get(&item));
        match (declared, name.text.as_str(), inner) {
            (Some(ty), _, None) => ty.cloned().unwrap_or(Type::Error),
            (None, "Pool", inner) => inner.unwrap_or(Type::Int).pool(),
            (None, "Range", inner) => inner.unwrap_or(Type::Int).range(),
            (_, _, Some(_)) => self
                .misplaced_type(name.span, "Only `Pool` and `Range` take `of`. A list is `[Int]`."),
            (None, "Int", _) => Type::Int,
            (None, "Number", _) => Type::Number,
            (None, "Bool", _) => Type::Bool,
            (None, "Text", _) => Type::Text,
            (None, "Hex", _) => Type::Hex,
            (None, "Unit", _) => Type::Unit(None),
            (None, "Point", _) => self.point_type(),
            (None, text, _) => {
                let items =
                    self.rules.live_items().filter(|item| self.declared.by_item.contains_key(item));
                let names = items
                    .map(|item| self.rules.items[item].name.text.as_str())
                    .filter(|name| !name.starts_with('_'))
                    .chain(crate::index::BUILT_IN_TYPES);
                let guess = match text.to_lowercase().as_str() {
                    "string" | "str" => Some(Remark::guess("Text")),
                    "float" | "decimal" | "fraction" => Some(Remark::guess("Number")),
                    "inches" => Some(Remark::guess("Length")),
                    _ => did_you_mean(text, names),
                };
                let error =
                    Diagnostic::error("unknown-type", format!("There is no type called `{text}`"));
                self.reject(self.note_removal(error.at(name.span), text).maybe_help(guess)).ty
            }
        }
    }

    fn bounded(&mut self, lowest: &tree::Expr, highest: Option<&tree::Expr>, span: Span) -> Type {
        let mut bound =
            |bound| self.constant(bound, &Want::Exactly(Type::Int), "A bound").map(|c| c.word);
        match (bound(lowest), highest.map(bound)) {
            (Some(lowest), Some(Some(highest))) if lowest > highest => {
                let error = Diagnostic::error(
                    "empty-bounds",
                    format!("No number is in {lowest}..{highest}"),
                );
                self.reject(error.at(span).help("The lowest comes first.")).ty
            }
            (Some(lowest), highest @ (None | Some(Some(_)))) => {
                Type::Bounded(lowest, highest.flatten())
            }
            _ => Type::Error,
        }
    }

    /// Tuples of tuples double in size at each step, so every new type is measured.
    pub(super) fn within_size(&mut self, ty: Type, span: Span) -> Type {
        fn parts(ty: &Type) -> usize {
            1 + ty.parts().iter().map(parts).sum::<usize>()
        }
        if parts(&ty) > limits::TYPE_PARTS { self.reject(too_intricate(span)).ty } else { ty }
    }

    /// "an Int", "a list of Weapon": the type for use in a sentence.
    pub(super) fn a(&self, ty: &Type) -> String {
        let name = self.types.name(ty);
        match ty {
            Type::Nothing => "a statement with no value".to_owned(),
            Type::Text => "text".to_owned(),
            Type::Never => "something that never has a value".to_owned(),
            Type::Bool => "a Bool (true or false)".to_owned(),
            Type::Bounded(..) => format!("an Int in {name}"),
            Type::Optional(inner) if **inner == Type::Never => "`none`".to_owned(),
            Type::Optional(inner) => format!("{} or `none`", self.a(inner)),
            Type::List(item) if **item == Type::Never => "an empty list".to_owned(),
            Type::List(item) => format!("a list of {}", self.types.name(item)),
            Type::Tuple(_) => format!("a tuple {name}"),
            Type::Unit(None) => "a unit of any kind".to_owned(),
            _ if name.starts_with(['A', 'E', 'I', 'O', 'U']) => format!("an {name}"),
            Type::Measure(_) if name.ends_with('s') || name == LibraryType::Men.name() => {
                format!("a number of {name}")
            }
            _ => format!("a {name}"),
        }
    }
}

fn too_intricate(span: Span) -> Diagnostic {
    let message = format!("This type is too large: the limit is {} parts", limits::TYPE_PARTS);
    Diagnostic::error("type-too-large", message).at(span)
}

/// The enums and records that `fields` mention, each with how many levels down it is.
fn named_types(fields: &[&Field], node: impl Fn(&Type) -> Option<usize>) -> Vec<(usize, usize)> {
    let mut pending: Vec<(&Type, usize)> = fields.iter().map(|field| (&field.ty, 1)).collect();
    let mut found = Vec::new();
    while let Some((ty, level)) = pending.pop() {
        found.extend(node(ty).map(|node| (node, level)));
        pending.extend(ty.parts().iter().map(|part| (part, level + 1)));
    }
    found
}

fn case_fields(member: &tree::Member) -> Vec<&Parameter> {
    if let MemberBody::Case(fields) = &member.body { fields.iter().collect() } else { Vec::new() }
}

fn record_fields(members: &[tree::Member]) -> Vec<&Parameter> {
    let fields = members.iter().filter_map(|member| match &member.body {
        MemberBody::Field(field) | MemberBody::UnitField(tree::UnitField { field, .. }) => {
            Some(field)
        }
        _ => None,
    });
    fields.collect()
}

fn unresolved(fields: Vec<&Parameter>) -> Vec<Field> {
    fields.iter().map(|field| Field { name: field.name.text.clone(), ty: Type::Error }).collect()
}

//! Anything that has a name, as it is described to a reader.

use enfilade_compiler::Item;
use enfilade_grammar::tree::{
    About, Body, Declaration, Member, MemberBody, Name, Parameter, Signature, TypeKind, all_members,
};
use enfilade_grammar::{Files, Span, shorten};
use enfilade_tasks::syntax;
use serde::Serialize;

use crate::workspace::ParsedFile;

/// The sort of thing that a name stands for, by which an editor chooses its icon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum SymbolKind {
    File,
    Keyword,
    Setting,
    Variable,
    Type,
    Enum,
    Case,
    Field,
    Table,
    Rule,
    Example,
    /// A modifier, a phase, or anything else that is one of a list.
    Line,
    Troops,
}

/// A declaration, member or parameter, as it is described to a reader.
pub struct Symbol {
    pub name: Name,
    pub kind: SymbolKind,
    /// The declaration without its body.
    pub heading: String,
    pub about: About,
}

pub fn signature(body: &Body) -> Option<&Signature> {
    match body {
        Body::Rule { signature, .. } | Body::Question(signature) => Some(signature),
        Body::Table { signature, .. }
        | Body::Modifiers { signature, .. }
        | Body::Decision { signature, .. } => signature.as_ref(),
        _ => None,
    }
}

/// What goes in the brackets after a declaration's name.
pub fn inputs(body: &Body) -> Vec<&Parameter> {
    let fields = body.members().into_iter().flatten().filter_map(|member| match &member.body {
        MemberBody::Field(field) => Some(field),
        MemberBody::UnitField(written) => Some(&written.field),
        _ => None,
    });
    signature(body).into_iter().flat_map(|it| &it.parameters).chain(fields).collect()
}

/// The several results of a table.
pub fn results(body: &Body) -> &[Parameter] {
    match signature(body).and_then(|signature| signature.result.as_ref()).map(|ty| &ty.kind) {
        Some(TypeKind::Columns(columns)) => columns,
        _ => &[],
    }
}

impl Symbol {
    fn declared(files: &Files, keyword: &str, name: &Name, about: &About, body: &Body) -> Self {
        let kind = match keyword {
            "setting" => SymbolKind::Setting,
            "var" => SymbolKind::Variable,
            "enum" => SymbolKind::Enum,
            "record" | "unit" | "measure" => SymbolKind::Type,
            "table" | "modifiers" => SymbolKind::Table,
            "rule" | "decision" | "sequence" | "question" | "answer" => SymbolKind::Rule,
            "example" => SymbolKind::Example,
            "side" | "neutral" => SymbolKind::Troops,
            _ => SymbolKind::Line,
        };
        let rest = match body {
            Body::Setting(binding) | Body::Var(binding) => {
                format!(" = {}", shorten(files.slice(binding.value.span)))
            }
            Body::Enum(cases) => {
                let names: Vec<&str> = cases.iter().map(|case| case.name.text.as_str()).collect();
                format!(" {{ {} }}", shorten(&names.join(", ")))
            }
            _ => signature(body).map(|it| syntax::signature(files, it)).unwrap_or_default(),
        };
        let called = name.text.strip_prefix("the ").unwrap_or(&name.text);
        let heading = match called.starts_with(keyword) && called.split(' ').next() == Some(keyword)
        {
            true => called.to_owned() + &rest,
            false => about.heading(keyword, called) + &rest,
        };
        Self { name: name.clone(), kind, heading, about: about.clone() }
    }

    pub fn of_item(files: &Files, item: &Item) -> Self {
        Self::declared(files, &item.keyword, &item.name, &item.about, &item.body)
    }

    pub fn of_declaration(files: &Files, it: &Declaration) -> Self {
        Self::declared(files, &it.keyword, &it.name, &it.about, &it.body)
    }

    pub fn of_member(files: &Files, owner: &str, member: &Member) -> Self {
        let kind = match member.body {
            MemberBody::Case(_) => SymbolKind::Case,
            MemberBody::Field(_) | MemberBody::UnitField(_) => SymbolKind::Field,
            MemberBody::Force(_) => SymbolKind::Troops,
            _ => SymbolKind::Line,
        };
        let written = syntax::member(files, member);
        let heading = if kind == SymbolKind::Case { format!("{owner}.{written}") } else { written };
        Self { name: member.name.clone(), kind, heading, about: member.about.clone() }
    }

    pub fn of_parameter(files: &Files, parameter: &Parameter) -> Self {
        Self {
            name: parameter.name.clone(),
            kind: SymbolKind::Field,
            heading: syntax::parameter(files, parameter),
            about: parameter.about.clone(),
        }
    }

    /// The one in `parsed` whose name is at the same offsets as `span`, or holds them.
    pub(crate) fn declared_at(ParsedFile { files, tree }: &ParsedFile, span: Span) -> Option<Self> {
        let is_it = |name: &Name| name.span.start <= span.start && span.end <= name.span.end;
        let around = |it: &&Declaration| it.span.start <= span.start && span.end <= it.span.end;
        let declaration = tree.declarations.iter().find(around)?;
        let body = &declaration.body;
        let members = body.members().map_or(&[][..], |it| it);
        let of_cases = members.iter().flat_map(|member| match &member.body {
            MemberBody::Case(fields) => &fields[..],
            _ => &[],
        });
        let mut parameters = inputs(body).into_iter().chain(results(body)).chain(of_cases);
        if let Some(member) = all_members(members).find(|member| is_it(&member.name)) {
            return Some(Self::of_member(files, &declaration.name.text, member));
        }
        let parameter = parameters.find(|parameter| is_it(&parameter.name));
        let is_named = !matches!(
            body,
            Body::Example { .. } | Body::Scale(..) | Body::Rescale(..) | Body::Use(_)
        );
        let whole = || {
            (is_named && is_it(&declaration.name)).then(|| Self::of_declaration(files, declaration))
        };
        parameter.map(|parameter| Self::of_parameter(files, parameter)).or_else(whole)
    }
}

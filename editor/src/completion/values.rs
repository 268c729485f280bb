//! Inside an expression or a type: variables, cases, fields, rules and their inputs.

use enfilade_compiler::Item;
use enfilade_compiler::index::{BUILT_IN_FIELDS, BUILT_IN_TYPES, Choice};
use enfilade_grammar::tree::{Body, MemberBody, Parameter, TypeKind, all_members};
use enfilade_grammar::{is_name, word_around};
use enfilade_values::Type;

use super::{Completion, CompletionContext};
use crate::analysis::Analysis;
use crate::symbols::{Symbol, inputs, results};
use crate::{Position, SymbolKind};

const KEYWORDS: &str = "let, var, if, else, match, for, while, return, log, expect, true, false, \
    none, not, and, or, is, otherwise, up to, at least, under, over, exactly";

impl CompletionContext<'_> {
    pub(super) fn in_an_expression(&self) -> Vec<Completion> {
        let line = self.before.rsplit('\n').next().unwrap_or_default();
        let at = Position {
            line: self.before.matches('\n').count(),
            // Inside the name that is put there, so that no neighbour can be taken for it.
            character: line.encode_utf16().count() + 1,
        };
        let Some(analysis) = self.with(&self.repaired()).analyse(self.file, Some(at)) else {
            return Vec::new();
        };
        let choice = analysis.index.cursor.as_ref().and_then(|cursor| cursor.choice.as_ref());
        let mut all = self.labels(&analysis);
        match choice {
            Some(Choice::Case(id)) => all.extend(analysis.cases(&Type::Enum(*id))),
            Some(Choice::Part(owner)) => {
                all.extend(analysis.fields(owner.present()));
                all.extend(analysis.described(|item| analysis.can_follow(item, owner)));
            }
            Some(Choice::Type) => {
                all.extend(analysis.described(is_a_type));
                all.extend(BUILT_IN_TYPES.map(|name| Completion::word(name, SymbolKind::Type)));
            }
            Some(Choice::Value { variables, own, expected }) => {
                all.extend(expected.iter().flat_map(|ty| analysis.cases(ty)));
                all.extend(variables.iter().map(|(name, ty)| Completion {
                    detail: analysis.index.types.name(ty),
                    is_likely: expected.as_ref().is_none_or(|it| *it == ty.present().unbounded()),
                    ..Completion::word(&name.text, SymbolKind::Variable)
                }));
                all.extend(own.iter().flat_map(|ty| analysis.fields(ty)));
                all.extend(analysis.values(!matches!(expected, Some(Type::Enum(_)))));
            }
            None => all.extend(analysis.values(true)),
        }
        all
    }

    /// At the start of an argument, the inputs that have not yet been named.
    fn labels(&self, analysis: &Analysis) -> Vec<Completion> {
        let plain = &self.around.plain;
        let bracket = self.around.open.last().filter(|&&at| plain[at..].starts_with('('));
        let Some(&bracket) = bracket.filter(|_| plain.trim_end().ends_with(['(', ','])) else {
            return Vec::new();
        };
        // In an order of battle, a title stands between the kind and its bracket.
        let lead = plain[..bracket].trim_end();
        let untitled = lead.strip_suffix('"').and_then(|it| it.rsplit_once('"'));
        let lead = untitled.map_or(lead, |(kind, _)| kind.trim_end());
        let callee = &lead[word_around(lead, lead.len())];
        let given = &plain[bracket..];
        let is_new = |name: &str| {
            let mut named = given.match_indices(':').map(|(at, _)| &given[word_around(given, at)]);
            !named.any(|other| other == name)
        };
        let each = analysis.inputs_of(callee).into_iter().filter(|it| is_new(&it.name.text));
        let each = each.map(|input| Completion {
            label: format!("{}:", input.name.text),
            text: Some(format!("{}: ", input.name.text)),
            ..Completion::from(Symbol::of_parameter(analysis.files(), input)).likely()
        });
        each.collect()
    }
}

fn is_a_type(item: &Item) -> bool {
    ["enum", "record", "unit", "measure"].contains(&item.keyword.as_str())
}

impl Analysis {
    /// The program's own come first, since they hide the library's.
    fn items(&self) -> impl Iterator<Item = &Item> {
        let all = self.rules.offered_to(self.file).chain(self.rules.library());
        all.filter(|item| is_name(&item.name.text))
    }

    fn described(&self, is_wanted: impl Fn(&Item) -> bool) -> impl Iterator<Item = Completion> {
        let wanted = self.items().filter(move |item| is_wanted(item));
        wanted.map(|item| Symbol::of_item(self.files(), item).into())
    }

    fn declarer(&self, ty: &Type) -> Option<&Item> {
        let name = self.index.types.name(ty);
        self.items().find(|item| item.name.text == name)
    }

    fn members_of(&self, item: &Item) -> Vec<Completion> {
        let members = all_members(item.body.members().map_or(&[], |all| all));
        let is_place = self.rules.is_place(item);
        let named = members.filter(|member| match member.body {
            // A place that has only a title is a case with no name.
            MemberBody::Case(_) => {
                member.about.title.as_ref() != Some(&member.name.text) || !is_place
            }
            MemberBody::Field(_) | MemberBody::UnitField(_) => true,
            MemberBody::Force(_) | MemberBody::Feature(_) => !member.is_named_by_title(),
            _ => false,
        });
        named.map(|it| Symbol::of_member(self.files(), &item.name.text, it).into()).collect()
    }

    fn cases(&self, ty: &Type) -> impl Iterator<Item = Completion> {
        let item = self.declarer(ty).filter(|item| matches!(item.body, Body::Enum(_)));
        item.into_iter().flat_map(|item| self.members_of(item)).map(Completion::likely)
    }

    fn fields(&self, owner: &Type) -> impl Iterator<Item = Completion> {
        let item =
            self.declarer(owner).filter(|_| matches!(owner, Type::Record(_) | Type::Unit(_)));
        let declared = item.into_iter().flat_map(|item| {
            let columns = results(&item.body).iter();
            let columns = columns.map(|column| Symbol::of_parameter(self.files(), column).into());
            self.members_of(item).into_iter().chain(columns)
        });
        let built_in = BUILT_IN_FIELDS.into_iter().filter(move |_| matches!(owner, Type::Unit(_)));
        declared
            .chain(built_in.map(|name| Completion::word(name, SymbolKind::Field)))
            .map(Completion::likely)
    }

    fn values(&self, with_cases: bool) -> impl Iterator<Item = Completion> {
        let owners = self.rules.declarations().filter(move |item| match item.body {
            Body::Enum(_) => with_cases,
            ref other => matches!(other, Body::Forces { .. } | Body::Map { .. }),
        });
        let members = owners.flat_map(|item| self.members_of(item));
        self.described(|_| true).chain(members).chain(Completion::keywords(KEYWORDS))
    }

    fn inputs_of(&self, callee: &str) -> Vec<&Parameter> {
        let named = self.items().find(|item| item.name.text == callee);
        let mut cases = self.items().filter_map(|item| item.body.members()).flatten();
        let of_a_case = || {
            cases.find_map(|case| match &case.body {
                MemberBody::Case(all) if case.name.text == callee => Some(all.iter().collect()),
                _ => None,
            })
        };
        named.map(|item| inputs(&item.body)).or_else(of_a_case).unwrap_or_default()
    }

    /// Whether `value.item` might be sound, going by how the type of its first input is written.
    fn can_follow(&self, item: &Item, value: &Type) -> bool {
        let first = inputs(&item.body).first().copied().filter(|_| !is_a_type(item));
        let Some(mut wanted) = first.map(|first| &first.ty.kind) else { return false };
        if let TypeKind::Optional(inner) = wanted {
            wanted = &inner.kind;
        }
        match (wanted, value.present()) {
            (_, Type::Error) => true,
            (TypeKind::List(_), Type::List(_)) | (TypeKind::Tuple(_), Type::Tuple(_)) => true,
            (TypeKind::Bounded(..), value) => *value == Type::Int,
            (TypeKind::Named(name, _), value) => match (name.text.as_str(), value) {
                ("Pool", Type::Pool(_)) | ("Range", Type::Range(_)) | ("Unit", Type::Unit(_)) => {
                    true
                }
                ("Point", Type::Tuple(_)) | ("Number" | "Int", Type::Pool(_)) => true,
                ("Number", Type::Int) => true,
                (name, _) if name == self.index.types.name(value) => true,
                // The library has names that stand for any of several types.
                (name, _) => {
                    !BUILT_IN_TYPES.contains(&name) && self.items().all(|it| it.name.text != name)
                }
            },
            _ => false,
        }
    }
}

//! Which of a unit's fields a roster shows, and which it draws as casualty boxes.

use std::collections::{BTreeMap, BTreeSet};

use enfilade_compiler::Rules;
use enfilade_grammar::tree::{Body, Member, MemberBody, Parameter, all_members, clause_name};
use enfilade_runtime::battle::{Outline, Particular, Piece};

use crate::layout::amount;

#[derive(Default)]
struct Kind<'a> {
    fields: Vec<&'a Parameter>,
    /// The fields that some line of the order of battle gives.
    given: BTreeSet<&'a str>,
    /// The names in its `strength` line, in order.
    counted: Vec<&'a str>,
}

pub struct Kinds<'a>(BTreeMap<&'a str, Kind<'a>>);

impl<'a> Kind<'a> {
    fn of(rules: &'a Rules, members: &'a [Member]) -> Self {
        let mut kind = Self::default();
        for member in members {
            match &member.body {
                MemberBody::UnitField(field) => kind.fields.push(&field.field),
                MemberBody::Clause(values) if member.name.text == clause_name("strength") => {
                    let text = values.iter().map(|value| rules.files.slice(value.span));
                    let is_gap = |c: char| !c.is_alphanumeric() && c != '_';
                    kind.counted = text.flat_map(|text| text.split(is_gap)).collect();
                }
                _ => {}
            }
        }
        kind
    }
}

impl<'a> Kinds<'a> {
    pub fn of(rules: &'a Rules) -> Self {
        let (mut kinds, mut forces, mut unprinted) = (BTreeMap::new(), Vec::new(), BTreeSet::new());
        for item in rules.declarations() {
            let name = item.name.text.as_str();
            match &item.body {
                Body::Unit(members) => {
                    kinds.insert(name, Kind::of(rules, members));
                    let left_off = members.iter().filter(|it| it.about.unprinted.is_some());
                    unprinted.extend(left_off.map(|field| (name, field.name.text.as_str())));
                }
                Body::Forces { forces: lines, .. } => forces.extend(all_members(lines)),
                _ => {}
            }
        }
        for line in forces {
            let MemberBody::Force(force) = &line.body else { continue };
            let Some(kind) = kinds.get_mut(force.kind.text.as_str()) else { continue };
            for (place, argument) in force.arguments.iter().enumerate() {
                let name = argument.label.as_ref().or(kind.fields.get(place).map(|it| &it.name));
                let name = name.map(|name| name.text.as_str());
                kind.given
                    .extend(name.filter(|name| !unprinted.contains(&(&*force.kind.text, name))));
            }
        }
        Self(kinds)
    }

    /// The first whole number among the fields that its `strength` is worked out from.
    pub fn boxes(&self, piece: &Piece, fields: &[Particular]) -> Option<(String, usize)> {
        let count = |name: &&str| {
            let count = fields.iter().find(|field| field.name == *name)?.count?;
            Some((name.replace('_', " "), usize::try_from(count).unwrap_or(0)))
        };
        self.0.get(piece.kind.as_str())?.counted.iter().find_map(count)
    }

    /// What sets units of its kind apart in this order of battle.
    pub fn details(&self, piece: &Piece, fields: &[Particular], outline: &Outline) -> String {
        let Some(kind) = self.0.get(piece.kind.as_str()) else { return String::new() };
        let boxes = self.boxes(piece, fields).map(|(name, _)| name);
        let strength = piece.strength.map(|strength| amount(strength, &outline.strength_unit));
        let words = |field: &Particular| {
            let (name, value) = (field.name.replace('_', " "), field.value.as_str());
            match (value, field.men) {
                _ if Some(&name) == boxes.as_ref() => None,
                ("no" | "none" | "[]" | "0" | "", _) | (_, Some(0.0)) => None,
                ("yes", _) => Some(name),
                (_, Some(men)) => {
                    Some(amount(men, "men")).filter(|it| Some(it) != strength.as_ref())
                }
                _ if piece.side.is_some() && value.starts_with(char::is_alphabetic) => {
                    Some(value.to_owned())
                }
                _ => Some(format!("{name} {}", value.trim_matches(['[', ']']))),
            }
        };
        let given = fields.iter().filter(|field| kind.given.contains(field.name.as_str()));
        given.filter_map(words).collect::<Vec<_>>().join(", ")
    }
}

//! Which of a unit's fields a roster shows.

use std::collections::{BTreeMap, BTreeSet};

use enfilade_compiler::Rules;
use enfilade_grammar::tree::{Body, Member, MemberBody, Parameter, all_members};
use enfilade_runtime::battle::{Muster, Particular};

use crate::layout::amount;

struct Kind<'a> {
    fields: Vec<&'a Parameter>,
    /// The fields that some line of the order of battle gives.
    given: BTreeSet<&'a str>,
}

pub struct Kinds<'a>(BTreeMap<&'a str, Kind<'a>>);

impl<'a> Kind<'a> {
    fn of(members: &'a [Member]) -> Self {
        let fields = members.iter().filter_map(|member| match &member.body {
            MemberBody::UnitField(field) => Some(&field.field),
            _ => None,
        });
        Self { fields: fields.collect(), given: BTreeSet::new() }
    }
}

impl<'a> Kinds<'a> {
    pub fn of(rules: &'a Rules) -> Self {
        let (mut kinds, mut forces, mut unprinted) = (BTreeMap::new(), Vec::new(), BTreeSet::new());
        for item in rules.declarations() {
            let name = item.name.text.as_str();
            match &item.body {
                Body::Unit(members) => {
                    kinds.insert(name, Kind::of(members));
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

    /// What sets units of its kind apart in this order of battle.
    pub fn details(&self, muster: &Muster, place: usize) -> String {
        let (piece, fields) = (&muster.scene.pieces[place], &muster.fields[place]);
        let Some(kind) = self.0.get(piece.kind.as_str()) else { return String::new() };
        let is_boxed =
            |name: &str| muster.boxes[place].iter().any(|it| it.is_its_value && it.field == name);
        let strength =
            piece.strength.map(|strength| amount(strength, &muster.outline.strength_unit));
        let words = |field: &Particular| {
            let (name, value) = (field.name.replace('_', " "), field.value.as_str());
            match (value, field.men) {
                _ if is_boxed(&field.name) => None,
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

//! Which of a unit's fields a roster shows.

use std::collections::{BTreeMap, BTreeSet};

use enfilade_compiler::Rules;
use enfilade_grammar::tree::{Body, Member, MemberBody, Parameter, all_members};
use enfilade_runtime::battle::Deployment;

/// One field of a unit that its line in a roster shows.
pub struct Detail {
    pub name: String,
    /// The field's value, in words for a player.
    pub value: String,
    /// The field's value again, if that is in men.
    pub men: Option<f64>,
}

struct Kind<'a> {
    fields: Vec<&'a Parameter>,
    /// The fields that some line of the order of battle gives.
    given: BTreeSet<&'a str>,
}

/// For each kind of unit, the fields that a roster shows.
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
        let mut kinds = BTreeMap::new();
        let mut forces = Vec::new();
        let mut unprinted = BTreeSet::new();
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

    /// What sets units of its kind apart in this order of battle, and has no casualty boxes.
    pub fn details(&self, deployed: &Deployment, place: usize) -> Vec<Detail> {
        let Some(kind) = self.0.get(deployed.scene.pieces[place].kind.as_str()) else {
            return Vec::new();
        };
        let is_boxed =
            |name: &str| deployed.boxes[place].iter().any(|it| it.is_its_value && it.field == name);
        let shown = deployed.fields[place]
            .iter()
            .filter(|field| kind.given.contains(field.name.as_str()) && !is_boxed(&field.name));
        shown
            .map(|it| Detail { name: it.name.clone(), value: it.value.clone(), men: it.men })
            .collect()
    }
}

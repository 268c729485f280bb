//! The list of everything marked `@assumed`.

use enfilade_grammar::Span;
use enfilade_grammar::tree::{About, Body, Chart, MemberBody, all_members};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::Rules;

/// A part of the rules that is marked `@assumed`, with the reason that its author gives.
#[derive(Clone, Debug)]
pub struct Assumption {
    /// A declaration's name; `owner.member` for a member, and `table[first key]` for a row.
    pub name: String,
    pub title: Option<String>,
    pub reason: String,
    /// Replaced by a variant that makes no use of the `original`.
    pub superseded: bool,
    pub is_a_scale: bool,
}

/// Each assumption, by the place of its name or row.
pub fn collect(rules: &Rules) -> IndexMap<Span, Assumption> {
    let scales: FxHashSet<Span> = rules.scales().map(|scale| scale.name.span).collect();
    let mut found = IndexMap::new();
    let mut add = |span, name: String, about: &About, superseded| {
        if let Some(reason) = about.assumed.clone() {
            let title = about.title.clone();
            let is_a_scale = scales.contains(&span);
            found.insert(span, Assumption { name, title, reason, superseded, is_a_scale });
        }
    };
    for live in rules.live_items() {
        let mut superseded = false;
        for version in std::iter::successors(Some(live), |&item| rules.items[item].previous) {
            let item = &rules.items[version];
            let owner = &item.name.text;
            add(item.name.span, owner.clone(), &item.about, superseded);
            for member in item.body.members().into_iter().flat_map(|all| all_members(all)) {
                let name = match (member.name.text.as_str(), &member.body) {
                    ("", MemberBody::Feature(feature)) => &feature.terrain.text,
                    ("", MemberBody::Force(force)) => &force.kind.text,
                    ("", MemberBody::Require(_)) => "require",
                    ("", MemberBody::FirstOf(_)) => "first of",
                    ("", _) => "phases",
                    (name, _) => name.trim_end_matches(" ..."),
                };
                add(member.name.span, format!("{owner}.{name}"), &member.about, superseded);
            }
            if let Body::Table { chart, .. } = &item.body {
                for row in
                    std::iter::once(chart).chain(&item.amendments).flat_map(|c: &Chart| &c.rows)
                {
                    let key = row.cells.first().map_or("", |cell| &cell.text);
                    add(row.span, format!("{owner}[{key}]"), &row.about, superseded);
                }
            }
            superseded |= !rules.uses_original(item);
        }
    }
    for scale in rules.scales() {
        add(scale.name.span, rules.files.excerpt(scale.name.span), &scale.about, false);
    }
    found
}

//! The list of everything marked `@assumed`.

use enfilade_grammar::Span;
use enfilade_grammar::tree::{About, Body, Chart};
use indexmap::IndexMap;

use super::{Rules, members};

#[derive(Clone, Debug)]
pub struct Assumption {
    /// A declaration's name; `owner.member` for a member, and `table[first key]` for a row.
    pub name: String,
    pub title: Option<String>,
    pub reason: String,
    /// Replaced by a variant, and so reached only through `original`.
    pub superseded: bool,
}

/// Each assumption, by the place of its name or row.
pub fn collect(rules: &Rules) -> IndexMap<Span, Assumption> {
    let mut found = IndexMap::new();
    let mut add = |span, name: String, about: &About, superseded| {
        if let Some(reason) = about.assumed.clone() {
            found.insert(span, Assumption { name, title: about.title.clone(), reason, superseded });
        }
    };
    for live in rules.live_items() {
        for version in std::iter::successors(Some(live), |&item| rules.items[item].previous) {
            let (item, superseded) = (&rules.items[version], version != live);
            let owner = &item.name.text;
            add(item.name.span, owner.clone(), &item.about, superseded);
            match &item.body {
                Body::Enum(all)
                | Body::Record(all)
                | Body::Measure(all)
                | Body::Modifiers { lines: all, .. } => {
                    for member in members::every(all) {
                        add(
                            member.name.span,
                            format!("{owner}.{}", member.name.text),
                            &member.about,
                            superseded,
                        );
                    }
                }
                Body::Table { chart, .. } => {
                    for row in
                        std::iter::once(chart).chain(&item.amendments).flat_map(|c: &Chart| &c.rows)
                    {
                        let key = row.cells.first().map_or("", |cell| &cell.text);
                        add(row.span, format!("{owner}[{key}]"), &row.about, superseded);
                    }
                }
                _ => {}
            }
        }
    }
    for scale in rules.unnamed.iter().filter(|other| matches!(other.body, Body::Scale(..))) {
        add(scale.name.span, rules.files.excerpt(scale.name.span), &scale.about, false);
    }
    found
}

//! Keeping secrets off a roster, which both sides read.
//!
//! A field is as secret as whatever its default, or a line of the order of battle, works it out from.
//! That is judged by the words that are written, so it may leave off too much, but never too little.

use std::collections::{BTreeMap, BTreeSet};

use enfilade_compiler::{Item, Rules};
use enfilade_grammar::Span;
use enfilade_grammar::tree::{Body, Member, MemberBody, UnitField, all_members, clause_name};
use enfilade_runtime::battle::Muster;

/// A kind of unit, and one of its fields.
type Field<'a> = (&'a str, &'a str);

/// Takes every secret out of `muster`, with whatever has been worked out from one.
pub fn withhold(rules: &Rules, muster: &mut Muster) {
    let reader = Reader::new(rules);
    let copies = reader.copies_of_secrets();
    let is_tainted = |kind: &str, keyword: &str| {
        let clause = reader.clause(kind, keyword);
        clause.map(|spans| spans.iter().any(|&span| reader.reads(span, Some(kind)).any_of(&copies)))
    };
    // The lines of a unit cannot read a secret itself, but they can read a copy.
    for &kind in reader.kinds.keys().filter(|_| !copies.is_empty()) {
        let has_copy = copies.iter().any(|(owner, _)| *owner == kind);
        let [strength, footprint, solid] =
            ["strength", "footprint", "solid"].map(|line| is_tainted(kind, line) == Some(true));
        let status = is_tainted(kind, "status").unwrap_or(has_copy);
        let units = muster.scene.pieces.iter_mut().zip(&mut muster.fields).zip(&mut muster.boxes);
        for ((piece, fields), boxes) in units.filter(|((piece, _), _)| piece.kind == kind) {
            fields.retain(|field| !copies.contains(&(kind, field.name.as_str())));
            if strength {
                piece.strength = None;
                boxes.clear();
            }
            piece.is_solid &= !solid;
            if status {
                piece.status.clear();
            }
            if let Some(place) = piece.footprint.as_mut().filter(|_| footprint) {
                (place.width, place.depth) = (0, 0);
            }
        }
    }
    muster.scene.pieces.iter_mut().for_each(|piece| piece.secrets.clear());
}

/// The fields that some code may read.
#[derive(Default)]
struct Reads<'a> {
    /// The kind of unit that the code is a line of.
    kind: Option<&'a str>,
    /// The words in it, any of which may be a field of that kind.
    bare: BTreeSet<&'a str>,
    /// The words that follow a dot, in it or in any rule that it calls.
    dotted: BTreeSet<&'a str>,
}

impl Reads<'_> {
    fn any_of(&self, fields: &BTreeSet<Field>) -> bool {
        fields.iter().any(|(kind, name)| {
            self.dotted.contains(name) || (self.kind == Some(kind) && self.bare.contains(name))
        })
    }
}

struct Reader<'a> {
    rules: &'a Rules,
    kinds: BTreeMap<&'a str, &'a [Member]>,
    callable: BTreeMap<&'a str, &'a Item>,
}

impl<'a> Reader<'a> {
    fn new(rules: &'a Rules) -> Self {
        let (mut kinds, mut callable) = (BTreeMap::new(), BTreeMap::new());
        for item in rules.declarations() {
            let name = item.name.text.as_str();
            match &item.body {
                Body::Unit(members) => _ = kinds.insert(name, &members[..]),
                Body::Rule { .. } | Body::Table { .. } | Body::Modifiers { .. } => {
                    callable.insert(name, item);
                }
                _ => {}
            }
        }
        Self { rules, kinds, callable }
    }

    fn fields(&self, kind: &str) -> impl Iterator<Item = &'a UnitField> + use<'a> {
        let members = self.kinds.get(kind).copied().unwrap_or_default();
        members.iter().filter_map(|member| match &member.body {
            MemberBody::UnitField(field) => Some(field),
            _ => None,
        })
    }

    /// Where the expressions are of a kind's line that begins with `keyword`.
    fn clause(&self, kind: &str, keyword: &str) -> Option<Vec<Span>> {
        self.kinds.get(kind)?.iter().find_map(|member| match &member.body {
            MemberBody::Clause(values) if member.name.text == clause_name(keyword) => {
                Some(values.iter().map(|value| value.span).collect())
            }
            _ => None,
        })
    }

    /// The fields that are not declared `secret`, but whose first values may come from one.
    fn copies_of_secrets(&self) -> BTreeSet<Field<'a>> {
        let (mut secrets, mut sources) = (BTreeSet::new(), Vec::new());
        for &kind in self.kinds.keys() {
            for UnitField { field, is_secret, .. } in self.fields(kind) {
                let name = (kind, field.name.text.as_str());
                secrets.extend(is_secret.then_some(name));
                sources.extend(field.default.iter().map(|it| (name, it.span, Some(kind))));
            }
        }
        if secrets.is_empty() {
            return secrets;
        }
        let members = self.rules.declarations().filter_map(|item| item.body.members());
        for line in members.flat_map(|members| all_members(members)) {
            let MemberBody::Force(force) = &line.body else { continue };
            let kind = force.kind.text.as_str();
            for (place, argument) in force.arguments.iter().enumerate() {
                let by_place = || self.fields(kind).nth(place).map(|it| &it.field.name);
                let name = argument.label.as_ref().or_else(by_place);
                sources
                    .extend(name.map(|it| ((kind, it.text.as_str()), argument.value.span, None)));
            }
        }
        let mut sources: Vec<(Field, Reads)> = sources
            .into_iter()
            .map(|(field, span, kind)| (field, self.reads(span, kind)))
            .collect();
        let mut tainted = secrets.clone();
        loop {
            let found: Vec<_> = sources.extract_if(.., |(_, it)| it.any_of(&tainted)).collect();
            if found.is_empty() {
                return &tainted - &secrets;
            }
            tainted.extend(found.into_iter().map(|(field, _)| field));
        }
    }

    fn reads<'k>(&self, code: Span, kind: Option<&'k str>) -> Reads<'k>
    where
        'a: 'k,
    {
        let mut reads = Reads { kind, ..Reads::default() };
        let (mut pending, mut called) = (vec![code], BTreeSet::new());
        while let Some(span) = pending.pop() {
            let is_gap = |c: char| !c.is_alphanumeric() && c != '_';
            let mut follows_dot = false;
            for piece in self.rules.files.slice(span).split_inclusive(is_gap) {
                let word = piece.trim_end_matches(is_gap);
                reads.dotted.extend(follows_dot.then_some(word));
                reads.bare.extend((span == code).then_some(word));
                follows_dot = piece.ends_with('.');
                if let Some(rule) = self.callable.get(word).filter(|_| called.insert(word)) {
                    let versions = self.rules.versions_in_use(rule);
                    pending.extend(versions.iter().flat_map(|version| &version.texts));
                }
            }
        }
        reads
    }
}

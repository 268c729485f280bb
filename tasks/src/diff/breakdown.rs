//! Each declaration as named parts in its own words, so that two editions can be held side by side.

use enfilade_compiler::digest::{Cell, Shape, Table};
use enfilade_compiler::{Item, Rules};
use enfilade_grammar::tree::{self, Arrival, Body, Extent, Member, MemberBody};
use enfilade_grammar::{Files, Span};
use indexmap::{IndexMap, IndexSet};

use super::Edition;
use crate::syntax::{member, signature, split_annotations, written};

/// One declaration as named parts, which can be matched with those of another edition.
#[derive(Default)]
pub struct Breakdown {
    pub declaration: String,
    pub title: Option<String>,
    pub assumed: Option<String>,
    pub parts: IndexMap<String, String>,
    /// Its members or rows, since the first that fits often wins.
    pub order: IndexSet<String>,
}

impl Breakdown {
    /// Gives the name, made unique.
    fn add(&mut self, name: &str, text: String) -> String {
        let again = (2..).map(|count| format!("{name} ({count})"));
        let name = [name.to_owned()]
            .into_iter()
            .chain(again)
            .find(|name| !self.parts.contains_key(name))
            .unwrap_or_default();
        self.parts.insert(name.clone(), text);
        name
    }

    fn add_members(&mut self, files: &Files, members: &[Member], under: &str) {
        for one in members {
            let (name, text) = described(files, one);
            let text = if under.is_empty() {
                text
            } else if text.contains('\n') {
                format!("(in {under})\n{text}")
            } else {
                format!("{text} (in {under})")
            };
            let name = self.add(&name, text);
            self.order.insert(name.clone());
            self.add_members(files, one.inner(), &name);
        }
    }

    fn add_table(&mut self, table: &Table) {
        let text = |cell: &Option<Cell>| cell.as_ref().map(|cell| cell.text.clone());
        for row in &table.rows {
            let keys = row.keys.iter().map(|key| key.text.as_str()).collect::<Vec<_>>().join(" | ");
            self.order.insert(keys.clone());
            let headings: Vec<&str> = match (table.shape, &table.results[..]) {
                (Shape::Rows, [_]) => vec![""],
                (Shape::Rows, results) => results.iter().map(String::as_str).collect(),
                _ => table.across.iter().map(|heading| heading.text.as_str()).collect(),
            };
            for (heading, cell) in headings.into_iter().zip(&row.cells) {
                let name =
                    if heading.is_empty() { keys.clone() } else { format!("{keys} \\ {heading}") };
                text(cell).map(|text| self.add(&name, text));
            }
        }
        self.order.extend(table.across.iter().map(|heading| format!("\\ {}", heading.text)));
    }
}

/// Several lines as they are written, without comments, blank lines or their common indent.
fn lines_of(text: &str) -> String {
    let lines: Vec<&str> = text
        .lines()
        .map(str::trim_end)
        .filter(|line| !line.is_empty() && !line.trim_start().starts_with("//"))
        .collect();
    let indent = |line: &&str| line.len() - line.trim_start_matches(' ').len();
    let common = lines.iter().skip(1).map(indent).min().unwrap_or(0);
    lines.iter().map(|line| &line[indent(line).min(common)..]).collect::<Vec<_>>().join("\n")
}

/// What a member is known by, and the rest of it.
fn described(files: &Files, one: &Member) -> (String, String) {
    let source = |span: Span| written(files, span);
    let all = |values: &[tree::Expr]| {
        values
            .first()
            .zip(values.last())
            .map(|(first, last)| source(first.span.to(last.span)))
            .unwrap_or_default()
    };
    let title = one.about.title.as_ref().map(|title| format!("\"{title}\" ")).unwrap_or_default();
    let mut alone = one.clone();
    alone.inner_mut().into_iter().for_each(Vec::clear);
    let name = one.name.text.clone();
    let listed = member(files, &alone);
    let after_name = |listed: &str| {
        listed.strip_prefix(&name).unwrap_or(listed).trim_start_matches([':', ' ']).to_owned()
    };
    match &one.body {
        MemberBody::Phase(body) => {
            (format!("phase {name}"), title + &lines_of(files.slice(body.span)))
        }
        MemberBody::Clause(values) => (
            name.trim_end_matches(" ...").to_owned(),
            lines_of(files.slice(values[0].span.to(values[values.len() - 1].span))),
        ),
        MemberBody::Require(parts) if name.is_empty() => (listed, source(parts[1].span)),
        MemberBody::Require(parts) => (format!("require {name}"), all(&parts[..])),
        MemberBody::Unit(size) => (name, all(size.as_slice())),
        MemberBody::Feature(feature) => {
            let last = feature
                .width
                .as_ref()
                .or(feature.points.last())
                .map_or(feature.terrain.span, |last| last.span);
            (listed, source(feature.terrain.span.to(last)))
        }
        MemberBody::Force(force) => {
            let fields = force.arguments.iter().map(|given| {
                source(
                    given
                        .label
                        .as_ref()
                        .map_or(given.value.span, |label| label.span)
                        .to(given.value.span),
                )
            });
            let arrives = force.arrives.as_ref().map(|arrival| match arrival {
                Arrival::Turn(turn) => format!("arrives turn {}", source(turn.span)),
                Arrival::WhenCalled => "in reserve".to_owned(),
                Arrival::At(moment) => format!("arrives {}", source(moment.span)),
            });
            let standing = [("at", &force.at), ("facing", &force.facing)]
                .map(|(word, value)| Some(format!("{word} {}", source(value.as_ref()?.span))));
            (
                listed,
                fields
                    .chain(standing.into_iter().chain([arrives]).flatten())
                    .collect::<Vec<_>>()
                    .join(", "),
            )
        }
        _ if name.is_empty() => {
            (listed.trim_end_matches(['{', '}', ' ']).to_owned(), String::new())
        }
        _ => (name.clone(), (title + &after_name(&listed)).trim_end().to_owned()),
    }
}

/// Each definition that is in use, oldest first, so one that builds on `original` reads as added.
fn whole_text(rules: &Rules, item: &Item) -> String {
    let versions =
        rules.versions_in_use(item).into_iter().rev().enumerate().flat_map(|(age, version)| {
            version.texts.iter().map(move |&span| {
                let text = split_annotations(rules.files.slice(span)).1;
                lines_of(if age == 0 { text.trim_start_matches("replace ") } else { text })
            })
        });
    versions.collect::<Vec<_>>().join("\n")
}

fn breakdown(Edition { rules, digest, .. }: Edition, item: &Item, with_values: bool) -> Breakdown {
    let files = &rules.files;
    let name = &item.name.text;
    let mut breakdown = Breakdown {
        declaration: item.heading(),
        title: item.about.title.clone(),
        assumed: item.about.assumed.clone(),
        ..Breakdown::default()
    };
    let mut remark = |name: &str, text: Option<String>| text.map(|text| breakdown.add(name, text));
    match &item.body {
        Body::Setting(binding) => {
            let text = written(files, binding.value.span);
            let value = digest
                .settings
                .get(name)
                .and_then(|setting| setting.value.as_ref())
                .map(|value| value.written());
            // A setting that is given in terms of others changes when they do.
            let is_derived =
                text.contains(char::is_alphabetic) && !binding.value.is_literal_measure();
            let value = value.filter(|value| with_values && is_derived && *value != text);
            remark(
                "",
                Some(value.iter().fold(text, |text, value| format!("{text} (which is {value})"))),
            );
        }
        _ if rules.uses_original(item)
            || (item.body.members().is_none() && !digest.tables.contains_key(name)) =>
        {
            drop(remark("", Some(whole_text(rules, item))))
        }
        Body::Table { signature: own, .. } | Body::Decision { signature: own, .. } => {
            drop(remark("(inputs)", own.as_ref().map(|own| signature(files, own))))
        }
        Body::Modifiers { signature: own, within, .. } => {
            remark("(inputs)", own.as_ref().map(|own| signature(files, own)));
            remark("(within)", within.as_ref().map(|cap| written(files, cap.span)));
        }
        Body::Map { size: Some(Extent::Table([width, depth])), .. } => {
            drop(remark("(size)", Some(written(files, width.span.to(depth.span)))))
        }
        Body::Map {
            size: Some(Extent::Hexes { corners: [first, last], odd_columns_down }),
            ..
        } => {
            let down = if *odd_columns_down { "odd" } else { "even" };
            remark(
                "(size)",
                Some(format!("{} {down} columns down", written(files, first.span.to(last.span)))),
            );
        }
        _ => {}
    }
    if !rules.uses_original(item) {
        breakdown.add_members(files, item.body.members().map_or(&[], Vec::as_slice), "");
        digest.tables.get(name).into_iter().for_each(|table| breakdown.add_table(table));
    }
    breakdown
}

/// By name. `with_values` is off where a `rescale` would change the value of every length.
pub fn breakdowns(edition: Edition, with_values: bool) -> IndexMap<String, Breakdown> {
    let Edition { rules, digest, .. } = edition;
    let mut all: IndexMap<String, Breakdown> = rules
        .declarations()
        .map(|item| (item.name.text.clone(), breakdown(edition, item, with_values)))
        .collect();
    let mut scales = Breakdown { declaration: "scales".to_owned(), ..Breakdown::default() };
    for span in digest.scales.iter().map(|scale| scale.0).chain(rules.rescale()) {
        scales.add(&written(&rules.files, span), String::new());
    }
    all.insert("the scales".to_owned(), scales);
    all
}

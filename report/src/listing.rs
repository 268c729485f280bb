//! What is bundled, and what one rule set holds.

use std::collections::BTreeMap;

use enfilade_compiler::{Item, Rules};
use enfilade_grammar::Files;
use enfilade_grammar::tree::{Body, FileKind, Header, Member, TerrainShape};
use enfilade_tasks::syntax::{member, signature, written};
use serde::Serialize;
use serde_json::json;

use crate::layout::{Align, Column, FAINT, STRONG, table};
use crate::{Format, data, plain};

#[derive(Serialize)]
struct BundledFile<'a> {
    name: &'a str,
    kind: &'static str,
    title: &'a str,
    base: Option<&'a str>,
    description: String,
}

/// The first paragraph of some documentation.
fn summary(docs: Option<&str>) -> String {
    docs.unwrap_or_default().split("\n\n").next().unwrap_or_default().replace('\n', " ")
}

pub fn bundled(headers: &[Header], format: Format) -> String {
    let games =
        headers.iter().filter(|header| header.kind != FileKind::Module).map(|header| BundledFile {
            name: &header.name.text,
            kind: match header.kind {
                FileKind::Variant => "variant",
                FileKind::Errata => "errata",
                FileKind::Scenario => "scenario",
                _ => "ruleset",
            },
            title: header.about.title.as_deref().unwrap_or_default(),
            base: header.bases.first().map(|base| base.name.text.as_str()),
            description: summary(header.about.docs.as_deref()),
        });
    let mut games: Vec<BundledFile> = games.collect();
    games.sort_by_key(|game| game.kind == "scenario");
    match format {
        Format::Text(ink) => {
            let column = |heading, cell: fn(&BundledFile) -> String| {
                Column::new(heading, Align::Left, games.iter().map(cell))
            };
            let columns = [
                Column { style: STRONG, ..column("name", |game| game.name.to_owned()) },
                column("kind", |game| game.kind.to_owned()),
                column("of", |game| game.base.unwrap_or_default().to_owned()),
                column("title", |game| game.title.to_owned()),
            ];
            table(&columns, ink)
        }
        Format::Json => data::json(&json!({ "bundled": games })),
        Format::Csv => {
            let row = |game: &BundledFile| {
                [game.name, game.kind, game.title, game.base.unwrap_or_default(), &game.description]
                    .map(str::to_owned)
                    .into()
            };
            data::csv(&["name", "kind", "title", "base", "description"], games.iter().map(row))
        }
    }
}

#[derive(Serialize)]
struct Declaration<'a> {
    kind: &'a str,
    name: &'a str,
    title: Option<&'a str>,
    /// As it is written, up to its body.
    declaration: String,
    /// Cases, fields and modifier lines, as they are written.
    members: Vec<String>,
    description: String,
    assumed: Option<&'a str>,
    /// For each kind of terrain that has a `@shape` note, what that says.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    shapes: BTreeMap<&'a str, String>,
}

impl Declaration<'_> {
    /// Its members as lines of text. The cases of an enum share one, unless they have shapes.
    fn lines(&self) -> Vec<String> {
        if self.kind == "enum" && self.shapes.is_empty() {
            return vec![self.members.join(", ")];
        }
        let line = |member: &String| match self.shapes.get(member.as_str()) {
            Some(shapes) => format!("@shape(\"{shapes}\") {member}"),
            None => member.clone(),
        };
        self.members.iter().map(line).collect()
    }
}

fn chain_of_command(files: &Files, forces: &[Member]) -> Vec<String> {
    let lines = forces.iter().flat_map(|force| {
        let below =
            chain_of_command(files, force.inner()).into_iter().map(|line| format!("  {line}"));
        std::iter::once(member(files, force)).chain(below)
    });
    lines.collect()
}

fn declaration<'a>(files: &Files, item: &'a Item) -> Declaration<'a> {
    let (rest, members) = match &item.body {
        Body::Setting(binding) | Body::Var(binding) => {
            (format!(" = {}", written(files, binding.value.span)), &[][..])
        }
        Body::Rule { signature: own, .. }
        | Body::Question(own)
        | Body::Table { signature: Some(own), .. } => (signature(files, own), &[][..]),
        Body::Modifiers { signature: Some(own), lines, .. } => (signature(files, own), &lines[..]),
        Body::Decision { signature: Some(own), .. } => (signature(files, own), &[][..]),
        other => (String::new(), other.members().map_or(&[][..], Vec::as_slice)),
    };
    let shaped = members.iter().filter(|one| !one.about.shapes.is_empty());
    let shapes = shaped.map(|one| (&*one.name.text, TerrainShape::list(&one.about.shapes)));
    let members = match item.body {
        Body::Forces { .. } => chain_of_command(files, members),
        _ => members.iter().map(|one| member(files, one)).collect(),
    };
    Declaration {
        kind: &item.keyword,
        name: &item.name.text,
        title: item.about.title.as_deref(),
        declaration: item.heading() + &rest,
        members,
        description: summary(item.about.docs.as_deref()),
        assumed: item.about.assumed.as_deref(),
        shapes: shapes.collect(),
    }
}

/// Everything in `rules` that can be asked about or changed.
pub fn contents(rules: &Rules, format: Format) -> String {
    const ORDER: [&str; 20] = [
        "setting",
        "var",
        "measure",
        "enum",
        "record",
        "unit",
        "table",
        "modifiers",
        "rule",
        "question",
        "answer",
        "decision",
        "sequence",
        "muster",
        "spreadsheet",
        "clock",
        "map",
        "side",
        "neutral",
        "briefing",
    ];
    let offered = rules.declarations().filter(|item| !item.is_helper());
    let mut all: Vec<Declaration> = offered.map(|item| declaration(&rules.files, item)).collect();
    all.sort_by_key(|one| ORDER.iter().position(|kind| *kind == one.kind));
    match format {
        Format::Text(ink) => {
            let of_one = |one: &Declaration| {
                let members = one.lines();
                let about = if one.description.is_empty() {
                    one.title.unwrap_or_default()
                } else {
                    &one.description
                };
                let remarks = [
                    about.to_owned(),
                    one.assumed.map(|reason| format!("Assumed: {reason}")).unwrap_or_default(),
                ];
                let remarks = remarks
                    .iter()
                    .filter(|remark| !remark.is_empty())
                    .map(|remark| ink.paint(FAINT, &format!("// {remark}")));
                let details: String = remarks
                    .chain(members.iter().map(|line| plain(line)))
                    .map(|line| format!("    {line}\n"))
                    .collect();
                format!("{}\n{details}", ink.paint(STRONG, &one.declaration))
            };
            let groups = all
                .chunk_by(|a, b| a.kind == b.kind)
                .map(|group| group.iter().map(of_one).collect::<String>());
            groups.collect::<Vec<_>>().join("\n") + &rescale_note(rules)
        }
        Format::Json => data::json(&json!({ "declarations": all })),
        Format::Csv => {
            let row = |one: &Declaration| {
                let cells = [
                    one.kind,
                    one.name,
                    one.title.unwrap_or_default(),
                    &one.declaration,
                    &one.description,
                ];
                cells.map(str::to_owned).into()
            };
            data::csv(&["kind", "name", "title", "declaration", "description"], all.iter().map(row))
        }
    }
}

fn rescale_note(rules: &Rules) -> String {
    let note = |rescale| {
        format!(
            "\n// These lengths are as written, before `{}`.\n",
            plain(&rules.files.excerpt(rescale))
        )
    };
    rules.rescale().map(note).unwrap_or_default()
}

/// One declaration in full, as it was written, and then each amendment to it.
pub fn texts(rules: &Rules, item: &Item, format: Format) -> String {
    let files = &rules.files;
    let each = item
        .texts
        .iter()
        .map(|&span| (files.name(span.file), files.position(span).0, files.slice(span).trim_end()));
    match format {
        Format::Text(ink) => {
            let docs = item
                .about
                .docs
                .iter()
                .flat_map(|docs| docs.lines())
                .map(|line| ink.paint(FAINT, &format!("/// {line}")) + "\n");
            let texts = each.map(|(file, line, text)| {
                let text: String = text.lines().map(|line| plain(line) + "\n").collect();
                format!("{}\n{text}", ink.paint(FAINT, &format!("// {file}, line {line}")))
            });
            docs.collect::<String>() + &texts.collect::<Vec<_>>().join("\n") + &rescale_note(rules)
        }
        Format::Json => {
            let texts: Vec<_> = each
                .map(|(file, line, text)| json!({ "file": file, "line": line, "text": text }))
                .collect();
            data::json(&json!({ "texts": texts }))
        }
        Format::Csv => data::csv(
            &["file", "line", "text"],
            each.map(|(file, line, text)| vec![file.into(), line.to_string(), text.into()]),
        ),
    }
}

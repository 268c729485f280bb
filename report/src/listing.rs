//! What is bundled, and what one rule set holds.

use std::collections::BTreeMap;

use enfilade_compiler::{Item, Rules};
use enfilade_grammar::tree::{
    Body, FileKind, Header, Member, MemberBody, Parameter, Repetition, Signature, TerrainShape,
    UnitField,
};
use enfilade_grammar::{Files, Span};
use serde::Serialize;
use serde_json::json;

use crate::layout::{Align, Column, FAINT, STRONG, table};
use crate::{Format, data, plain};

#[derive(Serialize)]
struct Game<'a> {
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
        headers.iter().filter(|header| header.kind != FileKind::Module).map(|header| Game {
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
    let mut games: Vec<Game> = games.collect();
    games.sort_by_key(|game| game.kind == "scenario");
    match format {
        Format::Text(ink) => {
            let column = |heading, cell: fn(&Game) -> String| {
                Column::new(heading, Align::Left, games.iter().map(cell))
            };
            let columns = [
                Column { style: STRONG, ..column("name", |game| game.name.to_owned()) },
                column("kind", |game| game.kind.to_owned()),
                column("of", |game| game.base.unwrap_or_default().to_owned()),
                column("title", |game| game.title.to_owned()),
            ];
            table(&columns, ink)
                + "\n`enfilade list GAME` shows what one holds, and `enfilade list GAME NAME` one \
                   table or rule in full.\n"
        }
        Format::Json => data::json(&json!({ "bundled": games })),
        Format::Csv => {
            let row = |game: &Game| {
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

pub(crate) fn written(files: &Files, span: Span) -> String {
    files.slice(span).lines().map(str::trim).collect::<Vec<_>>().join(" ")
}

pub fn parameter(files: &Files, parameter: &Parameter) -> String {
    let rounding = if parameter.rounding_down { " rounding down" } else { "" };
    let default =
        parameter.default.as_ref().map(|default| format!(" = {}", written(files, default.span)));
    format!(
        "{}: {}{rounding}{}",
        parameter.name.text,
        written(files, parameter.ty.span),
        default.unwrap_or_default()
    )
}

fn parameters(files: &Files, all: &[Parameter]) -> String {
    format!("({})", all.iter().map(|one| parameter(files, one)).collect::<Vec<_>>().join(", "))
}

/// What follows the name of a rule, table or list of modifiers.
pub fn signature(files: &Files, signature: &Signature) -> String {
    let result =
        signature.result.as_ref().map(|result| format!(" -> {}", written(files, result.span)));
    parameters(files, &signature.parameters) + &result.unwrap_or_default()
}

pub fn member(files: &Files, Member { name, about, body, .. }: &Member) -> String {
    let (name, title) =
        (&name.text, about.title.as_ref().map(|title| format!(" \"{title}\"")).unwrap_or_default());
    let braced = |inner: &[Member]| {
        format!(
            "{{ {} }}",
            inner.iter().map(|line| member(files, line)).collect::<Vec<_>>().join(", ")
        )
    };
    match body {
        MemberBody::Case(fields) if !fields.is_empty() => {
            format!("{name}{}", parameters(files, fields))
        }
        MemberBody::Field(field) => parameter(files, field),
        MemberBody::Line { times, value, condition } => {
            let extent = value.span.to(condition.as_ref().unwrap_or(value).span);
            format!("{name}: {}{}", if *times { "times " } else { "" }, written(files, extent))
        }
        MemberBody::FirstOf(lines) => format!("first of {}", braced(lines)),
        MemberBody::UnitField(UnitField { field, is_var, is_secret }) => {
            let [secret, var] = [(is_secret, "secret "), (is_var, "var ")]
                .map(|(is, word)| if *is { word } else { "" });
            format!("{secret}{var}{}", parameter(files, field))
        }
        MemberBody::Clause(values) => {
            let extent = values[0].span.to(values[values.len() - 1].span);
            format!("{}{}", name.trim_end_matches('.'), written(files, extent))
        }
        MemberBody::Require(parts) => {
            let label = if name.is_empty() { String::new() } else { format!("{name}: ") };
            format!("require {label}{}", written(files, parts[0].span))
        }
        MemberBody::Let(statement) => written(files, statement.span),
        MemberBody::Phase(_) => format!("phase {name}{title}"),
        MemberBody::Group(repetition, phases) => {
            let (word, span) = match &**repetition {
                Repetition::For(_, items) => ("for each of", items.span),
                Repetition::While(test) => ("while", test.span),
                Repetition::If(test) => ("if", test.span),
            };
            format!("{word} {} {}", written(files, span), braced(phases))
        }
        MemberBody::Recruitment(line) => written(files, line.span),
        MemberBody::Translation(line) => written(files, line.subject.span.to(line.value.span)),
        MemberBody::Feature(feature) => format!("{}{title}", feature.terrain.text),
        MemberBody::Force(force) => {
            let known_as = force.known_as.as_ref().map(|name| format!("{} = ", name.text));
            format!("{}{}{title}", known_as.unwrap_or_default(), force.kind.text)
        }
        _ => name.clone(),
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
    const ORDER: [&str; 19] = [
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

//! Headers and declarations, with what their authors say about them.

use super::{Builder, Pair, Parts, Rule};
use crate::scan::Chunk;
use crate::tree::*;
use crate::words::{DECLARATIONS, first_word};
use crate::{Diagnostic, Span};

impl<'a> Builder<'a> {
    pub(super) fn declaration(&mut self, pair: Pair<'a>, file: &mut File) {
        let whole = self.span(&pair);
        let shape_notes = self.shape_notes(&pair);
        let mut parts = Parts::of(pair);
        let mut about = self.annotations(whole.start, &mut parts);
        let mut action = self.action(&mut parts);
        let pair = parts.required();
        let rule = pair.as_rule();
        let word = first_word(pair.as_str());
        let span = self.span(&pair);
        let keyword_span = Span { end: span.start + word.len(), ..span };
        let mut keyword = Name { text: word.to_owned(), span: keyword_span };
        let mut parts = Parts::of(pair);
        if rule == Rule::header {
            let header = self.header(parts, about);
            return self.place_header(header, file);
        }
        if rule == Rule::new_notes {
            let amendments = parts.repeated(Rule::name).map(|name| Declaration {
                action: Action::Amend,
                keyword: String::new(),
                name: self.name(name),
                about: about.clone(),
                body: Body::Notes,
                span: whole,
            });
            return file.declarations.extend(amendments);
        }
        let called = |name: &str| Name { text: name.to_owned(), span: keyword_span };
        let (name, body) = match rule {
            Rule::use_module => {
                let reference = self.reference(parts.required());
                (reference.name.clone(), Body::Use(reference))
            }
            Rule::removal => {
                action = Action::Remove;
                let first = self.name(parts.required());
                let second = parts.optional(Rule::name).map(|name| self.name(name));
                let sides = <[Expr; 2]>::try_from(self.exprs(&mut parts)).ok();
                keyword.text = if second.is_some() { first.text.clone() } else { String::new() };
                match sides {
                    Some([left, right]) if first.text == "scale" => {
                        (first, Body::Scale(left, right))
                    }
                    _ => {
                        let mut name = second.unwrap_or(first);
                        if ["answer", "side", "briefing"].contains(&keyword.text.as_str()) {
                            name.text = format!("{} {}", keyword.text, name.text);
                        }
                        (name, Body::Removal)
                    }
                }
            }
            Rule::scale | Rule::rescale => {
                let (left, right) = (self.expr(parts.required()), self.expr(parts.required()));
                let body = if rule == Rule::scale { Body::Scale } else { Body::Rescale };
                (Name { span, ..keyword.clone() }, body(left, right))
            }
            Rule::example => self.example(parts),
            Rule::answer => {
                let question = self.name(parts.required());
                let inputs = parts.repeated(Rule::name).map(|input| self.name(input)).collect();
                let name = Name { text: answer_name(&question.text), span: question.span };
                (name, Body::Answer { question, inputs, body: self.block(parts.required()) })
            }
            Rule::sides_list => {
                keyword.text = "enum".to_owned();
                (called("Side"), Body::Enum(self.members(parts)))
            }
            Rule::global if parts.optional(Rule::secret).is_some() => {
                keyword.text = "var".to_owned();
                let name = self.titled(&mut parts, &mut about);
                let keepers = parts.optional(Rule::keepers);
                about.secret = Some(keepers.map_or(Keepers::Nobody, |pair| self.keepers(pair)));
                (name, self.body(rule, parts))
            }
            Rule::clock => (called(CLOCK), self.clock(parts)),
            Rule::map => (called(MAP), self.map(parts)),
            Rule::muster => (called(MUSTER), Body::Muster(self.game_members(parts))),
            Rule::spreadsheet => self.spreadsheet(parts),
            Rule::briefing => self.briefing(parts),
            Rule::forces => self.forces(parts, &mut about, &keyword),
            _ => {
                let name = self.titled(&mut parts, &mut about);
                (name, self.body(rule, parts))
            }
        };
        let is_terrain = matches!(body, Body::Enum(_)) && name.text == "Terrain";
        let stray = shape_notes.into_iter().filter(|note| !is_terrain || note.start < span.start);
        self.diagnostics.extend(stray.map(misplaced_shape));
        file.declarations.push(Declaration {
            action,
            keyword: keyword.text,
            name,
            about,
            body,
            span: whole,
        });
    }

    fn keepers(&mut self, pair: Pair<'a>) -> Keepers {
        let side = pair.into_inner().find(|part| part.as_rule() == Rule::name);
        side.map_or(Keepers::EachSide, |side| Keepers::Side(self.name(side)))
    }

    fn shape_notes(&self, declaration: &Pair<'a>) -> Vec<Span> {
        let is_one = |pair: &Pair| {
            pair.as_rule() == Rule::annotation && first_word(&pair.as_str()[1..]) == "shape"
        };
        let parts = declaration.clone().into_inner().flatten();
        parts.filter(is_one).map(|note| self.span(&note)).collect()
    }

    fn body(&mut self, rule: Rule, mut parts: Parts<'a>) -> Body {
        let signature = parts.optional(Rule::signature).map(|pair| self.signature(pair));
        match (rule, signature) {
            (Rule::setting, _) => Body::Setting(self.binding(&mut parts)),
            (Rule::global, _) => Body::Var(self.binding(&mut parts)),
            (Rule::enumeration, _) => Body::Enum(self.members(parts)),
            (Rule::record, _) => Body::Record(self.members(parts)),
            (Rule::measure, _) => Body::Measure(self.members(parts)),
            (Rule::unit_kind, _) => Body::Unit(self.game_members(parts)),
            (Rule::sequence, _) => Body::Sequence(self.game_members(parts)),
            (Rule::decision, signature) => {
                Body::Decision { signature, lines: self.game_members(parts) }
            }
            (Rule::query, Some(signature)) => Body::Question(signature),
            (Rule::table, signature) => Body::Table { signature, chart: self.chart(parts) },
            (Rule::procedure, Some(signature)) => {
                Body::Rule { signature, body: parts.next().map(|block| self.block(block)) }
            }
            (_, signature) => {
                let within = parts.optional(Rule::within).map(|pair| self.inner_expr(pair));
                Body::Modifiers { signature, within, lines: self.members(parts) }
            }
        }
    }

    fn example(&mut self, mut parts: Parts<'a>) -> (Name, Body) {
        let name = self.quoted(parts.required());
        let faces = parts.optional(Rule::given_dice).map(Parts::of);
        let dice = faces.map(|faces| faces.map(|face| self.name(face)).collect());
        (name, Body::Example { dice, body: self.block(parts.required()) })
    }

    fn header(&mut self, mut parts: Parts<'a>, mut about: About) -> Header {
        let kind = file_kind(parts.required().as_str()).unwrap_or(FileKind::Module);
        let name = self.titled(&mut parts, &mut about);
        Header {
            kind,
            name,
            about,
            bases: parts.flat_map(Parts::of).map(|pair| self.reference(pair)).collect(),
        }
    }

    fn place_header(&mut self, header: Header, file: &mut File) {
        if file.header.is_some() || !file.declarations.is_empty() {
            let error = Diagnostic::error("misplaced-header", "A file has one header, at its top");
            let help = "Give each rule set, variant and module a file of its own.";
            self.diagnostics.push(error.at(header.name.span).help(help));
        }
        file.header.get_or_insert(header);
    }

    pub(super) fn reference(&mut self, pair: Pair<'a>) -> Reference {
        let is_path = pair.as_rule() == Rule::title;
        // A path is taken as written, so that Windows users may separate folders with `\`.
        let mut name = self.name(pair);
        name.text = name.text.trim_matches('"').replace('\\', "/");
        Reference { name, is_path }
    }

    pub(super) fn action(&mut self, parts: &mut Parts<'a>) -> Action {
        match parts.optional(Rule::action).map(|pair| pair.as_str()) {
            None => Action::Declare,
            Some("add") => Action::Add,
            Some("replace") => Action::Replace,
            Some("amend") => Action::Amend,
            Some(_) => Action::Remove,
        }
    }

    pub(super) fn titled(&mut self, parts: &mut Parts<'a>, about: &mut About) -> Name {
        let name = self.name(parts.required());
        about.title = parts.optional(Rule::title).map(|title| self.quoted(title).text);
        name
    }

    /// The annotations at the head of `parts`, and the documentation before or among them.
    pub(super) fn annotations(&mut self, start: usize, parts: &mut Parts<'a>) -> About {
        let mut about = About { docs: self.docs_before(start), ..About::default() };
        while let Some(annotation) = parts.optional(Rule::annotation) {
            let end = self.span(&annotation).end;
            let next = self.scan.plain.len() - self.scan.plain[end..].trim_start().len();
            about.docs = about.docs.or_else(|| self.docs_before(next));
            let mut inner = Parts::of(annotation);
            let name = self.name(inner.required());
            let text = inner.optional(Rule::title).map(|title| self.quoted(title));
            let (slot, example) = match name.text.as_str() {
                "source" => (&mut about.source, "where it is printed"),
                "assumed" => (&mut about.assumed, "why"),
                "unprinted" => (&mut about.unprinted, "why"),
                "private" => {
                    about.private = true;
                    continue;
                }
                "terrain" => {
                    about.terrain = Some(text.unwrap_or(Name { text: String::new(), ..name }));
                    continue;
                }
                "shape" => {
                    match text.as_ref().and_then(|text| terrain_shapes(&text.text)) {
                        Some(shapes) => about.shapes.extend(shapes),
                        None => self.diagnostics.push(unknown_shape(text.unwrap_or(name).span)),
                    }
                    continue;
                }
                _ => {
                    self.diagnostics.push(unknown_annotation(&name));
                    continue;
                }
            };
            let Some(Name { text, .. }) = text else {
                self.diagnostics.push(annotation_without_text(&name, example));
                continue;
            };
            *slot = Some(slot.take().map_or(text.clone(), |earlier| format!("{earlier} {text}")));
        }
        about
    }

    /// The `///` lines that have nothing but space between them and `start`.
    fn docs_before(&self, start: usize) -> Option<String> {
        let code_end = self.scan.plain.get(..start).map_or(start, |code| code.trim_end().len());
        let comments = &self.scan.comments;
        let first = comments.partition_point(|comment| comment.start < code_end);
        let text = self.files.text(self.file);
        let lines: Vec<&str> = comments[first..]
            .iter()
            .take_while(|comment| comment.start < start)
            .filter(|comment| {
                code_end == 0 || self.scan.plain[code_end..comment.start].contains(['\n', '\r'])
            })
            .filter_map(|comment| text[comment.clone()].strip_prefix("///"))
            .map(|line| line.strip_prefix(' ').unwrap_or(line).trim_end())
            .collect();
        (!lines.is_empty()).then(|| lines.join("\n"))
    }

    /// Keeps the name of a declaration that did not parse.
    pub(super) fn salvage_name(&mut self, chunk: &Chunk, file: &mut File) {
        let text = &self.scan.plain[chunk.range.clone()];
        let mut lines = text.split(['\n', '\r']).map(str::trim);
        let Some(line) = lines.find(|line| !line.is_empty() && !line.starts_with('@')) else {
            return;
        };
        let mut words = line.split_whitespace().map(first_word).peekable();
        let changes = words.next_if(|word| ["replace", "amend"].contains(word)).is_some();
        words.next_if_eq(&"secret");
        let (Some(keyword), Some(name)) = (words.next(), words.next()) else { return };
        let span = self.span_of(chunk.range.start..chunk.range.start);
        let name = Name { text: name.to_owned(), span };
        let about = About::default();
        if file_kind(keyword).is_some()
            || ["use", "sides", "side", "neutral", "clock", "muster", "spreadsheet"]
                .contains(&keyword)
            || (file.header.is_none() && file.declarations.is_empty())
        {
            // Without it, many other names and times would seem unknown.
            file.incomplete = true;
        } else if !name.text.is_empty()
            && (keyword == "var" || (DECLARATIONS.contains(&keyword) && keyword != "example"))
        {
            let action = if changes { Action::Replace } else { Action::Declare };
            let keyword = keyword.to_owned();
            let body = Body::Broken;
            file.declarations.push(Declaration { action, keyword, name, about, body, span });
        }
    }
}

/// Reads "area, strip or line".
fn terrain_shapes(text: &str) -> Option<Vec<TerrainShape>> {
    let text = text.to_lowercase().replace(',', " or ");
    let words: Vec<&str> = text.split_whitespace().collect();
    let names = words.split(|word| *word == "or").filter(|words| !words.is_empty());
    let shapes =
        names.map(|it| TerrainShape::ALL.into_iter().find(|one| one.words() == it.join(" ")));
    shapes.collect::<Option<Vec<_>>>().filter(|shapes| !shapes.is_empty())
}

fn unknown_shape(at: Span) -> Diagnostic {
    let all = TerrainShape::list(&TerrainShape::ALL);
    Diagnostic::error("unknown-shape", "This is not a list of the shapes that terrain can take")
        .at(at)
        .help(format!(r#"Write it like `@shape("area or strip")`. A shape is {all}."#))
}

fn misplaced_shape(at: Span) -> Diagnostic {
    Diagnostic::error("misplaced-shape", "Only a kind of terrain has a `@shape`")
        .at(at)
        .help("Put it before one of the cases of `enum Terrain`.")
}

fn unknown_annotation(name: &Name) -> Diagnostic {
    let help = match name.text.as_str() {
        "since" => "Delete it, or write `@private` to keep the name from clashing with others.",
        _ => r#"Write `@source("where it is printed")` or `@assumed("why")`."#,
    };
    let message = format!("There is no `@{}`", name.text);
    Diagnostic::error("unknown-annotation", message).at(name.span).help(help)
}

fn annotation_without_text(name: &Name, example: &str) -> Diagnostic {
    let message = format!("`@{}` needs some text in brackets", name.text);
    let help = format!(r#"Write it like `@{}("{example}")`."#, name.text);
    Diagnostic::error("syntax", message).at(name.span).help(help)
}

fn file_kind(word: &str) -> Option<FileKind> {
    match word {
        "ruleset" => Some(FileKind::Ruleset),
        "variant" => Some(FileKind::Variant),
        "errata" => Some(FileKind::Errata),
        "scenario" => Some(FileKind::Scenario),
        "module" => Some(FileKind::Module),
        _ => None,
    }
}

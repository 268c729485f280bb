//! The first words of a declaration or of a change: keywords, files, and what a variant can amend.

use std::path::Path;

use enfilade_compiler::{Item, Rules, Sources};
use enfilade_grammar::tree::{Body, FileKind, all_members};
use enfilade_grammar::{FileId, is_name, unpack};
use enfilade_tasks::syntax;

use super::{Completion, CompletionContext};
use crate::symbols::{Symbol, signature};
use crate::{NEIGHBOURS, SymbolKind, normalize_path};

const HEADERS: &str = "ruleset, variant, scenario, module, errata";
const DECLARATIONS: &str = "amend, replace, remove, setting, table, modifiers, rule, example, enum, \
    record, var, measure, scale, rescale, use, sides, unit, decision, sequence, question, answer, \
    clock, map, side, neutral, briefing, muster, spreadsheet, secret";

impl CompletionContext<'_> {
    /// `None` if the cursor is past the words that say what is declared or changed.
    pub(super) fn in_a_heading(&self) -> Option<Vec<Completion>> {
        let plain = &self.around.plain;
        if plain.ends_with('@') {
            return Some(
                Completion::keywords("source, assumed, unprinted, private, shape, terrain")
                    .collect(),
            );
        }
        let start = self.around.declaration;
        let lines =
            plain[start..].split(['\n', '\r']).filter(|it| !it.trim_start().starts_with('@'));
        let words: Vec<&str> = lines.flat_map(str::split_whitespace).collect();
        let begins_line = plain.rsplit('\n').next().is_some_and(|line| line.trim().is_empty());
        let is_header = words.first().is_some_and(|word| HEADERS.split(", ").any(|it| it == *word));
        Some(match (&self.around.open[..], &words[..]) {
            ([], []) if plain[..start].trim().is_empty() => Completion::keywords(HEADERS).collect(),
            ([], [.., "of" | "with"]) if is_header => self.files(false),
            ([], [.., last]) if is_header && last.ends_with(',') => self.files(false),
            ([], _) if begins_line && !plain.trim_end().ends_with('=') => {
                Completion::keywords(DECLARATIONS).collect()
            }
            ([], _) if is_header => Completion::keywords("of, with").collect(),
            ([], ["use"]) => self.files(true),
            ([], [action @ ("amend" | "replace" | "remove")]) => self.targets(action, None),
            ([], [action @ ("amend" | "replace" | "remove"), kind]) => {
                self.targets(action, Some(kind))
            }
            ([], ["answer"]) => self.targets("answer", Some("question")),
            // It is a new name.
            ([], [_]) => Vec::new(),
            ([brace], ["amend", kind, name, ..]) if *kind != "table" => {
                let line = plain[*brace..].strip_prefix('{')?.rsplit(['\n', ',', ';']).next()?;
                let line: Vec<&str> = line.split_whitespace().collect();
                match line[..] {
                    [] => Completion::keywords("add, replace, remove").collect(),
                    ["replace" | "remove"]
                    | ["replace" | "remove", "phase" | "var"]
                    | [.., "before" | "after"] => self.members(kind, name.trim_end_matches('{')),
                    ["add"] => Vec::new(),
                    _ => return None,
                }
            }
            _ => return None,
        })
    }

    /// The rules as they stand just above this declaration, which is not yet fit to be read.
    fn rules_so_far(&self) -> Rules {
        let workspace = self.with(&self.before[..self.around.declaration]);
        workspace.rules_of(&workspace.root_of(self.file))
    }

    fn targets(&self, action: &str, kind: Option<&str>) -> Vec<Completion> {
        let rules = self.rules_so_far();
        let can_be = |item: &&Item| {
            let has_parts =
                item.body.members().is_some() || matches!(item.body, Body::Table { .. });
            let is_own = normalize_path(rules.files.name(item.name.span.file)) == self.file;
            (has_parts || action != "amend") && (!is_own || action == "answer")
        };
        let target = |item: &Item| {
            let heading = item.heading();
            let label = match kind {
                Some(kind) => heading.strip_prefix(kind)?.strip_prefix(' ')?,
                None => &heading,
            };
            // A replacement has to say its inputs and its result again.
            let rest = signature(&item.body).filter(|_| action == "replace");
            let text = rest.map(|it| label.to_owned() + &syntax::signature(&rules.files, it));
            let described = Symbol::of_item(&rules.files, item).into();
            Some(Completion { label: label.to_owned(), text, ..described })
        };
        rules.declarations().filter(can_be).filter_map(target).collect()
    }

    fn members(&self, kind: &str, name: &str) -> Vec<Completion> {
        let rules = self.rules_so_far();
        let owner = rules.declaration(&format!("{kind} {name}")).or(rules.declaration(kind));
        let members = owner.ok().and_then(|item| item.body.members()).map_or(&[][..], |it| it);
        let each = all_members(members).map(|member| {
            let label = match member.name.text.trim_end_matches(" ...") {
                title if member.is_named_by_title() => format!("\"{title}\""),
                name => name.to_owned(),
            };
            Completion { label, ..Symbol::of_member(&rules.files, name, member).into() }
        });
        each.collect()
    }

    fn files(&self, modules: bool) -> Vec<Completion> {
        let workspace = self.workspace;
        let own = Path::new(self.file);
        let beside = workspace.names_in(own.parent().unwrap_or(Path::new(""))).into_iter();
        let beside = beside.take(NEIGHBOURS).filter_map(|name| {
            let path = Some(own.with_file_name(format!("{name}.rules"))).filter(|it| it != own)?;
            Some((name, workspace.parsed(&path.to_string_lossy())?.tree.header?))
        });
        let bundled = workspace.bundled().iter().filter_map(|(name, _)| {
            Some(((*name).to_owned(), unpack(workspace.packed(name)?, FileId::default())?.header?))
        });
        let fitting = beside
            .chain(bundled)
            .filter(|(name, header)| is_name(name) && (header.kind == FileKind::Module) == modules);
        let each = fitting.map(|(name, header)| Completion {
            detail: header.about.title.unwrap_or_default(),
            docs: header.about.docs,
            ..Completion::word(&name, SymbolKind::File)
        });
        each.collect()
    }
}

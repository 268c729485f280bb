//! Finds and parses every file that a program is made of, and puts them in layers.

mod allowance;
mod editions;
mod errata;
mod missing;
mod spreadsheets;

use std::path::Path;
use std::rc::Rc;

use enfilade_grammar::suggest;
use enfilade_grammar::tree::{
    About, Action, Body, Declaration, File, FileKind, Header, Name, Reference,
};
use enfilade_grammar::{Diagnostic, FileId, Files, Span, parse_file, unpack};
use enfilade_spreadsheet::is_spreadsheet;
use enfilade_stdlib::LIBRARY;
use indexmap::{IndexMap, IndexSet};

use crate::flatten::flatten;
use crate::limits;
use crate::rules::{Forces, ForcesSource, Layer, Rules, portable};
use allowance::Allowance;
use spreadsheets::spreadsheet_names;

pub use editions::Editions;
pub use spreadsheets::find_spreadsheet;

/// The files that the compiler may read, which are the only way that text reaches it.
pub trait Sources {
    /// `Ok(None)` if nothing is at `path`; `Err` with the reason if what is there cannot be read.
    fn read(&self, path: &Path) -> Result<Option<Bytes>, String>;

    /// The names, without their ending, of the `.rules` files in `folder`.
    fn names_in(&self, folder: &Path) -> Vec<String>;

    /// The name and text of each bundled file. Only a spreadsheet's name has an ending.
    fn bundled(&self) -> &[(&str, &str)];

    /// The tree of the bundled file called `name`, if it was packed ahead of time.
    fn packed(&self, _name: &str) -> Option<&'static [u8]> {
        None
    }

    /// What stands in for the library and the spreadsheets, if these are a saved battle's files.
    fn saved(&self) -> Option<Saved<'_>> {
        None
    }
}

/// What a saved battle was played with, besides its rules.
#[derive(Clone, Copy)]
pub struct Saved<'a> {
    /// The name and text of each file. It is trusted, as the present library is.
    pub library: &'a [(String, String)],
    pub forces: &'a Forces,
}

/// The content of a file that [`Sources`] has read.
pub struct Bytes {
    /// The same for every path that leads to this file.
    pub identity: String,
    pub content: Vec<u8>,
}

/// The library is layer 0.
fn library(saved: Option<Saved>, diagnostics: &mut Vec<Diagnostic>) -> (Files, Layer) {
    let (mut files, mut layer) = (Files::default(), Layer::default());
    let texts: Vec<(&str, &str)> = match saved {
        Some(saved) => saved.library.iter().map(|(name, text)| (&**name, &**text)).collect(),
        None => LIBRARY.into(),
    };
    for (name, text) in texts {
        let file = files.add(name, text);
        layer.files.push(file);
        layer.declarations.extend(library_declarations(&files, file, diagnostics));
    }
    (files, layer)
}

/// What one file of the library declares, less its examples.
fn library_declarations(
    files: &Files,
    file: FileId,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Declaration> {
    static TREES: [&[u8]; LIBRARY.len()] = include!(concat!(env!("OUT_DIR"), "/library.rs"));
    let packed = LIBRARY.iter().position(|it| *it == (files.name(file), files.text(file)));
    let tree = packed.and_then(|at| unpack(TREES[at], file));
    let mut declarations =
        tree.unwrap_or_else(|| parse_file(files, file, diagnostics)).declarations;
    declarations.retain(|it| !matches!(it.body, Body::Example { .. }));
    declarations
}

/// A note on a file's header holds for all that the file declares.
fn with_notes_of(header: &About, mut declaration: Declaration) -> Declaration {
    declaration.about.assumed = declaration.about.assumed.or(header.assumed.clone());
    declaration.about.unprinted = declaration.about.unprinted.or(header.unprinted.clone());
    declaration.about.private |= header.private && declaration.action == Action::Declare;
    declaration
}

/// Loads `wanted`: a path or a bundled name, or several joined by `+`. With none, the library
/// alone.
pub fn load(sources: &dyn Sources, wanted: Option<&str>) -> Rules {
    let mut diagnostics = Vec::new();
    let (files, library) = library(sources.saved(), &mut diagnostics);
    let mut loader = Loader {
        sources,
        files,
        layers: vec![library],
        seen: IndexMap::new(),
        diagnostics,
        complete: true,
        allowance: Allowance::default(),
        is_full: false,
    };
    // A save keeps all that is read, so a file that only shares a name with the rules must not be.
    let is_one_file =
        |text: &str| is_path(text) && matches!(sources.read(Path::new(text)), Ok(Some(_)));
    let names =
        wanted.map(|text| if is_one_file(text) { vec![text] } else { text.split('+').collect() });
    let mut stacked = IndexSet::new();
    for text in names.into_iter().flatten().map(str::trim) {
        let name = Name { text: text.to_owned(), span: Span::default() };
        loader.stack(&Reference { name, is_path: is_path(text) }, None, &mut stacked);
    }
    let Loader { files, mut layers, diagnostics, complete, .. } = loader;
    if !complete {
        // Checking a program with a file missing would only bury the cause.
        layers.truncate(1);
    }
    flatten(Rules {
        files,
        diagnostics,
        complete,
        layers: errata::put_in_place(layers),
        is_saved: sources.saved().is_some(),
        forces: sources.saved().map(|saved| saved.forces.clone()).unwrap_or_default(),
        ..Rules::default()
    })
}

fn is_path(text: &str) -> bool {
    text.contains(['.', '/', '\\'])
}

#[derive(Clone, PartialEq)]
enum Seen {
    Loading(String),
    Layer(usize),
    Module,
}

/// A file that was found.
struct Found {
    identity: String,
    /// Empty for a bundled file, which has no neighbours but the other bundled files.
    path: String,
    name: String,
    text: Rc<str>,
    packed: Option<&'static [u8]>,
}

struct Loader<'a> {
    sources: &'a dyn Sources,
    files: Files,
    layers: Vec<Layer>,
    seen: IndexMap<String, Seen>,
    diagnostics: Vec<Diagnostic>,
    complete: bool,
    allowance: Allowance,
    is_full: bool,
}

impl Loader<'_> {
    /// Loads `reference` on top of the layers in `stacked`, and adds it and its bases to them.
    fn stack(
        &mut self,
        reference: &Reference,
        from: Option<&Found>,
        stacked: &mut IndexSet<usize>,
    ) -> Option<()> {
        let layer = self.layer(reference, from)?;
        let name = |layer: usize| {
            self.layers[layer].header.as_ref().map_or("", |header| &header.name.text)
        };
        let ancestors = &self.layers[layer].ancestors;
        // Its own base may be another edition of the game, which would change more than it does.
        if let Some(&unasked) =
            ancestors.iter().rfind(|base| !stacked.is_empty() && !stacked.contains(*base))
        {
            let (variant, base) = (name(layer), name(unasked));
            let warning = Diagnostic::warning(
                "unasked-base",
                format!("`{variant}` is a variant of `{base}`, which comes with it"),
            )
            .help(format!(
                "If you want that, name `{base}` too. If not, change what `{variant}` is `of`."
            ));
            self.diagnostics
                .push(from.into_iter().fold(warning, |warning, _| warning.at(reference.name.span)));
        }
        stacked.extend(ancestors.iter().copied().chain([layer]));
        Some(())
    }

    /// Loads a rule set or variant, after its bases, and gives its layer.
    fn layer(&mut self, reference: &Reference, from: Option<&Found>) -> Option<usize> {
        let found = self.find(reference, from)?;
        let at = from.map(|_| reference.name.span);
        match self.seen.get_full(&found.identity) {
            Some((_, _, Seen::Layer(layer))) => return Some(*layer),
            Some((start, _, Seen::Loading(_))) => return self.give_up(self.circle(start), at),
            Some((_, _, Seen::Module)) => return self.give_up(module_as_base(&found), at),
            None => {}
        }
        let (file, tree) = self.parse(&found, at)?;
        let header = tree.header.clone()?;
        if header.kind == FileKind::Module && (from.is_some() || self.layers.len() > 1) {
            return self.give_up(module_as_base(&found), at);
        }
        self.seen.insert(found.identity.clone(), Seen::Loading(header.name.text.clone()));
        let ancestors = self.bases(&header, &found)?;
        if header.kind == FileKind::Ruleset
            && let Some(game) = self.layers.get(1).and_then(|layer| layer.header.as_ref())
        {
            let (first, second) = (&game.name.text, &header.name.text);
            let message =
                format!("`{first}` and `{second}` are separate rule sets, and cannot be stacked");
            let error = Diagnostic::error("different-games", message)
                .label(header.name.span, "one rule set")
                .label(game.name.span, "and another")
                .help("Only variants of the same rule set stack.");
            return self.give_up(error, None);
        }
        let is_bundled = found.path.is_empty();
        let mut layer = Layer { header: Some(header), ancestors, is_bundled, ..Layer::default() };
        self.absorb(&mut layer, file, tree, &found);
        self.layers.push(layer);
        self.seen.insert(found.identity, Seen::Layer(self.layers.len() - 1));
        Some(self.layers.len() - 1)
    }

    fn bases(&mut self, header: &Header, found: &Found) -> Option<IndexSet<usize>> {
        let name = &header.name.text;
        let needs_a_base =
            matches!(header.kind, FileKind::Variant | FileKind::Errata | FileKind::Scenario);
        if header.bases.is_empty() == needs_a_base {
            let help = match header.kind {
                FileKind::Scenario => format!("Name its rules: `scenario {name} of ...`."),
                _ => format!(
                    "Write `variant {name} of ...` to change a game, or `ruleset {name}` to begin one."
                ),
            };
            let error = Diagnostic::error(
                "wrong-header",
                "Variants, errata and scenarios, and only those, are `of` another file",
            );
            return self.give_up(error.help(help), Some(header.name.span));
        }
        let mut ancestors = IndexSet::new();
        for base in &header.bases {
            self.stack(base, Some(found), &mut ancestors)?;
        }
        Some(ancestors)
    }

    /// Adds a file's declarations to `layer`, after those of the modules that it uses.
    fn absorb(&mut self, layer: &mut Layer, file: FileId, tree: File, found: &Found) {
        layer.files.push(file);
        layer.units.extend(tree.units);
        layer.parts.extend(tree.header.clone());
        let whole = tree.header.map(|header| header.about).unwrap_or_default();
        let mut own = Vec::new();
        for declaration in tree.declarations {
            if let Body::Forces { from: Some(path), .. } = &declaration.body {
                layer.spreadsheets.extend(self.spreadsheet(path, found).map(|it| (path.span, it)));
            }
            if let Body::Use(reference) = &declaration.body {
                self.module(layer, reference, found);
            } else {
                own.push(with_notes_of(&whole, declaration));
            }
        }
        layer.files_as_applied.push(file);
        layer.declarations.extend(own);
    }

    fn module(&mut self, layer: &mut Layer, reference: &Reference, from: &Found) -> Option<()> {
        let found = self.find(reference, Some(from))?;
        let at = Some(reference.name.span);
        let earlier = self.seen.get(&found.identity);
        let is_this_layer = layer.header.as_ref().is_some_and(|own| {
            own.kind == FileKind::Module && matches!(earlier, Some(Seen::Loading(_)))
        });
        if earlier == Some(&Seen::Module) || is_this_layer {
            return Some(());
        }
        let (file, tree) = self.parse(&found, at)?;
        if tree.header.as_ref()?.kind != FileKind::Module {
            let error =
                Diagnostic::error("not-a-module", format!("`{}` is not a module", found.name))
                    .help(format!(
                        "To build on it, begin this file `variant my_rules of {}`.",
                        reference.name.text
                    ));
            return self.give_up(error, at);
        }
        self.seen.insert(found.identity.clone(), Seen::Module);
        self.absorb(layer, file, tree, &found);
        Some(())
    }

    fn spreadsheet(&mut self, path: &Name, from: &Found) -> Option<ForcesSource> {
        let beside = Some(Path::new(&from.path)).filter(|_| !from.path.is_empty());
        self.has_room(Some(path.span))?;
        let forces = self.sources.saved().map(|saved| saved.forces);
        let mut names = spreadsheet_names(&path.text, beside).map(|name| portable(&name));
        if let Some(name) = names.find(|name| forces.is_some_and(|all| all.contains_key(name))) {
            self.allowance.files += 1;
            return Some(ForcesSource::Mustered(name));
        }
        let found = find_spreadsheet(self.sources, &path.text, beside);
        let document = found.map_err(|error| self.give_up::<()>(error, Some(path.span))).ok()?;
        self.allowance.files += 1;
        self.allowance.bytes += document.content.len();
        self.has_room(Some(path.span)).map(|()| ForcesSource::Sheet(document))
    }

    fn parse(&mut self, found: &Found, at: Option<Span>) -> Option<(FileId, File)> {
        self.allowance.files += 1;
        self.has_room(at)?;
        let file = self.files.add(&found.name, &found.text);
        let unpacked = found.packed.and_then(|tree| unpack(tree, file));
        let tree = unpacked.unwrap_or_else(|| parse_file(&self.files, file, &mut self.diagnostics));
        if tree.header.is_none() && !tree.incomplete {
            let error = Diagnostic::error("missing-header", "This file does not say what it is")
                .help(
                    "Begin it `ruleset my_game \"My game\"`, or `variant my_rule \"My rule\" of \
                     some_game`.",
                );
            return self.give_up(error, Some(Span { file, start: 0, end: 0 }));
        }
        self.complete &= !tree.incomplete;
        self.allowance.words += tree.words;
        self.has_room(at).map(|()| (file, tree))
    }

    fn has_room(&mut self, at: Option<Span>) -> Option<()> {
        if !self.is_full
            && let Some(error) = self.allowance.excess()
        {
            self.is_full = true;
            return self.give_up(error, at);
        }
        // One file that is missing could be named a hundred thousand times.
        let is_hopeless = !self.complete && self.diagnostics.len() > limits::ERRORS;
        (!self.is_full && !is_hopeless).then_some(())
    }

    /// Looks beside `from`, and then among the bundled files.
    fn find(&mut self, reference: &Reference, from: Option<&Found>) -> Option<Found> {
        let name = reference.name.text.as_str();
        let at = from.map(|_| reference.name.span);
        self.has_room(at)?;
        if reference.is_path && from.is_some() && !name.ends_with(".rules") {
            let error = Diagnostic::error("not-rules", format!("`{name}` is not a `.rules` file"));
            return self
                .give_up(error.help("Rules can bring in only files that end in `.rules`."), at);
        }
        let folder = from.and_then(|from| Path::new(&from.path).parent()).unwrap_or(Path::new(""));
        let path =
            folder.join(if reference.is_path { name.to_owned() } else { format!("{name}.rules") });
        let shown = path.to_string_lossy().into_owned();
        if from.is_none_or(|from| !from.path.is_empty()) {
            match self.allowance.read(self.sources, &path) {
                // A file may share the name of the bundled game that it changes.
                Ok(Some((identity, text))) if from.is_none_or(|from| from.identity != identity) => {
                    let text = text.map_err(|error| self.give_up::<()>(error, at)).ok()?;
                    return Some(Found {
                        identity,
                        path: shown.clone(),
                        name: shown,
                        text,
                        packed: None,
                    });
                }
                Ok(_) => {}
                Err(reason) => {
                    let error = Diagnostic::error(
                        "unreadable-file",
                        format!("I cannot read `{shown}`: {reason}"),
                    );
                    return self.give_up(error, at);
                }
            }
        }
        let bundled = self.sources.bundled().iter().find(|(known, _)| *known == name);
        if let Some((_, text)) = bundled.filter(|_| !is_spreadsheet(name)) {
            let packed = self.sources.packed(name);
            let name = format!("bundled/{name}.rules");
            let identity = format!("<{name}>");
            let text = self.allowance.share(&identity, text);
            return Some(Found { identity, path: String::new(), name, text, packed });
        }
        self.give_up(missing::not_found(self.sources, reference, &path), at)
    }

    fn circle(&self, start: usize) -> Diagnostic {
        let loading = self.seen[start..].values().filter_map(|seen| match seen {
            Seen::Loading(name) => Some(name.as_str()),
            _ => None,
        });
        let message =
            format!("{} are variants of each other", suggest::quoted_list(loading, "and"));
        Diagnostic::error("circular-variants", message).help("One of them must be `of` a rule set.")
    }

    fn give_up<T>(&mut self, error: Diagnostic, at: Option<Span>) -> Option<T> {
        self.complete = false;
        self.diagnostics.push(at.into_iter().fold(error, Diagnostic::at));
        None
    }
}

fn module_as_base(found: &Found) -> Diagnostic {
    Diagnostic::error(
        "module-as-base",
        format!("`{}` is a module, not a rule set or variant", found.name),
    )
    .help("Bring a module in with `use`.")
}

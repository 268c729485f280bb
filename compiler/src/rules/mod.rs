//! The items that flattening leaves, and how code in each layer sees them.

pub(crate) mod assumptions;
mod figures;
mod layer;
mod origins;

use enfilade_grammar::suggest::did_you_mean;
use enfilade_grammar::tree::{About, Body, Chart, Declaration, Expr, Header, Member, Name};
use enfilade_grammar::{Diagnostic, FileId, Files, Span, words_in};
use enfilade_stdlib::library::{LibraryName, LibraryType, OBJECTIVE};
use indexmap::IndexMap;

pub use assumptions::Assumption;
pub use figures::Figure;
pub use layer::{Forces, ForcesSource, Layer, portable};

/// The place of an item in [`Rules`].
pub(crate) type ItemId = usize;

/// A declaration as it stands after every variant.
#[derive(Clone, Debug)]
pub struct Item {
    pub keyword: String,
    pub name: Name,
    pub about: About,
    pub body: Body,
    /// The declaration, and then each amendment to it.
    pub texts: Vec<Span>,
    /// For an enum, record or unit, the members as they stood before each layer that changed them.
    pub(crate) earlier_members: Vec<(usize, Vec<Member>)>,
    /// The definition that this one replaced.
    pub(crate) previous: Option<ItemId>,
    /// A table's amendments wait for the checker, since rows are matched by their values.
    pub(crate) amendments: Vec<Chart>,
}

impl Item {
    /// Whether it is left out of what its game offers to others. A private type is not, since what
    /// is offered may take or give one.
    pub fn is_helper(&self) -> bool {
        let is_a_type = matches!(self.body, Body::Enum(_) | Body::Record(_) | Body::Unit(_));
        self.about.private && !is_a_type
    }

    /// The words that declare it: `rule volley`, `side union`, `clock`.
    pub fn heading(&self) -> String {
        match self.name.text.strip_prefix("the ") {
            Some(_) => self.keyword.clone(),
            None if self.name.text.contains(' ') => self.name.text.clone(),
            None => self.about.heading(&self.keyword, &self.name.text),
        }
    }
}

/// A rule set with its variants applied, not yet checked.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    pub files: Files,
    pub diagnostics: Vec<Diagnostic>,
    pub assumptions: IndexMap<Span, Assumption>,
    pub forces: Forces,
    /// Whether these are a saved battle's rules, which are checked no more than playing it needs.
    pub(crate) is_saved: bool,
    /// Whether every file was found.
    pub(crate) complete: bool,
    pub(crate) items: Vec<Item>,
    pub(crate) layers: Vec<Layer>,
    /// A name has several items where the library overloads it.
    pub(crate) library: IndexMap<String, Vec<ItemId>>,
    /// A name has several items where a variant hides one marked `@private`.
    pub(crate) names: IndexMap<String, Vec<ItemId>>,
    /// Declarations and enum cases that a variant took out, with the place where it did.
    pub(crate) removed: IndexMap<String, Span>,
    /// Scales, rescales, and the examples of the top layer, which have no names to go by.
    pub(crate) unnamed: Vec<Declaration>,
    /// Each name in a change, with the name of what it changes or is placed beside.
    pub(crate) changed: Vec<(Span, Span)>,
    /// The number of turns, or the duration, that has been given in place of the clock's own.
    pub(crate) clock_length: Option<Expr>,
}

impl Rules {
    /// The header of the file that was asked for.
    pub fn header(&self) -> Option<&Header> {
        self.layers.last()?.header.as_ref()
    }

    /// Whether every file was found and could be read, without which none is checked.
    pub fn is_whole(&self) -> bool {
        self.complete
    }

    /// The header of the rule set, and then of each variant or scenario on top of it.
    pub fn headers(&self) -> impl Iterator<Item = &Header> {
        self.layers.iter().filter_map(|layer| layer.header.as_ref())
    }

    /// The program's own declarations, in the order that they were first made.
    pub fn declarations(&self) -> impl Iterator<Item = &Item> {
        self.names.values().filter_map(|items| Some(&self.items[*items.last()?]))
    }

    /// Those of them that code in `file` is meant to use: all but the helpers of other rules.
    pub fn offered_to(&self, file: FileId) -> impl Iterator<Item = &Item> {
        let layer = self.layer_of(file);
        self.declarations()
            .filter(move |item| !item.is_helper() || self.layer_of(item.name.span.file) == layer)
    }

    /// The library's declarations, but for those that are for its own use.
    pub fn library(&self) -> impl Iterator<Item = &Item> {
        let public = self.library.iter();
        let public = public.filter(|(name, _)| !name.starts_with('_') && *name != OBJECTIVE);
        public.flat_map(|(_, items)| items).map(|&item| &self.items[item])
    }

    /// Whether this text is the library's, as that of an `Objective` which the rules only amend is.
    pub fn is_the_librarys(&self, text: Span) -> bool {
        self.layer_of(text.file) == 0
    }

    /// The names that an expression may use: declarations, cases, fields and the library's. Some are
    /// given twice.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        let named =
            self.names.iter().chain(&self.library).filter(|(name, _)| !name.starts_with('_'));
        let words = named.flat_map(|(name, items)| {
            let bodies = items.iter().map(|&item| &self.items[item].body);
            let typed =
                bodies.filter(|it| matches!(it, Body::Enum(_) | Body::Record(_) | Body::Unit(_)));
            let members = typed.filter_map(Body::members).flatten();
            members.map(|member| member.name.text.as_str()).chain([name.as_str()])
        });
        words.filter(|word| enfilade_grammar::is_name(word))
    }

    /// The declaration called `name`, or an error that guesses what was meant.
    pub fn declaration(&self, name: &str) -> Result<&Item, Diagnostic> {
        self.declarations()
            .find(|item| item.name.text == name || item.heading() == name)
            .ok_or_else(|| {
                Diagnostic::error(
                    "unknown-name",
                    format!("These rules have nothing called `{name}`"),
                )
                .maybe_help(did_you_mean(name, self.names.keys().map(String::as_str)))
            })
    }

    /// Where lengths are rescaled, if they are.
    pub fn rescale(&self) -> Option<Span> {
        self.unnamed
            .iter()
            .find(|other| matches!(other.body, Body::Rescale(..)))
            .map(|rescale| rescale.name.span)
    }

    /// Whether `item` may lean on the definition that it replaced. A comment can mislead this.
    pub fn uses_original(&self, item: &Item) -> bool {
        let mut words = item.texts.iter().flat_map(|&text| words_in(self.files.slice(text)));
        item.previous.is_some() && words.any(|word| word == "original")
    }

    /// `item`, and then each older definition that `original` leads to.
    pub fn versions_in_use<'a>(&'a self, item: &'a Item) -> Vec<&'a Item> {
        let older =
            |item: &&Item| Some(&self.items[item.previous.filter(|_| self.uses_original(item))?]);
        std::iter::successors(Some(item), older).collect()
    }

    /// The declarations of scales, and the changes to them, in order.
    pub fn scales(&self) -> impl Iterator<Item = &Declaration> {
        self.unnamed.iter().filter(|other| matches!(other.body, Body::Scale(..)))
    }

    /// Whether `name` is a setting.
    pub fn has_setting(&self, name: &str) -> bool {
        self.own("setting", name).is_some()
    }

    /// A file that is in no layer is from the command line, and sees all of them.
    pub(crate) fn layer_of(&self, file: FileId) -> usize {
        self.layers
            .iter()
            .position(|layer| layer.files.contains(&file))
            .unwrap_or(self.layers.len())
    }

    /// The program's own item called `name`, as code in `file` sees it.
    pub(crate) fn declared(&self, name: &str, file: FileId) -> Option<ItemId> {
        let items = self.names.get(name)?;
        let layer = self.layer_of(file);
        let visible =
            |&&item: &&ItemId| self.layer_of(self.first_version(item).name.span.file) <= layer;
        let own = items.iter().rfind(visible);
        // A variant may take a name from the library, but its base goes on using the library's.
        let later = items.first().filter(|_| !self.library.contains_key(name));
        own.or(later).copied().filter(|_| layer > 0)
    }

    /// The library's items called `name`. Those that begin with `_` are for its own use.
    pub(crate) fn in_library(&self, name: &Name) -> Option<&[ItemId]> {
        let is_visible = !name.text.starts_with('_') || self.layer_of(name.span.file) == 0;
        self.library.get(&name.text).filter(|_| is_visible).map(Vec::as_slice)
    }

    /// The program's own item called `name`, as the command line sees it, if `keyword` declares it.
    pub(crate) fn own(&self, keyword: &str, name: &str) -> Option<ItemId> {
        self.names.get(name)?.last().copied().filter(|&item| self.items[item].keyword == keyword)
    }

    /// The members of `item` that code in `file` was written for, if a variant has since changed
    /// them.
    pub(crate) fn members_seen_from(&self, item: ItemId, file: FileId) -> Option<&[Member]> {
        let own = self.layer_of(file);
        let Layer { ancestors, unseen_errata, .. } = self.layers.get(own)?;
        let history = &self.items[item].earlier_members;
        let last_known = history.iter().rposition(|(layer, _)| {
            *layer == own || (ancestors.contains(layer) && !unseen_errata.contains(layer))
        });
        history.get(last_known.map_or(0, |at| at + 1)).map(|(_, members)| &members[..])
    }

    /// Whether the member declared at `member` was added by a variant that the code which uses
    /// `name` knows nothing of.
    pub(crate) fn is_added_unseen(&self, member: Span, name: &Name) -> bool {
        let owns_it = |item: &Item| {
            let mut members = item.body.members().into_iter().flatten();
            !item.earlier_members.is_empty() && members.any(|each| each.name.span == member)
        };
        self.layer_of(member.file) != self.layer_of(name.span.file)
            && (self.items.iter().rposition(owns_it))
                .and_then(|item| self.members_seen_from(item, name.span.file))
                .is_some_and(|seen| seen.iter().all(|each| each.name.text != name.text))
    }

    pub(crate) fn first_version(&self, item: ItemId) -> &Item {
        let versions = std::iter::successors(Some(item), |&item| self.items[item].previous);
        &self.items[versions.last().unwrap_or(item)]
    }

    /// Every item that has a name today, the library's first.
    pub(crate) fn live_items(&self) -> impl Iterator<Item = ItemId> {
        let adopted = self.library_objective();
        let library = self.library.values().flatten().filter(move |&&item| Some(item) != adopted);
        library.chain(self.names.values().flatten()).copied()
    }

    /// The text of each file that is not the library's.
    pub(crate) fn own_texts(&self) -> impl Iterator<Item = &str> {
        let own = self.layers[0].files.len()..self.files.names().count();
        own.map(|file| self.files.text(FileId(file)))
    }

    /// The library's `unit Objective`, if these rules use it. It is then among their own names too.
    pub(crate) fn library_objective(&self) -> Option<ItemId> {
        Some(self.library.get(OBJECTIVE)?[0])
    }

    /// Whether `item` is the library's `enum Place`, whose cases are lines of the map.
    pub fn is_place(&self, item: &Item) -> bool {
        item.name.text == LibraryType::Place.name() && self.layer_of(item.name.span.file) == 0
    }

    /// An error if the changes at `earlier` and `later`, both to `what`, cannot stand together.
    pub(crate) fn conflict(&self, what: &str, earlier: Span, later: Span) -> Option<Diagnostic> {
        let (first, second) = (self.layer_of(earlier.file), self.layer_of(later.file));
        if earlier.file == later.file {
            let error =
                Diagnostic::error("changed-twice", format!("This file changes {what} twice"));
            return Some(
                error.at(later).label(earlier, "it is already changed here").help("Keep one."),
            );
        }
        // Every file knows the library, which is layer 0.
        if first == 0 || first == second || self.layers[second].ancestors.contains(&first) {
            return None;
        }
        let [a, b] =
            [first, second].map(|at| self.layers[at].header.as_ref().map_or("", |h| &h.name.text));
        let error = Diagnostic::error("conflict", format!("`{a}` and `{b}` both change {what}"))
            .label(later, format!("`{b}` changes it here"))
            .label(earlier, format!("and `{a}` changes it here"))
            .help(format!("To let `{b}` have the last word, make it a variant `of {a}`."));
        Some(error)
    }
}

//! The named places of a map, as rules and orders of battle refer to them.

use enfilade_grammar::suggest::{closest, guess_or_list};
use enfilade_grammar::tree::{self, ExprKind, Member, MemberBody, Name, TextPart};
use enfilade_grammar::{Diagnostic, Remark, Span, is_name};
use enfilade_stdlib::library::{LibraryRule, LibraryType};
use enfilade_values::Type;

use crate::check::{Checker, Want};
use crate::flatten::already_declared;
use crate::muster::quoted;
use crate::program::Expr;

const NO_PLACES: &str =
    "The map names no places. Begin a line of it like `mill = woods \"Mill Wood\"`.";

impl<'a> Checker<'a> {
    /// The library's `enum Place`, which an old save's lacks.
    fn place_enum(&self) -> Option<usize> {
        self.is_offered(LibraryType::Place).then(|| self.library_enum(LibraryType::Place))
    }

    pub(in crate::check) fn is_place(&self, ty: &Type) -> bool {
        matches!(*ty, Type::Enum(id) if Some(id) == self.place_enum())
    }

    fn places(&self) -> &'a [Member] {
        let item = self.place_enum().map(|id| &self.rules.items[self.declared.enum_items[id]]);
        item.and_then(|item| item.body.members()).map_or(&[], Vec::as_slice)
    }

    /// The names that lines of the map are given, as against their titles.
    pub(in crate::check) fn place_names(&self) -> impl Iterator<Item = &'a Name> + use<'a> {
        let lines = self.map().and_then(|map| map.body.members()).into_iter().flatten();
        let named = lines.filter(|it| matches!(it.body, MemberBody::Feature(_)));
        named.filter(|line| !line.is_named_by_title()).map(|line| &line.name)
    }

    /// A place is the last thing that a bare name can mean, so one that is called what something
    /// else is would be hard to come by.
    pub(in crate::check) fn check_place_names(&mut self) {
        for name in self.place_names() {
            let declared = self.declaration(name).map(|item| &self.rules.items[item]);
            let declared = declared.filter(|item| !item.about.private).map(|item| item.name.span);
            if let Some(other) = declared.or(self.span_of_unit_name(&name.text)) {
                self.report(already_declared(name, other).help("Give this place another name."));
            }
        }
    }

    pub(in crate::check) fn named_place(&mut self, name: &Name) -> Option<Expr> {
        self.place_names().find(|known| known.text == name.text)?;
        let id = self.place_enum()?;
        let at = self.types.enums[id].position(&name.text)?;
        Some(self.construct_case((id, at), name, Vec::new(), name.span))
    }

    /// The place that has a title, if `parts` are only that and a place is wanted.
    pub(in crate::check) fn titled_place(
        &mut self,
        parts: &[TextPart],
        want: &Want,
        span: Span,
    ) -> Option<Expr> {
        let [TextPart::Plain(title)] = parts else { return None };
        let id = self.place_enum().filter(|&id| want.value_hint() == Some(&Type::Enum(id)))?;
        let name = Name { text: title.clone(), span };
        let found = self.places().iter().position(|it| it.about.title.as_ref() == Some(title));
        Some(match found {
            Some(at) => self.construct_case((id, at), &name, Vec::new(), span),
            None => self.unknown_place(&name),
        })
    }

    pub(in crate::check) fn unknown_place(&mut self, name: &Name) -> Expr {
        let titles = || self.places().iter().filter_map(|place| place.about.title.as_deref());
        let written = |place: &Member| match place.about.title.as_ref() {
            Some(title) if *title == place.name.text || !is_name(&place.name.text) => quoted(title),
            _ => place.name.text.clone(),
        };
        let all: Vec<String> = self.places().iter().map(written).collect();
        let help = closest(&name.text, titles())
            .filter(|_| !is_name(self.files.slice(name.span)))
            .map(|title| Remark::guess(quoted(title)))
            .or_else(|| guess_or_list(&name.text, all.iter().map(String::as_str)))
            .unwrap_or_else(|| NO_PLACES.into());
        let message = format!("The map has no place called `{}`", name.text);
        self.reject(Diagnostic::error("unknown-name", message).at(name.span).help(help))
    }

    /// What follows `at` in an order of battle, if it is a place: a title, a place's name, or a setting.
    pub(super) fn place_at(&mut self, written: &tree::Expr) -> Option<Expr> {
        let ty = Type::Enum(self.place_enum()?);
        let is_a_place = match &written.kind {
            ExprKind::Text(_) => true,
            ExprKind::Name(text) if self.place_names().any(|name| name.text == *text) => true,
            ExprKind::Name(_) => {
                self.quietly(|checker| checker.infer(written).ty).is_some_and(|found| found == ty)
            }
            _ => false,
        };
        is_a_place.then(|| self.check(written, &ty))
    }

    /// The point or the hex that follows `at` in an order of battle. For a place, it is its middle.
    pub(super) fn standing_at(&mut self, written: &tree::Expr) -> Expr {
        match (self.place_at(written), self.has_hex_map()) {
            (Some(place), true) => {
                self.call_library(LibraryRule::MiddleHexOf, [place], written.span)
            }
            (Some(place), false) => self.call_library(LibraryRule::MiddleOf, [place], written.span),
            (None, true) => self.hex(written),
            (None, false) => self.point(written),
        }
    }
}

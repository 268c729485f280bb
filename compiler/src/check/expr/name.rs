//! Bare names, and the cases of enums.

use enfilade_grammar::suggest::{did_you_mean, guess_or_list, quoted_list};
use enfilade_grammar::tree::{self, Body, Name};
use enfilade_grammar::{Diagnostic, Remark, Span};
use enfilade_stdlib::library::{LibraryType, Special};
use enfilade_values::Type;

use super::Argument;
use crate::check::{Checker, Global, Want};
use crate::index::Choice;
use crate::program::{Expr, Kind, Variable};
use crate::rules::ItemId;

/// An enum, and the position of one of its cases.
pub type CaseId = (usize, usize);

impl Checker<'_> {
    pub(in crate::check) fn name(&mut self, text: &str, want: &Want, span: Span) -> Expr {
        let name = &Name { text: text.to_owned(), span };
        self.note_sight(span, want.value_hint());
        let expected = self.expected_case(text, want);
        let declared = self.declaration(name);
        // What a variant adds must not capture a name that its base already uses.
        let is_meant = |checker: &Self, declared_at| {
            declared.is_none() || !checker.rules.is_added_unseen(declared_at, name)
        };
        let local = self.scope.find(text);
        if let Some(local) = local.filter(|&it| is_meant(self, self.scope.locals[it].name.span)) {
            self.scope.locals[local].used = true;
            let declared_at = self.scope.locals[local].name.span;
            self.link(name, declared_at);
            return self.unless_also_a_case(
                self.scope.get(local, span),
                name,
                declared_at,
                expected,
            );
        }
        if let Some((value, declared_at)) =
            self.own_field(name).filter(|(_, at)| is_meant(self, *at))
        {
            self.link(name, declared_at);
            return self.unless_also_a_case(value, name, declared_at, expected);
        }
        if let Some((value, used)) = self.bindings.get_mut(text).filter(|_| self.scope.in_query) {
            *used = true;
            let value = value.clone();
            let constant = self.constant(&value, &Want::like(want.hint()), "A value to vary");
            return constant.map_or(Expr::error(span), |constant| constant.at(span));
        }
        if let Some(item) = declared.filter(|&item| self.is_value(item)) {
            // A setting may be set to a case with its own name.
            let is_own_value = matches!(self.constants.get(&item), Some(None));
            let value = (expected.is_none() || !is_own_value).then(|| self.read_item(item, span));
            let fits = |value: &Expr| {
                expected.is_none_or(|case| *value.ty.present() == Type::Enum(case.0))
            };
            if let Some(value) = value.filter(fits) {
                self.link_item(name, item);
                return self.unless_also_a_case(
                    value,
                    name,
                    self.rules.items[item].name.span,
                    expected,
                );
            }
        }
        if let Some(case) = expected {
            return self.construct_case(case, name, Vec::new(), span);
        }
        if let Some(unit) = self.named_unit(name) {
            return unit;
        }
        if let Some(item) = declared {
            return self.not_a_value(item, name);
        }
        match (self.only_case(name), self.rules.in_library(name)) {
            (Err(error), _) => self.reject(*error),
            (Ok(Some(case)), _) => self.construct_case(case, name, Vec::new(), span),
            (Ok(None), Some(&[item])) if self.is_value(item) => {
                self.link_item(name, item);
                self.read_item(item, span)
            }
            (Ok(None), items) => self.named_place(name).unwrap_or_else(|| match items {
                Some(items) => self.not_a_value(items[0], name),
                None => self.unknown_name(name, want),
            }),
        }
    }

    /// The program's own declaration that `name` means.
    pub(in crate::check) fn declaration(&self, name: &Name) -> Option<ItemId> {
        let original = self.scope.original.filter(|_| name.text == "original");
        original.or_else(|| self.rules.declared(&name.text, name.span.file))
    }

    fn is_value(&self, item: ItemId) -> bool {
        ["setting", "var"].contains(&self.rules.items[item].keyword.as_str())
    }

    pub(in crate::check) fn read_item(&mut self, item: ItemId, span: Span) -> Expr {
        let constant = self.value_of(item, span);
        let is_state = self.rules.items[item].keyword == "var" && self.scope.original != Some(item);
        if !is_state {
            self.scope.read_a_setting = true;
            self.scope.read_original |= self.scope.original == Some(item);
            return constant.at(span);
        }
        if self.rules.items[item].about.secret.is_some() {
            return self.read_secret_var(item, span);
        }
        let global = Variable::Global(self.globals.insert_full(Global::Var(item), constant.word).0);
        Expr::new(Kind::Get(global), [], constant.ty.unbounded(), span).after(constant.assumptions)
    }

    fn unless_also_a_case(
        &mut self,
        value: Expr,
        name: &Name,
        declared: Span,
        case: Option<CaseId>,
    ) -> Expr {
        let case = case.filter(|_| !self.is_in_library(name.span));
        let Some((id, _)) = case.filter(|case| *value.ty.present() == Type::Enum(case.0)) else {
            return value;
        };
        let (text, owner) = (&name.text, &self.types.enums[id].name);
        let error =
            Diagnostic::error("ambiguous-name", format!("`{text}` could mean two things here"))
                .label(name.span, format!("this could be the case of `{owner}`"))
                .label(declared, "or the value declared here")
                .help(format!(
                    "Write `{owner}.{text}` for the case, or give the other a different name."
                ));
        self.reject(error)
    }

    pub(in crate::check) fn expected_case(&self, name: &str, want: &Want) -> Option<CaseId> {
        let Type::Enum(id) = want.value_hint()? else { return None };
        Some((*id, self.types.enums[*id].position(name)?))
    }

    /// The case called `name`, if just one enum has it. The program's enums hide the library's.
    pub(super) fn only_case(&self, name: &Name) -> Result<Option<CaseId>, Box<Diagnostic>> {
        let mut enums = self.declared.by_case.get(&name.text).cloned().unwrap_or_default();
        if self.is_in_library(name.span) {
            enums.retain(|&id| {
                self.is_in_library(self.rules.items[self.declared.enum_items[id]].name.span)
            });
        }
        let case = |id: usize| Some((id, self.types.enums[id].position(&name.text)?));
        // A private case must not make another file ambiguous.
        let rank = |&id: &usize| {
            let item = &self.rules.items[self.declared.enum_items[id]];
            let Body::Enum(members) = &item.body else { return 0 };
            let is_private =
                item.about.private || case(id).is_some_and(|(_, at)| members[at].about.private);
            if self.is_in_library(item.name.span) { 2 } else { u8::from(is_private) }
        };
        let best = enums.iter().map(rank).min();
        enums.retain(|id| Some(rank(id)) == best);
        if enums.len() < 2 {
            return Ok(enums.pop().and_then(case));
        }
        let full: Vec<String> = enums
            .iter()
            .map(|&id| format!("{}.{}", self.types.enums[id].name, name.text))
            .collect();
        let message = format!("`{}` is a case of more than one enum", name.text);
        let help = format!("Write {}.", quoted_list(full.iter().map(String::as_str), "or"));
        Err(Diagnostic::error("ambiguous-name", message).at(name.span).help(help).into())
    }

    /// Whether `written` is a bare name that only the expected type could make a case of.
    pub(super) fn needs_a_hint(&self, written: &tree::Expr) -> bool {
        written.as_name().is_some_and(|text| {
            let name = Name { text: text.to_owned(), span: written.span };
            self.declared.by_case.contains_key(text)
                && self.scope.find(text).is_none()
                && !self.is_own_field(text)
                && !self.is_unit_name(text, written.span)
                && self.declaration(&name).is_none_or(|item| !self.is_value(item))
        })
    }

    fn not_a_value(&mut self, item: ItemId, name: &Name) -> Expr {
        self.link_item(name, item);
        let (text, keyword) = (&name.text, self.rules.items[item].keyword.as_str());
        let owners = self.declared.by_case.get(text).map(|enums| &self.types.enums[enums[0]].name);
        let help = match (keyword, owners) {
            _ if matches!(self.rules.items[item].body, Body::Broken) => {
                return Expr::error(name.span);
            }
            _ if text == "any" => {
                "`any` stands for every value only in a key cell or a `match`.".to_owned()
            }
            ("rule", None) if Special::named(text) == Some(Special::Draw) => "A battle is drawn when the clock runs out and `victory` still gives `none`. To draw from a list, write `draw(...)`.".to_owned(),
            ("sequence", None) if text == "turn" => "For the number of the turn, write `turn_number()`.".to_owned(),
            (_, Some(owner)) => format!("For the case, write `{owner}.{text}`."),
            ("enum", _) => {
                format!("Name one of its cases, or write `all({text})` for a list of them.")
            }
            ("unit", _) => {
                format!("For those in play, write `units({text})`; to make one, `{text}(...)`.")
            }
            ("measure", _) => "Write an amount with its unit.".to_owned(),
            _ if self.written_parameters(item).is_empty() && keyword != "record" => {
                format!("Write `{text}()`.")
            }
            _ => format!("Give it its inputs in brackets: `{text}(...)`."),
        };
        let message = match keyword {
            "enum" => format!("`{text}` is an enum, not one value"),
            "modifiers" => format!("`{text}` is a list of modifiers, not a value by itself"),
            _ => format!("`{text}` is a {keyword}, not a value by itself"),
        };
        self.reject(Diagnostic::error("not-a-value", message).at(name.span).help(help))
    }

    fn unknown_name(&mut self, name: &Name, want: &Want) -> Expr {
        let text = name.text.as_str();
        let hint = want.value_hint();
        if hint == Some(&Type::Error) {
            return Expr::error(name.span);
        }
        if hint.is_some_and(|ty| self.is_place(ty)) {
            return self.unknown_place(name);
        }
        let values = self.rules.names.iter().filter(|(_, items)| self.is_value(items[0]));
        let values = self
            .scope
            .names()
            .chain(values.map(|(name, _)| name.as_str()))
            .chain(self.unit_names())
            .chain(self.place_names().map(|name| name.text.as_str()));
        let (message, help) = match hint {
            Some(&Type::Enum(id)) => {
                let declared = &self.types.enums[id];
                let cases = declared.cases.iter().map(|case| case.name.as_str());
                let is_part = |case: &&str| case.split('_').any(|word| word == text);
                let help = cases
                    .clone()
                    .find(is_part)
                    .map(Remark::guess)
                    .or_else(|| did_you_mean(text, cases.clone().chain(values)))
                    .or_else(|| guess_or_list(text, cases))
                    .or_else(|| how_to_declare(&declared.name, text).map(Remark::from));
                (format!("`{}` has no case called `{text}`", declared.name), help)
            }
            _ => {
                let others =
                    self.declared.by_case.keys().chain(self.rules.names.keys()).map(String::as_str);
                let help =
                    special_advice(text).or_else(|| did_you_mean(text, values.chain(others)));
                let lost = self.scope.in_query && self.rules.layers.len() == 1;
                (format!("I do not know the name `{text}`"), help.or(lost.then(|| NO_RULES.into())))
            }
        };
        let error = Diagnostic::error("unknown-name", message).at(name.span).maybe_help(help);
        self.reject(self.note_removal(error, text))
    }

    pub(in crate::check) fn note_removal(&self, error: Diagnostic, name: &str) -> Diagnostic {
        match self.rules.removed.get(name) {
            Some(&at) => {
                let message = format!("`{name}` was removed, but is still used here");
                Diagnostic { message, help: None, ..error.label(at, "it was removed here") }
            }
            None => error,
        }
    }

    /// The enum that `written` names, as in `Order.hold`.
    pub(in crate::check) fn named_enum(&self, written: &tree::Expr) -> Option<usize> {
        let text = written.as_name().filter(|text| self.scope.find(text).is_none())?;
        let item = self.type_item(&Name { text: text.to_owned(), span: written.span })?;
        if let Type::Enum(id) = self.declared.by_item.get(&item)? { Some(*id) } else { None }
    }

    pub(in crate::check) fn qualified_case(
        &mut self,
        id: usize,
        name: &Name,
        arguments: Vec<Argument>,
        span: Span,
    ) -> Expr {
        self.note_choice(name.span, || Choice::Case(id));
        match self.types.enums[id].position(&name.text) {
            Some(position) => self.construct_case((id, position), name, arguments, span),
            None => self.unknown_name(name, &Want::Like(Type::Enum(id))),
        }
    }
}

/// The library's `Side` and `Terrain` have no cases, and only stand in for the rules' own.
fn how_to_declare(owner: &str, case: &str) -> Option<String> {
    match LibraryType::named(owner)? {
        LibraryType::Side => {
            Some(format!("The rules name no sides. Write `sides {case}, ...` in them."))
        }
        LibraryType::Terrain => {
            Some(format!("The rules name no terrain. Write `enum Terrain {{ {case} }}`."))
        }
        _ => None,
    }
}

pub const NO_RULES: &str = "No rules are loaded. Name them with `-r`, as in `-r my_game.rules`.";

/// Advice for words from other languages, and for dice run together with what follows.
pub fn special_advice(name: &str) -> Option<Remark> {
    let sides = name
        .strip_prefix('d')
        .map_or(0, |rest| rest.bytes().take_while(u8::is_ascii_digit).count());
    Some(match name {
        "original" => "`original` has a meaning only inside a `replace`.".into(),
        "log" => "Write `log` with no brackets: `log \"text\"`.".into(),
        "null" | "nil" | "None" => Remark::guess("none"),
        "True" | "yes" => Remark::guess("true"),
        "False" | "no" => Remark::guess("false"),
        "floor" => Remark::guess("round_down"),
        "ceil" | "ceiling" => Remark::guess("round_up"),
        "len" | "length" => Remark::guess("size"),
        "filter" => Remark::guess("where"),
        _ if sides > 0 => {
            format!("For a die, leave a space: `{} {}`.", &name[..=sides], &name[sides + 1..])
                .into()
        }
        _ => {
            let (count, sides) = name.rsplit_once('d')?;
            sides
                .parse::<u32>()
                .ok()
                .map(|_| format!("For that many dice, leave a space: `{count} d{sides}`.").into())?
        }
    })
}

//! Patterns: what stands in a key cell, before `=>` in a `match`, and after `is`.

mod arms;
mod coverage;
mod gaps;
mod test;

pub use coverage::{Coverage, Cut, Domain};
pub use gaps::overlap_warning;

use enfilade_grammar::Diagnostic;
use enfilade_grammar::suggest::guess_or_list;
use enfilade_grammar::tree::{self, ExprKind, Name};
use enfilade_values::{NONE, Range, Type, Word};

use super::constant::NotConstant;
use super::expr::Needed;
use super::{Checker, Want};
use crate::program::{Expr, LocalId};

/// A checked key of a table, arm of a `match`, or right side of `is`.
#[derive(Clone, Debug)]
pub enum Pattern {
    Any,
    /// Anything, under a name.
    Bind(LocalId),
    /// One value, which may be `none`.
    Value(Word),
    Range(Range),
    Case(usize, Vec<Pattern>),
    Tuple(Vec<Pattern>),
    Either(Vec<Pattern>),
    /// A value or a range that is not known until the rules run.
    Computed(Expr),
}

/// What a pattern's constants came from.
#[derive(Clone, Debug, Default)]
pub struct Basis {
    pub from_setting: bool,
    pub assumptions: Vec<Expr>,
}

impl Pattern {
    pub fn alternatives(&self) -> &[Pattern] {
        if let Pattern::Either(alternatives) = self {
            alternatives
        } else {
            std::slice::from_ref(self)
        }
    }

    pub fn either(alternatives: Vec<Pattern>) -> Pattern {
        <[Pattern; 1]>::try_from(alternatives).map_or_else(Pattern::Either, |[only]| only)
    }

    /// Whether this pattern, or one inside it, passes `test`.
    pub fn mentions(&self, test: &impl Fn(&Pattern) -> bool) -> bool {
        let (Pattern::Case(_, parts) | Pattern::Tuple(parts) | Pattern::Either(parts)) = self
        else {
            return test(self);
        };
        test(self) || parts.iter().any(|part| part.mentions(test))
    }

    /// Whether the two are written with the same values, in whatever order.
    pub fn same_as(&self, other: &Pattern) -> bool {
        let same = |a: &[Pattern], b: &[Pattern]| a.iter().zip(b).all(|(a, b)| a.same_as(b));
        let within =
            |a: &[Pattern], b: &[Pattern]| a.iter().all(|a| b.iter().any(|b| a.same_as(b)));
        match (self, other) {
            (Pattern::Any | Pattern::Bind(_), Pattern::Any | Pattern::Bind(_)) => true,
            (Pattern::Value(a), Pattern::Value(b)) => a == b,
            (Pattern::Range(a), Pattern::Range(b)) => a == b,
            (Pattern::Case(x, a), Pattern::Case(y, b)) => x == y && same(a, b),
            (Pattern::Tuple(a), Pattern::Tuple(b)) => same(a, b),
            (Pattern::Either(a), Pattern::Either(b)) => within(a, b) && within(b, a),
            _ => false,
        }
    }
}

impl Checker<'_> {
    /// Patterns separated by commas, for a value of type `ty`.
    pub(super) fn alternatives(&mut self, written: &[tree::Expr], ty: &Type) -> (Pattern, Basis) {
        let mut basis = Basis::default();
        let outer = std::mem::take(&mut self.scope.read_a_setting);
        let alternatives: Vec<Pattern> =
            written.iter().map(|one| self.pattern(one, ty, &mut basis)).collect();
        basis.from_setting = self.scope.read_a_setting;
        self.scope.read_a_setting |= outer;
        let naming = alternatives
            .iter()
            .position(|one| one.mentions(&|part| matches!(part, Pattern::Bind(_))));
        if let Some(at) = naming.filter(|_| alternatives.len() > 1) {
            let error = Diagnostic::error(
                "bad-pattern",
                "This names a field, which the other choices would leave unset",
            );
            self.report(
                error
                    .at(written[at].span)
                    .help("Give it a line of its own, or write `any` for the field."),
            );
        }
        (Pattern::either(alternatives), basis)
    }

    fn pattern(&mut self, written: &tree::Expr, ty: &Type, basis: &mut Basis) -> Pattern {
        let written = written.unbracketed();
        let want = Want::Like(ty.clone());
        let case = |checker: &Self, receiver: Option<&tree::Expr>, name: &str| {
            let is_named = |id: usize| {
                receiver.is_none_or(|receiver| checker.named_enum(receiver) == Some(id))
            };
            let found = checker.expected_case(name, &want).filter(|&(id, _)| is_named(id));
            found.filter(|&(id, at)| !checker.types.enums[id].cases[at].fields.is_empty())
        };
        let found = match (&written.kind, ty.present()) {
            (ExprKind::Name(name), _)
                if is_wildcard(name) && self.expected_case(name, &want).is_none() =>
            {
                return Pattern::Any;
            }
            (ExprKind::Tuple(parts), Type::Tuple(types)) if parts.len() == types.len() => {
                return Pattern::Tuple(
                    parts
                        .iter()
                        .zip(types.iter())
                        .map(|(p, ty)| self.pattern(p, ty, basis))
                        .collect(),
                );
            }
            (ExprKind::Name(name), _) if self.scope.find(name).is_none() => {
                case(self, None, name).map(|c| (c, &[][..]))
            }
            (ExprKind::Field(receiver, name), _) => {
                case(self, Some(receiver), &name.text).map(|c| (c, &[][..]))
            }
            (ExprKind::Call { receiver, name, arguments }, _) => {
                case(self, receiver.as_deref(), &name.text).map(|case| (case, &arguments[..]))
            }
            _ => None,
        };
        match found {
            Some((case, arguments)) => {
                self.link_pattern(written, case);
                self.case_pattern(case, arguments, basis)
            }
            None => {
                self.check_range_for_modifier(written, Needed::Range);
                let value = self.value(written, &want);
                self.value_pattern(value, ty, basis)
            }
        }
    }

    fn case_pattern(
        &mut self,
        (id, at): (usize, usize),
        arguments: &[tree::Argument],
        basis: &mut Basis,
    ) -> Pattern {
        let case = self.types.enums[id].cases[at].clone();
        let mut parts = vec![None; case.fields.len()];
        for (index, tree::Argument { label, value }) in arguments.iter().enumerate() {
            let meant =
                self.fields_as_written(self.declared.enum_items[id], Some(&case.name), value.span);
            let label = label.as_ref().or(meant.get(index));
            let names = case.fields.iter().map(|field| field.name.as_str());
            let place = label
                .map_or(Some(index), |label| names.clone().position(|name| name == label.text));
            let Some(place) = place.filter(|&place| matches!(parts.get(place), Some(None))) else {
                let error = Diagnostic::error(
                    "bad-pattern",
                    format!(
                        "`{}` has only {}, once each",
                        case.name,
                        enfilade_grammar::suggest::quoted_list(names.clone(), "and")
                    ),
                );
                self.report(
                    error
                        .at(value.span)
                        .maybe_help(label.and_then(|l| guess_or_list(&l.text, names))),
                );
                continue;
            };
            let declared = &case.fields[place].ty;
            let ty = declared.unbounded();
            let is_new = |name: &&str| {
                !is_wildcard(name) && self.expected_case(name, &Want::Like(ty.clone())).is_none()
            };
            parts[place] = Some(match value.as_name().filter(is_new) {
                Some(text) => {
                    let name = Name { text: text.to_owned(), span: value.span };
                    Pattern::Bind(self.scope.declare(&name, declared.clone(), false))
                }
                None => self.pattern(value, &ty, basis),
            });
        }
        Pattern::Case(at, parts.into_iter().map(|part| part.unwrap_or(Pattern::Any)).collect())
    }

    pub(super) fn value_pattern(&mut self, value: Expr, ty: &Type, basis: &mut Basis) -> Pattern {
        let is_range =
            matches!(value.ty, Type::Range(_)) && !matches!(ty.present(), Type::Range(_));
        let wanted = if is_range { ty.present().clone().range() } else { ty.clone() };
        let value = self.convert(value, &wanted);
        let constant = match self.evaluate(&value) {
            Ok(constant) => constant,
            Err(NotConstant::Does(..)) => return Pattern::Computed(value),
            Err(why) => {
                self.not_constant(why, "A pattern");
                return Pattern::Computed(Expr::error(value.span));
            }
        };
        basis.assumptions.extend(constant.assumptions);
        match is_range.then(|| Range::load(&self.heap, constant.word)) {
            Some(range) if range.low != range.high => Pattern::Range(range),
            single => self.one_value(single.map_or(constant.word, |range| range.low.1), ty),
        }
    }

    /// A tuple or a case is taken apart, so that it can be compared with patterns for its parts.
    fn one_value(&self, word: Word, ty: &Type) -> Pattern {
        match ty.present() {
            _ if word == NONE && matches!(ty, Type::Optional(_)) => Pattern::Value(NONE),
            Type::Tuple(types) => Pattern::Tuple(
                self.heap
                    .get(word)
                    .iter()
                    .zip(types.iter())
                    .map(|(&w, ty)| self.one_value(w, ty))
                    .collect(),
            ),
            Type::Enum(id) if self.types.enums[*id].has_fields() => {
                let (at, words) = self.heap.case(word);
                let fields = words.iter().zip(&self.types.enums[*id].cases[at].fields);
                Pattern::Case(
                    at,
                    fields
                        .map(|(&word, field)| self.one_value(word, &field.ty.unbounded()))
                        .collect(),
                )
            }
            _ => Pattern::Value(word),
        }
    }
}

fn is_wildcard(name: &str) -> bool {
    name == "any" || name == "_"
}

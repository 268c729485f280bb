//! The inputs that are checked for, and how to name the ones that are missed.

use std::ops::Range as Between;

use enfilade_grammar::tree::{Action, Body, Member, Name};
use enfilade_grammar::{Diagnostic, Span, join_words};
use enfilade_stdlib::Op;
use enfilade_stdlib::library::LibraryType;
use enfilade_values::number::Rounding;
use enfilade_values::{Edge, NONE, Range, Rational, Type};

use super::coverage::{Cut, whole};
use super::{Coverage, Domain, Pattern};
use crate::check::Checker;
use crate::program::Expr;

impl Checker<'_> {
    /// Lengths begin at zero, unless the patterns for them speak of less.
    pub(in crate::check) fn domain(&self, ty: &Type, patterns: &[&Pattern]) -> Domain {
        let present = ty.present();
        let is_extent = [LibraryType::Length, LibraryType::Distance, LibraryType::Hexes]
            .into_iter()
            .any(|name| self.is_measure(present, name));
        let sign = |word: i64| self.heap.compare_numbers(word, 0);
        let speaks_of_less = |pattern: &Pattern| match pattern {
            Pattern::Value(word) => *word != NONE && sign(*word).is_lt(),
            Pattern::Range(range) if range.low.0 == Edge::Endless => sign(range.high.1).is_le(),
            Pattern::Range(range) => sign(range.low.1).is_lt(),
            _ => false,
        };
        let from_zero =
            is_extent && !patterns.iter().any(|pattern| pattern.mentions(&speaks_of_less));
        Domain { ty: ty.clone(), from_zero }
    }

    /// A test for the values that coverage takes no account of, if the type has any.
    pub(in crate::check) fn outside_domain(
        &mut self,
        subject: &Expr,
        patterns: &[&Pattern],
    ) -> Option<Expr> {
        let ty = subject.ty.present().clone();
        let span = subject.span;
        let present = subject.clone().typed(ty.clone());
        let mut tests = Vec::new();
        if self.domain(&ty, patterns).from_zero {
            tests.push(Expr::test(
                Op::Less(ty.clone()),
                present.clone(),
                Expr::constant(0, ty.clone(), span),
            ));
        }
        if self.is_measure(&ty, LibraryType::Hexes) {
            let one = self.number(&Rational::ONE, ty.clone(), span);
            let rounded =
                Expr::op(Op::RoundToStep(Rounding::Down), [present.clone(), one], ty, span);
            tests.push(Expr::test(Op::Equal, rounded, present).negated());
        }
        (!tests.is_empty()).then(|| subject.clone().is_none().negated().and(Expr::any(tests, span)))
    }

    pub(in crate::check) fn outside_domain_help(&self, ty: &Type) -> Option<String> {
        let ty = ty.present();
        if self.is_measure(ty, LibraryType::Hexes) {
            return Some("Hexes are looked up as whole numbers, from zero.".to_owned());
        }
        self.domain(ty, &[])
            .from_zero
            .then(|| format!("A {} is looked up from zero.", self.types.name(ty)))
    }

    pub(in crate::check) fn too_intricate(&mut self, span: Span) {
        let error =
            Diagnostic::error("too-intricate", "This has too many combinations to check for gaps");
        self.report(error.at(span).help("Split it in two."));
    }

    /// Each gap as a key for each input; `any` where the input does not matter.
    pub(in crate::check) fn gap_keys(
        &mut self,
        domains: &[Domain],
        coverage: &Coverage,
    ) -> Vec<Vec<String>> {
        let keys_of = |gap: &Vec<Between<Cut>>| {
            let mut rest = &gap[..];
            domains
                .iter()
                .map(|domain| self.describe(&domain.ty, domain.from_zero, &mut rest))
                .collect()
        };
        let mut keys: Vec<Vec<String>> = coverage.gaps.iter().map(keys_of).collect();
        keys.dedup();
        keys
    }

    /// Takes the axes of one input off the front of `gap`.
    fn describe(&mut self, ty: &Type, from_zero: bool, gap: &mut &[Between<Cut>]) -> String {
        let Some((stretch, rest)) = gap.split_first() else { return "any".to_owned() };
        *gap = rest;
        let inner: Vec<Type> = self.inner_types(ty).into_iter().cloned().collect();
        let mut inner = inner
            .iter()
            .map(|inner| self.describe(inner, from_zero, gap))
            .collect::<Vec<_>>()
            .into_iter();
        let holds = |at: usize| stretch.start <= whole(at) && whole(at) < stretch.end;
        let names: Vec<String> = match ty {
            Type::Tuple(_) => return format!("({})", inner.collect::<Vec<_>>().join(", ")),
            Type::Optional(_) => {
                vec!["none".to_owned(), inner.collect::<String>().replace("any", "any value")]
            }
            Type::Bool => vec!["false".to_owned(), "true".to_owned()],
            Type::Enum(id) => {
                let with_fields = |case: &enfilade_values::Case| {
                    let fields: Vec<String> = inner.by_ref().take(case.fields.len()).collect();
                    let matters = fields.iter().any(|field| field != "any");
                    if matters {
                        format!("{}({})", case.name, fields.join(", "))
                    } else {
                        case.name.clone()
                    }
                };
                self.types.enums[*id].cases.iter().map(with_fields).collect()
            }
            _ if ty.is_numeric() => return self.describe_numbers(ty, from_zero, stretch),
            _ => return "any".to_owned(),
        };
        let held: Vec<&str> =
            (0..names.len()).filter(|&at| holds(at)).map(|at| names[at].as_str()).collect();
        if held.len() == names.len() && names.len() > 1 {
            "any".to_owned()
        } else {
            held.join(", ")
        }
    }

    fn describe_numbers(&mut self, ty: &Type, from_zero: bool, stretch: &Between<Cut>) -> String {
        let is_continuous = self.is_continuous(ty);
        let end = |cut: &Cut, is_high: bool| match cut {
            Cut::At(amount, false) if is_high && !is_continuous => {
                Some((amount - Rational::ONE, true))
            }
            Cut::At(amount, is_after) => Some((amount.clone(), *is_after == is_high)),
            _ => None,
        };
        let (low, high) = (end(&stretch.start, false), end(&stretch.end, true));
        let low = low.filter(|low| {
            !from_zero || *low != (Rational::ZERO, true) || high.as_ref() == Some(low)
        });
        let mut show =
            |(amount, is_included): (Rational, bool)| match self.heap.store_number(&amount) {
                Ok(word) if ty.is_fraction() => {
                    (self.types.show(&mut self.heap, ty, word), is_included)
                }
                _ => (amount.to_string(), is_included),
            };
        let from = |(low, is_included): (String, bool)| {
            if is_included { format!("{low}+") } else { format!("over {low}") }
        };
        let to = |(high, is_included): (String, bool)| {
            format!("{} {high}", if is_included { "up to" } else { "under" })
        };
        match (low.map(&mut show), high.map(&mut show)) {
            (None, None) => "any".to_owned(),
            (Some(low), None) => from(low),
            (None, Some(high)) => to(high),
            (Some(low), Some(high)) if low == high && low.1 => low.0,
            (Some((low, true)), Some((high, true))) => format!("{low}..{high}"),
            (Some(low), Some(high)) => format!("{} and {}", from(low), to(high)),
        }
    }

    /// The gaps in a sentence: "weapon `carbine` with range `over 12in`, or ...".
    pub(in crate::check) fn name_gaps(names: &[&str], gaps: &[Vec<String>]) -> String {
        let name_gap = |keys: &Vec<String>| {
            let narrowed = names.iter().zip(keys).filter(|(_, key)| *key != "any");
            let parts: Vec<String> =
                narrowed.map(|(name, key)| format!("{name} `{key}`").trim().to_owned()).collect();
            if parts.is_empty() { "other values".to_owned() } else { parts.join(" with ") }
        };
        let mut named: Vec<String> = gaps.iter().take(4).map(name_gap).collect();
        named.extend((gaps.len() > 4).then(|| "some others".to_owned()));
        join_words(named, "or")
    }

    /// The cases in `ty` that a variant added after the text at `written` was written.
    pub(in crate::check) fn later_cases(&self, ty: &Type, written: Span) -> Vec<(usize, &Name)> {
        let Type::Enum(id) = ty.present() else { return Vec::new() };
        let item = self.declared.enum_items[*id];
        let Body::Enum(members) = &self.rules.items[item].body else { return Vec::new() };
        let was_there = |name: &str| match &self.rules.first_version(item).body {
            Body::Enum(first) if self.rules.items[item].previous.is_some() => {
                first.iter().any(|member| member.name.text == name)
            }
            _ => false,
        };
        let is_later = |member: &Member| {
            member.action != Action::Replace
                && self.rules.layer_of(member.name.span.file) > self.rules.layer_of(written.file)
                && !was_there(&member.name.text)
        };
        members
            .iter()
            .enumerate()
            .filter(|(_, member)| is_later(member))
            .map(|(at, member)| (at, &member.name))
            .collect()
    }

    /// The later cases of `ty` that none of `patterns` names.
    pub(in crate::check) fn unnamed_later_cases(
        &self,
        ty: &Type,
        written: Span,
        patterns: &[&Pattern],
    ) -> Vec<Name> {
        let names = |at: usize, pattern: &Pattern| match pattern {
            Pattern::Value(word) => *word == at as i64,
            Pattern::Case(case, _) => *case == at,
            Pattern::Range(range) => range.contains(&self.types, &self.heap, &Type::Int, at as i64),
            _ => false,
        };
        let is_named = |at: usize| {
            patterns.iter().flat_map(|pattern| pattern.alternatives()).any(|one| names(at, one))
        };
        self.later_cases(ty, written)
            .into_iter()
            .filter(|&(at, _)| !is_named(at))
            .map(|(_, name)| name.clone())
            .collect()
    }

    /// Whether some value is named by both patterns. `any` names none.
    pub(in crate::check) fn patterns_meet(&self, a: &Pattern, b: &Pattern, ty: &Type) -> bool {
        let stretch = |pattern: &Pattern| match *pattern {
            Pattern::Value(word) if word != NONE => Some(
                self.stretch(&Range::new(Edge::Included, Edge::Included, &[word]), ty.present()),
            ),
            Pattern::Range(range) => Some(self.stretch(&range, ty.present())),
            _ => None,
        };
        let meets = |a: Between<Cut>| {
            b.alternatives().iter().filter_map(stretch).any(|b| a.start < b.end && b.start < a.end)
        };
        a.alternatives().iter().filter_map(stretch).any(meets)
    }

    /// Whether both patterns have an `a..b`, and the two overlap without being the same.
    pub(in crate::check) fn ranges_overlap(&self, a: &Pattern, b: &Pattern, ty: &Type) -> bool {
        let closed = |pattern: &Pattern| match pattern {
            Pattern::Range(range)
                if range.low.0 == Edge::Included && range.high.0 == Edge::Included =>
            {
                Some(*range)
            }
            _ => None,
        };
        let is_ordered =
            |low, high| self.types.compare(&self.heap, ty.present(), low, high).is_le();
        a.alternatives().iter().filter_map(closed).any(|a| {
            let mut others = b.alternatives().iter().filter_map(closed);
            others.any(|b| a != b && is_ordered(a.low.1, b.high.1) && is_ordered(b.low.1, a.high.1))
        })
    }
}

pub fn overlap_warning(later: Span, earlier: Span) -> Diagnostic {
    Diagnostic::warning("overlap", "These two ranges overlap")
        .at(later)
        .label(earlier, "this one comes first, so it wins")
        .help("`a..b` includes both ends. Move one end, or write the bands as `up to ...`.")
}

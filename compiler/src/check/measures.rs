//! Units of measure, the scales that tie kinds together, and `rescale`.

use enfilade_grammar::suggest::{did_you_mean, quoted_list};
use enfilade_grammar::tree::{self, Action, Body, Declaration, ExprKind, Member, MemberBody, Name};
use enfilade_grammar::{Diagnostic, Remark, Span};
use enfilade_stdlib::Op;
use enfilade_stdlib::library::{LibraryName, LibraryType};
use enfilade_values::number::Arithmetic;
use enfilade_values::{Dimension, Measure, Rational, Type, Unit, Value};
use indexmap::IndexMap;

use super::expr::literal_number;
use super::{Checker, Want};
use crate::flatten::already_declared;
use crate::program::{Expr, Kind};
use crate::rules::Item;

/// The units of measure, scales and rescaling that the rules declare.
#[derive(Default)]
pub struct Measures {
    /// For each unit: its kind, its place in the kind, and where it is declared.
    units: IndexMap<String, (usize, usize, Span)>,
    /// The same as the library sees them, with none hidden.
    library_units: IndexMap<String, (usize, usize, Span)>,
    /// The library's kinds, which are declared first.
    in_library: usize,
    pub scales: Vec<Scale>,
    pub rescale: Option<Rescale>,
}

/// A `rescale` declaration, which multiplies each length that the rules write.
pub struct Rescale {
    pub factor: Rational,
    /// The units that, in the variant which rescales and in those built on it, can only be meant
    /// for the new table: `cm` and `mm` after `rescale 1in = 1cm`.
    pub new_units: Vec<String>,
    span: Span,
}

/// A `scale` declaration, which converts between two kinds of measure.
pub struct Scale {
    pub kinds: [usize; 2],
    /// Grains of each kind that stand for the same thing.
    pub amounts: [Rational; 2],
    pub span: Span,
    assumptions: Vec<Expr>,
}

impl Scale {
    fn ties(&self, kinds: [usize; 2]) -> bool {
        kinds.iter().all(|kind| self.kinds.contains(kind))
    }
}

impl Checker<'_> {
    pub(super) fn declare_measure(&mut self, item: &Item, members: &[Member]) -> Type {
        let kind = self.types.measures.len();
        self.types.measures.push(Measure { name: item.name.text.clone(), ..Measure::default() });
        self.measures.in_library += usize::from(self.is_in_library(item.name.span));
        for Member { name, body, .. } in members {
            let MemberBody::Unit(size) = body else { continue };
            let grains = self.unit_size(kind, name, size.as_ref());
            let units = &mut self.types.measures[kind].units;
            let earlier =
                self.measures.units.insert(name.text.clone(), (kind, units.len(), name.span));
            if self.rules.layer_of(name.span.file) == 0 {
                self.measures
                    .library_units
                    .insert(name.text.clone(), (kind, units.len(), name.span));
            }
            units.push(Unit { name: name.text.clone(), grains });
            if let Some((_, _, span)) = earlier.filter(|earlier| !self.is_in_library(earlier.2)) {
                self.report(
                    already_declared(name, span).help("Each unit needs a name of its own."),
                );
            }
        }
        if self.types.measures[kind].units.is_empty() {
            let error = Diagnostic::error(
                "empty-declaration",
                format!("`{}` has no units", item.name.text),
            );
            self.types.measures[kind]
                .units
                .push(Unit { name: String::new(), grains: Rational::ONE });
            self.report(error.at(item.name.span));
        }
        Type::Measure(Dimension::of(kind))
    }

    fn unit_size(&mut self, kind: usize, name: &Name, size: Option<&tree::Expr>) -> Rational {
        let first = self.types.measures[kind].units.first().map(|unit| unit.name.clone());
        let grains = match size {
            None if first.is_none() => Some(Rational::ONE),
            Some(size) if self.is_in_library(size.span) && size.is_literal_number() => {
                literal_number(size)
            }
            _ => size
                .and_then(|size| self.literal_measure(size))
                .filter(|m| m.0 == kind)
                .map(|m| m.2),
        };
        grains.filter(|grains| *grains > Rational::ZERO).unwrap_or_else(|| {
            let help = match first {
                Some(first) => format!(
                    "Give it in terms of an earlier unit, as in `{} = 10 {first}`.",
                    name.text
                ),
                None => {
                    "The first unit needs no size: the others are given in terms of it.".to_owned()
                }
            };
            let error = Diagnostic::error(
                "unit-size",
                format!("I cannot tell how large one `{}` is", name.text),
            );
            self.report(error.at(name.span).help(help));
            Rational::ONE
        })
    }

    /// The kind, unit and grains of something like `25mm`.
    fn literal_measure(&self, written: &tree::Expr) -> Option<(usize, usize, Rational)> {
        let ExprKind::Measure(amount, unit) = &written.kind else { return None };
        let &(kind, unit, _) = self.measures.units.get(&unit.text)?;
        Some((kind, unit, literal_number(amount)? * &self.types.measures[kind].units[unit].grains))
    }

    pub(super) fn is_in_library(&self, span: Span) -> bool {
        self.rules.layer_of(span.file) == 0
    }

    /// Whether `ty` is the library's `measure`.
    pub(super) fn is_measure(&self, ty: &Type, measure: LibraryType) -> bool {
        let Type::Measure(dimension) = ty else { return false };
        let name = measure.name();
        dimension
            .kind()
            .is_some_and(|k| k < self.measures.in_library && self.types.measures[k].name == name)
    }

    pub(super) fn is_rescaled(&self, ty: &Type) -> bool {
        self.measures.rescale.is_some() && self.is_measure(ty, LibraryType::Length)
    }

    pub(super) fn declare_scales(&mut self) {
        let rules = self.rules;
        for unit in rules.layers.iter().skip(1).flat_map(|layer| &layer.units) {
            self.show_results_in(unit);
        }
        for declaration in &rules.unnamed {
            if let Body::Rescale(from, to) = &declaration.body {
                self.declare_rescale(from, to, declaration.name.span);
            }
        }
        for declaration in &rules.unnamed {
            if let Body::Scale(left, right) = &declaration.body {
                self.declare_scale(declaration, [left, right]);
            }
        }
    }

    fn show_results_in(&mut self, unit: &str) {
        let Some(&(kind, unit, _)) = self.measures.units.get(unit) else { return };
        let is_fixed = self.is_rescaled(&Type::Measure(Dimension::of(kind)));
        let Measure { units, shown_in, .. } = &mut self.types.measures[kind];
        // `1 hex` does not make every result read `3 hex`.
        let unit =
            units.iter().position(|first| first.grains == units[unit].grains).unwrap_or(unit);
        if !is_fixed && !shown_in.contains(&unit) {
            shown_in.push(unit);
        }
    }

    fn declare_rescale(&mut self, from: &tree::Expr, to: &tree::Expr, span: Span) {
        let length = |side| {
            let found =
                self.literal_measure(side).filter(|(_, _, grains)| *grains > Rational::ZERO);
            found.filter(|(kind, ..)| {
                self.is_measure(&Type::Measure(Dimension::of(*kind)), LibraryType::Length)
            })
        };
        let error = match (length(from).zip(length(to)), &self.measures.rescale) {
            (_, Some(earlier)) => Diagnostic::error("bad-rescale", "Only one `rescale` is allowed")
                .at(span)
                .label(earlier.span, "it is already rescaled here"),
            (None, _) => {
                Diagnostic::error("bad-rescale", "`rescale` needs a length above zero on each side")
                    .at(span)
                    .help("Write it like `rescale 1in = 1cm`.")
            }
            (Some(((_, old_unit, from), (kind, unit, to))), None) => {
                let new_units = self.units_of_new_table(kind, old_unit, unit);
                self.measures.rescale = Some(Rescale { factor: to / from, new_units, span });
                self.types.measures[kind].shown_in = vec![unit];
                return;
            }
        };
        self.report(error);
    }

    /// The library's units that are `new`, or go with it and not with `old`, as `mm` goes with `cm`.
    fn units_of_new_table(&self, kind: usize, old: usize, new: usize) -> Vec<String> {
        let units = &self.types.measures[kind].units;
        let is_standard = |at: usize| self.measures.library_units.contains_key(&units[at].name);
        let go_together = |a: usize, b: usize| {
            let ratio = &units[a].grains / &units[b].grains;
            ratio.is_int() || (Rational::ONE / ratio).is_int()
        };
        let is_new = |&at: &usize| at == new || go_together(at, new) && !go_together(at, old);
        let found = (0..units.len()).filter(|&at| at != old && is_standard(at)).filter(is_new);
        let changes_units = old != new && is_standard(old) && is_standard(new);
        found.filter(|_| changes_units).map(|at| units[at].name.clone()).collect()
    }

    /// What `rescale` multiplies a length by that is written in this `unit`, if it does.
    fn rescaling(&self, unit: &Name) -> Option<&Rational> {
        let Rescale { factor, new_units, span } = self.measures.rescale.as_ref()?;
        let [layer, rescaler] = [unit.span, *span].map(|span| self.rules.layer_of(span.file));
        let knows_of_it =
            layer == rescaler || self.rules.layers[layer].ancestors.contains(&rescaler);
        (layer > 0 && !(knows_of_it && new_units.contains(&unit.text))).then_some(factor)
    }

    fn declare_scale(&mut self, declaration: &Declaration, sides: [&tree::Expr; 2]) -> Option<()> {
        let span = declaration.name.span;
        let [left, right] = sides.map(|side| self.constant(side, &Want::Anything, "A scale"));
        let sides = [left?, right?];
        let measured = sides.each_ref().map(|side| {
            let Type::Measure(dimension) = &side.ty else { return None };
            Some((dimension.kind()?, self.heap.number(side.word)))
                .filter(|side| side.1 > Rational::ZERO)
        });
        let bad_scale = |message: &str| Diagnostic::error("bad-scale", message).at(span);
        let (kinds, amounts) = match measured {
            [Some((a, first)), Some((b, second))] if a != b => ([a, b], [first, second]),
            _ => {
                let error = bad_scale("A scale needs two kinds of measure, both above zero");
                self.report(error.help("Write it like `scale 1in = 50ft`."));
                return None;
            }
        };
        let what = format!(
            "the scale between {} and {}",
            self.kind_name(kinds[0]),
            self.kind_name(kinds[1])
        );
        let earlier = self.measures.scales.iter().position(|scale| scale.ties(kinds));
        let error = match (declaration.action, earlier.map(|at| self.measures.scales.remove(at))) {
            (Action::Declare, Some(earlier)) => Some(
                bad_scale(&format!("This repeats {what}"))
                    .label(earlier.span, "first declared here")
                    .help("To change it in a variant, write `replace scale`."),
            ),
            (Action::Declare, None) => self.route(kinds[0], kinds[1]).map(|_| {
                bad_scale(&format!("The other scales already settle {what}"))
                    .help("Leave one of them out.")
            }),
            (_, None) => Some(
                Diagnostic::error("nothing-to-change", format!("Nothing gives {what}")).at(span),
            ),
            (_, Some(earlier)) => self.rules.conflict(&what, earlier.span, span),
        };
        self.diagnostics.extend(error);
        let assumptions = sides
            .iter()
            .flat_map(|side| side.assumptions.clone())
            .chain(self.assumed(span))
            .chain(self.mark_of_scale(span));
        let scale = Scale { kinds, amounts, span, assumptions: assumptions.collect() };
        self.measures.scales.extend((declaration.action != Action::Remove).then_some(scale));
        Some(())
    }

    fn mark_of_scale(&self, span: Span) -> Option<Expr> {
        let place = self.rules.scales().position(|scale| scale.name.span == span)?;
        Some(Expr::statement(Kind::Assumed(self.first_scale() + place), [], span))
    }

    pub(super) fn has_scale(&self, from: &Type, to: &Type) -> bool {
        kind_of(from).zip(kind_of(to)).is_some_and(|(from, to)| self.route(from, to).is_some())
    }

    fn kind_name(&self, kind: usize) -> &str {
        &self.types.measures[kind].name
    }

    /// What grains of `from` are multiplied by to give grains of `to`, and what that rests on.
    fn route(&self, from: usize, to: usize) -> Option<(Rational, Vec<Expr>)> {
        let mut reached = IndexMap::from([(from, (Rational::ONE, Vec::new()))]);
        let mut next = 0;
        while let Some((&kind, (factor, assumptions))) = reached.get_index(next) {
            let (factor, assumptions) = (factor.clone(), assumptions.clone());
            for scale in &self.measures.scales {
                let Some(side) = scale.kinds.iter().position(|&end| end == kind) else { continue };
                reached.entry(scale.kinds[1 - side]).or_insert_with(|| {
                    let factor = &factor * &scale.amounts[1 - side] / &scale.amounts[side];
                    (factor, [&assumptions[..], &scale.assumptions].concat())
                });
            }
            next += 1;
        }
        reached.swap_remove(&to)
    }

    /// `amount unit`.
    pub(super) fn measure(&mut self, amount: &tree::Expr, unit: &Name, span: Span) -> Expr {
        let amount = self.infer(amount);
        let units = if self.is_in_library(unit.span) {
            &self.measures.library_units
        } else {
            &self.measures.units
        };
        let Some(&(kind, index, declared)) = units.get(&unit.text) else {
            return self.unknown_unit(unit);
        };
        let amount = self.convert(amount, &Type::Number);
        let ty = Type::Measure(Dimension::of(kind));
        let mut grains = self.types.measures[kind].units[index].grains.clone();
        if self.rules.layer_of(unit.span.file) == self.rules.layers.len() {
            self.show_results_in(&unit.text);
        } else if let Some(factor) = self.rescaling(unit).filter(|_| self.is_rescaled(&ty)) {
            grains *= factor;
        }
        self.scaled(amount, &grains, ty, span).after(Vec::from_iter(self.assumed(declared)))
    }

    fn scaled(&mut self, amount: Expr, factor: &Rational, ty: Type, span: Span) -> Expr {
        let factor = self.number(factor, Type::Number, span);
        Expr::op(Op::Fraction(Arithmetic::Multiply), [amount, factor], ty, span)
    }

    fn unknown_unit(&mut self, unit: &Name) -> Expr {
        const SPELT_OUT: [(&str, &[&str]); 11] = [
            ("in", &["inch", "inche", "in"]),
            ("cm", &["centimetre", "centimeter", "cm"]),
            ("mm", &["millimetre", "millimeter", "mm"]),
            ("ft", &["foot", "feet", "ft"]),
            ("yd", &["yard", "yd"]),
            ("m", &["metre", "meter"]),
            ("km", &["kilometre", "kilometer", "km"]),
            ("mi", &["mile"]),
            ("min", &["minute", "min"]),
            ("h", &["hour", "hr"]),
            ("deg", &["degree", "deg"]),
        ];
        let text = unit.text.as_str();
        let units = || self.measures.units.keys().map(String::as_str);
        let lower = text.to_lowercase();
        let short = SPELT_OUT.iter().find(|(_, long)| long.contains(&lower.trim_end_matches('s')));
        let name = Name { text: lower, ..unit.clone() };
        let help = match short {
            Some((short, _)) => Remark::guess(*short),
            None if text.trim_end_matches(|c: char| c.is_ascii_digit()) == "x" => {
                "To multiply, write `*`.".into()
            }
            None if text.starts_with('d')
                && text[1..].starts_with(|c: char| c.is_ascii_digit()) =>
            {
                "Write what is done with the dice after a dot, as in `4d6.highest(3)`.".into()
            }
            None if self.scope.find(text).is_some()
                || self.declared.by_case.contains_key(text)
                || self.declaration(&name).is_some() =>
            {
                format!("Put a comma or an operator before `{text}`.").into()
            }
            None if text == "hidden" => "`hidden` goes before the kind of unit.".into(),
            // A near miss of a short unit could as well be another, and give a wrong number.
            None => {
                did_you_mean(text, units().filter(|unit| unit.len() > 3)).unwrap_or_else(|| {
                    format!("The units are {}.", quoted_list(units(), "and")).into()
                })
            }
        };
        let message = format!("`{}` follows a value, but it is not a unit of measure", unit.text);
        self.reject(Diagnostic::error("unknown-unit", message).at(unit.span).help(help))
    }

    /// `value as Kind`.
    pub(super) fn as_kind(&mut self, value: &tree::Expr, target: &Name, span: Span) -> Expr {
        let value = self.infer(value);
        let value = self.summed(value);
        if self.type_item(target).is_none() && self.measures.units.contains_key(&target.text) {
            let error =
                Diagnostic::error("bad-conversion", "`as` takes a kind of measure, not a unit");
            let help = format!(
                "Units of one kind mix freely. For a bare number, divide by `1{}`.",
                target.text
            );
            return self.reject(error.at(target.span).help(help));
        }
        match self.named_type(target, None) {
            Type::Unit(Some(kind)) if matches!(value.ty.present(), Type::Unit(_)) => {
                self.narrowed(value, kind)
            }
            ty => self.by_scale(value, ty, span),
        }
    }

    /// `value` as a `ty`, by way of the game's scales if it is another kind of measure.
    pub(super) fn by_scale(&mut self, value: Expr, ty: Type, span: Span) -> Expr {
        let (Some(from), Some(to)) = (kind_of(&value.ty), kind_of(&ty)) else {
            return self.convert(value, &ty);
        };
        let Some((factor, assumptions)) = self.route(from, to) else {
            let [a, b] = [from, to].map(|kind| &self.types.measures[kind]);
            let error =
                Diagnostic::error("no-scale", format!("No scale ties {} to {}", a.name, b.name));
            let [small, large] =
                [from.min(to), from.max(to)].map(|kind| &self.types.measures[kind].units[0].name);
            let help = format!(
                "Declare one in the rules, like `scale {} = {}`.",
                Value::with_unit(1, small),
                Value::with_unit(50, large)
            );
            return self.reject(error.at(span).help(help));
        };
        self.scaled(value, &factor, ty, span).after(assumptions)
    }
}

fn kind_of(ty: &Type) -> Option<usize> {
    if let Type::Measure(dimension) = ty { dimension.kind() } else { None }
}

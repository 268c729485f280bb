//! Kinds of measure, their units, and products of them. A measure's value is a Number of grains.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Natural, Rational, Type};

/// A kind of quantity, such as `Length`, and the units that it can be written in.
#[derive(Clone, Debug, Default)]
pub struct Measure {
    pub name: String,
    pub units: Vec<Unit>,
    /// The units that results may be shown in, best first. With none, the first is used.
    pub shown_in: Vec<usize>,
}

/// A unit of measure, such as `in`, and its size in the grains that its kind is counted in.
#[derive(Clone, Debug)]
pub struct Unit {
    pub name: String,
    pub grains: Rational,
}

impl Measure {
    /// The first unit of `shown_in` that makes all of `amounts` easy to read, or else the first.
    pub(crate) fn unit_for(&self, amounts: &[&Rational]) -> &Unit {
        let simple = |bottom: &Natural| *bottom <= Natural::from(20u8);
        let decimal = |bottom: &Natural| (Natural::from(1000u16) % bottom).is_zero();
        let first_that_is = |is_tidy: &dyn Fn(&Natural) -> bool| {
            let mut choices = self.shown_in.iter().map(|&unit| &self.units[unit]);
            choices.find(|unit| {
                amounts.iter().all(|&amount| is_tidy((amount / &unit.grains).denominator()))
            })
        };
        let tidy = first_that_is(&simple).or_else(|| first_that_is(&decimal));
        tidy.unwrap_or(&self.units[self.shown_in.first().copied().unwrap_or(0)])
    }
}

/// Kinds of measure with their powers, in order of kind: Distance / Duration, or just Length.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Dimension(Arc<[(usize, i32)]>);

impl Dimension {
    pub fn of(kind: usize) -> Self {
        Self(Arc::new([(kind, 1)]))
    }

    /// The one kind of a measure that is not a product.
    pub fn kind(&self) -> Option<usize> {
        if let [(kind, 1)] = *self.0 { Some(kind) } else { None }
    }

    pub fn powers(&self) -> &[(usize, i32)] {
        &self.0
    }

    /// The type of `left * right` for a `power` of 1, and of `left / right` for -1.
    pub fn product(left: &Type, right: &Type, power: i32) -> Type {
        let powers = |ty: &Type| if let Type::Measure(d) = ty { d.0.to_vec() } else { Vec::new() };
        let mut product = powers(left);
        for (kind, more) in powers(right) {
            match product.binary_search_by_key(&kind, |&(known, _)| known) {
                Ok(at) => product[at].1 = product[at].1.saturating_add(more * power),
                Err(at) => product.insert(at, (kind, more * power)),
            }
        }
        product.retain(|&(_, power)| power != 0);
        if product.is_empty() { Type::Number } else { Type::Measure(Self(product.into())) }
    }

    pub(crate) fn spell<'a>(
        &self,
        times: &str,
        per: &str,
        name: impl Fn(usize) -> &'a str,
    ) -> String {
        let names = |sign: i32| -> Vec<&str> {
            let repeats = |power: i32| (power * sign).max(0) as usize;
            self.0.iter().flat_map(|&(kind, power)| vec![name(kind); repeats(power)]).collect()
        };
        let above = if names(1).is_empty() { "1".to_owned() } else { names(1).join(times) };
        names(-1).into_iter().fold(above, |text, below| text + per + below)
    }
}

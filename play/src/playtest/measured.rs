//! An expression that is measured at the end of each battle.

use std::collections::BTreeMap;

use enfilade_values::number::to_f64;
use enfilade_values::{Rational, Type, Types, Value};

use super::statistics::{Count, Estimate, Mean};
use crate::limits::TALLIED_VALUES;

/// The values that one expression has had.
pub struct Measured {
    pub expression: String,
    values: Values,
}

enum Values {
    Truths(Count),
    /// In grains, with the largest of them, which settles their unit.
    Amounts(Mean, Option<Value>),
    /// How often each value came up. `None` stands for all that came too late to be counted apart.
    Others {
        counts: BTreeMap<Option<Value>, Count>,
        never: Count,
    },
}

/// What an expression came to, over all the battles.
pub enum Summary {
    Chance(Estimate),
    Mean(Estimate, Option<String>),
    /// Each value, or `None` for the rest, with how often it came up.
    Shares(Vec<(Option<Value>, Count)>),
}

impl Measured {
    pub(super) fn new(expression: &str, ty: &Type) -> Self {
        let values = match ty {
            Type::Bool => Values::Truths(Count::default()),
            _ if ty.is_numeric() => Values::Amounts(Mean::default(), None),
            _ => Values::Others { counts: BTreeMap::new(), never: Count::default() },
        };
        Self { expression: expression.to_owned(), values }
    }

    pub(super) fn add(&mut self, value: &Value, study: usize) {
        match &mut self.values {
            Values::Truths(count) => count.add(*value == Value::Bool(true), study),
            Values::Amounts(mean, largest) => {
                let size = |value: &Value| value.amount().map_or(0.0, |it| to_f64(it).abs());
                mean.add(value.amount().map_or(0.0, to_f64), study);
                if largest.as_ref().is_none_or(|largest| size(value) > size(largest)) {
                    *largest = Some(value.clone());
                }
            }
            Values::Others { counts, never } => {
                let key = Some(value.clone());
                let key = if counts.len() < TALLIED_VALUES || counts.contains_key(&key) {
                    key
                } else {
                    None
                };
                counts.entry(key.clone()).or_insert(*never);
                counts.iter_mut().for_each(|(other, count)| count.add(*other == key, study));
                never.add(false, study);
            }
        }
    }

    pub fn summary(&self, types: &Types) -> Summary {
        match &self.values {
            Values::Truths(count) => Summary::Chance(count.chance()),
            Values::Amounts(mean, largest) => {
                let mut shown = largest.clone();
                types.choose_units(shown.as_mut());
                let amounts = shown
                    .as_ref()
                    .and_then(Value::amount)
                    .zip(largest.as_ref().and_then(Value::amount));
                let scale = amounts
                    .filter(|(_, grains)| !grains.is_zero())
                    .map_or(Rational::ONE, |(a, b)| a / b);
                let unit =
                    if let Some(Value::Measure { unit, .. }) = shown { Some(unit) } else { None };
                Summary::Mean(mean.estimate().times(to_f64(&scale)), unit)
            }
            Values::Others { counts, .. } => {
                let mut shares = Vec::from_iter(counts.clone());
                shares.sort_by_key(|(value, _)| value.is_none());
                types.choose_units(shares.iter_mut().filter_map(|(value, _)| value.as_mut()));
                Summary::Shares(shares)
            }
        }
    }
}

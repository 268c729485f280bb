//! The primitive operations, as formulas where they can be.

use enfilade_stdlib::{ListOp, Op};
use enfilade_values::number::Arithmetic;
use enfilade_values::{Edge, Range, Type, Word};

use super::Builder;
use super::lists::{Form, Run};
use super::value::{Value, known_words};
use crate::exact::circuit::Found;
use crate::exact::circuit::terms::Term;
use crate::exact::circuit::work::Work;

impl<'c> Builder<'_, '_, 'c> {
    pub(super) fn op(&mut self, op: &Op, mut operands: Vec<Value>, result: &Type) -> Found<Value> {
        let is_a_link = *op == Op::List(ListOp::Link);
        if let Some(words) = known_words(&operands).filter(|_| !is_a_link) {
            return self.host.apply(op, &words).map(Value::known);
        }
        let found = match (op, &operands[..]) {
            (Op::Same, _) => operands.pop(),
            (Op::Build, _) if matches!(result, Type::List(_)) => {
                return self.list(
                    Form::Items,
                    operands.into_iter().map(Run::once).collect(),
                    Vec::new(),
                );
            }
            // The cases of an enum differ in the types of their parts, which two branches would mix up.
            (Op::Build, _) if matches!(result.present(), Type::Enum(_)) => {
                let parts = self.words_of(&operands)?;
                return self.build_word(Work::Op(Op::Build), &parts).map(Value::Word);
            }
            (Op::Build, _) => return self.tuple(operands),
            (Op::Range(low, high), _) => {
                let end = |edge: Edge, value: Option<&Value>| {
                    let value = value.filter(|_| edge != Edge::Endless).cloned();
                    [
                        Value::known(edge as Word),
                        value.unwrap_or(Value::known(enfilade_values::NONE)),
                    ]
                };
                return self
                    .tuple([end(*low, operands.first()), end(*high, operands.last())].concat());
            }
            (Op::Part(at), [Value::Tuple(parts)]) => parts.get(*at).cloned(),
            (Op::Part(at), &[Value::Word(whole)]) => {
                self.field_of_card(whole, *at).map(Value::Word)
            }
            // Only an optional is compared with a word that is no handle.
            (Op::Equal, [held, other])
                if held.term().is_none() && other.word() == Some(enfilade_values::NONE) =>
            {
                (!matches!(held, Value::Lost(_))).then_some(Value::known(0))
            }
            (Op::Within(ty), [value, range]) => self.within(ty, value, range)?.map(Value::Word),
            (Op::Extent(Type::Int), [range]) => match self.ends_of(range) {
                Some([Some(first), Some(last)]) => {
                    Some(self.tuple(vec![Value::Word(first), Value::Word(last)])?)
                }
                _ => None,
            },
            (Op::List(op), _) => self.attempt(|builder| builder.list_op(op, &operands, result))?,
            (Op::Pooled, [Value::List(faces)])
                if faces.runs.iter().all(|run| run.item.word().is_some()) =>
            {
                Some(self.list(Form::Pool(None), faces.in_order()?.to_vec(), Vec::new())?)
            }
            _ => match operands.iter().map(Value::term).collect::<Option<Vec<Term>>>() {
                Some(terms) => self.formula(op, &terms)?.map(Value::Word),
                None => None,
            },
        };
        match found {
            Some(value) => Ok(value),
            None => self.left_to(Work::Op(op.clone()), &operands, result, op.can_fail()),
        }
    }

    /// The value that `work` will make of its `operands`, if a roll comes here.
    pub(super) fn left_to(
        &mut self,
        work: Work<'c>,
        operands: &[Value],
        result: &Type,
        can_fail: bool,
    ) -> Found<Value> {
        let (inputs, guard) = (self.words_of(operands)?, self.guard_for(&work));
        let bounds = vec![self.bounds_of(result)];
        Ok(Value::Word(self.work(work, guard, &inputs, bounds, can_fail)[0]))
    }

    fn formula(&mut self, op: &Op, operands: &[Term]) -> Found<Option<Term>> {
        let is_plain = |ty: &Type| self.types().orders_by_word(ty);
        let is_by_word = match op {
            Op::Less(ty) | Op::LessOrEqual(ty) | Op::Min(ty) | Op::Max(ty) | Op::Clamp(ty) => {
                is_plain(ty)
            }
            _ => true,
        };
        let terms = &mut self.circuit.terms;
        let are_small = operands.iter().all(|&operand| terms.is_small(operand));
        let found = match (op, operands) {
            _ if !is_by_word => return Ok(None),
            (Op::Equal, &[a, b]) => terms.equal(a, b),
            (Op::Less(_), &[a, b]) => terms.less(a, b),
            (Op::LessOrEqual(_), &[a, b]) => {
                let opposite = terms.less(b, a);
                terms.not(opposite)
            }
            (Op::Not, &[truth]) => terms.equal(truth, Term::ZERO),
            _ if !are_small => return Ok(None),
            (Op::Whole(Arithmetic::Add), &[a, b]) => terms.add(a, b),
            (Op::Whole(Arithmetic::Subtract), &[a, b]) => terms.subtract(a, b),
            (Op::Whole(Arithmetic::Multiply), &[a, b]) => terms.multiply(a, b),
            (Op::Max(_), &[a, b]) => terms.greatest([a, b]),
            (Op::Min(_), &[a, b]) => terms.least(a, b),
            (Op::Clamp(_), &[value, low, high]) if terms.bounds(low).1 <= terms.bounds(high).0 => {
                let raised = terms.greatest([value, low]);
                terms.least(raised, high)
            }
            (Op::ToOptional, &[value]) => value,
            (Op::CheckBounds(Type::Bounded(low, high), _), &[value]) => {
                let is_under = terms.less(value, Term::known(*low));
                let is_over = terms.less(Term::known(high.unwrap_or(Word::MAX)), value);
                let is_outside = terms.or(is_under, is_over);
                self.fail_if(is_outside)?;
                value
            }
            _ => return Ok(None),
        };
        Ok(self.circuit.terms.is_small(found).then_some(found))
    }

    /// The first and the last word in a range of a type that is ordered by word. An end that it lacks is `None`.
    pub(super) fn ends_of(&mut self, range: &Value) -> Option<[Option<Term>; 2]> {
        let parts: Vec<Term> = match range {
            Value::Tuple(parts) => parts.iter().map(Value::term).collect::<Option<_>>()?,
            _ => {
                let Range { low, high } = Range::load(self.heap(), range.word()?);
                [low.0 as Word, low.1, high.0 as Word, high.1].map(Term::known).to_vec()
            }
        };
        let end = |edge: Term, end: Term, inward: Word| match edge.word()? {
            edge if edge == Edge::Endless as Word => Some(None),
            _ if !self.circuit.terms.is_small(end) => None,
            edge if edge == Edge::Included as Word => Some(Some(end)),
            _ => Some(Some(end.shifted(inward))),
        };
        Some([end(parts[0], parts[1], 1)?, end(parts[2], parts[3], -1)?])
    }

    fn within(&mut self, ty: &Type, value: &Value, range: &Value) -> Found<Option<Term>> {
        let ends = self.types().orders_by_word(ty).then(|| self.ends_of(range)).flatten();
        let Some([first, last]) = ends else { return Ok(None) };
        let value = self.word_of(value)?;
        let terms = self.terms();
        if let Some(only) = first.filter(|_| first == last) {
            return Ok(Some(terms.equal(value, only)));
        }
        let is_under = first.map_or(Term::ZERO, |first| terms.less(value, first));
        let is_over = last.map_or(Term::ZERO, |last| terms.less(last, value));
        let is_outside = terms.or(is_under, is_over);
        Ok(Some(terms.not(is_outside)))
    }
}

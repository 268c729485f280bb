//! The readings of a pool, as formulas in how many dice show each face.

use std::collections::BTreeMap;

use enfilade_stdlib::{Op, PoolOp};
use enfilade_values::dice::Die;
use enfilade_values::number::Arithmetic;
use enfilade_values::{Type, Word};

use super::Builder;
use super::lists::{Form, List, Run};
use super::value::Value;
use crate::exact::circuit::terms::Term;
use crate::exact::circuit::{Found, GiveUp};

fn reversed(runs: &[Run]) -> Vec<Run> {
    runs.iter().rev().cloned().collect()
}

impl Builder<'_, '_, '_> {
    /// A pool of some runs in any order. A die has its faces in order, which serves in place of their type.
    pub(super) fn pool_of(&mut self, die: Option<Word>, mut runs: Vec<Run>) -> Found<Value> {
        let faces = Die::load(self.heap(), die.ok_or(GiveUp::CannotFollow)?).faces;
        let places: BTreeMap<_, _> = faces.iter().map(|&face| Some(face)).zip(0..).collect();
        runs.sort_by_key(|run| places.get(&run.item.word()).copied());
        self.spend(20 * places.len())?;
        self.list(Form::Pool(die), runs, Vec::new())
    }

    pub(super) fn read_runs(
        &mut self,
        op: PoolOp,
        face: &Type,
        operands: &[Value],
    ) -> Found<Value> {
        let pool = self.as_list(&operands[0], Form::Pool(None))?;
        let runs = match op {
            PoolOp::Sum => {
                return self.added_up(Value::NOTHING, pool.runs.clone(), face.is_fraction());
            }
            PoolOp::Size => return self.size(&pool).map(Value::Word),
            PoolOp::Sorted => return self.list(Form::Items, pool.runs.clone(), Vec::new()),
            PoolOp::LargestSet => {
                let counts = pool.runs.iter().map(|run| run.times).chain([Term::ZERO]);
                return Ok(Value::Word(self.terms().greatest(counts)));
            }
            PoolOp::LongestRun => return Ok(Value::Word(self.longest_run(&pool))),
            PoolOp::PairOff => return self.pair_off(&pool, face, operands),
            PoolOp::Count => {
                let (inside, _) = self.split(&pool.runs, face, &operands[1])?;
                return self.total(inside.iter().map(|run| run.times).collect()).map(Value::Word);
            }
            PoolOp::Keep => self.split(&pool.runs, face, &operands[1])?.0,
            PoolOp::Drop => self.split(&pool.runs, face, &operands[1])?.1,
            PoolOp::Highest | PoolOp::Lowest | PoolOp::DropHighest | PoolOp::DropLowest => {
                let mut most = self.amount(&operands[1])?;
                if matches!(op, PoolOp::DropHighest | PoolOp::DropLowest) {
                    let size = self.size(&pool)?;
                    let rest = self.terms().subtract(size, most);
                    most = self.terms().greatest([rest, Term::ZERO]);
                }
                if matches!(op, PoolOp::Lowest | PoolOp::DropHighest) {
                    self.first(&pool, most)?
                } else {
                    let downwards = self.tidy(Form::Items, reversed(&pool.runs), Vec::new())?;
                    reversed(&self.first(&downwards, most)?)
                }
            }
        };
        self.list(pool.form, runs, Vec::new())
    }

    /// `start`, and each amount so many times.
    pub(super) fn added_up(
        &mut self,
        start: Value,
        amounts: Vec<Run>,
        are_fractions: bool,
    ) -> Found<Value> {
        let mut alike = BTreeMap::<Term, Vec<Term>>::new();
        for Run { item, times } in amounts {
            alike.entry(self.word_of(&item)?).or_default().push(times);
        }
        alike.remove(&Term::ZERO);
        let (op, ty): (fn(_) -> _, _) =
            if are_fractions { (Op::Fraction, Type::Number) } else { (Op::Whole, Type::Int) };
        let mut products = vec![start];
        for (amount, times) in alike {
            let mut times = Value::Word(self.total(times)?);
            if are_fractions {
                times = self.op(&Op::ToNumber, vec![times], &ty)?;
            }
            products.push(self.op(
                &op(Arithmetic::Multiply),
                vec![times, Value::Word(amount)],
                &ty,
            )?);
        }
        // One long sum costs less than many that each grow by a part.
        let small =
            products.iter().map(|it| it.term().filter(|&it| self.circuit.terms.is_small(it)));
        if let Some(parts) = small.collect::<Option<Vec<Term>>>().filter(|_| !are_fractions) {
            let sum = self.terms().sum(parts.into_iter().map(|part| (part, 1)));
            if let Ok(sum) = self.small(sum) {
                return Ok(Value::Word(sum));
            }
        }
        let first = products.remove(0);
        products
            .into_iter()
            .try_fold(first, |sum, more| self.op(&op(Arithmetic::Add), vec![sum, more], &ty))
    }

    fn longest_run(&mut self, pool: &List) -> Term {
        let terms = self.terms();
        let mut lengths = vec![Term::ZERO];
        let mut last: Option<Word> = None;
        for Run { item, times } in &pool.runs {
            let follows = last.and_then(|last| last.checked_add(1)) == item.word();
            let before = if follows { lengths[lengths.len() - 1] } else { Term::ZERO };
            let shows = terms.is_positive(*times);
            lengths.push(terms.multiply(shows, before.shifted(1)));
            last = item.word();
        }
        terms.greatest(lengths)
    }

    /// Going down the faces, a pool wins the pairs that it comes to before the other does.
    fn pair_off(&mut self, own: &List, face: &Type, operands: &[Value]) -> Found<Value> {
        let other = self.as_list(&operands[1], Form::Pool(None))?;
        let sizes = [self.size(own)?, self.size(&other)?];
        if operands[2].word() != Some(0) {
            return Err(GiveUp::CannotFollow);
        }
        let pairs = self.terms().least(sizes[0], sizes[1]);
        let mut faces =
            Vec::from_iter(own.runs.iter().chain(&other.runs).filter_map(|run| run.item.word()));
        self.types().sort(self.heap(), face, &mut faces);
        faces.dedup();
        let mut seen = [Term::ZERO; 2];
        let mut won = [Vec::new(), Vec::new()];
        for face in faces.into_iter().rev() {
            let terms = &mut self.circuit.terms;
            let before = seen.map(|dice| terms.least(dice, pairs));
            for (seen, pool) in seen.iter_mut().zip([own, &other]) {
                let run = pool.runs.iter().find(|run| run.item.word() == Some(face));
                *seen = terms.add(*seen, run.map_or(Term::ZERO, |run| run.times));
            }
            let after = seen.map(|dice| terms.least(dice, pairs));
            for (side, won) in won.iter_mut().enumerate() {
                let start = terms.greatest([before[side], after[1 - side]]);
                let lead = terms.subtract(after[side], start);
                won.push(terms.greatest([lead, Term::ZERO]));
            }
            self.spend(10 * (own.runs.len() + other.runs.len()))?;
        }
        let [wins, losses] = won.map(|won| self.total(won));
        let (wins, losses) = (wins?, losses?);
        let ties = self.terms().sum([(pairs, 1), (wins, -1), (losses, -1)]);
        self.tuple([wins, ties, losses].map(Value::Word).to_vec())
    }
}

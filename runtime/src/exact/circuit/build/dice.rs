//! Rolling dice.

use std::rc::Rc;

use enfilade_compiler::flow::regions::Step;
use enfilade_compiler::program::DiceOp;
use enfilade_grammar::Span;
use enfilade_stdlib::{Op, PoolOp, explosion_limit};
use enfilade_values::dice::Pool;
use enfilade_values::number::to_f64;
use enfilade_values::{Natural, Type, Word, limits};

use super::Builder;
use super::lists::{Form, List, Run};
use super::unordered::COUNTED_FACES;
use super::value::Value;
use crate::exact::circuit::sources::{Chances, Source};
use crate::exact::circuit::terms::Term;
use crate::exact::circuit::work::Work;
use crate::exact::circuit::{Found, GiveUp};

impl<'c> Builder<'_, '_, 'c> {
    /// `written` is the code of the `operands`.
    pub(super) fn dice(
        &mut self,
        op: DiceOp,
        face: &'c Type,
        operands: &[Value],
        written: &[Step],
        span: Span,
    ) -> Found<Value> {
        match (op, operands[0].word()) {
            (DiceOp::One, Some(die)) => {
                let chances = self.host.run(&Work::Roll, &[die])?;
                Ok(Value::Word(self.roll(chances, Some(span))[0]))
            }
            (DiceOp::One, None) => self.left_to(Work::Roll, operands, face, false),
            (DiceOp::Roll, _) => {
                let die = operands[1].word().ok_or(GiveUp::CannotFollow)?;
                let count = self.amount(&operands[0])?;
                if self.bounds(count).1 > limits::POOL_DICE as Word {
                    return Err(GiveUp::CannotFollow);
                }
                let chances = self.host.run(&Work::Roll, &[die])?;
                let runs = self.faces_rolled(count, chances, face)?;
                self.list(Form::Pool(Some(die)), runs, Vec::new())
            }
            (DiceOp::Read(op), _) => self.read_pool(op, face, operands),
            (DiceOp::Reroll | DiceOp::Explode, _) => {
                let pool = self.as_list(&operands[0], Form::Pool(None))?;
                let Form::Pool(Some(die)) = pool.form else { return Err(GiveUp::CannotFollow) };
                let die = Pool::die_to_roll_again(self.heap(), die)?;
                let chances = self.host.run(&Work::Roll, &[die])?;
                let is_fresh = matches!(written[0], Step::Dice { op: DiceOp::Roll, .. });
                let runs = match op {
                    DiceOp::Explode => self.explode(&pool, chances, face, operands)?,
                    _ if is_fresh && operands[1].word().is_some() => {
                        let (count, chances) =
                            (self.size(&pool)?, self.with_a_reroll(&chances, face, &operands[1])?);
                        self.faces_rolled(count, Rc::new(chances), face)?
                    }
                    _ => {
                        let (again, mut kept) = self.split(&pool.runs, face, &operands[1])?;
                        let count = self.total(again.iter().map(|run| run.times).collect())?;
                        kept.extend(self.faces_rolled(count, chances, face)?);
                        kept
                    }
                };
                self.pool_of(Some(die), runs)
            }
            _ => Err(GiveUp::CannotFollow),
        }
    }

    /// The words of something that depends on nothing else. It has a `span` only if each word that it can give is a
    /// value, as those of a piece that is left early are not.
    pub(super) fn roll(&mut self, chances: Rc<Chances>, span: Option<Span>) -> Vec<Term> {
        let ends = |part: usize| {
            let words = chances.rows.iter().map(|row| row[part]);
            words.fold((Word::MAX, Word::MIN), |(low, high), word| (low.min(word), high.max(word)))
        };
        let bounds = Vec::from_iter((0..chances.rows[0].len()).map(ends));
        let is_cut = chances.is_cut();
        if chances.rows.len() == 1 && !is_cut {
            return chances.rows[0].iter().map(|&word| Term::known(word)).collect();
        }
        self.tallies
            .places
            .extend(span.filter(|_| !is_cut).map(|span| (self.circuit.sources.len(), span)));
        self.leaves(Source::Roll(chances), is_cut, bounds, None)
    }

    /// How many of `count` dice show each outcome of the `chances`.
    pub(super) fn dice_of(
        &mut self,
        mut count: Term,
        chances: Rc<Chances>,
        order: Vec<f64>,
    ) -> Found<Vec<Term>> {
        let (faces, is_cut) = (chances.rows.len(), chances.is_cut());
        if faces > COUNTED_FACES {
            return Err(GiveUp::CannotFollow);
        }
        if faces == 1 && !is_cut {
            return Ok(vec![count]);
        }
        if is_cut {
            let guard = self.guard();
            count = self.terms().multiply(guard, count);
        }
        let most = self.bounds(count).1.max(0);
        Ok(self.leaves(
            Source::Dice { count, chances, order },
            is_cut,
            vec![(0, most); faces],
            Some(most),
        ))
    }

    /// Numbers that put the `faces` in order, among themselves and among those of other dice.
    pub(super) fn order_of(&mut self, faces: &[Word], ty: Option<&Type>) -> Vec<f64> {
        let (types, heap) = (self.types(), &self.host.context.heap);
        match ty.filter(|ty| !types.orders_by_word(ty)) {
            None => faces.iter().map(|&face| face as f64).collect(),
            Some(ty) if ty.is_fraction() => {
                faces.iter().map(|&face| to_f64(&heap.number(face))).collect()
            }
            Some(ty) => {
                let mut sorted = faces.to_vec();
                sorted.sort_by(|&a, &b| types.compare(heap, ty, a, b));
                let place = |&face: &Word| {
                    sorted.partition_point(|&other| types.compare(heap, ty, other, face).is_lt())
                };
                faces.iter().map(|face| place(face) as f64).collect()
            }
        }
    }

    fn faces_rolled(&mut self, count: Term, chances: Rc<Chances>, face: &Type) -> Found<Vec<Run>> {
        let faces = Vec::from_iter(chances.rows.iter().map(|row| row[0]));
        let order = self.order_of(&faces, Some(face));
        let counts = self.dice_of(count, chances, order)?;
        Ok(faces
            .into_iter()
            .zip(counts)
            .map(|(face, times)| Run { item: Value::known(face), times })
            .collect())
    }

    /// The dice that show a face in the `range`, and the others.
    pub(super) fn split(
        &mut self,
        runs: &[Run],
        face: &Type,
        range: &Value,
    ) -> Found<(Vec<Run>, Vec<Run>)> {
        let (mut inside, mut outside) = (Vec::new(), Vec::new());
        for run in runs {
            let is_inside = self.op(
                &Op::Within(face.clone()),
                vec![run.item.clone(), range.clone()],
                &Type::Bool,
            )?;
            let is_inside = self.word_of(&is_inside)?;
            let is_outside = self.terms().not(is_inside);
            inside.extend(self.scaled(std::slice::from_ref(run), is_inside)?);
            outside.extend(self.scaled(std::slice::from_ref(run), is_outside)?);
        }
        Ok((inside, outside))
    }

    /// A die that is rolled again if it shows a face in the `range`.
    fn with_a_reroll(&mut self, die: &Chances, face: &Type, range: &Value) -> Found<Chances> {
        let faces = Vec::from_iter(die.rows.iter().map(|row| Run::once(Value::known(row[0]))));
        let (_, stands) = self.split(&faces, face, range)?;
        let standing = stands.iter().zip(&die.ways).filter(|(run, _)| run.times == Term::ONE);
        let again = standing.fold(die.total.clone(), |again, (_, ways)| again - ways);
        let outcomes = stands.iter().zip(die.iter()).map(|(run, (row, ways))| {
            let at_once = if run.times == Term::ONE { ways * &die.total } else { Natural::ZERO };
            (row.to_vec(), at_once + ways * &again)
        });
        Ok(Chances::new(outcomes.filter(|(_, ways)| !ways.is_zero())))
    }

    fn explode(
        &mut self,
        pool: &List,
        die: Rc<Chances>,
        face: &Type,
        operands: &[Value],
    ) -> Found<Vec<Run>> {
        let size = self.size(pool)?;
        let limit = operands[2].word().ok_or(GiveUp::CannotFollow)?;
        let rounds = explosion_limit(self.bounds(size).1 as usize, limit)
            .map_err(|_| GiveUp::CannotFollow)?;
        let (mut all, mut fresh) = (pool.runs.clone(), pool.runs.clone());
        for _ in 0..rounds {
            let (hits, _) = self.split(&fresh, face, &operands[1])?;
            let count = self.total(hits.iter().map(|run| run.times).collect())?;
            if count == Term::ZERO {
                break;
            }
            fresh = self.faces_rolled(count, die.clone(), face)?;
            all.extend_from_slice(&fresh);
            self.spend(100 * fresh.len())?;
        }
        Ok(all)
    }

    fn read_pool(&mut self, op: PoolOp, face: &'c Type, operands: &[Value]) -> Found<Value> {
        if let Some(value) = self.attempt(|builder| builder.read_runs(op, face, operands))? {
            return Ok(value);
        }
        let result =
            if matches!(op, PoolOp::Size | PoolOp::Count) { &Type::Int } else { &Type::Never };
        self.left_to(Work::Read(op, face), operands, result, true)
    }
}

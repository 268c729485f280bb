//! The inner loop: every instruction but calls, returns and stops.

use enfilade_stdlib::{no_such_item, push_item, secrecy};
use enfilade_values::{Fallible, RuntimeError, Word};

use super::throw::Thrower;
use crate::code::{Address, Instruction, Slot};
use crate::context::Context;

/// Where the inner loop got to, and why it stopped.
pub struct Run {
    pub next: Address,
    pub steps: i64,
    /// The index of the site, if it came to one that is up to the driver.
    pub stop: Fallible<Option<u32>>,
}

/// An instruction that can take long does not start once the steps are spent.
#[inline(always)]
pub fn run_straight<const SOLVING: bool>(
    slots: &mut [Word],
    context: &mut Context,
    mut next: Address,
    mut steps: i64,
    dice: &mut impl Thrower,
) -> Run {
    use Instruction::*;
    let code = context.code;
    let instructions = &code.instructions[..];
    loop {
        let here = next;
        let get = |slot: Slot| slots[slot as usize];
        let mut jump_if = |test: bool, target: Address| {
            next = here + 1;
            if test {
                keep_as_a_branch();
                next = target;
            }
        };
        let heap = &mut context.heap;
        let (result, word) = match instructions[here as usize] {
            Copy(result, from) => (result, Ok(get(from))),
            Add(result, a, b) => {
                (result, get(a).checked_add(get(b)).ok_or_else(RuntimeError::overflow))
            }
            Subtract(result, a, b) => {
                (result, get(a).checked_sub(get(b)).ok_or_else(RuntimeError::overflow))
            }
            Multiply(result, a, b) => {
                (result, get(a).checked_mul(get(b)).ok_or_else(RuntimeError::overflow))
            }
            DivideAndRound(rounding, result, a, b) => (result, rounding.divide(get(a), get(b))),
            DivideByConstant(rounding, result, a, b) => {
                (result, rounding.divide_by_reciprocal(get(a), get(b), get(b + 1)))
            }
            Equal(result, a, b) => (result, Ok((get(a) == get(b)).into())),
            Min(result, a, b) => (result, Ok(get(a).min(get(b)))),
            Max(result, a, b) => (result, Ok(get(a).max(get(b)))),
            Part(result, object, part) => (result, Ok(heap.get(get(object))[part as usize])),
            Size(result, list) => (result, Ok(heap.get(get(list)).len() as Word)),
            Item(result, list, place) => (result, item(heap.get(get(list)), get(place))),
            ItemAtPart { result, list, object, part } => {
                (result, item(heap.get(get(list)), heap.get(get(object))[usize::from(part)]))
            }
            Not(result, truth) => (result, Ok((get(truth) == 0).into())),
            Push(result, list, item) => {
                steps -= 4;
                (result, push_item(heap, get(list), get(item)))
            }
            Union(result, a, b) => (result, secrecy::union(heap, get(a), get(b))),
            Calculate(op, result, a, b) if steps >= 0 => {
                let word = heap.calculate(op, get(a), get(b));
                steps -= heap.take_work() as i64;
                (result, word)
            }
            Apply { result, op, operands } if steps >= 0 => {
                let word = apply(context, op, operands, slots);
                steps -= 4 + context.heap.take_work() as i64;
                (result, word)
            }
            Jump(target) => {
                next = target;
                continue;
            }
            JumpIfEqual(a, b, target) => {
                jump_if(get(a) == get(b), target);
                continue;
            }
            JumpIfDifferent(a, b, target) => {
                jump_if(get(a) != get(b), target);
                continue;
            }
            JumpIfLess(a, b, target) => {
                jump_if(get(a) < get(b), target);
                continue;
            }
            JumpIfAtMost(a, b, target) => {
                jump_if(get(a) <= get(b), target);
                continue;
            }
            JumpIfNumberLess(a, b, target) => {
                jump_if(heap.compare_numbers(get(a), get(b)).is_lt(), target);
                continue;
            }
            JumpIfNumberAtMost(a, b, target) => {
                jump_if(heap.compare_numbers(get(a), get(b)).is_le(), target);
                continue;
            }
            Repeat(target) if steps >= 0 => {
                (steps, next) = (steps - i64::from(here + 1 - target), target);
                continue;
            }
            CountAndRepeat(count, target) if steps >= 0 => {
                let Some(more) = get(count).checked_add(1) else {
                    return Run { next, steps, stop: Err(RuntimeError::overflow()) };
                };
                slots[count as usize] = more;
                (steps, next) = (steps - i64::from(here + 2 - target), target);
                continue;
            }
            Assumed(assumption) => {
                context.coverage.note_assumption(assumption);
                next += 1;
                continue;
            }
            Reached(landmark) => {
                context.coverage.reached[landmark as usize] = true;
                next += 1;
                continue;
            }
            Merge(_) if !SOLVING => {
                next += 1;
                continue;
            }
            Throw(site, throw) => {
                let throw = &code.throws[throw as usize];
                let Some((word, taken)) = dice.throw(throw, slots) else {
                    return Run { next, steps, stop: Ok(Some(site)) };
                };
                steps -= taken;
                (throw.result, Ok(word))
            }
            Merge(site) | Stop(site) => return Run { next, steps, stop: Ok(Some(site)) },
            _ => return Run { next, steps, stop: Ok(None) },
        };
        match word {
            Ok(word) => slots[result as usize] = word,
            Err(fault) => return Run { next, steps, stop: Err(fault) },
        }
        next += 1;
    }
}

/// A conditional move would make each instruction wait for the test before it, which a branch lets the processor guess.
#[cold]
#[inline(always)]
fn keep_as_a_branch() {
    std::hint::black_box(());
}

#[inline(always)]
fn item(items: &[Word], place: Word) -> Fallible<Word> {
    let item = usize::try_from(place.wrapping_sub(1)).ok().and_then(|at| items.get(at));
    item.copied().ok_or_else(|| no_such_item(items.len(), place))
}

#[inline(never)]
fn apply(context: &mut Context, op: u32, operands: u32, slots: &[Word]) -> Fallible<Word> {
    let Context { code, heap, caches, scratch, .. } = context;
    let first = operands as usize + 1;
    let operands = &code.operands[first..first + code.operands[first - 1] as usize];
    if scratch.len() < operands.len() {
        scratch.resize(operands.len(), 0);
    }
    let words = &mut scratch[..operands.len()];
    words.iter_mut().zip(operands).for_each(|(word, &slot)| *word = slots[slot as usize]);
    code.ops[op as usize].apply(&code.program.types, heap, caches, words)
}

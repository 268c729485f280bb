//! The inner loop: every instruction but calls, returns and stops.

use enfilade_stdlib::{no_such_item, secrecy};
use enfilade_values::{Fallible, RuntimeError, Word};

use crate::code::{Address, Instruction, Site, Slot, Task};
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
) -> Run {
    use Instruction::*;
    let code = context.code;
    let instructions = &code.instructions[..];
    loop {
        let here = next;
        let get = |slot: Slot| slots[slot as usize];
        let mut jump_if = |test: bool, target: Address| {
            next = if test { target } else { here + 1 };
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
            Equal(result, a, b) => (result, Ok((get(a) == get(b)).into())),
            Min(result, a, b) => (result, Ok(get(a).min(get(b)))),
            Max(result, a, b) => (result, Ok(get(a).max(get(b)))),
            Part(result, object, part) => (result, Ok(heap.get(get(object))[part as usize])),
            Size(result, list) => (result, Ok(heap.get(get(list)).len() as Word)),
            Item(result, list, place) => {
                let items = heap.get(get(list));
                let place = get(place);
                let item = usize::try_from(place.wrapping_sub(1)).ok().and_then(|at| items.get(at));
                (result, item.copied().ok_or_else(|| no_such_item(items.len(), place)))
            }
            Union(result, a, b) => (result, secrecy::union(heap, get(a), get(b))),
            Calculate(op, result, a, b) if steps >= 0 => {
                let word = heap.calculate(op, get(a), get(b));
                steps -= heap.take_work() as i64;
                (result, word)
            }
            Apply(site) if steps >= 0 => {
                let site = &code.sites[site as usize];
                let word = apply(context, site, slots);
                steps -= 4 + context.heap.take_work() as i64;
                (site.result, word)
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

#[inline(never)]
fn apply(context: &mut Context, site: &Site, slots: &[Word]) -> Fallible<Word> {
    const FEW: usize = 8;
    let Task::Apply(op) = &site.task else { unreachable!("`Apply` has a site of its own kind") };
    let Context { code, heap, caches, scratch, .. } = context;
    let words = site.operands.iter().map(|&slot| slots[slot as usize]);
    let mut few = [0; FEW];
    let operands = if site.operands.len() <= FEW {
        few.iter_mut().zip(words).for_each(|(place, word)| *place = word);
        &few[..site.operands.len()]
    } else {
        scratch.clear();
        scratch.extend(words);
        scratch
    };
    op.apply(&code.program.types, heap, caches, operands)
}

//! Which registers still matter. States that differ only in the others can be merged.

use super::{Register, Routine};

/// For each block, the registers that may be read after it, in order.
pub fn live_after_blocks(routine: &Routine) -> Vec<Vec<Register>> {
    const NEVER: usize = usize::MAX;
    let blocks = routine.blocks.len();
    let registers = routine.pool_faces.len();
    let mut predecessors = vec![Vec::new(); blocks];
    // For each register, the blocks that read it before writing it, and the blocks that write it.
    let (mut read_in, mut written_in) = (vec![Vec::new(); registers], vec![Vec::new(); registers]);
    for (at, block) in routine.blocks.iter().enumerate() {
        block.targets().iter().for_each(|&target| predecessors[target].push(at));
        for instruction in &block.instructions {
            for register in
                instruction.reads().filter(|&register| written_in[register].last() != Some(&at))
            {
                read_in[register].push(at);
            }
            instruction.result.into_iter().for_each(|result| written_in[result].push(at));
        }
    }
    let mut live_after: Vec<Vec<Register>> = vec![Vec::new(); blocks];
    let mut writes = vec![NEVER; blocks];
    for (register, mut pending) in read_in.into_iter().enumerate() {
        written_in[register].iter().for_each(|&block| writes[block] = register);
        while let Some(block) = pending.pop() {
            for &earlier in &predecessors[block] {
                if live_after[earlier].last() != Some(&register) {
                    live_after[earlier].push(register);
                    pending.extend((writes[earlier] != register).then_some(earlier));
                }
            }
        }
    }
    live_after
}

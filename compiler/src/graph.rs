//! Strongly connected components, for the call graph and for Markov chains.
//!
//! This is Tarjan's algorithm with a stack of its own, since a chain may be a million states long.

/// The nodes `0..count` in groups that can all reach one another. A group comes after every group
/// that it can reach.
pub fn components<I: Iterator<Item = usize>>(
    count: usize,
    successors: impl Fn(usize) -> I,
) -> Components {
    const UNSEEN: usize = 0;
    const FINISHED: usize = usize::MAX;
    let mut found = Components { nodes: Vec::with_capacity(count), ends: Vec::new() };
    // For a node on the stack, the lowest stack height that it is known to reach.
    let mut lowest = vec![UNSEEN; count];
    let mut stack = Vec::new();
    let mut path = Vec::new();
    for root in 0..count {
        let mut next = (lowest[root] == UNSEEN).then_some(root);
        loop {
            if let Some(node) = next.take() {
                stack.push(node);
                lowest[node] = stack.len();
                path.push((node, stack.len(), successors(node)));
            }
            let Some((node, height, unvisited)) = path.last_mut() else { break };
            let (node, height) = (*node, *height);
            match unvisited.next() {
                Some(successor) if lowest[successor] == UNSEEN => next = Some(successor),
                Some(successor) => lowest[node] = lowest[node].min(lowest[successor]),
                None => {
                    path.pop();
                    if lowest[node] == height {
                        stack[height - 1..].iter().for_each(|&member| lowest[member] = FINISHED);
                        found.nodes.extend(stack.drain(height - 1..));
                        found.ends.push(found.nodes.len());
                    } else if let Some(&(parent, ..)) = path.last() {
                        lowest[parent] = lowest[parent].min(lowest[node]);
                    }
                }
            }
        }
    }
    found
}

/// The strongly connected components of a directed graph.
pub struct Components {
    nodes: Vec<usize>,
    ends: Vec<usize>,
}

impl Components {
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[usize]> {
        let start = |group: usize| if group == 0 { 0 } else { self.ends[group - 1] };
        (0..self.ends.len()).map(move |group| &self.nodes[start(group)..self.ends[group]])
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn groups_come_after_what_they_reach() {
        let edges: [&[usize]; 6] = [&[1], &[2, 4], &[0, 3], &[3], &[5], &[4, 3]];
        let found = super::components(6, |node| edges[node].iter().copied());
        assert_eq!(found.iter().collect::<Vec<_>>(), [&[3][..], &[4, 5], &[0, 1, 2]]);
    }
}

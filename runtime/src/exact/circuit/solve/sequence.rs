//! Orders of a circuit's sources in which those that are read together come close together.

use enfilade_grammar::with_stack_room;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::exact::circuit::sources::{Circuit, SourceId};
use crate::exact::circuit::terms::{Form, Node};

/// A sum of more parts than this can take them in any order. Any other formula wants them together.
const FEW: usize = 3;

struct Walk<'a, 'c> {
    circuit: &'a Circuit<'c>,
    /// For each formula, the longest way down to a leaf.
    depths: &'a [usize],
    is_seen: Vec<bool>,
    order: IndexSet<SourceId, FxBuildHasher>,
}

fn is_a_long_sum(circuit: &Circuit, node: Node) -> bool {
    matches!(circuit.terms.form(node), Form::Sum | Form::Greatest)
        && circuit.below(node).count() > FEW
}

impl Walk<'_, '_> {
    /// The deepest part goes first, so that the others have the least time to wait.
    fn visit(&mut self, node: Node) {
        if std::mem::replace(&mut self.is_seen[node as usize], true) {
            return;
        }
        let mut parts = Vec::from_iter(self.circuit.below(node));
        if !is_a_long_sum(self.circuit, node) {
            parts.sort_by_key(|&part| std::cmp::Reverse(self.depths[part as usize]));
        }
        parts.into_iter().for_each(|part| with_stack_room(|| self.visit(part)));
        self.order.extend(self.circuit.leaf_at(node).map(|leaf| leaf.source as SourceId));
    }
}

/// The `sources` as the `root` comes to need them, and as the formulas of the `nodes` first put them together.
pub fn sequences(
    circuit: &Circuit,
    root: Node,
    nodes: &[Node],
    sources: &[SourceId],
) -> [Vec<SourceId>; 2] {
    let mut depths = vec![0; circuit.terms.nodes()];
    for &node in nodes {
        depths[node as usize] =
            circuit.below(node).map(|part| depths[part as usize] + 1).max().unwrap_or(0);
    }
    let joins = |&node: &Node| !is_a_long_sum(circuit, node) && circuit.below(node).count() > 1;
    [vec![root], nodes.iter().copied().filter(joins).collect()].map(|starts| {
        let mut walk = Walk {
            circuit,
            depths: &depths,
            is_seen: vec![false; depths.len()],
            order: IndexSet::default(),
        };
        starts.into_iter().for_each(|node| walk.visit(node));
        for &source in sources {
            walk.visit(circuit.sources[source].inputs().node);
            walk.order.insert(source);
        }
        walk.order.into_iter().collect()
    })
}

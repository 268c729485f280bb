//! Errata count as part of the rules that they correct. So wherever they are named, they are applied
//! straight after those rules, and whatever builds on those rules builds on the errata too.

use enfilade_grammar::tree::FileKind;

use crate::rules::Layer;

fn is_errata(layer: &Layer) -> bool {
    layer.header.as_ref().is_some_and(|header| header.kind == FileKind::Errata)
}

/// Every layer of `layers` is after its ancestors, and stays so.
pub fn put_in_place(mut layers: Vec<Layer>) -> Vec<Layer> {
    let mut order: Vec<usize> = Vec::new();
    for (id, layer) in layers.iter().enumerate() {
        let base = order
            .iter()
            .rposition(|other| layer.ancestors.contains(other))
            .filter(|_| is_errata(layer));
        let earlier_errata = |base: usize| {
            order[base + 1..].iter().take_while(|&&other| is_errata(&layers[other])).count()
        };
        order.insert(base.map_or(order.len(), |base| base + 1 + earlier_errata(base)), id);
    }
    for (place, &errata) in order.iter().enumerate() {
        for &later in &order[place + 1..] {
            let (its_bases, bases) = (&layers[errata].ancestors, &layers[later].ancestors);
            let is_a_rival = is_errata(&layers[later]) && its_bases == bases;
            if is_errata(&layers[errata])
                && !is_a_rival
                && its_bases.is_subset(bases)
                && layers[later].ancestors.insert(errata)
            {
                layers[later].unseen_errata.insert(errata);
            }
        }
    }
    let renumbered = |id: &usize| order.iter().position(|other| other == id);
    let placed = order.iter().map(|&id| {
        let layer = std::mem::take(&mut layers[id]);
        Layer {
            ancestors: layer.ancestors.iter().filter_map(renumbered).collect(),
            unseen_errata: layer.unseen_errata.iter().filter_map(renumbered).collect(),
            ..layer
        }
    });
    placed.collect()
}

//! Finds the cards that a circuit cannot tell apart when they are drawn one by one. A state need not remember which
//! of those have gone.

use std::collections::BTreeMap;

use enfilade_values::Word;

use super::survey::{Pile, Survey};
use crate::exact::circuit::sources::{Circuit, Source, SourceId};
use crate::exact::circuit::terms::{Node, Substitution, Term};

/// For each deck, the largest formulas that are in one of its cards alone.
fn readings(circuit: &Circuit, survey: &Survey) -> BTreeMap<usize, Vec<Node>> {
    // For a formula in one card alone, that card and its deck.
    let mut card_of: Vec<Option<(SourceId, usize)>> = vec![None; circuit.terms.nodes()];
    let mut read = vec![survey.root.node];
    for &node in &survey.nodes {
        let mut parts = circuit.below(node).map(|part| card_of[part as usize]);
        card_of[node as usize] = match circuit.leaf_at(node).map(|leaf| leaf.source as SourceId) {
            Some(card) => match circuit.sources[card] {
                Source::Card { deck } => Some((card, deck)),
                _ => None,
            },
            None => parts.next().flatten().filter(|&first| parts.all(|other| other == Some(first))),
        };
        read.extend(circuit.below(node).filter(|_| card_of[node as usize].is_none()));
    }
    read.extend(survey.sequences[0].iter().map(|&source| circuit.sources[source].inputs().node));
    read.sort_unstable();
    read.dedup();
    let mut readings = BTreeMap::<usize, Vec<Node>>::new();
    for node in read {
        card_of[node as usize]
            .iter()
            .for_each(|&(_, deck)| readings.entry(deck).or_default().push(node));
    }
    readings
}

/// The copies of each face of each deck, where one face stands for all that are like it.
pub fn stocks(circuit: &mut Circuit, survey: &Survey) -> Vec<Vec<Word>> {
    let copies = |copies: &[usize]| copies.iter().map(|&copies| copies as Word).collect();
    let mut stocks: Vec<Vec<Word>> =
        circuit.decks.iter().map(|deck| copies(&deck.copies)).collect();
    let mut substitution = Substitution::default();
    for (deck, readings) in readings(circuit, survey) {
        let classes = survey.classes.get(&Pile::Deck(deck)).map_or(&[][..], Vec::as_slice);
        let faces = &circuit.decks[deck].faces;
        let mut looks = vec![(None, Vec::new()); faces.len()];
        for (class, faces) in classes.iter().enumerate() {
            faces.iter().for_each(|&face| looks[face].0 = Some(class));
        }
        for reading in readings.into_iter().map(Term::of) {
            substitution.begin(circuit.terms.first_source(reading));
            for ((number, &face), looks) in (0..).zip(faces).zip(&mut looks) {
                looks.1.push(substitution.apply(
                    &mut circuit.terms,
                    reading,
                    number,
                    &[Term::known(face)],
                ));
            }
        }
        let mut first_like = BTreeMap::new();
        for (face, looks) in looks.into_iter().enumerate() {
            let copies = std::mem::take(&mut stocks[deck][face]);
            stocks[deck][*first_like.entry(looks).or_insert(face)] += copies;
        }
    }
    stocks
}

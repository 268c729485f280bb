//! The heap against plain vectors, while it is changed, cloned and collected.

use super::*;
use crate::dice::Generator;

/// A heap, with what it should hold: some lists that are values, and one that changes in place.
#[derive(Clone)]
struct Model {
    heap: Heap,
    values: Vec<(Word, Vec<Word>)>,
    changing: (Word, Vec<Word>),
}

impl Model {
    fn step(&mut self, dice: &mut Generator) {
        let Self { heap, values, changing } = self;
        let (list, items) = values[dice.below(values.len())].clone();
        let item = dice.below(3) as Word;
        match dice.below(12) {
            0..=2 => values.push((heap.list(&[item, list]).unwrap(), vec![item, list])),
            3..=5 => {
                values.push((heap.appended(list, item).unwrap(), [items, vec![item]].concat()))
            }
            6 => {
                let place = dice.below(changing.1.len());
                changing.0 = heap.set_item(changing.0, place, list).unwrap();
                changing.1[place] = list;
            }
            7 => {
                changing.0 = heap.push_item(changing.0, item).unwrap();
                changing.1.push(item);
            }
            8 => {
                values.truncate(1 + values.len() / 2);
                let roots = values.iter().map(|value| value.0).chain([changing.0]);
                heap.collect_garbage(0, roots);
            }
            9 => heap.share(),
            10 => heap.share_all(),
            _ => heap.reclaim(),
        }
    }

    fn check(&mut self) {
        assert_eq!(self.heap.get(self.changing.0), self.changing.1);
        for (list, items) in &self.values {
            assert_eq!(self.heap.get(*list), items);
            assert_eq!(self.heap.list(items).unwrap(), *list, "each value is stored once");
        }
    }
}

#[test]
fn nothing_that_is_done_to_a_heap_disturbs_its_values_or_its_clones() {
    let dice = &mut Generator::new(1863, 0);
    let mut heap = Heap::default();
    let first = (heap.list(&[7; 70]).unwrap(), vec![7; 70]);
    let mut models = vec![Model { heap, values: vec![first.clone()], changing: first }];
    for _ in 0..10_000 {
        let at = dice.below(models.len());
        match dice.below(20) {
            0 if models.len() < 4 => models.push(models[at].clone()),
            1 | 2 if models.len() > 1 => drop(models.swap_remove(at)),
            _ => models[at].step(dice),
        }
        models.iter_mut().for_each(Model::check);
    }
}

#[test]
fn garbage_goes_and_what_a_root_leads_to_stays() {
    let mut heap = Heap::default();
    let inner = heap.store_text("Iron Brigade").unwrap();
    let before = heap.size();
    (0..1_000).for_each(|number| _ = heap.list(&[number; 10]));
    let outer = heap.list(&[inner]).unwrap();
    heap.collect_garbage(0, [outer].into_iter());
    assert_eq!(heap.text(heap.get(outer)[0]), "Iron Brigade");
    // A list of one item takes that word, and two for its place.
    assert_eq!(heap.size(), before + 3);
}

#[test]
fn a_list_is_copied_only_for_its_first_change() {
    let mut heap = Heap::default();
    let zeros = heap.list(&[0; 1_000]).unwrap();
    let first = heap.set_item(zeros, 0, 1).unwrap();
    let size = heap.size();
    let last = (0..1_000).fold(first, |list, place| heap.set_item(list, place, 2).unwrap());
    assert_eq!(
        (heap.size(), heap.get(last), heap.get(zeros)),
        (size, &[2; 1_000][..], &[0; 1_000][..])
    );
}

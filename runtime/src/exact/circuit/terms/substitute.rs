//! Making a formula again from new parts.

use enfilade_grammar::with_stack_room;
use rustc_hash::FxHashMap;

use super::{Form, Node, Parts, Term, Terms};

/// What the formulas come to under each outcome of one source.
#[derive(Default)]
pub struct Substitution {
    source: u32,
    found: FxHashMap<(Node, u32), Term>,
}

impl Substitution {
    /// No formula that it is used on may have a lower source than this.
    pub fn begin(&mut self, source: u32) {
        self.source = source;
        self.found.clear();
    }

    /// `outcome` is the number of this way for the source to fall, and `values` are its parts.
    #[inline]
    pub fn apply(&mut self, terms: &mut Terms, term: Term, outcome: u32, values: &[Term]) -> Term {
        if terms.first_source(term) != self.source {
            return term;
        }
        self.of_node(terms, term.node, outcome, values).shifted(term.offset)
    }

    fn of_node(&mut self, terms: &mut Terms, node: Node, outcome: u32, values: &[Term]) -> Term {
        terms.work += 20;
        if let Some(leaf) = terms.leaf_at(node) {
            return values[leaf.part as usize];
        }
        if let Some(&found) = self.found.get(&(node, outcome)) {
            return found;
        }
        let (form, parts) = (terms.form(node), terms.parts(node));
        let found = with_stack_room(|| {
            terms.rebuild(form, parts, |terms, part| self.apply(terms, part, outcome, values))
        });
        self.found.insert((node, outcome), found);
        found
    }
}

impl Terms {
    /// A formula of this `form`, with what `change` makes of each of the `parts`. Those may be another store's.
    pub fn rebuild(
        &mut self,
        form: Form,
        mut parts: Parts,
        mut change: impl FnMut(&mut Self, Term) -> Term,
    ) -> Term {
        if form == Form::Sum {
            let scaled = |part: &Term| (change(self, Term::of(part.node)), part.offset);
            let scaled: smallvec::SmallVec<[_; 16]> = parts.iter().map(scaled).collect();
            return self.sum(scaled);
        }
        let mut at = 0;
        while at < parts.len() {
            parts[at] = change(self, parts[at]);
            let is_a_condition = form == Form::Choice && at % 2 == 0 && at + 1 < parts.len();
            match parts[at].word() {
                Some(0) if form == Form::Product || (form == Form::Guarded && at == 0) => {
                    return Term::ZERO;
                }
                Some(0) if is_a_condition => at += 1,
                Some(_) if is_a_condition => parts.truncate(at + 2),
                _ => {}
            }
            at += 1;
        }
        match (form, &parts[..]) {
            (Form::Product, &[a, b]) => self.multiply(a, b),
            (Form::Less, &[a, b]) => self.less(a, b),
            (Form::Equal, &[a, b]) => self.equal(a, b),
            (Form::AtLeast, &[floor, rest]) => self.at_least(floor.offset, rest),
            (Form::Greatest, _) => self.greatest(parts),
            (Form::Choice, _) => self.choice(&parts),
            (Form::Guarded, _) => self.guarded(&parts),
            _ => self.tuple(&parts),
        }
    }
}

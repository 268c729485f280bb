//! Makes whatever depends on a secret as secret as it is.
//!
//! Whether a secret has been revealed, and whose it is, are known only as a battle goes on. So this
//! pass writes copies of the functions that carry a label beside each value, using the operations of
//! [`enfilade_stdlib::secrecy`]. Labels keep lines of the account from the other sides, and keep
//! copies of secrets out of their decisions.
//!
//! Code that acts is followed step by step (`steps`, `branches`, `decisions`). Code that only gives a
//! value is taken whole (`gathering`): its result depends on all that it read. While no `var` or field
//! holds anything secret, such code runs as it was written, with every optimisation.

mod branches;
mod decisions;
mod facts;
mod gathering;
mod refusals;
mod state;
mod steps;
mod writing;

use std::collections::BTreeMap;

use enfilade_stdlib::secrecy::PUBLIC;
use enfilade_stdlib::{Type, Word};
use indexmap::IndexSet;

use crate::program::{Function, FunctionId, LabelSlots, Program};
use facts::Facts;

/// What the pass needs to know of the rules' declarations.
pub struct Plan {
    /// The globals that can hold a copy of a secret. The others are what stands on the table, for
    /// all to see.
    pub holders: BTreeMap<usize, Holder>,
    /// The globals that hold the secrets themselves, and whether they are revealed.
    pub secrets: IndexSet<usize>,
    /// The global that says whose decision is being weighed.
    pub viewer: usize,
    /// The global that lists every unit.
    pub roster: usize,
    /// The enum of the sides.
    pub sides: usize,
    /// Whether decisions are kept from copies, as well as from the secrets themselves, and whether a
    /// battle stops where that cannot be done.
    pub guards_decisions: bool,
    /// Functions that are taken whole although they act: they put back what they change, or run before
    /// anything can be secret.
    pub whole: IndexSet<FunctionId>,
    /// The function that makes each kind of unit, with those of its inputs that everybody then sees and
    /// that could repeat a secret.
    pub makers: BTreeMap<FunctionId, Vec<usize>>,
}

/// A `var`, or a field of a kind of unit.
pub struct Holder {
    pub name: String,
    pub kind: Option<usize>,
    /// Whether its values are of a secret's own type, or are texts.
    pub can_repeat_a_secret: bool,
}

/// A function that this pass writes.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Rewrite {
    /// Runs this function, which has no inputs, with its secrets followed.
    Entry(FunctionId),
    /// Takes a label for each input, and then that of whatever it is called because of. Leaves the
    /// label of its result in [`Globals::gathered`].
    Followed(FunctionId),
    /// Adds the label of all that it reads to [`Globals::gathered`].
    Gathering(FunctionId),
    /// Whether the function reads a secret that this side keeps.
    ReadsSecretOf(FunctionId, Word),
    /// The side that makes this decision.
    Decider(FunctionId),
    /// The options of this decision and how many may be taken, by the true values of the holders.
    TrueOptions(FunctionId),
    /// Takes a row and a label, and covers this holder before a value with that label is assigned.
    Cover(usize),
    /// Takes a unit and a label, and covers these holders, which a branch might have changed.
    CoverUnchanged(Vec<usize>),
    /// Takes a list and its label, and does that for every unit of the kind that has these fields.
    CoverAllUnchanged(Vec<usize>),
    /// Takes a viewer, and makes every holder as that viewer supposes it. Gives their true values.
    Suppose,
    /// Takes those values, and puts them back.
    Restore,
    /// Gives what this function does for each viewer, or an empty list if nothing is covered.
    SupposedScenes(FunctionId),
}

/// The state that the copies add.
struct Globals {
    events: usize,
    gathered: usize,
    /// The label of what is being rolled or logged.
    occasion: usize,
    /// The label of all that has been worked out since the last log.
    workings: usize,
    /// How many covers there are in all.
    covered: usize,
    /// The covers of each holder.
    covers: BTreeMap<usize, usize>,
}

struct Pass<'p> {
    program: &'p mut Program,
    /// The program's own functions. The copies come after them, in the order of `copies`.
    originals: &'p [Function],
    plan: &'p Plan,
    facts: &'p [Facts],
    globals: Globals,
    copies: IndexSet<Rewrite>,
}

/// Puts copies that follow secrets in place of those entries of `program` that need them. If it has a
/// query, that is all that is left to run.
pub fn follow_secrets(program: &mut Program, plan: &Plan) {
    let mut examples = std::mem::take(&mut program.examples);
    let (mut play, mut query) = (program.battle.play.take(), program.query);
    if query.is_some() {
        (examples, play) = (Vec::new(), None);
    }
    let mut originals = std::mem::take(&mut program.functions);
    let facts = facts::of_functions(&originals, plan);
    // Where nobody is told anything, only a decision could give a secret away.
    let asked = examples.iter_mut().map(|example| &mut example.function).chain(&mut query);
    let asked: Vec<&mut FunctionId> = asked.filter(|entry| facts[**entry].decides).collect();
    if play.is_some() || !asked.is_empty() {
        let globals = Globals::add_to(program, plan);
        let Globals { events, gathered, occasion, workings, .. } = globals;
        program.battle.labels = play.map(|_| LabelSlots { events, gathered, occasion, workings });
        let copies = IndexSet::new();
        let mut pass =
            Pass { program, originals: &originals, plan, facts: &facts, globals, copies };
        asked.into_iter().for_each(|entry| *entry = pass.request(Rewrite::Entry(*entry)));
        if let Some(play) = &mut play {
            play.battle = pass.request(Rewrite::Entry(play.battle));
            play.supposed_scenes = Some(pass.request(Rewrite::SupposedScenes(play.scene)));
        }
        let mut written = Vec::new();
        while let Some(copy) = pass.copies.get_index(written.len()) {
            written.push(pass.write(&copy.clone()));
        }
        originals.extend(written);
    }
    program.functions = originals;
    program.examples = examples;
    program.query = query;
    program.battle.play = play;
}

impl Globals {
    fn add_to(program: &mut Program, plan: &Plan) -> Self {
        let no_covers = program.heap.list(&[]).unwrap_or_default();
        let mut add = |first: Word, ty: Type| {
            program.globals.push(first);
            program.global_types.push(ty);
            program.globals.len() - 1
        };
        // Between turns these hold no label, so nothing of theirs has to be moved to a fresh heap.
        let [events, gathered, occasion, workings, covered] =
            [(); 5].map(|()| add(PUBLIC, Type::Int));
        let mut covers = BTreeMap::new();
        for (&global, holder) in &plan.holders {
            let ty = &program.global_types[global];
            let value = if holder.kind.is_some() { &ty.parts()[0] } else { ty };
            let cover = Type::Tuple([Type::Int, Type::Int.list(), value.clone()].into());
            covers.insert(global, program.globals.len());
            program.globals.push(no_covers);
            program.global_types.push(cover.list());
        }
        Self { events, gathered, occasion, workings, covered, covers }
    }
}

impl Pass<'_> {
    /// The function that will be written for `copy`.
    fn request(&mut self, copy: Rewrite) -> FunctionId {
        self.originals.len() + self.copies.insert_full(copy).0
    }

    fn write(&mut self, copy: &Rewrite) -> Function {
        match copy {
            Rewrite::Entry(function) => self.entry(*function),
            Rewrite::Followed(function) => self.followed(*function),
            Rewrite::Gathering(function) => self.gathering(*function),
            Rewrite::ReadsSecretOf(function, side) => self.reads_secret_of(*function, *side),
            Rewrite::Decider(function) => self.decider(*function),
            Rewrite::TrueOptions(function) => self.true_options(*function),
            Rewrite::Cover(holder) => self.cover(*holder),
            Rewrite::CoverUnchanged(holders) => self.cover_unchanged(holders),
            Rewrite::CoverAllUnchanged(fields) => self.cover_all_unchanged(fields),
            Rewrite::Suppose => self.suppose(),
            Rewrite::Restore => self.restore(),
            Rewrite::SupposedScenes(scene) => self.supposed_scenes(*scene),
        }
    }
}

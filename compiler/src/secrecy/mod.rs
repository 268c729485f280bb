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
//!
//! A hidden unit is a secret that is found in values, and not read from a field (`sighting`, `laps`).

mod assigning;
mod branches;
mod decisions;
mod facts;
mod gathering;
mod imagining;
mod laps;
mod refusals;
mod revealing;
mod sighting;
mod state;
mod steps;
mod writing;

use std::collections::BTreeMap;

use enfilade_stdlib::secrecy::{Concealment, PUBLIC};
use enfilade_values::{NONE, Type, Word};
use indexmap::IndexSet;

use crate::program::{
    Function, FunctionId, HidingSlots, Program, SecretField, SecretSlots, SecretVar,
};
use facts::Facts;
use state::Supposition;

/// What the pass needs to know of the rules' declarations.
pub struct Plan {
    /// The globals that can hold a copy of a secret. The others are what stands on the table, for
    /// all to see.
    pub holders: BTreeMap<usize, Holder>,
    /// The globals that hold the secrets themselves, and whether they are revealed.
    pub secrets: IndexSet<usize>,
    pub fields: Vec<SecretField>,
    pub vars: Vec<SecretVar>,
    /// `None` if no unit is ever hidden.
    pub hiding: Option<HidingPlan>,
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
    /// Whether its values can name a unit, or say where one is.
    pub can_give_a_unit_away: bool,
}

/// What the pass needs to know of a game that hides units.
pub struct HidingPlan {
    /// These three are as in [`HidingSlots`].
    pub hidden: usize,
    pub unseen: usize,
    pub concealed: BTreeMap<usize, Concealment>,
    /// The records and enums that can hold a unit.
    pub types_with_units: Vec<Type>,
}

impl Plan {
    /// Whether a value of this type can hold a hidden unit.
    fn may_hold_hidden(&self, ty: &Type) -> bool {
        self.hiding.as_ref().is_some_and(|hiding| {
            !ty.is_pool()
                && ty.mentions(&|ty| {
                    matches!(ty, Type::Unit(_)) || hiding.types_with_units.contains(ty)
                })
        })
    }

    fn concealment(&self, global: usize) -> Option<Concealment> {
        self.hiding.as_ref()?.concealed.get(&global).copied()
    }
}

/// A function that this pass writes.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Rewrite {
    /// Runs this function, which has no inputs, with its secrets followed.
    Entry(FunctionId),
    /// Takes a label for each input, and then that of whatever it is called because of. Leaves the
    /// label of its result in [`SecretSlots::gathered`].
    Followed(FunctionId),
    /// Adds the label of all that it reads to [`SecretSlots::gathered`].
    Gathering(FunctionId),
    /// Whether the function reads a secret that this side keeps.
    ReadsSecretOf(FunctionId, Word),
    /// The side that makes this decision.
    Decider(FunctionId),
    /// The options of this decision and how many may be taken, by the true values of the holders.
    TrueOptions(FunctionId),
    /// Takes this decision's inputs and a point, and gives what `anywhere` finds there by those true values.
    TrueFinding(FunctionId),
    /// Takes a row and a label, and covers this holder before a value with that label is assigned.
    Cover(usize),
    /// Takes a unit and a label, and covers these holders, which a branch might have changed.
    CoverUnchanged(Vec<usize>),
    /// Takes a list and its label, and does that for every unit of the kind that has these fields.
    CoverAllUnchanged(Vec<usize>),
    /// Makes this much of the state as it is supposed to be, and gives the true values.
    Suppose(Supposition),
    /// Takes those values, and puts them back.
    Restore(Supposition),
    /// Takes the inputs and the result of this rule of the library's, and gives the label of the hidden
    /// units that made a difference to it.
    Difference(FunctionId),
    /// Gives what this function does for each viewer, or an empty list if nothing is covered.
    SupposedScenes(FunctionId),
}

struct Pass<'p> {
    program: &'p mut Program,
    /// The program's own functions. The copies come after them, in the order of `copies`.
    originals: &'p [Function],
    plan: &'p Plan,
    facts: &'p [Facts],
    globals: SecretSlots,
    copies: IndexSet<Rewrite>,
    /// Whether the code that is being rewritten is watched for hidden units. The library's own workings
    /// are not, since its indexes turn up units that have no bearing on the answer.
    is_watching: bool,
}

/// Puts copies that follow secrets in place of those entries of `program` that need them. If it has a
/// query, that is all that is left to run.
pub fn follow_secrets(program: &mut Program, plan: &Plan) {
    let mut examples = std::mem::take(&mut program.examples);
    let mut play = program.battle.play.take();
    let mut query = program.query;
    if query.is_some() {
        (examples, play) = (Vec::new(), None);
    }
    let mut originals = std::mem::take(&mut program.functions);
    let facts = facts::of_functions(&originals, plan, program.library_files);
    // Where nobody is told anything, only a decision could give a secret away.
    let asked = examples.iter_mut().map(|example| &mut example.function).chain(&mut query);
    let asked: Vec<&mut FunctionId> = asked.filter(|entry| facts[**entry].decides).collect();
    if play.is_some() || !asked.is_empty() {
        let globals = add_globals(program, plan);
        program.battle.secrets = Some(globals.clone());
        let copies = IndexSet::new();
        let mut pass = Pass {
            program,
            originals: &originals,
            plan,
            facts: &facts,
            globals,
            copies,
            is_watching: true,
        };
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

/// Adds the state that the copies need.
fn add_globals(program: &mut Program, plan: &Plan) -> SecretSlots {
    let empty = program.heap.list(&[]).unwrap_or_default();
    let mut add = |first: Word| {
        program.globals.push(first);
        program.globals.len() - 1
    };
    SecretSlots {
        fields: plan.fields.clone(),
        vars: plan.vars.clone(),
        hiding: plan.hiding.as_ref().map(|hiding| HidingSlots {
            hidden: hiding.hidden,
            unseen: hiding.unseen,
            sightings: add(empty),
            concealed: hiding.concealed.clone(),
        }),
        roster: plan.roster,
        events: add(PUBLIC),
        gathered: add(PUBLIC),
        occasion: add(PUBLIC),
        workings: add(PUBLIC),
        covered: add(0),
        imaginer: add(NONE),
        covers: plan.holders.keys().map(|&holder| (holder, add(empty))).collect(),
    }
}

impl Pass<'_> {
    /// The function that will be written for `copy`.
    fn request(&mut self, copy: Rewrite) -> FunctionId {
        self.originals.len() + self.copies.insert_full(copy).0
    }

    fn write(&mut self, copy: &Rewrite) -> Function {
        self.is_watching = true;
        match copy {
            Rewrite::Entry(function) => self.entry(*function),
            Rewrite::Followed(function) => self.followed(*function),
            Rewrite::Gathering(function) => self.gathering(*function),
            Rewrite::ReadsSecretOf(function, side) => self.reads_secret_of(*function, *side),
            Rewrite::Decider(function) => self.decider(*function),
            Rewrite::TrueOptions(function) => self.true_options(*function),
            Rewrite::TrueFinding(function) => self.true_finding(*function),
            Rewrite::Cover(holder) => self.cover(*holder),
            Rewrite::CoverUnchanged(holders) => self.cover_unchanged(holders),
            Rewrite::CoverAllUnchanged(fields) => self.cover_all_unchanged(fields),
            Rewrite::Suppose(what) => self.suppose(*what),
            Rewrite::Restore(what) => self.restore(*what),
            Rewrite::Difference(function) => self.difference(*function),
            Rewrite::SupposedScenes(scene) => self.supposed_scenes(*scene),
        }
    }
}

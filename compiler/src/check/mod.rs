//! The type checker. It goes on past errors: what it cannot type becomes [`Type::Error`], which
//! fits anywhere and raises nothing further.
//!
//! Settings are evaluated and functions are checked on demand, so a query over rules that are known
//! to be sound costs only what it calls.

mod battle;
mod calls;
mod constant;
mod convert;
mod digest;
mod expr;
mod function;
mod index;
mod library;
mod lint;
mod measures;
mod modifiers;
mod pattern;
mod question;
mod remedy;
mod scope;
mod signature;
mod sweep;
mod table;
mod types;

use std::rc::Rc;
use std::sync::Arc;

use enfilade_grammar::tree::{self, Body};
use enfilade_grammar::{Diagnostic, Files, Span};
use enfilade_values::{Heap, Type, Types, Word};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

pub use digest::digest;
pub use index::{check_excerpt, index};
pub use sweep::sweep_values;

use crate::digest::Meaning;
use crate::index::Index;
use crate::program::{DeclaredDecision, Example, Expr, Function, FunctionId, Kind, Program};
use crate::rules::{ItemId, Rules};
use crate::{limits, secrecy};
use constant::Constant;
use function::Key;
use scope::Scope;

/// What the command line adds to the rules. Each is a name and the text of a value.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    /// Each takes the place of the figure that variants build on with `original`. It may be for any
    /// [`Figure`](crate::Figure).
    pub settings: Vec<(String, String)>,
    /// Each is the value of the setting, whatever variants would make of it.
    pub final_settings: Vec<(String, String)>,
    /// Names that the query may use.
    pub bindings: Vec<(String, String)>,
    /// Expressions to measure at the end of a battle. These have no names.
    pub tallies: Vec<String>,
}

/// What the checker is asked to check, besides the rules themselves.
#[derive(Clone, Copy, Debug)]
pub struct Job<'a> {
    pub inputs: &'a Inputs,
    pub query: Option<&'a str>,
    /// Check every declaration and example, and not only what the query needs.
    pub everything: bool,
}

/// What comes of checking some rules: diagnostics and, if none is an error, a program.
pub struct Checked {
    /// The rules' files, and the texts from the command line.
    pub files: Files,
    pub diagnostics: Vec<Diagnostic>,
    /// There is a program only if there are no errors.
    pub program: Option<Arc<Program>>,
}

pub fn check(rules: &Rules, job: Job) -> Checked {
    let Inputs { settings, final_settings, tallies, .. } = job.inputs;
    let rules = rules.with_figures(settings.iter().chain(final_settings));
    let mut checker = Checker::new(&rules, job.inputs, None);
    let mut measured = Vec::new();
    let mut program = check_program(&mut checker, job.everything, |checker| {
        measured.extend(tallies.iter().map(|text| checker.tally(text)));
        Some(checker.query(job.query?))
    });
    program.battle.tallies = measured;
    let plan = checker.secrecy.take();
    let mut checked = conclude(checker, program);
    if let Some((program, plan)) = checked.program.as_mut().zip(plan) {
        secrecy::follow_secrets(Arc::make_mut(program), &plan);
    }
    checked
}

/// Gives the parts of the program that the checker does not hold.
fn check_program(
    checker: &mut Checker,
    everything: bool,
    query: impl FnOnce(&mut Checker) -> Option<FunctionId>,
) -> Program {
    let rules = checker.rules;
    let mut program = Program::default();
    if rules.complete {
        if everything {
            if !rules.is_saved {
                program.examples = checker.request_everything();
            }
            program.battle = checker.request_battle();
        }
        program.query = query(checker);
        checker.check_requested_functions();
        checker.prepare_for_secrets();
        let calls = calls::Calls::new(&checker.functions);
        checker.finish_battle(&mut program, &calls);
        checker.warn_of_chance_without_dice(&calls);
        checker.isolate_questions(&program.global_types, &calls);
        checker.secrecy = checker.plan_for_secrets(&calls);
        program.scales = checker.scales_by_value();
        program.library_files = rules.layers[0].files.len();
        program.first_scale = checker.first_scale();
        program.decisions = checker.decisions.clone();
    }
    program
}

fn conclude(mut checker: Checker, mut program: Program) -> Checked {
    if checker.has_given_up {
        let message = format!("I stopped checking at the limit of {} problems", limits::ERRORS);
        checker.report(Diagnostic::error("too-many-errors", message));
    }
    let Checker { rules, files, mut diagnostics, types, heap, functions, globals, .. } = checker;
    // One text may be checked twice, as a table's cells are for each way of reading them.
    let mut seen = FxHashSet::default();
    diagnostics.retain(|found| seen.insert((found.span(), found.message.clone())));
    diagnostics.retain(|found| !(found.is_objection && rules.is_saved));
    diagnostics.sort_by_key(|found| (found.severity, found.span()));
    if let Some(first) = diagnostics.first_mut().filter(|first| first.code.starts_with("unknown"))
        && rules.header().is_some_and(|header| header.kind == tree::FileKind::Module)
    {
        first
            .notes
            .push("This is a module. If it is part of a rule set, check that instead.".into());
    }

    let sound = !diagnostics.iter().any(Diagnostic::is_error);
    let globals = globals.into_values().collect();
    // Deploying a scenario finds nothing but objections.
    program.battle.inspect = program.battle.inspect.filter(|_| !rules.is_saved);
    let program = sound.then(|| Arc::new(Program { types, heap, functions, globals, ..program }));
    Checked { files, diagnostics, program }
}

/// What the surroundings of an expression expect of it.
#[derive(Clone, Debug)]
enum Want {
    Anything,
    /// Only a hint, which settles what a bare case or an empty list means.
    Like(Type),
    Exactly(Type),
    /// It is a statement, and its value is thrown away.
    Effect,
}

impl Want {
    fn hint(&self) -> Option<&Type> {
        match self {
            Want::Like(ty) | Want::Exactly(ty) => Some(ty.present()),
            Want::Anything | Want::Effect => None,
        }
    }

    /// The hint for a single value, which may be standing for a range of one.
    fn value_hint(&self) -> Option<&Type> {
        self.hint().map(|hint| if let Type::Range(end) = hint { end } else { hint })
    }

    fn like(ty: Option<&Type>) -> Want {
        ty.map_or(Want::Anything, |ty| Want::Like(ty.unbounded()))
    }
}

/// One word of the game's state.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Global {
    Var(ItemId),
    /// How many units there are of a kind.
    Rows(usize),
    /// A field of a kind of unit, as a list with an item for each unit.
    Column(usize, usize),
    /// Likewise, whether a secret field is revealed.
    Revealed(usize, usize),
    /// A `secret var`, as a list with an item for each of its keepers.
    SecretVar(ItemId),
    /// Likewise, whether it is revealed.
    RevealedVar(ItemId),
}

struct Checker<'a> {
    rules: &'a Rules,
    files: Files,
    diagnostics: Vec<Diagnostic>,
    types: Types,
    heap: Heap,
    declared: types::Declared,
    measures: measures::Measures,
    /// Values from the command line, for settings and for names in the query.
    overrides: FxHashMap<ItemId, constant::Override>,
    bindings: IndexMap<String, (Rc<tree::Expr>, bool)>,
    /// The value of each setting and `var`; `None` while it is being worked out.
    constants: IndexMap<ItemId, Option<Constant>>,
    constant_steps: u64,
    /// The default of each parameter that has been needed, if it is a constant.
    constant_defaults: FxHashMap<(ItemId, usize), Option<Constant>>,
    globals: IndexMap<Global, Word>,
    battle: battle::State<'a>,
    decisions: Vec<DeclaredDecision>,
    signatures: IndexMap<ItemId, Rc<signature::Signature>>,
    layouts: FxHashMap<ItemId, Option<Rc<table::Layout<'a>>>>,
    /// What each of `functions` is. Those from `checked` on are still empty.
    keys: IndexSet<Key>,
    functions: Vec<Function>,
    checked: usize,
    /// Known once every function is checked, if the rules have secrets.
    secrecy: Option<secrecy::Plan>,
    scope: Scope,
    has_given_up: bool,
    /// Kept only for a digest.
    meanings: Option<FxHashMap<Span, Meaning>>,
    /// Kept only for an editor.
    index: Option<Box<Index>>,
}

impl<'a> Checker<'a> {
    fn new(rules: &'a Rules, inputs: &Inputs, index: Option<Box<Index>>) -> Self {
        let mut checker = Self {
            rules,
            files: rules.files.clone(),
            diagnostics: rules.diagnostics.clone(),
            types: Types::default(),
            heap: Heap::default(),
            declared: types::Declared::default(),
            measures: measures::Measures::default(),
            overrides: FxHashMap::default(),
            bindings: IndexMap::new(),
            constants: IndexMap::new(),
            constant_steps: 0,
            constant_defaults: FxHashMap::default(),
            globals: IndexMap::new(),
            battle: battle::State::default(),
            decisions: battle::declared_decisions(rules),
            signatures: IndexMap::new(),
            layouts: FxHashMap::default(),
            keys: IndexSet::new(),
            functions: Vec::new(),
            checked: 0,
            secrecy: None,
            scope: Scope::default(),
            has_given_up: false,
            meanings: None,
            index,
        };
        if rules.complete {
            checker.take_inputs(inputs);
            checker.declare_types();
            checker.declare_scales();
            checker.declare_fields();
            checker.declare_forces();
            checker.check_place_names();
            checker.declare_secrets();
        }
        checker
    }

    fn request_everything(&mut self) -> Vec<Example> {
        let rules = self.rules;
        for &item in rules.names.values().flatten() {
            match &rules.items[item].body {
                Body::Setting(_) | Body::Var(_) => {
                    drop(self.value_of(item, rules.items[item].name.span))
                }
                Body::Rule { .. }
                | Body::Table { .. }
                | Body::Modifiers { .. }
                | Body::Decision { .. }
                | Body::Sequence(_)
                | Body::Question(_)
                | Body::Answer { .. }
                | Body::Unit(_) => {
                    self.request_with_defaults(item);
                }
                Body::Muster(lines) => self.check_muster(lines),
                Body::Enum(_) | Body::Record(_) => self.check_field_defaults(item),
                _ => {}
            }
        }
        let examples = rules.unnamed.iter().enumerate().filter_map(|(index, declaration)| {
            let Body::Example { dice, .. } = &declaration.body else { return None };
            Some(Example {
                title: declaration.name.text.clone(),
                span: declaration.name.span,
                dice: dice
                    .as_ref()
                    .map(|faces| faces.iter().map(|face| face.text.clone()).collect()),
                function: self.request(Key::Example(index)),
            })
        });
        examples.collect()
    }

    /// The function for `key`, which will be checked in its turn.
    fn request(&mut self, key: Key) -> FunctionId {
        let (function, is_new) = self.keys.insert_full(key);
        if is_new {
            self.functions.push(Function::default());
        }
        function
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// Reports `error`, and gives an expression to stand in its place.
    fn reject(&mut self, error: Diagnostic) -> Expr {
        let span = error.span().unwrap_or_default();
        self.report(error);
        self.has_given_up |= self.diagnostics.len() >= limits::ERRORS;
        Expr::error(span)
    }

    fn excerpt(&self, span: Span) -> String {
        self.files.excerpt(span)
    }

    /// Marks that whatever is named at `name` was used, if it is an assumption.
    fn assumed(&self, name: Span) -> Option<Expr> {
        let index = self.rules.assumptions.get_index_of(&name)?;
        Some(Expr::statement(Kind::Assumed(index), [], name))
    }

    /// The marks of the scales come after those of the assumptions and the decisions.
    fn first_scale(&self) -> usize {
        self.rules.assumptions.len() + self.decisions.len()
    }

    /// Runs `attempt`, and gives its result only if it raised no errors. It reports nothing.
    ///
    /// A setting or signature that it is the first to need is reported when it is next needed.
    fn quietly<T>(&mut self, attempt: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let reported = self.diagnostics.len();
        let known = (self.constants.len(), self.signatures.len(), self.declared.defaults.len());
        let result = attempt(self);
        let failed = self.diagnostics.drain(reported..).any(|found| found.is_error());
        if failed {
            self.constants.truncate(known.0);
            self.signatures.truncate(known.1);
            self.declared.defaults.truncate(known.2);
            self.constant_defaults.retain(|_, known| known.is_some());
        }
        (!failed).then_some(result)
    }
}

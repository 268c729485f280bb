//! Units, decisions, sequences and scenarios.
//!
//! The library keeps the state of a battle in `var`s of its own, and is mostly written in the
//! language. What it cannot write, since that depends on the rules' own declarations, is a
//! [`Hook`].

mod anywhere;
mod briefings;
mod chart;
mod chart_cells;
mod chart_inputs;
mod clock;
mod control;
mod counters;
mod decision;
mod effects;
mod fields;
mod forces;
mod hex_map;
mod hiding;
mod kinds;
mod layout;
mod library;
mod lines;
mod map;
mod muster;
mod objections;
mod places;
mod routes;
mod scoring;
mod secret_vars;
mod secrets;
mod sequence;
mod shapes;

use enfilade_grammar::Span;
use enfilade_grammar::tree::{CLOCK, MAP};
use enfilade_stdlib::chart::{ChartColumn, ChartUse};
use enfilade_stdlib::library::{LibraryRule, LibraryType, UnitLine};
use enfilade_values::Type;
use indexmap::IndexMap;

pub(super) use clock::hour_of;
pub use fields::FieldOf;
pub use layout::declared_decisions;
pub use secret_vars::SecretOf;

use super::calls::Calls;
use super::function::Key;
use super::{Checker, Global};
use crate::program::{Battle, Expr, Function, FunctionId, Kind, Play, Program, Stage};
use crate::rules::ItemId;

/// What the checker has gathered about kinds of unit and the scenario.
#[derive(Default)]
pub struct State<'a> {
    kinds: Vec<kinds::UnitKind<'a>>,
    /// The order of battle, in the order that its units are made.
    forces: Vec<forces::Listed<'a>>,
    /// The place in `forces` of each unit that has a name.
    names: IndexMap<&'a str, usize>,
    /// While a line of the order of battle is checked, how many units come before it.
    made_so_far: Option<usize>,
    /// Expressions in the lines of the scenario so far.
    size: usize,
    clock: Option<clock::Timetable>,
    /// Each `strength` line, and whether it counts men.
    strengths: Vec<(Span, bool)>,
    secret_vars: Vec<ItemId>,
    /// Whether the rules look as if they hide a unit. That is sure only once they are all checked.
    may_hide: bool,
}

/// A function that the checker writes from the lines of a unit or a scenario.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hook {
    /// Sets the clock, lays the map and makes the forces.
    Deploy,
    /// What one kind says of a unit.
    Line(usize, UnitLine),
    /// The same, for a unit of any kind.
    Dispatch(UnitLine),
    /// A kind's complaint against a unit, by the place of the `require` among its members.
    Requirement(usize, usize),
    /// Follows each change to a field of a kind.
    Changed(usize, usize),
    /// Reads one column of the terrain chart.
    Chart(ChartColumn),
    /// Takes from a unit the inputs that the chart needs for one use.
    ChartInputs(ChartUse),
    /// A `secret var` of one keeper's, as it reads to whoever is looking.
    SecretValue(ItemId),
    /// The size of one that is a list, which everybody can see.
    SecretSize(ItemId),
}

impl Checker<'_> {
    pub(super) fn hook(&mut self, hook: Hook) -> Function {
        match hook {
            Hook::Deploy => {
                let mut steps = Vec::from_iter(self.set_clock());
                steps.extend(self.lay_map());
                steps.extend(self.make_forces());
                Function::giving(Expr::nothing(Span::default()).after(steps))
            }
            Hook::Line(kind, line) => self.unit_line(kind, line),
            Hook::Dispatch(line) => self.dispatch(line),
            Hook::Requirement(kind, place) => self.requirement(kind, place),
            Hook::Changed(kind, _) => self.after_change(kind),
            Hook::Chart(column) => self.chart_reader(column),
            Hook::ChartInputs(chart_use) => self.chart_inputs(chart_use),
            Hook::SecretValue(item) => self.secret_value(item),
            Hook::SecretSize(item) => self.secret_size(item),
        }
    }

    fn call_hook(&mut self, hook: Hook, values: Vec<Expr>, result: Type, span: Span) -> Expr {
        Expr::new(Kind::Call(self.request(Key::Hook(hook))), values, result, span)
    }

    fn has_scenario(&self) -> bool {
        let is_declared = |name| self.rules.names.contains_key(name);
        !self.battle.forces.is_empty() || is_declared(CLOCK) || is_declared(MAP)
    }

    /// `body`, run on the table as the scenario lays it out.
    pub(super) fn after_deploying(&mut self, body: Expr) -> Expr {
        if !self.has_scenario() {
            return body;
        }
        let deploy = self.call_hook(Hook::Deploy, Vec::new(), Type::Nothing, Span::default());
        body.after([deploy.quiet()])
    }

    pub(super) fn request_battle(&mut self) -> Battle {
        self.request_unit_lines();
        self.request_chart();
        self.request_secret_vars();
        let (armies, turns) = (self.armies(), self.turns().labels());
        let inspect = self.has_scenario().then(|| {
            let objections = self.in_new_scope(|checker| {
                let mut steps = checker.inspect_map();
                steps.extend(checker.inspect_forces());
                Expr::nothing(Span::default()).after(steps)
            });
            self.add_entry(objections)
        });
        let (length, deployment) = (self.length_measure(), self.request_deployment());
        let (sides, terrain) =
            (self.library_enum(LibraryType::Side), self.library_enum(LibraryType::Terrain));
        let play = self.rules.own("sequence", "turn").map(|_| self.request_play());
        let units = self.battle.forces.len();
        Battle {
            sides,
            terrain,
            length,
            angle: self.library_measure(LibraryType::Angle),
            route: if let Type::Record(id) = self.library_type(LibraryType::Route) {
                id
            } else {
                0
            },
            armies,
            briefings: self.briefings(),
            turns,
            times: self.turns().times(),
            units,
            are_troops: (0..units).map(|place| self.is_troops(place)).collect(),
            inspect,
            play,
            deployment,
            ..Battle::default()
        }
    }

    pub(super) fn length_measure(&self) -> usize {
        self.library_measure(LibraryType::Length)
    }

    fn library_measure(&self, measure: LibraryType) -> usize {
        match self.library_type(measure) {
            Type::Measure(dimension) => dimension.kind().unwrap_or_default(),
            _ => 0,
        }
    }

    fn request_deployment(&mut self) -> Option<[FunctionId; 4]> {
        self.has_scenario().then(|| {
            let [scene, strengths, particulars] =
                [LibraryRule::Scene, LibraryRule::Strengths, LibraryRule::Particulars]
                    .map(|name| self.request(Key::Item(self.library(name))));
            let deploy = self.add_entry(Expr::stage(Stage::Deployed, [], Span::default()));
            [deploy, scene, strengths, particulars]
        })
    }

    fn request_play(&mut self) -> Play {
        self.warn_of_setup_that_is_not_played();
        let span = Span::default();
        let deployed = Expr::stage(Stage::Deployed, [], span);
        let battle = self
            .call_library(LibraryRule::Battle, [Expr::truth(true, span)], span)
            .after([deployed]);
        let [scene, strengths] = [LibraryRule::Scene, LibraryRule::Strengths]
            .map(|name| self.request(Key::Item(self.library(name))));
        let battle = self.add_entry(battle);
        let winner = self.library_type(LibraryType::Side).optional();
        let victory = self.in_new_scope(|checker| checker.victory(winner, span));
        let victory = self.add_function(Function::giving(victory));
        Play { battle, scene, strengths, victory, supposed_scenes: None }
    }

    fn add_entry(&mut self, body: Expr) -> FunctionId {
        let body = self.after_deploying(body);
        self.add_function(Function::giving(body))
    }

    fn in_new_scope<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        self.apart(Default::default(), check).0
    }

    fn needs_places(&self, calls: &Calls) -> bool {
        let function = |item| self.keys.get_index_of(&Key::Item(item));
        let Some(turn) = self.rules.own("sequence", "turn").and_then(function) else {
            return false;
        };
        let reached = calls.reach(turn);
        let readers =
            [LibraryRule::FootprintOf, LibraryRule::HexOf].map(|name| function(self.library(name)));
        readers.iter().flatten().any(|reader| reached.contains(reader))
    }

    /// What can be settled only when every function has been checked.
    pub(super) fn finish_battle(&mut self, program: &mut Program, calls: &Calls) {
        self.check_effects(calls);
        self.check_deployment_for_secrets(calls);
        program.battle.counts_men = self.counts_men();
        program.battle.needs_places = !self.rules.is_saved && self.needs_places(calls);
        program.battle.counters = self.counters();
        program.battle.layout = self.layout_of_state();
        program.battle.hidden = self.hidden_units();
        let globals: Vec<Global> = self.globals.keys().copied().collect();
        let types = globals.into_iter().map(|global| match global {
            Global::Var(item) => self.value_of(item, Span::default()).ty,
            Global::Rows(_) => Type::Int,
            Global::Column(kind, field) => self.field_type(kind, field).list(),
            Global::SecretVar(item) => self.value_of(item, Span::default()).ty.list(),
            Global::Revealed(..) | Global::RevealedVar(_) => Type::Bool.list(),
        });
        program.global_types = types.collect();
    }
}

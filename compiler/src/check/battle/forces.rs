//! Orders of battle: making their units, and naming them.

use std::collections::BTreeMap;

use enfilade_grammar::tree::{self, Arrival, Body, Force, Member, MemberBody, Name};
use enfilade_grammar::{Diagnostic, Span};
use enfilade_stdlib::library::{LibraryRule, LibraryType, LibraryValue};
use enfilade_stdlib::{ListOp, Op};
use enfilade_values::{NONE, Type, Word};

use crate::check::expr::{Argument, Value};
use crate::check::{Checker, Global};
use crate::flatten::already_declared;
use crate::limits::{SCENARIO_SIZE, UNITS};
use crate::program::{Expr, Function, Kind, Note};
use crate::rules::ItemId;

const WHAT: &str = "An order of battle";

/// A line of an order of battle, with what it takes from those that it is under.
#[derive(Clone, Copy)]
pub struct Listed<'a> {
    member: &'a Member,
    pub force: &'a Force,
    /// Its `side`, or `neutral`.
    pub army: ItemId,
    parent: Option<usize>,
    pub facing: Option<&'a tree::Expr>,
    pub arrives: Option<&'a Arrival>,
    pub is_hidden: bool,
}

impl<'a> Checker<'a> {
    pub(in crate::check) fn declare_forces(&mut self) {
        let rules = self.rules;
        for &army in rules.names.values().flatten() {
            if let Body::Forces { forces, .. } = &rules.items[army].body {
                self.list_forces(forces, army, None);
            }
        }
        self.warn_of_idle_objectives();
        if let Some(extra) = self.battle.forces.get(UNITS) {
            let message =
                format!("This is one unit too many: the limit is {UNITS}, over all sides");
            self.report(Diagnostic::error("too-many-members", message).at(extra.force.span));
            self.battle.forces.truncate(UNITS);
            self.battle.names.retain(|_, place| *place < UNITS);
        }
    }

    fn list_forces(&mut self, members: &'a [Member], army: ItemId, parent: Option<usize>) {
        for member in members {
            let MemberBody::Force(force) = &member.body else { continue };
            let place = self.battle.forces.len();
            let above = parent.map(|parent| self.battle.forces[parent]);
            let facing = force.facing.as_ref().or(above.and_then(|above| above.facing));
            let arrives = force.arrives.as_ref().or(above.and_then(|above| above.arrives));
            let is_hidden = force.is_hidden || above.is_some_and(|above| above.is_hidden);
            self.battle.forces.push(Listed {
                member,
                force,
                army,
                parent,
                facing,
                arrives,
                is_hidden,
            });
            if let Some(name) = &force.known_as {
                let unit = self
                    .battle
                    .names
                    .insert(&name.text, place)
                    .map(|other| self.battle.forces[other].member.name.span);
                let other = self
                    .declaration(name)
                    .map(|item| &self.rules.items[item])
                    .filter(|item| !item.about.private);
                if let Some(earlier) = unit.or(other.map(|item| item.name.span)) {
                    self.report(
                        already_declared(name, earlier).help("Give this unit another name."),
                    );
                }
            }
            self.list_forces(member.inner(), army, Some(place));
        }
    }

    /// A scenario's names mean nothing to the rules that it is of.
    fn place_of_unit(&self, name: &str, at: Span) -> Option<usize> {
        let place = *self.battle.names.get(name)?;
        let declared = self.rules.first_version(self.battle.forces[place].army).name.span;
        (self.rules.layer_of(declared.file) <= self.rules.layer_of(at.file)).then_some(place)
    }

    pub(in crate::check) fn is_unit_name(&self, name: &str, at: Span) -> bool {
        self.place_of_unit(name, at).is_some()
    }

    pub(in crate::check) fn unit_names(&self) -> impl Iterator<Item = &str> {
        self.battle.names.keys().copied()
    }

    pub(super) fn span_of_unit_name(&self, name: &str) -> Option<Span> {
        Some(self.battle.forces[*self.battle.names.get(name)?].member.name.span)
    }

    pub(in crate::check) fn named_unit(&mut self, name: &Name) -> Option<Expr> {
        let place = self.place_of_unit(&name.text, name.span)?;
        self.link(name, self.battle.forces[place].member.name.span);
        if self.battle.made_so_far.is_some_and(|made| place >= made) {
            let error = Diagnostic::error(
                "unit-not-yet-made",
                format!("`{}` has not been made yet", name.text),
            )
            .at(name.span)
            .label(self.battle.forces[place].member.name.span, "it is made here");
            return Some(self.reject(
                error.help("Move it higher up, or give it to this unit in `sequence setup`."),
            ));
        }
        Some(self.listed_unit(place, name.span))
    }

    pub(super) fn kind_of_listed(&self, place: usize) -> Option<usize> {
        self.kind_called(&self.battle.forces[place].force.kind).flatten()
    }

    pub(super) fn listed_unit(&mut self, place: usize, span: Span) -> Expr {
        let Some(kind) = self.kind_of_listed(place) else { return Expr::error(span) };
        let parts = [
            self.library_value(LibraryValue::Roster, span),
            Expr::constant(place as Word + 1, Type::Int, span),
        ];
        Expr::op(Op::List(ListOp::Item), parts, Type::Unit(Some(kind)), span)
    }

    /// Whether `part` is a unit that an order of battle names.
    pub(in crate::check) fn is_listed_unit(&self, part: &Expr) -> bool {
        matches!((&part.kind, &part.ty), (Kind::Op(Op::List(ListOp::Item)), Type::Unit(Some(_))))
            && part.parts.first().and_then(|list| self.global_read(list))
                == Some(Global::Var(self.library(LibraryValue::Roster)))
    }

    /// A function for each line keeps every one small, however long the scenario is.
    pub(super) fn on_its_own(&mut self, check: impl FnOnce(&mut Self) -> Expr) -> Expr {
        if self.battle.size > SCENARIO_SIZE {
            return Expr::error(Span::default());
        }
        let body = self.in_new_scope(check);
        let span = body.span;
        let is_a_mark = |part: &Expr| matches!(part.kind, Kind::Note(Note::Stage(_)));
        self.battle.size += body.walk().filter(|part| !is_a_mark(part)).count();
        if self.battle.size > SCENARIO_SIZE {
            let message =
                format!("This scenario is too large: the limit is {SCENARIO_SIZE} expressions");
            let help = "Each field and requirement of each unit counts. Use fewer units.";
            self.report(Diagnostic::error("scenario-too-large", message).at(span).help(help));
        }
        // A copy has none of the room to grow that building it left in every part.
        let line = Function::giving(Expr::nothing(span).after([body]).clone());
        let function = self.add_function(Function { is_a_line: true, ..line });
        Expr::new(Kind::Call(function), [], Type::Nothing, span)
    }

    fn side_of(&mut self, army: ItemId, span: Span) -> Expr {
        let sides = self.library_enum(LibraryType::Side);
        match &self.rules.items[army].body {
            Body::Forces { side: Some(side), .. } => {
                self.qualified_case(sides, side, Vec::new(), side.span)
            }
            _ => Expr::constant(NONE, Type::Enum(sides).optional(), span),
        }
    }

    /// For each side, the title of its order of battle.
    pub(super) fn armies(&mut self) -> Vec<Option<String>> {
        let rules = self.rules;
        for &army in rules.names.values().flatten() {
            self.side_of(army, Span::default());
        }
        let sides = self.types.enums[self.library_enum(LibraryType::Side)].cases.iter();
        sides
            .map(|side| {
                rules.items[rules.own("side", &format!("side {}", side.name))?].about.title.clone()
            })
            .collect()
    }

    pub(super) fn make_forces(&mut self) -> Vec<Expr> {
        let steps = (0..self.battle.forces.len()).map(|place| {
            self.battle.made_so_far = Some(place);
            self.on_its_own(|checker| {
                let making = checker.make_listed(place).unwrap_or(Expr::error(Span::default()));
                checker.hidden_if_listed_so(place, making)
            })
        });
        let mut steps: Vec<Expr> = steps.collect();
        self.battle.made_so_far = None;
        steps.extend(self.draw_up_commands());
        steps
    }

    /// The command whose place gives this unit its own. Troops give none to those under them.
    pub(super) fn drawn_up_by(&self, mut place: usize) -> Option<usize> {
        loop {
            let Listed { force, parent, .. } = self.battle.forces[place];
            let is_free = force.at.is_none() && force.arrives.is_none();
            place = parent.filter(|&parent| is_free && !self.is_troops(parent))?;
            if self.battle.forces[place].force.at.is_some() {
                return Some(place);
            }
        }
    }

    fn draw_up_commands(&mut self) -> Vec<Expr> {
        let mut commands = BTreeMap::<usize, [Vec<usize>; 2]>::new();
        for place in (0..self.battle.forces.len()).filter(|_| self.is_offered(LibraryRule::DrawUp))
        {
            if let Some(command) = self.drawn_up_by(place) {
                commands.entry(command).or_default()[usize::from(!self.is_troops(place))]
                    .push(place);
            }
        }
        // On a table, troops with no frontages cannot be put side by side.
        let has_room = |&place: &usize| self.has_hex_map() || self.has_line(place, "footprint");
        commands.retain(|_, [troops, _]| troops.iter().any(has_room));
        let steps = commands.into_iter().map(|(command, lists)| {
            let span = self.battle.forces[command].force.span;
            let number = |place: usize| Expr::constant(place as Word + 1, Type::Int, span);
            let [troops, officers] = lists.map(|places| {
                Expr::op(
                    Op::Build,
                    Vec::from_iter(places.into_iter().map(number)),
                    Type::Int.list(),
                    span,
                )
            });
            self.on_its_own(|checker| {
                checker.call_library(LibraryRule::DrawUp, [number(command), troops, officers], span)
            })
        });
        steps.collect()
    }

    /// The names of the fields that the line of a unit which has been changed gives by position.
    fn fields_in_order(&mut self, kind: usize, force: &Force) -> Vec<Name> {
        if force.changes.is_empty() {
            return Vec::new();
        }
        let item = self.battle.kinds[kind].item;
        let mut names = self.fields_as_written(item, None, force.kind.span);
        if names.is_empty() {
            names.extend(self.written_parameters(item).iter().map(|field| field.name.clone()));
        }
        names
    }

    fn make_listed(&mut self, place: usize) -> Option<Expr> {
        let Listed { member, force, army, parent, facing, arrives, .. } = self.battle.forces[place];
        let span = force.span;
        let none = || Expr::constant(NONE, Type::Never.optional(), span);
        let names = [&self.rules.items[army].name, &member.name];
        let mut steps: Vec<Expr> =
            names.iter().filter_map(|name| self.assumed(name.span)).collect();
        let [at, hex] = match &force.at {
            Some(hex) if self.has_hex_map() => [none(), self.standing_at(hex)],
            Some(point) => [self.standing_at(point), none()],
            None => [none(), none()],
        };
        let angle = self.library_type(LibraryType::Angle);
        let facing = facing
            .map_or(Expr::constant(0, angle.clone(), span), |facing| self.check(facing, &angle));
        let due = arrives.and_then(|arrival| self.arrival(arrival, &mut steps));
        let due = due.map_or_else(none, |turn| Expr::constant(turn, Type::Int, span));

        let Some(kind) = self.kind_of_listed(place) else {
            self.unknown_kind(&force.kind);
            return None;
        };
        let fields = self.fields_in_order(kind, force);
        let mut arguments = arguments_of(force, &fields);
        // An objective that is `at` a place covers the whole of it.
        let is_objective = Some(self.battle.kinds[kind].item) == self.rules.library_objective();
        let ground = force.at.as_ref().filter(|_| is_objective).and_then(|at| self.place_at(at));
        let label = ground.as_ref().map(|it| Name { text: "place".to_owned(), span: it.span });
        arguments.extend(ground.clone().map(|ground| Argument {
            label: label.as_ref(),
            span: ground.span,
            value: Value::Checked(ground),
        }));
        let (mut fields, mut values) =
            self.bind_fields(kind, &force.kind, arguments, false, span)?;
        self.mark_first_secrets(kind, &mut fields, &values);
        steps.push(Expr::nothing(span).after(fields).pure(WHAT));
        let named = force.known_as.as_ref().map(|name| enfilade_values::in_words(&name.text));
        let title = match (&member.about.title, ground, named) {
            (Some(title), ..) => self.plain_text(title, span),
            (None, Some(ground), _) => ground.title(),
            (None, None, Some(name)) => self.plain_text(&name, span),
            (None, None, None) => none(),
        };
        values.push(self.side_of(army, span));
        values.push(title);
        values.push(parent.map_or_else(none, |parent| self.listed_unit(parent, span)));
        let unit = self.enlist(kind, values, span);
        let mut values = vec![unit, at.pure(WHAT), hex.pure(WHAT), facing.pure(WHAT)];
        let rule = match arrives {
            Some(Arrival::WhenCalled) if self.is_offered(LibraryRule::HoldInReserve) => {
                LibraryRule::HoldInReserve
            }
            _ => {
                values.push(due);
                LibraryRule::Deploy
            }
        };
        Some(self.call_library(rule, values, span).after(steps))
    }
}

/// The fields that a line gives, with its changes made. `in_order` names those that it gives by position.
fn arguments_of<'t>(force: &'t Force, in_order: &'t [Name]) -> Vec<Argument<'t>> {
    let mut arguments: Vec<_> = force.arguments.iter().map(Argument::of).collect();
    for (argument, name) in arguments.iter_mut().zip(in_order) {
        argument.label.get_or_insert(name);
    }
    for change in force.changes.iter().map(Argument::of) {
        arguments
            .retain(|it| it.label.map(|name| &name.text) != change.label.map(|name| &name.text));
        arguments.push(change);
    }
    arguments
}

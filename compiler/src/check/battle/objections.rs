//! What `check` has against an order of battle, as code that is run once it is deployed.

use std::collections::BTreeMap;

use enfilade_grammar::tree::Arrival;
use enfilade_grammar::{Diagnostic, Severity, Span};
use enfilade_stdlib::library::LibraryRule;
use enfilade_values::{Type, Word};

use super::Hook;
use super::forces::Listed;
use crate::check::Checker;
use crate::limits::SCENARIO_SIZE;
use crate::program::{Expr, Kind, Note, Stage};

const OFF_THE_MAP: (Severity, &str) = (Severity::Error, "off-the-map");

impl Checker<'_> {
    /// Notes what the library's function of this name has against `values`, if anything.
    pub(super) fn ask_library(
        &mut self,
        name: LibraryRule,
        values: impl Into<Vec<Expr>>,
        (severity, code): (Severity, &'static str),
        span: Span,
    ) -> Expr {
        let complaint = self.call_library(name, values, span);
        self.object(complaint, Note::Objection(severity, code, None))
    }

    /// `complaint` is an optional text.
    fn object(&mut self, complaint: Expr, objection: Note) -> Expr {
        let mut steps = Vec::new();
        let span = complaint.span;
        let complaint = self.hold(complaint.quiet(), &mut steps);
        let note = Expr::statement(Kind::Note(objection), [complaint.clone()], span);
        complaint.is_none().negated().then(note).after(steps)
    }

    pub(super) fn inspect_forces(&mut self) -> Vec<Expr> {
        self.warn_of_units_not_placed();
        let (mut steps, mut arrivals) = (Vec::new(), BTreeMap::<Word, Vec<Expr>>::new());
        for place in 0..self.battle.forces.len() {
            let kind = self.kind_of_listed(place);
            if let Some(kind) = kind.filter(|&kind| !self.requirements(kind).is_empty()) {
                let mut due = None;
                let requirements = self.on_its_own(|checker| {
                    let arrives = checker.battle.forces[place].arrives;
                    due = arrives.and_then(|arrival| checker.arrival(arrival, &mut Vec::new()));
                    checker.put_requirements(place, kind)
                });
                if let Some(turn) = due {
                    arrivals.entry(turn).or_default().push(requirements.clone());
                }
                steps.push(requirements);
            }
            if self.has_line(place, "strength") && self.is_offered(LibraryRule::BelowNothing) {
                steps.push(self.inspect_strength(place));
            }
            steps.extend(kind.map(|_| self.on_its_own(|checker| checker.inspect_listed(place))));
        }
        if self.is_offered(LibraryRule::Rehearse) {
            steps.extend(self.rehearse(&arrivals));
        }
        steps
    }

    /// Puts the requirements of each turn's reinforcements again as they arrive: first among the
    /// other units, and then alone, since by then the others may have gone anywhere.
    fn rehearse(&mut self, arrivals: &BTreeMap<Word, Vec<Expr>>) -> Vec<Expr> {
        let span = Span::default();
        let mut steps = vec![Expr::stage(Stage::Rehearsal, [], span)];
        for is_alone in [false, true] {
            for (&turn, requirements) in arrivals {
                let values = [Expr::constant(turn, Type::Int, span), Expr::truth(is_alone, span)];
                steps.push(self.call_library(LibraryRule::Rehearse, values, span));
                steps.extend(requirements.iter().cloned());
            }
        }
        steps
    }

    fn put_requirements(&mut self, place: usize, kind: usize) -> Expr {
        let force = self.battle.forces[place].force;
        let mut steps = Vec::new();
        let unit = self.listed_unit(place, force.span);
        for (member, rule) in self.requirements(kind) {
            steps.push(Expr::stage(Stage::Requirement, [], force.span));
            let complaint = self.call_hook(
                Hook::Requirement(kind, member),
                vec![unit.clone()],
                Type::Text.optional(),
                force.span,
            );
            steps.push(self.object(
                complaint,
                Note::Objection(Severity::Error, "broken-requirement", Some(rule)),
            ));
        }
        Expr::nothing(force.span).after(steps)
    }

    /// It is the same few expressions for any unit, so it is not counted in the scenario's size.
    fn inspect_strength(&mut self, place: usize) -> Expr {
        let size = self.battle.size;
        let span = self.battle.forces[place].force.span;
        let line = self.on_its_own(|checker| {
            let unit = checker.listed_unit(place, span);
            checker.ask_library(
                LibraryRule::BelowNothing,
                [unit],
                (Severity::Error, "negative-strength"),
                span,
            )
        });
        if self.battle.size <= SCENARIO_SIZE {
            self.battle.size = size;
        }
        line
    }

    fn inspect_listed(&mut self, place: usize) -> Expr {
        let Listed { force, facing, .. } = self.battle.forces[place];
        let mut steps = Vec::new();
        let unit = self.listed_unit(place, force.span);
        if let Some(at) = force.at.as_ref().filter(|_| self.has_hex_map()) {
            let hex = self.standing_at(at);
            steps.push(self.ask_library(
                LibraryRule::OffTheHexes,
                [unit, hex],
                OFF_THE_MAP,
                at.span,
            ));
        } else if let Some(at) = &force.at {
            let point = self.standing_at(at);
            steps.push(self.ask_library(
                LibraryRule::OffTheMap,
                [unit.clone(), point],
                OFF_THE_MAP,
                at.span,
            ));
            steps.push(self.ask_library(
                LibraryRule::OnTop,
                [unit.clone()],
                (Severity::Error, "on-top"),
                at.span,
            ));
            if facing.is_none() {
                steps.push(self.ask_library(
                    LibraryRule::FacesAway,
                    [unit],
                    (Severity::Warning, "faces-away"),
                    force.span,
                ));
            }
        }
        Expr::nothing(force.span).after(steps)
    }

    pub(super) fn has_line(&self, place: usize, keyword: &str) -> bool {
        let kind = self.kind_of_listed(place).map(|kind| &self.battle.kinds[kind]);
        kind.is_some_and(|kind| kind.clause(keyword).is_some())
    }

    pub(super) fn is_troops(&self, place: usize) -> bool {
        self.has_line(place, "footprint") || self.has_line(place, "strength")
    }

    fn is_never_placed(&self, place: usize) -> bool {
        let (rules, Listed { force, army, arrives, .. }) = (self.rules, self.battle.forces[place]);
        let scenario = rules.layer_of(rules.first_version(army).name.span.file);
        let mut setup =
            rules.own("sequence", "setup").into_iter().flat_map(|item| &rules.items[item].texts);
        self.has_line(place, "footprint")
            && force.at.is_none()
            && self.drawn_up_by(place).is_none()
            && force.known_as.is_none()
            && !matches!(arrives, Some(Arrival::WhenCalled))
            && !setup.any(|text| rules.layer_of(text.file) >= scenario)
    }

    /// One warning does for them all, since a whole army may be waiting for its places.
    fn warn_of_units_not_placed(&mut self) {
        let mut places = (0..self.battle.forces.len()).filter(|&place| self.is_never_placed(place));
        let Some(first) = places.next() else { return };
        let message = match places.count() {
            0 => "This unit is not put on the table".to_owned(),
            others => format!("This unit and {others} more are not put on the table"),
        };
        let warning =
            Diagnostic::warning("not-placed", message).at(self.battle.forces[first].force.span);
        self.report(warning.help("Say where it stands, as in `at (30in, 10in) facing north`, or where its command does. If a rule places it later, give it a name."));
    }
}

//! The figures of a scenario that can be given new values as a setting can: `clock`, and `UNIT.FIELD`.

use std::borrow::Cow;

use enfilade_grammar::suggest::{did_you_mean, guess_or_list};
use enfilade_grammar::tree::{
    Argument, Arrival, Body, CLOCK, Expr, Force, Member, MemberBody, Name, all_members,
};
use enfilade_grammar::{Diagnostic, Span, parse_expression, parse_file};
use enfilade_spreadsheet::key;

use super::{ItemId, Rules};

/// What a name that is given a value stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Figure {
    Setting,
    /// The length of the clock.
    Clock,
    /// When a unit arrives.
    Arrival,
    /// A field of a unit, or its `at` or `facing`, with an expression that reads it as the unit is deployed.
    OfUnit {
        expression: String,
    },
}

const CLAUSES: [&str; 3] = ["arrives", "at", "facing"];

/// A line of an order of battle: its side, and its place among all the lines of that.
type Line = (ItemId, usize);

fn force_of(member: &Member) -> Option<&Force> {
    if let MemberBody::Force(force) = &member.body { Some(force) } else { None }
}

/// Takes `left` lines off, in the order of the page, and gives the next.
fn nth_line<'m>(members: &'m mut [Member], left: &mut usize) -> Option<&'m mut Member> {
    members.iter_mut().find_map(|member| {
        let Some(fewer) = left.checked_sub(1) else { return Some(member) };
        *left = fewer;
        nth_line(member.inner_mut()?, left)
    })
}

impl Rules {
    /// Whether `name` is a setting, or is written as a figure of the scenario is.
    pub fn can_be_set(&self, name: &str) -> bool {
        self.has_setting(name) || self.is_of_the_scenario(name)
    }

    pub(crate) fn is_of_the_scenario(&self, name: &str) -> bool {
        name.contains('.')
            || (name == "clock" && !self.has_setting(name) && self.own("clock", CLOCK).is_some())
    }

    pub fn figure(&self, name: &str) -> Result<Figure, Diagnostic> {
        if self.has_setting(name) {
            return Ok(Figure::Setting);
        }
        let Some((unit, part)) = name.rsplit_once('.') else {
            return if self.is_of_the_scenario(name) {
                Ok(Figure::Clock)
            } else {
                Err(self.no_such_setting(name))
            };
        };
        let (line, force) = self.find_unit(unit)?;
        let (kind, part) = (&force.kind.text, part.trim());
        let members = self.own("unit", kind).and_then(|item| self.items[item].body.members());
        let fields =
            members.into_iter().flatten().filter(|it| matches!(it.body, MemberBody::UnitField(_)));
        let parts = Vec::from_iter(fields.map(|field| field.name.text.as_str()).chain(CLAUSES));
        if !parts.contains(&part) {
            let error = Diagnostic::error(
                "unknown-setting",
                format!("`{}` has no field called `{part}`", unit.trim()),
            );
            return Err(error.maybe_help(guess_or_list(part, parts)));
        }
        let earlier = self.lines().take_while(|(other, ..)| *other != line);
        let place = earlier.filter(|(.., other)| other.kind.text == *kind).count() + 1;
        Ok(match part {
            "arrives" => Figure::Arrival,
            _ => Figure::OfUnit { expression: format!("roster({kind})[{place}].{part}") },
        })
    }

    pub(crate) fn no_such_setting(&self, name: &str) -> Diagnostic {
        let settings = self
            .names
            .keys()
            .map(String::as_str)
            .chain(["clock"])
            .filter(|name| self.can_be_set(name));
        let help = match self.names.get(name) {
            Some(items) => Some(
                format!(
                    "It is a `{}`, which only a variant can change.",
                    self.items[items[0]].keyword
                )
                .into(),
            ),
            None if self.find_unit(name).is_ok() => {
                Some(format!("Name one of its fields, as in `{name}.arrives`.").into())
            }
            None => guess_or_list(name, settings),
        };
        Diagnostic::error("unknown-setting", format!("There is no setting called `{name}`"))
            .maybe_help(help)
    }

    /// In the order that their units are made.
    fn lines(&self) -> impl Iterator<Item = (Line, &Member, &Force)> {
        self.names.values().flatten().flat_map(move |&army| {
            let members = if let Body::Forces { forces, .. } = &self.items[army].body {
                &forces[..]
            } else {
                &[]
            };
            let lines = all_members(members).enumerate();
            lines
                .filter_map(move |(place, member)| Some(((army, place), member, force_of(member)?)))
        })
    }

    /// By its name, or else by its title, in which capitals and `_` for a space make no difference.
    fn find_unit(&self, written: &str) -> Result<(Line, &Force), Diagnostic> {
        let wanted = written.trim().trim_matches(['"', '“', '”']);
        let has_name =
            |force: &Force| force.known_as.as_ref().is_some_and(|name| name.text == wanted);
        let has_title = |member: &Member| {
            member.about.title.as_deref().is_some_and(|it| key(it) == key(wanted))
        };
        let named = self.lines().find(|(.., force)| has_name(force));
        let found = named.map_or_else(
            || self.lines().filter(|(_, it, _)| has_title(it)).collect(),
            |it| vec![it],
        );
        match found[..] {
            [(line, _, force)] => Ok((line, force)),
            [] => {
                let names = self.lines().flat_map(|(_, member, force)| {
                    [
                        force.known_as.as_ref().map(|it| it.text.as_str()),
                        member.about.title.as_deref(),
                    ]
                });
                let error = Diagnostic::error(
                    "unknown-setting",
                    format!("There is no unit called `{wanted}`"),
                );
                let help = did_you_mean(wanted, names.flatten());
                Err(error.help(
                    help.unwrap_or_else(|| "Give the name or the title that its line has.".into()),
                ))
            }
            [(.., first), (.., second), ..] => {
                let error = Diagnostic::error(
                    "ambiguous-name",
                    format!("More than one unit is called `{wanted}`"),
                );
                Err(error
                    .at(second.span)
                    .label(first.span, "and here")
                    .help("Give one a name, as in `major = Officer`."))
            }
        }
    }

    /// These rules, with those of the `given` values that are for figures of the scenario.
    pub(crate) fn with_figures<'g>(
        &self,
        given: impl Iterator<Item = &'g (String, String)>,
    ) -> Cow<'_, Self> {
        let mut rules = Cow::Borrowed(self);
        for (name, text) in given.filter(|(name, _)| self.complete && self.is_of_the_scenario(name))
        {
            let rules = rules.to_mut();
            if let Err(error) = rules.change_figure(name, text) {
                rules.diagnostics.push(error);
            }
        }
        rules
    }

    fn change_figure(&mut self, name: &str, text: &str) -> Result<(), Diagnostic> {
        self.figure(name)?;
        let Some((unit, part)) = name.rsplit_once('.') else {
            if text.contains(':') {
                let error = Diagnostic::error(
                    "bad-clock",
                    "`clock` is how long the battle lasts, and not a time of day",
                );
                return Err(
                    error.help("Give it in turns, as in `clock=8`, or in hours, as in `clock=2h`.")
                );
            }
            self.clock_length = Some(self.value_for(name, &without_turns(text)));
            return Ok(());
        };
        let ((army, mut place), force) = self.find_unit(unit)?;
        let mut force = force.clone();
        match part.trim() {
            "arrives" => force.arrives = self.arrival_for(name, text),
            "at" => force.at = Some(self.value_for(name, text)),
            "facing" => force.facing = Some(self.value_for(name, text)),
            field => {
                let value = self.value_for(name, text);
                let label =
                    Name { text: field.to_owned(), span: Span { end: 0, start: 0, ..value.span } };
                force.changes.push(Argument { label: Some(label), value });
            }
        }
        let line =
            self.items[army].body.members_mut().and_then(|members| nth_line(members, &mut place));
        if let Some(line) = line {
            line.body = MemberBody::Force(Box::new(force));
        }
        Ok(())
    }

    fn value_for(&mut self, name: &str, text: &str) -> Expr {
        let file = self.files.add(format!("<value of {name}>"), text);
        parse_expression(&self.files, file, &mut self.diagnostics)
    }

    /// A time of day, or else a turn.
    fn arrival_for(&mut self, name: &str, text: &str) -> Option<Arrival> {
        if !text.contains(':') {
            return Some(Arrival::Turn(self.value_for(name, &without_turns(text))));
        }
        let file = self
            .files
            .add(format!("<value of {name}>"), &format!("neutral {{ Unit arrives {text} }}"));
        let parsed = parse_file(&self.files, file, &mut self.diagnostics);
        force_of(parsed.declarations.first()?.body.members()?.first()?)?.arrives.clone()
    }

    /// The values to try for `name`, as the language can read them.
    pub fn values_as_expressions<'t>(&self, name: &str, text: &'t str) -> Cow<'t, str> {
        let counts_turns = matches!(self.figure(name), Ok(Figure::Clock | Figure::Arrival));
        if counts_turns { without_turns(text).into() } else { text.into() }
    }
}

/// `turn 3` and `12 turns` as bare numbers.
fn without_turns(text: &str) -> String {
    let is_in_a_name = |c: char| c.is_alphabetic() || c == '_';
    let pieces = text.split_inclusive(|c| !is_in_a_name(c)).map(|piece| {
        let word = piece.trim_end_matches(|c| !is_in_a_name(c));
        if ["turn", "turns"].contains(&word) { &piece[word.len()..] } else { piece }
    });
    pieces.collect()
}

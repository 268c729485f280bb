//! A scenario's clock, as a list of turns. Times are minutes since the midnight before the battle.

use chrono::{Days, NaiveDate};
use enfilade_grammar::tree::{self, Arrival, Body, CLOCK, Clock, Moment};
use enfilade_grammar::{Diagnostic, Span};
use enfilade_stdlib::Op;
use enfilade_stdlib::library::{LibraryType, LibraryValue};
use enfilade_values::{NONE, Rational, Type};

use crate::check::{Checker, Want};
use crate::limits;
use crate::program::{Expr, TimeOfDay};

const DAY: i64 = 24 * 60;

/// The turns that a scenario's clock gives. There are none if there is no clock, or if it is at
/// fault.
#[derive(Clone, Default)]
pub struct Timetable {
    first_day: Option<NaiveDate>,
    turns: Vec<Turn>,
    end: i64,
    assumptions: Vec<Expr>,
    declared: Option<Span>,
    /// A length in place of the one that was written. Troops who are due after its end just never come.
    length: Option<Length>,
}

#[derive(Clone, Copy)]
enum Length {
    Turns(usize),
    Minutes(i64),
}

#[derive(Clone, Copy, Default)]
struct Turn {
    start: Option<i64>,
    is_night: bool,
}

type Read<T> = Result<T, Box<Diagnostic>>;

fn bad_clock(message: impl Into<String>, span: Span) -> Diagnostic {
    Diagnostic::error("bad-clock", message).at(span)
}

fn too_many_turns(span: Span) -> Box<Diagnostic> {
    bad_clock(format!("This is too many turns: the limit is {}", limits::TURNS), span).into()
}

pub(in crate::check) fn hour_of(minutes: i64) -> String {
    format!("{:02}:{:02}", minutes / 60, minutes % 60)
}

fn date_of(moment: &Moment) -> Read<Option<NaiveDate>> {
    let date = moment.date.map(|[year, month, day]| {
        NaiveDate::from_ymd_opt(year as i32, month, day).ok_or_else(|| {
            bad_clock("There is no such day", moment.span)
                .help("Write the year, month and day, as in `1863-09-18`.")
                .into()
        })
    });
    date.transpose()
}

fn time_of_day(moment: &Moment) -> Read<i64> {
    let minutes = i64::from(moment.hour * 60 + moment.minute);
    if moment.minute >= 60 || minutes > DAY {
        return Err(bad_clock("There is no such time", moment.span)
            .help("A day runs from 00:00 to 24:00.")
            .into());
    }
    Ok(minutes)
}

impl Timetable {
    fn time(&self, moment: &Moment) -> Read<i64> {
        let days = match (date_of(moment)?, self.first_day) {
            (None, _) => 0,
            (Some(day), Some(first)) => (day - first).num_days(),
            (Some(_), None) => {
                let error =
                    bad_clock("This has a date, and the start of the clock does not", moment.span);
                return Err(error.help("Write it like `clock 1863-09-18 14:00 to ...`.").into());
            }
        };
        Ok(days * DAY + time_of_day(moment)?)
    }

    fn count_off(
        &mut self,
        [start, end]: [&Moment; 2],
        every: i64,
        night: Option<&[Moment; 2]>,
    ) -> Read<()> {
        self.first_day = date_of(start)?;
        let mut now = self.time(start)?;
        self.end = self.time(end)?;
        if self.end <= now {
            let help =
                "Two in the afternoon is 14:00. To run past midnight, give both ends a date.";
            return Err(bad_clock("The clock must end after it starts", end.span)
                .help(help)
                .into());
        }
        let night = night.map(dusk_and_dawn).transpose()?;
        if let Some(Length::Minutes(minutes)) = self.length {
            self.end = now.saturating_add(minutes);
        }
        let wanted = self.turns_given();
        while wanted.map_or(now < self.end, |count| self.turns.len() < count) {
            let until = |hour: i64| (hour - now - 1).rem_euclid(DAY) + 1;
            let is_night = night.is_some_and(|[dusk, dawn]| until(dawn) < until(dusk));
            self.turns.push(Turn { start: Some(now), is_night });
            if self.turns.len() > limits::TURNS {
                return Err(too_many_turns(end.span));
            }
            now = now.saturating_add(match night {
                Some([_, dawn]) if is_night => until(dawn),
                Some([dusk, _]) => every.min(until(dusk)),
                None => every,
            });
        }
        self.end = if wanted.is_some() { now } else { self.end };
        Ok(())
    }

    fn turns_given(&self) -> Option<usize> {
        if let Some(Length::Turns(count)) = self.length { Some(count) } else { None }
    }

    pub fn times(&self) -> Vec<TimeOfDay> {
        let starts = self.turns.iter().filter_map(|turn| turn.start);
        let end = self.turns.last().and_then(|last| last.start).map(|_| self.end);
        let time = |minutes: i64| {
            let written = match self.day_of(minutes) {
                Some(day) => format!("{day} {}", hour_of(minutes % DAY)),
                None => hour_of(minutes),
            };
            TimeOfDay { minutes, written }
        };
        starts.chain(end).map(time).collect()
    }

    fn day_of(&self, minutes: i64) -> Option<NaiveDate> {
        self.first_day?.checked_add_days(Days::new((minutes / DAY) as u64))
    }

    pub fn labels(&self) -> Vec<String> {
        self.turns.iter().map(|&turn| self.label(turn)).collect()
    }

    fn label(&self, Turn { start, is_night }: Turn) -> String {
        let Some(start) = start else { return String::new() };
        let day = self.day_of(start);
        let hour = hour_of(start % DAY);
        match (day.map(|day| day.format("%-d %B %Y")), is_night) {
            (Some(day), true) => format!("Night of {day}"),
            (Some(day), false) => format!("{day}, {hour}"),
            (None, true) => "Night".to_owned(),
            (None, false) => hour,
        }
    }

    /// The first turn that begins at `moment` or later.
    fn turn_at(&self, moment: &Moment) -> Read<i64> {
        let Some(first) = self.turns.first().and_then(|turn| turn.start) else {
            let error = Diagnostic::error("bad-arrival", "There is no time of day to arrive at")
                .at(moment.span);
            return Err(error
                .help("Give the scenario a `clock` with hours, or write `arrives turn 3`.")
                .into());
        };
        if moment.date.is_none() && self.end > DAY {
            let error = Diagnostic::error(
                "bad-arrival",
                "The clock runs over several days, so this needs a date",
            );
            return Err(error
                .at(moment.span)
                .help("Write it like `arrives 1863-09-19 09:00`.")
                .into());
        }
        let time = self.time(moment)?;
        match self.turns.iter().position(|turn| turn.start >= Some(time)) {
            Some(turn) if time >= first => Ok(turn as i64 + 1),
            None if self.length.is_some() => Ok(self.turns.len() as i64 + 1),
            _ => Err(self.outside(moment.span)),
        }
    }

    fn outside(&self, span: Span) -> Box<Diagnostic> {
        let help = match self.turns[..] {
            [] => "The first turn is 1.".to_owned(),
            [Turn { start: None, .. }, ..] => format!("The turns are 1 to {}.", self.turns.len()),
            [first, ..] => {
                let [first, last] = [first, self.turns[self.turns.len() - 1]]
                    .map(|turn| self.label(Turn { is_night: false, ..turn }));
                format!(
                    "Turn 1 begins at {first}. The last, turn {}, begins at {last}.",
                    self.turns.len()
                )
            }
        };
        let error = Diagnostic::error("bad-arrival", "This arrival is outside the clock")
            .at(span)
            .help(help);
        self.declared.into_iter().fold(error, |error, at| error.label(at, "the clock")).into()
    }
}

fn dusk_and_dawn([dusk, dawn]: &[Moment; 2]) -> Read<[i64; 2]> {
    let hours = [time_of_day(dusk)? % DAY, time_of_day(dawn)? % DAY];
    if dusk.date.or(dawn.date).is_some() || hours[0] == hours[1] {
        let error = bad_clock(
            "The night needs two different times of day, with no dates",
            dusk.span.to(dawn.span),
        );
        return Err(error.help("Write it like `night 19:00 to 06:00`.").into());
    }
    Ok(hours)
}

impl Checker<'_> {
    pub(super) fn turns(&mut self) -> &Timetable {
        let turns = self.battle.clock.take().unwrap_or_else(|| self.read_clock());
        self.battle.clock.insert(turns)
    }

    fn read_clock(&mut self) -> Timetable {
        let Some(item) = self.rules.own("clock", CLOCK).map(|item| &self.rules.items[item]) else {
            return Timetable::default();
        };
        let mut turns = Timetable { declared: Some(item.name.span), ..Timetable::default() };
        turns.assumptions.extend(self.assumed(item.name.span));
        let Body::Clock(clock) = &item.body else { return turns };
        let rules = self.rules;
        turns.length =
            rules.clock_length.as_ref().and_then(|given| self.length_of_clock(given, clock));
        let outcome = match &**clock {
            Clock::Turns(written) => self
                .whole(written, "The number of turns", &mut turns.assumptions)
                .map(|count| match count {
                    ..1 => Err(bad_clock("A battle needs at least one turn", written.span).into()),
                    _ if count > limits::TURNS as i64 => Err(too_many_turns(written.span)),
                    _ => {
                        turns.turns =
                            vec![Turn::default(); turns.turns_given().unwrap_or(count as usize)];
                        Ok(())
                    }
                }),
            Clock::Hours { start, end, every, night } => self
                .minutes(every, &mut turns.assumptions)
                .map(|every| turns.count_off([start, end], every, night.as_ref())),
        };
        if let Some(Err(error)) = outcome {
            self.report(*error);
            turns.turns.clear();
        }
        turns
    }

    fn length_of_clock(&mut self, given: &tree::Expr, clock: &Clock) -> Option<Length> {
        let constant = self.constant(given, &Want::Anything, "The length of the clock")?;
        let error = match (&constant.ty, constant.word) {
            (Type::Int, ..1) => bad_clock("A battle needs at least one turn", given.span),
            (Type::Int, count) if count > limits::TURNS as i64 => *too_many_turns(given.span),
            (Type::Int, count) => return Some(Length::Turns(count as usize)),
            (ty, word)
                if self.is_measure(ty, LibraryType::Duration)
                    && matches!(clock, Clock::Hours { .. }) =>
            {
                let minutes = i64::try_from((self.heap.number(word) / self.one_minute()).ceil());
                match minutes {
                    Ok(minutes @ 1..) => return Some(Length::Minutes(minutes)),
                    _ => bad_clock("A battle needs at least one turn", given.span),
                }
            }
            _ => bad_clock("The length of this clock is a whole number of turns", given.span),
        };
        self.report(error);
        None
    }

    fn whole(&mut self, written: &tree::Expr, what: &str, marks: &mut Vec<Expr>) -> Option<i64> {
        let constant = self.constant(written, &Want::Exactly(Type::Int), what)?;
        marks.extend(constant.assumptions);
        Some(constant.word)
    }

    pub(in crate::check) fn one_minute(&self) -> Rational {
        let mut units = self.types.measures.iter().flat_map(|measure| &measure.units);
        units.find(|unit| unit.name == "min").map_or(Rational::ONE, |unit| unit.grains.clone())
    }

    fn minutes(&mut self, every: &tree::Expr, marks: &mut Vec<Expr>) -> Option<i64> {
        let constant = self.constant(
            every,
            &Want::Exactly(self.library_type(LibraryType::Duration)),
            "The length of a turn",
        )?;
        marks.extend(constant.assumptions);
        let minutes = self.heap.number(constant.word) / self.one_minute();
        let whole =
            i64::try_from(minutes.numerator()).ok().filter(|&whole| whole > 0 && minutes.is_int());
        if whole.is_none() {
            let error =
                bad_clock("A turn must last a whole number of minutes, above zero", every.span);
            self.report(error.help("For shorter turns, count them: `clock 12 turns`."));
        }
        whole
    }

    pub(super) fn set_clock(&mut self) -> Option<Expr> {
        let Timetable { turns, assumptions, declared, .. } = self.turns().clone();
        let span = declared?;
        let minute = self.one_minute();
        let turns = turns.iter().map(|turn| {
            let start = match turn.start {
                Some(start) => self.number(&(Rational::from(start) * &minute), Type::Number, span),
                None => Expr::constant(NONE, Type::Number, span),
            };
            Expr::op(Op::Build, [start, Expr::truth(turn.is_night, span)], Type::Int, span)
        });
        let turns = Expr::op(Op::Build, turns.collect::<Vec<_>>(), Type::Int.list(), span);
        let turns = self.evaluate(&turns).ok()?.at(span);
        Some(self.set_library_value(LibraryValue::Turns, turns).after(assumptions))
    }

    /// The turn that a reinforcement is due on.
    pub(super) fn arrival(&mut self, arrival: &Arrival, marks: &mut Vec<Expr>) -> Option<i64> {
        let due = match arrival {
            Arrival::Turn(written) => {
                let turn = self.whole(written, "The turn of an arrival", marks)?;
                let clock = self.turns();
                let is_open = clock.turns.is_empty() || clock.length.is_some();
                let last = if is_open { limits::TURNS } else { clock.turns.len() };
                if (1..=last as i64).contains(&turn) {
                    Ok(turn)
                } else {
                    Err(clock.outside(written.span))
                }
            }
            Arrival::WhenCalled => return None,
            Arrival::At(moment) => {
                let clock = self.turns();
                if clock.declared.is_some() && clock.turns.is_empty() {
                    return None;
                }
                clock.turn_at(moment)
            }
        };
        due.map_err(|error| self.report(*error)).ok()
    }
}

//! One roll, told as an umpire would tell it.

use enfilade_compiler::Assumption;
use enfilade_compiler::program::{LineEffect, Role, Statistic};
use enfilade_grammar::{Tip, Wording};
use enfilade_runtime::trace::{Call, Cause, Event, Step, Trace};
use enfilade_stdlib::PoolOp;
use enfilade_values::{Rational, Value};
use serde_json::{Value as Json, json};

use crate::data::{self, json_value};
use crate::layout::{FAINT, STRONG, counted, readable};
use crate::odds::{assumed_names, assumed_text};
use crate::{Format, Ink, plain};

/// One roll's result and trace, ready to be written.
pub struct Roll<'a> {
    pub value: &'a Value,
    /// `None` if the dice were given.
    pub seed: Option<u64>,
    /// Whether the reader has yet to learn the seed.
    pub is_seed_fresh: bool,
    pub trace: &'a Trace,
    pub assumptions: &'a [Assumption],
    pub assumed: &'a [usize],
    pub wording: Wording,
}

impl Roll<'_> {
    pub fn write(&self, format: Format) -> String {
        match format {
            Format::Text(ink) => {
                let is_news =
                    self.is_seed_fresh && self.trace.faces().is_none_or(|faces| !faces.is_empty());
                let tip = self.seed.filter(|_| is_news).map(|seed| Tip::RollAgain { seed });
                let seed =
                    tip.as_ref().and_then(self.wording).map(|tip| ink.paint(FAINT, &tip) + "\n");
                let result = format!("Result: {}\n", ink.paint(STRONG, &readable(self.value)));
                let assumed = assumed_text(self.assumptions, self.assumed.iter().copied(), ink);
                account(self.trace, ink) + &result + &seed.unwrap_or_default() + &assumed
            }
            Format::Json => data::json(&json!({
                "value": json_value(self.value),
                "seed": self.seed,
                "trace": lines(self.trace).iter().map(Line::json).collect::<Vec<_>>(),
                "assumed": assumed_names(self.assumptions, self.assumed),
            })),
            Format::Csv => {
                let steps = lines(self.trace)
                    .into_iter()
                    .map(|line| vec![line.depth.to_string(), line.kind.to_owned(), line.text]);
                let last = [
                    ("value", Some(self.value.to_string())),
                    ("seed", self.seed.map(|seed| seed.to_string())),
                ];
                let last = last
                    .into_iter()
                    .filter_map(|(kind, text)| Some(vec!["0".to_owned(), kind.to_owned(), text?]));
                data::csv(&["depth", "kind", "text"], steps.chain(last))
            }
        }
    }
}

/// What happened, as far as it got.
pub fn account(trace: &Trace, ink: Ink) -> String {
    const DEEPEST_INDENT: usize = 20;
    let told = lines(trace).into_iter().map(|Line { depth, kind, text, .. }| {
        let text = if kind == "dice" { ink.paint(STRONG, &text) } else { plain(&text) };
        format!("{}{text}\n", "  ".repeat(depth.min(DEEPEST_INDENT)))
    });
    let text: String = told.collect();
    if text.is_empty() { text } else { text + "\n" }
}

struct Line {
    depth: usize,
    kind: &'static str,
    text: String,
    /// An object with the same facts, for programs.
    details: Json,
}

impl Line {
    fn json(&self) -> Json {
        let mut object = json!({ "depth": self.depth, "kind": self.kind, "text": self.text });
        for (key, value) in self.details.as_object().into_iter().flatten() {
            object[key] = value.clone();
        }
        object
    }
}

fn lines(trace: &Trace) -> Vec<Line> {
    let mut lines = Vec::new();
    // The calls whose results are still to be told, with the line that began each.
    let mut open: Vec<(&Call, usize)> = Vec::new();
    for Step { depth, event } in &trace.steps {
        while open.len() > *depth {
            close(open.pop(), &mut lines);
        }
        let (kind, text, details) = tell(event);
        lines.push(Line { depth: *depth, kind, text, details });
        if let Event::Call(call) = event {
            open.push((call, lines.len() - 1));
        }
    }
    while !open.is_empty() {
        close(open.pop(), &mut lines);
    }
    if trace.left_out > 0 {
        let text = format!("... and {}, not shown", counted(trace.left_out, "more step"));
        lines.push(Line { depth: 0, kind: "left_out", text, details: json!({}) });
    }
    lines
}

/// Tells a call's result: on its own line if nothing happened inside it, and otherwise after that.
fn close(call: Option<(&Call, usize)>, lines: &mut Vec<Line>) {
    let Some((call @ Call { result: Some(result), .. }, start)) = call else { return };
    let is_quiet = start + 1 == lines.len();
    let depth = lines[start].depth;
    match (call.role, is_quiet) {
        (Role::Rule, true) if call.title.is_none() && depth > 0 => drop(lines.pop()),
        (Role::Modifiers, true) => lines[start].text += ": none apply",
        _ if *result == Value::Nothing => {}
        (_, true) => lines[start].text += &format!(" gives {}", readable(result)),
        (role, false) => {
            let text = if role == Role::Modifiers {
                format!("In all: {}", signed(result))
            } else {
                format!("Gives {}", readable(result))
            };
            // A rule that only hands on another's result need not say it twice.
            lines.pop_if(|last| last.kind == "result" && last.text == text);
            lines.push(Line {
                depth: depth + 1,
                kind: "result",
                text,
                details: json!({ "value": json_value(result) }),
            });
        }
    }
}

fn tell(event: &Event) -> (&'static str, String, Json) {
    match event {
        Event::Call(call) => tell_call(call),
        Event::Dice { cause, die, faces } => {
            let dice = if faces.len() == 1 { die.clone() } else { format!("{}{die}", faces.len()) };
            let text = match cause {
                Cause::Roll if faces.is_empty() => "No dice to roll".to_owned(),
                Cause::Roll => format!("Roll {dice}: {}", listed(faces)),
                Cause::Reroll => format!("Roll {dice} again: {}", listed(faces)),
                Cause::Explosion => format!("Roll {dice} more: {}", listed(faces)),
                Cause::Draw => format!("Draw: {}", listed(faces)),
            };
            (
                "dice",
                text,
                json!({ "die": die, "faces": faces.iter().map(json_value).collect::<Vec<_>>() }),
            )
        }
        Event::Read { op, given, result, left } => {
            let value = left
                .as_ref()
                .map_or(json_value(result), |left| left.iter().map(json_value).collect());
            let left = left
                .as_deref()
                .map(|left| if left.is_empty() { "no dice".to_owned() } else { listed(left) });
            let given = given.as_ref().map(Value::to_string).unwrap_or_default();
            (
                "pool",
                tell_reading(*op, &given, result, &left.unwrap_or_default()),
                json!({ "value": value }),
            )
        }
        Event::Modifier { title, effect, value } => {
            let text = match effect {
                LineEffect::Times => format!("{title}: times {value}"),
                LineEffect::Caps => format!("Held within {title}: {}", signed(value)),
                LineEffect::Adds | LineEffect::AlwaysAdds => format!("{title}: {}", signed(value)),
            };
            ("modifier", text, json!({ "title": title, "value": json_value(value) }))
        }
        Event::Odds(statistic, value) => {
            let name = if *statistic == Statistic::Chance { "chance" } else { "mean" };
            (
                "odds",
                format!("The {name} is {}", readable(value)),
                json!({ "value": json_value(value) }),
            )
        }
        Event::Log(text) => ("log", text.clone(), json!({})),
        Event::Choice { taken, has_script } => {
            let all = if taken.is_empty() { "none".to_owned() } else { taken.join(", ") };
            let why = if *has_script { "as `prefer` advises" } else { "for want of a `prefer`" };
            (
                "choice",
                format!("takes {all}, {why}"),
                json!({ "taken": taken, "scripted": has_script }),
            )
        }
    }
}

fn tell_call(call: &Call) -> (&'static str, String, Json) {
    let name = call.title.as_ref().unwrap_or(&call.name);
    let inputs: Vec<String> =
        call.inputs.iter().map(|(name, value)| format!("{name}: {}", value.written())).collect();
    let with_inputs =
        if inputs.is_empty() { name.clone() } else { format!("{name} ({})", inputs.join(", ")) };
    let (kind, text) = match (call.role, &call.row) {
        (Role::Table, Some(row)) => ("table", format!("{with_inputs}: the row \"{row}\"")),
        (Role::Table, None) => ("table", with_inputs),
        (Role::Modifiers, _) => ("modifiers", name.clone()),
        _ => ("rule", with_inputs),
    };
    let inputs: Json =
        call.inputs.iter().map(|(name, value)| (name.clone(), json_value(value))).collect();
    let value = call.result.as_ref().map(json_value);
    (
        kind,
        text,
        json!({
            "name": call.name,
            "title": call.title,
            "inputs": inputs,
            "row": call.row,
            "value": value,
        }),
    )
}

fn tell_reading(op: PoolOp, given: &str, result: &Value, left: &str) -> String {
    match (op, result) {
        (PoolOp::Sum, _) => format!("Total: {result}"),
        (PoolOp::Size, _) => format!("Number of dice: {result}"),
        (PoolOp::Count, _) => format!("Dice showing {given}: {result}"),
        (PoolOp::Keep, _) => format!("Keep {given}: {left}"),
        (PoolOp::Drop, _) => format!("Drop {given}, leaving {left}"),
        (PoolOp::Highest, _) => format!("Keep the highest {given}: {left}"),
        (PoolOp::Lowest, _) => format!("Keep the lowest {given}: {left}"),
        (PoolOp::DropHighest, _) => format!("Drop the highest {given}, leaving {left}"),
        (PoolOp::DropLowest, _) => format!("Drop the lowest {given}, leaving {left}"),
        (PoolOp::LargestSet, _) => format!("Largest set: {result}"),
        (PoolOp::LongestRun, _) => format!("Longest run: {result}"),
        (PoolOp::PairOff, Value::List(pairs)) => format!(
            "Pair off: the first pool wins {}, ties {} and loses {}",
            pairs[0], pairs[1], pairs[2]
        ),
        _ => format!("In order: {result}"),
    }
}

fn listed(faces: &[Value]) -> String {
    faces.iter().map(Value::to_string).collect::<Vec<_>>().join(", ")
}

fn signed(value: &Value) -> String {
    let is_positive = value.amount().is_some_and(|amount| *amount > Rational::ZERO);
    format!("{}{value}", if is_positive { "+" } else { "" })
}

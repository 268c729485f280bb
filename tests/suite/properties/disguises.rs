//! A known value is wrapped in layers of code that must hand it back unchanged.
//!
//! Values are untagged, so a conversion that is missed or doubled shows only as a wrong value. The
//! expected one here never passes through the compiler.

use enfilade_compiler::flow::Purpose;
use enfilade_runtime::Code;
use enfilade_runtime::roll::Roller;
use enfilade_runtime::solve::solve;
use enfilade_values::dice::Generator;
use proptest::prelude::*;

use super::tape::Tape;
use super::{compile, holds};

const RULES: &str = "ruleset game
enum Order { hold, advance(by: Number), wheel(left: Bool?) }
record Box { inside: Number? }
var yes = true
";

#[derive(Clone)]
enum Kind {
    Int,
    Number,
    Length,
    Order,
    Record,
    Optional(Box<Kind>),
    Pair(Box<[Kind; 2]>),
    List(Box<Kind>),
}

/// An expression, and its value as the language writes it.
type Written = (String, String);

impl Kind {
    fn any(tape: &mut Tape, depth: usize) -> Kind {
        match tape.choose(if depth == 0 { 5 } else { 9 }) {
            0 => Kind::Int,
            1 => Kind::Number,
            2 => Kind::Length,
            3 => Kind::Order,
            4 => Kind::Record,
            5 => Kind::Pair(Box::new([Kind::any(tape, depth - 1), Kind::any(tape, depth - 1)])),
            6 => Kind::List(Box::new(Kind::any(tape, depth - 1))),
            _ => Kind::any(tape, depth - 1).optional(),
        }
    }

    fn optional(self) -> Kind {
        if let Kind::Optional(_) = self { self } else { Kind::Optional(Box::new(self)) }
    }

    fn name(&self) -> String {
        match self {
            Kind::Int => "Int".into(),
            Kind::Number => "Number".into(),
            Kind::Length => "Length".into(),
            Kind::Order => "Order".into(),
            Kind::Record => "Box".into(),
            Kind::Optional(inner) => format!("{}?", inner.name()),
            Kind::Pair(parts) => format!("({}, {})", parts[0].name(), parts[1].name()),
            Kind::List(item) => format!("[{}]", item.name()),
        }
    }

    /// The expression may be of any type that converts to this one.
    fn plain(&self, tape: &mut Tape, depth: usize) -> Written {
        let same = |text: &str| (text.to_owned(), text.to_owned());
        let whole = tape.choose(9) + 1;
        match (self, tape.choose(3)) {
            (Kind::Int, 0) => (format!("{whole}d1"), whole.to_string()),
            (Kind::Int, _) => same(&whole.to_string()),
            (Kind::Number, 0) => Kind::Int.disguised(tape, depth),
            (Kind::Number, _) => (format!("({whole}/11)"), format!("{whole}/11")),
            (Kind::Length, _) => same(&format!("{whole}in")),
            (Kind::Order, 0) => same("hold"),
            (Kind::Order, 1) => same("wheel(left: none)"),
            (Kind::Order, _) => {
                wrapped("advance(by: ", &[Kind::Number.disguised(tape, depth)], ")")
            }
            (Kind::Record, _) => {
                wrapped("Box(inside: ", &[Kind::Number.optional().disguised(tape, depth)], ")")
            }
            (Kind::Optional(_), 0) => same("none"),
            (Kind::Optional(inner), _) => inner.disguised(tape, depth),
            (Kind::Pair(parts), _) => {
                wrapped("(", &parts.each_ref().map(|part| part.disguised(tape, depth)), ")")
            }
            (Kind::List(item), length) => {
                // Only a list that is written out converts item by item, so this one is given its
                // type.
                let items: Vec<Written> =
                    (0..length).map(|_| item.disguised(tape, depth)).collect();
                let (text, value) = wrapped("[", &items, "]");
                (format!("({{ let list: {} = {text}; list }})", self.name()), value)
            }
        }
    }

    fn disguised(&self, tape: &mut Tape, depth: usize) -> Written {
        let Some(depth) = depth.checked_sub(1) else { return self.plain(tape, 0) };
        let choice = tape.choose(16);
        if choice < 2 {
            return self.plain(tape, depth);
        }
        let ((text, value), other) =
            (self.disguised(tape, depth), self.disguised(tape, depth / 2).0);
        let (ty, maybe, yes) =
            (self.name(), self.clone().optional().name(), tape.pick(&["true", "yes", "d1 == 1"]));
        let both = format!("let x: {ty} = {text}; let y: {ty} = {other}");
        let text = match choice {
            2 => format!("if {yes} {{ {text} }} else {{ {other} }}"),
            3 => format!("match {yes} {{ false => {other}, true => {text} }}"),
            4 => format!("[{other}, {text}][2]"),
            5 => format!("let (a, b) = ({text}, {other}); a"),
            6 => format!(
                "let empty: {maybe} = none; empty otherwise ({{ let x: {ty} = {text}; x }})"
            ),
            7 if ty != maybe => format!("let full: {maybe} = {text}; full otherwise ({other})"),
            8 => format!("{both}; [y, x].reversed.map(item => item).take(1)[1]"),
            9 => format!("{both}; [y, x].find(item => item == x) otherwise x"),
            10 => format!("{both}; let n = 2d([x, y]).keep(exactly x).size; d([x, x])"),
            11 => format!(
                "{both}; var z = y; for i in 1..2 {{ z = if i == 2 {{ x }} else {{ y }} }}; z"
            ),
            12 => format!("{both}; if x is x and (x, y) == (x, y) {{ x }} else {{ y }}"),
            13 => format!(
                "{both}; if count(3d([x]), exactly x) == 3 {{ 1d([x]).sorted[1] }} else {{ y }}"
            ),
            14 => format!("{both}; ([x, y, x] - [y]).last otherwise x"),
            _ => format!("{both}; [x].min_by(item => 1) otherwise x"),
        };
        (format!("({{ {text} }})"), value)
    }
}

fn wrapped(open: &str, parts: &[Written], close: &str) -> Written {
    let (texts, values): (Vec<&str>, Vec<&str>) =
        parts.iter().map(|(text, value)| (&**text, &**value)).unzip();
    (format!("{open}{}{close}", texts.join(", ")), format!("{open}{}{close}", values.join(", ")))
}

#[test]
fn a_value_comes_through_any_disguise() {
    holds(600, prop::collection::vec(any::<u8>(), 5..120), |choices| {
        let mut tape = Tape::new(&choices);
        let kind = Kind::any(&mut tape, 2);
        let (text, expected) = kind.disguised(&mut tape, 3);
        let query = format!("let result: {} = {text}; result", kind.name());
        let (program, entry) = compile(&(RULES.to_owned(), query.clone()));
        for code in [
            Code::new(&program, entry, Purpose::Solve),
            Code::unoptimised(&program, entry, Purpose::Solve),
        ] {
            let rolled = Roller::new(&code).roll(&mut Generator::new(0, 0)).unwrap();
            let solved: Vec<String> = solve(&code, true)
                .unwrap()
                .outcomes
                .iter()
                .map(|(value, _)| value.to_string())
                .collect();
            prop_assert_eq!(
                (&rolled.to_string(), &solved[..]),
                (&expected, std::slice::from_ref(&expected)),
                "{}",
                query
            );
        }
        Ok(())
    });
}

//! Makes well-typed programs that roll dice in as many ways as they can.

use super::tape::Tape;

const PRELUDE: &str = "ruleset generated
enum Face { miss, graze, hit }
enum Order { hold, advance(by: Int), wheel(pair: Pair?) }
record Pair { a: Int, b: Int = 2 }
var tally = 0
var bag = [1, 1, 2, 5]
table chart(face: Face, n: Int) -> (plain: Int, rolled: Int) {
  | face        | n       | plain | rolled |
  | miss        | any     | 0     | d2     |
  | graze, hit  | up to 2 | 1     | n      |
  | any         | 3+      | n     | d3     |
}
modifiers shifts(n: Int) -> Int within -2..3 {
  odd_one: d2 if odd(n)
  first of { large: -3 if n > 3, small: 1 if n > 1 }
}
rule best(pool: Pool, n: Int = d2) -> Int { pool.highest(n) + count(pool, 2+) }
rule pace(order: Order) -> Int {
  match order {
    advance(1) => 5, advance(by) => by, hold => 0
    wheel(pair) => if let p = pair { p.b } else { -1 }
  }
}
rule spare(n: Int) -> Pool { clamp(n, 0, 2) d3.reroll(exactly 1) }
rule countdown(n: Int) -> Int { if n <= 0 { tally } else { tally += 1; countdown(n - d2) + 1 } }
rule again(n: Int, sum: Int) -> Int { if n <= 0 { sum } else { again(n - d2, sum + n) } }
";

pub struct Writer<'a> {
    tape: Tape<'a>,
    numbers: Vec<String>,
    variables: Vec<String>,
    pools: Vec<String>,
    rules: usize,
    names: usize,
}

/// Rules, and an expression to ask of them.
pub fn program(tape: &[u8]) -> (String, String) {
    let mut writer = Writer {
        tape: Tape::new(tape),
        numbers: vec![],
        variables: vec![],
        pools: vec![],
        rules: 0,
        names: 0,
    };
    let mut text = PRELUDE.to_owned();
    for rule in 0..writer.tape.choose(3) {
        (writer.numbers, writer.variables) =
            (vec!["n".into(), "tally".into()], vec!["tally".into()]);
        text +=
            &format!("rule rule{rule}(n: Int) -> Int {}\n", writer.block(2, true, |w| w.number(2)));
        writer.rules += 1;
    }
    (writer.numbers, writer.variables) = (vec!["tally".into()], vec!["tally".into()]);
    (
        text,
        writer.block(3, false, |w| {
            // A pool of cases is the one result that is not summed before it is shown.
            let pool = w.tape.pick(&["", "2d(all(Face))", "3d([miss, hit]).drop_lowest", "", ""]);
            if pool.is_empty() {
                format!("({}, {})", w.number(3), w.number(1))
            } else {
                format!("if {} {{ {pool} }} else {{ 1d([hit]) }}", w.test(2))
            }
        }),
    )
}

impl Writer<'_> {
    fn name(&mut self) -> String {
        self.names += 1;
        format!("x{}", self.names)
    }

    fn block(
        &mut self,
        depth: usize,
        may_return: bool,
        last: impl FnOnce(&mut Self) -> String,
    ) -> String {
        let outer = (self.numbers.len(), self.variables.len(), self.pools.len());
        let statements: String = (0..self.tape.choose(depth + 2))
            .map(|_| self.statement(depth.saturating_sub(1), may_return) + "; ")
            .collect();
        let block = format!("{{ {statements}{} }}", last(self));
        self.numbers.truncate(outer.0);
        self.variables.truncate(outer.1);
        self.pools.truncate(outer.2);
        block
    }

    fn statement(&mut self, depth: usize, may_return: bool) -> String {
        let name = self.name();
        match self.tape.choose(if depth == 0 { 6 } else { 10 }) {
            0 | 1 => {
                let pool = self.pool(depth + 1);
                self.pools.push(name.clone());
                format!("let {name} = {pool}")
            }
            2 | 3 => {
                let value = self.number(depth);
                self.numbers.push(name.clone());
                self.variables.push(name.clone());
                format!("var {name} = {value}")
            }
            4 | 5 => format!(
                "{} {} {}",
                self.tape.pick(&self.variables),
                self.tape.pick(&["+=", "=", "-="]),
                self.number(depth)
            ),
            6 => {
                let (items, test) =
                    (self.tape.pick(&["1..2", "[3, 1]", "1..d2", "2d2"]), self.test(depth - 1));
                let (leave, body) = (
                    self.tape.pick(&["break", "continue"]),
                    self.block(depth - 1, may_return, |_| format!("tally += {name}")),
                );
                format!("for {name} in {items} {{ if {test} {{ {leave} }}; {body} }}")
            }
            7 => {
                let body = self.block(depth - 1, may_return, |_| String::new());
                format!("var {name} = 2; while {name} > 0 {{ {name} -= d2; {body} }}")
            }
            8 if may_return => {
                format!("if {} {{ return {} }}", self.test(depth), self.number(depth - 1))
            }
            _ => {
                let (first, test, second) = (self.pool(1), self.test(depth - 1), self.pool(1));
                self.pools.push(name.clone());
                format!("var {name}: Pool = {first}; if {test} {{ {name} = {second} }}")
            }
        }
    }

    fn range(&mut self) -> String {
        let known = self.tape.pick(&self.numbers);
        self.tape.pick(&[
            "2+",
            "exactly 1",
            "up to 2",
            "2..3",
            "under 3",
            "exactly 3",
            &format!("at least {known}"),
            &format!("over {known}"),
        ])
    }

    fn pool(&mut self, depth: usize) -> String {
        match self.tape.choose(if depth == 0 { 3 } else { 9 }) {
            1 | 2 if !self.pools.is_empty() => self.tape.pick(&self.pools),
            0..=2 => self.tape.pick(&[
                "2d3",
                "3d2",
                "1d4",
                "2d([1, 1, 3])",
                "0d6",
                "3d3",
                "2d(-1..1)",
                "(d2)d3",
            ]),
            3 | 4 => {
                let pool = self.pool(depth - 1);
                format!(
                    "{pool}.{}({})",
                    self.tape.pick(&["highest", "lowest", "drop_highest", "drop_lowest"]),
                    self.tape.choose(3)
                )
            }
            5 | 6 => format!(
                "{}.{}({})",
                self.pool(depth - 1),
                self.tape.pick(&["keep", "drop", "reroll"]),
                self.range()
            ),
            7 => format!(
                "{}.explode({}, {})",
                self.pool(depth - 1),
                self.tape.pick(&["exactly 3", "exactly 1", "2+"]),
                1 + self.tape.choose(2)
            ),
            _ => format!("spare({})", self.number(0)),
        }
    }

    fn test(&mut self, depth: usize) -> String {
        match self.tape.choose(if depth == 0 { 2 } else { 5 }) {
            0 => format!(
                "{} {} {}",
                self.number(depth),
                self.tape.pick(&["<", "==", ">=", "!="]),
                self.number(0)
            ),
            1 => format!("({} is {})", self.number(depth), self.range()),
            2 => format!("(not {})", self.test(depth - 1)),
            _ => format!(
                "({} {} {})",
                self.test(depth - 1),
                self.tape.pick(&["and", "or"]),
                self.test(depth - 1)
            ),
        }
    }

    fn number(&mut self, depth: usize) -> String {
        let less = depth.saturating_sub(1);
        match self.tape.choose(if depth == 0 { 5 } else { 32 }) {
            0 => self.tape.choose(4).to_string(),
            1 | 2 => self.tape.pick(&self.numbers),
            3 => self.tape.pick(&["d2", "d3", "d([0, 2, 2])"]),
            4 | 5 => format!("{}.sum", self.pool(depth)),
            6 | 7 => format!("count({}, {})", self.pool(depth), self.range()),
            8 => format!(
                "{}.{}",
                self.pool(depth),
                self.tape.pick(&["size", "largest_set", "longest_run", "sorted.size", "best"])
            ),
            9 | 10 => {
                let (first, second, spare) = (
                    self.pool(less),
                    self.pool(less),
                    self.tape.pick(&["ignored", "against_lowest"]),
                );
                format!(
                    "pair_off({first}, {second}, {spare}).{}",
                    self.tape.pick(&["wins", "ties", "losses"])
                )
            }
            11 | 12 => format!(
                "({} {} {})",
                self.number(less),
                self.tape.pick(&["+", "-", "*"]),
                self.number(less)
            ),
            13 => format!(
                "{}({} / {})",
                self.tape.pick(&["round", "round_up", "round_down"]),
                self.number(less),
                self.tape.pick(&["2", "-3", "d3", "(d3 - 1)"])
            ),
            14 => {
                format!(
                    "(if {} {{ {} }} else {{ {} }})",
                    self.test(less),
                    self.number(less),
                    self.pool(less)
                ) + ".max(-9)"
            }
            15 => format!(
                "(match {} {{ up to 1 => {}, 2, 4 => {}, any => 7 }})",
                self.number(less),
                self.number(less),
                self.number(0)
            ),
            16 => format!(
                "chart(d(all(Face)), {}).{}",
                self.number(less),
                self.tape.pick(&["plain", "rolled"])
            ),
            17 => format!("shifts({})", self.number(less)),
            18 if self.rules > 0 => {
                format!("rule{}({})", self.tape.choose(self.rules), self.number(less))
            }
            18 | 19 => format!("({})", self.block(less, false, |writer| writer.number(less))),
            20 => "(if bag.size > 0 { draw(bag) } else { 0 })".to_owned(),
            21 => format!(
                "Pair(b: {}, a: {}).{}",
                self.number(less),
                self.number(less),
                self.tape.pick(&["a", "b"])
            ),
            22 => format!(
                "([{}, 2].{} otherwise 0)",
                self.number(less),
                self.tape.pick(&["find(k => k > d2)", "map(k => k + d2).max", "min_by(k => d2)"])
            ),
            23 => self.tape.pick(&["countdown(2)", "again(3, 0)"]),
            24 => format!(
                "count(2d(all(Face)).{}, graze..hit)",
                self.tape.pick(&["highest", "reroll(miss)", "explode(hit, 1)", "drop(graze)"])
            ),
            25 => format!(
                "round(6 * 2d([1/2, 1/3, 2]).{})",
                self.tape.pick(&["sum", "lowest", "highest.sorted[1]", "reroll(under 1)"])
            ),
            26 => format!(
                "((if {} {{ {} }} else {{ none }}) otherwise 9)",
                self.test(less),
                self.pool(less)
            ),
            27 => format!(
                "([{}, 1d2].where(p => p > 1).{} otherwise 0)",
                self.pool(less),
                self.tape.pick(&["first", "max", "last"])
            ),
            28 => format!(
                "(if [{}] == [{}].reversed {{ 1 }} else {{ 0 }})",
                self.pool(less),
                self.pool(less)
            ),
            29 | 30 => {
                let given = format!("advance({})", self.number(less));
                let orders = [
                    "hold",
                    &given,
                    "wheel(none)",
                    "wheel(Pair(1))",
                    "d([hold, advance(2), wheel(none)])",
                ];
                format!("pace({})", self.tape.pick(&orders))
            }
            _ => format!("round(12 * chance({{ tally += 1; d2 + {} > 2 }}))", self.number(0)),
        }
    }
}

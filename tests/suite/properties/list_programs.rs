//! Makes well-typed programs that put rolls and cards in lists, and read them in as many ways as they can.

use super::tape::Tape;

const PRELUDE: &str = "ruleset generated
enum Suit { red, black }
record Card { rank: Int, suit: Suit }
enum Result { miss, hit(wounds: Int) }
var tally = 0
var pack = [1, 2, 2, 3]
var kept: [Int] = []
rule card(n: Int) -> Card { Card(n, if odd(n) { red } else { black }) }
rule result(n: Int) -> Result { if n > 1 { hit(n - 1) } else { miss } }
rule wounds(r: Result) -> Int { match r { hit(n) => n, miss => 0 } }
rule shot(skill: Int) -> Int { if d2 == 1 { return 0 }; skill }
rule noted(n: Int) -> Int { tally += n; tally }
rule rolls(n: Int) -> [Int] { (1..n).map(i => d2) }
rule more_rolls(n: Int) -> [Int] { if n == 0 { [] } else { more_rolls(n - 1) + [d2] } }
rule to_number(suit: Suit) -> Int { if suit == red { 1 } else { 2 } }
rule cards() -> [Card] { [card(1), card(2), card(2), card(3), Card(3, black)] }
rule used_up(items: [Int]) -> Int {
  var (rest, score) = (items, 0)
  while rest.size > 0 and score < 7 { let best = max(rest) otherwise 0; rest -= [best]; score = 2 * score + best }
  score
}
rule two_dice() -> Pool { 2d3 }
rule dealt() -> Int { if pack.size > 0 { draw(pack) } else { 0 } }
rule pairs(items: [Int]) -> Int { items.count(a => items.count(b => a == b) > 1) }
rule spread(pool: Pool) -> Int { pool.highest - pool.lowest }
rule halves(n: Int) -> (Int, Bool) { (round_down(n / 2), odd(n)) }
rule first_over(items: [Int], n: Int) -> Int { for item in items { if item > n { return item } }; -1 }
rule has_gap(items: [Int]) -> Bool {
  for a in items { for b in items { if b - a > 1 { return true } } }
  false
}
";

/// About how many dice a program may roll, so that every way for them to fall can be tried.
const DICE: usize = 7;

#[derive(Clone, Default)]
struct Names {
    numbers: Vec<String>,
    variables: Vec<String>,
    lists: Vec<String>,
    list_variables: Vec<String>,
    pools: Vec<String>,
}

struct Writer<'a> {
    tape: Tape<'a>,
    names: Names,
    count: usize,
    dice: usize,
    /// How many times over the code that is being written may run.
    laps: usize,
    may_return: bool,
}

/// Rules, and an expression to ask of them.
pub fn program(tape: &[u8]) -> (String, String) {
    let tally = vec!["tally".to_owned()];
    let names = Names { numbers: tally.clone(), variables: tally, ..Names::default() };
    let mut writer =
        Writer { tape: Tape::new(tape), names, count: 0, dice: 0, laps: 1, may_return: false };
    let ending = writer.tape.choose(6);
    writer.may_return = ending < 4;
    let first = writer.binding(1);
    let steps = writer.statements(2);
    match ending {
        0..4 => {
            let body = format!("{first}; {steps}{}", writer.number(3));
            let query =
                ["asked()", "(asked(), tally)", "asked() > 2", "(asked(), pack, kept.size)"]
                    [ending];
            (
                format!("{PRELUDE}rule asked() -> Int {{ var deck = [1, 1, 2, 3, 3]; {body} }}"),
                query.to_owned(),
            )
        }
        _ => {
            let last = if ending == 4 { writer.list(2) } else { writer.number(2) };
            let last = format!("({last}, {})", writer.number(2));
            (PRELUDE.to_owned(), format!("var deck = [1, 1, 2, 3, 3]; {first}; {steps}{last}"))
        }
    }
}

impl Writer<'_> {
    fn name(&mut self) -> String {
        self.count += 1;
        format!("x{}", self.count)
    }

    /// Whether so many more dice can be afforded, in which case they are counted.
    fn rolls(&mut self, dice: usize) -> bool {
        let all = self.dice + dice * self.laps;
        self.dice = if all <= DICE { all } else { self.dice };
        all <= DICE
    }

    /// Code that runs for each of some items, which it knows by the name that is given with it.
    fn for_each(&mut self, write: impl FnOnce(&mut Self) -> String) -> (String, String) {
        let (outer, name) = (self.names.clone(), self.name());
        self.names.numbers.extend([name.clone(), name.clone(), name.clone()]);
        self.laps *= 3;
        let code = write(self);
        self.laps /= 3;
        self.names = outer;
        (name, code)
    }

    fn function(&mut self, write: impl FnOnce(&mut Self) -> String) -> String {
        let (name, code) = self.for_each(write);
        format!("{name} => {code}")
    }

    fn binding(&mut self, depth: usize) -> String {
        let name = self.name();
        let (word, value) = match self.tape.choose(7) {
            0..3 => ("let", self.list(depth)),
            3 | 4 => ("var", self.list(depth)),
            _ => {
                let pool = self.pool(depth);
                self.names.pools.push(name.clone());
                return format!("let {name} = {pool}");
            }
        };
        self.names.lists.push(name.clone());
        self.names.list_variables.extend((word == "var").then(|| name.clone()));
        format!("{word} {name}: [Int] = {value}")
    }

    fn statements(&mut self, depth: usize) -> String {
        (0..self.tape.choose(depth + 3)).map(|_| self.statement(depth) + "; ").collect()
    }

    fn block(&mut self, depth: usize) -> String {
        let outer = self.names.clone();
        let steps: String =
            (0..=self.tape.choose(2)).map(|_| self.statement(depth) + "; ").collect();
        self.names = outer;
        steps
    }

    fn statement(&mut self, depth: usize) -> String {
        let less = depth.saturating_sub(1);
        let list = (!self.names.list_variables.is_empty())
            .then(|| self.tape.pick(&self.names.list_variables));
        match (self.tape.choose(if depth == 0 { 8 } else { 16 }), list) {
            (0, _) => self.binding(depth),
            (1, _) => {
                let (name, value) = (self.name(), self.number(less));
                self.names.numbers.push(name.clone());
                self.names.variables.extend([name.clone(), name.clone()]);
                format!("var {name} = {value}")
            }
            (2 | 3, Some(list)) => format!("{list} += [{}]", self.number(less)),
            (4, Some(list)) => {
                let (place, value) = (self.number(0), self.number(less));
                let at = self.name();
                format!(
                    "let {at} = clamp({place}, 1, 3); if {at} <= {list}.size {{ {list}[{at}] = {value} }}"
                )
            }
            (5, Some(list)) => format!("{list} = {}", self.list(less)),
            (6, _) if self.tape.choose(4) == 0 => format!("kept += [{}]", self.number(less)),
            (0..8, _) => {
                let (variable, how) = (
                    self.tape.pick(&self.names.variables),
                    self.tape.pick(&["+=", "+=", "-=", "="]),
                );
                format!("{variable} {how} {}", self.number(less))
            }
            (8, _) => format!(
                "if {} {{ {} }} else {{ {} }}",
                self.test(less),
                self.block(less),
                self.block(0)
            ),
            (9, _) if self.may_return => {
                format!("if {} {{ return {} }}", self.test(less), self.number(less))
            }
            (10, _) => {
                let (name, body) = (self.name(), self.for_each(|it| it.statement(0)));
                format!(
                    "var {name} = 0; while {name} < clamp({}, 0, 2) {{ {name} += 1; let {} = {name}; {} }}",
                    self.known(),
                    body.0,
                    body.1
                )
            }
            _ => {
                let items = match self.tape.choose(5) {
                    0 => self.pool(0),
                    1 => format!("1..clamp({}, 0, 3)", self.number(less)),
                    2 => "1..3".to_owned(),
                    _ => self.list(less),
                };
                let (name, body) = self.for_each(|it| match it.tape.choose(6) {
                    0 => format!("if {} {{ continue }}; {}", it.test(less), it.block(less)),
                    1 => format!("{} if {} {{ break }}", it.block(less), it.test(less)),
                    2 => format!("if {} {{ {} break }}", it.test(less), it.block(0)),
                    _ => it.block(less),
                });
                format!("for {name} in {items} {{ {body} }}")
            }
        }
    }

    fn known(&mut self) -> String {
        if self.tape.choose(4) == 0 {
            self.tape.choose(4).to_string()
        } else {
            self.tape.pick(&self.names.numbers)
        }
    }

    fn range(&mut self) -> String {
        let known = self.known();
        self.tape.pick(&[
            "2+",
            "exactly 1",
            "up to 2",
            "under 3",
            &format!("over {known}"),
            &format!("exactly {known}"),
        ])
    }

    fn pool(&mut self, depth: usize) -> String {
        let less = depth.saturating_sub(1);
        match self.tape.choose(if depth == 0 { 4 } else { 12 }) {
            0..3 if !self.names.pools.is_empty() => self.tape.pick(&self.names.pools),
            0..5 if self.rolls(3) => {
                self.tape.pick(&["3d3", "3d2", "3d([1, 1, 4])", "two_dice()", "(d3 - 1)d3"])
            }
            0..5 => "2d([2])".to_owned(),
            5 | 6 => {
                let (pool, how) = (
                    self.pool(less),
                    self.tape.pick(&["highest", "lowest", "drop_highest", "drop_lowest"]),
                );
                format!("{pool}.{how}(clamp({}, 0, 2))", self.known())
            }
            7 if self.rolls(2) => format!("{}.reroll({})", self.pool(less), self.range()),
            8 if self.rolls(2) => {
                format!("{}.explode(exactly 3, {})", self.pool(less), 1 + self.tape.choose(2))
            }
            9 => format!("pooled({}, {}, {})", self.pool(less), self.number(0), self.list(0)),
            10 => format!("{}.highest(2)", self.list(less)),
            _ => format!(
                "{}.{}({})",
                self.pool(less),
                self.tape.pick(&["keep", "drop"]),
                self.range()
            ),
        }
    }

    fn rolled_list(&mut self) -> String {
        let lists = [
            "(1..3).map(i => d3)",
            "(1..3).map(i => draw(deck))",
            "[d2, d3, d3 + 1]",
            "(1..3).map(i => shot(i))",
            "rolls(3)",
            "more_rolls(3)",
            "(1..3).map(i => if d2 == 1 { draw(deck) } else { 2 })",
            "({ var bag = cards(); [draw(bag).rank, draw(bag).rank, if draw(bag).suit == red { 1 } else { 3 }] })",
            "cards().shuffled.take(3).sort_by(c => c.suit).map(c => c.rank)",
            "({ var bag = cards(); (1..3).map(i => draw(bag)).sort_by(c => c.rank).take(2).map(c => c.rank) })",
            "[draw(deck), draw(deck), d2]",
            "(1..2).map(i => dealt())",
            "(1..d3).map(i => d2)",
            "[1, 2, 3, 3].shuffled.take(2)",
            "(1..3).flat_map(i => if d2 == 1 { [] } else { [i, 1] })",
            "(1..2).map(i => draw(pack) * 2)",
            "[3, 1, 2].where(i => d2 == 1)",
        ];
        if self.rolls(3) {
            self.tape.pick(&lists)
        } else {
            self.tape.pick(&["[2, 1, 2]", "[3]", "kept"])
        }
    }

    fn list(&mut self, depth: usize) -> String {
        let less = depth.saturating_sub(1);
        match self.tape.choose(if depth == 0 { 4 } else { 22 }) {
            0..3 if !self.names.lists.is_empty() => self.tape.pick(&self.names.lists),
            0..5 => self.rolled_list(),
            5 | 6 => format!("{}.sorted", self.pool(less)),
            7 | 8 => format!("{}.sorted", self.list(less)),
            9 => format!("{}.reversed", self.list(less)),
            10 => format!("{}.take(clamp({}, 0, 2))", self.list(less), self.known()),
            11 => format!("{}.sorted.reversed.take(2)", self.list(less)),
            12 | 13 => format!("{}.map({})", self.list(less), self.function(|it| it.number(less))),
            14 | 15 => format!("{}.where({})", self.list(less), self.function(|it| it.test(less))),
            16 => format!("({} + {})", self.list(less), self.list(less)),
            17 => format!("({} - {})", self.list(less), self.list(less)),
            18 => format!("{}.sort_by({})", self.list(less), self.function(|it| it.number(less))),
            19 => format!("{}.flat_map(k => [k, 1] * clamp(k - 1, 0, 2))", self.list(less)),
            20 => format!(
                "(if {} {{ {} }} else {{ {} }})",
                self.test(less),
                self.list(less),
                self.list(less)
            ),
            _ => format!("[{}, {}]", self.number(less), self.number(less)),
        }
    }

    fn test(&mut self, depth: usize) -> String {
        let less = depth.saturating_sub(1);
        match self.tape.choose(if depth == 0 { 4 } else { 12 }) {
            0..3 => format!(
                "{} {} {}",
                self.number(depth),
                self.tape.pick(&["<", "==", ">=", "!="]),
                self.known()
            ),
            3 => format!("({} is {})", self.number(depth), self.range()),
            4..7 => {
                let (list, how) = (self.list(less), self.tape.pick(&["any", "every"]));
                format!("{list}.{how}({})", self.function(|it| it.test(less)))
            }
            7 => format!("{}.contains({})", self.list(less), self.number(less)),
            8 => format!("has_gap({})", self.list(less)),
            9 => format!("({} == {})", self.list(less), self.list(less)),
            _ => format!(
                "({} {} not ({}))",
                self.test(less),
                self.tape.pick(&["and", "or"]),
                self.test(less)
            ),
        }
    }

    fn number(&mut self, depth: usize) -> String {
        let less = depth.saturating_sub(1);
        match self.tape.choose(if depth == 0 { 5 } else { 30 }) {
            0 if self.rolls(1) => {
                self.tape.pick(&["d2", "d3", "shot(2)", "draw(deck)", "(draw(deck) + 1)"])
            }
            0..5 => self.known(),
            5..8 => format!(
                "{}.{}",
                self.list(less),
                self.tape.pick(&["sum", "size", "sum", "pairs", "first_over(1)", "used_up"])
            ),
            8 => format!("{}.count({})", self.list(less), self.range()),
            9 | 10 => format!("{}.count({})", self.list(less), self.function(|it| it.test(less))),
            11 | 12 => format!("{}.sum({})", self.list(less), self.function(|it| it.number(less))),
            13 | 14 => format!(
                "({}.{} otherwise 7)",
                self.list(less),
                self.tape.pick(&["max", "min", "first", "last"])
            ),
            15 => {
                let (list, how) = (self.list(less), self.tape.pick(&["min_by", "max_by"]));
                format!("({list}.{how}({}) otherwise -2)", self.function(|it| it.number(less)))
            }
            16 => format!(
                "({}.find({}) otherwise 5)",
                self.list(less),
                self.function(|it| it.test(less))
            ),
            17 => format!("({} + [4, 0])[clamp({}, 1, 3)]", self.list(less), self.known()),
            18..21 => {
                let readings = ["sum", "size", "largest_set", "longest_run", "spread", "count(2+)"];
                format!("{}.{}", self.pool(less), self.tape.pick(&readings))
            }
            21 => {
                let (first, second) = (self.pool(less), self.pool(less));
                let spare = self.tape.pick(&["ignored", "ignored", "against_lowest"]);
                format!(
                    "pair_off({first}, {second}, {spare}).{}",
                    self.tape.pick(&["wins", "ties", "losses"])
                )
            }
            22..25 => format!(
                "({} {} {})",
                self.number(less),
                self.tape.pick(&["+", "-", "*"]),
                self.number(less)
            ),
            25 => format!(
                "{}({}, {})",
                self.tape.pick(&["min", "max"]),
                self.number(less),
                self.number(less)
            ),
            26 => format!(
                "(if {} {{ {} }} else {{ {} }})",
                self.test(less),
                self.number(less),
                self.number(less)
            ),
            27 => self.of_other_items(less),
            _ => {
                let steps = [
                    "noted(#)",
                    "wounds(result(#))",
                    "round(6 / (# + 1))",
                    "card(#).rank",
                    "round(100000 * # / 99999)",
                    "({ let (half, is_odd) = halves(#); if is_odd { half } else { deck.size } })",
                    "round(4 * chance(d2 < #))",
                ];
                self.tape.pick(&steps).replace('#', &self.number(less))
            }
        }
    }

    /// A number, by way of a list of things that are not whole numbers.
    fn of_other_items(&mut self, depth: usize) -> String {
        let readings = [
            "#.map(k => card(k)).count(c => c.suit == red)",
            "(#.map(k => card(k)).max_by(c => c.suit) otherwise card(0)).rank",
            "(#.map(k => card(k)).min_by(c => c.suit) otherwise card(0)).suit.to_number",
            "#.map(k => if k > 2 { hit(k) } else { miss }).sorted.take(2).sum(r => wounds(r))",
            "#.map(k => result(k)).sum(r => wounds(r))",
            "round(6 * #.sum(k => k / 3))",
            "round((#.map(k => 1 / (k * k + 1)).sorted.first otherwise 0) * 10)",
            "round(#.map(k => k * 2in).sorted.take(2).sum / 1in)",
            "#.map(k => (k, 3 - k)).where(p => p != (1, 2)).size",
            "({ let cards = #.map(k => card(k)); cards.count(a => cards.every(b => a.suit == b.suit)) })",
            "#.map(k => if k > 1 { k } else { none }).sum(k => k otherwise 9)",
        ];
        self.tape.pick(&readings).replace('#', &self.list(depth))
    }
}

//! Lists that change in place, against code that copies them at every change.

use super::*;

const RULES: &str = "ruleset game
var xs = [1, 2, 3]
var ys = [0, 0, 0]
var seen: [[Int]] = []
unit Post { var men: Int = 3 }
rule bump(at: Int) -> Int {
  xs[at] += d2
  at
}
rule total() -> Int { xs.map(x => xs.map(y => x * y).sum).sum }
rule all_of_xs() -> [Int] { xs }
rule before_a_change(list: [Int]) -> Int {
  bump(1)
  list[1]
}
rule men() -> Int { roster(Post).map(post => post.men).sum }";

/// Each reads a list before, during or after a change to it.
const STEPS: [&str; 22] = [
    "xs[d3] = d6",
    "xs[1] = xs[2] + 1",
    "ys[2] += xs[1]",
    "xs += [d2]",
    "xs = xs + xs.take(2)",
    "ys = xs",
    "xs = ys",
    "seen += [xs]",
    "seen += [all_of_xs()]",
    "kept = xs",
    "kept[1] += 1",
    "count += xs[bump(2)]",
    "count += xs[2] + bump(2) + xs[2]",
    "count += before_a_change(xs)",
    "count += total()",
    "if true { let old = xs\n xs[3] += 1\n count += old[3] }",
    "for x in xs { xs[2] += 1\n count += x }",
    "if xs == ys or xs == kept or seen.contains(xs) { count += 100 }",
    "count += round(6 * mean(bump(1) + total()))",
    "posts[d2].men -= 1\n count += men()",
    "posts += [Post(men: count)]",
    "count += round(2 * chance(bump(3) + men() + xs[3] > 12))",
];

#[test]
fn a_list_that_changes_in_place_reads_as_one_that_is_copied() {
    let steps = prop::collection::vec(prop::sample::select(&STEPS[..]), 1..9);
    holds(300, (steps, any::<u64>()), |(steps, seed)| {
        let query = format!(
            "var (kept, count, posts) = (xs, 0, [Post(), Post()])
            for lap in 1..2 {{\n{}\n}}
            (xs, ys, seen, kept, count, men())",
            steps.join("\n")
        );
        let (program, query) = compile(&(RULES.to_owned(), query));
        let rolls = |code: &Code| {
            let mut roller = Roller::new(code);
            [0, 1].map(|roll| roller.roll(&mut Generator::new(seed, roll)).unwrap())
        };
        let expected = rolls(&Code::unoptimised(&program, query, Purpose::Roll));
        for purpose in [Purpose::Roll, Purpose::Explain] {
            prop_assert_eq!(&rolls(&Code::new(&program, query, purpose)), &expected);
        }
        Ok(())
    });
}

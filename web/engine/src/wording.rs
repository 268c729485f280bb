//! Advice that speaks of a terminal, put as it applies to the page.

const REPHRASED: [(&str, &str); 9] = [
    (
        "Check the folder and the spelling. `enfilade list` shows what is bundled.",
        "Check the spelling against the list of files. If it is yours, drop it on this page.",
    ),
    ("To begin a battle, use `enfilade play SCENARIO`.", "To begin a battle, press Deploy."),
    (
        "`enfilade check --assumed SCENARIO` gives the reasons.",
        "The game's reference sheet, under Print, marks them.",
    ),
    ("`enfilade import` shows the units", "The Import tab shows the units"),
    ("`enfilade list` shows the bundled ones", "The list of files has the bundled ones"),
    ("`--format json` lists them all.", "There are more."),
    ("as `roll` will show: `--dice ", "if you type them in as your own: `"),
    ("with `--seed ", "with `seed "),
    ("  --seed ", "    seed "),
];

/// These lines tell how to repeat something that the page has no control for.
const DROPPED: [&str; 1] = ["To roll the same again, add"];

pub fn for_a_browser(text: &str) -> String {
    let lines = text.split_inclusive('\n');
    let kept = lines.filter(|line| !DROPPED.iter().any(|it| line.contains(it))).collect();
    REPHRASED.iter().fold(kept, |text: String, (old, new)| text.replace(old, new))
}

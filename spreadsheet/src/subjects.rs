//! What a column can say, and the headings that it goes by.

use std::fmt;

use super::key;

/// The levels of command, from the top.
pub const LEVELS: [&str; 4] = ["army", "corps", "division", "brigade"];

/// What a column of a sheet can say about the troops in a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Name,
    Arm,
    Men,
    Guns,
    Quality,
    Weapon,
    Side,
    /// One of [`LEVELS`].
    Command(usize),
    Parent,
    /// Of a row that is itself a command.
    Level,
    /// What `Parent` calls a row, in place of its name.
    Id,
}

/// The headings by which each is known. The first is its own name, and the earliest is preferred.
pub const HEADINGS: [(Subject, &[&str]); 14] = [
    (Subject::Name, &["name", "unit", "regiment"]),
    (Subject::Arm, &["arm", "type", "branch"]),
    (Subject::Men, &["men", "strength"]),
    (Subject::Guns, &["guns"]),
    (Subject::Quality, &["quality", "grade"]),
    (Subject::Weapon, &["weapon", "weapons"]),
    (Subject::Side, &["side"]),
    (Subject::Command(0), &[LEVELS[0]]),
    (Subject::Command(1), &[LEVELS[1]]),
    (Subject::Command(2), &[LEVELS[2]]),
    (Subject::Command(3), &[LEVELS[3]]),
    (Subject::Parent, &["parent"]),
    (Subject::Level, &["level"]),
    (Subject::Id, &["id"]),
];

/// Headings that serve when a sheet has none of those. None is preferred to another.
#[rustfmt::skip]
const OTHER_HEADINGS: [(Subject, &[&str]); 11] = [
    (Subject::Name, &[
        "regt", "rgt", "reg", "reg't", "regiments", "units", "unit name", "designation",
        "battalion", "bn", "regiment or battery", "regiment battery", "regt bty",
    ]),
    (Subject::Arm, &["arm of service", "troop type", "unit type", "troop class", "kind"]),
    (Subject::Men, &[
        "present", "present for duty", "pfd", "men present", "effectives", "effective",
        "effective strength", "engaged", "all ranks", "bayonets", "manpower", "str", "total men",
        "no of men", "number of men",
    ]),
    (Subject::Guns, &["cannon", "cannons", "tubes", "no of guns", "number of guns", "total guns"]),
    (Subject::Quality, &["morale", "rating", "experience", "qual", "troop quality", "morale grade"]),
    (Subject::Weapon, &["armed with", "armament", "wpn", "wpns", "weapon type", "small arms"]),
    (Subject::Side, &["belligerent", "faction"]),
    (Subject::Command(2), &["div", "divn"]),
    (Subject::Command(3), &["bde", "brig", "bgde"]),
    (Subject::Parent, &["parent unit", "reports to"]),
    (Subject::Level, &["echelon"]),
];

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let known = HEADINGS.iter().find(|(subject, _)| subject == self);
        f.write_str(known.map_or("", |(_, headings)| headings[0]))
    }
}

/// The words of a heading or a label, without the marks among them.
pub fn bare(text: &str) -> String {
    key(&text.replace(|c| ".,:;*#/()[]".contains(c), " "))
}

/// What a column with this heading says, whatever marks it has, or remark in brackets.
pub fn headed(heading: &str) -> Option<Subject> {
    let heading = bare(heading.split(['(', '[']).next().unwrap_or_default());
    let mut all = HEADINGS.iter().chain(&OTHER_HEADINGS);
    all.find(|(_, headings)| headings.contains(&heading.as_str())).map(|(subject, _)| *subject)
}

/// The level of command that a word stands for, as `Bde` does.
pub fn level_called(word: &str) -> Option<usize> {
    if let Some(Subject::Command(level)) = headed(word) { Some(level) } else { None }
}

/// The level that a name such as `Hale's Division` speaks of. In `1st Brigade, II Corps` it is the lower.
pub fn level_in(name: &str) -> Option<usize> {
    let before_any_remark = name.split('(').next().unwrap_or_default();
    bare(before_any_remark).split(' ').filter_map(level_called).max()
}

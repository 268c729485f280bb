//! Changes to charts, and the house rules that they are written as.

use enfilade_tasks::charts::{Chart, ChartBody, ChartEdit, Charts};
use rayon::prelude::*;

use super::*;
use crate::support::Folder;

const GAME: &str = r#"ruleset game
enum Weapon { musket, rifle }
setting volleys = 2
table to_hit (weapon: Weapon, range: Length) -> Int {
  | weapon \ range | up to 6in | over 6in |
  | musket         | 4         | 6        |
  @assumed("No source has rifles.")
  | rifle          | 3         | 5        |
}
modifiers firing (moved: Bool, wet: Bool) -> Int {
  moved "Has moved": -1 if moved
  steady: +1
}
rule need(weapon: Weapon, range: Length, moved: Bool = false, wet: Bool = false) -> Int {
  100 * volleys + 10 * to_hit(weapon, range) + firing(moved, wet)
}
"#;

const CLUB: &str = "// As we play it.\nvariant club of game\n";

fn edited(club: &str, chart: &str, edit: ChartEdit) -> Result<String, String> {
    let own = Own::of(&[("game", GAME), ("club", club)]);
    let charts = Charts::of(&own, "club.rules").map_err(reason)?;
    let (mut revised, _) = charts.edited(&own, "club.rules", chart, &edit).map_err(reason)?;
    Ok(revised.remove("club.rules").unwrap())
}

/// Its hundreds are the setting, its tens the table's cell, and its units the modifiers.
fn need(club: &str, inputs: &str) -> f64 {
    let folder = Folder::empty();
    folder.write("game.rules", GAME).write("club.rules", club);
    let ran = folder.shell(&format!("odds -r club.rules 'need({inputs})' --format json"));
    ran.json()["mean"].as_f64().unwrap()
}

fn cells(all: &[(usize, usize, &str)]) -> ChartEdit {
    ChartEdit::Cells(all.iter().map(|&(row, column, text)| (row, column, text.into())).collect())
}

fn line(name: &str, value: Option<&str>) -> ChartEdit {
    ChartEdit::Modifier { line: name.into(), value: value.map(str::to_owned) }
}

#[test]
fn a_setting_is_replaced_and_put_back() {
    let three = edited(CLUB, "volleys", ChartEdit::Setting("3".into())).unwrap();
    assert_eq!(three, format!("{CLUB}\nreplace setting volleys = 3\n"));
    assert_eq!(edited(&three, "volleys", ChartEdit::Setting("2".into())).unwrap(), CLUB);
}

#[test]
fn a_cell_is_amended_and_no_other() {
    let club = edited(CLUB, "to_hit", cells(&[(1, 2, "7")])).unwrap();
    let all = ["musket, 6in", "musket, 7in", "rifle, 6in", "rifle, 7in"];
    assert_eq!(all.map(|it| need(&club, it)), [241.0, 271.0, 231.0, 251.0]);
    assert!(club.starts_with(CLUB) && club.contains("amend table to_hit"), "{club}");
    assert_eq!(edited(&club, "to_hit", cells(&[(1, 2, "6")])).unwrap(), CLUB);
}

#[test]
fn a_range_moves_with_its_neighbour_and_a_guess_stays_marked() {
    assert!(edited(CLUB, "to_hit", cells(&[(0, 1, "up to 4in")])).is_err());
    let club = edited(CLUB, "to_hit", cells(&[(0, 1, "up to 4in"), (0, 2, "over 4in")])).unwrap();
    assert_eq!(["musket, 4in", "musket, 5in"].map(|it| need(&club, it)), [241.0, 261.0]);
    assert!(club.contains(r#"@assumed("No source has rifles.")"#), "{club}");
}

#[test]
fn a_modifier_is_changed_removed_and_added() {
    let worse = edited(CLUB, "firing", line("moved", Some("-3"))).unwrap();
    assert_eq!(["rifle, 1in", "rifle, 1in, true"].map(|it| need(&worse, it)), [231.0, 228.0]);
    let without = edited(&worse, "firing", line("moved", None)).unwrap();
    assert_eq!(need(&without, "rifle, 1in, true"), 231.0);
    assert_eq!(edited(&without, "firing", line("moved", Some("-1"))).unwrap(), CLUB);
    let (title, value, condition) = ("Wet \"powder\"".into(), "-2".into(), "wet".into());
    let wet = edited(CLUB, "firing", ChartEdit::AddModifier { title, value, condition }).unwrap();
    assert_eq!(["rifle, 1in", "rifle, 1in, wet: true"].map(|it| need(&wet, it)), [231.0, 229.0]);
}

#[test]
fn what_is_typed_in_a_box_stays_in_its_place() {
    for typed in ["", "3 | 4", "3 // 4", "3\nreplace rule need() {}", "three", "3in"] {
        assert!(edited(CLUB, "volleys", ChartEdit::Setting(typed.into())).is_err(), "{typed}");
        assert!(edited(CLUB, "to_hit", cells(&[(1, 1, typed)])).is_err(), "{typed}");
    }
}

/// A change to one figure of a chart, and the change that undoes it.
fn there_and_back(Chart { body, .. }: &Chart) -> Option<[ChartEdit; 2]> {
    match body {
        ChartBody::Setting(_) => None,
        ChartBody::Table(grid) => {
            let (row, column) = (grid.rows.len() - 1, grid.rows[0].len() - 1);
            let text = |row: usize| Some(&*grid.rows[row][column].as_ref()?.text);
            // A range cannot move without its neighbour.
            let old = text(row).filter(|it| !it.contains("..") && !it.ends_with('+'))?;
            let other = (1..row).filter_map(text).find(|it| *it != old)?;
            Some([other, old].map(|text| cells(&[(row, column, text)])))
        }
        ChartBody::Modifiers { lines, .. } => {
            let first = lines.iter().find(|it| !it.times)?;
            let doubled = format!("2 * ({})", first.value.text);
            Some([&doubled, &first.value.text].map(|value| line(&first.name, Some(value))))
        }
    }
}

/// The text of every figure.
fn figures(charts: &Charts) -> Vec<String> {
    let each = charts.all().into_iter().flat_map(|chart| match chart.body {
        ChartBody::Setting(entry) => vec![entry],
        ChartBody::Table(grid) => grid.rows.into_iter().flatten().flatten().collect(),
        ChartBody::Modifiers { lines, .. } => lines.into_iter().map(|it| it.value).collect(),
    });
    each.map(|entry| entry.text).collect()
}

#[test]
fn one_figure_of_each_bundled_chart_can_be_changed_and_put_back() {
    let games = ["ccc", "jr3_awi", "fire_and_fury", "glory"];
    let faults = games.par_iter().flat_map_iter(|game| {
        let own = Own::of(&[("club", &format!("variant club of {game}\n"))]);
        let charts = Charts::of(&own, "club.rules").map_err(reason).unwrap();
        let before = figures(&charts);
        let fault = |chart: &Chart| {
            let [there, back] = there_and_back(chart)?;
            let tried = (|| {
                let (revised, changed) = charts.edited(&own, "club.rules", &chart.name, &there)?;
                let restored = changed.edited(&Own(revised), "club.rules", &chart.name, &back)?.1;
                let differing = before.iter().zip(figures(&changed)).filter(|(a, b)| *a != b);
                Ok((differing.count(), figures(&restored) == before))
            })();
            let tried = tried.map_err(reason);
            (tried != Ok((1, true))).then(|| format!("{game} {}: {tried:?}", chart.name))
        };
        Vec::from_iter(charts.all().iter().filter_map(fault))
    });
    assert_eq!(faults.collect::<Vec<_>>(), [""; 0]);
}

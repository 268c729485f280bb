//! The map editor's changes, against text that was worked out by hand.

use enfilade_geometry::hex::Hex;
use enfilade_geometry::plane::Point;
use enfilade_play::situation::counters;
use enfilade_tasks::layout::{Layout, MapEdit};
use enfilade_values::dice::Generator;

use super::*;

const FARM: &str = r#"scenario farm "Farm" of pickets

clock 4 turns // until dusk

map table 48in by 30in {
  // It was felled in the spring.
  light_woods "Copse" area (0in, 0in), (6in, 0in), (6in, 6in) // thin
  stream line (0in, 10in), (48in, 12in) width 1in
}

// Those who hold it.
side north_army {
  Officer "Ash" at (13in, 24in) {
    Company "A" (men: 100 men) at (10in, 20in) facing south // the best
    Company "B" (men: 100 men) at (16in, 20in) facing south
  }
}

side south_army {
  Company "C" (men: 80 men)
}
"#;

/// In inches, or on a hex map a column and a row.
type Place = (f64, f64);

fn edited(text: &str, edit: &MapEdit<Place>) -> Result<(String, Layout), String> {
    let own = Own::of(&[("it", text), ("pickets", &example("pickets"))]);
    let layout = Layout::of(&own, "it.rules").map_err(reason)?;
    let point = |&(x, y): &Place| {
        let [x, y] = match &layout.situation.scene.hexes {
            Some(map) => counters::middle(map.grid, Hex { column: x as i64, row: y as i64 }),
            None => [x * 25_400.0, y * 25_400.0],
        };
        Point { x: x as i64, y: y as i64 }
    };
    let (mut revised, after) = layout.edited(&own, "it.rules", edit, &point).map_err(reason)?;
    Ok((revised.remove("it.rules").unwrap_or(text.to_owned()), after))
}

#[track_caller]
fn changes(text: &str, edit: MapEdit<Place>, lines: &[&str]) -> String {
    let after = edited(text, &edit).unwrap().0;
    assert_eq!(difference(text, &after), lines, "{after}");
    after
}

#[test]
fn a_unit_is_put_down_at_a_round_place_facing_the_middle_and_taken_up_again() {
    let put = changes(
        FARM,
        MapEdit::Put { unit: 3, at: (44.93, 14.3) },
        &[
            r#"- Company "C" (men: 80 men)"#,
            r#"+ Company "C" (men: 80 men) at (45in, 14.25in) facing west"#,
        ],
    );
    assert_eq!(edited(&put, &MapEdit::Lift { unit: 3 }).unwrap().0, FARM);
}

#[test]
fn a_unit_that_is_put_on_a_flank_faces_as_its_friends_do() {
    let text =
        FARM.replace("side north_army {\n", "side north_army {\n  Company \"D\" (men: 9 men)\n");
    let (text, _) = edited(&text, &MapEdit::Put { unit: 0, at: (45.0, 20.0) }).unwrap();
    assert!(text.contains("(men: 9 men) at (45in, 20in) facing south"), "{text}");
}

#[test]
fn a_command_turns_as_one_about_a_point() {
    // A quarter turn clockwise takes what is west of the pivot to its north, and what is north to its east.
    let (from, to) = ((13.0, 20.0), (13.0, 20.0));
    let turn = MapEdit::Move { unit: 0, is_whole: true, from, to, degrees: 90.0 };
    let (text, after) = edited(FARM, &turn).unwrap();
    let places = after.situation.scene.pieces[..3].iter().map(|piece| {
        let it = piece.footprint.unwrap();
        (it.position.x / 25_400, it.position.y / 25_400, it.facing.rem_euclid(360_000) / 1000)
    });
    assert_eq!(Vec::from_iter(places), [(17, 20, 90), (13, 23, 270), (13, 17, 270)]);
    assert!(text.contains("at (13in, 23in) facing west // the best"), "{text}");
}

#[test]
fn a_mistake_is_kept_and_laid_to_its_unit() {
    let (from, to) = ((10.0, 20.0), (15.0, 20.0));
    let onto_b = MapEdit::Move { unit: 1, is_whole: false, from, to, degrees: 0.0 };
    let mistakes = edited(FARM, &onto_b).unwrap().1.mistakes;
    let message = &mistakes[0].diagnostic.message;
    assert!(matches!(mistakes[0].unit, Some(1 | 2)) && message == "B is on top of A", "{message}");
}

#[test]
fn terrain_is_drawn_reshaped_and_removed() {
    let copse = r#"light_woods "Copse" area (0in, 0in), (6in, 0in), (6in, 6in) // thin"#;
    let old = &*format!("- {copse}");
    let points = vec![(20.0, 20.0), (30.02, 20.0), (50.0, 31.0)];
    let hill = MapEdit::Draw { terrain: "hill".into(), is_area: true, points, width: 0.0 };
    let drawn = changes(FARM, hill, &["+ hill area (20in, 20in), (30in, 20in), (48in, 30in)"]);
    assert_eq!(edited(&drawn, &MapEdit::RemoveFeature { feature: 2 }).unwrap().0, FARM);
    changes(
        FARM,
        MapEdit::MoveFeature { feature: 0, from: (1.0, 1.0), to: (3.0, 2.0) },
        &[old, r#"+ light_woods "Copse" area (2in, 1in), (8in, 1in), (8in, 7in) // thin"#],
    );
    let square = changes(
        FARM,
        MapEdit::AddCorner { feature: 0, after: 2, at: (0.0, 6.0) },
        &[old, &format!("+ {}", copse.replace(" //", ", (0in, 6in) //"))],
    );
    assert_eq!(edited(&square, &MapEdit::RemoveCorner { feature: 0, corner: 3 }).unwrap().0, FARM);
    let refused = edited(FARM, &MapEdit::RemoveCorner { feature: 0, corner: 0 });
    assert_eq!(refused.err().unwrap(), "An area needs at least three corners");
    let title = "The \"Run\" {x}".to_owned();
    let restyle = MapEdit::Restyle { feature: 1, terrain: "farm_lane".into(), title, width: 2.0 };
    let lane = &edited(FARM, &restyle).unwrap().1.situation.scene.features[1];
    assert_eq!(
        (&*lane.terrain, &*lane.title, lane.width),
        ("farm_lane", "The \"Run\" {x}", 50_800)
    );
}

#[test]
fn the_clock_the_size_and_an_objective_are_written() {
    let longer = ["- clock 4 turns // until dusk", "+ clock 9 turns // until dusk"];
    changes(FARM, MapEdit::SetTurns { turns: 9 }, &longer);
    let wider = ["- map table 48in by 30in {", "+ map table 72in by 30in {"];
    changes(FARM, MapEdit::Resize { is_of_hexes: false, width: 72.0, depth: 30.0 }, &wider);
    let added = ["+ neutral {", r#"+ Objective "Objective 1" at (24in, 15in)"#];
    let text = changes(FARM, MapEdit::AddObjective { at: (24.0, 15.0) }, &added);
    let worth = MapEdit::SetField { unit: 4, field: "points".into(), value: "3".into() };
    assert!(edited(&text, &worth).unwrap().0.contains(r#""Objective 1" (points: 3) at (24in"#));
}

fn starter(game: &str) -> String {
    text_of(&project(&format!("starters/scenarios/{game}.rules")))
}

#[test]
fn hexes_and_hexsides_are_painted_and_cleared() {
    let text = starter("glory");
    let paint = |terrain: Option<&str>, hexes: &[Place]| MapEdit::Paint {
        terrain: terrain.map(str::to_owned),
        title: String::new(),
        hexes: hexes.to_vec(),
    };
    let old = "- woods in 0501 to 0703";
    let more = paint(Some("woods"), &[(9.0, 2.0), (9.0, 1.0), (5.0, 1.0), (11.0, 4.0)]);
    changes(&text, more, &[old, "+ woods in 0501 to 0703, 0901 to 0902, 1104"]);
    let holed = "+ woods in 0501 to 0503, 0601, 0603, 0701 to 0703";
    changes(&text, paint(None, &[(6.0, 2.0)]), &[old, holed]);
    let sides = |terrain: Option<&str>, side| MapEdit::PaintSides {
        terrain: terrain.map(str::to_owned),
        title: String::new(),
        sides: vec![side],
    };
    let side = [(2.0, 8.0), (2.0, 9.0)];
    let creek = changes(&text, sides(Some("creek"), side), &["+ creek between 0208 and 0209"]);
    assert_eq!(edited(&creek, &sides(None, side)).unwrap().0, text);
}

#[test]
fn no_run_of_changes_loses_a_comment_or_a_unit() {
    for (seed, start) in [FARM.to_owned(), starter("glory")].into_iter().enumerate() {
        let (mut dice, mut text, mut made) = (Generator::new(seed as u64, 0), start.clone(), 0);
        let mut below = |end| dice.below(end);
        let terrain = || ["hill", "woods"][seed].to_owned();
        for _ in 0..150 {
            let [at, to, third] = [(); 3].map(|()| (below(13) as f64 + 1.0, below(9) as f64 + 1.0));
            let (unit, feature, corner) = (below(6), 1 + below(3), below(4));
            let (title, points) = (String::new(), vec![at, to, third]);
            let degrees = below(6) as f64 * 60.0;
            let edit = match below(11) {
                0 => MapEdit::Put { unit, at },
                1 => MapEdit::Move { unit, is_whole: corner > 1, from: at, to, degrees },
                2 => MapEdit::Lift { unit },
                3 => MapEdit::Draw { terrain: terrain(), is_area: corner > 1, points, width: 1.0 },
                4 => MapEdit::MoveCorner { feature, corner, to },
                5 => MapEdit::RemoveCorner { feature: feature - 1, corner },
                6 => MapEdit::AddCorner { feature: feature - 1, after: corner, at },
                7 => MapEdit::RemoveFeature { feature },
                8 => MapEdit::Paint { terrain: Some(terrain()), title, hexes: points },
                9 => MapEdit::Paint { terrain: None, title, hexes: points },
                _ => MapEdit::PaintSides {
                    terrain: None,
                    title,
                    sides: vec![[at, (at.0 + 1.0, at.1)]],
                },
            };
            if let Ok((after, _)) = edited(&text, &edit) {
                made += usize::from(after != text);
                text = after;
            }
        }
        let comments = start.lines().filter_map(|line| Some(&line[line.find("//")?..]));
        for kept in comments.chain(start.split('"').skip(1).step_by(2)) {
            assert!(text.contains(kept), "{kept} is gone from {text}");
        }
        assert!(made > 25, "only {made} changes were made");
    }
}

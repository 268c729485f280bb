//! Rosters of tables, of hexes, and of armies that have no map.

use enfilade_report::paper::limits::CASUALTY_BOXES;

use super::*;

const GAME: &str = r#"
    sides blue, red
    enum Terrain { woods }
    enum Quality { raw, steady }
    setting men_per_stand = 100 men
    unit Regiment {
      men: Men
      quality: Quality = steady
      @unprinted("For the built-in player.")
      nerve: Int = 77
      secret var plan: Int = 88
      var stands: Int = round(men / men_per_stand)
      strength stands * men_per_stand
    }
    unit Command {}"#;

const TABLE: &str = r#"
    clock 14:00 to 16:00 every 30min
    map table 48in by 24in {}
    side blue {
      Command "Division" {
        Command "First" {
          Regiment "A" (men: 240 men, quality: raw, nerve: 55, plan: 66) at (10in, 2in)
          Regiment "B" (men: 460 men) at (20.5in, 1in) arrives 15:00
        }
        Regiment "C" (men: 1000 men) at (30in, 2in)
      }
    }"#;

#[test]
fn each_level_has_its_total_and_each_reinforcement_its_time_and_place() {
    let roster = printed("roster house", GAME, TABLE);
    assert_has(
        &roster,
        &[
            "| **Division** | 3 units, 17 stands | 1,700 |",
            "| · **First** | 2 units, 7 stands | 700 |",
            "| · · A | 240 men, raw | 200 | ☐☐ 2 stands | 10in, 2in |",
            "| · · B | 460 men, steady | 500 | ☐☐☐☐☐ 5 stands | 20.5in, 1in, turn 3 |",
            "| · C | steady | 1,000 |",
            "| Turn 3: 15:00 | B | First | 20.5in, 1in |",
        ],
    );
    assert_lacks(&roster, &["nerve", "plan"]);
}

#[test]
fn a_setting_recounts_the_army() {
    // 240, 460 and 1,000 men make 1, 2 and 3 stands of 300.
    let roster = printed("roster house --set 'men_per_stand=300 men'", GAME, TABLE);
    assert_has(
        &roster,
        &["| **In all** | 3 units, 6 stands, from 1,700 men | 1,800 |", "☐ 1 stand |"],
    );
}

#[test]
fn the_page_has_a_map_a_box_for_each_stand_and_a_label_for_each_regiment_and_command() {
    let page = printed("roster house --format html", GAME, TABLE);
    let count = |class: &str| page.matches(&format!("class=\"{class}")).count();
    assert_eq!([count("map"), count("box"), count("label ")], [1, 17, 5]);
}

#[test]
fn a_hex_scenario_gives_hexes() {
    let house = r#"clock 4 turns
        map hexes 0101 to 0505 odd columns down {}
        side red {
          Regiment "A" (men: 100 men) at 0203
          Regiment "B" (men: 100 men) at 0505 arrives turn 2
        }"#;
    let rows = "red,1,A,Regiment,,,100,,'0203,\nred,1,B,Regiment,,,100,,'0505,2\n";
    assert_has(&printed("roster house --format csv", GAME, house), &[rows]);
}

#[test]
fn six_hundred_units_need_no_places() {
    let regiments: String = (1..=10).map(|n| format!("Regiment (men: {n}00 men)\n")).collect();
    let house = format!("side blue {{\n{}}}", format!("Command {{\n{regiments}}}\n").repeat(60));
    // Each command has 1 + 2 + ... + 10 = 55 stands.
    assert_has(&printed("roster house", GAME, &house), &["| 600 units, 3,300 stands | 330,000 |"]);
    let page = printed("roster house --format html", GAME, &house);
    assert_eq!(page.matches("class=\"label ").count(), 600 + 60);
    assert_lacks(&page, &["<figure>"]);
}

#[test]
fn too_many_boxes_become_a_line() {
    let boxes = |stands: usize| {
        let house = format!("side blue {{ Regiment (men: {stands}00 men) }}");
        let page = printed("roster house --format html", GAME, &house);
        ["class=\"box\"", "class=\"blank\""].map(|class| page.matches(class).count())
    };
    assert_eq!([boxes(CASUALTY_BOXES), boxes(CASUALTY_BOXES + 1)], [[CASUALTY_BOXES, 0], [0, 1]]);
}

#[test]
fn names_stay_text() {
    let house = r#"map table 48in by 24in {}
        side blue "<i>" { Command "=SUM(A1)" { Regiment "<b>|\"" (men: 100 men) at (5in, 5in) } }"#;
    let page = printed("roster house --format html", GAME, house);
    assert_has(&page, &["Blue: &lt;i&gt;", "&lt;b&gt;|&quot;"]);
    assert_lacks(&page, &["<b>|", "Blue: <i>"]);
    assert_has(&printed("roster house", GAME, house), &[r#"| · \<b\>\|" |"#]);
    let row = r#"blue,2,"<b>|""",Regiment,'=SUM(A1),"#;
    assert_has(&printed("roster house --format csv", GAME, house), &[row]);
}

#[test]
fn a_total_says_which_units_it_leaves_out() {
    let game = format!("{GAME}\nunit Battery {{}}\nunit Leader {{}}");
    let house = r#"side blue {
        Command "Foot" { Regiment (men: 300 men), Battery, Leader }
        Command "Guns" { Battery }
      }"#;
    assert_has(
        &printed("roster house", &game, house),
        &[
            "| **In all** | 1 unit, 3 stands; not counting 2 batteries and 1 leader | 300 |",
            "| **Foot** | 1 unit, 3 stands; not counting 1 battery and 1 leader | 300 |",
        ],
    );
    // A command with nothing to count has no total, and not one of nothing.
    assert_has(&printed("roster house --format csv", &game, house), &["Guns,Command,,,,,,\n"]);
}

#[test]
fn a_leader_who_has_no_place_has_a_label_that_says_what_he_is() {
    let house = r#"unit Leader { rating: Int = 1 }
        side blue { Leader "Adams" (rating: 2) { Regiment "Adams" (men: 100 men) } }"#;
    let page = printed("roster house --format html", GAME, house);
    assert_has(
        &page,
        &["Adams</b><div>Leader, rating 2, 1 unit</div>", "Adams</b><div>1 stand</div>"],
    );
}

#[test]
fn a_link_in_a_roster_opens_a_new_tab() {
    let folder = Folder::empty();
    folder.write("game.rules", format!("ruleset game\n{GAME}"));
    folder
        .write("fight.rules", format!("/// <https://a.example>\nscenario fight of game\n{TABLE}"));
    let link = r#"<a href="https://a.example" target="_blank" rel="noopener noreferrer">"#;
    assert_has(&folder.shell("roster fight --format html").said(), &[link]);
}

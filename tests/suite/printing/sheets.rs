//! A sheet says what the rules do. Each expected line is worked out by hand from the rules beside it.

use super::*;

const MOVEMENT: &str = r#"
    enum Arm { foot, horse, guns }
    enum Ground { road, field, woods }
    setting march = 6in
    setting gallop = 2 * march
    table move "Movement" (arm: Arm, ground: Ground) -> Length? {
      | arm \ ground | road   | field     | woods   |
      | foot         | 8in    | march     | d6 in   |
      | horse        | gallop | march + 3in | -     |
      | any          | 4in    | 2in       | -       |
    }"#;

#[test]
fn a_grid_is_merged_with_its_amendments() {
    let house = r#"amend table move {
      | arm \ ground | field |
      | horse        | 10in  |
      @assumed("A guess.")
      | guns         | 3in   |
    }"#;
    assert_has(
        &printed("sheet house", MOVEMENT, house),
        &["### Movement †\n\n*Across: Ground*\n\n\
           | Arm | Road | Field | Woods |\n|---|:-:|:-:|:-:|\n\
           | Foot | 8in | 6in | d6\u{a0}in |\n\
           | Horse | 12in | 10in † | – |\n\
           | Guns † | read on | 3in (?) | read on |\n\
           | Any other | 4in | 2in | – |\n"],
    );
}

#[test]
fn a_setting_is_printed_by_its_value_wherever_it_reaches() {
    let sheet = printed("sheet game --set march=5in", MOVEMENT, "");
    let rows = ["| Foot | 8in | 5in † |", "| Horse | 10in † | 8in † |"];
    assert_has(&sheet, &[rows[0], rows[1], "**Gallop** †: 10in", "† set for this sheet"]);
}

#[test]
fn rescale_reaches_cells_dice_scales_titles_and_prose() {
    let game = format!(
        r#"{MOVEMENT}
        scale 1in = 30yd
        modifiers fire(range: Length) -> Int {{ near "Within 4in": +1 if range <= 4in }}
        /// Go 2 to 4in, or 1/2in, or 6 inches, or `march`, but 2d6in on a 6 in woods.
        rule retreat "Retreat" () {{}}"#
    );
    assert_has(
        &printed("sheet house", &game, "rescale 2in = 3cm"),
        &[
            "| Foot | 12cm | 9cm | d6 × 1.5cm |",
            "**1.5cm**: 30yd",
            "| Within 6cm, if range is up to 6cm | +1 |",
            "Go 3cm to 6cm, or 3/4cm, or 9cm, or *9cm*, but 2d6in on a 6 in woods.",
            "Lengths are rescaled (2in = 3cm)",
        ],
    );
}

/// 30cm is 11.811in, which becomes 23.622cm.
#[test]
fn a_rescaled_length_can_be_read_off_a_tape() {
    let game = "setting reach = 30cm";
    assert_has(&printed("sheet house", game, "rescale 1in = 2cm"), &["23.62cm"]);
}

#[test]
fn prose_that_is_written_for_the_new_table_is_not_rescaled() {
    let house = "rescale 1in = 1cm\n/// Go 20cm, and then 2in.\nrule dash \"Dash\" () {}";
    assert_has(&printed("sheet house", MOVEMENT, house), &["Go 20cm, and then 2cm."]);
}

#[test]
fn results_as_headings_keep_their_order_and_their_steps() {
    let game = r"enum Effect { miss, graze, hit }
        table fire(points: Int rounding down, roll: Int) -> Effect {
          | points \ result | miss    | graze | hit |
          | 1               | up to 8 | -     | 9+  |
          | 4               | -       | up to -1 | at least 0 |
        }";
    let house = r"amend table fire {
          | points \ result | hit | miss |
          | 6               | 3+  | any  |
        }";
    // The last row tries `hit` first, so its `miss` must come to the right of that.
    assert_has(
        &printed("sheet house", game, house),
        &[
            "| Points (round down) | Miss | Graze | Hit | Miss † |",
            "| 1 | up to 8 | – | 9+ | – |\n| 4 | – | up to −1 | 0+ | – |\n| 6 † | – | – | 3+ | any |",
        ],
    );
}

#[test]
fn conditions_are_in_words() {
    let game = r#"
        enum Cover { open, hedge, wall, fort }
        setting strict = false
        unit Troops { cover: Cover = open, var stands: Int = 4, var shaken: Bool = false }
        rule is_veteran(troops: Troops) -> Bool { true }
        modifiers morale(troops: Troops, range: Length, wet: Bool, all: [Int]) -> Number within -3..3 {
          a "Shaken": -1 if troops.shaken
          b "Not shaken": +1 if not troops.shaken
          c "Sheltered": +2 if troops.cover >= wall
          d1x "Exposed": -1 if not (range > 6in or troops.cover is hedge..wall)
          e "Strictly": -5 if strict and wet
          f "Loosely": -d3 if wet and not strict
          g "Mixed": +1 if wet or range is 1in..2in and is_veteran(troops)
          h "Losses": troops.stands - (2 - troops.stands)
          first of {
            i "Halved": times 1/2 if all.any(n => n > 3)
            /// One for each.
            j "Friends": all.sum(n => n)
          }
        }"#;
    let sheet = printed("sheet game", game, "");
    assert_has(
        &sheet,
        &["| Shaken | −1 |\n\
           | Not shaken, if not shaken | +1 |\n\
           | Sheltered, if cover is wall or fort | +2 |\n\
           | Exposed, if range is up to 6in and cover is not hedge or wall | −1 |\n\
           | Loosely, if wet | −d3 |\n\
           | Mixed, if wet or (range is 1in to 2in and it is veteran) | +1 |\n\
           | Losses | +stands − (2 − stands) |\n\
           | Only the first of these that applies: |  |\n\
           | • Halved, if for at least one of all, that one is over 3 | ×½ |\n\
           | • Friends: One for each. | for each of all, add that one |\n\
           | Hold the total to | −3 to 3 |"],
    );
    let strict = printed("sheet game --set strict=true", game, "");
    assert_has(&strict, &["| Strictly †, if wet | −5 |"]);
    assert_lacks(&strict, &["Loosely"]);
}

#[test]
fn the_order_of_play_has_its_groups_and_a_variants_phases() {
    let game = r#"sides north "North", south "South"
        setting weather = false
        sequence turn {
          if weather { phase rain "Rain" {} }
          for side in all(Side) { phase move "Move" {} }
          /// Both at once.
          phase fire "Fire" {}
        }"#;
    let sheet =
        printed("sheet house", game, "amend sequence turn { add phase rally after move {} }");
    let steps = "- For each side in turn (North, South):\n\n  1. **Move**\n  2. **Rally** †\n\
                 3. **Fire**: Both at once.";
    assert_has(&sheet, &[steps]);
    assert_lacks(&sheet, &["Rain"]);
}

#[test]
fn only_what_a_player_needs_is_printed() {
    let folder = Folder::empty();
    folder.write("player.rules", "@unprinted(\"No rule.\")\nmodule player\nsetting nerve = 3");
    let game = "ruleset game\nuse player\n@unprinted(\"No rule.\")\nsetting step = 1\nsetting pace = 2
        /// Told.\nrule told \"A rule\" () {}\n/// Untitled.\nrule a() {}\nrule b \"Unexplained\" () {}";
    let sheet = folder.write("game.rules", game).shell("sheet game").out;
    assert_eq!(sheet, "# Game\n\n## General\n\n**Pace**: 2\n\n**A rule**: Told.\n");
}

#[test]
fn a_replacement_does_not_pass_for_the_original() {
    let game = r#"
        /// Old a.
        rule a "A" () {}
        /// Old b.
        rule b "B" () {}
        /// Old c.
        rule c "C" () {}
        rule hidden_one() {}
        table t(n: Bool) -> Int {
          | n   | result |
          | any | 7      |
        }"#;
    let house = "/// New a.\nreplace rule a() {}\n/// New b.\nreplace rule b() { original() }
        replace rule c() {}\nreplace rule hidden_one() {}
        /// Doubled.\nreplace rule t(n: Bool) -> Int { 2 * original(n) }";
    assert_has(
        &printed("sheet house", game, house),
        &[
            "**A** †: New a.\n\n**B** †: Old b.\n\nNew b.",
            "**C** †: Old c.\n\n*A variant has changed this, and does not say how.*",
            "### T †\n\nDoubled.\n\n| N | Result |\n|---|:-:|\n| Any | 7 |",
            "- Changed: **Hidden one**: see the full rules",
        ],
    );
}

#[test]
fn names_and_documentation_stay_text() {
    let game = r#"
        enum Mark { a "<b>=SUM(A1)|*x*" }
        /// **Bold** <script>alert(1)</script> [bad](javascript:alert(1)) ![pic](https://a.example/p.png)
        /// [good](https://a.example/?a="b")
        ///
        /// <img src=x onerror=alert(1)>
        table t "</h3><i>" (mark: Mark) -> Int {
          | mark | result |
          | a    | 1      |
        }"#;
    let page = printed("sheet game --format html", game, "");
    assert_has(
        &page,
        &[
            "<b>Bold</b> &lt;script&gt;alert(1)&lt;/script&gt; bad pic ",
            "<a href=\"https://a.example/?a=&quot;b&quot;\" target=\"_blank\" \
             rel=\"noopener noreferrer\">good</a>",
            "&lt;img src=x",
            "&lt;/h3&gt;&lt;i&gt;",
            "&lt;b&gt;=SUM(A1)|*x*",
        ],
    );
    assert_lacks(&page, &["<script", "<img", "javascript:", "p.png"]);
    let text = printed("sheet game", game, "");
    assert_has(&text, &[r"**Bold** \<script\>", r"| \<b\>=SUM(A1)\|\*x\* | 1 |", r"\<img src=x"]);
    assert_lacks(&text, &["javascript:", "p.png"]);
}

#[test]
fn a_very_wide_chart_is_cut_into_parts_that_hold_every_cell() {
    let across = |cell: fn(usize) -> usize| (1..=60).map(|n| format!(" {} |", cell(n))).collect();
    let [headings, cells]: [String; 2] = [across(|n| n), across(|n| 1000 + n)];
    let game =
        format!("table t(a: Bool, n: 1..60) -> Int {{\n| a \\ n |{headings}\n| any |{cells}\n}}");
    let page = printed("sheet game --format html", &game, "");
    // The keys take 4 letters of the 112, and each column 5, so 21 go in each part.
    assert_eq!(page.matches("<table").count(), 3);
    assert!((1001..=1060).all(|cell| page.matches(&format!(">{cell}</td>")).count() == 1));
}

#[test]
fn a_figure_to_start_from_has_no_sign() {
    let game = r#"modifiers share(wet: Bool) -> Number {
          all "All": 1
          rain "Rain": times 1/2 if wet
          luck "Luck": 1
        }
        modifiers bonus() -> Int { zeal "Zeal": +1 }"#;
    assert_has(
        &printed("sheet game", game, ""),
        &["| All | 1 |", "| Luck | +1 |", "| Zeal | +1 |"],
    );
}

/// The Society's sheet has "Roll all 6's; out of ammo" and "Routing crews abandon their guns". No
/// source says what shaken troops may do.
#[test]
fn johnny_reb_says_who_cannot_fire_or_advance() {
    let [civil_war, awi] =
        ["sheet jr3", "sheet jr3_awi"].map(|line| Folder::empty().shell(line).said());
    for sheet in [&civil_war, &awi] {
        let bars = [
            "all show 6 is out of ammunition",
            "**Shaken troops** (?): ",
            "it cannot fire, charge",
        ];
        assert_has(sheet, &bars);
        assert_has(sheet, &["| Share to start from | 1 |"]);
    }
    assert_has(&awi, &["A gun crew that routs leaves its guns behind"]);
    assert_lacks(&civil_war, &["leaves its guns", "It also changes"]);
}

//! What a house rule changed. Each expected line is worked out by hand from the rules beside it.

use enfilade_report::paper::limits::LISTED_VARIANTS;

use super::*;

const GAME: &str = r#"
    enum Weapon { musket, rifle, bow }
    scale 1in = 50yd
    setting reach = 12in
    setting spare = 3
    table hit "To hit" (weapon: Weapon) -> (near: Int, far: Int) {
      | weapon | near | far |
      | musket | 4    | 6   |
      | bow    | 5    | 7   |
      | any    | 3    | 5   |
    }
    modifiers fire "Firing" (wet: Bool, dark: Bool) -> Int {
      rain "Rain": -1 if wet
      @assumed("No figure.")
      night "Night": -2 if dark
      smoke "Smoke": -3 if wet and dark
    }
    sequence turn {
      phase move "Move" {}
      phase rally "Rally" {}
      phase shoot "Shoot" {}
    }
    /// Go back `reach`.
    rule flee "Flight" () {}
    /// Take a prisoner.
    rule capture "Capture" () {}
    @unprinted("For the computer.")
    rule volley() -> Int { d6 }
    rule helper() {}"#;

/// The lines of the first list of changes on a sheet.
fn listed(sheet: &str) -> Vec<&str> {
    let list = sheet.split_once("## Changes in").map_or("", |(_, rest)| rest);
    list.split("\n## ").next().unwrap().lines().filter(|line| line.starts_with("- ")).collect()
}

#[test]
fn each_change_is_listed_at_the_head_with_what_it_was() {
    let house = r#"
        replace scale 1in = 25yd
        replace setting reach = 9in
        amend table hit {
          | weapon | near | far |
          | musket | 4    | 5   |
          | rifle  | 2    | 4   |
        }
        amend modifiers fire {
          replace rain: -4 if wet
          add glare "Glare": -1 if not dark
        }"#;
    let sheet = printed("sheet house", GAME, house);
    assert_eq!(
        listed(&sheet),
        [
            "- Changed: **1in**: 25yd; was 50yd",
            "- Changed: **Reach**: 9in; was 12in",
            "- Changed: **To hit** · Musket: Far 5; was Far 6",
            "- Added: **To hit** · Rifle: Near 2, Far 4",
            "- Changed: **Firing** · Rain: −4, if wet; was −1, if wet",
            "- Added: **Firing** · Glare: −1, if not dark",
            "- Changed: **Flight**. Go back *9in*.",
        ]
    );
    assert!(sheet.find("## Changes in House †").unwrap() < sheet.find("## Order of play").unwrap());
}

const REMOVALS: &str = "amend table hit replacing bow {}\namend modifiers fire { remove night }
    amend sequence turn { remove rally }\nremove capture\nremove spare\nremove helper";

#[test]
fn what_is_removed_is_listed_and_struck_out_where_it_stood() {
    let sheet = printed("sheet house", GAME, REMOVALS);
    assert_eq!(
        listed(&sheet),
        [
            "- Removed: **Turn** · Rally",
            "- Removed: **To hit** · Bow: ~~Near 5, Far 7~~",
            "- Removed: **Firing** · Night: ~~−2, if dark~~",
            "- Removed: **Spare**: ~~3~~",
            "- Removed: **Capture**",
            "- Removed: **Helper**",
        ]
    );
    assert_has(
        &sheet,
        &[
            "1. **Move**\n- ~~**Rally**~~ † removed\n2. **Shoot**",
            "**Reach**: 12in\n\n~~**Spare**~~ † removed: ~~3~~\n\n### To hit †",
            "| Musket | 4 | 6 |\n| ~~Bow~~ † removed | ~~5~~ | ~~7~~ |\n| Any other | 3 | 5 |",
            "| Rain, if wet | −1 |\n| ~~Night, if dark~~ † removed | ~~−2~~ |\n| Smoke",
            "~~**Capture**~~ † removed: ~~Take a prisoner.~~",
        ],
    );
    let page = printed("sheet house --format html", GAME, REMOVALS);
    let sign = r#"<span class="change house" title="changed">† removed</span>"#;
    for gone in ["Rally", "Spare", "Bow", "Night", "Capture"] {
        assert_has(&page, &[&format!("<del>{gone}</del>{sign}")]);
    }
}

#[test]
fn a_chart_that_is_written_afresh_shows_only_what_differs() {
    let house = "replace table hit(weapon: Weapon) -> (near: Int, far: Int) {
        | weapon | near | far |\n| musket | 2 | 6 |\n| any | 3 | 5 |\n}";
    let rows = "| Musket | 2 † | 6 |\n| ~~Bow~~ † removed | ~~5~~ | ~~7~~ |\n| Any other | 3 | 5 |";
    assert_has(&printed("sheet house", GAME, house), &[rows]);
}

#[test]
fn a_change_has_a_sign_and_a_bar_that_a_guess_has_not() {
    let page =
        printed("sheet house --format html", GAME, "amend modifiers fire { replace rain: -4 }");
    assert_has(&page, &[r#"Rain<span class="change house""#, r#"Night<span class="assumed""#]);
    assert_eq!(page.matches(r#" barred""#).count(), 1);
}

#[test]
fn changes_that_the_sheet_has_no_place_for_are_listed() {
    let house =
        "amend enum Weapon { add sling }\n/// Roll two dice.\nreplace rule volley() -> Int { 2d6 }
        @unprinted(\"Only tidier.\")\nreplace rule helper() {}\nrule new_helper() {}";
    assert_eq!(
        listed(&printed("sheet house", GAME, house)),
        [
            "- Added: **Weapon** · Sling",
            "- Changed: **Volley**: see the full rules. Roll two dice."
        ]
    );
}

#[test]
fn what_is_only_left_off_the_sheet_is_not_called_removed() {
    let sheet = printed("sheet house", GAME, "@unprinted(\"We know it.\")\namend capture");
    assert_lacks(&sheet, &["Capture", "## Changes"]);
}

#[test]
fn a_rescale_is_one_change() {
    let sheet = printed("sheet house", GAME, "rescale 1in = 2cm");
    assert_eq!(listed(&sheet), ["- Changed: **Every length**: rescaled, 1in = 2cm"]);
}

#[test]
fn a_figure_that_is_set_is_not_taken_for_the_house_rules() {
    let sheet = printed("sheet house --set spare=9", GAME, "replace setting spare = 4");
    assert_eq!(listed(&sheet), ["- Changed: **Spare**: 4; was 3"]);
    assert_has(&sheet, &["**Spare** ‡: 9", "take no account of what is set for this sheet"]);
}

#[test]
fn each_of_several_house_rules_has_its_own_list_and_sign() {
    let folder = Folder::empty();
    folder.write("game.rules", format!("ruleset game\n{GAME}"));
    folder.write("dry.rules", "variant dry of game\namend modifiers fire { remove rain }");
    folder.write("day.rules", "variant day of game\namend modifiers fire { remove night }");
    assert_has(
        &folder.shell("sheet dry+day").said(),
        &[
            "## Changes in Day ‡\n\n- Removed: **Firing** · Night: ~~−2, if dark~~\n\n\
             ## Changes in Dry †\n\n- Removed: **Firing** · Rain: ~~−1, if wet~~\n\n",
            "| ~~Rain, if wet~~ † removed | ~~−1~~ |\n| ~~Night, if dark~~ ‡ removed | ~~−2~~ |\n| Smoke",
        ],
    );
}

#[test]
fn a_base_that_is_sound_only_with_its_variant_still_prints() {
    let sheet = printed("sheet house", "setting a = b + 1", "setting b = 2");
    assert_has(&sheet, &["**B** †: 2"]);
}

#[test]
fn only_the_latest_variants_are_listed() {
    let folder = Folder::empty();
    folder.write("v0.rules", "ruleset v0\nsetting pace = 0");
    for n in 1..=LISTED_VARIANTS + 1 {
        let text = format!("variant v{n} of v{}\nreplace setting pace = {n}", n - 1);
        folder.write(&format!("v{n}.rules"), text);
    }
    for last in [LISTED_VARIANTS, LISTED_VARIANTS + 1] {
        let sheet = folder.shell(&format!("sheet v{last}")).said();
        assert_eq!(sheet.matches("## Changes in").count(), LISTED_VARIANTS);
    }
}

#[test]
fn a_house_rule_of_a_published_variant_lists_only_its_own_changes() {
    let folder = Folder::empty();
    folder.write(
        "club.rules",
        "variant club of jr3_awi\namend modifiers dice_modifiers { remove conditional }",
    );
    let sheet = folder.shell("sheet club").said();
    assert_eq!(listed(&sheet), ["- Removed: **Dice modifiers** · Conditional Hold: ~~−1~~"]);
    assert_eq!(sheet.matches("## Changes in").count(), 1);
    assert_lacks(&sheet, &["Napoleon"]);
}

#[test]
fn a_list_of_changes_keeps_text_as_text() {
    let game = r#"modifiers m "<i>" () -> Int { a "<script>~~": +1
        b: +2 }"#;
    let house = "amend modifiers m { remove a }";
    assert_lacks(&printed("sheet house --format html", game, house), &["<script", "<i>"]);
    assert_has(&printed("sheet house", game, house), &[r"~~\<script\>\~\~~~ † removed"]);
}

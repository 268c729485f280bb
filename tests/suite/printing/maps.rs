//! Terrain is drawn where the rules measure it.

use super::*;

const GAME: &str =
    "sides blue, red\nenum Terrain { marsh, wall }\nunit Regiment {}\nsequence turn {}";

fn scenario(terrain: &str) -> String {
    format!(
        "clock 1 turns\nmap table 24in by 24in {{ {terrain} }}\nside blue {{ Regiment at (1in, 1in) }}"
    )
}

#[test]
fn a_strip_is_drawn_to_its_full_width_with_round_ends() {
    for kind in ["marsh", "wall"] {
        let house = scenario(&format!("{kind} line (4in, 12in), (12in, 12in) width 6in"));
        // The 24in of the table are drawn 760 across, so 6in are 190.
        let band = r#"<path class="line" d="M126.7 380L380 380" stroke-width="190" stroke-linecap="round">"#;
        assert_has(&printed("roster house --format html", GAME, &house), &[band]);
        // 2in beyond the end is inside the half-disc, and a square end's corner is not.
        let kinds_at =
            |at: &str| printed(&format!("odds 'terrain_at({at}).size' -r house"), GAME, &house);
        assert_has(&kinds_at("(14in, 12in)"), &["Mean 1"]);
        assert_has(&kinds_at("(14.5in, 14.5in)"), &["Mean 0"]);
    }
}

#[test]
fn a_line_with_no_width_ends_where_it_is_written_to() {
    let house = scenario("wall line (4in, 12in), (12in, 12in)");
    let page = printed("roster house --format html", GAME, &house);
    assert_lacks(&page, &["stroke-linecap=\"round\""]);
}

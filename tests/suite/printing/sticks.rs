//! Measuring sticks, whose drawings are in millimetres.

use enfilade_report::paper::limits::{STICK_BANDS, STICK_CASES, STICK_MILLIMETRES};

use super::*;

/// The width of each band, strip by strip, with what is written on it.
fn bands(page: &str) -> Vec<String> {
    let between = |text: &str, open: &str, close: char| {
        text.split_once(open).unwrap().1.split(close).next().unwrap().to_owned()
    };
    let band = |rest: &str| {
        let label = rest.split_once("class=\"result\"").unwrap().1;
        format!("{}: {}", between(rest, "width=\"", '"'), between(label, ">", '<'))
    };
    page.split("<rect class=\"band").skip(1).map(band).collect()
}

const STICK: &str = "enum Weapon { musket, carbine, rifle }
    table hit(weapon: Weapon, range: Length) -> Int? {
      | weapon | range     | result |
      | any    | under 1in | 9      |
      | rifle  | up to 9in | 7      |
      | any    | up to 3in | 5      |
      | any    | any       | -      |
    }";

#[test]
fn bands_follow_the_first_row_that_fits_and_run_on_to_the_next_strip() {
    let page = printed("sheet game --sticks", STICK, "");
    // A strip holds 7in, so the rifle's band from 1in to 9in is cut into 6in and 2in.
    assert_eq!(bands(&page), ["25.4: 9", "50.8: 5", "25.4: 9", "152.4: 7", "50.8: 7"]);
    let true_size = r#"width="187.8mm" height="12mm" viewBox="0 0 187.8 12""#;
    assert_has(&page, &["Hit: Musket; Carbine", "Hit: Rifle", "under 1in", "up to 9in", true_size]);
}

#[test]
fn sticks_are_rescaled() {
    let page = printed("sheet house --sticks", STICK, "rescale 1in = 1cm");
    assert_eq!(bands(&page), ["10: 9", "20: 5", "10: 9", "80: 7"]);
}

#[test]
fn ranges_as_results_make_a_stick_for_each_row() {
    let game = "table ranges(rifled: Bool) -> (close: Length?, long: Length) {
          | rifled | close | long  |
          | false  | -     | 40mm  |
          | true   | 2cm   | 100mm |
        }";
    let page = printed("sheet game --sticks", game, "");
    assert_eq!(bands(&page), ["40: Long", "20: Close", "80: Long"]);
}

#[test]
fn sticks_have_limits() {
    let refusal = |cases: usize, bands: usize, step: usize| {
        let cases: Vec<String> = (0..cases).map(|case| format!("c{case}")).collect();
        let rows: String =
            (1..bands).map(|n| format!("| any | up to {}mm | {n} |\n", n * step)).collect();
        let game = format!(
            "enum Case {{ {} }}\ntable t(case: Case, range: Length) -> Int? {{
            | case | range | result |\n{rows}| any | any | - |\n}}",
            cases.join(", ")
        );
        let ran = run("sheet game --sticks", &game, "");
        ran.err.split(['[', ']']).nth(1).unwrap_or_default().to_owned()
    };
    assert_eq!([refusal(STICK_CASES, 2, 1), refusal(STICK_CASES + 1, 2, 1)], ["", "no-sticks"]);
    assert_eq!([refusal(2, STICK_BANDS, 1), refusal(2, STICK_BANDS + 1, 1)], ["", "no-sticks"]);
    let lengths = [STICK_MILLIMETRES, STICK_MILLIMETRES + 1].map(|length| refusal(2, 2, length));
    assert_eq!(lengths, ["", "sticks-too-long"]);
}

#[test]
fn the_key_says_what_the_bands_and_the_signs_mean() {
    let game = "enum Effect {
          /// Roll two dice.
          deadly
          weak
        }
        /// Measure from the muzzle.
        table fire(range: Length) -> Effect? {
          | range     | effect |
          | up to 2in | deadly |
          | up to 5in | weak   |
          | any       | -      |
        }";
    let page = printed("sheet game --sticks", game, "");
    let reading = [
        "In each band: <b>Effect</b>",
        "Measure from the muzzle.",
        "<b>Deadly</b>",
        "Roll two dice.",
    ];
    assert_has(&page, &reading);
    assert_lacks(&page, &["Changed or added", "Assumed:"]);
    let house =
        "@assumed(\"A guess.\")\namend table fire {\n| range | effect |\n| up to 5in | deadly |\n}";
    let page = printed("sheet house --sticks", game, house);
    assert_has(
        &page,
        &["†</span></dt><dd>Changed or added by House.", "?</span></dt><dd>Assumed:"],
    );
}

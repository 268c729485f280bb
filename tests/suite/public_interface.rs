//! The `enfilade` library, as another program would use it.

use crate::support::project;

fn wet_powder() -> enfilade::Rules {
    enfilade::load(project("tests/rules/wet_powder.rules").to_str().unwrap()).unwrap()
}

#[test]
fn odds_come_with_what_they_rest_on() {
    let odds = wet_powder().odds("nerve(d2 + 6)").unwrap();
    assert_eq!(
        odds.outcomes().collect::<Vec<_>>(),
        [("steady".to_owned(), 0.5), ("shaken".to_owned(), 0.5)]
    );
    assert_eq!(
        (odds.is_exact(), odds.mean(), odds.unresolved(), odds.assumed()),
        (true, None, 0.0, &["nerve".to_owned()][..])
    );
}

#[test]
fn a_roll_is_explained() {
    let rules = wet_powder();
    let roll = rules.roll("deductions(fence)", 1).unwrap();
    assert_eq!((roll.value(), rules.warnings()), ("-2", ""));
    assert!(roll.account().contains("Rain: -1"));
}

#[test]
fn errors_display_as_diagnostics() {
    assert!(
        enfilade::load("no_such_game")
            .unwrap_err()
            .to_string()
            .contains("nothing bundled called `no_such_game`")
    );
    assert!(
        enfilade::Rules::default()
            .odds("9in + 50ft")
            .unwrap_err()
            .to_string()
            .contains("9in + 50ft")
    );
}

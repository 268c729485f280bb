//! A `secret var`: one side's, each side's, or nobody's.
//!
//! Most of these play one battle twice, with different cards for Red and a different order for the deck.

use super::*;

const GAME: &str = r#"
ruleset game
sides blue, red
enum Card { feint, volley, charge, rally }
enum Plan { hold, flank }
setting is_lucky = true
secret var deck: [Card] = [feint, feint, volley, charge, rally]
secret var hand of each side: [Card] = []
secret var plan of red: Plan = hold
var discards: [Card] = []
decision play(side: Side) -> Card { by side, from side.hand }
decision offer(side: Side) -> Card? { by side, from side.hand }
decision guess(held: [Card] = red.hand) -> Card {
  by blue
  ask "Red has {held}, {red.hand.size} in all, to {plan}. Next is {deck[1]}, after {discards}."
  from all(Card).where(card => not red.hand.contains(card))
  prefer card => chance(draw(deck) == card)
}
decision pause() -> Bool { by blue, from [true, false] }
sequence setup {
  phase deal {
    blue.hand = [feint, rally]
    red.hand = if is_lucky { [charge, charge] } else { [feint, volley] }
    deck = if is_lucky { [rally, volley, feint] } else { [charge, feint, feint] }
    plan = if is_lucky { flank } else { hold }
  }
}
sequence turn {
  phase act {
    STEPS
    log "The drums beat."
    pause()
  }
}
"#;

fn with_steps(steps: &str) -> Folder {
    let folder = Folder::empty();
    folder.write("game.rules", GAME.replace("STEPS", steps));
    folder.write("field.rules", "scenario field of game\nclock 2 turns\n");
    folder
}

/// All that Blue's player is shown up to its first decision, and then in each kind of report.
fn blues_view(steps: &str, is_lucky: bool) -> String {
    let folder = with_steps(steps);
    let line =
        format!("play field --seed 1 --player blue=human --explain --set is_lucky={is_lucky}");
    let screen = passes(folder.converse(&line, "map\nhint\nwhy\nquit\n"));
    let report = json(&folder, "replay field.battle --side blue --explain");
    let page = passes(folder.shell("replay field.battle --side blue --explain --format html"));
    let all = format!("{screen}{}{}{page}", report["log"], report["secrets"]);
    all.replace(&format!("is_lucky = {is_lucky}"), "").replace(&format!("is_lucky={is_lucky}"), "")
}

/// The account as one side has it at Blue's first decision, without its last line.
fn account(steps: &str, side: &str) -> Vec<String> {
    let folder = with_steps(steps);
    passes(folder.converse("play field --seed 1 --player blue=human", "quit\n"));
    let report = json(&folder, &format!("replay field.battle --side {side}"));
    let mut lines: Vec<String> = log(&report).into_iter().map(str::to_owned).collect();
    assert_eq!(lines.pop().as_deref(), Some("The drums beat."), "{steps}");
    lines
}

#[test]
fn blue_cannot_tell_reds_hand_or_the_order_of_the_deck() {
    for steps in [
        r#"log "{red.hand}"; log "{deck}"; log "{plan}""#,
        r#"for card in red.hand { log "{card}" }"#,
        r#"if red.hand.contains(charge) { log "Bugles." }"#,
        r#"let card = deck[1]; deck -= [card]; red.hand += [card]; log "{card}""#,
        r#"red.hand += [draw(deck)]; log "{red.hand.size} {deck.size}""#,
        r#"let card = draw(red.hand); discards += [card]; log "{discards}"; guess()"#,
        r#"let (one, two) = (red.hand[1], blue.hand[1]); reveal(two); log "{one}"; log "{two}""#,
        r#"guess()"#,
        r#"guess(deck)"#,
    ] {
        assert_eq!(blues_view(steps, true), blues_view(steps, false), "{steps}");
    }
}

#[test]
fn each_line_goes_to_those_who_may_know_it() {
    for (steps, line, heard_by) in [
        (r#"log "{red.hand.size} {deck.size}""#, "2 3", "blue red"),
        (r#"if deck.size > 0 { log "More." }"#, "More.", "blue red"),
        (r#"log "{red.hand[1]}""#, "charge", "red"),
        (r#"log "{plan}""#, "flank", "red"),
        (r#"log "{deck[1]}""#, "rally", ""),
        (r#"reveal(plan); log "{plan}""#, "flank", "blue red"),
        (r#"reveal(red.hand); log "{red.hand[1]}""#, "charge", "blue red"),
        (r#"reveal(red.hand); red.hand -= [charge]; log "{red.hand[1]}""#, "charge", "red"),
        (r#"let card = deck[1]; blue.hand += [card]; log "{card}""#, "rally", "blue"),
        (r#"let card = deck[1]; reveal(card); log "{card}""#, "rally", "blue red"),
        (r#"let card = play(red); log "{card}""#, "charge", "red"),
        (
            r#"let card = play(red); red.hand -= [card]; reveal(card); log "{card}""#,
            "charge",
            "blue red",
        ),
        (r#"if let card = offer(red) { reveal(card); log "{card}" }"#, "charge", "blue red"),
        (
            r#"let card = offer(red) otherwise return; reveal(card); log "{card}""#,
            "charge",
            "blue red",
        ),
        (r#"let card = play(red); reveal(card); log "{red.hand[2]}""#, "charge", "red"),
    ] {
        for side in ["blue", "red"] {
            let expected = Vec::from_iter(heard_by.contains(side).then_some(line));
            assert_eq!(account(steps, side), expected, "{side}: {steps}");
        }
    }
}

#[test]
fn a_side_is_shown_its_own_hand_and_can_count_the_others() {
    let folder = with_steps("");
    let screen = passes(folder.converse("play field --player blue=human", "map\nquit\n"));
    for line in ["Deck: 3 unseen", "Hand (Blue): feint, rally", "Hand (Red): 2 unseen"] {
        assert!(screen.contains(line), "{screen}");
    }
    assert!(!screen.contains("Plan"), "{screen}");
    let expected = serde_json::json!([
        { "title": "Deck", "side": null, "value": null, "size": 3 },
        { "title": "Hand", "side": "blue", "value": null, "size": 2 },
        { "title": "Hand", "side": "red", "value": "charge, charge", "size": 2 },
        { "title": "Plan", "side": "red", "value": "flank", "size": null },
    ]);
    assert_eq!(json(&folder, "replay field.battle --side red")["secrets"], expected);
}

#[test]
fn a_variant_that_replaces_a_deck_leaves_it_secret() {
    let folder = with_steps(r#"log "{deck[1]}""#);
    folder.write(
        "short.rules",
        "scenario short of game\nclock 2 turns\nreplace var deck = [rally]\n",
    );
    let screen = passes(folder.converse("play short --player blue=human", "map\nquit\n"));
    assert!(screen.contains("Deck: 3 unseen") && !screen.contains("  rally"), "{screen}");
    assert_eq!(log(&json(&folder, "replay short.battle --side blue")), ["The drums beat."]);
}

/// Two feints among five cards: 2/5 for one draw, and 2/5 * 1/4 for two.
#[test]
fn a_secret_deck_has_the_odds_of_any_other() {
    let folder = with_steps("");
    for (query, expected) in [
        ("if draw(deck) is feint { 1 } else { 0 }", 0.4),
        ("deck = shuffled(deck); if deck.take(2) == [feint, feint] { 1 } else { 0 }", 0.1),
    ] {
        let mean = json(&folder, &format!("odds -r game '{query}'"))["mean"].as_f64().unwrap();
        assert!((mean - expected).abs() < 1e-12, "{query}: {mean}");
    }
}

#[test]
fn what_cannot_be_kept_is_refused() {
    let words = "The input `held` of `guess` depends on a secret that is kept from blue";
    refused(with_steps("let seen = red.hand; guess(seen)").shell("play field"), 1, words);
    refused(with_steps("hand += [feint]").shell("check game"), 1, "Each side has its own `hand`");
    for (text, words) in [
        ("unit Foot {}\nsecret var targets of red: [Foot] = []", "nothing can stand in for a Foot"),
        ("unit Foot {}\nrule show(it: Foot) { reveal(it) }", "`spot` one that is hidden"),
        ("secret var bid of green = 0", "green"),
        (r#"unit Foot { status "{plan}" }"#, "so it cannot use a secret"),
    ] {
        let folder = with_steps("");
        folder.write("more.rules", format!("variant more of game\n{text}\n"));
        refused(folder.shell("check more"), 1, words);
    }
}

#[test]
fn the_formatter_keeps_a_secret_var_and_a_hidden_unit() {
    let neat = "ruleset game\n\nsides blue, red\n\nunit Foot {}\n\n\
                secret var hand \"Cards\" of each side: [Int] = []\n\nside red { spy = hidden Foot }\n";
    let folder = Folder::empty();
    folder.write(
        "game.rules",
        neat.replace(" of each ", "  of each  ").replace("hidden ", "hidden   "),
    );
    assert_eq!(folder.shell("fmt game.rules").status, Some(0));
    assert_eq!(read(&folder, "game.rules"), neat);
}

#[test]
fn a_word_at_the_handing_over_of_the_screen_does_not_open_the_next_hand() {
    let folder = Folder::empty();
    assert_eq!(folder.shell("new ruleset mine --like roses").status, Some(0));
    let answers = "\n1\nhint\nundo\n";
    let screen = passes(folder.converse("play mine_battle --seed 2 --player human", answers));
    let after = screen.split_once("> hint").unwrap().1;
    assert!(after.contains("It is taken back") && !after.contains("Hand ("), "{screen}");
}

#[test]
fn a_marker_of_two_words_is_drawn_by_its_name() {
    let game = r#"ruleset game
        sides blue
        clock 1 turns
        unit Post {}
        map table 9in by 9in {}
        side blue { Post at (4in, 4in) }
        var cup = ["Van Cleve", "Wood"]
        sequence turn { phase markers { log "Drew {draw(cup)}." } }"#;
    let folder = Folder::empty();
    let screen =
        passes(folder.write("game.rules", game).converse("play game --real-dice", "Van Cleve\n"));
    assert!(screen.contains("Drew Van Cleve."), "{screen}");
}

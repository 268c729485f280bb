//! Losses, worked out by hand for sides that grow, split and are hit too hard.

use crate::support::Folder;

const GAME: &str = "ruleset game
sides blue, red
unit Regiment {
  var stands: Int = 4
  strength stands * 100 men
}
unit Dismounted { strength 400 men }
";

/// Blue has `foot` and `guards`, of 400 men each. Each of `phases` is played once.
fn field(setup: &str, phases: &[&str]) -> Folder {
    let phases = phases.iter().enumerate().map(|(at, body)| format!("phase p{at} {{ {body} }}\n"));
    let scenario = format!(
        "scenario field of game
        clock 1 turns
        side blue {{ foot = Regiment, guards = Regiment }}
        side red {{ Regiment }}
        sequence setup {{ phase draft {{ {setup} }} }}
        sequence turn {{ {} }}",
        phases.collect::<String>()
    );
    let folder = Folder::empty();
    folder.write("game.rules", GAME).write("field.rules", scenario);
    folder
}

/// Each pair is a strength, and how much of it was lost.
#[track_caller]
fn assert_losses(setup: &str, phases: &[&str], blue: [f64; 2], foot: [f64; 2]) {
    let folder = field(setup, phases);
    let pair =
        |it: &serde_json::Value, lost| ["strength", lost].map(|key| it[key].as_f64().unwrap());
    let played = folder.shell("play field --seed 1 --format json").json();
    assert_eq!(pair(&played["losses"]["blue"], "lost"), blue);
    let simulated = folder.shell("simulate field --runs 2 --seed 1 --format json").json();
    assert_eq!(pair(&simulated["losses"]["blue"], "mean"), blue);
    assert_eq!(pair(&simulated["units"][0]["losses"], "mean"), foot);
}

#[test]
fn troops_who_join_are_no_negative_loss() {
    assert_losses("foot.stands += 2", &["foot.stands -= 1"], [1000.0, 100.0], [600.0, 100.0]);
    assert_losses("", &["foot.stands += 2", "foot.stands -= 1"], [1000.0, 100.0], [600.0, 100.0]);
}

#[test]
fn troops_who_join_hide_no_other_loss() {
    assert_losses("", &["guards.stands += 2; foot.stands -= 1"], [1000.0, 100.0], [400.0, 100.0]);
    assert_losses(
        "",
        &["Regiment(parent: foot); foot.stands -= 1"],
        [1200.0, 100.0],
        [400.0, 100.0],
    );
    assert_losses("", &["Regiment(side: blue); foot.stands -= 1"], [1200.0, 100.0], [400.0, 100.0]);
    assert_losses("", &["remove(foot); Regiment(side: blue)"], [1200.0, 400.0], [400.0, 400.0]);
}

#[test]
fn a_unit_made_in_the_battle_has_losses_of_its_own() {
    let phases = ["Regiment(side: blue)", "units(Regiment, blue)[3].stands -= 3"];
    assert_losses("", &phases, [1200.0, 300.0], [400.0, 0.0]);
}

#[test]
fn men_who_rally_are_no_longer_lost() {
    assert_losses("", &["foot.stands -= 3", "foot.stands += 2"], [800.0, 100.0], [400.0, 100.0]);
}

#[test]
fn a_detachment_is_neither_a_loss_nor_a_gain() {
    let detach = "foot.stands -= 2; Regiment(stands: 2, side: blue)";
    assert_losses("", &[detach], [800.0, 0.0], [200.0, 0.0]);
    let hit_as_it_goes = "foot.stands -= 3; Regiment(stands: 2, parent: foot)";
    assert_losses("", &[hit_as_it_goes], [800.0, 100.0], [200.0, 100.0]);
    let (hit, rejoin) =
        ("roster(Regiment)[4].stands -= 1", "remove(roster(Regiment)[4]); foot.stands += 1");
    assert_losses("", &[detach, hit, rejoin], [800.0, 100.0], [300.0, 0.0]);
    assert_losses("", &["remove(foot); Dismounted(side: blue)"], [800.0, 0.0], [0.0, 0.0]);
}

#[test]
fn men_who_move_between_units_are_not_lost() {
    assert_losses("", &["guards.stands += 1; foot.stands -= 1"], [800.0, 0.0], [300.0, 0.0]);
    let merge = "foot.stands += guards.stands; remove(guards)";
    assert_losses("", &[merge], [800.0, 0.0], [800.0, 0.0]);
    assert_losses("", &["foot.stands -= 1", merge], [800.0, 100.0], [800.0, 100.0]);
    let split = "remove(foot); Regiment(stands: 1, side: blue); Regiment(stands: 3, side: blue)";
    assert_losses("", &[split], [800.0, 0.0], [0.0, 0.0]);
    let combine = "remove(foot); remove(guards); Regiment(stands: 8, side: blue)";
    assert_losses("", &[combine], [800.0, 0.0], [0.0, 0.0]);
}

#[test]
fn hits_beyond_the_last_man_take_nobody() {
    assert_losses("", &["foot.stands -= 6"], [800.0, 400.0], [400.0, 400.0]);
    let folder = field("", &["foot.stands -= 6"]);
    assert_eq!(
        folder.shell("play field --seed 1 --format json").json()["units"][0]["strength"],
        0.0
    );
    let page = folder.shell("play field --seed 1 --format html").out;
    assert!(page.contains("Lost <b>400</b> of 800 men") && !page.contains("200 men"), "{page}");
}

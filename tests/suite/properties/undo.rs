//! Sessions in which moves are made and taken back at random, against a fresh replay of their moves.

use enfilade_play::history::Audience;
use enfilade_play::player::{PlayerKind, Skill};
use enfilade_play::save::{Save, Texts};
use enfilade_play::session::{Session, Wait};
use enfilade_play::setup::BattleSetup;
use enfilade_runtime::battle::Game;

use super::*;
use crate::support::{project, text_of};

/// All that a session shows, and how the battle would end if its advice were taken from here on.
fn present_and_future(mut session: Session) -> [String; 2] {
    let shown = |session: &Session, wait: &Wait| {
        let history = &session.history;
        let logs: Vec<_> = history.logs.iter().map(|log| (&log.moment, &log.text)).collect();
        let maps: Vec<_> = history
            .situations(Audience::Umpire)
            .iter()
            .map(|it| (it.turn, &it.scene, &it.marks))
            .collect();
        format!("{:#?}", (wait, logs, maps, &history.now, history.ending, &history.assumed))
    };
    let mut wait = session.run().unwrap();
    let present = shown(&session, &wait);
    while !matches!(wait, Wait::Ended) {
        match &wait {
            Wait::Decision(decision) => session.choose(&decision.advice).unwrap(),
            _ => session.give_faces(&[]).unwrap(),
        }
        wait = session.run().unwrap();
    }
    [present, shown(&session, &wait)]
}

#[test]
fn taking_moves_back_leaves_the_battle_as_if_they_had_never_been_made() {
    let texts = ["pickets", "mill_lane"]
        .map(|it| (it, text_of(&project(&format!("tests/rules/{it}.rules")))));
    let files = texts.each_ref().map(|(name, text)| (*name, &text[..]));
    let (rules, texts) = Texts::gather(&Bundled(&files), "mill_lane");
    let job = Job { inputs: &Inputs::default(), query: None, everything: true };
    let game = Game::told(&enfilade_compiler::check(&rules, job).program.unwrap()).unwrap();
    let acts = prop::collection::vec(0..12usize, 1..60);
    holds(30, (acts, any::<u64>(), any::<bool>()), |(acts, seed, has_real_dice)| {
        let players = vec![PlayerKind::Human, PlayerKind::Random];
        let setup = BattleSetup {
            scenario: "mill_lane".into(),
            settings: Vec::new(),
            seed,
            players,
            skills: vec![Skill::LOWEST; 2],
        };
        let start = Save::new(texts.clone(), setup, has_real_dice);
        let mut session = Session::resume(&game, &start, "", true).unwrap();
        for act in acts {
            match (session.run().unwrap(), act) {
                (_, 0..=2) | (Wait::Ended | Wait::BetweenTurns, _) => {
                    let by_hand =
                        |session: &Session| session.moves().filter(|it| it.is_by_hand()).count();
                    let before = by_hand(&session);
                    prop_assert_eq!(session.undo().is_some(), before > 0);
                    prop_assert_eq!(by_hand(&session), before.saturating_sub(1));
                }
                (_, 3) => {
                    session = Session::resume(&game, &session.save(&start), "", true).unwrap();
                    session.skim();
                }
                (Wait::Decision(_), 4) => session.take_advice_for_the_phase().unwrap(),
                (Wait::Decision(decision), _) => {
                    session.choose(&[act % decision.offer.options]).unwrap()
                }
                (Wait::Roll(roll), _) => {
                    session.give_faces(&vec![(1 + act % 6).to_string(); roll.count]).unwrap()
                }
            }
        }
        session.run().unwrap();
        let fresh = Session::resume(&game, &session.save(&start), "", true).unwrap();
        prop_assert_eq!(present_and_future(session), present_and_future(fresh));
        Ok(())
    });
}

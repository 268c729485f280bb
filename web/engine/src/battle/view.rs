//! What the page is shown of a battle: its map, its news and its question.

use enfilade_play::history::{Audience, History};
use enfilade_play::player::Prospect;
use enfilade_play::session::Wait;
use enfilade_play::situation::Situation;
use enfilade_report::battle::{News, prompt, words};
use enfilade_report::guesses;
use enfilade_report::map::svg::canvas::Canvas;
use enfilade_runtime::battle::Decision;

use super::OpenBattle;
use super::messages::{Battle, BattleSave, Choice, Hint, Seats, Waiting};
use crate::errors::error_text;
use crate::layout::sides;

/// A battle as one audience saw it, just before a move of theirs.
pub struct Bookmark {
    audience: Audience,
    logs: usize,
    situation: Situation,
}

/// For each audience, where its news begins.
#[derive(Default)]
pub struct Bookmarks(Vec<Bookmark>);

impl Bookmarks {
    /// Old news stays until there is new, since several questions often come with nothing between them.
    pub fn add(&mut self, mark: Bookmark, history: &History) {
        let has_news = history.logs.iter().skip(mark.logs).any(|log| log.is_for(mark.audience));
        if has_news || self.of(mark.audience).is_none() {
            self.0.retain(|old| old.audience != mark.audience);
            self.0.push(mark);
        }
    }

    fn of(&self, audience: Audience) -> Option<&Bookmark> {
        self.0.iter().find(|mark| mark.audience == audience)
    }
}

impl OpenBattle {
    fn situations(&self) -> &[Situation] {
        self.session.history.situations(self.session.audience())
    }

    pub(super) fn canvas(&self) -> Option<Canvas> {
        Canvas::of(self.situations())
    }

    pub(super) fn bookmark(&self) -> Option<Bookmark> {
        let (audience, logs) = (self.session.audience(), self.session.history.logs.len());
        Some(Bookmark { audience, logs, situation: self.situations().last()?.clone() })
    }

    /// The table as `turn` left it, or as it is now.
    fn situation_after(&self, turn: usize) -> Option<&Situation> {
        self.situations().iter().rfind(|situation| situation.turn <= turn)
    }

    /// The page's view of all of a `turn`, or else of what has just happened.
    pub(super) fn view(&self, turn: Option<usize>, has_moved: bool) -> Battle {
        let (history, setup) = (&self.session.history, self.session.setup());
        let (audience, canvas) = (self.session.audience(), self.canvas());
        let shown = turn.unwrap_or(usize::MAX).min(history.turn());
        let mark = self.bookmarks.of(audience).filter(|_| turn.is_none());
        let now = self.situation_after(shown);
        let news = |now: &Situation| -> News {
            let start_of = |turn: usize| history.logs.partition_point(|log| log.moment.turn < turn);
            let before = self.situation_after(shown.saturating_sub(1)).unwrap_or(now);
            let (logs, before) = match mark {
                Some(mark) => (&history.logs[mark.logs.min(history.logs.len())..], &mark.situation),
                None => (&history.logs[start_of(shown)..start_of(shown + 1)], before),
            };
            self.report().news(logs, [before, now], canvas)
        };
        let (heading, time) = words::turn_heading(history, shown);
        let is_asking =
            matches!(self.wait, Ok(Wait::Decision(_) | Wait::Roll(_))) && shown == history.turn();
        let phase = history.now.phase.as_deref().filter(|_| is_asking);
        let mut outline = history.outline.clone();
        let unread =
            outline.sides.iter_mut().enumerate().filter(|(at, _)| !audience.may_see(&[*at]));
        unread.for_each(|(_, side)| side.briefing.clear());
        let searching = (0..setup.skills.len()).find_map(|side| setup.skill_of(side));
        Battle {
            title: self.scenario.title.name.clone(),
            rules: self.scenario.title.rules.clone(),
            scenario: setup.scenario.clone(),
            seed: setup.seed.to_string(),
            sides: sides(&outline),
            seats: Seats {
                players: setup.players.iter().map(|&player| player.into()).collect(),
                skill: searching.or(setup.skills.first().copied()).unwrap_or_default().level(),
                has_real_dice: self.session.has_real_dice(),
            },
            are_seats_fixed: self.session.are_seats_fixed(),
            can_undo: self.session.can_undo(),
            shown,
            latest: history.turn(),
            moment: Vec::from_iter([Some(&*heading), time, phase].into_iter().flatten())
                .join(" · "),
            picture: now
                .zip(canvas)
                .map(|(now, canvas)| canvas.picture(now, &outline, audience, &self.fields)),
            guesses: guesses::note(
                self.scenario.assumptions.iter().filter(|it| guesses::is_of_the_scenario(it)),
            ),
            news: now.map(news).unwrap_or_default(),
            is_whole_turn: mark.is_none(),
            wait: self.waiting(),
            save: has_moved.then(|| self.save_for_the_page()),
        }
    }

    fn waiting(&self) -> Waiting {
        let history = &self.session.history;
        match &self.wait {
            Ok(Wait::BetweenTurns) => Waiting::Turn,
            Ok(Wait::Decision(decision)) => Waiting::Choice(self.choice(decision)),
            Ok(Wait::Roll(roll)) => {
                Waiting::Dice { text: prompt::dice_wanted(&history.outline, roll) }
            }
            Ok(Wait::Ended) => {
                let losses = words::losses(history, self.session.audience());
                Waiting::End { text: words::verdict(history), losses }
            }
            Err(error) => {
                let problem = self.scenario.compiled.problem(self.session.game().diagnostic(error));
                Waiting::Fault { text: error_text(&problem) }
            }
        }
    }

    fn choice(&self, decision: &Decision) -> Choice {
        let canvas = self.canvas();
        let hint = |it: &Prospect| Hint {
            places: it.places.clone(),
            reason: prompt::reason(&self.session.history.outline, it),
        };
        Choice {
            side: decision.offer.side,
            text: decision.question.clone(),
            subjects: decision.units.clone(),
            options: super::options::all_shown(&self.session, decision, canvas),
            fewest: decision.offer.fewest,
            most: decision.offer.most,
            hints: self.hints.iter().map(hint).collect(),
            takes_a_point: decision.offer.takes_a_point && canvas.is_some(),
            is_private: self.session.needs_privacy(),
        }
    }

    fn save_for_the_page(&self) -> BattleSave {
        let save = self.session.save(&self.start);
        let files = save.texts.own_files().map(|(name, text)| (name.to_owned(), text.to_owned()));
        BattleSave { text: save.write(), files: files.collect() }
    }
}

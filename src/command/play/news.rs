//! The account of a battle, told a part at a time as it is played.

use enfilade_play::history::{Audience, History, Log, Moment};
use enfilade_report::Ink;
use enfilade_report::battle::AccountText;

/// How much of a battle's account one audience has heard.
pub struct Teller {
    pub audience: Audience,
    ink: Ink,
    /// The logs before this have been told.
    told: usize,
    /// The first log of the last telling that had any.
    latest: usize,
    /// The moment that the last heading was for.
    moment: Option<Moment>,
}

impl Teller {
    pub fn new(audience: Audience, ink: Ink) -> Self {
        Self { audience, ink, told: 0, latest: 0, moment: None }
    }

    fn text<'a>(&self, history: &'a History, explains: bool) -> AccountText<'a> {
        AccountText { history, audience: self.audience, explains, ink: self.ink }
    }

    pub fn news(&mut self, history: &History, explains: bool) -> String {
        self.tell(history, explains, |_| true)
    }

    /// For one who has just heard the public news with everybody else.
    pub fn secret_news(&mut self, history: &History, explains: bool) -> String {
        self.tell(history, explains, Log::is_secret)
    }

    fn tell(&mut self, history: &History, explains: bool, is_new: fn(&Log) -> bool) -> String {
        let audience = self.audience;
        let untold = history.logs.iter().skip(self.told).filter(|log| log.is_for(audience));
        let news = untold.clone().filter(|log| is_new(log));
        let text = self.text(history, explains).lines(news.clone(), self.moment.as_ref());
        if let Some(last) = news.clone().next_back() {
            self.moment = Some(last.moment.clone());
        }
        if untold.count() > 0 {
            self.latest = self.told;
        }
        self.told = history.logs.len();
        text
    }

    /// The last news again, with its workings.
    pub fn why(&self, history: &History) -> String {
        let logs = history.logs.iter().take(self.told).skip(self.latest);
        let explained =
            logs.filter(|log| log.is_for(self.audience) && log.workings(self.audience).is_some());
        explained.map(|log| self.text(history, true).line(log)).collect()
    }

    /// Says which turn and phase it is, unless the news has.
    pub fn present(&mut self, history: &History) -> String {
        let last = self.moment.replace(history.now.clone());
        self.text(history, false).headings(&history.now, last.as_ref())
    }

    /// After a move has been taken back, or the screen cleared, the next heading is given in full.
    pub fn lose_place(&mut self, history: &History) {
        self.told = self.told.min(history.logs.len());
        self.moment = None;
    }
}

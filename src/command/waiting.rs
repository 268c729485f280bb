//! The bars that a person watches while long work is done.

use std::io::IsTerminal;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use enfilade_play::player::{Opponents, Thinking};
use enfilade_tasks::progress::Progress;
use indicatif::{ProgressBar, ProgressStyle};

/// Work that is done sooner than this shows no bar.
const DELAY: Duration = Duration::from_millis(400);
const REDRAW: Duration = Duration::from_millis(100);

/// Like every bar, it draws nothing unless standard error is a terminal.
pub fn bar(length: u64, words: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{{bar:24.blue}} {words}"));
    ProgressBar::new(length).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// Has a bar shown while the searching players study their scenario, which they do before their first choice.
/// None is begun once another bar `has_the_line`.
pub fn show_studies(opponents: &Opponents, has_the_line: fn() -> bool) {
    let shown = Mutex::new(None);
    opponents.show_to(Arc::new(move |thinking| {
        let Thinking::Studying(done) = thinking else { return };
        if has_the_line() {
            return;
        }
        let mut shown = shown.lock().unwrap_or_else(PoisonError::into_inner);
        let bar =
            shown.get_or_insert_with(|| bar(100, "The built-in player is studying the scenario."));
        bar.set_position((100.0 * done) as u64);
        shown.take_if(|_| done >= 1.0).into_iter().for_each(|bar| bar.finish_and_clear());
    }));
}

pub fn showing<T>(progress: &Progress, work: impl FnOnce() -> T) -> T {
    if !std::io::stderr().is_terminal() {
        return work();
    }
    std::thread::scope(|scope| {
        let (_working, is_over) = mpsc::channel::<()>();
        scope.spawn(move || {
            let bar = bar(1, "{percent}% {msg}. Ctrl-C stops.");
            let mut wait = DELAY;
            while is_over.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                let (done, wanted, what) = progress.read();
                bar.set_message(what);
                bar.update(|state| {
                    state.set_len(wanted);
                    state.set_pos(done);
                });
                wait = REDRAW;
            }
            if wait == REDRAW {
                bar.finish_and_clear();
            }
        });
        work()
    })
}

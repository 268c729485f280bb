//! All that the player works out about a scenario before a battle. It depends on the rules and on its own number, and
//! never on a battle's dice.

use std::sync::Arc;

use enfilade_runtime::battle::imagined::{Bookmark, Imagined};

use crate::effort::Effort;
use crate::practice::{Course, Lessons, practise};
use crate::size::Size;
use crate::survey::Survey;
use crate::trial::try_against_the_script;

pub struct Study {
    pub(crate) survey: Arc<Survey>,
    pub(crate) lessons: Lessons,
    pub(crate) size: Size,
    pub(crate) effort: Effort,
}

impl Study {
    /// `size` is that of a battle with no practice. Each `number` has its own luck.
    pub(crate) fn new(
        (survey, size): &(Arc<Survey>, Size),
        imagined: &mut Imagined,
        opening: &Bookmark,
        effort: Effort,
        number: usize,
        report: &dyn Fn(f32),
    ) -> Self {
        let mut line = size.line(imagined);
        let battles = (effort.practice_work * size.allowance() / size.work_of_a_battle()) as usize;
        let battles = if size.has_decisions() { battles.min(effort.practice_battles) } else { 0 };
        let is_advised = survey.is_advised.contains(&true);
        let trials = if is_advised { battles / 2 / (survey.sides + 1) } else { 0 };
        let battles = if is_advised { battles * 3 / 4 } else { battles };
        let luck = (number as u64) << 32;
        let course = Course { opening, battles, luck };
        let mut lessons =
            practise(survey, imagined, &mut line, course, &|done| report(0.1 + 0.75 * done));
        try_against_the_script(
            survey,
            &mut lessons,
            imagined,
            &mut line,
            Course { battles: trials, ..course },
        );
        let size = Size::measure(survey, &lessons, imagined, opening, &mut line);
        Self { survey: survey.clone(), lessons, size, effort }
    }

    /// About how much work `side` does in a battle. Most searches stop before they have had all their lines.
    pub fn work_of_playing(&self, side: usize) -> f32 {
        self.size.work_of_a_battle() + 0.6 * self.size.work_of_searching(&self.effort, side)
    }
}

//! Finds the troops that must leave by an objective's exit, where `victory` does not count all alike.

use enfilade_runtime::battle::imagined::{Bookmark, FAMILY, Imagined};

use crate::board::Board;
use crate::goals::CLASSES;
use crate::habits::Scored;
use crate::line::Line;
use crate::practice::Lessons;
use crate::survey::Survey;

/// The turns that are tried for each class.
const TRIES: u64 = 4;

/// For each class of `side`, whether it wins with all its troops at the exit, and never without that class.
pub fn runners(
    survey: &Survey,
    imagined: &mut Imagined,
    start: &Bookmark,
    line: &mut Line,
    side: usize,
) -> [bool; CLASSES] {
    let exits = survey.goals.iter().filter(|it| it.exit_for == Some(side) && it.takers.is_none());
    let exits = Vec::from_iter(exits.map(|it| it.middle));
    let (lessons, mut board, mut scored) =
        (Lessons::none(survey), Board::new(survey), Scored::default());
    let mut wins_without = |class: Option<usize>| {
        (0..TRIES).any(|attempt| {
            imagined.go_back(start);
            imagined.take_luck(FAMILY * attempt);
            board.look(imagined);
            let goes = |&unit: &usize| {
                board.unit(unit).side == Some(side)
                    && (class.is_none() || survey.class_of(unit) != class)
            };
            let sent = board.troops.iter().copied().filter(goes).zip(exits.iter().cycle());
            let places = Vec::from_iter(sent.map(|(unit, &exit)| (unit, exit, 0)));
            board.errands = Vec::from_iter(board.glance.units.iter().map(|it| Some(it.at)));
            places.iter().for_each(|&(unit, exit, _)| board.errands[unit] = Some(exit));
            imagined.rearrange(&board.glance, &places).ok();
            line.play_turn(imagined, |imagined, asked| {
                lessons.habit(&mut board, imagined, asked, &mut scored)
            });
            survey.leader(imagined) == Some(side)
        })
    };
    let can_win = !exits.is_empty() && wins_without(None);
    let needed: [bool; CLASSES] =
        std::array::from_fn(|class| can_win && !wins_without(Some(class)));
    // If every class is needed, none is more so than another.
    imagined.go_back(start);
    board.look(imagined);
    let classes = board.troops.iter().filter(|&&unit| board.unit(unit).side == Some(side));
    let is_any_spare =
        classes.filter_map(|&unit| survey.class_of(unit)).any(|class| !needed[class]);
    if is_any_spare { needed } else { [false; CLASSES] }
}

//! Finds the troops whose loss ends the battle, as a chief's may.

use enfilade_runtime::battle::imagined::{Bookmark, FAMILY, Imagined};

use crate::board::Board;
use crate::goals::CLASSES;
use crate::habits::Scored;
use crate::line::{Line, Reached};
use crate::luck::Luck;
use crate::practice::Lessons;
use crate::survey::Survey;

/// The times that the loss of a class must be seen to lose the battle, and the share of its losses that must.
const FEWEST_DEFEATS: usize = 5;
const NEARLY_ALWAYS: f32 = 0.8;

/// For each side and class, whether the side has lost as soon as that was wiped out, with other troops still standing.
pub fn kingpins(
    survey: &Survey,
    imagined: &mut Imagined,
    opening: &Bookmark,
    line: &mut Line,
    battles: usize,
) -> Vec<[bool; CLASSES]> {
    let (lessons, mut luck) = (Lessons::none(survey), Luck::new(6));
    let (mut board, mut scored) = (Board::new(survey), Scored::default());
    // How often each class has been wiped out, and how often its side was beaten there and then.
    let mut counts = vec![[(0, 0); CLASSES]; survey.sides];
    for battle in 0..battles {
        imagined.go_back(opening);
        imagined.take_luck(FAMILY * battle as u64);
        let mut was_left = vec![[false; CLASSES]; survey.sides];
        for _ in 1..survey.turns {
            let reached = line.play_turn(imagined, |imagined, asked| {
                lessons.habits.score(&mut board, imagined, asked, &mut scored);
                scored.draw(asked.offer, &mut luck)
            });
            if reached != Reached::EndOfTurn {
                break;
            }
            let result = imagined.winner();
            board.look(imagined);
            let mut is_left = vec![[false; CLASSES]; survey.sides];
            for (unit, it) in board.glance.units.iter().enumerate().filter(|(_, it)| !it.is_lost) {
                if let Some((side, class)) = it.side.zip(survey.class_of(unit)) {
                    is_left[side][class] = true;
                }
            }
            for (side, is_left) in is_left.iter().enumerate().filter(|(_, it)| it.contains(&true)) {
                let is_beaten = result.flatten().is_some_and(|winner| winner != side);
                for class in (0..CLASSES).filter(|&class| was_left[side][class] && !is_left[class])
                {
                    let (losses, defeats) = &mut counts[side][class];
                    (*losses, *defeats) = (*losses + 1, *defeats + usize::from(is_beaten));
                }
            }
            was_left = is_left;
            if result.is_some() {
                break;
            }
        }
    }
    let is_fatal = |(losses, defeats): (usize, usize)| {
        defeats >= FEWEST_DEFEATS && defeats as f32 >= NEARLY_ALWAYS * losses as f32
    };
    counts.into_iter().map(|all| all.map(is_fatal)).collect()
}

//! Tries what was learned against the script. A few battles of practice can teach bad habits as well as good, so a side
//! keeps to the script unless its own habits do clearly better.

use enfilade_runtime::battle::imagined::Imagined;

use crate::habits::Scored;
use crate::judgement::Position;
use crate::line::{Line, Reached};
use crate::practice::{Course, Lessons};
use crate::survey::Survey;

/// With fewer battles than this there is no telling.
const FEWEST_BATTLES: usize = 8;
/// The standard errors by which habit must beat the script.
const CLEARLY: f32 = 0.8;
/// Far past the luck of any battle of practice.
const FIRST_LUCK: u64 = 1 << 48;

/// Fights so many `battles` by the script alone, and as many again with each side on its own habits.
pub fn try_against_the_script(
    survey: &Survey,
    lessons: &mut Lessons,
    imagined: &mut Imagined,
    line: &mut Line,
    Course { opening, battles, luck }: Course,
) {
    lessons.habits.trusts_script.fill(true);
    if battles < FEWEST_BATTLES || !survey.is_advised.contains(&true) {
        return;
    }
    let mut fight_all = |lessons: &Lessons| {
        let fight = |battle| {
            imagined.go_back(opening);
            imagined.take_luck(FIRST_LUCK + luck + battle as u64);
            fight(survey, lessons, imagined, line)
        };
        Vec::from_iter((0..battles).map(fight))
    };
    let scripted = fight_all(lessons);
    let script_is_as_good = |side: usize| {
        lessons.habits.trusts_script[side] = false;
        let own = fight_all(lessons);
        lessons.habits.trusts_script[side] = true;
        let gains = own.iter().zip(&scripted).map(|(own, scripted)| own[side] - scripted[side]);
        let mean = gains.clone().sum::<f32>() / battles as f32;
        let squares: f32 = gains.map(|gain| (gain - mean) * (gain - mean)).sum();
        mean <= CLEARLY * squares.sqrt() / battles as f32
    };
    lessons.habits.trusts_script = (0..survey.sides).map(script_is_as_good).collect();
}

/// What the battle was worth to each side.
fn fight(survey: &Survey, lessons: &Lessons, imagined: &mut Imagined, line: &mut Line) -> Vec<f32> {
    let (mut board, mut scored) = (lessons.board(survey), Scored::default());
    let mut turns = (0..survey.most_turns()).map(|_| {
        line.play_turn(imagined, |imagined, asked| {
            lessons.habit(&mut board, imagined, asked, &mut scored)
        })
    });
    let winner = match turns.find(|reached| *reached != Reached::EndOfTurn) {
        Some(Reached::End { winner }) => winner,
        _ => None,
    };
    let position = Position::of(&mut board, imagined);
    let each = lessons.judgements.iter().enumerate();
    each.map(|(side, it)| it.final_value(&position, survey, side, winner)).collect()
}

//! Finds the best of a few answers from a small number of noisy lines of play.
//!
//! In each round every answer that is still running is played with the same luck, and compared with the first, which
//! is habit's choice. What the lines show is weighed against what habit believes, so a few lucky ones do not overrule
//! it. Answers that fall behind are dropped, as in Sequential Halving, and the race stops once one is clearly best.

/// A line that meets trouble may have run to a limit, so it is charged as this many.
const TROUBLED_LINES: usize = 4;

/// What came of one line.
pub struct Outcome {
    pub value: f32,
    /// Whether luck had no part in it.
    pub is_certain: bool,
    pub is_troubled: bool,
}

/// What is believed of an answer: how much better it is than habit's, and how far that may be out.
#[derive(Clone, Copy)]
struct Belief {
    answer: usize,
    mean: f32,
    doubt: f32,
}

/// The place of the best answer, from about so many `lines`. Each has its handicap, and `scale` is about what a unit
/// is worth. `play` is given an answer and a round.
pub fn race(
    handicaps: &[f32],
    scale: f32,
    lines: usize,
    mut play: impl FnMut(usize, u64) -> Outcome,
) -> usize {
    let mut gains = vec![Vec::new(); handicaps.len()];
    let mut running = Vec::from_iter(1..handicaps.len());
    let (mut played, mut leader, mut round) = (0, 0, 0);
    while !running.is_empty() {
        let outcomes =
            Vec::from_iter([0].iter().chain(&running).map(|&answer| play(answer, round)));
        for (&answer, outcome) in running.iter().zip(&outcomes[1..]) {
            gains[answer].push((outcome.value - outcomes[0].value) / scale);
        }
        round += 1;
        played += outcomes
            .iter()
            .map(|it| if it.is_troubled { TROUBLED_LINES } else { 1 })
            .sum::<usize>();
        let is_certain = outcomes.iter().all(|it| it.is_certain);
        if round == 1 && !is_certain && played + running.len() < lines {
            continue;
        }
        let mut beliefs = beliefs(handicaps, &gains, &running, is_certain);
        let best = beliefs
            .iter()
            .filter(|it| it.mean > 0.0)
            .max_by(|a, b| a.mean.total_cmp(&b.mean))
            .copied();
        leader = best.map_or(0, |it| it.answer);
        beliefs.retain(|it| {
            it.answer != leader && it.mean + it.doubt > best.map_or(0.0, |best| best.mean)
        });
        beliefs.sort_by(|a, b| (b.mean + b.doubt).total_cmp(&(a.mean + a.doubt)));
        beliefs.truncate((handicaps.len() * lines.saturating_sub(played)).div_ceil(lines.max(1)));
        let is_clear = beliefs.is_empty() && best.is_none_or(|it| it.mean > it.doubt);
        running = best.iter().chain(&beliefs).map(|it| it.answer).collect();
        if is_clear || is_certain || played + running.len() >= lines {
            break;
        }
    }
    leader
}

/// A normal prior, updated by a normal likelihood. All amounts are in units' worth.
fn beliefs(
    handicaps: &[f32],
    gains: &[Vec<f32>],
    running: &[usize],
    is_certain: bool,
) -> Vec<Belief> {
    /// The noise that is supposed even if the lines so far agree.
    const LEAST_NOISE: f32 = 0.3;
    /// How far answers usually differ, and how far a judgement is wrong however many lines there are.
    const SPREAD: f32 = 0.25;
    const MISJUDGEMENT: f32 = 0.15;
    /// What an answer is expected to lose for each point of its handicap.
    const HANDICAP: f32 = 0.03;
    let rounds = gains[running[0]].len() as f32;
    let summary = |&answer: &usize| {
        let mean = gains[answer].iter().sum::<f32>() / rounds;
        (mean, gains[answer].iter().map(|gain| (gain - mean) * (gain - mean)).sum::<f32>())
    };
    let summaries = Vec::from_iter(running.iter().map(summary));
    let squares = summaries.iter().map(|it| it.1).sum::<f32>()
        + if is_certain { 0.0 } else { LEAST_NOISE * LEAST_NOISE };
    let pooled = squares / (running.len() as f32 * (rounds - 1.0)).max(1.0);
    let belief = |(&answer, (mean, squares)): (&usize, (f32, f32))| {
        let noise = (squares + 2.0 * pooled) / (rounds + 1.0) / rounds;
        let expected = -0.01 - HANDICAP * handicaps[answer].min(6.0);
        // Most answers differ little, but now and then one wins or loses the battle.
        let spread = SPREAD * SPREAD + 0.1 * mean * mean;
        let trust = spread / (spread + noise + MISJUDGEMENT * MISJUDGEMENT);
        let doubt = (spread * noise / (spread + noise)).sqrt();
        Belief { answer, mean: expected + trust * (mean - expected), doubt }
    };
    running.iter().zip(summaries).map(belief).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The winner, and the lines that were played. Luck of up to 3 is shared by the answers of a round.
    fn run(values: &[f32], handicaps: &[f32], is_certain: bool) -> (usize, usize) {
        let mut played = 0;
        let play = |answer: usize, round: u64| {
            played += 1;
            Outcome { value: values[answer] + (round % 4) as f32, is_certain, is_troubled: false }
        };
        (race(handicaps, 1.0, 40, play), played)
    }

    #[test]
    fn a_clear_gain_overrules_habit_and_a_slight_one_does_not() {
        assert_eq!(run(&[0.0, -1.0, 1.0], &[0.0, 1.0, 6.0], false).0, 2);
        assert_eq!(run(&[0.0, 0.01, 0.0], &[0.0, 3.0, 0.0], false).0, 0);
    }

    #[test]
    fn lines_without_luck_are_played_once_and_one_answer_needs_none() {
        assert_eq!(run(&[0.0, 0.5, 0.2], &[0.0; 3], true), (1, 3));
        assert_eq!(run(&[0.0], &[0.0], false), (0, 0));
    }
}

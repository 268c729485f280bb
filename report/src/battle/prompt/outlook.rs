//! The odds of an option that is aimed at an enemy, in words.

use enfilade_play::session::{Harm, Outlook};
use enfilade_runtime::battle::Outline;

use crate::layout::amount;

/// `None` if nothing came of it in any trial, and it is not a shot.
pub fn outlook(outline: &Outline, outlook: &Outlook) -> Option<String> {
    let Outlook { trials, is_a_shot, target, own } = outlook;
    let sentence = |whose: &str, harm: &Harm| {
        let mean = amount(harm.mean_loss, &outline.strength_unit);
        let loss =
            chance(harm.chance_of_loss).map(|it| format!("of losses is {it} (a mean of {mean})"));
        let trouble =
            chance(harm.chance_of_trouble).map(|it| format!("of disorder or worse is {it}"));
        let all = Vec::from_iter(loss.into_iter().chain(trouble)).join(", and ");
        (!all.is_empty()).then(|| format!("{whose} chance {all}. "))
    };
    let told =
        String::from_iter([sentence("Their", target), sentence("Your", own)].into_iter().flatten());
    match told.is_empty() {
        true => is_a_shot.then(|| format!("No losses in this phase, in {trials} trials.")),
        false => Some(format!("{told}From {trials} trials.")),
    }
}

/// So few trials cannot bear a finer figure.
fn chance(share: f64) -> Option<String> {
    match (share * 20.0).round() * 5.0 {
        _ if share == 0.0 => None,
        0.0 => Some("under 5%".to_owned()),
        100.0 => Some("over 95%".to_owned()),
        percent => Some(format!("about {percent}%")),
    }
}

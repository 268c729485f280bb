//! Each tip in terms of the page's own tabs and boxes.

use enfilade_grammar::{BattleStart, ImportOption, Tip};

pub fn word(tip: &Tip) -> Option<String> {
    Some(match tip {
        Tip::FindFile => {
            "Check the spelling against the list of files. If it is yours, drop it on this page."
                .into()
        }
        Tip::ListScenarios => "The list of files has the bundled ones".into(),
        Tip::PrintSheet => "For rules, print the reference sheet.".into(),
        Tip::ChangeSetting => "A setting changes by a variant.".into(),
        Tip::ChooseGame => "In the Playtest tab, it can be fought under any games.".into(),
        Tip::GiveRange => "Give the values to try.".into(),
        Tip::SampleAgain { seed } => format!("It came up in a sample with `seed {seed}`."),
        Tip::RollFaces(faces) => {
            format!("These dice lead here, if you type them in as your own: `{}`", faces.join(","))
        }
        Tip::BeginBattle => "To begin a battle, press Deploy.".into(),
        Tip::FightAgain(start) => {
            format!("To see this battle again, deploy it in the Battle tab: {}.", begun(start))
        }
        Tip::Start(start) => begun(start),
        Tip::Seed(seed) => format!("seed {seed}"),
        Tip::SeeAssumptions => "The game's reference sheet, under Print, marks them.".into(),
        Tip::SeeWholeList => "There are more.".into(),
        Tip::SeeImportedUnits => "The Import tab shows the units that it makes.".into(),
        Tip::Import(option) => control_for(option).into(),
        Tip::LeaveOutRow => UNTICK.into(),
        // The page has no control for these.
        Tip::AllowEstimates
        | Tip::AskForBestPlay
        | Tip::VarySettings
        | Tip::RollAgain { .. }
        | Tip::ReplaySave(_)
        | Tip::TryFile { .. } => return None,
    })
}

fn begun(BattleStart { scenario, seed, settings, players, skills }: &BattleStart) -> String {
    let settings = settings.iter().map(|(name, value)| format!(", {name} = {value}"));
    let players = players.iter().map(|(side, player)| format!(", {side}: {player}"));
    let skills = skills.iter().map(|(side, skill)| format!(", {side} at skill {skill}"));
    format!("{scenario}, seed {seed}{}", settings.chain(players).chain(skills).collect::<String>())
}

const UNTICK: &str = "untick its row";

/// How the Import tab gives an option.
fn control_for(option: &ImportOption) -> &'static str {
    match option {
        ImportOption::Sheet(_) => "choose the sheet",
        ImportOption::Column { .. } => "say so in the list at the top of the column",
        ImportOption::Default { .. } => "say so under \"What a blank stands for\"",
        ImportOption::Synonym { .. } => "say so under \"What the words mean\"",
        ImportOption::LeaveOut(_) => UNTICK,
    }
}

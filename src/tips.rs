//! Each tip for a program that uses the library.

use enfilade_grammar::Tip;

pub fn word(tip: &Tip) -> Option<String> {
    Some(match tip {
        Tip::FindFile => "Check the folder and the spelling.".into(),
        Tip::ListScenarios => "`load` takes a bundled one by its name".into(),
        Tip::ChangeSetting => "A setting changes by a variant.".into(),
        Tip::RollAgain { seed } => format!("To roll the same again, call `roll` with seed {seed}."),
        Tip::SampleAgain { seed } => format!("It came up in a sample with seed {seed}."),
        Tip::RollFaces(faces) => format!("These dice lead here: `{}`", faces.join(",")),
        Tip::FightAgain(start) => {
            format!("To see this battle again, call `play` with seed {}.", start.seed)
        }
        Tip::Start(start) => format!("{}, seed {}", start.scenario, start.seed),
        Tip::Seed(seed) => format!("seed {seed}"),
        // The library has no way to do these.
        Tip::PrintSheet
        | Tip::AllowEstimates
        | Tip::AskForBestPlay
        | Tip::ChooseGame
        | Tip::GiveRange
        | Tip::VarySettings
        | Tip::BeginBattle
        | Tip::ReplaySave(_)
        | Tip::SeeAssumptions
        | Tip::SeeWholeList
        | Tip::SeeImportedUnits
        | Tip::Import(_)
        | Tip::LeaveOutRow
        | Tip::TryFile { .. } => return None,
    })
}

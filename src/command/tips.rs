//! Each tip in the words of the command line.

use enfilade_grammar::{BattleStart, ImportOption, Starter, Tip, plain};
use enfilade_tasks::history::UNDER;

pub fn word(tip: &Tip) -> Option<String> {
    Some(match tip {
        Tip::FindFile => {
            "Check the folder and the spelling. `enfilade list` shows what is bundled.".into()
        }
        Tip::ListScenarios => "`enfilade list` shows the bundled ones".into(),
        Tip::PrintSheet => "For rules, use `sheet`.".into(),
        Tip::ChangeSetting => "A setting changes by a variant or `--set`.".into(),
        Tip::AllowEstimates => {
            "Leave out `--fractions`, and they will be estimated if need be.".into()
        }
        Tip::AskForBestPlay => "`odds --best SIDE` has each side choose as well as it can.".into(),
        Tip::ChooseGame => "Name a game to fight it under, as in `-r jr3`.".into(),
        Tip::GiveRange => "Give the values to try, as in `--fair 'NAME=4..20'`.".into(),
        Tip::VarySettings => "Not tried, but `--vary` can".into(),
        Tip::RollAgain { seed } => format!("To roll the same again, add `--seed {seed}`."),
        Tip::SampleAgain { seed } => format!("It came up in a sample with `--seed {seed}`."),
        Tip::RollFaces(faces) => {
            format!("These dice lead here, as `roll` will show: `--dice {}`", faces.join(","))
        }
        Tip::BeginBattle => "To begin a battle, use `enfilade play SCENARIO`.".into(),
        Tip::FightAgain(start) => format!("To see this battle again: {}", play_command(start)),
        Tip::ReplaySave(path) => format!("To see this battle again: {}", replay_command(path)),
        Tip::Start(start) => play_command(start),
        Tip::Seed(seed) => format!("--seed {seed}"),
        Tip::SeeAssumptions => "`enfilade check --assumed SCENARIO` gives the reasons.".into(),
        Tip::SeeWholeList => "`--format json` lists them all.".into(),
        Tip::SeeImportedUnits => "`enfilade import` shows the units that it makes.".into(),
        Tip::Import(option) => import_flag(option),
        Tip::LeaveOutRow => "name the row with `--leave-out`".into(),
        Tip::TryFile { name, starter } => commands_to_try(name, starter),
    })
}

fn play_command(BattleStart { scenario, seed, settings, players, skills }: &BattleStart) -> String {
    let scenario = Vec::from_iter(scenario.split(UNDER).map(quoted)).join(UNDER);
    let mut command = format!("enfilade play {scenario} --seed {seed}");
    for (name, value) in settings {
        command += &format!(" --set {}", quoted(&format!("{name}={value}")));
    }
    for (side, player) in players {
        command += &format!(" --player {side}={player}");
    }
    for (side, skill) in skills {
        command += &format!(" --skill {side}={skill}");
    }
    command
}

/// The command that takes up the battle saved at `path`.
pub fn replay_command(path: &str) -> String {
    format!("enfilade replay {}", quoted(path))
}

/// Double quotation marks, where they will do, suit the shells of every system.
fn quoted(word: &str) -> String {
    if word.chars().all(|c| c.is_alphanumeric() || "_-+=./:".contains(c)) {
        word.to_owned()
    } else if word.contains(['"', '$', '`', '!']) || word.contains("\\\\") {
        format!("'{}'", word.replace('\'', r"'\''"))
    } else {
        format!("\"{word}\"")
    }
}

fn import_flag(option: &ImportOption) -> String {
    let flag = match option {
        ImportOption::Sheet(_) => "sheet",
        ImportOption::Column { .. } => "column",
        ImportOption::Default { .. } => "default",
        ImportOption::Synonym { .. } => "means",
        ImportOption::LeaveOut(_) => "leave-out",
    };
    match option.value() {
        value if value.contains(' ') => format!("add `--{flag} \"{value}\"`"),
        value => format!("add `--{flag} {value}`"),
    }
}

fn commands_to_try(name: &str, starter: &Starter) -> String {
    let mut lead = "Change anything here, and then try:".to_owned();
    let check = format!("check {name}");
    let play = format!("play {name} -o {name}.html");
    let commands = match starter {
        Starter::Ruleset { expression } => vec![
            format!("test {name}"),
            format!("odds -r {name} '{expression}'"),
            format!("sheet {name} -o {name}.html"),
        ],
        Starter::Variant { base } => {
            let base = plain(base);
            lead = format!(
                "`enfilade list {base}` shows what there is to change. When you have changed it, try:"
            );
            vec![format!("test {name}"), format!("diff {base} {name}")]
        }
        Starter::Battle => vec![check, play, format!("simulate {name} --runs 200")],
        Starter::History => vec![
            check,
            format!("play {name} -r jr3 -o {name}.html"),
            format!("simulate {name} -r jr3 -r ccc"),
        ],
        Starter::EmptyScenario => vec![check, play],
    };
    let commands: String = commands.iter().map(|it| format!("//   enfilade {it}\n")).collect();
    format!("// {lead}\n{commands}")
}

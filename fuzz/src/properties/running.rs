//! The checker and the interpreter.

use std::sync::Arc;

use enfilade_compiler::flow::Purpose;
use enfilade_compiler::program::FunctionId;
use enfilade_compiler::{Checked, Inputs, Job, Program, Rules, check, digest};
use enfilade_grammar::{Diagnostic, Files};
use enfilade_play::history::{Audience, Ending};
use enfilade_play::player::{Opponents, PlayerKind, Skill};
use enfilade_play::playtest;
use enfilade_play::session::{Session, Wait};
use enfilade_play::setup::{BattleSetup, Title};
use enfilade_report::battle::{Form, Report};
use enfilade_report::odds::{Answer, Answers};
use enfilade_report::roster;
use enfilade_report::sheet::{Sheet, Source, sticks};
use enfilade_report::{Format, Ink, roll::account};
use enfilade_runtime::battle::{Game, deploy, inspect};
use enfilade_runtime::roll::Roller;
use enfilade_runtime::solve::{Unsolved, solve};
use enfilade_runtime::{Code, TracedError};
use enfilade_tasks::roster::Roster;
use enfilade_values::Type;
use enfilade_values::dice::Generator;

use super::input::Input;
use super::{assert_printable, assert_tellable};

/// There is either a program or an error, and never both.
pub fn compile(
    rules: &Rules,
    inputs: &Inputs,
    query: Option<&str>,
) -> Option<(Files, Arc<Program>)> {
    let Checked { files, mut diagnostics, program } =
        check(rules, Job { inputs, query, everything: true });
    assert_eq!(program.is_none(), diagnostics.iter().any(Diagnostic::is_error));
    diagnostics.extend(program.iter().flat_map(inspect));
    assert_tellable(&files, &diagnostics);
    Some((files, program.filter(|_| !diagnostics.iter().any(Diagnostic::is_error))?))
}

/// Rules are explained, or else they can be compiled and printed.
pub fn checker(bytes: &[u8]) -> bool {
    let (input, inputs) = (Input::new(bytes), Inputs::default());
    let rules = input.rules();
    let Some((_, program)) = compile(&rules, &inputs, input.text("query").as_deref()) else {
        return true;
    };
    for purpose in [Purpose::Explain, Purpose::Roll, Purpose::Solve] {
        program.query.map(|query| Code::new(&program, query, purpose));
    }
    let source = Source { rules: &rules, digest: &digest(&rules, &inputs), settings: &[] };
    let sheet = Sheet::of(source);
    let _ = (sheet.html(), sheet.markdown(), sticks(source));
    if let Some(Ok(deployment)) = deploy(&program) {
        let roster = Roster::of(&rules, &[], deployment);
        let _ = (roster::html(&roster), roster::markdown(&roster), roster::csv(&roster));
    }
    true
}

/// The ways of running a program agree with each other.
pub fn interpreter(bytes: &[u8]) -> bool {
    let input = Input::new(bytes);
    let rules = input.rules();
    let Some((files, program)) =
        compile(&rules, &Inputs::default(), input.text("query").as_deref())
    else {
        return false;
    };
    let examples = program.examples.iter().map(|example| example.function);
    for function in program.query.into_iter().chain(examples.rev().take(2)) {
        roll_and_solve(&rules, &files, &program, function);
    }
    fight(&rules, &files, &program);
    true
}

/// Code that is made in different ways may reach a limit on work at different points, or not at all.
fn is_limit(error: &TracedError) -> bool {
    error.cause.message.contains("limit") || error.cause.code.contains("too-")
}

fn roll_and_solve(rules: &Rules, files: &Files, program: &Arc<Program>, function: FunctionId) {
    let told = Code::new(program, function, Purpose::Explain);
    let mut roller = Roller::tracing(&told);
    let rolled = roller.roll(&mut Generator::new(1, 0));
    assert_printable(&account(&roller.trace.unwrap_or_default(), Ink::Plain));
    if let Err(error) = &rolled {
        assert_tellable(files, &[error.diagnostic(&told)]);
        if is_limit(error) {
            return;
        }
    }
    let quick = Code::new(program, function, Purpose::Roll);
    match (&rolled, Roller::new(&quick).roll(&mut Generator::new(1, 0))) {
        (_, Err(error)) if is_limit(&error) => {}
        (Ok(told), Ok(quick)) => assert_eq!(*told, quick),
        (Err(told), Err(quick)) => assert_eq!(told.cause, quick.cause),
        (told, quick) => panic!("only one roll has a fault: {told:?} and {quick:?}"),
    }

    let code = Code::new(program, function, Purpose::Solve);
    for in_fractions in [false, true] {
        let odds = match solve(&code, in_fractions) {
            Ok(odds) => odds,
            Err(Unsolved::Fault(error)) => {
                return assert_tellable(files, &[error.diagnostic(&code)]);
            }
            Err(Unsolved::TooLarge(_)) => return,
        };
        let chances = odds.outcomes.iter().map(|(_, chance)| chance.probability);
        assert!((chances.sum::<f64>() + odds.unresolved() - 1.0).abs() < 1e-9, "{odds:?}");
        // The unit that a measure is shown in depends on the outcomes that stand beside it.
        let has_units = |value: &enfilade_values::Value| format!("{value:?}").contains("Measure");
        let is_among = |value| odds.outcomes.iter().any(|(outcome, _)| outcome == value);
        let is_foreseen = rolled.as_ref().is_ok_and(|value| has_units(value) || is_among(value));
        assert!(is_foreseen || odds.cut.is_some(), "{rolled:?} is not among {odds:?}");
        if program.functions[function].result != Type::Nothing && odds.outcomes.len() < 200 {
            let assumptions = &Vec::from_iter(rules.assumptions.values().cloned());
            let answers = &[Answer { values: Vec::new(), odds }];
            let all = Answers { expression: "it", rules: None, varied: &[], answers, assumptions };
            assert_printable(&all.write(Format::Text(Ink::Plain)));
            let _ = (all.write(Format::Json), all.write(Format::Csv));
        }
    }
}

/// A battle ends the same way whether it is told or not.
fn fight(rules: &Rules, files: &Files, program: &Arc<Program>) {
    let (Some(told), Some(silent)) = (Game::told(program), Game::silent(program)) else { return };
    let players = [PlayerKind::Builtin, PlayerKind::Random].into_iter().cycle();
    let players = players.take(told.outline.sides.len()).collect();
    // The lowest skill that searches.
    let skills = vec![Skill::new(2).unwrap(); told.outline.sides.len()];
    let setup =
        BattleSetup { scenario: "game".into(), settings: Vec::new(), seed: 1, players, skills };
    let mut session = Session::new(&told, setup.clone(), false, true);
    if !watch(&mut session, rules, files) {
        return;
    }
    let mut players: Vec<_> = setup.seat_players(&Opponents::of(&silent)).collect();
    match playtest::fight(&silent, setup.seed, &mut players) {
        Ok(outcome) => {
            let ending = outcome.winner.map_or(Ending::Drawn, Ending::Won);
            assert_eq!(session.history.ending, Some(ending));
        }
        Err(error) => assert!(is_limit(&error), "{error:?}"),
    }
}

/// Goes on for a few turns, and tells of them in every form. True if the battle ended.
pub fn watch(session: &mut Session, rules: &Rules, files: &Files) -> bool {
    for _ in 0..12 {
        match session.advance() {
            Ok(Wait::BetweenTurns) => continue,
            Ok(_) => {}
            Err(error) => assert_tellable(files, &[session.game().diagnostic(&error)]),
        }
        break;
    }
    let report = Report {
        title: &Title::of(rules),
        setup: session.setup(),
        history: &session.history,
        audience: Audience::Umpire,
        explains: true,
        assumptions: &Vec::from_iter(rules.assumptions.values().cloned()),
        wording: super::as_data,
    };
    assert_printable(&report.write(Form::Text(Ink::Plain)));
    let _ = (report.write(Form::Json), report.write(Form::Html));
    session.history.ending.is_some()
}

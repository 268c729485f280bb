//! That a house rule which changes a row of a bundled chart can change a battle.
//!
//! Playing would reach only the rows that the bundled armies happen to need. So this follows the calls
//! from each game's turn, with the cases that they can pass, and lists each row and column that none
//! leads to. Whatever is listed has a second copy somewhere, or is only for the odds and the sheet.

use std::collections::{BTreeMap, BTreeSet};

use enfilade_compiler::program::{Expr, FunctionId, Kind, LocalId, Note, Program, Role, Variable};
use enfilade_compiler::{Inputs, Job, check, load};
use enfilade_grammar::tree::{Body, TypeKind};
use enfilade_values::Type;

use crate::bundled::{Texts, bundled};
use crate::support::assert_snapshot;

/// The cases that an input can be given, or `None` if it could be anything.
type Cases = Option<BTreeSet<String>>;

fn joined(one: &Cases, other: &Cases) -> Cases {
    Some(one.as_ref()?.union(other.as_ref()?).cloned().collect())
}

/// What `value` can be, in a function whose `inputs` are known.
fn cases_of(
    program: &Program,
    value: &Expr,
    body: &Expr,
    inputs: &BTreeMap<LocalId, Cases>,
) -> Cases {
    match (&value.kind, &value.ty) {
        (&Kind::Const(word), &Type::Enum(id)) => {
            Some([program.types.enums[id].cases[program.heap.case(word).0].name.clone()].into())
        }
        (Kind::Block, _) => cases_of(program, value.parts.last()?, body, inputs),
        (Kind::Get(Variable::Local(local)), _) => match inputs.get(local) {
            Some(given) => given.clone(),
            None => {
                let sets = Vec::from_iter(body.walk().filter(|it| it.local_set() == Some(*local)));
                let [only] = sets[..] else { return None };
                cases_of(program, &only.parts[0], body, inputs)
            }
        },
        _ => None,
    }
}

/// Each function that a battle can call, with what each of its inputs can be.
fn calls_in_a_battle(program: &Program) -> BTreeMap<FunctionId, Vec<Cases>> {
    let play = program.battle.play.unwrap();
    let mut waiting = vec![play.battle, play.scene];
    let mut reached = BTreeMap::from_iter(waiting.iter().map(|&entry| (entry, Vec::new())));
    while let Some(caller) = waiting.pop() {
        let function = &program.functions[caller];
        let locals = function.parameters.iter().map(|(_, input)| input.local_read().unwrap());
        let given = reached[&caller].iter().cloned().chain(std::iter::repeat(None));
        let inputs = BTreeMap::from_iter(locals.zip(given));
        for call in function.body.walk() {
            let Some(callee) = call.used() else { continue };
            let passed = call.parts.iter().map(|it| cases_of(program, it, &function.body, &inputs));
            let all = match reached.get(&callee) {
                Some(known) => passed.zip(known).map(|(new, old)| joined(&new, old)).collect(),
                None => Vec::from_iter(passed),
            };
            if reached.insert(callee, all.clone()) != Some(all) {
                waiting.push(callee);
            }
        }
    }
    reached
}

/// A line for each chart, column or row of `game` that no battle reads.
fn unread(sources: &Texts, game: &str) -> Vec<String> {
    let rules = load(sources, Some(game));
    let job = Job { inputs: &Inputs::default(), query: None, everything: true };
    let program = check(&rules, job).program.unwrap();
    let reached = calls_in_a_battle(&program);
    let mut lines = Vec::new();
    for item in rules.declarations() {
        let Body::Table { signature: Some(signature), .. } = &item.body else { continue };
        let name = &item.name.text;
        let readers = reached.iter().map(|(&id, inputs)| (&program.functions[id], inputs));
        let readers =
            Vec::from_iter(readers.filter(|(it, _)| it.role == Role::Table && it.name == *name));
        let mut rows: BTreeMap<String, bool> = BTreeMap::new();
        for (reader, inputs) in &readers {
            for part in reader.body.walk() {
                let Kind::Note(Note::Row(keys, _)) = &part.kind else { continue };
                // Keys are matched to inputs by their cases, since the columns may be in any order.
                let is_read = reader.parameters.iter().zip(*inputs).all(|((_, input), passed)| {
                    let (&Type::Enum(id), Some(passed)) = (&input.ty, passed) else { return true };
                    let own =
                        Vec::from_iter(program.types.enums[id].cases.iter().map(|it| &*it.name));
                    let is_own =
                        |key: &&String| key.split(',').all(|case| own.contains(&case.trim()));
                    let mut keys = keys.iter().filter(is_own).peekable();
                    keys.peek().is_none()
                        || keys.any(|key| key.split(',').any(|case| passed.contains(case.trim())))
                });
                *rows.entry(keys.join(" | ")).or_default() |= is_read;
            }
        }
        if readers.is_empty() {
            lines.push(name.clone());
            continue;
        }
        lines.extend(rows.iter().filter(|row| !row.1).map(|row| format!("{name}[{}]", row.0)));
        if let Some(TypeKind::Columns(columns)) = signature.result.as_ref().map(|it| &it.kind)
            && readers.len() < columns.len()
            && !readers.iter().any(|(it, _)| matches!(it.result, Type::Record(_)))
        {
            lines.push(format!("{name}: only {} of its {} columns", readers.len(), columns.len()));
        }
    }
    lines
}

#[test]
fn a_row_that_is_never_asked_for_is_listed() {
    let game = r#"ruleset game
        sides blue
        enum Drill { face, wheel, limber }
        table cost(drill: Drill) -> (inches: Int, turns: Int) {
          | drill  | inches | turns |
          | face   | 1      | 0     |
          | wheel  | 2      | 0     |
          | limber | 3      | 1     |
        }
        table spare(drill: Drill) -> Int {
          | drill | result |
          | any   | 1      |
        }
        rule pay(drill: Drill) { log "{cost(drill).inches}" }
        sequence turn { phase drill { pay(face); pay(wheel) } }"#;
    assert_eq!(
        unread(&Texts(vec![("game", game)]), "game"),
        ["cost[limber]", "cost: only 1 of its 2 columns", "spare"]
    );
}

#[test]
fn the_bundled_charts_that_no_battle_reads_are_known() {
    let files = bundled();
    let sources = Texts(files.iter().map(|(name, text)| (&**name, &**text)).collect());
    let mut games = Vec::from_iter(sources.0.iter().filter_map(|&(name, text)| {
        let is_a_game =
            text.lines().any(|it| it.starts_with("ruleset ") || it.starts_with("variant "));
        (is_a_game && name != "history").then_some(name)
    }));
    games.sort_unstable();
    let lines = games.iter().map(|game| format!("{game}: {}\n", unread(&sources, game).join(", ")));
    assert_snapshot("tests/diagnostics", "unread_charts", &lines.collect::<String>());
}

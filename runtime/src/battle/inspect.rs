//! Deploys a scenario, to find what is wrong with it.

use enfilade_compiler::Program;
use enfilade_compiler::flow::Purpose;
use enfilade_compiler::program::Note;
use enfilade_grammar::Diagnostic;

use crate::Code;
use crate::code::Task;
use crate::machine::Stop;
use crate::roll::Roller;

pub fn inspect(program: &Program) -> Vec<Diagnostic> {
    let Some(entry) = program.battle.inspect else { return Vec::new() };
    // It runs once, so optimising it would take longer than it saves.
    let code = Code::unoptimised(program, entry, Purpose::Explain);
    let (mut roller, mut found) = (Roller::new(&code), Vec::new());
    roller.renew_limits();
    let trouble = loop {
        let site = match roller.next_stop() {
            Ok(Stop::At(site)) => site,
            Ok(_) => return found,
            Err(trouble) => break trouble,
        };
        if let Task::Note(Note::Objection(severity, kind, rule), _) = site.task {
            let message = roller.context.heap.text(roller.machine.get(site.operands[0]));
            let objection = Diagnostic { severity, ..Diagnostic::error(kind, message) }
                .at(code.origins[code.origin_of[roller.machine.next as usize]].span);
            found
                .push(rule.into_iter().fold(objection, |objection, at| {
                    objection.label(at, "the rules require this")
                }));
        }
        if let Err(trouble) = roller.settle(site, &mut enfilade_stdlib::dice::Generator::new(0, 0))
        {
            break trouble;
        }
    };
    found.push(trouble.at(&roller.machine).diagnostic(&code));
    found
}

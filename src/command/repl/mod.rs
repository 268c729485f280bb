//! The `repl` command: a prompt for rolling, asking the odds, and trying declarations out.

mod autosave;
mod keyboard;
mod session;
mod typed;

use std::path::Path;

use enfilade_grammar::suggest::did_you_mean;
use enfilade_grammar::{Diagnostic, Files, is_declaration, plain};
use enfilade_report::listing;
use enfilade_tasks::work::Diagnostics;

use super::arguments::Repl;
use super::ask::ExpressionJob;
use super::output::Output;
use super::{inputs, wrong_command_line};
use autosave::Autosave;
use keyboard::Keyboard;
use session::ReplSession;

/// Each with what follows it, and what it does.
const COMMANDS: [(&str, &str, &str); 9] = [
    (":odds", "[EXPR]", "gives the odds of what you type from now on, or just of EXPR"),
    (":roll", "[EXPR]", "rolls it instead"),
    (":fractions", "[EXPR]", "gives the odds as exact fractions"),
    (":rules", "RULES", "changes to other rules, keeping your declarations"),
    (":list", "[NAME]", "shows what the rules hold, or one declaration in full"),
    (":forget", "NAME", "drops a declaration that you typed"),
    (":save", "FILE", "writes your declarations to a new .rules file"),
    (":help", "", "shows this"),
    (":quit", "", "stops; so does Ctrl-D"),
];

#[derive(Clone, Copy)]
enum Mode {
    Odds,
    Roll,
    Fractions,
}

struct Prompt<'a> {
    session: ReplSession,
    autosave: Autosave,
    mode: Mode,
    seed: Option<u64>,
    output: &'a Output,
}

pub fn repl(arguments: &Repl, output: &Output) -> Result<(), Diagnostics> {
    if output.file.is_some() {
        wrong_command_line("`repl` takes no `-o`; at the prompt, `:save` writes a file");
    }
    let session = ReplSession::new(arguments.rules.clone(), inputs(&arguments.settings, &[]))?;
    let autosave = Autosave::default();
    let mut prompt = Prompt { session, autosave, mode: Mode::Odds, seed: arguments.seed, output };
    let mut keyboard = Keyboard::new();
    if keyboard.is_a_person() {
        output.remark(
            "Type some dice, such as 4d6.highest(3), or a declaration. `:help` says more.\n",
        );
    }
    let mut has_failed = false;
    loop {
        let words = prompt.session.words().chain(COMMANDS.map(|it| it.0.to_owned())).collect();
        let name = &COMMANDS[prompt.mode as usize].0[1..];
        let Some(entry) = keyboard.read(&format!("{name}> "), words) else { break };
        if [":quit", ":q", "quit", "exit"].contains(&entry.trim()) {
            break;
        }
        if let Err(Diagnostics { files, diagnostics }) = prompt.obey(entry.trim()) {
            output.diagnostics(&files, &diagnostics);
            has_failed = true;
        }
        // A script is its own record of what it declares.
        if keyboard.is_a_person()
            && let Err(warning) = prompt.autosave.keep(&prompt.session.typed, output)
        {
            output.diagnostics(&Files::default(), &[warning]);
        }
    }
    prompt.autosave.tell(output);
    // A script must be able to tell that one of its lines failed.
    if has_failed && !keyboard.is_a_person() { Err(Diagnostics::default()) } else { Ok(()) }
}

fn mistake(message: String) -> Diagnostic {
    Diagnostic::error("prompt-command", message)
}

impl Prompt<'_> {
    fn obey(&mut self, entry: &str) -> Result<(), Diagnostics> {
        for path in self.session.reload_if_changed() {
            self.output.remark(&format!("Reloaded `{}`.\n", plain(&path.to_string_lossy())));
        }
        let (command, rest) = entry.split_once(char::is_whitespace).unwrap_or((entry, ""));
        let rest = rest.trim();
        let format = self.output.format;
        match (command, rest) {
            _ if entry.lines().all(|line| line.trim().starts_with("//")) => Ok(()),
            (":odds", _) => self.switch(Mode::Odds, rest),
            (":roll", _) => self.switch(Mode::Roll, rest),
            (":fractions", _) => self.switch(Mode::Fractions, rest),
            (":help", _) | ("help" | "?", "") => self.output.result(&help()),
            (":list", "") => self.output.result(&listing::contents(&self.session.rules, format)),
            (":list", name) => {
                let rules = &self.session.rules;
                self.output.result(&listing::texts(rules, rules.declaration(name)?, format))
            }
            (":rules" | ":forget" | ":save", "") => {
                let wanted = COMMANDS.iter().find(|it| it.0 == command).map_or("", |it| it.1);
                Err(mistake(format!("Write `{command} {wanted}`")).into())
            }
            (":rules", name) => self.session.change_rules(name),
            (":forget", name) => self.session.forget(name),
            (":save", file) => {
                let path = self.session.save(Path::new(file))?;
                self.autosave.retire(&self.session.typed);
                self.output.remark(&format!("Wrote `{}`.\n", plain(&path.to_string_lossy())));
                Ok(())
            }
            _ if command.starts_with(':') => {
                let help = did_you_mean(command, COMMANDS.map(|it| it.0));
                let error = mistake(format!("There is no command `{command}`"));
                Err(error.help(help.unwrap_or("`:help` lists them.".into())).into())
            }
            _ if is_declaration(entry) => self.session.declare(entry, self.output),
            ("let", _) if !entry.contains([';', '\n']) => {
                let help = "To keep a value, write `setting` in place of `let`. To use a roll twice, \
                            go on after a `;`, as in `let x = d6; x + x`.";
                Err(mistake("A `let` lasts only for its own line".to_owned()).help(help).into())
            }
            _ => self.ask(self.mode, entry),
        }
    }

    fn switch(&mut self, mode: Mode, expression: &str) -> Result<(), Diagnostics> {
        if !expression.is_empty() {
            return self.ask(mode, expression);
        }
        self.mode = mode;
        Ok(())
    }

    fn ask(&mut self, mode: Mode, expression: &str) -> Result<(), Diagnostics> {
        let rules = &self.session.rules;
        let inputs = &self.session.inputs();
        let name = self.session.name();
        let asked =
            ExpressionJob { rules, name: name.as_deref(), inputs, expression, seed: self.seed };
        let Mode::Roll = mode else {
            return asked.odds(&[], matches!(mode, Mode::Fractions), None, None, self.output);
        };
        self.seed = self.seed.map(|seed| seed.wrapping_add(1));
        asked.roll(None, self.output)
    }
}

fn help() -> String {
    let lines =
        COMMANDS.map(|(name, rest, does)| format!("  {:<19}{does}\n", format!("{name} {rest}")));
    "Type an expression, or a declaration such as `setting need = 4`, `rule`, `table`, `replace` or\n\
     `amend`. Tab completes a name, and the arrow keys bring back earlier lines.\n\n"
        .to_owned()
        + &lines.concat()
}

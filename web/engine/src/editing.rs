//! The editor's questions, answered by the same code as the language server's.

use enfilade_compiler::{Inputs, load};
use enfilade_editor::{Desk, Position};
use enfilade_tasks::solve::failure;
use enfilade_tasks::work::compile;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::shelf::Shelf;
use crate::wording::for_a_browser;
use crate::{Answer, refusal, told};

#[derive(Deserialize)]
pub struct Question {
    file: String,
    #[serde(default)]
    at: Position,
}

pub fn answer(shelf: &Shelf, kind: &str, Question { file, at }: Question) -> Answer {
    let desk = Desk::over(shelf);
    Ok(match kind {
        "text" => json!(desk.text(&file)),
        "findings" => {
            let mut found = desk.findings(&file);
            found.iter_mut().for_each(|it| it.message = for_a_browser(&it.message));
            json!(found)
        }
        "completions" => json!(desk.completions(&file, at)),
        "hover" => json!(desk.hover(&file, at)),
        "definition" => json!(desk.definition(&file, at)),
        "formatting" => json!(desk.formatting(&file)),
        _ => return Err(refusal(format!("There is no request called `{kind}`"))),
    })
}

#[derive(Deserialize)]
pub struct Examples {
    rules: Option<String>,
}

pub fn examples(shelf: &Shelf, Examples { rules }: Examples) -> Answer {
    let compiled = compile(&load(shelf, rules.as_deref()), &Inputs::default(), None, true)?;
    let each = compiled.program.examples.iter().map(|example| {
        let failure = failure(&compiled, example).map(|found| told(&compiled.problem(found)));
        json!({ "title": example.title, "failure": failure })
    });
    Ok(Value::from_iter(each))
}

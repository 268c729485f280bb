//! The rules that can be asked about by filling in a form.

use enfilade_compiler::program::{Kind, Program, Role};
use enfilade_compiler::{Item, Rules};
use enfilade_grammar::tree::{self, Body, Parameter, TypeKind};
use enfilade_stdlib::in_words;
use serde_json::{Value, json};

pub fn of(rules: &Rules, program: &Program) -> Vec<Value> {
    let rolling = those_that_reach(program, |kind| matches!(kind, Kind::Dice(..)));
    let form = |item: &Item| {
        let signature = match &item.body {
            Body::Rule { signature, .. } | Body::Question(signature) => signature,
            Body::Table { signature, .. } | Body::Modifiers { signature, .. } => {
                signature.as_ref()?
            }
            _ => return None,
        };
        signature.result.as_ref()?;
        let name = &item.name.text;
        let group = match item.body {
            Body::Question(_) => "question",
            _ if rolling.contains(&name.as_str()) => "dice",
            Body::Rule { .. } => "other",
            _ => "chart",
        };
        let inputs = signature.parameters.iter().map(|it| (it, input(rules, program, it)));
        let inputs = inputs.filter(|(written, input)| input.is_some() || written.default.is_none());
        Some(json!({
            "name": name,
            "title": item.about.title.clone().unwrap_or_else(|| in_words(name)),
            "docs": item.about.docs,
            "group": group,
            "inputs": inputs.map(|(_, input)| input).collect::<Option<Vec<_>>>()?,
        }))
    };
    rules.declarations().filter(|item| !item.is_helper()).filter_map(form).collect()
}

/// The rules that have such a part, or that call one which has.
pub fn those_that_reach(program: &Program, is_wanted: impl Fn(&Kind) -> bool) -> Vec<&str> {
    let mut callers = vec![Vec::new(); program.functions.len()];
    let mut pending = Vec::new();
    for (id, function) in program.functions.iter().enumerate() {
        for part in function.body.walk() {
            if is_wanted(&part.kind) {
                pending.push(id);
            } else if let Kind::Call(callee) = part.kind {
                callers[callee].push(id);
            }
        }
    }
    let mut names = Vec::new();
    while let Some(id) = pending.pop() {
        let function = &program.functions[id];
        // A phase may have the name of a rule.
        if function.role != Role::Phase {
            names.push(function.name.as_str());
        }
        pending.append(&mut callers[id]);
    }
    names
}

/// `None` for one that takes a unit, since a form has none to give it.
fn input(rules: &Rules, program: &Program, parameter: &Parameter) -> Option<Value> {
    let written = rules.files.slice(parameter.ty.span);
    let is_unit =
        |word: &str| word == "Unit" || program.types.units.iter().any(|it| it.name == word);
    if written.split(|c: char| !c.is_alphanumeric() && c != '_').any(is_unit) {
        return None;
    }
    let (ty, is_optional) = match &parameter.ty.kind {
        TypeKind::Optional(inner) => (&**inner, true),
        _ => (&parameter.ty, false),
    };
    let name = &parameter.name.text;
    Some(json!({
        "name": name,
        "title": parameter.about.title.clone().unwrap_or_else(|| in_words(name)),
        "type": written,
        "is_optional": is_optional,
        "usual": parameter.default.as_ref().map(|default| rules.files.excerpt(default.span)),
        "control": control(rules, program, ty),
    }))
}

fn control(rules: &Rules, Program { types, .. }: &Program, ty: &tree::Type) -> Value {
    let name = match &ty.kind {
        TypeKind::Named(name, None) => name.text.as_str(),
        TypeKind::Bounded(lowest, highest) => {
            let bound = |it: &tree::Expr| rules.files.slice(it.span).parse::<i32>().ok();
            let (lowest, highest) = (bound(lowest), highest.as_deref().and_then(bound));
            return json!({ "kind": "whole", "lowest": lowest, "highest": highest });
        }
        _ => "",
    };
    // The program's own come after the library's, and hide them.
    let listed = types.enums.iter().rfind(|it| it.name == name && !it.has_fields());
    let measure = types.measures.iter().rfind(|it| it.name == name);
    match (name, listed, measure) {
        (_, Some(listed), _) => {
            let cases = listed.cases.iter().map(|case| case.name.as_str());
            json!({ "kind": "choice", "options": Value::from_iter(cases) })
        }
        (_, _, Some(measure)) => {
            let shown = measure.shown_in.iter().map(|&at| &measure.units[at]);
            let mut units: Vec<&str> = Vec::new();
            for unit in shown.chain(&measure.units) {
                if !units.contains(&unit.name.as_str()) {
                    units.push(&unit.name);
                }
            }
            json!({ "kind": "measure", "units": units })
        }
        ("Bool", ..) => json!({ "kind": "choice", "options": ["false", "true"] }),
        ("Int", ..) => json!({ "kind": "whole", "lowest": null, "highest": null }),
        _ => json!({ "kind": "text" }),
    }
}

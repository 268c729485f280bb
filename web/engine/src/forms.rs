//! The rules that can be asked about by filling in a form.

use enfilade_compiler::program::{Kind, Program, Role};
use enfilade_compiler::{Item, Rules};
use enfilade_grammar::is_word_char;
use enfilade_grammar::tree::{self, Body, Parameter, TypeKind};
use enfilade_values::in_words;
use serde::Serialize;

/// A rule, table or question that can be called by filling in its inputs.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Form {
    name: String,
    title: String,
    docs: Option<String>,
    group: FormGroup,
    inputs: Vec<Input>,
}

/// The heading under which a form is listed.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum FormGroup {
    Dice,
    Chart,
    Question,
    Other,
}

/// One field of a form, which stands for a parameter.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Input {
    name: String,
    title: String,
    /// The parameter's type, as it is written.
    #[serde(rename = "type")]
    ty: String,
    is_optional: bool,
    /// The parameter's default, as it is written.
    usual: Option<String>,
    control: Control,
}

/// The sort of control that suits an input, with the values that it may take.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Control {
    Choice { options: Vec<String> },
    Whole { lowest: Option<i32>, highest: Option<i32> },
    Measure { units: Vec<String> },
    Text,
}

pub fn of(rules: &Rules, program: &Program) -> Vec<Form> {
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
            Body::Question(_) => FormGroup::Question,
            _ if rolling.contains(&name.as_str()) => FormGroup::Dice,
            Body::Rule { .. } => FormGroup::Other,
            _ => FormGroup::Chart,
        };
        let inputs = signature.parameters.iter().map(|it| (it, input(rules, program, it)));
        let inputs = inputs.filter(|(written, input)| input.is_some() || written.default.is_none());
        Some(Form {
            name: name.clone(),
            title: item.about.title.clone().unwrap_or_else(|| in_words(name)),
            docs: item.about.docs.clone(),
            group,
            inputs: inputs.map(|(_, input)| input).collect::<Option<Vec<_>>>()?,
        })
    };
    rules.declarations().filter(|item| !item.is_helper()).filter_map(form).collect()
}

/// The rules with a part that `is_wanted`, and those that call them.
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

/// `None` for a parameter that takes a unit, since a form has none to give it.
fn input(rules: &Rules, program: &Program, parameter: &Parameter) -> Option<Input> {
    let written = rules.files.slice(parameter.ty.span);
    let is_unit =
        |word: &str| word == "Unit" || program.types.units.iter().any(|it| it.name == word);
    if written.split(|c| !is_word_char(c)).any(is_unit) {
        return None;
    }
    let (ty, is_optional) = match &parameter.ty.kind {
        TypeKind::Optional(inner) => (&**inner, true),
        _ => (&parameter.ty, false),
    };
    let name = &parameter.name.text;
    Some(Input {
        name: name.clone(),
        title: parameter.about.title.clone().unwrap_or_else(|| in_words(name)),
        ty: written.to_owned(),
        is_optional,
        usual: parameter.default.as_ref().map(|default| rules.files.excerpt(default.span)),
        control: control(rules, program, ty),
    })
}

fn control(rules: &Rules, Program { types, .. }: &Program, ty: &tree::Type) -> Control {
    let name = match &ty.kind {
        TypeKind::Named(name, None) => name.text.as_str(),
        TypeKind::Bounded(lowest, highest) => {
            let bound = |it: &tree::Expr| rules.files.slice(it.span).parse::<i32>().ok();
            let highest = highest.as_deref().and_then(bound);
            return Control::Whole { lowest: bound(lowest), highest };
        }
        _ => "",
    };
    // The program's own come after the library's, and hide them.
    let listed = types.enums.iter().rfind(|it| it.name == name && !it.has_fields());
    let measure = types.measures.iter().rfind(|it| it.name == name);
    match (name, listed, measure) {
        (_, Some(listed), _) => {
            let cases = listed.cases.iter().map(|case| case.name.clone());
            Control::Choice { options: cases.collect() }
        }
        (_, _, Some(measure)) => {
            let shown = measure.shown_in.iter().map(|&at| &measure.units[at]);
            let mut units: Vec<String> = Vec::new();
            for unit in shown.chain(&measure.units) {
                if !units.contains(&unit.name) {
                    units.push(unit.name.clone());
                }
            }
            Control::Measure { units }
        }
        ("Bool", ..) => Control::Choice { options: vec!["false".to_owned(), "true".to_owned()] },
        ("Int", ..) => Control::Whole { lowest: None, highest: None },
        _ => Control::Text,
    }
}

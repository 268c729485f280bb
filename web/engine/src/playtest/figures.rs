//! The figures of a scenario that a playtest can vary.

use enfilade_compiler::{Inputs, digest, load};
use enfilade_grammar::tree::{Body, MemberBody, all_members};
use enfilade_runtime::battle::outline;
use enfilade_tasks::work::{Diagnostics, compile};
use enfilade_values::{Type, Value, in_words};
use serde::Serialize;

use crate::files::{FileRequest, UserFiles, name_of};

/// One figure, with the name that a playtest knows it by.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Figure {
    name: String,
    title: String,
    /// The heading that it is listed under.
    group: &'static str,
    /// Its value as things stand.
    now: String,
    /// All that it could be, unless it is an amount.
    choices: Vec<String>,
    /// If it is a field of a unit, the place of that unit in the scene, and the field.
    field: Option<(usize, String)>,
}

pub fn figures(user_files: &UserFiles, request: FileRequest) -> Result<Vec<Figure>, Diagnostics> {
    let (rules, inputs) = (load(user_files, Some(name_of(&request.file))), Inputs::default());
    let turns = outline(&compile(&rules, &inputs, None, true)?.program).turns.len();
    let amount = |name: String, title: String, group, now: String| Figure {
        name,
        title,
        group,
        now,
        choices: Vec::new(),
        field: None,
    };
    let mut all = Vec::from_iter((turns > 0).then(|| {
        amount("clock".into(), "The number of turns".into(), "The scenario", turns.to_string())
    }));

    let digest = digest(&rules, &inputs);
    all.extend(digest.settings.iter().filter_map(|(name, setting)| {
        let item = rules.declaration(name).ok().filter(|item| !item.is_helper())?;
        let value = setting.value.as_ref()?;
        let choices = match (value, &setting.ty) {
            (Value::Bool(_), _) => vec!["false".to_owned(), "true".to_owned()],
            (_, Type::Enum(id)) if !digest.types.enums[*id].has_fields() => {
                digest.types.enums[*id].cases.iter().map(|case| case.name.clone()).collect()
            }
            _ => value.amount().map(|_| Vec::new())?,
        };
        let title = item.about.title.clone().unwrap_or_else(|| in_words(name));
        Some(Figure { choices, ..amount(name.clone(), title, "Settings", value.in_decimals()) })
    }));

    let armies = rules.declarations().filter(|item| matches!(item.body, Body::Forces { .. }));
    let lines = armies.filter_map(|item| item.body.members()).flat_map(|all| all_members(all));
    for (unit, line) in lines.enumerate() {
        let MemberBody::Force(force) = &line.body else { continue };
        let name = force.known_as.as_ref().map(|name| &name.text).or(line.about.title.as_ref());
        let Some(name) = name.filter(|name| rules.figure(&format!("{name}.arrives")).is_ok())
        else {
            continue;
        };
        let title = line.about.title.as_ref().unwrap_or(name);
        for argument in force.arguments.iter().filter(|_| force.changes.is_empty()) {
            let is_an_amount =
                argument.value.is_literal_number() || argument.value.is_literal_measure();
            let Some(field) = argument.label.as_ref().filter(|_| is_an_amount).map(|it| &it.text)
            else {
                continue;
            };
            let now = rules.files.slice(argument.value.span).to_owned();
            let figure =
                amount(format!("{name}.{field}"), format!("{title}: {field}"), "Units", now);
            all.push(Figure { field: Some((unit, field.clone())), ..figure });
        }
        if turns > 1 && force.at.is_some() {
            all.push(amount(
                format!("{name}.arrives"),
                format!("{title}: the turn it arrives"),
                "Arrivals",
                "2".into(),
            ));
        }
    }
    Ok(all)
}

//! The rules that can be asked about by filling in a form, and the values that a form can make.

use std::collections::BTreeMap;

use enfilade_compiler::program::{Kind, Program, Role};
use enfilade_compiler::{Item, Rules};
use enfilade_grammar::tree::{self, Body, Member, MemberBody, Parameter, TypeKind, all_members};
use enfilade_values::in_words;
use serde::Serialize;

/// All that is needed to ask about some rules without typing.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Forms {
    rules: Vec<Form>,
    /// The ways of making a value, by the name of its type: a record, each case, or each kind of unit.
    makers: BTreeMap<String, Vec<Maker>>,
    /// The units of a scenario: an expression for each, its title, and its kind.
    units: Vec<(String, String, String)>,
    /// Whether a unit that a form makes stands in a hex, and so needs a map to be laid first.
    has_hexes: bool,
}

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

/// One way of making a value: a name, and then its inputs in brackets if it has any.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Maker {
    name: String,
    inputs: Vec<Input>,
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
    Choice {
        options: Vec<String>,
    },
    Whole {
        lowest: Option<i32>,
        highest: Option<i32>,
    },
    Measure {
        units: Vec<String>,
    },
    /// By one of the makers of the type that has this name.
    Made {
        name: String,
        is_unit: bool,
    },
    List {
        item: Box<Input>,
    },
    Tuple {
        parts: Vec<Input>,
    },
    Text,
}

struct Reader<'a> {
    rules: &'a Rules,
    program: &'a Program,
}

pub fn of(rules: &Rules, program: &Program) -> Forms {
    let reader = Reader { rules, program };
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
        Some(Form {
            name: name.clone(),
            title: item.about.title.clone().unwrap_or_else(|| in_words(name)),
            docs: item.about.docs.clone(),
            group,
            inputs: signature.parameters.iter().map(|it| reader.input(it)).collect(),
        })
    };
    let terrain = rules.declaration("Terrain").ok().and_then(|it| it.body.members());
    let mut shapes = terrain.into_iter().flatten().flat_map(|case| &case.about.shapes).peekable();
    let has_hexes = shapes.peek().is_some() && shapes.all(|shape| shape.words().contains("hex"));
    Forms {
        rules: rules.declarations().filter(|item| !item.is_helper()).filter_map(form).collect(),
        makers: reader.makers(has_hexes),
        units: units(rules),
        has_hexes,
    }
}

fn units(rules: &Rules) -> Vec<(String, String, String)> {
    let armies = rules.declarations().filter(|item| matches!(item.body, Body::Forces { .. }));
    let lines = armies.filter_map(|item| item.body.members()).flat_map(|all| all_members(all));
    let mut counts = BTreeMap::<&str, usize>::new();
    let each = lines.filter_map(|line| {
        let MemberBody::Force(force) = &line.body else { return None };
        let (kind, name) =
            (&force.kind.text, force.known_as.as_ref().map(|name| name.text.clone()));
        let count = counts.entry(kind).or_default();
        *count += 1;
        let expression = name.unwrap_or_else(|| format!("roster({kind})[{count}]"));
        Some((expression.clone(), line.about.title.clone().unwrap_or(expression), kind.clone()))
    });
    each.collect()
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

impl Reader<'_> {
    fn makers(&self, has_hexes: bool) -> BTreeMap<String, Vec<Maker>> {
        let fields = |members: &[Member]| {
            let each = members.iter().filter_map(|member| match &member.body {
                MemberBody::Field(field) => Some(self.input(field)),
                MemberBody::UnitField(it) => Some(self.input(&it.field)),
                _ => None,
            });
            Vec::from_iter(each)
        };
        let unit = |name: &str, members: &[Member]| {
            let place = if has_hexes { ("hex", "Hex") } else { ("at", "Point") };
            let usual = [("side", "Side"), place, ("facing", "Angle")];
            let usual = usual.map(|(name, ty)| self.named_input(name, ty));
            Maker {
                name: name.to_owned(),
                inputs: fields(members).into_iter().chain(usual).collect(),
            }
        };
        let case = |case: &Member| {
            let fields = if let MemberBody::Case(fields) = &case.body { &fields[..] } else { &[] };
            Maker {
                name: case.name.text.clone(),
                inputs: fields.iter().map(|it| self.input(it)).collect(),
            }
        };
        let mut all = BTreeMap::<String, Vec<Maker>>::new();
        // The program's own come after the library's, and hide them.
        for Item { name, body, .. } in self.rules.library().chain(self.rules.declarations()) {
            let name = &name.text;
            let makers = match body {
                Body::Record(members) => {
                    vec![Maker { name: name.clone(), inputs: fields(members) }]
                }
                Body::Enum(cases) => cases.iter().map(case).collect(),
                Body::Unit(members) => {
                    all.entry("Unit".to_owned()).or_default().push(unit(name, members));
                    vec![unit(name, members)]
                }
                _ => continue,
            };
            all.insert(name.clone(), makers);
        }
        all
    }

    fn input(&self, parameter: &Parameter) -> Input {
        let name = &parameter.name.text;
        Input {
            name: name.clone(),
            title: parameter.about.title.clone().unwrap_or_else(|| in_words(name)),
            usual: parameter.default.as_ref().map(|default| self.rules.files.excerpt(default.span)),
            ..self.unnamed_input(&parameter.ty)
        }
    }

    fn named_input(&self, name: &str, ty: &str) -> Input {
        let control = self.control_called(ty);
        Input {
            name: name.to_owned(),
            title: in_words(name),
            ty: ty.to_owned(),
            is_optional: false,
            usual: None,
            control,
        }
    }

    fn unnamed_input(&self, written: &tree::Type) -> Input {
        let (ty, is_optional) = match &written.kind {
            TypeKind::Optional(inner) => (&**inner, true),
            _ => (written, false),
        };
        let text = |span| self.rules.files.slice(span);
        let control = match &ty.kind {
            TypeKind::Named(name, None) => self.control_called(&name.text),
            TypeKind::Bounded(lowest, highest) => {
                let bound = |it: &tree::Expr| text(it.span).parse::<i32>().ok();
                Control::Whole {
                    lowest: bound(lowest),
                    highest: highest.as_deref().and_then(bound),
                }
            }
            TypeKind::List(item) => Control::List { item: Box::new(self.unnamed_input(item)) },
            TypeKind::Tuple(parts) => {
                Control::Tuple { parts: parts.iter().map(|it| self.unnamed_input(it)).collect() }
            }
            _ => Control::Text,
        };
        let (name, title, ty) =
            (String::new(), text(ty.span).to_owned(), text(written.span).to_owned());
        Input { name, title, ty, is_optional, usual: None, control }
    }

    fn control_called(&self, name: &str) -> Control {
        let types = &self.program.types;
        let made = |is_unit| Control::Made { name: name.to_owned(), is_unit };
        // The program's own come after the library's, and hide them.
        if let Some(listed) = types.enums.iter().rfind(|it| it.name == name) {
            let options = listed.cases.iter().map(|case| case.name.clone()).collect();
            return if listed.has_fields() { made(false) } else { Control::Choice { options } };
        }
        if let Some(measure) = types.measures.iter().rfind(|it| it.name == name) {
            let mut units: Vec<String> = Vec::new();
            for unit in measure.shown_in.iter().map(|&at| &measure.units[at]).chain(&measure.units)
            {
                if !units.contains(&unit.name) {
                    units.push(unit.name.clone());
                }
            }
            return Control::Measure { units };
        }
        match name {
            "Bool" => Control::Choice { options: vec!["false".to_owned(), "true".to_owned()] },
            "Int" => Control::Whole { lowest: None, highest: None },
            "Point" => Control::Tuple {
                parts: ["east", "north"].map(|it| self.named_input(it, "Length")).into(),
            },
            _ if name == "Unit" || types.units.iter().any(|it| it.name == name) => made(true),
            _ if types.records.iter().any(|it| it.name == name) => made(false),
            _ => Control::Text,
        }
    }
}

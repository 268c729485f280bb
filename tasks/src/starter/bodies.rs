//! The first lines of a new variant or scenario, made to suit its base.

use enfilade_compiler::Rules;
use enfilade_grammar::tree::{Body, MemberBody};

/// What follows the header of a variant. The changes that it suggests are in comments.
pub fn variant(rules: &Rules) -> String {
    let mut text = String::new();
    let printed = || rules.declarations().filter(|item| item.about.unprinted.is_none());
    let setting = printed().find_map(|item| {
        let Body::Setting(binding) = &item.body else { return None };
        let value = rules.files.slice(binding.value.span);
        (!value.contains('\n'))
            .then(|| format!("// replace setting {} = {value}\n", item.name.text))
    });
    let modifiers = printed().find(|item| matches!(item.body, Body::Modifiers { .. }));
    if setting.is_some() || modifiers.is_some() {
        text += "\n// To use one of these changes, take the `//` off the start of its line.\n";
    }
    text.extend(setting);
    text.extend(modifiers.map(|item| {
        format!("// amend modifiers {} {{ add my_line \"My line\": -1 }}\n", item.name.text)
    }));
    let rule =
        ["passes_test", "passes_house_test"].into_iter().find(|it| rules.declaration(it).is_err());
    let rule = rule.unwrap_or("passes_my_own_test");
    text + &format!(
        "
/// Something new is declared just as it would be in a game.
rule {rule} \"A house rule\" (need: Int) -> Bool {{ 2d6 >= need }}

example \"Seven or more\" {{ expect chance({rule}(7)) == 21/36 }}
"
    )
}

/// What follows the header of a scenario for a game that has no starter of its own.
pub fn scenario(rules: &Rules) -> String {
    let mut text = String::from(
        "
clock 10 turns

// A point is so far east, and then so far north, of the south-west corner.
// For hexes, write `map hexes 0101 to 1410 even columns down`, and put a unit `at 0305`.
map table 72in by 48in {}
",
    );
    let kinds = rules.declarations().filter_map(|item| match &item.body {
        Body::Unit(members) => Some((&item.name.text, members)),
        _ => None,
    });
    let units: String = kinds
        .map(|(kind, members)| {
            let needed = members.iter().filter_map(|member| match &member.body {
                MemberBody::UnitField(it) if it.field.default.is_none() => {
                    Some(format!("{}: ...", member.name.text))
                }
                _ => None,
            });
            let needed = needed.collect::<Vec<_>>().join(", ");
            let fields = if needed.is_empty() { needed } else { format!(" ({needed})") };
            format!("  // {kind} \"Its name\"{fields} at (36in, 12in) facing north\n")
        })
        .collect();
    let sides = rules.declaration("Side").ok().and_then(|sides| sides.body.members());
    text.extend(
        sides
            .into_iter()
            .flatten()
            .map(|side| format!("\nside {} {{\n{units}}}\n", side.name.text)),
    );
    text + "\nexample \"The table is six feet by four\" { expect table_corner() == (72in, 48in) }\n"
}

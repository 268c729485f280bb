//! Writes the library's page of the manual from its declarations, and fails when the page is stale.

use enfilade_grammar::tree::{Body, Declaration, Member};
use enfilade_grammar::{Files, Span, parse_file};
use enfilade_tasks::syntax::signature;

use crate::support::{project, text_of};

const INTRODUCTION: &str = "\
<!-- Written by tests/suite/library_reference.rs from stdlib/library. Edit those, not this. -->

# The library

Every file can use these without a `use`, and a name of your own hides the library's. `x.f(y)` is
`f(x, y)`, and `x.f` is `f(x)`.

Some types below stand in for others, and mean the same type throughout one call:

| Stand-in | Stands for |
|---|---|
| `Item`, `Other` | any type |
| `Value` | any type, with a pool of numbers taken as its sum |
| `Amount` | an Int, a Number or a measure |
| `Ordered` | an amount, an enum case, a text, or a tuple or list of those |
| `Case` | a case of an enum whose cases have no fields; `Enum` is the name of such an enum |
| `Counted` | an Int or a `Case` |
";

/// The rules that the examples of a module are read in, from that module on.
const STAGES: [(&str, &str); 4] = [
    (
        "units",
        "\
ruleset drill

sides blue, red
enum Terrain { woods, fence, road, hill }
enum Order { stand_fast, forward }

@terrain
table ground(terrain: Terrain) -> (cost: Number, sight: Length?, height: Int, cover: Int) {
  | terrain | cost | sight | height | cover |
  | woods   | 2    | 2in   | 0      | 1     |
  | fence   | 1    | -     | 0      | 1     |
  | road    | 1/2  | -     | 0      | 0     |
  | hill    | 1    | -     | 1      | 0     |
}

unit Command {}
unit Troops {
  secret var order: Order = stand_fast
  footprint 4in by 1in
}

sequence turn { phase wait {} }
",
    ),
    (
        "battles",
        "\
scenario dusk of drill

clock 17:00 to 20:00 every 1h night 19:00 to 06:00
side blue { Troops at (5in, 5in) arrives 18:00 }
",
    ),
    (
        "places",
        "\
scenario lane of drill

map table 48in by 24in {
  copse = woods \"Long Copse\" area (0in, 4in), (20in, 4in), (20in, 8in), (0in, 8in)
  road \"Mill Lane\" line (0in, 10in), (48in, 10in) width 2in
}
",
    ),
    (
        "hex_places",
        "\
scenario board of drill

map hexes 0101 to 0908 even columns down { forest = woods in 0302 to 0304, 0403, 0503 }
",
    ),
];

fn one_line(docs: Option<&str>) -> String {
    docs.unwrap_or_default().replace('\n', " ")
}

fn entry(files: &Files, Declaration { keyword, name, about, body, .. }: &Declaration) -> String {
    let docs = one_line(about.docs.as_deref());
    let member = |member: &Member| match &member.about.docs {
        Some(docs) => format!("\n  - `{}`: {docs}", member.name.text),
        None => format!(" `{}`", member.name.text),
    };
    match body {
        Body::Rule { signature: own, .. } => {
            format!("- `{}{}`\n  {docs}\n", name.text, signature(files, own))
        }
        Body::Enum(members) | Body::Record(members) | Body::Measure(members) => {
            let lead = if keyword == "enum" {
                ""
            } else if keyword == "record" {
                " Fields:"
            } else {
                " Units:"
            };
            format!(
                "- `{keyword} {}`\n  {docs}{lead}{}\n",
                name.text,
                members.iter().map(member).collect::<String>()
            )
        }
        Body::Unit(members) => {
            let fields = members.iter().filter(|it| it.about.docs.is_some()).map(|it| {
                let written = enfilade_tasks::syntax::member(files, it);
                format!("\n  - `{written}`: {}", one_line(it.about.docs.as_deref()))
            });
            format!("- `unit {}`\n  {docs} Fields:{}\n", name.text, fields.collect::<String>())
        }
        Body::Setting(_) => format!("- `{}`: {docs}\n", name.text),
        Body::Example { body, .. } => {
            let example = files.slice(Span { start: name.span.start, ..body.span });
            format!("\n```rules\nexample {example}\n```\n\n")
        }
        other => panic!("the manual has no way to show {other:?}"),
    }
}

fn reference() -> String {
    let (mut page, mut files) = (INTRODUCTION.to_owned(), Files::default());
    for (name, text) in enfilade_stdlib::LIBRARY {
        let (file, mut diagnostics) = (files.add(name, text), Vec::new());
        let tree = parse_file(&files, file, &mut diagnostics);
        assert_eq!(diagnostics, []);
        let header = tree.header.unwrap();
        let about = header.about;
        page = format!(
            "{}\n\n## {}\n\n{}\n\n",
            page.trim_end(),
            about.title.unwrap(),
            about.docs.unwrap()
        );
        for (_, rules) in STAGES.iter().filter(|(module, _)| *module == header.name.text) {
            page += &format!(
                "The examples from here on are read in these rules:\n\n```rules\n{rules}```\n\n"
            );
        }
        for declaration in &tree.declarations {
            let name = &declaration.name.text;
            if name.starts_with('_') || ["Side", "Terrain"].contains(&name.as_str()) {
                continue;
            }
            let is_shown = text.matches(name.as_str()).count() > 1 || declaration.keyword != "rule";
            assert!(
                declaration.keyword == "example" || declaration.about.docs.is_some(),
                "`{name}` has no documentation"
            );
            assert!(is_shown, "no example calls `{name}`");
            page += &entry(&files, declaration);
        }
    }
    page.trim_end().to_owned() + "\n"
}

#[test]
fn the_library_reference_is_current() {
    let path = project("docs/library.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, reference()).unwrap();
    }
    assert!(text_of(&path) == reference(), "run `UPDATE_DOCS=1 cargo test library_reference`");
}

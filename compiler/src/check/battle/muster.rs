//! What can be checked of a `muster` without a spreadsheet. The types of its fields are checked in
//! the units that it makes.

use enfilade_grammar::suggest::guess_or_list;
use enfilade_grammar::tree::{ExprKind, Member, MemberBody, Name, Recruitment};
use enfilade_grammar::{Diagnostic, Remark, Span};
use enfilade_spreadsheet::LEVELS;
use enfilade_stdlib::library::LibraryType;

use crate::check::{Checker, Want};
use crate::muster::ROW_WORDS;

impl Checker<'_> {
    pub(in crate::check) fn check_muster(&mut self, lines: &[Member]) {
        for line in lines {
            match &line.body {
                MemberBody::Recruitment(recruitment) => {
                    self.check_recruitment(&line.name, recruitment)
                }
                MemberBody::Translation(translation) if translation.subject.text == "terrain" => {
                    let terrain = self.library_type(LibraryType::Terrain).optional();
                    self.constant(&translation.value, &Want::Exactly(terrain), "A kind of terrain");
                    if !matches!(translation.value.kind, ExprKind::Name(_) | ExprKind::None) {
                        let message =
                            "This must be one of the game's kinds of terrain, or `none`".to_owned();
                        self.wrong_muster(translation.value.span, message, None);
                    }
                }
                MemberBody::Translation(translation) => {
                    // A variant with other sides or arms keeps these lines, so their names are not looked up.
                    let is_named = ["side", "arm"].contains(&translation.subject.text.as_str());
                    if is_named && translation.value.as_name().is_none() {
                        let message =
                            format!("This must be the name of one {}", translation.subject.text);
                        self.wrong_muster(translation.value.span, message, None);
                    }
                    self.expect_among(
                        &translation.subject,
                        &["side", "arm", "quality", "weapon", "terrain"],
                        "a column of words",
                    );
                }
                _ => {}
            }
        }
    }

    fn check_recruitment(&mut self, name: &Name, line: &Recruitment) {
        if LEVELS.contains(&name.text.as_str()) && (line.by.is_some() || line.portion.is_some()) {
            let message = format!("A {} is a command, and is not added up or divided", name.text);
            let help = format!("Say that of an arm, as in `infantry by {}: ...`.", name.text);
            self.wrong_muster(line.span, message, Some(help.into()));
        }
        if let Some(level) = &line.by {
            self.expect_among(level, &LEVELS, "a level of command");
        }
        for bound in line.bound.iter().filter(|name| ROW_WORDS.contains(&name.text.as_str())) {
            let message = format!("In a muster, `{}` is always the row's", bound.text);
            self.wrong_muster(bound.span, message, Some("Use another name.".into()));
        }
        let Some(kind) = self.kind_called(&line.kind).flatten() else {
            return self.unknown_kind(&line.kind);
        };
        let fields = self.battle.kinds[kind].fields.iter().map(|it| it.field.name.text.as_str());
        let fields: Vec<&str> = fields.collect();
        for argument in &line.arguments {
            match &argument.label {
                Some(label) => {
                    self.expect_among(label, &fields, &format!("a field of `{}`", line.kind.text))
                }
                None => self.wrong_muster(
                    argument.value.span,
                    "A muster gives each field by name".to_owned(),
                    Some("Write it like `men: men`.".into()),
                ),
            }
        }
    }

    fn expect_among(&mut self, name: &Name, known: &[&str], what: &str) {
        if !known.contains(&name.text.as_str()) {
            let help = guess_or_list(&name.text, known.iter().copied());
            self.wrong_muster(name.span, format!("`{}` is not {what}", name.text), help);
        }
    }

    fn wrong_muster(&mut self, at: Span, message: String, help: Option<Remark>) {
        self.report(Diagnostic::error("wrong-muster", message).at(at).maybe_help(help));
    }
}

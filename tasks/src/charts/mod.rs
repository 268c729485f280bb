//! A game's settings, tables and modifiers as grids of text, and the house rule that a change to one is written as.

mod modifiers;
mod tables;

use enfilade_compiler::digest::Digest;
use enfilade_compiler::{Inputs, Item, Rules, Sources, digest, load};
use enfilade_grammar::tree::Body;
use enfilade_grammar::{Diagnostic, FileId, Span};
use enfilade_values::{Type, in_words};
use serde::{Deserialize, Serialize};

use crate::revision::{AsRevised, Revised, Revision, refusal};
use crate::syntax::written;
use crate::work::{Diagnostics, compile};
pub use modifiers::Modifier;
pub use tables::Grid;

/// One setting, table or list of modifiers.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Chart {
    pub name: String,
    pub title: String,
    pub docs: Option<String>,
    pub body: ChartBody,
}

/// What a chart holds.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum ChartBody {
    Setting(Entry),
    Table(Grid),
    /// With the conditions that a new line could have: each in words, and as it is written.
    Modifiers {
        lines: Vec<Modifier>,
        conditions: Vec<(String, String)>,
    },
}

/// One figure of a chart, as it is written.
#[derive(Clone, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Entry {
    pub text: String,
    /// What the base game has, if that is different. It is empty if the base has nothing there.
    pub was: Option<String>,
    pub is_assumed: bool,
    /// All that it could be, if there are few.
    pub choices: Vec<String>,
}

/// A change to one chart.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum ChartEdit {
    Setting(String),
    /// The row, the column and the new text of each cell. The headings are row 0.
    Cells(Vec<(usize, usize, String)>),
    /// Gives a line of modifiers a value or, with none, takes it out.
    Modifier {
        line: String,
        value: Option<String>,
    },
    AddModifier {
        title: String,
        value: String,
        condition: String,
    },
}

/// Some sound rules, with what is needed to show and change their charts.
pub struct Charts {
    rules: Rules,
    digest: Digest,
    /// The rules that these are a variant of.
    base: Option<Box<Charts>>,
}

type Outcome = Result<(), Diagnostic>;

impl Charts {
    pub fn of(sources: &dyn Sources, name: &str) -> Result<Self, Diagnostics> {
        let mut charts = Self::alone(sources, name)?;
        let bases = charts.rules.header().into_iter().flat_map(|header| &header.bases);
        let base = Vec::from_iter(bases.map(|base| base.name.text.as_str())).join("+");
        charts.base =
            (!base.is_empty()).then(|| Self::alone(sources, &base).ok()).flatten().map(Box::new);
        Ok(charts)
    }

    fn alone(sources: &dyn Sources, name: &str) -> Result<Self, Diagnostics> {
        let rules = load(sources, Some(name));
        compile(&rules, &Inputs::default(), None, true)?;
        Ok(Self { digest: digest(&rules, &Inputs::default()), rules, base: None })
    }

    /// Whether lengths are played at another size than they are written.
    pub fn is_rescaled(&self) -> bool {
        self.digest.rescale.is_some()
    }

    pub fn all(&self) -> Vec<Chart> {
        let chart = |item: &Item| {
            let name = &item.name.text;
            let body = match &item.body {
                Body::Setting(_) => ChartBody::Setting(self.setting(name)?),
                Body::Table { .. } => ChartBody::Table(self.grid(name)?),
                Body::Modifiers { .. } => ChartBody::Modifiers {
                    lines: self.modifiers(name),
                    conditions: self.conditions(item),
                },
                _ => return None,
            };
            let title = item.about.title.clone().unwrap_or_else(|| in_words(name));
            Some(Chart { name: name.clone(), title, docs: item.about.docs.clone(), body })
        };
        self.rules.declarations().filter(|item| !item.is_helper()).filter_map(chart).collect()
    }

    /// The texts after an `edit` to the `chart` of these rules, which are called `name`; and the charts that they give.
    pub fn edited(
        &self,
        sources: &dyn Sources,
        name: &str,
        chart: &str,
        edit: &ChartEdit,
    ) -> Result<(Revised, Self), Diagnostics> {
        let item = self.rules.declaration(chart)?;
        let mut revision = Revision::of(&self.rules.files);
        match edit {
            ChartEdit::Setting(value) => self.set(&mut revision, item, &typed(value)?),
            ChartEdit::Cells(cells) => self.set_cells(&mut revision, item, cells),
            ChartEdit::Modifier { line, value } => {
                let value = value.as_deref().map(typed).transpose()?;
                self.set_modifier(&mut revision, item, line, value.as_deref())
            }
            ChartEdit::AddModifier { title, value, condition } => {
                self.add_modifier(&mut revision, item, title, &typed(value)?, condition)
            }
        }?;
        let revised = revision.finish()?;
        let after = Self::of(&AsRevised(sources, &revised), name)?;
        if let ChartEdit::Cells(cells) = edit {
            self.confirm_cells(&after, chart, cells)?;
        }
        Ok((revised, after))
    }

    /// The file that was asked for, which changes are written in.
    fn top_file(&self) -> FileId {
        self.rules.header().map(|header| header.name.span.file).unwrap_or_default()
    }

    /// Whether some text is in that file or its modules, and so can be changed where it stands.
    fn is_in_reach(&self, text: Span) -> bool {
        let files = &self.rules.files;
        self.rules.edition_of(text.file) == self.rules.edition_of(self.top_file())
            && crate::revision::is_own(files.name(text.file))
    }

    /// The amendments to `item` that are in reach.
    fn own_amendments<'a>(&'a self, item: &'a Item) -> impl DoubleEndedIterator<Item = Span> {
        item.texts[1..].iter().copied().filter(|&text| self.is_in_reach(text))
    }

    fn choices(&self, ty: &Type) -> Vec<String> {
        match ty.present() {
            Type::Bool => vec!["true".to_owned(), "false".to_owned()],
            Type::Enum(id) if !self.digest.types.enums[*id].has_fields() => {
                self.digest.types.enums[*id].cases.iter().map(|case| case.name.clone()).collect()
            }
            _ => Vec::new(),
        }
    }

    fn setting(&self, name: &str) -> Option<Entry> {
        let Body::Setting(binding) = &self.rules.declaration(name).ok()?.body else { return None };
        let meaning = self.digest.settings.get(name)?;
        let text = written(&self.rules.files, binding.value.span);
        let was = self.base.as_ref().map(|base| base.setting(name).unwrap_or_default().text);
        Some(Entry {
            was: was.filter(|was| *was != text),
            text,
            is_assumed: meaning.is_assumed,
            choices: self.choices(&meaning.ty),
        })
    }

    fn set(&self, revision: &mut Revision, item: &Item, value: &str) -> Outcome {
        let name = &item.name.text;
        let (Body::Setting(binding), Some(entry)) = (&item.body, self.setting(name)) else {
            return Err(refusal(format!("`{name}` is not a setting")));
        };
        match self.is_in_reach(binding.value.span) {
            true if entry.was.as_deref() == Some(value) => revision.remove(item.texts[0]),
            true => revision.replace(binding.value.span, value),
            false => revision.append(self.top_file(), &format!("replace setting {name} = {value}")),
        }
        Ok(())
    }
}

/// What was typed into one box, which must not reach outside its place in the text.
fn typed(text: &str) -> Result<String, Diagnostic> {
    match text.trim() {
        "" => Err(refusal("That cannot be left empty. For nothing, type `-` in a table, or `0`")),
        text if text.contains(['|', '\n', '\r', ';']) || text.contains("//") => {
            Err(refusal("A box holds one value, with no `|`, `;` or `//`"))
        }
        text => Ok(text.to_owned()),
    }
}

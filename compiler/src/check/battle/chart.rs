//! The terrain chart: finding each of its columns among the tables that are marked `@terrain`.

use enfilade_grammar::Diagnostic;
use enfilade_grammar::suggest::{closest, guess_or_list, quoted_list};
use enfilade_grammar::tree::{Body, Name};
use enfilade_stdlib::chart::ChartColumn;
use enfilade_values::{Field, Type};

use super::Hook;
use crate::check::Checker;
use crate::check::function::Key;
use crate::rules::ItemId;

pub(super) const BAD_CHART: &str = "bad-terrain-chart";

/// The table or rule that gives a column of the chart.
#[derive(Clone)]
pub(super) struct Source {
    pub item: ItemId,
    /// The function that works out that result alone.
    pub key: Key,
    pub ty: Type,
}

fn column_names() -> impl Iterator<Item = &'static str> + Clone {
    ChartColumn::ALL.into_iter().map(ChartColumn::name)
}

/// The column that a heading from a printed chart most likely stands for.
fn usual_name(heading: &str) -> Option<&'static str> {
    let column = match heading {
        "speed" | "rate" | "move" | "movement" | "move_cost" | "going" => ChartColumn::Cost,
        "elevation" | "level" | "levels" => ChartColumn::Height,
        "visibility" | "line_of_sight" | "los" | "blocks_sight" => ChartColumn::Sight,
        _ => return None,
    };
    Some(column.name())
}

impl<'a> Checker<'a> {
    /// Each declaration that is marked `@terrain`, with that note.
    fn parts_of_chart(&self) -> impl Iterator<Item = (ItemId, &'a Name)> + use<'a> {
        let rules = self.rules;
        let own = rules.names.values().flatten();
        own.filter_map(|&item| Some((item, rules.items[item].about.terrain.as_ref()?)))
    }

    pub(super) fn is_rule_or_table(&self, item: ItemId) -> bool {
        let body = &self.rules.items[item].body;
        matches!(body, Body::Table { .. } | Body::Rule { .. } | Body::Modifiers { .. })
    }

    /// The results of one part of the chart, each under the name of its column.
    fn results_of_part(&mut self, item: ItemId, note: &Name) -> Vec<(String, Source)> {
        let signature = self.signature(item);
        match signature.result {
            Type::Record(id) if signature.has_columns => {
                let fields = self.types.records[id].fields.iter().cloned().enumerate();
                let source = |(at, Field { name, ty })| {
                    (name, Source { item, key: Key::Column(item, at), ty })
                };
                fields.map(source).collect()
            }
            ref ty => {
                vec![(note.text.clone(), Source { item, key: Key::Item(item), ty: ty.clone() })]
            }
        }
    }

    pub(super) fn sources_of(&mut self, column: ChartColumn) -> Vec<Source> {
        let parts = self.parts_of_chart().filter(|&(item, _)| self.is_rule_or_table(item));
        let parts = Vec::from_iter(parts).into_iter();
        let results = parts.flat_map(|(item, note)| self.results_of_part(item, note));
        results.filter(|(name, _)| name == column.name()).map(|(_, source)| source).collect()
    }

    /// Checks the chart, whether or not any rule uses it.
    pub(super) fn request_chart(&mut self) {
        let (absent, present): (Vec<_>, Vec<_>) =
            ChartColumn::ALL.into_iter().partition(|&column| self.sources_of(column).is_empty());
        for (item, note) in self.parts_of_chart() {
            self.check_part_of_chart(item, note, &absent);
        }
        for column in present {
            self.request(Key::Hook(Hook::Chart(column)));
            if let Some(chart_use) = column.read_for() {
                self.request(Key::Hook(Hook::ChartInputs(chart_use)));
            }
        }
    }

    fn check_part_of_chart(&mut self, item: ItemId, note: &Name, absent: &[ChartColumn]) {
        let error = |message: String| Diagnostic::error(BAD_CHART, message).at(note.span);
        let name = &self.rules.items[item].name;
        if !self.is_rule_or_table(item) {
            return self.report(error("Only a table or a rule can be marked `@terrain`".into()));
        }
        let results = self.results_of_part(item, note);
        let has_columns = self.signature(item).has_columns;
        let is_read = |result: &str| column_names().any(|column| column == result);
        if has_columns && !note.text.is_empty() {
            let error = error(format!("`{}` names its own columns", name.text));
            self.report(error.help("Write just `@terrain`."));
        } else if !has_columns && note.text.is_empty() {
            let message = format!("This does not say which column of the chart `{}` is", name.text);
            self.report(error(message).help(r#"Write it like `@terrain("cost")`."#));
        } else if !has_columns && !is_read(&note.text) {
            let error = error(format!("A terrain chart has no column called `{}`", note.text));
            self.report(error.maybe_help(guess_or_list(&note.text, column_names())));
        } else if !results.iter().any(|(result, _)| is_read(result)) {
            let error = error(format!("`{}` has no column of a terrain chart", name.text));
            self.report(error.help(format!("They are {}.", quoted_list(column_names(), "and"))));
        } else {
            // A misspelt column would otherwise leave the ground quietly open.
            for (result, _) in results.iter().filter(|(result, _)| !is_read(result)) {
                let lacking = || absent.iter().map(|column| column.name());
                let by_sense = || usual_name(result).filter(|&name| lacking().any(|it| it == name));
                if let Some(meant) = closest(result, lacking()).or_else(by_sense) {
                    let message = format!("Moves and sight do not read a column called `{result}`");
                    let warning = Diagnostic::warning(BAD_CHART, message).at(name.span);
                    let scale = if result == "speed" { " A cost of 2 is half speed." } else { "" };
                    self.report(warning.help(format!("Did you mean `{meant}`?{scale}")));
                }
            }
        }
    }
}

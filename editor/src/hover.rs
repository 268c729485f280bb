//! What is said of the text under the pointer.

use enfilade_compiler::check_excerpt;
use enfilade_compiler::flow::Purpose;
use enfilade_compiler::index::Enclosing;
use enfilade_compiler::program::{self, Program};
use enfilade_grammar::Span;
use enfilade_grammar::tree::{About, Body, ExprKind, TerrainShape};
use enfilade_report::odds::{Answer, Answers};
use enfilade_report::{Format, Ink};
use enfilade_runtime::Code;
use enfilade_runtime::solve::{Meter, solve_watched};
use enfilade_tasks::work::assumptions;
use enfilade_values::Type;
use serde::Serialize;

use crate::analysis::Analysis;
use crate::navigation::versions;
use crate::symbols::Symbol;
use crate::{HOVER_STEPS, Position, Range, Workspace};

/// The most rows in a chart of odds. A longer one would not fit beside the text.
const MOST_LINES: usize = 40;

/// What an editor shows about the name or expression under the pointer.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Hover {
    pub range: Range,
    /// The heading of the declaration, or the expression and its type, in the rules language.
    pub code: String,
    /// The documentation, in Markdown.
    pub docs: Option<String>,
    /// The declaration's title, shapes and source, and why it is assumed.
    pub remarks: Vec<String>,
    /// A chart of the expression's odds, to be set in type of a fixed width.
    pub odds: Option<String>,
}

impl Hover {
    fn about(range: Range, code: String, about: About) -> Self {
        let source = about.source.map(|source| format!("Source: {source}"));
        let assumed = about.assumed.map(|reason| format!("Assumed: {reason}"));
        let shapes = (!about.shapes.is_empty())
            .then(|| format!("Shape: {}", TerrainShape::list(&about.shapes)));
        let remarks = [about.title, shapes, source, assumed].into_iter().flatten().collect();
        Self { range, code, docs: about.docs, remarks, odds: None }
    }
}

impl Workspace<'_> {
    pub fn hover(&self, file: &str, at: Position) -> Option<Hover> {
        if let Some((range, file)) = self.file_named(file, at) {
            let about = self.parsed(&file)?.tree.header?.about;
            return Some(Hover::about(range, file, about));
        }
        let analysis = self.analyse(file, Some(at))?;
        let hover = analysis.describe_name().or_else(|| analysis.describe_expression())?;
        Some(Hover { odds: analysis.odds(), ..hover })
    }
}

impl Analysis {
    fn around(&self) -> &[Enclosing] {
        self.index.cursor.as_ref().map_or(&[], |cursor| &cursor.around)
    }

    fn describe_name(&self) -> Option<Hover> {
        let (used, declared) = self.named()?;
        let range = Range::of(self.files(), used);
        // An amendment has neither a signature nor documentation, and a replacement may lack the second.
        let mut symbols = versions(&self.index, declared).filter_map(|span| {
            let parsed = self.parsed(span);
            let symbol = Symbol::declared_at(&parsed, span)?;
            let is_amendment = parsed.tree.declarations.iter().any(|it| {
                it.name.span.start == span.start
                    && (it.action == enfilade_grammar::tree::Action::Amend
                        || matches!(it.body, Body::Removal))
            });
            (!is_amendment && symbol.name.span.end == span.end).then_some(symbol)
        });
        let variable = self.index.variables.get(&declared).map(|ty| self.typed(declared, ty));
        let Some(Symbol { heading, mut about, .. }) = symbols.next() else {
            return Some(Hover { range, code: variable?, ..Hover::default() });
        };
        for older in symbols {
            about.docs = about.docs.or(older.about.docs);
            about.title = about.title.or(older.about.title);
        }
        // A variant may have amended it since, which only the rules as they stand can show.
        let standing = self.rules.declarations().find(|item| item.name.span == declared);
        let heading = match standing.map(|item| (&item.body, Symbol::of_item(self.files(), item))) {
            Some((Body::Setting(_) | Body::Var(_), symbol)) => {
                let read = self.around().first().filter(|it| it.written.span == used);
                let ty = read.map(|it| format!(": {} =", self.index.types.name(&it.ty)));
                symbol.heading.replacen(" =", ty.as_deref().unwrap_or(" ="), 1)
            }
            Some((_, symbol)) => symbol.heading,
            None => heading,
        };
        Some(Hover::about(range, heading, about))
    }

    fn typed(&self, span: Span, ty: &Type) -> String {
        format!("{}: {}", self.files().excerpt(span), self.index.types.name(ty))
    }

    fn describe_expression(&self) -> Option<Hover> {
        // The count of `2d6` and the amount of `9in` are of no interest by themselves.
        let is_a_part = |pair: &[Enclosing]| {
            matches!(pair[0].written.kind, ExprKind::Number(_))
                && matches!(pair[1].written.kind, ExprKind::Dice { .. } | ExprKind::Measure(..))
        };
        let skipped = usize::from(self.around().get(..2).is_some_and(is_a_part));
        let Enclosing { written, ty, .. } =
            self.around().get(skipped).filter(|it| is_a_value(it))?;
        let range = Range::of(self.files(), written.span);
        Some(Hover { range, code: self.typed(written.span, ty), ..Hover::default() })
    }

    /// The odds of the widest expression at the cursor that rolls dice, and needs nothing from around it.
    fn odds(&self) -> Option<String> {
        let within = self.around().iter().take_while(|it| is_a_value(it) && it.stands_alone);
        let within: Vec<&Enclosing> = within.collect();
        within.into_iter().rev().find_map(|Enclosing { written, .. }| {
            // A mistake elsewhere may be a change to the very rule that this calls.
            let needs_the_rules = |(used, to): (&Span, &Span)| {
                used.file == self.file
                    && (written.span.start..written.span.end).contains(&used.start)
                    && !self.files().name(to.file).starts_with("library/")
            };
            if self.checked.program.is_none() && self.index.links.iter().any(needs_the_rules) {
                return None;
            }
            let program =
                check_excerpt(&self.rules, written).filter(|it| rests_on_dice_alone(it))?;
            let code = Code::new(&program, program.query?, Purpose::Solve);
            let odds = solve_watched(&code, false, &Meter::allowing(HOVER_STEPS)).ok()?;
            let answers = Answers {
                expression: &self.files().excerpt(written.span),
                rules: None,
                varied: &[],
                answers: &[Answer { values: Vec::new(), odds }],
                assumptions: &assumptions(&self.rules),
            };
            Some(cut_short(&answers.write(Format::Text(Ink::Plain))))
        })
    }
}

fn is_a_value(Enclosing { written, ty, .. }: &Enclosing) -> bool {
    !matches!(ty, Type::Nothing | Type::Never | Type::Error)
        && !matches!(written.kind, ExprKind::Block(_) | ExprKind::If(..) | ExprKind::Match(..))
}

/// The state of the game is not known at the cursor, so odds that depend on it would be a guess.
fn rests_on_dice_alone(program: &Program) -> bool {
    let mut parts = program.functions.iter().flat_map(|function| function.body.walk());
    program.globals.is_empty() && parts.any(|part| matches!(part.kind, program::Kind::Dice(..)))
}

/// The mean is at the foot, and stays.
fn cut_short(chart: &str) -> String {
    let mut lines: Vec<&str> = chart.lines().collect();
    let foot = lines.iter().skip(2).position(|line| line.is_empty()).map_or(0, |at| at + 2);
    if foot > MOST_LINES {
        lines.splice(MOST_LINES / 2..foot - MOST_LINES / 2, ["  ..."]);
    }
    lines.join("\n")
}

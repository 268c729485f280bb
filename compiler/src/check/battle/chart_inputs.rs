//! What the terrain chart takes from a unit.
//!
//! The library is given these as one value, and reads the chart by that. So units that are alike share a
//! reading, and it lasts while the rest of a unit changes.

use enfilade_grammar::tree::Name;
use enfilade_grammar::{Diagnostic, Span};
use enfilade_stdlib::Op;
use enfilade_stdlib::chart::{ChartColumn, ChartUse};
use enfilade_stdlib::library::LibraryType;
use enfilade_values::Type;
use indexmap::IndexSet;

use super::chart::BAD_CHART;
use super::kinds::is_of_kind;
use super::lines::fail;
use crate::check::Checker;
use crate::check::expr::{Argument, Value};
use crate::program::{Expr, Function, Kind};
use crate::rules::ItemId;

/// A part of the chart, and the place of one of its parameters.
type Input = (ItemId, usize);

impl Checker<'_> {
    /// The inputs, other than the terrain, of the tables that are read for one use.
    pub(super) fn inputs_for(&mut self, chart_use: ChartUse) -> Vec<Input> {
        let terrain = self.library_type(LibraryType::Terrain);
        let mut inputs = IndexSet::new();
        for column in ChartColumn::ALL.into_iter().filter(|it| it.read_for() == Some(chart_use)) {
            for source in self.sources_of(column) {
                let parameters = &self.signature(source.item).parameters;
                // One that has no terrain is reported as it is read.
                let is_sound = parameters.iter().any(|it| it.ty == terrain);
                let others =
                    (0..parameters.len()).filter(|&at| is_sound && parameters[at].ty != terrain);
                inputs.extend(others.map(|place| (source.item, place)));
            }
        }
        Vec::from_iter(inputs)
    }

    pub(super) fn chart_inputs(&mut self, chart_use: ChartUse) -> Function {
        let wanted = self.inputs_for(chart_use);
        let span = wanted.first().map_or(Span::default(), |it| self.rules.items[it.0].name.span);
        let this = self.scope.unnamed(Type::Unit(None));
        let unit = self.scope.get(this, span);
        let (mut branches, mut lacking, mut is_readable) = (Vec::new(), None, false);
        for kind in (0..self.battle.kinds.len()).filter(|_| !wanted.is_empty()) {
            let unit = unit.clone().typed(Type::Unit(Some(kind)));
            let read = self.values_of_inputs(&wanted, Some(&unit), span);
            is_readable |= read.is_ok();
            let read = read.unwrap_or_else(|input @ (item, _)| {
                lacking.get_or_insert(input);
                let (name, chart) = (self.name_of_input(input), &self.rules.items[item].name.text);
                let lack = format!(" has no `{}`, which `{chart}` needs", name.text);
                fail(Expr::text([unit.clone(), self.plain_text(&lack, span)], span))
            });
            branches.extend([is_of_kind(unit, kind), read]);
        }
        branches.push(match self.values_of_inputs(&wanted, None, span) {
            Ok(read) => read,
            Err(_) if is_readable => fail(self.plain_text("This unit is of no kind", span)),
            Err(input) => self.reject(no_input(&self.name_of_input(lacking.unwrap_or(input)))),
        });
        let body = Expr::new(Kind::If, branches, Type::Int, span).pure("The terrain chart");
        Function { parameters: vec![(String::new(), unit)], ..Function::giving(body) }
    }

    fn name_of_input(&self, (item, place): Input) -> Name {
        self.written_parameters(item)[place].name.clone()
    }

    /// All of them together, or else the first that `unit` has no value for.
    fn values_of_inputs(
        &mut self,
        wanted: &[Input],
        unit: Option<&Expr>,
        span: Span,
    ) -> Result<Expr, Input> {
        let values = wanted.iter().map(|&input| {
            let (item, place) = input;
            let (name, ty) =
                (self.name_of_input(input), self.signature(item).parameters[place].ty.clone());
            let given = unit.and_then(|unit| self.input_from(unit, &name, &ty));
            given.or_else(|| Some(self.constant_default(item, place)?.at(span))).ok_or(input)
        });
        Ok(Expr::op(Op::Build, values.collect::<Result<Vec<_>, _>>()?, Type::Int, span))
    }

    /// The unit itself if that is what is wanted, and otherwise `unit.name`.
    fn input_from(&mut self, unit: &Expr, name: &Name, ty: &Type) -> Option<Expr> {
        if matches!(ty, Type::Unit(_)) {
            return self.converts(&unit.ty, ty).then(|| unit.clone().typed(ty.clone()));
        }
        let value = self.unit_field(unit.clone(), name, name.span).or_else(|| {
            let rule = self.declaration(name).filter(|&rule| self.is_rule_or_table(rule))?;
            let first = self.signature(rule).parameters.first()?.ty.clone();
            let argument =
                Argument { label: None, span: name.span, value: Value::Checked(unit.clone()) };
            (self.converts(&unit.ty, &first))
                .then(|| self.call_item(rule, name, vec![argument], name.span))
        })?;
        Some(self.convert(value, ty))
    }
}

fn no_input(Name { text: name, span }: &Name) -> Diagnostic {
    let message = format!("No kind of unit has the `{name}` that the terrain chart needs");
    let help = format!("Give a unit a field called `{name}`, or write `rule {name}` for a unit.");
    Diagnostic::error(BAD_CHART, message).at(*span).help(help)
}

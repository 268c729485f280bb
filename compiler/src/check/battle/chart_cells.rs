//! The functions by which the library reads a cell of the terrain chart.

use enfilade_grammar::tree::Parameter;
use enfilade_grammar::{Diagnostic, Span};
use enfilade_stdlib::Op;
use enfilade_stdlib::chart::ChartColumn;
use enfilade_stdlib::library::LibraryType;
use enfilade_values::number::Arithmetic;
use enfilade_values::{NONE, Rational, Type};

use super::chart::{BAD_CHART, Source};
use super::lines::fail;
use crate::check::Checker;
use crate::program::{Expr, Function, Kind};

impl Checker<'_> {
    /// The function that gives a column for a kind of terrain, the inputs of a unit, and whether the map is of hexes.
    /// Height is the same for everybody, so it takes the terrain alone.
    pub(super) fn chart_reader(&mut self, column: ChartColumn) -> Function {
        let sources = self.sources_of(column);
        let span =
            sources.first().map_or(Span::default(), |it| self.rules.items[it.item].name.span);
        let mut types = vec![self.library_type(LibraryType::Terrain)];
        if column != ChartColumn::Height {
            types.extend([Type::Int, Type::Bool]);
        }
        let inputs = types.into_iter().map(|ty| {
            let local = self.scope.unnamed(ty);
            self.scope.get(local, span)
        });
        let inputs: Vec<Expr> = inputs.collect();
        let body = match &sources[..] {
            [] => self.open_cell(column, span),
            [source] => self.read_chart_cell(column, source, &inputs, span),
            [_, second, ..] => {
                let message =
                    format!("The terrain chart has two columns called `{}`", column.name());
                let again = self.rules.items[second.item].name.span;
                self.reject(
                    Diagnostic::error(BAD_CHART, message).at(again).label(span, "the first"),
                )
            }
        };
        let parameters = inputs.into_iter().map(|input| (String::new(), input)).collect();
        Function { parameters, ..Function::giving(body.pure("The terrain chart")) }
    }

    /// The type in which the library takes a column.
    fn type_of_column(&self, column: ChartColumn) -> Type {
        match column {
            ChartColumn::Cost | ChartColumn::Sight => Type::Number.optional(),
            ChartColumn::Toll | ChartColumn::Height => Type::Number,
            ChartColumn::Stops => Type::Bool,
            ChartColumn::Cancels => self.library_type(LibraryType::Terrain).list(),
            ChartColumn::Cover => Type::Int,
        }
    }

    /// What a column says of open ground, and so of all ground if the chart lacks it.
    fn open_cell(&mut self, column: ChartColumn, span: Span) -> Expr {
        let ty = self.type_of_column(column);
        match column {
            ChartColumn::Cost => self.number(&Rational::ONE, ty, span),
            ChartColumn::Sight => Expr::constant(NONE, ty, span),
            ChartColumn::Cancels => Expr::op(Op::Build, [], ty, span),
            _ => Expr::constant(0, ty, span),
        }
    }

    fn read_chart_cell(
        &mut self,
        column: ChartColumn,
        source: &Source,
        inputs: &[Expr],
        span: Span,
    ) -> Expr {
        let name = &self.rules.items[source.item].name.text;
        let signature = self.signature(source.item);
        if signature.result == Type::Error {
            return Expr::error(span);
        }
        if signature.parameters.iter().filter(|it| it.ty == inputs[0].ty).count() != 1 {
            let message = format!("`{name}` must have one input that is a `Terrain`");
            let help = "Declare `enum Terrain`, whose cases have no fields, and give each a row.";
            return self.reject(Diagnostic::error(BAD_CHART, message).at(span).help(help));
        }
        let wanted = column.read_for().map(|it| self.inputs_for(it)).unwrap_or_default();
        let mut values = Vec::new();
        for (place, field) in signature.parameters.iter().enumerate() {
            let part = wanted.iter().position(|&input| input == (source.item, place));
            values.push(match part {
                _ if field.ty == inputs[0].ty => inputs[0].clone(),
                Some(part) => inputs[1].clone().part(part, field.ty.unbounded()),
                None => match self.constant_default(source.item, place) {
                    Some(default) => default.at(span),
                    None => {
                        return self
                            .reject(varying_height(self.written_parameters(source.item)[place]));
                    }
                },
            });
        }
        let cell =
            Expr::new(Kind::Call(self.request(source.key)), values, source.ty.unbounded(), span);
        let mut steps = Vec::new();
        let cell = self.hold(cell, &mut steps);
        steps
            .extend(inputs.get(2).and_then(|on_hexes| self.guard_surface(column, &cell, on_hexes)));
        self.as_column(column, cell, span).after(steps)
    }

    /// Stops if a column is in lengths and the map is of hexes, or the other way about.
    fn guard_surface(&mut self, column: ChartColumn, cell: &Expr, on_hexes: &Expr) -> Option<Expr> {
        let wanted = match column {
            ChartColumn::Toll => "a number of points",
            ChartColumn::Sight => "in hexes",
            _ => return None,
        };
        let (is_wrong, rest) = match self.is_measure(cell.ty.present(), LibraryType::Length) {
            true => (on_hexes.clone(), format!("On a hex map it is {wanted}")),
            false => (on_hexes.clone().negated(), "On a table it is a length".to_owned()),
        };
        let message =
            format!("The terrain chart's `{}` does not suit the map. {rest}", column.name());
        Some(is_wrong.then(fail(self.plain_text(&message, cell.span))))
    }

    /// A cell as the library takes it: lengths in grains, and points in the first unit of their measure.
    fn as_column(&mut self, column: ChartColumn, cell: Expr, span: Span) -> Expr {
        use ChartColumn::*;
        let (given, wanted) = (cell.ty.present().clone(), self.type_of_column(column));
        let is_length = self.is_measure(&given, LibraryType::Length);
        let value = cell.clone().typed(given.clone());
        let value = match (column, &given) {
            (_, Type::Error) => return Expr::error(span),
            (Toll | Sight, _) if is_length => value.typed(Type::Number),
            (Sight, _) if self.is_measure(&given, LibraryType::Hexes) => value.typed(Type::Number),
            (Cost | Toll, Type::Measure(_)) if !is_length => {
                let unit = self.number(&self.first_unit(&given), Type::Number, span);
                Expr::op(Op::Fraction(Arithmetic::Divide), [value, unit], Type::Number, span)
            }
            _ if column != Sight && self.converts(&given, wanted.present()) => value,
            _ => {
                let message = format!("A terrain chart's `{}` is {}", column.name(), needs(column));
                let help = format!("Here it is {}.", self.a(&given));
                return self.reject(Diagnostic::error(BAD_CHART, message).at(span).help(help));
            }
        };
        let value = self.convert(value, &wanted);
        // A dash bars the ground in the column of costs, and in the others means no effect.
        let dash = match column {
            Cost => Expr::constant(NONE, wanted, span),
            _ => self.open_cell(column, span),
        };
        if cell.ty == given { value } else { cell.is_none().choose(dash, value) }
    }
}

fn needs(column: ChartColumn) -> &'static str {
    match column {
        ChartColumn::Cost => "what each inch or hex costs, as a number",
        ChartColumn::Toll => "a length, or points on a hex map",
        ChartColumn::Stops => "`true` or `false`",
        ChartColumn::Cancels => "a list of terrain",
        ChartColumn::Sight => "a length, or hexes on a hex map",
        ChartColumn::Height => "a number of levels",
        ChartColumn::Cover => "a whole number",
    }
}

fn varying_height(input: &Parameter) -> Diagnostic {
    let message = format!("The height of the ground cannot depend on `{}`", input.name.text);
    let help = "Put `height` in a table whose only input is the terrain.";
    Diagnostic::error(BAD_CHART, message).at(input.name.span).help(help)
}

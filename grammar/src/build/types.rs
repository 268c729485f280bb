//! Types, parameters and signatures.

use super::{Builder, Pair, Parts, Rule};
use crate::Diagnostic;
use crate::tree::*;

impl<'a> Builder<'a> {
    pub(super) fn signature(&mut self, pair: Pair<'a>) -> Signature {
        let mut parts = Parts::of(pair);
        let parameters = self.parameters(&mut parts);
        Signature { parameters, result: parts.next().map(|ty| self.ty(ty)) }
    }

    pub(super) fn parameters(&mut self, parts: &mut Parts<'a>) -> Vec<Parameter> {
        let parameters = parts.repeated(Rule::parameter).map(|pair| {
            let start = self.span(&pair).start;
            let mut parts = Parts::of(pair);
            let mut about = self.annotations(start, &mut parts);
            let name = self.titled(&mut parts, &mut about);
            self.typed(name, about, parts.required(), &mut parts)
        });
        parameters.collect()
    }

    pub(super) fn typed(
        &mut self,
        name: Name,
        about: About,
        ty: Pair<'a>,
        parts: &mut Parts<'a>,
    ) -> Parameter {
        let ty = self.ty(ty);
        let rounding_down = parts.optional(Rule::rounding_down).is_some();
        Parameter { name, about, ty, rounding_down, default: self.exprs(parts).pop() }
    }

    pub(super) fn binding(&mut self, parts: &mut Parts<'a>) -> Binding {
        let ty = parts.optional(Rule::type_).map(|ty| self.ty(ty));
        Binding { ty, value: self.expr(parts.required()) }
    }

    fn ty(&mut self, pair: Pair<'a>) -> Type {
        let span = self.span(&pair);
        let mut parts = Parts::of(pair);
        let mut ty = self.plain_type(parts.required());
        let marks = parts.repeated(Rule::question).count();
        if marks > 1 {
            let error = Diagnostic::error("nested-optional", "A type can be optional only once");
            self.diagnostics.push(error.at(span).help("Write a single `?`."));
        }
        if marks > 0 {
            ty = Type { kind: TypeKind::Optional(Box::new(ty)), span };
        }
        if let Some(yields) = parts.next() {
            let mut parts = Parts::of(yields);
            let mut result = self.plain_type(Parts::of(parts.required()).required());
            if parts.next().is_some() {
                result = Type { kind: TypeKind::Optional(Box::new(result)), span };
            }
            ty = Type { kind: TypeKind::Function(Box::new(ty), Box::new(result)), span };
        }
        ty
    }

    fn plain_type(&mut self, pair: Pair<'a>) -> Type {
        let rule = pair.as_rule();
        let span = self.span(&pair);
        let mut parts = Parts::of(pair);
        let kind = match rule {
            Rule::list_type => TypeKind::List(Box::new(self.ty(parts.required()))),
            Rule::column_types => TypeKind::Columns(self.parameters(&mut parts)),
            Rule::tuple_type => {
                let types: Vec<Type> = parts.map(|ty| self.ty(ty)).collect();
                <[Type; 1]>::try_from(types).map_or_else(TypeKind::Tuple, |[only]| only.kind)
            }
            Rule::bounded_type => {
                let lowest = self.expr(parts.required());
                TypeKind::Bounded(Box::new(lowest), parts.next().map(|b| Box::new(self.expr(b))))
            }
            _ => {
                let name = self.name(parts.required());
                let of = parts.next().map(|pair| self.name(pair));
                let of = of.map(|of| Type { span: of.span, kind: TypeKind::Named(of, None) });
                TypeKind::Named(name, of.map(Box::new))
            }
        };
        Type { kind, span }
    }
}

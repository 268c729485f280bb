//! A name after a dot.

use enfilade_grammar::suggest::{did_you_mean, guess_or_list};
use enfilade_grammar::tree::{self, ExprKind, Name, TypeKind};
use enfilade_grammar::{Diagnostic, Span};
use enfilade_stdlib::library::Special;
use enfilade_values::Type;

use super::{Argument, Value};
use crate::check::function::Key;
use crate::check::{Checker, Want};
use crate::program::{Expr, Kind};
use crate::rules::ItemId;

impl Checker<'_> {
    /// `receiver.name`: a field if there is one, and otherwise `name(receiver)`.
    pub(super) fn field(
        &mut self,
        receiver: &tree::Expr,
        name: &Name,
        want: &Want,
        span: Span,
    ) -> Expr {
        if let Some(id) = self.named_enum(receiver) {
            self.link_type(receiver.span, &Type::Enum(id));
            return self.qualified_case(id, name, Vec::new(), span);
        }
        let mut steps = Vec::new();
        if let Some(secret) = self.secret_of_a_side(receiver, name, &mut steps) {
            return self.read_secret(&secret, span).after(steps);
        }
        // These need the receiver as it is written, which it no longer is once it has been checked.
        let is_special = Special::named(&name.text).is_some() && !self.is_some_field(&name.text);
        if self.is_callable(name) && (is_special || self.needs_a_hint(receiver)) {
            return self.written_call(Some(receiver), name, &[], want, span);
        }
        let mut value = self.value(receiver, &Want::Anything);
        self.note_field(&value.ty, name);
        if let Some(field) = self.unit_field(value.clone(), name, span) {
            return field;
        }
        let fields = if let Type::Record(id) = value.ty.present() {
            &self.types.records[*id].fields[..]
        } else {
            &[]
        };
        let found = fields.iter().position(|field| field.name == name.text);
        let help = match (found, &value.ty) {
            (_, Type::Error) => return Expr::error(span),
            (Some(_), Type::Optional(_)) => {
                let wanted = value.ty.present().clone();
                return self.reject(self.mismatch(&value, &wanted));
            }
            (Some(index), _) => {
                let ty = fields[index].ty.unbounded();
                let is_call = matches!(receiver.unbracketed().kind, ExprKind::Call { .. });
                if is_call && self.read_one_column(&mut value, index, &ty) {
                    return value;
                }
                return Expr { span, ..value.part(index, ty) };
            }
            _ if self.is_callable(name) => {
                let argument =
                    Argument { label: None, span: receiver.span, value: Value::Checked(value) };
                return self.call(name, vec![argument], want, span);
            }
            (_, ty) if matches!(ty.present(), Type::Unit(_)) => {
                return self.no_such_field(&value, name);
            }
            (_, &Type::Enum(id)) if self.types.enums[id].has_fields() => {
                Some("Take a case apart with `match` or `is`, as in `order is advance(by)`.".into())
            }
            (_, Type::Tuple(_)) => Some("Take a tuple apart with `let (a, b) = ...`.".into()),
            _ if fields.is_empty() => did_you_mean(&name.text, self.callable_names()),
            _ => guess_or_list(&name.text, fields.iter().map(|field| field.name.as_str())),
        };
        let message = match value.ty {
            Type::Record(_) => {
                format!("`{}` has nothing called `{}`", self.types.name(&value.ty), name.text)
            }
            _ => format!("There is no `{}` for {}", name.text, self.a(&value.ty)),
        };
        self.reject(Diagnostic::error("unknown-field", message).at(name.span).maybe_help(help))
    }

    /// Whether some record has a field called `name`, or some table a result.
    fn is_some_field(&self, name: &str) -> bool {
        let is_result = |item: ItemId| match self
            .written_signature(item)
            .and_then(|written| written.result.as_ref())
        {
            Some(tree::Type { kind: TypeKind::Columns(results), .. }) => {
                results.iter().any(|result| result.name.text == name)
            }
            _ => false,
        };
        let mut fields = self.types.records.iter().flat_map(|record| &record.fields);
        fields.any(|field| field.name == name) || self.rules.live_items().any(is_result)
    }

    /// Turns a call to a table with several results into one that evaluates a single cell.
    fn read_one_column(&mut self, call: &mut Expr, column: usize, ty: &Type) -> bool {
        let changed = match (&call.kind, call.parts.last_mut()) {
            (Kind::Block, Some(last)) => self.read_one_column(last, column, ty),
            (&Kind::Call(function), _) => match self.keys[function] {
                Key::Item(item)
                    if self.signatures.get(&item).is_some_and(|known| known.has_columns) =>
                {
                    call.kind = Kind::Call(self.request(Key::Column(item, column)));
                    true
                }
                _ => false,
            },
            _ => false,
        };
        if changed {
            call.ty = ty.clone();
        }
        changed
    }
}

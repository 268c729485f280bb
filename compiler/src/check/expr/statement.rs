//! `let`, assignment, and values that are thrown away.

use enfilade_grammar::tree::{self, Binary, Binder, Binding, ExprKind, Name};
use enfilade_grammar::{Diagnostic, Remark, Span, Tip};
use enfilade_stdlib::{ListOp, Op};
use enfilade_values::Type;

use crate::check::battle::{FieldOf, SecretOf};
use crate::check::{Checker, Global, Want};
use crate::program::{Expr, Kind, Variable};

/// What an assignment changes.
enum Holder {
    Variable(Variable),
    Field(FieldOf),
    Secret(SecretOf),
}

impl Checker<'_> {
    pub(super) fn let_binding(
        &mut self,
        mutable: bool,
        binder: &Binder,
        binding: &Binding,
    ) -> Expr {
        let what = if let Binder::Name(name) = binder {
            format!("`{}`", name.text)
        } else {
            "The value".into()
        };
        let declared = binding.ty.as_ref().map(|ty| self.ty(ty));
        let mut value = match &declared {
            Some(ty) => self.check_for(&binding.value, ty, &what),
            None => self.value(&binding.value, &Want::Anything),
        };
        if mutable && declared.is_none() {
            let ty = self.summed_type(&value.ty);
            value = self.convert(value, &ty);
        }
        let declared = match (declared, binder) {
            (Some(declared), _) => declared,
            (None, Binder::Name(name)) if mutable => self.known_type(&value.ty, name),
            (None, _) => value.ty.clone(),
        };
        let (mut steps, leaves) = (Vec::new(), value.ty == Type::Never);
        self.bind_names(binder, value, &declared, mutable, &mut steps);
        Expr::nothing(binding.value.span).after(steps).typed(if leaves {
            Type::Never
        } else {
            Type::Nothing
        })
    }

    /// The type of something that can change, which its first value must settle.
    pub(in crate::check) fn known_type(&mut self, ty: &Type, name: &Name) -> Type {
        if !ty.mentions(&|ty| *ty == Type::Never) {
            return ty.clone();
        }
        let example = if matches!(ty, Type::List(_)) { "[Int] = []" } else { "Int? = none" };
        let error = Diagnostic::error(
            "type-needed",
            format!("I cannot tell what `{}` is to hold", name.text),
        );
        self.reject(
            error.at(name.span).help(format!("Give its type, as in `{}: {example}`.", name.text)),
        )
        .ty
    }

    pub(in crate::check) fn bind_names(
        &mut self,
        binder: &Binder,
        value: Expr,
        ty: &Type,
        mutable: bool,
        steps: &mut Vec<Expr>,
    ) {
        let (binders, span) = match binder {
            Binder::Name(name) => {
                let is_number = self.summed_type(&value.ty) == Type::Int;
                let extent = self.extent(&value).filter(|_| !mutable && is_number);
                let several = self.several_in(&value);
                let local = self.scope.declare(name, ty.clone(), mutable);
                self.scope.locals[local].extent = extent;
                self.scope.locals[local].several = several;
                return steps.push(Expr::set(local, value));
            }
            Binder::Tuple(binders, span) => (binders, *span),
        };
        // A table's several results are declared in the shape of a tuple, and come apart like one.
        let parts: Vec<Type> = match ty {
            Type::Tuple(parts) => parts.to_vec(),
            Type::Record(id)
                if self
                    .signatures
                    .values()
                    .any(|table| table.has_columns && table.result == *ty) =>
            {
                self.types.records[*id].fields.iter().map(|field| field.ty.clone()).collect()
            }
            _ => Vec::new(),
        };
        let fits = parts.len() == binders.len();
        if !fits && *ty != Type::Error {
            let message =
                format!("This names {} parts, but the value is {}", binders.len(), self.a(ty));
            self.report(Diagnostic::error("wrong-type", message).at(span));
        }
        let held = self.hold(value, steps);
        for (index, binder) in binders.iter().enumerate() {
            let part = if fits { parts[index].clone() } else { Type::Error };
            self.bind_names(
                binder,
                held.clone().part(index, part.unbounded()),
                &part,
                mutable,
                steps,
            );
        }
    }

    /// The variable that `target` names, with its declared type.
    pub(in crate::check) fn variable(&mut self, target: &tree::Expr) -> Option<(Variable, Type)> {
        let text = self.excerpt(target.span);
        let cannot = |help: Remark| {
            Diagnostic::error("cannot-change", format!("`{text}` cannot be changed"))
                .at(target.span)
                .help(help)
        };
        let Some(name) = target.as_name() else {
            self.report(cannot(match target.kind {
                ExprKind::Field(..) => {
                    "A record never changes. Build a new one, and put that in the `var`.".into()
                }
                _ => "Only a `var` can be changed. To compare, write `==`.".into(),
            }));
            return None;
        };
        if let Some(id) = self.scope.find(name) {
            self.link_place(target.span, self.scope.locals[id].name.span);
            let local = &self.scope.locals[id];
            if local.mutable {
                return Some((Variable::Local(id), local.declared.clone()));
            }
            let help = match self.files.text(target.span.file)[..local.name.span.start]
                .trim_end()
                .ends_with("let")
            {
                true => "Change its `let` to `var`.".to_owned(),
                false => format!("Make a copy that can change: `var {name} = {name}`."),
            };
            self.report(cannot(help.into()).label(local.name.span, "this is not a `var`"));
            return None;
        }
        let (reported, value) = (self.diagnostics.len(), self.infer(target));
        if let Some(error) =
            self.diagnostics[reported..].last_mut().filter(|error| error.code == "unknown-name")
        {
            error.help = error
                .help
                .take()
                .filter(|help| help.as_guess().is_some())
                .or(Some(format!("To make a new name, write `let {name} = ...`.").into()));
            self.scope.declare(
                &Name { text: name.to_owned(), span: target.span },
                Type::Error,
                true,
            );
        }
        let global = value.walk().find_map(|part| {
            if let Kind::Get(variable) = part.kind { Some(variable) } else { None }
        });
        match global {
            Some(Variable::Global(index)) if !self.is_unit_name(name, target.span) => {
                let Global::Var(item) = *self.globals.get_index(index)?.0 else { return None };
                Some((Variable::Global(index), self.value_of(item, target.span).ty))
            }
            _ => {
                let help = Remark::from("Only a `var` can change during a game. ")
                    .then(Tip::ChangeSetting);
                self.diagnostics.extend((value.ty != Type::Error).then(|| cannot(help)));
                None
            }
        }
    }

    pub(super) fn assign(
        &mut self,
        target: &tree::Expr,
        op: Option<Binary>,
        value: &tree::Expr,
        span: Span,
    ) -> Expr {
        let (whole, place) = match &target.kind {
            ExprKind::Index(list, place) => (&**list, Some(place)),
            _ => (target, None),
        };
        let mut steps = Vec::new();
        let Some((holder, all, declared)) = self.holder(whole, &mut steps) else {
            self.expr(value, &Want::Like(Type::Error));
            return Expr::nothing(span);
        };
        let what = format!("`{}`", self.excerpt(whole.span));
        let place = place.map(|place| {
            let place = self.check(place, &Type::Int);
            self.hold(place, &mut steps)
        });
        let current = match (&place, &all.ty) {
            (None, _) => all.clone(),
            (Some(place), Type::List(item)) => Expr::op(
                Op::List(ListOp::Item),
                [all.clone(), place.clone()],
                (**item).clone(),
                target.span,
            ),
            (Some(_), _) => return self.infer(target).typed(Type::Nothing),
        };
        let ty = current.ty.clone();
        let mut new = match op {
            None => self.check(value, &ty),
            Some(op) => {
                let value = self.value(value, &Want::Like(ty.clone()));
                let result = self.arithmetic(op, current, value, span);
                if result.ty == Type::Number && ty == Type::Int {
                    let help = format!("Round what is added, or declare {what} as a `Number`.");
                    return self
                        .reject(self.mismatch(&result, &ty).help(help))
                        .typed(Type::Nothing);
                }
                self.convert(result, &ty)
            }
        };
        if let Some(place) = place {
            let item = self.hold(new, &mut steps);
            new = Expr::op(
                Op::List(ListOp::WithItem),
                [all.clone(), place, item],
                all.ty,
                target.span,
            );
        }
        let new = self.convert_for(new, &declared, &what);
        match holder {
            Holder::Variable(variable) => Expr::statement(Kind::Set(variable), [new], span),
            Holder::Field(field) => self.write_field(field, new, span),
            Holder::Secret(secret) => self.write_secret(&secret, new, span),
        }
        .after(steps)
    }

    /// What `target` names, an expression that reads it, and its declared type.
    fn holder(
        &mut self,
        target: &tree::Expr,
        steps: &mut Vec<Expr>,
    ) -> Option<(Holder, Expr, Type)> {
        if let Some(secret) = self.secret_named(target, steps) {
            let value = self.read_secret(&secret, target.span);
            let declared = self.type_of_secret(&secret);
            return Some((Holder::Secret(secret), value, declared));
        }
        if let ExprKind::Field(receiver, name) = &target.kind
            && self.named_enum(receiver).is_none()
        {
            let unit = self.value(receiver, &Want::Anything);
            if matches!(unit.ty.present(), Type::Unit(_) | Type::Error) {
                let unit = self.hold(unit, steps);
                let (field, declared) = self.field_to_change(unit.clone(), name)?;
                return Some((
                    Holder::Field(field),
                    self.unit_field(unit, name, target.span)?,
                    declared,
                ));
            }
        }
        let (variable, declared) = self.variable(target)?;
        let value = Expr::new(Kind::Get(variable), [], declared.unbounded(), target.span);
        Some((Holder::Variable(variable), value, declared))
    }

    pub(super) fn discard(&mut self, value: Expr, written: &tree::Expr) -> Expr {
        let is_purposeful = match &written.unbracketed().kind {
            ExprKind::Call { .. } | ExprKind::Field(..) => {
                value.walk().any(|part| matches!(part.kind, Kind::Call(_) | Kind::Set(_)))
            }
            ExprKind::Binary(Binary::Otherwise, ..) => {
                value.walk().any(|part| part.ty == Type::Never)
            }
            ExprKind::Dice { .. } => true,
            _ => false,
        };
        if is_purposeful || matches!(value.ty, Type::Nothing | Type::Never | Type::Error) {
            return value;
        }
        let help = match &written.kind {
            ExprKind::Binary(Binary::Equal, ..) if !self.scope.in_example => {
                "To change a `var`, write `=`."
            }
            ExprKind::Binary(Binary::Add | Binary::Subtract, left, _)
                if left
                    .as_name()
                    .and_then(|name| self.scope.find(name))
                    .is_some_and(|local| self.scope.locals[local].mutable) =>
            {
                "To change a `var`, write `+=` or `-=`."
            }
            _ if self.scope.in_example && value.ty == Type::Bool => {
                "To test it, begin the line with `expect`."
            }
            _ => {
                "Name it with `let`, or make it the last line of a rule that says what it gives, \
                 with `->`."
            }
        };
        let is_operator = matches!(
            written.unbracketed().kind,
            ExprKind::Unary(..) | ExprKind::Binary(..) | ExprKind::As(..)
        );
        let complain = if is_operator { Diagnostic::error } else { Diagnostic::warning };
        self.report(
            complain("unused-value", "This value is worked out and then thrown away")
                .at(written.span)
                .help(help),
        );
        value
    }
}

//! Questions that are asked in real terms, and a game's answers to them.

use enfilade_grammar::Diagnostic;
use enfilade_grammar::suggest::{did_you_mean, quoted_list};
use enfilade_grammar::tree::{self, Binary, Name, answer_name};
use enfilade_values::Type;
use indexmap::IndexSet;

use super::calls::Calls;
use super::function::Key;
use super::scope::Returns;
use super::{Checker, Global, Want};
use crate::program::{DECLINED, Expr, Kind, Variable};
use crate::rules::{Item, ItemId};

impl Checker<'_> {
    pub(super) fn ask(
        &mut self,
        question: &Item,
        parameters: &[(String, Expr)],
        result: &Type,
    ) -> Expr {
        let Name { text, span } = &question.name;
        let types = parameters.iter().map(|(_, value)| &value.ty).chain([result]);
        if types.into_iter().any(|ty| self.may_hold_a_unit(ty)) {
            let error = Diagnostic::error(
                "bad-question",
                "A question is put to any game, so it cannot take or give a unit",
            );
            return self.reject(
                error
                    .at(*span)
                    .help("Ask in real terms, such as Men and Distance, or write a `rule`."),
            );
        }
        let Some(answer) = self.rules.own("answer", &answer_name(text)) else {
            return self
                .plain_text(&format!("These rules do not answer `{text}`"), *span)
                .stop_with(DECLINED);
        };
        let values: Vec<Expr> = parameters.iter().map(|(_, value)| value.clone()).collect();
        Expr::new(Kind::Call(self.request(Key::Item(answer))), values, result.unbounded(), *span)
    }

    pub(super) fn may_hold_a_unit(&self, ty: &Type) -> bool {
        let (mut pending, mut seen) = (vec![ty], Vec::new());
        while let Some(ty) = pending.pop() {
            match ty {
                Type::Unit(_) => return true,
                _ if seen.contains(&ty) => continue,
                Type::Record(id) => {
                    pending.extend(self.types.records[*id].fields.iter().map(|field| &field.ty))
                }
                Type::Enum(id) => pending.extend(
                    self.types.enums[*id]
                        .cases
                        .iter()
                        .flat_map(|case| &case.fields)
                        .map(|field| &field.ty),
                ),
                _ => pending.extend(ty.parts()),
            }
            seen.push(ty);
        }
        false
    }

    /// An answer gets an empty table, and whatever it changes is put back. Which globals that takes
    /// is known only when every function has been checked.
    pub(super) fn isolate_questions(&mut self, global_types: &[Type], calls: &Calls) {
        for function in 0..self.functions.len() {
            if !matches!(self.keys[function], Key::Item(item) if self.rules.items[item].keyword == "question")
            {
                continue;
            }
            if self.reach(calls, function).any(|part| self.is_listed_unit(part)) {
                let reason = "This scenario's special rules depend on its own troops, so ask its game instead";
                let span = self.functions[function].body.span;
                self.functions[function].body = self.plain_text(reason, span).stop_with(DECLINED);
                continue;
            }
            let touched = self.reach(calls, function).filter_map(|part| match part.kind {
                Kind::Get(Variable::Global(global)) | Kind::Set(Variable::Global(global)) => {
                    Some(global)
                }
                _ => None,
            });
            let touched: IndexSet<usize> = touched.collect();
            let body = std::mem::take(&mut self.functions[function].body);
            let (span, mut before, mut after) = (body.span, Vec::new(), Vec::new());
            // These locals come after any that the function has: its parameters.
            let spare = self.functions[function].parameters.len();
            for (local, global) in (spare + 1..).zip(touched) {
                let (variable, ty) = (Variable::Global(global), global_types[global].unbounded());
                let set = |value| Expr::statement(Kind::Set(variable), [value], span);
                before.push(Expr::set(local, Expr::new(Kind::Get(variable), [], ty.clone(), span)));
                after.push(set(Expr::new(Kind::Get(Variable::Local(local)), [], ty.clone(), span)));
                let Some((key, &first_value)) = self.globals.get_index(global) else { continue };
                let is_the_games_own = matches!(key, Global::Var(item) if !self.is_in_library(self.rules.items[*item].name.span));
                if !is_the_games_own || self.may_hold_a_unit(&ty) {
                    before.push(set(Expr::constant(first_value, ty, span)));
                }
            }
            let answer = Expr::new(Kind::Get(Variable::Local(spare)), [], body.ty.clone(), span);
            before.push(Expr::set(spare, body));
            self.functions[function].body = answer.after([before, after].concat());
        }
    }

    /// An answer names the inputs that it heeds. It declines if any other is not at its default, so a
    /// question can gain an input and no older answer will quietly ignore it.
    pub(super) fn answer(
        &mut self,
        item: ItemId,
        question: &Name,
        inputs: &[Name],
        body: &tree::Expr,
        parameters: &[(String, Expr)],
    ) -> Expr {
        if self.rules.own("question", &question.text).is_none() {
            let questions = self.rules.declarations().filter(|item| item.keyword == "question");
            let help = did_you_mean(&question.text, questions.map(|item| item.name.text.as_str()))
                .unwrap_or_else(|| "The bundled questions come in with `use situations`.".into());
            let error = Diagnostic::error(
                "unknown-name",
                format!("There is no question called `{}`", question.text),
            );
            return self.reject(error.at(question.span).help(help));
        }
        let written = self.written_parameters(item);
        let is_named = |name: &str| inputs.iter().any(|input| input.text == name);
        let needed =
            written.iter().filter(|input| input.default.is_none() || is_named(&input.name.text));
        if !needed.map(|input| &input.name.text).eq(inputs.iter().map(|input| &input.text)) {
            let names = quoted_list(parameters.iter().map(|(name, _)| name.as_str()), "and");
            let error = Diagnostic::error(
                "wrong-inputs",
                "An answer names the inputs of its question, in their order",
            );
            return self.reject(
                error
                    .at(question.span)
                    .help(format!("They are {names}. One that has a default may be left out.")),
            );
        }
        let (mut steps, span) = (Vec::new(), question.span);
        for (place, (name, value)) in
            parameters.iter().enumerate().filter(|(_, (name, _))| !is_named(name))
        {
            let earlier = parameters[..place].iter().map(|(_, value)| value.clone()).collect();
            let usual = self.default_of(item, place, earlier, span);
            let reason =
                self.plain_text(&format!("These rules take no account of `{name}` here"), span);
            steps.push(
                self.compare(Binary::NotEqual, value.clone(), usual, span)
                    .then(reason.stop_with(DECLINED)),
            );
            self.scope.visible.shift_remove(name);
        }
        let result = self.signature(item).result.clone();
        self.scope.returns = Returns::Declared(result.clone());
        self.expr(body, &Want::Exactly(result)).after(steps)
    }
}

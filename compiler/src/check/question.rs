//! Questions that are asked in real terms, and a game's answers to them.

use enfilade_grammar::Diagnostic;
use enfilade_grammar::tree::{self, Binary, Name, answer_name};
use enfilade_stdlib::Type;

use super::function::Key;
use super::scope::Returns;
use super::{Checker, Want};
use crate::flatten::{Item, ItemId};
use crate::program::{DECLINED, Expr, Kind};
use crate::suggest::{did_you_mean, quoted_list};

impl Checker<'_> {
    pub(super) fn ask(
        &mut self,
        question: &Item,
        parameters: &[(String, Expr)],
        result: &Type,
    ) -> Expr {
        let Name { text, span } = &question.name;
        let Some(answer) = self.rules.own("answer", &answer_name(text)) else {
            return self
                .plain_text(&format!("These rules do not answer `{text}`"), *span)
                .stop_with(DECLINED);
        };
        let values: Vec<Expr> = parameters.iter().map(|(_, value)| value.clone()).collect();
        Expr::new(Kind::Call(self.request(Key::Item(answer))), values, result.unbounded(), *span)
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
                .unwrap_or_else(|| {
                    "The bundled questions come in with `use situations`.".to_owned()
                });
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

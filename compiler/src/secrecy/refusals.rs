//! Where a secret can be neither kept nor supposed away, the battle stops, and does not go on wrongly.

use enfilade_grammar::Span;
use enfilade_stdlib::secrecy::SecrecyOp;
use enfilade_stdlib::{NONE, Op, Type};

use super::steps::Follower;
use super::writing::*;
use super::{Pass, Rewrite};
use crate::program::{DecisionPart, Expr, Failure, Function, FunctionId, Kind, Secrecy, Weighing};

/// `message` ends with the name of the `side`, if there is one.
fn refusal(message: String, side: Option<&Expr>, help: &str, span: Span) -> Expr {
    let message = [message].into_iter().chain(side.map(|_| String::new())).collect();
    let failure =
        Failure { code: "secret-shown", message, help: Some(help.to_owned()), in_decimals: true };
    Expr::statement(Kind::Fail(failure), Vec::from_iter(side.cloned().map(Expr::title)), span)
}

/// The line of a decision that `step` is, or that it gives a name to.
fn line_of(step: &Expr) -> Option<Weighing> {
    match (step.marker(), &step.kind) {
        (Some((Secrecy::Weighing(line), _)), _) => Some(line),
        (_, Kind::Set(_) | Kind::Quiet | Kind::Pure(_)) => line_of(&step.parts[0]),
        _ => None,
    }
}

/// The options that a [`Kind::Decide`] offers, and how many may be taken.
fn offer(asking: &Expr) -> Expr {
    let parts =
        [DecisionPart::Options, DecisionPart::HowMany].map(|it| asking.parts[it as usize].clone());
    Expr::op(Op::Build, parts, Type::Int, asking.span)
}

impl Pass<'_> {
    pub(super) fn true_options(&mut self, decision: FunctionId) -> Function {
        let Function { parameters, body, .. } = &self.originals[decision];
        let blocks = body.walk().filter(|part| matches!(part.kind, Kind::Block));
        let lines = blocks
            .flat_map(|block| &block.parts)
            .filter(|it| line_of(it) == Some(Weighing::Options));
        let asking = body.walk().find(|part| matches!(part.kind, Kind::Decide));
        let body = asking.map_or(word(0), offer).after(lines.cloned().collect::<Vec<_>>());
        Function { parameters: parameters.clone(), ..Function::giving(body) }
    }
}

impl Follower<'_, '_> {
    /// The steps that begin a decision of `side`'s.
    pub fn refuse_what_cannot_be_supposed(&mut self, side: &Expr) -> Vec<Expr> {
        if !self.pass.plan.guards_decisions {
            return Vec::new();
        }
        let Function { name, parameters, body, .. } = self.original;
        let inputs = parameters.iter().map(|(input, value)| {
            let mut label = joined(&self.labels_read(value));
            // To be asked about a unit at all gives away whatever led to the asking.
            if matches!(value.ty, Type::Unit(_)) {
                label = apply(SecrecyOp::Without, [label, local(self.control[0])]);
            }
            let message = format!("The input `{input}` of `{name}` depends on a secret that is kept from ");
            let help = "If that side is meant to know the secret, `reveal` it first. If not, work the \
                        input out inside the decision, where the secret reads as its default.";
            self.pass.is_kept_from(label, side.clone()).then(refusal(message, Some(side), help, value.span))
        });
        let read = self.pass.facts[self.id]
            .holders_read
            .iter()
            .map(|it| (*it, &self.pass.plan.holders[it]));
        let vars = read.filter(|(_, holder)| holder.kind.is_none()).map(|(var, holder)| {
            let message = format!(
                "`{name}` reads `{}`, which has been changed both by the secrets of another side and by \
                 those of ",
                holder.name
            );
            let help = "Give each side a `var` of its own, or a field of one of its units. Or change it \
                        only after the `reveal`.";
            let test = self.pass.on_covers(SecrecyOp::IsShared, var, vec![side.clone(), global(var)]);
            test.then(refusal(message, Some(side), help, body.span))
        });
        let vars = self.pass.nothing_is_covered().negated().then(steps(vars.collect::<Vec<_>>()));
        inputs.chain([vars]).collect()
    }

    /// Options that were worked out from suppositions must be the ones that the rules really allow.
    pub fn refuse_false_options(&mut self, asking: &Expr) -> Option<Expr> {
        if !self.pass.plan.guards_decisions || self.pass.facts[self.id].holders_read.is_empty() {
            return None;
        }
        let Function { name, parameters, .. } = self.original;
        let inputs: Vec<Expr> = parameters.iter().map(|(_, input)| input.clone()).collect();
        let truth =
            call(self.pass.request(Rewrite::TrueOptions(self.id)), inputs, Type::Int).quiet();
        let message = format!(
            "The options of `{name}` depend on something that was changed by a secret, and is kept from "
        );
        let help = "`reveal` the secret when it is acted on. To keep the change hidden, make it to a \
                    `secret` field, which reads as its default to the other side.";
        let side = asking.parts[DecisionPart::Side as usize].clone();
        let span = asking.parts[DecisionPart::Options as usize].span;
        let are_true =
            self.pass.nothing_is_covered().or(Expr::test(Op::Equal, truth, offer(asking)));
        Some(are_true.negated().then(refusal(message, Some(&side), help, span)))
    }

    /// Before a unit is made by `making`, whose inputs have these `labels`.
    pub fn refuse_secrets_on_a_new_unit(&self, making: &Expr, labels: &[Label]) -> Vec<Expr> {
        let shown =
            making.callee().and_then(|maker| Some((maker, self.pass.plan.makers.get(&maker)?)));
        let Some((maker, shown)) = shown.filter(|_| self.pass.plan.guards_decisions) else {
            return Vec::new();
        };
        let refusals = shown.iter().filter(|&&input| !labels[input].is_empty()).map(|&input| {
            let field = &self.pass.originals[maker].parameters[input].0;
            let message =
                format!("Everybody sees a new unit's `{field}`, and this one depends on a secret");
            let help = "`reveal` the secret first, or keep it in a `secret` field of the new unit.";
            let is_secret = self.pass.is_kept_from(joined(&labels[input]), word(NONE));
            is_secret.then(refusal(message, None, help, making.span))
        });
        refusals.collect()
    }
}

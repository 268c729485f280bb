//! Where a secret can be neither kept nor supposed away, the battle stops, and does not go on wrongly.

use enfilade_grammar::Span;
use enfilade_stdlib::Op;
use enfilade_stdlib::secrecy::{Concealment, SecrecyOp};
use enfilade_values::{NONE, Type};

use super::state::Supposition;
use super::steps::Follower;
use super::writing::*;
use super::{Pass, Rewrite};
use crate::program::{
    DecisionPart, Expr, Failure, Function, FunctionId, JudgedPart, Kind, Note, Secrecy, Stage,
    Weighing,
};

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

/// The steps of a decision's `body` that bear on any of these things, in order.
fn lines_on(body: &Expr, bearings: &[Weighing]) -> Vec<Expr> {
    let blocks = body.walk().filter(|part| matches!(part.kind, Kind::Block));
    let steps = blocks.flat_map(|block| &block.parts);
    steps.filter(|it| line_of(it).is_some_and(|line| bearings.contains(&line))).cloned().collect()
}

impl Pass<'_> {
    pub(super) fn true_options(&mut self, decision: FunctionId) -> Function {
        let Function { parameters, body, .. } = &self.originals[decision];
        let asking = body.walk().find(|part| matches!(part.kind, Kind::Decide));
        let body = asking.map_or(word(0), offer).after(lines_on(body, &[Weighing::Options]));
        Function { parameters: parameters.clone(), ..Function::giving(body) }
    }

    pub(super) fn true_finding(&mut self, decision: FunctionId) -> Function {
        let Function { parameters, body, .. } = &self.originals[decision];
        let judged =
            body.walk().find(|it| matches!(it.kind, Kind::Note(Note::Stage(Stage::PointJudged))));
        let [found, point] = [JudgedPart::Found, JudgedPart::Point]
            .map(|part| judged.map_or(word(0), |judged| judged.parts[part as usize].clone()));
        let body = found.after(lines_on(body, &[Weighing::Options, Weighing::Anywhere]));
        let parameters = parameters.iter().cloned().chain([(String::new(), point)]).collect();
        Function { parameters, ..Function::giving(body) }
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
        let hidden =
            parameters.iter().filter_map(|(input, value)| self.keep_out_hidden(input, value, side));
        hidden.chain(inputs).chain([vars]).collect()
    }

    /// The step that leaves the units that `side` cannot see out of a decision's input, or else stops.
    fn keep_out_hidden(&self, input: &str, value: &Expr, side: &Expr) -> Option<Expr> {
        let local = value.local_read().filter(|_| self.pass.is_watched(&value.ty))?;
        if is_list_of_units(&value.ty) {
            let unseen = self.pass.unseen_by(side.clone());
            return Some(Expr::set(
                local,
                self.pass.concealing(Concealment::Units, value.clone(), unseen),
            ));
        }
        let name = &self.original.name;
        let message = format!("The input `{input}` of `{name}` has a unit that is hidden from ");
        let help = "`spot` the unit first, or pass over it with `is_hidden`. Or find the unit inside the \
                    decision, where hidden enemies are absent.";
        let is_hidden = self.pass.is_kept_from(self.pass.look(value), side.clone());
        Some(is_hidden.then(refusal(message, Some(side), help, value.span)))
    }

    /// Options that were worked out from suppositions must be the ones that the rules really allow.
    pub fn refuse_false_options(&mut self, asking: &Expr) -> Option<Expr> {
        let side = &asking.parts[DecisionPart::Side as usize];
        let supposed = offer(asking).at(asking.parts[DecisionPart::Options as usize].span);
        self.refuse_unless_true(supposed, Rewrite::TrueOptions(self.id), None, side)
    }

    /// So must the option that `anywhere` has made of a point. A refusal of the point gives nothing away.
    pub fn refuse_a_false_finding(&mut self, judged: &Expr) -> Option<Expr> {
        let [found, point, side] = [JudgedPart::Found, JudgedPart::Point, JudgedPart::Side]
            .map(|part| judged.parts[part as usize].clone());
        let size = found.clone().size();
        let test =
            self.refuse_unless_true(found, Rewrite::TrueFinding(self.id), Some(point), &side);
        Some(Expr::test(Op::Equal, size, word(0)).negated().then(test?))
    }

    /// Stops the battle if `supposed` is not what the function `truth` gives for the decision's inputs
    /// and any `point`.
    fn refuse_unless_true(
        &mut self,
        supposed: Expr,
        truth: Rewrite,
        point: Option<Expr>,
        side: &Expr,
    ) -> Option<Expr> {
        if !self.pass.plan.guards_decisions || self.pass.facts[self.id].holders_read.is_empty() {
            return None;
        }
        let Function { name, parameters, .. } = self.original;
        let inputs: Vec<Expr> =
            parameters.iter().map(|(_, input)| input.clone()).chain(point).collect();
        let truth = call(self.pass.request(truth), inputs, Type::Int).quiet();
        // A side may try what a hidden unit will turn out to prevent.
        let truth = match self.pass.plan.hiding {
            Some(_) => {
                let viewer = global(self.pass.plan.viewer);
                self.pass.supposing(Supposition::Table, viewer, truth, &mut self.spare)
            }
            None => truth,
        };
        let message = format!(
            "The options of `{name}` depend on something that was changed by a secret, and is kept from "
        );
        let help = "`reveal` the secret when it is acted on. To keep the change hidden, make it to a \
                    `secret` field, which reads as its default to the other side.";
        let span = supposed.span;
        let are_true = self.pass.nothing_is_covered().or(Expr::test(Op::Equal, truth, supposed));
        Some(are_true.negated().then(refusal(message, Some(side), help, span)))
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

//! A side may imagine how a battle goes on from its own decision, on a copy without the others' secrets.
//!
//! The rules that are under way in that copy may still hold what they worked out from those secrets, such as
//! a list of the units that are to charge. So as each of them is come back to, it goes on only if it holds no
//! such thing.

use enfilade_stdlib::Op;
use enfilade_values::Type;

use super::steps::Follower;
use super::writing::*;
use crate::program::{Expr, Failure, Kind};

/// A rule that holds more labels than this is taken to hold a secret, since each call would list them all.
const LABELS_TESTED: usize = 200;

impl Follower<'_, '_> {
    /// `call`, which may come to a decision, and then the test of whether to go on.
    pub fn leave_if_imagined(&mut self, call: Expr) -> Expr {
        if self.is_the_librarys() {
            return call;
        }
        let imaginer = || global(self.pass.globals.imaginer);
        let holds_a_secret = match self.held.len() > LABELS_TESTED {
            true => Expr::truth(true, call.span),
            false => self
                .pass
                .is_kept_from(joined(&[&self.held[..], &self.control].concat()), imaginer()),
        };
        let before = self.spare.next();
        let has_been_copied = Expr::test(Op::Equal, local(before), imaginer()).negated();
        let opening = Expr::set(before, imaginer());
        let test = has_been_copied.and(holds_a_secret).then(self.leave(&call));
        self.spare.followed_by(call, vec![test]).after([opening])
    }

    fn leave(&self, call: &Expr) -> Expr {
        if self.original.result == Type::Nothing && self.folds == 0 {
            return Expr::statement(Kind::Return, [Expr::nothing(call.span)], call.span);
        }
        let failure = Failure {
            code: "secret-shown",
            message: vec![
                "This cannot be imagined any further, since it rests on another side's secret"
                    .into(),
            ],
            help: None,
            in_decimals: true,
        };
        Expr::statement(Kind::Fail(failure), [], call.span)
    }
}

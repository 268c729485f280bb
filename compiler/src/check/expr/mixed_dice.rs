//! Dice of several kinds that a reader could take for one pool.

use enfilade_grammar::Diagnostic;
use enfilade_grammar::tree::{Binary, Expr, ExprKind};

use crate::check::Checker;

const KEEPERS: [&str; 4] = ["highest", "lowest", "drop_highest", "drop_lowest"];

fn is_dice(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Dice { .. })
}

/// The left side of a dot, and the name on its right.
fn dotted(expr: &Expr) -> Option<(&Expr, &str)> {
    match &expr.kind {
        ExprKind::Field(receiver, name) | ExprKind::Call { receiver: Some(receiver), name, .. } => {
            Some((receiver, &name.text))
        }
        _ => None,
    }
}

impl Checker<'_> {
    pub(super) fn object_to_mixed_dice(&mut self, written: &Expr) {
        let objection = self.keeping_from_a_sum(written).or_else(|| self.sorting_pools(written));
        objection.into_iter().for_each(|objection| self.report(objection));
    }

    /// `1d6 + 1d8.highest(1)`
    fn keeping_from_a_sum(&self, written: &Expr) -> Option<Diagnostic> {
        let ExprKind::Binary(Binary::Add, left, right) = &written.kind else { return None };
        let before =
            if let ExprKind::Binary(Binary::Add, _, last) = &left.kind { last } else { left };
        let (dice, keeper) =
            std::iter::successors(dotted(right), |(receiver, _)| dotted(receiver)).last()?;
        (is_dice(before) && is_dice(dice) && KEEPERS.contains(&keeper)).then(|| {
            let (dice, alone) = (self.excerpt(dice.span), self.excerpt(right.span));
            let message = format!("It is not clear whether `{keeper}` is of all these dice, or only of the {dice}");
            Diagnostic::objection("mixed-dice", message).at(written.span).help(format!(
                "For only those, write `({alone})`. For all, list each die and sort them: the best two of three are \
                 `[d6, d8, d12].sorted.reversed.take(2).sum`."
            ))
        })
    }

    /// `[2d6, 1d8].sorted`
    fn sorting_pools(&self, written: &Expr) -> Option<Diagnostic> {
        let (list, "sorted") = dotted(written)? else { return None };
        let ExprKind::List(items) = &list.kind else { return None };
        let text = |expr: &Expr| self.files.slice(expr.span);
        let is_several = |item: &&Expr| matches!(&item.kind, ExprKind::Dice { count: Some(count), .. } if text(count) != "1");
        let several = items.iter().find(is_several)?;
        items.iter().any(|item| is_dice(item) && text(item) != text(several)).then(|| {
            let dice = self.excerpt(several.span);
            let message = format!("It is not clear whether the {dice} is sorted as one total, or die by die");
            Diagnostic::objection("mixed-dice", message).at(several.span).help(format!(
                "For its total, write `{dice}.sum`. For its dice, list each, as in `[d6, d6, d8]`, or add the lists, as in \
                 `(2d6.sorted + 1d8.sorted).sorted`."
            ))
        })
    }
}

//! Puts in the steps by which a loop passes over distant units.

use enfilade_stdlib::Op;

use super::{Label, Lowering};
use crate::flow::distant::{Shortcut, shortcut};
use crate::flow::{Action, Operand};
use crate::program::Expr;

impl Lowering<'_> {
    pub(super) fn look_for_shortcut(&mut self, lap: &Expr) {
        let found = self.purity().and_then(|purity| shortcut(self.program, purity, lap));
        self.shortcuts.extend(found);
    }

    /// The shortcut that is taken after `site`, if there is one.
    pub(super) fn shortcut_at(&mut self, site: &Expr) -> Option<Shortcut> {
        let at = self.shortcuts.iter().position(|it| std::ptr::eq(it.site, site))?;
        Some(self.shortcuts.swap_remove(at))
    }

    pub(super) fn value_with_shortcut(&mut self, site: &Expr, shortcut: &Shortcut) -> Operand {
        let value = self.value(site);
        let [far, onwards] = [(); 2].map(|()| self.label());
        if let Some(word) = shortcut.far {
            let operands = vec![value, Operand::Const(word)];
            let is_far = self.compute(Action::Op(Op::Equal), operands, site.span);
            self.leave(Action::Branch([far, onwards]), vec![is_far], site.span);
        }
        self.skip(far, shortcut, site);
        self.begin(onwards, site.span);
        value
    }

    pub(super) fn test_with_shortcut(
        &mut self,
        site: &Expr,
        shortcut: &Shortcut,
        mut labels: [Label; 2],
    ) {
        let far = self.label();
        let way = usize::from(shortcut.far == Some(0));
        let onwards = std::mem::replace(&mut labels[way], far);
        self.test(site, labels);
        self.skip(far, shortcut, site);
        self.leave(Action::Jump(onwards), Vec::new(), site.span);
    }

    fn skip(&mut self, label: Label, shortcut: &Shortcut, site: &Expr) {
        self.begin(label, site.span);
        let operands = shortcut.operands.iter().map(|operand| self.value(operand)).collect();
        let place = self.local(shortcut.place).0;
        self.emit(Action::Op(Op::Nearby(shortcut.skip)), operands, Some(place), site.span);
    }
}

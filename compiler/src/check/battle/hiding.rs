//! What the checker does for hidden units, and what it tells the pass that follows secrets of them.

use std::collections::BTreeMap;

use enfilade_grammar::Span;
use enfilade_stdlib::library::{LibraryRule, LibraryType, LibraryValue, UnitLine};
use enfilade_stdlib::secrecy::Concealment;
use enfilade_stdlib::{ListOp, Op, UnitOp};
use enfilade_values::{NONE, Type, Word};

use crate::check::function::Key;
use crate::check::{Checker, Global};
use crate::program::Expr;
use crate::secrecy::HidingPlan;

/// The library's lists that have an item for every unit, and the item of one that has never been seen.
const COLUMNS: [(LibraryValue, Option<Word>); 5] = [
    (LibraryValue::Footprints, Some(NONE)),
    (LibraryValue::Hexes, Some(NONE)),
    (LibraryValue::Facings, Some(0)),
    (LibraryValue::IsSolid, None),
    (LibraryValue::Parents, None),
];

impl Checker<'_> {
    /// A decision is checked differently in a game with secrets, and may be checked before any rule that
    /// hides a unit. So the text is searched first; a false alarm changes no result.
    pub(super) fn look_for_hiding(&mut self) {
        let is_listed = self.battle.forces.iter().any(|listed| listed.is_hidden);
        self.battle.may_hide = is_listed && self.is_offered(LibraryRule::Hide);
        self.rules.own_texts().for_each(|text| self.look_for_hiding_in(text));
    }

    pub(in crate::check) fn look_for_hiding_in(&mut self, text: &str) {
        let is_called = text.contains("hide(") || text.contains(".hide");
        self.battle.may_hide |= is_called && self.is_offered(LibraryRule::Hide);
    }

    /// `making` a unit of the order of battle, and then hiding it if its line says so.
    pub(super) fn hidden_if_listed_so(&mut self, place: usize, making: Expr) -> Expr {
        if !self.battle.forces[place].is_hidden || !self.battle.may_hide {
            return making;
        }
        let span = making.span;
        let unit = self.listed_unit(place, span);
        self.call_library(LibraryRule::Hide, [unit], span).after([making])
    }

    /// Every unit that has been made, but for any that are hidden from the side that is deciding.
    pub(super) fn roster_as_seen(&mut self, span: Span) -> Expr {
        let roster = self.library_value(LibraryValue::Roster, span);
        if !self.battle.may_hide {
            return roster;
        }
        let unseen = self.library_value(LibraryValue::Unseen, span);
        Expr::op(Op::List(ListOp::Without), [roster, unseen], Type::Unit(None).list(), span)
    }

    /// A condition and its branch, which leave a `line` blank for a unit that is not seen. The rules' own
    /// line may ask where the unit is.
    pub(super) fn line_of_an_unseen(
        &mut self,
        unit: &Expr,
        line: UnitLine,
        result: &Type,
    ) -> Vec<Expr> {
        let blank = match line {
            UnitLine::Status if self.battle.may_hide => self.plain_text("", unit.span),
            UnitLine::Strength if self.battle.may_hide => {
                Expr::constant(NONE, result.clone(), unit.span)
            }
            _ => return Vec::new(),
        };
        let unseen = self.library_value(LibraryValue::Unseen, unit.span);
        vec![Expr::test(Op::Unit(UnitOp::Has), unseen, unit.clone()), blank]
    }

    /// The `message` that a unit has no place, with a likely reason if any unit is unseen.
    pub(super) fn with_word_of_hiding(&mut self, message: Expr) -> Expr {
        if !self.battle.may_hide {
            return message;
        }
        let span = message.span;
        let unseen = self.library_value(LibraryValue::Unseen, span);
        let count = unseen.size();
        let is_none = Expr::test(Op::Equal, count, Expr::constant(0, Type::Int, span));
        let reason = ". If it is hidden, it has no place for a side that has never seen it";
        let reason = is_none.choose(self.plain_text("", span), self.plain_text(reason, span));
        Expr::text([message, reason], span)
    }

    fn global_of(&self, name: LibraryValue) -> Option<usize> {
        self.globals.get_index_of(&Global::Var(self.library(name)))
    }

    /// The global that lists the hidden units, if any code that has been checked hides one.
    pub(super) fn hidden_units(&self) -> Option<usize> {
        let hides =
            self.battle.may_hide && self.keys.contains(&Key::Item(self.library(LibraryRule::Hide)));
        hides.then(|| self.global_of(LibraryValue::Hidden)).flatten()
    }

    /// Whether a value of this type can name a unit, or say where one is.
    pub(super) fn can_give_a_unit_away(&self, ty: &Type) -> bool {
        let records = [LibraryType::Footprint, LibraryType::Route].map(|it| self.library_type(it));
        let is_telling = |ty: &Type| {
            matches!(ty, Type::Text | Type::Hex) || *ty == self.point_type() || records.contains(ty)
        };
        self.may_hold_a_unit(ty) || ty.mentions(&is_telling)
    }

    pub(super) fn plan_for_hiding(&mut self) -> Option<HidingPlan> {
        let hidden = self.hidden_units()?;
        let unseen = self.global_of(LibraryValue::Unseen)?;
        let left_whole = [Some(hidden), Some(unseen), self.global_of(LibraryValue::Roster)];
        let mut concealed = BTreeMap::new();
        let mut columns = 0..;
        let mut column =
            |kind, blank| Concealment::Column { kind, place: columns.next().unwrap_or(0), blank };
        for (index, global) in self.globals.keys().copied().enumerate().collect::<Vec<_>>() {
            let own = COLUMNS.iter().find(|(name, _)| self.global_of(*name) == Some(index));
            let how = match (global, own) {
                _ if left_whole.contains(&Some(index)) => None,
                (_, Some(&(_, blank))) => Some(column(None, blank)),
                (Global::Column(kind, _) | Global::Revealed(kind, _), _) => {
                    Some(column(Some(kind), None))
                }
                (Global::Var(item), _) => {
                    let ty = self.value_of(item, Span::default()).ty;
                    self.concealment_of_list(
                        &ty,
                        self.is_in_library(self.rules.items[item].name.span),
                    )
                }
                _ => None,
            };
            concealed.extend(how.map(|how| (index, how)));
        }
        let records = (0..self.types.records.len()).map(Type::Record);
        let named = records.chain((0..self.types.enums.len()).map(Type::Enum));
        let types_with_units = named.filter(|ty| self.may_hold_a_unit(ty)).collect();
        Some(HidingPlan { hidden, unseen, concealed, types_with_units })
    }

    fn concealment_of_list(&self, ty: &Type, is_the_librarys: bool) -> Option<Concealment> {
        let Type::List(item) = ty else { return None };
        match **item {
            Type::Unit(_) => Some(Concealment::Units),
            Type::Record(id) if is_the_librarys => {
                let first = self.types.records[id].fields.first()?;
                matches!(first.ty, Type::Unit(_)).then_some(Concealment::Records)
            }
            _ => None,
        }
    }
}

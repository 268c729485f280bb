//! Checks that a `match` covers every value, and that each arm can be reached.

use enfilade_grammar::tree::Arm;
use enfilade_grammar::{Diagnostic, Span};
use enfilade_values::Type;

use super::{Basis, Domain, Pattern, overlap_warning};
use crate::check::Checker;
use crate::limits;

impl Checker<'_> {
    pub(in crate::check) fn check_arms(
        &mut self,
        arms: &[Arm],
        patterns: &[(Pattern, Basis)],
        ty: &Type,
        extent: Option<(i64, i64)>,
        subject: Span,
    ) {
        let is_broken =
            |part: &Pattern| matches!(part, Pattern::Computed(value) if value.ty == Type::Error);
        if patterns.iter().any(|pattern| pattern.0.mentions(&is_broken)) {
            return;
        }
        // An arm that may not be taken covers nothing for certain.
        let is_certain = |at: &usize| {
            arms[*at].guard.is_none()
                && !patterns[*at].0.mentions(&|p| matches!(p, Pattern::Computed(_)))
        };
        let certain: Vec<usize> = (0..arms.len()).filter(is_certain).collect();
        let rows: Vec<Vec<&Pattern>> = certain.iter().map(|&at| vec![&patterns[at].0]).collect();
        let all: Vec<&Pattern> = patterns.iter().map(|pattern| &pattern.0).collect();
        let domain = self.domain(ty, &all);
        let narrowed = match extent.filter(|(low, high)| *ty == Type::Int && low <= high) {
            Some((low, high)) => Domain {
                ty: Type::Bounded(low, (high < i64::MAX).then_some(high)),
                from_zero: false,
            },
            None => domain.clone(),
        };
        let [wide, narrow] =
            [&domain, &narrowed].map(|domain| self.coverage(std::slice::from_ref(domain), &rows));
        let Some((wide, narrow)) = wide.zip(narrow).filter(|_| arms.len() <= limits::TABLE_ROWS)
        else {
            return self.too_intricate(subject);
        };
        let span = |at: usize| {
            arms[at].patterns[0].span.to(arms[at].patterns[arms[at].patterns.len() - 1].span)
        };
        let later = self.unnamed_later_cases(ty, subject, &all);
        let gaps = self.gap_keys(&[narrowed], &narrow);
        if !gaps.is_empty() {
            let message = format!("This `match` has nothing for {}", Self::name_gaps(&[""], &gaps));
            let error = Diagnostic::error("gap", message)
                .at(subject)
                .help("Add a line for it, or end with `any => ...`.");
            self.report(
                later.iter().fold(error, |error, case| error.label(case.span, "added here")),
            );
        } else if let Some(case) = later.first() {
            let warning = Diagnostic::warning(
                "only-any",
                format!("Only `any` catches `{}` in this `match`", case.text),
            );
            self.report(
                warning
                    .at(subject)
                    .label(case.span, "added here")
                    .help("If that is not what you want, replace the rule."),
            );
        }
        for (row, &at) in certain.iter().enumerate() {
            if !wide.reached[row] {
                let by_setting = patterns[..=at].iter().any(|pattern| pattern.1.from_setting);
                let is_fallback = matches!(patterns[at].0, Pattern::Any)
                    && !patterns[..at].iter().any(|p| matches!(p.0, Pattern::Any));
                let complain =
                    if by_setting || is_fallback { Diagnostic::warning } else { Diagnostic::error };
                let help = "The lines above it already cover all that it does. Move it up, or \
                            take it out.";
                self.report(
                    complain("unreachable", "This line can never match").at(span(at)).help(help),
                );
            } else if let Some(&earlier) =
                certain[..row].iter().find(|&&other| self.ranges_overlap(all[other], all[at], ty))
            {
                self.report(overlap_warning(span(at), span(earlier)));
            }
        }
    }
}

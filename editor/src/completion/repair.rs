//! Text that is half typed seldom parses. This finishes it, so that the checker can say what is
//! wanted at the cursor.

use enfilade_grammar::next_declaration;
use enfilade_grammar::tree::Body;

use super::CompletionContext;
use crate::workspace::ParsedFile;

/// A name that nobody would declare.
const BLANK: &str = "to_be_completed_";

/// What may have to follow an expression or a type.
const SEQUELS: [&str; 5] = ["", " {}", " => 0", " = 0", " else \"\""];

impl CompletionContext<'_> {
    /// The file, with a name at the cursor, and with this declaration closed just after it if it
    /// cannot be read as it is.
    pub(super) fn repaired(&self) -> String {
        let before = self.before;
        let plain = &self.around.plain;
        let as_it_is = format!("{before}{BLANK}{}", self.after);
        let later = &as_it_is[next_declaration(&as_it_is, before.len())..];
        let closer = |&at: &usize| match plain.as_bytes()[at] {
            b'(' => ")",
            b'[' => "]",
            b'"' => "\"",
            _ => "}",
        };
        let open = &self.around.open;
        let inner = open.iter().rposition(|at| closer(at) == "}").map_or(0, |at| at + 1);
        let [outer, inner]: [String; 2] =
            [&open[..inner], &open[inner..]].map(|some| some.iter().rev().map(closer).collect());
        let closed = |sequel: &str| format!("{BLANK}{inner}{sequel}{outer}\n");
        if let Some(cells) = self.rest_of_row() {
            return format!("{before}{}{later}", closed(&cells));
        }
        let declaration = &before[self.around.declaration..];
        let is_read = |rest: &str| {
            let tree = ParsedFile::of("", &format!("module m\n{declaration}{rest}")).tree;
            tree.declarations.first().is_some_and(|it| !matches!(it.body, Body::Broken))
        };
        if is_read(&as_it_is[before.len()..as_it_is.len() - later.len()]) {
            return as_it_is;
        }
        let rest = SEQUELS.into_iter().map(closed).find(|rest| is_read(rest));
        format!("{before}{}{later}", rest.unwrap_or_default())
    }

    /// In a row of a table, the cells that would make it as long as the first.
    fn rest_of_row(&self) -> Option<String> {
        let lines = self.around.plain[self.around.declaration..].split('\n').map(str::trim_start);
        let own = lines.clone().next_back().filter(|line| line.starts_with('|'))?;
        let bars = |line: &str| line.matches('|').count();
        let wanted = lines.map(bars).find(|&count| count > 0)?;
        Some(" |".repeat(wanted.saturating_sub(bars(own)).max(1)) + "\n")
    }
}

//! One part of a declaration, before and after, as lines.

use enfilade_tasks::diff::Part;
use similar::{Algorithm, ChangeTag, capture_diff_slices, group_diff_ops};

use crate::limits::DIFFED_LINES;

/// Each line begins with `+`, `-`, `~` or a space.
pub fn lines(part: &Part) -> Vec<String> {
    let label = if part.name.is_empty() { String::new() } else { format!("{}: ", part.name) };
    let is_long = part.before.iter().chain(&part.after).any(|text| text.contains('\n'));
    let line = |sign: char, text: &str| {
        format!("{sign} {label}{text}").trim_end_matches([':', ' ']).to_owned()
    };
    match (&part.before, &part.after) {
        _ if is_long => {
            let heading = (!label.is_empty()).then(|| {
                line(
                    if part.before.is_none() {
                        '+'
                    } else if part.after.is_none() {
                        '-'
                    } else {
                        '~'
                    },
                    "",
                )
            });
            heading.into_iter().chain(line_by_line(part)).collect()
        }
        (Some(before), Some(after)) if before.len() + after.len() < 70 => {
            vec![line('~', &format!("{before}  →  {after}"))]
        }
        (before, after) => before
            .iter()
            .map(|text| line('-', text))
            .chain(after.iter().map(|text| line('+', text)))
            .collect(),
    }
}

fn line_by_line(part: &Part) -> Vec<String> {
    const CONTEXT: usize = 2;
    let [before, after] = [&part.before, &part.after]
        .map(|text| text.iter().flat_map(|text| text.lines()).collect::<Vec<_>>());
    if before.len() + after.len() > DIFFED_LINES {
        return before
            .iter()
            .map(|line| format!("- {line}"))
            .chain(after.iter().map(|line| format!("+ {line}")))
            .collect();
    }
    let groups = group_diff_ops(capture_diff_slices(Algorithm::Myers, &before, &after), CONTEXT);
    let groups = groups.iter().map(|group| {
        let changes = group.iter().flat_map(|op| op.iter_changes(&before, &after));
        let sign = |tag| match tag {
            ChangeTag::Equal => ' ',
            ChangeTag::Delete => '-',
            ChangeTag::Insert => '+',
        };
        changes
            .map(|change| format!("{} {}", sign(change.tag()), change.value()))
            .collect::<Vec<_>>()
    });
    groups.collect::<Vec<_>>().join(&"  ...".to_owned())
}

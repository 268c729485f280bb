//! The parser and the formatter.

use enfilade_grammar::tree::File;
use enfilade_grammar::{
    Diagnostic, Files, Span, decode, format, is_declaration, is_unfinished, parse_expression,
    parse_file, parse_statements, parse_sweep,
};
use serde::Serialize;
use serde_json::Value;

use super::{assert_inside, assert_tellable};

/// Every span lies inside the text, whatever the text is read as.
pub fn parser(bytes: &[u8]) -> bool {
    let Ok(text) = decode("game.rules", bytes) else { return true };
    let mut files = Files::default();
    let file = files.add("game.rules", &text);
    let mut found: [Vec<Diagnostic>; 4] = Default::default();
    let text = files.text(file);
    assert_spans_inside(text, &parse_file(&files, file, &mut found[0]));
    assert_spans_inside(text, &parse_statements(&files, file, &mut found[1]));
    assert_spans_inside(text, &parse_expression(&files, file, &mut found[2]));
    let sweep = parse_sweep(&files, file, &mut found[3]);
    sweep.iter().for_each(|sweep| assert_spans_inside(text, &sweep.values));
    found.iter().for_each(|found| assert_tellable(&files, found));
    is_unfinished(text);
    is_declaration(text);
    true
}

fn assert_spans_inside(text: &str, tree: &impl Serialize) {
    let mut pending = vec![serde_json::to_value(tree).unwrap()];
    while let Some(value) = pending.pop() {
        let place = |name| value.get(name).and_then(Value::as_u64).map(|at| at as usize);
        if let (Some(start), Some(end)) = (place("start"), place("end")) {
            assert_inside(text, Span { start, end, ..Span::default() });
        }
        match value {
            Value::Array(items) => pending.extend(items),
            Value::Object(fields) => pending.extend(fields.into_values()),
            _ => {}
        }
    }
}

/// Formatting settles at once, and keeps every comment and declaration.
pub fn formatter(bytes: &[u8]) -> bool {
    let Ok(text) = decode("game.rules", bytes) else { return false };
    let Some(tidy) = formatted(&text) else { return false };
    assert_eq!(formatted(&tidy).as_ref(), Some(&tidy));
    let (comments, declarations) = contents(&tidy).expect("what is formatted parses");
    // Pasted rows do not parse until they have been made a table.
    if let Some(before) = contents(&text) {
        assert_eq!(before, (comments, declarations), "{tidy}");
    }
    true
}

fn formatted(text: &str) -> Option<String> {
    let mut files = Files::default();
    let file = files.add("game.rules", text);
    format(&mut files, file).map_err(|errors| assert_tellable(&files, &errors)).ok()
}

fn contents(text: &str) -> Option<(Vec<String>, usize)> {
    let (mut files, mut found) = (Files::default(), Vec::new());
    let file = files.add("game.rules", text);
    let File { comments, declarations, .. } = parse_file(&files, file, &mut found);
    let comments = comments.iter().map(|&span| files.slice(span).trim_end().to_owned());
    (!found.iter().any(Diagnostic::is_error)).then(|| (comments.collect(), declarations.len()))
}

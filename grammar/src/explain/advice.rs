//! What to write instead, for the slips that people make most.

use super::Place;
use crate::Remark;
use crate::parser::Rule;
use crate::words::{DECLARATIONS, first_word, instead_of_reserved, is_slip_for, last_word};

const MEMBERSHIP: &str = "Write `x is 1..3` for a range, or `items.contains(x)` for a list.";
const BRACES: &str = "Put what follows in braces: `if shaken { 1 } else { 2 }`.";

impl Place<'_> {
    pub(super) fn advice(&self) -> Option<Remark> {
        let fixed = || {
            self.for_header()
                .or_else(|| self.for_sign())
                .or_else(|| self.for_word())
                .or_else(|| self.for_place())
        };
        let worded = self.for_capitals().map(Remark::from).or_else(|| self.for_misspelt_keyword());
        worded.or_else(|| fixed().map(Remark::from))
    }

    /// The line as far as the failure.
    fn line(&self) -> &str {
        self.before.rsplit('\n').next().unwrap_or_default().trim_start()
    }

    /// The word that the declaration begins with.
    fn keyword(&self) -> &str {
        let mut words = self
            .before
            .lines()
            .filter(|line| !line.trim_start().starts_with('@'))
            .flat_map(str::split_whitespace);
        words.find(|word| !["replace", "amend"].contains(word)).map_or("", first_word)
    }

    fn is_in_brackets(&self) -> bool {
        self.line().matches('(').count() > self.line().matches(')').count()
    }

    fn for_capitals(&self) -> Option<String> {
        let is_keyword = |word: &str| {
            DECLARATIONS.contains(&word)
                || [
                    "ruleset", "variant", "module", "replace", "amend", "remove", "use", "scale",
                    "expect",
                ]
                .contains(&word)
                || (word.len() > 1 && !word.starts_with('d') && instead_of_reserved(word).is_some())
        };
        let words = [first_word(self.line()), self.found()].map(|word| (word, word.to_lowercase()));
        let (_, lower) =
            words.into_iter().find(|(word, lower)| word != lower && is_keyword(lower))?;
        Some(format!("Write `{lower}` in small letters."))
    }

    /// `modifers`, or `amend tables`, where a declaration should begin.
    fn for_misspelt_keyword(&self) -> Option<Remark> {
        const OTHERS: [&str; 10] = [
            "replace", "amend", "remove", "map", "side", "clock", "muster", "scale", "rescale",
            "briefing",
        ];
        let follows_action = ["replace", "amend"].contains(&self.line());
        if !follows_action && !self.wants(Rule::declaration) && !self.wants(Rule::file_kind) {
            return None;
        }
        let found = self.found();
        let is_assigned = self.after[found.len()..].trim_start().starts_with(['=', '(']);
        let keywords = || DECLARATIONS.into_iter().chain(OTHERS);
        if is_assigned || keywords().any(|keyword| keyword == found) {
            return None;
        }
        let meant = keywords().find(|keyword| is_slip_for(found, keyword))?;
        Some(Remark::guess(meant))
    }

    fn for_header(&self) -> Option<&'static str> {
        match self.keyword() {
            _ if self.starts_line => None,
            _ if self.wants_name() && self.after.starts_with(|c: char| c.is_ascii_digit()) => None,
            "ruleset" | "module" => {
                Some("Write a one-word name and then a title, as in `ruleset my_game \"My Game\"`.")
            }
            "variant" => Some("Write it like `variant my_rule \"My rule\" of some_game`."),
            _ => None,
        }
    }

    fn for_sign(&self) -> Option<&'static str> {
        let (found, before, after) = (self.found(), self.before, self.after);
        let follows_digit = before.ends_with(|c: char| c.is_ascii_digit());
        let is_setting = ["setting", "var", "let"].contains(&first_word(self.line()));
        Some(match found {
            "&&" | "&" => "Write `and`.",
            "||" => "Write `or`.",
            "!" => "Write `not`.",
            "½" | "¼" | "¾" if follows_digit => "Leave no space, as in `1½in`.",
            "[" if last_word(before) == "in" => MEMBERSHIP,
            "?" if self.wants(Rule::comparison) => BRACES,
            "#" => "A comment begins with `//`.",
            _ if after.starts_with("/*") || (found == "*" && before.ends_with('/')) => {
                "A comment begins with `//`."
            }
            "%" if last_word(before) == "d" => "Write `d100`.",
            "%" => "Write 25% as `0.25`. For remainders, use `remainder(a, b)`.",
            "'" | "’" if follows_digit => "Inches are `9in` or `9\"`, and feet are `9ft`.",
            "'" | "’" | "‘" => "Text goes in double quotation marks.",
            "." if after[1..].starts_with(|c: char| c.is_ascii_digit()) => {
                "Put a digit before the point, as in `0.5`."
            }
            "=" if before.ends_with(['*', '/']) => {
                "Only `+=` and `-=` are short. Write it like `n = n * 2`."
            }
            "=" if self.wants(Rule::comparison)
                && self.is_in_brackets()
                && !self.line().contains("if ") =>
            {
                "To name an input, use a colon, as in `pieces: 5`. To compare, write `==`."
            }
            "=" if self.wants(Rule::comparison) && after.starts_with("=<") => "Write `<=`.",
            "=" if self.wants(Rule::comparison) => "To compare, write `==` or `is`.",
            "<" if before.ends_with('=') => "Write `<=`.",
            ">" if before.ends_with('<') => "Write `!=`.",
            "<" | ">" if self.wants_value() => {
                "A range is written `under 6`, `up to 6`, `over 6` or `6+`."
            }
            "=>" if self.wants(Rule::arrow) => "Write `->`.",
            "=>" if is_setting && !follows_digit => {
                "`x => ...` can only be handed straight to a function such as `where` or `map`. To \
                 use it more than once, write a rule."
            }
            "=>" if self.wants(Rule::comparison) => "For \"at least\", write `>=`.",
            "->" | ":" if self.wants(Rule::fat_arrow) => "Write `=>`.",
            ":" if follows_digit && self.wants(Rule::comparison) => {
                "Write a ratio as a fraction, as in `2/1`."
            }
            ":" if self.keyword() == "rule" && self.wants(Rule::block) => {
                "A rule's steps go in braces: `{ ... }`."
            }
            "," if self.line().contains(" is ") => "Repeat the test: `x is 1 or x is 3`.",
            "*" | "/" if self.starts_line => {
                "To go on to another line, put the operator at the end of the line above."
            }
            "}" if !self.wants(Rule::close_curly)
                && before.matches('{').count() <= before.matches('}').count() =>
            {
                "This `}` closes nothing."
            }
            "-" if is_setting && self.wants(Rule::equals) => {
                "A name is one word: join its parts with `_`."
            }
            _ if is_setting && before.ends_with(':') => {
                "Give it its value with `=`, as in `setting hits = 12`."
            }
            _ => return None,
        })
    }

    fn for_word(&self) -> Option<&'static str> {
        let (found, previous) = (self.found(), last_word(self.before));
        Some(match found {
            "and" | "or" | "otherwise" if self.starts_line => {
                "To go on to another line, put the operator at the end of the line above."
            }
            "in" if self.wants(Rule::comparison) => MEMBERSHIP,
            "else" if self.before.is_empty() || self.after[4..].trim_start().starts_with("=>") => {
                "Write `any` for everything else."
            }
            "then" => BRACES,
            "to" => "A range is written `1..3`.",
            "when" | "unless" if self.keyword() == "modifiers" => "Write `if`.",
            "d" | "D" => "Write a die with no spaces, as in `3d6`.",
            _ if ["elif", "elseif", "elsif"]
                .iter()
                .any(|word| found == *word || self.line().contains(word)) =>
            {
                "Write `else if`."
            }
            _ if previous.parse::<u64>().is_ok() && self.after.starts_with("1/") => {
                "Write one and a half as `3/2` or `1.5`."
            }
            _ => return None,
        })
    }

    fn for_place(&self) -> Option<&'static str> {
        let (found, line, keyword) = (self.found(), self.line(), self.keyword());
        let is_word = found.starts_with(char::is_alphabetic);
        let whole_line = self.after.lines().next().unwrap_or_default();
        Some(match keyword {
            _ if self.wants(Rule::bar) && found.is_empty() => "End each row of a table with `|`.",
            _ if self.wants(Rule::row) && whole_line.trim().contains('\t') => {
                "Begin each row of a table with `|`. If these were pasted from a spreadsheet, give the `}` a line of its own and format the file."
            }
            _ if self.wants(Rule::row) => "Begin each row of a table with `|`.",
            _ if found == "\""
                && ["replace", "amend", "remove"].contains(&first_word(line))
                && !self.before.contains('{') =>
            {
                "A declaration is changed by its name, not its title, as in `amend table to_hit`."
            }
            _ if ["replace", "amend"].contains(&line) => {
                "Say what it is, as in `replace setting` or `amend table`."
            }
            _ if self.wants(Rule::declaration) && whole_line.contains(" = ") => {
                "Outside a rule, write `setting hits = 12`."
            }
            _ if self.wants(Rule::declaration) || self.wants(Rule::file_kind) => {
                "A declaration begins with `setting`, `var`, `enum`, `record`, `measure`, `scale`, \
                 `table`, `modifiers`, `rule`, `example` or `use`, and a variant's change with \
                 `replace`, `amend`, `remove` or `rescale`."
            }
            "remove" if self.wants(Rule::name) || line.ends_with("example") => {
                "Write `remove` and the name of what is to go."
            }
            "sequence" if line.ends_with("phase") && found == "\"" => {
                "Give it a name before its title, as in `phase rally \"Rally\"`."
            }
            "example" if line == "example" => "Give it a title in quotation marks.",
            "rule" if !self.before.contains('(') && !is_word => {
                "Its inputs go in brackets; write `()` for none."
            }
            _ if self.wants(Rule::colon) && self.is_in_brackets() => {
                "Give each input a colon and a type, as in `pieces: Int`."
            }
            _ if self.wants_name() && found.starts_with(|c: char| c.is_ascii_digit()) => {
                "A name cannot begin with a digit. A title can, as in `six_pounder \"6pdr\"`."
            }
            _ if found == "\"" && first_word(line) == "replace" && line.ends_with('"') => {
                "To give it another title, refer to it by its name, as in `replace wet \"Damp\"`."
            }
            "modifiers" if self.wants(Rule::line) || self.wants(Rule::colon) => {
                "Each line has a name and a colon, as in `fence: -1 if cover is fence`."
            }
            _ if is_word && self.wants(Rule::arrow) => "Put `->` before the type that it gives.",
            "enum" if is_word => {
                "A name is one word: join its parts with `_`, or put a comma between two names."
            }
            _ if is_word
                && DECLARATIONS.contains(&first_word(line))
                && line.split(' ').count() == 2 =>
            {
                "A name is one word: join its parts with `_`."
            }
            _ if (self.wants(Rule::block) || self.wants(Rule::open_curly))
                && (line.contains("if ") || line.ends_with("else")) =>
            {
                BRACES
            }
            _ if self.before.ends_with(" +") && found.starts_with([')', ',']) => {
                "For \"or more\", leave no space: `4+`."
            }
            _ if self.before.ends_with('+') && !self.wants_value() => {
                "A `+` that touches a number means \"or more\". To add, put a space before it."
            }
            _ if found.starts_with(char::is_alphanumeric)
                && self.wants(Rule::comma)
                && self.is_in_brackets() =>
            {
                "Put a comma between one value and the next."
            }
            _ => return None,
        })
    }
}

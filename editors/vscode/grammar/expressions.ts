// What can stand inside a rule.

import {
  KEYWORD,
  TITLE,
  braces,
  groups,
  include,
  re,
  scoped,
  title,
  token,
  tokens,
  word,
} from "./rules";
import type { Rule } from "./rules";

const CONTROL = "break|continue|else|for|if|in|match|otherwise|return|while";
const OPERATORS = "and|as|exactly|is|not|or|over|under";
export const reserved = re`(?:${CONTROL}|${OPERATORS}|let|var|true|false|none|[dD]\d+)\b`;

const UNIT = "keyword.other.unit";
const fraction = "[¼-¾⅓-⅞]";
/** Words that may follow a number without being its unit. */
const clause = "after|arrives|at|before|by|even|every|facing|night|odd|step|to|turns?|up|width";
const unit = re`in\b|(?!${reserved}|(?:${clause})\b|[dD]\()${word}`;
const statementStart = re`(?:^|(?<=[{;]|=>))\s*`;

const comments = [
  token("///(?!/).*", "comment.line.documentation"),
  token("//.*", "comment.line.double-slash"),
];

/** A quotation mark that touches a digit is inches, as it is to the compiler. */
const inchMark = token(re`(?<=\d|${fraction})["“”″]|°`, UNIT);

const words: Rule[] = [
  token(re`\b\d{4}-\d\d?-\d\d?(?=\s+\d\d?:)|\b\d\d?:[0-5]\d\b`, "constant.numeric.time"),
  tokens(re`\b(\d*[dD]\d+)\b(?:\s+(${unit}))?`, "constant.numeric.dice", UNIT),
  token(re`\b\d*[dD](?=\()`, "constant.numeric.dice"),
  tokens(re`((?<!\w)(?:\d*${fraction}|\d+(?:\.\d+)?))(?:\s*(${unit}))?`, "constant.numeric", UNIT),
  token(re`\b(?:true|false|none)\b`, "constant.language"),
  token(re`(?<!\.)\bany\b(?=\s*(?:[|,)]|=>))`, "constant.language"),
  token(re`\b(?:let|var)\b`, "storage.type"),
  token(re`\b(?:${CONTROL})\b`, "keyword.control"),
  token(
    re`\b(?:up\s+to|at\s+least|is\s+about(?=\s+[-\d])|${OPERATORS})\b`,
    "keyword.operator.expression",
  ),
  token(re`\brounding\s+down\b|(?<=\bRange |\bPool )of\b`, KEYWORD),
  token(re`\b\p{Lu}\w*`, "entity.name.type"),
  token(re`\b${word}(?=\()`, "entity.name.function"),
  // Taking a name whole keeps the rules above from matching its tail.
  { match: word },
  token(re`->|=>|\.\.|[-+=!<>]=|[-+*/<>=?×÷−–≤≥≠]`, "keyword.operator"),
];

function text(begin: string, end: string): Rule {
  const interpolation: Rule = {
    ...scoped("meta.embedded.interpolation"),
    begin: re`(\{)(?=.*\})`,
    beginCaptures: groups("punctuation.section.embedded"),
    end: re`(\})|$`,
    endCaptures: groups("punctuation.section.embedded"),
    patterns: [include("expression")],
  };
  const escape = token(re`\\["{}n\\]`, "constant.character.escape");
  return { ...scoped("string.quoted.double"), begin, end, patterns: [escape, interpolation] };
}

export const expression: Rule[] = [
  ...comments,
  tokens(re`(@${word})(?:\s*\(\s*(${title})\s*\))?`, "storage.type.annotation", TITLE),
  inchMark,
  text('"', '"|[“”](?!.*")|$'),
  text("[“”„]", '["“”]|$'),
  { begin: re`\(`, end: re`\)`, patterns: [include("expression")] },
  { begin: re`\[`, end: re`\]`, patterns: [include("expression")] },
  braces(include("expression")),
  tokens(re`${statementStart}(log)(?=\s+(?:["“]|(?:if|match)\s|(?!${reserved})${word}))`, KEYWORD),
  tokens(re`${statementStart}(expect)(?=\s+(?![-+]?=|[-+]\s|[*/<>}\s]|$))`, KEYWORD),
  ...words,
];

/** Brackets are not followed in a row, since a cell may hold a title in which they do not pair. */
export const tableRow: Rule = {
  ...scoped("meta.table-row"),
  begin: re`(?=\|)`,
  end: re`$|(?=\}[^|]*$)`,
  patterns: [
    ...comments,
    token(re`\|(?:\s*:?-{2,}:?\s*(?=\|))?|\\`, "punctuation.separator.table"),
    token(re`(?<=\|)\s*-\s*(?=\|)`, "constant.language"),
    inchMark,
    token(title, "string.quoted.double"),
    ...words,
  ],
};

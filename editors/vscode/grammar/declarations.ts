// Declarations and their members. Few words are reserved, so each of these is a keyword only in the
// body that gives it a meaning, and only where a keyword could stand.

import { reserved, tableRow } from "./expressions";
import { KEYWORD, TITLE, braces, groups, include, re, title, token, tokens, word } from "./rules";
import type { Rule } from "./rules";

const DECLARES = "storage.type";
const CHANGES = "storage.modifier";
const FUNCTION = "entity.name.function";
const TYPE = "entity.name.type";

const name = re`(?!${reserved})${word}`;
const titled = re`\s+(${name})(?:\s*(${title}))?`;
/** Where a declaration or a member begins, or goes on after its annotation or its `replace`. */
const start = re`(?:^|(?<=[{,;]|["”]\)|\badd|\bamend|\breplace|\bremove|\bsecret))\s*`;
/** Anything but what would make a keyword the name of a field, or part of a sum. */
const operand = re`(?=\s+(?:[\w"“(\[{]|-\S))(?!\s*(?:${title}\s*)?:)`;

const expression = include("expression");
const change = tokens(re`${start}(add|amend|replace|remove)(?=\s+[\p{L}_"“])`, CHANGES);
const memberTitle = tokens(re`${start}${name}\s+(${title})`, TITLE);
const place = infix("before|after");

function leading(keywords: string): Rule {
  return tokens(re`${start}(${keywords})${operand}`, KEYWORD);
}

/** A keyword that follows one value, and comes before another. */
function infix(keywords: string): Rule {
  return tokens(re`(?<=[\w)\]}"”″°])\s+(${keywords})${operand}`, KEYWORD);
}

/** A keyword of a body that holds few expressions, so that a name is unlikely to be mistaken. */
function anywhere(keywords: string): Rule {
  return token(re`(?<!\.)\b(?:${keywords})${operand}`, KEYWORD);
}

function members(...own: Rule[]): Rule {
  return braces(change, ...own, place, memberTitle, expression);
}

/** A declaration that runs to the brace that closes its body. */
function withBody(keywords: string, nameScope: string, ...patterns: Rule[]): Rule {
  return {
    begin: re`${start}(${keywords})\b(?:${titled}|(?=\s*[{"“]))`,
    beginCaptures: groups(DECLARES, nameScope, TITLE),
    end: re`(?<=\})`,
    patterns: [...patterns, expression],
  };
}

const phase = re`${start}(phase)${titled}`;

/** The bodies that hold more of their own kind. */
export const nested: Record<string, Rule> = {
  lines: members(
    {
      begin: re`\b(first\s+of)\b`,
      beginCaptures: groups(KEYWORD),
      end: re`(?<=\})`,
      patterns: [include("lines")],
    },
    tokens(re`(?<=:)\s*(times)(?=\s+-?(?:[\d¼-¾⅓-⅞(]|${name}))`, KEYWORD),
  ),
  phases: members(
    tokens(re`(?<=\bremove)\s+(phase)\b`, DECLARES),
    {
      begin: phase,
      beginCaptures: groups(DECLARES, FUNCTION, TITLE),
      end: re`(?<=\})`,
      patterns: [place, expression],
    },
    include("phases"),
  ),
  troops: members(
    token(re`\barrives(?:\s+(?:at|on)\b)?(?:\s+turn\b)?(?=\s+\w)`, KEYWORD),
    token(re`\bin\s+reserve\b`, KEYWORD),
    anywhere("at|facing"),
    token(re`\bhidden(?=\s+["“\w])`, CHANGES),
    include("troops"),
  ),
};

const keywordsWithNames =
  "rule|question|answer|table|modifiers|decision|sequence|enum|record|measure|unit|setting|side|briefing";

export const declarations: Rule[] = [
  // A removal has no body to wait for.
  tokens(re`${start}(remove)\s+(${keywordsWithNames})(?=\s+${name})`, CHANGES, DECLARES),
  tokens(re`${start}(remove)\s+${name}\s*(?=$|;|//)`, CHANGES),
  change,
  tokens(re`${start}(ruleset|variant|errata|scenario|module)${titled}`, DECLARES, TYPE, TITLE),
  tokens(re`${start}(rule|question|answer)${titled}`, DECLARES, FUNCTION, TITLE),
  tokens(re`${start}(secret)(?=\s+var\b)`, CHANGES),
  token(re`\bof\s+each\s+side\b`, KEYWORD),
  tokens(re`${start}(setting|var)${titled}`, DECLARES, "variable.other", TITLE),
  tokens(re`${start}(example)\s*(${title})`, DECLARES, TITLE),
  tokens(re`${start}(sides|scale|rescale|use)${operand}`, DECLARES),
  {
    begin: re`${start}(clock)(?=\s+\w)`,
    beginCaptures: groups(DECLARES),
    end: "$|;",
    patterns: [token(re`\b(?:to|every|night|turns?)\b`, KEYWORD), expression],
  },
  {
    // A side that comes from a spreadsheet needs no body, so this ends with its line.
    begin: re`${start}(?:(side)${titled}|(neutral)\b)`,
    beginCaptures: groups(DECLARES, TYPE, TITLE, DECLARES),
    end: re`(?<=\})|$`,
    patterns: [anywhere("from"), include("troops"), expression],
  },
  {
    begin: re`${start}(map)(?=\s+(?:table|hexes)\b|\s*\{)`,
    beginCaptures: groups(DECLARES),
    end: re`(?<=\})`,
    patterns: [
      token(re`\b(?:(?:odd|even)\s+columns\s+down|table|hexes|by|to)\b`, KEYWORD),
      members(
        infix(re`area|line|width|through|between|to|(?:left|right)\s+of`),
        token(re`\belsewhere\b`, KEYWORD),
      ),
      expression,
    ],
  },
  withBody("enum|record|measure", TYPE, members()),
  withBody("table", FUNCTION, anywhere("replacing"), braces(tableRow, expression)),
  withBody("modifiers", FUNCTION, anywhere("within"), include("lines")),
  withBody("sequence", FUNCTION, include("phases")),
  withBody(
    "decision",
    FUNCTION,
    members(leading("by|from|anywhere|prefer|ask|label|choose"), infix("step")),
  ),
  withBody(
    "unit",
    TYPE,
    members(
      tokens(re`${start}(secret)(?=\s+${word})`, CHANGES),
      leading("footprint|solid|strength|status|require"),
      infix("by"),
    ),
  ),
  withBody("briefing", TYPE, braces(expression)),
  withBody("muster", TYPE, members(infix(re`by|means|for\s+every`))),
  withBody(
    "spreadsheet",
    TYPE,
    braces(leading(re`sheet|leave\s+out`), infix("from|to|means"), expression),
  ),
  token(re`\bwith\s+dice\b`, KEYWORD),
  anywhere("of|with"),
  expression,
];

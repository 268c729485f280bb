// Colouring, which goes by the look of each word. What a name means is the engine's business.

import { HighlightStyle, StreamLanguage, type StringStream } from "@codemirror/language";
import { tags } from "@lezer/highlight";

const words = (list: string): Set<string> => new Set(list.split(" "));

const RESERVED = words(
  "and or not is as in if else match for while break continue return let var otherwise over under exactly",
);
const CONSTANTS = words("true false none any");
/** These are ordinary names, except at the start of a line or after another of them. */
const LEADING = words(
  "ruleset variant errata scenario module use setting table modifiers rule example enum record " +
    "measure scale rescale sides unit decision sequence question answer clock map side neutral " +
    "briefing muster spreadsheet amend replace remove add phase expect log require secret by from " +
    "anywhere prefer hidden",
);
const CHANGES = words("amend replace remove add");
const UNIT = /^(?:"|″|°| ?(?:in|cm|mm|ft|yd|km|mi|min|m|h|deg|men|hex|hexes)\b)/;
const WORD = /^[\p{L}_][\p{L}\p{N}_]*/u;

interface State {
  /** Whether the next word may begin a declaration or a member. */
  isLeading: boolean;
  isHeader: boolean;
}

function token(stream: StringStream, state: State): string | null {
  if (stream.sol()) Object.assign(state, { isLeading: true, isHeader: false });
  if (stream.eatSpace()) return null;
  const wasLeading = state.isLeading;
  state.isLeading = false;
  if (stream.match(/^\/\/\/.*/)) return "docComment";
  if (stream.match(/^\/\/.*/)) return "comment";
  if (stream.match(/^@\w+/)) return "meta";
  if (stream.match(/^["“](?:[^"”\\]|\\.)*["”]?/)) return "string";
  if (stream.match(/^\d*[dD]\d+\b/)) return "atom";
  if (stream.match(/^\d+(?:[.:]\d+)?/)) {
    stream.match(UNIT);
    return "number";
  }
  if (stream.match(/^(?:up to|at least|first of|rounding down|with dice)\b/)) return "keyword";
  if (!stream.match(WORD)) {
    const sign = stream.next();
    state.isLeading = sign === "{" || sign === ";";
    return sign === "|" || sign === "\\" ? "separator" : null;
  }
  const word = stream.current();
  if (wasLeading && LEADING.has(word) && stream.match(/^ +[\p{L}\d_"“{]/u, false)) {
    state.isLeading = CHANGES.has(word);
    state.isHeader = ["variant", "errata", "scenario"].includes(word);
    return "keyword";
  }
  if (RESERVED.has(word) || (state.isHeader && ["of", "with"].includes(word))) return "keyword";
  if (CONSTANTS.has(word)) return "atom";
  return /^\p{Lu}./u.test(word) ? "typeName" : null;
}

export const language = StreamLanguage.define<State>({
  name: "enfilade",
  startState: () => ({ isLeading: true, isHeader: false }),
  token,
  tokenTable: { docComment: tags.docComment, separator: tags.separator },
  languageData: { commentTokens: { line: "//" } },
});

export const colours = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--code-keyword)", fontWeight: "600" },
  { tag: tags.string, color: "var(--code-text)" },
  { tag: tags.number, color: "var(--code-number)" },
  { tag: tags.atom, color: "var(--code-number)", fontWeight: "600" },
  { tag: tags.typeName, color: "var(--code-type)" },
  { tag: [tags.comment, tags.meta, tags.separator], color: "var(--faint)" },
  { tag: tags.docComment, color: "var(--faint)", fontStyle: "italic" },
]);

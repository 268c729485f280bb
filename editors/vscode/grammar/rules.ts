// Builders for the rules of a TextMate grammar. The patterns are Oniguruma's, not JavaScript's.

type Captures = Record<string, { name: string }>;

export interface Rule {
  name?: string;
  match?: string;
  captures?: Captures;
  begin?: string;
  beginCaptures?: Captures;
  end?: string;
  endCaptures?: Captures;
  patterns?: Rule[];
  include?: string;
}

export const re = String.raw;

export const KEYWORD = "keyword.other";
export const TITLE = "string.quoted.title";

export const word = re`[\p{L}_]\w*`;
export const title = re`["“”„](?:\\.|[^"”\\]|”(?=[^"“]*"))*["”]`;

export function scoped(scope: string): { name: string } {
  return { name: `${scope}.enfilade` };
}

/** A scope for each group of a pattern, in order. */
export function groups(...scopes: string[]): Captures {
  return Object.fromEntries(scopes.map((scope, at) => [at + 1, scoped(scope)]));
}

export function token(match: string, scope: string): Rule {
  return { match, ...scoped(scope) };
}

export function tokens(match: string, ...scopes: string[]): Rule {
  return { match, captures: groups(...scopes) };
}

export function include(name: string): Rule {
  return { include: `#${name}` };
}

export function braces(...patterns: Rule[]): Rule {
  return { begin: re`\{`, end: re`\}`, patterns };
}

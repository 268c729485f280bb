// Reading `name=value`, as it is typed into a box.

/** Throws if `text` is no such pair, and shows `example` as one that is. */
export function pairIn(text: string, example: string): [name: string, value: string] {
  const [, name = "", value = ""] = /^\s*([^=]*?)\s*=\s*(.*?)\s*$/.exec(text) ?? [];
  if (name && value) return [name, value];
  throw new Error(`For "${text.trim()}", write a name, = and a value, as in ${example}`);
}

// Work in the fragment of an address, which a browser never sends anywhere.

import { fromBase64, toBase64 } from "./bytes";
import type { Description } from "./protocol";
import { type Work, firstWork, readWork } from "./work";

/** What a link may unpack to. A short one could otherwise fill the browser's memory. */
export const LINK_BYTES = 16 * 1024 * 1024;

/** Shown beside odds that need no game. */
export const DICE = "library/dice.rules";

/** `null` if the fragment is empty, or names work that is stored. */
export async function workIn(fragment: string): Promise<Work | null> {
  const inOrder = fragment.replace(/^#(rules=\w+)&(odds=.*)$/s, "#$2&$1");
  const short = /^#odds=(.*?)(?:&rules=(\w+))?$/s.exec(inOrder);
  if (short) {
    const open = short[2] ? `bundled/${short[2]}.rules` : DICE;
    return { ...firstWork(), rules: {}, open, expression: unescaped(short[1] ?? "") };
  }
  const packed = /^#share=(.*)$/s.exec(fragment)?.[1];
  if (packed !== undefined) return readWork(await unpack(packed));
  if (/^(#(copy=\d+)?)?$/.test(fragment)) return null;
  throw new Error("I know of nothing like what follows its #");
}

/** For odds that need none of the user's files. */
export function shortFragment(work: Work, subject: Description | null): string | null {
  if (work.tab !== "odds" || !subject || subject.parts.some((it) => it in work.rules)) return null;
  const game = subject.name;
  return `#odds=${encodeURIComponent(work.expression)}${game ? `&rules=${game}` : ""}`;
}

export async function fragmentFor(work: Work, subject: Description | null): Promise<string> {
  const short = shortFragment(work, subject);
  if (short) return short;
  const whole = new Blob([JSON.stringify(work)]);
  if (whole.size > LINK_BYTES) throw new Error("These files are too large for a link.");
  const packed = new Response(whole.stream().pipeThrough(new CompressionStream("deflate")));
  const base64 = toBase64(new Uint8Array(await packed.arrayBuffer()));
  return `#share=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** A `%` that begins no escape is taken as it stands, and so is a `+`. */
function unescaped(text: string): string {
  return text.replace(/(%[0-9a-f]{2})+/gi, (escapes) => {
    const bytes = escapes.slice(1).split("%");
    return new TextDecoder().decode(Uint8Array.from(bytes, (digits) => parseInt(digits, 16)));
  });
}

async function unpack(packed: string): Promise<string> {
  let size = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(piece, onward) {
      size += piece.length;
      if (size > LINK_BYTES) onward.error();
      else onward.enqueue(piece);
    },
  });
  try {
    const bytes = new Blob([fromBase64(packed.replaceAll("-", "+").replaceAll("_", "/"))]);
    const unpacked = bytes.stream().pipeThrough(new DecompressionStream("deflate"));
    return await new Response(unpacked.pipeThrough(counter)).text();
  } catch {
    throw new Error(
      size > LINK_BYTES
        ? "it holds more than the limit of 16 MB"
        : "it has been cut short or altered",
    );
  }
}

// The engine's help with typing, in CodeMirror's terms.

import { type CompletionSource, autocompletion } from "@codemirror/autocomplete";
import type { Extension, Text } from "@codemirror/state";
import { type EditorView, hoverTooltip } from "@codemirror/view";

import type { Workbench } from "../workbench";
import { box, make } from "../dom";
import { Engine } from "../engine";
import type { TextEdit, Position, Range } from "../protocol";

export function offsetOf(text: Text, { line, character }: Position): number {
  if (line >= text.lines) return text.length;
  const { from, to } = text.line(line + 1);
  return Math.min(from + character, to);
}

export function spanOf(text: Text, { start, end }: Range): { from: number; to: number } {
  return { from: offsetOf(text, start), to: offsetOf(text, end) };
}

export function positionOf(text: Text, offset: number): Position {
  const { number, from } = text.lineAt(offset);
  return { line: number - 1, character: offset - from };
}

export function apply(view: EditorView, edits: TextEdit[]): void {
  const changes = edits.map((it) => ({ ...spanOf(view.state.doc, it.range), insert: it.newText }));
  const last = changes.at(-1);
  const anchor = Math.min(
    view.state.selection.main.head,
    (last?.from ?? 0) + (last?.insert.length ?? 0),
  );
  const isWhole = last?.from === 0;
  view.dispatch({
    changes,
    selection: { anchor: isWhole ? anchor : (changes[0]?.from ?? 0) },
    scrollIntoView: true,
  });
  view.focus();
}

export function assistance(workbench: Workbench): Extension {
  const engines = { completion: new Engine(), hover: new Engine() };
  const WORD = /[\p{L}\p{N}_]*$/u;

  const complete: CompletionSource = async (context) => {
    const word = context.matchBefore(WORD) ?? { from: context.pos, text: "" };
    const isLedUpTo = context.matchBefore(/(?:[\w)][.(]|\b(?:amend|replace|remove)(?: \w+)? )$/);
    if (context.state.readOnly || !(context.explicit || word.text || isLedUpTo)) return null;
    const request = { file: workbench.work.open, at: positionOf(context.state.doc, context.pos) };
    const found = await engines.completion
      .ask("completions", request, workbench.work)
      .catch(() => []);
    const options = found.map((each) => ({
      label: each.label,
      apply: each.text ?? each.label,
      boost: each.is_likely ? 50 : 0,
      info: [each.detail, each.docs].filter(Boolean).join("\n\n"),
    }));
    return { from: word.from, options, validFor: /^[\p{L}\p{N}_]*$/u };
  };

  const hover = hoverTooltip(async ({ state: { doc } }, offset) => {
    const request = { file: workbench.work.open, at: positionOf(doc, offset) };
    const found = await engines.hover.ask("hover", request, workbench.work).catch(() => null);
    if (!found) return null;
    const prose = [found.docs ?? "", ...found.remarks].filter(Boolean);
    const dom = box(
      "hover",
      make("code", {}, found.code),
      ...prose.map((text) => make("p", {}, text)),
      found.odds && make("pre", {}, found.odds),
    );
    const { from, to } = spanOf(doc, found.range);
    return { pos: from, end: to, create: () => ({ dom }) };
  });

  return [autocompletion({ override: [complete], icons: false }), hover];
}

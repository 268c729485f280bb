// A setting, a table or a list of modifiers, as boxes that can be typed in.

import {
  type Child,
  type Option,
  box,
  button,
  field,
  inWords,
  labelled,
  make,
  picker,
} from "../dom";
import type { ChartEdit, Entry, Grid, Modifier } from "../protocol";

type Send = (edit: ChartEdit) => unknown;

/** A printed chart has "5-9" for a range, and leaves a unit unsaid if it is that of the `old` figure. */
function asWritten(typed: string, old: string): string {
  const unit = /[\d.](\s?\p{L}+)$/u.exec(old)?.[1] ?? "";
  const range = typed.replace(/^\s*(-?\d+)\s*[-–]\s*(\d+)/, "$1..$2");
  return /^(up to |-)?[\d.]+$/.test(typed.trim()) ? typed.trim() + unit : range;
}

/** A box for one figure, which shows whether it is a guess, and what it has been changed from. */
export function entryBox(
  { text, was, is_assumed, choices }: Entry,
  label: string,
  set: (text: string) => unknown,
  pending = text,
): HTMLElement {
  const control = choices.includes(text)
    ? picker(
        choices.map((it) => [it, inWords(it)]),
        pending,
        set,
      )
    : field(
        {
          value: pending,
          size: Math.min(Math.max(text.length, 2), 44),
          spellcheck: false,
          autocapitalize: "off",
        },
        (it) => set(asWritten(it.value, text)),
      );
  Object.assign(control, {
    ariaLabel: label,
    title: is_assumed ? "A guess: no source gives it" : "",
  });
  const undo =
    was &&
    Object.assign(
      button(`was ${was}`, () => set(was), "link"),
      { title: "Put it back" },
    );
  return box(`entry${was === null ? (is_assumed ? " guess" : "") : " changed"}`, control, undo);
}

/**
 * `pending` has the cells that have been typed but that the rules would not have, by row and column. They go with the next
 * change, since one range often cannot move without its neighbour.
 */
export function tableGrid(
  { rows, keys, has_values_across }: Grid,
  pending: Map<string, string>,
  send: Send,
): HTMLElement {
  const cell = (entry: Entry | null, row: number, column: number): HTMLElement => {
    const tag = row === 0 || column < keys ? "th" : "td";
    if (!entry || (row === 0 && (column < keys || !has_values_across)))
      return make(tag, {}, inWords(entry?.text ?? ""));
    const place = String([row, column]);
    const label = [...(rows[row]?.slice(0, row === 0 ? 0 : keys) ?? []), rows[0]?.[column]]
      .map((it) => it?.text)
      .join(", ");
    const set = (text: string): unknown => {
      pending.set(place, text);
      const cells = [...pending].map(
        ([at, text]) => [...at.split(",").map(Number), text] as [number, number, string],
      );
      return send({ cells });
    };
    const shown = entryBox(entry, label, set, pending.get(place));
    shown.classList.toggle("pending", pending.has(place));
    shown.firstElementChild?.setAttribute("name", place);
    return make(tag, {}, shown);
  };
  const [head, ...body] = rows.map((entries, row) =>
    make("tr", {}, ...entries.map((entry, column) => cell(entry, row, column))),
  );
  return box(
    "wide",
    make(
      "table",
      { className: "grid" },
      make("thead", {}, head ?? null),
      make("tbody", {}, ...body),
    ),
  );
}

/** A line such as "Target in cover" may have no condition, since its formula gives 0 in the open. A figure in its place would not. */
function whenItCounts(condition: string | null, { text, was }: Entry): Child {
  const when = condition ? `if ${inWords(condition)}` : "always";
  const isAFormula = (value: string | null): boolean => /\p{L}{3}/u.test(value ?? "");
  if (isAFormula(text)) return condition ? when : "worked out each time, by that formula";
  return isAFormula(was) && !condition
    ? make("span", { className: "caution" }, "now counts always, whatever its title says")
    : when;
}

export function modifierGrid(
  lines: Modifier[],
  conditions: [string, string][],
  send: Send,
): Child[] {
  const rows = lines.map(({ name: line, title, value, times, condition, is_removed }) => {
    const tick = make("input", {
      type: "checkbox",
      checked: !is_removed,
      ariaLabel: `Use ${title}`,
    });
    tick.onchange = () => send({ modifier: { line, value: tick.checked ? value.text : null } });
    const figure = is_removed
      ? value.text
      : entryBox(value, title, (value) => send({ modifier: { line, value } }));
    return make(
      "tr",
      { className: is_removed ? "left-out" : "" },
      make("th", { scope: "row" }, make("label", { className: "tick" }, tick, title)),
      make("td", {}, box("row", times && "×", figure)),
      make("td", { className: "hint" }, whenItCounts(condition, value)),
    );
  });
  const [title, value] = [
    make("input", { required: true, placeholder: "such as Driving rain" }),
    make("input", { required: true, size: 5, value: "-1" }),
  ];
  const when = picker(
    [["", "Always"], ...conditions.map(([words, written]): Option => [written, words])],
    "",
  );
  const form = make(
    "form",
    { className: "fields" },
    labelled("A new line", title, "wide"),
    labelled("Modifier", value),
    labelled("When", when),
    make("button", {}, "Add it"),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    send({ add_modifier: { title: title.value, value: value.value, condition: when.value } });
  };
  return [
    box("wide", make("table", { className: "grid lines" }, make("tbody", {}, ...rows))),
    form,
  ];
}

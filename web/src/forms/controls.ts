// The control for each kind of input. Each shows the text of a value, and gives the text of a new one.

import {
  type Option,
  box,
  button,
  capitalised,
  codeInput,
  fill,
  inWords,
  labelled,
  make,
  picker,
} from "../dom";
import type { Forms, Input, Maker } from "../protocol";
import {
  type Call,
  DEEPEST,
  firstMade,
  firstValue,
  isOfTheEnemy,
  itemsIn,
  readCall,
  unitsOf,
  writeCall,
} from "./calls";

const INPUTS_IN_SIGHT = 4;

const SPOKEN: Record<string, string | undefined> = { true: "yes", false: "no" };

type Setter = (value: string) => void;

/** The fields of a call, which change its values and then tell `onChange`. Those that are seldom changed are folded. */
export function fieldsFor(
  call: Call,
  forms: Forms,
  onChange: () => void,
  depth = 0,
): HTMLElement[] {
  const { inputs } = call.callee;
  const field = (input: Input): HTMLElement =>
    fieldFor(input, call.values.get(input.name) ?? "", forms, depth, (value) => {
      call.values.set(input.name, value);
      onChange();
    });
  const isFolded = (input: Input, at: number): boolean =>
    input.usual !== null && at >= INPUTS_IN_SIGHT && !call.values.has(input.name);
  const folded = inputs.filter(isFolded);
  const titles = folded.map((input) => input.title.toLowerCase());
  const summary = make(
    "summary",
    {},
    `More: ${titles.slice(0, 7).join(", ")}${titles.length > 7 ? "…" : ""}`,
  );
  const more = make("details", { className: "more" }, summary, box("fields", ...folded.map(field)));
  return [
    ...inputs.filter((it) => !folded.includes(it)).map(field),
    ...(folded.length > 0 ? [more] : []),
  ];
}

function fieldFor(
  input: Input,
  value: string,
  forms: Forms,
  depth: number,
  set: Setter,
): HTMLElement {
  // In a comparison, an input that is varied goes by its own name.
  if (value === input.name && value !== "" && input.control.kind !== "made") {
    return labelled(
      input.title,
      make("input", { className: "code", value: "varied", disabled: true }),
    );
  }
  const parts = depth < DEEPEST ? partsFor(input, value, forms, depth, set) : null;
  if (!parts) return labelled(input.title, controlFor(input, value, set));
  return make("fieldset", {}, make("legend", {}, input.title), parts);
}

/** The fields of a value that is made of others; `null` for any other. */
function partsFor(
  input: Input,
  value: string,
  forms: Forms,
  depth: number,
  set: Setter,
): HTMLElement | null {
  const { control } = input;
  if (control.kind === "made") return madeFields(input, control.name, value, forms, depth, set);
  if (control.kind !== "list" && control.kind !== "tuple") return null;
  const [open, close] = control.kind === "list" ? "[]" : "()";
  const text = value || (input.usual ?? "");
  const items =
    text.startsWith(open ?? "") && text.endsWith(close ?? "") ? itemsIn(text.slice(1, -1)) : null;
  if (!items) return null;
  const element = box("fields");
  const tell = (): void => {
    set(`${open ?? ""}${items.join(", ")}${close ?? ""}`);
  };
  const part = (inner: Input, at: number): HTMLElement =>
    fieldFor(inner, items[at] ?? "", forms, depth + 1, (value) => {
      items[at] = value;
      tell();
    });
  const show = (): void => {
    if (control.kind === "tuple") {
      fill(element, ...control.parts.map(part));
      return;
    }
    const resize = (text: string, change: () => unknown): HTMLElement =>
      button(text, () => {
        change();
        tell();
        show();
        element.querySelector<HTMLElement>(":scope > button")?.focus();
      });
    fill(
      element,
      ...items.map((_, at) =>
        part({ ...control.item, title: `${control.item.title} ${String(at + 1)}` }, at),
      ),
      resize("Add one", () => items.push(items.at(-1) ?? firstValue(control.item, forms))),
      items.length > 0 && resize("Remove the last", () => items.pop()),
    );
  };
  show();
  return element;
}

/** A unit of the scenario, or else a record, a case or a new unit with its own fields. */
function madeFields(
  input: Input,
  type: string,
  first: string,
  forms: Forms,
  depth: number,
  set: Setter,
): HTMLElement | null {
  const makers: Maker[] = forms.makers[type] ?? [];
  const options: Option[] = [
    ...(input.usual === null ? [] : [["", `As usual: ${input.usual}`] satisfies Option]),
    ...(input.is_optional ? [["none", "none"] satisfies Option] : []),
    ...unitsOf(forms, type).map(([expression, title]): Option => [expression, title]),
    ...makers.map(({ name }): Option => [
      name,
      forms.units.length > 0 && /^[A-Z]/.test(name) ? `A new ${name}` : inWords(name),
    ]),
  ];
  const keyOf = (value: string): string => readCall(value, makers)?.callee.name ?? value;
  if (!options.some(([value]) => value === keyOf(first))) return null;
  const fields = box("fields");
  const show = (value: string): void => {
    const call = readCall(value, makers);
    const tell = (): void => {
      if (call) set(writeCall(call));
    };
    fill(fields, ...(call ? fieldsFor(call, forms, tell, depth + 1) : []));
  };
  const which = picker(options, keyOf(first), (key) => {
    const maker = makers.find((it) => it.name === key);
    const value = maker
      ? firstMade(maker, forms, { units: Number(isOfTheEnemy(first)) }, depth)
      : key;
    show(value);
    set(value);
  });
  show(first);
  return box(
    "fields",
    options.length > 1 && labelled(`Which ${input.title.toLowerCase()}`, which),
    fields,
  );
}

/** A value that its usual control cannot show is given as text. */
function controlFor(input: Input, value: string, set: Setter): HTMLElement {
  const { control, usual, title } = input;
  const measured = /^(?:(-?\d+(?:\.\d+)?) ?(\p{L}+))?$/u.exec(value);
  let field: HTMLInputElement;
  if (control.kind === "choice" && ["", "none", ...control.options].includes(value)) {
    const cases = [...(input.is_optional ? ["none"] : []), ...control.options];
    const options = cases.map((it): Option => [
      it === usual && value !== it ? "" : it,
      (input.type.startsWith("Bool") ? SPOKEN[it] : null) ?? inWords(it),
    ]);
    if (!cases.includes(usual ?? value)) options.unshift(["", usual === null ? "" : "as usual"]);
    return picker(options, value, set);
  } else if (control.kind === "whole" && /^(-?\d+)?$/.test(value)) {
    const [min, max] = [String(control.lowest ?? ""), String(control.highest ?? "")];
    field = make("input", { type: "number", value, min, max, placeholder: usual ?? "" });
  } else if (
    control.kind === "measure" &&
    measured &&
    ["", ...control.units].includes(measured[2] ?? "")
  ) {
    const amount = make("input", { type: "number", step: "any", value: measured[1] ?? "" });
    Object.assign(amount, { placeholder: usual ?? "", ariaLabel: capitalised(title) });
    const tell = (): void => {
      set(
        amount.value &&
          `${amount.value}${unit.value.length > 2 && unit.value !== "deg" ? " " : ""}${unit.value}`,
      );
    };
    const unit = picker(
      control.units.map((it) => [it, it]),
      measured[2] ?? control.units[0] ?? "",
      tell,
    );
    unit.ariaLabel = `Unit of ${title.toLowerCase()}`;
    amount.oninput = tell;
    return make("span", { className: "measure" }, amount, unit);
  } else {
    field = Object.assign(codeInput(usual ?? input.type), { value });
  }
  field.oninput = () => {
    set(field.value.trim());
  };
  return field;
}

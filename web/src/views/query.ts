// An expression, and a form that writes it. The expression is all that is kept: the form is read
// back from it, so that the two cannot disagree.

import { type Option, box, codeInput, fill, labelled, make, offer } from "../dom";
import type { Form, Input } from "../protocol";

const GROUPS: [Form["group"], string][] = [
  ["dice", "Rules that roll dice"],
  ["chart", "Tables and modifiers"],
  ["question", "Questions in real terms"],
  ["other", "Other rules"],
];

/** Something to begin with, for each of the library's measures. */
const FIRST_AMOUNTS: Record<string, string | undefined> = {
  Length: "6in",
  Distance: "100yd",
  Duration: "1h",
  Angle: "45deg",
  Men: "400 men",
};

/** And for the types that are typed in as text. */
const FIRST_TEXTS: Record<string, string | undefined> = {
  Number: "4",
  Hex: "0101",
  Point: "(0in, 0in)",
  Text: '""',
};

const INPUTS_IN_SIGHT = 4;

const SPOKEN: Record<string, string | undefined> = { true: "yes", false: "no" };

type Values = Map<string, string>;

/** A box for an expression, with a form that writes it for the chosen rule. */
export class Query {
  private readonly chooser = make("select");
  private readonly fields = box("fields");
  private readonly others = box("fields");
  private readonly summary = make("summary");
  private readonly more = make("details", { className: "more" }, this.summary, this.others);
  private readonly docs = make("p", { className: "hint" });
  readonly expression = codeInput("such as 2d6 >= 8");
  readonly element = box(
    "query",
    box("fields", labelled("Rule", this.chooser, "wide"), this.fields),
    this.docs,
    this.more,
    labelled("Expression", this.expression, "whole"),
  );

  private forms: Form[] = [];
  /** The form and expression that the fields now stand for. */
  private shown = "";

  /** `pick` is told when the user chooses a rule, and may then find better inputs for it. */
  constructor(
    private readonly onChange: (expression: string) => void,
    pick = (form: Form): void => {
      onChange(firstCall(form));
    },
  ) {
    this.expression.oninput = () => {
      onChange(this.expression.value);
    };
    this.chooser.onchange = () => {
      const form = this.forms.find((it) => it.name === this.chooser.value);
      if (form) pick(form);
      else this.expression.select();
    };
  }

  show(expression: string, forms: Form[]): void {
    this.forms = forms;
    if (this.expression.value !== expression) this.expression.value = expression;
    const call = readCall(expression, forms);
    const groups = GROUPS.map(([group, heading]): [string, Option[]] => [
      heading,
      forms.filter((it) => it.group === group).map((it) => [it.name, it.title]),
    ]);
    offer(this.chooser, [["", [["", "Type an expression"]]], ...groups], call?.form.name ?? "");
    this.chooser.parentElement?.toggleAttribute("hidden", forms.length === 0);
    this.docs.textContent = call?.form.docs?.split("\n\n")[0]?.replaceAll("`", "") ?? "";
    const key = (text: string): string => JSON.stringify([call?.form, text]);
    if (this.shown === key(expression)) return;
    this.shown = key(expression);
    const inputs = call?.form.inputs ?? [];
    const field = (input: Input): HTMLElement => {
      const control = controlFor(input, call?.values.get(input.name) ?? "", (value) => {
        if (!call) return;
        call.values.set(input.name, value);
        const written = writeCall(call.form, call.values);
        this.shown = key(written);
        this.onChange(written);
      });
      return labelled(input.title, control);
    };
    // Those that are seldom changed would push the chart out of sight.
    const folded = inputs.filter((input, at) => input.usual !== null && at >= INPUTS_IN_SIGHT);
    fill(this.fields, ...inputs.filter((input) => !folded.includes(input)).map(field));
    fill(this.others, ...folded.map(field));
    this.summary.textContent = `More: ${folded.map((input) => input.title.toLowerCase()).join(", ")}`;
    this.more.hidden = folded.length === 0;
    this.more.open ||= folded.some((input) => call?.values.has(input.name));
  }
}

export function firstCall(form: Form): string {
  const needed = form.inputs.filter((input) => input.usual === null);
  return writeCall(form, new Map(needed.map((input) => [input.name, firstValue(input)])));
}

function firstValue({ control, type, is_optional }: Input): string {
  switch (control.kind) {
    case "choice":
      return control.options[0] ?? "none";
    case "whole":
      return String(Math.min(Math.max(4, control.lowest ?? 4), control.highest ?? Infinity));
    case "measure":
      return FIRST_AMOUNTS[type.replace("?", "")] ?? `2 ${control.units[0] ?? ""}`;
    case "text":
      return is_optional ? "none" : type.startsWith("[") ? "[]" : (FIRST_TEXTS[type] ?? "");
  }
}

/** An input that is left empty is left out. */
function writeCall(form: Form, values: Values): string {
  const given = form.inputs.filter(({ name }) => values.get(name));
  return `${form.name}(${given.map(({ name }) => `${name}: ${values.get(name) ?? ""}`).join(", ")})`;
}

/** `null` unless the whole expression is one call that a form could have written. */
function readCall(expression: string, forms: Form[]): { form: Form; values: Values } | null {
  const [, name, inside = ""] = /^\s*([\p{L}\p{N}_]+)\((.*)\)\s*$/u.exec(expression) ?? [];
  const form = forms.find((it) => it.name === name);
  const parts = [""];
  let depth = 0;
  for (const sign of inside) {
    depth += Number("([{".includes(sign)) - Number(")]}".includes(sign));
    if (depth < 0) return null;
    parts.push(...(sign === "," && depth === 0 ? [""] : [(parts.pop() ?? "") + sign]));
  }
  const values: Values = new Map();
  for (const [place, part] of parts.filter((it) => it.trim()).entries()) {
    const [, label, value = ""] = /^\s*(?:([\p{L}_][\p{L}\p{N}_]*)\s*:)?(.*)$/u.exec(part) ?? [];
    const input = label ? form?.inputs.find((it) => it.name === label) : form?.inputs[place];
    if (!input) return null;
    values.set(input.name, value.trim());
  }
  return form ? { form, values } : null;
}

/** A value that its usual control cannot show is given as text. */
function controlFor(input: Input, value: string, set: (value: string) => void): HTMLElement {
  const { control, usual, title } = input;
  const measured = /^(?:(-?\d+(?:\.\d+)?) ?(\p{L}+))?$/u.exec(value);
  const list = (options: Option[], chosen: string): HTMLSelectElement => {
    const select = make("select");
    offer(select, [["", options]], chosen);
    return select;
  };
  let field: HTMLInputElement | HTMLSelectElement;
  if (control.kind === "choice" && ["", "none", ...control.options].includes(value)) {
    const cases = [...(input.is_optional ? ["none"] : []), ...control.options];
    const options = cases.map((it): Option => [
      it === usual && value !== it ? "" : it,
      (input.type.startsWith("Bool") ? SPOKEN[it] : null) ?? it.replaceAll("_", " "),
    ]);
    if (!cases.includes(usual ?? value)) options.unshift(["", usual ?? ""]);
    field = list(options, value);
  } else if (control.kind === "whole" && /^(-?\d+)?$/.test(value)) {
    const [min, max] = [String(control.lowest ?? ""), String(control.highest ?? "")];
    field = make("input", { type: "number", value, min, max, placeholder: usual ?? "" });
  } else if (
    control.kind === "measure" &&
    measured &&
    ["", ...control.units].includes(measured[2] ?? "")
  ) {
    const amount = make("input", { type: "number", step: "any", value: measured[1] ?? "" });
    Object.assign(amount, { placeholder: usual ?? "", ariaLabel: title });
    const unit = list(
      control.units.map((it) => [it, it]),
      measured[2] ?? control.units[0] ?? "",
    );
    unit.ariaLabel = `Unit of ${title.toLowerCase()}`;
    amount.oninput = unit.onchange = () => {
      set(amount.value && `${amount.value}${unit.value.length > 2 ? " " : ""}${unit.value}`);
    };
    return make("span", { className: "measure" }, amount, unit);
  } else {
    field = Object.assign(codeInput(usual ?? input.type), { value });
  }
  field.oninput = () => {
    set(field.value.trim());
  };
  return field;
}

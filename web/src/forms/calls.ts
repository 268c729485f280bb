// Reading and writing the calls that forms stand for, and making up values to begin with.

import type { Form, Forms, Input, Maker } from "../protocol";

/** A call of a rule or of a maker, with the text of each input that it gives. */
export interface Call<Callee extends Maker = Maker> {
  callee: Callee;
  values: Map<string, string>;
}

/** Something to begin with, for each of the library's types that needs more than a small number. */
const FIRST_VALUES: Record<string, string | undefined> = {
  Length: "6in",
  Distance: "100yd",
  Duration: "1h",
  Angle: "45deg",
  Men: "400 men",
  Number: "4",
  Hex: "0505",
  Text: '""',
};

/** Where the first unit of a question stands, and where its enemy does. */
const FIRST_PLACES: Record<string, string | undefined>[] = [
  { at: "(20in, 10in)", hex: "0505", facing: "0deg" },
  { at: "(20in, 14in)", hex: "0504", facing: "180deg" },
];

export const isOfTheEnemy = (unit: string): boolean => unit.includes("facing: 180deg");

/** A unit cannot stand in a hex until there is a map. */
const HEX_MAP = "lay_hexes(0101, 0909); ";

/** A type may hold itself, and a form cannot. */
export const DEEPEST = 3;

/** The items between the brackets of a list, a tuple or a call; `null` if its brackets do not match. */
export function itemsIn(inside: string): string[] | null {
  const items = [""];
  let [depth, isQuoted] = [0, false];
  for (const sign of inside) {
    isQuoted = isQuoted !== (sign === '"');
    if (!isQuoted) depth += Number("([{".includes(sign)) - Number(")]}".includes(sign));
    if (depth < 0) return null;
    items.push(...(sign === "," && depth === 0 && !isQuoted ? [""] : [(items.pop() ?? "") + sign]));
  }
  return items.map((item) => item.trim()).filter(Boolean);
}

/** `null` unless the whole text is one call that a form could have written. */
export function readCall<Callee extends Maker>(
  text: string,
  callees: Callee[],
): Call<Callee> | null {
  const [, name, inside = ""] = /^\s*([\p{L}\p{N}_]+)(?:\((.*)\))?\s*$/u.exec(text) ?? [];
  const [callee, items] = [callees.find((it) => it.name === name), itemsIn(inside)];
  if (!callee || !items) return null;
  const values = new Map<string, string>();
  for (const [place, item] of items.entries()) {
    const [, label, value = ""] = /^(?:([\p{L}_][\p{L}\p{N}_]*)\s*:)?(.*)$/u.exec(item) ?? [];
    const input = label ? callee.inputs.find((it) => it.name === label) : callee.inputs[place];
    if (!input) return null;
    values.set(input.name, value.trim());
  }
  return { callee, values };
}

/** An input that is left empty is left out. A case with no inputs has no brackets, unless it `isARule`. */
export function writeCall({ callee, values }: Call, isARule = false): string {
  const given = callee.inputs.filter(({ name }) => values.get(name));
  const inside = given.map(({ name }) => `${name}: ${values.get(name) ?? ""}`).join(", ");
  return isARule || callee.inputs.length > 0 ? `${callee.name}(${inside})` : callee.name;
}

export function takesUnits({ inputs }: Maker): boolean {
  const isOfUnits = ({ control }: Input): boolean =>
    control.kind === "list" ? isOfUnits(control.item) : control.kind === "made" && control.is_unit;
  return inputs.some((input) => input.usual === null && isOfUnits(input));
}

export function readQuestion(expression: string, forms: Forms): Call<Form> | null {
  return expression.includes("(") ? readCall(expression.replace(HEX_MAP, ""), forms.rules) : null;
}

export function writeQuestion(call: Call, forms: Forms): string {
  const written = writeCall(call, true);
  const hasUnits = takesUnits(call.callee) || /\bside: .*\bhex: /.test(written);
  return (forms.has_hexes && forms.units.length === 0 && hasUnits ? HEX_MAP : "") + written;
}

export function firstCall(form: Form, forms: Forms): string {
  const made = { units: 0 };
  const needed = form.inputs.filter((input) => input.usual === null);
  const values = needed.map((input): [string, string] => [
    input.name,
    firstValue(input, forms, made),
  ]);
  return writeQuestion({ callee: form, values: new Map(values) }, forms);
}

/** The units of the scenario that could be given for a type. */
export const unitsOf = (forms: Forms, type: string): Forms["units"] =>
  forms.units.filter(([, , kind]) => type === "Unit" || kind === type);

/** `made` counts the units of the question so far. They take turns to be friend and enemy, however deep they lie. */
export function firstMade(maker: Maker, forms: Forms, made = { units: 0 }, depth = 0): string {
  const isUnit = forms.makers.Unit?.some((it) => it.name === maker.name) === true;
  const isEnemy = isUnit && made.units++ % 2 === 1;
  const value = (input: Input): string => {
    const side =
      input.name === "side" && input.control.kind === "choice"
        ? input.control.options[Number(isEnemy)]
        : undefined;
    const place = isUnit ? (side ?? FIRST_PLACES[Number(isEnemy)]?.[input.name]) : undefined;
    // A unit that is left with no men would have no odds worth seeing.
    const isNeeded = input.usual === null || (isUnit && input.type === "Men");
    return place ?? (isNeeded ? firstValue(input, forms, made, depth + 1) : "");
  };
  return writeCall({
    callee: maker,
    values: new Map(maker.inputs.map((it) => [it.name, value(it)])),
  });
}

export function firstValue(
  { control, type, is_optional }: Input,
  forms: Forms,
  made = { units: 0 },
  depth = 0,
): string {
  const inner = (input: Input): string => firstValue(input, forms, made, depth + 1);
  switch (control.kind) {
    case "choice":
      return control.options[0] ?? "none";
    case "whole":
      return String(Math.min(Math.max(4, control.lowest ?? 4), control.highest ?? Infinity));
    case "measure":
      return FIRST_VALUES[type.replace("?", "")] ?? `2 ${control.units[0] ?? ""}`;
    case "list":
      return depth < DEEPEST ? `[${inner(control.item)}]` : "[]";
    case "tuple":
      return `(${control.parts.map(inner).join(", ")})`;
    case "made": {
      const listed = unitsOf(forms, control.name);
      const maker = forms.makers[control.name]?.[0];
      if (is_optional || !maker || depth >= DEEPEST) return "none";
      if (listed.length === 0) return firstMade(maker, forms, made, depth);
      return listed.at(-(made.units++ % 2))?.[0] ?? "none";
    }
    case "text":
      return is_optional ? "none" : (FIRST_VALUES[type] ?? "");
  }
}

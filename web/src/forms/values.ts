// The values that a figure is to take in turn: from one amount to another in steps, or a list.

import { scaleLinear } from "d3-scale";

import { codeInput, labelled, make } from "../dom";

const AMOUNT = /^(-?\d+(?:\.\d+)?)( ?\p{L}*)$/u;

/** Every one of the `choices` or, with none, some round amounts from about half of `now` to about twice it. */
export function valuesAround(now: string, choices: string[]): string {
  const [, amount, unit = ""] = AMOUNT.exec(now) ?? [];
  if (choices.length > 0 || amount === undefined) return choices.join(", ") || now;
  const size = Number(amount);
  const [low = 0, high = 0] = size === 0 ? [0, 4] : [size / 2, size * 2].sort((a, b) => a - b);
  const isWhole = unit === "" && Number.isInteger(size);
  const ticks = scaleLinear([low, isWhole ? Math.max(high, low + 3) : high], [0, 1]).ticks(4);
  const [first = low, second = high, ...rest] = isWhole ? ticks.filter(Number.isInteger) : ticks;
  const step = Number((second - first).toPrecision(6));
  return `${String(first)}${unit}..${String(rest.at(-1) ?? second)}${unit} step ${String(step)}${unit}`;
}

export function valuesForm(values: string, onChange: (values: string) => void): HTMLElement[] {
  const [, ...texts] = /^(.+?)\.\.(.+?) step (.+)$/.exec(values) ?? [];
  const parts = texts.map((text) => AMOUNT.exec(text.trim()));
  const unit = parts[0]?.[2];
  if (unit === undefined || parts.some((part) => part?.[2] !== unit)) {
    const list = Object.assign(codeInput("with commas between"), { value: values });
    list.oninput = () => {
      onChange(list.value);
    };
    return [labelled("Values", list, "wide")];
  }
  const oninput = (): void => {
    const [from = "", to = "", step = ""] = boxes.map((it) => it.value + unit);
    if (boxes.every((it) => it.value !== "")) onChange(`${from}..${to} step ${step}`);
  };
  const boxes = parts.map((part) =>
    make("input", { type: "number", step: "any", value: part?.[1] ?? "", oninput }),
  );
  const suffix = unit && ` (${unit.trim()})`;
  return boxes.map((input, at) => labelled(`${["From", "To", "Step"][at] ?? ""}${suffix}`, input));
}

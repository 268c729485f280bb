// Odds as a bar chart. It is a table, so that it can be read aloud and copied.

import { type Child, box, listing, make } from "../dom";
import type { Odds, Plot, Series } from "../protocol";

function bar(share: number, series: number): HTMLElement {
  const element = box(`bar series-${String(series)}`);
  element.style.width = `${String(share * 100)}%`;
  element.classList.toggle("possible", share > 0);
  return element;
}

export function chart({ chart: { labels, series }, titles, warnings, aside }: Odds): Child[] {
  const tallest = Math.max(...series.flatMap((one) => one.bars.map((it) => it.chance)));
  const isEstimated = series.some((one) => one.bars.some((it) => it.interval !== null));
  const hasTotals = !isEstimated && labels.length > 1 && series[0]?.bars[0]?.at_least != null;
  const figures = (text: (one: Series) => string, extra = ""): HTMLElement[] =>
    series.map((one, at) =>
      make("td", { className: `figure series-${String(at)} ${extra}` }, text(one)),
    );
  const rows = labels.map((label, row) =>
    make(
      "tr",
      {},
      make("th", { scope: "row" }, label),
      make(
        "td",
        { className: "bars" },
        ...series.map((one, at) => bar((one.bars[row]?.chance ?? 0) / tallest, at)),
      ),
      ...figures((one) => one.bars[row]?.percent ?? ""),
      ...(hasTotals ? figures((one) => one.bars[row]?.at_least ?? "", "total") : []),
      ...(isEstimated ? figures((one) => one.bars[row]?.interval ?? "", "total") : []),
    ),
  );
  const heading = (text: string, className: string): HTMLElement =>
    make("th", { scope: "col", colSpan: series.length, className }, text);
  const headings = make(
    "tr",
    {},
    make("th", { scope: "col", colSpan: 2 }, "Result"),
    heading("Chance", "figure"),
    hasTotals && heading("At least", "figure total"),
    isEstimated && heading("95% interval", "figure total"),
  );
  const chances = series.map((one) => one.bars.map((it) => it.percent).join());
  const isUnchanged =
    series.length > 1 &&
    !isEstimated &&
    series.every((one, at) => chances[at] === chances[0] && one.mean === series[0]?.mean);
  const methods = [...new Set(series.map((one) => one.method))];

  const told = series.map((one, at) => `${titles[at] ?? ""}: ${one.method}`);
  return [
    box("key", ...series.map((one, at) => key(one, titles[at] ?? "", at))),
    make(
      "p",
      { className: isEstimated ? "caution" : "hint" },
      (methods.length > 1 ? told : methods).join(" "),
    ),
    aside && make("p", { className: "hint" }, `The base game has no odds for this. ${aside}.`),
    isUnchanged &&
      make(
        "p",
        { className: "hint" },
        "These figures are the same as the base game's. If you meant to change them, look for a rule that uses your change: the questions in real terms use the most.",
      ),
    listing(warnings, "warning"),
    make(
      "table",
      { className: `odds of-${String(series.length)}` },
      make("thead", {}, headings),
      make("tbody", {}, ...rows),
    ),
    assumptions(series),
  ];
}

/** The same odds, as a picture would show them. */
export function plotOf({ chart: { labels, series }, titles }: Odds): Plot {
  const each = series.map(({ bars, mean, method }, at) => ({
    name: `${[titles[at], mean && `mean ${mean}`].filter(Boolean).join(": ")}. ${method}`.replace(
      /^\. /,
      "",
    ),
    hue: null,
    points: bars.map(({ chance, percent }) => ({ value: chance, interval: null, text: percent })),
  }));
  return { title: "", across: "Result", labels, amounts: null, is_chance: true, series: each };
}

function key({ mean, interval }: Series, title: string, at: number): Child {
  if (!mean && !title) return null;
  const figure = mean && make("p", { className: "mean" }, "Mean ", make("b", {}, mean));
  return box(
    `series series-${String(at)}`,
    title && make("p", {}, title),
    figure,
    interval && make("p", { className: "hint" }, `95% interval ${interval}`),
  );
}

function assumptions(series: Series[]): Child {
  const all = new Map(series.flatMap((one) => one.assumed).map((it) => [it.join(), it]));
  if (all.size === 0) return null;
  const each = [...all.values()].map(([name, why]) =>
    make("li", {}, make("b", {}, name), `: ${why}`),
  );
  const count = all.size === 1 ? "an assumed rule" : `${String(all.size)} assumed rules`;
  return make(
    "details",
    { className: "assumed" },
    make("summary", {}, `This rests on ${count}`),
    make("ul", {}, ...each),
  );
}

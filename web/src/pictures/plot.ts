// Charts, drawn afresh for the width that they have, so that their type is never shrunk.

import { scaleLinear } from "d3-scale";

import { box, capitalised, fill, inWords, make } from "../dom";
import type { Plot, PlotPoint } from "../protocol";
import { type Picture, pictureButtons } from "./download";
import { type Point, clipped, path, placed, shape, widthOf, words, wrapped } from "./svg";

const TYPE = 13;
const LINE = 19;
/** The style sheet has this many colours for a game. */
const LOOKS = 10;
/** With more, a row for each would be too tall. */
const MOST_ROWS = 30;
const MARKED_POINTS = 40;
const MARKS = [
  "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
  "m-3.6-3.6h7.2v7.2h-7.2z",
  "m0-5 4.6 8.2h-9.2z",
  "m0-5 5 5-5 5-5-5z",
];

/** One drawing of a plot, which grows downwards. `looks` has a number for each series, which gives its colour. */
class Drawing {
  readonly element = shape("g", { class: "plot" });
  bottom = 0;

  constructor(
    private readonly plot: Plot,
    private readonly width: number,
    private readonly looks: number[] = plot.series.map((_, at) => at),
  ) {
    this.key();
    if (plot.amounts ?? plot.labels.length > MOST_ROWS) this.curves();
    else this.rows();
  }

  private series(at: number, ...parts: (SVGElement | null)[]): void {
    const hue = this.plot.series[at]?.hue ?? `look-${String((this.looks[at] ?? 0) % LOOKS)}`;
    this.element.append(shape("g", { class: `strand ${hue}` }, ...parts));
  }

  private mark(at: number, point: Point, title = ""): SVGElement {
    const d = `M0 0${MARKS[(this.looks[at] ?? 0) % MARKS.length] ?? ""}`;
    return shape(
      "path",
      { class: "dot", d, transform: placed(point) },
      title !== "" && shape("title", {}, title),
    );
  }

  private key(): void {
    let left = 0;
    this.bottom = LINE;
    this.plot.series.forEach(({ name, points }, at) => {
      const lines = wrapped(
        points.some(Boolean) ? name : `${name} (no answer)`,
        TYPE,
        this.width - 20,
      );
      const room = 34 + Math.max(...lines.map((line) => widthOf(line, TYPE)));
      if (left > 0 && left + room > this.width) [left, this.bottom] = [0, this.bottom + LINE];
      const texts = lines.map((line, row) =>
        words("", [left + 16, this.bottom - 5 + row * LINE], line),
      );
      this.series(at, this.mark(at, [left + 6, this.bottom - 9.5]), ...texts);
      this.bottom += (lines.length - 1) * LINE;
      left += lines.length > 1 ? this.width : room;
    });
    this.bottom += 10;
  }

  /** The scale of the figures. That of a side's chances always runs to certainty. */
  private scale(
    range: Point,
    count: number,
  ): { at: (value: number) => number; ticks: [number, string][] } {
    const { series, is_chance } = this.plot;
    const all = series.flatMap(({ points }) =>
      points.flatMap((it) => (it ? [it.value, ...(it.interval ?? [])] : [])),
    );
    const extent = series[0]?.hue ? [0, 1] : [Math.min(0, ...all), Math.max(1e-9, ...all)];
    const scale = scaleLinear(extent, range).nice(count).clamp(true);
    const format = scale.tickFormat(count, is_chance ? "%" : undefined);
    return { at: scale, ticks: scale.ticks(count).map((tick) => [tick, format(tick)]) };
  }

  private across(unit = ""): string {
    return capitalised(inWords(this.plot.across)) + (unit && `, in ${unit}`);
  }

  private curves(): void {
    const { plot, width, element } = this;
    const [top, bottom] = [this.bottom + 6, this.bottom + Math.min(300, width * 0.62)];
    const y = this.scale([bottom, top], 5);
    const [left, right] = [
      8 + Math.max(...y.ticks.map(([, text]) => widthOf(text, TYPE))),
      width - 20,
    ];
    const amounts = plot.amounts?.[0] ?? plot.labels.map((_, at) => at);
    const x = scaleLinear([amounts[0] ?? 0, amounts.at(-1) ?? 1], [left + 8, right]);
    for (const [tick, text] of y.ticks) {
      element.append(
        path(tick === 0 ? "axis" : "grid", [
          [left, y.at(tick)],
          [right, y.at(tick)],
        ]),
      );
      element.append(words("aside end", [left - 6, y.at(tick) + 4], text));
    }
    if (plot.series[0]?.hue)
      element.append(
        path("even", [
          [left, y.at(0.5)],
          [right, y.at(0.5)],
        ]),
      );
    const isWhole = amounts.every(Number.isInteger);
    for (const tick of x.ticks(width / 110).filter((it) => !isWhole || Number.isInteger(it))) {
      const text = plot.amounts ? tick.toLocaleString("en") : (plot.labels[tick] ?? "");
      element.append(
        path("axis", [
          [x(tick), bottom],
          [x(tick), bottom + 5],
        ]),
        words("aside middle", [x(tick), bottom + LINE], text),
      );
    }
    plot.series.forEach(({ name, points }, at) => {
      const place = (row: number, value: number): Point => [x(amounts[row] ?? 0), y.at(value)];
      const parts = points.flatMap((point, row) => {
        if (!point) return [];
        const [here, before] = [place(row, point.value), points[row - 1]];
        return [
          before ? path("curve", [place(row - 1, before.value), here]) : null,
          point.interval &&
            path(
              "interval",
              point.interval.map((end) => place(row, end)),
            ),
          points.length > MARKED_POINTS
            ? null
            : this.mark(at, here, `${name}, ${plot.labels[row] ?? ""}: ${point.text}`),
        ];
      });
      this.series(at, ...parts);
    });
    element.append(
      words("middle", [(left + right) / 2, bottom + 2 * LINE], this.across(plot.amounts?.[1])),
    );
    this.bottom = bottom + 2.4 * LINE;
  }

  /** A label that is too long to stand beside its bars goes above them. */
  private rows(): void {
    const { plot, width, element } = this;
    const isAlone = plot.labels.length === 1;
    const widest = isAlone ? 0 : Math.max(...plot.labels.map((label) => widthOf(label, TYPE)));
    const isBeside = widest < width / 4;
    const left = isBeside ? widest + 12 : 12;
    const x = this.scale([left, width - 62], width < 500 ? 2 : 5);
    const [top, thick, under] = [this.bottom, isAlone ? 30 : 17, shape("g")];
    element.append(under);
    plot.labels.forEach((label, row) => {
      const points = plot.series.flatMap(({ points }, at): [PlotPoint, number][] =>
        points[row] ? [[points[row], at]] : [],
      );
      const tall = Math.max(1, points.length) * thick;
      if (!isBeside)
        element.append(
          words("backed", [0, (this.bottom += LINE) - 5], clipped(label, TYPE, width)),
        );
      else if (!isAlone)
        element.append(words("end", [left - 8, this.bottom + tall / 2 + 4], label));
      points.forEach(([{ value, interval, text }, at], place) => {
        const middle = this.bottom + (place + 0.5) * thick;
        const [start, end] = [x.at(Math.min(0, value)), x.at(Math.max(0, value))];
        this.series(
          at,
          shape("rect", {
            class: "dot",
            x: start,
            y: middle - thick / 2 + 1.5,
            width: end - start,
            height: thick - 3,
          }),
          interval &&
            path(
              "whisker",
              interval.map((it) => [x.at(it), middle]),
            ),
          words("backed", [Math.max(end, x.at(interval?.[1] ?? 0)) + 6, middle + 4.5], text),
        );
      });
      this.bottom += tall + 7;
    });
    for (const [tick, text] of x.ticks) {
      under.append(
        path(tick === 0 ? "axis" : "grid", [
          [x.at(tick), top],
          [x.at(tick), this.bottom],
        ]),
      );
      under.append(words("aside middle", [x.at(tick), this.bottom + LINE - 4], text));
    }
    this.bottom += LINE + 2;
  }
}

function hasIntervals({ series }: Plot): boolean {
  return series.some(({ points }) => points.some((point) => point?.interval));
}

const INTERVALS = "A thin line is a 95% interval: luck could have moved the figure that far.";

export function plotPicture(
  plot: Plot,
  title: string,
  notes: (string | null)[],
  looks?: number[],
): Picture {
  const width = 760;
  const draw = (): [SVGElement, number] => {
    const { element, bottom } = new Drawing(plot, width, looks);
    return [element, bottom];
  };
  const subtitle = capitalised(plot.title);
  return { title, subtitle, notes: [hasIntervals(plot) ? INTERVALS : null, ...notes], width, draw };
}

/** A chart for the page, with buttons that download it under a `title`. */
export function plotFigure(
  plot: Plot,
  title: string,
  notes: (string | null)[],
  looks?: number[],
): HTMLElement {
  const svg = shape("svg", { role: "img", "aria-label": `${title}. ${plot.title}`, width: "100%" });
  const holder = box("plot-holder", svg);
  let drawnAt = 0;
  new ResizeObserver(() => {
    const width = holder.clientWidth;
    if (width === drawnAt || width === 0) return;
    const { element, bottom } = new Drawing(plot, (drawnAt = width), looks);
    fill(svg, element);
    // A change of size while sizes are being told of is an error.
    requestAnimationFrame(() => {
      svg.setAttribute("height", String(bottom));
    });
  }).observe(holder);
  svg.setAttribute(
    "height",
    String(new Drawing(plot, Math.min(innerWidth - 40, 860), looks).bottom),
  );
  const caption = make(
    "figcaption",
    { className: "row" },
    make("b", { className: "grow" }, capitalised(plot.title)),
    pictureButtons(plotPicture(plot, title, notes, looks)),
  );
  return make(
    "figure",
    { className: "chart" },
    caption,
    holder,
    hasIntervals(plot) && make("p", { className: "hint" }, INTERVALS),
  );
}

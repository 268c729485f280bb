// What a playtest has found: the verdict, its chart, and then the rest of the report.

import { type Child, box, button, download, fromEngine, make } from "../dom";
import { keyUnder } from "../map/picture";
import { pictureButtons } from "../pictures/download";
import { plotFigure } from "../pictures/plot";
import { shape } from "../pictures/svg";
import type { Figure, Findings } from "../protocol";

/** The headlines, with a unit's `figure` called by its title: "Archer: men" for `Archer.men`. */
export function withTitle(findings: Findings, figure: Figure | undefined): Findings {
  if (!figure || !/[._]/.test(figure.name)) return findings;
  const titled = (text: string): string => text.replaceAll(figure.name, () => `“${figure.title}”`);
  const { verdict, terms, plot } = findings;
  const across = plot.across.replace(figure.name, () => figure.title);
  return { ...findings, verdict: titled(verdict), terms: titled(terms), plot: { ...plot, across } };
}

/** Until it `isWhole`, the rest of the report would only jump about. `extra` goes under the verdict. */
export function findingsShown(findings: Findings, isWhole: boolean, extra: Child): Child[] {
  const { verdict, terms, plot, guesses, details, page } = findings;
  const top = [
    make("p", { className: "verdict" }, isWhole ? verdict : `So far: ${verdict}`),
    make("p", { className: "hint terms" }, terms),
    extra,
    plotFigure(plot, verdict, [terms, guesses]),
    guesses && make("p", { className: "hint" }, guesses),
  ];
  if (!isWhole) return top;
  const report = fromEngine(box("report"), details);
  for (const map of report.querySelectorAll<SVGSVGElement>("svg.map")) offerPicture(map, findings);
  const keep = button("Download the report", () => {
    download("playtest.html", page);
  });
  return [...top, box("row", keep), report];
}

function offerPicture(map: SVGSVGElement, { plot, terms, guesses }: Findings): void {
  const { width, height } = map.viewBox.baseVal;
  const draw = (): [SVGElement, number] => {
    const copy = map.cloneNode(true) as SVGSVGElement;
    const [key, bottom] = keyUnder(map.closest(".report")?.querySelector(".legend") ?? null, [
      width,
      height,
    ]);
    return [
      shape("g", { class: map.closest(".heat") ? "map heat" : "map" }, ...copy.children, ...key),
      bottom,
    ];
  };
  const title = `${plot.title.replace(/: [^:]*$/, "")}: ${map.getAttribute("aria-label") ?? ""}`;
  const scroller = make("div", { className: "wide", tabIndex: 0 });
  const notes = [map.closest(".heat")?.previousElementSibling?.textContent ?? null, guesses];
  map.after(scroller, pictureButtons({ title, subtitle: terms, notes, width, draw }));
  scroller.append(map);
}

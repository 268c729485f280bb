// A chart or a map as a file of its own, with its title and its notes, in PNG or SVG.

import { box, button, download } from "../dom";
import { placed, shape, words, wrapped } from "./svg";

/** Something to post. */
export interface Picture {
  title: string;
  subtitle: string;
  /** Those that are `null` are left out. */
  notes: (string | null)[];
  width: number;
  /** A drawing of that width, and its height. */
  draw(): [SVGElement, number];
}

const MARGIN = 24;
/** Dots of a PNG for each unit of the drawing, so that it is sharp on a good screen. */
const SHARPNESS = 2;

/** All that the style sheets say of a drawing. They are written on each part, since many programs read no style sheet. */
const STYLES = [
  ...["fill", "fill-opacity", "stroke", "stroke-width", "stroke-opacity", "stroke-dasharray"],
  ...["stroke-linecap", "stroke-linejoin", "opacity", "display", "paint-order"],
  ...["font-family", "font-size", "font-weight", "font-style", "text-anchor", "dominant-baseline"],
];

export function pictureButtons(picture: Picture | (() => Picture)): HTMLElement {
  const save = (format: "PNG" | "SVG"): HTMLElement => {
    const act = async (): Promise<void> => {
      const wanted = typeof picture === "function" ? picture() : picture;
      const [svg, width, height] = standingAlone(wanted);
      const name =
        wanted.title
          .replace(/[^\p{L}\p{N}]+/gu, " ")
          .trim()
          .slice(0, 60) || "Picture";
      download(
        `${name}.${format.toLowerCase()}`,
        format === "SVG" ? svg : await png(svg, width, height),
      );
    };
    return Object.assign(button(format, act), { title: `Download this picture as ${format}` });
  };
  return box("row picture-buttons", save("PNG"), save("SVG"));
}

/** It is always drawn as on paper, whatever the colours of the screen. */
function standingAlone(picture: Picture): [svg: string, width: number, height: number] {
  let bottom = MARGIN;
  const lines = (className: string, size: number, text: string | null): SVGElement[] =>
    (text ? wrapped(text, size, picture.width) : []).map((line) => {
      bottom += size * 1.35;
      const element = words(className, [MARGIN, bottom - size * 0.35], line);
      element.style.fontSize = `${String(size)}px`;
      return element;
    });
  const heading = [...lines("heading", 20, picture.title), ...lines("aside", 13, picture.subtitle)];
  const [drawing, tall] = picture.draw();
  const body = shape("g", { transform: placed([MARGIN, bottom + 10]) }, drawing);
  bottom += tall + 20;
  const notes = [...picture.notes, "Made with Enfilade."].flatMap((note) =>
    lines("aside", 12, note),
  );
  const [width, height] = [picture.width + 2 * MARGIN, Math.ceil(bottom + MARGIN / 2)];
  const textures = drawing.querySelector(".terrain")
    ? [...document.querySelectorAll(".patterns > *")]
    : [];
  const svg = shape(
    "svg",
    { class: "on-paper posted", width, height, viewBox: `0 0 ${String(width)} ${String(height)}` },
    shape("title", {}, picture.title),
    shape("defs", {}, ...textures.map((it) => it.cloneNode(true))),
    shape("rect", { class: "sheet", width, height }),
    ...heading,
    body,
    ...notes,
  );
  for (const use of svg.querySelectorAll("use")) {
    use.replaceWith(document.getElementById(use.href.baseVal.slice(1))?.cloneNode(true) ?? "");
  }
  document.body.append(svg);
  const parts = [...svg.querySelectorAll("*")].map((part) => [part, ownStyles(part)] as const);
  svg.remove();
  for (const [part, styles] of parts) {
    for (const name of ["class", "style"]) part.removeAttribute(name);
    for (const [name, value] of styles) part.setAttribute(name, value);
  }
  svg.removeAttribute("class");
  return [new XMLSerializer().serializeToString(svg), width, height];
}

/** Those that it would not take from its parent anyway. */
function ownStyles(part: Element): [string, string][] {
  const [own, above] = [getComputedStyle(part), getComputedStyle(part.parentElement ?? part)];
  const isOutermost = part.parentElement?.classList.contains("posted") === true;
  const differs = (name: string): boolean =>
    name === "display"
      ? own.display === "none"
      : name === "opacity"
        ? own.opacity !== "1"
        : isOutermost ||
          part.hasAttribute(name) ||
          own.getPropertyValue(name) !== above.getPropertyValue(name);
  const mixed = (_: string, parts: string): string =>
    `rgb(${parts
      .split(" ")
      .slice(0, 3)
      .map((share) => Math.round(Number(share) * 255))
      .join(", ")})`;
  const plain = (value: string): string =>
    value.replace(/^color\(srgb (.*)\)$/, mixed).replace(/^url\(".*(#.*)"\)/, "url($1)");
  return STYLES.filter(differs).map((name) => [name, plain(own.getPropertyValue(name))]);
}

async function png(svg: string, width: number, height: number): Promise<Blob> {
  const image = new Image();
  image.src = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = new OffscreenCanvas(width * SHARPNESS, height * SHARPNESS);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob({ type: "image/png" });
}

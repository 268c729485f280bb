// A picture of the user's own, which lies over a map so that its terrain can be traced. It is no part of the rules.

import { type Child, button, labelled, make } from "../dom";
import { shape } from "../pictures/svg";

/** Dots along a picture's longer side. A larger one is shrunk, so that the browser can keep it. */
export const TRACING_DOTS = 2048;

/** A picture, and how it lies. Its lengths are shares of the map's. */
export interface Tracing {
  address: string;
  opacity: number;
  width: number;
  height: number;
  east: number;
  north: number;
}

/** By the name of the scenario. */
export type Tracings = Record<string, Tracing | undefined>;

const SLIDERS = [
  ["opacity", "Strength", 0, 1],
  ["width", "Width", 0.2, 3],
  ["height", "Height", 0.2, 3],
  ["east", "Left or right", -1, 1],
  ["north", "Down or up", -1, 1],
] as const;

/** Leaves out anything else, since it may have come from a stranger. */
export function readTracings(given: unknown): Tracings {
  const isOne = (it: Partial<Tracing> | null): boolean =>
    /^data:image\/(png|jpeg);base64,/.test(String(it?.address)) &&
    SLIDERS.every(([name]) => Number.isFinite(it?.[name]));
  return Object.fromEntries(Object.entries(given ?? {}).filter(([, it]) => isOne(it as Tracing)));
}

/** It keeps its shape, and is as large as fits a map of this `size`. */
export async function tracingOf(file: File, size: [number, number]): Promise<Tracing> {
  const image = await createImageBitmap(file).catch((cause: unknown) => {
    throw new Error(`I cannot read ${file.name} as a picture. Save it as PNG or JPEG.`, { cause });
  });
  const scale = Math.min(1, TRACING_DOTS / Math.max(image.width, image.height));
  const canvas = make("canvas", {
    width: Math.ceil(image.width * scale),
    height: Math.ceil(image.height * scale),
  });
  const pen = canvas.getContext("2d");
  if (pen) pen.fillStyle = "white";
  pen?.fillRect(0, 0, canvas.width, canvas.height);
  pen?.drawImage(image, 0, 0, canvas.width, canvas.height);
  const wider = image.width / image.height / (size[0] / size[1]);
  const address = canvas.toDataURL("image/jpeg", 0.85);
  return {
    address,
    opacity: 0.5,
    width: Math.min(1, wider),
    height: Math.min(1, 1 / wider),
    east: 0,
    north: 0,
  };
}

export function drawTracing(
  { address, opacity, width, height, east, north }: Tracing,
  [across, down]: [number, number],
): SVGElement {
  const [x, y] = [across * (0.5 + east - width / 2), down * (0.5 - north - height / 2)];
  return shape("image", {
    href: address,
    opacity,
    x,
    y,
    width: across * width,
    height: down * height,
    preserveAspectRatio: "none",
  });
}

/** The sliders change the `tracing` itself, and then tell `onChange` whether the hand has let go. */
export function tracingFields(
  tracing: Tracing | undefined,
  browse: () => void,
  onChange: (tracing: Tracing | undefined, isSettled: boolean) => unknown,
): Child[] {
  if (!tracing)
    return [
      button("Choose a picture…", browse),
      make(
        "p",
        { className: "hint" },
        "A scan or a photograph of a map. It stays in this browser, and is left out of links and of downloaded maps.",
      ),
    ];
  const sliders = SLIDERS.map(([name, text, min, max]) => {
    const slider = make("input", {
      type: "range",
      min: String(min),
      max: String(max),
      step: "0.005",
      value: String(tracing[name]),
    });
    slider.oninput = slider.onchange = ({ type }) => {
      tracing[name] = slider.valueAsNumber;
      onChange(tracing, type === "change");
    };
    return labelled(text, slider);
  });
  return [...sliders, button("Remove the picture", () => onChange(undefined, true))];
}

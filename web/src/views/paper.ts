// A page that the engine wrote, in a frame that runs no script, ready to print or keep.

import { type Child, box, button, download, make } from "../dom";

export function paper(title: string, name: string, html: string, ...extras: Child[]): Child[] {
  const src = URL.createObjectURL(new Blob([html], { type: "text/html" }));
  const frame = make("iframe", { title, className: "paper" });
  frame.sandbox.add("allow-same-origin", "allow-modals");
  frame.src = src;
  frame.onload = () => {
    URL.revokeObjectURL(src);
  };
  const print = button("Print", () => frame.contentWindow?.print(), "primary");
  const keep = button("Download the page", () => {
    download(`${name}.html`, html);
  });
  return [box("row", print, keep, ...extras), frame];
}

/** For naming what is made from some rules. */
export const stemOf = (name: string): string => name.replaceAll(".rules", "").replaceAll("+", "_");

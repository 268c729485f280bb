// A page that the engine wrote, in a frame that runs no script, ready to print or keep.

import { type Child, box, button, download, make } from "../dom";

export function paper(title: string, name: string, html: string, ...extras: Child[]): Child[] {
  const src = URL.createObjectURL(new Blob([html], { type: "text/html" }));
  const frame = make("iframe", { title, className: "paper" });
  frame.sandbox.add(
    "allow-same-origin",
    "allow-modals",
    "allow-popups",
    "allow-popups-to-escape-sandbox",
  );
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

// The browser's own Print would give only what shows of the frame, so its page stands in for ours meanwhile.
addEventListener("beforeprint", () => {
  const frames = [...document.querySelectorAll<HTMLIFrameElement>("iframe.paper")];
  const page = frames.find((frame) => frame.checkVisibility())?.contentDocument;
  if (!page) return;
  const own = [...document.querySelectorAll<HTMLElement>("body > *")];
  const styles = [...document.styleSheets];
  const copies = [...page.querySelectorAll("head > style, body > *")].map((it) =>
    document.importNode(it, true),
  );
  const swap = (isPrinting: boolean): void => {
    for (const part of own) part.style.display = isPrinting ? "none" : "";
    for (const style of styles) style.disabled = isPrinting;
    if (isPrinting) document.body.prepend(...copies);
    else for (const copy of copies) copy.remove();
  };
  swap(true);
  addEventListener(
    "afterprint",
    () => {
      swap(false);
    },
    { once: true },
  );
});

/** For naming what is made from some rules. */
export const stemOf = (name: string): string => name.replaceAll(".rules", "").replaceAll("+", "_");

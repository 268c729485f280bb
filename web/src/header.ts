// The top of the page: whose work this is, undoing it, keeping it and sharing it.

import type { Workbench } from "./workbench";
import {
  type Option,
  box,
  button,
  codeInput,
  dialog,
  fill,
  labelled,
  make,
  menu,
  offer,
} from "./dom";
import { downloadEverything } from "./backup";
import { fragmentFor } from "./link";
import { HOME, copies, forget, stored } from "./storage";
import type { Tab } from "./work";

export function go(id: string): void {
  history.pushState(null, "", id === HOME ? location.pathname : `#copy=${id}`);
  location.reload();
}

export function headerControls(workbench: Workbench, browse: () => void): HTMLElement {
  const chooser = make("select", { ariaLabel: "Whose work" });
  chooser.onchange = () => {
    go(chooser.value);
  };
  workbench.listen(() => {
    const when = (id: string): string =>
      new Date(Number(id)).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const kept = copies().map((id): Option => [id, `Copy of ${when(id)}`]);
    offer(chooser, [["", [[HOME, "My work"], ...kept]]], workbench.id ?? "");
    chooser.hidden = kept.length === 0 || workbench.id === null;
  });
  const help = button("Help", () =>
    document.querySelector<HTMLDialogElement>("#help")?.showModal(),
  );
  const [undo, redo] = [stepButton(workbench, "back"), stepButton(workbench, "forward")];
  const keeping = menu(
    "Work",
    button("Share a link", () => share(workbench)),
    button("Download all my work", () => downloadEverything(workbench)),
    button("Open files or work…", browse),
  );
  return box("row", chooser, undo, redo, keeping, help);
}

/** It has its usual keys too, except in a box of text, which has its own undoing. */
function stepButton(workbench: Workbench, way: "back" | "forward"): HTMLElement {
  const [title, sign] = way === "back" ? ["Undo", "↶"] : ["Redo", "↷"];
  const step = button(sign, () => {
    workbench.step(way);
  });
  Object.assign(step, { title, ariaLabel: title });
  workbench.listen(() => {
    step.disabled = !(way === "back" ? workbench.history.canUndo : workbench.history.canRedo);
  });
  addEventListener("keydown", (event) => {
    const keys = `${event.shiftKey ? "Shift+" : ""}${event.key.toLowerCase()}`;
    const isIts = (way === "back" ? ["z"] : ["Shift+z", "y"]).includes(keys);
    const isTyping = document.activeElement?.matches("input, textarea, .cm-content") === true;
    // In a battle it would be taken for taking back a move.
    if (!isIts || !(event.ctrlKey || event.metaKey) || isTyping || workbench.work.tab === "battle")
      return;
    event.preventDefault();
    step.click();
  });
  return step;
}

export function visitorsBanner(workbench: Workbench): HTMLElement {
  const banner = box("banner");
  const home = button("Go to my work", () => {
    go(HOME);
  });
  const keep = button("Keep a copy", () => workbench.save());
  const discard = button("Delete this copy…", async () => {
    if (workbench.id === null || !confirm("Delete this copy, with your changes to it?")) return;
    await forget(workbench.id);
    go(HOME);
  });
  const text = make("span", { className: "grow" });
  const hide = button("Hide", () => {
    banner.remove();
  });
  fill(banner, text, keep, discard, home, hide);
  workbench.listen(() => {
    const isKept = workbench.id !== null;
    banner.hidden = workbench.id === HOME;
    text.textContent = isKept
      ? "This is a copy, kept apart from your own work."
      : "This came from a link. Your own work is untouched.";
    [keep.hidden, discard.hidden, hide.hidden] = [isKept, !isKept, !isKept];
  });
  return banner;
}

/** Where somebody who has stored nothing yet might begin. It goes once they turn to another tab. */
export function welcome(workbench: Workbench): HTMLElement {
  const ways = { import: "Import troops", map: "Draw a map", charts: "Change a chart" };
  const buttons = Object.entries(ways).map(([tab, text]) =>
    button(
      text,
      () => {
        workbench.choose({ tab: tab as Tab });
      },
      "link",
    ),
  );
  const banner = box("banner welcome", "New here?", ...buttons);
  banner.hidden = workbench.id !== HOME || stored("work", HOME) !== null;
  workbench.listen(() => (banner.hidden ||= workbench.work.tab !== "odds"));
  return banner;
}

async function share(workbench: Workbench): Promise<void> {
  await workbench.analyse();
  const fragment = await fragmentFor(workbench.work, workbench.subject);
  const address = Object.assign(codeInput(), { readOnly: true });
  address.value = location.origin + location.pathname + fragment;
  const names = [...Object.keys(workbench.work.rules), ...Object.keys(workbench.work.sheets)];
  const carried =
    fragment.startsWith("#share") && names.length > 0
      ? `, and these files: ${names.join(", ")}`
      : "";
  const copy = button(
    "Copy it",
    async () => {
      address.select();
      await navigator.clipboard.writeText(address.value);
      copy.textContent = "Copied";
    },
    "primary",
  );
  dialog(
    "Share a link",
    [
      make("p", {}, `The link itself holds your question${carried}. Nothing is uploaded.`),
      labelled("Link", address, "whole"),
    ],
    copy,
  );
  address.select();
}

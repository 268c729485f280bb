// The top of the page: whose work this is, and sharing it.

import type { Workbench } from "./workbench";
import { type Option, box, button, codeInput, fill, labelled, make, offer } from "./dom";
import { fragmentFor } from "./link";
import { HOME, copies, forget } from "./storage";

function go(id: string): void {
  history.pushState(null, "", id === HOME ? location.pathname : `#copy=${id}`);
  location.reload();
}

export function headerControls(workbench: Workbench): HTMLElement {
  const chooser = make("select", { ariaLabel: "Whose work" });
  chooser.onchange = () => {
    go(chooser.value);
  };
  workbench.listen(() => {
    const when = (id: string): string =>
      new Date(Number(id)).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const kept = copies().map((id): Option => [id, `Link kept ${when(id)}`]);
    offer(chooser, [["", [[HOME, "My work"], ...kept]]], workbench.id ?? "");
    chooser.hidden = kept.length === 0 || workbench.id === null;
  });
  const help = button("Help", () =>
    document.querySelector<HTMLDialogElement>("#help")?.showModal(),
  );
  return box(
    "row",
    chooser,
    button("Share a link", () => share(workbench)),
    help,
  );
}

export function visitorsBanner(workbench: Workbench): HTMLElement {
  const banner = box("banner");
  const home = button("Go to my work", () => {
    go(HOME);
  });
  const keep = button("Keep a copy", () => workbench.save());
  const discard = button("Delete this copy…", () => {
    if (workbench.id === null || !confirm("Delete this copy, with your changes to it?")) return;
    forget(workbench.id);
    go(HOME);
  });
  const text = make("span", { className: "grow" });
  fill(banner, text, keep, discard, home);
  workbench.listen(() => {
    const isKept = workbench.id !== null;
    banner.hidden = workbench.id === HOME;
    text.textContent = isKept
      ? "This is your copy of a link. It is kept apart from your own work."
      : "This came from a link. Your own work is untouched.";
    [keep.hidden, discard.hidden] = [isKept, !isKept];
  });
  return banner;
}

async function share(workbench: Workbench): Promise<void> {
  const fragment = await fragmentFor(workbench.work);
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
  const dialog = make(
    "dialog",
    { ariaLabel: "Share a link" },
    make("h2", {}, "Share a link"),
    make("p", {}, `The link itself holds your question${carried}. Nothing is uploaded.`),
    labelled("Link", address, "whole"),
    box(
      "row",
      copy,
      button("Close", () => {
        dialog.close();
      }),
    ),
  );
  dialog.onclose = () => {
    dialog.remove();
  };
  document.body.append(dialog);
  dialog.showModal();
  address.select();
}

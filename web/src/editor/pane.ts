// The half of the page that holds the rules: choosing a file, and what can be done with it.

import type { Workbench } from "../workbench";
import {
  type Option,
  box,
  button,
  download,
  fill,
  labelled,
  listing,
  make,
  menu,
  offer,
} from "../dom";
import { type Inbox, begin } from "../files";
import type { CatalogueEntry } from "../protocol";
import { Task } from "../views/task";
import { labelOf } from "../views/view";
import { isRules } from "../work";
import { Editor } from "./editor";

export function rulesPane(workbench: Workbench, inbox: Inbox): HTMLElement {
  const editor = new Editor(workbench);
  const chooser = make("select");
  chooser.onchange = () => {
    const [open, { subject, entries }] = [chooser.value, workbench];
    const isAPart = !entries.some((it) => it.file === open && it.kind !== "module");
    workbench.choose({ open, game: isAPart && subject?.parts.includes(open) ? subject.root : "" });
  };
  const examples = new Task();
  const game = async (): Promise<string> => {
    // The file may have been opened only a moment ago.
    await workbench.analyse();
    const name = workbench.subject?.name;
    if (!name) throw new Error("Choose a game first, from the list of files.");
    return name;
  };

  const houseRule = button(
    "Write a house rule for this",
    async () => {
      await begin(workbench, await game());
      editor.view.focus();
    },
    "primary",
  );
  const format = button("Format", () => editor.format());
  const rename = button("Rename…", () => renameOpen(workbench));
  const remove = button("Delete…", () => {
    const { open } = workbench.work;
    if (confirm(`Delete ${open}?`)) workbench.change({ rules: { [open]: null } });
  });
  const actions = menu(
    "File",
    button("New house rule for this", async () => begin(workbench, await game())),
    button("New scenario for this", async () => begin(workbench, await game(), true)),
    button("New game", () => begin(workbench, null)),
    button("Open files…", () => {
      inbox.browse("");
    }),
    button("Download", () => {
      download(workbench.work.open.replace(/.*\//, ""), editor.view.state.doc.toString());
    }),
    rename,
    remove,
    button("Go to definition", () => editor.goToDefinition()),
    button("Run the examples", () => {
      runExamples(workbench, examples);
    }),
  );

  const locked = make("p", { className: "locked" });
  let shown = "";
  workbench.listen(() => {
    const { open, rules } = workbench.work;
    const isOwn = open in rules;
    offer(chooser, filesOnOffer(workbench), open);
    format.hidden = rename.hidden = remove.hidden = !isOwn;
    houseRule.hidden = isOwn || open.startsWith("library/");
    locked.hidden = isOwn;
    locked.textContent = open.startsWith("library/")
      ? "This is the library, which any expression can use. It cannot be changed."
      : "This is bundled, so it cannot be changed here. A house rule can change any part of it.";
    if (shown !== open + (rules[open] ?? "")) examples.clear();
    shown = open + (rules[open] ?? "");
  });

  return make(
    "section",
    { id: "rules", className: "pane", ariaLabel: "Rules" },
    box("toolbar", labelled("Showing", chooser, "inline grow"), houseRule, format, actions),
    locked,
    editor.view.dom,
    box("below", editor.diagnostics, examples.element),
  );
}

function filesOnOffer({ work, catalogue, subject }: Workbench): [string, Option[]][] {
  const bundled = (kind: CatalogueEntry["kind"]): Option[] =>
    catalogue.bundled
      .filter((it) => it.kind === kind)
      .map((it) => [it.file, labelOf(it, catalogue.bundled)]);
  const isListed = (file: string): boolean =>
    file in work.rules || catalogue.bundled.some((it) => it.file === file);
  const parts = [...new Set([...(subject?.parts ?? []), work.open])].filter(
    (file) => !isListed(file),
  );
  const named = (files: string[]): Option[] => files.map((it) => [it, it.replace(/.*\//, "")]);
  const isLibrary = (file: string): boolean => file.startsWith("library/");
  return [
    ["Your files", named(Object.keys(work.rules).sort())],
    ["Games", bundled("ruleset")],
    ["Variants", bundled("variant")],
    ["Scenarios", [...bundled("scenario"), ...bundled("history")]],
    ["Parts of these rules", named(parts.filter((file) => !isLibrary(file)))],
    ["The library", named(parts.filter(isLibrary))],
  ];
}

async function renameOpen(workbench: Workbench): Promise<void> {
  const { open } = workbench.work;
  const typed = prompt("A new name for this file", open)?.trim();
  if (!typed || typed === open) return;
  const name = typed.endsWith(".rules") ? typed : `${typed}.rules`;
  if (!isRules(name) || name.includes("+"))
    throw new Error("A file's name cannot hold /, \\ or +.");
  if (name in workbench.work.rules) throw new Error(`You already have a file called ${name}.`);
  if (workbench.catalogue.reserved.includes(name))
    throw new Error(`${name} would hide the bundled file of that name. Choose another.`);
  await workbench.rename({ [open]: name });
}

function runExamples(workbench: Workbench, task: Task): void {
  task.run(async (engine) => {
    const all = await engine.ask(
      "examples",
      { rules: workbench.subject?.name ?? null },
      workbench.work,
    );
    const failures = all.flatMap((example) => example.failure ?? []);
    const tally = `${String(all.length - failures.length)} of ${String(all.length)} examples hold.`;
    fill(
      task.result,
      make("p", {}, all.length > 0 ? tally : "These rules have no examples."),
      listing(failures.join("\n\n"), "problem"),
    );
  });
}

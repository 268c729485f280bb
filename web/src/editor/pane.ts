// The half of the page that holds the rules: choosing a file, and what can be done with it.

import type { Bench } from "../bench";
import { type Option, box, button, download, fill, labelled, listing, make, offer } from "../dom";
import { type Inbox, begin } from "../files";
import type { Entry } from "../protocol";
import { Task } from "../views/task";
import { labelOf } from "../views/view";
import { isRules } from "../work";
import { Editor } from "./editor";

export function rulesPane(bench: Bench, inbox: Inbox): HTMLElement {
  const editor = new Editor(bench);
  const chooser = make("select");
  chooser.onchange = () => {
    bench.choose({ open: chooser.value });
  };
  const examples = new Task();
  const game = async (): Promise<string> => {
    // The file may have been opened only a moment ago.
    await bench.study();
    const name = bench.subject?.name;
    if (!name) throw new Error("Choose a game first, from the list of files.");
    return name;
  };

  const houseRule = button(
    "Write a house rule for this",
    async () => {
      await begin(bench, await game());
      editor.view.focus();
    },
    "primary",
  );
  const format = button("Format", () => editor.format());
  const rename = button("Rename…", () => {
    renameOpen(bench);
  });
  const remove = button("Delete…", () => {
    const { open, rules } = bench.work;
    if (!confirm(`Delete ${open}? It cannot be brought back.`)) return;
    bench.write("rules", open, null);
    const next = Object.keys(rules).find((name) => name !== open);
    bench.choose({ open: next ?? "library/dice.rules" });
  });
  const menu = dropDown(
    "File",
    button("New house rule for this", async () => begin(bench, await game())),
    button("New scenario for this", async () => begin(bench, await game(), true)),
    button("New game", () => begin(bench, null)),
    button("Open files…", () => {
      inbox.browse("");
    }),
    button("Download", () => {
      download(bench.work.open.replace(/.*\//, ""), editor.view.state.doc.toString());
    }),
    rename,
    remove,
    button("Go to definition", () => editor.goToDefinition()),
    button("Run the examples", () => {
      runExamples(bench, examples);
    }),
  );

  const locked = make("p", { className: "locked" });
  let shown = "";
  bench.listen(() => {
    const { open, rules } = bench.work;
    const isOwn = open in rules;
    offer(chooser, filesOnOffer(bench), open);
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
    box("toolbar", labelled("Showing", chooser, "inline grow"), houseRule, format, menu),
    locked,
    editor.view.dom,
    box("below", editor.findings, examples.element),
  );
}

function filesOnOffer({ work, catalogue, subject }: Bench): [string, Option[]][] {
  const bundled = (kind: Entry["kind"]): Option[] =>
    catalogue.bundled
      .filter((it) => it.kind === kind)
      .map((it) => [it.file, labelOf(it, catalogue.bundled)]);
  const isListed = (file: string): boolean =>
    file in work.rules || catalogue.bundled.some((it) => it.file === file);
  const parts = (subject?.parts ?? [work.open]).filter((file) => !isListed(file));
  const named = (files: string[]): Option[] => files.map((it) => [it, it.replace(/.*\//, "")]);
  const isLibrary = (file: string): boolean => file.startsWith("library/");
  return [
    ["Your files", named(Object.keys(work.rules).sort())],
    ["Games", bundled("ruleset")],
    ["Variants", bundled("variant")],
    ["Scenarios", bundled("scenario")],
    ["Parts of these rules", named(parts.filter((file) => !isLibrary(file)))],
    ["The library", named(parts.filter(isLibrary))],
  ];
}

function renameOpen(bench: Bench): void {
  const { open, rules, scenario, houseRule, compared } = bench.work;
  const typed = prompt("A new name for this file", open)?.trim();
  if (!typed || typed === open) return;
  const name = typed.endsWith(".rules") ? typed : `${typed}.rules`;
  if (!isRules(name) || name.includes("+"))
    throw new Error("A file's name cannot hold /, \\ or +.");
  if (name in rules) throw new Error(`You already have a file called ${name}.`);
  const { own, bundled } = bench.catalogue;
  if (bundled.some((it) => `${it.name}.rules` === name))
    throw new Error(`${name} would hide the bundled file of that name. Choose another.`);
  const needing = own
    .filter((it) => it.file !== open && mentions(rules[it.file] ?? "", open))
    .map((it) => it.file);
  if (
    needing.length > 0 &&
    !confirm(`You will have to change the name in ${needing.join(", ")} too. Rename it?`)
  )
    return;
  bench.write("rules", name, rules[open] ?? "");
  bench.write("rules", open, null);
  const now = (file: string): string => (file === open ? name : file);
  bench.choose({
    open: name,
    scenario: now(scenario),
    houseRule: now(houseRule),
    compared: compared.map(now),
  });
}

function mentions(text: string, file: string): boolean {
  const words = [...text.matchAll(/\b(?:of|with|use) +([^\n/]+)/g)].flatMap(([, rest = ""]) =>
    rest.split(/[\s,"]+/),
  );
  return words.some((word) => word === file || `${word}.rules` === file);
}

function runExamples(bench: Bench, task: Task): void {
  task.run(async (lane) => {
    const all = await lane.ask("examples", { rules: bench.subject?.name ?? null }, bench.work);
    const failures = all.flatMap((example) => example.failure ?? []);
    const tally = `${String(all.length - failures.length)} of ${String(all.length)} examples hold.`;
    fill(
      task.result,
      make("p", {}, all.length > 0 ? tally : "These rules have no examples."),
      listing(failures.join("\n\n"), "problem"),
    );
  });
}

function dropDown(title: string, ...items: HTMLElement[]): HTMLElement {
  const summary = make("summary", {}, title);
  const menu = make("details", { className: "menu" }, summary, box("items", ...items));
  addEventListener("click", ({ target }) => {
    if (target !== summary) menu.open = false;
  });
  menu.onkeydown = ({ key }) => {
    if (key !== "Escape") return;
    menu.open = false;
    summary.focus();
  };
  return menu;
}

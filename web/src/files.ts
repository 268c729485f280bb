// Files coming in from the user's computer, and new ones.

import type { Workbench } from "./workbench";
import { toBase64 } from "./bytes";
import { attempt, make } from "./dom";
import { askOnce } from "./engine";
import { restore } from "./backup";
import { go } from "./header";
import { isSheet } from "./work";

/** The engine's own limits, which are checked here too so that nothing larger is stored. */
const FILE_BYTES = 4 * 1024 * 1024;
const SAVE_BYTES = 32 * 1024 * 1024;
/** Bytes in a file of all of somebody's work, with its pictures. */
export const WORK_BYTES = 256 * 1024 * 1024;

/** A plain editor may add `.txt`, and an old system may use capitals. */
const RULES_ENDING = /\.rules(\.txt)?$/i;

/** Who is told when a spreadsheet, a picture or a saved battle comes in. */
export interface Receivers {
  sheet(name: string): void;
  picture(file: File): Promise<void>;
  battle(name: string, base64: string): void;
}

/** Takes in the files that are dropped on the page or chosen in a dialog. */
export class Inbox {
  constructor(
    private readonly workbench: Workbench,
    private readonly receivers: Receivers,
  ) {
    const hasFiles = (event: DragEvent): boolean =>
      event.dataTransfer?.types.includes("Files") ?? false;
    addEventListener("dragover", (event) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      document.body.classList.add("dropping");
    });
    addEventListener("dragleave", () => {
      document.body.classList.remove("dropping");
    });
    const onDrop = (event: DragEvent): void => {
      document.body.classList.remove("dropping");
      if (!hasFiles(event)) return;
      // The editor would otherwise paste the file into whatever it is showing.
      event.preventDefault();
      event.stopPropagation();
      this.takeAll(event.dataTransfer?.files ?? []);
    };
    addEventListener("drop", onDrop, { capture: true });
  }

  browse(accept: string): void {
    const input = make("input", { type: "file", multiple: true, accept });
    input.onchange = () => {
      this.takeAll(input.files ?? []);
    };
    input.click();
  }

  private takeAll(given: Iterable<File>): void {
    const files = [...given];
    const kinds = files.map(kindOf);
    for (const file of files.filter((_, at) => kinds[at] !== "rules"))
      attempt(() => this.take(file));
    attempt(() => this.takeRules(files.filter((_, at) => kinds[at] === "rules")));
  }

  private async take(file: File): Promise<void> {
    const [{ name }, kind] = [file, kindOf(file)];
    if (kind === "picture") await this.receivers.picture(file);
    else if (kind === "work") go(await restore(name, await within(WORK_BYTES, file).text()));
    else if (kind === "battle")
      this.receivers.battle(name, await base64Of(within(SAVE_BYTES, file)));
    else if (kind === "sheet") {
      const content = await base64Of(within(FILE_BYTES, file));
      if (!this.mayReplace(name, this.workbench.work.sheets[name], content)) return;
      this.workbench.change({ sheets: { [name]: content } });
      this.receivers.sheet(name);
    } else {
      throw new Error(
        `I cannot open ${name}. I take .rules files, spreadsheets, saved battles, pictures to trace, and downloaded work.`,
      );
    }
  }

  /** Files that come together may name one another, so they are taken together. */
  private async takeRules(files: File[]): Promise<void> {
    if (files.length === 0) return;
    const rules: Record<string, string> = {};
    for (const file of files) {
      const name = file.name.replace(RULES_ENDING, ".rules");
      rules[name] = await askOnce("decode", {
        name,
        base64: await base64Of(within(FILE_BYTES, file)),
      });
    }
    if (this.workbench.entries.length === 0) await this.workbench.analyse();
    const renamed = this.workbench.namesApart(Object.keys(rules));
    const others = Object.keys(rules).filter((name) => !(name in renamed));
    const texts = await askOnce("rename", { renamed, others }, { rules, sheets: {} });
    const taken = Object.entries(texts).filter(([name, text]) =>
      this.mayReplace(name, this.workbench.work.rules[name], text),
    );
    const open = taken.at(-1)?.[0];
    if (open === undefined) return;
    this.workbench.change({ rules: Object.fromEntries(taken) });
    this.workbench.choose({ open });
    await this.workbench.analyse();
    const entry = this.workbench.catalogue.own.find((it) => it.file === open);
    if (entry?.kind === "scenario" || entry?.kind === "history")
      this.workbench.choose({ scenario: open, houseRule: "" });
  }

  private mayReplace(name: string, old: string | undefined, content: string): boolean {
    return (
      (old ?? content) === content ||
      confirm(`You already have a different ${name} here. Replace it?`)
    );
  }
}

function kindOf({ name, type }: File): "rules" | "sheet" | "battle" | "work" | "picture" | null {
  if (RULES_ENDING.test(name)) return "rules";
  if (/\.enfilade(\.txt|\.json)?$/i.test(name)) return "work";
  if (/\.(battle(\.txt)?|json)$/i.test(name)) return "battle";
  if (type.startsWith("image/") || /\.(png|jpe?g|webp|gif)$/i.test(name)) return "picture";
  return isSheet(name) ? "sheet" : null;
}

function within(limit: number, file: File): File {
  if (file.size <= limit) return file;
  throw new Error(`${file.name} is larger than the limit of ${String(limit / 2 ** 20)} MB.`);
}

const base64Of = async (file: File): Promise<string> =>
  toBase64(new Uint8Array(await file.arrayBuffer()));

/** With no `base` it is a new game. Gives the file's name. */
export async function begin(
  workbench: Workbench,
  base: string | null,
  isScenario = false,
): Promise<string> {
  const name = workbench.freeName(isScenario ? "my_battle" : base ? "house_rule" : "my_game");
  const text = await askOnce("start", { name, base, is_scenario: isScenario }, workbench.work);
  const file = `${name}.rules`;
  workbench.change({ rules: { [file]: text } });
  workbench.choose(isScenario ? { open: file, scenario: file, houseRule: "" } : { open: file });
  return file;
}

// Files coming in from the user's computer, and new ones.

import type { Workbench } from "./workbench";
import { toBase64 } from "./bytes";
import { attempt, make } from "./dom";
import { askOnce } from "./engine";
import { isRules, isSheet } from "./work";

/** The engine's own limits, which are checked here too so that nothing larger is stored. */
const FILE_BYTES = 4 * 1024 * 1024;
const SAVE_BYTES = 32 * 1024 * 1024;

/** Who is told when a spreadsheet or a saved battle comes in. */
export interface Receivers {
  sheet(name: string): void;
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

  private takeAll(files: Iterable<File>): void {
    for (const file of [...files]) attempt(() => this.take(file));
  }

  private async take(file: File): Promise<void> {
    const { name } = file;
    const isBattle = /\.(battle|json)$/i.test(name);
    if (!isBattle && !isRules(name) && !isSheet(name)) {
      throw new Error(
        `I cannot open ${name}. I take .rules files, spreadsheets and saved battles.`,
      );
    }
    const limit = isBattle ? SAVE_BYTES : FILE_BYTES;
    if (file.size > limit) {
      throw new Error(`${name} is larger than the limit of ${String(limit / 2 ** 20)} MB.`);
    }
    const base64 = toBase64(new Uint8Array(await file.arrayBuffer()));
    if (isBattle) {
      this.receivers.battle(name, base64);
      return;
    }
    const kind = isRules(name) ? "rules" : "sheets";
    const content = kind === "rules" ? await askOnce("decode", { name, base64 }) : base64;
    const isDifferent = (this.workbench.work[kind][name] ?? content) !== content;
    if (isDifferent && !confirm(`You already have a different ${name} here. Replace it?`)) return;
    this.workbench.write(kind, name, content);
    if (kind === "rules") this.workbench.choose({ open: name });
    else this.receivers.sheet(name);
  }
}

/** With no `base` it is a new game. Gives the file's name. */
export async function begin(
  workbench: Workbench,
  base: string | null,
  isScenario = false,
): Promise<string> {
  const name = workbench.freeName(isScenario ? "my_battle" : base ? "house_rule" : "my_game");
  const text = await askOnce("start", { name, base, is_scenario: isScenario }, workbench.work);
  const file = `${name}.rules`;
  workbench.write("rules", file, text);
  workbench.choose(isScenario ? { open: file, scenario: file, houseRule: "" } : { open: file });
  return file;
}

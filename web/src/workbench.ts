// The work that is on the page, what the engine makes of it, and where it is kept.

import { attempt, debounced, notify } from "./dom";
import { Engine } from "./engine";
import { shortFragment, workIn } from "./link";
import type { Catalogue, Description, CatalogueEntry, UserFiles } from "./protocol";
import { HOME, keep, keyOf, stored } from "./storage";
import { type Work, firstWork, readWork } from "./work";

const TYPING_PAUSE_MS = 200;

/** The state of the page: the user's work, what the engine makes of it, and who listens for changes. */
export class Workbench {
  catalogue: Catalogue = { own: [], bundled: [] };
  /** The description of the open file, which lags behind the typing. */
  description: Description | null = null;

  private readonly listeners: (() => unknown)[] = [];
  private readonly engine = new Engine();
  private readonly analyseSoon = debounced(TYPING_PAUSE_MS, () => this.analyse());

  /** With no `id` it is a link that has not been changed, and is kept nowhere. */
  private constructor(
    public work: Work,
    public id: string | null,
  ) {
    // Another tab of the same browser has changed it, and neither must undo the other.
    addEventListener("storage", ({ key, newValue }) => {
      if (this.id === null || key !== keyOf("work", this.id) || newValue === null) return;
      attempt(() => {
        const { rules, sheets } = readWork(newValue);
        Object.assign(this.work, { rules, sheets });
        this.announce();
        this.analyseSoon();
      });
    });
  }

  static async open(fragment: string): Promise<Workbench> {
    const reason = (error: unknown): string =>
      error instanceof Error && !(error instanceof SyntaxError) ? error.message : "it is damaged";
    try {
      const linked = await workIn(fragment);
      if (linked) return new Workbench(linked, null);
    } catch (error) {
      notify(`I cannot open that link: ${reason(error)}. This is your own work.`);
    }
    const wanted = /^#copy=(\d+)$/.exec(fragment)?.[1];
    const id = wanted && stored("work", wanted) ? wanted : HOME;
    const text = stored("work", id);
    try {
      return new Workbench(text === null ? firstWork() : readWork(text), id);
    } catch (error) {
      notify(`I cannot read your stored work: ${reason(error)}. It is left as it is.`);
      return new Workbench(firstWork(), null);
    }
  }

  listen(listener: () => unknown): void {
    this.listeners.push(listener);
  }

  /** The rules of the open file, once they are known. */
  get subject(): Description | null {
    return this.description?.parts.includes(this.work.open) === true ? this.description : null;
  }

  get entries(): CatalogueEntry[] {
    return [...this.catalogue.own, ...this.catalogue.bundled];
  }

  /** Changes what is asked or shown. */
  choose(choices: Partial<Omit<Work, keyof UserFiles>>): void {
    Object.assign(this.work, choices);
    const hasFiles = Object.keys(this.work.rules).length > 0;
    const short = this.id === null && !hasFiles && shortFragment(this.work);
    if (short) history.replaceState(null, "", short);
    if (this.id !== null) this.save();
    if (choices.open !== undefined) attempt(() => this.analyse());
    this.announce();
  }

  /** Sets the content of one of the user's files or, with none, deletes the file. */
  write(kind: keyof UserFiles, name: string, content: string | null): void {
    const others = Object.entries(this.work[kind]).filter(([other]) => other !== name);
    this.work[kind] = Object.fromEntries(content === null ? others : [...others, [name, content]]);
    this.save();
    this.analyseSoon();
  }

  /** Stores the work, and gives its id. A link becomes a copy, apart from the user's own work. */
  save(): string {
    const isNew = this.id === null;
    const id = (this.id ??= String(Date.now()));
    keep("work", id, JSON.stringify(this.work));
    if (isNew) {
      history.replaceState(null, "", `#copy=${id}`);
      this.announce();
    }
    return id;
  }

  /** A name for a new file, without its ending, that no file has yet. */
  freeName(wanted: string): string {
    const isTaken = (name: string): boolean =>
      `${name}.rules` in this.work.rules || this.catalogue.bundled.some((it) => it.name === name);
    let name = wanted;
    for (let number = 2; isTaken(name); number++) name = `${wanted}_${String(number)}`;
    return name;
  }

  async analyse(): Promise<void> {
    const file = this.work.open;
    this.catalogue = await this.engine.ask("catalogue", null, this.work);
    const described = await this.engine.ask("describe", { file }, this.work);
    // A file with a mistake keeps the forms that it had, so that the page does not jump about.
    const before = this.description?.root === described.root ? this.description : null;
    const parts = [...new Set([...described.parts, file])];
    this.description = { ...described, parts, forms: described.forms ?? before?.forms ?? null };
    this.announce();
  }

  announce(): void {
    for (const listener of this.listeners) attempt(listener);
  }
}

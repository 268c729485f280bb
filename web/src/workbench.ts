// The work that is on the page, what the engine makes of it, and where it is kept.

import { attempt, debounced, notify } from "./dom";
import { Cancelled, Engine, askOnce } from "./engine";
import { DICE, shortFragment, workIn } from "./link";
import type { Catalogue, Description, CatalogueEntry, UserFiles } from "./protocol";
import { HOME, askToPersist, keep, keyOf, stored } from "./storage";
import { UndoHistory } from "./undo";
import { type Work, firstWork, readWork } from "./work";

const TYPING_PAUSE_MS = 200;

/** New contents for some files, by their names, where `null` deletes one. */
export type Changes = Partial<Record<keyof UserFiles, Record<string, string | null>>>;

/** The state of the page: the user's work, what the engine makes of it, and who listens for changes. */
export class Workbench {
  catalogue: Catalogue = { own: [], bundled: [], reserved: [], patterns: "" };
  readonly history = new UndoHistory();

  /** The description of a file, which lags behind the typing. */
  private described: { file: string; description: Description } | null = null;
  private readonly listeners: (() => unknown)[] = [];
  private readonly engine = new Engine();
  private analysis = Promise.resolve();
  private readonly analyseSoon = debounced(TYPING_PAUSE_MS, () => this.analyse());
  /** The stored work, as this page last read or wrote it. */
  private known: string | null;

  /** With no `id` it is a link that has not been changed, and is kept nowhere. */
  private constructor(
    public work: Work,
    public id: string | null,
  ) {
    this.known = id === null ? null : stored("work", id);
    const follow = (): void => {
      attempt(() => {
        if (this.catchUp()) this.refresh();
      });
    };
    addEventListener("storage", ({ key }) => {
      if (key === keyOf("work", this.id ?? "")) follow();
    });
    // A page that the Back button restores has heard nothing while it was away.
    addEventListener("pageshow", follow);
    addEventListener("focus", follow);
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
    let id = /^#copy=(\d+)$/.exec(fragment)?.[1] ?? HOME;
    if (id !== HOME && stored("work", id) === null) {
      notify(
        "That address is of work which is kept in another browser, and it holds none of that work. Ask its owner to press Share a link. This is your own work.",
      );
      history.replaceState(null, "", location.pathname);
      id = HOME;
    }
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

  /** The rules that odds, charts and sheets are of, once they are known. */
  get subject(): Description | null {
    return this.described?.file === (this.work.game || this.work.open)
      ? this.described.description
      : null;
  }

  get entries(): CatalogueEntry[] {
    return [...this.catalogue.own, ...this.catalogue.bundled];
  }

  /** The files alone, as a request brings them. */
  get files(): UserFiles {
    return { rules: this.work.rules, sheets: this.work.sheets };
  }

  /** Changes what is asked or shown. To open a file is to turn to its rules, unless a `game` is given too. */
  choose(choices: Partial<Omit<Work, keyof UserFiles>>): void {
    if (this.catchUp()) this.analyseSoon();
    Object.assign(this.work, choices.open === undefined ? {} : { game: "" }, choices);
    const hasFiles = Object.keys({ ...this.work.rules, ...this.work.sheets }).length > 0;
    const short = this.id === null && !hasFiles && shortFragment(this.work, this.subject);
    if (short) history.replaceState(null, "", short);
    if (this.id !== null) this.save();
    if (choices.open !== undefined) attempt(() => this.analyse());
    this.announce();
  }

  /** Changes some of the user's files, as one step that can be undone. */
  change(changes: Changes, isTyping = false): void {
    const before = this.work.rules;
    const hasCaughtUp = this.catchUp();
    const rules = { ...changes.rules };
    for (const [name, theirs] of Object.entries(this.work.rules)) {
      if (!(name in rules) || theirs === before[name] || theirs === rules[name]) continue;
      const spare = `${this.freeName(name.replace(/\.rules$/, ""))}.rules`;
      rules[spare] = theirs;
      notify(`${name} had been changed in another tab. That version is now ${spare}.`);
    }
    this.history.note(this.files, isTyping);
    const merged = (
      old: Record<string, string>,
      given: Changes["rules"],
    ): Record<string, string> => {
      const all = Object.entries({ ...old, ...given });
      return Object.fromEntries(
        all.flatMap(([name, it]) => (it === null ? [] : [[name, it] as const])),
      );
    };
    this.work.rules = merged(this.work.rules, rules);
    if (changes.sheets) this.work.sheets = merged(this.work.sheets, changes.sheets);
    askToPersist();
    this.save();
    if (isTyping && !hasCaughtUp) this.analyseSoon();
    else this.refresh();
  }

  /** Undoes the last change to the files, or does it again. */
  step(way: "back" | "forward"): void {
    this.catchUp();
    Object.assign(this.work, this.history.step(way, this.files));
    this.save();
    this.refresh();
  }

  /** Takes the files that another tab has stored since this one last looked, and says whether any differ. */
  private catchUp(): boolean {
    const text = this.id === null ? null : stored("work", this.id);
    if (text === null || text === this.known) return false;
    const [{ rules, sheets, imports }, known] = [readWork(text), this.known];
    const isSame = (other: UserFiles): boolean =>
      JSON.stringify([other.rules, other.sheets]) === JSON.stringify([rules, sheets]);
    [this.known, this.work.imports] = [text, imports];
    if (isSame(known === null ? this.work : readWork(known))) return false;
    Object.assign(this.work, { rules, sheets });
    this.history.clear();
    return true;
  }

  /** Stores the work, and gives its id. A link becomes a copy, apart from the user's own work. */
  save(): string {
    if (this.catchUp()) this.analyseSoon();
    const isNew = this.id === null;
    const id = (this.id ??= String(Date.now()));
    keep("work", id, JSON.stringify(this.work));
    this.known = stored("work", id);
    if (isNew) {
      history.replaceState(null, "", `#copy=${id}`);
      this.announce();
    }
    return id;
  }

  /** A name for a new file, without its ending, that no file has yet, nor any of the `others`. */
  freeName(wanted: string, others: string[] = []): string {
    const taken = [...Object.keys(this.work.rules), ...this.catalogue.reserved, ...others];
    let name = wanted;
    for (let number = 2; taken.includes(`${name}.rules`); number++)
      name = `${wanted}_${String(number)}`;
    return name;
  }

  /** New names for those of some files that would stand in for a bundled game or scenario. */
  namesApart(files: string[], reserved = this.catalogue.reserved): Record<string, string> {
    const clashing = files.filter((file) => reserved.includes(file));
    const apart = (file: string): string =>
      `${this.freeName(`my_${file.replace(/\.rules$/, "")}`, files)}.rules`;
    for (const file of clashing)
      notify(`Your ${file} is now ${apart(file)}, so that it is not taken for the bundled one.`);
    return Object.fromEntries(clashing.map((file) => [file, apart(file)]));
  }

  /** Gives files new names. The files and the choices that name them follow. */
  async rename(renamed: Record<string, string>, isUndoable = true): Promise<void> {
    const { rules } = this.work;
    const others = Object.keys(rules).filter((file) => !(file in renamed));
    const texts = await askOnce("rename", { renamed, others }, this.work);
    if (rules !== this.work.rules)
      throw new Error("The files changed meanwhile, so nothing was renamed.");
    const now = (file: string): string => renamed[file] ?? file;
    const { open, game, scenario, houseRule, compared } = this.work;
    Object.assign(this.work, { open: now(open), game: now(game), scenario: now(scenario) });
    Object.assign(this.work, { houseRule: now(houseRule), compared: compared.map(now) });
    if (isUndoable)
      this.change({
        rules: { ...Object.fromEntries(Object.keys(renamed).map((it) => [it, null])), ...texts },
      });
    else this.work.rules = texts;
    if (this.id !== null) this.save();
  }

  /** No choice may name a file that has gone. */
  private forgetMissing(): void {
    const { work } = this;
    const isThere = (name: string): boolean =>
      /^(bundled|library)\/|^[^.]*$/.test(name) || name in work.rules;
    if (!isThere(work.game)) work.game = "";
    if (!isThere(work.open)) work.open = work.game || (Object.keys(work.rules)[0] ?? DICE);
    if (!isThere(work.scenario)) [work.scenario, work.houseRule] = [firstWork().scenario, ""];
    if (!isThere(work.houseRule)) work.houseRule = "";
    work.compared = work.compared.filter(isThere);
    this.catalogue.own = this.catalogue.own.filter((entry) => entry.file in work.rules);
  }

  private refresh(): void {
    this.forgetMissing();
    this.announce();
    this.analyseSoon();
  }

  /** Ends once it is known what the files are, even if a later change makes that begin again. */
  analyse(): Promise<void> {
    const analysis: Promise<void> = this.describe().catch((error: unknown) => {
      if (error instanceof Cancelled && this.analysis !== analysis) return this.analysis;
      throw error;
    });
    return (this.analysis = analysis);
  }

  private async describe(): Promise<void> {
    this.forgetMissing();
    let catalogue = await this.engine.ask("catalogue", null, this.work);
    const clashes = this.namesApart(Object.keys(this.work.rules), catalogue.reserved);
    if (Object.keys(clashes).length > 0) {
      await this.rename(clashes, false);
      catalogue = await this.engine.ask("catalogue", null, this.work);
    }
    const file = this.work.game || this.work.open;
    const found = await this.engine.ask("describe", { file }, this.work);
    // A file with a mistake keeps the forms that it had, so that the page does not jump about.
    const before =
      this.described?.description.root === found.root ? this.described.description : null;
    const parts = [...new Set([...found.parts, file])];
    this.catalogue = catalogue;
    this.described = {
      file,
      description: { ...found, parts, forms: found.forms ?? before?.forms ?? null },
    };
    this.announce();
  }

  announce(): void {
    for (const listener of this.listeners) attempt(listener);
  }
}

// The open file's text, with its mistakes underlined and listed.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";

import type { Workbench } from "../workbench";
import { attempt, box, button, debounced, fill, make, withCode } from "../dom";
import { Engine, askOnce } from "../engine";
import type { FileDiagnostic, Location } from "../protocol";
import { colours, language } from "./language";
import { apply, assistance, positionOf, spanOf } from "./services";

const CHECK_PAUSE_MS = 250;
/** More would only push the first ones out of sight. */
const DIAGNOSTICS_LISTED = 30;

/** The text editor for the open file, with the list of that file's diagnostics. */
export class Editor {
  readonly view = new EditorView();
  readonly diagnostics = make("div", {
    className: "diagnostics",
    role: "status",
    ariaLabel: "Mistakes",
  });

  private file: string | null = null;
  /** So that each file keeps its own history and cursor. */
  private readonly states = new Map<string, EditorState>();
  private readonly extensions: Extension;
  private readonly engine = new Engine();
  private readonly checkSoon = debounced(CHECK_PAUSE_MS, () => this.check());
  private checked: unknown[] = [];

  constructor(private readonly workbench: Workbench) {
    const run = (act: () => unknown) => () => {
      attempt(act);
      return true;
    };
    this.extensions = [
      lineNumbers(),
      history(),
      bracketMatching(),
      language,
      syntaxHighlighting(colours),
      assistance(workbench),
      keymap.of([
        // On a Mac, Option and a letter type a sign.
        {
          key: "Shift-Alt-f",
          mac: "Shift-Mod-f",
          preventDefault: true,
          run: run(() => this.format()),
        },
        { key: "F12", run: run(() => this.goToDefinition()) },
        { key: "Mod-b", run: run(() => this.goToDefinition()), preventDefault: true },
        ...defaultKeymap,
        ...historyKeymap,
        ...searchKeymap,
        ...lintKeymap,
      ]),
      EditorView.contentAttributes.of({ "aria-label": "The text of the rules" }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (!docChanged || this.file === null) return;
        const text = state.doc.toString();
        if (text !== workbench.work.rules[this.file])
          workbench.change({ rules: { [this.file]: text } }, true);
        this.diagnostics.classList.add("stale");
        this.checkSoon();
      }),
    ];
    workbench.listen(() => this.follow());
  }

  /** Shows the open file as it now is. */
  private async follow(): Promise<void> {
    const { open, rules, sheets } = this.workbench.work;
    const own = rules[open];
    if (this.file === open && own !== undefined) this.showChange(own);
    else if (this.file !== open) {
      const text = own ?? (await askOnce("text", { file: open })) ?? "";
      if (open !== this.workbench.work.open || (own === undefined && this.file === open)) return;
      if (this.file !== null) this.states.set(this.file, this.view.state);
      const isLocked = own === undefined;
      const kept = this.states.get(open);
      const extensions = [this.extensions, EditorState.readOnly.of(isLocked)];
      const isCurrent = kept?.doc.toString() === text && kept.readOnly === isLocked;
      this.file = open;
      this.view.setState(isCurrent ? kept : EditorState.create({ doc: text, extensions }));
      fill(this.diagnostics);
    }
    if ([open, rules, sheets].some((part, at) => part !== this.checked[at])) this.checkSoon();
  }

  /** Makes just the change that a control or another tab has made, and brings it into sight. */
  private showChange(text: string): void {
    const old = this.view.state.doc.toString();
    if (old === text) return;
    let [from, kept] = [0, 0];
    const shorter = Math.min(old.length, text.length);
    while (from < shorter && old[from] === text[from]) from++;
    while (from + kept < shorter && old.at(-kept - 1) === text.at(-kept - 1)) kept++;
    this.view.dispatch({
      changes: { from, to: old.length - kept, insert: text.slice(from, text.length - kept) },
      effects: EditorView.scrollIntoView(from, { y: "nearest", yMargin: 80 }),
    });
  }

  private async check(): Promise<void> {
    const { work } = this.workbench;
    const [file, text] = [work.open, this.view.state.doc];
    this.checked = [file, work.rules, work.sheets];
    const found = await this.engine.ask("diagnostics", { file }, work);
    if (file !== this.file || text !== this.view.state.doc) return;
    const diagnostics = found.map((each): Diagnostic => ({
      ...spanOf(text, each.range),
      severity: each.is_error ? "error" : "warning",
      message: each.message,
    }));
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
    const more = found.length - DIAGNOSTICS_LISTED;
    this.diagnostics.classList.remove("stale");
    fill(
      this.diagnostics,
      found.length === 0 && make("p", { className: "sound" }, "No mistakes."),
      ...found.slice(0, DIAGNOSTICS_LISTED).map((each) => this.listed(file, each)),
      more > 0 && make("p", {}, `And ${String(more)} more.`),
    );
  }

  private listed(
    file: string,
    { range, is_error, message, related, fixes }: FileDiagnostic,
  ): HTMLElement {
    const text = this.view.state.doc;
    const link = (label: string, place: Location): HTMLElement =>
      button(label, () => this.show(place), "link");
    const mend = fixes.map(({ title, edits }) =>
      button(title.replaceAll("`", ""), () => {
        if (text === this.view.state.doc) apply(this.view, edits);
      }),
    );
    return box(
      `diagnostic ${is_error ? "error" : "warning"}`,
      link(`${is_error ? "Error" : "Warning"}, line ${String(range.start.line + 1)}`, {
        file,
        range,
      }),
      make("p", {}, ...withCode(message)),
      box(
        "row",
        ...(this.view.state.readOnly ? [] : mend),
        ...related.map(([at, why]) => link(`${at.file}: ${why}`, at)),
      ),
    );
  }

  private async show({ file, range }: Location): Promise<void> {
    if (!file.endsWith(".rules")) return;
    if (file !== this.file) {
      this.workbench.choose({ open: file, game: this.workbench.subject?.root ?? "" });
      await this.follow();
    }
    const { from, to } = spanOf(this.view.state.doc, range);
    const effects = EditorView.scrollIntoView(from, { y: "center" });
    this.view.dispatch({ selection: { anchor: from, head: to }, effects });
    this.view.focus();
  }

  async goToDefinition(): Promise<void> {
    const { doc, selection } = this.view.state;
    const request = { file: this.workbench.work.open, at: positionOf(doc, selection.main.head) };
    const place = await askOnce("definition", request, this.workbench.work);
    if (!place) throw new Error("Put the cursor in a name first, and then I can find it.");
    await this.show(place);
  }

  async format(): Promise<void> {
    const { doc, readOnly } = this.view.state;
    const edit = await askOnce(
      "formatting",
      { file: this.workbench.work.open },
      this.workbench.work,
    );
    if (edit && !readOnly && doc === this.view.state.doc) apply(this.view, [edit]);
  }
}

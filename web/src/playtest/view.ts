// The Playtest tab: many battles, with nobody watching. Its last result is kept.

import type { Workbench } from "../workbench";
import { type Child, attempt, box, button, codeInput, fill, labelled, make, refill } from "../dom";
import { Cancelled, Engine, askOnce, freshSeed } from "../engine";
import type { Figure, Findings, PlaytestRequest } from "../protocol";
import { keepLarge, storedLarge } from "../storage";
import { problemBox } from "../views/task";
import { type View, chosenScenario, scenarioPicker } from "../views/view";
import { Campaign } from "./campaign";
import { findingsShown, withTitle } from "./findings";
import { askIfFair, canBeAnswered, choicesOf, figureOf, inquiryFields, requestOf } from "./inquiry";

/** The figures of a playtest under way are stored this often, in case the page is left. */
const KEEP_EVERY_MS = 2000;

/** Some findings, with the request and the files that they came of. */
interface Result {
  findings: Findings;
  request: PlaytestRequest;
  files: string;
}

/** The Playtest tab. */
export class PlaytestView implements View {
  readonly element: HTMLElement;
  private readonly picker: View;
  private readonly seed = codeInput("a fresh one");
  private readonly asked = box("fields");
  private readonly manner = box("fields");
  private readonly start = make("button", { className: "primary" }, "Fight the battles");
  private readonly status = make("div", { className: "status", role: "status" });
  private readonly outdated = make(
    "p",
    { className: "caution", hidden: true },
    "These figures are from before your last change. Fight the battles again for new ones.",
  );
  private readonly shown = box("result");

  private readonly engine = new Engine();
  private figures: Figure[] = [];
  /** What those figures are of, and what the form was made for. */
  private figuresOf = "";
  private formOf = "";
  private campaign: Campaign | null = null;
  private result: Result | null | undefined;

  constructor(private readonly workbench: Workbench) {
    this.picker = scenarioPicker(workbench);
    this.seed.oninput = () => {
      workbench.choose({ seed: this.seed.value });
    };
    const form = make(
      "form",
      { className: "lists" },
      box("fields", this.picker.element, this.asked),
      box("fields", this.manner, labelled("Seed", this.seed), this.start),
    );
    form.onsubmit = (event) => {
      event.preventDefault();
      attempt(() => this.fight());
    };
    const hint =
      "The figures fill in as the battles are fought, and you can stop at any time. A battle takes some seconds at the usual skill, and next to none at skill 1. With a house rule, it is fought with that and without.";
    fill(this.shown, make("p", { className: "hint" }, hint));
    this.element = box("view page", form, this.status, this.outdated, this.shown);
  }

  refresh(): void {
    const { workbench } = this;
    this.picker.refresh();
    if (this.seed.value !== workbench.work.seed) this.seed.value = workbench.work.seed;
    if (this.result === undefined) attempt(() => this.recall());
    const { question, figure } = choicesOf(workbench);
    this.start.hidden = !canBeAnswered(workbench);
    if (question !== "verdict" && question !== "games") attempt(() => this.findFigures());
    const key = JSON.stringify([
      question,
      figure,
      this.figures,
      workbench.work.scenario,
      workbench.entries,
    ]);
    // A box that is being typed in must stay, and its text is in the choices already.
    const isTyping =
      this.asked.contains(document.activeElement) && document.activeElement?.tagName === "INPUT";
    if (this.formOf !== (this.formOf = key) && !isTyping) {
      const [asked, manner] = inquiryFields(workbench, this.figures);
      refill(this.asked, ...asked);
      refill(this.manner, ...manner);
    }
    const now = JSON.stringify(requestOf(workbench, this.figures));
    const isStale =
      Boolean(this.result) &&
      (JSON.stringify(this.result?.request) !== now ||
        this.result?.files !== JSON.stringify(workbench.files));
    this.outdated.hidden = !isStale;
    this.shown.classList.toggle("outdated", isStale);
  }

  private async findFigures(): Promise<void> {
    const [file, { files }] = [chosenScenario(this.workbench), this.workbench];
    if (this.figuresOf === (this.figuresOf = JSON.stringify([file, files]))) return;
    this.start.disabled = true;
    this.figures = await this.engine.ask("figures", { file }, files).catch((error: unknown) => {
      if (error instanceof Cancelled) throw error;
      return [];
    });
    this.start.disabled = false;
    this.refresh();
  }

  private async recall(): Promise<void> {
    this.result = null;
    const { id } = this.workbench;
    const kept = id === null ? undefined : await storedLarge<Result>("playtest", id);
    if (kept && !this.campaign) this.show(kept, true);
  }

  private show(result: Result, isWhole: boolean): void {
    this.result = result;
    refill(
      this.shown,
      ...findingsShown(result.findings, isWhole, isWhole && this.adoption(result)),
    );
    this.refresh();
  }

  /** A button that writes a fair value into the scenario, if that is the user's own. */
  private adoption({
    findings: { fair_value: value },
    request: { inquiry, scenarios },
  }: Result): Child {
    const { workbench } = this;
    const [name, file = ""] = [
      typeof inquiry === "object" && "fair" in inquiry ? inquiry.fair[0] : "",
      scenarios[0],
    ];
    if (value === null || !(file in workbench.work.rules) || name.endsWith(".arrives")) return null;
    const adopt = async (): Promise<void> => {
      const [unit, field] =
        (await askOnce("figures", { file }, workbench.files)).find((it) => it.name === name)
          ?.field ?? [];
      const edit =
        unit !== undefined && field
          ? { set_field: { unit, field, value } }
          : name === "clock"
            ? { set_turns: { turns: Number(value) } }
            : null;
      const rules = edit
        ? (await askOnce("edit_map", { file, edit }, workbench.files))[0]
        : await askOnce(
            "edit_chart",
            { file, chart: name, edit: { setting: value } },
            workbench.files,
          );
      workbench.change({ rules });
      askIfFair(workbench);
    };
    return box("row", button(`Write ${value} into the scenario`, adopt));
  }

  private async fight(): Promise<void> {
    const { workbench } = this;
    const [request, { files }] = [requestOf(workbench, this.figures), workbench];
    const [progress, caption] = [
      make("progress", { ariaLabel: "Progress" }),
      make("span", { ariaHidden: "true" }, "Getting ready…"),
    ];
    const [figure] = figureOf(choicesOf(workbench), this.figures);
    let keptAt = 0;
    let latest: Result | null = null;
    const keep = (): void => {
      keptAt = performance.now();
      if (latest) attempt(() => keepLarge("playtest", workbench.save(), latest));
    };
    const campaign = new Campaign(files, {
      findings: (found, isFinished) => {
        const findings = withTitle(found, figure);
        this.show((latest = { findings, request, files: JSON.stringify(files) }), isFinished);
        if (isFinished || performance.now() - keptAt > KEEP_EVERY_MS) keep();
      },
      progress: (value, max, isStudying) => {
        Object.assign(progress, { value, max });
        const count = `${value.toLocaleString("en")} of ${max.toLocaleString("en")} battles.`;
        caption.textContent = isStudying ? `${count} The player is studying the scenario…` : count;
      },
    });
    const stop = button("Stop", () => {
      if (stop.textContent === "Stop" && progress.value > 0) campaign.finishEarly();
      else campaign.abandon();
      stop.textContent = "Stop at once";
    });
    this.campaign?.abandon();
    this.campaign = campaign;
    this.element.ariaBusy = "true";
    this.result = null;
    this.outdated.hidden = true;
    fill(this.shown);
    fill(this.status, box("row", progress, caption, stop));
    const problem = await campaign.run({ ...request, seed: request.seed || freshSeed() }).then(
      () => "",
      (error: unknown) => (error instanceof Error ? error.message : String(error)),
    );
    if (this.campaign !== campaign) return;
    [this.campaign, this.element.ariaBusy] = [null, "false"];
    fill(this.status, problemBox(problem));
    keep();
  }
}

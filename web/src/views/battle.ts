// One battle, a turn or a choice at a time. It is saved after every move.

import type { Workbench } from "../workbench";
import { toBase64 } from "../bytes";
import {
  type Child,
  attempt,
  box,
  button,
  codeInput,
  download,
  fill,
  labelled,
  make,
  tickBox,
} from "../dom";
import { Engine, askOnce, freshSeed } from "../engine";
import type { Act, Battle, BattleSave, EncodedFile, PlayerKind } from "../protocol";
import { keep, keyOf, stored } from "../storage";
import { asking } from "./asking";
import { MapWindow } from "./map";
import { stemOf } from "./paper";
import { playerPicker, skillPicker } from "./players";
import { Task } from "./task";
import { type View, chosenScenario, scenarioPicker } from "./view";

/** The Battle tab, where one battle is watched or played. */
export class BattleView implements View {
  readonly element: HTMLElement;
  private readonly engine = new Engine(true);
  private readonly task = new Task(this.engine, true);
  private readonly picker: View;
  private readonly seed = codeInput("a fresh one");
  private readonly setUp: HTMLDetailsElement;
  private readonly map = new MapWindow();
  private readonly changes = make("p", { className: "hint" });
  /** Each of the user's files that the battle uses, as it was when that began. */
  private texts: BattleSave["files"] = [];
  private save: string | null;
  private hasBeenShown = false;
  /** The side that was last let see the screen, when people share it. */
  private holder: number | null = null;

  constructor(
    private readonly workbench: Workbench,
    browse: () => void,
  ) {
    this.save = workbench.id === null ? null : stored("battle", workbench.id);
    this.picker = scenarioPicker(workbench);
    this.seed.oninput = () => {
      workbench.choose({ seed: this.seed.value });
    };
    const form = make(
      "form",
      { className: "fields" },
      this.picker.element,
      labelled("Seed", this.seed),
      make("button", { className: "primary" }, "Deploy"),
      button("Open a saved battle…", browse),
    );
    form.onsubmit = (event) => {
      event.preventDefault();
      const request = { scenario: chosenScenario(workbench), seed: this.seed.value || freshSeed() };
      this.replace((engine) =>
        engine.ask("begin", { ...request, players: [], has_real_dice: false }, workbench.work),
      );
    };
    const hint = make(
      "p",
      { className: "hint" },
      "Once the armies are deployed, you can watch, or take a side.",
    );
    this.setUp = make(
      "details",
      { open: this.save === null },
      make("summary", {}, "A new battle"),
      form,
      hint,
    );
    this.element = box("view", this.setUp, this.task.element);
    // A move made here from an old position would undo the other tab's.
    addEventListener("storage", ({ key, newValue }) => {
      if (workbench.id === null || key !== keyOf("battle", workbench.id) || newValue === null)
        return;
      this.save = newValue;
      this.engine.stop();
      const follow = button(
        "Go on with it here",
        () => {
          this.reopen();
        },
        "primary",
      );
      this.task.clear(
        box("asking", make("h3", {}, "The battle has moved on in another tab."), follow),
      );
    });
  }

  refresh(): void {
    this.picker.refresh();
    if (this.seed.value !== this.workbench.work.seed) this.seed.value = this.workbench.work.seed;
    if (!this.hasBeenShown && this.save !== null) this.reopen();
    this.hasBeenShown = true;
    this.noteChanges();
  }

  private reopen(): void {
    this.task.run(async () => {
      this.show(await this.recall());
    });
  }

  private noteChanges(): void {
    const { rules } = this.workbench.work;
    const changed = this.texts
      .filter(([file, text]) => (rules[file] ?? text) !== text)
      .map(([file]) => file);
    this.changes.textContent =
      changed.length === 0
        ? ""
        : `This battle keeps the text that it began with. Your changes to ${changed.join(", ")} will count in a new one.`;
  }

  take(name: string, base64: string): void {
    this.hasBeenShown = true;
    this.workbench.choose({ tab: "battle" });
    this.replace((engine) => engine.ask("resume", { name, base64 }));
  }

  /** The old battle is lost only once the new one has opened. */
  private replace(open: (engine: Engine) => Promise<Battle>): void {
    attempt(async () => {
      const question =
        "Leave the battle that you are playing? It is lost unless you have downloaded it.";
      if (!(await this.hasHumanMoves()) || confirm(question)) this.openInstead(open);
    });
  }

  /** Only a battle that a person has had a hand in cannot be had again from its seed. */
  private async hasHumanMoves(): Promise<boolean> {
    if (this.save === null) return false;
    // A save that cannot be read here may still be someone's battle.
    return askOnce("has_human_moves", this.storedFile()).catch(() => true);
  }

  private openInstead(open: (engine: Engine) => Promise<Battle>): void {
    this.task.run(async (engine) => {
      engine.stop();
      const battle = await open(engine).catch((error: unknown) => {
        engine.stop();
        throw error;
      });
      [this.setUp.open, this.holder] = [false, null];
      this.show(battle, true);
    });
  }

  private storedFile(): EncodedFile {
    const base64 = toBase64(new TextEncoder().encode(this.save ?? ""));
    return { name: "the stored battle", base64 };
  }

  private recall(): Promise<Battle> {
    return this.engine.ask("resume", this.storedFile());
  }

  private act(act: Act): void {
    if (this.task.isBusy) return;
    const focused = document.activeElement?.id ?? "";
    this.task.run(async (engine) => {
      if (!engine.isAlive) await this.recall();
      this.show(await engine.ask("act", act), true, focused);
    });
  }

  /** The controls are made afresh, so the keyboard is put back among them. */
  private show(battle: Battle, takesFocus = false, focused = ""): void {
    if (battle.save !== null) {
      this.save = battle.save.text;
      this.texts = battle.save.files;
      this.noteChanges();
      keep("battle", this.workbench.save(), battle.save.text);
    }
    const { wait } = battle;
    const heading = box(
      "row battle-heading",
      make("h2", {}, battle.title),
      make("span", { className: "hint" }, [...battle.rules, `Seed ${battle.seed}`].join(" · ")),
    );
    if (wait.kind === "choice" && wait.is_private && wait.side !== this.holder) {
      const title = battle.sides[wait.side]?.title ?? "";
      const ready = button(
        `Only ${title} can see the screen`,
        () => {
          this.holder = wait.side;
          this.show(battle, true);
        },
        "primary",
      );
      fill(
        this.task.result,
        heading,
        box("asking", make("h3", {}, `The screen goes to ${title}.`), ready),
      );
    } else {
      const field = box("battlefield");
      field.innerHTML = battle.html;
      const act = (act: Act): void => {
        this.act(act);
      };
      // The controls go in among the parts of the turn, so that they can stand beside its map.
      const title = field.querySelector("h2");
      const steps = box("row", ...this.steps(battle));
      title?.before(steps, box("asking", ...asking(battle, act)));
      steps.prepend(title ?? "");
      field.querySelector(".account")?.after(turnBefore(battle) ?? "");
      fill(
        this.task.result,
        heading,
        this.changes,
        this.seats(battle),
        field,
        this.downloads(battle),
      );
      const choice = wait.kind === "choice" && battle.shown === battle.latest ? wait : null;
      this.map.open(field, choice, [...field.querySelectorAll<HTMLElement>(".options > *")]);
    }
    const again = document.querySelector<HTMLElement>(`[id="${CSS.escape(focused)}"]:enabled`);
    const first = this.task.result.querySelector<HTMLElement>(
      ".asking form:not(.anywhere) input, .asking .primary",
    );
    if (takesFocus) (again ?? first)?.focus({ preventScroll: true });
  }

  private seats({ sides, has_real_dice, wait }: Battle): Child {
    const selects = sides.map(({ player }, at) =>
      Object.assign(playerPicker(player), { id: `side-${String(at)}` }),
    );
    const searching = sides.find(({ player }) => player === "builtin" || player === "unaided");
    const skill = Object.assign(skillPicker((searching ?? sides[0])?.skill), { id: "skill" });
    const dice = make("input", { type: "checkbox", id: "real-dice", checked: has_real_dice });
    const each = selects.map((select, at) => labelled(sides[at]?.title ?? "", select, "inline"));
    const seats = box(
      "fields",
      ...each,
      labelled("Skill", skill, "inline"),
      tickBox("We roll real dice", dice),
    );
    seats.onchange = ({ target }) => {
      const players = selects.map((select) => select.value as PlayerKind);
      if (target === skill) this.act({ skill: Number(skill.value) });
      else this.act({ seat: { players, has_real_dice: dice.checked } });
    };
    return wait.kind !== "end" && seats;
  }

  private steps({ shown, latest }: Battle): Child[] {
    const step = (text: string, turn: number): HTMLElement =>
      Object.assign(
        button(text, () => {
          this.act({ turn });
        }),
        { id: text.toLowerCase(), disabled: turn < 0 || turn > latest },
      );
    const gap = make("span", { className: "grow" });
    return [gap, box("row", step("Earlier", shown - 1), step("Later", shown + 1))];
  }

  private downloads({ scenario }: Battle): Child {
    const save = button("Download the save", () => {
      download(`${stemOf(scenario)}.battle`, this.save ?? "");
    });
    const account = button("Download the account", () => {
      if (this.task.isBusy) return;
      attempt(async () => {
        if (!this.engine.isAlive) await this.recall();
        download(`${stemOf(scenario)}.html`, await this.engine.ask("account", null));
      });
    });
    return box("row", save, account);
  }
}

/** A turn often ends between one choice and the next, and the player must hear how. */
function turnBefore({ html_before, shown }: Battle): HTMLElement | null {
  const template = document.createElement("template");
  template.innerHTML = html_before ?? "";
  const account = template.content.querySelector(".account");
  const summary = make(
    "summary",
    { className: "before" },
    `What happened in turn ${String(shown - 1)}`,
  );
  return account && make("details", { open: true }, summary, account);
}

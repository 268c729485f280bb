// One battle, a turn or a choice at a time. It is saved after every move.

import type { Bench } from "../bench";
import { toBase64 } from "../bytes";
import {
  type Child,
  type Option,
  attempt,
  box,
  button,
  codeInput,
  download,
  fill,
  labelled,
  make,
  offer,
  tickBox,
} from "../dom";
import { Lane, freshSeed } from "../engine";
import type { Act, Battle, Pair, Player } from "../protocol";
import { keep, keyOf, stored } from "../storage";
import { asking } from "./asking";
import { MapWindow } from "./map";
import { stemOf } from "./paper";
import { Task } from "./task";
import { type View, chosenScenario, scenarioPicker } from "./view";

const PLAYERS: Option[] = [
  ["builtin", "The built-in player"],
  ["human", "A person"],
  ["random", "A random player"],
];

export class BattleView implements View {
  readonly element: HTMLElement;
  private readonly lane = new Lane(true);
  private readonly task = new Task(this.lane, true);
  private readonly picker: View;
  private readonly seed = codeInput("a fresh one");
  private readonly setUp: HTMLDetailsElement;
  private readonly map = new MapWindow();
  private readonly changes = make("p", { className: "hint" });
  /** Each of the user's files that the battle uses, as it was when that began. */
  private texts: Pair[] = [];
  private save: string | null;
  private hasBeenShown = false;
  /** The side that was last let see the screen, when people share it. */
  private holder: number | null = null;

  constructor(
    private readonly bench: Bench,
    browse: () => void,
  ) {
    this.save = bench.id === null ? null : stored("battle", bench.id);
    this.picker = scenarioPicker(bench);
    this.seed.oninput = () => {
      bench.choose({ seed: this.seed.value });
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
      const request = { scenario: chosenScenario(bench), seed: this.seed.value || freshSeed() };
      this.replace((lane) =>
        lane.ask("begin", { ...request, players: [], has_real_dice: false }, bench.work),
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
      if (bench.id === null || key !== keyOf("battle", bench.id) || newValue === null) return;
      this.save = newValue;
      this.lane.stop();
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
    if (this.seed.value !== this.bench.work.seed) this.seed.value = this.bench.work.seed;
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
    const { rules } = this.bench.work;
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
    this.bench.choose({ tab: "battle" });
    this.replace((lane) => lane.ask("resume", { name, base64 }));
  }

  /** The old battle is lost only once the new one has opened. */
  private replace(open: (lane: Lane) => Promise<Battle>): void {
    // Only a battle that a person has had a hand in cannot be had again from its seed.
    const isPersonal = /^\s*"hand (roll|side) /m.test(this.save ?? "");
    if (
      isPersonal &&
      !confirm("Leave the battle that you are playing? It is lost unless you have downloaded it.")
    )
      return;
    this.task.run(async (lane) => {
      lane.stop();
      const battle = await open(lane).catch((error: unknown) => {
        lane.stop();
        throw error;
      });
      [this.setUp.open, this.holder] = [false, null];
      this.show(battle, true);
    });
  }

  private recall(): Promise<Battle> {
    const base64 = toBase64(new TextEncoder().encode(this.save ?? ""));
    return this.lane.ask("resume", { name: "the stored battle", base64 });
  }

  private act(act: Act): void {
    if (this.task.isBusy) return;
    const focused = document.activeElement?.id ?? "";
    this.task.run(async (lane) => {
      if (!lane.isAlive) await this.recall();
      this.show(await lane.ask("act", act), true, focused);
    });
  }

  /** The controls are made afresh, so the keyboard is put back among them. */
  private show(battle: Battle, takesFocus = false, focused = ""): void {
    if (battle.save !== null) {
      this.save = battle.save;
      this.texts = textsIn(battle.save);
      this.noteChanges();
      keep("battle", this.bench.save(), battle.save);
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
      ".asking form input, .asking .primary",
    );
    if (takesFocus) (again ?? first)?.focus({ preventScroll: true });
  }

  private seats({ sides, has_real_dice, wait }: Battle): Child {
    const selects = sides.map(({ player }, at) => {
      const select = make("select", { id: `side-${String(at)}` });
      offer(select, [["", PLAYERS]], player);
      return select;
    });
    const dice = make("input", { type: "checkbox", id: "real-dice", checked: has_real_dice });
    const each = selects.map((select, at) => labelled(sides[at]?.title ?? "", select, "inline"));
    const seats = box("fields", ...each, tickBox("We roll real dice", dice));
    seats.onchange = () => {
      const players = selects.map((select) => select.value as Player);
      this.act({ seat: { players, has_real_dice: dice.checked } });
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
        if (!this.lane.isAlive) await this.recall();
        download(`${stemOf(scenario)}.html`, await this.lane.ask("account", null));
      });
    });
    return box("row", save, account);
  }
}

function textsIn(save: string): Pair[] {
  const { battle } = JSON.parse(save) as {
    battle: { texts: { files: { paths: string[]; text: string }[] } };
  };
  return battle.texts.files.map(({ paths, text }) => [paths[0] ?? "", text]);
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

// The Battle tab: one battle, a turn or a choice at a time. It is saved after every move.

import type { Workbench } from "../workbench";
import { toBase64 } from "../bytes";
import {
  type Child,
  attempt,
  box,
  button,
  codeInput,
  dialog,
  download,
  fill,
  fromEngine,
  labelled,
  make,
} from "../dom";
import { Engine, pause } from "../engine";
import { Viewport } from "../map/viewport";
import type { Act, Battle, BattleSave } from "../protocol";
import { keep, keyOf, stored } from "../storage";
import { stemOf } from "../views/paper";
import { Task, problemBox } from "../views/task";
import type { View } from "../views/view";
import { Chooser } from "./choosing";
import { losses, trails } from "./marks";
import { briefings, seatFields } from "./seats";
import { setupView } from "./setup";

/** Later than any clock runs. */
const LAST_TURN = 1_000_000;
/** No answer is taken this soon after the last, since it would be the second half of a double click. */
const DOUBLE_CLICK_MS = 500;

/** The Battle tab, where one battle is watched or played. */
export class BattleView implements View {
  readonly element: HTMLElement;
  private readonly engine = new Engine(true);
  private readonly task = new Task(this.engine, true);
  private readonly setup: View;
  private readonly viewport: Viewport;
  private readonly asking = make("fieldset", { className: "asking" });
  private readonly below = box("lists");
  private readonly side = box("side", this.asking, this.below);
  private readonly field: HTMLElement;
  private readonly changes = make("p", { className: "hint" });
  private readonly back = button("Back to the battle", () => {
    this.turnTo("field");
  });

  private battle: Battle | null = null;
  private chooser: Chooser | null = null;
  /** Each of the user's files that the battle uses, as it was when that began. */
  private texts: BattleSave["files"] = [];
  private save: string | null;
  /** The stored save, as this page last read or wrote it. */
  private known: string | null;
  private hasBeenShown = false;
  /** The scenario that was chosen when the battle was last in sight. */
  private chosen: string;
  /** The side that was last let see the screen, when people share it. */
  private holder: number | null = null;
  private needsCloseLook = true;

  constructor(
    private readonly workbench: Workbench,
    browse: () => void,
  ) {
    this.save = this.known = this.stored();
    this.chosen = workbench.work.scenario;
    this.viewport = new Viewport(() => {
      const { battle } = this;
      if (!battle) throw new Error("No battle is under way.");
      const subtitle = [
        battle.moment,
        battle.wait.kind === "end" && battle.shown === battle.latest ? battle.wait.text : "",
        ...battle.rules,
      ];
      return {
        ...battle,
        subtitle: subtitle.filter(Boolean).join(" · "),
        marks: (lens) => [...trails(battle, lens), ...losses(battle, lens)],
      };
    });
    this.viewport.show(null);
    this.setup = setupView(
      workbench,
      (request) => {
        this.replace((engine) => engine.ask("begin", request, workbench.work));
      },
      box("row", this.back, button("Open a saved battle…", browse)),
    );
    this.field = box("stage", this.viewport.element, this.side);
    this.element = box("view staged", this.task.element, this.setup.element, this.field);
    this.turnTo(this.save === null ? "setup" : "field");
    addEventListener(
      "storage",
      ({ key }) => key === keyOf("battle", workbench.id ?? "") && this.isOvertaken(),
    );
    addEventListener("pageshow", () => this.isOvertaken());
  }

  private stored(): string | null {
    return this.workbench.id === null ? null : stored("battle", this.workbench.id);
  }

  /** A move made here from an old position would undo another tab's, so the user is asked to follow that first. */
  private isOvertaken(): boolean {
    const latest = this.stored();
    if (latest === null || latest === this.known) return false;
    this.save = this.known = latest;
    this.engine.stop();
    this.task.clear();
    this.showOnly(
      "The battle has moved on in another tab.",
      button(
        "Go on with it here",
        () => {
          this.reopen();
        },
        "primary",
      ),
    );
    return true;
  }

  private turnTo(part: "setup" | "field"): void {
    [this.setup.element.hidden, this.field.hidden, this.back.hidden] = [
      part !== "setup",
      part !== "field",
      this.save === null,
    ];
    this.chosen = this.workbench.work.scenario;
    if (this.hasBeenShown) this.refresh();
  }

  refresh(): void {
    const isFirst = !this.hasBeenShown;
    this.hasBeenShown = true;
    if (isFirst && this.save !== null) this.reopen();
    if (this.chosen !== this.workbench.work.scenario) this.turnTo("setup");
    if (!this.setup.element.hidden) this.setup.refresh();
    const { rules } = this.workbench.work;
    const changed = this.texts
      .filter(([file, text]) => (rules[file] ?? text) !== text)
      .map(([file]) => file);
    this.changes.textContent =
      changed.length === 0
        ? ""
        : `This battle keeps the text that it began with. Your changes to ${changed.join(", ")} will count in a new one.`;
  }

  private reopen(): void {
    this.task.run(async () => {
      const battle = await this.recall().catch((error: unknown) => {
        this.turnTo("setup");
        throw error;
      });
      this.show(battle);
    });
  }

  take(name: string, base64: string): void {
    this.workbench.choose({ tab: "battle" });
    this.replace((engine) => engine.ask("resume", { name, base64 }));
  }

  /** The old battle is lost only if the user agrees, and only once the new one has opened. */
  private replace(open: (engine: Engine) => Promise<Battle>): void {
    const question = "Leave the battle that is here now? It is lost unless you have downloaded it.";
    if ((this.save ?? this.stored()) !== null && !confirm(question)) return;
    this.chooser?.close();
    this.task.run(async (engine) => {
      engine.stop();
      const battle = await open(engine).catch((error: unknown) => {
        engine.stop();
        throw error;
      });
      [this.holder, this.needsCloseLook] = [null, true];
      this.viewport.show(null);
      this.turnTo("field");
      this.asking.disabled = false;
      this.show(battle);
      this.focus();
    });
  }

  private recall(): Promise<Battle> {
    const base64 = toBase64(new TextEncoder().encode(this.save ?? ""));
    return this.engine.ask("resume", { name: "the stored battle", base64 });
  }

  private act(act: Act): void {
    if (this.task.isBusy || this.asking.disabled || this.isOvertaken()) return;
    const focused = document.activeElement;
    const keepsFocus = focused?.matches(".map-frame")
      ? null
      : (focused?.getAttribute("name") ?? "");
    this.chooser?.close();
    this.asking.disabled = true;
    this.task.run(async (engine) => {
      const guard = pause(DOUBLE_CLICK_MS);
      try {
        if (!engine.isAlive) await this.recall();
        this.show(await engine.ask("act", act));
      } finally {
        await guard;
        this.asking.disabled = false;
        if (keepsFocus !== null) this.focus(keepsFocus);
      }
    });
  }

  /** The controls are made afresh, so the keyboard is put back among them: on the one of that `name`, if there is one. */
  private focus(name = ""): void {
    const again =
      name && this.side.querySelector<HTMLElement>(`[name="${CSS.escape(name)}"]:enabled`);
    const first = this.asking.querySelector<HTMLElement>("input, .primary:enabled, h3");
    (again || first)?.focus({ preventScroll: true });
  }

  private showOnly(heading: string, action: HTMLElement): void {
    this.viewport.show(null);
    fill(this.asking, make("h3", {}, heading), box("row", action));
    fill(this.below);
  }

  private show(battle: Battle): void {
    if (battle.save !== null) {
      [this.save, this.texts] = [battle.save.text, battle.save.files];
      keep("battle", this.workbench.save(), this.save);
      this.known = this.stored();
      this.refresh();
    }
    const { wait, picture, sides } = (this.battle = battle);
    const { viewport } = this;
    this.chooser?.close();
    if (wait.kind === "choice" && wait.is_private && wait.side !== this.holder) {
      const title = sides[wait.side]?.title ?? "";
      const ready = (): void => {
        this.holder = wait.side;
        this.show({ ...battle, save: null });
        this.focus();
      };
      this.showOnly(
        `The screen goes to ${title}.`,
        button(`Only ${title} can see the screen`, ready, "primary"),
      );
      return;
    }
    const isAsking = wait.kind === "choice" && battle.shown === battle.latest;
    const chooser = (this.chooser = isAsking
      ? new Chooser(wait, picture, viewport, this.engine, (act) => {
          this.act(act);
        })
      : null);
    viewport.tool = {
      grab: (at) => chooser?.grab(at) ?? null,
      tap: (at) => chooser?.tap(at),
      chief: () => chooser?.chief() ?? [],
      under: (lens) => [...(chooser?.under(lens) ?? []), ...trails(battle, lens)],
      over: (lens) => [...losses(battle, lens), ...(chooser?.over(lens) ?? [])],
    };
    viewport.show(picture);
    const [first] = chooser?.places ?? [];
    if (first && this.needsCloseLook) viewport.closeIn(first);
    this.needsCloseLook &&= !first;
    viewport.reveal(chooser?.places ?? []);
    fill(this.asking, make("p", { className: "moment" }, battle.moment), ...this.question(battle));
    fill(this.below, ...this.news(battle), ...this.rest(battle));
    this.side.scrollTop = 0;
    if (chooser) void chooser.look().catch(() => undefined);
  }

  private does(text: string, act: Act, className = ""): HTMLButtonElement {
    return Object.assign(
      button(
        text,
        () => {
          this.act(act);
        },
        className,
      ),
      { name: text },
    );
  }

  private question(battle: Battle): Child[] {
    const { wait, seats, shown, latest } = battle;
    const isAttended = seats.has_real_dice || seats.players.includes("human");
    const undo =
      isAttended && Object.assign(this.does("Take back", "undo"), { disabled: !battle.can_undo });
    const heading = (text: string, className = ""): HTMLElement =>
      make("h3", { className, tabIndex: -1 }, text);
    if (shown < latest)
      return [box("row", this.does("Back to the present", { turn: latest }, "primary"))];
    switch (wait.kind) {
      case "turn":
        return [
          box(
            "row",
            this.does("Play the next turn", { turn: latest + 1 }, "primary"),
            this.does("Play to the end", { turn: LAST_TURN }),
          ),
        ];
      case "end":
        return [
          heading(wait.text, "verdict"),
          ...wait.losses.map((each) => make("p", {}, `${each.join(" ")}.`)),
          box("row", undo),
        ];
      case "fault":
        return [problemBox(wait.text), box("row", undo)];
      case "dice": {
        const faces = codeInput("leave it empty, and I roll");
        const form = make(
          "form",
          { className: "fields" },
          labelled("What came up", faces, "wide"),
          make("button", { className: "primary" }, "Go on"),
          undo,
        );
        form.onsubmit = (event) => {
          event.preventDefault();
          this.act({ dice: faces.value });
        };
        return [heading(wait.text), form];
      }
      case "choice":
        return [
          heading(`${battle.sides[wait.side]?.title ?? ""}: ${wait.text}`),
          ...(this.chooser?.controls(
            box(
              "row lesser",
              this.does("Give me a hint", "hint"),
              this.does("Take the advice", "advice"),
              this.does("Take it for the rest of the phase", "finish"),
              undo,
            ),
          ) ?? []),
        ];
    }
  }

  private news({ news, is_whole_turn, shown, latest }: Battle): Child[] {
    const step = (text: string, turn: number): HTMLElement =>
      Object.assign(this.does(text, { turn }), { disabled: turn < 0 || turn > latest });
    const title = !is_whole_turn
      ? "What just happened"
      : shown === 0
        ? "Before the battle"
        : `All of turn ${String(shown)}`;
    return [
      box(
        "row lesser",
        make("h3", { className: "grow" }, title),
        step("Earlier", shown - 1),
        is_whole_turn ? step("Later", shown + 1) : step("Whole turn", shown),
      ),
      news.account
        ? fromEngine(box("account report"), news.account)
        : make("p", { className: "hint" }, "Nothing yet."),
      ...news.holdings.map((text) => make("p", { className: "hint" }, text)),
      make(
        "details",
        {},
        make("summary", {}, "How each unit stands"),
        fromEngine(box("report wide"), news.forces),
      ),
    ];
  }

  private rest(battle: Battle): Child[] {
    const name = stemOf(battle.scenario);
    const account = async (): Promise<void> => {
      if (this.task.isBusy) return;
      if (!this.engine.isAlive) await this.recall();
      download(`${name}.html`, await this.engine.ask("account", null));
    };
    return [
      ...briefings(battle.sides, battle.seats, false),
      make(
        "p",
        { className: "hint battle-heading" },
        [battle.title, ...battle.rules, `Seed ${battle.seed}`].join(" · "),
      ),
      this.changes,
      box(
        "row lesser",
        button("A new battle…", () => {
          this.turnTo("setup");
        }),
        battle.wait.kind !== "end" &&
          button("Players…", () => {
            this.reseat(battle);
          }),
        button("Download the save", () => {
          download(`${name}.battle`, this.save ?? "");
        }),
        button("Download the account", () => {
          attempt(account);
        }),
      ),
    ];
  }

  /** Every seat changes at once, so that the computer makes no move for somebody who is about to sit down. */
  private reseat({ sides, seats: now, are_seats_fixed }: Battle): void {
    const seats = structuredClone(now);
    const apply = button(
      "Go on with these",
      () => {
        shown.close();
        this.holder = null;
        this.act({ seat: seats });
      },
      "primary",
    );
    const fixed =
      are_seats_fixed &&
      make(
        "p",
        { className: "hint" },
        "This game has secrets, so people keep their seats until it is over.",
      );
    const shown = dialog(
      "Players",
      [box("fields", ...seatFields(sides, seats, () => undefined, are_seats_fixed)), fixed],
      apply,
    );
  }
}

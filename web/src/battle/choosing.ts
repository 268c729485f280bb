// One decision, as a list and on the map. An option is picked in either, and then confirmed.

import { type Child, attempt, box, button, fill, make } from "../dom";
import type { Engine } from "../engine";
import { type Lens, outline, summaryOf } from "../map/counters";
import { counterAt, gap, gapToBlock, hexagon, minus, nearest, plus } from "../map/geometry";
import type { Drag, Tool, Viewport } from "../map/viewport";
import { type Point, circle, path, shape, words } from "../pictures/svg";
import type { Act, Choice, ChoiceOption, Counter, Picture, Reach } from "../protocol";
import { arrow } from "./marks";

/** With more options than this, those that are hexes are left to the map, and folded in the list. */
const LISTED_HEXES = 12;

/** The controls of a decision, and the tool that answers it on the map. */
export class Chooser implements Tool {
  private picked: number[] = [];
  /** A point of the player's own, with the option that the rules make of it. */
  private own: { at: Point; option: ChoiceOption } | null = null;
  private pointed: number | null = null;
  private dragged: Point | null = null;
  private reach: Reach = { side: 0, squares: [] };
  private readonly odds = new Map<number, string>();
  private isOver = false;

  private readonly rows: HTMLButtonElement[];
  private readonly told = make("p", { className: "picked", role: "status" });
  private readonly confirm = button(
    "Confirm",
    () => {
      this.answer();
    },
    "primary",
  );
  private readonly subject: Counter | undefined;
  /** Whether an option is picked and then confirmed. One that the map cannot show is taken at once. */
  private readonly isConfirmed: boolean;

  constructor(
    private readonly choice: Choice,
    private readonly picture: Picture | null,
    private readonly viewport: Viewport,
    private readonly engine: Engine,
    private readonly act: (act: Act) => void,
  ) {
    const { options, most, hints, subjects } = choice;
    this.subject = this.counter(subjects[0] ?? null);
    this.isConfirmed = most > 1 || choice.takes_a_point || options.some((it) => this.placeOf(it));
    this.rows = options.map(({ text }, at) => {
      const isAdvised = hints[0]?.places.includes(at) === true;
      const row = button(
        isAdvised ? `${text} (advised)` : text,
        () => {
          this.pick(at, true);
        },
        "option",
      );
      const point = (pointed: number | null) => (): void => {
        this.pointed = pointed;
        viewport.redraw();
      };
      return Object.assign(row, {
        onpointerenter: point(at),
        onfocus: point(at),
        onpointerleave: point(null),
        onblur: point(null),
      });
    });
    this.show();
  }

  private counter(unit: number | null): Counter | undefined {
    return this.picture?.counters.find((it) => it.unit === unit);
  }

  private placeOf(option: ChoiceOption | undefined): Point | undefined {
    return option?.at ?? this.counter(option?.unit ?? null)?.block.middle;
  }

  /** What must be in sight, the most needed first. */
  get places(): Point[] {
    const all = [this.subject?.block.middle, ...this.choice.options.map((it) => this.placeOf(it))];
    return all.filter((it) => it !== undefined);
  }

  /** The list, and the line that confirms it. The `others` go below a short list, and above a long one. */
  controls(others: HTMLElement): Child[] {
    const { options, fewest, most, hints, takes_a_point } = this.choice;
    const isAHex = (at: number): boolean => Boolean(this.picture?.hexes && options[at]?.at);
    const folded = options.length > LISTED_HEXES ? this.rows.filter((_, at) => isAHex(at)) : [];
    const isLong = this.rows.length - folded.length > LISTED_HEXES;
    const none =
      fewest === 0 &&
      most <= 1 &&
      button(
        "None",
        () => {
          this.act({ choose: [] });
        },
        "option",
      );
    const all =
      most >= options.length &&
      most > 1 &&
      button("Pick them all", () => {
        this.picked = options.map((_, at) => at);
        this.show();
      });
    const advice = takes_a_point
      ? "Drag the unit, or tap where it is to go."
      : this.places.length > 1
        ? "Tap a marked place or unit on the map, or pick from the list."
        : "";
    this.told.dataset.advice =
      most > 1
        ? `Pick ${fewest === most ? String(most) : `up to ${String(Math.min(most, options.length))}`}. ${advice}`
        : advice;
    this.show();
    const reasons = hints.map(({ places, reason }) =>
      make(
        "p",
        { className: "reason" },
        make("strong", {}, places.map((at) => options[at]?.text ?? "").join(", ") || "None"),
        `. ${reason}`,
      ),
    );
    return [
      this.subject ? make("p", { className: "hint" }, summaryOf(this.subject)) : null,
      this.isConfirmed && box("row confirming", this.told, all, this.confirm),
      ...reasons,
      isLong && others,
      box("options", ...this.rows.filter((row) => !folded.includes(row)), none),
      folded.length > 0 &&
        make(
          "details",
          {},
          make("summary", {}, `List the ${String(folded.length)} hexes`),
          box("options", ...folded),
        ),
      !isLong && others,
    ];
  }

  /** Asks where the unit can go and what its targets' odds are, a little at a time, so that an answer need not wait. */
  async look(): Promise<void> {
    const { options, side, takes_a_point } = this.choice;
    if (takes_a_point) this.reach = await this.engine.ask("reach", null);
    for (const [at, { unit }] of options.entries()) {
      this.viewport.redraw();
      if (this.isOver) return;
      const odds =
        (this.counter(unit)?.side ?? side) === side ? null : await this.engine.ask("outlook", at);
      if (odds === null) continue;
      this.odds.set(at, odds);
      this.rows[at]?.append(make("small", {}, odds));
      this.show();
    }
  }

  /** The battle has moved on, or is about to. */
  close(): void {
    this.isOver = true;
  }

  private pick(at: number, reveals = false): void {
    const { picked, choice } = this;
    if (!this.isConfirmed) {
      this.act({ choose: [at] });
      return;
    }
    this.own = null;
    this.picked =
      choice.most <= 1
        ? [at]
        : picked.includes(at)
          ? picked.filter((it) => it !== at)
          : [...picked, at];
    const place = this.placeOf(choice.options[at]);
    if (reveals && place) this.viewport.reveal([place]);
    this.show();
  }

  private answer(): void {
    this.act(this.own ? { point: this.own.at } : { choose: this.picked });
  }

  private show(note = ""): void {
    const { picked, own, choice } = this;
    this.rows.forEach(
      (row, at) => (row.ariaPressed = this.isConfirmed ? String(picked.includes(at)) : null),
    );
    const names = own
      ? own.option.text
      : picked.map((at) => choice.options[at]?.text ?? "").join(", ");
    const odds = picked.length === 1 ? this.odds.get(picked[0] ?? -1) : undefined;
    fill(
      this.told,
      names && make("strong", {}, names),
      odds !== undefined && make("small", {}, odds),
      make("small", {}, note || (names ? "" : (this.told.dataset.advice ?? ""))),
    );
    const fewest = choice.most > 1 ? choice.fewest : 1;
    this.confirm.disabled = !own && (picked.length < fewest || picked.length > choice.most);
    this.viewport.redraw();
  }

  chief(): number[] {
    return [...this.choice.subjects, ...this.choice.options.flatMap((it) => it.unit ?? [])];
  }

  grab(from: Point): Drag | null {
    const { subject } = this;
    if (!subject || !this.isConfirmed || gapToBlock(from, subject.block) > this.viewport.pixels(10))
      return null;
    const cancel = (): void => {
      this.dragged = null;
    };
    // A unit is placed by the middle of its front, wherever it was taken hold of.
    const ahead = (subject.block.degrees * Math.PI) / 180;
    const front = plus(
      subject.block.middle,
      [Math.sin(ahead), -Math.cos(ahead)],
      subject.hex ? 0 : subject.block.size[1] / 2,
    );
    const end = (to: Point): void => {
      cancel();
      this.aim(to, plus(front, minus(to, from)), true);
    };
    return {
      move: (to) => (this.dragged = plus(subject.block.middle, minus(to, from))),
      end,
      cancel,
    };
  }

  tap(at: Point): void {
    if (this.isConfirmed) this.aim(at, at, false);
  }

  /** Picks the option that is `at` a point. Failing that, it tries the player's `own` point, or the nearest option to a drop. */
  private aim(at: Point, own: Point, isADrop: boolean): void {
    const { choice, viewport, picture } = this;
    const options = [...choice.options.entries()];
    const unit = counterAt(picture?.counters ?? [], at, viewport.pixels(10))?.unit;
    const distance = ([, option]: [number, ChoiceOption]): number => {
      const place = this.placeOf(option);
      return place ? gap(at, place) : Infinity;
    };
    const closest = nearest(
      options.filter((it) => distance(it) < Infinity),
      distance,
      isADrop && !choice.takes_a_point ? Infinity : (picture?.hexes?.[0] ?? viewport.pixels(11)),
    );
    const aimed = options.filter(([, it]) => it.unit === unit);
    // Where several options are in one place, each tap takes the next.
    const here =
      aimed.length > 0
        ? aimed
        : options.filter((it) => closest && distance(it) === distance(closest));
    const next =
      choice.most > 1
        ? here[0]
        : here[(here.findIndex(([place]) => this.picked.includes(place)) + 1) % here.length];
    if (next) this.pick(next[0]);
    else if (choice.takes_a_point) attempt(() => this.probe(own));
    else if (unit !== undefined)
      this.show(`${this.counter(unit)?.name ?? ""} cannot be picked now.`);
  }

  private async probe(at: Point): Promise<void> {
    const found = await this.engine
      .ask("probe", at)
      .catch((error: unknown) => (error instanceof Error ? error.message : ""));
    [this.picked, this.own] = [[], typeof found === "string" ? null : { at, option: found }];
    this.show(typeof found === "string" ? found : "");
  }

  under(lens: Lens): SVGElement[] {
    const { side, squares } = this.reach;
    const length = String(side * lens.scale);
    const d = squares.map(
      (at) => `M${lens.at(plus(at, [side, side], -0.5)).join(" ")}h${length}v${length}h-${length}z`,
    );
    const radius = (this.picture?.hexes?.[0] ?? 0) * lens.scale;
    const hexes = this.choice.options.flatMap(({ at }, place) =>
      at && radius ? [path(this.classOf(place), hexagon(lens.at(at), radius * 0.92), true)] : [],
    );
    return [shape("path", { class: "reach", d: d.join("") || null }), ...hexes];
  }

  private classOf(place: number): string {
    const isAdvised = this.choice.hints[0]?.places.includes(place) === true;
    return `offered${isAdvised ? " advised" : ""}${this.picked.includes(place) ? " picked" : place === this.pointed ? " pointed" : ""}`;
  }

  over(lens: Lens): SVGElement[] {
    const { subject, choice, own, dragged } = this;
    const isUpright = Boolean(this.picture?.hexes);
    const marks = choice.options.flatMap((option, place) => {
      const [target, isShown] = [
        this.counter(option.unit),
        this.picked.includes(place) || place === this.pointed,
      ];
      const chance = /(\d+%)/.exec(this.odds.get(place)?.split("Your")[0] ?? "")?.[1];
      return [
        ...(isShown ? this.preview(option, lens) : []),
        ...(option.at && !isUpright ? [circle(this.classOf(place), lens.at(option.at), 6)] : []),
        ...(target ? [outline(this.classOf(place), target.block, lens, 4, isUpright)] : []),
        ...(target && chance
          ? [words("chance", plus(lens.at(target.block.middle), [0, 17]), chance)]
          : []),
      ];
    });
    const rings = choice.subjects
      .flatMap((unit) => this.counter(unit) ?? [])
      .map((it) => outline("subject", it.block, lens, 5, isUpright));
    const ghost =
      subject && dragged
        ? [outline("ghost", { ...subject.block, middle: dragged }, lens, 0, isUpright)]
        : [];
    return [...rings, ...marks, ...(own ? this.preview(own.option, lens, own.at) : []), ...ghost];
  }

  /** Where an option would leave the unit, and the way there. */
  private preview(option: ChoiceOption, lens: Lens, named?: Point): SVGElement[] {
    const [from, to] = [this.subject?.block.middle, this.placeOf(option) ?? named];
    if (!from || !to) return [];
    const way = [from, ...option.path].map(lens.at);
    return [
      ...(option.block ? [outline("ghost", option.block, lens)] : []),
      path("intent shaft", way.slice(0, -1)),
      arrow("intent", way.at(-2) ?? lens.at(from), lens.at(to)),
    ];
  }
}

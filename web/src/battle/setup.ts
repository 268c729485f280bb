// Setting up a battle: its scenario on the map, its seats, and its briefings.

import type { Workbench } from "../workbench";
import { box, button, codeInput, fill, labelled, make, refill } from "../dom";
import { freshSeed } from "../engine";
import { Viewport } from "../map/viewport";
import type { BeginRequest, Plan, Seats } from "../protocol";
import { Task } from "../views/task";
import { type View, chosenScenario, scenarioPicker } from "../views/view";
import { briefings, seatFields } from "./seats";

/** `extras` go under its form. */
export function setupView(
  workbench: Workbench,
  deploy: (request: BeginRequest) => void,
  ...extras: HTMLElement[]
): View {
  const [picker, task, seed] = [scenarioPicker(workbench), new Task(), codeInput("a fresh one")];
  const seats: Seats = { players: ["human"], skill: 3, has_real_dice: false };
  const [fields, told] = [box("fields"), box("lists")];
  let plan: Plan | null = null;
  const viewport = new Viewport(() => ({
    title: "",
    guesses: null,
    sides: [],
    ...plan,
    subtitle: "Deployment",
  }));
  viewport.show(null);
  fill(task.result, viewport.element);
  const brief = (): void => {
    if (!plan) return;
    const { description, mistakes, sides } = plan;
    const mend = button("Mend it on the map", () => {
      workbench.choose({ tab: "map" });
    });
    const mistake = mistakes.find((it) => it.is_error);
    fill(
      told,
      mistake ? box("diagnostic error", make("p", {}, mistake.text), mend) : null,
      description && make("p", {}, description.split("\n\n")[0] ?? ""),
      ...briefings(sides, { ...seats, players: seats.players.slice(0, sides.length) }, true),
    );
  };
  seed.oninput = () => {
    workbench.choose({ seed: seed.value });
  };
  const form = make(
    "form",
    { className: "fields" },
    picker.element,
    fields,
    labelled("Seed", seed),
    make("button", { className: "primary" }, "Deploy"),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    deploy({ scenario: chosenScenario(workbench), seed: seed.value || freshSeed(), seats });
  };
  return {
    element: box("stage", task.element, box("side", form, task.status, ...extras, told)),
    refresh() {
      picker.refresh();
      if (seed.value !== workbench.work.seed) seed.value = workbench.work.seed;
      const [file, { files }] = [chosenScenario(workbench), workbench];
      task.runFor([file, files], async (engine) => {
        const found = (plan = await engine.ask("plan", { file }, files));
        const counters =
          found.picture?.counters.filter((it) => !found.units[it.unit]?.is_hidden) ?? [];
        viewport.show(found.picture && { ...found.picture, counters }, true);
        refill(fields, ...seatFields(found.sides, seats, brief));
        brief();
      });
    },
  };
}

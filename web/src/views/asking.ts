// What a battle is waiting for, and the controls that answer it.

import { type Child, box, button, codeInput, labelled, listing, make, tickBox } from "../dom";
import type { Act, Battle, Choice } from "../protocol";

/** Later than any clock runs. */
const LAST_TURN = 1_000_000;

export function asking(battle: Battle, act: (act: Act) => void): Child[] {
  const { wait } = battle;
  const does = (text: string, what: Act, className = ""): HTMLElement =>
    button(
      text,
      () => {
        act(what);
      },
      className,
    );
  const canUndo = battle.has_real_dice || battle.sides.some((side) => side.player === "human");
  const undo = canUndo && does("Take back", "undo");
  switch (wait.kind) {
    case "turn":
      return [
        box(
          "row",
          does("Play the next turn", { turn: battle.latest + 1 }, "primary"),
          does("Play to the end", { turn: LAST_TURN }),
        ),
      ];
    case "end":
      return [
        make("p", { className: "verdict" }, wait.text),
        ...wait.losses.map((each) => make("p", {}, `${each.join(" ")}.`)),
        box("row", undo),
      ];
    case "fault":
      return [listing(wait.text, "problem"), box("row", undo)];
    case "dice": {
      const faces = codeInput("leave it empty, and I roll");
      const form = make(
        "form",
        { className: "fields" },
        labelled(wait.text, faces, "wide"),
        make("button", { className: "primary" }, "Go on"),
        undo,
      );
      form.onsubmit = (event) => {
        event.preventDefault();
        act({ dice: faces.value });
      };
      return [form];
    }
    case "choice":
      return [
        make("h3", {}, `${battle.sides[wait.side]?.title ?? ""}: ${wait.text}`),
        ...wait.subjects.map(({ text }) => make("p", { className: "hint" }, text)),
        options(wait, act),
        wait.point && anywhere(wait.point, act),
        ...wait.hints.map(({ places, reason }) => {
          const taken = places.map((at) => wait.options[at]?.text ?? "").join(", ") || "none";
          return make("p", { className: "reason" }, make("strong", {}, taken), `. ${reason}`);
        }),
        box(
          "row",
          does("Take the advice", "advice", "primary"),
          does("Give me a hint", "hint"),
          does("Take it for the rest of the phase", "finish"),
          undo,
        ),
      ];
  }
}

/** Two boxes for a point of the player's own, which begin with where the unit stands. */
function anywhere(now: [string, string], act: (act: Act) => void): HTMLElement {
  const [east, north] = [codeInput(), codeInput()];
  [east.value, north.value] = now;
  const form = make(
    "form",
    { className: "fields anywhere" },
    labelled("Or go to: east", east),
    labelled("North", north),
    make("button", {}, "Go there"),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    act({ point: [east.value, north.value] });
  };
  return form;
}

function options({ options, hints, fewest, most }: Choice, act: (act: Act) => void): HTMLElement {
  const advice = hints[0]?.places;
  const marked = (text: string, isAdvised: boolean): string =>
    isAdvised ? `${text} (advised)` : text;
  if (most <= 1) {
    const take = (text: string, places: number[]): HTMLElement =>
      button(marked(text, places.join() === advice?.join()), () => {
        act({ choose: places });
      });
    return box(
      "row options",
      ...options.map(({ text }, at) => take(text, [at])),
      fewest === 0 && take("none", []),
    );
  }
  const ticks = options.map(() => make("input", { type: "checkbox" }));
  const howMany =
    fewest === most
      ? String(most)
      : `${String(fewest)} to ${String(Math.min(most, options.length))}`;
  const take = button(`Take these (${howMany})`, () => {
    act({ choose: ticks.flatMap((tick, at) => (tick.checked ? [at] : [])) });
  });
  return box(
    "row options",
    ...ticks.map((tick, at) =>
      tickBox(marked(options[at]?.text ?? "", advice?.includes(at) ?? false), tick),
    ),
    take,
  );
}

// Who plays each side, and what the scenario tells them.

import { type Child, labelled, make, tickBox } from "../dom";
import type { Seats, SideFacts } from "../protocol";
import { playerPicker, skillPicker } from "../views/players";

/** Controls that change `seats` itself, and then tell `onChange`. If people `areFixed`, none can take a seat or leave one. */
export function seatFields(
  sides: SideFacts[],
  seats: Seats,
  onChange: () => void,
  areFixed = false,
): Child[] {
  const each = sides.map(({ title }, at) => {
    const now = (seats.players[at] ??= "builtin");
    const select = playerPicker(
      now,
      (kind) => {
        seats.players[at] = kind;
        onChange();
      },
      (kind) => !areFixed || (kind === "human") === (now === "human"),
    );
    return labelled(title, select);
  });
  const dice = make("input", { type: "checkbox", name: "dice", checked: seats.has_real_dice });
  dice.onchange = () => (seats.has_real_dice = dice.checked);
  return [
    ...each,
    labelled(
      "Skill",
      skillPicker(seats.skill, (skill) => (seats.skill = skill)),
    ),
    tickBox("We roll real dice", dice),
  ];
}

/** Those of the sides that people play. Where several share the screen, each opens their own. */
export function briefings(sides: SideFacts[], { players }: Seats, isOpen: boolean): HTMLElement[] {
  const people = players.filter((player) => player === "human").length;
  const read = sides.filter(
    ({ briefing }, at) => briefing.length > 0 && (people === 0 || players[at] === "human"),
  );
  return read.map(({ title, hue, briefing }) =>
    make(
      "details",
      { className: `briefing ${hue}`, open: isOpen && people === 1 },
      make("summary", {}, `Briefing for ${title}`),
      ...briefing.map((paragraph) => make("p", {}, paragraph)),
    ),
  );
}

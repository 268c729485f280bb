// The order of battle beside the map, from which units and whole commands are dragged on to it.

import { attempt, box, button, make } from "../dom";
import { gap } from "../map/geometry";
import type { Point } from "../pictures/svg";
import type { PlannedUnit } from "../protocol";
import { type Editing, membersOf, pivotOf, putDown, selectedUnits, unplacedIn } from "./editing";

/** With more units than this, a command is listed folded until it is wanted. */
const LISTED_OPEN = 24;

/** `opened` has the commands that the user has unfolded or folded, and is kept from one showing to the next. */
export function tray(editing: Editing, opened: Map<number, boolean>): HTMLElement[] {
  const { plan } = editing;
  const under = (fits: (unit: PlannedUnit) => boolean): number[] =>
    plan.units.flatMap((it, unit) => (fits(it) ? [unit] : []));
  const item = (unit: number): HTMLElement => {
    const members = under((it) => it.parent === unit);
    if (members.length === 0) return make("li", {}, handle(editing, unit));
    const isOpen =
      opened.get(unit) ??
      (plan.units.length <= LISTED_OPEN || members.some((it) => membersOf(plan, it).length > 1));
    const list = make("ul", { hidden: !isOpen }, ...members.map(item));
    const fold = button(
      "",
      () => {
        list.hidden = !list.hidden;
        opened.set(unit, !list.hidden);
        fold.ariaExpanded = String(!list.hidden);
      },
      "fold",
    );
    Object.assign(fold, {
      ariaExpanded: String(isOpen),
      ariaLabel: `Units under ${plan.units[unit]?.name ?? ""}`,
    });
    return make("li", {}, box("command", handle(editing, unit), fold), list);
  };
  return [...plan.sides, { title: "Objectives", hue: "neutral" }].flatMap(({ title, hue }, at) => {
    const tops = under((it) => it.parent === null && (it.side ?? plan.sides.length) === at);
    const left = tops.flatMap((top) => unplacedIn(plan, top)).length;
    const heading = make(
      "h3",
      {},
      title,
      left > 0 && make("small", {}, ` ${String(left)} to place`),
    );
    return tops.length === 0
      ? []
      : [box(`tray ${hue}`, heading, make("ul", {}, ...tops.map(item)))];
  });
}

/** It can be dragged to the map, or pressed and then put down with a tap. */
function handle(editing: Editing, unit: number): HTMLElement {
  const { plan, viewport } = editing;
  const name = plan.units[unit]?.name ?? "";
  const pivot = pivotOf(plan, membersOf(plan, unit));
  const isWaiting = !pivot || (!plan.units[unit]?.at && unplacedIn(plan, unit).length > 0);
  let start: Point | null = null;
  let flying: HTMLElement | null = null;
  let hasFlown = false;
  const element = button(
    name,
    () => {
      if (hasFlown) hasFlown = false;
      else if (isWaiting && editing.inHand !== unit) editing.takeInHand(unit);
      else {
        editing.select(pivot ? { unit, isWhole: true } : null);
        viewport.reveal(pivot ? [pivot] : []);
      }
    },
    isWaiting ? "waiting" : "",
  );
  element.name = `unit-${String(unit)}`;
  element.ariaPressed = String(editing.inHand === unit || selectedUnits(editing)[0] === unit);
  element.prepend(make("span", { className: "grip", ariaHidden: "true" }, "⠿"));
  const land = (): void => {
    flying?.remove();
    start = flying = null;
  };
  element.onpointerdown = (event) => {
    [start, hasFlown] = [[event.clientX, event.clientY], false];
    element.setPointerCapture(event.pointerId);
  };
  element.onpointermove = ({ clientX, clientY }) => {
    if (!start || (!flying && gap(start, [clientX, clientY]) < 8)) return;
    flying ??= document.body.appendChild(box("flying", name));
    flying.style.translate = `${String(clientX)}px ${String(clientY)}px`;
  };
  element.onpointerup = (event) => {
    const at = flying && viewport.pointAt(event, true);
    hasFlown = flying !== null;
    land();
    if (at) attempt(() => putDown(editing, unit, at));
  };
  element.onlostpointercapture = land;
  return element;
}

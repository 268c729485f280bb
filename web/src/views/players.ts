// The lists from which a player and a skill are picked.

import { make, offer } from "../dom";
import type { PlayerKind } from "../protocol";

const PLAYERS: [PlayerKind, string][] = [
  ["builtin", "The built-in player"],
  ["human", "A person"],
  ["unaided", "The unaided player"],
  ["script", "The script"],
  ["random", "A random player"],
];

const SKILLS: [string, string][] = [
  ["1", "1: quickest"],
  ["2", "2"],
  ["3", "3: usual"],
  ["4", "4"],
  ["5", "5: strongest"],
];

export function playerPicker(chosen: PlayerKind, allowsPeople = true): HTMLSelectElement {
  const select = make("select");
  offer(select, [["", PLAYERS.filter(([kind]) => allowsPeople || kind !== "human")]], chosen);
  return select;
}

export function skillPicker(chosen = 3): HTMLSelectElement {
  const select = make("select");
  offer(select, [["", SKILLS]], String(chosen));
  return select;
}

// The lists from which a player and a skill are picked.

import { picker } from "../dom";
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

export function playerPicker(
  chosen: PlayerKind,
  onPick: (kind: PlayerKind) => unknown,
  isOffered: (kind: PlayerKind) => boolean = () => true,
): HTMLSelectElement {
  return picker(
    PLAYERS.filter(([kind]) => isOffered(kind)),
    chosen,
    (kind) => onPick(kind as PlayerKind),
  );
}

export function skillPicker(chosen: number, onPick: (skill: number) => unknown): HTMLSelectElement {
  return picker(SKILLS, String(chosen), (skill) => onPick(Number(skill)));
}

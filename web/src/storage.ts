// The browser's own storage. It holds the user's work, and apart from that, each link that they
// have changed or kept.

import * as large from "idb-keyval";

import { notify } from "./dom";

export const HOME = "home";

/** Which of the two things that are stored under an id: the user's work, or their battle's save. */
export type Slot = "work" | "battle";

export const keyOf = (slot: Slot, id: string): string => `enfilade:${slot}:${id}`;

export function stored(slot: Slot, id: string): string | null {
  try {
    return localStorage.getItem(keyOf(slot, id));
  } catch {
    return null;
  }
}

const unsaved = new Set<Slot>();

export function keep(slot: Slot, id: string, text: string): void {
  try {
    localStorage.setItem(keyOf(slot, id), text);
    unsaved.delete(slot);
  } catch {
    unsaved.add(slot);
    const what = slot === "work" ? "your files" : "this battle";
    notify(
      `The browser's storage is full or switched off, so a reload would lose ${what}. Download what you want to keep.`,
    );
  }
}

export const hasUnsaved = (): boolean => unsaved.size > 0;

let hasAsked = false;

/** Asks the browser not to clear the storage by itself. Some ask the user, so it waits until they have made something. */
export function askToPersist(): void {
  // A page that is not served securely has no such thing.
  if (!hasAsked && "storage" in navigator) void navigator.storage.persist().catch(() => false);
  hasAsked = true;
}

/** What is too large for the rest of the storage: the pictures that maps are traced over, and the last playtest. */
export type LargeSlot = "tracings" | "playtest";

export function storedLarge<T>(slot: LargeSlot, id: string): Promise<T | undefined> {
  return large.get<T>(`${slot}:${id}`).catch(() => undefined);
}

export async function keepLarge(slot: LargeSlot, id: string, value: unknown): Promise<void> {
  await large.set(`${slot}:${id}`, value).catch(() => {
    const what = slot === "tracings" ? "your picture" : "this playtest";
    notify(`The browser's storage is full or switched off, so a reload would lose ${what}.`);
  });
}

export async function forget(id: string): Promise<void> {
  await large.delMany([`tracings:${id}`, `playtest:${id}`]).catch(() => undefined);
  localStorage.removeItem(keyOf("work", id));
  localStorage.removeItem(keyOf("battle", id));
}

/** Those that came from links, oldest first. Each is the time at which it was made. */
export function copies(): string[] {
  const start = keyOf("work", "");
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(start));
    return keys
      .map((key) => key.slice(start.length))
      .filter((id) => id !== HOME)
      .sort();
  } catch {
    return [];
  }
}

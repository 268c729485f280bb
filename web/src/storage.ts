// The browser's own storage. It holds the user's work, and apart from that, each link that they
// have changed or kept.

import { notify } from "./dom";

export const HOME = "home";

export type Shelf = "work" | "battle";

export const keyOf = (shelf: Shelf, id: string): string => `enfilade:${shelf}:${id}`;

export function stored(shelf: Shelf, id: string): string | null {
  try {
    return localStorage.getItem(keyOf(shelf, id));
  } catch {
    return null;
  }
}

const unsaved = new Set<Shelf>();

export function keep(shelf: Shelf, id: string, text: string): void {
  try {
    localStorage.setItem(keyOf(shelf, id), text);
    unsaved.delete(shelf);
  } catch {
    unsaved.add(shelf);
    const what = shelf === "work" ? "your files" : "this battle";
    notify(
      `The browser's storage is full or switched off, so a reload would lose ${what}. Download what you want to keep.`,
    );
  }
}

export const hasUnsaved = (): boolean => unsaved.size > 0;

export function forget(id: string): void {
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

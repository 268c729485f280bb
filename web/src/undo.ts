// The changes to the user's files, so that each can be undone and done again.

import type { UserFiles } from "./protocol";

/** Changes that can be undone. Earlier ones are forgotten. */
export const UNDO_STEPS = 200;

/** Keys that are typed this close together are one change. */
const TYPING_MS = 1500;

/** The user's files as they were before each change, and after each that has been undone. */
export class UndoHistory {
  private past: UserFiles[] = [];
  private future: UserFiles[] = [];
  private typedAt = -Infinity;

  get canUndo(): boolean {
    return this.past.length > 0;
  }

  get canRedo(): boolean {
    return this.future.length > 0;
  }

  note(before: UserFiles, isTyping: boolean): void {
    if (!isTyping || performance.now() - this.typedAt > TYPING_MS) {
      this.past = [...this.past, before].slice(-UNDO_STEPS);
    }
    this.typedAt = isTyping ? performance.now() : -Infinity;
    this.future = [];
  }

  /** The files to have in place of those there are `now`, if there is a step that way. */
  step(way: "back" | "forward", now: UserFiles): UserFiles | undefined {
    const [from, to] = way === "back" ? [this.past, this.future] : [this.future, this.past];
    this.typedAt = -Infinity;
    if (from.length > 0) to.push(now);
    return from.pop();
  }

  clear(): void {
    [this.past, this.future] = [[], []];
  }
}

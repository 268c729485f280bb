// A piece of work with a place for its result: it says when it is busy, and can be cancelled.

import { type Child, box, button, fill, listing, make, withCode } from "../dom";
import { Cancelled, Engine } from "../engine";
import type { Progress } from "../messages";

/** Work that is done sooner than this shows no sign of being under way. */
const PATIENCE_MS = 350;

/** What has gone wrong. An error that is drawn in its source needs type of a fixed width. */
export function problemBox(text: string): Child {
  if (text.includes("\n") || text === "") return listing(text, "problem");
  return make("p", { className: "problem" }, ...withCode(text));
}

type Job = (engine: Engine) => Promise<void>;

/** A place on the page for a request to the engine: its progress, and then its result or its error. */
export class Task {
  readonly result = box("result");
  private readonly progress = make("progress", { ariaLabel: "Progress" });
  private readonly caption = make("span");
  readonly status = make("div", { className: "status", role: "status" });
  readonly element = box("task", this.status, this.result);

  private job: Job | null = null;
  private inputs = "";

  /** With `keepsResult`, what is shown stays true when a later job fails. */
  constructor(
    private readonly engine = new Engine(),
    private readonly keepsResult = false,
  ) {
    engine.onProgress = (progress) => {
      this.show(progress);
    };
  }

  private show({ stage, done }: Progress): void {
    this.caption.textContent = {
      studying: "The built-in player is studying the scenario…",
      choosing: "The built-in player is thinking…",
    }[stage];
    if (stage === "choosing") this.progress.removeAttribute("value");
    else this.progress.value = done;
  }

  /** Does nothing if it has already been run for the same `inputs`. */
  runFor(inputs: unknown, job: Job): void {
    const text = JSON.stringify(inputs);
    if (text !== this.inputs) this.run(job);
    this.inputs = text;
  }

  /** What is shown is already right for these `inputs`. */
  settle(inputs: unknown): void {
    this.inputs = JSON.stringify(inputs);
  }

  run(job: Job): void {
    this.job = job;
    this.element.ariaBusy = "true";
    this.caption.textContent = "Working…";
    this.progress.removeAttribute("value");
    const timer = setTimeout(() => {
      if (this.job !== job) return;
      this.setStale(true);
      const cancel = button("Cancel", () => {
        this.cancel(job);
      });
      fill(this.status, box("row", this.progress, this.caption, cancel));
    }, PATIENCE_MS);
    const end = (problem: string | null): void => {
      clearTimeout(timer);
      if (this.job !== job) return;
      this.job = null;
      this.element.ariaBusy = "false";
      this.setStale(problem !== null);
      fill(this.status, problemBox(problem ?? ""));
    };
    job(this.engine).then(
      () => {
        end(null);
      },
      (error: unknown) => {
        end(
          error instanceof Cancelled ? "" : error instanceof Error ? error.message : String(error),
        );
      },
    );
  }

  /** What is shown no longer holds, and the job that will replace it is not yet known. */
  outdate(): void {
    this.inputs = "";
    this.setStale(true);
  }

  get isBusy(): boolean {
    return this.job !== null;
  }

  clear(...children: (Node | string)[]): void {
    if (this.job) this.engine.stop();
    [this.job, this.inputs, this.element.ariaBusy] = [null, "", "false"];
    this.setStale(false);
    fill(this.status);
    fill(this.result, ...children);
  }

  private cancel(job: Job): void {
    this.engine.stop();
    this.job = null;
    this.element.ariaBusy = "false";
    this.setStale(true);
    const again = button("Try again", () => {
      this.run(job);
    });
    fill(this.status, box("row", "Cancelled.", again));
    again.focus();
  }

  /** An old result stays in its place, so that the page does not jump, but cannot be taken for new. */
  private setStale(isStale: boolean): void {
    this.result.inert = isStale && !this.keepsResult;
  }
}

// Runs the engine, off the page's own thread.

import { ask, initSync } from "../generated/engine.js";
import type { FromWorker, Progress, ToWorker } from "./messages";

const PROGRESS_EVERY_MS = 100;
let lastReport = 0;

function post(message: FromWorker): void {
  postMessage(message);
}

function reportProgress(stage: Progress["stage"], done: number): void {
  if (performance.now() - lastReport < PROGRESS_EVERY_MS) return;
  lastReport = performance.now();
  post({ stage, done });
}
Object.assign(globalThis, { reportProgress });

addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
  try {
    initSync({ module: data.module });
    post({ reply: ask(data.kind, data.request, data.files) });
  } catch (error) {
    post({ crash: String(error) });
  }
});

// What passes between the page and a worker.

/** A request for the engine, in JSON, with the compiled engine in case the worker is new. */
export interface ToWorker {
  module: WebAssembly.Module;
  kind: string;
  request: string;
  files: string;
}

/** What a worker says: how many jobs are done, the engine's reply in JSON, or why it crashed. */
export type FromWorker = Progress | { reply: string } | { crash: string };

/** How some long work is going. `done` is the share of a study, or the number of battles fought. */
export interface Progress {
  stage: "studying" | "choosing" | "fighting";
  done: number;
}

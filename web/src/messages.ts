// What passes between the page and a worker.

/** A request for the engine, in JSON, with the compiled engine in case the worker is new. */
export interface ToWorker {
  module: WebAssembly.Module;
  kind: string;
  request: string;
  files: string;
}

/** What a worker says: how many jobs are done, the engine's reply in JSON, or why it crashed. */
export type FromWorker = { done: number } | { reply: string } | { crash: string };

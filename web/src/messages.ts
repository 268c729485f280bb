// What passes between the page and a worker.

/** A request for the engine, in JSON, with the compiled engine in case the worker is new. */
export interface ToWorker {
  module: WebAssembly.Module;
  kind: string;
  request: string;
  files: string;
}

/** The same for two requests only if their replies must be. */
export const keyOf = ({ kind, request, files }: Omit<ToWorker, "module">): string =>
  [kind, request, files].join("\n");

/** What a worker says: how its work is going, the engine's reply in JSON, or why it crashed. */
export type FromWorker = Progress | { reply: string } | { crash: string };

/** What the built-in player is doing. `done` is the share of a study. */
export interface Progress {
  stage: "studying" | "choosing";
  done: number;
}

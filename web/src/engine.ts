// The page's side of the engine. Work cannot be interrupted from within, so to cancel it is to stop
// its worker, and each kind of work has a worker of its own.

import { type FromWorker, type Progress, type ToWorker, keyOf } from "./messages";
import { loadEngine } from "./loading";
import type { Reply, Requests, UserFiles } from "./protocol";

/** Something that the user can mend, in the words that the command would use. */
export class Problem extends Error {}
/** The error of a request that was stopped, or whose place a later one took. */
export class Cancelled extends Error {}

/** Work that is this close to its start is let finish, since a new worker takes time too. */
const GRACE_MS = 300;
/** A worker never gives memory back, so one that has laboured for this long is replaced. */
const HEAVY_MS = 2000;

const NO_FILES: UserFiles = { rules: {}, sheets: {} };

/** Changes with the engine, so that a browser never pairs an old one with a new page. */
declare const BUILD: string;

/** What the engine replied to the first page's requests while the site was being built. */
declare const FIRST_REPLIES: Record<string, string | undefined>;

const module = loadEngine(`engine.wasm?${BUILD}`);

/** A copy of the engine in a worker of its own, where each request cancels the one before. */
export class Engine {
  onProgress: ((progress: Progress) => void) | null = null;
  private worker: Worker | null = null;
  private running: { ended: Promise<unknown>; abandon: () => void } | null = null;
  private tickets = 0;

  /** One that `keepsState` answers every request in turn, and cancels none. */
  constructor(private readonly keepsState = false) {}

  async ask<Kind extends keyof Requests>(
    kind: Kind,
    request: Requests[Kind][0],
    { rules, sheets }: UserFiles = NO_FILES,
  ): Promise<Requests[Kind][1]> {
    const ticket = this.keepsState ? this.tickets : ++this.tickets;
    const texts = {
      kind,
      request: JSON.stringify(request),
      files: JSON.stringify({ rules, sheets }),
    };
    const reply = FIRST_REPLIES[keyOf(texts)] ?? (await this.takeOver(texts, ticket));
    if (ticket !== this.tickets) throw new Cancelled();
    const outcome = JSON.parse(reply) as Reply<Requests[Kind][1]>;
    if ("problem" in outcome) throw new Problem(outcome.problem);
    return outcome.answer;
  }

  private async takeOver(texts: Omit<ToWorker, "module">, ticket: number): Promise<string> {
    const message = { module: await module, ...texts };
    while (this.running && this.keepsState) await this.running.ended;
    if (this.running) await Promise.race([this.running.ended, pause(GRACE_MS)]);
    if (ticket !== this.tickets) throw new Cancelled();
    if (this.running) this.retire();
    return this.send(message);
  }

  /** Stops the worker, and loses whatever it held. */
  stop(): void {
    this.tickets++;
    this.retire();
  }

  get isAlive(): boolean {
    return this.worker !== null;
  }

  private retire(): void {
    this.worker?.terminate();
    this.running?.abandon();
    this.worker = this.running = null;
  }

  private send(message: ToWorker): Promise<string> {
    const worker = (this.worker ??= new Worker(`worker.js?${BUILD}`, { type: "module" }));
    const began = performance.now();
    let abandon = (): void => undefined;
    const reply = new Promise<string>((resolve, reject) => {
      abandon = () => {
        reject(new Cancelled());
      };
      const crash = (reason: string): void => {
        const advice = "It may be too large for a browser, which has less room than the command.";
        reject(new Problem(`The engine had to stop. ${advice} Your files are safe.\n\n${reason}`));
        this.retire();
      };
      worker.onerror = () => {
        crash("Its worker could not run.");
      };
      worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
        if ("done" in data) this.onProgress?.(data);
        else if ("crash" in data) crash(data.crash);
        else {
          this.running = null;
          if (!this.keepsState && performance.now() - began > HEAVY_MS) this.retire();
          resolve(data.reply);
        }
      };
    });
    this.running = { ended: reply.catch(() => undefined), abandon };
    worker.postMessage(message);
    return reply;
  }
}

/** Makes a short request that no other should cancel. */
export async function askOnce<Kind extends keyof Requests>(
  kind: Kind,
  request: Requests[Kind][0],
  files?: UserFiles,
): Promise<Requests[Kind][1]> {
  const engine = new Engine();
  try {
    return await engine.ask(kind, request, files);
  } finally {
    engine.stop();
  }
}

export const pause = (milliseconds: number): Promise<void> =>
  new Promise((wake) => setTimeout(wake, milliseconds));

/** A random seed that is short enough to type. */
export function freshSeed(): string {
  return String((crypto.getRandomValues(new Uint32Array(1))[0] ?? 0) % 1_000_000_000);
}

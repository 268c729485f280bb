// Sharing out the battles of a playtest among a worker for each core, and feeding their results to the one that leads.

import { Cancelled, Engine, pause } from "../engine";
import type { Errand, Feed, Findings, PlaytestRequest, Standing, UserFiles } from "../protocol";

/** Workers that fight at once. Each has its own copy of the scenario, and of the player's studies. */
export const MOST_HELPERS = 16;

/** A helper is given about this much work at a time, and the figures are brought up to date this often. */
const STINT_MS = 300;
/** A helper that joins a batch must make its study first, which is not worth it for fewer runs than this. */
const WORTH_SHARING = 8;

/** Some runs of an errand, from `first` up to but not including `end`. */
type Share = Errand;

/** Who is told how a playtest is going. */
export interface Watcher {
  findings(findings: Findings, isFinished: boolean): void;
  progress(fought: number, expected: number, isStudying: boolean): void;
}

/** One playtest, while it is being fought. */
export class Campaign {
  private readonly leader = new Engine(true);
  private readonly helpers = Array.from(
    { length: Math.min(navigator.hardwareConcurrency || 2, MOST_HELPERS) },
    () => new Engine(true),
  );
  /** What no helper has taken yet, and what each has. */
  private waiting: Errand[] = [];
  private readonly shares = new Map<Engine, Share>();
  private readonly results: Feed["results"] = [];
  private readonly studying = new Set<Engine>();
  private fought = 0;
  private asked = 0;
  private expected = 0;
  private isEnough = false;
  private failure: Error | null = null;
  private wake = (): void => undefined;

  constructor(
    private readonly files: UserFiles,
    private readonly watcher: Watcher,
  ) {}

  async run(request: PlaytestRequest): Promise<void> {
    try {
      let standing = await this.leader.ask("lead", request, this.files);
      while (!this.take(standing)) {
        await Promise.race([pause(STINT_MS), new Promise<void>((wake) => (this.wake = wake))]);
        if (this.failure) throw this.failure;
        standing = await this.leader.ask("feed", {
          results: this.results.splice(0),
          is_enough: this.isEnough,
        });
      }
    } finally {
      this.abandon();
    }
  }

  /** Begins no more battles, and reports those that there have been. */
  finishEarly(): void {
    [this.isEnough, this.waiting] = [true, []];
    for (const share of this.shares.values()) share.end = share.first;
  }

  abandon(): void {
    this.failure ??= new Cancelled();
    this.finishEarly();
    for (const engine of [this.leader, ...this.helpers]) engine.stop();
  }

  /** Says whether the playtest is over. */
  private take({ errands, findings, is_finished, expected }: Standing): boolean {
    if (findings) this.watcher.findings(findings, is_finished);
    this.waiting.push(...errands);
    this.asked += errands.reduce((sum, it) => sum + it.end - it.first, 0);
    this.expected = Math.max(expected, this.asked);
    this.watcher.progress(this.fought, this.expected, this.studying.size > 0);
    for (const helper of this.helpers.filter((it) => !is_finished && !this.shares.has(it))) {
      this.employ(helper).catch((error: unknown) => (this.failure ??= error as Error));
    }
    return is_finished;
  }

  /** The earliest batch that is waiting, or else half of the longest that another helper has. */
  private nextShare(): Share | undefined {
    const [errand] = this.waiting.sort((a, b) => a.first - b.first || a.ticket - b.ticket);
    if (errand) {
      const { first, batch, offset } = errand;
      errand.first = Math.min(errand.end, first + batch - ((first + offset) % batch));
      this.waiting = this.waiting.filter((it) => it.first < it.end);
      return { ...errand, first, end: errand.first };
    }
    const [longest] = [...this.shares.values()].sort((a, b) => b.end - b.first - (a.end - a.first));
    if (!longest || longest.end - longest.first < WORTH_SHARING) return undefined;
    const half = { ...longest, first: Math.ceil((longest.first + longest.end) / 2) };
    longest.end = half.first;
    return half;
  }

  private async employ(helper: Engine): Promise<void> {
    helper.onProgress = ({ stage }) =>
      stage === "studying" ? this.studying.add(helper) : this.studying.delete(helper);
    let stint = 1;
    for (let share = this.nextShare(); share; share = this.nextShare()) {
      this.shares.set(helper, share);
      while (share.first < share.end) {
        const [{ ticket, order, first }, count, began] = [
          share,
          Math.min(stint, share.end - share.first),
          performance.now(),
        ];
        share.first += count;
        const packed = await helper.ask("help", { order, first, count }, this.files);
        this.results.push([ticket, first, packed]);
        this.studying.delete(helper);
        this.fought += count;
        stint = Math.max(
          1,
          Math.min(2 * stint, Math.floor((count * STINT_MS) / (performance.now() - began))),
        );
      }
      this.shares.delete(helper);
      if (this.shares.size === 0 && this.waiting.length === 0) this.wake();
    }
  }
}

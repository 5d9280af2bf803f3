/**
 * The order of a stop. Each stage ends before the next begins, so whatever a part writes while it drains still finds the
 * parts behind it running.
 */
const STAGES = ['port', 'intake', 'attempts', 'recording', 'registry', 'stores', 'folder'] as const;
export type Stage = (typeof STAGES)[number];

/** What has been started so far, and how to stop it. */
export class Shutdown {
  readonly #asked = new AbortController();
  readonly #starting: Promise<unknown>[] = [];
  readonly #steps: { stage: Stage; stop: () => unknown }[] = [];

  /** Tells a start that is waiting to give up. */
  readonly signal = this.#asked.signal;

  /** Makes a stop wait for this work, so that nothing starts behind its back. */
  after<Result>(starting: Promise<Result>): Promise<Result> {
    this.#starting.push(starting.catch(() => {}));
    return starting;
  }

  add(stage: Stage, stop: () => unknown): void {
    this.#steps.push({ stage, stop });
  }

  /** Runs every step even if one fails, and then rejects with the first failure. */
  async run(): Promise<void> {
    this.#asked.abort();
    for (const starting of this.#starting) await starting;
    const results: PromiseSettledResult<unknown>[] = [];
    for (const stage of STAGES) {
      const steps = this.#steps.filter((step) => step.stage === stage);
      results.push(...(await Promise.allSettled(steps.map(async ({ stop }) => stop()))));
    }
    for (const result of results) if (result.status === 'rejected') throw result.reason;
  }
}

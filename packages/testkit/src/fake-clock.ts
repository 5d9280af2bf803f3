import type { Clock, Logger, Random } from '@hookline/core';

interface Timer {
  at: number;
  callback: (() => void) | undefined;
}

/** More turns than this at one instant is a loop that never lets time pass. */
const MOST_TURNS_AT_ONCE = 100_000;

/** A real turn of the event loop comes only after every pending promise reaction has run. */
const promisesSettled = () => new Promise((resolve) => setImmediate(resolve));

/**
 * Time that passes only when the test says so. Timers run in due order, those of one instant in the order that they
 * were set, and promises settle between them. `soon` is a timer of no delay.
 */
export class FakeClock implements Clock {
  #now: number;
  /** Latest first, so that the next to run is popped. */
  #timers: Timer[] = [];

  constructor(startMs = Date.UTC(2026, 0, 5)) {
    this.#now = startMs;
  }

  now = () => this.#now;

  after = (delayMs: number, callback: () => void) => {
    const timer: Timer = { at: this.#now + Math.max(0, Math.ceil(delayMs)), callback };
    let [low, high] = [0, this.#timers.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.#timers[middle].at > timer.at) low = middle + 1;
      else high = middle;
    }
    this.#timers.splice(low, 0, timer);
    return () => {
      timer.callback = undefined;
    };
  };

  soon = (callback: () => void) => void this.after(0, callback);

  /** How many timers are set. None should be once everything has stopped. */
  pending() {
    return this.#timers.filter((timer) => timer.callback).length;
  }

  /** Runs everything that needs no time to pass. */
  settle() {
    return this.advance(0);
  }

  /** Lets `ms` pass. */
  async advance(ms: number) {
    await this.#runTo(this.#now + ms, () => false);
  }

  /** Moves the time at once, as when a machine wakes from sleep. Timers that fell due run late, and once. */
  async jump(ms: number) {
    this.#now += ms;
    await this.settle();
  }

  /** Lets time pass until the condition holds, and throws if it does not within `limitMs` of fake time. */
  async until(condition: () => unknown, limitMs = 60_000) {
    if (!(await this.#runTo(this.#now + limitMs, condition))) {
      throw new Error(`still waiting after ${limitMs} ms of fake time for ${condition}`);
    }
  }

  /** Lets time pass until the work ends, and gives its result. The work may wait for this clock only, not for I/O. */
  async run<T>(work: Promise<T>, limitMs = 60_000): Promise<T> {
    let ended = false;
    const end = () => {
      ended = true;
    };
    work.then(end, end);
    await this.until(() => ended, limitMs);
    return work;
  }

  async #runTo(endMs: number, condition: () => unknown) {
    for (let turns = 0; ; turns++) {
      await promisesSettled();
      if (condition()) return true;
      while (this.#timers.length > 0 && !this.#timers.at(-1).callback) this.#timers.pop();
      if (!(this.#timers.at(-1)?.at <= endMs)) break;
      const { at, callback } = this.#timers.pop();
      if (at > this.#now) turns = 0;
      if (turns > MOST_TURNS_AT_ONCE) throw new Error(`timers keep firing without time passing: ${callback}`);
      this.#now = Math.max(this.#now, at);
      callback();
    }
    this.#now = endMs;
    return Boolean(condition());
  }
}

/** The same numbers for the same seed (splitmix32). */
export function seededRandom(seed: number): Random {
  let state = Math.imul(seed, 0x2545f491);
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
  };
}

export const silentLogger: Logger = { debug() {}, info() {}, warn() {}, error() {} };

import { HOUR } from '@hookline/core';

/** A first time from longer ago may have expired since. */
const REACH_MS = HOUR;
const SLOTS = 2 ** 17;
const WORDS = 5;

/**
 * What is remembered of the events, or of the deliveries, that were recorded lately: the earliest time of each, and a
 * mark. A newcomer takes the slot of whatever it collides with, so this may forget and is never wrong. Typed arrays
 * cost a tenth of what a `Map` of ids does.
 */
export class Recent {
  private readonly names = new Int32Array(SLOTS * WORDS);
  private readonly times = new Float64Array(SLOTS).fill(Number.POSITIVE_INFINITY);
  private readonly marks = new Float64Array(SLOTS);
  private slot = 0;

  /**
   * Turns to a name, and gives the earliest of `at` and its times before. A new earliest time clears its mark.
   * The name is an event's key in three words and, for a delivery, its webhook's tag in two.
   */
  earliest(name: Int32Array, at: number): number {
    const { names, times } = this;
    const slot = ((name[0] as number) ^ (name[3] ?? 0)) & (SLOTS - 1);
    let known = times[slot] as number;
    for (let word = 0; word < name.length; word++) {
      if (names[slot * WORDS + word] !== name[word]) known = Number.POSITIVE_INFINITY;
      names[slot * WORDS + word] = name[word] as number;
    }
    this.slot = slot;
    if (known <= at && at - known < REACH_MS) return known;
    times[slot] = at;
    this.marks[slot] = 0;
    return at;
  }

  /** Marks the name last turned to. False when it had this mark already. */
  mark(mark: number): boolean {
    const isNew = this.marks[this.slot] !== mark;
    this.marks[this.slot] = mark;
    return isNew;
  }

  clear(): void {
    this.times.fill(Number.POSITIVE_INFINITY);
  }
}

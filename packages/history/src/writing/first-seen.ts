const GENERATION_SIZE = 32_768;

/**
 * The earliest time of the ids that were recorded lately. Most repeats come within seconds; with this they go straight
 * to their first position, and never show twice while they wait for `RepeatFinder`.
 */
export class FirstSeen {
  private young = new Map<string, number>();
  private old = new Map<string, number>();

  /** The earliest of `at` and the times given for this id before. */
  earliest(id: string, at: number): number {
    const known = this.young.get(id) ?? this.old.get(id);
    if (known !== undefined && known <= at) return known;
    this.young.set(id, at);
    return at;
  }

  /** Called between batches, so that a batch is always remembered whole. */
  age(): void {
    if (this.young.size < GENERATION_SIZE) return;
    this.old = this.young;
    this.young = new Map();
  }
}

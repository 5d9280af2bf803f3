import { removal, uniquePart } from './store/entry.ts';
import type { Store } from './store/store.ts';

const SOURCE_START = 'source-start';

/** Each writer has a key of its own, which compaction leaves in place, and the first in the topic holds. */
export class SourceStarts {
  private readonly claims = new Map<string, Map<string | undefined, readonly number[]>>();

  constructor(private readonly store: Store) {
    store.on<{ offsets: number[] }>(SOURCE_START, ({ id, part, data }) => {
      const claims = this.claims.get(id) ?? new Map();
      if (data) claims.set(part, data.offsets);
      else claims.delete(part);
      this.claims.set(id, claims);
    });
  }

  get(topic: string): readonly number[] | undefined {
    return this.claims.get(topic)?.values().next().value;
  }

  async fix(topic: string, offsets: readonly number[]): Promise<readonly number[]> {
    await this.store.refresh();
    if (!this.get(topic)) {
      const claim = { kind: SOURCE_START, id: topic, part: uniquePart(), data: { offsets } };
      await this.store.write([claim]);
      if (this.claims.get(topic)?.keys().next().value !== claim.part) await this.store.write([removal(claim)]);
    }
    return this.get(topic) ?? offsets;
  }
}

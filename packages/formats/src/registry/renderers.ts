import { type Clock, messageOf, SECOND, sleep } from '@hookline/core';
import type { Renderer, Schema } from '../schema.ts';

/** A schema that was registered a moment ago may not have reached every node of the registry. */
const SETTLING_MS = 3 * SECOND;
/** For this long, a run of records with one unknown schema costs one look-up. */
const ABSENT_FOR_MS = 2 * SECOND;
const CACHED_SCHEMAS = 10_000;

type Id = number | string;

/** A renderer, or why the schema has none, as the end of a sentence. */
export type Found = Renderer | string;

const ABSENT = 'is not in the registry, or refers to one that is not';

/** Each format's library is loaded with its first schema. */
const FORMATS: Record<string, () => Promise<(schema: Schema, maxBytes: number) => Renderer>> = {
  JSON: async () => () => (payload) => payload,
  AVRO: async () => (await import('../avro/renderer.ts')).avroRenderer,
  PROTOBUF: async () => (await import('../protobuf/renderer.ts')).protobufRenderer,
};

/** Schemas never change, so each is fetched and compiled once. The result is a promise only while that goes on. */
export function cachedRenderers(lookUp: (id: Id) => Promise<Schema | undefined>, clock: Clock, maxBytes: number) {
  const known = new Map<Id, { found: Found; askedAt: number }>();
  const loading = new Map<Id, Promise<void>>();

  async function compile(schema: Schema): Promise<Found> {
    const rendererOf = await FORMATS[schema.type]?.();
    try {
      return rendererOf?.(schema, maxBytes) ?? `is of the type ${schema.type}, which Hookline does not read`;
    } catch (error) {
      return `cannot be read as ${schema.type}: ${messageOf(error)}`;
    }
  }

  async function load(id: Id): Promise<void> {
    const askedAt = clock.now();
    const schema = await lookUp(id);
    const found = schema ? await compile(schema) : ABSENT;
    if (known.size >= CACHED_SCHEMAS) known.clear();
    known.set(id, { found, askedAt });
  }

  async function refreshed(id: Id) {
    const shared = loading.get(id) ?? load(id).finally(() => loading.delete(id));
    loading.set(id, shared);
    await shared;
    return known.get(id);
  }

  async function find(id: Id, settledAt: number): Promise<Found> {
    for (;;) {
      const entry = await refreshed(id);
      if (entry && (entry.found !== ABSENT || entry.askedAt >= settledAt)) return entry.found;
      await sleep(clock, Math.min(settledAt - clock.now(), SECOND));
    }
  }

  return (id: Id, writtenAt: number): Found | Promise<Found> => {
    const entry = known.get(id);
    if (entry && entry.found !== ABSENT) return entry.found;
    const now = clock.now();
    // A time far ahead says nothing about when the record was written, and must not cost a wait for each record.
    const settledAt = writtenAt > now + SETTLING_MS ? 0 : writtenAt + SETTLING_MS;
    return entry && entry.askedAt >= Math.max(settledAt, now - ABSENT_FOR_MS) ? ABSENT : find(id, settledAt);
  };
}

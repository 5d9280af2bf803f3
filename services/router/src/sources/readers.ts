import { type Clock, type Event, type InvalidRecord, type NotAnEvent, notAnEvent, type Topics } from '@hookline/core';
import {
  createDecoder,
  type Decoded,
  isFramed,
  KEY_SCHEMA_HEADER,
  type RegistrySettings,
  VALUE_SCHEMA_HEADER,
} from '@hookline/formats';
import { derivedId, jsonReader, type RecordReader } from '../record-reader.ts';
import type { Source } from './file.ts';
import { mapperOf } from './mapping.ts';

export interface ReaderOptions {
  topics: Topics;
  clock: Clock;
  maxEventBytes: number;
  sources?: readonly Source[];
  schemaRegistry?: RegistrySettings;
}

/** How each topic's records become events. They share one cache of schemas. */
export interface Readers {
  /** For the events topic. `undefined` without a schema registry, when its records are plain JSON. */
  events: RecordReader | undefined;
  sources: { source: Source; read: RecordReader; waits: boolean }[];
  /** Reads an invalid record again, under today's settings. Rejects while the schema registry is down. */
  reread(record: InvalidRecord): Promise<Event | NotAnEvent>;
}

type Read = ReturnType<RecordReader>;

/** Goes on with the JSON, at once unless a schema is being fetched. */
function withJson(part: 'value' | 'key', decoded: Decoded | Promise<Decoded>, next: (json: Buffer) => Read): Read {
  if (typeof decoded === 'string') return notAnEvent(`the ${part} ${decoded}`);
  return Buffer.isBuffer(decoded) ? next(decoded) : decoded.then((late) => withJson(part, late, next));
}

/** A key that was written with a schema is JSON by now, and a string's text is what names something. */
function unquoted(json: Buffer): Buffer {
  try {
    const key = JSON.parse(json.toString());
    return typeof key === 'string' ? Buffer.from(key) : json;
  } catch {
    return json;
  }
}

export function createReaders({ topics, clock, maxEventBytes, sources = [], schemaRegistry }: ReaderOptions): Readers {
  const decode = createDecoder({ registry: schemaRegistry, clock, maxBytes: maxEventBytes });
  const readJson = jsonReader(maxEventBytes);

  const readEvent: RecordReader = (record, at) => {
    const header = record.headers[VALUE_SCHEMA_HEADER];
    if (record.value === null || !isFramed(record.value, header)) return readJson(record, at);
    return withJson('value', decode(record.value, header, record.timestamp), (value) =>
      readJson({ ...record, value }, at),
    );
  };

  function sourceReader(source: Source): RecordReader {
    const map = mapperOf(source, maxEventBytes);
    const usesKey = [source.event, source.tenant, source.id].some(
      (place) => typeof place === 'object' && 'key' in place,
    );
    return (record, at) => {
      const { key, headers, timestamp } = record;
      if (record.value === null) return notAnEvent('the record has no value (a tombstone)');
      const makeId = () => derivedId(at, record);
      return withJson('value', decode(record.value, headers[VALUE_SCHEMA_HEADER], timestamp), (value) => {
        if (!usesKey || key === null || !isFramed(key, headers[KEY_SCHEMA_HEADER]))
          return map({ value, key, headers }, makeId);
        const decoded = decode(key, headers[KEY_SCHEMA_HEADER], timestamp);
        return withJson('key', decoded, (json) => map({ value, key: unquoted(json), headers }, makeId));
      });
    };
  }

  const waits = schemaRegistry !== undefined;
  const mapped = sources.map((source) => ({ source, read: sourceReader(source), waits }));
  return {
    events: waits ? readEvent : undefined,
    sources: mapped,
    async reread({ origin, writtenAt, truncated, key, value, headers }) {
      if (truncated) return notAnEvent('the record was too large to keep whole; produce it again');
      const read =
        origin.topic === topics.events ? readEvent : mapped.find(({ source }) => source.topic === origin.topic)?.read;
      if (read === undefined) return notAnEvent(`${origin.topic} is not among the sources in HOOKLINE_SOURCES`);
      // The same record gives the same event each time, so publishing it again twice makes one delivery.
      return read({ key, value, headers, offset: origin.offset, timestamp: writtenAt }, origin);
    },
  };
}

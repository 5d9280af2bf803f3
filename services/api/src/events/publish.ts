import { type Event, limits, newId, parseEvent } from '@hookline/core';
import type { Access } from '../access/access.ts';
import type { Context, SomeHandlers } from '../http/call.ts';
import { forEachLine } from '../http/lines.ts';
import { Problem } from '../http/problem.ts';
import { eventsWriter } from './events-writer.ts';

const ONE_A_LINE = /^application\/(x-)?(ndjson|jsonl|jsonlines)\b/i;

/** The hot path: the bytes are checked once and stored as they came. No line is stored unless all are sound. */
export function publishHandlers(context: Context) {
  const { clock, maxEventBytes } = context;
  const write = eventsWriter(context);
  const makeId = () => newId('evt', clock.now());

  function accepted(access: Access, bytes: Buffer): Event {
    const event = parseEvent(bytes, maxEventBytes, makeId);
    if (!event.ok) throw new Problem(event.tooLarge ? 413 : 400, event.reason, { field: event.field });
    access.checkPublishing(event.tenant);
    return event;
  }

  async function publishLines(access: Access, bytes: Buffer) {
    const events: Event[] = [];
    await forEachLine(bytes, (line) => {
      if (events.push(accepted(access, line)) > limits.requestEvents) {
        throw new Problem(413, `one request takes up to ${limits.requestEvents} events`);
      }
    });
    if (events.length === 0) throw new Problem(400, 'the request holds no event');
    await write(events.map(({ body }) => body));
    return { ids: events.map(({ id }) => id) };
  }

  return {
    async publish({ access, bytes, request }) {
      if (ONE_A_LINE.test(request.headers['content-type'] ?? '')) return publishLines(access, bytes);
      const { id, body } = accepted(access, bytes);
      await write([body]);
      return { id };
    },
  } satisfies SomeHandlers;
}

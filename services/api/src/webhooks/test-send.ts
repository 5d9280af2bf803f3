import { bytesAt, makeAttempt, newId, withoutBom } from '@hookline/core';
import { shownAttempt } from '../deliveries/shown-delivery.ts';
import type { Context, SomeHandlers } from '../http/call.ts';
import { badField, Problem, unavailable } from '../http/problem.ts';

const SAMPLE_DATA = Buffer.from('{"message":"This is a test event from Hookline."}');
/** The sender's other sockets are for deliveries. */
const MOST_AT_ONCE = 64;

export function testSendHandlers(context: Context) {
  const { clock, maxEventBytes, tenantLimits } = context;
  let open = 0;

  return {
    async testWebhook({ access, params, body: { event }, bytes }) {
      const webhook = access.webhook(params.id);
      const eventId = newId('evt', clock.now());
      const envelope = JSON.stringify({ id: eventId, event, tenant: webhook.tenant }).slice(0, -1);
      const data = bytesAt(withoutBom(bytes), ['data']) ?? SAMPLE_DATA;
      const body = Buffer.concat([Buffer.from(`${envelope},"data":`), data, Buffer.from('}')]);
      if (body.length > maxEventBytes)
        throw badField('data', `makes the event larger than ${maxEventBytes} bytes`, 413);
      if (open >= MOST_AT_ONCE) throw new Problem(429, `${open} test sends are under way`, { retryAfterSeconds: 5 });
      tenantLimits.countTestSend(access);

      open++;
      const attempt = await makeAttempt(context, webhook, { eventId, body, attempt: 1 }).finally(() => open--);
      if ('shortage' in attempt) throw unavailable(attempt.shortage);
      return shownAttempt(attempt, eventId, body);
    },
  } satisfies SomeHandlers;
}

import { STATUS_CODES } from 'node:http';
import { newId } from '../ids.ts';
import type { Clock } from '../ports/clock.ts';
import type { ReceivedResponse, Sender } from '../ports/sender.ts';
import type { Delivery } from '../records/delivery.ts';
import type { Attempt } from '../records/facts.ts';
import { MASK } from '../webhooks/url.ts';
import type { Webhook } from '../webhooks/webhook.ts';
import { buildRequest } from './request.ts';

/** Makes one request and describes it for history. A `shortage` is our own failure, and no attempt. */
export async function makeAttempt(
  { sender, clock }: { sender: Sender; clock: Clock },
  webhook: Webhook,
  delivery: Pick<Delivery, 'eventId' | 'body' | 'attempt'>,
): Promise<Attempt | { shortage: string }> {
  const at = clock.now();
  const request = buildRequest(webhook, delivery, at);
  const answer = await sender.send(request);
  if (answer.kind === 'shortage') return { shortage: answer.reason };

  const attempt: Attempt = {
    id: newId('att', at),
    number: delivery.attempt,
    at,
    durationMs: Math.max(0, clock.now() - at),
    url: request.shown.url,
    headers: request.shown.headers,
  };
  if (webhook.body === 'data') attempt.dataOnly = true;
  if (answer.kind !== 'response') {
    attempt.code = answer.kind === 'timeout' ? 'WEBHOOK_TIMEOUT' : 'WEBHOOK_UNREACHABLE';
    attempt.reason = answer.reason;
    return attempt;
  }
  attempt.response = maskEchoes(answer.response, request.secrets);
  if (answer.response.status < 200 || answer.response.status > 299) {
    attempt.code = 'WEBHOOK_REJECTED';
    attempt.reason = rejectionReason(attempt.response);
  }
  return attempt;
}

/** Some receivers answer with the request's headers. */
function maskEchoes(response: ReceivedResponse, secrets: readonly string[]): ReceivedResponse {
  const { headers } = response;
  for (const secret of secrets) {
    if (response.body.includes(secret)) response.body = response.body.replaceAll(secret, MASK);
    for (const name in headers)
      if (headers[name]?.includes(secret)) headers[name] = headers[name].replaceAll(secret, MASK);
  }
  if (headers['set-cookie'] !== undefined) headers['set-cookie'] = MASK;
  return response;
}

function rejectionReason({ status, headers }: ReceivedResponse): string {
  const answered = `the receiver answered ${status} ${STATUS_CODES[status] ?? ''}`.trimEnd();
  if (status < 300 || status > 399) return answered;
  const target = headers.location ? ` to ${headers.location.slice(0, 500)}` : '';
  return `${answered}${target}; redirects are not followed, so save the final URL`;
}

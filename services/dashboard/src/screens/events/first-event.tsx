import type { Webhook } from '@hookline/wire';
import { Send } from 'lucide-react';
import { useCan } from '../../session/access.ts';
import { shellQuote } from '../../text/curl.ts';
import { Snippet } from '../../ui/code.tsx';
import { Empty } from '../../ui/states.tsx';

/** The empty state of whatever fills once events are published. With a webhook, the sample is one that matches it. */
export function FirstEvent({ title, webhook }: { title: string; webhook?: Webhook }) {
  const pattern = webhook?.events[0] ?? '*';
  const type = pattern === '*' ? 'order.created' : pattern.replace(/\*$/, 'created');
  const event = JSON.stringify({ event: type, tenant: webhook?.tenant, data: { hello: 'world' } });
  const command = [
    `curl ${shellQuote(`${location.origin}/api/v1/events`)}`,
    '-H "authorization: Bearer $HOOKLINE_API_KEY"',
    "-H 'content-type: application/json'",
    `-d ${shellQuote(event)}`,
  ].join(' \\\n  ');
  return (
    <Empty icon={Send} title={title}>
      <p>Each event goes to the webhooks of its tenant that subscribe to its type, and shows here within a second.</p>
      {useCan()('administer') && <Snippet title="Publish one, with your key in HOOKLINE_API_KEY" text={command} />}
    </Empty>
  );
}

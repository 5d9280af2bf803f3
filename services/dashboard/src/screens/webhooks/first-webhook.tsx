import { Webhook as WebhookIcon } from 'lucide-react';
import { useCan } from '../../session/access.ts';
import { Snippet } from '../../ui/code.tsx';
import { Empty } from '../../ui/states.tsx';

export function FirstWebhook() {
  return (
    <Empty icon={WebhookIcon} title="No webhooks yet">
      <p>
        Add the URL that should get events. You get a secret to verify their signatures with, and can send it a test
        event straight away.
      </p>
      {useCan()('administer') && (
        <Snippet title="No receiver yet? This runs one on your machine" text="npx hookline listen" />
      )}
    </Empty>
  );
}

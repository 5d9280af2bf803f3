import type { Webhook } from '@hookline/wire';
import { Pencil, Power, Trash2 } from 'lucide-react';
import { useNavigate } from 'react-router';
import { call } from '../../api/client.ts';
import { useCan } from '../../session/access.ts';
import { Confirm } from '../../ui/confirm.tsx';
import { Copyable } from '../../ui/copy.tsx';
import { type Closable, DialogButton } from '../../ui/dialog.tsx';
import { Card, Facts } from '../../ui/page.tsx';
import { Time } from '../../ui/time.tsx';
import { EditDialog } from './edit-dialog.tsx';
import { SecretCard } from './secret-card.tsx';

export function WebhookSettings({ webhook }: { webhook: Webhook }) {
  const mayChange = useCan()('manage');
  const { id, signature, rateLimit, activeFrom } = webhook;
  const facts = {
    URL: <Copyable what="URL" text={webhook.url} />,
    Id: <Copyable what="webhook’s id" text={id} />,
    Tenant: webhook.tenant,
    'Event types': <code>{webhook.events.join(', ')}</code>,
    Headers: Object.keys(webhook.headers).join(', ') || 'None',
    Concurrency: `${webhook.maxConcurrency} at once`,
    'Rate limit': rateLimit ? `${rateLimit} a second` : 'None',
    Body: webhook.body === 'data' ? 'Only the event’s data' : 'The whole event',
    'Extra signature': signature && `${signature.scheme} in ${signature.header}`,
    'Active from': activeFrom && <Time at={activeFrom} as="full" />,
    Created: <Time at={webhook.createdAt} as="full" />,
  };
  const edit = (
    <DialogButton icon={Pencil} dialog={(close) => <EditDialog webhook={webhook} onClose={close} />}>
      Edit
    </DialogButton>
  );
  return (
    <div className="columns broad">
      <Card title="Settings" aside={mayChange && edit}>
        <div className="padded">
          <Facts facts={facts} />
        </div>
      </Card>
      {mayChange && (
        <div className="stack">
          <SecretCard id={id} />
          <Card title="Stop sending">
            <div className="padded stack">
              <p className="soft">A disabled webhook can be enabled again, and catch up. A deleted one cannot.</p>
              <div className="row">
                {webhook.enabled && (
                  <DialogButton icon={Power} dialog={(close) => <DisableDialog id={id} onClose={close} />}>
                    Disable…
                  </DialogButton>
                )}
                <DialogButton icon={Trash2} dialog={(close) => <DeleteDialog webhook={webhook} onClose={close} />}>
                  Delete…
                </DialogButton>
              </div>
            </div>
          </Card>
        </div>
      )}
    </div>
  );
}

function DisableDialog({ id, onClose }: Closable & { id: string }) {
  return (
    <Confirm
      title="Disable this webhook?"
      submitLabel="Disable"
      act={() => call('PATCH /api/v1/webhooks/{id}', { params: { id }, body: { enabled: false } })}
      done="The webhook is disabled."
      onClose={onClose}
    >
      <p>No request is made while it is off. Its deliveries are kept as undelivered, so that you can replay them.</p>
    </Confirm>
  );
}

function DeleteDialog({ webhook: { id, url }, onClose }: Closable & { webhook: Webhook }) {
  const navigate = useNavigate();
  return (
    <Confirm
      title="Delete this webhook?"
      submitLabel="Delete"
      dangerous
      act={() => call('DELETE /api/v1/webhooks/{id}', { params: { id } }).then(() => navigate('/webhooks'))}
      done="The webhook is deleted."
      onClose={onClose}
    >
      <p>
        Whatever still waits for <strong>{url}</strong> is cancelled. Its log is kept. This cannot be undone.
      </p>
    </Confirm>
  );
}

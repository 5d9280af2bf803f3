import { Plus } from 'lucide-react';
import { Link } from 'react-router';
import { call } from '../../api/client.ts';
import { useAction } from '../../api/hooks.ts';
import { useCan } from '../../session/access.ts';
import { paths } from '../../shell/paths.ts';
import { Snippet } from '../../ui/code.tsx';
import { type Closable, Dialog, DialogButton, DialogButtons } from '../../ui/dialog.tsx';
import { type Entries, Field, FormDialog } from '../../ui/form.tsx';
import { settingsFrom } from './webhook-entries.ts';
import { WebhookFields } from './webhook-fields.tsx';

export function CreateWebhookButton() {
  if (!useCan()('manage')) return null;
  return (
    <DialogButton variant="primary" icon={Plus} dialog={(close) => <CreateDialog onClose={close} />}>
      New webhook
    </DialogButton>
  );
}

function CreateDialog({ onClose }: Closable) {
  const choosesTenant = useCan()('oversee');
  const create = useAction(async (entries: Entries) =>
    call('POST /api/v1/webhooks', { body: { ...settingsFrom(entries), tenant: entries.tenant } }),
  );
  if (create.data) {
    return (
      <Dialog title="Webhook created" onClose={onClose}>
        <p>Give this secret to the receiver. Any Standard Webhooks library verifies each request with it.</p>
        <Snippet title="Signing secret" text={create.data.secret} />
        <DialogButtons>
          <Link className="button primary" to={paths.webhook(create.data.id)}>
            Open the webhook
          </Link>
        </DialogButtons>
      </Dialog>
    );
  }
  return (
    <FormDialog title="New webhook" submitLabel="Create" action={create} onSubmit={create.mutate} onClose={onClose}>
      <WebhookFields>
        {choosesTenant && (
          <Field
            label="Tenant"
            name="tenant"
            placeholder="default"
            hint="The customer whose events it gets. This cannot be changed later."
          />
        )}
      </WebhookFields>
    </FormDialog>
  );
}

import type { KeyScope } from '@hookline/wire';
import { type PropsWithChildren, useState } from 'react';
import { call } from '../../api/client.ts';
import { useAction } from '../../api/hooks.ts';
import { Button } from '../../ui/button.tsx';
import { Snippet } from '../../ui/code.tsx';
import { type Closable, Dialog, DialogButtons } from '../../ui/dialog.tsx';
import { type Entries, Field, FormDialog } from '../../ui/form.tsx';

const SCOPES: Record<KeyScope, string> = {
  publish: 'Publishes events, and nothing else.',
  read: 'Reads everything but secrets and keys, and runs SQL.',
  tenant: 'Manages one tenant’s webhooks, and reads and replays its deliveries.',
  admin: 'Does everything.',
};

const LIFETIMES = [
  [3600, 'In an hour'],
  [86_400, 'In a day'],
  [7 * 86_400, 'In a week'],
  [30 * 86_400, 'In 30 days'],
].map(([seconds, label]) => (
  <option key={seconds} value={seconds}>
    {label}
  </option>
));

export function NewKeyDialog({ onClose }: Closable) {
  const [scope, setScope] = useState<KeyScope>('publish');
  const create = useAction(({ description, tenant, lifetime }: Entries) => {
    const expiresAt = lifetime && new Date(Date.now() + Number(lifetime) * 1000).toISOString();
    return call('POST /api/v1/keys', { body: { scope, description, tenant, expiresAt } });
  });
  if (create.data) return <ShownOnce title="Key" text={create.data.key} onClose={onClose} />;
  return (
    <FormDialog title="New key" submitLabel="Create" action={create} onSubmit={create.mutate} onClose={onClose}>
      <Field label="Description" name="description" placeholder="What will use it" />
      <Field
        as="select"
        label="Scope"
        name="scope"
        hint={SCOPES[scope]}
        value={scope}
        onChange={({ target }) => setScope(target.value as KeyScope)}
      >
        {Object.keys(SCOPES).map((name) => (
          <option key={name}>{name}</option>
        ))}
      </Field>
      {scope === 'tenant' && <Field label="Tenant" name="tenant" required />}
      {scope === 'publish' && <Field label="Tenant" name="tenant" placeholder="Any tenant" />}
      <Field as="select" label="Expires" name="lifetime">
        <option value="">Never</option>
        {LIFETIMES}
      </Field>
    </FormDialog>
  );
}

export function PortalLinkDialog({ onClose }: Closable) {
  const create = useAction(({ tenant = '', lifetime }: Entries) =>
    call('POST /api/v1/tenants/{tenant}/portal-link', {
      params: { tenant },
      body: { expiresInSeconds: Number(lifetime) },
    }),
  );
  if (create.data)
    return (
      <ShownOnce title="Portal link" text={create.data.url} onClose={onClose}>
        <p className="soft">
          Links are not listed among the keys. To end this one early, run{' '}
          <code>hookline keys revoke {create.data.keyId}</code>
        </p>
      </ShownOnce>
    );
  return (
    <FormDialog title="New portal link" submitLabel="Create" action={create} onSubmit={create.mutate} onClose={onClose}>
      <p className="soft">It opens this dashboard for one customer, who sees only their own webhooks and deliveries.</p>
      <Field label="Tenant" name="tenant" required />
      <Field as="select" label="Expires" name="lifetime">
        {LIFETIMES}
      </Field>
    </FormDialog>
  );
}

function ShownOnce({ title, text, onClose, children }: PropsWithChildren<Closable & { title: string; text: string }>) {
  return (
    <Dialog title={`${title} created`} onClose={onClose}>
      <p>Copy it now. It is stored only as a hash, and cannot be shown again.</p>
      <Snippet title={title} text={text} />
      {children}
      <DialogButtons>
        <Button variant="primary" onClick={onClose}>
          Done
        </Button>
      </DialogButtons>
    </Dialog>
  );
}

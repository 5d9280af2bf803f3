import type { Webhook } from '@hookline/wire';
import { call } from '../../api/client.ts';
import { useAction } from '../../api/hooks.ts';
import type { Closable } from '../../ui/dialog.tsx';
import { type Entries, FormDialog } from '../../ui/form.tsx';
import { changesBetween, entriesOf, settingsFrom } from './webhook-entries.ts';
import { WebhookFields } from './webhook-fields.tsx';

export function EditDialog({ webhook: { id, signature: _, ...settings }, onClose }: Closable & { webhook: Webhook }) {
  const initial = entriesOf(settings);
  const save = useAction(
    async (entries: Entries) => {
      const body = changesBetween(settingsFrom(initial), settingsFrom(entries));
      return call('PATCH /api/v1/webhooks/{id}', { params: { id }, body });
    },
    { onSuccess: onClose },
  );
  return (
    <FormDialog title="Edit the webhook" submitLabel="Save" action={save} onSubmit={save.mutate} onClose={onClose}>
      <WebhookFields initial={initial} />
    </FormDialog>
  );
}

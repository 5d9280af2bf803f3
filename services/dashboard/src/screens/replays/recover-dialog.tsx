import { useState } from 'react';
import { fromTimeInput, toTimeInput } from '../../text/times.ts';
import type { Closable } from '../../ui/dialog.tsx';
import { Field } from '../../ui/form.tsx';
import { zonePreference } from '../../ui/preferences.ts';
import { WebhookName } from '../webhooks/webhook-name.tsx';
import { ReplayDialog } from './replay-dialog.tsx';

/** Everything that one webhook has missed since a time. */
export function RecoverDialog({ id, since: suggested, onClose }: Closable & { id: string; since: string }) {
  const [since, setSince] = useState(suggested);
  const zone = zonePreference.useValue();
  return (
    <ReplayDialog title="Replay what was missed" target={{ recover: id, since }} onClose={onClose}>
      <p>
        Sends everything that is undelivered, retrying or pending for{' '}
        <strong>
          <WebhookName id={id} />
        </strong>
        . What has been delivered is left alone.
      </p>
      <Field
        label={zone === 'utc' ? 'Published since (UTC)' : 'Published since'}
        name="since"
        type="datetime-local"
        step={1}
        max="9999-12-31T23:59:59"
        required
        defaultValue={toTimeInput(since, zone)}
        onChange={({ target }) => setSince(fromTimeInput(target.value, zone) ?? since)}
      />
    </ReplayDialog>
  );
}

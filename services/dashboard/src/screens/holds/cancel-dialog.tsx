import type { NewCancellation } from '@hookline/wire';
import { useState } from 'react';
import { call } from '../../api/client.ts';
import { fromTimeInput } from '../../text/times.ts';
import { Confirm } from '../../ui/confirm.tsx';
import { CountFirst, useDryRun } from '../../ui/count-first.tsx';
import type { Closable } from '../../ui/dialog.tsx';
import { type Entries, Field, FormDialog } from '../../ui/form.tsx';
import { zonePreference } from '../../ui/preferences.ts';
import { Criteria } from '../replays/criteria.tsx';
import { ScopeFields } from './scope-fields.tsx';

type Filter = NewCancellation['filter'];

/** Two steps: say which deliveries, then confirm their count. */
export function CancelDialog({ onClose }: Closable) {
  const [filter, setFilter] = useState<Filter>();
  const zone = zonePreference.useValue();
  if (filter) return <ConfirmCancellation filter={filter} onClose={onClose} />;

  const inZone = zone === 'utc' ? ' (UTC)' : '';
  const choose = ({ from, to, ...scope }: Entries) =>
    setFilter({ ...scope, from: fromTimeInput(from, zone), to: fromTimeInput(to, zone) });
  return (
    <FormDialog title="Cancel deliveries" submitLabel="Count them" onSubmit={choose} onClose={onClose}>
      <p className="soft">For events that should never have been published. Later events are not affected.</p>
      <ScopeFields />
      <div className="columns">
        <Field label={`Published from${inZone}`} name="from" type="datetime-local" step={1} />
        <Field label={`Published before${inZone}`} name="to" type="datetime-local" step={1} />
      </div>
    </FormDialog>
  );
}

function ConfirmCancellation({ filter, onClose }: Closable & { filter: Filter }) {
  const dryRun = useDryRun(filter, () => call('POST /api/v1/cancellations', { body: { filter, dryRun: true } }));
  return (
    <Confirm
      title="Cancel these deliveries?"
      submitLabel="Cancel deliveries"
      dangerous
      disabled={dryRun.isPending}
      act={() => call('POST /api/v1/cancellations', { body: { filter } })}
      done="Cancelled. None of them will be sent."
      onClose={onClose}
    >
      <Criteria of={filter} none="Everything that has been published so far and is not yet delivered." />
      <CountFirst dryRun={dryRun} willBe="cancelled" />
    </Confirm>
  );
}

import type { DeliveryFilter, DeliveryStatus } from '@hookline/wire';
import { useState } from 'react';
import type { Closable } from '../../ui/dialog.tsx';
import { StatusChips, statusesIn } from '../deliveries/status.tsx';
import { Criteria } from './criteria.tsx';
import { ReplayDialog } from './replay-dialog.tsx';

/** The statuses are always spelled out: a log with no status filter also lists what must not be sent twice. */
export function ReplayMatchingDialog({ filter: { status, ...rest }, onClose }: Closable & { filter: DeliveryFilter }) {
  const [chosen, setChosen] = useState(statusesIn(status?.toString()));
  const statuses: DeliveryStatus[] = chosen.length > 0 ? chosen : ['undelivered'];
  return (
    <ReplayDialog
      title="Replay everything that matches"
      target={{ filter: { ...rest, status: statuses } }}
      onClose={onClose}
    >
      <Criteria of={rest} none="Every webhook, of any type, from any time." />
      <StatusChips chosen={statuses} onChange={setChosen} />
    </ReplayDialog>
  );
}

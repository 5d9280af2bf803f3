import type { Replay } from '@hookline/wire';
import { Ban, Check, RotateCw, X } from 'lucide-react';
import { call } from '../../api/client.ts';
import { useAction } from '../../api/hooks.ts';
import { useCan } from '../../session/access.ts';
import { formatCount } from '../../text/numbers.ts';
import { Badge, type Look } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { toastFailure } from '../../ui/toast.tsx';
import { STATUS_LOOKS, STATUS_ORDER } from '../deliveries/status.tsx';
import './replays.css';

const STATE_LOOKS: Record<Replay['state'], Look> = {
  running: { label: 'Running', tone: 'info', icon: RotateCw },
  done: { label: 'Done', tone: 'neutral', icon: Check },
  cancelled: { label: 'Cancelled', tone: 'neutral', icon: Ban },
  failed: { label: 'Failed', tone: 'bad', icon: X },
};

/** How far a replay has got, and how those that it sent have fared. */
export function ReplayProgress({ replay }: { replay: Replay }) {
  const { id, state, total, replayed, skipped, expired, outcomes } = replay;
  const cancel = useAction(() => call('DELETE /api/v1/replays/{id}', { params: { id } }), { onError: toastFailure });
  const mayCancel = useCan()('manage') && state === 'running';
  const handled = replayed + skipped + expired;
  const fates = outcomes
    ? STATUS_ORDER.map((status) => ({ ...STATUS_LOOKS[status], count: outcomes[status] }))
    : [{ label: 'Sent', tone: 'info', count: replayed }];
  const parts = [
    ...fates,
    { label: 'Skipped', tone: 'neutral', count: skipped },
    { label: 'Expired', tone: 'odd', count: expired },
  ].filter(({ count }) => count > 0);

  return (
    <div className="replay-progress">
      <div className="row">
        <Badge {...STATE_LOOKS[state]} />
        <span className="numeric">{`${formatCount(handled)} of ${formatCount(total)}`}</span>
        {mayCancel && (
          <Button className="button quiet push" disabled={cancel.isPending} onClick={() => cancel.mutate()}>
            Cancel replay
          </Button>
        )}
      </div>
      <div className="meter" role="progressbar" aria-label="Progress" aria-valuemax={total} aria-valuenow={handled}>
        {parts.map(({ label, tone, count }) => (
          <span key={label} data-tone={tone} style={{ width: `${(100 * count) / total}%` }} />
        ))}
      </div>
      <ul className="row soft small">
        {parts.map(({ label, tone, count }) => (
          <li key={label} className="inline" data-tone={tone}>
            <span className="dot" />
            {`${formatCount(count)} ${label.toLowerCase()}`}
          </li>
        ))}
      </ul>
      {replay.error && <p>{replay.error}</p>}
    </div>
  );
}

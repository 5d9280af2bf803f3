import type { Delivery } from '@hookline/wire';
import { type Column, Table, TwoLines } from '../../ui/table.tsx';
import { RelativeTime, TimeCell } from '../../ui/time.tsx';
import { WebhookName } from '../webhooks/webhook-name.tsx';
import { DeliveryLink, useOpenDelivery } from './delivery-link.tsx';
import { CODE_LABELS, StatusBadge } from './status.tsx';
import './delivery-table.css';

export interface Selection {
  ids: ReadonlySet<string>;
  set: (ids: ReadonlySet<string>) => void;
}

interface DeliveryTableProps {
  rows: Delivery[];
  selection?: Selection;
  /** The page already says which webhook, or which event, the rows belong to. */
  about?: 'webhook' | 'event';
}

export function DeliveryTable({ rows, selection, about }: DeliveryTableProps) {
  const columns: (Column<Delivery> | false)[] = [
    selection ? selectionColumn(rows, selection) : false,
    { name: 'Status', cell: ({ status }) => <StatusBadge status={status} /> },
    about === 'event'
      ? {
          name: 'Webhook',
          grow: 55,
          cell: ({ id, webhookId }) => (
            <TwoLines second={<code>{webhookId}</code>}>
              <DeliveryLink id={id}>
                <WebhookName id={webhookId} />
              </DeliveryLink>
            </TwoLines>
          ),
        }
      : {
          name: 'Event',
          grow: 36,
          cell: ({ id, event, eventId }) => (
            <TwoLines second={<code>{eventId}</code>}>
              <DeliveryLink id={id}>{event}</DeliveryLink>
            </TwoLines>
          ),
        },
    !about && {
      name: 'Webhook',
      grow: 32,
      needs: 'wide',
      cell: ({ webhookId, tenant }) => (
        <TwoLines second={tenant}>
          <WebhookName id={webhookId} />
        </TwoLines>
      ),
    },
    { name: 'Attempts', grow: 32, needs: 'medium', cell: (row) => <Attempts delivery={row} /> },
    { name: 'Published', alignEnd: true, cell: ({ createdAt }) => <TimeCell at={createdAt} /> },
  ];
  return (
    <Table label="Deliveries" columns={columns} rows={rows} keyOf={({ id }) => id} currentKey={useOpenDelivery()} />
  );
}

const MOST_PIPS = 8;

/** One mark for each attempt, and what happens next or what went wrong. */
function Attempts({ delivery }: { delivery: Delivery }) {
  const { status, attemptCount, nextAttemptAt, reason } = delivery;
  const code = delivery.lastAttemptCode ?? delivery.code;
  const pips = Array.from({ length: Math.min(attemptCount, MOST_PIPS) }, (_, index) => index + 1);
  // The row does not say how a delivered one's earlier attempts ended: a replay can follow a success.
  const toneOf = (pip: number) => (status !== 'delivered' ? 'bad' : pip === pips.length ? 'good' : 'neutral');
  const failure = status === 'delivered' ? undefined : (reason ?? (code && CODE_LABELS[code]));
  return (
    <TwoLines second={failure && <span title={failure}>{failure}</span>}>
      <span className="inline">
        <span className="numeric">{attemptCount}</span>
        <span className="pips">
          {pips.map((pip) => (
            <span key={pip} data-tone={toneOf(pip)} />
          ))}
        </span>
        {status === 'retrying' && nextAttemptAt && (
          <span className="soft small">
            next <RelativeTime at={nextAttemptAt} past="is due" />
          </span>
        )}
      </span>
    </TwoLines>
  );
}

function selectionColumn(rows: Delivery[], { ids, set }: Selection): Column<Delivery> {
  const all = rows.every(({ id }) => ids.has(id));
  const toggle = (id: string) => set(new Set(ids.has(id) ? [...ids].filter((other) => other !== id) : [...ids, id]));
  const box = (label: string, checked: boolean, onChange: () => void) => (
    <label className="select-box">
      <span className="unseen">{label}</span>
      <input type="checkbox" checked={checked} onChange={onChange} />
    </label>
  );
  return {
    name: 'Select',
    heading: box('Select all that are shown', all, () => set(new Set(all ? [] : rows.map(({ id }) => id)))),
    cell: ({ id, eventId }) => box(`Select ${eventId}`, ids.has(id), () => toggle(id)),
  };
}

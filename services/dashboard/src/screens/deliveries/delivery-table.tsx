import type { Delivery } from '@hookline/wire';
import { type Column, Table, TwoLines } from '../../ui/table.tsx';
import { TimeCell } from '../../ui/time.tsx';
import { webhookNameOf } from '../webhooks/webhook-name.tsx';
import { Attempts, LastAnswer } from './attempt-cells.tsx';
import { DeliveryLink, useOpenDelivery } from './delivery-link.tsx';
import { StatusBadge } from './status.tsx';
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
          cell: (row) => (
            <TwoLines second={<code>{row.webhookId}</code>}>
              <DeliveryLink id={row.id}>{webhookNameOf(row)}</DeliveryLink>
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
      cell: (row) => <TwoLines second={row.tenant}>{webhookNameOf(row)}</TwoLines>,
    },
    { name: 'Attempts', needs: 'medium', cell: (row) => <Attempts delivery={row} /> },
    { name: 'Last answer', grow: 26, needs: 'wide', cell: (row) => <LastAnswer delivery={row} /> },
    { name: 'Published', alignEnd: true, cell: ({ createdAt }) => <TimeCell at={createdAt} /> },
  ];
  return (
    <Table label="Deliveries" columns={columns} rows={rows} keyOf={({ id }) => id} currentKey={useOpenDelivery()} />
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

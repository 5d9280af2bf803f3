import type { DeadLetter } from '@hookline/wire';
import { Hash, MailCheck, RotateCw, Webhook } from 'lucide-react';
import { useList } from '../../api/hooks.ts';
import { FilterBar, TenantFilter } from '../../filters/filter-bar.tsx';
import { TextFilter } from '../../filters/text-filter.tsx';
import { useApiFilter, useFilters, WINDOW } from '../../filters/use-filters.ts';
import { WindowFilter } from '../../filters/window-filter.tsx';
import { useCan } from '../../session/access.ts';
import { Badge } from '../../ui/badge.tsx';
import { DialogButton } from '../../ui/dialog.tsx';
import { List } from '../../ui/list.tsx';
import { Card, Page } from '../../ui/page.tsx';
import { Empty, NoMatch } from '../../ui/states.tsx';
import { type Column, Table, TwoLines } from '../../ui/table.tsx';
import { TimeCell } from '../../ui/time.tsx';
import { DeliveryLink } from '../deliveries/delivery-link.tsx';
import { CODE_LABELS } from '../deliveries/status.tsx';
import { Criteria } from '../replays/criteria.tsx';
import { ReplayDialog } from '../replays/replay-dialog.tsx';
import { WebhookName } from '../webhooks/webhook-name.tsx';

const OFFSETS = [
  ['partition', 'Partition'],
  ['fromOffset', 'From offset'],
  ['toOffset', 'Through offset'],
] as const;
const FILTERS = ['tenant', 'webhook', ...WINDOW, ...OFFSETS.map(([name]) => name)] as const;

const placeOf = ({ partition, offset }: DeadLetter) => `${partition} / ${offset}`;

const COLUMNS: Column<DeadLetter>[] = [
  {
    name: 'Event',
    grow: 28,
    cell: ({ deliveryId, event, eventId }) => (
      <TwoLines second={<code>{eventId}</code>}>
        <DeliveryLink id={deliveryId}>{event}</DeliveryLink>
      </TwoLines>
    ),
  },
  {
    name: 'Webhook',
    grow: 30,
    needs: 'wide',
    cell: ({ webhookId, tenant }) => (
      <TwoLines second={tenant}>
        <WebhookName id={webhookId} />
      </TwoLines>
    ),
  },
  {
    name: 'Last failure',
    grow: 42,
    needs: 'medium',
    cell: ({ code, lastAttemptCode, reason }) => (
      <TwoLines second={<span title={reason}>{reason}</span>}>
        <Badge tone="bad" label={CODE_LABELS[lastAttemptCode ?? code]} />
      </TwoLines>
    ),
  },
  { name: 'Partition / offset', needs: 'wide', cell: (letter) => <code className="soft">{placeOf(letter)}</code> },
  { name: 'Given up', alignEnd: true, cell: ({ deadLetteredAt }) => <TimeCell at={deadLetteredAt} /> },
];

export function DeadLettersScreen() {
  const can = useCan();
  const filters = useFilters(FILTERS);
  const query = useApiFilter(filters.values);
  const list = useList('GET /api/v1/dlq', query);
  const { tenant, webhook, ...dlq } = query;
  const filter = tenant || webhook ? { tenant, webhook } : undefined;

  const replay = (
    <DialogButton
      variant="primary"
      icon={RotateCw}
      disabled={!list.data?.length}
      dialog={(close) => (
        <ReplayDialog title="Replay dead letters" target={{ dlq, filter }} onClose={close}>
          <Criteria of={query} none="Every dead letter that is kept." />
          <p>Each goes to the webhook that missed it. Those that have been delivered since are skipped.</p>
        </ReplayDialog>
      )}
    >
      Replay this range…
    </DialogButton>
  );
  const empty = (
    <Empty icon={MailCheck} tone="good" title="No dead letters">
      <p>A delivery lands here when its last attempt fails, or when its webhook is disabled.</p>
    </Empty>
  );
  return (
    <Page
      title="Dead letters"
      lead="Deliveries that were given up on. Each stays in this log even after a replay has delivered it."
      actions={can('manage') && replay}
    >
      <FilterBar filters={filters}>
        <WindowFilter filters={filters} />
        <TextFilter label="Webhook id" icon={Webhook} value={webhook} onChange={(id) => filters.set({ webhook: id })} />
        <TenantFilter filters={filters} />
        {can('oversee') &&
          OFFSETS.map(([name, label]) => (
            <TextFilter
              key={name}
              label={label}
              icon={Hash}
              value={filters.values[name]}
              onChange={(value) => filters.set({ [name]: value })}
            />
          ))}
      </FilterBar>
      <Card>
        <List list={list} empty={filters.any ? <NoMatch what="dead letters" onClear={filters.clear} /> : empty}>
          {(rows) => <Table label="Dead letters" columns={COLUMNS} rows={rows} keyOf={placeOf} />}
        </List>
      </Card>
    </Page>
  );
}

import type { Webhook } from '@hookline/wire';
import { Link } from 'react-router';
import { EVERY, useList } from '../../api/hooks.ts';
import { FilterBar, TenantFilter } from '../../filters/filter-bar.tsx';
import { SelectFilter } from '../../filters/select-filter.tsx';
import { TextFilter } from '../../filters/text-filter.tsx';
import { useFilters } from '../../filters/use-filters.ts';
import { useCan } from '../../session/access.ts';
import { paths } from '../../shell/paths.ts';
import { formatRate } from '../../text/numbers.ts';
import { List } from '../../ui/list.tsx';
import { Card, Page } from '../../ui/page.tsx';
import { NoMatch } from '../../ui/states.tsx';
import { type Column, Table, TwoLines } from '../../ui/table.tsx';
import { CreateWebhookButton } from './create-webhook.tsx';
import { FirstWebhook } from './first-webhook.tsx';
import { HealthBadge, Sparkline, useFigures } from './health.tsx';
import { nameOf } from './webhook-name.tsx';

const STATES = { '': 'Any state', failing: 'Failing', enabled: 'Enabled', disabled: 'Disabled' };
const STATE_QUERIES: Record<string, object> = {
  failing: { failing: true },
  enabled: { enabled: true },
  disabled: { enabled: false },
};

export function WebhooksScreen() {
  const filters = useFilters(['q', 'tenant', 'state']);
  const { state, ...query } = filters.values;
  const list = useList(
    'GET /api/v1/webhooks',
    { ...query, ...STATE_QUERIES[state ?? ''] },
    { refetchInterval: EVERY.while },
  );
  return (
    <Page title="Webhooks" lead="The URLs that events are sent to." actions={<CreateWebhookButton />}>
      <FilterBar filters={filters}>
        <TextFilter main label="URL, description or id" value={query.q} onChange={(q) => filters.set({ q })} />
        <TenantFilter filters={filters} />
        <SelectFilter label="State" value={state} options={STATES} onChange={(next) => filters.set({ state: next })} />
      </FilterBar>
      <Card>
        <List list={list} empty={filters.any ? <NoMatch what="webhooks" onClear={filters.clear} /> : <FirstWebhook />}>
          {(rows) => <WebhookTable rows={rows} />}
        </List>
      </Card>
    </Page>
  );
}

function WebhookTable({ rows }: { rows: Webhook[] }) {
  const figures = useFigures(rows);
  const columns: (Column<Webhook> | false)[] = [
    { name: 'Health', cell: (webhook) => <HealthBadge webhook={webhook} figures={figures.get(webhook.id)} /> },
    {
      name: 'Webhook',
      grow: 60,
      cell: (webhook) => (
        <TwoLines second={webhook.description || <code>{webhook.id}</code>}>
          <Link className="row-link" to={paths.webhook(webhook.id)}>
            {nameOf(webhook)}
          </Link>
        </TwoLines>
      ),
    },
    useCan()('oversee') && {
      name: 'Tenant',
      grow: 16,
      needs: 'wide',
      cell: ({ tenant }) => <span className="clip">{tenant}</span>,
    },
    {
      name: 'Events',
      grow: 24,
      needs: 'wide',
      cell: ({ events }) => <span className="clip soft">{describeEvents(events)}</span>,
    },
    { name: 'Last 24 hours', needs: 'medium', cell: ({ id }) => <Sparkline figures={figures.get(id)} /> },
    {
      name: 'Success',
      needs: 'medium',
      alignEnd: true,
      cell: ({ id }) => <span className="numeric">{formatRate(figures.get(id)?.successRate)}</span>,
    },
  ];
  return <Table label="Webhooks" columns={columns} rows={rows} keyOf={({ id }) => id} />;
}

const describeEvents = (patterns: string[]) => (patterns.includes('*') ? 'All events' : patterns.join(', '));

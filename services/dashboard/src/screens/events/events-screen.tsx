import type { Event, EventState } from '@hookline/wire';
import { RefreshCw } from 'lucide-react';
import { Link, useNavigate } from 'react-router';
import { useList } from '../../api/hooks.ts';
import { FilterBar, TenantFilter, TypeFilter } from '../../filters/filter-bar.tsx';
import { SelectFilter } from '../../filters/select-filter.tsx';
import { TextFilter } from '../../filters/text-filter.tsx';
import { useApiFilter, useFilters, WINDOW } from '../../filters/use-filters.ts';
import { WindowFilter } from '../../filters/window-filter.tsx';
import { paths } from '../../shell/paths.ts';
import { countDeliveries } from '../../text/numbers.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { DialogButton } from '../../ui/dialog.tsx';
import { Field, FormDialog } from '../../ui/form.tsx';
import { List } from '../../ui/list.tsx';
import { Card, Page } from '../../ui/page.tsx';
import { NoMatch } from '../../ui/states.tsx';
import { type Column, Table, TwoLines } from '../../ui/table.tsx';
import { TimeCell } from '../../ui/time.tsx';
import { STATE_LOOKS } from './event-state.ts';
import { FirstEvent } from './first-event.tsx';

const STATES = { '': 'Any state', routed: 'Routed', unmatched: 'Unmatched', invalid: 'Invalid' };

const COLUMNS: Column<Event>[] = [
  { name: 'State', cell: ({ state }) => <Badge {...STATE_LOOKS[state]} /> },
  {
    name: 'Event',
    grow: 40,
    cell: ({ id, tenant, event }) => (
      <TwoLines second={<code>{id}</code>}>
        <Link className="row-link" to={paths.event(id, tenant)}>
          {event || 'No type'}
        </Link>
      </TwoLines>
    ),
  },
  { name: 'Tenant', grow: 15, needs: 'wide', cell: ({ tenant }) => <span className="clip">{tenant}</span> },
  {
    name: 'Outcome',
    grow: 45,
    needs: 'medium',
    cell: ({ reason, deliveryCount }) => <span className="clip soft">{reason ?? countDeliveries(deliveryCount)}</span>,
  },
  { name: 'Published', alignEnd: true, cell: ({ createdAt }) => <TimeCell at={createdAt} /> },
];

export function EventsScreen() {
  const filters = useFilters(['q', 'event', 'tenant', 'state', ...WINDOW]);
  const { values, set } = filters;
  const list = useList('GET /api/v1/events', { ...useApiFilter(values), state: values.state as EventState });
  const navigate = useNavigate();

  const findById = (close: () => void) => (
    <FormDialog
      title="Where is this event?"
      submitLabel="Find it"
      onSubmit={({ id = '' }) => navigate(paths.event(id))}
      onClose={close}
    >
      <Field label="Event id" name="id" required hint="Receivers get it in the webhook-id header." />
    </FormDialog>
  );
  const actions = (
    <>
      <Button icon={RefreshCw} onClick={() => list.refetch()}>
        Refresh
      </Button>
      <DialogButton dialog={findById}>Find by id…</DialogButton>
    </>
  );
  const empty = filters.any ? <NoMatch what="events" onClear={filters.clear} /> : <FirstEvent title="No events yet" />;
  return (
    <Page title="Events" lead="Everything that was published, whether or not a webhook wanted it." actions={actions}>
      <FilterBar filters={filters}>
        <TextFilter main label="Text in the payload" value={values.q} onChange={(q) => set({ q })} />
        <TypeFilter filters={filters} />
        <TenantFilter filters={filters} />
        <SelectFilter label="State" value={values.state} options={STATES} onChange={(state) => set({ state })} />
        <WindowFilter filters={filters} />
      </FilterBar>
      <Card>
        <List list={list} empty={empty}>
          {(rows) => <Table label="Events" columns={COLUMNS} rows={rows} keyOf={({ key }) => key} />}
        </List>
      </Card>
    </Page>
  );
}

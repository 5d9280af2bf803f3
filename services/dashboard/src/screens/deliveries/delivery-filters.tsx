import { FilterBar, TenantFilter, TypeFilter } from '../../filters/filter-bar.tsx';
import { SelectFilter } from '../../filters/select-filter.tsx';
import { TextFilter } from '../../filters/text-filter.tsx';
import { type Filters, useFilters, WINDOW } from '../../filters/use-filters.ts';
import { WindowFilter } from '../../filters/window-filter.tsx';
import { CODE_LABELS } from './status.tsx';

export const DELIVERY_FILTERS = ['status', 'event', 'code', 'eventId', 'tenant', 'webhook', ...WINDOW] as const;

interface DeliveryFiltersProps {
  filters: Filters<(typeof DELIVERY_FILTERS)[number]>;
  ofOneWebhook: boolean;
}

export function DeliveryFilters({ filters, ofOneWebhook }: DeliveryFiltersProps) {
  const { values, set } = filters;
  const drawer = useFilters(['delivery']);
  function search(id: string | undefined) {
    if (id?.startsWith('dlv_')) drawer.set({ delivery: id });
    else if (id?.startsWith('wh_') && !ofOneWebhook) set({ webhook: id, eventId: undefined });
    else set({ eventId: id, webhook: undefined });
  }
  return (
    <FilterBar filters={filters}>
      <TextFilter
        main
        label={ofOneWebhook ? 'Event or delivery id' : 'Event, delivery or webhook id'}
        value={values.eventId ?? values.webhook}
        onChange={search}
      />
      <TypeFilter filters={filters} />
      {!ofOneWebhook && <TenantFilter filters={filters} />}
      <SelectFilter
        label="Code"
        value={values.code}
        options={{ '': 'Any code', ...CODE_LABELS }}
        onChange={(code) => set({ code })}
      />
      <WindowFilter filters={filters} />
    </FilterBar>
  );
}

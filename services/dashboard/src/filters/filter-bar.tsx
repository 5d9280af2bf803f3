import { Building2, Tag, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCan } from '../session/access.ts';
import { Button } from '../ui/button.tsx';
import { TextFilter } from './text-filter.tsx';
import type { Filters } from './use-filters.ts';
import './filters.css';

export function FilterBar({
  filters,
  children,
}: {
  filters: Pick<Filters<never>, 'any' | 'clear'>;
  children: ReactNode;
}) {
  return (
    <search className="row filter-bar">
      {children}
      {filters.any && (
        <Button variant="quiet" icon={X} onClick={filters.clear}>
          Clear
        </Button>
      )}
    </search>
  );
}

export function TypeFilter({ filters: { values, set } }: { filters: Filters<'event'> }) {
  return <TextFilter label="Type" icon={Tag} value={values.event} onChange={(event) => set({ event })} />;
}

export function TenantFilter({ filters: { values, set } }: { filters: Filters<'tenant'> }) {
  if (!useCan()('oversee')) return null;
  return <TextFilter label="Tenant" icon={Building2} value={values.tenant} onChange={(tenant) => set({ tenant })} />;
}

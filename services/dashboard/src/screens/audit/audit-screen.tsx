import type { AuditEntry } from '@hookline/wire';
import { KeyRound, ScrollText } from 'lucide-react';
import { useList } from '../../api/hooks.ts';
import { FilterBar, TenantFilter } from '../../filters/filter-bar.tsx';
import { TextFilter } from '../../filters/text-filter.tsx';
import { useApiFilter, useFilters, WINDOW } from '../../filters/use-filters.ts';
import { WindowFilter } from '../../filters/window-filter.tsx';
import { Button } from '../../ui/button.tsx';
import { Payload } from '../../ui/code.tsx';
import { Dialog, DialogButton, DialogButtons } from '../../ui/dialog.tsx';
import { List } from '../../ui/list.tsx';
import { Card, Facts, Page } from '../../ui/page.tsx';
import { Empty, NoMatch } from '../../ui/states.tsx';
import { type Column, Table, TwoLines } from '../../ui/table.tsx';
import { TimeCell } from '../../ui/time.tsx';

const COLUMNS: Column<AuditEntry>[] = [
  {
    name: 'Change',
    grow: 50,
    cell: ({ action, subject }) => (
      <TwoLines second={<code>{subject}</code>}>
        <strong>{action}</strong>
      </TwoLines>
    ),
  },
  { name: 'Tenant', grow: 20, needs: 'medium', cell: ({ tenant }) => <span className="clip">{tenant}</span> },
  { name: 'By key', grow: 30, needs: 'medium', cell: ({ keyId }) => <code className="clip">{keyId}</code> },
  { name: 'When', alignEnd: true, cell: ({ at }) => <TimeCell at={at} /> },
  { name: 'Detail', heading: null, cell: (entry) => <DetailButton entry={entry} /> },
];

function DetailButton({ entry: { action, subject, keyId, detail } }: { entry: AuditEntry }) {
  const dialog = (close: () => void) => (
    <Dialog title={action} onClose={close}>
      <Facts facts={{ Subject: <code>{subject}</code>, 'By key': <code>{keyId}</code> }} />
      <Payload title="Detail" text={JSON.stringify(detail)} />
      <DialogButtons>
        <Button onClick={close}>Close</Button>
      </DialogButtons>
    </Dialog>
  );
  return (
    <DialogButton className="button quiet row-link" dialog={dialog}>
      Show
    </DialogButton>
  );
}

export function AuditScreen() {
  const filters = useFilters(['subject', 'keyId', 'tenant', ...WINDOW]);
  const { values, set } = filters;
  const list = useList('GET /api/v1/audit', useApiFilter(values));
  const empty = <Empty icon={ScrollText} title="Nothing has been changed yet" />;
  return (
    <Page
      title="Audit trail"
      lead="Each change, replay, hold, cancellation and erasure, with the key that asked for it."
    >
      <FilterBar filters={filters}>
        <TextFilter
          main
          label="Id of what was changed"
          value={values.subject}
          onChange={(subject) => set({ subject })}
        />
        <TextFilter label="Key id" icon={KeyRound} value={values.keyId} onChange={(keyId) => set({ keyId })} />
        <TenantFilter filters={filters} />
        <WindowFilter filters={filters} />
      </FilterBar>
      <Card>
        <List list={list} empty={filters.any ? <NoMatch what="changes" onClear={filters.clear} /> : empty}>
          {(rows) => <Table label="Audit trail" columns={COLUMNS} rows={rows} keyOf={({ id }) => id} />}
        </List>
      </Card>
    </Page>
  );
}

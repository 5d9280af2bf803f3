import type { AuditEntry, QueryOf, Routes } from '@hookline/wire';
import { connect } from '../client/connect.ts';
import { type ListOptions, printList } from '../client/list.ts';
import { type Columns, loose, time } from '../terminal/table.ts';

const COLUMNS: Columns<AuditEntry> = {
  AT: ({ at }) => time(at),
  KEY: ({ keyId }) => keyId,
  ACTION: ({ action }) => action,
  SUBJECT: ({ subject }) => subject,
  TENANT: ({ tenant }) => tenant,
  DETAIL: ({ detail }) => loose(Object.keys(detail).length > 0 ? JSON.stringify(detail) : null),
};

export async function audit(options: ListOptions & QueryOf<Routes['listAudit']>): Promise<void> {
  const api = connect(options);
  const { tenant, action, keyId, subject, from, to } = options;
  await printList(options, {
    fetch: (paging) => api.call('listAudit', { query: { tenant, action, keyId, subject, from, to, ...paging } }),
    columns: COLUMNS,
    empty: 'No entries match.',
  });
}

import { all, sql } from '../clickhouse/sql.ts';
import type { AuditFilter, AuditRow, Page, PageRequest } from '../port.ts';
import { during, equal, instant, matching } from './conditions.ts';
import { pageOf, positionOf } from './cursor.ts';
import type { Reader } from './reader.ts';

export async function auditPage(
  reader: Reader,
  filter: AuditFilter,
  { limit, cursor }: PageRequest,
): Promise<Page<AuditRow>> {
  const after = positionOf(cursor, /./);
  const where = all(
    during(reader, filter, sql`audit_log.at`),
    equal(sql`tenant`, filter.tenant),
    matching(sql`action`, filter.action),
    equal(sql`key_id`, filter.keyId),
    equal(sql`subject`, filter.subject),
    after && sql`(audit_log.at, id) < (${instant(after.at)}, ${after.id})`,
  );
  const rows = await reader.db.rows<AuditRow>(
    'lookup',
    sql`SELECT id, toUnixTimestamp64Milli(audit_log.at) AS at, key_id AS keyId, action, subject, tenant, detail
        FROM audit_log FINAL WHERE ${where} ORDER BY at DESC, id DESC LIMIT ${limit + 1}`,
  );
  return pageOf(rows, limit, (row) => row);
}

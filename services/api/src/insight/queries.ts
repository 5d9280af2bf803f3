import type { Context, SomeHandlers } from '../http/call.ts';
import { shownPage, timeText } from '../http/shown.ts';

/** What is asked of history and passed on as it is. */
export function queryHandlers({ history }: Context) {
  return {
    runSql: ({ body }) => history.sql(body.query),

    async listAudit({ query: { limit, cursor, ...filter } }) {
      return shownPage(await history.audit(filter, { limit, cursor }), (row) => ({
        ...row,
        at: timeText(row.at),
        tenant: row.tenant || null,
        detail: JSON.parse(row.detail),
      }));
    },
  } satisfies SomeHandlers;
}

import { WORKED_QUERIES } from '@hookline/history/worked-queries';
import { useMutation } from '@tanstack/react-query';
import { Database, Play } from 'lucide-react';
import { useState } from 'react';
import { call } from '../../api/client.ts';
import { Button } from '../../ui/button.tsx';
import { ErrorNotice } from '../../ui/form.tsx';
import { Card, Page } from '../../ui/page.tsx';
import { Empty, Loading } from '../../ui/states.tsx';
import { SqlResultCard } from './sql-result.tsx';
import './sql.css';

const DRAFT = 'hookline.sql';

export function SqlScreen() {
  const [sql, setSql] = useState(sessionStorage.getItem(DRAFT) ?? WORKED_QUERIES[0]?.sql ?? '');
  const run = useMutation({ mutationFn: (query: string) => call('POST /api/v1/sql', { body: { query } }) });
  function edit(text: string) {
    setSql(text);
    sessionStorage.setItem(DRAFT, text);
  }
  return (
    <Page
      title="SQL"
      lead="One ClickHouse SELECT over the views deliveries, attempts, events and audit. Times are in UTC."
    >
      <div className="sql-desk">
        <section className="card sql-editor">
          <textarea
            aria-label="Query"
            className="mono"
            spellCheck={false}
            autoCapitalize="off"
            value={sql}
            onChange={({ target }) => edit(target.value)}
            onKeyDown={({ key, ctrlKey, metaKey }) => key === 'Enter' && (ctrlKey || metaKey) && run.mutate(sql)}
          />
          <footer>
            <span className="small">Ctrl or ⌘ with Enter runs it</span>
            <Button variant="primary" icon={Play} disabled={run.isPending} onClick={() => run.mutate(sql)}>
              Run
            </Button>
          </footer>
        </section>
        <Card title="Worked queries">
          <div className="sql-worked">
            {WORKED_QUERIES.map((worked) => (
              <button
                key={worked.title}
                type="button"
                aria-current={worked.sql === sql}
                onClick={() => {
                  edit(worked.sql);
                  run.mutate(worked.sql);
                }}
              >
                {worked.title}
              </button>
            ))}
          </div>
        </Card>
      </div>
      {run.error && <ErrorNotice error={run.error} />}
      {run.data && <SqlResultCard result={run.data} />}
      {run.isPending && (
        <Card>
          <Loading />
        </Card>
      )}
      {run.isIdle && (
        <Card>
          <Empty icon={Database} title="Run a query, or pick a worked one" />
        </Card>
      )}
    </Page>
  );
}

import type { SqlResult } from '@hookline/wire';
import { Download } from 'lucide-react';
import { useState } from 'react';
import { countOf, formatCount } from '../../text/numbers.ts';
import { formatSpan } from '../../text/times.ts';
import { Button } from '../../ui/button.tsx';
import { Card } from '../../ui/page.tsx';
import { Table } from '../../ui/table.tsx';
import { toastFailure } from '../../ui/toast.tsx';

const ROWS_AT_A_TIME = 200;
const LONGEST_CELL = 500;

async function download({ columns, data }: SqlResult) {
  const { toCsv } = await import('../../text/csv.ts');
  const names = columns.map(({ name }) => name);
  const csv = toCsv([names, ...data.map((row) => names.map((name) => row[name]))]);
  const href = URL.createObjectURL(new Blob([csv], { type: 'text/csv' }));
  Object.assign(document.createElement('a'), { href, download: 'hookline-query.csv' }).click();
  URL.revokeObjectURL(href);
}

function Cell({ value }: { value: unknown }) {
  if (value === null) return <code className="soft">NULL</code>;
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  return <code>{text.length > LONGEST_CELL ? `${text.slice(0, LONGEST_CELL)}…` : text}</code>;
}

export function SqlResultCard({ result }: { result: SqlResult }) {
  const [shown, setShown] = useState(ROWS_AT_A_TIME);
  const rows = [...result.data.slice(0, shown).entries()];
  const columns = result.columns.map(({ name, type }) => ({
    name,
    heading: <span title={type}>{name}</span>,
    alignEnd: /^(Nullable\()?(U?Int|Float|Decimal)/.test(type),
    cell: ([, row]: (typeof rows)[number]) => <Cell value={row[name]} />,
  }));
  const save = (
    <Button icon={Download} onClick={() => download(result).catch(toastFailure)}>
      Download CSV
    </Button>
  );
  return (
    <Card title={`${countOf(result.data.length, 'row')} in ${formatSpan(result.elapsedMs)}`} aside={save}>
      {result.truncated && <p className="padded">The query has more rows than these. Narrow it to see the rest.</p>}
      <Table label="Result" columns={columns} rows={rows} keyOf={([index]) => String(index)} scrolls />
      {shown < result.data.length && (
        <footer className="small">
          The first {formatCount(shown)} are shown; the download has all.
          <Button onClick={() => setShown(shown + ROWS_AT_A_TIME)}>Show more</Button>
        </footer>
      )}
    </Card>
  );
}

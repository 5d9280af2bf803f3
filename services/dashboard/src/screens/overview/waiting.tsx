import type { TopicStatus } from '@hookline/wire';
import { Link } from 'react-router';
import { formatCount } from '../../text/numbers.ts';
import { formatSpan } from '../../text/times.ts';
import { Badge } from '../../ui/badge.tsx';
import { type Column, Table } from '../../ui/table.tsx';
import { RelativeTime } from '../../ui/time.tsx';

/** Lateness below this is the ordinary gap between two commits. */
const LATE_MS = 10_000;

const PLACES: Record<TopicStatus['kind'], { label: string; to?: string }> = {
  events: { label: 'To be routed' },
  deliveries: { label: 'To be sent' },
  backlog: { label: 'Replays and backlog' },
  wait: { label: 'Paced or held' },
  retry: { label: 'Retry after' },
  attempts: { label: 'To be logged' },
  dlq: { label: 'Dead letters', to: '/dead-letters' },
  invalid: { label: 'Invalid records', to: '/events?state=invalid' },
};

function Place({ topic, kind }: TopicStatus) {
  const { label, to } = PLACES[kind];
  const delay = kind === 'retry' || kind === 'wait' ? ` ${topic.slice(topic.lastIndexOf('-') + 1)}` : '';
  return <span title={topic}>{to ? <Link to={to}>{label}</Link> : label + delay}</span>;
}

const COLUMNS: Column<TopicStatus>[] = [
  { name: 'Where', cell: (topic) => <Place {...topic} /> },
  {
    name: 'Oldest',
    cell: ({ oldestAt, overdueMs }) =>
      overdueMs > LATE_MS ? (
        <Badge tone="warn" label={`${formatSpan(overdueMs)} late`} />
      ) : (
        <span className="soft">{oldestAt ? <RelativeTime at={oldestAt} /> : '–'}</span>
      ),
  },
  {
    name: 'Records',
    alignEnd: true,
    cell: ({ waiting }) => <span className={waiting ? 'numeric' : 'numeric soft'}>{formatCount(waiting)}</span>,
  },
];

/** Every retry tier and the dead letters; the other topics only while something waits in them for long. */
export function Waiting({ topics }: { topics: TopicStatus[] }) {
  const rows = topics.filter(({ kind, waiting, overdueMs }) => {
    if (kind === 'retry' || kind === 'dlq') return true;
    return kind === 'events' || kind === 'deliveries' || kind === 'attempts' ? overdueMs > LATE_MS : waiting > 0;
  });
  return <Table label="Waiting now" columns={COLUMNS} rows={rows} keyOf={({ topic }) => topic} />;
}

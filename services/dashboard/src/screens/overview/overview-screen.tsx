import type { Stats } from '@hookline/wire';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { call } from '../../api/client.ts';
import { EVERY, useApi, useStatus } from '../../api/hooks.ts';
import { startOfLast, useFilters } from '../../filters/use-filters.ts';
import { useCan } from '../../session/access.ts';
import { formatCount, formatRate } from '../../text/numbers.ts';
import { formatSpan } from '../../text/times.ts';
import { Card, Page } from '../../ui/page.tsx';
import { Segmented } from '../../ui/segmented.tsx';
import { Loaded } from '../../ui/states.tsx';
import { CreateWebhookButton } from '../webhooks/create-webhook.tsx';
import { FirstWebhook } from '../webhooks/first-webhook.tsx';
import { FailingWebhooks } from './failing-webhooks.tsx';
import { Legend, OutcomeChart, totalOf } from './outcome-chart.tsx';
import { Waiting } from './waiting.tsx';
import './overview.css';

const WINDOWS = [
  { value: '15m', label: '15 min' },
  { value: '1h', label: '1 hour' },
  { value: '24h', label: '24 hours' },
  { value: '7d', label: '7 days' },
  { value: '30d', label: '30 days' },
];

export function OverviewScreen() {
  const { values, set } = useFilters(['last']);
  const last = values.last ?? '1h';
  const stats = useQuery({
    queryKey: ['stats', last],
    queryFn: ({ signal }) => call('GET /api/v1/stats', { query: { from: startOfLast(last), buckets: 60 }, signal }),
    // A long window costs more to count, and changes less.
    refetchInterval: ({ state }) => Math.max(EVERY.while, (state.data?.bucketMs ?? 0) / 30),
    placeholderData: keepPreviousData,
  });
  const status = useStatus();
  const anyWebhook = useApi('GET /api/v1/webhooks', { query: { limit: 1 } }, { refetchInterval: EVERY.while });
  const seesTopics = useCan()('oversee');

  if (anyWebhook.data?.data.length === 0) {
    return (
      <Page title="Overview" actions={<CreateWebhookButton />}>
        <Card>
          <FirstWebhook />
        </Card>
      </Page>
    );
  }
  const windows = (
    <Segmented label="Time window" options={WINDOWS} value={last} onChange={(next) => set({ last: next })} />
  );
  return (
    <Page title="Overview" lead="What became of recent events, and what needs attention." actions={windows}>
      <Figures stats={stats.data} />
      <Card title="Outcomes" aside={stats.data && <Legend totals={stats.data.totals} last={last} />}>
        <div className="chart-room">
          <Loaded query={stats}>{(data) => <OutcomeChart stats={data} />}</Loaded>
        </div>
      </Card>
      <div className="columns broad">
        <Card title="Failing webhooks">
          <Loaded query={status}>{(data) => <FailingWebhooks status={data} />}</Loaded>
        </Card>
        {seesTopics && (
          <Card title="Waiting now">
            <Loaded query={status}>{({ topics }) => <Waiting topics={topics} />}</Loaded>
          </Card>
        )}
      </div>
    </Page>
  );
}

function Figures({ stats }: { stats: Stats | undefined }) {
  const wait = (percentile: 'p50' | 'p95' | 'p99') => (stats?.waitMs ? formatSpan(stats.waitMs[percentile]) : '–');
  const figures = [
    ['Deliveries', stats ? formatCount(totalOf(stats.totals)) : '–', 'published in this window'],
    ['Success rate', formatRate(stats?.successRate), 'of those attempted'],
    ['Median wait', wait('p50'), 'from publish to first attempt'],
    ['p95 wait', wait('p95'), `p99 is ${wait('p99')}`],
  ];
  return (
    <dl className="figures">
      {figures.map(([name, value, note]) => (
        <div key={name} className="card padded">
          <dt className="soft">{name}</dt>
          <dd className="figure numeric">{value}</dd>
          <dd className="soft small">{note}</dd>
        </div>
      ))}
    </dl>
  );
}

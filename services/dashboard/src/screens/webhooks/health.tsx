import type { Webhook, WebhookStats } from '@hookline/wire';
import { keepPreviousData, useQueries } from '@tanstack/react-query';
import { Check, Minus, Power, TriangleAlert, X } from 'lucide-react';
import { apiQuery, EVERY } from '../../api/hooks.ts';
import { formatCount } from '../../text/numbers.ts';
import { Badge, type Look } from '../../ui/badge.tsx';
import './health.css';

type Figures = WebhookStats['data'][number];

const IDS_A_REQUEST = 50;
/** Below this share of successes, a webhook that is not failing outright is shown as degraded. */
const STEADY = 0.95;

/** The last 24 hours of each webhook, by id. */
export function useFigures(webhooks: Webhook[]): Map<string, Figures> {
  const groups = Array.from({ length: Math.ceil(webhooks.length / IDS_A_REQUEST) }, (_, index) =>
    webhooks.slice(index * IDS_A_REQUEST, (index + 1) * IDS_A_REQUEST),
  );
  const answers = useQueries({
    queries: groups.map((group) =>
      apiQuery(
        'GET /api/v1/stats/webhooks',
        { query: { ids: group.map(({ id }) => id).join() } },
        { refetchInterval: EVERY.while, placeholderData: keepPreviousData },
      ),
    ),
  });
  return new Map(answers.flatMap(({ data }) => data?.data ?? []).map((figures) => [figures.webhookId, figures]));
}

function healthOf({ enabled, failingSince }: Webhook, figures: Figures | undefined): Look {
  if (!enabled) return { label: 'Disabled', tone: 'neutral', icon: Power };
  if (failingSince) return { label: 'Failing', tone: 'bad', icon: X };
  if (!figures) return { label: 'Enabled', tone: 'neutral', icon: Minus };
  if (figures.successRate === null) return { label: 'Idle', tone: 'neutral', icon: Minus };
  if (figures.successRate < STEADY) return { label: 'Degraded', tone: 'warn', icon: TriangleAlert };
  return { label: 'Healthy', tone: 'good', icon: Check };
}

export function HealthBadge({ webhook, figures }: { webhook: Webhook; figures: Figures | undefined }) {
  return <Badge {...healthOf(webhook, figures)} />;
}

const sum = (counts: number[]) => counts.reduce((total, count) => total + count, 0);

export function Sparkline({ figures }: { figures: Figures | undefined }) {
  const { delivered = [], failed = [] } = figures ?? {};
  const steps = delivered.map((good, x) => ({ x, good, bad: failed[x] ?? 0 }));
  const highest = Math.max(1, ...steps.map(({ good, bad }) => good + bad));
  const height = (count: number) => (count === 0 ? 0 : Math.max(2, (22 * count) / highest));
  const label = `${formatCount(sum(delivered))} delivered and ${formatCount(sum(failed))} failed in 24 hours`;
  return (
    <svg className="sparkline" viewBox={`0 0 ${steps.length || 1} 24`} preserveAspectRatio="none" role="img">
      <title>{label}</title>
      {steps.map(({ x, good, bad }) => (
        <g key={x} transform={`translate(${x} 24) scale(1 -1)`}>
          <rect data-tone={good ? 'good' : 'neutral'} width={0.72} height={height(good) || Number(!bad)} />
          <rect data-tone="bad" width={0.72} y={height(good)} height={height(bad)} />
        </g>
      ))}
    </svg>
  );
}

import { DAY, MINUTE } from '@hookline/core/duration';
import type { Outcomes, Stats } from '@hookline/wire';
import { Link } from 'react-router';
import { paths } from '../../shell/paths.ts';
import { countDeliveries, formatCompact, formatCount } from '../../text/numbers.ts';
import { Time } from '../../ui/time.tsx';
import { STATUS_LOOKS, STATUS_ORDER } from '../deliveries/status.tsx';
import './outcome-chart.css';

const LABELS_ACROSS = 6;

export const totalOf = (outcomes: Outcomes): number => Object.values(outcomes).reduce((sum, count) => sum + count, 0);

/** The smallest round number that is at least `count` and has a round half. */
function axisTop(count: number): number {
  const magnitude = 10 ** Math.floor(Math.log10(Math.max(count, 1)));
  const tops = [12, 16, 20, 24, 30, 40, 60, 80].map((tenths) => (tenths * magnitude) / 10);
  return tops.find((top) => top >= count && top % 2 === 0) ?? 10 * magnitude;
}

export function Legend({ totals, last }: { totals: Outcomes; last: string }) {
  return (
    <div className="row legend small">
      {STATUS_ORDER.filter((status) => totals[status] > 0).map((status) => (
        <Link
          key={status}
          className="inline"
          data-tone={STATUS_LOOKS[status].tone}
          to={paths.deliveries({ status, last })}
        >
          <span className="dot" />
          <span className="soft">{STATUS_LOOKS[status].label}</span>
          <strong className="numeric">{formatCount(totals[status])}</strong>
        </Link>
      ))}
    </div>
  );
}

/** Stacked bars, each a link to its deliveries. The legend gives the keyboard and screen readers the same totals. */
export function OutcomeChart({ stats: { series, bucketMs, totals } }: { stats: Stats }) {
  const top = axisTop(Math.max(...series.map(({ outcomes }) => totalOf(outcomes))));
  const labelEvery = Math.ceil(series.length / LABELS_ACROSS);
  const labelStyle = labelEvery * bucketMs >= DAY ? 'day' : 'clock';
  const total = totalOf(totals);
  return (
    <figure className="chart small" aria-label={`${countDeliveries(total)} by the time of their event`}>
      <div className="chart-axis soft numeric">
        {[top, top / 2, 0].map((count) => (
          <span key={count}>{formatCompact(count)}</span>
        ))}
      </div>
      <div className="chart-bars" aria-hidden>
        {total === 0 && <p className="chart-nothing soft">No deliveries in this window</p>}
        {series.map(({ at, outcomes }, index) => {
          const statuses = STATUS_ORDER.filter((status) => outcomes[status] > 0);
          const to = new Date(Date.parse(at) + bucketMs).toISOString();
          return (
            <Link key={at} className="chart-bar" tabIndex={-1} to={paths.deliveries({ from: at, to })}>
              {statuses.map((status) => (
                <i
                  key={status}
                  data-tone={STATUS_LOOKS[status].tone}
                  style={{ height: `${(100 * outcomes[status]) / top}%` }}
                />
              ))}
              {index % labelEvery === 1 && (
                <span className="chart-label soft">
                  <Time at={at} as={labelStyle} />
                </span>
              )}
              <span className="chart-tip" data-side={index < series.length / 2 ? 'right' : 'left'}>
                <Time at={at} as={bucketMs < MINUTE ? 'second' : 'minute'} />
                {statuses.map((status) => (
                  <span key={status} className="inline" data-tone={STATUS_LOOKS[status].tone}>
                    <span className="dot" />
                    {STATUS_LOOKS[status].label}
                    <strong className="push">{formatCount(outcomes[status])}</strong>
                  </span>
                ))}
              </span>
            </Link>
          );
        })}
      </div>
    </figure>
  );
}

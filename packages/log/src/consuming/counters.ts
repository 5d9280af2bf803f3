import { Counter, type Registry } from 'prom-client';
import type { ConsumeOptions } from '../port.ts';

/** A counter that several consumers in one process add to. */
export function sharedCounter(metrics: Registry, name: string, help: string, ...labelNames: string[]): Counter {
  return (
    (metrics.getSingleMetric(name) as Counter | undefined) ??
    new Counter({ name, help, labelNames, registers: [metrics] })
  );
}

/** An `onLoss` that counts. */
export function lossCounter(metrics: Registry): NonNullable<ConsumeOptions['onLoss']> {
  const lost = sharedCounter(
    metrics,
    'hookline_lost_records_total',
    'Records that retention removed before they were read.',
  );
  return (_, from, to) => lost.inc(to - from);
}

import { type Attempt, DEAD_LETTER_CODES, type Delivery, type Outcome, SECOND } from '@hookline/core';
import { Counter, Gauge, Histogram, type Registry } from 'prom-client';

const SECONDS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120, 600, 3600];

/** What is counted for every delivery is tallied in plain numbers and handed over at each scrape. */
export class DispatcherMetrics {
  readonly deadLetters: Counter<'code'>;
  parked = 0;
  repeats = 0;
  shortages = 0;

  private delivered = 0;
  private readonly attempts: Counter<'outcome' | 'code'>;
  private readonly firstWait: Histogram;
  private readonly lateness: Histogram;

  constructor(registry: Registry, load: { active: number; bytes: number }) {
    const registers = [registry];
    const histogram = (name: string, help: string) => new Histogram({ name, help, buckets: SECONDS, registers });
    const tally = (name: string, help: string, field: 'parked' | 'repeats' | 'shortages') => {
      const counter: Counter = new Counter({ name, help, registers, collect: () => counter.inc(this.take(field)) });
    };
    const gauge = (name: string, help: string, field: keyof typeof load) => {
      const metric: Gauge = new Gauge({ name, help, registers, collect: () => metric.set(load[field]) });
    };

    this.attempts = new Counter({
      name: 'hookline_attempts_total',
      help: 'Attempts, by what followed (delivered, retry, gone or exhausted) and by code.',
      labelNames: ['outcome', 'code'],
      registers,
      collect: () => this.attempts.inc({ outcome: 'delivered', code: '' }, this.take('delivered')),
    });
    this.deadLetters = new Counter({
      name: 'hookline_dead_letters_total',
      help: 'Deliveries written to the dead-letter topic.',
      labelNames: ['code'],
      registers,
    });
    for (const code of DEAD_LETTER_CODES) this.deadLetters.inc({ code }, 0);
    this.firstWait = histogram('hookline_first_attempt_wait_seconds', 'From publishing to the first attempt.');
    this.lateness = histogram(
      'hookline_retry_lateness_seconds',
      'From when a retry was due to its attempt, unless it was parked.',
    );
    tally('hookline_parked_total', 'Deliveries written back to wait for their webhook or for a hold.', 'parked');
    tally('hookline_repeats_dropped_total', 'Repeated or overtaken copies that were not sent.', 'repeats');
    tally('hookline_shortages_total', 'Requests put off for want of a socket or file descriptor.', 'shortages');
    gauge('hookline_open_requests', 'Requests that await an answer.', 'active');
    gauge('hookline_queued_bytes', 'Memory that queued and open deliveries take.', 'bytes');
  }

  attempted(delivery: Delivery, attempt: Attempt, outcome: Outcome['kind']): void {
    if (attempt.code === undefined) this.delivered++;
    else this.attempts.inc({ outcome, code: attempt.code });
    if (delivery.attempt === 1 && !delivery.replay) this.firstWait.observe((attempt.at - delivery.createdAt) / SECOND);
    else if (delivery.dueAt !== undefined && !delivery.parked)
      this.lateness.observe((attempt.at - delivery.dueAt) / SECOND);
  }

  private take(field: 'parked' | 'repeats' | 'shortages' | 'delivered'): number {
    const count = this[field];
    this[field] = 0;
    return count;
  }
}

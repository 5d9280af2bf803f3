import type { Attempt, DeliveryDetail } from '@hookline/wire';
import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { countOf } from '../../../text/numbers.ts';
import { formatSpan } from '../../../text/times.ts';
import { Badge, type Tone } from '../../../ui/badge.tsx';
import { RelativeTime, Time } from '../../../ui/time.tsx';
import { STATUS_LOOKS } from '../status.tsx';
import { AnswerBadge, Exchange } from './exchange.tsx';
import './timeline.css';

/** Newest first, under what happens next. The attempt that was the latest on opening starts unfolded. */
export function Timeline({ delivery }: { delivery: DeliveryDetail }) {
  const { attempts } = delivery;
  const [unfoldedId, setUnfoldedId] = useState(attempts.at(-1)?.id);
  if (!unfoldedId && attempts[0]) setUnfoldedId(attempts[0].id);
  const outlook = outlookOf(delivery);
  return (
    <section className="timeline">
      <h3>{attempts.length === 0 ? 'No attempts' : countOf(attempts.length, 'attempt')}</h3>
      <ol>
        {outlook && (
          <Step tone={STATUS_LOOKS[delivery.status].tone} hollow>
            <p className="timeline-line">{outlook}</p>
          </Step>
        )}
        {attempts.toReversed().map((attempt) => (
          <AttemptStep key={attempt.id} attempt={attempt} startsOpen={attempt.id === unfoldedId} />
        ))}
      </ol>
    </section>
  );
}

function outlookOf({ status, code, reason, nextAttemptAt, attempts }: DeliveryDetail): ReactNode {
  const ownReason = reason && reason !== attempts.at(-1)?.reason ? `: ${reason}` : '';
  switch (status) {
    case 'delivered':
      return null;
    case 'pending':
      return 'Waiting for its first attempt. A hold, or the webhook’s rate limit or concurrency, can delay it.';
    case 'retrying':
      return (
        nextAttemptAt && (
          <>
            <strong>
              Next attempt <RelativeTime at={nextAttemptAt} past="is due" />
            </strong>
            <span className="soft">
              {' · '}
              <Time at={nextAttemptAt} />
            </span>
          </>
        )
      );
    case 'undelivered':
      return code === 'WEBHOOK_DISABLED'
        ? 'Not sent, because the webhook was disabled. Enable it, then replay.'
        : `In the dead-letter log${ownReason}. Replay it once the receiver is mended.`;
    case 'gone':
      return 'No more retries, because the receiver answered 410. It can still be replayed.';
    case 'cancelled':
      return `Cancelled${ownReason}.`;
  }
}

function Step({ tone, hollow, children }: { tone: Tone; hollow?: boolean; children: ReactNode }) {
  return (
    <li>
      <span className={hollow ? 'timeline-mark hollow' : 'timeline-mark'} data-tone={tone} />
      {children}
    </li>
  );
}

function AttemptStep({ attempt, startsOpen }: { attempt: Attempt; startsOpen: boolean }) {
  const [open, setOpen] = useState(startsOpen);
  return (
    <Step tone={attempt.code ? 'bad' : 'good'}>
      <button type="button" className="timeline-line" aria-expanded={open} onClick={() => setOpen(!open)}>
        <strong>Attempt {attempt.number}</strong>
        <AnswerBadge attempt={attempt} />
        {attempt.replayId && <Badge tone="info" label="Replay" />}
        <span className="soft small push">
          <span className="numeric">{formatSpan(attempt.durationMs)}</span> · <Time at={attempt.at} />
        </span>
        <ChevronRight className="soft" />
      </button>
      {open && <Exchange attempt={attempt} />}
    </Step>
  );
}

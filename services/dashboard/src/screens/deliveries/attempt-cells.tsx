import type { Delivery } from '@hookline/wire';
import { TwoLines } from '../../ui/table.tsx';
import { RelativeTime } from '../../ui/time.tsx';
import { CODE_LABELS } from './status.tsx';

const MOST_PIPS = 8;

/** One mark for each attempt, and when the next one is. */
export function Attempts({ delivery: { status, attemptCount, nextAttemptAt } }: { delivery: Delivery }) {
  const pips = Array.from({ length: Math.min(attemptCount, MOST_PIPS) }, (_, index) => index + 1);
  // A row does not say how a delivered one's earlier attempts ended, and a replay can follow a success.
  const toneOf = (pip: number) => (status !== 'delivered' ? 'bad' : pip === pips.length ? 'good' : 'neutral');
  const next = status === 'retrying' && nextAttemptAt && (
    <>
      next <RelativeTime at={nextAttemptAt} past="is due" />
    </>
  );
  return (
    <div className="attempts-cell">
      <TwoLines second={next}>
        <span className="numeric">{attemptCount}</span>
        <span className="pips">
          {pips.map((pip) => (
            <span key={pip} data-tone={toneOf(pip)} />
          ))}
        </span>
      </TwoLines>
    </div>
  );
}

export function LastAnswer({ delivery }: { delivery: Delivery }) {
  const { lastResponseStatus, lastAttemptCode, code, status } = delivery;
  const failure = lastAttemptCode ?? code;
  const reason = status !== 'delivered' && delivery.reason;
  return (
    <TwoLines second={reason && <span title={reason}>{reason}</span>}>
      <span className="numeric">{lastResponseStatus ?? (failure ? CODE_LABELS[failure] : '–')}</span>
    </TwoLines>
  );
}

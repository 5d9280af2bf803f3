import { CirclePause, CloudAlert, Info } from 'lucide-react';
import { Link } from 'react-router';
import { useStatus } from '../api/hooks.ts';
import { describeHold } from '../screens/holds/describe-hold.ts';
import { useCan } from '../session/access.ts';
import { Notice } from '../ui/badge.tsx';
import { Time } from '../ui/time.tsx';

/** What changes the meaning of every screen: a hold, a trouble of the server's, or a partial history. */
export function Banners() {
  const { data: status, error } = useStatus();
  const can = useCan();
  const [hold, ...moreHolds] = status?.holds ?? [];
  const troubles = error ? [`${error.message} What you see may be out of date.`] : (status?.troubles ?? []);
  return (
    <>
      {troubles.length > 0 && (
        <Notice tone="bad" icon={CloudAlert}>
          {troubles.join(' · ')}
        </Notice>
      )}
      {hold && (
        <Notice tone="warn" icon={CirclePause}>
          <p>
            <strong>
              On hold: {describeHold(hold)}
              {moreHolds.length > 0 && `, and ${moreHolds.length} more`}.
            </strong>{' '}
            These deliveries wait, use no attempts, and are sent once the hold is lifted.{' '}
            {can('oversee') && <Link to="/holds">Review holds</Link>}
          </p>
        </Notice>
      )}
      {status?.history.wholeSince && (
        <Notice tone="info" icon={Info}>
          This server’s history lacks what happened before <Time at={status.history.wholeSince} />.
        </Notice>
      )}
    </>
  );
}

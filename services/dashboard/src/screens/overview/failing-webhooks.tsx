import type { Status } from '@hookline/wire';
import { CircleCheck } from 'lucide-react';
import { Link } from 'react-router';
import { useCan } from '../../session/access.ts';
import { paths } from '../../shell/paths.ts';
import { formatCount } from '../../text/numbers.ts';
import { Empty } from '../../ui/states.tsx';
import { RelativeTime } from '../../ui/time.tsx';
import { WebhookActions } from '../webhooks/webhook-actions.tsx';
import { nameOf } from '../webhooks/webhook-name.tsx';

const MOST_SHOWN = 4;

export function FailingWebhooks({ status: { failing, failingCount } }: { status: Status }) {
  const mayAct = useCan()('manage');
  if (failingCount === 0) {
    return (
      <Empty icon={CircleCheck} tone="good" title="No webhook is failing">
        <p>One shows here, with the reason, once all of its attempts have failed for a while.</p>
      </Empty>
    );
  }
  return (
    <>
      <ul className="failing">
        {failing.slice(0, MOST_SHOWN).map((webhook) => (
          <li key={webhook.id} data-tone="bad">
            <Link className="clip" to={paths.webhook(webhook.id)}>
              <strong>{nameOf(webhook)}</strong>
            </Link>
            <p className="toned">{webhook.failingReason}</p>
            <p className="soft small">
              {webhook.tenant} · began {webhook.failingSince && <RelativeTime at={webhook.failingSince} />}
            </p>
            {mayAct && (
              <div className="row failing-actions">
                <WebhookActions webhook={webhook} />
              </div>
            )}
          </li>
        ))}
      </ul>
      {failingCount > MOST_SHOWN && (
        <footer>
          <Link to="/webhooks?state=failing">See all {formatCount(failingCount)}</Link>
        </footer>
      )}
    </>
  );
}

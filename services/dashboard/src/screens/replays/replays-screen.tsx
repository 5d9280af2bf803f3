import type { Replay } from '@hookline/wire';
import { RotateCw } from 'lucide-react';
import { Link } from 'react-router';
import { EVERY, useList } from '../../api/hooks.ts';
import { paths } from '../../shell/paths.ts';
import { countDeliveries } from '../../text/numbers.ts';
import { List } from '../../ui/list.tsx';
import { Card, Page } from '../../ui/page.tsx';
import { Empty } from '../../ui/states.tsx';
import { Time } from '../../ui/time.tsx';
import { DeliveryLink } from '../deliveries/delivery-link.tsx';
import { Criteria } from './criteria.tsx';
import { ReplayProgress } from './replay-progress.tsx';

export function ReplaysScreen() {
  const list = useList('GET /api/v1/replays', { limit: 20 }, { refetchInterval: EVERY.moment });
  const empty = (
    <Empty icon={RotateCw} title="No replays yet">
      <p>
        After an outage, filter the log to what was missed and replay it. You see the count before anything is sent.
      </p>
      <Link className="button" to={paths.deliveries({ status: 'undelivered' })}>
        Find undelivered events
      </Link>
    </Empty>
  );
  return (
    <Page title="Replays" lead="Deliveries sent again with the same id and bytes, on a fresh schedule of attempts.">
      <Card>
        <List list={list} empty={empty}>
          {(replays) => (
            <ul className="replay-list">
              {replays.map((replay) => (
                <li key={replay.id} className="columns">
                  <Subject replay={replay} />
                  <ReplayProgress replay={replay} />
                </li>
              ))}
            </ul>
          )}
        </List>
      </Card>
    </Page>
  );
}

function Subject({ replay: { id, ids, dlq, filter, rateLimit, createdAt } }: { replay: Replay }) {
  const only = ids?.length === 1 ? ids[0] : undefined;
  const kind = ids
    ? `A selection of ${countDeliveries(ids.length)}`
    : dlq
      ? 'Dead letters'
      : filter?.status
        ? 'Matching deliveries'
        : 'Undelivered deliveries';
  return (
    <div>
      <strong>{only ? <DeliveryLink id={only}>One delivery</DeliveryLink> : kind}</strong>
      <Criteria of={{ ...filter, ...dlq, 'at most': rateLimit ? `${rateLimit} a second` : undefined }} />
      <p className="soft small">
        <Time at={createdAt} /> · <code>{id}</code>
      </p>
    </div>
  );
}

import type { EventDetail } from '@hookline/wire';
import { CopyPlus } from 'lucide-react';
import { EVERY, useApi } from '../../api/hooks.ts';
import { useFilters } from '../../filters/use-filters.ts';
import { Badge, Notice } from '../../ui/badge.tsx';
import { Copyable } from '../../ui/copy.tsx';
import { Card, Facts, Page, ParentLink } from '../../ui/page.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Time } from '../../ui/time.tsx';
import { DeliveryTable } from '../deliveries/delivery-table.tsx';
import { EventBody } from './event-body.tsx';
import { STATE_LOOKS } from './event-state.ts';

export function EventScreen() {
  const { id = '', tenant } = useFilters(['id', 'tenant']).values;
  const query = useApi(
    'GET /api/v1/events/{id}',
    { params: { id }, query: { tenant } },
    { refetchInterval: EVERY.while, gcTime: 0 },
  );
  return (
    <Page title={query.data?.event || 'Event'} parent={<ParentLink to="/events">Events</ParentLink>}>
      <Loaded query={query}>
        {(event) => (
          <>
            {event.idReused && (
              <Notice tone="warn" icon={CopyPlus}>
                <strong>This id was reused</strong> with other bytes. Each version is delivered, but a receiver that
                skips ids it has seen will handle only the first.
              </Notice>
            )}
            {[event, ...event.others].map((version) => (
              <Version
                key={version.key}
                event={version}
                deliveries={event.deliveries.filter((delivery) => delivery.id.startsWith(`dlv_${version.key}`))}
              />
            ))}
          </>
        )}
      </Loaded>
    </Page>
  );
}

interface VersionProps {
  event: EventDetail['others'][number];
  deliveries: EventDetail['deliveries'];
}

function Version({ event, deliveries }: VersionProps) {
  const { state, reason, origin } = event;
  const facts = {
    Id: <Copyable what="event’s id" text={event.id} />,
    State: <Badge {...STATE_LOOKS[state]} />,
    Reason: reason,
    Type: event.event,
    Tenant: event.tenant,
    Published: <Time at={event.createdAt} as="full" />,
    'Read from': origin && `${origin.topic}, partition ${origin.partition}, offset ${origin.offset}`,
  };
  return (
    <>
      <Card>
        <div className="padded">
          <Facts facts={facts} />
        </div>
      </Card>
      {deliveries.length > 0 && (
        <Card title="Deliveries">
          <DeliveryTable rows={deliveries} about="event" />
        </Card>
      )}
      <EventBody body={event.body} />{' '}
    </>
  );
}

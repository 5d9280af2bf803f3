import type { DeliveryDetail } from '@hookline/wire';
import { History, RotateCw } from 'lucide-react';
import { Link } from 'react-router';
import { call } from '../../../api/client.ts';
import { EVERY, useAction, useApi } from '../../../api/hooks.ts';
import { useCan } from '../../../session/access.ts';
import { paths } from '../../../shell/paths.ts';
import { Button } from '../../../ui/button.tsx';
import { DialogButton } from '../../../ui/dialog.tsx';
import { Facts } from '../../../ui/page.tsx';
import { Loaded } from '../../../ui/states.tsx';
import { Time } from '../../../ui/time.tsx';
import { toast, toastFailure } from '../../../ui/toast.tsx';
import { EventBody } from '../../events/event-body.tsx';
import { RecoverDialog } from '../../replays/recover-dialog.tsx';
import { webhookNameOf } from '../../webhooks/webhook-name.tsx';
import { StatusBadge } from '../status.tsx';
import { Timeline } from './timeline.tsx';

/** Each answer repeats the body for every attempt, so a large one is read again less often. */
const LARGE_BODY = 100_000;

export function DeliveryDetails({ id }: { id: string }) {
  const replay = useAction(() => call('POST /api/v1/deliveries/{id}/replay', { params: { id } }), {
    onSuccess: () => toast('Replay started. Its attempt will appear in the timeline.'),
    onError: toastFailure,
  });
  function pollingFor(delivery: DeliveryDetail | undefined) {
    const awaitsReplay = replay.data && !delivery?.attempts.some(({ replayId }) => replayId === replay.data.id);
    if (awaitsReplay) return EVERY.second;
    return delivery?.status === 'delivered' || (delivery?.body?.length ?? 0) > LARGE_BODY ? EVERY.while : EVERY.moment;
  }
  const query = useApi(
    'GET /api/v1/deliveries/{id}',
    { params: { id } },
    { refetchInterval: ({ state }) => pollingFor(state.data), gcTime: 0 },
  );
  const mayReplay = useCan()('manage');

  return (
    <Loaded query={query}>
      {(delivery) => (
        <>
          <div className="row">
            <h2 className="drawer-title">{delivery.event}</h2>
            <StatusBadge status={delivery.status} />
          </div>
          <Summary delivery={delivery} />
          {mayReplay && (
            <div className="row">
              <Button variant="primary" icon={RotateCw} disabled={replay.isPending} onClick={() => replay.mutate()}>
                Replay
              </Button>
              {(delivery.status === 'undelivered' || delivery.status === 'retrying') && (
                <DialogButton
                  icon={History}
                  dialog={(close) => (
                    <RecoverDialog id={delivery.webhookId} since={delivery.createdAt} onClose={close} />
                  )}
                >
                  Replay all failures since this one…
                </DialogButton>
              )}
            </div>
          )}
          <Timeline delivery={delivery} />
          {delivery.attempts.length === 0 && <EventBody body={delivery.body} />}
        </>
      )}
    </Loaded>
  );
}

function Summary({ delivery }: { delivery: DeliveryDetail }) {
  const { eventId, tenant, code } = delivery;
  return (
    <Facts
      facts={{
        Event: (
          <Link className="mono" to={paths.event(eventId, tenant)}>
            {eventId}
          </Link>
        ),
        Webhook: <Link to={paths.webhook(delivery.webhookId)}>{webhookNameOf(delivery)}</Link>,
        Tenant: useCan()('oversee') && tenant,
        Published: <Time at={delivery.createdAt} as="full" />,
        Code: code && <code>{code}</code>,
      }}
    />
  );
}

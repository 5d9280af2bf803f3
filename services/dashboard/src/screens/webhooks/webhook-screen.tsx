import type { Webhook } from '@hookline/wire';
import { Power, TriangleAlert } from 'lucide-react';
import { NavLink, Route, Routes, useParams } from 'react-router';
import { call } from '../../api/client.ts';
import { EVERY, useAction, useApi } from '../../api/hooks.ts';
import { useCan } from '../../session/access.ts';
import { paths } from '../../shell/paths.ts';
import { Notice } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { Page, ParentLink } from '../../ui/page.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Time } from '../../ui/time.tsx';
import { toastFailure } from '../../ui/toast.tsx';
import { DeliveryLog } from '../deliveries/delivery-log.tsx';
import { HealthBadge, useFigures } from './health.tsx';
import { WebhookActions } from './webhook-actions.tsx';
import { nameOf } from './webhook-name.tsx';
import { WebhookSettings } from './webhook-settings.tsx';

export function WebhookScreen() {
  const { id = '' } = useParams();
  const query = useApi('GET /api/v1/webhooks/{id}', { params: { id } }, { refetchInterval: EVERY.while });
  const webhook = query.data;
  const figures = useFigures(webhook ? [webhook] : []).get(id);
  const mayChange = useCan()('manage');
  const lead = webhook && (
    <div className="inline">
      <HealthBadge webhook={webhook} figures={figures} />
      <span className="clip">{[webhook.tenant, webhook.description].filter(Boolean).join(' · ')}</span>
    </div>
  );
  return (
    <Page
      title={webhook ? nameOf(webhook) : id}
      parent={<ParentLink to="/webhooks">Webhooks</ParentLink>}
      lead={lead}
      actions={webhook && mayChange && <WebhookActions webhook={webhook} />}
    >
      <Loaded query={query}>
        {(loaded) => (
          <>
            <Trouble webhook={loaded} />
            <nav className="tabs" aria-label="Webhook">
              <NavLink to={paths.webhook(id)} end>
                Delivery Log
              </NavLink>
              <NavLink to={`${paths.webhook(id)}/settings`}>Settings</NavLink>
            </nav>
            <Routes>
              <Route path="settings" element={<WebhookSettings webhook={loaded} />} />
              <Route path="*" element={<DeliveryLog webhook={loaded} />} />
            </Routes>
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Trouble({ webhook: { id, enabled, failingSince, failingReason } }: { webhook: Webhook }) {
  const enable = useAction(() => call('PATCH /api/v1/webhooks/{id}', { params: { id }, body: { enabled: true } }), {
    onError: toastFailure,
  });
  const action = useCan()('manage') && <Button onClick={() => enable.mutate()}>Enable</Button>;
  if (!enabled) {
    return (
      <Notice tone="neutral" icon={Power} action={action}>
        <strong>This webhook is disabled.</strong> Its deliveries are kept as undelivered until you enable it and replay
        them.
      </Notice>
    );
  }
  return (
    failingSince && (
      <Notice tone="bad" icon={TriangleAlert}>
        <strong>
          Every attempt has failed since <Time at={failingSince} as="minute" />:
        </strong>{' '}
        {failingReason}
      </Notice>
    )
  );
}

import { Page } from '../../ui/page.tsx';
import { DeliveryLog } from './delivery-log.tsx';

export function DeliveriesScreen() {
  return (
    <Page title="Delivery Log" lead="Each event on its way to each webhook, newest first.">
      <DeliveryLog />
    </Page>
  );
}

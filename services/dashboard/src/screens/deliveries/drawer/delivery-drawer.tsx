import { ChevronDown, ChevronUp, X } from 'lucide-react';
import { useEffect, useRef } from 'react';
import { useFilters } from '../../../filters/use-filters.ts';
import { useShortcuts } from '../../../shell/shortcuts.ts';
import { IconButton } from '../../../ui/button.tsx';
import { Copyable } from '../../../ui/copy.tsx';
import { deliveryLinks } from '../delivery-link.tsx';
import { DeliveryDetails } from './delivery-details.tsx';
import './drawer.css';

/** One delivery beside the list that it was opened from, which stays usable. */
export function DeliveryDrawer() {
  const { values, clear } = useFilters(['delivery']);
  const id = values.delivery;
  const drawer = useRef<HTMLElement>(null);
  useEffect(() => void (id && drawer.current?.focus({ preventScroll: true })), [id]);

  const indexOfOpen = () => deliveryLinks().findIndex((link) => link.dataset.delivery === id);
  function step(by: number) {
    const link = deliveryLinks()[indexOfOpen() + by];
    link?.scrollIntoView({ block: 'nearest' });
    link?.click();
  }
  function close() {
    deliveryLinks()[indexOfOpen()]?.focus({ preventScroll: true });
    clear();
  }
  useShortcuts({ j: () => step(1), k: () => step(-1), ...(id && { Escape: close }) });

  if (!id) return null;
  return (
    <aside ref={drawer} className="drawer" aria-label="Delivery" tabIndex={-1}>
      <div className="drawer-bar soft">
        <Copyable what="delivery’s id" text={id} />
        <IconButton label="Previous delivery (K)" icon={ChevronUp} onClick={() => step(-1)} />
        <IconButton label="Next delivery (J)" icon={ChevronDown} onClick={() => step(1)} />
        <IconButton label="Close (Esc)" icon={X} onClick={close} />
      </div>
      <div key={id} className="drawer-body stack">
        <DeliveryDetails id={id} />
      </div>
    </aside>
  );
}

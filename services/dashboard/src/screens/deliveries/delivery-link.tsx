import type { ReactNode } from 'react';
import { Link, useSearchParams } from 'react-router';

/** The id in `?delivery=`, whose drawer is open over whichever screen this is. */
export const useOpenDelivery = (): string | null => useSearchParams()[0].get('delivery');

export function DeliveryLink({ id, children }: { id: string; children: ReactNode }) {
  const params = new URLSearchParams(useSearchParams()[0]);
  const replace = params.has('delivery');
  params.set('delivery', id);
  return (
    <Link className="row-link" data-delivery={id} to={`?${params}`} replace={replace}>
      {children}
    </Link>
  );
}

export const deliveryLinks = (): HTMLElement[] => [...document.querySelectorAll<HTMLElement>('[data-delivery]')];

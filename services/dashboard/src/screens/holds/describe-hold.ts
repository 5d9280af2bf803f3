import type { Hold } from '@hookline/wire';

export function describeHold({ event, webhook, tenant }: Hold): string {
  const what = event ? `${event} deliveries` : 'all deliveries';
  return [what, webhook && `to ${webhook}`, tenant && `of the tenant ${tenant}`].filter(Boolean).join(' ');
}

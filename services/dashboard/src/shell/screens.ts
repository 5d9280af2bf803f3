import {
  Activity,
  CirclePause,
  Database,
  KeyRound,
  LayoutDashboard,
  ListOrdered,
  type LucideIcon,
  MailWarning,
  RotateCw,
  ScrollText,
  Webhook,
} from 'lucide-react';
import type { ComponentType } from 'react';
import { AuditScreen } from '../screens/audit/audit-screen.tsx';
import { DeadLettersScreen } from '../screens/dead-letters/dead-letters-screen.tsx';
import { DeliveriesScreen } from '../screens/deliveries/deliveries-screen.tsx';
import { EventScreen } from '../screens/events/event-screen.tsx';
import { EventsScreen } from '../screens/events/events-screen.tsx';
import { HoldsScreen } from '../screens/holds/holds-screen.tsx';
import { KeysScreen } from '../screens/keys/keys-screen.tsx';
import { OverviewScreen } from '../screens/overview/overview-screen.tsx';
import { ReplaysScreen } from '../screens/replays/replays-screen.tsx';
import { SqlScreen } from '../screens/sql/sql-screen.tsx';
import { WebhookScreen } from '../screens/webhooks/webhook-screen.tsx';
import { WebhooksScreen } from '../screens/webhooks/webhooks-screen.tsx';
import { type Ability, useCan } from '../session/access.ts';

interface Screen {
  path: string;
  Component: ComponentType;
  needs?: Ability;
  menu?: { group: 'Monitor' | 'Recover' | 'Manage'; label: string; icon: LucideIcon };
}

const SCREENS: Screen[] = [
  { path: '/', Component: OverviewScreen, menu: { group: 'Monitor', label: 'Overview', icon: LayoutDashboard } },
  { path: '/webhooks', Component: WebhooksScreen, menu: { group: 'Monitor', label: 'Webhooks', icon: Webhook } },
  { path: '/webhooks/:id/*', Component: WebhookScreen },
  {
    path: '/deliveries',
    Component: DeliveriesScreen,
    menu: { group: 'Monitor', label: 'Delivery Log', icon: ListOrdered },
  },
  { path: '/events', Component: EventsScreen, menu: { group: 'Monitor', label: 'Events', icon: Activity } },
  { path: '/events/show', Component: EventScreen },
  {
    path: '/dead-letters',
    Component: DeadLettersScreen,
    menu: { group: 'Recover', label: 'Dead letters', icon: MailWarning },
  },
  { path: '/replays', Component: ReplaysScreen, menu: { group: 'Recover', label: 'Replays', icon: RotateCw } },
  {
    path: '/holds',
    Component: HoldsScreen,
    needs: 'oversee',
    menu: { group: 'Recover', label: 'Holds', icon: CirclePause },
  },
  { path: '/sql', Component: SqlScreen, needs: 'oversee', menu: { group: 'Manage', label: 'SQL', icon: Database } },
  {
    path: '/keys',
    Component: KeysScreen,
    needs: 'administer',
    menu: { group: 'Manage', label: 'Keys', icon: KeyRound },
  },
  {
    path: '/audit',
    Component: AuditScreen,
    needs: 'oversee',
    menu: { group: 'Manage', label: 'Audit trail', icon: ScrollText },
  },
];

/** The screens that this key may open. */
export function useScreens(): Screen[] {
  const can = useCan();
  return SCREENS.filter(({ needs }) => !needs || can(needs));
}

import { deliveryRoutes } from './deliveries.ts';
import { eventRoutes } from './events.ts';
import { insightRoutes } from './insight.ts';
import { keyRoutes } from './keys.ts';
import { replayRoutes } from './replays.ts';
import { ruleRoutes } from './rules.ts';
import { webhookRoutes } from './webhooks.ts';

/** The routes under the headings of the reference. */
export const routeGroups = {
  Webhooks: webhookRoutes,
  Events: eventRoutes,
  Deliveries: deliveryRoutes,
  Replays: replayRoutes,
  'Holds, cancellations and erasures': ruleRoutes,
  'Keys and audit': keyRoutes,
  'Status, figures and SQL': insightRoutes,
};

/** Every call under `/api`, by its OpenAPI operation id. */
export const routes = {
  ...webhookRoutes,
  ...eventRoutes,
  ...deliveryRoutes,
  ...replayRoutes,
  ...ruleRoutes,
  ...keyRoutes,
  ...insightRoutes,
};

export type Routes = typeof routes;
export type RouteName = keyof Routes;

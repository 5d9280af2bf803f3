import { SqlQuery, SqlResult, Stats, StatsQuery, Status, WebhookStats, WebhookStatsQuery } from '../insight.ts';
import { READERS, type Route } from '../route.ts';

export const insightRoutes = {
  getStatus: {
    method: 'GET',
    path: '/api/v1/status',
    summary: 'Show what waits where, what is failing and what is held',
    scopes: READERS,
    answers: { 200: Status },
  },
  getStats: {
    method: 'GET',
    path: '/api/v1/stats',
    summary: 'Count outcomes over time, with the success rate and waits',
    scopes: READERS,
    query: StatsQuery,
    answers: { 200: Stats },
  },
  getWebhookStats: {
    method: 'GET',
    path: '/api/v1/stats/webhooks',
    summary: 'Count successes and failures over time for some webhooks',
    scopes: READERS,
    query: WebhookStatsQuery,
    answers: { 200: WebhookStats },
  },
  runSql: {
    method: 'POST',
    path: '/api/v1/sql',
    summary: "Run an analyst's query",
    scopes: ['read'],
    body: SqlQuery,
    answers: { 200: SqlResult },
  },
} as const satisfies Record<string, Route>;

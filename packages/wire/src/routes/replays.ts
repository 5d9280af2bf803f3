import { PageQuery, pageOf } from '../fields.ts';
import { DryRunResult, NewReplay, Recovery, Replay } from '../replays.ts';
import { OWNERS, READERS, type Route } from '../route.ts';

export const replayRoutes = {
  replayDelivery: {
    method: 'POST',
    path: '/api/v1/deliveries/{id}/replay',
    summary: 'Replay one delivery, whatever its status',
    scopes: OWNERS,
    answers: { 202: Replay },
  },
  recoverWebhook: {
    method: 'POST',
    path: '/api/v1/webhooks/{id}/recover',
    summary: 'Replay all that a webhook has missed since a time',
    scopes: OWNERS,
    body: Recovery,
    answers: { 202: Replay, 200: DryRunResult },
  },
  createReplay: {
    method: 'POST',
    path: '/api/v1/replays',
    summary: 'Replay by filter, by range of the dead-letter topic, or by ids',
    scopes: OWNERS,
    body: NewReplay,
    answers: { 202: Replay, 200: DryRunResult },
  },
  listReplays: {
    method: 'GET',
    path: '/api/v1/replays',
    summary: 'List replays',
    scopes: READERS,
    query: PageQuery,
    answers: { 200: pageOf(Replay) },
  },
  getReplay: {
    method: 'GET',
    path: '/api/v1/replays/{id}',
    summary: "Read a replay's progress",
    scopes: READERS,
    answers: { 200: Replay },
  },
  cancelReplay: {
    method: 'DELETE',
    path: '/api/v1/replays/{id}',
    summary: 'Cancel a replay',
    scopes: OWNERS,
    answers: { 200: Replay },
  },
} as const satisfies Record<string, Route>;

import { PageQuery, pageOf } from '../fields.ts';
import { DryRunResult } from '../replays.ts';
import { ADMIN, READERS, type Route } from '../route.ts';
import { Cancellation, Erasure, Hold, NewCancellation, NewErasure, NewHold } from '../rules.ts';

export const ruleRoutes = {
  createHold: {
    method: 'POST',
    path: '/api/v1/holds',
    summary: 'Make matching deliveries wait, without using attempts',
    scopes: ADMIN,
    body: NewHold,
    answers: { 201: Hold },
  },
  listHolds: {
    method: 'GET',
    path: '/api/v1/holds',
    summary: 'List the holds that stand',
    scopes: READERS,
    query: PageQuery,
    answers: { 200: pageOf(Hold) },
  },
  deleteHold: {
    method: 'DELETE',
    path: '/api/v1/holds/{id}',
    summary: 'Lift a hold',
    scopes: ADMIN,
    answers: { 204: null },
  },
  createCancellation: {
    method: 'POST',
    path: '/api/v1/cancellations',
    summary: 'Cancel what matches and is not yet delivered',
    scopes: ADMIN,
    body: NewCancellation,
    answers: { 202: Cancellation, 200: DryRunResult },
  },
  listCancellations: {
    method: 'GET',
    path: '/api/v1/cancellations',
    summary: 'List cancellations',
    scopes: ['read'],
    query: PageQuery,
    answers: { 200: pageOf(Cancellation) },
  },
  getCancellation: {
    method: 'GET',
    path: '/api/v1/cancellations/{id}',
    summary: 'Read how far a cancellation has come',
    scopes: ['read'],
    answers: { 200: Cancellation },
  },
  createErasure: {
    method: 'POST',
    path: '/api/v1/erasures',
    summary: "Erase a tenant's history, or some of its events, for good",
    scopes: ADMIN,
    body: NewErasure,
    answers: { 202: Erasure, 200: DryRunResult },
  },
  listErasures: {
    method: 'GET',
    path: '/api/v1/erasures',
    summary: 'List erasures',
    scopes: ['read'],
    query: PageQuery,
    answers: { 200: pageOf(Erasure) },
  },
  getErasure: {
    method: 'GET',
    path: '/api/v1/erasures/{id}',
    summary: 'Read whether an erasure is done',
    scopes: ['read'],
    answers: { 200: Erasure },
  },
} as const satisfies Record<string, Route>;

import { z } from 'zod';
import { Event, EventDetail, EventQuery, NewEvent, Published } from '../events.ts';
import { Name, pageOf } from '../fields.ts';
import { InvalidQuery, InvalidRecord, Republish, Republished } from '../ranges.ts';
import { ADMIN, NDJSON, READERS, type Route } from '../route.ts';

export const eventRoutes = {
  publish: {
    method: 'POST',
    path: '/api/v1/events',
    summary: 'Publish one event, or one a line',
    scopes: ['publish'],
    body: NewEvent,
    takes: ['application/json', NDJSON],
    answers: { 202: Published },
  },
  listEvents: {
    method: 'GET',
    path: '/api/v1/events',
    summary: 'List or search events, unmatched and invalid ones too',
    scopes: READERS,
    query: EventQuery,
    answers: { 200: pageOf(Event) },
  },
  getEvent: {
    method: 'GET',
    path: '/api/v1/events/{id}',
    summary: 'Find an event and its deliveries',
    scopes: READERS,
    query: z.strictObject({ tenant: Name.optional() }),
    answers: { 200: EventDetail },
  },
  listInvalid: {
    method: 'GET',
    path: '/api/v1/invalid',
    summary: 'List records that were no valid event, with the reasons',
    scopes: ['read'],
    query: InvalidQuery,
    answers: { 200: pageOf(InvalidRecord) },
  },
  republishInvalid: {
    method: 'POST',
    path: '/api/v1/invalid/republish',
    summary: 'Read invalid records again, and publish those that are valid now',
    scopes: ADMIN,
    body: Republish,
    answers: { 200: Republished },
  },
} as const satisfies Record<string, Route>;

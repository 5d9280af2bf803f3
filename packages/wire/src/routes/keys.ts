import { PageQuery, pageOf } from '../fields.ts';
import { AuditEntry, AuditQuery, CreatedKey, Key, Link, Me, NewKey, newLink } from '../keys.ts';
import { ADMIN, type Route } from '../route.ts';

export const keyRoutes = {
  getMe: {
    method: 'GET',
    path: '/api/v1/me',
    summary: 'Describe the key that asks',
    scopes: ['publish', 'read', 'tenant'],
    answers: { 200: Me },
  },
  createKey: {
    method: 'POST',
    path: '/api/v1/keys',
    summary: 'Make a key',
    scopes: ADMIN,
    body: NewKey,
    answers: { 201: CreatedKey },
  },
  listKeys: {
    method: 'GET',
    path: '/api/v1/keys',
    summary: 'List keys',
    scopes: ADMIN,
    query: PageQuery,
    answers: { 200: pageOf(Key) },
  },
  deleteKey: {
    method: 'DELETE',
    path: '/api/v1/keys/{id}',
    summary: 'Revoke a key, in every process',
    scopes: ADMIN,
    answers: { 204: null },
  },
  createPortalLink: {
    method: 'POST',
    path: '/api/v1/tenants/{tenant}/portal-link',
    summary: 'Make a link that opens the dashboard as a tenant',
    scopes: ADMIN,
    body: newLink(30 * 86_400),
    answers: { 201: Link },
  },
  createSignInLink: {
    method: 'POST',
    path: '/api/v1/sign-in-link',
    summary: 'Make a short-lived link that opens the dashboard as an admin',
    scopes: ADMIN,
    body: newLink(86_400),
    answers: { 201: Link },
  },
  listAudit: {
    method: 'GET',
    path: '/api/v1/audit',
    summary: 'List who changed what',
    scopes: ['read'],
    query: AuditQuery,
    answers: { 200: pageOf(AuditEntry) },
  },
} as const satisfies Record<string, Route>;

import type { Key, KeyScope } from '@hookline/wire';
import { connect } from '../client/connect.ts';
import { findById, type ListOptions, printList } from '../client/list.ts';
import { Failure } from '../program/failure.ts';
import type { CommonOptions } from '../program/read-options.ts';
import { answer, note } from '../terminal/print.ts';
import { type Columns, loose, printFields, state, time } from '../terminal/table.ts';

const COLUMNS: Columns<Key> = {
  ID: ({ id }) => id,
  SCOPE: ({ scope }) => scope,
  TENANT: ({ tenant }) => tenant,
  CREATED: ({ createdAt }) => time(createdAt),
  EXPIRES: ({ expiresAt }) => (expiresAt && Date.parse(expiresAt) <= Date.now() ? state('expired') : time(expiresAt)),
  DESCRIPTION: ({ description }) => loose(description),
};

export async function list(options: ListOptions): Promise<void> {
  const api = connect(options);
  const empty = 'No keys but the admin key of the settings or the data folder.';
  await printList(options, { fetch: (query) => api.call('listKeys', { query }), columns: COLUMNS, empty });
}

export async function show(options: CommonOptions, id?: string): Promise<void> {
  const api = connect(options);
  if (id) return printKey(options, await findById((query) => api.call('listKeys', { query }), 'key', id));
  const { keyId, scope, tenant, expiresAt } = await api.call('getMe');
  printKey(options, { id: keyId, scope, tenant, expiresAt });
}

export async function create(
  options: CommonOptions & { scope?: string; tenant?: string; description?: string; expires?: string | null },
): Promise<void> {
  const { scope, tenant, description, expires: expiresAt } = options;
  if (!scope) throw new Failure('Say what the key may do: --scope admin, publish, read or tenant.');
  const body = { scope: scope.toLowerCase() as KeyScope, tenant, description, expiresAt };
  printKey(options, await connect(options).call('createKey', { body }));
  if (!options.json) note('Keep the key now: it is stored only as a hash.');
}

export async function revoke(options: CommonOptions, id: string): Promise<void> {
  await connect(options).call('deleteKey', { id });
  answer(options, { id, revoked: true }, `Revoked ${id}.`);
}

function printKey(options: CommonOptions, key: Partial<Key> & { key?: string }): void {
  answer(options, key, () =>
    printFields({
      Id: key.id,
      Key: key.key,
      Scope: key.scope,
      Tenant: key.tenant,
      Description: key.description,
      Created: time(key.createdAt ?? null),
      Expires: time(key.expiresAt ?? null) ?? 'never',
    }),
  );
}

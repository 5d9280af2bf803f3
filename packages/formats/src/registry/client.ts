import { HooklineError, messageOf, SECOND, splitCredentials } from '@hookline/core';
import { SchemaRegistry } from '@kafkajs/confluent-schema-registry';
import { z } from 'zod';
import type { Schema } from '../schema.ts';

export interface RegistrySettings {
  /** May hold the credentials, and a path. */
  url: string;
  username?: string;
  password?: string;
}

const TIMEOUT_MS = 10 * SECOND;

const Registered = z.object({
  schema: z.string(),
  schemaType: z.string().nullish(),
  references: z.array(z.object({ name: z.string(), subject: z.string(), version: z.number() })).nullish(),
});
type Registered = z.infer<typeof Registered>;

/** The registry's own word that a subject, version or schema does not exist. A bare 404 may be a wrong URL of ours. */
const Absent = z.object({ error_code: z.literal([40401, 40402, 40403]) });

interface Answer {
  status(): number;
  data(): unknown;
  /** Set when no answer came. */
  error(): NodeJS.ErrnoException | null;
}

/**
 * One GET through the library's HTTP client, since its public calls compile schemas their own way and cannot ask by GUID.
 * Its errors drop the registry's `error_code`, so a failed answer is taken where it asks whether to retry. It never
 * does: the partition asks again.
 */
function ask(host: string, path: string, headers: object): Promise<Answer> {
  return new Promise((resolve, reject) => {
    const validateRetry = (answer: unknown) => {
      resolve(answer as Answer);
      return false;
    };
    const { api } = new SchemaRegistry({
      host,
      clientId: 'hookline',
      retry: { retries: 1, validateRetry },
    }) as unknown as {
      api: { Schema: { find(request: object): Promise<Answer> } };
    };
    api.Schema.find({ path, headers, timeout: TIMEOUT_MS }).then(resolve, reject);
  });
}

/**
 * Looks schemas up by id or GUID. `undefined` means that the registry does not have the schema or one that it refers
 * to; every other trouble is a rejection, since it says nothing about the record.
 */
export function registryClient(settings: RegistrySettings): (id: number | string) => Promise<Schema | undefined> {
  const { url, authorization: fromUrl } = splitCredentials(settings.url);
  const base = url.replace(/\/+$/, '');
  const { username, password = '' } = settings;
  const authorization = username ? `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}` : fromUrl;
  const headers = {
    accept: 'application/vnd.schemaregistry.v1+json, application/json',
    ...(authorization && { authorization }),
  };
  const trouble = (what: string) => new HooklineError('SCHEMA_REGISTRY', `the schema registry at ${base} ${what}`);

  async function get(path: string): Promise<Registered | undefined> {
    const answer = await ask(base, path, headers);
    const [status, body, error] = [answer.status(), answer.data(), answer.error()];
    if (error) throw trouble(`cannot be reached: ${error.code ?? messageOf(error)}`);
    if (status === 404 && Absent.safeParse(body).success) return undefined;
    if (status === 401 || status === 403) throw trouble(`refused Hookline's credentials (${status})`);
    const registered = Registered.safeParse(body);
    if (status === 200 && registered.success) return registered.data;
    throw trouble(`answered ${status} without a schema for ${path}`);
  }

  /** False when one is missing. A version that was deleted softly still decodes the records that use it. */
  async function gather(from: Registered, seen: Set<string>, references: Schema['references']): Promise<boolean> {
    for (const { name, subject, version } of from.references ?? []) {
      const path = `/subjects/${encodeURIComponent(subject)}/versions/${version}?deleted=true`;
      if (seen.has(path)) continue;
      seen.add(path);
      const referred = await get(path);
      if (referred === undefined || !(await gather(referred, seen, references))) return false;
      references.push({ name, text: referred.schema });
    }
    return true;
  }

  return async (id) => {
    const registered = await get(`/schemas/${typeof id === 'number' ? 'ids' : 'guids'}/${id}`);
    if (registered === undefined) return undefined;
    const schema: Schema = { type: registered.schemaType ?? 'AVRO', text: registered.schema, references: [] };
    // JSON is passed on as it is, so what its schema refers to does not matter.
    return schema.type === 'JSON' || (await gather(registered, new Set(), schema.references)) ? schema : undefined;
  };
}

import { readFileSync } from 'node:fs';
import { DAY, HOUR, MINUTE, parseDuration, SECOND } from '@hookline/core/duration';
import { limits } from '@hookline/core/limits';
import { messageOf } from '@hookline/core/ports/service';
import { parseAllowNetworks } from '@hookline/sender/guard/index';
import { z } from 'zod';
import { userPath } from './user-path.ts';

export const ROLES = ['api', 'router', 'dispatcher', 'scheduler', 'recorder', 'replayer'] as const;
export type Role = (typeof ROLES)[number];

const MOST_RETRIES = 50;
const SIZE_UNITS: Record<string, number> = { '': 1, k: 1024, m: 1024 ** 2 };

/** Text that `read` turns into a value. It gives `undefined` for text that is not what is `wanted`, or throws why. */
const reading = <T>(wanted: string, read: (text: string) => T | undefined) =>
  z.string().transform((text, context) => {
    let message = `must be ${wanted}`;
    try {
      const value = read(text.trim());
      if (value !== undefined) return value;
    } catch (error) {
      message = `cannot be used: ${messageOf(error)}`;
    }
    context.issues.push({ code: 'custom', message, input: text });
    return z.NEVER;
  });

const between = (value: number | undefined, least: number, most: number) =>
  value !== undefined && value >= least && value <= most ? value : undefined;

const matching = (pattern: RegExp, wanted: string) =>
  reading(wanted, (text) => (pattern.test(text) ? text : undefined));

const whole = (least: number, most: number) =>
  reading(`a whole number from ${least} to ${most}`, (text) =>
    /^\d+$/.test(text) ? between(Number(text), least, most) : undefined,
  );

const duration = (least: number, most: number, range: string) =>
  reading(`a duration with its unit (ms, s, m, h or d), ${range}`, (text) => between(parseDuration(text), least, most));

const oneOf = <const Word extends string>(words: readonly Word[]) =>
  reading(`one of ${words.join(', ')}`, (text) => words.find((word) => word === text.toLowerCase()));

const listOf = <T>(wanted: string, most: number, read: (item: string) => T | readonly T[] | undefined) =>
  reading(wanted, (text) => {
    const items = text.split(',').flatMap((item) => (item.trim() === '' ? [] : read(item.trim())));
    return items.includes(undefined) || !between(items.length, 1, most) ? undefined : (items as T[]);
  });

const keyBytes = (text: string) => (/^[\w+/-]{43}=?$/.test(text) ? Buffer.from(text, 'base64') : undefined);

/** What is taken for a path may be a mistyped private key, so a failure does not repeat it. */
function readUnnamed(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    throw new Error(`it is neither PEM text nor a file that can be read (${(error as NodeJS.ErrnoException).code})`);
  }
}

/** How each kind of setting is read from its text. */
export const KINDS = {
  text: z.string().trim(),
  password: z.string(),
  path: reading('a path', userPath),
  boolean: z.string().trim().pipe(z.stringbool('must be true or false')),
  count: whole(1, 1_000_000),
  port: whole(0, 65_535),
  host: reading('a host name or an IP address, without a port', (text) =>
    /^([\w.-]+|\[?[\da-f]*:[\da-f]*:[\da-f:.]*\]?)$/i.test(text) ? text.replace(/[[\]]/g, '') : undefined,
  ),
  url: reading('an http:// or https:// URL', (text) =>
    /^https?:\/\//i.test(text) && URL.canParse(text) ? text.replace(/\/+$/, '') : undefined,
  ),
  prefix: matching(/^[\w.-]{1,150}$/, 'up to 150 letters, digits, dots, dashes and underscores'),
  key: matching(/^[\x21-\x7e]+$/, 'visible ASCII characters without spaces'),
  masterKey: reading('32 bytes in base64; make one with: openssl rand -base64 32', keyBytes),
  masterKeys: listOf<Buffer>('keys of 32 bytes in base64, with commas between', Infinity, keyBytes),
  list: listOf('one or more items with commas between', Infinity, (item) => item),
  level: oneOf(['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent']),
  format: oneOf(['json', 'text']),
  mechanism: oneOf(['plain', 'scram-sha-256', 'scram-sha-512']),
  duration: duration(1, 30 * DAY, 'up to 30d'),
  timeout: duration(1, 10 * MINUTE, 'up to 10m'),
  retention: duration(SECOND, 36_500 * DAY, 'from 1s to 36500d'),
  size: reading('a size from 1KB to 8MB, such as 256KB or 1048576', (text) => {
    const [, amount, unit = ''] = /^(\d+(?:\.\d+)?)\s*(?:([km])i?)?b?$/.exec(text.toLowerCase()) ?? [];
    return between(Math.round(Number(amount) * (SIZE_UNITS[unit] as number)), 1024, limits.requestBytes / 2);
  }),
  schedule: listOf(`up to ${MOST_RETRIES} delays of at most 7d, such as 30s,2m,1h`, MOST_RETRIES, (item) =>
    between(parseDuration(item), 1, 7 * 24 * HOUR),
  ),
  roles: listOf<Role>(`all, or any of ${ROLES.join(',')}`, Infinity, (item) =>
    item.toLowerCase() === 'all' ? ROLES : ROLES.find((role) => role === item.toLowerCase()),
  ),
  brokers: listOf('host:port, or several with commas between them', Infinity, (item) => {
    const [, address, port] = /^(?:\w+:\/\/)?((?:[\w.-]+|\[[\da-f:.]+\]):(\d+))$/i.exec(item) ?? [];
    return between(Number(port), 1, 65_535) ? address : undefined;
  }),
  networks: reading('CIDRs', parseAllowNetworks),
  pem: reading('a PEM file, or its text', (text) => {
    const pem = text.includes('-----BEGIN') ? text : readUnnamed(userPath(text));
    return pem.includes('-----BEGIN') ? pem : undefined;
  }),
};
export type Kind = keyof typeof KINDS;

/** Kinds whose text may hold a secret, and is never repeated in a message. */
export const SECRET_KINDS: readonly Kind[] = ['password', 'key', 'masterKey', 'masterKeys', 'url', 'pem'];
